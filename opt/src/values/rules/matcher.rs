//! Finding the rule that fits an instruction, and building its result.

use irtool_ir::{ApInt, BuildError, Builder, CastOp, Const, ConstKind, Context, FloatKind, Function, Instruction};
use irtool_ir::{Flags, Intrinsic, Op, Type, Value};
use irtool_passes::has_standard_meaning;
use smallvec::SmallVec;

use super::{ANY, CONSTANT, Domain, Kind, Rule, Term, head};
use crate::values::facts::{Facts, Known, width_of};
use crate::values::operation::{Application, Operation, in_each_lane};

/// Wider integers are left alone, since arithmetic on their constants is slow.
const MAX_WIDTH: u32 = 128;

/// A rule, with what its variables and classes stand for.
pub(crate) struct Match {
    rule: &'static Rule,
    values: [Option<Value>; 8],
    types: [Option<Type>; 4],
    /// How many instructions nothing uses once the rule is applied.
    freed: u8,
}

fn int_of(ctx: &Context, value: Value) -> Option<&ApInt> {
    value.as_const()?.splat_value(ctx)?.as_int(ctx)
}

impl Match {
    /// The first rule that fits an instruction with these operands and does not make the code longer.
    /// `may_make` says which operations its result may have; without it, the result is a value that is already there.
    pub(crate) fn find(
        inst: Instruction<'_>,
        operands: &[Value],
        known: &Known,
        may_make: Option<&dyn Fn(Operation) -> bool>,
    ) -> Option<Self> {
        let (function, root) = (inst.function(), Application::with(inst, operands)?);
        let rules = Some(Rule::of(root.operation)).filter(|rules| !rules.is_empty())?;
        let mut heads = [ANY; 3];
        for (slot, &operand) in heads.iter_mut().zip(root.operands()) {
            let inner = function.definition(operand).and_then(Application::of);
            *slot =
                if operand.as_const().is_some() { CONSTANT } else { inner.map_or(ANY, |inner| head(inner.operation)) };
        }
        let may_fit = |rule: &&Rule| {
            let fits = |index: usize| rule.heads[index] == ANY || rule.heads[index] == heads[index];
            fits(1) && fits(0) && fits(2) && (rule.size == 0 || may_make.is_some())
        };
        let found = rules.iter().filter(may_fit).find_map(|rule| {
            let mut found = Self { rule, values: [None; 8], types: [None; 4], freed: 0 };
            let mut pattern = rule.pattern();
            if let Kind::Named(number) = pattern.kind {
                found.values[usize::from(number)] = Some(inst.result());
                pattern = pattern.operands().next()?;
            }
            let fits = found.bind_application(pattern, inst, &root, rule.size > 1)
                && found.bind_type(function.context(), pattern, inst.ty())
                && rule.size <= 1 + found.freed
                && rule.condition().is_none_or(|condition| found.holds(function, known, condition))
                && found.can_build(function.context(), rule.result(), may_make.unwrap_or(&|_| false));
            fits.then_some(found)
        });
        found.filter(|_| has_standard_meaning(inst))
    }

    fn bind_type(&mut self, ctx: &Context, term: &Term, ty: Type) -> bool {
        if let Some(bound) = self.types[usize::from(term.class)].replace(ty) {
            return bound == ty;
        }
        let scalar = ty.scalar(ctx);
        match self.rule.domains[usize::from(term.class)] {
            Domain::Bool => scalar == Type::I1,
            Domain::Int => scalar.int_width(ctx).is_some_and(|width| width <= MAX_WIDTH),
            Domain::Float => scalar.float_kind().is_some_and(|kind| kind != FloatKind::PpcFp128),
            Domain::Any => true,
        }
    }

    /// `dies` says whether the instruction goes away, where that matters.
    fn bind_application(&mut self, term: &Term, inst: Instruction<'_>, application: &Application, dies: bool) -> bool {
        let (ctx, function, operands) = (inst.context(), inst.function(), application.operands());
        // With one condition for all lanes, the terms of a rule would differ in shape.
        let is_lanewise = || function.type_of(operands[0]).is_vector(ctx) == inst.ty().is_vector(ctx);
        (term.kind == Kind::Apply(application.operation) && inst.flags().contains(term.flags))
            && term.operands().zip(operands).all(|(term, &operand)| self.bind(function, term, operand, dies))
            && (application.operation != Operation::Select || is_lanewise())
    }

