//! Blocks of constants. Each comes after its operands, and those that have none are grouped by type.

use irtool_ir::{
    AsmFlags, Const, ConstExpr, ConstKind, Context, Flags, FloatKind, IdMap, InRange, InlineAsm, Op, Type, forms,
};

use super::formats::Formats;
use super::plan::Plan;
use super::release::Release;
use super::types::Types;
use super::{Operands, Result, push_range, push_words};
use crate::WriteError;
use crate::codes::{CASTS, binary_code, comparison_code, constant, flag_bits, write_signed};
use crate::stream::Encoder;

/// The most lanes that a `splat` is spelled out to.
const MAX_SPLAT_LANES: u32 = 1 << 20;

/// How a release stores the constants that have no record of their own.
#[derive(Clone, Copy)]
pub(super) struct Lowering<'m> {
    pub(super) ctx: &'m Context,
    pub(super) release: Release,
}

impl<'m> Lowering<'m> {
    fn is_number(self, constant: Const) -> bool {
        matches!(constant.kind(self.ctx), ConstKind::Int(_) | ConstKind::Float(_))
    }

    /// Whether the release gives the addresses of globals and of `alloca` a pointee, which the module does not. Such
    /// an address can then be called, and be used for nothing else.
    pub(super) fn types_addresses(self) -> bool {
        self.release.0 < 15 && !self.ctx.has_typed_pointers()
    }

    pub(super) fn is_address(self, constant: Const) -> bool {
        matches!(
            constant.kind(self.ctx),
            ConstKind::Global(_) | ConstKind::BlockAddress { .. } | ConstKind::InlineAsm(_)
        )
    }

    /// An equal constant that has a record.
    #[inline]
    fn stored(self, constant: Const) -> Const {
        let (ctx, ty) = (self.ctx, constant.ty(self.ctx));
        match (constant.kind(ctx), ty) {
            (&ConstKind::Splat(lane), _) if self.release.0 < 19 || !self.is_number(lane) => match ty.lanes(ctx) {
                Some(lanes) if lanes > MAX_SPLAT_LANES => constant,
                Some(lanes) => ctx.const_aggregate(ty, &vec![lane; lanes as usize]),
                None => {
                    let blank = if self.release.0 < 12 { ctx.undef(ty) } else { ctx.poison(ty) };
                    let expr =
                        |op, operands: [Const; 3]| ctx.const_expr(ty, ConstExpr::new(op, Flags::empty(), &operands));
                    let first = expr(Op::InsertElement, [blank, lane, ctx.const_zero(Type::I64)]);
                    expr(Op::ShuffleVector, [first, blank, ctx.const_zero(ty.with_scalar(ctx, Type::I32))])
                }
            },
            (ConstKind::PtrAuth(operands), _) if operands.len() < 4 => {
                let defaults = [ctx.const_zero(Type::I64), ctx.const_zero(ctx.pointer_type(0))];
                let missing = defaults.get(operands.len().wrapping_sub(2)..).unwrap_or_default();
                ctx.constant(ty, ConstKind::PtrAuth([&operands[..], missing].concat().into()))
            }
            _ => constant,
        }
    }

    /// Whether the members of an aggregate stand in its own record.
    fn is_data(self, ty: Type, members: &[Const]) -> bool {
        const ELEMENTS: [Type; 8] =
            [Type::I8, Type::I16, Type::I32, Type::I64, Type::HALF, Type::BFLOAT, Type::FLOAT, Type::DOUBLE];
        ty.as_struct(self.ctx).is_none()
            && ty.member(self.ctx, 0).is_some_and(|element| ELEMENTS.contains(&element))
            && members.iter().all(|&member| self.is_number(member))
    }

