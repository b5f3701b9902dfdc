//! The operands of instructions.

use irtool_ir::{Type, Value, ValueKind};
use smallvec::SmallVec;

use super::template::Role;
use crate::cursor::Parser;
use crate::error::Result;
use crate::lexer::Tok;

impl Parser<'_> {
    /// A local value or a constant of a type.
    #[inline]
    pub(super) fn value(&mut self, ty: Type) -> Result<Value> {
        if self.kind() == Tok::Local {
            let token = self.bump();
            self.local(token, ty)
        } else {
            self.constant(ty).map(Value::from)
        }
    }

    /// Reads the next operand, whose type is known.
    pub(super) fn operand(&mut self, ty: Type) -> Result<()> {
        self.note_hole(Tok::Local, Role::Local(ty));
        self.note_hole(Tok::Global, Role::Global(ty));
        let value = self.value(ty)?;
        self.locals.push(value, ty);
        Ok(())
    }

    /// Reads the next operand, after its type, which it returns.
    #[inline]
    pub(super) fn typed_operand(&mut self) -> Result<Type> {
        let ty = self.ty()?;
        self.operand(ty).map(|()| ty)
    }

    /// Reads `count` typed operands with commas between them.
    #[inline]
    pub(super) fn typed_operands(&mut self, count: usize) -> Result<()> {
        for _ in 1..count {
            self.typed_operand()?;
            self.expect(Tok::Comma)?;
        }
        self.typed_operand().map(drop)
    }

    /// `label %name`
    pub(super) fn label_operand(&mut self) -> Result<()> {
        self.expect_word("label")?;
        self.operand(Type::LABEL)
    }

    /// Reads the next operand in a place where it can be metadata.
    #[inline]
    pub(super) fn argument(&mut self, ty: Type) -> Result<()> {
        if ty != Type::METADATA {
            return self.operand(ty);
        }
        let value = self.metadata_value()?;
        self.locals.push(value, ty);
        Ok(())
    }

    /// What follows the type `metadata`.
    pub(super) fn metadata_value(&mut self) -> Result<Value> {
        match self.kind() {
            Tok::MdName if self.text() == b"!DIArgList" => {
                let mut values = SmallVec::<[Value; 4]>::new();
                self.bump();
                self.expect(Tok::LParen)?;
                self.list(Tok::RParen, |p| {
                    p.type_in_metadata().and_then(|ty| p.value(ty)).map(|value| values.push(value))
                })?;
                Ok(self.locals.wrap(&values, true))
            }
            Tok::Bang if self.peek().kind == Tok::Str => {
                self.bump();
                Ok(ValueKind::String(self.string_symbol()?).into())
            }
            Tok::Bang | Tok::MdId | Tok::MdName => self.node_value(),
            _ => {
                let ty = self.type_in_metadata()?;
                self.note_hole(Tok::Local, Role::WrappedLocal(ty));
                self.value(ty).map(|value| self.locals.wrap(&[value], false))
            }
        }
    }

    /// A node that is the next operand.
    pub(super) fn node_value(&mut self) -> Result<Value> {
        self.note_hole(Tok::MdId, Role::Node);
        self.node().map(Value::from)
    }

    fn type_in_metadata(&mut self) -> Result<Type> {
        let first = self.token;
        match self.ty()? {
            Type::METADATA => Err(first.error("metadata cannot hold a value of type `metadata`")),
            ty => Ok(ty),
        }
    }
}
