//! Adding instructions: each is checked, given its result, and sent to its section or to the open function.

use super::{Home, IdInfo, Key, Module, Section, is_aggregate};
use crate::grammar::Entry;
use crate::{ExtSet, Id, MAX_WORDS, Op, Operands};

/// An instruction that could not be added as it was asked for.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{op}{}: {misuse}", function.map(|id| format!(" in function {id}")).unwrap_or_default())]
pub struct BuildError {
    pub(super) op: Op,
    pub(super) function: Option<Id>,
    pub(super) misuse: Misuse,
}

impl BuildError {
    /// Its opcode.
    pub fn op(&self) -> Op {
        self.op
    }

    /// The function that was open.
    pub fn function(&self) -> Option<Id> {
        self.function
    }

    /// What was wrong.
    pub fn misuse(&self) -> Misuse {
        self.misuse
    }
}

/// What can be wrong with an instruction that is added.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum Misuse {
    #[error("it has {0} words, and an instruction can have at most 65535")]
    TooLong(usize),
    #[error("a string holds a zero byte")]
    NulInString,
    #[error("the opcode is unknown")]
    UnknownOpcode,
    #[error("the grammar does not agree on whether it has a result and a result type")]
    WrongResult,
    #[error("it has the wrong number of operands")]
    WrongLength,
    #[error("{0} is defined already, or is not an id of this module")]
    BadResultId(Id),
    #[error("no function is open")]
    OutsideFunction,
    #[error("no block is open")]
    OutsideBlock,
    #[error("the block before it has no terminator")]
    UnterminatedBlock,
    #[error("parameters must come before the first block")]
    LateParameter,
    #[error("the function has no OpFunctionEnd")]
    UnfinishedFunction,
    #[error("{0} is not a finished function, or is named twice")]
    NoSuchFunction(Id),
    #[error("functions cannot be dropped, nor interfaces completed, in a fork")]
    RewrittenFork,
}

impl Module {
    /// A new id, for something that is referred to before it is defined. See [`Module::with_id`].
    #[inline]
    pub fn id(&mut self) -> Id {
        self.ids.push(IdInfo::default());
        Id::new(self.ids.len() as u32 - 1).unwrap_or(Id::PLACEHOLDER)
    }

    /// Makes `id` the result of the next instruction that has one: `module.with_id(id).phi(..)`.
    ///
    /// That instruction is added even if the module holds its equal.
    #[inline]
    pub fn with_id(&mut self, id: Id) -> &mut Self {
        self.chosen_id = Some(id);
        self
    }

    /// Keeps the next struct, array or composite apart from its equals: `module.distinct().type_struct(..)`.
    pub fn distinct(&mut self) -> &mut Self {
        let id = self.id();
        self.with_id(id)
    }

    /// Adds any instruction that has a result, and gives that. `result_type` is `None` for types and the like.
    ///
    /// - Types, constants and `OpUndef` go among the globals, and give the earlier id if the module holds their equal.
    ///   Specialization constants that have a default value are always new.
    /// - `OpVariable` goes to the start of the open function if its storage class is `Function`, and otherwise among
    ///   the globals.
    /// - `OpFunction` opens a function, inside another if need be, and `OpFunctionEnd` returns to that one.
    #[inline]
    pub fn emit(&mut self, op: Op, result_type: impl Into<Option<Id>>, inputs: impl Operands) -> Id {
        self.intern(op, result_type, inputs).0
    }

    /// As [`Module::emit`], and tells whether the instruction was new.
    #[inline]
    pub fn intern(&mut self, op: Op, result_type: impl Into<Option<Id>>, inputs: impl Operands) -> (Id, bool) {
        self.pending.push(inputs);
        self.add_result(op, result_type.into())
    }

    /// Adds any instruction that has no result, and tells whether it was new.
    #[inline]
    pub fn emit_void(&mut self, op: Op, inputs: impl Operands) -> bool {
        self.pending.push(inputs);
        self.add_effect(op)
    }

    /// Adds an extended instruction, importing its set if need be.
    ///
    /// Debug instructions that describe types, scopes and variables go to [`Section::Debug`] even while a function is
    /// open, as does everything while none is.
    #[inline]
    pub fn ext_inst(&mut self, set: ExtSet, number: impl Into<u32>, result_type: Id, inputs: impl Operands) -> Id {
        self.begin_extended(set, number.into());
        self.emit(Op::ExtInst, result_type, inputs)
    }

    /// The first misuse of the builder so far.
    pub fn error(&self) -> Option<&BuildError> {
        self.error.as_ref()
    }

    pub(crate) fn begin_extended(&mut self, set: ExtSet, number: u32) {
        let chosen = self.chosen_id.take();
        let import = self.import(set);
        self.chosen_id = chosen;
        self.pending.push((import, number));
    }

