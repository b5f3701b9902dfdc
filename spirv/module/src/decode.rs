//! Reading a module from its binary form, keeping every word and their order.

use crate::encode::{HEADER_WORDS, MAGIC};
use crate::{Instruction, Malformed, Module, Op, Section, Version};

/// The bound that every consumer must accept. A module may have a higher one only if it has that many words, so that
/// a few damaged bytes cannot ask for gigabytes.
pub(crate) const UNIVERSAL_BOUND: usize = 4_194_303;

/// A damaged module.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("word {offset}: {kind}")]
pub struct DecodeError {
    offset: usize,
    kind: DecodeErrorKind,
}

impl DecodeError {
    /// The header word, or the first word of the instruction, that is at fault.
    pub fn offset(&self) -> usize {
        self.offset
    }

    /// What is wrong there.
    pub fn kind(&self) -> DecodeErrorKind {
        self.kind
    }
}

/// What can be wrong with a module's binary form.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum DecodeErrorKind {
    /// The number of bytes is not a multiple of four.
    #[error("the module ends inside a word")]
    PartialWord,
    /// There are under five words.
    #[error("the module ends inside its header")]
    ShortHeader,
    /// The first word is this.
    #[error("{0:#010x} is not SPIR-V's magic number")]
    Magic(u32),
    /// The word for the version is this.
    #[error("{0:#010x} is not a version")]
    Version(u32),
    /// The bound of ids is this.
    #[error("the id bound {0} is zero or too high")]
    Bound(u32),
    /// An instruction claims to have no words.
    #[error("{0} has a word count of zero")]
    ZeroLength(Op),
    /// An instruction claims more words than are left.
    #[error("the module ends inside {0}")]
    Truncated(Op),
    /// An instruction has fewer words than its opcode needs.
    #[error("{0} has too few words")]
    TooShort(Op),
    /// The operands of an instruction do not fit the grammar.
    #[error("{0} is malformed: {1}")]
    Malformed(Op, Malformed),
    /// The result of an instruction is not an id of the module.
    #[error("the result of {0} is zero or not below the bound")]
    ResultId(Op),
    /// A function does not end.
    #[error("this function has no OpFunctionEnd")]
    UnfinishedFunction,
}

fn error<T>(offset: usize, kind: DecodeErrorKind) -> Result<T, DecodeError> {
    Err(DecodeError { offset, kind })
}

impl Module {
    /// Reads the contents of a `.spv` file, in either byte order. See [`Module::decode`].
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, DecodeError> {
        let (words, rest) = bytes.as_chunks();
        let words = Vec::from_iter(words.iter().map(|&word| u32::from_le_bytes(word)));
        let is_spirv = words.first().is_none_or(|&first| first == MAGIC || first == MAGIC.swap_bytes());
        if is_spirv && !rest.is_empty() {
            return error(words.len(), DecodeErrorKind::PartialWord);
        }
        Self::decode(&words)
    }

    /// Reads a module's words, in either byte order.
    ///
    /// Encoding the module gives the same words. It is not validated: unknown opcodes and enumerants, extra operands,
    /// and instructions that are out of order are kept.
    pub fn decode(words: &[u32]) -> Result<Self, DecodeError> {
        match words.first() {
            Some(&MAGIC) | None => {}
            Some(first) if first.swap_bytes() == MAGIC => {
                return Self::decode(&Vec::from_iter(words.iter().map(|word| word.swap_bytes())));
            }
            Some(&first) => return error(0, DecodeErrorKind::Magic(first)),
        }
        let &[_, version, generator, bound, schema, ..] = words else {
            return error(words.len(), DecodeErrorKind::ShortHeader);
        };
        let [0, major, minor, 0] = version.to_be_bytes() else { return error(1, DecodeErrorKind::Version(version)) };
        if bound == 0 || bound as usize > UNIVERSAL_BOUND.max(words.len()) {
            return error(3, DecodeErrorKind::Bound(bound));
        }
        let mut module = Self::with_bound(bound);
        (module.version, module.generator, module.schema) = (Version::new(major, minor), generator, schema);
        let first_function = module.read_sections(words)?;
        module.read_functions(words, first_function)?;
        Ok(module)
    }

    /// Reads up to the first function, and gives its offset.
    fn read_sections(&mut self, words: &[u32]) -> Result<usize, DecodeError> {
        let (mut at, mut section) = (HEADER_WORDS, Section::Capabilities);
        while at < words.len() {
            let instruction = self.read_instruction(words, at)?;
            let op = instruction.op();
            if op == Op::Function {
                break;
            }
            if op.entry().is_some_and(|entry| !entry.has_only_ids())
                && let Some(Err(reason @ Malformed::Missing(_))) = instruction.operands(self).last()
            {
                return error(at, DecodeErrorKind::Malformed(op, reason));
            }
            // Never going back to an earlier section is what keeps the order. Extended instructions stay among the
            // globals, which may follow them.
            let own = op.entry().map(|entry| Section::of(op, entry, instruction.inputs()).unwrap_or(Section::Globals));
            section = section.max(own.unwrap_or(section));
            self.append(section, instruction);
            at += instruction.words().len();
        }
        Ok(at)
    }

    /// Whatever stands between two functions or after the last one stays with the function before it.
    fn read_functions(&mut self, words: &[u32], mut at: usize) -> Result<(), DecodeError> {
        while at < words.len() {
            let (start, mut is_ended) = (at, false);
            while at < words.len() {
                let instruction = self.read_instruction(words, at)?;
                if instruction.op() == Op::Function && at != start {
                    break;
                }
                is_ended |= instruction.op() == Op::FunctionEnd;
                at += instruction.words().len();
            }
            match Instruction::first_of(&words[start..]).result() {
                Some(id) if is_ended => self.append_function(id, &words[start..at]),
                _ => return error(start, DecodeErrorKind::UnfinishedFunction),
            }
        }
        Ok(())
    }

    #[inline]
    fn read_instruction<'a>(&self, words: &'a [u32], at: usize) -> Result<Instruction<'a>, DecodeError> {
        let (op, length) = (Op(words[at] as u16), (words[at] >> 16) as usize);
        if length == 0 {
            return error(at, DecodeErrorKind::ZeroLength(op));
        } else if length > words.len() - at {
            return error(at, DecodeErrorKind::Truncated(op));
        }
        if let Some(entry) = op.entry() {
            if length - 1 < entry.least_words() {
                return error(at, DecodeErrorKind::TooShort(op));
            } else if entry.has_result() && !(1..self.bound()).contains(&words[at + entry.output_count()]) {
                return error(at, DecodeErrorKind::ResultId(op));
            }
        }
        Ok(Instruction::first_of(&words[at..]))
    }
}
