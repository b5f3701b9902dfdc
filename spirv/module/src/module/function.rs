//! Functions: building their blocks, and choosing which are emitted and in what order.

use rustc_hash::FxHashMap;

use super::{BuildError, BuildErrorKind, DefSite, IdInfo, Module, Section};
use crate::{ExtInstSet, Id, Instruction, Instructions, Op, Operands};

/// A finished function.
#[derive(Clone, Debug)]
pub struct Function {
    pub(super) id: Id,
    pub(super) has_body: bool,
    pub(super) words: Vec<u32>,
}

impl Function {
    /// The result of its `OpFunction`.
    pub fn id(&self) -> Id {
        self.id
    }

    /// Whether it has no blocks.
    pub fn is_declaration(&self) -> bool {
        !self.has_body
    }

    /// Its instructions, from `OpFunction` to `OpFunctionEnd`, and any that trail it.
    pub fn instructions(&self) -> Instructions<'_> {
        Instructions(&self.words)
    }
}

#[derive(Clone)]
pub(super) struct OpenFunction {
    id: Id,
    /// Where its words start in the module's `code`.
    start: usize,
    /// Kept apart until the end, since they must open the first block.
    variables: Vec<u32>,
    /// Where the variables go: just after the first label.
    body_start: Option<usize>,
    block: Option<Id>,
}

impl Module {
    /// Starts the block `label`, an id from [`Module::id`].
    #[inline]
    pub fn begin_block(&mut self, label: Id) {
        self.with_id(label).label();
    }

    /// The function that instructions are added to.
    pub fn current_function(&self) -> Option<Id> {
        Some(self.open.last()?.id)
    }

    /// The label of the block that instructions are added to; `None` after a terminator.
    #[inline]
    pub fn current_block(&self) -> Option<Id> {
        self.open.last()?.block
    }

    /// Adds an instruction of a non-semantic set after the last function so far, where it may refer to any of them.
    pub fn trailing_ext_inst(
        &mut self,
        set: ExtInstSet,
        number: impl Into<u32>,
        result_type: Id,
        inputs: impl Operands,
    ) -> Id {
        let start = self.sections[Section::Debug as usize].words.len();
        let id = self.ext_inst(set, number, result_type, inputs);
        let words = &mut self.sections[Section::Debug as usize].words;
        if let Some(last) = self.definitions.last_mut().or(self.declarations.last_mut()) {
            last.words.extend(words.drain(start..));
            self.define(id, Op::ExtInst, Some(result_type), DefSite::Function, 0);
        }
        id
    }

    /// Changes the value and the parent block at `index` in an `OpPhi` of the open function, and tells whether it has them.
    ///
    /// This lets a phi be added before the values that reach it around a loop are known.
    pub fn set_phi_source(&mut self, phi: Id, index: usize, value: Id, parent: Id) -> bool {
        let Some(info) = self.info(phi).copied() else { return false };
        let Some([head, _, result, rest @ ..]) = self.code.words.get_mut(info.offset as usize..) else { return false };
        let is_there =
            Op(*head as u16) == Op::Phi && *result == phi.get() && index < (*head as usize >> 16).saturating_sub(3) / 2;
        if is_there {
            rest[2 * index..][..2].copy_from_slice(&[value.get(), parent.get()]);
        }
        is_there
    }

