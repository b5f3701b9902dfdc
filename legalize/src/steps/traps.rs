//! `lower-traps`: core SPIR-V cannot end a work-item but by returning from its entry point.
//!
//! So the entry point has a flag, whose address goes down to every function that may trap. A trap sets the flag and
//! returns, and so does each caller that finds it set.
//!
//! A runtime that runs a work-group on one thread may resume all its work-items after a barrier, even one that has
//! returned. So the flag is also tested there, with volatile accesses, since a compiler can prove that it is clear.
//! A function that may wait is to be inlined, or a work-item that never called it would not find its flag.

use irtool_conventions::builtin::{Builtin, Convergence, Declaration};
use irtool_ir::{AttrKind, Editor, Flags, GlobalId, Inst, Instruction, IntPredicate, Intrinsic, Module, Op, Type};

use super::callers::{Caller, Callers, Reason, reached};
use crate::Feature;
use crate::error::Result;
use crate::rules::Rules;
use irtool_passes::CallGraph;

const REASON: Reason = Reason { clause: "may trap", suffix: ".may_trap", feature: Some(Feature::Abort) };

/// Whether it calls a builtin at which a work-group may wait.
fn is_barrier(inst: Instruction<'_>) -> bool {
    let callee = inst.as_call().and_then(|call| call.called_function());
    let declaration = callee.and_then(|id| Declaration::of(inst.context(), &inst.function().globals()[id]));
    let convergence = declaration.and_then(|it| Builtin::recognize(&it.with_plain_names())?.convergence());
    matches!(convergence, Some(Convergence::WorkGroup | Convergence::Stated))
}

fn is_trap(inst: Instruction<'_>) -> bool {
    matches!((inst.op(), inst.called_intrinsic()), (Op::Call(_), Some(Intrinsic::Trap | Intrinsic::Ubsantrap)))
}

pub(super) fn run(module: &mut Module, _: &Rules, functions: &[GlobalId]) -> Result<()> {
    let graph = CallGraph::new(module);
    let may_trap = reached(functions.to_vec(), |id| graph.calls_to(id));
    let is_beside = reached(module.globals().ids().filter(|&id| may_trap[id]).collect(), |id| graph.calls_from(id));
    let waiting = module.functions().filter(|it| is_beside[it.id()] && it.instructions().any(is_barrier));
    let waiting = Vec::from_iter(waiting.map(|function| function.id()));
    let stores = if waiting.is_empty() { Flags::empty() } else { Flags::VOLATILE };
    let (users, may_wait) = ([functions, &waiting].concat(), reached(waiting, |id| graph.calls_to(id)));
    let (ctx, globals) = module.context_and_globals_mut();
    for id in Vec::from_iter(globals.ids().filter(|&id| may_wait[id] && graph.calls_to(id).next().is_some())) {
        let list = globals[id].attributes();
        let set = list
            .function(ctx)
            .filter(ctx, |it| !matches!(it.kind(), Some(AttrKind::NoInline | AttrKind::OptimizeNone)));
        globals[id].set_attributes(list.with_function(ctx, set.with(ctx, AttrKind::AlwaysInline)));
    }

    let mut callers = Callers::isolate(module, &users, &REASON)?;
    let ctx = module.context();
    let pointer = ctx.pointer_to(Type::I8, ctx.data_layout().alloca_space());
    callers.add_parameter(module, "trapped", pointer);
    callers.all.iter().try_for_each(|caller| rewrite(&mut module.edit(caller.id), &callers, caller, stores))
}

/// `stores` has the flags with which the flag is written.
fn rewrite(editor: &mut Editor<'_>, callers: &Callers, caller: &Caller, stores: Flags) -> Result<()> {
    let ctx = editor.context();
    let (clear, set) = (ctx.const_zero(Type::I8), ctx.const_int(Type::I8, 1));
    let all =
        |is_one: fn(Instruction<'_>) -> bool| Vec::from_iter(editor.insts().filter(|&inst| is_one(editor.inst(inst))));
    let (traps, barriers) = (all(is_trap), all(is_barrier));
    let flag = match editor.entry().filter(|_| caller.is_entry) {
        Some(_) if caller.calls.is_empty() && barriers.is_empty() => None,
        Some(entry) => {
            let mut builder = editor.at_start(entry);
            let flag = builder.alloca(Type::I8)?;
            builder.set_name(flag, "trapped");
            builder.with_flags(stores).store(clear, flag)?;
            Some(flag)
        }
        None => editor.args().last(),
    };
    callers.redirect_calls(editor, caller, flag);

    let (exit, result) = (editor.append_block("trap"), editor.function().return_type());
    let mut builder = editor.at_end(exit);
    flag.map(|flag| builder.with_flags(stores).store(set, flag)).transpose()?;
    if result == Type::VOID { builder.ret_void() } else { builder.ret(ctx.const_zero(result)) }?;

    // Each call, and the flags of the load that follows it, if one does.
    let calls = caller.calls.iter().map(|&(call, _)| (call, Some(Flags::empty())));
    let barriers = barriers.into_iter().map(|call| (call, Some(Flags::VOLATILE)));
    let stops: Vec<(Inst, _)> = calls.chain(barriers).chain(traps.into_iter().map(|call| (call, None))).collect();
    // Backwards, a block that is split many times hands over its successors' phis only once.
    for (call, load) in stops.into_iter().rev() {
        let Some(next) = editor.next_inst(call) else { continue };
        let rest = editor.split_block_open(next, "")?;
        let mut builder = editor.after(call);
        if let Some((flags, flag)) = load.zip(flag) {
            let found = builder.with_flags(flags).load(Type::I8, flag)?;
            let has_trapped = builder.icmp(IntPredicate::Ne, found, clear)?;
            builder.cond_br(has_trapped, exit, rest)?;
        } else {
            builder.br(exit)?;
            builder.erase(call);
        }
    }
    Ok(())
}
