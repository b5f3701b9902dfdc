//! Terminators other than calls, and exception pads.

use irtool_ir::{Flags, Op, Type, TypeKind};

use super::Operation;
use crate::cursor::Parser;
use crate::error::Result;
use crate::lexer::Tok;

impl Parser<'_> {
    pub(super) fn ret(&mut self) -> Result<Operation> {
        match self.ty_or_void()? {
            Type::VOID => {}
            ty => self.operand(ty)?,
        }
        Ok(Op::Ret.into())
    }

    pub(super) fn br(&mut self) -> Result<Operation> {
        if self.typed_operand()? == Type::LABEL {
            return Ok(Op::Br.into());
        }
        for _ in 0..2 {
            self.expect(Tok::Comma)?;
            self.label_operand()?;
        }
        Ok(Op::CondBr.into())
    }

    pub(super) fn switch(&mut self) -> Result<Operation> {
        self.value_and_label()?;
        self.expect(Tok::LBracket)?;
        while !self.eat(Tok::RBracket) {
            self.value_and_label()?;
        }
        Ok(Op::Switch.into())
    }

    fn value_and_label(&mut self) -> Result<()> {
        self.typed_operand()?;
        self.expect(Tok::Comma)?;
        self.label_operand()
    }

    pub(super) fn indirectbr(&mut self) -> Result<Operation> {
        self.typed_operand()?;
        self.expect(Tok::Comma)?;
        self.label_list().map(|()| Op::IndirectBr.into())
    }

    /// `[label %a, label %b]`
    pub(super) fn label_list(&mut self) -> Result<()> {
        self.expect(Tok::LBracket)?;
        self.list(Tok::RBracket, Self::label_operand)
    }

    pub(super) fn landingpad(&mut self) -> Result<Operation> {
        let ty = self.ty()?;
        let flags = self.flag("cleanup", Flags::CLEANUP);
        while self.is_word("catch") || self.is_word("filter") {
            let (is_filter, word) = (self.is_word("filter"), self.bump());
            let clause = self.typed_constant()?;
            let clause_type = clause.ty(self.ctx);
            if is_filter != matches!(clause_type.kind(self.ctx), TypeKind::Array { .. }) {
                return Err(word.error("a `filter` clause is an array, and a `catch` clause is not"));
            }
            self.locals.push(clause.into(), clause_type);
        }
        Ok(Operation::new(Op::LandingPad, flags, ty))
    }

    /// A keyword, and the pad that follows it.
    fn pad_operand(&mut self, word: &str) -> Result<()> {
        self.expect_word(word)?;
        self.operand(Type::TOKEN)
    }

    /// `unwind to caller`, for which it returns true, or `unwind label %name`.
    fn unwind_destination(&mut self) -> Result<bool> {
        self.expect_word("unwind")?;
        let to_caller = self.eat_word("to");
        if to_caller { self.expect_word("caller") } else { self.label_operand() }.map(|()| to_caller)
    }

    pub(super) fn catchswitch(&mut self) -> Result<Operation> {
        self.pad_operand("within")?;
        self.label_list()?;
        Ok(Op::CatchSwitch { to_caller: self.unwind_destination()? }.into())
    }

    pub(super) fn pad(&mut self, op: Op) -> Result<Operation> {
        self.pad_operand("within")?;
        self.expect(Tok::LBracket)?;
        self.list(Tok::RBracket, |p| p.ty().and_then(|ty| p.argument(ty)))?;
        Ok(op.into())
    }

    pub(super) fn catchret(&mut self) -> Result<Operation> {
        self.pad_operand("from")?;
        self.expect_word("to")?;
        self.label_operand().map(|()| Op::CatchRet.into())
    }

    pub(super) fn cleanupret(&mut self) -> Result<Operation> {
        self.pad_operand("from")?;
        self.unwind_destination().map(|_| Op::CleanupRet.into())
    }
}
