//! The attributes of functions and calls whose pointers change.

use irtool_ir::{AttrKind, AttrList, AttrSet, AttrValue, Attribute, Context};

use super::types::Types;

/// What is said of the memory at a pointer, which is not where a tagged pointer seems to point.
#[rustfmt::skip]
const OF_POINTEE: [AttrKind; 11] = {
    use AttrKind::*;
    [Dereferenceable, DereferenceableOrNull, NoAlias, NoCapture, Captures, Writable, Initializes, DeadOnReturn,
     DeadOnUnwind, StructRet, ByRef]
};

/// What confines a function to the memory at its arguments.
const OF_ARGUMENTS: [AttrKind; 3] = [AttrKind::Memory, AttrKind::ArgMemOnly, AttrKind::InaccessibleMemOrArgMemOnly];

pub(super) fn without(ctx: &Context, set: AttrSet, kinds: &[AttrKind]) -> AttrSet {
    set.filter(ctx, |attribute| attribute.kind().is_none_or(|kind| !kinds.contains(&kind)))
}

/// Resolves the types in `byval`, `sret` and their kin.
pub(super) fn retype(ctx: &Context, types: &mut Types, mut list: AttrList) -> AttrList {
    for (index, &set) in list.params(ctx).iter().enumerate() {
        for attribute in set.attributes(ctx) {
            if let &Attribute::Known(kind, AttrValue::Type(ty)) = attribute
                && types.mentions_generic(ctx, ty)
            {
                let resolved = Attribute::Known(kind, AttrValue::Type(types.resolve(ctx, ty)));
                list = list.with_param(ctx, index, without(ctx, list.param(ctx, index), &[kind]).with(ctx, resolved));
            }
        }
    }
    list
}

/// Drops what may no longer hold. `pointers` has the position of each pointer that was generic, with 0 for the result
/// and 1 for the first argument, and whether it may now have a tag.
pub(super) fn weaken(ctx: &Context, mut list: AttrList, pointers: impl IntoIterator<Item = (usize, bool)>) -> AttrList {
    for (position, is_tagged) in pointers {
        let untrue: &[AttrKind] = if is_tagged { &OF_POINTEE } else { &[] };
        let Some(index) = position.checked_sub(1) else {
            list = list.with_result(ctx, without(ctx, list.result(ctx), untrue));
            continue;
        };
        // An argument and the result may now differ in type.
        let set = without(ctx, without(ctx, list.param(ctx, index), untrue), &[AttrKind::Returned]);
        if set != list.param(ctx, index) {
            list = list.with_param(ctx, index, set);
        }
        if is_tagged {
            let function = list.function(ctx);
            let accesses_nothing = function.int(ctx, AttrKind::Memory) == Some(0);
            let weaker = without(ctx, function, &OF_ARGUMENTS);
            if weaker != function && !accesses_nothing {
                list = list.with_function(ctx, weaker);
            }
        }
    }
    list
}
