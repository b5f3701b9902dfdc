//! Arithmetic, comparisons and `select`, with the decorations that their flags become.

use irtool_ir::{BinaryOp, Flags, FloatPredicate, Instruction, IntPredicate, Op as IrOp, Type, Value};
use irtool_spirv::{Decoration, Extension, FPFastMathMode, Id, Op, Version};

use super::Emitter;
use super::attached;
use crate::error::{Error, Result};
use crate::plan::Recovered;

const FAST_MATH: [(Flags, FPFastMathMode); 4] = [
    (Flags::NNAN, FPFastMathMode::NotNaN),
    (Flags::NINF, FPFastMathMode::NotInf),
    (Flags::NSZ, FPFastMathMode::NSZ),
    (Flags::ARCP, FPFastMathMode::AllowRecip),
];

fn binary_opcode(op: BinaryOp) -> Op {
    match op {
        BinaryOp::Add => Op::IAdd,
        BinaryOp::Sub => Op::ISub,
        BinaryOp::Mul => Op::IMul,
        BinaryOp::UDiv => Op::UDiv,
        BinaryOp::SDiv => Op::SDiv,
        BinaryOp::URem => Op::UMod,
        BinaryOp::SRem => Op::SRem,
        BinaryOp::Shl => Op::ShiftLeftLogical,
        BinaryOp::LShr => Op::ShiftRightLogical,
        BinaryOp::AShr => Op::ShiftRightArithmetic,
        BinaryOp::And => Op::BitwiseAnd,
        BinaryOp::Or => Op::BitwiseOr,
        BinaryOp::Xor => Op::BitwiseXor,
        BinaryOp::FAdd => Op::FAdd,
        BinaryOp::FSub => Op::FSub,
        BinaryOp::FMul => Op::FMul,
        BinaryOp::FDiv => Op::FDiv,
        BinaryOp::FRem => Op::FRem,
    }
}

