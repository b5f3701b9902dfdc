//! A block of constants.
//!
//! LLVM sorts constants by type and by how often they are used, so one may name a later one. Those with no operands
//! are made as they come, and the rest after the block, operands first, with an explicit stack.

use irtool_ir::{
    AsmFlags, Const, ConstKind, Context, FloatKind, GlobalId, Id, InlineAsm, Symbol, Type, TypeKind, Value,
};
use smallvec::SmallVec;

use super::expression::{Recipe, operand_numbers};
use super::outline::Records;
use super::{Extent, Numbered, Tables, Typed, wide_int};
use crate::codes::{constant, read_signed};
use crate::error::{Result, ensure, fault};
use crate::stream::{Block, Record, Stream};
use crate::{MAX_CONSTANT_SIZE, MAX_NESTING};

/// How many recent scalars are remembered. Most functions use the same few, and the context's table takes a lock.
const CACHE_BITS: u32 = 10;

/// A `blockaddress` constant, whose function has yet to hear of it.
pub(super) struct AddressedBlock {
    pub(super) function: GlobalId,
    pub(super) index: u64,
    pub(super) label: Symbol,
}

pub(super) struct ConstantReader<'t> {
    pub(super) ctx: &'t Context,
    pub(super) tables: &'t Tables,
    pub(super) addressed: Vec<AddressedBlock>,
    cache: Vec<Option<(Type, u64, Const)>>,
    operands: Vec<u64>,
    /// The records that have operands, and the number of each one's constant.
    waiting: Records,
    waiting_numbers: Vec<usize>,
}

/// A constant that waits stands as a block, whose index is that of its record.
fn waiting_index(value: Value) -> Option<usize> {
    value.as_block().map(Id::index)
}

impl<'t> ConstantReader<'t> {
    pub(super) fn new(ctx: &'t Context, tables: &'t Tables) -> Self {
        let (addressed, operands, waiting, waiting_numbers) = Default::default();
        Self { ctx, tables, addressed, cache: vec![None; 1 << CACHE_BITS], operands, waiting, waiting_numbers }
    }

    /// Adds the constants of a block to `values`.
    pub(super) fn read(&mut self, stream: &Stream<'_>, block: Block, values: &mut Numbered<'_, Typed>) -> Result<()> {
        self.waiting.clear();
        self.waiting_numbers.clear();
        let (mut ty, mut operands) = (Type::I32, std::mem::take(&mut self.operands));
        stream.enter(block).records(&mut operands, |code, mut record, cursor| {
            if code == constant::SET_TYPE {
                ty = self.tables.ty(record.next()?)?;
                let has_constants = ty.is_first_class(self.ctx) && ty != Type::LABEL && ty != Type::METADATA;
                ensure!(has_constants, "a constant cannot have the type `{}`", ty.display(self.ctx));
            } else if let Some(constant) = self.leaf(code, record, ty)? {
                let size = u32::try_from(record.rest().len()).unwrap_or(u32::MAX).max(1);
                values.own.push(Typed { extent: Extent { depth: 0, size }, ..Typed::new(constant, ty) });
            } else {
                ensure!(self.waiting.len() < super::function::MAX_ITEMS, "a block has too many constants");
                self.waiting_numbers.push(values.own.len());
                values.own.push(Typed::new(irtool_ir::Block::from_index(self.waiting.len()), ty));
                self.waiting.push(code, record, cursor);
            }
            Ok(())
        })?;
        self.operands = operands;
        let waiting = std::mem::take(&mut self.waiting);
        for first in 0..waiting.len() {
            self.make(&waiting, first, values).map_err(|error| stream.locate(error, waiting.get(first).2))?;
        }
        self.waiting = waiting;
        Ok(())
    }

    /// Makes a waiting constant, after those that it waits for.
    fn make(&mut self, waiting: &Records, first: usize, values: &mut Numbered<'_, Typed>) -> Result<()> {
        if waiting_index(values.own[self.waiting_numbers[first]].value).is_none() {
            return Ok(());
        }
        // Each record, with how many of its operands are known to be made.
        let mut stack = SmallVec::<[(usize, usize); 8]>::from_slice(&[(first, 0)]);
        while let Some((index, done)) = stack.pop() {
            let (code, record, _) = waiting.get(index);
            let numbers = operand_numbers(code, record)?;
            let is_waiting = |position| Some((position, waiting_index(values.get(numbers.get(position))?.value)?));
            if let Some((position, operand)) = (done..numbers.len()).find_map(is_waiting) {
                ensure!(
                    stack.len() < MAX_NESTING as usize,
                    "a constant holds itself, or nests deeper than {MAX_NESTING}"
                );
                stack.extend([(index, position + 1), (operand, 0)]);
                continue;
            }
            let (mut operands, mut extent) = (SmallVec::<[Const; 16]>::new(), Extent::LEAF);
            for number in (0..numbers.len()).map(|position| numbers.get(position)) {
                let found = values.get(number).and_then(|typed| Some((typed.value.as_const()?, typed.extent)));
                let (operand, size) = found.ok_or_else(|| fault!("constant {number} is not defined"))?;
                operands.push(operand);
                extent.add(size);
            }
            let slot = &mut values.own[self.waiting_numbers[index]];
            slot.extent = extent.check("a constant", MAX_CONSTANT_SIZE + self.tables.bits)?;
            slot.value = self.composite(Recipe { code, record, ty: slot.ty, operands: &operands })?.into();
        }
        Ok(())
    }

