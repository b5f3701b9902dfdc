//! Types that no text can spell, such as `i0`, and those that LLVM has dropped. They are faults once they are used.

use rustc_hash::FxHashSet;

use super::{Check, Fault, Release, Report};
use crate::{
    AttrList, AttrValue, Context, IdMap, Instruction, Module, Op, Place, TargetUses, Type, TypeKind, TypeRole,
};

pub(super) fn check(module: &Module, release: &Release<'_>, report: &mut Report) {
    let ctx = module.context();
    if let Some(ty) = struct_in_itself(ctx).filter(|_| release.is_at_least(20)) {
        let fault = release.dated(20, format_args!("`{}` cannot hold itself", ty.display(ctx)));
        report.check(|| Place::new(ty.as_struct(ctx).and_then(|parts| parts.pos)), Err(fault));
    }
    // Looking at every type is much quicker than finding those in use, which only a fault makes necessary.
    if ctx.all_types().all(|ty| check_type(ctx, release, ty).is_ok()) {
        return;
    }
    let mut seen = FxHashSet::default();
    let mut check_all = |mut types: Vec<Type>| {
        while let Some(ty) = types.pop() {
            if seen.insert(ty) {
                check_type(ctx, release, ty)?;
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

/// The first identified struct that is among its own members, at any depth.
fn struct_in_itself(ctx: &Context) -> Option<Type> {
    // `Some(true)` for the types on the stack.
    let (mut is_open, mut stack) = (IdMap::<Type, Option<bool>>::new(), Vec::new());
    for root in ctx.identified_structs() {
        stack.push((root, false));
        while let Some((ty, is_done)) = stack.pop() {
            match is_open[ty] {
                _ if is_done => is_open[ty] = Some(false),
                Some(true) if ty.as_struct(ctx).is_some_and(|parts| parts.is_identified()) => return Some(ty),
                Some(true) => return Some(root),
                Some(false) => {}
                None => {
                    is_open[ty] = Some(true);
                    stack.push((ty, true));
                    stack.extend(
                        ty.children(ctx).iter().filter(|member| member.is_aggregate(ctx)).map(|&ty| (ty, false)),
                    );
                }
            }
        }
    }
    None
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
        types.extend(types_in_attributes(ctx, call.info().attributes()).chain([call.info().function_type()]));
    }
    types
}

/// The rules for one type, apart from those for its parts.
fn check_type(ctx: &Context, release: &Release<'_>, ty: Type) -> Check {
    ensure_since!(release, 20, !ty.children(ctx).contains(&Type::X86_MMX), "there is no type `x86_mmx`");
    ensure_since!(
        release,
        14,
        ty.int_or_byte_width(ctx) <= Some(1 << 23),
        "an integer type cannot have over 2^23 bits"
    );
    let all = |role: TypeRole, parts: &[Type]| {
        parts.iter().try_for_each(|&part| role.check(ctx, part).map_err(|error| Fault::new(error.to_string())))
    };
    let role = match ty.kind(ctx) {
        TypeKind::Int(1..=Type::MAX_INT_WIDTH) | TypeKind::Byte(1..=Type::MAX_INT_WIDTH) => return Ok(()),
        TypeKind::Int(_) | TypeKind::Byte(_) => fail!("an integer type must have 1 to {} bits", Type::MAX_INT_WIDTH),
        TypeKind::Pointer { space: 0x100_0000.., .. } => fail!("an address space is a number below 2^24"),
        TypeKind::Pointer { .. } => TypeRole::Pointee,
        TypeKind::Vector { len: 0, .. } => fail!("a vector cannot be empty"),
        TypeKind::Vector { element, .. }
            if element.as_target(ctx).is_some_and(|ty| !ty.traits(ctx).uses.contains(TargetUses::LANE)) =>
        {
            fail!("`{}` cannot be the element of a vector", element.display(ctx))
        }
        TypeKind::Vector { .. } => TypeRole::VectorElement,
        TypeKind::Array { .. } => TypeRole::ArrayElement,
        TypeKind::Struct(_) => TypeRole::Field,
        TypeKind::Function(ty) => {
            ensure_since!(release, 21, !ty.params().contains(&Type::LABEL), "a parameter cannot be a `label`");
            return all(TypeRole::Result, &[ty.result()]).and(all(TypeRole::Parameter, ty.params()));
        }
        _ => return Ok(()),
    };
    all(role, ty.children(ctx))
}
