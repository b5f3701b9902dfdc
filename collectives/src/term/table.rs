//! The operators of terms, and the table that gives equal terms one id.

use std::hash::{BuildHasher, Hash};
use std::ops::Index;

use indexmap::IndexSet;
use irtool_ir::{BinaryOp, IntPredicate};
use rustc_hash::FxBuildHasher;
use smallvec::SmallVec;

use super::ids::{CarriedId, EventId, Level, LoopId, Site, SkipId, SourceId};
use crate::program::Symbol;

/// An operand that is higher than this is sealed in [`Operator::Deep`], which bounds all recursion over terms.
const MAX_HEIGHT: u8 = 96;

/// What has been through this many loops is sealed before the next, for the same reason.
const MAX_LOOPS: u8 = 12;

/// The width of a term that is not a number of at most 64 bits: an aggregate, a stretch of memory.
pub(crate) const BLOB: u8 = 0;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Term(u32);

impl Term {
    pub(crate) const FALSE: Self = Self(0);
    pub(crate) const TRUE: Self = Self(1);
    /// Any number of zero bytes.
    pub(crate) const ZEROS: Self = Self(2);
    /// Memory that was never written.
    pub(crate) const UNDEFINED: Self = Self(3);

    pub(crate) fn index(self) -> usize {
        self.0 as usize
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Operator {
    /// A number, zero-extended.
    Constant(u64),
    Binary(BinaryOp),
    /// Only `eq`, `slt` and `ult`.
    Compare(IntPredicate),
    Resize {
        signed: bool,
    },
    /// `[condition, if_true, if_false]`
    Choice,
    /// Its operand, as the condition of the branch or select at a site.
    Branch(Site),
    /// The address of a global.
    Symbol(Symbol),
    /// The address of what an `alloca` or an allocator gave.
    Allocation(Site),
    /// `[address]` plus so many bytes.
    Offset(i64),
    /// `[address, bytes]`, where the bytes are a multiple of the stride.
    Indexed {
        stride: u32,
    },
    /// What lies at a byte offset in its operand.
    Part(i64),
    /// `[field...]`. A later field covers an earlier one.
    Pack,
    /// `[value]`, placed in a pack.
    Field {
        offset: u32,
        size: u32,
    },
    /// `[earlier, position, value]`: the writes to one field of an array's elements.
    Written,
    /// `[writes, position, otherwise]`: the last value that was written at a position, if that is known.
    Element,
    /// The `float` or `double` nearest to a signed integer.
    ToFloat,
    /// The integer that a `float` or `double` is, if it is a small one, and else some function of it.
    FromFloat,
    /// Some function of its operands, the same for every member. It is sampled as a small number, or as any bits.
    Opaque {
        key: u64,
        is_small: bool,
    },
    /// `[constant]`, which unseen code may have overwritten. It is sampled as that, but nothing is folded by it.
    Unproved(u64),
    /// A variable of a loop, at the start of the latest iteration.
    Carried(CarriedId),
    /// Its operand, of which only whether it differs between members is used.
    Deep,
    /// Something else on each member that the source concerns; for others its operand, if it has one.
    Varying(SourceId),
    /// A member's own number: its rank in `[communicator]`, or its id in one dimension of a team.
    Index {
        level: Level,
        dimension: u8,
        site: Site,
    },
    /// How many numbers [`Operator::Index`] has.
    Count {
        level: Level,
        dimension: u8,
    },
    /// The sub-group that has the number `[id]`.
    SubGroup,
    /// `[value]` in memory that a team shares, after a barrier: all of the team read the same.
    Shared(Level),
    /// What a collective delivers to all of `[group]`.
    Received(EventId),
    /// The communicator, window or file that a collective makes from `[parent, colour]`.
    Created(EventId),
    /// The request of a persistent collective.
    Request(EventId),
    /// `[value]`, which a call that was not followed may have changed.
    Tainted(SkipId),
}

impl Operator {
    /// Whether it gives the address of a known object.
    pub(crate) fn is_object(self) -> bool {
        matches!(self, Self::Symbol(_) | Self::Allocation(_))
    }

    /// Whether it points where its one operand does.
    pub(crate) fn keeps_address(self) -> bool {
        matches!(self, Self::Resize { .. } | Self::Deep | Self::Shared(_) | Self::Varying(_) | Self::Tainted(_))
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Node {
    pub(crate) operator: Operator,
    pub(crate) bits: u8,
    pub(crate) operands: SmallVec<[Term; 4]>,
}

/// What follows for a term from all that is under it.
#[derive(Clone, Copy, Default)]
pub(crate) struct Properties {
    height: u8,
    /// How many loops it has been through, one after the other.
    loops: u8,
    /// Whether it depends on anything but constants, ranks and sizes.
    pub(crate) has_unknowns: bool,
    /// Whether its value may change while a trace is simulated.
    pub(crate) is_stateful: bool,
    /// The last loop to begin among those in whose iterations it changes.
    pub(crate) latest_loop: Option<LoopId>,
}

pub(crate) struct Terms {
    nodes: IndexSet<Node, FxBuildHasher>,
    properties: Vec<Properties>,
    /// The operands of all the terms that were made or looked up.
    operands_seen: usize,
}

impl Terms {
    pub(crate) fn new() -> Self {
        let mut terms = Self { nodes: IndexSet::default(), properties: Vec::new(), operands_seen: 0 };
        let common =
            [terms.constant(1, 0), terms.constant(1, 1), terms.constant(BLOB, 0), terms.opaque("undefined", BLOB, &[])];
        debug_assert_eq!(common, [Term::FALSE, Term::TRUE, Term::ZEROS, Term::UNDEFINED]);
        terms
    }

    pub(crate) fn len(&self) -> usize {
        self.properties.len()
    }

    /// The time and the memory that making terms has taken, counted as so many instructions.
    pub(crate) fn work(&self) -> usize {
        4 * self.len() + self.operands_seen / 2
    }

    pub(crate) fn properties(&self, term: Term) -> Properties {
        self.properties[term.index()]
    }

    pub(crate) fn as_constant(&self, term: Term) -> Option<u64> {
        match self[term].operator {
            Operator::Constant(value) => Some(value),
            _ => None,
        }
    }

    pub(crate) fn as_signed(&self, term: Term) -> Option<i64> {
        self.as_constant(term).map(|value| sign_extend(value, self[term].bits))
    }

    /// Whether it is some of the memory that was never written.
    pub(crate) fn is_undefined(&self, term: Term) -> bool {
        let node = &self[term];
        term == Term::UNDEFINED || (matches!(node.operator, Operator::Part(_)) && node.operands[0] == Term::UNDEFINED)
    }

    /// A term, with nothing folded.
    pub(crate) fn make(&mut self, operator: Operator, bits: u8, operands: &[Term]) -> Term {
        let mut node = Node { operator, bits, operands: operands.into() };
        let mut properties = Properties::default();
        self.operands_seen += operands.len();
        for operand in &mut node.operands {
            if self.properties(*operand).height >= MAX_HEIGHT && !matches!(operator, Operator::Deep | Operator::Pack) {
                *operand = self.make(Operator::Deep, self[*operand].bits, &[*operand]);
            }
            let below = self.properties(*operand);
            properties.height = properties.height.max(below.height + 1);
            properties.loops = properties.loops.max(below.loops);
            properties.has_unknowns |= below.has_unknowns;
            properties.is_stateful |= below.is_stateful;
            properties.latest_loop = properties.latest_loop.max(below.latest_loop);
        }
        match operator {
            Operator::Deep => (properties.height, properties.loops, properties.has_unknowns) = (0, 0, true),
            Operator::Index { .. } | Operator::Count { .. } => properties.has_unknowns = false,
            Operator::Created(_) => properties.is_stateful = true,
            Operator::Received(_) => (properties.is_stateful, properties.has_unknowns) = (true, true),
            Operator::Opaque { .. }
            | Operator::Unproved(_)
            | Operator::Tainted(_)
            | Operator::Carried(_)
            | Operator::Varying(_) => properties.has_unknowns = true,
            _ => {}
        }
        let (index, is_new) = self.nodes.insert_full(node);
        if is_new {
            self.properties.push(properties);
        }
        Term(index as u32)
    }

    /// A term that is new in each iteration of a loop.
    pub(crate) fn make_in_loop(
        &mut self,
        operator: Operator,
        bits: u8,
        operands: &[Term],
        within: Option<LoopId>,
    ) -> Term {
        let term = self.make(operator, bits, operands);
        let properties = &mut self.properties[term.index()];
        properties.latest_loop = properties.latest_loop.max(within);
        properties.is_stateful |= within.is_some();
        term
    }

    /// A variable of a loop, and what it starts as.
    pub(crate) fn carried(&mut self, id: CarriedId, owner: LoopId, mut initial: Term) -> (Term, Term) {
        let bits = self[initial].bits;
        if self.properties(initial).loops >= MAX_LOOPS {
            initial = self.make(Operator::Deep, bits, &[initial]);
        }
        let term = self.make_in_loop(Operator::Carried(id), bits, &[], Some(owner));
        self.properties[term.index()].loops = self.properties(initial).loops + 1;
        (term, initial)
    }

    pub(crate) fn constant(&mut self, bits: u8, value: u64) -> Term {
        self.make(Operator::Constant(truncate(value, bits)), bits, &[])
    }

    /// A term, or if it is a constant, one that nothing is folded by. Equal keys name the same value.
    pub(crate) fn unproved(&mut self, key: impl Hash, term: Term) -> Term {
        self.as_constant(term).map_or(term, |_| self.make(Operator::Unproved(hash(key)), self[term].bits, &[term]))
    }

    pub(crate) fn tainted(&mut self, by: SkipId, term: Term) -> Term {
        match self[term].operator {
            Operator::Tainted(_) => term,
            _ => self.make(Operator::Tainted(by), self[term].bits, &[term]),
        }
    }

    /// The constant that a term is, or is likely to be.
    pub(crate) fn likely_constant(&self, term: Term) -> Option<u64> {
        self.as_constant(if matches!(self[term].operator, Operator::Unproved(_)) {
            self[term].operands[0]
        } else {
            term
        })
    }

    pub(crate) fn likely_signed(&self, term: Term) -> Option<i64> {
        self.likely_constant(term).map(|value| sign_extend(value, self[term].bits))
    }

    /// An unknown function of some terms. Equal keys name the same function.
    pub(crate) fn opaque(&mut self, key: impl Hash, bits: u8, operands: &[Term]) -> Term {
        self.make(Operator::Opaque { key: hash(key), is_small: bits != BLOB }, bits, operands)
    }
}

impl Index<Term> for Terms {
    type Output = Node;

    fn index(&self, term: Term) -> &Node {
        &self.nodes[term.index()]
    }
}

/// A hash whose every bit depends on all of the key, and that is the same in every run.
pub(crate) fn hash(key: impl Hash) -> u64 {
    let mixed = FxBuildHasher.hash_one(key).wrapping_add(0x9e37_79b9_7f4a_7c15);
    let mixed = (mixed ^ (mixed >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    mixed ^ (mixed >> 31)
}

/// The width of a term that fills so many bytes.
pub(crate) fn width_of(bytes: i64) -> u8 {
    if (1..=8).contains(&bytes) { 8 * bytes as u8 } else { BLOB }
}

pub(crate) fn truncate(value: u64, bits: u8) -> u64 {
    if bits == BLOB { value } else { value & (u64::MAX >> (64 - bits)) }
}

pub(crate) fn sign_extend(value: u64, bits: u8) -> i64 {
    if bits == BLOB { value as i64 } else { ((value << (64 - bits)) as i64) >> (64 - bits) }
}