    /// An integer that is sign-extended from these bits, or a float of at most 64.
    #[inline]
    fn scalar(&mut self, ty: Type, bits: u64) -> Result<Const> {
        let hash = (bits ^ (ty.index() as u64) << 40).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        let entry = &mut self.cache[(hash >> (64 - CACHE_BITS)) as usize];
        if let Some((_, _, constant)) = entry.filter(|entry| (entry.0, entry.1) == (ty, bits)) {
            return Ok(constant);
        }
        let ctx = self.ctx;
        let constant = match *ty.kind(ctx) {
            TypeKind::Int(_) => ctx.const_int(ty, (bits as i64).into()),
            TypeKind::Float(kind) if kind.bits() <= 64 => {
                ctx.constant(ty, ConstKind::Float((bits & u64::MAX >> (64 - kind.bits())).into()))
            }
            _ => return Err(fault!("a number cannot have the type `{}`", ty.display(ctx))),
        };
        *entry = Some((ty, bits, constant));
        Ok(constant)
    }

    /// The constant of a record that names no other.
    #[inline]
    fn leaf(&mut self, code: u32, mut record: Record<'_>, ty: Type) -> Result<Option<Const>> {
        let ctx = self.ctx;
        let lane = ty.scalar(ctx);
        let in_every_lane = |scalar| if lane == ty { scalar } else { ctx.constant(ty, ConstKind::Splat(scalar)) };
        Ok(Some(match (code, lane.kind(ctx)) {
            (constant::NULL, TypeKind::Int(_)) if lane == ty => self.scalar(ty, 0)?,
            (constant::NULL, _) => ctx.const_zero(ty),
            (constant::UNDEF, _) => ctx.undef(ty),
            (constant::POISON, _) => ctx.poison(ty),
            (constant::INT, TypeKind::Int(_)) => in_every_lane(self.scalar(lane, read_signed(record.next()?) as u64)?),
            (constant::WIDE_INT, &TypeKind::Int(width)) => {
                in_every_lane(ctx.const_ap_int(wide_int(width, record.rest())))
            }
            (constant::FLOAT, &TypeKind::Float(kind)) if kind.bits() <= 64 => {
                in_every_lane(self.scalar(lane, record.next()?)?)
            }
            (constant::FLOAT, &TypeKind::Float(kind)) => {
                let [first, second] = record.array()?.map(u128::from);
                let bits =
                    if kind == FloatKind::X86Fp80 { first << 16 | second & 0xffff } else { second << 64 | first };
                in_every_lane(ctx.constant(lane, ConstKind::Float(bits)))
            }
            (constant::INT | constant::WIDE_INT | constant::FLOAT, _) => {
                return Err(fault!("this number cannot have the type `{}`", ty.display(ctx)));
            }
            (constant::STRING | constant::C_STRING | constant::DATA, _) => self.data(code, record, ty)?,
            (constant::ASM_7 | constant::ASM_13 | constant::ASM, TypeKind::Pointer { .. }) => {
                record.take((code == constant::ASM).into())?;
                let flags = AsmFlags::from_bits_truncate(record.next()? as u32);
                let mut string = || -> Result<Symbol> {
                    let length = record.next()?;
                    Ok(ctx.symbol(record.take(length)?.text()))
                };
                ctx.constant(ty, ConstKind::InlineAsm(Box::new(InlineAsm::new(string()?, string()?, flags))))
            }
            _ => return Ok(None),
        }))
    }

    /// An array or a vector whose elements are in the record.
    fn data(&mut self, code: u32, record: Record<'_>, ty: Type) -> Result<Const> {
        let ctx = self.ctx;
        let terminator = (code == constant::C_STRING).then_some(0);
        let elements = record.rest().iter().copied().chain(terminator);
        let count = record.rest().len() + usize::from(terminator.is_some());
        let element = ty.member(ctx, 0).filter(|_| ty.as_struct(ctx).is_none());
        let element = element.filter(|_| ty.member_count(ctx) == Some(count as u64));
        let element = element.ok_or_else(|| fault!("{count} elements do not make a `{}`", ty.display(ctx)))?;
        if element == Type::I8 && !ty.is_vector(ctx) {
            return Ok(ctx.constant(ty, ConstKind::Bytes(elements.map(|byte| byte as u8).collect())));
        }
        let members = elements.map(|bits| self.scalar(element, bits)).collect::<Result<SmallVec<[Const; 16]>>>()?;
        Ok(self.aggregate(ty, &members))
    }

    /// Since LLVM 20, a vector with one number in every lane is written as a `splat`.
    pub(super) fn is_splat(&self, ty: Type, lane: Const) -> bool {
        let is_number = matches!(lane.kind(self.ctx), ConstKind::Int(_) | ConstKind::Float(_));
        self.tables.release >= 20 && is_number && ty.is_vector(self.ctx)
    }

    pub(super) fn aggregate(&self, ty: Type, members: &[Const]) -> Const {
        match members {
            [first, rest @ ..] if self.is_splat(ty, *first) && rest.iter().all(|member| member == first) => {
                self.ctx.const_splat(ty, *first)
            }
            _ => self.ctx.const_aggregate(ty, members),
        }
    }
}
