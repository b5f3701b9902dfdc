//! OpenCL C's atomic functions: those of 1.x, which are relaxed, and those of C11.

use irtool_ir::views::Call;
use irtool_ir::{Type, Value};
use irtool_spirv::{Id, MemorySemantics, Op, Scope, StorageClass};

use super::memory_model::Word;
use super::{Arg, Declaration, Lowering, arguments, bad_call, lowering};
use crate::body::{covering, memory_of};
use crate::error::Result;
use crate::translator::Translator;

/// Each operation, and its opcodes for signed integers, unsigned integers and floats.
const OPERATIONS: [(&str, [Op; 3]); 8] = [
    ("add", [Op::AtomicIAdd, Op::AtomicIAdd, Op::AtomicFAddEXT]),
    ("sub", [Op::AtomicISub, Op::AtomicISub, Op::AtomicFAddEXT]),
    ("min", [Op::AtomicSMin, Op::AtomicUMin, Op::AtomicFMinEXT]),
    ("max", [Op::AtomicSMax, Op::AtomicUMax, Op::AtomicFMaxEXT]),
    ("and", [Op::AtomicAnd; 3]),
    ("or", [Op::AtomicOr; 3]),
    ("xor", [Op::AtomicXor; 3]),
    ("xchg", [Op::AtomicExchange; 3]),
];

/// How an atomic function is called.
#[derive(Clone, Copy)]
struct Form {
    op: Op,
    /// How many arguments follow the pointer, before any order and scope.
    values: usize,
    is_c11: bool,
    negates: bool,
}

pub(super) fn recognise(declaration: &Declaration<'_>) -> Option<Lowering> {
    let name = declaration.opencl_name().filter(|_| declaration.is_pointer(0))?;
    let name = name.strip_prefix("atomic_").or_else(|| name.strip_prefix("atom_"))?;
    let name = name.strip_suffix("_explicit").unwrap_or(name);
    let (op, values, is_c11) = match name {
        "init" => return lowering(|t, call| t.atomic_init(call).map(|()| None)),
        "compare_exchange_strong" | "compare_exchange_weak" => {
            return lowering(|t, call| t.c11_compare_exchange(call).map(Some));
        }
        "inc" => (Op::AtomicIIncrement, 0, false),
        "dec" => (Op::AtomicIDecrement, 0, false),
        "cmpxchg" => (Op::AtomicCompareExchange, 2, false),
        "load" => (Op::AtomicLoad, 0, true),
        "store" => (Op::AtomicStore, 1, true),
        "exchange" => (Op::AtomicExchange, 1, true),
        "flag_test_and_set" => (Op::AtomicFlagTestAndSet, 0, true),
        "flag_clear" => (Op::AtomicFlagClear, 0, true),
        _ => {
            let fetched = name.strip_prefix("fetch_");
            let ops = OPERATIONS.iter().find(|row| row.0 == fetched.unwrap_or(name))?.1;
            (
                ops[if declaration.is_float(1) { 2 } else { usize::from(declaration.is_unsigned(0)) }],
                1,
                fetched.is_some(),
            )
        }
    };
    let form = Form { op, values, is_c11, negates: op == Op::AtomicFAddEXT && name.ends_with("sub") };
    lowering(move |t, call| t.atomic_function(call, form))
}

impl Translator<'_> {
    fn atomic_function(&mut self, call: Call<'_>, form: Form) -> Result<Option<Id>> {
        let [pointer] = arguments(call)?;
        let (values, rest) = call.args()[1..].split_at_checked(form.values).ok_or_else(|| bad_call(call))?;
        let class = self.class_of_pointer(call, pointer)?;
        let (scope, semantics) = if form.is_c11 {
            let order = self.c11_order(rest.first(), form.op)?;
            (self.memory_scope(rest.get(1), Scope::Device)?, self.union(order, Word::Known(memory_of(class).0))?)
        } else {
            let scope = if class == StorageClass::Workgroup { Scope::Workgroup } else { Scope::Device };
            (Word::Known(scope.0), Word::Known(0))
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

    fn class_of_pointer(&self, call: Call<'_>, pointer: Value) -> Result<StorageClass> {
        self.storage_class(self.ir_type_of(pointer).address_space(self.ctx).ok_or_else(|| bad_call(call))?)
    }

    /// The order of `op`, without the half that it cannot have: a load has nothing to release.
    fn c11_order(&mut self, order: Option<&Value>, op: Op) -> Result<Word> {
        use MemorySemantics as S;
        Ok(match self.memory_order(order, S::SequentiallyConsistent)? {
            Word::Known(bits) => Word::Known(match (op, MemorySemantics(bits)) {
                (Op::AtomicLoad, S::Release) | (Op::AtomicStore | Op::AtomicFlagClear, S::Acquire) => 0,
                (Op::AtomicLoad, S::AcquireRelease) => S::Acquire.0,
                (Op::AtomicStore | Op::AtomicFlagClear, S::AcquireRelease) => S::Release.0,
                _ => bits,
            }),
            computed => computed,
        })
    }

    fn atomic_init(&mut self, call: Call<'_>) -> Result<()> {
        let [pointer, value] = arguments(call)?;
        let value = self.value(value)?;
        let pointer = self.pointer_as(pointer, self.type_of(value))?;
        self.out.store(pointer, value, ());
        Ok(())
    }

    /// The expected value is in memory, and the value that was found takes its place. Floats are compared by their bits.
    fn c11_compare_exchange(&mut self, call: Call<'_>) -> Result<Id> {
        let [pointer, expected, new] = arguments(call)?;
        let (rest, class) = (&call.args()[3..], self.class_of_pointer(call, pointer)?);
        let width = self.ir_type_of(new).size_in_bits(self.ctx).ok_or_else(|| bad_call(call))?;
        let ty = self.ty(self.ctx.int_type(width.min(Type::MAX_INT_WIDTH.into()) as u32))?;
        let mut new = self.value(new)?;
        if self.type_of(new) != ty {
            new = self.out.bitcast(ty, new);
        }
        let (pointer, slot) = (self.pointer_as(pointer, ty)?, self.pointer_as(expected, ty)?);
        let (failure, memory) = (self.c11_order(rest.get(1), Op::AtomicLoad)?, Word::Known(memory_of(class).0));
        let success = match (self.c11_order(rest.first(), Op::AtomicCompareExchange)?, failure) {
            (Word::Known(success), Word::Known(failure)) => {
                Word::Known(covering(MemorySemantics(success), MemorySemantics(failure)).0)
            }
            (success, _) => success,
        };
        let words = [
            self.memory_scope(rest.get(2), Scope::Device)?,
            self.union(success, memory)?,
            self.union(failure, memory)?,
        ];
        let [scope, equal, unequal] = words.map(|word| self.arg(word.into()));
        let expected = self.out.load(ty, slot, ());
        let old = self.out.atomic_compare_exchange(ty, pointer, scope?, equal?, unequal?, new, expected);
        self.out.store(slot, old, ());
        let (bool, result) = (self.out.type_bool(), self.ty(call.ty())?);
        let is_exchanged = self.out.i_equal(bool, old, expected);
        self.coerce(is_exchanged, result)
    }
}
