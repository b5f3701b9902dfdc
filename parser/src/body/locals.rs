//! The names inside one function, and its references to what is defined further down.

use irtool_ir::{Block, Body, Id, IdMap, Inst, Op, Type, Value};

use super::template::Holes;
use crate::cursor::{Parser, redefinition};
use crate::decode::Name;
use crate::error::Result;
use crate::lexer::{Tok, Token};
use crate::scope::{NameMap, Numbering};

/// Until it is defined, an instruction stands as one whose index is at least this, which no input is large enough for.
const FIRST_PLACEHOLDER: usize = 1 << 28;

/// Few definitions take fewer bytes of text than this.
const SHORTEST_DEFINITION: usize = 16;

#[derive(Clone, Copy)]
struct Local {
    value: Value,
    ty: Type,
}

/// The entry among the forward references that a value is the placeholder of.
#[inline(always)]
fn placeholder_index(value: Value) -> Option<usize> {
    value.as_inst()?.index().checked_sub(FIRST_PLACEHOLDER)
}

/// A name that was used before its definition.
struct Forward {
    first_use: Token,
    definition: Option<Value>,
}

/// What a parser holds of the function that it is in. The memory is kept from one function to the next.
#[derive(Default)]
pub(crate) struct Locals<'a> {
    pub(super) body: Body,
    pub(super) is_variadic: bool,
    /// The operands of the instruction that is being read.
    pub(super) operands: Vec<Value>,
    pub(super) operand_types: Vec<Type>,
    /// Whether the comma before that instruction's attachments has been taken.
    pub(super) at_attachments: bool,
    pub(super) holes: Holes,
    names: NameMap<'a, Local>,
    numbering: Numbering,
    forwards: Vec<Forward>,
    /// The entry among those of each block that is yet to be defined.
    forward_blocks: IdMap<Block, Option<u32>>,
    /// The instructions that may have a placeholder among their operands.
    to_patch: Vec<Inst>,
    has_placeholder: bool,
}

impl Locals<'_> {
    #[inline]
    pub(super) fn push(&mut self, operand: Value, ty: Type) {
        self.operands.push(operand);
        self.operand_types.push(ty);
    }

    /// The value with this number, if it is defined and has this type.
    #[inline(always)]
    pub(super) fn defined(&self, number: u32, ty: Type) -> Option<Value> {
        let local = self.names.get(&Name::Number(number))?;
        (local.ty == ty && placeholder_index(local.value).is_none()).then_some(local.value)
    }

    /// Ends `block` with an instruction of the operands that were pushed.
    #[inline(always)]
    pub(super) fn append_inst(&mut self, block: Block, op: Op, ty: Type) -> Inst {
        let inst = self.body.append_inst(block, op, ty, &self.operands);
        self.operands.clear();
        if std::mem::take(&mut self.has_placeholder) {
            self.to_patch.push(inst);
        }
        inst
    }

    pub(super) fn wrap(&mut self, values: &[Value], list: bool) -> Value {
        let wrapped = self.body.wrap(values, list);
        self.to_patch.extend(wrapped.as_wrapped().filter(|_| self.has_placeholder));
        wrapped
    }
}

impl<'a> Parser<'a> {
    pub(super) fn begin_function(&mut self, ty: Type, names: &[Token], end: u32) -> Result<()> {
        let (params, is_variadic) =
            ty.as_function(self.ctx).map_or((&[][..], false), |f| (f.params(), f.is_variadic()));
        let locals = &mut self.locals;
        locals.body.reset(params);
        locals.names.reset(end.saturating_sub(self.token.start) as usize / SHORTEST_DEFINITION);
        locals.forwards.clear();
        locals.forward_blocks.clear();
        locals.to_patch.clear();
        locals.operands.clear();
        locals.operand_types.clear();
        (locals.numbering, locals.is_variadic, locals.at_attachments) = (Numbering::default(), is_variadic, false);
        for ((arg, &ty), &token) in locals.body.args().zip(params).zip(names) {
            let name = (token.kind == Tok::Local).then(|| token.name(self.source)).transpose()?;
            self.define_value(name, token, arg, ty)?;
        }
        Ok(())
    }

