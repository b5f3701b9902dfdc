//! OpenCL C's atomic functions: those of 1.x, which are relaxed, and those of C11.

use irtool_conventions::builtin::Atomic;
use irtool_ir::views::Call;
use irtool_ir::{Op as IrOp, Type};
use irtool_spirv::{Id, MemorySemantics, Op, Scope, StorageClass};

use super::memory_model::Word;
use super::{Arg, arguments, bad_call};
use crate::error::Result;
use crate::function::FunctionWriter;

const RELAXED: MemorySemantics = MemorySemantics(0);

/// How an atomic function is called.
#[derive(Clone, Copy)]
struct Form {
    op: Op,
    /// How many arguments follow the pointer, before any order and scope.
    values: usize,
    is_c11: bool,
    negates: bool,
}

pub(super) fn lower(t: &mut FunctionWriter<'_>, call: Call<'_>, atomic: Atomic) -> Result<Option<Id>> {
    match atomic {
        Atomic::Init => t.atomic_init(call).map(|()| None),
        Atomic::CompareExchange { .. } => t.c11_compare_exchange(call).map(Some),
        Atomic::Single { op, is_c11, negates } => {
            t.atomic_function(call, Form { op, values: atomic.values(), is_c11, negates })
        }
    }
}

impl FunctionWriter<'_> {
    fn atomic_function(&mut self, call: Call<'_>, form: Form) -> Result<Option<Id>> {
        let [pointer] = arguments(call)?;
        let (values, rest) = call.args()[1..].split_at_checked(form.values).ok_or_else(|| bad_call(call))?;
        let (scope, semantics) = match form.is_c11 {
            true => (self.atomic_scope(rest.get(1))?, self.atomic_order(form.op, rest.first(), RELAXED)?),
            // The only scope and order that OpenCL 1.2 allows.
            false => (Word::Known(Scope::Device.0), Word::Known(RELAXED.0)),
        };
        let head = [Arg::Value(pointer), scope.into(), semantics.into()];
        let tail: &[Arg] = match *values {
            [expected, new] => &[semantics.into(), Arg::Value(new), Arg::Value(expected)],
            [value] if form.negates => &[Arg::Id(self.unary(Op::FNegate, call.ty(), value)?)],
            [value] => &[Arg::Value(value)],
            _ => &[],
        };
        self.instruction_for(call, form.op, head.into_iter().chain(tail.iter().copied()))
    }

    fn atomic_init(&mut self, call: Call<'_>) -> Result<()> {
        let [pointer, value] = arguments(call)?;
        let value = self.value(value)?;
        let pointer = self.emit.pointer_as(pointer, self.type_of(value))?;
        self.out.store(pointer, value, ());
        Ok(())
    }

    /// The expected value is in memory, and one that differs from it takes its place. Floats are compared by their bits.
    fn c11_compare_exchange(&mut self, call: Call<'_>) -> Result<Id> {
        let [pointer, expected, new] = arguments(call)?;
        let (rest, object) = (&call.args()[3..], self.strip_casts(expected));
        let width = self.ir_type_of(new).size_in_bits(self.ctx).ok_or_else(|| bad_call(call))?;
        let ty = self.emit.ty(self.ctx.int_type(width.min(Type::MAX_INT_WIDTH.into()) as u32))?;
        let mut new = self.value(new)?;
        if self.type_of(new) != ty {
            new = self.out.bitcast(ty, new);
        }
        let (pointer, slot) = (self.pointer_as(pointer, ty)?, self.pointer_as(expected, ty)?);
        let least = self.known_failure_order(rest.get(1)).unwrap_or(RELAXED);
        let words = [
            self.atomic_scope(rest.get(2))?,
            self.atomic_order(Op::AtomicCompareExchange, rest.first(), least)?,
            self.atomic_order(Op::AtomicLoad, rest.get(1), RELAXED)?,
        ];
        let [scope, equal, unequal] = words.map(|word| self.arg(word.into()));
        let expected = self.out.load(ty, slot, ());
        let old = self.out.atomic_compare_exchange(ty, pointer, scope?, equal?, unequal?, new, expected);
        let (bool, result) = (self.out.type_bool(), self.ty(call.ty())?);
        let is_exchanged = self.out.i_equal(bool, old, expected);
        // Only in private memory can nothing tell that a value was written over itself.
        if self.class_of_value(slot)? == StorageClass::Function
            || matches!(self.operation_of(object), Some(IrOp::Alloca { .. }))
        {
            self.out.store(slot, old, ());
        } else {
            let (failed, rest) = (self.out.id(), self.out.id());
            self.out.branch_conditional(is_exchanged, rest, failed, &[]);
            self.out.begin_block(failed);
            self.out.store(slot, old, ());
            self.out.branch(rest);
            self.out.begin_block(rest);
        }
        self.coerce(is_exchanged, result)
    }
}
