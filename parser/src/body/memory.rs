//! The instructions that make addresses or access memory.

use irtool_ir::{Access, Align, AtomicOrdering, Flags, Op, RmwOp, Type};

use super::Operation;
use crate::cursor::Parser;
use crate::error::Result;
use crate::lexer::Tok;

impl Parser<'_> {
    pub(super) fn alloca(&mut self) -> Result<Operation> {
        let flags = self.flag("inalloca", Flags::INALLOCA) | self.flag("swifterror", Flags::SWIFTERROR);
        let (allocated, mut align, mut space) = (self.ty()?, None, None);
        while space.is_none() && self.more() {
            if align.is_none() && self.eat_word("align") {
                align = Some(self.alignment()?);
            } else if self.is_word("addrspace") {
                space = self.optional_address_space()?;
            } else if align.is_none() && self.locals.operands.is_empty() {
                self.typed_operand()?;
            } else {
                return Err(self.expected("`align`, `addrspace` or metadata"));
            }
        }
        let ty = self.ctx.pointer_to(allocated, space.unwrap_or(0));
        Ok(Operation::new(Op::Alloca { allocated, align }, flags, ty))
    }

    pub(super) fn gep(&mut self) -> Result<Operation> {
        let flags = self.flags(Flags::INBOUNDS | Flags::NUSW | Flags::NUW);
        let source = self.ty()?;
        self.expect(Tok::Comma)?;
        self.typed_operand()?;
        while self.more() {
            self.typed_operand()?;
        }
        Ok(Operation::new(Op::Gep { source }, flags, Type::VOID))
    }

    pub(super) fn load(&mut self) -> Result<Operation> {
        let (is_atomic, flags) = (self.eat_word("atomic"), self.flag("volatile", Flags::VOLATILE));
        let ty = self.ty()?;
        self.expect(Tok::Comma)?;
        self.typed_operand()?;
        Ok(Operation::new(Op::Load(self.access(is_atomic)?), flags, ty))
    }

    pub(super) fn store(&mut self) -> Result<Operation> {
        let (is_atomic, flags) = (self.eat_word("atomic"), self.flag("volatile", Flags::VOLATILE));
        self.typed_operands(2)?;
        Ok(Operation::new(Op::Store(self.access(is_atomic)?), flags, Type::VOID))
    }

    pub(super) fn fence(&mut self) -> Result<Operation> {
        Ok(Op::Fence(self.scope_and_ordering()?).into())
    }

    pub(super) fn cmpxchg(&mut self) -> Result<Operation> {
        let flags = self.flag("weak", Flags::WEAK) | self.flag("volatile", Flags::VOLATILE);
        self.typed_operands(3)?;
        let (access, failure) = (self.scope_and_ordering()?, self.ordering()?);
        Ok(Operation::new(Op::CmpXchg(access.with_align(self.trailing_alignment()?), failure), flags, Type::VOID))
    }

    pub(super) fn atomicrmw(&mut self) -> Result<Operation> {
        let flags = self.flag("volatile", Flags::VOLATILE) | self.flag("elementwise", Flags::ELEMENTWISE);
        let op = self.expect_keyword("an atomic operation, such as `add`", RmwOp::from_name)?;
        self.typed_operands(2)?;
        Ok(Operation::new(Op::AtomicRmw(op, self.access(true)?), flags, Type::VOID))
    }

    #[inline]
    fn access(&mut self, is_atomic: bool) -> Result<Access> {
        let access = if is_atomic { self.scope_and_ordering()? } else { Access::default() };
        Ok(access.with_align(self.trailing_alignment()?))
    }

    #[inline]
    fn trailing_alignment(&mut self) -> Result<Option<Align>> {
        let mut align = None;
        while self.more() {
            self.expect_word("align")?;
            align = Some(self.alignment()?);
        }
        Ok(align)
    }

    fn scope_and_ordering(&mut self) -> Result<Access> {
        let scope = self.eat_word("syncscope").then(|| self.in_parens(Self::string_symbol)).transpose()?;
        Ok(Access::default().with_scope(scope).with_ordering(self.ordering()?))
    }

    fn ordering(&mut self) -> Result<AtomicOrdering> {
        self.expect_keyword("an atomic ordering, such as `seq_cst`", AtomicOrdering::from_name)
    }
}
