//! What a function may do to memory, in the bits of `memory(...)`, and the older attributes that say the same.

use irtool_ir::{AttrKind, AttrSet, AttrValue, Attribute, Context};

/// Each location has two bits, of which the lower allows reading.
pub(super) const ALL: u64 = 0xfff;
pub(super) const READS: u64 = 0x555;
pub(super) const WRITES: u64 = READS << 1;
pub(super) const ARGUMENTS: u64 = 3 << 2;
pub(super) const INACCESSIBLE: u64 = 3 << 4;

/// What each of the older attributes allows. Of those that allow the same accesses or places, the narrowest is first.
const OLDER: [(AttrKind, u64); 6] = [
    (AttrKind::ReadNone, 0),
    (AttrKind::ReadOnly, READS),
    (AttrKind::WriteOnly, WRITES),
    (AttrKind::ArgMemOnly, ARGUMENTS),
    (AttrKind::InaccessibleMemOnly, INACCESSIBLE),
    (AttrKind::InaccessibleMemOrArgMemOnly, ARGUMENTS | INACCESSIBLE),
];

/// What the attributes of a function or a call allow.
pub(super) fn allowed(ctx: &Context, set: AttrSet) -> u64 {
    let older = OLDER.iter().filter(|(kind, _)| set.has(ctx, *kind));
    older.fold(set.int(ctx, AttrKind::Memory).unwrap_or(ALL), |bits, row| bits & row.1)
}

/// `bits` for every location, as far as they read and write.
pub(super) fn anywhere(bits: u64) -> u64 {
    [READS, WRITES].into_iter().filter(|access| bits & access != 0).sum()
}

/// The set, allowing `bits` in place of what it did. The older attributes may allow more.
pub(super) fn allowing(ctx: &Context, set: AttrSet, bits: u64, has_memory: bool) -> AttrSet {
    let is_about_memory = |kind| kind == AttrKind::Memory || OLDER.iter().any(|row| row.0 == kind);
    let rest = set.filter(ctx, |attribute| !attribute.kind().is_some_and(is_about_memory));
    match bits {
        ALL => rest,
        _ if has_memory => rest.with(ctx, Attribute::Known(AttrKind::Memory, AttrValue::Int(bits))),
        0 => rest.with(ctx, AttrKind::ReadNone),
        _ => {
            let narrowest = OLDER.chunks(3).filter_map(|rows| rows.iter().find(|row| bits & !row.1 == 0));
            narrowest.fold(rest, |set, row| set.with(ctx, row.0))
        }
    }
}

/// The attributes of a function that now names a global which it used to be given.
pub(in crate::ipo) fn allow_globals(ctx: &Context, set: AttrSet) -> AttrSet {
    let old = allowed(ctx, set);
    let new = old | anywhere(old & ARGUMENTS);
    if new == old { set } else { allowing(ctx, set, new, set.has(ctx, AttrKind::Memory)) }
}
