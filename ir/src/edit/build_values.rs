//! Building arithmetic, conversions, and operations on vectors and aggregates.

use std::cmp::Ordering;

use super::builder::Built;
use crate::{
    BinaryOp, BuildError, Builder, CastOp, Const, ConstKind, FloatPredicate, Indices, IntPredicate, Op, Type, Value,
};

macro_rules! binary_methods {
    ($($method:ident $op:ident),*) => {$(
        #[doc = concat!("`", stringify!($method), " lhs, rhs`")]
        pub fn $method(&mut self, lhs: impl Into<Value>, rhs: impl Into<Value>) -> Built {
            self.binary(BinaryOp::$op, lhs, rhs)
        }
    )*};
}

macro_rules! cast_methods {
    ($($method:ident $op:ident),*) => {$(
        #[doc = concat!("`", stringify!($method), " value to ty`")]
        pub fn $method(&mut self, value: impl Into<Value>, ty: Type) -> Built {
            self.cast(CastOp::$op, value, ty)
        }
    )*};
}

/// Arithmetic and conversions.
impl Builder<'_> {
    /// Any binary operation.
    pub fn binary(&mut self, op: BinaryOp, lhs: impl Into<Value>, rhs: impl Into<Value>) -> Built {
        self.value(Op::Binary(op), Type::VOID, &[lhs.into(), rhs.into()])
    }

    binary_methods!(add Add, sub Sub, mul Mul, udiv UDiv, sdiv SDiv, urem URem, srem SRem);
    binary_methods!(shl Shl, lshr LShr, ashr AShr, and And, or Or, xor Xor);
    binary_methods!(fadd FAdd, fsub FSub, fmul FMul, fdiv FDiv, frem FRem);

    /// `xor value, -1`
    pub fn not(&mut self, value: impl Into<Value>) -> Built {
        let value = value.into();
        self.xor(value, self.context().const_int(self.type_of(value), -1))
    }

    /// `fneg value`
    pub fn fneg(&mut self, value: impl Into<Value>) -> Built {
        self.value(Op::FNeg, Type::VOID, &[value.into()])
    }

    /// `icmp predicate lhs, rhs`
    pub fn icmp(&mut self, predicate: IntPredicate, lhs: impl Into<Value>, rhs: impl Into<Value>) -> Built {
        self.value(Op::ICmp(predicate), Type::VOID, &[lhs.into(), rhs.into()])
    }

    /// `fcmp predicate lhs, rhs`
    pub fn fcmp(&mut self, predicate: FloatPredicate, lhs: impl Into<Value>, rhs: impl Into<Value>) -> Built {
        self.value(Op::FCmp(predicate), Type::VOID, &[lhs.into(), rhs.into()])
    }

    /// `select condition, if_true, if_false`
    pub fn select(
        &mut self,
        condition: impl Into<Value>,
        if_true: impl Into<Value>,
        if_false: impl Into<Value>,
    ) -> Built {
        self.value(Op::Select, Type::VOID, &[condition.into(), if_true.into(), if_false.into()])
    }

    /// `freeze value`
    pub fn freeze(&mut self, value: impl Into<Value>) -> Built {
        self.value(Op::Freeze, Type::VOID, &[value.into()])
    }

    /// Any conversion. One that changes only a width, a pointee or an address space returns a value that already
    /// has the type as it is.
    pub fn cast(&mut self, op: CastOp, value: impl Into<Value>, ty: Type) -> Built {
        let (ctx, value) = (self.context(), value.into());
        let keeps_kind = || match op {
            CastOp::Trunc | CastOp::ZExt | CastOp::SExt => ty.scalar(ctx).is_int(ctx),
            CastOp::FpTrunc | CastOp::FpExt => ty.scalar(ctx).is_float(),
            CastOp::AddrSpaceCast => ty.scalar(ctx).is_pointer(ctx),
            _ => op == CastOp::BitCast,
        };
        if self.type_of(value) == ty && keeps_kind() {
            self.take_flags();
            return Ok(value);
        }
        self.value(Op::Cast(op), ty, &[value])
    }

    cast_methods!(trunc Trunc, zext ZExt, sext SExt, fptrunc FpTrunc, fpext FpExt);
    cast_methods!(fptoui FpToUi, fptosi FpToSi, uitofp UiToFp, sitofp SiToFp);
    cast_methods!(ptrtoint PtrToInt, inttoptr IntToPtr, bitcast BitCast, addrspacecast AddrSpaceCast);

    /// `zext`, `trunc` or nothing, as the widths demand.
    pub fn zext_or_trunc(&mut self, value: impl Into<Value>, ty: Type) -> Built {
        self.resize(CastOp::ZExt, value.into(), ty)
    }

    /// `sext`, `trunc` or nothing, as the widths demand.
    pub fn sext_or_trunc(&mut self, value: impl Into<Value>, ty: Type) -> Built {
        self.resize(CastOp::SExt, value.into(), ty)
    }

    fn resize(&mut self, extend: CastOp, value: Value, ty: Type) -> Built {
        let width = |ty: Type| ty.scalar(self.context()).int_width(self.context());
        let op = match width(self.type_of(value)).cmp(&width(ty)) {
            Ordering::Greater => CastOp::Trunc,
            _ => extend,
        };
        self.cast(op, value, ty)
    }
}

