//! Exception handling: where pads stand, what leads to them, and how funclets nest.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Check, Report};
use crate::{Block, Cfg, ConstKind, Flags, Function, Inst, Instruction, Op, Type, TypeKind, Value};

/// A pad that others are within; `None` for the function itself.
type Scope = Option<Inst>;

struct Pads<'a> {
    f: Function<'a>,
    cfg: &'a Cfg,
    /// The first instruction of each block that is not a phi or a debug record.
    heads: FxHashMap<Block, Inst>,
    /// The type of every `landingpad` and `resume`.
    exception_type: Option<Type>,
    /// The pad that exceptions leave each pad for; `None` for the caller.
    exits: FxHashMap<Inst, Option<Inst>>,
}

/// Checks a function whose instructions are each well typed.
pub(super) fn check(f: Function<'_>, cfg: &Cfg, report: &mut Report) {
    let head = |block| f.block_insts(block).find(|&inst| f.op(inst) != Op::Phi && !f.op(inst).is_debug_record());
    let heads = f.blocks().filter_map(|block| Some((block, head(block)?))).collect();
    let mut pads = Pads { f, cfg, heads, exception_type: None, exits: FxHashMap::default() };
    let mut is_sound = true;
    for inst in f.instructions() {
        is_sound &= report.check(|| inst.place(), pads.check_instruction(inst));
    }
    for inst in f.instructions().filter(|inst| is_sound && inst.op().is_terminator()) {
        report.check(|| inst.place(), pads.check_unwind_edge(inst));
    }
    if let Some(pad) = pads.first_in_a_cycle() {
        report.error(f.inst(pad).place(), "pads cannot handle each other's exceptions".to_owned());
    }
}

/// Where an instruction unwinds to, if it can: `Some(None)` for the caller.
fn unwind_destination(inst: Instruction<'_>) -> Option<Option<Block>> {
    match inst.op() {
        Op::CatchSwitch { to_caller: true } => Some(None),
        Op::Invoke(_) | Op::CleanupRet | Op::CatchSwitch { .. } => Some(inst.operands().last()?.as_block()),
        _ => None,
    }
}

