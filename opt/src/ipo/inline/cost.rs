//! What a copy of a function would cost, in instructions that are likely to remain.
//!
//! At one call the cost may be less: constant arguments decide branches, and accesses through a pointer to the
//! caller's stack become values. That is found by one walk in reverse post-order, which takes loops to change all.

use irtool_ir::views::Call;
use irtool_ir::{Block, CastOp, Cfg, Const, Function, Inst, Instruction, Intrinsic, Op, Value};
use irtool_passes::{InlineSummary, ObjectKind, UnderlyingObject};
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use crate::values::simplify_with;

/// What a call costs besides its arguments.
const CALL: u32 = 6;
/// A longer function is not looked at again for each call.
const MAX_WALKED: usize = 1000;

fn cost_of(inst: Instruction<'_>) -> u32 {
    use Intrinsic::*;
    match inst.op() {
        Op::Phi | Op::Alloca { .. } | Op::Br | Op::Ret | Op::Unreachable | Op::Freeze | Op::DebugRecord(_) => 0,
        Op::ExtractValue(_) | Op::InsertValue(_) => 0,
        Op::Cast(CastOp::BitCast | CastOp::PtrToInt | CastOp::IntToPtr | CastOp::Trunc) => 0,
        Op::Gep { .. } => inst.operands()[1..].iter().any(|index| index.as_const().is_none()).into(),
        Op::Switch => (inst.operands().len() / 2) as u32,
        _ => match (inst.as_call(), inst.called_intrinsic()) {
            (_, Some(Assume | Expect | ExperimentalNoaliasScopeDecl | LifetimeStart | LifetimeEnd)) => 0,
            (Some(_), Some(_)) => (!inst.is_debug_info()).into(),
            (Some(call), None) => call_cost(call),
            (None, _) => 1,
        },
    }
}

/// What inlining saves by removing the call itself.
pub(super) fn call_cost(call: Call<'_>) -> u32 {
    CALL + call.args().len() as u32
}

/// A function that can be inlined.
#[derive(Clone)]
pub(super) struct Callee {
    pub(super) summary: InlineSummary,
    pub(super) cost: u32,
    /// The bytes of its stack slots.
    pub(super) stack: u64,
    pub(super) calls_itself: bool,
    /// Its blocks in reverse post-order, if it is short enough to be walked.
    order: Vec<Block>,
}

/// What a value of the callee is at one call.
#[derive(Clone, Copy)]
enum Known {
    Constant(Const),
    /// A fixed place in a stack slot of the caller.
    Slot,
}

impl Callee {
    pub(super) fn of(function: Function<'_>) -> Option<Self> {
        let (ctx, summary) = (function.context(), InlineSummary::of(function).ok()?);
        let mut this = Self { summary, cost: 0, stack: 0, calls_itself: false, order: Vec::new() };
        for inst in function.instructions() {
            this.cost = this.cost.saturating_add(cost_of(inst));
            this.calls_itself |= inst.as_call().and_then(|call| call.called_function()) == Some(function.id());
            if let Op::Alloca { allocated, .. } = inst.op() {
                let count = inst.operands().first().and_then(|count| count.as_const()?.as_u64(ctx)).unwrap_or(1);
                this.stack = this.stack.saturating_add(allocated.alloc_size(ctx).unwrap_or(0).saturating_mul(count));
            }
        }
        if summary.size() <= MAX_WALKED {
            this.order = Cfg::new(&function).reverse_post_order().to_vec();
        }
        Some(this)
    }

