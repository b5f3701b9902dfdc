//! `expand-atomics`: what has no opcode becomes a `cmpxchg` loop, on a whole word if the value is narrower.

use irtool_ir::{Access, Align, AtomicOrdering, BinaryOp, CastOp, Intrinsic, Op, RmwOp, Type, Value};

use super::intrinsics::apply;
use super::struct_result;
use crate::legalize::emit::{Emit, Old};

/// The width of the narrowest atomic operation that every target has.
const WORD: u32 = 32;

pub(super) fn rewrite(e: &Emit<'_>, old: &Old) -> Option<Value> {
    let operand = |index: usize| old.operands[index];
    let ty = match old.op {
        Op::Store(_) => e.ty(operand(0)),
        Op::CmpXchg(..) => e.ty(operand(1)),
        _ => old.ty,
    };
    let cell = Cell::new(e, old, ty)?;
    Some(match old.op {
        Op::Load(access) => cell.value(cell.load(access)),
        Op::Store(_) if cell.is_whole() => {
            let bits = cell.bits(operand(0));
            e.build(|builder| builder.with_flags(old.flags).store_with(bits, cell.pointer, cell.access))
        }
        Op::AtomicRmw(RmwOp::Xchg, _) if cell.is_whole() => {
            cell.value(e.like(old, cell.word, &[cell.pointer, cell.bits(operand(1))]))
        }
        Op::CmpXchg(..) if cell.is_whole() => {
            let pair = e.like(old, cell.word, &[cell.pointer, cell.bits(operand(1)), cell.bits(operand(2))]);
            struct_result(e, old, &[cell.value(e.member(pair, 0)), e.member(pair, 1)])
        }
        Op::Store(_) => cell.update(|_| operand(0)),
        Op::CmpXchg(..) => {
            let found = cell.update(|found| e.select(e.eq(found, operand(1)), operand(2), found));
            struct_result(e, old, &[found, e.eq(found, operand(1))])
        }
        Op::AtomicRmw(op, _) => {
            let combine = combination(op)?;
            cell.update(|found| combine(e, found, operand(1)))
        }
        _ => return None,
    })
}

/// What `atomicrmw` stores, from what it finds and its operand.
fn combination(op: RmwOp) -> Option<fn(&Emit<'_>, Value, Value) -> Value> {
    Some(match op {
        RmwOp::Xchg => |_, _, b| b,
        RmwOp::Add => |e, a, b| e.add(a, b),
        RmwOp::Sub => |e, a, b| e.sub(a, b),
        RmwOp::And => |e, a, b| e.and(a, b),
        RmwOp::Nand => |e, a, b| e.not(e.and(a, b)),
        RmwOp::Or => |e, a, b| e.or(a, b),
        RmwOp::Xor => |e, a, b| e.xor(a, b),
        RmwOp::Max => |e, a, b| apply(e, Intrinsic::Smax, &[a, b]),
        RmwOp::Min => |e, a, b| apply(e, Intrinsic::Smin, &[a, b]),
        RmwOp::UMax => |e, a, b| apply(e, Intrinsic::Umax, &[a, b]),
        RmwOp::UMin => |e, a, b| apply(e, Intrinsic::Umin, &[a, b]),
        RmwOp::UIncWrap => |e, a, b| e.select(e.uge(a, b), e.zero(e.ty(a)), e.add(a, 1)),
        RmwOp::UDecWrap => |e, a, b| e.select(e.or(e.eq(a, 0), e.ugt(a, b)), b, e.sub(a, 1)),
        RmwOp::USubCond => |e, a, b| e.select(e.uge(a, b), e.sub(a, b), a),
        RmwOp::USubSat => |e, a, b| apply(e, Intrinsic::UsubSat, &[a, b]),
        RmwOp::FAdd => |e, a, b| e.binary(BinaryOp::FAdd, a, b),
        RmwOp::FSub => |e, a, b| e.binary(BinaryOp::FSub, a, b),
        RmwOp::FMax => |e, a, b| apply(e, Intrinsic::Maxnum, &[a, b]),
        RmwOp::FMin => |e, a, b| apply(e, Intrinsic::Minnum, &[a, b]),
        RmwOp::FMaximum => |e, a, b| apply(e, Intrinsic::Maximum, &[a, b]),
        RmwOp::FMinimum => |e, a, b| apply(e, Intrinsic::Minimum, &[a, b]),
        RmwOp::FMaximumNum => |e, a, b| apply(e, Intrinsic::Maximumnum, &[a, b]),
        RmwOp::FMinimumNum => |e, a, b| apply(e, Intrinsic::Minimumnum, &[a, b]),
        _ => return None,
    })
}