    /// The constants that its record names.
    #[inline]
    pub(super) fn operands(self, constant: Const) -> &'m [Const] {
        let constant = self.stored(constant);
        match constant.kind(self.ctx) {
            ConstKind::Aggregate(members) if self.is_data(constant.ty(self.ctx), members) => &[],
            ConstKind::Splat(_) => &[],
            _ => constant.operands(self.ctx),
        }
    }

    /// The types that its record names, besides those of its operands.
    pub(super) fn types_of(self, constant: Const) -> impl Iterator<Item = Type> + use<> {
        let source = match constant.as_expr(self.ctx).map(ConstExpr::op) {
            Some(Op::Gep { source }) => Some(source),
            _ => None,
        };
        [constant.ty(self.ctx)].into_iter().chain(source)
    }

    /// Fails if the release cannot say it.
    #[inline]
    pub(super) fn check(self, constant: Const) -> Result<()> {
        let (ctx, release) = (self.ctx, self.release);
        match constant.kind(ctx) {
            ConstKind::Int(_) | ConstKind::Float(_) | ConstKind::Splat(_) => Ok(()),
            ConstKind::Global(_) => Err(WriteError::new(format_args!("a global that was removed is still in use"))),
            ConstKind::InlineAsm(_) => Err(release.lacks("inline assembly that is not called")),
            ConstKind::Expr(expr) if expr.dropped_in(ctx).is_some_and(|version| version.number() <= release.0) => {
                Err(release.lacks(format_args!("this `{}` as a constant expression", expr.op().name())))
            }
            kind => release.meets(forms::of_constant(ctx, constant.ty(ctx), kind)),
        }
    }
}

/// Constants with their numbers: a module's, or a function's own.
#[derive(Default)]
pub(super) struct ConstantList {
    /// The addresses of globals, which have no record, and then the rest.
    order: Vec<Const>,
    globals: usize,
    /// Those that have operands, until the list is finished.
    composite: Vec<Const>,
    numbers: IdMap<Const, Option<u32>>,
}

impl ConstantList {
    pub(super) fn len(&self) -> usize {
        self.order.len()
    }

    #[inline]
    pub(super) fn number(&self, constant: Const) -> Option<u32> {
        self.numbers[constant]
    }

    pub(super) fn clear(&mut self) {
        self.order.drain(..).chain(self.composite.drain(..)).for_each(|constant| self.numbers[constant] = None);
    }

    pub(super) fn push_global(&mut self, address: Const) {
        self.numbers[address] = Some(0);
        self.order.push(address);
        self.globals += 1;
    }

    /// Adds a constant and its operands, but for those that are `elsewhere`, and calls `each` with all that are new.
    #[inline]
    pub(super) fn add(
        &mut self,
        lowering: Lowering<'_>,
        constant: Const,
        elsewhere: &impl Fn(Const) -> bool,
        each: &mut impl FnMut(Const) -> Result<()>,
    ) -> Result<()> {
        if self.numbers[constant].is_some() || elsewhere(constant) {
            return Ok(());
        }
        each(constant)?;
        let operands = lowering.operands(constant);
        operands.iter().try_for_each(|&operand| self.add(lowering, operand, elsewhere, each))?;
        self.numbers[constant] = Some(0);
        if operands.is_empty() { &mut self.order } else { &mut self.composite }.push(constant);
        Ok(())
    }

    /// Numbers the constants, from `first` on.
    pub(super) fn finish(&mut self, ctx: &Context, types: &Types, first: u32) {
        self.order[self.globals..].sort_by_cached_key(|constant| types.number(constant.ty(ctx)) as u32);
        self.order.append(&mut self.composite);
        (first..).zip(&self.order).for_each(|(number, &constant)| self.numbers[constant] = Some(number));
    }
}

pub(super) fn write_shared<'f>(plan: &Plan<'_>, formats: &'f Formats, out: &mut Encoder<'f>) -> Result<()> {
    ConstantWriter { plan, own: &plan.values, operands: &mut Operands::new() }.block(&[], formats, out)
}

pub(super) struct ConstantWriter<'w, 'm> {
    pub(super) plan: &'w Plan<'m>,
    pub(super) own: &'w ConstantList,
    pub(super) operands: &'w mut Operands,
}