    /// Whether a copy of `function`, which this describes, costs at most `limit` at a call.
    pub(super) fn costs_at_most(&self, function: Function<'_>, call: Call<'_>, limit: u32) -> bool {
        if self.cost <= limit || self.order.is_empty() {
            return self.cost <= limit;
        }
        let in_slot = |arg| {
            let object = UnderlyingObject::of(call.function(), arg);
            (matches!(object.kind, ObjectKind::Alloca(_)) && object.offset.is_some()).then_some(Known::Slot)
        };
        let args = function.args().zip(call.args());
        let known: FxHashMap<Value, Known> = args
            .filter_map(|(param, &arg)| Some((param, arg.as_const().map(Known::Constant).or_else(|| in_slot(arg))?)))
            .collect();
        !known.is_empty()
            && Walk { function, known, edges: FxHashSet::default(), seen: FxHashSet::default() }
                .fits(&self.order, limit)
    }
}

struct Walk<'m> {
    function: Function<'m>,
    known: FxHashMap<Value, Known>,
    /// The edges that may be taken, out of the blocks that have been `seen`.
    edges: FxHashSet<(Block, Block)>,
    seen: FxHashSet<Block>,
}

impl Walk<'_> {
    fn constant(&self, value: Value) -> Option<Const> {
        value.as_const().or_else(|| match self.known.get(&value)? {
            &Known::Constant(constant) => Some(constant),
            Known::Slot => None,
        })
    }

    fn is_slot(&self, value: Value) -> bool {
        matches!(self.known.get(&value), Some(Known::Slot))
    }

    fn evaluate(&self, inst: Instruction<'_>, block: Block) -> Option<Known> {
        let operands = inst.operands();
        match inst.op() {
            Op::Phi => {
                let may_come =
                    |&(_, from): &(Value, Block)| !self.seen.contains(&from) || self.edges.contains(&(from, block));
                let mut values =
                    self.function.incoming(inst.id()).filter(may_come).map(|(value, _)| self.constant(value));
                let first = values.next()??;
                values.all(|value| value == Some(first)).then_some(Known::Constant(first))
            }
            Op::Gep { .. } | Op::Cast(CastOp::BitCast) if self.is_slot(operands[0]) => {
                operands[1..].iter().all(|&index| self.constant(index).is_some()).then_some(Known::Slot)
            }
            _ if inst.op().is_terminator() || !operands.iter().any(|value| self.known.contains_key(value)) => None,
            _ => {
                let given: SmallVec<[Value; 4]> =
                    operands.iter().map(|&it| self.constant(it).map_or(it, Value::from)).collect();
                self.constant(simplify_with(inst, &given)?).map(Known::Constant)
            }
        }
    }

    /// The only block that a terminator goes to, where its condition is known.
    fn decide(&self, terminator: Inst) -> Option<Block> {
        let operands = self.function.operands(terminator);
        let condition = self.constant(*operands.first()?)?;
        match self.function.op(terminator) {
            Op::CondBr => operands[if condition == Const::TRUE { 1 } else { 2 }].as_block(),
            Op::Switch => {
                let case = operands[2..].chunks_exact(2).find(|case| case[0] == condition.into());
                case.map_or(operands[1], |case| case[1]).as_block()
            }
            _ => None,
        }
    }

    fn fits(mut self, order: &[Block], limit: u32) -> bool {
        let (function, mut cost) = (self.function, 0);
        let mut live: FxHashSet<Block> = order.first().copied().into_iter().collect();
        for &block in order {
            for inst in live.contains(&block).then(|| function.block_insts(block)).into_iter().flatten() {
                let view = function.inst(inst);
                let decided = view.op().is_terminator().then(|| self.decide(inst)).flatten();
                if view.op().is_terminator() {
                    for to in function.successors(block).filter(|&to| decided.is_none_or(|only| only == to)) {
                        self.edges.insert((block, to));
                        live.insert(to);
                    }
                }
                if let Some(known) = self.evaluate(view, block) {
                    self.known.insert(inst.into(), known);
                } else if decided.is_none()
                    && !view.op().address_operand().is_some_and(|at| self.is_slot(view.operands()[at]))
                {
                    cost += cost_of(view);
                }
                if cost > limit {
                    return false;
                }
            }
            self.seen.insert(block);
        }
        true
    }
}
