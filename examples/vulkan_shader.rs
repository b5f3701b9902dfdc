//! Builds a Vulkan compute shader that reaches its buffer through a device address, and writes it to a file.
//!
//! `cargo run --example vulkan_shader -- s.spv`

use std::error::Error;

use irtool_spirv::{
    AddressingModel, BuiltIn, Decoration, ExecutionMode, ExecutionModel, FunctionControl, MemoryAccess, MemoryModel,
    Module, SelectionControl, StorageClass, Target, Version,
};

/// The invocations in a workgroup.
pub const WORKGROUP_SIZE: u32 = 64;

/// In GLSL:
///
/// ```glsl
/// layout(buffer_reference) buffer Values { float at[]; };
/// layout(push_constant) uniform Arguments { Values values; uint count; float scale; };
///
/// void main() {
///     uint i = gl_GlobalInvocationID.x;
///     if (i < count) {
///         precise float result = sqrt(values.at[i]) * scale + float(i);
///         values.at[i] = result;
///     }
/// }
/// ```
pub fn shader() -> Result<Module, Box<dyn Error>> {
    let mut m = Module::new(AddressingModel::Logical, MemoryModel::GLSL450);
    let (void, bool, uint, float) = (m.type_void(), m.type_bool(), m.type_int(32, 0), m.type_float(32, None));

    let floats = m.distinct().type_runtime_array(float);
    m.decorate(floats, (Decoration::ArrayStride, 4));
    let buffer = m.distinct().type_struct(&[floats]);
    m.decorate(buffer, Decoration::Block);
    m.member_decorate(buffer, 0, (Decoration::Offset, 0));
    let address = m.type_pointer(StorageClass::PhysicalStorageBuffer, buffer);
    m.promote_addressing_model(AddressingModel::PhysicalStorageBuffer64);

    let block = m.distinct().type_struct(&[address, uint, float]);
    m.decorate(block, Decoration::Block);
    for (member, offset) in [(0, 0), (1, 8), (2, 12)] {
        m.member_decorate(block, member, (Decoration::Offset, offset));
    }
    let pointer = m.type_pointer(StorageClass::PushConstant, block);
    let arguments = m.variable(pointer, StorageClass::PushConstant, None);
    m.name(arguments, "arguments");

    let uint3 = m.type_vector(uint, 3);
    let pointer = m.type_pointer(StorageClass::Input, uint3);
    let invocation = m.variable(pointer, StorageClass::Input, None);
    m.decorate(invocation, (Decoration::BuiltIn, BuiltIn::GlobalInvocationId));

    let signature = m.type_function(void, &[]);
    let main = m.function(void, FunctionControl::None, signature);
    m.label();
    let [values, count, scale] = [(0, address), (1, uint), (2, float)].map(|(member, ty)| {
        let (pointer, member) = (m.type_pointer(StorageClass::PushConstant, ty), m.constant(uint, member));
        let place = m.access_chain(pointer, arguments, &[member]);
        m.load(ty, place, ())
    });
    let position = m.load(uint3, invocation, ());
    let index = m.composite_extract(uint, position, &[0]);
    let is_inside = m.u_less_than(bool, index, count);
    let (work, done) = (m.id(), m.id());
    m.selection_merge(done, SelectionControl::None);
    m.branch_conditional(is_inside, work, done, &[]);

    m.begin_block(work);
    let (pointer, zero) = (m.type_pointer(StorageClass::PhysicalStorageBuffer, float), m.constant(uint, 0));
    let element = m.access_chain(pointer, values, &[zero, index]);
    let value = m.load(float, element, (MemoryAccess::Aligned, 4));
    let root = m.glsl().sqrt(float, value);
    let scaled = m.f_mul(float, root, scale);
    let offset = m.convert_u_to_f(float, index);
    let result = m.f_add(float, scaled, offset);
    m.store(element, result, (MemoryAccess::Aligned, 4));
    m.branch(done);

    m.begin_block(done);
    m.return_();
    m.function_end();

    m.entry_point(ExecutionModel::GLCompute, main, "main", &[]);
    m.execution_mode(main, (ExecutionMode::LocalSize, WORKGROUP_SIZE, 1, 1));
    m.spread_no_contraction([result]);
    // Vulkan 1.2 takes SPIR-V up to 1.5.
    m.infer(&Target::new(Version::V1_5))?;
    m.complete_interfaces();
    Ok(m)
}

fn main() -> Result<(), Box<dyn Error>> {
    let path = std::env::args_os().nth(1).ok_or("usage: vulkan_shader OUTPUT.spv")?;
    Ok(std::fs::write(path, shader()?.to_bytes()?)?)
}
