//! The record of each instruction, but for calls.

use irtool_ir::{Access, Flags, Indices, Op, Type, Value};
use smallvec::SmallVec;

use super::expression::{binary, compare};
use super::function::{FunctionReader, Operation};
use super::{address_space, alignment, look_up};
use crate::codes::function::*;
use crate::codes::{ALLOCA_HAS_TYPE, CASTS, ORDERINGS, RMW_OPS, flag_bits, read_flags, read_signed};
use crate::error::{Result, ensure, fault};
use crate::stream::Record;

impl From<Op> for Operation {
    #[inline]
    fn from(op: Op) -> Self {
        Self { op, flags: Flags::empty(), stated: Type::VOID }
    }
}

/// An operation whose record may end with its flags.
#[inline(always)]
fn flagged(op: Op, stated: Type, mut record: Record<'_>) -> Operation {
    let flags = record.optional().map_or(Flags::empty(), |bits| read_flags(flag_bits(op), bits));
    Operation { op, flags, stated }
}

#[inline]
fn flag(word: u64, flag: Flags) -> Flags {
    if word != 0 { flag } else { Flags::empty() }
}

/// Taking operands.
impl FunctionReader<'_> {
    #[inline(always)]
    pub(super) fn push(&mut self, value: Value, ty: Type) -> Type {
        self.operands.push(value);
        self.operand_types.push(ty);
        ty
    }

    /// The value with this number, which has type `ty` if it comes later.
    #[inline(always)]
    fn numbered(&mut self, id: u32, ty: Type) -> Result<Type> {
        match self.values.get(id.into()) {
            Some(found) => Ok(self.push(found.value, found.ty)),
            None => self.placeholder(id, Some(ty)).map(|value| self.push(value, ty)),
        }
    }

    /// An operand whose type follows from others.
    #[inline(always)]
    pub(super) fn operand(&mut self, record: &mut Record<'_>, ty: Type) -> Result<Type> {
        self.numbered(self.number_at(record.next()?), ty)
    }

    /// An operand whose type is written after it if it comes later.
    #[inline(always)]
    pub(super) fn typed_operand(&mut self, record: &mut Record<'_>) -> Result<Type> {
        let id = self.number_at(record.next()?);
        match self.values.get(id.into()) {
            Some(found) => Ok(self.push(found.value, found.ty)),
            None => self.numbered(id, self.tables.ty(record.next()?)?),
        }
    }

    #[inline]
    pub(super) fn label(&mut self, index: u64) -> Result<()> {
        self.push(self.block(index)?, Type::LABEL);
        Ok(())
    }

    pub(super) fn labels(&mut self, indices: &[u64]) -> Result<()> {
        indices.iter().try_for_each(|&index| self.label(index))
    }

    /// Moves the last operand to the front.
    #[inline]
    fn last_to_front(&mut self) {
        self.operands.rotate_right(1);
        self.operand_types.rotate_right(1);
    }
}

