//! The attributes of parameters and results.

use super::{Check, Facts};
use crate::{
    AttrForm, AttrKind, AttrList, AttrSet, AttrSites, AttrSubject, AttrValue, Attribute, Context, FunctionType,
    IntPredicate, Type, TypeKind,
};

/// What has a list of attributes.
#[derive(Clone, Copy)]
pub(super) struct Holder {
    pub(super) is_call: bool,
    /// Whether it is an intrinsic, or a call of one or of inline assembly.
    pub(super) is_intrinsic: bool,
}

/// Of each group, one parameter or result can have only one.
const EXCLUSIVE: &[&[AttrKind]] = {
    use AttrKind::*;
    &[
        &[ByVal, InAlloca, Preallocated, StructRet, Nest, ByRef],
        &[ByVal, InAlloca, Preallocated, InReg, Nest, ByRef],
        &[InAlloca, ReadOnly],
        &[StructRet, Returned],
        &[ZExt, SExt],
        &[ReadNone, ReadOnly, WriteOnly],
        &[ReadNone, ReadOnly, Writable],
    ]
};

/// Only one parameter of a function can have each of these.
const UNIQUE: [AttrKind; 6] = {
    use AttrKind::*;
    [Nest, Returned, StructRet, SwiftSelf, SwiftAsync, SwiftError]
};

/// Checks the attributes of a result, and of parameters or arguments of these `types`.
pub(super) fn check_list(
    facts: &Facts<'_>,
    list: AttrList,
    ty: &FunctionType,
    types: &[Type],
    holder: Holder,
) -> Check {
    let (ctx, params) = (facts.ctx, list.params(facts.ctx));
    ensure!(params.len() <= types.len(), "there are attributes after the last parameter");
    check_set(ctx, list.result(ctx), AttrSites::RESULT, ty.result())?;
    let mut seen = [false; UNIQUE.len()];
    for (index, (&set, &param)) in params.iter().zip(types).enumerate() {
        check_set(ctx, set, AttrSites::PARAM, param)?;
        for (kind, value) in set.known(ctx) {
            if let (&AttrValue::Type(held), false) =
                (value, matches!(kind, AttrKind::ElementType | AttrKind::StructRet))
            {
                ensure_since!(
                    facts.release,
                    19,
                    held.alloc_size(ctx) < Some(1 << 32),
                    "`{kind}` cannot pass 4 GiB or more"
                );
                if kind == AttrKind::ByVal {
                    facts.check_on_stack(held)?;
                }
            }
            if let Some(unique) = UNIQUE.iter().position(|&unique| unique == kind) {
                ensure!(!std::mem::replace(&mut seen[unique], true), "only one parameter can be `{kind}`");
            }
            match kind {
                AttrKind::StructRet => {
                    // A statepoint passes its target's arguments as variadic ones.
                    let is_fixed = index < ty.params().len();
                    let fits = if is_fixed { index < 2 } else { holder.is_intrinsic };
                    ensure!(fits, "only the first or second parameter can be `sret`")
                }
                AttrKind::InAlloca => ensure!(index + 1 == types.len(), "only the last parameter can be `inalloca`"),
                AttrKind::Returned => {
                    ensure!(is_interchangeable(ctx, param, ty.result()), "a `returned` parameter must suit the result")
                }
                AttrKind::ImmArg => ensure!(holder.is_intrinsic, "only an intrinsic can have `immarg` parameters"),
                AttrKind::ElementType => ensure!(
                    holder.is_call && holder.is_intrinsic,
                    "`elementtype` is only for calls of intrinsics and of inline assembly"
                ),
                _ => {}
            }
        }
    }
    Ok(())
}

/// Whether a `bitcast` from one type to the other changes nothing.
fn is_interchangeable(ctx: &Context, from: Type, to: Type) -> bool {
    let is_vector = |ty: Type| ty.is_vector(ctx) || ty == Type::X86_MMX || ty == Type::X86_AMX;
    from == to
        || from.is_pointer(ctx) && from.address_space(ctx) == to.address_space(ctx)
        || is_vector(from) && is_vector(to) && from.size_in_bits(ctx) == to.size_in_bits(ctx)
}

fn check_set(ctx: &Context, set: AttrSet, site: AttrSites, ty: Type) -> Check {
    let attributes = set.attributes(ctx);
    for (kind, value) in set.known(ctx) {
        check_site(kind, value, site)?;
        ensure!(suits(ctx, kind.subject(), ty), "`{kind}` cannot describe a value of type `{}`", ty.display(ctx));
        check_against_type(ctx, kind, value, ty)?;
    }
    if attributes.len() > 1 {
        check_exclusive(ctx, set, EXCLUSIVE)?;
        let is_plain = |attribute: &Attribute| matches!(attribute.kind(), Some(AttrKind::ImmArg | AttrKind::Range));
        ensure!(!set.has(ctx, AttrKind::ImmArg) || attributes.iter().all(is_plain), "`immarg` must stand alone");
    }
    Ok(())
}