    fn bind(&mut self, function: Function<'_>, term: &Term, value: Value, user_dies: bool) -> bool {
        let ctx = function.context();
        let mut name = |number: u8| *self.values[usize::from(number)].get_or_insert(value) == value;
        let scalar = || value.as_const()?.splat_value(ctx);
        let fits = match term.kind {
            Kind::Variable(number) => name(number),
            Kind::Constant(number) => int_of(ctx, value).is_some() && name(number),
            Kind::Named(number) => {
                name(number) && term.operands().all(|term| self.bind(function, term, value, user_dies))
            }
            Kind::Int(number) => scalar().is_some_and(|scalar| match scalar.kind(ctx) {
                ConstKind::Int(int) => *int == ApInt::new(int.width(), number.into()),
                kind => number == 0 && *kind == ConstKind::Null,
            }),
            Kind::SignedMin => int_of(ctx, value).is_some_and(|int| *int == ApInt::signed_min(int.width())),
            Kind::Float(number) => scalar().is_some_and(|scalar| {
                let bits = scalar.ty(ctx).float_kind().map(|kind| kind.bits_from_f64(number.into()).0);
                bits.is_some_and(|bits| *scalar.kind(ctx) == ConstKind::Float(bits))
            }),
            Kind::Poison => value.as_const().is_some_and(|constant| *constant.kind(ctx) == ConstKind::Poison),
            Kind::Width => false,
            Kind::Apply(_) => function.definition(value).is_some_and(|inst| {
                let dies = user_dies && function.uses(value).nth(1).is_none();
                self.freed += u8::from(dies);
                Application::of(inst).is_some_and(|inner| self.bind_application(term, inst, &inner, dies))
            }),
        };
        fits && self.bind_type(ctx, term, function.type_of(value))
    }

    fn type_of(&self, ctx: &Context, term: &Term) -> Option<Type> {
        let truth = || Some(self.types.iter().flatten().next()?.with_scalar(ctx, Type::I1));
        self.types[usize::from(term.class)].or_else(truth)
    }

    fn width(&self, ctx: &Context, term: &Term) -> Option<u32> {
        self.types[usize::from(term.class)].map_or(Some(1), |ty| ty.scalar(ctx).int_width(ctx))
    }

    /// The value of a constant term, unless it is poison or undefined behaviour.
    fn evaluate(&self, ctx: &Context, term: &Term) -> Option<ApInt> {
        let width = self.width(ctx, term)?;
        match term.kind {
            Kind::Constant(number) => int_of(ctx, self.values[usize::from(number)]?).cloned(),
            Kind::Int(number) => Some(ApInt::new(width, number.into())),
            Kind::SignedMin => Some(ApInt::signed_min(width)),
            Kind::Width => {
                let bits = self.width(ctx, term.operands().next()?)?;
                (bits.ilog2() < width).then(|| ApInt::new(width, bits.into()))
            }
            Kind::Apply(operation) => {
                let operands = term.operands().map(|term| self.evaluate(ctx, term));
                operation.fold(width, &operands.collect::<Option<SmallVec<[ApInt; 3]>>>()?)
            }
            _ => None,
        }
    }

    fn facts(&self, function: Function<'_>, known: &Known, term: &Term) -> Option<Facts> {
        let ctx = function.context();
        let width = self.types[usize::from(term.class)].map_or(Some(1), |ty| width_of(ctx, ty))?;
        match term.kind {
            _ if term.is_constant => Some(Facts::constant(width, self.evaluate(ctx, term)?.to_u64()?)),
            Kind::Variable(number) => known.facts(function, self.values[usize::from(number)]?),
            Kind::Apply(operation) => {
                let operands = term.operands().map(|term| self.facts(function, known, term));
                Some(Facts::of(operation, Flags::empty(), width, &operands.collect::<Option<SmallVec<[Facts; 3]>>>()?))
            }
            _ => None,
        }
    }

