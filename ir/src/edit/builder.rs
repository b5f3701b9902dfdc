//! A cursor that adds checked instructions, and the instructions that steer control.

use std::ops::{Deref, DerefMut};

use crate::verify::check_alone;
use crate::{
    Block, BuildError, BuildErrorKind, Const, Editor, Flags, Inst, MdNode, Op, SourcePos, Type, Value, result_type,
};

/// What building an instruction with a result gives.
pub(super) type Built = Result<Value, BuildError>;

/// Adds instructions at a point of a function. Nothing is folded.
///
/// An instruction with the wrong operands, flags or ordering, or one that cannot stand where the builder does, is
/// an error and is not added. What depends on the rest of the function, such as dominance and the predecessors that
/// a phi names, is for [`Module::verify`](crate::Module::verify).
///
/// It dereferences to the [`Editor`]. New instructions take the builder's debug location, which starts as that of
/// the instruction that it stands at.
#[derive(Debug)]
pub struct Builder<'m> {
    editor: Editor<'m>,
    block: Option<Block>,
    before: Option<Inst>,
    location: Option<MdNode>,
    pos: Option<SourcePos>,
    flags: Flags,
}

/// Whether an operation must come before all others in its block.
pub(super) fn is_header(op: Op) -> bool {
    op == Op::Phi || op.is_exception_pad()
}

/// Builders.
impl Editor<'_> {
    fn builder(&mut self, block: Option<Block>, before: Option<Inst>, origin: Option<Inst>) -> Builder<'_> {
        let (location, pos) = (origin.and_then(|inst| self.location(inst)), origin.and_then(|inst| self.pos(inst)));
        Builder { editor: self.reborrow(), block, before, location, pos, flags: Flags::empty() }
    }

    /// A builder that adds to the end of a block.
    pub fn at_end(&mut self, block: Block) -> Builder<'_> {
        self.builder(Some(block), None, self.last_inst(block))
    }

    /// A builder that adds to the start of a block, after its phis and any exception pad.
    pub fn at_start(&mut self, block: Block) -> Builder<'_> {
        let first = self.block_insts(block).find(|&inst| !is_header(self.op(inst)));
        self.builder(Some(block), first, first)
    }

    /// A builder that adds just before an instruction.
    pub fn before(&mut self, inst: Inst) -> Builder<'_> {
        self.builder(self.block_of(inst), Some(inst), Some(inst))
    }

    /// A builder that adds just after an instruction; after all the phis and any exception pad, if it is a phi.
    pub fn after(&mut self, inst: Inst) -> Builder<'_> {
        let mut following = std::iter::successors(self.next_inst(inst), |&inst| self.next_inst(inst));
        let next = following.find(|&inst| !is_header(self.op(inst)));
        self.builder(self.block_of(inst), next, Some(inst))
    }
}

