//! `dse`: erases the writes that nothing reads.
//!
//! From each write it walks down every path until the bytes are overwritten or their object ends. A read, a way out
//! of the function with the bytes still in sight, or the end of the budget keeps the write.

use irtool_ir::{Block, Editor, Function, IdMap, Inst, Intrinsic, Op, Use, Value};
use irtool_passes::{Footprint, ModRef, ObjectKind, ParallelPass, PassContext, PassError};

use super::access::{BlockOp, Plain, final_uses, marked_slot};
use super::events::{Budget, Events};

/// How many events and blocks are passed for one write.
const MAX_STEPS: usize = 200;

/// Erases the stores, copies and fills whose bytes are never read.
#[derive(Clone, Copy, Debug, Default)]
pub struct Dse;

impl ParallelPass for Dse {
    fn name(&self) -> &str {
        "dse"
    }

    fn run(&self, editor: &mut Editor<'_>, cx: &mut PassContext) -> Result<bool, PassError> {
        if !editor.insts().any(|inst| is_write(editor.function(), inst)) {
            return Ok(false);
        }
        let mut erased = erase_unread_slots(editor);
        let events = Events::new(editor.function(), cx);
        let mut walk = Walk { budget: Budget::new(&events), visited: IdMap::new(), events: &events };
        // From the end, so that a dead copy does not keep alive what it reads.
        for at in (0..events.len()).rev() {
            let (function, inst) = (editor.function(), events[at].inst);
            if is_write(function, inst) && (stores_undefined(function, inst) || walk.prove_dead(function, at).is_some())
            {
                editor.erase(inst);
                erased += 1;
            }
        }
        cx.count("writes erased", erased);
        Ok(erased != 0)
    }
}

fn is_write(function: Function<'_>, inst: Inst) -> bool {
    match function.op(inst) {
        Op::Store(_) => Plain::of(function.inst(inst)).is_some(),
        _ => BlockOp::of(function.inst(inst)).is_some(),
    }
}

fn stores_undefined(function: Function<'_>, inst: Inst) -> bool {
    let stored = Plain::of(function.inst(inst)).and_then(|access| access.stored?.as_const());
    stored.is_some_and(|constant| constant.is_undefined(function.context()))
}

/// Erases the writes to the slots that are never read, and returns how many.
fn erase_unread_slots(editor: &mut Editor<'_>) -> usize {
    let function = editor.function();
    let is_target = |usage: Use| usage.index() == 1 && is_write(function, usage.user());
    let in_entry = function.entry().into_iter().flat_map(|entry| function.body().block_insts(entry));
    let slots = in_entry.filter(|&inst| matches!(function.op(inst), Op::Alloca { .. }));
    let is_blind = |usage: Use| is_target(usage) || function.inst(usage.user()).is_lifetime_marker();
    let uses = slots.filter_map(|slot| final_uses(function, slot, is_blind)).flatten();
    let dead: Vec<Inst> = uses.filter(|&usage| is_target(usage)).map(Use::user).collect();
    dead.iter().for_each(|&inst| editor.erase(inst));
    dead.len()
}

struct Walk<'e> {
    events: &'e Events,
    /// The write whose walk last entered each block.
    visited: IdMap<Block, Option<usize>>,
    budget: Budget,
}

impl Walk<'_> {
    fn prove_dead(&mut self, function: Function<'_>, write: usize) -> Option<()> {
        let (events, home) = (self.events, self.events[write].block);
        let bytes = events.target(function, write)?;
        let is_on_stack = matches!(bytes.object(), Some((_, ObjectKind::Alloca(_) | ObjectKind::ByValue)));
        let ends_with_call = is_on_stack || bytes.is_private();
        self.budget.start(MAX_STEPS);
        let mut open = vec![(home, write + 1)];
        'paths: while let Some((block, start)) = open.pop() {
            for at in start..events.of(block).end {
                self.budget.step()?;
                let inst = function.inst(events[at].inst);
                if inst.block().is_none() {
                    continue;
                }
                if inst.is_lifetime_marker() {
                    let ends = inst.called_intrinsic() == Some(Intrinsic::LifetimeEnd);
                    match marked_slot(inst).zip(bytes.object()) {
                        Some((slot, (object, _))) if ends && object == slot.into() => continue 'paths,
                        _ => continue,
                    }
                }
                let may_leave = || !ends_with_call && inst.may_unwind() && BlockOp::of(inst).is_none();
                if events.effect_on(function, at, bytes).contains(ModRef::REF) || may_leave() {
                    return None;
                }
                if at != write && self.overwrites(function, at, bytes) {
                    continue 'paths;
                }
            }
            let successors = events.cfg.successors(block);
            if successors.is_empty() && !ends_with_call && function.op(function.terminator(block)?) != Op::Unreachable {
                return None;
            }
            for &next in successors {
                self.budget.step()?;
                // Past that block, the same values would stand for another address.
                let computes = |input: Value| input.as_inst().and_then(|it| function.block_of(it)) == Some(next);
                if bytes.address().inputs().any(computes) {
                    return None;
                }
                if self.visited[next].replace(write) != Some(write) {
                    open.push((next, events.of(next).start));
                }
            }
        }
        Some(())
    }

    fn overwrites(&self, function: Function<'_>, at: usize, bytes: &Footprint) -> bool {
        self.events[at].writes
            && self.events.target(function, at).is_some_and(|target| target.offset_of(bytes).is_some())
            && is_write(function, self.events[at].inst)
    }
}
