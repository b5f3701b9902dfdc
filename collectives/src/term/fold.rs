//! Making terms, with constants folded so that code that cannot run is not followed.

use irtool_ir::{ApInt, BinaryOp, IntPredicate};
use irtool_passes::IntResult;
use smallvec::{SmallVec, smallvec};

use super::table::{BLOB, Operator, Term, Terms, sign_extend, width_of};

/// Taking a part looks into this many nested choices.
const MAX_CHOICES: u32 = 3;
/// A pack of more fields than this loses track of them.
const MAX_FIELDS: usize = 64;
/// A condition is taken apart into this many tests.
const MAX_CONSEQUENCES: usize = 128;

fn integer(value: u64, bits: u8) -> ApInt {
    ApInt::from_unsigned(if bits == BLOB { 64 } else { bits.into() }, value.into())
}

/// The result of an integer operation; zero where it is undefined.
pub(crate) fn apply(op: BinaryOp, bits: u8, lhs: u64, rhs: u64) -> u64 {
    IntResult::number(op, &integer(lhs, bits), &integer(rhs, bits)).to_u64().unwrap_or(0)
}

pub(crate) fn holds(predicate: IntPredicate, bits: u8, lhs: u64, rhs: u64) -> bool {
    integer(lhs, bits).compare(predicate, &integer(rhs, bits))
}

/// The bytes of a number from an offset on.
pub(crate) fn bytes_from(value: u64, offset: i64) -> u64 {
    if (0..8).contains(&offset) { value >> (8 * offset) } else { 0 }
}

impl Terms {
    pub(crate) fn binary(&mut self, op: BinaryOp, lhs: Term, rhs: Term) -> Term {
        use BinaryOp::*;
        let bits = self[lhs].bits;
        match (op, self.as_constant(lhs), self.as_constant(rhs)) {
            (_, Some(lhs), Some(rhs)) => self.constant(bits, apply(op, bits, lhs, rhs)),
            (Add | Mul | And | Or | Xor, Some(_), None) => self.binary(op, rhs, lhs),
            (Add | Sub | Or | Xor | Shl | LShr | AShr, _, Some(0)) | (Mul | UDiv | SDiv, _, Some(1)) => lhs,
            (Mul | And, _, Some(0)) => rhs,
            (And, _, Some(1)) if bits == 1 => lhs,
            (Or, _, Some(1)) if bits == 1 => rhs,
            (Xor, _, Some(1)) if let Some(positive) = self.negated(lhs) => positive,
            (And | Or, ..) if lhs == rhs => lhs,
            (And | Or, ..) if self.negated(lhs) == Some(rhs) || self.negated(rhs) == Some(lhs) => {
                self.constant(1, (op == Or).into())
            }
            (Sub, ..) if let Some(distance) = self.distance(rhs, lhs) => self.constant(bits, distance as u64),
            _ => self.make(Operator::Binary(op), bits, &[lhs, rhs]),
        }
    }

    /// The condition that a term is the negation of.
    fn negated(&self, term: Term) -> Option<Term> {
        let node = &self[term];
        (node.operator == Operator::Binary(BinaryOp::Xor) && node.operands[1] == Term::TRUE).then(|| node.operands[0])
    }

    pub(crate) fn not(&mut self, condition: Term) -> Term {
        self.binary(BinaryOp::Xor, condition, Term::TRUE)
    }

    pub(crate) fn and(&mut self, lhs: Term, rhs: Term) -> Term {
        self.binary(BinaryOp::And, lhs, rhs)
    }

    pub(crate) fn or(&mut self, lhs: Term, rhs: Term) -> Term {
        self.binary(BinaryOp::Or, lhs, rhs)
    }

    /// Whether any of some conditions holds, as a balanced tree.
    pub(crate) fn any(&mut self, conditions: &[Term]) -> Term {
        match conditions {
            [] => Term::FALSE,
            &[only] => only,
            _ => {
                let (front, back) = conditions.split_at(conditions.len() / 2);
                let (front, back) = (self.any(front), self.any(back));
                self.or(front, back)
            }
        }
    }

