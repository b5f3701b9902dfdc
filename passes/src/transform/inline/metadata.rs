//! The debug information and the metadata of an inlined body.

use irtool_ir::{Editor, Field, Inst, Intrinsic, Mapper, MdKind, MdNode, Op, Rule};
use rustc_hash::FxHashSet;

use crate::transform::strip_debug::Stripper;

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
    let rules = |node: MdNode| match node.kind(ctx) {
        _ if Some(node) == inlined_at => Rule::Use(node),
        MdKind::Location if node.inlined_at(ctx).is_none() => {
            Rule::Copy(node.data(ctx).clone().with(Field::InlinedAt, inlined_at))
        }
        kind if kind == MdKind::AssignId || scopes.contains(&node) => Rule::Copy(node.data(ctx).clone().distinct()),
        MdKind::Tuple | MdKind::Location => Rule::Rebuild,
        _ => Rule::Use(node),
    };
    Mapper::within(ctx, rules).map_metadata_of(editor, insts);
    for &inst in insts {
        let needs_location = match editor.op(inst) {
            Op::Alloca { .. } => false,
            op => !callee_has_debug_info || op.call_sig().is_some(),
        };
        if needs_location && editor.location(inst).is_none() {
            editor.set_location(inst, site);
        }
    }
}
