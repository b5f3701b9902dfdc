//! `expand-atomics`: what has no opcode becomes a `cmpxchg` loop, on a whole word if the value is narrower.
//! OpenCL has no atomics on private memory, which no other work-item can see: there the accesses are plain.

use irtool_ir::{
    Access, Align, AtomicOrdering, BinaryOp, CastOp, FloatPredicate, GlobalId, Intrinsic, Module, Op, RmwOp, Type,
    Value,
};
use rustc_hash::FxHashSet;

use super::intrinsics::apply;
use super::padding::pad_variables;
use super::{Steps, needing, remove_unused, rewrite_each, struct_result};
use crate::emit::{Address, Emit, Old};
use crate::error::Result;
use crate::rules::{Rules, WORD_BYTES};

pub(super) fn run(module: &mut Module, rules: &Rules, functions: &[GlobalId]) -> Result<()> {
    // The address spaces in which a word is accessed for a part of it.
    let mut spaces = FxHashSet::default();
    for &id in functions {
        let mut editor = module.edit(id);
        let (ctx, first_new) = (editor.context(), editor.inst_capacity());
        for old in needing(&editor, rules, Steps::ATOMICS).into_iter().map(|inst| Old::of(&editor, inst)) {
            let bits = value_type(&old, |value| editor.type_of(value)).size_in_bits(ctx);
            let is_narrow =
                bits.is_some_and(|bits| bits <= 16 && !rules.is_atomic_type(ctx, ctx.int_type(bits as u32)));
            let pointer = old.op.address_operand().map(|index| old.operands[index]);
            let pointer = pointer.filter(|&pointer| is_narrow && !Rules::is_private(editor.function(), pointer));
            spaces.extend(pointer.and_then(|pointer| editor.type_of(pointer).address_space(ctx)));
        }
        rewrite_each(&mut editor, rules, Steps::ATOMICS, rewrite)?;
        remove_unused(&mut editor, first_new);
    }
    pad_variables(module, &spaces)
}

/// The type of what an atomic operation reads or writes.
fn value_type(old: &Old, type_of: impl Fn(Value) -> Type) -> Type {
    match old.op {
        Op::Store(_) => type_of(old.operands[0]),
        Op::CmpXchg(..) => type_of(old.operands[1]),
        _ => old.ty,
    }
}

fn rewrite(e: &Emit<'_>, old: &Old) -> Option<Value> {
    let ty = value_type(old, |value| e.ty(value));
    let address = e.address(old)?;
    if e.with(|editor| Rules::is_private(editor.function(), address.pointer)) {
        return plain(e, old, ty, address);
    }
    in_cell(e, old, Cell::new(e, old, ty, address, |field| e.rules.is_atomic_type(e.ctx, field))?)
}

/// The same operation on an integer as wide as its value, in whatever memory that is.
pub(crate) fn on_integer(e: &Emit<'_>, old: &Old) -> Option<Value> {
    in_cell(e, old, Cell::new(e, old, value_type(old, |value| e.ty(value)), e.address(old)?, |_| true)?)
}

fn in_cell(e: &Emit<'_>, old: &Old, cell: Cell<'_, '_>) -> Option<Value> {
    let ty = cell.ty;
    // Poison must not spoil the rest of the word.
    let is_data = |&(index, _): &(usize, &Value)| !cell.is_whole() && Some(index) != old.op.address_operand();
    let mut operands = old.operands.clone();
    old.operands.iter().enumerate().filter(is_data).for_each(|(index, &value)| operands[index] = e.freeze(value));
    let operand = |index: usize| operands[index];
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
        Op::AtomicRmw(op @ (RmwOp::FMin | RmwOp::FMax), _)
            if e.rules.has_atomic(e.ctx, op, ty) && old.operands[1].as_const().is_none() =>
        {
            // Only a zero can tie with the other zero, so any other operand goes to the target's own instruction.
            let combine = combination(op)?;
            let value = if cell.is_whole() { e.freeze(operand(1)) } else { operand(1) };
            let is_zero = e.fcmp(FloatPredicate::Oeq, value, e.zero(ty));
            let has_zero = e.members(is_zero).into_iter().reduce(|a, b| e.or(a, b))?;
            let found = e.when(has_zero, || cell.update(|found| combine(e, found, value)), Some(e.zero(ty)));
            let native = || e.like(old, ty, &[operand(0), e.select(is_zero, e.float(ty, 1.0), value)]);
            e.when(e.not(has_zero), native, Some(found))
        }
        Op::AtomicRmw(op, _) => {
            let combine = combination(op)?;
            cell.update(|found| combine(e, found, operand(1)))
        }
        _ => return None,
    })
}

/// The same operation with plain accesses.
fn plain(e: &Emit<'_>, old: &Old, ty: Type, address: Address) -> Option<Value> {
    let operand = |index: usize| old.operands[index];
    Some(match old.op {
        Op::Store(_) => e.store(operand(0), address),
        Op::CmpXchg(..) => {
            let found = e.load(ty, address);
            let is_equal = e.eq(found, operand(1));
            e.store(e.select(is_equal, operand(2), found), address);
            struct_result(e, old, &[found, is_equal])
        }
        Op::AtomicRmw(op, _) => {
            let (combine, found) = (combination(op)?, e.load(ty, address));
            e.store(combine(e, found, operand(1)), address);
            found
        }
        _ => e.load(ty, address),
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
}

impl<'e, 'm> Cell<'e, 'm> {
    fn new(
        e: &'e Emit<'m>,
        old: &'e Old,
        ty: Type,
        address: Address,
        is_atomic: impl Fn(Type) -> bool,
    ) -> Option<Self> {
        let mut access = old.op.access()?.with_align(address.align);
        let field = e.ctx.int_type(ty.size_in_bits(e.ctx)?.try_into().ok()?);
        if !e.rules.is_legal(e.ctx, field) || ty.is_vector(e.ctx) && ty.scalar(e.ctx).is_pointer(e.ctx) {
            return None;
        }
        let (mut word, mut pointer, mut shift) = (field, address.pointer, e.zero(field));
        if !is_atomic(field) {
            // Only an aligned value is sure to lie within one word.
            let bytes = Some(WORD_BYTES).filter(|_| Some(address.align.bytes()) >= field.store_size(e.ctx))?;
            word = e.ctx.int_type(8 * bytes as u32);
            let offset = match address.align.bytes() >= bytes {
                true => e.zero(word),
                false => e.and(e.cast(CastOp::PtrToInt, pointer, word), bytes - 1),
            };
            pointer = e.advance(pointer, Type::I8, e.neg(offset));
            shift = e.mul(offset, 8);
            access = access.with_align(Align::new(bytes));
        }
        Some(Self { e, old, ty, field, word, pointer: e.pointer_to(word, pointer), shift, access })
    }

    /// Whether the target's own loads, stores and exchanges serve.
    fn is_whole(&self) -> bool {
        self.word == self.field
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
        let access = access.with_align(self.access.align());
        let flags = self.old.flags & irtool_ir::Flags::VOLATILE;
        self.e.build(|builder| builder.with_flags(flags).load_with(self.word, self.pointer, access))
    }

    /// Replaces the value by `change` of it in one atomic step, and gives what it was.
    fn update(&self, change: impl FnOnce(Value) -> Value) -> Value {
        use AtomicOrdering::*;
        let e = self.e;
        let first = self.load(self.access.with_ordering(Monotonic));
        let flags = self.old.flags & irtool_ir::Flags::VOLATILE;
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
