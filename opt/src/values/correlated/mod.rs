//! `correlated-propagation`: uses what the branches on the way to an instruction say about its operands.
//!
//! One walk down the dominator tree keeps the [facts](super::Facts) about each value and the order between values, and
//! takes back what a branch taught on leaving the blocks that it dominates. A branch on poison or `undef` is undefined
//! behaviour, so what it compares is a number.

mod order;
mod scope;

use irtool_ir::{BinaryOp, Block, BuildError, Cfg, Const, DomTree, Editor, Flags, Function, Inst, IntPredicate};
use irtool_ir::{Intrinsic, Op, Value};
use irtool_passes::{ParallelPass, PassContext, PassError, checked_operation, has_standard_meaning};
use smallvec::SmallVec;

use self::scope::{Mark, Scope};
use super::combine::{provable_flags, unchecked};
use super::facts::{Facts, guard};
use super::operation::{Application, Operation};
use super::rules::Match;
use super::simplify::{by_structure, only_value};

/// Settles comparisons and overflow checks, and narrows operations, by the branches that dominate them.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct CorrelatedPropagation {}

struct Walk<'a> {
    cfg: &'a Cfg,
    tree: &'a DomTree,
    scope: Scope,
    changes: usize,
}

impl Walk<'_> {
    /// Whether a value is the same at the start of a block as on every edge to it.
    fn is_fixed_at(&self, function: Function<'_>, value: Value, block: Block) -> bool {
        let home = value.as_inst().and_then(|inst| function.block_of(inst));
        home.is_none_or(|home| self.tree.strictly_dominates(home, block))
    }

    /// In a rotated loop, the test that guards the way round holds of the phi, if it holds on the way in too.
    fn loop_invariant(
        &mut self,
        function: Function<'_>,
        phi: Inst,
        block: Block,
    ) -> Option<(IntPredicate, Value, Value)> {
        let entries: SmallVec<[(Value, Block); 3]> = function.incoming(phi).take(3).collect();
        let &[first, second] = &*entries else { return None };
        let (start, next) = if self.tree.dominates(block, first.1) { (second, first) } else { (first, second) };
        let (predicate, end) =
            guard(function.inst(phi), next).filter(|found| self.is_fixed_at(function, found.1, block))?;
        let is_entry = self.tree.dominates(block, next.1) && self.tree.parent(block) == Some(start.1);
        let are_numbers = || [start.0, end].into_iter().all(|value| self.scope.is_number(function, value));
        (is_entry && are_numbers())
            .then(|| self.scope.compare(function, predicate, start.0, end))?
            .filter(|&holds| holds)?;
        Some((predicate, phi.into(), end))
    }

    fn enter(&mut self, function: Function<'_>, block: Block) {
        let mut outside = self
            .cfg
            .predecessors(block)
            .iter()
            .filter(|&&from| self.cfg.is_reachable(from) && !self.tree.dominates(block, from));
        if let Some(&from) = outside.next().filter(|&first| outside.all(|other| other == first)) {
            self.scope.take_edge(function, from, block);
        }
        let mut invariants = SmallVec::<[_; 2]>::new();
        for phi in function.phis(block) {
            invariants.extend(self.loop_invariant(function, phi, block));
            let facts = self.scope.known.derive(function.inst(phi), function.operands(phi));
            self.scope.known.note(phi.into(), facts);
        }
        invariants.into_iter().for_each(|invariant| self.scope.note_order(function, invariant));
    }

    /// Puts a number in the place of each operand that can be only that.
    fn settle_operands(&mut self, editor: &mut Editor<'_>, inst: Inst) {
        let ctx = editor.context();
        for index in 0..editor.operands(inst).len() {
            let value = editor.operands(inst)[index];
            if let Some(number) = self.scope.known.noted(value).and_then(Facts::as_constant)
                && editor.type_of(value).is_int(ctx)
            {
                let constant = ctx.const_int(editor.type_of(value), number.into());
                editor.set_operand(inst, index, constant);
                self.changes += 1;
            }
        }
    }

    /// Whether an operation overflows, if that is known.
    fn overflows(&self, function: Function<'_>, op: BinaryOp, signed: bool, [a, b]: [Value; 2]) -> Option<bool> {
        let by_facts =
            self.scope.known.facts(function, a)?.overflows(op, &self.scope.known.facts(function, b)?, signed);
        by_facts.or_else(|| {
            (op == BinaryOp::Sub && !signed).then(|| self.scope.compare(function, IntPredicate::Ult, a, b))?
        })
    }

    /// What the order between its operands makes of an instruction.
    fn by_order(&self, function: Function<'_>, application: &Application) -> Option<Value> {
        use {IntPredicate::*, Intrinsic::*};
        let &[a, b] = application.operands() else { return None };
        let compare = |predicate| self.scope.compare(function, predicate, a, b);
        let choose = |predicate: IntPredicate| {
            let is_first =
                compare(predicate).or_else(|| compare(predicate.swapped()).filter(|&holds| holds).map(|_| false));
            is_first.map(|is_first| if is_first { a } else { b })
        };
        match application.operation {
            _ if function.type_of(a).is_vector(function.context()) => None,
            Operation::ICmp(predicate) => compare(predicate).map(|holds| Const::from(holds).into()),
            Operation::Binary(BinaryOp::URem) => compare(Ult)?.then_some(a),
            Operation::Call(Umin) => choose(Ule),
            Operation::Call(Umax) => choose(Uge),
            Operation::Call(Smin) => choose(Sle),
            Operation::Call(Smax) => choose(Sge),
            _ => None,
        }
    }

    fn replacement(&mut self, editor: &mut Editor<'_>, inst: Inst) -> Result<Option<Value>, BuildError> {
        let (function, view) = (editor.function(), editor.inst(inst));
        let application = Application::of(view);
        for &operand in application.iter().flat_map(Application::operands) {
            self.scope.refresh(function, operand, 2);
        }
        let mut facts = self.scope.known.derive(view, view.operands());
        let Some(application) = application else {
            self.scope.known.note(inst.into(), facts);
            return Ok(matches!(view.op(), Op::ExtractValue(_)).then(|| by_structure(view, view.operands())).flatten());
        };
        let mut flags = view.flags() | provable_flags(view, &self.scope.known);
        match (application.operation, application.operands()) {
            (Operation::Call(Intrinsic::Assume), &[condition]) => self.scope.assume(function, condition, true),
            (Operation::Call(intrinsic), &[a, b]) if function.type_of(a).is_int(function.context()) => {
                let checked = checked_operation(intrinsic);
                if let Some(overflows) = checked.and_then(|(op, signed)| self.overflows(function, op, signed, [a, b])) {
                    return unchecked(editor, inst, Some(overflows)).map(Some);
                }
            }
            (Operation::Binary(BinaryOp::Sub), &[a, b]) if view.op() == Op::Binary(BinaryOp::Sub) => {
                let is = |predicate| self.scope.compare(function, predicate, a, b) == Some(true);
                if is(IntPredicate::Uge) {
                    flags |= Flags::NUW;
                    let least = i128::from(is(IntPredicate::Ugt));
                    facts = facts
                        .zip(self.scope.known.facts(function, a))
                        .map(|(facts, a)| facts.and(&Facts::between(a.width(), least, a.bounds(false).1)));
                }
            }
            _ => {}
        }
        self.scope.known.note(inst.into(), facts);
        if let Some(value) =
            facts.and_then(|facts| only_value(view, facts)).or_else(|| self.by_order(function, &application))
        {
            return Ok(Some(value));
        }
        if let (Op::Select, &[condition, a, b]) = (view.op(), view.operands())
            && let Some(holds) = [Const::TRUE, Const::FALSE].iter().position(|&truth| condition == truth.into())
        {
            return Ok(Some([a, b][holds]));
        }
        // The rules that ask for facts, but for comparisons, which loops want left in the form that they have.
        let may_make = |operation| matches!(operation, Operation::Binary(_));
        if !matches!(view.op(), Op::ICmp(_) | Op::Binary(BinaryOp::Add | BinaryOp::Sub | BinaryOp::Mul))
            && let Some(found) = Match::find(view, view.operands(), &self.scope.known, Some(&may_make))
        {
            return found.build(&mut editor.before(inst)).map(Some);
        }
        if flags != view.flags() && has_standard_meaning(view) {
            editor.set_flags(inst, flags);
            self.changes += 1;
        }
        Ok(None)
    }

    fn visit(&mut self, editor: &mut Editor<'_>, block: Block) -> Result<(), BuildError> {
        self.enter(editor.function(), block);
        let mut next = editor.first_inst(block);
        while let Some(inst) = next {
            next = editor.next_inst(inst);
            if matches!(editor.op(inst), Op::Phi | Op::Br | Op::DebugRecord(_)) {
                continue;
            }
            // What follows a `musttail` call must return its result as it is.
            if editor.op(inst) != Op::Ret
                || editor.prev_inst(inst).is_none_or(|last| !editor.flags(last).contains(Flags::MUSTTAIL))
            {
                self.settle_operands(editor, inst);
            }
            if let Some(value) = self.replacement(editor, inst)? {
                editor.replace(inst, value);
                self.changes += 1;
            }
        }
        Ok(())
    }
}

impl ParallelPass for CorrelatedPropagation {
    fn name(&self) -> &str {
        "correlated-propagation"
    }

    fn run(&self, editor: &mut Editor<'_>, cx: &mut PassContext) -> Result<bool, PassError> {
        let (cfg, tree) = (cx.get::<Cfg>(editor.function()), cx.get::<DomTree>(editor.function()));
        let mut walk = Walk { cfg: &cfg, tree: &tree, scope: Scope::default(), changes: 0 };
        let mut stack: Vec<(Block, Mark)> = cfg.entry().map(|entry| (entry, walk.scope.mark())).into_iter().collect();
        while let Some((block, mark)) = stack.pop() {
            walk.scope.go_back(mark);
            walk.visit(editor, block)?;
            // In reverse post-order, the entries of a phi come before it, but for those of loops.
            let first = stack.len();
            stack.extend(tree.children(block).map(|child| (child, walk.scope.mark())));
            stack[first..].sort_unstable_by_key(|&(child, _)| std::cmp::Reverse(cfg.position(child)));
        }
        cx.count("instructions simplified", walk.changes);
        Ok(walk.changes != 0)
    }
}
