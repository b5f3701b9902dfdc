//! The shader of examples/vulkan_shader.rs is valid, and computes the right values on Mesa's software driver.

#![allow(unsafe_code)]

#[allow(dead_code, unreachable_pub)]
#[path = "../examples/vulkan_shader.rs"]
mod example;

use std::error::Error;
use std::process::Command;

use ash::vk;
use irtool_spirv::{Capability, Decoration, Section, Version};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

#[test]
fn the_shader_declares_what_it_needs() -> Result<()> {
    let module = example::shader()?;
    assert_eq!(module.version(), Version::V1_5);
    assert_eq!(Vec::from_iter(module.capabilities()), [Capability::PhysicalStorageBufferAddresses, Capability::Shader]);
    let decorations = module.section(Section::Decorations);
    assert_eq!(decorations.filter(|each| each.inputs()[1..] == [Decoration::NoContraction.0]).count(), 2);
    Ok(())
}

#[test]
#[ignore = "needs spirv-val"]
fn the_shader_is_valid_for_vulkan() -> Result<()> {
    let file = tempfile::NamedTempFile::new()?;
    std::fs::write(&file, example::shader()?.to_bytes()?)?;
    assert!(Command::new("spirv-val").args(["--target-env", "vulkan1.2"]).arg(file.path()).status()?.success());
    Ok(())
}

#[test]
#[ignore = "needs lavapipe"]
fn the_shader_computes_on_lavapipe() -> Result<()> {
    let (count, scale) = (100, 0.5f32);
    let squares = Vec::from_iter((0..2 * example::WORKGROUP_SIZE).map(|i| (i * i) as f32));
    // SAFETY: the shader is valid, and touches only the first `count` of the values.
    let results = unsafe { Lavapipe::open()?.run(&example::shader()?.encode()?, &squares, [count, scale.to_bits()])? };
    let expected = (0..).zip(&squares).map(|(i, &square)| if i < count { 1.5 * i as f32 } else { square });
    assert_eq!(results, Vec::from_iter(expected));
    Ok(())
}

/// Vulkan's objects are left for the end of the process to free, so the loader stays loaded too.
struct Lavapipe {
    device: ash::Device,
    memory: vk::PhysicalDeviceMemoryProperties,
}

impl Lavapipe {
    /// It has one family of queues, which can do everything.
    const FAMILY: u32 = 0;

    unsafe fn open() -> Result<Self> {
        unsafe {
            let entry = Box::leak(Box::new(ash::Entry::load()?));
            let application = vk::ApplicationInfo::default().api_version(vk::API_VERSION_1_2);
            let instance =
                entry.create_instance(&vk::InstanceCreateInfo::default().application_info(&application), None)?;
            let is_lavapipe = |&device: &vk::PhysicalDevice| {
                let properties = instance.get_physical_device_properties(device);
                properties.device_name_as_c_str().is_ok_and(|name| name.to_bytes().starts_with(b"llvmpipe"))
            };
            let physical = instance.enumerate_physical_devices()?.into_iter().find(is_lavapipe).ok_or("no lavapipe")?;
            let queues =
                [vk::DeviceQueueCreateInfo::default().queue_family_index(Self::FAMILY).queue_priorities(&[1.0])];
            let mut features = vk::PhysicalDeviceVulkan12Features::default().buffer_device_address(true);
            let info = vk::DeviceCreateInfo::default().queue_create_infos(&queues).push_next(&mut features);
            let device = instance.create_device(physical, &info, None)?;
            Ok(Self { device, memory: instance.get_physical_device_memory_properties(physical) })
        }
    }

