//! The sections of a module: which instruction belongs where, and the buffer that finds repeats by hashing.

use std::hash::Hasher;

use hashbrown::HashTable;
use rustc_hash::FxHasher;

use crate::grammar::Entry;
use crate::{Instruction, Instructions, Op, StorageClass};

/// The parts of a module that precede its functions, in the order in which they are emitted.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Section {
    /// `OpCapability`.
    Capabilities,
    /// `OpExtension`.
    Extensions,
    /// `OpExtInstImport`.
    Imports,
    /// `OpMemoryModel`.
    MemoryModel,
    /// `OpEntryPoint`.
    EntryPoints,
    /// `OpExecutionMode` and `OpExecutionModeId`.
    ExecutionModes,
    /// `OpString`.
    Strings,
    /// `OpSource`, its continuations, and `OpSourceExtension`.
    Sources,
    /// `OpName` and `OpMemberName`.
    Names,
    /// `OpModuleProcessed`.
    Processed,
    /// The lists of alias scopes that decorations refer to.
    AliasScopes,
    /// Decorations.
    Decorations,
    /// Types, constants and variables, in the order in which they were added, since each may refer to the others.
    Globals,
    /// Extended instructions outside functions, which is mostly debug information.
    Debug,
}

impl Section {
    /// Every section, in order.
    pub const ALL: &[Section] = &[
        Self::Capabilities,
        Self::Extensions,
        Self::Imports,
        Self::MemoryModel,
        Self::EntryPoints,
        Self::ExecutionModes,
        Self::Strings,
        Self::Sources,
        Self::Names,
        Self::Processed,
        Self::AliasScopes,
        Self::Decorations,
        Self::Globals,
        Self::Debug,
    ];

    /// Where an instruction belongs, unless that is in a function or may be.
    #[inline]
    pub(crate) const fn of(op: Op, entry: &Entry, inputs: &[u32]) -> Option<Self> {
        const FUNCTION_CLASS: u32 = StorageClass::Function.0;
        Some(match op {
            Op::Capability | Op::ConditionalCapabilityINTEL => Self::Capabilities,
            Op::Extension | Op::ConditionalExtensionINTEL => Self::Extensions,
            Op::ExtInstImport => Self::Imports,
            Op::MemoryModel | Op::SamplerImageAddressingModeNV => Self::MemoryModel,
            Op::EntryPoint | Op::ConditionalEntryPointINTEL => Self::EntryPoints,
            Op::ExecutionMode | Op::ExecutionModeId => Self::ExecutionModes,
            Op::String => Self::Strings,
            Op::Source | Op::SourceContinued | Op::SourceExtension => Self::Sources,
            Op::Name | Op::MemberName => Self::Names,
            Op::ModuleProcessed => Self::Processed,
            Op::AliasDomainDeclINTEL | Op::AliasScopeDeclINTEL | Op::AliasScopeListDeclINTEL => Self::AliasScopes,
            Op::Decorate
            | Op::DecorateId
            | Op::DecorateString
            | Op::MemberDecorate
            | Op::MemberDecorateIdEXT
            | Op::MemberDecorateString
            | Op::DecorationGroup
            | Op::GroupDecorate
            | Op::GroupMemberDecorate => Self::Decorations,
            Op::Undef | Op::PoisonKHR | Op::AsmTargetINTEL | Op::AsmINTEL | Op::GraphConstantARM => Self::Globals,
            Op::Variable | Op::UntypedVariableKHR if !matches!(inputs, [FUNCTION_CLASS, ..]) => Self::Globals,
            _ if entry.is_declaration() => Self::Globals,
            _ => return None,
        })
    }

    /// Whether a second instruction with the same operands would mean nothing new.
    pub(crate) fn shares(self, op: Op, entry: &Entry) -> bool {
        match self {
            Self::Capabilities | Self::Extensions | Self::Imports | Self::ExecutionModes | Self::Strings => true,
            Self::Decorations => !entry.has_result(),
            Self::Globals => {
                let has_identity = matches!(
                    op,
                    Op::Variable
                        | Op::UntypedVariableKHR
                        | Op::SpecConstant
                        | Op::SpecConstantTrue
                        | Op::SpecConstantFalse
                        | Op::SpecConstantStringAMDX
                        | Op::SpecConstantDataKHR
                        | Op::ConstantPipeStorage
                        | Op::AsmINTEL
                );
                entry.has_result() && !has_identity
            }
            _ => false,
        }
    }
}

