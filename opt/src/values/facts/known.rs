//! The facts about each value. Those that are not in the table are found by looking a few instructions deep.

use irtool_ir::{ConstKind, Context, Function, IdMap, Inst, Instruction, IntPredicate, Op, Type, Value, ValueKind};

use super::{Facts, phis, promises};
use crate::values::operation::{Application, Operation};

/// How many instructions deep a question looks where the table has no answer.
const DEPTH: u32 = 3;

/// The bits of an integer or a pointer, or of a lane of a vector of integers, if there can be facts about it.
pub(crate) fn width_of(ctx: &Context, ty: Type) -> Option<u32> {
    let of_pointer = || ty.address_space(ctx).map(|space| ctx.data_layout().pointer_width(space));
    ty.scalar(ctx).int_width(ctx).or_else(of_pointer).filter(|width| (1..=Facts::MAX_WIDTH).contains(width))
}

/// The `icmp` that is true where a condition is as `holds` says.
pub(crate) fn comparison(
    function: Function<'_>,
    condition: Value,
    holds: bool,
) -> Option<(IntPredicate, Value, Value)> {
    let inst = function.definition(condition)?;
    let (Op::ICmp(predicate), &[lhs, rhs]) = (inst.op(), inst.operands()) else { return None };
    Some((if holds { predicate } else { predicate.inverse() }, lhs, rhs))
}

/// The facts that have been noted about the instructions and arguments of a function.
#[derive(Default)]
pub(crate) struct Known {
    of_insts: IdMap<Inst, Option<Facts>>,
    of_args: IdMap<irtool_ir::Arg, Option<Facts>>,
}

impl Known {
    /// Notes facts about an instruction or an argument, and gives those that were noted before.
    pub(crate) fn note(&mut self, value: Value, facts: Option<Facts>) -> Option<Facts> {
        match value.kind() {
            _ if facts.is_none() && self.noted(value).is_none() => None,
            ValueKind::Inst(inst) => std::mem::replace(&mut self.of_insts[inst], facts),
            ValueKind::Arg(arg) => std::mem::replace(&mut self.of_args[arg], facts),
            _ => None,
        }
    }

    pub(crate) fn noted(&self, value: Value) -> Option<&Facts> {
        match value.kind() {
            ValueKind::Inst(inst) => self.of_insts[inst].as_ref(),
            ValueKind::Arg(arg) => self.of_args[arg].as_ref(),
            _ => None,
        }
    }

    pub(crate) fn facts(&self, function: Function<'_>, value: Value) -> Option<Facts> {
        self.within(function, value, DEPTH)
    }

    /// The facts that follow from those about an instruction's operands, if it had these.
    pub(crate) fn derive(&self, inst: Instruction<'_>, operands: &[Value]) -> Option<Facts> {
        self.derive_within(inst, operands, DEPTH)
    }

    pub(super) fn within(&self, function: Function<'_>, value: Value, depth: u32) -> Option<Facts> {
        let ctx = function.context();
        let width = || width_of(ctx, function.type_of(value));
        match value.kind() {
            ValueKind::Inst(inst) => self.of_insts[inst].or_else(|| match depth.checked_sub(1) {
                Some(depth) => self.derive_within(function.inst(inst), function.operands(inst), depth),
                None => width().map(Facts::unknown),
            }),
            ValueKind::Arg(arg) => self.of_args[arg].or_else(|| Some(promises::of_argument(function, arg, width()?))),
            ValueKind::Const(constant) => {
                let width = width()?;
                Some(match constant.splat_value(ctx).map(|scalar| scalar.kind(ctx)) {
                    Some(ConstKind::Int(value)) => Facts::constant(width, value.to_u64()?),
                    Some(ConstKind::Null) => Facts::constant(width, 0),
                    Some(&ConstKind::Global(id)) => promises::of_global(function, id, width),
                    Some(ConstKind::Expr(expr)) => {
                        match (expr.op(), self.within(function, expr.operands()[0].into(), 0)) {
                            (Op::Cast(op), Some(of)) => Facts::of(Operation::Cast(op), expr.flags(), width, &[of]),
                            (Op::Gep { .. }, Some(base)) => {
                                promises::of_offset(function, function.operator(value)?, &base)
                            }
                            _ => Facts::unknown(width),
                        }
                    }
                    _ => Facts::unknown(width),
                })
            }
            _ => None,
        }
    }

    fn derive_within(&self, inst: Instruction<'_>, operands: &[Value], depth: u32) -> Option<Facts> {
        let (function, width) = (inst.function(), width_of(inst.context(), inst.ty())?);
        let of = |value: Value| self.within(function, value, depth);
        let derived = match (inst.op(), Application::with(inst, operands)) {
            (_, Some(application)) => {
                let mut facts = [Facts::unknown(1); 3];
                let mut slots = facts.iter_mut().zip(application.operands());
                slots.try_for_each(|(slot, &operand)| of(operand).map(|facts| *slot = facts)).map(|()| {
                    Facts::of(application.operation, inst.flags(), width, &facts[..application.operands().len()])
                })
            }
            (Op::Phi, _) => phis::of_phi(self, inst, depth),
            _ => None,
        };
        let promised = match inst.op() {
            Op::Load(_) | Op::Call(_) | Op::Invoke(_) | Op::Alloca { .. } => Some(promises::of_result(inst, width)),
            Op::Gep { .. } => of(operands[0])
                .zip(function.operator(inst.result()))
                .map(|(base, gep)| promises::of_offset(function, gep, &base)),
            _ => None,
        };
        Some(match (derived, promised) {
            (Some(derived), Some(promised)) => derived.and(&promised),
            (derived, promised) => derived.or(promised).unwrap_or(Facts::unknown(width)),
        })
    }
}
