//! Adding instructions: each is checked, given its result, and sent to its section or to the open function.

use super::{DefSite, IdInfo, Key, Module, Section, is_aggregate};
use crate::grammar::Entry;
use crate::{ExtInstSet, Id, MAX_WORDS, Op, OperandList, Operands};

/// An instruction that could not be added as it was asked for.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{op}{}: {kind}", function.map(|id| format!(" in function {id}")).unwrap_or_default())]
pub struct BuildError {
    pub(super) op: Op,
    pub(super) function: Option<Id>,
    pub(super) kind: BuildErrorKind,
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
    pub fn kind(&self) -> BuildErrorKind {
        self.kind
    }
}

/// What can be wrong with an instruction that is added.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum BuildErrorKind {
    /// It would have this many words.
    #[error("it has {0} words, and an instruction can have at most 65535")]
    TooLong(usize),
    /// A string holds a zero byte.
    #[error("a string holds a zero byte")]
    NulInString,
    /// The grammar lacks the opcode.
    #[error("the opcode is unknown")]
    UnknownOpcode,
    /// A result or a result type was asked for that the opcode lacks, or the reverse.
    #[error("the grammar does not agree on whether it has a result and a result type")]
    WrongResult,
    /// The operands are too few or too many.
    #[error("it has the wrong number of operands")]
    WrongLength,
    /// The id given to [`Module::with_id`] cannot be defined.
    #[error("{0} is defined already, or is not an id of this module")]
    BadResultId(Id),
    /// It belongs in a function, and none is open.
    #[error("no function is open")]
    OutsideFunction,
    /// It belongs in a block, and none is open.
    #[error("no block is open")]
    OutsideBlock,
    /// A label or the end of a function came while a block was open.
    #[error("the block before it has no terminator")]
    UnterminatedBlock,
    /// A parameter came after a label.
    #[error("parameters must come before the first block")]
    LateParameter,
    /// A function was still open when the module was written.
    #[error("the function has no OpFunctionEnd")]
    UnfinishedFunction,
    /// [`Module::set_function_order`] was given this id.
    #[error("{0} is not a finished function, or is named twice")]
    NoSuchFunction(Id),
}

impl Module {
    /// A new id, for something that is referred to before it is defined. See [`Module::with_id`].
    #[inline]
    pub fn id(&mut self) -> Id {
        self.ids.push(IdInfo::default());
        Id::new(self.bound() - 1).unwrap_or(Id::PLACEHOLDER)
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
        self.add_value(op, result_type.into(), |list| list.push(inputs))
    }

    /// Adds any instruction that has no result, and tells whether it was new.
    #[inline]
    pub fn emit_void(&mut self, op: Op, inputs: impl Operands) -> bool {
        self.add_effect(op, |list| list.push(inputs))
    }

    /// Adds an extended instruction, importing its set if need be.
    ///
    /// Debug instructions that describe types, scopes and variables go to [`Section::Debug`] even while a function is
    /// open, as does everything while none is.
    #[inline]
    pub fn ext_inst(&mut self, set: ExtInstSet, number: impl Into<u32>, result_type: Id, inputs: impl Operands) -> Id {
        self.add_extended(set, number.into(), result_type, |list| list.push(inputs))
    }

    /// The first misuse of the builder so far.
    #[inline]
    pub fn error(&self) -> Option<&BuildError> {
        self.error.as_ref()
    }

    #[inline]
    pub(crate) fn add_extended(
        &mut self,
        set: ExtInstSet,
        number: u32,
        result_type: Id,
        write_inputs: impl FnOnce(&mut OperandList),
    ) -> Id {
        let chosen = self.chosen_id.take();
        let import = self.import(set);
        self.chosen_id = chosen;
        let write = |list: &mut OperandList| {
            list.push((import, number));
            write_inputs(list);
        };
        self.add_value(Op::ExtInst, Some(result_type), write).0
    }

    /// Writes an instruction after the open function's last, where most belong, with holes for its head and result.
    #[inline]
    pub(crate) fn add_value(
        &mut self,
        op: Op,
        result_type: Option<Id>,
        write_inputs: impl FnOnce(&mut OperandList),
    ) -> (Id, bool) {
        let start = self.code.words.len();
        match result_type {
            Some(ty) => self.code.words.extend_from_slice(&[0, ty.get(), 0]),
            None => self.code.words.extend_from_slice(&[0, 0]),
        }
        write_inputs(&mut self.code);
        let (id, is_new) = self.commit_quickly(op, start, result_type, true);
        (id.unwrap_or(Id::PLACEHOLDER), is_new)
    }

    #[inline]
    pub(crate) fn add_effect(&mut self, op: Op, write_inputs: impl FnOnce(&mut OperandList)) -> bool {
        let start = self.code.words.len();
        self.code.word(0);
        write_inputs(&mut self.code);
        self.commit_quickly(op, start, None, false).1
    }

