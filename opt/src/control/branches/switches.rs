//! Switches that are better as comparisons, and chains of comparisons that are better as a switch.

use irtool_ir::{Block, Editor, Function, IntPredicate, Op, Value};
use irtool_passes::PassError;
use smallvec::SmallVec;

use super::dead_ends::is_dead_end;
use crate::control::cleanup::erase_if_dead;
use crate::control::edges::{MAX_EDGES, has_phis, set_terminator, sole_predecessor, values_from, work_of};

/// A switch, or a branch on whether an integer equals a constant.
struct Choice {
    value: Value,
    default: Block,
    cases: SmallVec<[(Value, Block); 4]>,
}

impl Choice {
    fn of(function: Function<'_>, block: Block) -> Option<Self> {
        let end = function.terminator(block)?;
        let operands = function.operands(end);
        match function.op(end) {
            Op::Switch => {
                let cases = operands[2..].chunks_exact(2).map(|case| Some((case[0], case[1].as_block()?)));
                Some(Self {
                    value: operands[0],
                    default: operands[1].as_block()?,
                    cases: cases.collect::<Option<_>>()?,
                })
            }
            Op::CondBr => {
                let test = function.definition(operands[0])?;
                let (equal, other) = match test.op() {
                    Op::ICmp(IntPredicate::Eq) => (operands[1], operands[2]),
                    Op::ICmp(IntPredicate::Ne) => (operands[2], operands[1]),
                    _ => return None,
                };
                let &[value, constant] = test.operands() else { return None };
                constant.as_const()?.as_int(function.context()).filter(|it| (8..=64).contains(&it.width()))?;
                Some(Self {
                    value,
                    default: other.as_block()?,
                    cases: [(constant, equal.as_block()?)].into_iter().collect(),
                })
            }
            _ => None,
        }
    }

    fn destination(&self, constant: Value) -> Block {
        self.cases.iter().find(|case| case.0 == constant).map_or(self.default, |case| case.1)
    }

    fn write(&self, editor: &mut Editor<'_>, block: Block) {
        let cases = self.cases.iter().flat_map(|&(constant, to)| [constant, to.into()]);
        let operands: Vec<Value> = [self.value, self.default.into()].into_iter().chain(cases).collect();
        replace_branch(editor, block, Op::Switch, &operands);
    }

    /// The least constant, if all the cases go to one block and follow one another.
    fn run_start(&self, function: Function<'_>) -> Option<Value> {
        let &(_, to) = self.cases.first()?;
        let number = |value: Value| value.as_const()?.as_u64(function.context());
        let numbers = self.cases.iter().map(|case| Some((number(case.0).filter(|_| case.1 == to)?, case.0)));
        let numbers: SmallVec<[(u64, Value); 4]> = numbers.collect::<Option<_>>()?;
        let (least, most) = (numbers.iter().min()?, numbers.iter().max()?);
        (most.0 - least.0 == numbers.len() as u64 - 1).then_some(least.1)
    }
}

/// Gives a block a terminator that goes to the same places, and so keeps its loop hints.
fn replace_branch(editor: &mut Editor<'_>, block: Block, op: Op, operands: &[Value]) {
    let Some(old) = editor.terminator(block) else { return };
    let (condition, hints) = (editor.operands(old)[0], editor.inst(old).metadata("llvm.loop"));
    set_terminator(editor, block, op, operands);
    if let Some((new, hints)) = editor.terminator(block).zip(hints) {
        let kind = editor.context().symbol("llvm.loop");
        editor.set_metadata(new, kind, Some(hints));
    }
    erase_if_dead(editor, condition);
}

