//! The operations that have been seen, by a hash of what they compute.

use std::hash::BuildHasher;

use irtool_ir::{AttrKind, BinaryOp, Block, DomTree, Flags, Function, Inst, Instruction, Op, Type, Value};
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::analysis::speculation::{can_duplicate, is_same_operation};

/// How many of the latest operations with one hash are looked at.
const MAX_CANDIDATES: usize = 16;

/// What two equal operations must share besides their operands.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Scope {
    Anywhere,
    Block(u32),
    /// A generation of memory.
    Memory(u32),
}

struct Entry {
    inst: Inst,
    scope: Scope,
    /// The one before it with the same hash.
    earlier: Option<u32>,
}

pub(super) struct Table {
    latest: FxHashMap<u64, u32>,
    entries: Vec<Entry>,
    /// A coroutine may go on in another thread, where even a call that reads nothing gives something else.
    merges_calls: bool,
}

/// The operation and the operands, with the two of a commutative one or a comparison in a fixed order.
fn normalize<'v>(inst: Instruction<'v>, pair: &'v mut [Value; 2]) -> (Op, &'v [Value]) {
    use BinaryOp::*;
    let (op, &[lhs, rhs]) = (inst.op(), inst.operands()) else { return (inst.op(), inst.operands()) };
    let swapped = match op {
        _ if lhs <= rhs => None,
        Op::Binary(Add | Mul | And | Or | Xor | FAdd | FMul) => Some(op),
        Op::ICmp(predicate) => Some(Op::ICmp(predicate.swapped())),
        _ => None,
    };
    *pair = if swapped.is_some() { [rhs, lhs] } else { [lhs, rhs] };
    (swapped.unwrap_or(op), pair)
}

impl Table {
    pub(super) fn new(function: Function<'_>) -> Self {
        let merges_calls = !function.global().has_attribute(function.context(), AttrKind::PresplitCoroutine);
        Self { latest: FxHashMap::default(), entries: Vec::new(), merges_calls }
    }

    /// Within what an instruction gives the same result for the same operands, if it only computes one.
    pub(super) fn scope_of(&self, inst: Instruction<'_>, block: Block, generation: u32) -> Option<Scope> {
        let here = Scope::Block(block.index() as u32);
        match inst.op() {
            _ if inst.ty() == Type::VOID || inst.ty() == Type::TOKEN => None,
            Op::Binary(_) | Op::FNeg | Op::Cast(_) | Op::ICmp(_) | Op::FCmp(_) | Op::Select | Op::Freeze => {
                Some(Scope::Anywhere)
            }
            Op::Gep { .. } | Op::ExtractElement | Op::InsertElement | Op::ShuffleVector => Some(Scope::Anywhere),
            Op::ExtractValue(_) | Op::InsertValue(_) => Some(Scope::Anywhere),
            Op::Phi => Some(here),
            Op::Call(_) if self.merges_calls && !inst.may_write_memory() && !inst.flags().contains(Flags::MUSTTAIL) => {
                match (inst.may_read_memory(), can_duplicate(inst)) {
                    (false, true) => Some(Scope::Anywhere),
                    // Other threads may take part in a convergent call elsewhere.
                    (false, false) => Some(here),
                    (true, true) => Some(Scope::Memory(generation)),
                    (true, false) => None,
                }
            }
            _ => None,
        }
    }

    /// An equal instruction that dominates this one. If there is none, this one is remembered.
    pub(super) fn find_or_add(
        &mut self,
        inst: Instruction<'_>,
        block: Block,
        scope: Scope,
        tree: &DomTree,
    ) -> Option<Inst> {
        let (function, mut pair) = (inst.function(), [inst.result(); 2]);
        let key = normalize(inst, &mut pair);
        let latest = self.latest.entry(FxBuildHasher.hash_one((key, inst.ty(), scope)));
        let earlier = match &latest {
            std::collections::hash_map::Entry::Occupied(found) => Some(*found.get()),
            _ => None,
        };
        let candidates = std::iter::successors(earlier, |&at| self.entries[at as usize].earlier).take(MAX_CANDIDATES);
        let found = candidates.map(|at| &self.entries[at as usize]).find(|entry| {
            let other = function.inst(entry.inst);
            entry.scope == scope
                && other.block().is_some_and(|home| tree.dominates(home, block))
                && normalize(other, &mut [inst.result(); 2]) == key
                && (is_same_operation(inst, other) || inst.op() != other.op())
        });
        let found = found.map(|entry| entry.inst);
        if found.is_none() {
            latest.insert_entry(self.entries.len() as u32);
            self.entries.push(Entry { inst: inst.id(), scope, earlier });
        }
        found
    }
}
