//! Which types a value can have, and which can be in memory.

use irtool_ir::{Context, Type, TypeKind};
use rustc_hash::FxHashSet;

use super::Rules;
use crate::Feature;
use crate::step::Steps;

/// The width of the pieces of a wide integer.
pub(crate) const LIMB: u32 = 64;

/// The most that is taken apart: limbs of an integer, lanes of a vector, members of an aggregate.
pub(super) const MAX_LIMBS: u64 = 1024;
pub(super) const MAX_LANES: u64 = 4096;
pub(super) const MAX_MEMBERS: u64 = 16384;
/// The deepest nesting of aggregates that is taken apart, which bounds the recursion of the steps.
pub(super) const MAX_DEPTH: u8 = 128;
/// The most pieces of a legal aggregate that go through a `select` or a phi one by one.
pub(crate) const MAX_SPLIT_PIECES: u64 = 64;

#[derive(Clone, Copy)]
pub(super) struct TypeFacts {
    /// What a value of the type needs.
    pub(super) steps: Steps,
    /// Whether SPIR-V can put it in memory, with the size and the offsets that the data layout gives it.
    pub(super) storable: bool,
    /// Whether it is past the limits of what is taken apart.
    pub(super) oversized: bool,
    /// Whether it has to be taken apart, and its size is too large to be computed.
    pub(super) overflows: bool,
    /// Whether it is an array, or has one among its members.
    has_array: bool,
    depth: u8,
    /// The alignment that OpenCL gives it.
    natural_align: u64,
    /// The number of pieces in it.
    pieces: u64,
}

impl Rules {
    /// The steps that a value of this type needs.
    #[inline]
    pub(crate) fn of_type(&self, ctx: &Context, ty: Type) -> Steps {
        self.facts(ctx, ty).steps
    }

    /// Whether a value can have this type.
    #[inline]
    pub(crate) fn is_legal(&self, ctx: &Context, ty: Type) -> bool {
        self.of_type(ctx, ty).is_empty()
    }

    /// Whether memory can have this type.
    #[inline]
    pub(crate) fn is_storable(&self, ctx: &Context, ty: Type) -> bool {
        self.facts(ctx, ty).storable
    }

    /// Whether a kernel's parameter can have this type.
    pub(crate) fn is_kernel_parameter(&self, ctx: &Context, ty: Type) -> bool {
        self.is_legal(ctx, ty) && ty.scalar(ctx) != Type::I1 && !ty.is_aggregate(ctx)
    }

    /// The number of scalars and aggregates in a type.
    pub(crate) fn pieces(&self, ctx: &Context, ty: Type) -> u64 {
        self.facts(ctx, ty).pieces
    }

    /// Whether a phi of this type becomes one for each member.
    #[inline]
    pub(crate) fn is_split_in_phis(&self, ctx: &Context, ty: Type) -> bool {
        let facts = self.facts(ctx, ty);
        facts.has_array && facts.pieces <= MAX_SPLIT_PIECES && facts.steps.is_empty()
    }

    /// `step`, if memory cannot have this type.
    #[inline]
    pub(super) fn of_memory(&self, ctx: &Context, ty: Type, step: Steps) -> Steps {
        let facts = self.facts(ctx, ty);
        (step | Steps::TOO_LARGE.when(facts.depth > MAX_DEPTH || facts.overflows)).when(!facts.storable)
    }

    #[inline(always)]
    pub(super) fn facts(&self, ctx: &Context, ty: Type) -> TypeFacts {
        if let Some(known) = self.types.borrow()[ty] {
            return known;
        }
        self.learn(ctx, ty)
    }

    /// Works out a type after its members, without recursion.
    #[cold]
    fn learn(&self, ctx: &Context, root: Type) -> TypeFacts {
        let mut entered = FxHashSet::default();
        let mut stack = vec![(root, false)];
        while let Some((ty, members_done)) = stack.pop() {
            if members_done {
                let facts = self.work_out(ctx, ty);
                self.types.borrow_mut()[ty] = Some(facts);
            } else if self.types.borrow()[ty].is_none() && entered.insert(ty) {
                stack.push((ty, true));
                if ty.is_sized(ctx) && (ty.is_aggregate(ctx) || ty.is_vector(ctx)) {
                    stack.extend(ty.children(ctx).iter().map(|&member| (member, false)));
                }
            }
        }
        self.facts(ctx, root)
    }