    /// A buffer that holds `values`: its device address and its mapping.
    unsafe fn buffer(&self, values: &[f32]) -> Result<(u64, *mut f32)> {
        unsafe {
            let usage = vk::BufferUsageFlags::STORAGE_BUFFER | vk::BufferUsageFlags::SHADER_DEVICE_ADDRESS;
            let info = vk::BufferCreateInfo::default().size(size_of_val(values) as u64).usage(usage);
            let buffer = self.device.create_buffer(&info, None)?;
            let shared = vk::MemoryPropertyFlags::HOST_VISIBLE | vk::MemoryPropertyFlags::HOST_COHERENT;
            let kind = self.memory.memory_types_as_slice().iter().position(|kind| kind.property_flags.contains(shared));
            let mut flags = vk::MemoryAllocateFlagsInfo::default().flags(vk::MemoryAllocateFlags::DEVICE_ADDRESS);
            let info = vk::MemoryAllocateInfo::default()
                .allocation_size(self.device.get_buffer_memory_requirements(buffer).size)
                .memory_type_index(kind.ok_or("no memory that the host can see")? as u32)
                .push_next(&mut flags);
            let memory = self.device.allocate_memory(&info, None)?;
            self.device.bind_buffer_memory(buffer, memory, 0)?;
            let mapping = self.device.map_memory(memory, 0, vk::WHOLE_SIZE, vk::MemoryMapFlags::empty())?.cast::<f32>();
            mapping.copy_from(values.as_ptr(), values.len());
            Ok((self.device.get_buffer_device_address(&vk::BufferDeviceAddressInfo::default().buffer(buffer)), mapping))
        }
    }

    /// Runs one invocation for each value. The push constants are the values' address and then `arguments`.
    unsafe fn run(&self, code: &[u32], values: &[f32], arguments: [u32; 2]) -> Result<Vec<f32>> {
        let (device, compute) = (&self.device, vk::ShaderStageFlags::COMPUTE);
        unsafe {
            let (address, mapping) = self.buffer(values)?;
            let constants = [&address.to_ne_bytes(), arguments.map(u32::to_ne_bytes).as_flattened()].concat();
            let ranges = [vk::PushConstantRange::default().stage_flags(compute).size(constants.len() as u32)];
            let info = vk::PipelineLayoutCreateInfo::default().push_constant_ranges(&ranges);
            let layout = device.create_pipeline_layout(&info, None)?;
            let module = device.create_shader_module(&vk::ShaderModuleCreateInfo::default().code(code), None)?;
            let stage = vk::PipelineShaderStageCreateInfo::default().stage(compute).module(module).name(c"main");
            let infos = [vk::ComputePipelineCreateInfo::default().stage(stage).layout(layout)];
            let pipelines = device.create_compute_pipelines(vk::PipelineCache::null(), &infos, None);
            let pipeline = pipelines.map_err(|(_, error)| error)?[0];

            let info = vk::CommandPoolCreateInfo::default().queue_family_index(Self::FAMILY);
            let pool = device.create_command_pool(&info, None)?;
            let info = vk::CommandBufferAllocateInfo::default().command_pool(pool).command_buffer_count(1);
            let commands = device.allocate_command_buffers(&info)?[0];
            device.begin_command_buffer(commands, &vk::CommandBufferBeginInfo::default())?;
            device.cmd_bind_pipeline(commands, vk::PipelineBindPoint::COMPUTE, pipeline);
            device.cmd_push_constants(commands, layout, compute, 0, &constants);
            device.cmd_dispatch(commands, values.len() as u32 / example::WORKGROUP_SIZE, 1, 1);
            let (from, to) = (vk::PipelineStageFlags::COMPUTE_SHADER, vk::PipelineStageFlags::HOST);
            let barrier = vk::MemoryBarrier::default()
                .src_access_mask(vk::AccessFlags::SHADER_WRITE)
                .dst_access_mask(vk::AccessFlags::HOST_READ);
            device.cmd_pipeline_barrier(commands, from, to, vk::DependencyFlags::empty(), &[barrier], &[], &[]);
            device.end_command_buffer(commands)?;

            let queue = device.get_device_queue(Self::FAMILY, 0);
            device.queue_submit(queue, &[vk::SubmitInfo::default().command_buffers(&[commands])], vk::Fence::null())?;
            device.queue_wait_idle(queue)?;
            Ok(std::slice::from_raw_parts(mapping, values.len()).to_vec())
        }
    }
}
