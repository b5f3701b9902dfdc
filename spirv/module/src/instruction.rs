//! Reading instructions in place, and splitting their words into operands.

use std::ops::Range;

use crate::grammar::{Category, Entry, Expected, OperandKind};
use crate::{Id, MemoryAccess, Module, Op};

/// An instruction of a module.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Instruction<'a> {
    /// Never empty, and as long as its first word says.
    words: &'a [u32],
}

impl<'a> Instruction<'a> {
    /// The instruction that `words` begin with, which must be whole.
    #[inline]
    pub(crate) fn first_of(words: &'a [u32]) -> Self {
        Self { words: &words[..(words[0] >> 16) as usize] }
    }

    /// Its opcode.
    #[inline]
    pub fn op(self) -> Op {
        Op(self.words[0] as u16)
    }

    /// All its words, the one with the opcode first.
    #[inline]
    pub fn words(self) -> &'a [u32] {
        self.words
    }

    /// The type of its result.
    #[inline]
    pub fn result_type(self) -> Option<Id> {
        self.op().entry().filter(|entry| entry.has_result_type())?;
        Id::new(*self.words.get(1)?)
    }

    /// The id that it defines.
    #[inline]
    pub fn result(self) -> Option<Id> {
        let entry = self.op().entry().filter(|entry| entry.has_result())?;
        Id::new(*self.words.get(entry.output_count())?)
    }

    /// The words after the result type and the result.
    #[inline]
    pub fn inputs(self) -> &'a [u32] {
        self.words.get(1 + self.op().entry().map_or(0, Entry::output_count)..).unwrap_or_default()
    }

    /// The input word at `index`.
    #[inline]
    pub fn input(self, index: usize) -> Option<u32> {
        self.inputs().get(index).copied()
    }

    /// The input word at `index`, as an id.
    #[inline]
    pub fn input_id(self, index: usize) -> Option<Id> {
        Id::new(self.input(index)?)
    }

    /// The string that starts at the input word `index`, with bytes that are not UTF-8 replaced.
    pub fn input_string(self, index: usize) -> Option<String> {
        let bytes = string_bytes(self.inputs().get(index..)?).collect::<Vec<_>>();
        Some(String::from_utf8_lossy(&bytes).into_owned())
    }

    /// Its operands, with the result type and result, as the grammar divides them.
    ///
    /// `module` gives what the words alone do not: the widths of numbers and the names of instruction sets.
    #[inline]
    pub fn operands(self, module: &'a Module) -> OperandIter<'a> {
        let expected = self.op().entry().map(|entry| Expected::new(entry.operands()));
        OperandIter { instruction: self, module, expected, at: 1 }
    }

    /// Where the ids end, if they come first and nothing after them asks for a capability or a version.
    /// That spares most instructions of a function the division into operands.
    #[inline(always)]
    pub(crate) fn end_of_plain_ids(self) -> Option<usize> {
        const PLAIN: u32 = MemoryAccess::Volatile.0 | MemoryAccess::Nontemporal.0;
        let end = match self.op() {
            Op::Load | Op::CompositeExtract | Op::BranchConditional => 4,
            Op::Store => 3,
            Op::CompositeInsert | Op::VectorShuffle => 5,
            op => return op.entry().filter(|entry| entry.has_only_ids()).map(|_| self.words.len()),
        };
        match *self.words.get(end..)? {
            _ if !matches!(self.op(), Op::Load | Op::Store) => Some(end),
            [] => Some(end),
            [mask] if mask & !PLAIN == 0 => Some(end),
            [mask, _] if mask & !PLAIN == MemoryAccess::Aligned.0 => Some(end),
            _ => None,
        }
    }

    /// Calls `visit` with the position in [`Instruction::words`] of every id, the result's too.
    #[inline]
    pub(crate) fn for_each_id(self, module: &Module, mut visit: impl FnMut(usize)) {
        if let Some(end) = self.end_of_plain_ids() {
            return (1..end).for_each(visit);
        }
        for operand in self.operands(module).map_while(Result::ok) {
            if operand.kind.category() == Category::Id {
                visit(operand.at);
            }
        }
    }

    /// The type that gives the width of the instruction's literal numbers, if they have one.
    pub(crate) fn literal_type(self, module: &Module) -> Option<Id> {
        match self.op() {
            Op::Switch => module.type_of(self.input_id(0)?),
            Op::Constant | Op::SpecConstant => self.result_type(),
            _ => None,
        }
    }
}