const NEIGHBOURS: u32 = 16;

/// An instruction without its result id.
#[derive(Clone, Copy)]
pub(crate) struct Key<'a> {
    op: Op,
    result_type: u32,
    inputs: &'a [u32],
    hash: u32,
}

impl<'a> Key<'a> {
    pub(crate) fn new(op: Op, result_type: Option<crate::Id>, inputs: &'a [u32]) -> Self {
        let result_type = result_type.map_or(0, crate::Id::get);
        let mut hasher = FxHasher::default();
        hasher.write_u64((inputs.len() as u64) << 48 | u64::from(op.0) << 32 | u64::from(result_type));
        // Keys that differ only in the low bits of their largest word get neighbouring buckets. That word is mostly a
        // recent id or a count, so a table that has outgrown the cache is still used a cache line at a time.
        let (largest, &word) = inputs.iter().enumerate().max_by_key(|&(_, word)| word).unwrap_or((0, &0));
        let low_bits = word % NEIGHBOURS;
        for (at, &word) in inputs.iter().enumerate() {
            hasher.write_u32(if at == largest { word - low_bits } else { word });
        }
        let hash = hasher.finish();
        Self { op, result_type, inputs, hash: ((hash ^ hash >> 32) as u32).wrapping_add(low_bits) }
    }

    pub(crate) fn of(instruction: Instruction<'a>) -> Self {
        Self::new(instruction.op(), instruction.result_type(), instruction.inputs())
    }

    fn matches(self, other: Instruction<'_>) -> bool {
        other.op() == self.op
            && other.inputs() == self.inputs
            && other.result_type().map_or(0, crate::Id::get) == self.result_type
    }
}

/// The words of one section.
#[derive(Clone, Default)]
pub(crate) struct Stream {
    pub(crate) words: Vec<u32>,
    /// The hash and offset of each shared instruction. With the hash at hand, growing never reads the words.
    shared: HashTable<(u32, u32)>,
}

impl Stream {
    #[inline]
    pub(crate) fn at(&self, offset: usize) -> Instruction<'_> {
        Instruction::first_of(&self.words[offset..])
    }

    /// Each instruction, after its offset.
    pub(crate) fn with_offsets(&self) -> impl Iterator<Item = (usize, Instruction<'_>)> {
        let step = |offset: &mut usize, instruction: Instruction<'_>| {
            std::mem::replace(offset, *offset + instruction.words().len())
        };
        Instructions(&self.words).scan(0, move |offset, instruction| Some((step(offset, instruction), instruction)))
    }

    /// Whether the instruction at `offset` is one that [`Stream::find`] does not find.
    pub(crate) fn is_distinct(&self, offset: usize) -> bool {
        self.find(Key::of(self.at(offset))) != Some(offset)
    }

    /// The offset of the shared instruction that equals `key`.
    pub(crate) fn find(&self, key: Key<'_>) -> Option<usize> {
        let is_it = |&(hash, offset): &(u32, u32)| hash == key.hash && key.matches(self.at(offset as usize));
        self.shared.find(spread(key.hash), is_it).map(|&(_, offset)| offset as usize)
    }

    /// Lets [`Stream::find`] find the instruction at `offset`, whose equal it does not find yet.
    pub(crate) fn share(&mut self, key: Key<'_>, offset: usize) {
        self.shared.insert_unique(spread(key.hash), (key.hash, offset as u32), |&(hash, _)| spread(hash));
    }
}

/// The table takes a bucket from a hash's low bits and a tag from its high ones.
fn spread(hash: u32) -> u64 {
    u64::from(hash.wrapping_mul(0x9E37_79B9)) << 32 | u64::from(hash)
}
