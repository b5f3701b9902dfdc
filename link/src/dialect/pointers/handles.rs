//! The target extension types of SPIR-V, as the pointers to opaque structs that stood for them up to LLVM 15.

use irtool_ir::{Context, TargetType, Type};

/// The handles that are not in global memory, with their address spaces.
const SPACES: [(&str, u32); 5] =
    [("spirv.Sampler", 2), ("spirv.Event", 0), ("spirv.DeviceEvent", 0), ("spirv.Queue", 0), ("spirv.ReserveId", 0)];

/// The types that lay out data, and are no handles.
const DATA: [&str; 4] = ["spirv.Type", "spirv.IntegralConstant", "spirv.Literal", "spirv.Padding"];

/// `%spirv.Pipe._0 addrspace(1)*` for `target("spirv.Pipe", 0)`. `None` for a type of another target.
pub(super) fn as_pointer(from: &Context, target: &TargetType, to: &Context) -> Option<Type> {
    let stem = target.name().as_str(from).filter(|name| name.starts_with("spirv.") && !DATA.contains(name))?;
    let scalar = |&ty: &Type| match ty {
        Type::VOID | Type::HALF | Type::FLOAT | Type::DOUBLE => Some(ty.display(from).to_string()),
        _ => [(Type::I8, "char"), (Type::I16, "short"), (Type::I32, "int"), (Type::I64, "long")]
            .into_iter()
            .find_map(|(own, name)| (own == ty).then(|| name.to_owned())),
    };
    let parameters =
        target.types().iter().map(scalar).chain(target.ints().iter().map(|number| Some(number.to_string())));
    let parameters: Vec<String> = parameters.collect::<Option<_>>()?;
    let name = if parameters.is_empty() { stem.to_owned() } else { format!("{stem}._{}", parameters.join("_")) };
    let space = SPACES.iter().find(|(own, _)| *own == stem).map_or(1, |&(_, space)| space);
    Some(to.pointer_to(to.new_struct(Some(to.symbol(name))), space))
}
