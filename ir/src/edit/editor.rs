//! Changes to a function that keep it consistent.

use std::fmt::Display;
use std::ops::{Deref, DerefMut};

use smallvec::SmallVec;

use crate::{
    Block, Body, BuildError, Context, Function, Global, GlobalId, Globals, Inst, Instruction, Module, SourcePos, Type,
    Value, ValueKind,
};

/// A function that is open for editing. It dereferences to its [`Body`], and adds the changes that touch several
/// things at once. [`before`](Self::before) and its kin give a [`Builder`](crate::Builder).
///
/// Replacing, moving and erasing do as they are told, since a pass may go through states that are not valid on its
/// way to one that is. [`Module::verify`](crate::Module::verify) judges the result.
pub struct Editor<'m> {
    ctx: &'m Context,
    globals: &'m mut Globals,
    body: &'m mut Body,
    id: GlobalId,
}

/// Editing.
impl Module {
    /// Opens a function for editing. One that was only declared gets a body with no blocks.
    pub fn edit(&mut self, id: GlobalId) -> Editor<'_> {
        let (ctx, globals, body) = self.open(id);
        Editor::new(ctx, globals, body, id)
    }

    /// Opens several defined functions for editing at once, for instance on several threads.
    ///
    /// `edit` gets an editor for each of `ids`, which must differ, and the module without those bodies. An editor sees
    /// the globals as they are now, and its own changes to them. Afterwards the changes are made in the order of `ids`.
    /// Editors that declare a function of the same name and type get the same one.
    ///
    /// It is an error if they add different globals of one name that is not local, or make identified structs, whose
    /// order would depend on timing.
    pub fn edit_together<R>(
        &mut self,
        ids: &[GlobalId],
        edit: impl FnOnce(&Self, Vec<Editor<'_>>) -> R,
    ) -> Result<R, BuildError> {
        self.open_together(ids, |module, parts| {
            let editors = parts.into_iter().map(|(id, globals, body)| Editor::new(module.context(), globals, body, id));
            edit(module, editors.collect())
        })
    }
}

impl<'m> Editor<'m> {
    pub(crate) fn new(ctx: &'m Context, globals: &'m mut Globals, body: &'m mut Body, id: GlobalId) -> Self {
        Self { ctx, globals, body, id }
    }

