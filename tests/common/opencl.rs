//! Runs SPIR-V kernels of the form `NAME(global int *out, global int *in)` on the first OpenCL device.
//!
//! `OCL_ICD_VENDORS` chooses the runtime, which must take SPIR-V.

#![allow(unsafe_code)]

use std::error::Error;
use std::ptr::null_mut;

use opencl3::command_queue::CommandQueue;
use opencl3::context::Context;
use opencl3::device::{CL_DEVICE_TYPE_ALL, Device, get_all_devices};
use opencl3::kernel::{ExecuteKernel, Kernel};
use opencl3::memory::{Buffer, CL_MEM_READ_WRITE};
use opencl3::program::Program;
use opencl3::types::CL_BLOCKING;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

/// A SPIR-V module that has been compiled for the device.
pub(crate) struct Kernels {
    context: Context,
    queue: CommandQueue,
    program: Program,
}

impl Kernels {
    /// Compiles a module. The error has the compiler's log.
    pub(crate) fn compile(spirv: &[u8]) -> Result<Self> {
        let device = *get_all_devices(CL_DEVICE_TYPE_ALL)?.first().ok_or("no OpenCL device is installed")?;
        let context = Context::from_device(&Device::new(device))?;
        let queue = CommandQueue::create_default_with_properties(&context, 0, 0)?;
        let mut program = Program::create_from_il(&context, spirv)?;
        if let Err(error) = program.build(&[device], "-cl-std=CL3.0") {
            return Err(format!("{error}: {}", program.get_build_log(device)?).into());
        }
        Ok(Self { context, queue, program })
    }

    /// Runs a kernel on one work-group of `items`, and gives the words of `out`, which start as zero.
    pub(crate) fn run(&self, name: &str, items: usize, input: &[i32], output_words: usize) -> Result<Vec<i32>> {
        let mut output = vec![0; output_words];
        let (out, input) = (self.buffer(&output)?, self.buffer(input)?);
        let kernel = Kernel::create(&self.program, name)?;
        let mut launch = ExecuteKernel::new(&kernel);
        // SAFETY: both arguments are buffers that outlive the launch, and the read blocks until it has ended.
        unsafe {
            launch.set_arg(&out).set_arg(&input).set_global_work_size(items).set_local_work_size(items);
            launch.enqueue_nd_range(&self.queue)?;
            self.queue.enqueue_read_buffer(&out, CL_BLOCKING, 0, &mut output, &[])?;
        }
        Ok(output)
    }

    fn buffer(&self, words: &[i32]) -> Result<Buffer<i32>> {
        let words = if words.is_empty() { &[0] } else { words };
        // SAFETY: the buffer is as long as `words`, and the write blocks until they are copied.
        unsafe {
            let mut buffer = Buffer::create(&self.context, CL_MEM_READ_WRITE, words.len(), null_mut())?;
            self.queue.enqueue_write_buffer(&mut buffer, CL_BLOCKING, 0, words, &[])?;
            Ok(buffer)
        }
    }
}