impl Emitter<'_> {
    pub(crate) fn unary(&mut self, op: Op, ty: Type, value: Value) -> Result<Id> {
        let (ty, value) = (self.ty(ty)?, self.value(value)?);
        Ok(self.operation(op, ty, value))
    }

    #[inline]
    pub(super) fn binary(&mut self, op: BinaryOp, flags: Flags, ty: Type, lhs: Value, rhs: Value) -> Result<Id> {
        let opcode = match op {
            _ if ty.scalar(self.ctx) != Type::I1 => binary_opcode(op),
            BinaryOp::And => Op::LogicalAnd,
            BinaryOp::Or => Op::LogicalOr,
            BinaryOp::Xor => Op::LogicalNotEqual,
            _ => return Err(Error::unsupported(format_args!("`{op}` of `i1`"))),
        };
        let is_bfloat = ty.scalar(self.ctx) == Type::BFLOAT;
        let (ty, lhs, rhs) = (self.ty(ty)?, self.value(lhs)?, self.value(rhs)?);
        // The two are the same function, but Intel's CPU runtime cannot link `OpFRem`.
        if op == BinaryOp::FRem && self.locals.emits_code && !is_bfloat {
            return Ok(self.out.opencl().fmod(ty, lhs, rhs));
        }
        let result = self.operation(opcode, ty, (lhs, rhs));
        if flags.intersects(Flags::NSW | Flags::NUW) && self.locals.emits_code && self.keeps_wrap_flags() {
            for (flag, decoration) in [(Flags::NSW, Decoration::NoSignedWrap), (Flags::NUW, Decoration::NoUnsignedWrap)]
            {
                if flags.contains(flag) {
                    self.out.decorate(result, decoration);
                }
            }
        }
        Ok(result)
    }

    fn keeps_wrap_flags(&self) -> bool {
        self.settings.allows_version(Version::V1_4)
            || self.settings.allows(Extension::SPV_KHR_no_integer_wrap_decoration)
    }

    pub(super) fn compare_ints(&mut self, predicate: IntPredicate, ty: Type, lhs: Value, rhs: Value) -> Result<Id> {
        let operand_type = self.ir_type_of(lhs).scalar(self.ctx);
        let op = match predicate {
            IntPredicate::Eq if operand_type == Type::I1 => Op::LogicalEqual,
            IntPredicate::Ne if operand_type == Type::I1 => Op::LogicalNotEqual,
            _ if operand_type == Type::I1 => {
                return Err(Error::unsupported(format_args!("`icmp {predicate}` of `i1`")));
            }
            IntPredicate::Eq => Op::IEqual,
            IntPredicate::Ne => Op::INotEqual,
            IntPredicate::Ugt => Op::UGreaterThan,
            IntPredicate::Uge => Op::UGreaterThanEqual,
            IntPredicate::Ult => Op::ULessThan,
            IntPredicate::Ule => Op::ULessThanEqual,
            IntPredicate::Sgt => Op::SGreaterThan,
            IntPredicate::Sge => Op::SGreaterThanEqual,
            IntPredicate::Slt => Op::SLessThan,
            IntPredicate::Sle => Op::SLessThanEqual,
        };
        let ty = self.ty(ty)?;
        let operands = if operand_type.is_pointer(self.ctx) {
            let size = self.size_type();
            let sizes = self.with_component(ty, size);
            (self.pointer_to_int(lhs, sizes)?, self.pointer_to_int(rhs, sizes)?)
        } else {
            (self.value(lhs)?, self.value(rhs)?)
        };
        Ok(self.operation(op, ty, operands))
    }

    pub(crate) fn compare_floats(&mut self, predicate: FloatPredicate, ty: Type, lhs: Value, rhs: Value) -> Result<Id> {
        let op = match predicate {
            FloatPredicate::False => return self.constant(self.ctx.const_int(ty, 0)),
            FloatPredicate::True => return self.constant(self.ctx.const_int(ty, 1)),
            FloatPredicate::Oeq => Op::FOrdEqual,
            FloatPredicate::Ogt => Op::FOrdGreaterThan,
            FloatPredicate::Oge => Op::FOrdGreaterThanEqual,
            FloatPredicate::Olt => Op::FOrdLessThan,
            FloatPredicate::Ole => Op::FOrdLessThanEqual,
            FloatPredicate::One => Op::FOrdNotEqual,
            FloatPredicate::Ord => Op::Ordered,
            FloatPredicate::Uno => Op::Unordered,
            FloatPredicate::Ueq => Op::FUnordEqual,
            FloatPredicate::Ugt => Op::FUnordGreaterThan,
            FloatPredicate::Uge => Op::FUnordGreaterThanEqual,
            FloatPredicate::Ult => Op::FUnordLessThan,
            FloatPredicate::Ule => Op::FUnordLessThanEqual,
            FloatPredicate::Une => Op::FUnordNotEqual,
        };
        let (ty, lhs, rhs) = (self.ty(ty)?, self.value(lhs)?, self.value(rhs)?);
        Ok(self.operation(op, ty, (lhs, rhs)))
    }

    pub(super) fn select(
        &mut self,
        ty: Type,
        condition: Value,
        yes: Value,
        no: Value,
        recovered: Option<Recovered>,
    ) -> Result<Id> {
        let ty = self.merged_type(ty, recovered, &[yes, no])?;
        let (condition, yes, no) = (self.value(condition)?, self.value_as(yes, ty)?, self.value_as(no, ty)?);
        if self.is_handle(ty) && self.locals.emits_code {
            // `OpSelect` does not take handles, but it takes their addresses.
            let [yes, no] = [yes, no].map(|handle| self.spill(handle));
            let chosen = self.out.select(self.type_of(yes), condition, yes, no);
            return Ok(self.out.load(ty, chosen, ()));
        }
        let condition = if self.locals.emits_code { self.splat(condition, ty) } else { condition };
        Ok(self.operation(Op::Select, ty, (condition, yes, no)))
    }

    /// The type of a phi or a `select`: for pointers the recovered one, or else that of one of the choices.
    pub(crate) fn merged_type(&mut self, ty: Type, recovered: Option<Recovered>, choices: &[Value]) -> Result<Id> {
        let is_opaque = ty.is_pointer(self.ctx) && !self.ctx.has_typed_pointers();
        match choices.iter().find_map(|&choice| self.known_value(choice)) {
            Some(choice) if is_opaque && recovered.is_none() || self.is_handle(self.type_of(choice)) => {
                Ok(self.type_of(choice))
            }
            _ => self.refined_type(ty, recovered),
        }
    }

    /// Gives the result of a floating-point operation the freedom that its flags allow.
    #[inline]
    pub(crate) fn decorate_fast_math(&mut self, inst: Instruction<'_>, result: Id) {
        let flags = inst.flags();
        let is_basic = matches!(inst.op(), IrOp::Binary(op) if op != BinaryOp::FRem);
        let is_decorable = || match inst.op() {
            _ if is_basic => true,
            IrOp::FCmp(FloatPredicate::False | FloatPredicate::True) => false,
            IrOp::Binary(_) | IrOp::FNeg | IrOp::FCmp(_) | IrOp::Call(_) => self.settings.allows_version(Version::V1_6),
            _ => false,
        };
        if !flags.intersects(Flags::FAST) || !is_decorable() {
            return;
        }
        let allowed = FAST_MATH.iter().filter(|row| flags.contains(row.0));
        let mut mode = allowed.fold(FPFastMathMode::None, |mode, row| mode | row.1);
        if flags.contains(Flags::FAST) {
            mode = FPFastMathMode::Fast;
        }
        self.emit_hooks.iter().for_each(|hooks| hooks.fast_math_mode(self, inst, &mut mode));
        if mode != FPFastMathMode::None
            && !self.states(attached(inst, self.settings.decorations_kind), Decoration::FPFastMathMode)
        {
            // From 1.6 on, more than the basic operations may have this decoration.
            if !is_basic {
                self.out.set_version(self.out.version().max(Version::V1_6));
            }
            self.out.decorate(result, (Decoration::FPFastMathMode, mode));
        }
    }
}
