//! Where a slot is cut, and what type each piece gets.
//!
//! Every access begins and ends at a cut, so none has to merge what it writes with what was there. Only a vector is
//! kept whole under narrower accesses, since its lanes are poison one by one.

use std::ops::Range;

use irtool_ir::{Context, Function, Inst, Type, Use};

use crate::memory::access::{BlockOp, Plain, size_of, slot_extent};
use crate::memory::bits::{can_extract, int_of, is_bits, is_whole_bytes, lane_size};

/// An aggregate with more members at all levels, or with more levels, is not taken apart.
const MAX_MEMBERS: usize = 256;
const MAX_DEPTH: usize = 16;

/// Some bytes of the slot.
#[derive(Clone, Debug)]
pub(super) struct Piece {
    pub(super) bytes: Range<u64>,
    /// That of the value that it becomes; `None` if it stays in memory.
    pub(super) ty: Option<Type>,
}

/// What becomes of a slot. Copies into bytes that are in no piece, and out of them, are left out.
pub(super) struct Plan {
    /// In the order of their offsets.
    pub(super) pieces: Vec<Piece>,
    /// The uses of the address, each with its offset, but for lifetime markers.
    pub(super) accesses: Vec<(Use, u64)>,
    pub(super) markers: Vec<Inst>,
    /// Whether each marker is about the whole slot.
    pub(super) has_whole_markers: bool,
}

/// A scalar or a vector that is loaded or stored, alone or as a member of an aggregate.
#[derive(Clone, Copy, PartialEq)]
struct Leaf {
    start: u64,
    end: u64,
    ty: Type,
}

/// Adds the leaves of a value at `start`, unless there are too many.
fn add_leaves(ctx: &Context, ty: Type, start: u64, depth: usize, left: &mut usize, all: &mut Vec<Leaf>) -> Option<()> {
    *left = left.checked_sub(1).filter(|_| depth < MAX_DEPTH)?;
    if !ty.is_aggregate(ctx) {
        all.push(Leaf { start, end: start + size_of(ctx, ty).filter(|&size| size != 0)?, ty });
        return Some(());
    }
    (0..ty.member_count(ctx)?).try_for_each(|index| {
        add_leaves(ctx, ty.member(ctx, index)?, start + ty.member_offset(ctx, index)?, depth + 1, left, all)
    })
}

/// Some ranges of bytes, merged and sorted.
struct Coverage(Vec<Range<u64>>);

impl Coverage {
    fn new(mut ranges: Vec<Range<u64>>) -> Self {
        ranges.sort_unstable_by_key(|range| range.start);
        ranges.dedup_by(|later, earlier| {
            let meets = later.start <= earlier.end;
            earlier.end = if meets { earlier.end.max(later.end) } else { earlier.end };
            meets
        });
        Self(ranges)
    }

    /// The least range that holds all of its bytes that are within `bytes`.
    fn within(&self, bytes: Range<u64>) -> Option<Range<u64>> {
        let first = self.0.partition_point(|range| range.end <= bytes.start);
        let found = self.0.get(first..self.0.partition_point(|range| range.start < bytes.end))?;
        let hull = found.first()?.start.max(bytes.start)..found.last()?.end.min(bytes.end);
        (!hull.is_empty()).then_some(hull)
    }
}