/// Drops the cases that say nothing, and makes a branch of a switch that has only two ways to go.
pub(super) fn simplify(editor: &mut Editor<'_>, block: Block) -> Result<bool, PassError> {
    let (function, ctx) = (editor.function(), editor.context());
    let Some(end) = function.terminator(block).filter(|&end| function.op(end) == Op::Switch) else { return Ok(false) };
    let Some(mut choice) = Choice::of(function, block) else { return Ok(false) };
    let (before, ty) = (choice.cases.len(), function.type_of(choice.value));
    let is_exhaustive = ty.int_width(ctx).is_some_and(|width| width < 32 && before == 1 << width);
    choice.cases.retain(|case| !is_dead_end(function, case.1));
    if let (Some(&(_, first)), Some(&(_, last))) = (choice.cases.first(), choice.cases.last()) {
        // That the default cannot happen is worth keeping, unless a branch is all that is left.
        let has_two_ways = choice.cases[1..].iter().all(|case| case.1 == last);
        if is_exhaustive || has_two_ways && is_dead_end(function, choice.default) {
            choice.default = if has_two_ways { last } else { first };
        }
    }
    let default = choice.default;
    choice.cases.retain(|case| case.1 != default);

    let is_number = |value: Value| value.as_const().is_some_and(|it| it.as_int(ctx).is_some());
    let selected = function.definition(choice.value).filter(|it| it.op() == Op::Select).map(|it| it.operands());
    let (condition, if_true, if_false) = match (selected, &choice.cases[..]) {
        (Some(&[condition, a, b]), _) if is_number(a) && is_number(b) => {
            (condition, choice.destination(a), choice.destination(b))
        }
        (_, &[(constant, to)]) => (editor.before(end).icmp(IntPredicate::Eq, choice.value, constant)?, to, default),
        // A longer test than the switch itself pays only where it replaces a table or many comparisons.
        (_, &[(_, to), _, ..]) if choice.run_start(function) == Some(ctx.const_zero(ty).into()) => {
            let count = ctx.const_int(ty, choice.cases.len() as i128);
            (editor.before(end).icmp(IntPredicate::Ult, choice.value, count)?, to, default)
        }
        _ if choice.cases.len() == before => return Ok(false),
        _ => {
            choice.write(editor, block);
            return Ok(true);
        }
    };
    replace_branch(editor, block, Op::CondBr, &[condition, if_true.into(), if_false.into()]);
    Ok(true)
}

/// Takes over the cases of the default block, if all that it does is to test the same value again.
pub(super) fn absorb_default(editor: &mut Editor<'_>, block: Block) -> Result<bool, PassError> {
    let function = editor.function();
    let Some(mut outer) = Choice::of(function, block) else { return Ok(false) };
    let next = outer.default;
    if next == block || sole_predecessor(editor, next).is_none() || has_phis(editor, next) {
        return Ok(false);
    }
    let (Some(inner), Some(end)) = (Choice::of(function, next), function.terminator(next)) else { return Ok(false) };
    let is_test = |inst: irtool_ir::Inst| {
        function.op(end) == Op::CondBr
            && function.operands(end)[0] == inst.into()
            && function.users(inst).nth(1).is_none()
    };
    if inner.value != outer.value
        || outer.cases.len() + inner.cases.len() > MAX_EDGES
        || !work_of(function, next).all(is_test)
        || function.inst(end).metadata("llvm.loop").is_some()
    {
        return Ok(false);
    }
    let mut new_entries = Vec::new();
    let mut seen = SmallVec::<[Block; 8]>::new();
    for to in function.successors(next).filter(|&to| has_phis(editor, to)) {
        if !seen.contains(&to) {
            seen.push(to);
            let (own, theirs) = (values_from(editor, block, to), values_from(editor, next, to));
            if own.is_empty() {
                new_entries.extend(theirs);
            } else if own != theirs {
                return Ok(false);
            }
        }
    }
    new_entries.into_iter().for_each(|(phi, value)| editor.push_operands(phi, &[value, block.into()]));
    let new_cases: SmallVec<[_; 4]> =
        inner.cases.iter().filter(|new| outer.cases.iter().all(|old| old.0 != new.0)).collect();
    outer.cases.extend(new_cases.into_iter().copied());
    outer.default = inner.default;
    outer.write(editor, block);
    editor.erase_block(next);
    Ok(true)
}
