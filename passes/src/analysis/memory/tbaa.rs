//! Type-based alias analysis, from the tags `!{base type, access type, offset}` that clang writes.
//!
//! Two accesses may overlap only if one's type is the most general of the two, as `char` is, or if one can be to a
//! member of what the other accesses. Tags in the newer format, which has sizes, say nothing here.

use irtool_ir::{Context, MdNode};

/// How many parents or members of a type are followed.
const MAX_DEPTH: usize = 32;

#[derive(Clone, Copy)]
struct Tag {
    base: MdNode,
    access: MdNode,
    offset: u64,
}

impl Tag {
    fn read(ctx: &Context, tag: MdNode) -> Option<Self> {
        let &[base, access, offset, ..] = tag.operands(ctx) else { return None };
        let tag = Self { base: base.as_node()?, access: access.as_node()?, offset: offset.as_u64(ctx)? };
        tag.access.operand(ctx, 0).as_string().map(|_| tag)
    }

    /// Whether it may overlap `inner`, if it is known to be an access to something that holds `inner`'s base.
    fn holds(self, ctx: &Context, inner: Self, common: MdNode) -> Option<bool> {
        if self.access == self.base && self.access == common {
            return Some(true);
        }
        let (mut ty, mut offset) = (self.base, self.offset);
        for _ in 0..MAX_DEPTH {
            if ty == inner.base {
                return Some(offset == inner.offset || ty == self.access || inner.base == inner.access);
            }
            // Equal nodes are not made one, so this may be the same type written twice.
            if ty.operand(ctx, 0) == inner.base.operand(ctx, 0) {
                return Some(true);
            }
            (ty, offset) = member_at(ctx, ty, offset)?;
        }
        Some(true)
    }
}

/// The member of a struct that has an offset, and the offset in that. The only member of a scalar is its parent.
fn member_at(ctx: &Context, ty: MdNode, offset: u64) -> Option<(MdNode, u64)> {
    let members = ty.operands(ctx).get(1..)?;
    if let [parent] = members {
        return Some((parent.as_node()?, offset));
    }
    let (members, _) = members.as_chunks::<2>();
    let after = members.partition_point(|[_, start]| start.as_u64(ctx).is_some_and(|start| start <= offset));
    let [member, start] = members.get(after.checked_sub(1)?)?;
    Some((member.as_node()?, offset.checked_sub(start.as_u64(ctx)?)?))
}

/// Whether accesses with these tags cannot overlap.
pub(super) fn are_apart(ctx: &Context, one: MdNode, other: MdNode) -> bool {
    let Some((one, other)) = (one != other).then(|| Tag::read(ctx, one).zip(Tag::read(ctx, other))).flatten() else {
        return false;
    };
    let line = |ty| std::iter::successors(Some(ty), |ty: &MdNode| ty.operand(ctx, 1).as_node()).take(MAX_DEPTH);
    // Types with different roots belong to different languages.
    line(one.access).find(|&ty| line(other.access).any(|it| it == ty)).is_some_and(|common| {
        let answers = [one.holds(ctx, other, common), other.holds(ctx, one, common)];
        !answers.contains(&Some(true))
    })
}
