//! Types that no text can spell, such as `i0`, but that a program can make. They are faults once they are used.

use rustc_hash::FxHashSet;

use super::{Check, Fault, Report};
use crate::{AttrList, AttrValue, Context, Instruction, Module, Op, Place, Type, TypeKind, TypeRole};

pub(super) fn check(module: &Module, report: &mut Report) {
    let (ctx, types) = (module.context(), &module.context().types.values);
    // Looking at every type is much quicker than finding those in use, which only a fault makes necessary.
    if (0..types.len()).all(|index| types.get(index).is_none() || check_type(ctx, Type::at(index)).is_ok()) {
        return;
    }
    let mut seen = FxHashSet::default();
    let mut check_all = |mut types: Vec<Type>| {
        while let Some(ty) = types.pop() {
            if seen.insert(ty) {
                check_type(ctx, ty)?;
                types.extend(ty.children(ctx));
            }
        }
        Ok(())
    };
    for (id, global) in module.globals().iter() {
        let types = types_in_attributes(ctx, global.attributes()).chain([global.value_type()]);
        report.check(|| global.place(ctx), check_all(types.collect()));
        for inst in module.function(id).into_iter().flat_map(|function| function.instructions()) {
            report.check(|| inst.place(), check_all(types_in_instruction(ctx, inst)));
        }
    }
    report.check(Place::default, check_all(ctx.identified_structs().collect()));
}

fn types_in_attributes(ctx: &Context, list: AttrList) -> impl Iterator<Item = Type> {
    list.params(ctx).iter().flat_map(|set| set.known(ctx)).filter_map(|(_, value)| match value {
        &AttrValue::Type(ty) => Some(ty),
        _ => None,
    })
}

fn types_in_instruction(ctx: &Context, inst: Instruction<'_>) -> Vec<Type> {
    let constants = inst.operands().iter().filter_map(|operand| operand.as_const());
    let mut types = Vec::from_iter(constants.map(|constant| constant.ty(ctx)).chain([inst.ty()]));
    if let Op::Alloca { allocated: ty, .. } | Op::Gep { source: ty } = inst.op() {
        types.push(ty);
    }
    if let Some(call) = inst.as_call() {
        types.extend(types_in_attributes(ctx, call.info().attributes()));
    }
    types
}

/// The rules for one type, apart from those for its parts.
fn check_type(ctx: &Context, ty: Type) -> Check {
    let all =
        |role: TypeRole, parts: &[Type]| parts.iter().try_for_each(|&part| role.check(ctx, part).map_err(Fault::new));
    let role = match ty.kind(ctx) {
        TypeKind::Int(1..=Type::MAX_INT_WIDTH) | TypeKind::Byte(1..=Type::MAX_INT_WIDTH) => return Ok(()),
        TypeKind::Int(_) | TypeKind::Byte(_) => fail!("an integer type must have 1 to {} bits", Type::MAX_INT_WIDTH),
        TypeKind::Pointer { space: 0x100_0000.., .. } => fail!("an address space is a number below 2^24"),
        TypeKind::Pointer { .. } => TypeRole::Pointee,
        TypeKind::Vector { len: 0, .. } => fail!("a vector cannot be empty"),
        TypeKind::Vector { .. } => TypeRole::VectorElement,
        TypeKind::Array { .. } => TypeRole::ArrayElement,
        TypeKind::Struct(_) => TypeRole::Field,
        TypeKind::Function(ty) => {
            return all(TypeRole::Result, &[ty.result()]).and(all(TypeRole::Parameter, ty.params()));
        }
        _ => return Ok(()),
    };
    all(role, ty.children(ctx))
}
