//! A pointer as a sum: a base, a constant, and multiples of integers.
//!
//! It looks into an extended index only where flags promise that the index does not wrap. If one does, the pointer is
//! poison, and no access is made with it.

use irtool_ir::{BinaryOp, CastOp, Flags, Function, GepStep, Op, Operator, Value};
use smallvec::SmallVec;

use super::object::index_width;

/// How many operations of an index are looked into.
const MAX_DEPTH: u32 = 4;
/// No more is looked into once there are this many terms.
const MAX_TERMS: usize = 8;

/// How an integer is brought to the width of an index.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Extension {
    /// It is at least that wide.
    None,
    Sign,
    Zero,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Term {
    value: Value,
    extension: Extension,
    scale: i64,
}

/// A pointer as a sum. Two that are equal are the same address, wherever the values in them are the same.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Address {
    base: Value,
    /// The bits in which it is counted. The offset and the scales are sign-extended from there.
    width: u32,
    offset: i64,
    /// Sorted, and none with a scale of zero.
    terms: SmallVec<[Term; 2]>,
}

impl Address {
    /// Takes a pointer apart.
    pub fn of(function: Function<'_>, pointer: Value) -> Self {
        let mut address =
            Self { base: pointer, width: index_width(function, pointer), offset: 0, terms: SmallVec::new() };
        address.add_steps(function);
        address
    }

    /// The pointer under the offsets.
    pub fn base(&self) -> Value {
        self.base
    }

    /// The values that it is computed from, the base first.
    pub fn inputs(&self) -> impl Iterator<Item = Value> {
        std::iter::once(self.base).chain(self.terms.iter().map(|term| term.value))
    }

    /// The same sum of other inputs, such as those that phis have on one edge.
    #[must_use]
    pub fn with_inputs(&self, function: Function<'_>, input: impl Fn(Value) -> Value) -> Self {
        let mut address = Self { base: input(self.base), terms: SmallVec::new(), ..*self };
        for term in &self.terms {
            address.add(function, Term { value: input(term.value), ..*term }, 0);
        }
        address.add_steps(function);
        address
    }

    /// The address so many bytes further.
    #[must_use]
    pub fn plus(mut self, bytes: i64) -> Self {
        self.offset = self.wrap(self.offset.wrapping_add(bytes));
        self
    }

    /// The bytes from it to another, if they are constant.
    pub fn distance_to(&self, other: &Self) -> Option<i64> {
        (self.base == other.base && self.terms == other.terms)
            .then(|| self.wrap(other.offset.wrapping_sub(self.offset)))
    }

    /// Whether `size` bytes here and `other_size` at another address with the same base are apart, whatever the inputs.
    pub(super) fn is_apart(&self, size: u64, other: &Self, other_size: u64) -> bool {
        let scale_in = |address: &Self, term: &Term| {
            let same = address.terms.iter().find(|it| (it.value, it.extension) == (term.value, term.extension));
            same.map_or(0, |it| it.scale)
        };
        // The distance is known up to a multiple of the largest power of two that divides all that is left.
        let all = self.terms.iter().chain(&other.terms);
        let zeros = all.map(|term| scale_in(self, term).wrapping_sub(scale_in(other, term)).trailing_zeros());
        let period = 1i128 << zeros.fold(self.width, u32::min);
        let ahead = i128::from(other.offset.wrapping_sub(self.offset)) & (period - 1);
        ahead >= size.into() && period - ahead >= other_size.into()
    }

    fn wrap(&self, number: i64) -> i64 {
        number << (64 - self.width) >> (64 - self.width)
    }