impl Pads<'_> {
    fn op_of(&self, value: Value) -> Option<Op> {
        value.as_inst().map(|inst| self.f.op(inst))
    }

    fn head_op(&self, block: Option<Block>) -> Option<Op> {
        self.heads.get(&block?).map(|&head| self.f.op(head))
    }

    fn parent(&self, pad: Inst) -> Scope {
        self.f.operands(pad).first()?.as_inst()
    }

    fn check_instruction(&mut self, inst: Instruction<'_>) -> Check {
        let (op, operands, name) = (inst.op(), inst.operands(), inst.op().name());
        if op.is_exception_pad() || op == Op::Resume {
            ensure!(self.f.global().personality().is_some(), "`{name}` needs a function with a personality");
        }
        if let Some(block) = inst.block().filter(|_| op.is_exception_pad()) {
            ensure!(
                self.heads.get(&block) == Some(&inst.id()),
                "`{name}` must come first in its block, after any phis"
            );
            ensure!(self.f.entry() != Some(block), "`{name}` cannot be in the entry block");
            self.check_predecessors(inst, block)?;
        }
        match op {
            Op::LandingPad => self.check_landing_pad(inst)?,
            Op::Resume => self.check_exception_type(self.f.type_of(operands[0]))?,
            Op::CatchRet => ensure!(self.op_of(operands[0]) == Some(Op::CatchPad), "`catchret` needs a `catchpad`"),
            Op::CleanupRet => {
                ensure!(self.op_of(operands[0]) == Some(Op::CleanupPad), "`cleanupret` needs a `cleanuppad`")
            }
            Op::CatchPad => {
                let is_within = matches!(self.op_of(operands[0]), Some(Op::CatchSwitch { .. }));
                ensure!(is_within, "`catchpad` must be within a `catchswitch`");
            }
            Op::CleanupPad | Op::CatchSwitch { .. } => {
                let is_none = operands[0].as_const().is_some_and(|c| *c.kind(inst.context()) == ConstKind::None);
                let is_within = is_none || matches!(self.op_of(operands[0]), Some(Op::CatchPad | Op::CleanupPad));
                ensure!(is_within, "`{name}` must be within `none`, a `catchpad` or a `cleanuppad`");
            }
            _ => {}
        }
        if let Op::CatchSwitch { to_caller } = op {
            let handlers = &operands[1..operands.len() - usize::from(!to_caller)];
            let are_pads = handlers.iter().all(|handler| self.head_op(handler.as_block()) == Some(Op::CatchPad));
            ensure!(are_pads, "each handler of a `catchswitch` must start with a `catchpad`");
        }
        if let Some(target @ Some(_)) = unwind_destination(inst) {
            let fits = match self.head_op(target) {
                Some(Op::LandingPad) => matches!(op, Op::Invoke(_)),
                head => matches!(head, Some(Op::CleanupPad | Op::CatchSwitch { .. })),
            };
            ensure!(fits, "`{name}` must unwind to a block that starts with a suitable pad");
        }
        Ok(())
    }

    fn check_landing_pad(&mut self, pad: Instruction<'_>) -> Check {
        let ctx = pad.context();
        let has_purpose = !pad.operands().is_empty() || pad.flags().contains(Flags::CLEANUP);
        ensure!(has_purpose, "`landingpad` needs a clause or `cleanup`");
        for clause in pad.operands() {
            let fits = clause.as_const().is_some_and(|clause| match clause.ty(ctx).kind(ctx) {
                TypeKind::Array { .. } => matches!(clause.kind(ctx), ConstKind::Aggregate(_) | ConstKind::Zero),
                kind => matches!(kind, TypeKind::Pointer { .. }),
            });
            ensure!(fits, "a clause of `landingpad` must be a constant pointer, or an array of them");
        }
        self.check_exception_type(pad.ty())
    }

    fn check_exception_type(&mut self, ty: Type) -> Check {
        let agrees = *self.exception_type.get_or_insert(ty) == ty;
        ensure!(agrees, "every `landingpad` and `resume` of a function must have the same type");
        Ok(())
    }

    fn check_predecessors(&self, pad: Instruction<'_>, block: Block) -> Check {
        let mut sources = self.cfg.predecessors(block).iter().filter_map(|&from| self.f.terminator(from));
        if pad.op() == Op::CatchPad {
            let is_proper = sources.all(|source| Some(source) == self.parent(pad.id()));
            ensure!(is_proper, "only its own `catchswitch` can lead to a `catchpad`");
            return Ok(());
        }
        let unwinds_here = |source: Inst| {
            let is_also_normal = self.f.operands(source).iter().rev().nth(1) == Some(&block.into());
            unwind_destination(self.f.inst(source)) == Some(Some(block)) && !is_also_normal
        };
        ensure!(sources.all(unwinds_here), "only unwinding can lead to `{}`", pad.op().name());
        Ok(())
    }

    /// An edge leaves some pads and enters one, and all the edges out of a pad must agree.
    fn check_unwind_edge(&mut self, inst: Instruction<'_>) -> Check {
        let Some(target) = unwind_destination(inst) else { return Ok(()) };
        let target = target.map(|block| self.heads[&block]);
        if target.is_some_and(|pad| self.f.op(pad) == Op::LandingPad) {
            return Ok(());
        }
        let ctx = inst.context();
        let mut scope: Scope = match inst.op() {
            Op::CleanupRet => self.parent(inst.id()),
            Op::CatchSwitch { .. } => Some(inst.id()),
            _ => {
                let funclet =
                    inst.as_call().and_then(|call| call.bundles().find(|(tag, _)| tag.text(ctx) == "funclet"));
                funclet.and_then(|(_, operands)| operands.first()?.as_inst())
            }
        };
        let common = target.and_then(|pad| self.parent(pad));
        ensure!(inst.op() != Op::CleanupRet || scope != common, "`cleanupret` must leave its cleanup");
        let mut steps = 0..self.heads.len();
        while scope != common {
            let Some(pad) = scope else { fail!("an unwind edge can enter only one pad") };
            ensure!(scope != target, "a pad cannot handle the exceptions that are raised within it");
            ensure!(steps.next().is_some(), "pads cannot be within each other");
            match self.exits.insert(pad, target) {
                None => {}
                // The pads around it have been through this before.
                Some(known) if known == target => break,
                Some(_) => fail!("the unwind edges out of a pad must agree on their destination"),
            }
            // A `catchswitch` that unwinds to the caller says nothing of the pads around it.
            if target.is_none() && pad == inst.id() {
                break;
            }
            scope = self.parent(pad);
        }
        Ok(())
    }

    /// A pad from which exceptions, going from sibling to sibling, come back.
    fn first_in_a_cycle(&self) -> Option<Inst> {
        let next = |&pad: &Inst| (*self.exits.get(&pad)?).filter(|&target| self.parent(target) == self.parent(pad));
        let mut done = FxHashSet::default();
        self.f.blocks().filter_map(|block| self.heads.get(&block).copied()).find_map(|start| {
            let mut path = FxHashSet::default();
            let mut chain = std::iter::successors(Some(start), next).take_while(|pad| !done.contains(pad));
            let again = chain.find(|&pad| !path.insert(pad));
            done.extend(path);
            again
        })
    }
}
