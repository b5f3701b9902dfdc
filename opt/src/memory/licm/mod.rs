//! `licm`: loop-invariant code motion.
//!
//! From the innermost loops out, what is the same in every iteration moves to the preheader, if it is harmless there or
//! is sure to run in the first iteration. Then memory at a fixed address is [kept in a register](promote).

mod promote;

use std::sync::Arc;

use irtool_ir::{AttrKind, Block, BuildError, Cfg, DomTree, Editor, IdMap, Inst, Instruction, Op, Type, Value};
use irtool_passes::{AliasAnalysis, Loop, LoopForest, ModRef, ParallelPass, PassContext, PassError, promote_allocas};

use super::access::{Plain, move_to_end};
use super::code_size;
use super::events::Event;
use crate::analysis::speculation::{always_continues, can_duplicate, drop_guarded_facts, drop_line, is_speculatable};
use crate::loops::LoopSimplify;

/// How many steps are taken for each instruction of the function. Outer loops are left once they are spent.
const WORK_PER_INSTRUCTION: usize = 64;

/// Hoists invariant instructions out of loops, and keeps in registers what a loop loads and stores at one address.
#[derive(Clone, Copy, Debug, Default)]
pub struct Licm;

impl ParallelPass for Licm {
    fn name(&self) -> &str {
        "licm"
    }

    fn run(&self, editor: &mut Editor<'_>, cx: &mut PassContext) -> Result<bool, PassError> {
        // A coroutine may go on in another thread, and what is hoisted would have to be kept in its frame.
        if editor.function().global().has_attribute(editor.context(), AttrKind::PresplitCoroutine) {
            return Ok(false);
        }
        let is_reshaped = LoopSimplify::default().run(editor, cx)?;
        let function = editor.function();
        if is_reshaped {
            cx.invalidate(function.id());
        }
        let cfg = cx.get::<Cfg>(function);
        let goes_back = |&from: &Block| cfg.successors(from).iter().any(|&to| cfg.position(to) <= cfg.position(from));
        if !cfg.reverse_post_order().iter().any(goes_back) {
            return Ok(is_reshaped);
        }
        let (forest, tree) = (cx.get::<LoopForest>(function), cx.get::<DomTree>(function));
        let mut motion = Motion {
            cfg,
            aliases: cx.get(function),
            is_slot: IdMap::new(),
            budget: 20_000 + WORK_PER_INSTRUCTION * code_size(function),
            accesses: Vec::new(),
            writes: Vec::new(),
            is_certain: IdMap::new(),
            slots: Vec::new(),
            hoisted: 0,
            tree: &tree,
            editor,
        };
        for current in forest.loops().rev().filter(|it| it.is_reducible()) {
            motion.visit(current)?;
        }
        let Motion { slots, hoisted, .. } = motion;
        promote_allocas(editor, &slots, cx);
        cx.count("instructions hoisted", hoisted);
        cx.count("locations promoted", slots.len());
        Ok(is_reshaped || hoisted + slots.len() != 0)
    }
}

struct Motion<'a, 'm> {
    editor: &'a mut Editor<'m>,
    tree: &'a DomTree,
    cfg: Arc<Cfg>,
    aliases: Arc<AliasAnalysis>,
    budget: usize,
    /// The events of the current loop, and the positions of those that write.
    accesses: Vec<Event>,
    writes: Vec<usize>,
    /// Whether an instruction of the current loop is sure to run once the loop is entered.
    is_certain: IdMap<Inst, bool>,
    /// The stack slots that stand for promoted memory until the end.
    slots: Vec<Inst>,
    is_slot: IdMap<Inst, bool>,
    hoisted: usize,
}

impl Motion<'_, '_> {
    fn spend(&mut self, steps: usize) -> bool {
        self.budget = self.budget.saturating_sub(steps);
        self.budget != 0
    }

