//! The choice among instructions, and those that only compute a value.

use irtool_ir::{BinaryOp, CastOp, Flags, Indices, Op, Type};
use smallvec::SmallVec;

use super::Operation;
use crate::cursor::Parser;
use crate::error::Result;
use crate::lexer::Tok;

impl Parser<'_> {
    /// An instruction from its opcode on, up to its attachments.
    pub(super) fn operation(&mut self) -> Result<Operation> {
        let rule: fn(&mut Self) -> Result<Operation> = match self.word() {
            b"load" => Self::load,
            b"store" => Self::store,
            b"alloca" => Self::alloca,
            b"getelementptr" => Self::gep,
            b"fence" => Self::fence,
            b"cmpxchg" => Self::cmpxchg,
            b"atomicrmw" => Self::atomicrmw,
            b"call" => |p| p.call(Flags::empty()),
            b"tail" => |p| p.expect_word("call").and_then(|()| p.call(Flags::TAIL)),
            b"musttail" => |p| p.expect_word("call").and_then(|()| p.call(Flags::MUSTTAIL)),
            b"notail" => |p| p.expect_word("call").and_then(|()| p.call(Flags::NOTAIL)),
            b"invoke" => Self::invoke,
            b"callbr" => Self::callbr,
            b"ret" => Self::ret,
            b"br" => Self::br,
            b"switch" => Self::switch,
            b"indirectbr" => Self::indirectbr,
            b"unreachable" => |_| Ok(Op::Unreachable.into()),
            b"resume" => |p| p.plain(Op::Resume, 1),
            b"landingpad" => Self::landingpad,
            b"catchswitch" => Self::catchswitch,
            b"catchpad" => |p| p.pad(Op::CatchPad),
            b"cleanuppad" => |p| p.pad(Op::CleanupPad),
            b"catchret" => Self::catchret,
            b"cleanupret" => Self::cleanupret,
            b"icmp" => |p| p.comparison(Flags::SAMESIGN, Self::int_comparison),
            b"fcmp" => |p| p.comparison(Flags::FAST, Self::float_comparison),
            b"phi" => Self::phi,
            b"select" => |p| p.plain(Op::Select, 3),
            b"fneg" => |p| p.plain(Op::FNeg, 1),
            b"freeze" => |p| p.plain(Op::Freeze, 1),
            b"extractelement" => |p| p.plain(Op::ExtractElement, 2),
            b"insertelement" => |p| p.plain(Op::InsertElement, 3),
            b"shufflevector" => |p| p.plain(Op::ShuffleVector, 3),
            b"extractvalue" => |p| p.member(Op::ExtractValue, 1),
            b"insertvalue" => |p| p.member(Op::InsertValue, 2),
            b"va_arg" => Self::va_arg,
            _ => {
                return match self.keyword(BinaryOp::from_name) {
                    Some(op) => self.binary(Op::Binary(op)),
                    None => self.expect_keyword("an instruction", CastOp::from_name).and_then(|op| self.cast(op)),
                };
            }
        };
        self.bump();
        rule(self)
    }

    /// Flags, and then `count` typed operands.
    fn plain(&mut self, op: Op, count: usize) -> Result<Operation> {
        let flags = self.flags(op.allowed_flags());
        self.typed_operands(count)?;
        Ok(Operation::new(op, flags, Type::VOID))
    }

    /// `T a, b`
    #[inline]
    fn two_of_a_type(&mut self) -> Result<()> {
        let ty = self.typed_operand()?;
        self.expect(Tok::Comma)?;
        self.operand(ty)
    }

    fn binary(&mut self, op: Op) -> Result<Operation> {
        let flags = self.flags(op.allowed_flags());
        self.two_of_a_type()?;
        Ok(Operation::new(op, flags, Type::VOID))
    }

    fn comparison(&mut self, allowed: Flags, predicate: fn(&mut Self) -> Result<Op>) -> Result<Operation> {
        let flags = self.flags(allowed);
        let op = predicate(self)?;
        self.two_of_a_type()?;
        Ok(Operation::new(op, flags, Type::VOID))
    }

    fn cast(&mut self, op: CastOp) -> Result<Operation> {
        let flags = self.flags(Op::Cast(op).allowed_flags());
        self.typed_operand()?;
        self.expect_word("to")?;
        Ok(Operation::new(Op::Cast(op), flags, self.ty()?))
    }

    fn phi(&mut self) -> Result<Operation> {
        let flags = self.flags(Flags::FAST);
        let ty = self.ty()?;
        let mut has_more = self.kind() == Tok::LBracket;
        while has_more {
            self.expect(Tok::LBracket)?;
            self.operand(ty)?;
            self.expect(Tok::Comma)?;
            self.operand(Type::LABEL)?;
            self.expect(Tok::RBracket)?;
            has_more = self.more();
        }
        Ok(Operation::new(Op::Phi, flags, ty))
    }

    /// `count` typed operands, and then indices.
    fn member(&mut self, op: fn(Indices) -> Op, count: usize) -> Result<Operation> {
        self.typed_operands(count)?;
        let mut indices = SmallVec::<[u32; 4]>::new();
        while self.more() {
            indices.push(self.integer()?);
        }
        Ok(op(Indices::new(self.ctx, &indices)).into())
    }

    fn va_arg(&mut self) -> Result<Operation> {
        self.typed_operand()?;
        self.expect(Tok::Comma)?;
        Ok(Operation::new(Op::VaArg, Flags::empty(), self.ty()?))
    }
}