pub(super) fn check_exclusive(ctx: &Context, set: AttrSet, groups: &[&[AttrKind]]) -> Check {
    const { assert!(AttrKind::ALL.len() <= u128::BITS as usize) };
    let held: u128 = set.known(ctx).map(|(kind, _)| 1 << kind as u32).sum();
    for group in groups {
        let mut present = group.iter().filter(|&&kind| held >> kind as u32 & 1 != 0);
        if let (Some(first), Some(second)) = (present.next(), present.next()) {
            fail!("`{first}` and `{second}` cannot stand together");
        }
    }
    Ok(())
}

/// Checks that an attribute may stand at a site, and has a value of its form.
pub(super) fn check_site(kind: AttrKind, value: &AttrValue, site: AttrSites) -> Check {
    let name = match site {
        AttrSites::FUNCTION => "a function",
        AttrSites::PARAM => "a parameter",
        _ => "a result",
    };
    ensure!(kind.sites().contains(site), "`{kind}` cannot describe {name}");
    let fits = match (kind.form(), value) {
        (form, AttrValue::None) => {
            matches!(form, AttrForm::Flag | AttrForm::OptionalType | AttrForm::OptionalBytes | AttrForm::UnwindTable)
        }
        (form, AttrValue::Type(_)) => matches!(form, AttrForm::Type | AttrForm::OptionalType),
        (AttrForm::Range, AttrValue::Ranges(ranges)) => ranges.len() == 1,
        (form, AttrValue::Ranges(ranges)) => form == AttrForm::RangeList && !ranges.is_empty(),
        (AttrForm::Alignment | AttrForm::StackAlignment, &AttrValue::Int(n)) => n.is_power_of_two() && n <= 1 << 32,
        (
            AttrForm::Bytes | AttrForm::OptionalBytes | AttrForm::FloatClasses | AttrForm::UnwindTable,
            &AttrValue::Int(bits),
        ) => bits != 0,
        (AttrForm::Flag | AttrForm::Type | AttrForm::OptionalType | AttrForm::Range | AttrForm::RangeList, _) => false,
        _ => true,
    };
    ensure!(fits, "`{kind}` has a value of the wrong form");
    Ok(())
}

fn suits(ctx: &Context, subject: AttrSubject, ty: Type) -> bool {
    match subject {
        AttrSubject::Any => true,
        AttrSubject::Value => ty != Type::VOID,
        AttrSubject::Int => ty.is_int(ctx),
        AttrSubject::Ints => ty.scalar(ctx).is_int(ctx),
        AttrSubject::Floats => holds_only_floats(ctx, ty),
        AttrSubject::Pointer => ty.is_pointer(ctx),
        AttrSubject::Pointers => ty.scalar(ctx).is_pointer(ctx),
    }
}

/// Whether it is floats of one type: alone, in a vector, in arrays of those, or in a literal struct of those.
pub(super) fn holds_only_floats(ctx: &Context, mut ty: Type) -> bool {
    if let Some(fields) = ty.as_struct(ctx).filter(|ty| !ty.is_identified()).map(|ty| ty.fields()) {
        return fields.first().is_some_and(|first| first.scalar(ctx).is_float() && fields.iter().all(|f| f == first));
    }
    while let TypeKind::Array { element, .. } = *ty.kind(ctx) {
        ty = element;
    }
    ty.scalar(ctx).is_float()
}

fn check_against_type(ctx: &Context, kind: AttrKind, value: &AttrValue, ty: Type) -> Check {
    let pointee = ty.pointee(ctx);
    match (kind.form(), value) {
        (AttrForm::Type | AttrForm::OptionalType, _) => {
            let written = if let &AttrValue::Type(written) = value { Some(written) } else { None };
            let Some(held) = written.or(pointee) else { fail!("`{kind}` on an opaque pointer needs a type") };
            ensure!(pointee.is_none_or(|pointee| pointee == held), "the type in `{kind}` differs from the pointee");
            let needs_size = !matches!(kind, AttrKind::ElementType | AttrKind::StructRet);
            ensure!(!needs_size || held.is_sized(ctx), "`{kind}` needs a type with a size");
        }
        (AttrForm::Range, AttrValue::Ranges(ranges)) => {
            let (low, high) = &ranges[0];
            let width = ty.scalar(ctx).int_width(ctx);
            ensure!(width == Some(low.width()) && width == Some(high.width()), "`range` must have the value's type");
            ensure!(low != high || low.is_zero(), "an empty `range` must have bounds of zero");
        }
        (AttrForm::RangeList, AttrValue::Ranges(ranges)) => {
            let bounds: Vec<_> = ranges.iter().flat_map(|(low, high)| [low, high]).collect();
            let is_rising = bounds.windows(2).all(|pair| pair[0].compare(IntPredicate::Slt, pair[1]));
            ensure!(is_rising, "the ranges of `{kind}` must be in order, apart and not empty");
        }
        _ if kind == AttrKind::SwiftError => {
            ensure!(pointee.is_none_or(|pointee| pointee.is_pointer(ctx)), "`swifterror` needs a pointer to a pointer")
        }
        _ => {}
    }
    Ok(())
}
