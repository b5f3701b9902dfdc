//! What a module says of itself: version, memory model, capabilities, extensions, imports and source.

use super::{Module, NumberType, Section};
use crate::{
    AddressingModel, Capability, ExtInstSet, Id, MAX_WORDS, MemoryModel, Op, OperandList, SourceLanguage, Version,
};

impl Module {
    /// The version in the header.
    pub fn version(&self) -> Version {
        self.version
    }

    /// Sets the version. [`Module::infer`] may raise it, but never lowers it.
    pub fn set_version(&mut self, version: Version) {
        self.version = version;
    }

    /// The header's word for the tool that made the module.
    pub fn generator(&self) -> u32 {
        self.generator
    }

    /// Sets the header's word for the tool that made the module. It is zero, for an unregistered tool, at first.
    pub fn set_generator(&mut self, generator: u32) {
        self.generator = generator;
    }

    /// The addressing and memory models. Only a module that was read can lack them.
    pub fn memory_model(&self) -> Option<(AddressingModel, MemoryModel)> {
        let instruction = self.section(Section::MemoryModel).next().filter(|first| first.op() == Op::MemoryModel)?;
        Some((AddressingModel(instruction.input(0)?), MemoryModel(instruction.input(1)?)))
    }

    pub(crate) fn is_kernel(&self) -> bool {
        matches!(self.memory_model(), Some((_, MemoryModel::OpenCL)))
    }

    /// Moves the addressing model up to `model`, never down, and tells whether it changed.
    ///
    /// The order is `Logical`, `Physical32`, `Physical64`, `PhysicalStorageBuffer64`.
    pub fn promote_addressing_model(&mut self, model: AddressingModel) -> bool {
        // The models' numbers are in that order.
        let promotes = model.entry().is_some() && self.memory_model().is_some_and(|(old, _)| old.0 < model.0);
        if promotes {
            self.sections[Section::MemoryModel as usize].words[1] = model.0;
        }
        promotes
    }

    /// The declared capabilities, without those that they imply.
    pub fn capabilities(&self) -> impl Iterator<Item = Capability> {
        let plain = self.section(Section::Capabilities).filter(|instruction| instruction.op() == Op::Capability);
        plain.filter_map(|instruction| instruction.input(0)).map(Capability)
    }

    /// The names of the declared extensions.
    pub fn extensions(&self) -> impl Iterator<Item = String> {
        let plain = self.section(Section::Extensions).filter(|instruction| instruction.op() == Op::Extension);
        plain.filter_map(|instruction| instruction.input_string(0))
    }

    /// The id of `set`, which is imported if it was not.
    pub fn import(&mut self, set: ExtInstSet) -> Id {
        match self.known_sets.iter().find(|known| known.1 == set) {
            Some(known) => known.0,
            None => self.ext_inst_import(set.name()),
        }
    }

    /// The id of the instruction set with this name, if it is imported.
    pub fn imported(&self, name: &str) -> Option<Id> {
        self.find(Op::ExtInstImport, None, name)?.result()
    }

    /// The set that `id` imports, if the grammar knows it.
    #[inline]
    pub fn ext_inst_set(&self, id: Id) -> Option<ExtInstSet> {
        self.known_sets.get(self.known_sets.binary_search_by_key(&id, |known| known.0).ok()?).map(|known| known.1)
    }

    #[inline]
    pub(super) fn note_import(&mut self, op: Op, id: Id) {
        if op == Op::ExtInstImport
            && let Some(set) = self.definition(id).and_then(|import| ExtInstSet::from_name(&import.input_string(0)?))
        {
            self.known_sets.insert(self.known_sets.partition_point(|known| known.0 < id), (id, set));
        }
    }

    /// `OpSource`. `file` is the `OpString` of the file's name, and the file's text if that is to be kept.
    ///
    /// Text too long for one instruction is continued in `OpSourceContinued`s, between characters.
    pub fn source(&mut self, language: SourceLanguage, version: u32, file: Option<(Id, Option<&str>)>) {
        let Some((name, Some(mut text))) = file else {
            self.emit_void(Op::Source, (language, version, file));
            return;
        };
        // The string's zero byte and the words before it need room too.
        let mut take = |other_words: usize| {
            let (piece, rest) = text.split_at(text.floor_char_boundary((MAX_WORDS - other_words) * 4 - 1));
            text = rest;
            piece
        };
        self.emit_void(Op::Source, (language, version, name, take(4)));
        while let piece = take(1)
            && !piece.is_empty()
        {
            self.emit_void(Op::SourceContinued, piece);
        }
    }

    /// `OpConstant` of the integer or floating-point type `ty`, from the low bits of `bits`.
    ///
    /// It writes as many words as the type has, and extends a narrow value as the specification asks.
    pub fn constant_bits(&mut self, ty: Id, bits: u64) -> Id {
        let number = self.number_type(ty).unwrap_or(NumberType::WORD);
        let bits = number.extend(bits);
        let is_negative = matches!(number, NumberType::Int { signed: true, .. }) && (bits as i64) < 0;
        let write = |list: &mut OperandList| {
            let end = list.words.len() + number.words().min(MAX_WORDS);
            list.push(bits);
            list.words.resize(end, if is_negative { u32::MAX } else { 0 });
        };
        self.add_value(Op::Constant, Some(ty), write).0
    }
}
