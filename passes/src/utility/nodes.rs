//! Giving copied instructions their own metadata, where sharing the original's would be wrong.

use indexmap::IndexSet;
use irtool_ir::{Attachment, Context, Editor, Inst, MdData, MdNode};
use rustc_hash::{FxBuildHasher, FxHashMap};
use smallvec::SmallVec;

/// The nodes that an instruction refers to directly.
pub(crate) fn nodes_of<'e>(editor: &'e Editor<'_>, inst: Inst) -> impl Iterator<Item = MdNode> + 'e {
    let attached = editor.attachments(inst).iter().map(|attachment| attachment.node());
    editor.location(inst).into_iter().chain(attached).chain(editor.operands(inst).iter().filter_map(|v| v.as_node()))
}

/// Copies of some nodes, and of the nodes that lead to them.
pub(crate) struct NodeCopies(FxHashMap<MdNode, MdNode>);

impl NodeCopies {
    /// Searches from `roots` through the nodes that `enter` accepts. A node that `replace` gives new contents for is
    /// copied with those, and so is every node that refers to a copied one.
    pub(crate) fn new(
        ctx: &Context,
        roots: impl IntoIterator<Item = MdNode>,
        enter: impl Fn(MdNode) -> bool,
        replace: impl Fn(MdNode) -> Option<MdData>,
    ) -> Self {
        let mut found: IndexSet<MdNode, FxBuildHasher> = roots.into_iter().filter(|&node| enter(node)).collect();
        let mut referrers = FxHashMap::<MdNode, SmallVec<[MdNode; 2]>>::default();
        let (mut work, mut copies) = (Vec::new(), FxHashMap::default());
        let mut next = 0;
        while let Some(&node) = found.get_index(next) {
            next += 1;
            for target in node.operands(ctx).iter().filter_map(|operand| operand.as_node()).filter(|&n| enter(n)) {
                found.insert(target);
                referrers.entry(target).or_default().push(node);
            }
            if let Some(data) = replace(node) {
                copies.insert(node, ctx.reserve_node());
                work.push((node, data));
            }
        }
        let mut next = 0;
        while let Some(&(node, _)) = work.get(next) {
            next += 1;
            for &referrer in referrers.get(&node).into_iter().flatten() {
                copies.entry(referrer).or_insert_with(|| {
                    work.push((referrer, referrer.data(ctx).clone()));
                    ctx.reserve_node()
                });
            }
        }
        for (node, mut data) in work {
            for index in 0..data.operands().len() {
                if let Some(&copy) = data.operands()[index].as_node().and_then(|old| copies.get(&old)) {
                    data.set_operand(index, copy.into());
                }
            }
            let _ = ctx.define_node(copies[&node], data);
        }
        Self(copies)
    }

    /// The copy of a node, or the node if it has none.
    pub(crate) fn get(&self, node: MdNode) -> MdNode {
        self.0.get(&node).copied().unwrap_or(node)
    }

    /// Makes an instruction refer to the copies.
    pub(crate) fn apply(&self, editor: &mut Editor<'_>, inst: Inst) {
        if !nodes_of(editor, inst).any(|node| self.0.contains_key(&node)) {
            return;
        }
        let location = editor.location(inst).map(|node| self.get(node));
        editor.set_location(inst, location);
        let attachments: SmallVec<[Attachment; 4]> =
            editor.attachments(inst).iter().map(|old| Attachment::new(old.kind(), self.get(old.node()))).collect();
        editor.set_attachments(inst, &attachments);
        for index in 0..editor.operands(inst).len() {
            if let Some(node) = editor.operands(inst)[index].as_node() {
                editor.set_operand(inst, index, self.get(node));
            }
        }
    }
}