    /// Moves the base down through its casts and offsets.
    fn add_steps(&mut self, function: Function<'_>) {
        let ctx = function.context();
        for step in function.pointer_steps(self.base) {
            if let Op::Gep { source } = step.operator().op() {
                let indices = || step.operator().operands().skip(1);
                let strides = source.gep_steps(ctx, indices().map(|index| index.as_const()?.as_u64(ctx)));
                let strides: Option<SmallVec<[GepStep; 4]>> = strides.collect();
                let Some(strides) = strides.filter(|_| !source.is_scalable(ctx) && self.terms.len() < MAX_TERMS) else {
                    break;
                };
                for (stride, value) in strides.into_iter().zip(indices()) {
                    match stride {
                        GepStep::Field(start) => self.offset = self.offset.wrapping_add(start.cast_signed()),
                        GepStep::Stride(stride) => {
                            let is_narrow = function.type_of(value).int_width(ctx).is_some_and(|it| it < self.width);
                            let extension = if is_narrow { Extension::Sign } else { Extension::None };
                            self.add(function, Term { value, extension, scale: stride.cast_signed() }, 0);
                        }
                    }
                }
            } else if step.changes_space() && index_width(function, step.base()) != self.width {
                break;
            }
            self.base = step.base();
        }
        self.offset = self.wrap(self.offset);
    }

    fn add(&mut self, function: Function<'_>, term: Term, depth: u32) {
        let ctx = function.context();
        let constant = |value: Value| match term.extension {
            Extension::Zero => value.as_const()?.as_u64(ctx).map(u64::cast_signed),
            _ => value.as_const()?.as_i64(ctx),
        };
        if let Some(constant) = constant(term.value) {
            self.offset = self.offset.wrapping_add(constant.wrapping_mul(term.scale));
            return;
        }
        let operator = function.operator(term.value).filter(|_| depth < MAX_DEPTH && self.terms.len() < MAX_TERMS);
        if let Some(parts) = operator.and_then(|operator| self.parts(function, operator, term, constant)) {
            return parts.into_iter().flatten().for_each(|part| self.add(function, part, depth + 1));
        }
        let at = self.terms.partition_point(|it| (it.value, it.extension) < (term.value, term.extension));
        if self.terms.get(at).is_none_or(|it| (it.value, it.extension) != (term.value, term.extension)) {
            self.terms.insert(at, Term { scale: 0, ..term });
        }
        match self.wrap(self.terms[at].scale.wrapping_add(term.scale)) {
            0 => drop(self.terms.remove(at)),
            scale => self.terms[at].scale = scale,
        }
    }

    /// The terms whose sum is a term that `operator` computes.
    fn parts(
        &self,
        function: Function<'_>,
        operator: Operator<'_>,
        term: Term,
        constant: impl Fn(Value) -> Option<i64>,
    ) -> Option<[Option<Term>; 2]> {
        let (ctx, flags, mut operands) = (function.context(), operator.flags(), operator.operands());
        let (first, second) = (Term { value: operands.next()?, ..term }, operands.next());
        let is_exact = match term.extension {
            Extension::None => true,
            Extension::Sign => flags.contains(Flags::NSW),
            Extension::Zero => flags.contains(Flags::NUW),
        };
        let extended = |extension| {
            let is_narrow = function.type_of(first.value).int_width(ctx)? < self.width;
            Some([Some(Term { extension: if is_narrow { extension } else { Extension::None }, ..first }), None])
        };
        let scaled = |factor: i64| Some([Some(Term { scale: term.scale.wrapping_mul(factor), ..first }), None]);
        let sum = |scale| Some([Some(first), Some(Term { value: second?, scale, ..term })]);
        match operator.op() {
            Op::Cast(CastOp::ZExt) if flags.contains(Flags::NNEG) => extended(Extension::Sign),
            Op::Cast(CastOp::ZExt) => extended(Extension::Zero),
            Op::Cast(CastOp::SExt) if term.extension != Extension::Zero => extended(Extension::Sign),
            Op::Binary(BinaryOp::Or) if flags.contains(Flags::DISJOINT) => sum(term.scale),
            Op::Binary(BinaryOp::Add) if is_exact => sum(term.scale),
            Op::Binary(BinaryOp::Sub) if is_exact => sum(term.scale.wrapping_neg()),
            Op::Binary(BinaryOp::Mul) if is_exact => scaled(constant(second?)?),
            Op::Binary(BinaryOp::Shl) if is_exact => scaled(1 << constant(second?).filter(|it| (0..63).contains(it))?),
            _ => None,
        }
    }
}