/// The bytes of the string that `words` begin with.
pub(crate) fn string_bytes(words: &[u32]) -> impl Iterator<Item = u8> {
    words.iter().flat_map(|word| word.to_le_bytes()).take_while(|&byte| byte != 0)
}

/// The instructions of a section or a function, in order.
#[derive(Clone, Debug)]
pub struct Instructions<'a>(pub(crate) &'a [u32]);

impl<'a> Iterator for Instructions<'a> {
    type Item = Instruction<'a>;

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        let (words, rest) = self.0.split_at((self.0.first()? >> 16) as usize);
        self.0 = rest;
        Some(Instruction { words })
    }
}

/// One operand of an instruction. The halves of a pair and the parameters of an enumerant are operands of their own.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Operand<'a> {
    kind: OperandKind,
    words: &'a [u32],
    at: usize,
}

impl<'a> Operand<'a> {
    /// What it holds.
    #[inline]
    pub fn kind(self) -> OperandKind {
        self.kind
    }

    /// Its words, of which there is at least one.
    #[inline]
    pub fn words(self) -> &'a [u32] {
        self.words
    }

    /// Where it lies in [`Instruction::words`].
    #[inline]
    pub fn range(self) -> Range<usize> {
        self.at..self.at + self.words.len()
    }

    /// The id, if it is one.
    #[inline]
    pub fn id(self) -> Option<Id> {
        Id::new(self.words[0]).filter(|_| self.kind.category() == Category::Id)
    }
}

/// Why an instruction's words do not fit the grammar.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Malformed {
    /// The opcode is not in the grammar.
    #[error("the opcode is unknown")]
    UnknownOpcode,
    /// An enumerant is not in the grammar.
    #[error("{1} is not a known {0:?}")]
    UnknownValue(OperandKind, u32),
    /// The words end before or inside an operand.
    #[error("an operand of the kind {0:?} is missing or cut short")]
    Missing(OperandKind),
    /// Words follow the last operand.
    #[error("there are too many operands")]
    Excess,
}

/// The operands of an instruction. It ends after the first error.
#[derive(Clone, Debug)]
pub struct OperandIter<'a> {
    instruction: Instruction<'a>,
    module: &'a Module,
    /// `None` for an unknown opcode.
    expected: Option<Expected>,
    /// The next word, or zero after an error.
    at: usize,
}

impl<'a> OperandIter<'a> {
    #[inline]
    fn read(&mut self) -> Result<Option<Operand<'a>>, Malformed> {
        let expected = self.expected.as_mut().ok_or(Malformed::UnknownOpcode)?;
        let (instruction, at) = (self.instruction, self.at);
        let rest = &instruction.words[at..];
        let Some(&word) = rest.first() else {
            return expected.missing().map_or(Ok(None), |kind| Err(Malformed::Missing(kind)));
        };
        let mut kind = expected.next().ok_or(Malformed::Excess)?;
        let (mut length, mut known) = (1, true);
        match kind {
            OperandKind::LiteralString => {
                length += rest.iter().take_while(|word| !word.to_le_bytes().contains(&0)).count();
            }
            OperandKind::LiteralContextDependentNumber => length = rest.len(),
            OperandKind::LiteralInteger if instruction.op() == Op::Switch => {
                let selector = instruction.literal_type(self.module).and_then(|ty| self.module.number_type(ty));
                kind = OperandKind::LiteralContextDependentNumber;
                length = selector.map_or(1, |number| number.words());
            }
            OperandKind::LiteralInteger => expected.after_literal(word),
            OperandKind::LiteralExtInstInteger => {
                expected.after_extended(
                    Id::new(instruction.words[at - 1]).and_then(|id| self.module.ext_inst_set(id)),
                    word,
                );
            }
            OperandKind::LiteralSpecConstantOpInteger => known = expected.after_opcode(word),
            _ if matches!(kind.category(), Category::ValueEnum | Category::BitEnum) => {
                known = expected.after_enumerant(kind, word);
            }
            _ => {}
        }
        if !known {
            return Err(Malformed::UnknownValue(kind, word));
        }
        let words = rest.get(..length).ok_or(Malformed::Missing(kind))?;
        self.at += length;
        Ok(Some(Operand { kind, words, at }))
    }
}

impl<'a> Iterator for OperandIter<'a> {
    type Item = Result<Operand<'a>, Malformed>;

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        if self.at == 0 {
            return None;
        }
        self.read().inspect_err(|_| self.at = 0).transpose()
    }
}
