//! Which operand comes next in an instruction, given those before it. Both words and text are read with this.

use smallvec::SmallVec;

use super::{Category, Entry, ExtInstSet, Op, OperandKind, OperandSpec, Quantifier};

/// The operands still to come, innermost list last.
#[derive(Clone, Debug)]
pub(crate) struct Expected {
    lists: SmallVec<[&'static [OperandSpec]; 4]>,
}

impl Expected {
    #[inline]
    pub(crate) fn new(operands: &'static [OperandSpec]) -> Self {
        Self { lists: smallvec::smallvec![operands] }
    }

    /// Takes the next operand, which is never a pair.
    #[inline]
    pub(crate) fn next(&mut self) -> Option<OperandKind> {
        loop {
            let list = self.lists.last_mut()?;
            let Some((first, rest)) = list.split_first() else {
                self.lists.pop();
                continue;
            };
            if first.quantifier() != Quantifier::Any {
                *list = rest;
            }
            match first.kind().category() {
                Category::Composite => self.lists.push(first.kind().parts()),
                _ => return Some(first.kind()),
            }
        }
    }

    /// The first operand that may not be left out, if the instruction ends here.
    #[inline]
    pub(crate) fn missing(&self) -> Option<OperandKind> {
        let mut firsts = self.lists.iter().rev().filter_map(|list| list.first());
        firsts.find(|spec| spec.quantifier() == Quantifier::One).map(OperandSpec::kind)
    }

    /// Expects the parameters of the enumerant or mask `word`. False if the grammar lacks it.
    #[inline]
    pub(crate) fn after_enumerant(&mut self, kind: OperandKind, word: u32) -> bool {
        let at = self.lists.len();
        for entry in kind.enumerants(word) {
            match entry.map(Entry::operands) {
                None => return false,
                Some([]) => {}
                Some(parameters) => self.lists.insert(at, parameters),
            }
        }
        true
    }

    /// Expects as many pairs as a literal says, if it is the count of a list that other operands may follow.
    #[inline]
    pub(crate) fn after_literal(&mut self, count: u32) {
        if let Some([pairs]) = self.lists.last().copied()
            && pairs.quantifier() == Quantifier::Any
            && pairs.name() == "Counted Pairs"
        {
            self.lists.pop();
            self.lists.extend(std::iter::repeat_n(pairs.kind().parts(), crate::MAX_WORDS.min(count as usize)));
        }
    }

    /// Expects the operands of an extended instruction. Those of a non-semantic or unknown one stay a list of ids.
    pub(crate) fn after_extended(&mut self, set: Option<ExtInstSet>, number: u32) {
        if let Some(entry) = set.filter(|set| !set.is_non_semantic()).and_then(|set| set.table().by_value(number)) {
            *self = Self::new(entry.operands());
        }
    }

    /// Expects the operands of the operation in an `OpSpecConstantOp`. False if there is no such operation.
    pub(crate) fn after_opcode(&mut self, word: u32) -> bool {
        let entry = u16::try_from(word).ok().and_then(|opcode| Op(opcode).entry());
        entry.map(|entry| self.lists.push(entry.inputs())).is_some()
    }
}