/// The integer in memory that holds the value of an atomic operation.
struct Cell<'e, 'm> {
    e: &'e Emit<'m>,
    old: &'e Old,
    ty: Type,
    /// The integer type as wide as the value.
    field: Type,
    word: Type,
    pointer: Value,
    /// The position of the value in the word.
    shift: Value,
    access: Access,
    /// Whether no other work-item can see it, and it is too narrow for the target: it is then accessed plainly.
    is_private: bool,
}

impl<'e, 'm> Cell<'e, 'm> {
    fn new(e: &'e Emit<'m>, old: &'e Old, ty: Type) -> Option<Self> {
        let address = e.address(old)?;
        let mut access = old.op.access()?.with_align(address.align);
        let field = e.ctx.int_type(ty.size_in_bits(e.ctx)?.try_into().ok()?);
        if !e.rules.is_legal(e.ctx, field) || ty.is_vector(e.ctx) && ty.scalar(e.ctx).is_pointer(e.ctx) {
            return None;
        }
        let is_narrow = !e.rules.is_atomic_type(e.ctx, field);
        let space = e.ty(address.pointer).address_space(e.ctx)?;
        let is_private = is_narrow && space == e.ctx.data_layout().alloca_space();
        let (mut word, mut pointer, mut shift) = (field, address.pointer, e.zero(field));
        if is_narrow && !is_private {
            // Only an aligned value is sure to lie within one word.
            let bytes = Some(u64::from(WORD / 8)).filter(|_| Some(address.align.bytes()) >= field.store_size(e.ctx))?;
            word = e.ctx.int_type(WORD);
            let offset = match address.align.bytes() >= bytes {
                true => e.zero(word),
                false => e.and(e.cast(CastOp::PtrToInt, pointer, word), bytes - 1),
            };
            pointer = e.advance(pointer, Type::I8, e.neg(offset));
            shift = e.mul(offset, 8);
            access = access.with_align(Align::new(bytes));
        }
        Some(Self { e, old, ty, field, word, pointer: e.pointer_to(word, pointer), shift, access, is_private })
    }

    /// Whether the target's own loads, stores and exchanges serve.
    fn is_whole(&self) -> bool {
        self.word == self.field && !self.is_private
    }

    /// A value at its place in a word of zeros.
    fn bits(&self, value: Value) -> Value {
        let e = self.e;
        let op = if self.ty.is_pointer(e.ctx) { CastOp::PtrToInt } else { CastOp::BitCast };
        e.shl(e.resize(e.cast(op, value, self.field), e.type_width(self.word)), self.shift)
    }

    /// The value in a word.
    fn value(&self, word: Value) -> Value {
        let e = self.e;
        let op = if self.ty.is_pointer(e.ctx) { CastOp::IntToPtr } else { CastOp::BitCast };
        e.cast(op, e.resize(e.lshr(word, self.shift), e.type_width(self.field)), self.ty)
    }

    fn load(&self, access: Access) -> Value {
        let access = if self.is_private { Access::default() } else { access }.with_align(self.access.align());
        let flags = self.old.flags & irtool_ir::Flags::VOLATILE;
        self.e.build(|builder| builder.with_flags(flags).load_with(self.word, self.pointer, access))
    }

    /// Replaces the value by `change` of it in one atomic step, and gives what it was.
    fn update(&self, change: impl FnOnce(Value) -> Value) -> Value {
        use AtomicOrdering::*;
        let e = self.e;
        let first = self.load(self.access.with_ordering(Monotonic));
        let flags = self.old.flags & irtool_ir::Flags::VOLATILE;
        if self.is_private {
            let (found, access) = (self.value(first), Access::default().with_align(self.access.align()));
            let new = self.bits(change(found));
            e.build(|builder| builder.with_flags(flags).store_with(new, self.pointer, access));
            return found;
        }
        // A comparison that fails now goes through the same exchange as one that holds, so that takes both orderings.
        let failure = if let Op::CmpXchg(_, failure) = self.old.op { failure } else { Monotonic };
        let ordering = match (self.access.ordering().unwrap_or(Monotonic), failure) {
            (Release, Acquire) => AcqRel,
            (success, failure) => success.max(failure),
        };
        let access = self.access.with_ordering(ordering);
        let others = e.not(e.shl(e.low_bits(e.int(self.word, -1), e.type_width(self.field)), self.shift));
        let [found] = e.until([first], |[expected]| {
            let new = e.or(self.bits(change(self.value(expected))), e.and(expected, others));
            let pair =
                e.build(|builder| builder.with_flags(flags).cmpxchg(self.pointer, expected, new, access, Monotonic));
            ([e.member(pair, 0)], e.member(pair, 1))
        });
        self.value(found)
    }
}
