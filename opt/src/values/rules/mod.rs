//! The rewrite rules of `peepholes.rules`, as the tables that the build makes of them.
//!
//! The rules of each operation lie together. Each has the heads of its operands, so most are passed over by comparing
//! three bytes.

mod matcher;

use irtool_ir::{BinaryOp, CastOp, Flags, FloatPredicate, IntPredicate, Intrinsic};

pub(super) use matcher::Match;

pub use super::operation::Operation;

include!(concat!(env!("OUT_DIR"), "/tables.rs"));

/// What a term of a rule is.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    /// Any value, with its number in the rule.
    Variable(u8),
    /// An integer constant that is the same in each lane, with its number.
    Constant(u8),
    /// Its operand, which the variable of this number stands for.
    Named(u8),
    /// This number, wrapped to the type.
    Int(i8),
    /// This float.
    Float(f32),
    /// The least signed number.
    SignedMin,
    /// The number of bits of its operand.
    Width,
    /// `poison`
    Poison,
    /// An operation on its operands.
    Apply(Operation),
}

/// A part of a rule.
#[derive(Debug)]
pub struct Term {
    /// What it is.
    pub kind: Kind,
    /// The terms of one class have one type.
    pub class: u8,
    /// Whether it is computed when the rule is applied.
    pub is_constant: bool,
    /// The flags that a pattern asks for, or a result has.
    pub flags: Flags,
    operands: [u16; 3],
    arity: u8,
}

/// The types that a class may be, or have in its lanes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Domain {
    /// `i1`
    Bool,
    /// Integers.
    Int,
    /// Floats.
    Float,
    /// Any: its values are only compared, or only chosen among.
    Any,
}

/// One rule, in one order of its commutative operands.
#[derive(Debug)]
pub struct Rule {
    heads: [u8; 3],
    pattern: u16,
    result: u16,
    condition: Option<u16>,
    /// How many instructions the result has.
    size: u8,
    /// The domain of each class.
    pub domains: [Domain; 4],
    /// Its line in `peepholes.rules`.
    pub line: u16,
}

impl Term {
    /// Its operands.
    pub fn operands(&self) -> impl Iterator<Item = &'static Term> {
        self.operands[..self.arity.into()].iter().map(|&index| &TERMS[usize::from(index)])
    }

    /// Its two sides, if it is `a && b`.
    pub fn as_conjunction(&self) -> Option<[&'static Term; 2]> {
        let [a, b, otherwise] = self.operands.map(|index| &TERMS[usize::from(index)]);
        (self.kind == Kind::Apply(Operation::Select) && otherwise.kind == Kind::Int(0)).then_some([a, b])
    }
}

impl Rule {
    /// Every rule.
    pub fn all() -> &'static [Self] {
        &RULES
    }

    fn of(operation: Operation) -> &'static [Self] {
        let head = usize::from(head(operation));
        &RULES[STARTS[head].into()..STARTS[head + 1].into()]
    }

    /// What it replaces.
    pub fn pattern(&self) -> &'static Term {
        &TERMS[usize::from(self.pattern)]
    }

    /// What it puts in its place.
    pub fn result(&self) -> &'static Term {
        &TERMS[usize::from(self.result)]
    }

    /// What must be known to hold.
    pub fn condition(&self) -> Option<&'static Term> {
        self.condition.map(|index| &TERMS[usize::from(index)])
    }
}