    pub(crate) fn add_result(&mut self, op: Op, result_type: Option<Id>) -> (Id, bool) {
        let (id, is_new) = self.add(op, result_type, true);
        (id.unwrap_or(Id::PLACEHOLDER), is_new)
    }

    pub(crate) fn add_effect(&mut self, op: Op) -> bool {
        self.add(op, None, false).1
    }

    #[inline]
    fn add(&mut self, op: Op, result_type: Option<Id>, has_result: bool) -> (Option<Id>, bool) {
        let outcome = self.try_add(op, result_type, has_result);
        self.pending.clear();
        outcome.unwrap_or_else(|misuse| {
            self.chosen_id = None;
            self.fail(op, misuse);
            (None, false)
        })
    }

    #[cold]
    pub(super) fn fail(&mut self, op: Op, misuse: Misuse) {
        let function = self.current_function();
        self.error.get_or_insert(BuildError { op, function, misuse });
    }

    #[inline]
    fn try_add(&mut self, op: Op, result_type: Option<Id>, has_result: bool) -> Result<(Option<Id>, bool), Misuse> {
        let entry = op.entry().ok_or(Misuse::UnknownOpcode)?;
        let length = 1 + entry.output_count() + self.pending.words.len();
        if entry.has_result() != has_result || entry.has_result_type() != result_type.is_some() {
            return Err(Misuse::WrongResult);
        } else if length > MAX_WORDS {
            return Err(Misuse::TooLong(length));
        } else if !entry.admits_length(length - 1) {
            return Err(Misuse::WrongLength);
        } else if self.pending.has_nul {
            return Err(Misuse::NulInString);
        }
        let head = (length as u32) << 16 | u32::from(op.0);
        if let Some(section) = Section::of(op, entry, self.pending.words()).or_else(|| self.outside_function(op)) {
            return self.add_to_section(section, entry, head, result_type);
        }
        let result = if has_result { Some(self.result_id()?) } else { None };
        self.add_to_function(head, result_type, result)?;
        if let Some(id) = result {
            let offset = if op == Op::Phi { self.open_function_len() - length } else { 0 };
            self.define(id, result_type, Home::Function, offset);
        }
        Ok((result, true))
    }

    /// The section of an instruction that may stand in a function or outside, if this one stands outside.
    #[inline]
    fn outside_function(&self, op: Op) -> Option<Section> {
        match op {
            Op::Line | Op::NoLine if self.open.is_empty() => Some(Section::Globals),
            Op::ExtInst | Op::ExtInstWithForwardRefsKHR => {
                let &[set, number, ..] = self.pending.words() else { return None };
                let entry = Id::new(set).and_then(|id| self.ext_set(id)?.table().by_value(number));
                (self.open.is_empty() || entry.is_some_and(Entry::is_declaration)).then_some(Section::Debug)
            }
            _ => None,
        }
    }

    #[inline]
    fn result_id(&mut self) -> Result<Id, Misuse> {
        match self.chosen_id.take() {
            None => Ok(self.id()),
            Some(id) if id.get() < self.bound() && !self.is_defined(id) => Ok(id),
            Some(id) => Err(Misuse::BadResultId(id)),
        }
    }

    fn add_to_section(
        &mut self,
        section: Section,
        entry: &Entry,
        head: u32,
        result_type: Option<Id>,
    ) -> Result<(Option<Id>, bool), Misuse> {
        let op = Op(head as u16);
        let is_chosen = entry.has_result() && self.chosen_id.is_some();
        if is_chosen {
            // Checked before the key is entered, which must not be left without its instruction.
            self.chosen_id = Some(self.result_id()?);
        }
        let stream = &mut self.sections[section as usize];
        let offset = stream.words.len();
        if section.shares(op, entry) && !(is_chosen && is_aggregate(op)) {
            let key = Key::new(op, result_type, self.pending.words());
            match stream.find(key) {
                Some(found) if !is_chosen => return Ok((stream.at(found).result(), false)),
                Some(_) => {}
                None => stream.share(key, offset),
            }
        }
        let result = if entry.has_result() { Some(self.result_id()?) } else { None };
        write(&mut self.sections[section as usize].words, head, result_type, result, self.pending.words());
        if let Some(id) = result {
            self.define(id, result_type, Home::Section(section), offset);
            self.note_import(op, id);
        }
        Ok((result, true))
    }
}

#[inline]
pub(super) fn write(words: &mut Vec<u32>, head: u32, result_type: Option<Id>, result: Option<Id>, inputs: &[u32]) {
    // Word by word: a wide copy of words that were only just stored has to wait for them.
    words.push(head);
    if let Some(ty) = result_type {
        words.push(ty.get());
    }
    if let Some(id) = result {
        words.push(id.get());
    }
    inputs.iter().for_each(|&word| words.push(word));
}
