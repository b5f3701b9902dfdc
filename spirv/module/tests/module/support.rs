//! Small modules to start from.

use irtool_spirv::*;

pub(crate) fn kernel() -> Module {
    Module::new(AddressingModel::Physical64, MemoryModel::OpenCL)
}

pub(crate) fn shader() -> Module {
    Module::new(AddressingModel::Logical, MemoryModel::GLSL450)
}

/// Adds a function without parameters, whose one block holds what `body` adds.
pub(crate) fn function(m: &mut Module, body: impl FnOnce(&mut Module)) -> Id {
    let void = m.type_void();
    let signature = m.type_function(void, &[]);
    let id = m.function(void, FunctionControl::None, signature);
    m.label();
    body(m);
    m.return_();
    m.function_end();
    id
}

/// The opcodes' names, without `Op` and with spaces between them.
pub(crate) fn opcodes<'a>(instructions: impl Iterator<Item = Instruction<'a>>) -> String {
    Vec::from_iter(instructions.map(|instruction| instruction.op().entry().unwrap().name())).join(" ")
}
