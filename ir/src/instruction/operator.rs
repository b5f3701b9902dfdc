//! Instructions and constant expressions seen alike, and the one walk from a pointer to what it was made from.

use crate::{CastOp, ConstExpr, Context, Flags, Function, Instruction, Op, Type, Value};

/// How many instructions a walk passes. Unreachable code can go round in a circle, and a walk from each link of a long
/// chain would take quadratic time.
const MAX_STEPS: usize = 64;

#[derive(Clone, Copy)]
enum Source<'m> {
    Instruction(Instruction<'m>),
    Constant(&'m Context, &'m ConstExpr),
}

/// What computes a value: an instruction or a constant expression.
#[derive(Clone, Copy)]
pub struct Operator<'m> {
    result: Value,
    source: Source<'m>,
}

impl<'m> Operator<'m> {
    /// What computes a value of a function, or with no function, a constant.
    #[inline]
    pub fn of(ctx: &'m Context, function: Option<Function<'m>>, result: Value) -> Option<Self> {
        let source = match result.as_const() {
            Some(constant) => Source::Constant(ctx, constant.as_expr(ctx)?),
            None => Source::Instruction(function.filter(|function| function.has_value(result))?.definition(result)?),
        };
        Some(Self { result, source })
    }

    /// The value that it computes.
    pub fn result(self) -> Value {
        self.result
    }

    /// The type of that value.
    pub fn ty(self) -> Type {
        match self.source {
            Source::Instruction(inst) => inst.ty(),
            Source::Constant(ctx, _) => self.result.as_const().map_or(Type::VOID, |constant| constant.ty(ctx)),
        }
    }

    /// Its operation.
    #[inline]
    pub fn op(self) -> Op {
        match self.source {
            Source::Instruction(inst) => inst.op(),
            Source::Constant(_, expr) => expr.op(),
        }
    }

    /// Its flags, such as `inbounds`.
    pub fn flags(self) -> Flags {
        match self.source {
            Source::Instruction(inst) => inst.flags(),
            Source::Constant(_, expr) => expr.flags(),
        }
    }

    /// Its operands, in order.
    #[inline]
    pub fn operands(self) -> impl Iterator<Item = Value> + use<'m> {
        let (values, constants) = match self.source {
            Source::Instruction(inst) => (inst.operands(), &[][..]),
            Source::Constant(_, expr) => (&[][..], expr.operands()),
        };
        values.iter().copied().chain(constants.iter().map(|&constant| constant.into()))
    }

    /// Its first operand.
    #[inline]
    pub fn first_operand(self) -> Option<Value> {
        self.operands().next()
    }

    /// The same operator, if it casts or offsets a pointer, or each pointer of a vector.
    #[inline]
    pub fn as_pointer_step(self) -> Option<PointerStep<'m>> {
        if !matches!(self.op(), Op::Gep { .. } | Op::Cast(CastOp::BitCast | CastOp::AddrSpaceCast)) {
            return None;
        }
        let base = self.first_operand()?;
        let (ctx, from) = match self.source {
            Source::Instruction(inst) if inst.function().has_value(base) => {
                (inst.context(), inst.function().type_of(base))
            }
            Source::Instruction(_) => return None,
            Source::Constant(ctx, _) => (ctx, base.as_const()?.ty(ctx)),
        };
        let is_pointer = |ty: Type| ty.scalar(ctx).is_pointer(ctx);
        (is_pointer(from) && is_pointer(self.ty()) && from.is_vector(ctx) == self.ty().is_vector(ctx))
            .then_some(PointerStep { ctx, operator: self, base })
    }
}

/// A `bitcast`, an `addrspacecast` or a `getelementptr` that makes one pointer from another.
#[derive(Clone, Copy)]
pub struct PointerStep<'m> {
    ctx: &'m Context,
    operator: Operator<'m>,
    base: Value,
}

impl<'m> PointerStep<'m> {
    /// The steps from a pointer back to what it was made from, the nearest first. They end after 64 instructions.
    #[inline]
    pub fn all(ctx: &'m Context, function: Option<Function<'m>>, pointer: Value) -> impl Iterator<Item = Self> {
        let step = move |pointer| Operator::of(ctx, function, pointer)?.as_pointer_step();
        let mut passed = 0;
        std::iter::successors(step(pointer), move |last| step(last.base)).take_while(move |step| {
            passed += usize::from(step.operator.result.as_inst().is_some());
            passed <= MAX_STEPS
        })
    }

    /// The pointer under any casts and offsets of zero.
    #[inline]
    pub fn strip_casts(ctx: &'m Context, function: Option<Function<'m>>, pointer: Value) -> Value {
        Self::all(ctx, function, pointer).take_while(|step| step.is_cast()).last().map_or(pointer, Self::base)
    }

    /// The instruction or the constant expression.
    pub fn operator(self) -> Operator<'m> {
        self.operator
    }

    /// The pointer that it starts from.
    pub fn base(self) -> Value {
        self.base
    }

    /// Whether it is an `addrspacecast`.
    pub fn changes_space(self) -> bool {
        self.operator.op() == Op::Cast(CastOp::AddrSpaceCast)
    }

    /// Whether it is a cast, or all its indices are zero.
    pub fn is_cast(self) -> bool {
        self.operator.operands().skip(1).all(|index| index.as_const().is_some_and(|index| index.is_zero(self.ctx)))
    }

    /// Whether it is sure to stay in the object that it starts from.
    pub fn is_in_bounds(self) -> bool {
        !matches!(self.operator.op(), Op::Gep { .. }) || self.operator.flags().contains(Flags::INBOUNDS)
    }

    /// The bytes that it adds, if they are constant. The sum wraps at 64 bits.
    pub fn offset(self) -> Option<i64> {
        match self.operator.op() {
            Op::Gep { source } if !source.is_scalable(self.ctx) => {
                source.gep_offset(self.ctx, self.operator.operands().skip(1))
            }
            _ => self.is_cast().then_some(0),
        }
    }
}

/// Looking through values.
impl<'m> Function<'m> {
    /// The instruction or the constant expression that computes a value.
    #[inline]
    pub fn operator(self, value: Value) -> Option<Operator<'m>> {
        Operator::of(self.ctx, Some(self), value)
    }

    /// [The steps](PointerStep::all) from a pointer back to what it was made from.
    #[inline]
    pub fn pointer_steps(self, pointer: Value) -> impl Iterator<Item = PointerStep<'m>> {
        PointerStep::all(self.ctx, Some(self), pointer)
    }

    /// The verifier looks through operands that it has not checked yet.
    #[inline]
    fn has_value(self, value: Value) -> bool {
        value.as_inst().is_none_or(|inst| inst.index() < self.inst_capacity())
            && value.as_arg().is_none_or(|arg| arg.index() < self.args().len())
    }
}