    /// Replaces the placeholders, and gives a copy of the body that has no spare room.
    pub(super) fn end_function(&mut self) -> Result<Box<Body>> {
        if let Some(forward) = self.locals.forwards.iter().find(|forward| forward.definition.is_none()) {
            return Err(self.undefined(forward.first_use, "value"));
        }
        let Locals { body, forwards, to_patch, .. } = &mut self.locals;
        for &inst in to_patch.iter() {
            for index in 0..body.operands(inst).len() {
                let forward = placeholder_index(body.operands(inst)[index]);
                if let Some(definition) = forward.and_then(|forward| forwards[forward].definition) {
                    body.set_operand(inst, index, definition);
                }
            }
        }
        body.assume_unique_names();
        Ok(Box::new(body.take_compact()))
    }

    /// The value or block that `token` names, which must have type `ty`.
    pub(super) fn local(&mut self, token: Token, ty: Type) -> Result<Value> {
        let name = token.name(self.source)?;
        match self.locals.names.get(&name) {
            Some(local) if local.ty != ty => Err(self.mismatch(token, ty, local.ty)),
            Some(local) => {
                self.locals.has_placeholder |= placeholder_index(local.value).is_some();
                Ok(local.value)
            }
            None => Ok(self.forward_reference(name, token, ty)),
        }
    }

    fn forward_reference(&mut self, name: Name<'a>, first_use: Token, ty: Type) -> Value {
        let locals = &mut self.locals;
        let index = locals.forwards.len();
        let value = match ty {
            Type::LABEL => {
                let block = locals.body.create_block();
                locals.forward_blocks[block] = Some(index as u32);
                block.into()
            }
            _ => Inst::from_index(FIRST_PLACEHOLDER + index).into(),
        };
        locals.has_placeholder |= ty != Type::LABEL;
        locals.forwards.push(Forward { first_use, definition: None });
        locals.names.insert(name, Local { value, ty });
        value
    }

    /// Gives `value` a name, or else the next number.
    #[inline(always)]
    pub(super) fn define_value(&mut self, name: Option<Name<'a>>, token: Token, value: Value, ty: Type) -> Result<()> {
        let name = self.locals.numbering.assign(name, token)?;
        self.define(name, token, value, ty)
    }

    #[inline(always)]
    fn define(&mut self, name: Name<'a>, token: Token, value: Value, ty: Type) -> Result<()> {
        if let Name::Text(text) = &name {
            self.locals.body.set_name(value, text);
        }
        match self.locals.names.insert(name, Local { value, ty }) {
            None => Ok(()),
            Some(earlier) => self.define_again(earlier, token, value, ty),
        }
    }

    fn define_again(&mut self, earlier: Local, token: Token, value: Value, ty: Type) -> Result<()> {
        let of_block = |block| self.locals.forward_blocks[block].take().map(|index| index as usize);
        let index = earlier.value.as_block().map_or(placeholder_index(earlier.value), of_block);
        let index = index.ok_or_else(|| redefinition(self.source, token, "value"))?;
        let forward = &mut self.locals.forwards[index];
        forward.definition = Some(value);
        let first_use = forward.first_use;
        if earlier.ty == ty { Ok(()) } else { Err(self.mismatch(first_use, earlier.ty, ty)) }
    }

    /// Starts a block after the others.
    pub(super) fn define_block(&mut self, name: Option<Name<'a>>, token: Token) -> Result<Block> {
        let name = self.locals.numbering.assign(name, token)?;
        let used = self.locals.names.get(&name).and_then(|local| local.value.as_block());
        let block = used.unwrap_or_else(|| self.locals.body.create_block());
        self.define(name, token, block.into(), Type::LABEL)?;
        self.locals.body.place_block(block, None);
        self.locals.body.set_block_pos(block, Some(token.pos()));
        Ok(block)
    }

    /// The block of this name in the function that was read last.
    pub(crate) fn defined_block(&self, label: Token) -> Option<Block> {
        self.locals.names.get(&label.name(self.source).ok()?)?.value.as_block()
    }
}
