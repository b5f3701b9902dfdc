//! `function-attrs`: infers what a function does from its body, and from the attributes of what it calls.
//!
//! Only an exact definition is looked at: another module's copy of an ODR function may do what this one no longer
//! does. A call of the function itself is taken to do what the rest of it does; other recursion is taken to do anything.

use irtool_ir::views::Call;
use irtool_ir::{AttrKind, Cfg, Editor, Flags, Function, GlobalId, Instruction, Module, Op, Value};
use irtool_passes::{
    Analyses, CallGraph, ObjectKind, ParallelPass, PassContext, PassError, PointerUse, UnderlyingObject,
};
use rustc_hash::FxHashSet;

use super::memory::{self, ALL, ARGUMENTS, INACCESSIBLE, READS, WRITES};
use super::spelling::{Promises, Spelling};
use crate::analysis::speculation::is_convergent;

/// How many uses of a parameter, and how many sources of a pointer, are followed.
const MAX_USES: usize = 256;
const MAX_SOURCES: usize = 16;

/// Infers `memory`, `nounwind`, `noreturn` and `willreturn`, and which pointers a function keeps, reads and writes.
#[derive(Clone, Copy, Debug, Default)]
pub struct FunctionAttrs;

impl ParallelPass for FunctionAttrs {
    fn name(&self) -> &str {
        "function-attrs"
    }

    fn order(&self, module: &Module, analyses: &mut Analyses) -> Option<Vec<Vec<GlobalId>>> {
        Some(analyses.get_for_module::<CallGraph>(module).levels())
    }

    fn prepare(&self, module: &Module, analyses: &mut Analyses) {
        analyses.get_for_module::<Spelling>(module);
    }

    fn run(&self, editor: &mut Editor<'_>, cx: &mut PassContext) -> Result<bool, PassError> {
        let (function, ctx) = (editor.function(), editor.context());
        let (old, has) = (function.global().attributes(), |kind| function.global().has_attribute(ctx, kind));
        let is_opaque = [AttrKind::Naked, AttrKind::PresplitCoroutine, AttrKind::NoIpa].into_iter().any(has);
        let is_open = !is_opaque
            && function.global().prologue().is_none()
            && function.globals().has_exact_definition(ctx, function.id());
        let Some(spelling) = cx.prepared::<Spelling>().filter(|_| is_open) else { return Ok(false) };

        let (mut bits, mut unwinds, mut returns) = (0, false, true);
        for inst in function.instructions().filter(|inst| !inst.is_debug_info()) {
            bits |= if bits == ALL { 0 } else { effects(inst) };
            unwinds |= inst.may_unwind() && !inst.as_call().is_some_and(is_own) && !is_always_caught(inst);
            returns &= is_sure_to_end(inst);
        }
        let mut promises = Promises { ctx, llvm: spelling.0, list: old };
        promises.memory(bits);
        if !function.blocks().any(|block| function.terminator(block).is_some_and(|it| function.op(it) == Op::Ret)) {
            promises.function(AttrKind::NoReturn);
        }
        if !unwinds {
            promises.function(AttrKind::NoUnwind);
        }
        if (has(AttrKind::MustProgress) && bits & WRITES == 0) || (returns && !has_cycle(&cx.get::<Cfg>(function))) {
            promises.function(AttrKind::WillReturn);
        }
        for (index, param) in function.args().enumerate().filter(|&(_, param)| function.type_of(param).is_pointer(ctx))
        {
            if let Some(bits) = accesses_if_not_captured(function, param) {
                promises.parameter(index, bits);
            }
        }
        let new = promises.list;
        if new != old {
            editor.global_mut().set_attributes(new);
            cx.count("functions described", 1);
        }
        Ok(new != old)
    }
}

fn is_own(call: Call<'_>) -> bool {
    let function = call.function();
    call.called_function() == Some(function.id())
        && call.info().function_type() == function.global().value_type()
        && call.info().bundles().is_empty()
}

/// Whether it is an `invoke` whose pad takes every exception. With no `cleanup`, those that no clause names go past.
fn is_always_caught(inst: Instruction<'_>) -> bool {
    let (function, ctx) = (inst.function(), inst.context());
    let Some(block) = inst.as_call().and_then(|call| call.destinations().nth(1)) else { return false };
    let Some(pad) = function.block_insts(block).find(|&inst| function.op(inst) != Op::Phi) else { return false };
    let takes_all = |clause: &Value| {
        clause.as_const().is_some_and(|it| it.is_zero(ctx) && it.ty(ctx).member_count(ctx).unwrap_or(0) == 0)
    };
    function.op(pad) == Op::LandingPad && function.operands(pad).iter().any(takes_all)
}

fn is_sure_to_end(inst: Instruction<'_>) -> bool {
    match inst.as_call() {
        Some(call) => call.has_attribute(AttrKind::WillReturn) || inst.is_lifetime_marker() || !inst.has_side_effects(),
        None => !inst.flags().contains(Flags::VOLATILE),
    }
}