    /// Completes the instruction that has been written from `start` on. Gives its result, and whether it was new.
    pub(super) fn commit(
        &mut self,
        op: Op,
        start: usize,
        result_type: Option<Id>,
        has_result: bool,
    ) -> (Option<Id>, bool) {
        self.try_commit(op, start, result_type, has_result).unwrap_or_else(|kind| {
            self.code.words.truncate(start);
            (self.code.has_nul, self.chosen_id) = (false, None);
            self.fail(op, kind);
            (None, false)
        })
    }

    #[cold]
    pub(super) fn fail(&mut self, op: Op, kind: BuildErrorKind) {
        let function = self.current_function();
        self.error.get_or_insert(BuildError { op, function, kind });
    }

    fn try_commit(
        &mut self,
        op: Op,
        start: usize,
        result_type: Option<Id>,
        has_result: bool,
    ) -> Result<(Option<Id>, bool), BuildErrorKind> {
        let entry = op.entry().ok_or(BuildErrorKind::UnknownOpcode)?;
        let (length, outputs) = (self.code.words.len() - start, entry.output_count());
        if outputs != usize::from(has_result) + usize::from(result_type.is_some()) {
            return Err(BuildErrorKind::WrongResult);
        } else if length > MAX_WORDS {
            return Err(BuildErrorKind::TooLong(length));
        } else if !entry.admits_length(length - 1) {
            return Err(BuildErrorKind::WrongLength);
        } else if self.code.has_nul {
            return Err(BuildErrorKind::NulInString);
        }
        self.code.words[start] = (length as u32) << 16 | u32::from(op.0);
        let inputs = &self.code.words[start + 1 + outputs..];
        if let Some(section) = Section::of(op, entry, inputs).or_else(|| self.outside_function(op, inputs)) {
            return self.move_to_section(section, op, entry, start, result_type);
        }
        let result = if has_result { Some(self.result_id()?) } else { None };
        if let Some(id) = result {
            self.code.words[start + outputs] = id.get();
        }
        self.keep_in_function(op, start, result)?;
        if let Some(id) = result {
            self.define(id, op, result_type, DefSite::Function, start);
        }
        Ok((result, true))
    }

    /// The section of an instruction that may stand in a function or outside, if this one stands outside.
    fn outside_function(&self, op: Op, inputs: &[u32]) -> Option<Section> {
        match op {
            Op::Line | Op::NoLine if self.open.is_empty() => Some(Section::Globals),
            Op::ExtInst | Op::ExtInstWithForwardRefsKHR => {
                let &[set, number, ..] = inputs else { return None };
                let entry = Id::new(set).and_then(|id| self.ext_inst_set(id)?.table().by_value(number));
                (self.open.is_empty() || entry.is_some_and(Entry::is_declaration)).then_some(Section::Debug)
            }
            _ => None,
        }
    }

    fn result_id(&mut self) -> Result<Id, BuildErrorKind> {
        match self.chosen_id.take() {
            None => Ok(self.id()),
            Some(id) if id.get() < self.bound() && !self.is_defined(id) => Ok(id),
            Some(id) => Err(BuildErrorKind::BadResultId(id)),
        }
    }

    /// Moves the instruction at `start` to a section, unless that holds its equal.
    fn move_to_section(
        &mut self,
        section: Section,
        op: Op,
        entry: &Entry,
        start: usize,
        result_type: Option<Id>,
    ) -> Result<(Option<Id>, bool), BuildErrorKind> {
        let is_chosen = entry.has_result() && self.chosen_id.is_some();
        // Checked before the key is entered, which must not be left without its instruction.
        let mut result = if is_chosen { Some(self.result_id()?) } else { None };
        if let Some(id) = result.filter(|id| id.get() < self.first_id) {
            return Err(BuildErrorKind::BadResultId(id));
        }
        let (offset, result_at) = (self.sections[section as usize].words.len(), start + entry.output_count());
        if section.shares(op, entry) && !(is_chosen && is_aggregate(op)) {
            let key = Key::new(op, result_type, &self.code.words[result_at + 1..]);
            match self.find_in(section, key).map(|found| found.result()) {
                Some(found) if !is_chosen => {
                    self.code.words.truncate(start);
                    return Ok((found, false));
                }
                Some(_) => {}
                None => self.sections[section as usize].share(key, offset),
            }
        }
        if entry.has_result() {
            self.code.words[result_at] = result.get_or_insert_with(|| self.id()).get();
        }
        self.sections[section as usize].words.extend(self.code.words.drain(start..));
        if let Some(id) = result {
            self.define(id, op, result_type, DefSite::Section(section), offset);
            self.note_import(op, id);
        }
        Ok((result, true))
    }
}
