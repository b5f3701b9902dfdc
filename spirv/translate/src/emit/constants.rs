//! Translating constants.

use irtool_ir::{ApInt, Const, ConstExpr, ConstKind, Value};
use irtool_spirv::{Id, MAX_WORDS, Op, SamplerAddressingMode, SamplerFilterMode};
use smallvec::SmallVec;

use super::{Emitter, first_answer};
use crate::error::{Error, Result};

/// The most members that one instruction can list.
pub(crate) const MAX_CONSTITUENTS: usize = MAX_WORDS - 3;

/// The most operations in one constant expression.
const MAX_EXPANDED: u32 = 4096;

/// An integer as a literal, lowest word first.
pub(crate) fn words_of(value: &ApInt) -> Vec<u32> {
    let bytes = value.zext_or_trunc(value.width().next_multiple_of(32)).to_le_bytes();
    bytes.as_chunks().0.iter().map(|&word| u32::from_le_bytes(word)).collect()
}

impl Emitter<'_> {
    /// A 32-bit integer.
    pub(crate) fn word(&mut self, value: impl Into<u32>) -> Id {
        self.int_constant(32, value.into().into())
    }

    pub(crate) fn int_constant(&mut self, width: u32, value: u64) -> Id {
        let ty = self.int_type(width);
        self.out.constant_bits(ty, value)
    }

    /// A number with these bits, in every lane if `ty` is a vector.
    pub(crate) fn splat_constant(&mut self, ty: Id, bits: u64) -> Id {
        let Some((component, lanes)) = self.vector_parts(ty) else { return self.out.constant_bits(ty, bits) };
        let lane = self.out.constant_bits(component, bits);
        self.out.constant_composite(ty, &SmallVec::<[Id; 16]>::from_elem(lane, lanes as usize))
    }

    /// A constant. Inside a function an expression becomes instructions, which more consumers understand.
    #[inline(always)]
    pub(crate) fn constant(&mut self, constant: Const) -> Result<Id> {
        match self.constants[constant] {
            Some(id) => Ok(id),
            None => self.new_constant(constant),
        }
    }

    /// A constant as the type `ty`, with no cast where it can be had in that type.
    #[inline]
    pub(crate) fn constant_as(&mut self, constant: Const, ty: Id) -> Result<Id> {
        match constant.kind(self.ctx) {
            ConstKind::Null | ConstKind::Zero => Ok(self.null(ty)),
            ConstKind::Undef | ConstKind::Poison if self.ty(constant.ty(self.ctx))? != ty => Ok(self.out.undef(ty)),
            ConstKind::Int(bits) if self.opcode_of(ty) == Op::TypeSampler => self.sampler(bits.to_u64().unwrap_or(0)),
            ConstKind::Int(bits) if self.opcode_of(ty) == Op::TypeInt && bits.width() <= 64 => {
                Ok(self.out.constant_bits(ty, bits.to_u64().unwrap_or(0)))
            }
            _ => self.constant(constant).and_then(|id| self.coerce(id, ty)),
        }
    }

    /// The sampler that OpenCL C's `CLK_` flags describe.
    pub(crate) fn sampler(&mut self, flags: u64) -> Result<Id> {
        let addressing = SamplerAddressingMode((flags >> 1 & 7) as u32);
        let filter = if flags >> 4 & 3 == 2 { SamplerFilterMode::Linear } else { SamplerFilterMode::Nearest };
        addressing.entry().ok_or_else(|| Error::unsupported(format_args!("a sampler with the flags {flags:#x}")))?;
        let ty = self.out.type_sampler();
        Ok(self.out.constant_sampler(ty, addressing, (flags & 1) as u32, filter))
    }

    /// Images, samplers and pipes have no null, and a program can do nothing with one.
    fn null(&mut self, ty: Id) -> Id {
        match self.opcode_of(ty) {
            Op::TypeImage | Op::TypeSampler | Op::TypeSampledImage | Op::TypePipe => self.out.undef(ty),
            _ => self.out.constant_null(ty),
        }
    }

    /// Runs `step` as if no function were open, so that what it makes are constants.
    pub(crate) fn outside_code<T>(&mut self, step: impl FnOnce(&mut Self) -> T) -> T {
        let emitted_code = std::mem::replace(&mut self.locals.emits_code, false);
        let result = step(self);
        self.locals.emits_code = emitted_code;
        result
    }

    /// Shared parts are expanded at each use, and aliases can make a short text share them exponentially often.
    fn expression(&mut self, constant: Const, expr: &ConstExpr) -> Result<Id> {
        let is_outermost = self.expanded == 0;
        self.expanded += 1;
        let operands: SmallVec<[Value; 4]> = expr.operands().iter().map(|&part| part.into()).collect();
        let result = match self.expanded > MAX_EXPANDED {
            true => Err(Error::unsupported(format_args!("a constant expression of over {MAX_EXPANDED} operations"))),
            false => self.nested(|t| t.compute(expr.op(), expr.flags(), constant.ty(t.ctx), &operands, None)),
        };
        if is_outermost {
            self.expanded = 0;
        }
        result
    }

    #[inline(never)]
    fn new_constant(&mut self, constant: Const) -> Result<Id> {
        let id = match constant.kind(self.ctx) {
            ConstKind::Int(value) => self.integer(constant, value)?,
            &ConstKind::Float(bits) => {
                let ty = self.ty(constant.ty(self.ctx))?;
                self.out.constant_bits(ty, bits as u64)
            }
            kind => match (first_answer(self.emit_hooks, |hooks| hooks.constant(self, constant))?, kind) {
                (Some(id), _) => id,
                (None, &ConstKind::Global(global)) => return self.global_address(global),
                (None, ConstKind::Expr(expr)) => return self.expression(constant, expr),
                (None, _) => self.nested(|t| t.outside_code(|t| t.data(constant)))?,
            },
        };
        self.constants[constant] = Some(id);
        Ok(id)
    }

    fn integer(&mut self, constant: Const, value: &ApInt) -> Result<Id> {
        let ty = self.ty(constant.ty(self.ctx))?;
        Ok(match value.width() {
            1 if value.is_zero() => self.out.constant_false(ty),
            1 => self.out.constant_true(ty),
            2..=64 => self.out.constant_bits(ty, value.to_u64().unwrap_or(0)),
            _ => self.out.constant(ty, words_of(value)),
        })
    }

    fn data(&mut self, constant: Const) -> Result<Id> {
        let ty = self.ty(constant.ty(self.ctx))?;
        match constant.kind(self.ctx) {
            ConstKind::Null | ConstKind::Zero => Ok(self.null(ty)),
            ConstKind::Undef | ConstKind::Poison => Ok(self.out.undef(ty)),
            ConstKind::Aggregate(_) | ConstKind::Bytes(_) | ConstKind::Splat(_) => {
                let members = self.members(constant)?;
                Ok(self.composite(ty, &members))
            }
            ConstKind::BlockAddress { .. } => Err(Error::unsupported("`blockaddress`")),
            _ => Err(Error::unsupported(format_args!("`{}`", constant.display(self.ctx, self.module.globals())))),
        }
    }

    /// The members of an aggregate or a vector, each as a constant of its member's type.
    pub(crate) fn members(&mut self, constant: Const) -> Result<Vec<Id>> {
        let count = constant.ty(self.ctx).member_count(self.ctx).unwrap_or(0);
        let members = (0..count).filter_map(|index| constant.member(self.ctx, index));
        let translate = |member: Const| {
            let ty = self.ty(member.ty(self.ctx))?;
            let id = self.constant(member).and_then(|id| self.coerce(id, ty))?;
            // A variable is not a constant, but an operation on it is.
            let is_variable = matches!(self.opcode_of(id), Op::Variable | Op::UntypedVariableKHR);
            Ok(if is_variable { self.operation(Op::Bitcast, ty, id) } else { id })
        };
        members.map(translate).collect()
    }

    /// A composite of constants, which is a specialization constant if any of them is.
    pub(crate) fn composite(&mut self, ty: Id, members: &[Id]) -> Id {
        let specialized = Op::SpecConstantTrue.0..=Op::SpecConstantOp.0;
        if members.is_empty() {
            return self.out.constant_null(ty);
        }
        let is_specialized = members.iter().any(|&member| specialized.contains(&self.opcode_of(member).0));
        let op = if is_specialized { Op::SpecConstantComposite } else { Op::ConstantComposite };
        let long = if members.len() > MAX_CONSTITUENTS { self.long_composite(op, Some(ty), members) } else { None };
        long.unwrap_or_else(|| self.out.emit(op, ty, members))
    }

    /// A struct type or a composite of very many members, if an extension can emit one.
    pub(crate) fn long_composite(&mut self, op: Op, ty: Option<Id>, members: &[Id]) -> Option<Id> {
        self.emit_hooks.iter().find_map(|hooks| hooks.long_composite(self, op, ty, members))
    }

    /// The text, up to its first zero, in the constant variable that `pointer` is the address of.
    pub(crate) fn string_at(&self, pointer: Value) -> Option<String> {
        let variable = &self.module[self.global_at(pointer)?];
        match variable.initializer()?.kind(self.ctx) {
            ConstKind::Bytes(bytes) => Some(crate::text::text(bytes).into_owned()),
            ConstKind::Zero => Some(String::new()),
            _ => None,
        }
    }
}