fn has_cycle(cfg: &Cfg) -> bool {
    let goes_back = |&from| cfg.successors(from).iter().any(|&to| cfg.position(to) <= cfg.position(from));
    cfg.reverse_post_order().iter().any(goes_back)
}

fn access_of(inst: Instruction<'_>) -> u64 {
    (if inst.may_read_memory() { READS } else { 0 }) | if inst.may_write_memory() { WRITES } else { 0 }
}

/// What an instruction does to memory, as the function's callers see it.
fn effects(inst: Instruction<'_>) -> u64 {
    let (function, ctx, access) = (inst.function(), inst.context(), access_of(inst));
    let Some(call) = inst.as_call() else {
        return match (inst.op(), inst.op().address_operand()) {
            (Op::Load(_) | Op::Store(_), Some(at)) if access != ALL => access & places(function, inst.operands()[at]),
            _ => access,
        };
    };
    // A builtin is convergent with no attribute. A function that hid one behind `memory(none)` could be moved.
    if is_convergent(inst) && !function.global().has_attribute(ctx, AttrKind::Convergent) || is_volatile(call) {
        return ALL;
    }
    let lists = call
        .called_function()
        .map(|callee| function.globals()[callee].attributes())
        .into_iter()
        .chain([call.info().attributes()]);
    let mut bits = lists.fold(access, |bits, list| bits & memory::allowed(ctx, list.function(ctx)));
    if !call.info().bundles().is_empty() {
        bits = if inst.called_intrinsic() == Some(irtool_ir::Intrinsic::Assume) { INACCESSIBLE & WRITES } else { ALL };
    } else if is_own(call) {
        bits = ARGUMENTS;
    }
    let mut total = match bits & !(ARGUMENTS | INACCESSIBLE) {
        0 => bits & INACCESSIBLE,
        other => memory::anywhere(other) | bits & INACCESSIBLE,
    };
    for (index, &arg) in
        call.args().iter().enumerate().filter(|&(_, &arg)| function.type_of(arg).scalar(ctx).is_pointer(ctx))
    {
        total |= through_argument(call, index, memory::anywhere(bits & ARGUMENTS)) & places(function, arg);
    }
    total
}

/// Whether it is a volatile `memcpy` or the like, whose attributes do not say so.
fn is_volatile(call: Call<'_>) -> bool {
    call.callee_name().is_some_and(|name| name.starts_with(b"llvm.mem"))
        && call.args().get(3) == Some(&irtool_ir::Const::TRUE.into())
}

/// What a call does through an argument, if it does at most `access` through any.
fn through_argument(call: Call<'_>, index: usize, access: u64) -> u64 {
    let ctx = call.context();
    match call.argument_attributes(index).any(|set| set.has(ctx, AttrKind::ByVal)) {
        true => READS,
        false => call.argument_attributes(index).fold(access, |bits, set| bits & memory::allowed(ctx, set)),
    }
}

/// The locations that a pointer may lead into. Callers cannot tell what is done to a stack slot or a constant.
fn places(function: Function<'_>, pointer: Value) -> u64 {
    let (mut seen, mut next, mut bits) = (smallvec::SmallVec::<[Value; 4]>::from_slice(&[pointer]), 0, 0);
    while let Some(&pointer) = seen.get(next) {
        next += 1;
        let object = UnderlyingObject::of(function, pointer);
        match (object.kind, function.definition(object.base)) {
            (ObjectKind::Alloca(_), _) => {}
            (ObjectKind::Global(id), _) if function.globals()[id].is_constant() => {}
            _ if object.base.as_arg().is_some() => bits |= ARGUMENTS,
            (_, Some(inst))
                if matches!(inst.op(), Op::Phi | Op::Select) && seen.len() + inst.operands().len() <= MAX_SOURCES =>
            {
                let sources = inst.operands()[usize::from(inst.op() == Op::Select)..].iter();
                for &source in sources.filter(|source| source.as_block().is_none()) {
                    if !seen.contains(&source) {
                        seen.push(source);
                    }
                }
            }
            _ => return ALL,
        }
    }
    bits
}

/// What is done through a parameter, unless its address may become known.
fn accesses_if_not_captured(function: Function<'_>, param: Value) -> Option<u64> {
    let (mut work, mut seen, mut bits, mut left) = (vec![param], FxHashSet::default(), 0, MAX_USES);
    while let Some(pointer) = work.pop() {
        for usage in function.uses(pointer) {
            let user = function.inst(usage.user());
            left = left.checked_sub(1)?;
            match PointerUse::of(user, usage.index()) {
                _ if user.flags().contains(Flags::VOLATILE) => return None,
                PointerUse::Accessed => bits |= access_of(user),
                PointerUse::Derived => work.extend(seen.insert(user.id()).then(|| user.result())),
                PointerUse::Argument(call, index) if is_own(call) && function.args().nth(index) == Some(param) => {}
                usage @ PointerUse::Argument(call, index) if !usage.captures() && !is_volatile(call) => {
                    bits |= through_argument(call, index, access_of(user));
                }
                _ => return None,
            }
        }
    }
    Some(bits)
}
