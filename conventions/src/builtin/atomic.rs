//! OpenCL C's atomic functions: those of 1.x, which are relaxed, and those of C11.

use irtool_spirv::Op;

use super::declaration::Declaration;
use super::family::{Family, name_of, value_of};
use super::operation::Operation;
use super::parameter::{ANY, Access, ORDER, Parameters, SCOPE, SIGNED, UNSIGNED, list};
use crate::mangling::{ParamType, Primitive};

/// An atomic function. Its first argument points to the object.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Atomic {
    /// `atomic_init`, which is a plain store.
    Init,
    /// C11's compare-exchange. The expected value is in memory, where one that differs from it takes its place.
    CompareExchange {
        /// Whether it may fail though the values are equal.
        is_weak: bool,
    },
    /// One that is one instruction.
    Single {
        /// The instruction.
        op: Op,
        /// Whether it is C11's, which may state an order and a scope after its [values](Self::values).
        is_c11: bool,
        /// Whether it subtracts a float, which the instruction can only add.
        negates: bool,
    },
}

const fn single(op: Op, is_c11: bool) -> Atomic {
    Atomic::Single { op, is_c11, negates: false }
}

/// The functions that are the same for every type, by what follows `atomic_`.
const FUNCTIONS: [(&str, Atomic); 11] = [
    ("init", Atomic::Init),
    ("compare_exchange_strong", Atomic::CompareExchange { is_weak: false }),
    ("compare_exchange_weak", Atomic::CompareExchange { is_weak: true }),
    ("inc", single(Op::AtomicIIncrement, false)),
    ("dec", single(Op::AtomicIDecrement, false)),
    ("cmpxchg", single(Op::AtomicCompareExchange, false)),
    ("load", single(Op::AtomicLoad, true)),
    ("store", single(Op::AtomicStore, true)),
    ("exchange", single(Op::AtomicExchange, true)),
    ("flag_test_and_set", single(Op::AtomicFlagTestAndSet, true)),
    ("flag_clear", single(Op::AtomicFlagClear, true)),
];

/// Each operator, which in C11 follows `fetch_`, and its opcodes for signed integers, unsigned integers and floats.
const OPERATORS: [(&str, [Op; 3]); 8] = [
    ("add", [Op::AtomicIAdd, Op::AtomicIAdd, Op::AtomicFAddEXT]),
    ("sub", [Op::AtomicISub, Op::AtomicISub, Op::AtomicFAddEXT]),
    ("min", [Op::AtomicSMin, Op::AtomicUMin, Op::AtomicFMinEXT]),
    ("max", [Op::AtomicSMax, Op::AtomicUMax, Op::AtomicFMaxEXT]),
    ("and", [Op::AtomicAnd; 3]),
    ("or", [Op::AtomicOr; 3]),
    ("xor", [Op::AtomicXor; 3]),
    ("xchg", [Op::AtomicExchange; 3]),
];

fn with_operator(operator: &str, op: Op, is_c11: bool) -> Atomic {
    Atomic::Single { op, is_c11, negates: op == Op::AtomicFAddEXT && operator == "sub" }
}

/// Each function that has an operator, with that operator.
fn operator_rows() -> impl Iterator<Item = (&'static str, Atomic)> {
    let rows = OPERATORS.into_iter().flat_map(|(operator, ops)| ops.map(|op| (operator, op)));
    rows.flat_map(|(operator, op)| [false, true].map(|is_c11| (operator, with_operator(operator, op, is_c11))))
}

impl Atomic {
    /// How many arguments follow the pointer, before any order and scope.
    pub fn values(self) -> usize {
        match self.op() {
            Op::AtomicCompareExchange => 2,
            Op::AtomicIIncrement | Op::AtomicIDecrement | Op::AtomicLoad => 0,
            Op::AtomicFlagTestAndSet | Op::AtomicFlagClear => 0,
            _ => 1,
        }
    }

    fn op(self) -> Op {
        match self {
            Self::Init => Op::Store,
            Self::CompareExchange { .. } => Op::AtomicCompareExchange,
            Self::Single { op, .. } => op,
        }
    }

    fn is_c11(self) -> bool {
        !matches!(self, Self::Single { is_c11: false, .. })
    }
}

impl Family for Atomic {
    fn recognize(declaration: &Declaration<'_>) -> Option<Self> {
        let name = declaration.opencl_name().filter(|_| declaration.is_pointer(0))?;
        let name = name.strip_prefix("atomic_").or_else(|| name.strip_prefix("atom_"))?;
        let name = name.strip_suffix("_explicit").unwrap_or(name);
        value_of(&FUNCTIONS, name).or_else(|| {
            let fetched = name.strip_prefix("fetch_");
            let operator = fetched.unwrap_or(name);
            let ops = value_of(&OPERATORS, operator)?;
            let op = ops[if declaration.is_float(1) { 2 } else { usize::from(declaration.is_unsigned(0)) }];
            Some(with_operator(operator, op, fetched.is_some()))
        })
    }

    fn rows() -> Vec<Self> {
        let mut rows = FUNCTIONS.map(|row| row.1).to_vec();
        for (_, row) in operator_rows() {
            if !rows.contains(&row) {
                rows.push(row);
            }
        }
        rows
    }

    fn name(&self, args: &[ParamType], _: &ParamType) -> Option<String> {
        let (fetch, name) = match name_of(&FUNCTIONS, *self) {
            Some(name) => ("", name),
            None => (if self.is_c11() { "fetch_" } else { "" }, operator_rows().find(|row| row.1 == *self)?.0),
        };
        // OpenCL 1.x has 64-bit atomics only under the names of its extensions.
        let is_wide = matches!(args.first()?.primitive(), Some(Primitive::Long | Primitive::ULong));
        let prefix = if is_wide && !self.is_c11() { "atom" } else { "atomic" };
        let suffix = if args.len() > 1 + self.values() { "_explicit" } else { "" };
        Some(format!("{prefix}_{fetch}{name}{suffix}"))
    }

    fn operation(&self) -> Operation {
        Operation::Core(self.op())
    }

    fn parameters(&self, _: usize) -> Parameters {
        let (value, access) = match self.op() {
            Op::AtomicUMin | Op::AtomicUMax => (UNSIGNED, Access::ReadWrite),
            Op::AtomicSMin | Op::AtomicSMax | Op::AtomicFlagTestAndSet => (SIGNED, Access::ReadWrite),
            Op::AtomicFlagClear => (SIGNED, Access::Write),
            Op::AtomicLoad => (ANY, Access::Read),
            Op::AtomicStore | Op::Store => (ANY, Access::Write),
            _ => (ANY, Access::ReadWrite),
        };
        let object = value.accessed(access);
        match self {
            Self::CompareExchange { .. } => list(&[object.atomic(), object, value, ORDER, ORDER], SCOPE),
            _ if !self.is_c11() => list(&[object.volatile()], value),
            _ if self.values() == 0 => list(&[object.atomic(), ORDER], SCOPE),
            _ => list(&[object.atomic(), value, ORDER], SCOPE),
        }
    }
}