    pub(crate) fn compare(&mut self, predicate: IntPredicate, lhs: Term, rhs: Term) -> Term {
        use IntPredicate::*;
        let is_object = |term| self[self.split_offset(term).0].operator.is_object();
        match (predicate, self.as_constant(lhs), self.as_constant(rhs)) {
            (_, Some(left), Some(right)) => self.constant(1, holds(predicate, self[lhs].bits, left, right).into()),
            (Sgt | Ugt, ..) | (Eq, Some(_), _) => self.compare(predicate.swapped(), rhs, lhs),
            (Ne | Sge | Uge | Sle | Ule, ..) => {
                let inverse = self.compare(predicate.inverse(), lhs, rhs);
                self.not(inverse)
            }
            (Eq, _, Some(0)) if is_object(lhs) => Term::FALSE,
            _ if let Some(distance) = self.distance(lhs, rhs) => {
                self.constant(1, if predicate == Eq { distance == 0 } else { distance > 0 }.into())
            }
            _ => self.make(Operator::Compare(predicate), 1, &[lhs, rhs]),
        }
    }

    /// The tests that a condition is made of and whose outcomes follow from its own, with those outcomes.
    pub(crate) fn consequences(&self, condition: Term, outcome: bool) -> SmallVec<[(Term, bool); 4]> {
        let (mut open, mut tests): (SmallVec<[_; 4]>, _) = (smallvec![(condition, outcome)], SmallVec::new());
        while let Some((term, outcome)) = open.pop().filter(|_| tests.len() < MAX_CONSEQUENCES) {
            match (self[term].operator, &self[term].operands[..], outcome) {
                (Operator::Branch(_), &[inner], _) => open.push((inner, outcome)),
                (Operator::Binary(BinaryOp::Xor), &[inner, Term::TRUE], _) => open.push((inner, !outcome)),
                (Operator::Binary(BinaryOp::And), &[lhs, rhs], true)
                | (Operator::Choice, &[lhs, rhs, Term::FALSE], true)
                | (Operator::Binary(BinaryOp::Or), &[lhs, rhs], false)
                | (Operator::Choice, &[lhs, Term::TRUE, rhs], false) => open.extend([(lhs, outcome), (rhs, outcome)]),
                _ => tests.push((term, outcome)),
            }
        }
        tests
    }

    /// Whether a test is that of `n % size == 0`. The code after it relies on that, so it is never made to hold.
    pub(crate) fn tests_divisibility(&self, test: Term) -> bool {
        let (Operator::Compare(IntPredicate::Eq), &[remainder, zero]) = (self[test].operator, &self[test].operands[..])
        else {
            return false;
        };
        let (Operator::Binary(BinaryOp::SRem | BinaryOp::URem), &[_, divisor]) =
            (self[remainder].operator, &self[remainder].operands[..])
        else {
            return false;
        };
        self.as_constant(zero) == Some(0)
            && self.as_constant(divisor).is_none()
            && !self.properties(divisor).has_unknowns
    }

    /// Whether a number is some constant.
    pub(crate) fn equals(&mut self, term: Term, value: i64) -> Term {
        let value = self.constant(self[term].bits, value as u64);
        self.compare(IntPredicate::Eq, term, value)
    }

    pub(crate) fn resize(&mut self, term: Term, bits: u8, signed: bool) -> Term {
        let node = &self[term];
        match node.operator {
            _ if node.bits == bits => term,
            Operator::Constant(value) => {
                self.constant(bits, if signed { sign_extend(value, node.bits) as u64 } else { value })
            }
            Operator::Resize { .. } if self[node.operands[0]].bits == bits && node.bits > bits => node.operands[0],
            _ if node.bits == BLOB && bits.is_multiple_of(8) => self.part(term, 0, (bits / 8).into()),
            _ => self.make(Operator::Resize { signed }, bits, &[term]),
        }
    }

    pub(crate) fn choice(&mut self, condition: Term, if_true: Term, if_false: Term) -> Term {
        match condition {
            _ if if_true == if_false => if_true,
            Term::TRUE => if_true,
            Term::FALSE => if_false,
            _ if let Some(positive) = self.negated(condition) => self.choice(positive, if_false, if_true),
            _ => self.make(Operator::Choice, self[if_true].bits, &[condition, if_true, if_false]),
        }
    }

    /// An address as a base and a constant offset.
    pub(crate) fn split_offset(&self, address: Term) -> (Term, i64) {
        match self[address].operator {
            Operator::Offset(offset) => (self[address].operands[0], offset),
            _ => (address, 0),
        }
    }

    /// The bytes from one address to another, if they have one base.
    pub(crate) fn distance(&self, from: Term, to: Term) -> Option<i64> {
        let ((base, from), (other, to)) = (self.split_offset(from), self.split_offset(to));
        (base == other).then(|| to.wrapping_sub(from))
    }

