//! The attributes of a function or a call as a whole.

use super::Check;
use super::attribute::{check_exclusive, check_site};
use crate::{AttrKind, AttrList, AttrSet, AttrSites, AttrValue, Attribute, Context, FunctionType};

/// Of each group, a function can have only one.
const EXCLUSIVE: &[&[AttrKind]] = {
    use AttrKind::*;
    &[
        &[NoInline, AlwaysInline],
        &[OptimizeNone, OptimizeForSize, OptimizeForDebugging],
        &[OptimizeNone, MinSize, OptimizeForDebugging],
        &[SanitizeRealtime, SanitizeRealtimeBlocking],
    ]
};

/// The rules that do not depend on the function's type.
pub(super) fn check_set(ctx: &Context, set: AttrSet) -> Check {
    for attribute in set.attributes(ctx) {
        match attribute {
            Attribute::Known(kind, value) => {
                check_site(*kind, value, AttrSites::FUNCTION)?;
                if let &AttrValue::Int(bits) = value {
                    check_number(*kind, bits)?;
                }
            }
            Attribute::String(key, value) => {
                let (key, value) = (key.text(ctx), value.text(ctx));
                ensure!(is_valid_string(key, value), "\"{key}\" cannot be {value:.100?}");
            }
        }
    }
    check_exclusive(ctx, set, EXCLUSIVE)?;
    ensure!(!set.has(ctx, AttrKind::OptimizeNone) || set.has(ctx, AttrKind::NoInline), "`optnone` needs `noinline`");
    Ok(())
}

fn check_number(kind: AttrKind, bits: u64) -> Check {
    let (high, low) = (bits >> 32, bits & u64::from(u32::MAX));
    let has = |word: &str| kind.form().bits(word.as_bytes()).is_some_and(|mask| bits & mask != 0);
    match kind {
        AttrKind::VScaleRange => {
            ensure!(high > 0, "the minimum of `vscale_range` must be above zero");
            ensure!(low == 0 || high <= low, "the minimum of `vscale_range` cannot be above its maximum");
        }
        AttrKind::AllocSize => ensure!(high != low, "`allocsize` cannot name one parameter twice"),
        AttrKind::AllocKind => {
            let count = ["alloc", "realloc", "free"].into_iter().filter(|word| has(word)).count();
            ensure!(count == 1, "`allockind` needs exactly one of `alloc`, `realloc` and `free`");
            ensure!(!has("free") || bits.is_power_of_two(), "`allockind(\"free\")` takes no other kind");
            ensure!(!has("zeroed") || !has("uninitialized"), "`allockind` cannot be both zeroed and uninitialized");
        }
        _ => {}
    }
    Ok(())
}

fn is_valid_string(key: &[u8], value: &[u8]) -> bool {
    match key {
        b"frame-pointer" => matches!(value, b"all" | b"non-leaf" | b"none" | b"reserved" | b"non-leaf-no-reserve"),
        b"patchable-function-prefix" | b"patchable-function-entry" | b"warn-stack-size" => {
            !value.starts_with(b"+") && str::from_utf8(value).is_ok_and(|text| text.parse::<u32>().is_ok())
        }
        b"less-precise-fpmad"
        | b"no-infs-fp-math"
        | b"no-inline-line-tables"
        | b"no-jump-tables"
        | b"no-nans-fp-math"
        | b"no-signed-zeros-fp-math"
        | b"profile-sample-accurate"
        | b"use-sample-profile" => matches!(value, b"" | b"true" | b"false"),
        _ => true,
    }
}

pub(super) fn check_against_type(ctx: &Context, list: AttrList, ty: &FunctionType) -> Check {
    let set = list.function(ctx);
    if let Some(bits) = set.int(ctx, AttrKind::AllocSize) {
        let is_int = |index: u32| ty.params().get(index as usize).is_some_and(|param| param.is_int(ctx));
        let (size, count) = ((bits >> 32) as u32, bits as u32);
        ensure!(is_int(size) && (count == u32::MAX || is_int(count)), "`allocsize` must name integer parameters");
    }
    if list.params(ctx).iter().any(|param| param.has(ctx, AttrKind::Writable)) {
        let writes_arguments = set.int(ctx, AttrKind::Memory).is_none_or(|bits| bits >> 2 & 2 != 0);
        ensure!(writes_arguments, "a `writable` parameter needs a function that may write argument memory");
    }
    Ok(())
}