    pub(super) fn reborrow(&mut self) -> Editor<'_> {
        Editor::new(self.ctx, self.globals, self.body, self.id)
    }

    /// The module's context, which outlives this borrow of the editor.
    #[inline]
    pub fn context(&self) -> &'m Context {
        self.ctx
    }

    /// The function, for reading.
    #[inline]
    pub fn function(&self) -> Function<'_> {
        Function { ctx: self.ctx, globals: self.globals, body: self.body, id: self.id }
    }

    /// One instruction, for reading.
    #[inline]
    pub fn inst(&self, inst: Inst) -> Instruction<'_> {
        self.function().inst(inst)
    }

    /// The type of any value.
    #[inline]
    pub fn type_of(&self, value: impl Into<Value>) -> Type {
        self.body.value_type(self.ctx, value.into())
    }

    /// The module's globals.
    #[inline]
    pub fn globals(&self) -> &Globals {
        self.globals
    }

    /// The module's globals, to change or to add to.
    pub fn globals_mut(&mut self) -> &mut Globals {
        self.globals
    }

    /// The function's linkage, attributes and the rest of its header, to change.
    pub fn global_mut(&mut self) -> &mut Global {
        &mut self.globals[self.id]
    }

    /// Adds an empty block after the others. An empty name leaves it numbered.
    pub fn append_block(&mut self, name: impl AsRef<[u8]>) -> Block {
        self.insert_block(None, name)
    }

    /// Adds an empty block after another.
    pub fn insert_block_after(&mut self, after: Block, name: impl AsRef<[u8]>) -> Block {
        self.insert_block(self.next_block(after), name)
    }

    fn insert_block(&mut self, before: Option<Block>, name: impl AsRef<[u8]>) -> Block {
        let block = self.create_block();
        self.place_block(block, before);
        self.set_name(block, name);
        block
    }

    /// Moves an instruction to just before another, if that is in a block.
    pub fn move_before(&mut self, inst: Inst, before: Inst) {
        if let Some(block) = self.block_of(before) {
            self.place_inst(inst, block, Some(before));
        }
    }

    /// Erases an instruction. Whatever still uses it, debug information too, uses `poison` instead.
    /// Erasing a terminator leaves the phis of its successors as they are.
    pub fn erase(&mut self, inst: Inst) {
        if self.all_uses(inst).next().is_some() {
            let poison = self.ctx.poison(self.inst_type(inst));
            self.replace_all_uses(inst, poison);
        }
        let wraps: SmallVec<[Inst; 2]> = self.operands(inst).iter().filter_map(|value| value.as_wrapped()).collect();
        self.detach_inst(inst);
        self.truncate_operands(inst, 0);
        for wrap in wraps {
            if !self.is_used(wrap) {
                self.truncate_operands(wrap, 0);
            }
        }
    }

    /// Puts `new` in the place of an instruction's result, and erases the instruction. If `new` is an instruction
    /// with no name, it takes the old one's.
    pub fn replace(&mut self, inst: Inst, new: impl Into<Value>) {
        let new = new.into();
        if new == inst.into() {
            return;
        }
        if let (Some(_), None, Some(name)) = (new.as_inst(), self.name(new), self.name(inst)) {
            let name = name.to_vec();
            self.set_name(new, name);
        }
        self.replace_all_uses(inst, new);
        self.erase(inst);
    }

    /// Erases a block that nothing reachable branches to, with its instructions and its entries in other blocks' phis.
    pub fn erase_block(&mut self, block: Block) {
        while let Some(inst) = self.last_inst(block) {
            self.erase(inst);
        }
        loop {
            let Some(usage) = self.phi_uses(block).next() else { break };
            self.remove_incoming_at(usage.user(), usage.index() / 2);
        }
        self.detach_block(block);
    }

    /// A copy of an instruction, with its flags and metadata and without its name, that is in no block yet.
    pub fn clone_inst(&mut self, inst: Inst) -> Inst {
        let mut operands: SmallVec<[Value; 8]> = self.operands(inst).into();
        for operand in &mut operands {
            if let Some(wrap) = operand.as_wrapped() {
                *operand = ValueKind::Wrapped(self.clone_inst(wrap)).into();
            }
        }
        let (op, ty, flags) = (self.op(inst), self.inst_type(inst), self.flags(inst));
        let copy = self.create_inst(op, ty, &operands);
        self.set_flags(copy, flags);
        self.copy_metadata(inst, copy);
        copy
    }

    /// Gives `to` the source position, the debug location and the metadata of `from`.
    pub fn copy_metadata(&mut self, from: Inst, to: Inst) {
        let (pos, location) = (self.pos(from), self.location(from));
        let attachments: SmallVec<[_; 4]> = self.attachments(from).into();
        self.set_pos(to, pos);
        self.set_location(to, location);
        self.set_attachments(to, &attachments);
    }
}

impl Deref for Editor<'_> {
    type Target = Body;

    #[inline]
    fn deref(&self) -> &Body {
        self.body
    }
}

impl DerefMut for Editor<'_> {
    #[inline]
    fn deref_mut(&mut self) -> &mut Body {
        self.body
    }
}

impl std::fmt::Debug for Editor<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_tuple("Editor").field(&self.function()).finish()
    }
}

/// Errors.
impl Editor<'_> {
    /// An error at the place of an instruction.
    pub fn error_at(&self, inst: Inst, message: impl Display) -> BuildError {
        self.error_at_pos(self.pos(inst), message)
    }

    #[cold]
    pub(crate) fn error_at_pos(&self, pos: Option<SourcePos>, message: impl Display) -> BuildError {
        BuildError::new(message, self.function().global().place_at(self.context(), pos))
    }
}