    fn work_out(&self, ctx: &Context, ty: Type) -> TypeFacts {
        let size = ty.alloc_size(ctx);
        let natural_align = size.and_then(u64::checked_next_power_of_two).unwrap_or(1);
        let mut facts = TypeFacts { natural_align, ..TypeFacts::PLAIN };
        let Some(size) = size else { return self.without_size(ctx, ty) };
        match *ty.kind(ctx) {
            TypeKind::Int(bits) => {
                let step = if bits.is_multiple_of(LIMB) { Steps::SPLIT } else { Steps::PROMOTE };
                facts.steps = step.when(!self.target.allows_width(bits));
                facts.storable = bits > 1;
                facts.pieces = bits.div_ceil(LIMB).into();
                facts.oversized = facts.pieces > MAX_LIMBS;
                if !matches!(bits, 8 | 16 | 32 | 64) {
                    facts.natural_align = ty.abi_align(ctx).map_or(1, |align| align.bytes());
                }
            }
            TypeKind::Vector { element, len, .. } => {
                let lane = self.facts(ctx, element);
                let is_legal = lane.steps.is_empty()
                    && self.target.allows_lanes(len)
                    && (!element.is_pointer(ctx) || self.target.has(Feature::PointerVectors));
                facts.steps = Steps::SCALARIZE.when(!is_legal);
                facts.storable = lane.storable && ty.store_size(ctx).map(u64::next_power_of_two) == Some(size);
                facts.pieces = lane.pieces.saturating_mul(len.into());
                facts.oversized = lane.oversized || facts.pieces > MAX_LANES;
            }
            TypeKind::Array { element, len } => {
                (facts.natural_align, facts.has_array) = (1, true);
                facts.absorb(self.facts(ctx, element), len);
                facts.steps |= Steps::FLATTEN.when(len == 0);
            }
            TypeKind::Struct(ref body) => {
                facts.natural_align = 1;
                let mut end = 0u64;
                for (index, &field) in body.fields().iter().enumerate() {
                    let mut member = self.facts(ctx, field);
                    if body.is_packed() {
                        member.natural_align = 1;
                    }
                    facts.absorb(member, 1);
                    let offset = ty.member_offset(ctx, index as u64).unwrap_or(0);
                    facts.storable &= end.checked_next_multiple_of(member.natural_align) == Some(offset);
                    end = offset + field.alloc_size(ctx).unwrap_or(0);
                }
                facts.storable &= end.checked_next_multiple_of(facts.natural_align) == Some(size);
            }
            _ => {}
        }
        facts.storable &= facts.steps.is_empty();
        facts.steps |= Steps::TOO_LARGE.when(facts.oversized && !facts.steps.is_empty());
        facts
    }

    /// What is unsized or scalable has no other form, and an array of a storable type needs none at any length.
    fn without_size(&self, ctx: &Context, ty: Type) -> TypeFacts {
        let is_plain_array =
            || matches!(*ty.kind(ctx), TypeKind::Array { element, .. } if self.is_storable(ctx, element));
        if !ty.is_sized(ctx) || ty.is_scalable(ctx) || is_plain_array() {
            return TypeFacts::PLAIN;
        }
        let steps = Steps::FLATTEN | Steps::TOO_LARGE;
        TypeFacts { steps, storable: false, oversized: true, overflows: true, ..TypeFacts::PLAIN }
    }
}

impl TypeFacts {
    /// Those of a scalar that needs nothing.
    const PLAIN: Self = Self {
        steps: Steps::empty(),
        storable: true,
        oversized: false,
        overflows: false,
        has_array: false,
        depth: 0,
        natural_align: 1,
        pieces: 1,
    };

    /// Adds `count` members to the facts of an aggregate.
    fn absorb(&mut self, member: Self, count: u64) {
        self.steps |= Steps::FLATTEN.when(!member.steps.is_empty());
        self.storable &= member.storable;
        self.has_array |= member.has_array;
        self.overflows |= member.overflows;
        self.natural_align = self.natural_align.max(member.natural_align);
        self.depth = self.depth.max(member.depth.saturating_add(1));
        self.pieces = self.pieces.saturating_add(member.pieces.saturating_mul(count));
        self.oversized |= member.oversized || self.pieces > MAX_MEMBERS || self.depth > MAX_DEPTH;
    }
}