impl ConstantWriter<'_, '_> {
    /// The list's constants, and then pieces of inline assembly, each with the type that it is called with.
    pub(super) fn block<'f>(
        &mut self,
        assembly: &[(Const, Type)],
        formats: &'f Formats,
        out: &mut Encoder<'f>,
    ) -> Result<()> {
        let constants = &self.own.order[self.own.globals..];
        if constants.is_empty() && assembly.is_empty() {
            return Ok(());
        }
        out.enter(&formats.constants);
        let mut last_type = None;
        for (constant, called_as) in
            constants.iter().map(|&constant| (constant, Type::VOID)).chain(assembly.iter().copied())
        {
            let ty = constant.ty(self.plan.ctx);
            if last_type.replace(ty) != Some(ty) {
                out.record(constant::SET_TYPE, &[self.plan.types.number(ty)]);
            }
            self.operands.clear();
            let code = match constant.kind(self.plan.ctx) {
                ConstKind::InlineAsm(asm) => self.assembly(asm, called_as)?,
                _ => self.record(self.plan.lowering().stored(constant))?,
            };
            out.record(code, self.operands);
        }
        out.exit();
        Ok(())
    }

    fn value(&mut self, constant: Const) {
        let number = self.own.number(constant).or_else(|| self.plan.values.number(constant));
        self.operands.push(number.unwrap_or(0).into());
    }

    fn typed_value(&mut self, constant: Const) {
        self.operands.push(self.plan.types.number(constant.ty(self.plan.ctx)));
        self.value(constant);
    }

    /// Gathers the operands of a constant's record, and gives its code.
    fn record(&mut self, constant: Const) -> Result<u32> {
        let (plan, ctx, ty) = (self.plan, self.plan.ctx, constant.ty(self.plan.ctx));
        Ok(match constant.kind(ctx) {
            ConstKind::Null | ConstKind::None | ConstKind::Zero | ConstKind::Float(0) => constant::NULL,
            ConstKind::Undef => constant::UNDEF,
            ConstKind::Poison => constant::POISON,
            ConstKind::Int(value) if value.is_zero() => constant::NULL,
            ConstKind::Int(value) if value.width() > 64 => {
                push_words(value, self.operands);
                constant::WIDE_INT
            }
            ConstKind::Int(value) => {
                self.operands.push(write_signed(value.to_i64().unwrap_or(0)));
                constant::INT
            }
            &ConstKind::Float(bits) => {
                match ty.float_kind() {
                    Some(FloatKind::X86Fp80) => self.operands.extend([(bits >> 16) as u64, bits as u64 & 0xffff]),
                    Some(kind) if kind.bits() == 128 => self.operands.extend([bits as u64, (bits >> 64) as u64]),
                    _ => self.operands.push(bits as u64),
                }
                constant::FLOAT
            }
            &ConstKind::Splat(lane) if plan.release.0 >= 19 && plan.lowering().is_number(lane) => self.record(lane)?,
            ConstKind::Splat(_) => return Err(plan.release.lacks(format_args!("a `splat` of `{}`", ty.display(ctx)))),
            _ if ty.member_count(ctx) == Some(0) && constant.as_expr(ctx).is_none() => constant::NULL,
            ConstKind::Bytes(bytes) => {
                let text = bytes.strip_suffix(&[0]).filter(|text| !text.is_empty());
                self.operands.extend(text.unwrap_or(bytes).iter().map(|&byte| u64::from(byte)));
                if text.is_some() { constant::C_STRING } else { constant::STRING }
            }
            ConstKind::Aggregate(members) if plan.lowering().is_data(ty, members) => {
                self.operands.extend(members.iter().map(|member| match *member.kind(ctx) {
                    ConstKind::Float(bits) => bits as u64,
                    _ => member.as_u64(ctx).unwrap_or(0),
                }));
                constant::DATA
            }
            ConstKind::Aggregate(members) => {
                members.iter().for_each(|&member| self.value(member));
                constant::AGGREGATE
            }
            ConstKind::PtrAuth(operands) => {
                operands.iter().for_each(|&operand| self.value(operand));
                if operands.len() > 4 { constant::PTRAUTH_22 } else { constant::PTRAUTH }
            }
            &ConstKind::BlockAddress { function, label } => {
                let block = plan.module.function(function).and_then(|body| body.addressed_block(label));
                let position = block.and_then(|block| plan.block_positions.get(&(function, block)));
                let position =
                    position.ok_or_else(|| WriteError::new(format_args!("`blockaddress` names no block")))?;
                self.typed_value(plan.module[function].address());
                self.operands.push(*position);
                constant::BLOCK_ADDRESS
            }
            kind @ &(ConstKind::DsoLocalEquivalent(global) | ConstKind::NoCfi(global)) => {
                self.typed_value(global);
                if let ConstKind::NoCfi(_) = kind { constant::NO_CFI } else { constant::DSO_LOCAL_EQUIVALENT }
            }
            ConstKind::Expr(expr) => self.expression(expr, ty)?,
            _ => return Err(plan.release.lacks("this constant")),
        })
    }

    fn expression(&mut self, expr: &ConstExpr, ty: Type) -> Result<u32> {
        let (ctx, release, op) = (self.plan.ctx, self.plan.release, expr.op());
        let flags = release.flags(flag_bits(op), expr.flags());
        let is_resized = || expr.operands().first().is_some_and(|first| first.ty(ctx) != ty);
        // What stands before and after the operands, and a bit for each of those that comes with its type.
        let (code, before, typed, after) = match op {
            Op::FNeg => (constant::UNARY, Some(0), 0, None),
            Op::Binary(op) => (constant::BINARY, binary_code(op), 0, (flags != 0).then_some(flags)),
            Op::Cast(op) => (constant::CAST, CASTS.code(op), 1, None),
            Op::ICmp(_) | Op::FCmp(_) => (constant::COMPARE, None, 1, comparison_code(op)),
            Op::Select => (constant::SELECT, None, 0, None),
            Op::ExtractElement => (constant::EXTRACT_ELEMENT, None, 0b11, None),
            Op::InsertElement => (constant::INSERT_ELEMENT, None, 0b100, None),
            Op::ShuffleVector if is_resized() => (constant::RESIZING_SHUFFLE, None, 1, None),
            Op::ShuffleVector => (constant::SHUFFLE, None, 0, None),
            Op::Gep { source } => return Ok(self.gep(expr, source, flags)),
            _ => return Err(release.lacks(format_args!("`{}` as a constant expression", op.name()))),
        };
        self.operands.extend(before);
        for (index, &operand) in expr.operands().iter().enumerate().take(3) {
            if typed >> index & 1 != 0 { self.typed_value(operand) } else { self.value(operand) }
        }
        self.operands.extend(after);
        Ok(code)
    }

    fn gep(&mut self, expr: &ConstExpr, source: Type, flags: u64) -> u32 {
        let ctx = self.plan.ctx;
        self.operands.push(self.plan.types.number(source));
        let code = match expr.in_range() {
            Some(InRange::Operand(position)) => {
                self.operands.push(u64::from(position.saturating_sub(1)) << 1 | flags);
                constant::GEP_WITH_INDEX
            }
            Some(InRange::Bytes(start, end)) => {
                let space = expr.operands().first().and_then(|base| base.ty(ctx).scalar(ctx).address_space(ctx));
                let layout = self.plan.module.stated_data_layout();
                let width = layout.map_or(64, |layout| layout.index_width(space.unwrap_or(0)));
                self.operands.extend([flags, width.into()]);
                push_range(&start.sext_or_trunc(width), &end.sext_or_trunc(width), self.operands);
                constant::GEP_WITH_RANGE
            }
            _ if self.plan.release.0 >= 19 => {
                self.operands.push(flags);
                constant::GEP
            }
            _ if flags != 0 => constant::INBOUNDS_GEP,
            _ => constant::PLAIN_GEP,
        };
        expr.operands().iter().for_each(|&operand| self.typed_value(operand));
        code
    }

    fn assembly(&mut self, asm: &InlineAsm, called_as: Type) -> Result<u32> {
        let release = self.plan.release;
        release.require(if asm.flags().contains(AsmFlags::UNWIND) { 13 } else { 7 }, "`asm unwind`")?;
        self.operands.extend((release.0 >= 14).then(|| self.plan.types.number(called_as)));
        self.operands.push(asm.flags().bits().into());
        for text in [asm.text(), asm.constraints()].map(|text| text.text(self.plan.ctx)) {
            self.operands.push(text.len() as u64);
            self.operands.extend(text.iter().map(|&character| u64::from(character)));
        }
        Ok(match release.0 {
            ..13 => constant::ASM_7,
            13 => constant::ASM_13,
            _ => constant::ASM,
        })
    }
}
