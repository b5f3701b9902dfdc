//! Keeping source variables visible to a debugger when their allocas go.

use std::ops::Range;

use irtool_ir::dwarf::{DW_OP_LLVM_fragment, DW_OP_constu, DW_OP_deref, DW_OP_swap, DW_OP_xderef};
use irtool_ir::{
    AttrList, Block, CallInfo, CallSig, CallingConv, Context, DebugRecordKind, Editor, IdMap, Inst, Intrinsic, MdData,
    MdKind, MdNode, Op, Type, Value,
};
use smallvec::SmallVec;

/// How to say that a declared variable has a new value.
#[derive(Clone, Copy)]
struct Declaration {
    /// A record, or a call of `callee`, as the declaration was.
    op: Op,
    callee: Option<Value>,
    variable: Value,
    expression: MdNode,
    /// Whether the value in the alloca is the variable's. If not, the variable is said to be unknown.
    is_described: bool,
    location: Option<MdNode>,
}

/// The variables that were declared to be in the promoted allocas.
#[derive(Default)]
pub(super) struct Variables {
    declarations: Vec<Declaration>,
    phis: Vec<(Inst, Range<usize>)>,
}

/// The expression that gives a variable from the contents of its alloca, given the one that starts at the address.
fn value_expression(ctx: &Context, expression: MdNode) -> Option<MdNode> {
    let codes: SmallVec<[u32; 4]> = expression.operations(ctx).map(|operation| operation.code()).collect();
    #[allow(non_upper_case_globals)]
    match codes.strip_suffix(&[DW_OP_LLVM_fragment]).unwrap_or(&codes) {
        [] | [DW_OP_deref] => Some(expression),
        // This only names the alloca's address space.
        [DW_OP_constu, DW_OP_swap, DW_OP_xderef] => {
            Some(ctx.add_node(MdData::new(MdKind::Expression, expression.operands(ctx).get(4..)?)))
        }
        _ => None,
    }
}

/// The operation and the callee of a call of `llvm.dbg.value`, unless the module declares that in an old form.
fn value_intrinsic(editor: &mut Editor<'_>) -> Option<(Op, Option<Value>)> {
    let ctx = editor.context();
    let ty = ctx.function_type(Type::VOID, &[Type::METADATA; 3], false);
    let (id, _) = editor.globals_mut().declare_function(ctx, Intrinsic::DbgValue.name(), ty);
    let op = Op::Call(CallSig::new(ctx, CallInfo::new(ty, CallingConv::C, AttrList::EMPTY)));
    (editor.globals()[id].value_type() == ty).then(|| (op, Some(editor.globals()[id].address().into())))
}

fn read_declaration(editor: &mut Editor<'_>, inst: Inst, alloca: Inst) -> Option<Declaration> {
    let ctx = editor.context();
    let &[.., variable, expression] = editor.operands(inst) else { return None };
    let expression = expression.as_node()?;
    let is_scalar = editor.operands(alloca).iter().all(|count| count.as_const().and_then(|c| c.as_u64(ctx)) == Some(1));
    let described = value_expression(ctx, expression).filter(|_| is_scalar);
    let (op, callee) = match editor.op(inst) {
        Op::DebugRecord(_) => (Op::DebugRecord(DebugRecordKind::Value), None),
        _ => value_intrinsic(editor)?,
    };
    // Line 0: a debugger is not to step back to the declaration at each assignment.
    let location = editor.location(inst).and_then(|old| Some(ctx.location(0, 0, old.scope(ctx)?, old.inlined_at(ctx))));
    let expression = described.unwrap_or(expression);
    Some(Declaration { op, callee, variable, expression, is_described: described.is_some(), location })
}

impl Variables {
    /// Erases the declarations of an alloca, and returns where it has kept what they said.
    pub(super) fn take_declarations(&mut self, editor: &mut Editor<'_>, alloca: Inst) -> Range<usize> {
        let is_declaration =
            |&inst: &Inst| editor.inst(inst).as_debug_use().is_some_and(|it| it.kind() == DebugRecordKind::Declare);
        let start = self.declarations.len();
        for inst in editor.debug_users(alloca).filter(is_declaration).collect::<SmallVec<[Inst; 2]>>() {
            self.declarations.extend(read_declaration(editor, inst, alloca));
            editor.erase(inst);
        }
        start..self.declarations.len()
    }

    fn describe(&self, editor: &mut Editor<'_>, declarations: Range<usize>, value: Value, before: Inst) {
        for declaration in &self.declarations[declarations] {
            let value =
                if declaration.is_described { value } else { editor.context().poison(editor.type_of(value)).into() };
            let described = [editor.wrap(&[value], false), declaration.variable, declaration.expression.into()];
            let operands: SmallVec<[Value; 4]> = declaration.callee.into_iter().chain(described).collect();
            let (inst, pos) = (editor.create_inst(declaration.op, Type::VOID, &operands), editor.pos(before));
            editor.set_location(inst, declaration.location);
            editor.set_pos(inst, pos);
            editor.move_before(inst, before);
        }
    }

    pub(super) fn describe_store(&self, editor: &mut Editor<'_>, declarations: Range<usize>, store: Inst) {
        self.describe(editor, declarations, editor.operands(store)[0], store);
    }

    pub(super) fn note_phi(&mut self, declarations: Range<usize>, phi: Inst) {
        if !declarations.is_empty() {
            self.phis.push((phi, declarations));
        }
    }

    /// Describes the noted phis that are still there, after the last phi of their block.
    pub(super) fn describe_phis(&self, editor: &mut Editor<'_>) {
        let mut starts = IdMap::<Block, Option<Option<Inst>>>::new();
        for (phi, declarations) in &self.phis {
            let Some(block) = editor.block_of(*phi) else { continue };
            if let Some(start) = *starts[block].get_or_insert_with(|| editor.at_start(block).current_inst()) {
                self.describe(editor, declarations.clone(), (*phi).into(), start);
            }
        }
    }
}