impl FunctionReader<'_> {
    #[inline(always)]
    pub(super) fn operation(&mut self, code: u32, mut record: Record<'_>) -> Result<Operation> {
        let record = &mut record;
        Ok(match code {
            LOAD | ATOMIC_LOAD => {
                self.typed_operand(record)?;
                let stated = self.tables.ty(record.next()?)?;
                let (access, flags) = self.access(record, code == ATOMIC_LOAD)?;
                Operation { op: Op::Load(access), flags, stated }
            }
            STORE | ATOMIC_STORE => {
                self.typed_operand(record)?;
                self.typed_operand(record)?;
                self.operands.swap(0, 1);
                self.operand_types.swap(0, 1);
                let (access, flags) = self.access(record, code == ATOMIC_STORE)?;
                Operation { flags, ..Op::Store(access).into() }
            }
            BINARY | COMPARE => {
                let ty = self.typed_operand(record)?;
                self.operand(record, ty)?;
                let op = if code == BINARY { binary(self.ctx, record.next()?, ty) } else { compare(record.next()?) };
                flagged(op?, Type::VOID, *record)
            }
            CAST => {
                self.typed_operand(record)?;
                let [ty, op] = record.array()?;
                flagged(Op::Cast(CASTS.read(op)?), self.tables.ty(ty)?, *record)
            }
            GEP => {
                let [flags, source] = record.array()?;
                while !record.is_empty() {
                    self.typed_operand(record)?;
                }
                let op = Op::Gep { source: self.tables.ty(source)? };
                Operation { flags: read_flags(flag_bits(op), flags), ..op.into() }
            }
            CALL | INVOKE | CALL_BR => self.call(code, record)?,
            BR => match *record.rest() {
                [destination] => self.label(destination).map(|()| Op::Br.into())?,
                _ => {
                    let destinations = record.array::<2>()?;
                    self.operand(record, Type::I1)?;
                    self.labels(&destinations).map(|()| Op::CondBr.into())?
                }
            },
            ALLOCA => self.alloca(record)?,
            PHI => {
                let ty = self.tables.ty(record.next()?)?;
                while let Ok([distance, block]) = record.array() {
                    self.numbered(self.number_at(read_signed(distance) as u64), ty)?;
                    self.label(block)?;
                }
                flagged(Op::Phi, ty, *record)
            }
            _ => self.rare_operation(code, record)?,
        })
    }

    #[inline(never)]
    fn rare_operation(&mut self, code: u32, record: &mut Record<'_>) -> Result<Operation> {
        let ctx = self.ctx;
        let op = match code {
            RET if record.is_empty() => Op::Ret,
            RET => self.typed_operand(record).map(|_| Op::Ret)?,
            RESUME => self.typed_operand(record).map(|_| Op::Resume)?,
            FREEZE => self.typed_operand(record).map(|_| Op::Freeze)?,
            UNREACHABLE => Op::Unreachable,
            UNARY => {
                self.typed_operand(record)?;
                ensure!(record.next()? == 0, "`fneg` is the only unary operation");
                return Ok(flagged(Op::FNeg, Type::VOID, *record));
            }
            SELECT => {
                let ty = self.typed_operand(record)?;
                self.operand(record, ty)?;
                self.typed_operand(record)?;
                self.last_to_front();
                return Ok(flagged(Op::Select, Type::VOID, *record));
            }
            EXTRACT_ELEMENT => {
                self.typed_operand(record)?;
                self.typed_operand(record).map(|_| Op::ExtractElement)?
            }
            INSERT_ELEMENT | SHUFFLE => {
                let ty = self.typed_operand(record)?;
                self.operand(record, if code == SHUFFLE { ty } else { ty.scalar(ctx) })?;
                self.typed_operand(record)?;
                if code == SHUFFLE { Op::ShuffleVector } else { Op::InsertElement }
            }
            EXTRACT_VALUE | INSERT_VALUE => {
                self.typed_operand(record)?;
                if code == INSERT_VALUE {
                    self.typed_operand(record)?;
                }
                let path = record.rest().iter().map(|&index| u32::try_from(index).unwrap_or(u32::MAX));
                let path = Indices::new(ctx, &path.collect::<SmallVec<[_; 4]>>());
                if code == INSERT_VALUE { Op::InsertValue(path) } else { Op::ExtractValue(path) }
            }
            SWITCH | INDIRECT_BR | VA_ARG => return self.after_type(code, record),
            FENCE => Op::Fence(self.atomic(Access::default(), record)?),
            CMPXCHG | RMW_7 | RMW => return self.read_modify_write(code, record),
            LANDING_PAD => {
                let [ty, is_cleanup, clauses] = record.array()?;
                for _ in 0..clauses {
                    record.next()?;
                    self.typed_operand(record)?;
                }
                return Ok(Operation {
                    op: Op::LandingPad,
                    flags: flag(is_cleanup, Flags::CLEANUP),
                    stated: self.tables.ty(ty)?,
                });
            }
            CLEANUP_RET..=CATCH_SWITCH => self.funclet(code, record)?,
            _ => return Err(fault!("{code} is not the code of an instruction")),
        };
        Ok(op.into())
    }

    /// The instructions whose records start with a type and an operand of it.
    fn after_type(&mut self, code: u32, record: &mut Record<'_>) -> Result<Operation> {
        let ty = self.tables.ty(record.next()?)?;
        self.operand(record, ty)?;
        match code {
            VA_ARG => Ok(Operation { stated: self.tables.ty(record.next()?)?, ..Op::VaArg.into() }),
            INDIRECT_BR => self.labels(record.rest()).map(|()| Op::IndirectBr.into()),
            _ => {
                self.label(record.next()?)?;
                while !record.is_empty() {
                    let [case, destination] = record.array()?;
                    self.numbered(case as u32, ty)?;
                    self.label(destination)?;
                }
                Ok(Op::Switch.into())
            }
        }
    }

    fn funclet(&mut self, code: u32, record: &mut Record<'_>) -> Result<Op> {
        self.operand(record, Type::TOKEN)?;
        match code {
            CLEANUP_RET => self.labels(record.rest()).map(|()| Op::CleanupRet),
            CATCH_RET => self.labels(record.rest()).map(|()| Op::CatchRet),
            CATCH_SWITCH => {
                let to_caller = record.next()? == record.rest().len() as u64;
                self.labels(record.rest()).map(|()| Op::CatchSwitch { to_caller })
            }
            _ => {
                (0..record.next()?).try_for_each(|_| self.typed_operand(record).map(drop))?;
                Ok(if code == CATCH_PAD { Op::CatchPad } else { Op::CleanupPad })
            }
        }
    }

    fn alloca(&mut self, record: &mut Record<'_>) -> Result<Operation> {
        let ctx = self.ctx;
        let [allocated, count_type, count, bits] = record.array()?;
        ensure!(bits & ALLOCA_HAS_TYPE != 0, "an `alloca` does not name its type");
        let count_type = self.numbered(count as u32, self.tables.ty(count_type)?)?;
        if count_type == Type::I32 && self.operands[0].as_const().and_then(|count| count.as_u64(ctx)) == Some(1) {
            self.operands.clear();
            self.operand_types.clear();
        }
        let allocated = self.tables.ty(allocated)?;
        let op = Op::Alloca { allocated, align: alignment(bits & 0x1f | (bits >> 8 & 7) << 5)? };
        let space = record.optional().map_or(Ok(self.tables.alloca_space), address_space)?;
        Ok(Operation { op, flags: read_flags(flag_bits(op), bits), stated: ctx.pointer_to(allocated, space) })
    }

    #[inline(always)]
    fn access(&self, record: &mut Record<'_>, is_atomic: bool) -> Result<(Access, Flags)> {
        let [align, is_volatile] = record.array()?;
        let access = Access::default().with_align(alignment(align)?);
        Ok((if is_atomic { self.atomic(access, record)? } else { access }, flag(is_volatile, Flags::VOLATILE)))
    }

    fn atomic(&self, access: Access, record: &mut Record<'_>) -> Result<Access> {
        let [ordering, scope] = record.array()?;
        let scope = look_up(&self.tables.sync_scopes, scope, "synchronisation scope")?;
        Ok(access.with_ordering(ORDERINGS.read(ordering)?).with_scope(scope))
    }

    fn read_modify_write(&mut self, code: u32, record: &mut Record<'_>) -> Result<Operation> {
        let pointer = self.typed_operand(record)?;
        let ty = match code {
            RMW_7 => self.operand(record, pointer.pointee(self.ctx).unwrap_or(Type::VOID))?,
            _ => self.typed_operand(record)?,
        };
        let op =
            if code == CMPXCHG { self.operand(record, ty).map(|_| None)? } else { Some(RMW_OPS.read(record.next()?)?) };
        let mut flags = flag(record.next()?, Flags::VOLATILE);
        let access = self.atomic(Access::default(), record)?;
        let op = match op {
            Some(op) => Op::AtomicRmw(op, access.with_align(alignment(record.or_zero())?)),
            None => {
                let [failure, is_weak] = record.array()?;
                flags |= flag(is_weak, Flags::WEAK);
                Op::CmpXchg(access.with_align(alignment(record.or_zero())?), ORDERINGS.read(failure)?)
            }
        };
        Ok(Operation { flags, ..op.into() })
    }
}