/// Vectors and aggregates.
impl Builder<'_> {
    /// `extractelement vector, index`
    pub fn extract_element(&mut self, vector: impl Into<Value>, index: impl Into<Value>) -> Built {
        self.value(Op::ExtractElement, Type::VOID, &[vector.into(), index.into()])
    }

    /// `insertelement vector, element, index`
    pub fn insert_element(
        &mut self,
        vector: impl Into<Value>,
        element: impl Into<Value>,
        index: impl Into<Value>,
    ) -> Built {
        self.value(Op::InsertElement, Type::VOID, &[vector.into(), element.into(), index.into()])
    }

    /// `shufflevector lhs, rhs, mask`, where `None` is a poison lane.
    pub fn shuffle(
        &mut self,
        lhs: impl Into<Value>,
        rhs: impl Into<Value>,
        mask: impl IntoIterator<Item = Option<u32>>,
    ) -> Built {
        let ctx = self.context();
        let lane = |lane: Option<u32>| lane.map_or(ctx.poison(Type::I32), |lane| ctx.const_int(Type::I32, lane.into()));
        let lanes: Vec<Const> = mask.into_iter().map(lane).collect();
        let mask = ctx.const_aggregate(self.vector_of(Type::I32, lanes.len() as u32)?, &lanes);
        self.value(Op::ShuffleVector, Type::VOID, &[lhs.into(), rhs.into(), mask.into()])
    }

    /// A vector with `scalar` in each of `lanes` lanes.
    pub fn splat(&mut self, scalar: impl Into<Value>, lanes: u32) -> Built {
        let (ctx, scalar) = (self.context(), scalar.into());
        let ty = self.vector_of(self.type_of(scalar), lanes)?;
        if let Some(constant) = scalar.as_const() {
            self.take_flags();
            return Ok(ctx.const_splat(ty, constant).into());
        }
        let first = self.insert_element(ctx.poison(ty), scalar, ctx.const_zero(Type::I32))?;
        self.shuffle(first, ctx.poison(ty), (0..lanes).map(|_| Some(0)))
    }

    fn vector_of(&mut self, element: Type, lanes: u32) -> Result<Type, BuildError> {
        let ctx = self.context();
        if lanes == 0 || !(element.is_int(ctx) || element.is_float() || element.is_pointer(ctx)) {
            self.take_flags();
            return Err(self.error(format_args!("there is no vector of {lanes} lanes of `{}`", element.display(ctx))));
        }
        Ok(ctx.vector_type(element, lanes))
    }

    /// `extractvalue aggregate, indices`
    pub fn extract_value(&mut self, aggregate: impl Into<Value>, indices: &[u32]) -> Built {
        self.value(Op::ExtractValue(Indices::new(self.context(), indices)), Type::VOID, &[aggregate.into()])
    }

    /// `insertvalue aggregate, member, indices`
    pub fn insert_value(&mut self, aggregate: impl Into<Value>, member: impl Into<Value>, indices: &[u32]) -> Built {
        let op = Op::InsertValue(Indices::new(self.context(), indices));
        self.value(op, Type::VOID, &[aggregate.into(), member.into()])
    }

    /// A constant expression, vector or aggregate as instructions, with `operands` for its [own](Const::operands).
    /// The members that are constants stay in the constant that the others are inserted into.
    pub fn expand_constant(&mut self, constant: Const, operands: &[Value]) -> Built {
        let (ctx, ty) = (self.context(), constant.ty(self.context()));
        let types = constant.operands(ctx).iter().map(|operand| operand.ty(ctx));
        let are_alike = types.eq(operands.iter().map(|&operand| self.type_of(operand)));
        match (constant.kind(ctx), ty.lanes(ctx)) {
            (ConstKind::Expr(expr), _) if are_alike => self.with_flags(expr.flags()).value(expr.op(), ty, operands),
            (ConstKind::Splat(_), Some(lanes)) if are_alike => self.splat(operands[0], lanes),
            (ConstKind::Aggregate(_), _) if are_alike => {
                let kept = |&member: &Value| member.as_const().unwrap_or_else(|| ctx.poison(self.type_of(member)));
                let mut whole = ctx.const_aggregate(ty, &operands.iter().map(kept).collect::<Vec<_>>()).into();
                for (index, &member) in (0..).zip(operands).filter(|(_, member)| member.as_const().is_none()) {
                    whole = match ty.is_vector(ctx) {
                        true => self.insert_element(whole, member, ctx.const_int(Type::I32, index.into()))?,
                        false => self.insert_value(whole, member, &[index])?,
                    };
                }
                Ok(whole)
            }
            _ => {
                let constant = constant.display(ctx, self.globals()).to_string();
                Err(self.error(format_args!("`{constant:.200}` cannot be built from these operands")))
            }
        }
    }
}
