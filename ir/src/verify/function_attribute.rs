//! The attributes of a function or a call as a whole.

use super::attribute::{check_exclusive, check_site};
use super::{Check, Facts, Release, string_attribute};
use crate::{AttrKind, AttrList, AttrSet, AttrSites, AttrValue, FunctionType};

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
pub(super) fn check_set(facts: &Facts<'_>, set: AttrSet) -> Check {
    let ctx = facts.ctx;
    for (kind, value) in set.known(ctx) {
        check_site(kind, value, AttrSites::FUNCTION)?;
        if let &AttrValue::Int(bits) = value {
            check_number(facts.release, kind, bits)?;
        }
    }
    string_attribute::check_set(facts, set)?;
    check_exclusive(ctx, set, EXCLUSIVE)?;
    ensure!(!set.has(ctx, AttrKind::OptimizeNone) || set.has(ctx, AttrKind::NoInline), "`optnone` needs `noinline`");
    Ok(())
}

fn check_number(release: &Release<'_>, kind: AttrKind, bits: u64) -> Check {
    let (high, low) = (bits >> 32, bits & u64::from(u32::MAX));
    let has = |word: &str| kind.form().bits(word.as_bytes()).is_some_and(|mask| bits & mask != 0);
    match kind {
        // LLVM reads `vscale_range(0, 0)` as no attribute.
        AttrKind::VScaleRange if bits != 0 => {
            ensure!(high > 0, "the minimum of `vscale_range` must be above zero");
            ensure!(low == 0 || high <= low, "the minimum of `vscale_range` cannot be above its maximum");
            let are_powers = high.is_power_of_two() && (low == 0 || low.is_power_of_two());
            ensure_since!(release, 17, are_powers, "`vscale_range` needs powers of two");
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

pub(super) fn check_against_type(facts: &Facts<'_>, list: AttrList, ty: &FunctionType) -> Check {
    let (ctx, set) = (facts.ctx, list.function(facts.ctx));
    string_attribute::check_against_type(facts, set, ty)?;
    if let Some(bits) = set.int(ctx, AttrKind::AllocSize) {
        let is_int = |index: u32| ty.params().get(index as usize).is_some_and(|param| param.is_int(ctx));
        let (size, count) = ((bits >> 32) as u32, bits as u32);
        ensure!(is_int(size) && (count == u32::MAX || is_int(count)), "`allocsize` must name integer parameters");
    }
    if list.params(ctx).iter().any(|param| param.has(ctx, AttrKind::Writable)) {
        let older = [AttrKind::ReadNone, AttrKind::ReadOnly, AttrKind::InaccessibleMemOnly];
        let writes_arguments = set.int(ctx, AttrKind::Memory).is_none_or(|bits| bits >> 2 & 2 != 0)
            && !older.iter().any(|&kind| set.has(ctx, kind));
        ensure!(writes_arguments, "a `writable` parameter needs a function that may write argument memory");
    }
    Ok(())
}
