//! The record of each instruction.

use irtool_ir::{Access, CallSig, DataLayout, Flags, Function, Inst, Op, Symbol, Type, TypeKind, Value, forms};

use super::function::FunctionWriter;
use super::{Result, alignment};
use crate::WriteError;
use crate::codes::function::*;
use crate::codes::{
    ALLOCA_HAS_TYPE, CASTS, FAST_MATH, ORDERINGS, RMW_OPS, TAIL_KINDS, binary_code, call, comparison_code, flag_bits,
    write_signed,
};
use crate::stream::Encoder;

/// An instruction whose record is being made.
struct Pen<'p, 'w, 'm> {
    writer: &'p mut FunctionWriter<'w, 'm>,
    function: Function<'m>,
    ty: Type,
    flags: Flags,
}

impl<'w, 'm> FunctionWriter<'w, 'm> {
    #[inline]
    pub(super) fn instruction(&mut self, function: Function<'m>, inst: Inst, out: &mut Encoder<'w>) -> Result<()> {
        let (plan, op, operands) = (self.plan, function.op(inst), function.body().operands(inst));
        let (ty, flags) = (function.inst_type(inst), function.flags(inst));
        let accessed = || if let (Op::Store(_), [value, ..]) = (op, operands) { function.type_of(*value) } else { ty };
        plan.release.meets(forms::of_operation(plan.ctx, op, flags, accessed))?;
        plan.release.check_old_operation(op, flags)?;
        self.record.clear();
        let code = Pen { writer: self, function, ty, flags }.operation(op, operands, out)?;
        out.record(code, &self.record);
        Ok(())
    }
}

#[cold]
fn malformed(op: Op) -> WriteError {
    WriteError::new(format_args!("`{}` has the wrong operands", op.name()))
}

