//! The debug information and the metadata of an inlined body.

use irtool_ir::{Editor, Field, Inst, Intrinsic, MdKind, MdNode, Op};
use rustc_hash::FxHashSet;

use crate::transform::strip_debug::Stripper;
use crate::utility::nodes::{NodeCopies, nodes_of};

/// The alias scopes that instructions name. They hold within one call, so each copy needs its own.
fn alias_scopes(editor: &Editor<'_>, insts: &[Inst]) -> FxHashSet<MdNode> {
    let lists = insts.iter().map(|&inst| editor.inst(inst)).flat_map(|inst| {
        let is_declaration = inst.called_intrinsic() == Some(Intrinsic::ExperimentalNoaliasScopeDecl);
        let declared = inst.operands().last().filter(|_| is_declaration).and_then(|list| list.as_node());
        [inst.metadata("alias.scope"), inst.metadata("noalias"), declared]
    });
    let lists: FxHashSet<MdNode> = lists.flatten().collect();
    lists.into_iter().flat_map(|list| list.operands(editor.context())).filter_map(|scope| scope.as_node()).collect()
}

/// Marks `insts`, the copy of a callee, as inlined at `call`.
pub(super) fn adapt(editor: &mut Editor<'_>, insts: &[Inst], call: Inst, callee_has_debug_info: bool) {
    let ctx = editor.context();
    let subprogram = editor.function().global().metadata(ctx, "dbg");
    let site = editor.location(call).or_else(|| subprogram.map(|scope| ctx.location(0, 0, scope, None)));
    // Distinct, to tell two calls on one line and column apart.
    let inlined_at = site.map(|site| {
        let mut data = site.data(ctx).clone();
        data.set_distinct(true);
        ctx.add_node(data)
    });
    if site.is_none() {
        let mut stripper = Stripper::default();
        for &inst in insts {
            stripper.strip(editor, inst);
        }
    }

    let scopes = alias_scopes(editor, insts);
    let copies = NodeCopies::new(
        ctx,
        insts.iter().flat_map(|&inst| nodes_of(editor, inst)),
        |node| matches!(node.kind(ctx), MdKind::Tuple | MdKind::Location | MdKind::AssignId),
        |node| match node.kind(ctx) {
            MdKind::Location if node.inlined_at(ctx).is_none() => {
                Some(node.data(ctx).clone().with(Field::InlinedAt, inlined_at))
            }
            kind if kind == MdKind::AssignId || scopes.contains(&node) => {
                Some(node.data(ctx).clone().set_distinct(true).clone())
            }
            _ => None,
        },
    );
    for &inst in insts {
        copies.apply(editor, inst);
        let needs_location = match editor.op(inst) {
            Op::Alloca { .. } => false,
            op => !callee_has_debug_info || op.call_sig().is_some(),
        };
        if needs_location && editor.location(inst).is_none() {
            editor.set_location(inst, site);
        }
    }
}