    pub(crate) fn offset(&mut self, address: Term, bytes: i64) -> Term {
        let (base, offset) = self.split_offset(address);
        match offset.wrapping_add(bytes) {
            0 => base,
            offset => self.make(Operator::Offset(offset), self[base].bits, &[base]),
        }
    }

    /// The address of an element, where each has `stride` bytes.
    pub(crate) fn element(&mut self, address: Term, index: Term, stride: u64) -> Term {
        let (index, factor) = (self.resize(index, 64, true), self.constant(64, stride));
        let bytes = self.binary(BinaryOp::Mul, index, factor);
        match self.as_signed(bytes) {
            Some(bytes) => self.offset(address, bytes),
            None => self.make(
                Operator::Indexed { stride: stride.min(1 << 30) as u32 },
                self[address].bits,
                &[address, bytes],
            ),
        }
    }

    /// What some writes to an array left at a position, or else `otherwise`.
    pub(crate) fn element_of(&mut self, writes: Term, position: Term, otherwise: Term) -> Term {
        match (self[writes].operator, &self[writes].operands[..]) {
            (Operator::Written, &[_, last, value]) if last == position => value,
            _ => self.make(Operator::Element, self[otherwise].bits, &[writes, position, otherwise]),
        }
    }

    /// So many bytes of a term, from an offset on.
    pub(crate) fn part(&mut self, whole: Term, offset: i64, size: i64) -> Term {
        self.part_through_choices(whole, offset, size, MAX_CHOICES)
    }

    fn part_through_choices(&mut self, whole: Term, offset: i64, size: i64, choices: u32) -> Term {
        let (node, bits) = (&self[whole], width_of(size));
        match node.operator {
            Operator::Pack if let Some((value, start)) = self.field_holding(whole, offset, size) => {
                self.part_through_choices(value, offset - start, size, choices)
            }
            _ if offset == 0 && node.bits == bits => whole,
            Operator::Constant(value) => self.constant(bits, bytes_from(value, offset)),
            Operator::Part(start) => {
                self.part_through_choices(node.operands[0], start.wrapping_add(offset), size, choices)
            }
            Operator::Choice if choices > 0 && bits != BLOB => {
                let &[condition, if_true, if_false] = &node.operands[..] else { return whole };
                let [if_true, if_false] =
                    [if_true, if_false].map(|side| self.part_through_choices(side, offset, size, choices - 1));
                self.choice(condition, if_true, if_false)
            }
            _ if offset == 0 && node.bits != BLOB && bits != BLOB => self.resize(whole, bits, false),
            _ => self.make(Operator::Part(offset), bits, &[whole]),
        }
    }

    /// The offset, size and value of each field of a pack. Any other term has none.
    pub(crate) fn fields(&self, pack: Term) -> impl DoubleEndedIterator<Item = (i64, i64, Term)> {
        let fields = if self[pack].operator == Operator::Pack { &self[pack].operands[..] } else { &[] };
        fields.iter().filter_map(|&field| match self[field].operator {
            Operator::Field { offset, size } => Some((offset.into(), size.into(), self[field].operands[0])),
            _ => None,
        })
    }

    /// The value and the offset of the one field that some bytes come from.
    fn field_holding(&self, pack: Term, offset: i64, size: i64) -> Option<(Term, i64)> {
        let end = offset.saturating_add(size);
        let (start, length, value) =
            self.fields(pack).rev().find(|&(start, length, _)| start < end && offset < start + length)?;
        (start <= offset && end <= start + length).then_some((value, start))
    }

    /// A term of `size` bytes from the offset, size and value of each field.
    pub(crate) fn pack(&mut self, size: i64, fields: &[(i64, i64, Term)]) -> Term {
        let mut operands = SmallVec::<[Term; 8]>::new();
        for &(offset, length, value) in fields {
            match (u32::try_from(offset), u32::try_from(length)) {
                (Ok(offset), Ok(size)) if fields.len() <= MAX_FIELDS => {
                    operands.push(self.make(Operator::Field { offset, size }, self[value].bits, &[value]));
                }
                _ => {
                    let values: Vec<_> = fields.iter().map(|&(.., value)| value).collect();
                    return self.opaque("pack", width_of(size), &values);
                }
            }
        }
        self.make(Operator::Pack, width_of(size), &operands)
    }
}