impl Pen<'_, '_, '_> {
    #[inline]
    fn word(&mut self, word: impl Into<u64>) -> &mut Self {
        self.writer.record.push(word.into());
        self
    }

    #[inline]
    fn ty(&mut self, ty: Type) -> &mut Self {
        self.word(self.writer.plan.types.number(ty))
    }

    #[inline]
    fn has(&mut self, flag: Flags) -> &mut Self {
        self.word(self.flags.contains(flag))
    }

    /// A block, or a value by its own number.
    #[inline]
    fn absolute(&mut self, value: Value) -> Result<&mut Self> {
        Ok(self.word(self.writer.number_of(self.function, value)?))
    }

    fn blocks(&mut self, blocks: &[Value]) -> Result<&mut Self> {
        blocks.iter().try_fold(self, |pen, &block| pen.absolute(block))
    }

    /// A value by its distance, which wraps if it comes later.
    #[inline]
    fn value(&mut self, value: Value) -> Result<&mut Self> {
        Ok(self.word(self.writer.next.wrapping_sub(self.writer.number_of(self.function, value)?)))
    }

    /// The same, and its type if it comes later.
    #[inline]
    fn typed(&mut self, value: Value) -> Result<&mut Self> {
        let (number, next) = (self.writer.number_of(self.function, value)?, self.writer.next);
        if value.as_inst().is_none() && value.as_const().is_none() && value.as_arg().is_none() {
            return Err(self.writer.plan.release.lacks("a block or metadata as this operand"));
        }
        self.word(next.wrapping_sub(number));
        Ok(if number >= next { self.ty(self.function.type_of(value)) } else { self })
    }

    fn all_typed(&mut self, values: &[Value]) -> Result<&mut Self> {
        values.iter().try_fold(self, |pen, &value| pen.typed(value))
    }

    /// The flags of an operation, if it has any.
    #[inline]
    fn optional_flags(&mut self, op: Op) -> &mut Self {
        if self.flags.is_empty() { self } else { self.word(self.writer.plan.release.flags(flag_bits(op), self.flags)) }
    }

    #[inline]
    fn align(&mut self, access: Access) -> Result<&mut Self> {
        Ok(self.word(alignment(access.align(), self.writer.plan.release)?))
    }

    /// The ordering and the scope, if it is atomic.
    #[inline]
    fn atomic(&mut self, access: Access) -> Result<&mut Self> {
        let Some(ordering) = access.ordering() else { return Ok(self) };
        let scope = self.writer.plan.sync_scopes.get_index_of(&access.scope().unwrap_or(Symbol::EMPTY));
        Ok(self.word(ORDERINGS.write(ordering)?).word(scope.unwrap_or(1) as u64))
    }

    /// Ends the record.
    #[inline]
    fn code(&mut self, code: u32) -> u32 {
        code
    }

    /// Gathers the operands of an operation's record, and gives its code.
    #[inline]
    fn operation(&mut self, op: Op, operands: &[Value], out: &mut Encoder<'_>) -> Result<u32> {
        let (ty, function, release) = (self.ty, self.function, self.writer.plan.release);
        let is_atomic = op.access().is_some_and(|access| access.ordering().is_some());
        Ok(match (op, operands) {
            (Op::Load(access), &[pointer]) => {
                self.typed(pointer)?.ty(ty).align(access)?.has(Flags::VOLATILE).atomic(access)?;
                if is_atomic { ATOMIC_LOAD } else { LOAD }
            }
            (Op::Store(access), &[value, pointer]) => {
                self.typed(pointer)?.typed(value)?.align(access)?.has(Flags::VOLATILE).atomic(access)?;
                if is_atomic { ATOMIC_STORE } else { STORE }
            }
            (Op::Binary(operator), &[lhs, rhs]) => {
                let operator = binary_code(operator).ok_or_else(|| malformed(op))?;
                self.typed(lhs)?.value(rhs)?.word(operator).optional_flags(op).code(BINARY)
            }
            (Op::ICmp(_) | Op::FCmp(_), &[lhs, rhs]) => {
                let predicate = comparison_code(op).ok_or_else(|| malformed(op))?;
                self.typed(lhs)?.value(rhs)?.word(predicate).optional_flags(op).code(COMPARE)
            }
            (Op::Cast(cast), &[value]) => {
                self.typed(value)?.ty(ty).word(CASTS.write(cast)?).optional_flags(op).code(CAST)
            }
            (Op::Gep { source }, _) => {
                self.word(release.flags(flag_bits(op), self.flags)).ty(source).all_typed(operands)?.code(GEP)
            }
            (Op::Call(sig) | Op::Invoke(sig) | Op::CallBr(sig), _) => self.call(op, sig, operands, out)?,
            (Op::Br, &[destination]) => self.absolute(destination)?.code(BR),
            (Op::CondBr, &[condition, ref blocks @ ..]) => self.blocks(blocks)?.value(condition)?.code(BR),
            (Op::Ret, _) => self.all_typed(operands)?.code(RET),
            (Op::Phi, _) => {
                self.ty(ty);
                for &[value, block] in operands.as_chunks().0 {
                    let distance = i64::from(self.writer.next) - i64::from(self.writer.number_of(function, value)?);
                    self.word(write_signed(distance)).absolute(block)?;
                }
                self.optional_flags(op).code(PHI)
            }
            (Op::Alloca { allocated, align }, _) => {
                let count = operands.first().copied().unwrap_or(self.writer.one.into());
                let align = alignment(align, release)?;
                let bits = align & 0x1f | align >> 5 << 8 | ALLOCA_HAS_TYPE | release.flags(flag_bits(op), self.flags);
                self.ty(allocated).ty(function.type_of(count)).absolute(count)?.word(bits);
                let space = ty.address_space(function.context()).unwrap_or(0);
                if space != self.writer.plan.module.stated_data_layout().map_or(0, DataLayout::alloca_space) {
                    release.require(15, "an `alloca` outside the data layout's address space for those")?;
                    self.word(space);
                }
                ALLOCA
            }
            (Op::Select, &[condition, lhs, rhs]) => {
                self.typed(lhs)?.value(rhs)?.typed(condition)?.optional_flags(op).code(SELECT)
            }
            (Op::ExtractElement, _) => self.all_typed(operands)?.code(EXTRACT_ELEMENT),
            (Op::InsertElement, &[vector, lane, index]) => {
                self.typed(vector)?.value(lane)?.typed(index)?.code(INSERT_ELEMENT)
            }
            (Op::ShuffleVector, &[lhs, rhs, mask]) => self.typed(lhs)?.value(rhs)?.typed(mask)?.code(SHUFFLE),
            _ => self.rare_operation(op, operands)?,
        })
    }

    fn rare_operation(&mut self, op: Op, operands: &[Value]) -> Result<u32> {
        let (ty, function, release) = (self.ty, self.function, self.writer.plan.release);
        Ok(match (op, operands) {
            (Op::Unreachable, _) => UNREACHABLE,
            (Op::Resume, _) => self.all_typed(operands)?.code(RESUME),
            (Op::Freeze, _) => self.all_typed(operands)?.code(FREEZE),
            (Op::FNeg, &[value]) => self.typed(value)?.word(0u8).optional_flags(op).code(UNARY),
            (Op::ExtractValue(path) | Op::InsertValue(path), _) => {
                self.all_typed(operands)?;
                self.writer.record.extend(path.as_slice(function.context()).iter().map(|&index| u64::from(index)));
                if let Op::ExtractValue(_) = op { EXTRACT_VALUE } else { INSERT_VALUE }
            }
            (Op::Switch | Op::IndirectBr, &[value, ref rest @ ..]) => {
                self.ty(function.type_of(value)).value(value)?.blocks(rest)?;
                if op == Op::Switch { SWITCH } else { INDIRECT_BR }
            }
            (Op::VaArg, &[list]) => self.ty(function.type_of(list)).value(list)?.ty(ty).code(VA_ARG),
            (Op::Fence(access), _) => self.atomic(access)?.code(FENCE),
            (Op::CmpXchg(access, failure), &[pointer, expected, new]) => {
                self.typed(pointer)?.typed(expected)?.value(new)?.has(Flags::VOLATILE).atomic(access)?;
                self.word(ORDERINGS.write(failure)?).has(Flags::WEAK);
                if access.align().is_some() { self.align(access)? } else { self }.code(CMPXCHG)
            }
            (Op::AtomicRmw(update, access), &[pointer, value]) => {
                self.typed(pointer)?;
                let code = if release.0 >= 13 { self.typed(value)?.code(RMW) } else { self.value(value)?.code(RMW_7) };
                self.word(RMW_OPS.write(update)?).has(Flags::VOLATILE).atomic(access)?;
                if access.align().is_some() { self.align(access)? } else { self }.code(code)
            }
            (Op::LandingPad, _) => {
                self.ty(ty).has(Flags::CLEANUP).word(operands.len() as u64);
                for &clause in operands {
                    let is_filter = matches!(function.type_of(clause).kind(function.context()), TypeKind::Array { .. });
                    self.word(is_filter).typed(clause)?;
                }
                LANDING_PAD
            }
            (Op::CleanupRet, &[pad, ref blocks @ ..]) => self.value(pad)?.blocks(blocks)?.code(CLEANUP_RET),
            (Op::CatchRet, &[pad, ref blocks @ ..]) => self.value(pad)?.blocks(blocks)?.code(CATCH_RET),
            (Op::CatchSwitch { to_caller }, &[parent, ref blocks @ ..]) => {
                let handlers = blocks.len().saturating_sub(usize::from(!to_caller));
                self.value(parent)?.word(handlers as u64).blocks(blocks)?.code(CATCH_SWITCH)
            }
            (Op::CatchPad | Op::CleanupPad, &[parent, ref args @ ..]) => {
                self.value(parent)?.word(args.len() as u64).all_typed(args)?;
                if op == Op::CatchPad { CATCH_PAD } else { CLEANUP_PAD }
            }
            _ => return Err(malformed(op)),
        })
    }

    fn call(&mut self, op: Op, sig: CallSig, operands: &[Value], out: &mut Encoder<'_>) -> Result<u32> {
        let (plan, info) = (self.writer.plan, sig.info(self.function.context()));
        let params = info.function_type().as_function(plan.ctx).ok_or_else(|| malformed(op))?.params();
        let bundled: usize = info.bundles().iter().map(|bundle| bundle.1 as usize).sum();
        let destinations = match op {
            Op::Call(_) => 0,
            Op::Invoke(_) => 2,
            _ => operands.len().saturating_sub(1 + params.len() + bundled),
        };
        let mut rest = operands;
        let destinations = rest.split_off(rest.len().saturating_sub(destinations)..).unwrap_or_default();
        let mut bundled = rest.split_off(rest.len().saturating_sub(bundled)..).unwrap_or_default();
        let (&callee, args) = rest.split_first().ok_or_else(|| malformed(op))?;
        let (fixed, variadic) = args.split_at_checked(params.len()).ok_or_else(|| malformed(op))?;

        for &(tag, count) in info.bundles() {
            self.word(plan.bundle_tags.get_index_of(&tag).unwrap_or(0) as u64);
            for &value in bundled.split_off(..count as usize).ok_or_else(|| malformed(op))? {
                if self.function.type_of(value) == Type::METADATA {
                    plan.release.require(21, "metadata in an operand bundle")?;
                    self.word(call::METADATA_OPERAND).value(value)?;
                } else {
                    self.typed(value)?;
                }
            }
            out.record(BUNDLE, &self.writer.record);
            self.writer.record.clear();
        }

        let convention = u64::from(info.calling_conv().number());
        self.word(plan.attributes.number(info.attributes()));
        let code = match (op, destinations) {
            (Op::Invoke(_), _) => self.word(convention | call::INVOKE_HAS_TYPE).blocks(destinations)?.code(INVOKE),
            (Op::CallBr(_), [default, indirect @ ..]) => {
                self.word(convention << 1 | call::HAS_TYPE).absolute(*default)?;
                self.word(indirect.len() as u64).blocks(indirect)?.code(CALL_BR)
            }
            _ => {
                let bits = convention << 1 | call::HAS_TYPE | plan.release.flags(TAIL_KINDS, self.flags);
                match plan.release.flags(FAST_MATH, self.flags) {
                    0 => self.word(bits).code(CALL),
                    fast_math => self.word(bits | call::HAS_FAST_MATH).word(fast_math).code(CALL),
                }
            }
        };
        self.ty(info.function_type());
        match self.writer.assembly_number(callee, info.function_type()) {
            Some(number) => self.word(self.writer.next - number),
            None => self.typed(callee)?,
        };
        for &arg in fixed {
            if arg.as_block().is_some() {
                self.absolute(arg)?
            } else {
                self.value(arg)?
            };
        }
        self.all_typed(variadic).map(|_| code)
    }
}
