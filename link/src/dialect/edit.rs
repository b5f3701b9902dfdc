//! The walk that the steps share: find some instructions, and edit only the functions that have any, side by side.

use irtool_ir::{
    Align, AttrList, Block, CallInfo, CallSig, Context, Editor, Function, GlobalId, IdMap, Inst, Instruction, Module,
    Op, Type, Value, parallel,
};

use super::Result;

/// The functions that have instructions which `is_wanted` accepts, each with those in order.
pub(super) fn find(module: &Module, is_wanted: impl Fn(Instruction<'_>) -> bool + Sync) -> Vec<(GlobalId, Vec<Inst>)> {
    let look = |function: &Function<'_>| {
        let found = Vec::from_iter(function.instructions().filter(|&inst| is_wanted(inst)).map(Instruction::id));
        (!found.is_empty()).then_some((function.id(), found))
    };
    let functions = Vec::from_iter(module.functions());
    let work = |function: &Function<'_>| function.inst_capacity() / 8 + 1;
    parallel::map(&functions, work, || (), |(), batch| Vec::from_iter(batch.iter().filter_map(look))).concat()
}

/// Gives `change` each function that [`find`] finds. Returns whether there was any.
pub(super) fn rewrite(
    module: &mut Module,
    is_wanted: impl Fn(Instruction<'_>) -> bool + Sync,
    change: impl Fn(&mut Editor<'_>, &[Inst]) -> Result<()> + Sync,
) -> Result<bool> {
    let (ids, found): (Vec<_>, Vec<_>) = find(module, is_wanted).into_iter().unzip();
    if ids.is_empty() {
        return Ok(false);
    }
    module.edit_together(&ids, |_, editors| {
        let mut work = Vec::from_iter(editors.into_iter().zip(found));
        let results = parallel::map_mut(
            &mut work,
            |(_, insts)| insts.len(),
            || (),
            |(), batch| batch.iter_mut().try_for_each(|(editor, insts)| change(editor, insts)),
        );
        results.into_iter().collect::<Result<()>>()
    })??;
    Ok(true)
}

/// Like [`rewrite`], one instruction at a time.
pub(super) fn rewrite_each(
    module: &mut Module,
    is_wanted: impl Fn(Instruction<'_>) -> bool + Sync,
    change: impl Fn(&mut Editor<'_>, Inst) -> Result<()> + Sync,
) -> Result<bool> {
    rewrite(module, is_wanted, |editor, insts| insts.iter().try_for_each(|&inst| change(editor, inst)))
}

/// The global that a call names.
#[inline]
pub(super) fn callee(inst: Instruction<'_>) -> Option<GlobalId> {
    inst.op().call_sig().and(inst.operands().first())?.as_const()?.as_global(inst.context())
}

/// The type of what an instruction stores or compares in memory, and else that of its result.
#[inline]
pub(super) fn value_type(inst: Instruction<'_>) -> Type {
    match (inst.op(), inst.operands()) {
        (Op::Store(_), &[value, _]) | (Op::CmpXchg(..), &[_, value, _]) => inst.function().type_of(value),
        _ => inst.ty(),
    }
}

/// The arguments of a call, without the operands of its bundles and its destinations.
pub(super) fn arguments(inst: Instruction<'_>) -> &[Value] {
    inst.as_call().map_or(&[], |call| call.args())
}

pub(super) fn set_signature(editor: &mut Editor<'_>, call: Inst, sig: CallSig) {
    let op = match editor.op(call) {
        Op::Invoke(_) => Op::Invoke(sig),
        Op::CallBr(_) => Op::CallBr(sig),
        _ => Op::Call(sig),
    };
    editor.set_op(call, op);
}

/// Changes what a call says besides its operands.
pub(super) fn change_signature(editor: &mut Editor<'_>, call: Inst, change: impl FnOnce(&mut CallInfo)) {
    let ctx = editor.context();
    if let Some(mut info) = editor.op(call).call_sig().map(|sig| sig.info(ctx).clone()) {
        change(&mut info);
        set_signature(editor, call, CallSig::new(ctx, info));
    }
}

/// The attributes that are written on a call.
pub(super) fn call_attributes(ctx: &Context, op: Op) -> AttrList {
    op.call_sig().map_or(AttrList::EMPTY, |sig| sig.info(ctx).attributes())
}

/// The same operation with another alignment, if it is an access to memory.
pub(super) fn with_align(mut op: Op, align: Option<Align>) -> Op {
    if let Op::Load(access) | Op::Store(access) | Op::CmpXchg(access, _) | Op::AtomicRmw(_, access) = &mut op {
        *access = access.with_align(align);
    }
    op
}

/// The block at whose end a phi reads one of its operands; `None` for any other instruction.
pub(super) fn incoming_block(editor: &Editor<'_>, user: Inst, index: usize) -> Option<Block> {
    editor.operands(user).get(index + 1).filter(|_| editor.op(user) == Op::Phi)?.as_block()
}

/// The types that `is_root` accepts, and all that are made of such a type, each with a root in it.
pub(super) fn types_holding(ctx: &Context, is_root: impl Fn(Type) -> bool) -> IdMap<Type, Option<Type>> {
    let (mut roots, mut users) = (IdMap::<Type, Option<Type>>::new(), IdMap::<Type, Vec<Type>>::new());
    let mut found = Vec::from_iter(ctx.all_types().filter(|&ty| is_root(ty)).map(|ty| (ty, ty)));
    // The root that a type is given must not depend on the order of ids.
    found.sort_by_cached_key(|(ty, _)| ty.display(ctx).to_string());
    ctx.all_types().for_each(|ty| ty.children(ctx).iter().for_each(|&child| users[child].push(ty)));
    while let Some((ty, root)) = found.pop() {
        roots[ty] = roots[ty].or(Some(root));
        found.extend(std::mem::take(&mut users[ty]).into_iter().map(|user| (user, root)));
    }
    roots
}