/// The position, and the instructions in general.
impl Builder<'_> {
    /// The block that it adds to.
    pub fn current_block(&self) -> Option<Block> {
        self.before.map_or(self.block, |inst| self.block_of(inst))
    }

    /// The instruction that it adds before; `None` at the end of a block.
    pub fn current_inst(&self) -> Option<Inst> {
        self.before
    }

    /// Goes to the end of a block, and keeps the debug location.
    pub fn position_at_end(&mut self, block: Block) -> &mut Self {
        (self.block, self.before) = (Some(block), None);
        self
    }

    /// Goes to just before an instruction, and keeps the debug location.
    pub fn position_before(&mut self, inst: Inst) -> &mut Self {
        (self.block, self.before) = (self.block_of(inst), Some(inst));
        self
    }

    /// Sets the `!dbg` location of the instructions to come.
    pub fn set_debug_location(&mut self, location: Option<MdNode>) -> &mut Self {
        self.location = location;
        self
    }

    /// Sets the flags of the next instruction alone: `builder.with_flags(Flags::NSW).add(a, b)`.
    pub fn with_flags(&mut self, flags: Flags) -> &mut Self {
        self.flags = flags;
        self
    }

    /// An error at the builder's place.
    pub fn error(&self, message: impl std::fmt::Display) -> BuildError {
        self.error_at_pos(self.pos, message)
    }

    /// Takes the flags that were set for the next instruction, so that they never go to a later one.
    pub(super) fn take_flags(&mut self) -> Flags {
        std::mem::take(&mut self.flags)
    }

    /// Adds any instruction. `stated` is the result type of the operations that spell it out: see [`result_type`].
    ///
    /// A terminator goes at the end of a block, or just before the terminator that the caller will erase.
    pub fn build(&mut self, op: Op, stated: Type, operands: &[Value]) -> Result<Inst, BuildError> {
        let flags = self.take_flags();
        let block = self.current_block().ok_or_else(|| {
            self.error("the builder stands at an erased instruction").of_kind(BuildErrorKind::Placement)
        })?;
        let ty = result_type(self.context(), op, stated, operands, |index| self.type_of(operands[index]))
            .map_err(|error| self.error(&error).of_kind(BuildErrorKind::Type(error.kind())))?;
        check_alone(self.function(), op, flags, ty, operands)
            .map_err(|error| self.error(error).of_kind(BuildErrorKind::Instruction))?;
        let problem = operands.iter().find_map(|&operand| self.problem_with_operand(op, operand));
        if let Some(problem) = problem.or_else(|| self.problem_with_position(op, block)) {
            return Err(self
                .error(format_args!("`{}` cannot {problem}", op.name()))
                .of_kind(BuildErrorKind::Placement));
        }
        // Phis go with the others at the start, wherever the builder stands.
        let before = match op {
            Op::Phi if self.before.is_some_and(|next| self.op(next) == Op::Phi) => self.before,
            Op::Phi => self.block_insts(block).find(|&inst| self.op(inst) != Op::Phi),
            _ => self.before,
        };
        let inst = self.editor.create_inst(op, ty, operands);
        self.editor.place_inst(inst, block, before);
        self.editor.set_flags(inst, flags);
        self.editor.set_location(inst, self.location);
        self.editor.set_pos(inst, self.pos);
        Ok(inst)
    }

    fn problem_with_operand(&self, op: Op, operand: Value) -> Option<&'static str> {
        match (operand.as_inst(), operand.as_block()) {
            (Some(inst), _) if self.block_of(inst).is_none() => Some("use an instruction that is in no block"),
            (Some(inst), _) if self.inst_type(inst) == Type::VOID => Some("use an instruction that has no result"),
            (_, Some(block)) if op.is_terminator() && self.entry() == Some(block) => Some("lead to the entry block"),
            _ => None,
        }
    }

    fn problem_with_position(&self, op: Op, block: Block) -> Option<&'static str> {
        match self.before.map(|next| self.op(next)) {
            _ if op == Op::Phi => None,
            None => self.terminator(block).map(|_| "follow the terminator of its block"),
            Some(next) if is_header(next) => Some("come before a phi or an exception pad"),
            Some(next) => (op.is_terminator() && !next.is_terminator()).then_some("stand in the middle of a block"),
        }
    }

    pub(super) fn value(&mut self, op: Op, stated: Type, operands: &[Value]) -> Built {
        self.build(op, stated, operands).map(Value::from)
    }
}

/// Control flow.
impl Builder<'_> {
    /// `ret value`
    pub fn ret(&mut self, value: impl Into<Value>) -> Result<Inst, BuildError> {
        self.build(Op::Ret, Type::VOID, &[value.into()])
    }

    /// `ret void`
    pub fn ret_void(&mut self) -> Result<Inst, BuildError> {
        self.build(Op::Ret, Type::VOID, &[])
    }

    /// `br label destination`
    pub fn br(&mut self, destination: Block) -> Result<Inst, BuildError> {
        self.build(Op::Br, Type::VOID, &[destination.into()])
    }

    /// `br i1 condition, label if_true, label if_false`
    pub fn cond_br(
        &mut self,
        condition: impl Into<Value>,
        if_true: Block,
        if_false: Block,
    ) -> Result<Inst, BuildError> {
        self.build(Op::CondBr, Type::VOID, &[condition.into(), if_true.into(), if_false.into()])
    }

    /// `switch value, label default [cases]`
    pub fn switch(
        &mut self,
        value: impl Into<Value>,
        default: Block,
        cases: &[(Const, Block)],
    ) -> Result<Inst, BuildError> {
        let cases = cases.iter().flat_map(|&(case, block)| [case.into(), block.into()]);
        self.build(Op::Switch, Type::VOID, &[value.into(), default.into()].into_iter().chain(cases).collect::<Vec<_>>())
    }

    /// `unreachable`
    pub fn unreachable(&mut self) -> Result<Inst, BuildError> {
        self.build(Op::Unreachable, Type::VOID, &[])
    }

    /// `phi ty incoming`, at the start of the block. [`add_incoming`](Editor::add_incoming) gives it more entries.
    pub fn phi(&mut self, ty: Type, incoming: &[(Value, Block)]) -> Result<Inst, BuildError> {
        let operands: Vec<Value> = incoming.iter().flat_map(|&(value, block)| [value, block.into()]).collect();
        self.build(Op::Phi, ty, &operands)
    }
}

impl<'m> Deref for Builder<'m> {
    type Target = Editor<'m>;

    #[inline]
    fn deref(&self) -> &Editor<'m> {
        &self.editor
    }
}

impl DerefMut for Builder<'_> {
    #[inline]
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.editor
    }
}