    fn visit(&mut self, current: Loop<'_>) -> Result<(), BuildError> {
        if !self.spend(current.blocks().len()) {
            return Ok(());
        }
        let cfg = self.cfg.clone();
        let mut entries = cfg.predecessors(current.header()).iter().filter(|&&from| !current.contains(from));
        let (Some(&preheader), None) = (entries.next(), entries.next()) else { return Ok(()) };
        if self.editor.terminator(preheader).map(|end| self.editor.op(end)) != Some(Op::Br) {
            return Ok(());
        }
        let mut blocks = current.blocks().to_vec();
        blocks.sort_unstable_by_key(|&block| cfg.position(block));
        self.accesses.clear();
        let function = self.editor.function();
        for &block in &blocks {
            let insts = function.block_insts(block).filter(|&inst| !is_on_slot(function.operands(inst), &self.is_slot));
            self.accesses.extend(insts.filter_map(|inst| Event::of(function.inst(inst), block)));
        }
        self.writes.clear();
        self.writes.extend((0..self.accesses.len()).filter(|&at| self.accesses[at].writes));

        // A block is sure to run if all before it go on, and none of them can jump past it, back, or out.
        let (mut goes_on, mut furthest) = (true, cfg.position(current.header()));
        for &block in &blocks {
            let is_reached = furthest <= cfg.position(block);
            let mut next = self.editor.first_inst(block);
            while let Some(inst) = next {
                next = self.editor.next_inst(inst);
                if self.editor.inst(inst).is_debug_info() {
                    continue;
                }
                self.is_certain[inst] = goes_on && is_reached;
                if self.spend(1) && self.can_hoist(current, inst) {
                    self.hoist(inst, preheader);
                } else {
                    goes_on = goes_on && always_continues(self.editor.inst(inst));
                }
            }
            for &next in cfg.successors(block) {
                goes_on &= current.contains(next) && cfg.position(next) > cfg.position(block);
                furthest = furthest.max(cfg.position(next));
            }
        }
        self.promote_all(current, preheader)
    }

    fn can_hoist(&mut self, current: Loop<'_>, inst: Inst) -> bool {
        let view = self.editor.inst(inst);
        if !view.operands().iter().all(|&operand| is_invariant(view, current, operand))
            || !is_movable(view)
            || is_on_slot(view.operands(), &self.is_slot)
        {
            return false;
        }
        let is_safe = self.is_certain[inst] || is_speculatable(view);
        if !is_safe || !view.may_read_memory() {
            return is_safe;
        }
        if self.writes.is_empty() || view.metadata("invariant.load").is_some() {
            return true;
        }
        let effects = self.aliases.effects(view);
        if !effects.is_confined() || !self.spend(self.writes.len()) {
            return false;
        }
        let function = self.editor.function();
        let is_call = |inst| function.op(inst).call_sig().is_some();
        self.writes.iter().map(|&at| &self.accesses[at]).all(|write| {
            let changes = |bytes| write.effect_on(function, &self.aliases, bytes).contains(ModRef::MOD);
            // Two calls may also share memory that no pointer reaches.
            !(is_call(inst) && is_call(write.inst) || effects.accesses().iter().any(|(bytes, _)| changes(bytes)))
        })
    }

    fn hoist(&mut self, inst: Inst, preheader: Block) {
        move_to_end(self.editor, inst, preheader);
        if self.is_certain[inst] {
            drop_line(self.editor, inst);
        } else {
            drop_guarded_facts(self.editor, inst);
        }
        self.hoisted += 1;
    }
}

fn is_invariant(user: Instruction<'_>, current: Loop<'_>, value: Value) -> bool {
    value.as_inst().and_then(|inst| user.function().block_of(inst)).is_none_or(|block| !current.contains(block))
}

/// Whether it only gives a value, so that running it once is as good as running it many times.
fn is_movable(inst: Instruction<'_>) -> bool {
    match inst.op() {
        Op::Phi | Op::Alloca { .. } => false,
        Op::Load(_) => Plain::of(inst).is_some(),
        Op::Call(_) => inst.ty() != Type::VOID && !inst.has_side_effects() && can_duplicate(inst),
        _ => inst.is_removable_if_unused(),
    }
}

/// Whether these are the operands of a load or a store of a slot that stands for a register.
fn is_on_slot(operands: &[Value], is_slot: &IdMap<Inst, bool>) -> bool {
    operands.last().and_then(|address| address.as_inst()).is_some_and(|address| is_slot[address])
}
