//! Finding the globals and blocks that constants name.

use irtool_ir::{Const, ConstKind, Context, GlobalId, IdMap};

/// Walks constants without recursion, and each only once however often it is met.
#[derive(Default)]
pub(crate) struct ConstWalker {
    seen: IdMap<Const, bool>,
    stack: Vec<Const>,
}

impl ConstWalker {
    /// Visits `root` and the constants inside it, but for those that an earlier walk visited.
    pub(crate) fn walk(&mut self, ctx: &Context, root: Const, mut visit: impl FnMut(Const)) {
        self.stack.push(root);
        while let Some(constant) = self.stack.pop() {
            if !std::mem::replace(&mut self.seen[constant], true) {
                visit(constant);
                self.stack.extend(constant.operands(ctx));
            }
        }
    }
}

/// The global that a constant itself names: by its address, or by that of one of its blocks.
pub(crate) fn named_global(ctx: &Context, constant: Const) -> Option<GlobalId> {
    match *constant.kind(ctx) {
        ConstKind::Global(id) | ConstKind::BlockAddress { function: id, .. } => Some(id),
        _ => None,
    }
}