    fn holds(&self, function: Function<'_>, known: &Known, condition: &Term) -> bool {
        match condition.as_conjunction() {
            Some(sides) => sides.into_iter().all(|side| self.holds(function, known, side)),
            None if condition.is_constant => self.evaluate(function.context(), condition).is_some_and(|v| !v.is_zero()),
            None => self.facts(function, known, condition).is_some_and(|facts| facts.as_constant() == Some(1)),
        }
    }

    /// The value of a term that is no new instruction.
    fn leaf(&self, ctx: &Context, term: &Term) -> Option<Value> {
        let ty = self.type_of(ctx, term)?;
        Some(match term.kind {
            Kind::Variable(number) | Kind::Constant(number) => self.values[usize::from(number)]?,
            Kind::Int(0) => ctx.const_zero(ty).into(),
            Kind::Float(number) => in_each_lane(ctx, ty, ctx.const_float(ty.scalar(ctx), number.into())),
            Kind::Poison => ctx.poison(ty).into(),
            _ => in_each_lane(ctx, ty, ctx.const_ap_int(self.evaluate(ctx, term)?)),
        })
    }

    /// Whether the constants of a result are numbers, and its casts go the right way.
    fn can_build(&self, ctx: &Context, term: &Term, may_make: &dyn Fn(Operation) -> bool) -> bool {
        let bits = |term: &Term| self.type_of(ctx, term).and_then(|ty| ty.scalar(ctx).size_in_bits(ctx));
        match term.kind {
            Kind::Apply(operation) if !term.is_constant => {
                let suits = |operand: &Term| match operation {
                    Operation::Cast(CastOp::ZExt | CastOp::SExt | CastOp::FpExt) => bits(operand) < bits(term),
                    Operation::Cast(CastOp::Trunc | CastOp::FpTrunc) => bits(operand) > bits(term),
                    _ => true,
                };
                may_make(operation) && term.operands().all(|term| suits(term) && self.can_build(ctx, term, may_make))
            }
            Kind::Apply(_) | Kind::Width => self.evaluate(ctx, term).is_some(),
            _ => true,
        }
    }

    /// The result, if it is no new instruction.
    pub(crate) fn value(&self, ctx: &Context) -> Option<Value> {
        self.leaf(ctx, self.rule.result())
    }

    /// Builds the result.
    pub(crate) fn build(&self, builder: &mut Builder<'_>) -> Result<Value, BuildError> {
        self.build_term(builder, self.rule.result())
    }

    fn build_term(&self, builder: &mut Builder<'_>, term: &Term) -> Result<Value, BuildError> {
        let ctx = builder.context();
        let failure = |builder: &Builder<'_>| builder.error(format_args!("rule {} has no such result", self.rule.line));
        let (Kind::Apply(operation), false) = (term.kind, term.is_constant) else {
            return self.leaf(ctx, term).ok_or_else(|| failure(builder));
        };
        let operands = term.operands().map(|term| self.build_term(builder, term));
        let mut operands = operands.collect::<Result<SmallVec<[Value; 3]>, _>>()?;
        let ty = self.type_of(ctx, term).ok_or_else(|| failure(builder))?;
        let op = match operation {
            Operation::Binary(op) => Op::Binary(op),
            Operation::Cast(op) => Op::Cast(op),
            Operation::ICmp(predicate) => Op::ICmp(predicate),
            Operation::FCmp(predicate) => Op::FCmp(predicate),
            Operation::FNeg => Op::FNeg,
            Operation::Select => Op::Select,
            Operation::Call(Intrinsic::Scmp | Intrinsic::Ucmp) | Operation::Overflows(..) => {
                return Err(failure(builder));
            }
            Operation::Call(intrinsic) => {
                operands.extend(operation.has_poison_argument().then_some(Const::FALSE.into()));
                return builder.call_intrinsic(intrinsic, &[ty], ty, &operands);
            }
        };
        builder.with_flags(term.flags).build(op, ty, &operands).map(Value::from)
    }
}