impl Plan {
    /// The plan for a slot with these uses, unless it would change nothing, is impossible, or is over the budget.
    pub(super) fn new(function: Function<'_>, slot: Inst, uses: &[(Use, i64)], budget: &mut usize) -> Option<Self> {
        let (ctx, (size, _)) = (function.context(), slot_extent(function, slot)?);
        let mut plan = Self { pieces: Vec::new(), accesses: Vec::new(), markers: Vec::new(), has_whole_markers: true };
        let (mut leaves, mut written, mut read, mut spans) = (Vec::new(), Vec::new(), Vec::new(), Vec::new());
        for &(usage, offset) in uses {
            let (user, start) = (function.inst(usage.user()), u64::try_from(offset).ok()?);
            let bytes = |length: u64| Some(start..start.checked_add(length).filter(|&end| end <= size)?);
            if let Some(access) = Plain::of(user) {
                spans.push(bytes(access.size)?);
                add_leaves(ctx, access.ty, start, 0, &mut { MAX_MEMBERS }, &mut leaves)?;
            } else if let Some(op) = BlockOp::of(user) {
                spans.push(bytes(op.size?)?);
                if usage.index() == 1 { &mut written } else { &mut read }.push(bytes(op.size?)?);
            } else {
                let length = user.operands()[1].as_const().and_then(|length| length.as_u64(ctx));
                plan.has_whole_markers &= start == 0 && length.is_none_or(|length| length >= size);
                plan.markers.push(user.id());
                continue;
            }
            plan.accesses.push((usage, start));
        }
        leaves.sort_by_key(|leaf| (leaf.start, leaf.end));
        leaves.dedup();
        let mut cuts: Vec<u64> = written.iter().chain(&read).flat_map(|range| [range.start, range.end]).collect();
        cuts.extend(leaves.iter().flat_map(|leaf| [leaf.start, leaf.end]));
        cuts.sort_unstable();
        cuts.dedup();
        let (written, read) = (Coverage::new(written), Coverage::new(read));
        let untyped = |bytes| Some(Piece { bytes: read.within(written.within(bytes)?)?, ty: None });

        let (mut rest, mut done) = (&leaves[..], 0);
        while let Some(first) = rest.first() {
            // The leaves that overlap the first, or one another.
            let (mut count, mut end) = (1, first.end);
            while let Some(next) = rest.get(count).filter(|next| next.start < end) {
                (count, end) = (count + 1, end.max(next.end));
            }
            let group;
            (group, rest) = rest.split_at(count);
            let cuts = &cuts[cuts.partition_point(|&cut| cut < first.start)..cuts.partition_point(|&cut| cut <= end)];
            let is_copied = [&written, &read].iter().any(|ranges| ranges.within(first.start..end).is_some());
            plan.pieces.extend(untyped(done..first.start));
            cut_group(ctx, group, cuts, is_copied, &mut plan.pieces)?;
            done = end;
        }
        plan.pieces.extend(untyped(done..size));
        if leaves.is_empty() && !plan.pieces.is_empty() {
            return None;
        }
        *budget = budget.checked_sub(spans.into_iter().map(|span| plan.overlapping(span).len()).sum())?;
        Some(plan)
    }

    /// The positions of the pieces that have some of these bytes.
    pub(super) fn overlapping(&self, bytes: Range<u64>) -> Range<usize> {
        let first = self.pieces.partition_point(|piece| piece.bytes.end <= bytes.start);
        first..if bytes.is_empty() { first } else { self.pieces.partition_point(|piece| piece.bytes.start < bytes.end) }
    }
}

/// Adds the pieces for leaves that overlap. `cuts` has every offset from their start to their end at which an access
/// begins or ends.
fn cut_group(ctx: &Context, group: &[Leaf], cuts: &[u64], is_copied: bool, pieces: &mut Vec<Piece>) -> Option<()> {
    let (start, end) = (*cuts.first()?, *cuts.last()?);
    if let ([only], false) = (group, is_copied) {
        pieces.push(Piece { bytes: start..end, ty: Some(only.ty) });
        return Some(());
    }
    if !group.iter().all(|leaf| is_bits(ctx, leaf.ty)) {
        return None;
    }
    if let Some(narrowest) = group.iter().filter_map(|leaf| lane_size(ctx, leaf.ty)).min() {
        let is_whole = |leaf: &&Leaf| (leaf.start, leaf.end) == (start, end);
        let ty = group.iter().filter(is_whole).find(|leaf| lane_size(ctx, leaf.ty) == Some(narrowest))?.ty;
        pieces.push(Piece { bytes: start..end, ty: Some(ty) });
        return cuts.iter().all(|cut| can_extract(ctx, ty, cut - start, 0)).then_some(());
    }
    for pair in cuts.windows(2) {
        let (mut start, end) = (pair[0], pair[1]);
        let from = group.partition_point(|leaf| (leaf.start, leaf.end) < (start, end));
        let exact = group[from..].iter().take_while(|leaf| (leaf.start, leaf.end) == (start, end)).map(|leaf| leaf.ty);
        // A pointer must not lose its provenance in an integer.
        if let Some(ty) = exact.min_by_key(|ty| (!ty.is_pointer(ctx), !ty.is_int(ctx))) {
            let ty = if is_whole_bytes(ctx, ty) { ty } else { int_of(ctx, end - start) };
            pieces.push(Piece { bytes: start..end, ty: Some(ty) });
            continue;
        }
        // Not every target has integers of other widths.
        while start < end {
            let size = 1 << (end - start).ilog2().min(start.trailing_zeros()).min(3);
            pieces.push(Piece { bytes: start..start + size, ty: Some(int_of(ctx, size)) });
            start += size;
        }
    }
    Some(())
}
