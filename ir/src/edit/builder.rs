//! A cursor that adds checked instructions, and the instructions that steer control.

use std::ops::{Deref, DerefMut};

use crate::{Block, Const, Editor, Flags, Inst, MdNode, Op, Place, SourcePos, Type, Value, result_type};

/// An instruction that cannot be built as it was asked for.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{}{}", .0.0, .0.1)]
pub struct BuildError(Box<(String, Place)>);

impl BuildError {
    /// What was wrong.
    pub fn message(&self) -> &str {
        &self.0.0
    }

    /// The function, and the position of the instruction that the builder stood at.
    pub fn place(&self) -> &Place {
        &self.0.1
    }
}

/// Adds instructions at a point of a function, checking their types. Nothing is folded.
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
        let is_header = |op: Op| op == Op::Phi || op.is_exception_pad();
        let first = self.block_insts(block).find(|&inst| !is_header(self.op(inst)));
        self.builder(Some(block), first, first)
    }

    /// A builder that adds just before an instruction.
    pub fn before(&mut self, inst: Inst) -> Builder<'_> {
        self.builder(self.block_of(inst), Some(inst), Some(inst))
    }

    /// A builder that adds just after an instruction; after the last phi, if it is one.
    pub fn after(&mut self, inst: Inst) -> Builder<'_> {
        let mut following = std::iter::successors(self.next_inst(inst), |&inst| self.next_inst(inst));
        let next = following.find(|&inst| self.op(inst) != Op::Phi);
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
        BuildError(Box::new((message.to_string(), self.function().global().place_at(self.context(), self.pos))))
    }

    /// Adds any instruction. `stated` is the result type of the operations that spell it out: see [`result_type`].
    pub fn build(&mut self, op: Op, stated: Type, operands: &[Value]) -> Result<Inst, BuildError> {
        let flags = std::mem::take(&mut self.flags);
        let block = self.current_block().ok_or_else(|| self.error("the builder stands at an erased instruction"))?;
        let ty = result_type(self.context(), op, stated, operands, |index| self.type_of(operands[index]))
            .map_err(|error| self.error(error))?;
        // Phis go with the others at the start, wherever the builder stands.
        let before = match op {
            Op::Phi => self.block_insts(block).find(|&inst| self.op(inst) != Op::Phi),
            _ if self.before.is_none() && self.terminator(block).is_some() => {
                return Err(self.error(format_args!("`{}` cannot follow the terminator of its block", op.name())));
            }
            _ => self.before,
        };
        let inst = self.editor.create_inst(op, ty, operands);
        self.editor.place_inst(inst, block, before);
        self.editor.set_flags(inst, flags);
        self.editor.set_location(inst, self.location);
        self.editor.set_pos(inst, self.pos);
        Ok(inst)
    }

    pub(super) fn value(&mut self, op: Op, stated: Type, operands: &[Value]) -> Result<Value, BuildError> {
        self.build(op, stated, operands).map(Value::from)
    }
}

/// Control flow.
impl Builder<'_> {
    /// `ret value`
    pub fn ret(&mut self, value: impl Into<Value>) -> Result<Inst, BuildError> {
        self.build_ret(&[value.into()])
    }

    /// `ret void`
    pub fn ret_void(&mut self) -> Result<Inst, BuildError> {
        self.build_ret(&[])
    }

    fn build_ret(&mut self, operands: &[Value]) -> Result<Inst, BuildError> {
        let wanted = self.function().return_type();
        let found = operands.first().map_or(Type::VOID, |&value| self.type_of(value));
        if found != wanted {
            let (wanted, found) = (wanted.display(self.context()), found.display(self.context()));
            return Err(self.error(format_args!("`ret` gives `{found}` in a function that returns `{wanted}`")));
        }
        self.build(Op::Ret, Type::VOID, operands)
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
