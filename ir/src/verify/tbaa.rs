//! The access tags of type-based alias analysis. A message here follows `!tbaa`.
//!
//! A tag names a base type, an access type and an offset. In the older format a type is `!{name, (field, offset)...}`,
//! and a scalar is `!{name, parent}`. In the newer one a type is `!{parent, size, name, (field, offset, size)...}`.

use rustc_hash::FxHashMap;

use super::Check;
use super::attachment::integer;
use super::named_metadata::may_be_equal;
use crate::{ApInt, Context, MdNode, Metadata};

/// How many types a tag is followed through. Beyond them, only a chain of scalars may lie.
const LONGEST_PATH: usize = 256;

/// What is known of the nodes that are types, so that each is read only once.
#[derive(Default)]
pub(super) struct TypeNodes {
    /// Whether each is a scalar of the older format.
    is_scalar: FxHashMap<MdNode, bool>,
    /// The fields of each type, as read for offsets of a width and in a format.
    fields: FxHashMap<(MdNode, u32, bool), Option<Vec<Field>>>,
}

/// A field of a type, and its offset.
type Field = (MdNode, u64);

fn is_root(ctx: &Context, node: MdNode) -> bool {
    node.operands(ctx).len() < 2
}

/// The parent of a node that has the form of a scalar type.
fn scalar_parent(ctx: &Context, node: MdNode) -> Option<MdNode> {
    match *node.operands(ctx) {
        [name, parent] => name.as_string().and(parent.as_node()),
        [name, parent, offset] if integer(ctx, offset)?.is_zero() => name.as_string().and(parent.as_node()),
        _ => None,
    }
}

impl TypeNodes {
    fn is_scalar(&mut self, ctx: &Context, mut node: MdNode) -> bool {
        let mut path = Vec::new();
        let answer = loop {
            // A node on the path reads as false, which is right for a cycle.
            if let Some(&known) = self.is_scalar.get(&node) {
                break known;
            }
            self.is_scalar.insert(node, false);
            path.push(node);
            match scalar_parent(ctx, node) {
                Some(parent) if !is_root(ctx, parent) => node = parent,
                parent => break parent.is_some(),
            }
        };
        self.is_scalar.extend(path.into_iter().map(|node| (node, answer)));
        answer
    }

    pub(super) fn check_tag(&mut self, ctx: &Context, tag: MdNode) -> Check {
        let operands = tag.operands(ctx);
        let (Some(base), 3..) = (tag.operand(ctx, 0).as_node(), operands.len()) else {
            // The oldest format has a scalar type as the tag, with a flag for constant memory in third place.
            let parent = tag.operand(ctx, 1).as_node().filter(|_| tag.operand(ctx, 0).as_string().is_some());
            let fits = parent.is_some_and(|parent| is_root(ctx, parent) || self.is_scalar(ctx, parent));
            ensure!(fits && operands.len() <= 3, "needs an access tag or a scalar type");
            return Ok(());
        };
        let Some(access) = operands[1].as_node() else { fail!("needs an access type") };
        let is_new = access.operands(ctx).len() >= 3 && access.operand(ctx, 0).as_node().is_some();
        let (numbers, flag) = operands[2..].split_at_checked(1 + usize::from(is_new)).unwrap_or_default();
        let are_numbers = !numbers.is_empty() && numbers.iter().all(|&number| integer(ctx, number).is_some());
        ensure!(are_numbers, "needs a constant offset, and in the newer format a size");
        let is_flag = |flag: &Metadata| flag.as_const().is_some() && matches!(flag.as_u64(ctx), Some(0 | 1));
        ensure!(flag.len() <= 1 && flag.iter().all(is_flag), "can end only with a flag of 0 or 1");
        ensure!(is_new || self.is_scalar(ctx, access), "needs a scalar access type");
        let Some(offset) = integer(ctx, numbers[0]) else { return Ok(()) };
        self.check_path(ctx, base, offset, access, is_new)
    }

    /// Follows the offset down from the base type, which must lead to the access type.
    fn check_path(&mut self, ctx: &Context, mut node: MdNode, offset: &ApInt, access: MdNode, is_new: bool) -> Check {
        let (width, mut offset) = (offset.width(), offset.to_u64().unwrap_or(u64::MAX));
        let mut has_arrived = false;
        for _ in 0..LONGEST_PATH {
            if is_root(ctx, node) {
                ensure!(has_arrived, "has an access type that is not at its offset in the base type");
                return Ok(());
            }
            let is_scalar = self.is_scalar(ctx, node);
            ensure!(offset == 0 || !is_scalar && node != access, "has an offset inside a scalar");
            let fields = self.fields.entry((node, width, is_new)).or_insert_with(|| match node.operands(ctx) {
                [_, parent] if is_scalar => parent.as_node().map(|parent| vec![(parent, 0)]),
                _ => fields(ctx, node, width, is_new),
            });
            let Some(fields) = fields else { fail!("has a malformed type, or offsets of different widths") };
            has_arrived |= node == access || is_scalar && may_be_equal(ctx, node.into(), access.into());
            if has_arrived && is_new {
                return Ok(());
            }
            let before = &fields[..fields.partition_point(|&(_, start)| start <= offset)];
            let Some(&(field, start)) = before.last() else { fail!("has an offset before the first field") };
            (node, offset) = (field, offset - start);
        }
        ensure!(self.is_scalar(ctx, node), "has types that form a cycle, or nest over {LONGEST_PATH} deep");
        Ok(())
    }
}

/// The fields of a type, whose offsets must have this width; or its parent if it has none.
fn fields(ctx: &Context, node: MdNode, width: u32, is_new: bool) -> Option<Vec<Field>> {
    let (head, rest) = node.operands(ctx).split_at_checked(if is_new { 3 } else { 1 })?;
    let has_head = if is_new { integer(ctx, head[1]).is_some() } else { head[0].as_string().is_some() };
    let entries = rest.chunks_exact(2 + usize::from(is_new));
    if !has_head || !entries.remainder().is_empty() {
        return None;
    } else if rest.is_empty() {
        return Some(vec![(head[0].as_node()?, 0)]);
    }
    let field = |entry: &[Metadata]| {
        let offset = integer(ctx, entry[1]).filter(|offset| offset.width() == width)?;
        integer(ctx, entry[entry.len() - 1]).and(entry[0].as_node().zip(offset.to_u64()))
    };
    entries.map(field).collect::<Option<Vec<_>>>().filter(|fields| fields.is_sorted_by_key(|&(_, offset)| offset))
}
