//! The kernels in `kernels/`, each of which states its input and its output in comments.

use irtool::passes::legalize::{Needs, Target};

use super::kernel::{HEADER, Kernel, Result};
use crate::opencl::Kernels;

fn check_each(run: impl Fn(&Kernel) -> Result<Vec<i32>>) -> Result<()> {
    check_folder("legalization/kernels", run)
}

fn check_folder(folder: &str, run: impl Fn(&Kernel) -> Result<Vec<i32>>) -> Result<()> {
    let (mut count, mut failures) = (0, Vec::new());
    for entry in std::fs::read_dir(format!("{}/tests/irtool/{folder}", env!("CARGO_MANIFEST_DIR")))? {
        let path = entry?.path();
        let text = std::fs::read_to_string(&path)?;
        let words = |label| -> Result<Vec<i32>> {
            let line = text.lines().find_map(|line| line.strip_prefix(label)).ok_or("a comment is missing")?;
            Ok(line.split_whitespace().map(str::parse).collect::<std::result::Result<_, _>>()?)
        };
        let (input, wanted) = (words("; in:")?, words("; out:")?);
        let header = if text.contains("target triple") { "" } else { HEADER };
        let module = irtool::parse(format!("{header}{text}")).map_err(|error| format!("{path:?}: {error}"))?;
        match run(&Kernel { module, input, output_words: wanted.len() }) {
            Ok(found) if found == wanted => count += 1,
            found => {
                failures.push(format!("{path:?}: wanted {wanted:?}, found {:?}", found.map_err(|e| e.to_string())))
            }
        }
    }
    assert!(failures.is_empty() && count > 0, "{}", failures.join("\n"));
    Ok(())
}

#[test]
fn written_kernels_state_their_values() -> Result<()> {
    check_each(Kernel::interpret)
}

#[test]
fn written_kernels_keep_their_values() -> Result<()> {
    check_each(|kernel| kernel.legalized()?.interpret())
}

#[test]
fn each_pass_alone_keeps_their_values() -> Result<()> {
    check_each(|kernel| {
        let values = kernel.interpret()?;
        for pass in Needs::of(&kernel.module, &Target::default()).passes() {
            assert_eq!(kernel.after(pass)?.interpret()?, values, "{pass}");
        }
        Ok(values)
    })
}

fn run_many(text: &str, items: usize, output_words: usize) -> Result<Vec<i32>> {
    let spirv = irtool::spirv::translate(&irtool::parse(format!("{HEADER}{text}"))?, &Default::default())?;
    Kernels::compile(&spirv.to_bytes()?)?.run("test", items, &[], output_words)
}

#[test]
#[ignore = "needs an OpenCL runtime"]
fn local_memory_is_initialized_once_for_all_work_items() -> Result<()> {
    let text = "
        @left = internal addrspace(3) global i32 1000
        declare i64 @_Z14get_local_sizej(i32)
        declare void @_Z7barrierj(i32)
        define spir_kernel void @test(ptr addrspace(1) %out, ptr addrspace(1) %in) {
          atomicrmw sub ptr addrspace(3) @left, i32 1 monotonic
          call void @_Z7barrierj(i32 1)
          %left = load i32, ptr addrspace(3) @left
          %size = call i64 @_Z14get_local_sizej(i32 0)
          %taken = trunc i64 %size to i32
          %sum = add i32 %left, %taken
          atomicrmw add ptr addrspace(1) %out, i32 %sum monotonic
          ret void
        }";
    assert_eq!(run_many(text, 64, 1)?, [64_000]);
    Ok(())
}

#[test]
#[ignore = "needs an OpenCL runtime"]
fn a_barrier_does_not_resume_a_work_item_that_has_trapped() -> Result<()> {
    let text = "
        declare i64 @_Z13get_global_idj(i32)
        declare void @_Z7barrierj(i32)
        define void @wait_and_store(ptr addrspace(1) %to) noinline {
          call void @_Z7barrierj(i32 1)
          store i32 1, ptr addrspace(1) %to
          ret void
        }
        define spir_kernel void @test(ptr addrspace(1) %out, ptr addrspace(1) %in) {
          %id = call i64 @_Z13get_global_idj(i32 0)
          %to = getelementptr i32, ptr addrspace(1) %out, i64 %id
          %is_early = icmp ult i64 %id, 5
          br i1 %is_early, label %bad, label %fine
        bad:
          call void @llvm.trap()
          unreachable
        fine:
          call void @wait_and_store(ptr addrspace(1) %to)
          ret void
        }";
    assert_eq!(run_many(text, 8, 8)?[..5], [0; 5]);
    Ok(())
}

#[test]
#[ignore = "needs an OpenCL runtime"]
fn expanded_atomics_lose_no_update_between_work_items() -> Result<()> {
    let text = "
         define spir_kernel void @test(ptr addrspace(1) %out, ptr addrspace(1) %in) {
           atomicrmw fadd ptr addrspace(1) %out, float 1.0 seq_cst
           %byte = getelementptr i8, ptr addrspace(1) %out, i32 5
           atomicrmw add ptr addrspace(1) %byte, i8 1 monotonic
           %short = getelementptr i8, ptr addrspace(1) %out, i32 6
           atomicrmw add ptr addrspace(1) %short, i16 3 monotonic
           ret void
         }";
    let found = run_many(text, 1000, 2)?;
    assert_eq!(found, [1000f32.to_bits() as i32, (3000 << 16) + ((1000 % 256) << 8)]);
    Ok(())
}

#[test]
#[ignore = "needs spirv-val and an OpenCL runtime"]
fn written_kernels_give_their_values_on_opencl() -> Result<()> {
    check_each(Kernel::run_on_opencl)
}

/// These call builtins and intrinsics that the interpreter lacks.
#[test]
#[ignore = "needs spirv-val and an OpenCL runtime"]
fn kernels_with_builtins_give_their_values_on_opencl() -> Result<()> {
    check_folder("kernels", Kernel::run_on_opencl)
}