    /// Keeps only these functions, in this order, except that declarations stay before definitions.
    ///
    /// Without this, every function is emitted in the order in which they were ended. Names, decorations, entry points
    /// and execution modes of the dropped functions and their values are dropped too.
    pub fn set_function_order(&mut self, order: &[Id]) {
        let all = std::mem::take(&mut self.declarations).into_iter().chain(std::mem::take(&mut self.definitions));
        let mut rest: FxHashMap<Id, Function> = all.map(|function| (function.id, function)).collect();
        for id in order {
            match rest.remove(id) {
                Some(function) => self.push_function(function),
                None => self.fail(Op::Function, BuildErrorKind::NoSuchFunction(*id)),
            }
        }
        if rest.is_empty() {
            return;
        }
        let mut dropped = vec![false; self.bound() as usize];
        for id in rest.values().flat_map(Function::instructions).filter_map(Instruction::result) {
            self.info_mut(id).into_iter().for_each(|info| *info = IdInfo::default());
            dropped[id.index()] = true;
        }
        for section in [Section::EntryPoints, Section::ExecutionModes, Section::Names, Section::Decorations] {
            for instruction in Instructions(&self.take_section(section)) {
                let target = instruction.input_id(usize::from(instruction.op() == Op::EntryPoint));
                if target.is_none_or(|id| dropped.get(id.index()) != Some(&true)) {
                    self.append(section, instruction);
                }
            }
        }
    }

    /// The first misuse of the builder, counting a function that is still open.
    pub(crate) fn check(&self) -> Result<(), BuildError> {
        match (&self.error, self.current_function()) {
            (Some(error), _) => Err(error.clone()),
            (None, None) => Ok(()),
            (None, function) => {
                Err(BuildError { op: Op::Function, function, kind: BuildErrorKind::UnfinishedFunction })
            }
        }
    }

    pub(super) fn push_function(&mut self, function: Function) {
        if function.has_body { &mut self.definitions } else { &mut self.declarations }.push(function);
    }

    /// Appends a function that was read, as it is and after all others.
    pub(crate) fn append_function(&mut self, id: Id, words: &[u32]) {
        let mut has_body = false;
        for instruction in Instructions(words) {
            has_body |= instruction.op() == Op::Label;
            if let Some(id) = instruction.result() {
                self.define(id, instruction.op(), instruction.result_type(), DefSite::Function, 0);
            }
        }
        let is_late = has_body || !self.definitions.is_empty();
        let list = if is_late { &mut self.definitions } else { &mut self.declarations };
        list.push(Function { id, has_body, words: words.to_vec() });
    }

    /// Makes the instruction at `start` in `code` the last of the open function, or the first of a new one.
    pub(super) fn keep_in_function(&mut self, op: Op, start: usize, result: Option<Id>) -> Result<(), BuildErrorKind> {
        if let (Op::Function, Some(id)) = (op, result) {
            self.open.push(OpenFunction { id, start, variables: Vec::new(), body_start: None, block: None });
        }
        let function = self.open.last_mut().ok_or(BuildErrorKind::OutsideFunction)?;
        match op {
            Op::Variable | Op::UntypedVariableKHR => function.variables.extend(self.code.words.drain(start..)),
            Op::Label | Op::FunctionEnd if function.block.is_some() => return Err(BuildErrorKind::UnterminatedBlock),
            Op::Label => {
                function.block = result;
                function.body_start.get_or_insert(self.code.words.len());
            }
            Op::FunctionEnd => return self.finish_function(),
            Op::FunctionParameter if function.body_start.is_some() => return Err(BuildErrorKind::LateParameter),
            Op::Function | Op::FunctionParameter | Op::Line | Op::NoLine => {}
            _ if function.block.is_none() => return Err(BuildErrorKind::OutsideBlock),
            _ if op.is_terminator() => function.block = None,
            _ => {}
        }
        Ok(())
    }

    fn finish_function(&mut self) -> Result<(), BuildErrorKind> {
        let OpenFunction { id, start, variables, body_start, .. } =
            self.open.pop().ok_or(BuildErrorKind::OutsideFunction)?;
        let code = &mut self.code.words;
        let split = body_start.unwrap_or(start);
        let words = [&code[start..split], &variables, &code[split..]].concat();
        code.truncate(start);
        if body_start.is_none() && !variables.is_empty() {
            return Err(BuildErrorKind::OutsideBlock);
        }
        self.push_function(Function { id, has_body: body_start.is_some(), words });
        Ok(())
    }
}
