//! Declaring a function as clang would, to see what it is taken for.

use irtool_conventions::builtin::Builtin;
use irtool_conventions::mangling::{ParamType, Primitive};
use irtool_ir::{Context, Module, Type};

fn ir_type(ctx: &Context, ty: &ParamType) -> Type {
    use Primitive::*;
    match ty {
        ParamType::Primitive(Void) => Type::VOID,
        ParamType::Primitive(Bool) => Type::I1,
        ParamType::Primitive(Char | UChar) => Type::I8,
        ParamType::Primitive(Short | UShort) => Type::I16,
        ParamType::Primitive(Long | ULong) => Type::I64,
        ParamType::Primitive(Half) => Type::HALF,
        ParamType::Primitive(Float) => Type::FLOAT,
        ParamType::Primitive(Double) => Type::DOUBLE,
        ParamType::Primitive(_) => Type::I32,
        &ParamType::Vector(lane, lanes) => ctx.vector_type(ir_type(ctx, &ParamType::Primitive(lane)), lanes),
        ParamType::Named(name) if name.starts_with("memory_") => Type::I32,
        &ParamType::Pointer { space, .. } => ctx.pointer_type(space),
        _ => ctx.pointer_type(1),
    }
}

/// What a declaration with this name and these source types is.
pub(crate) fn recognize(
    module: &mut Module,
    symbol: &str,
    params: &[ParamType],
    result: &ParamType,
) -> Option<Builtin> {
    let ctx = module.context();
    let params = Vec::from_iter(params.iter().map(|ty| ir_type(ctx, ty)));
    let id = module.add_function(symbol, ctx.function_type(ir_type(ctx, result), &params, false));
    let builtin = Builtin::of(module.context(), &module[id]);
    module.remove_global(id);
    builtin
}
