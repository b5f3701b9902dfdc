//! Constant expressions, those that LLVM has since dropped too, and the words that they share with instructions.

use irtool_ir::{
    BinaryOp, CastOp, Const, ConstExpr, Flags, FloatPredicate, InRange, Indices, IntPredicate, Op, Type, Value,
    result_type,
};
use smallvec::SmallVec;

use crate::constant::Consts;
use crate::cursor::Parser;
use crate::error::Result;
use crate::lexer::{Tok, Token};

fn flag_named(word: &[u8]) -> Option<Flags> {
    Some(match word {
        b"inbounds" => Flags::INBOUNDS,
        b"nusw" => Flags::NUSW,
        b"nuw" => Flags::NUW,
        b"nsw" => Flags::NSW,
        b"exact" => Flags::EXACT,
        b"disjoint" => Flags::DISJOINT,
        b"nneg" => Flags::NNEG,
        b"samesign" => Flags::SAMESIGN,
        b"fast" => Flags::FAST,
        b"reassoc" => Flags::REASSOC,
        b"nnan" => Flags::NNAN,
        b"ninf" => Flags::NINF,
        b"nsz" => Flags::NSZ,
        b"arcp" => Flags::ARCP,
        b"contract" => Flags::CONTRACT,
        b"afn" => Flags::AFN,
        _ => return None,
    })
}

impl Parser<'_> {
    /// Any of the `allowed` flags that come in no fixed order.
    #[inline]
    pub(crate) fn flags(&mut self, allowed: Flags) -> Flags {
        let mut flags = Flags::empty();
        while let Some(flag) = self.keyword(|word| flag_named(word).filter(|&flag| allowed.contains(flag))) {
            flags |= flag;
        }
        // The one implies the other, which LLVM then doesn't print.
        if flags.contains(Flags::INBOUNDS) { flags - Flags::NUSW } else { flags }
    }

    /// `flag` if the next token is `word`.
    #[inline]
    pub(crate) fn flag(&mut self, word: &str, flag: Flags) -> Flags {
        if self.eat_word(word) { flag } else { Flags::empty() }
    }

    pub(crate) fn int_comparison(&mut self) -> Result<Op> {
        self.expect_keyword("an integer predicate, such as `eq`", IntPredicate::from_name).map(Op::ICmp)
    }

    pub(crate) fn float_comparison(&mut self) -> Result<Op> {
        self.expect_keyword("a floating-point predicate, such as `oeq`", FloatPredicate::from_name).map(Op::FCmp)
    }

    pub(crate) fn expression(&mut self) -> Result<Const> {
        let (first, word) = (self.token, self.word());
        if word == b"getelementptr" {
            return self.gep_expression();
        } else if word == b"extractvalue" || word == b"insertvalue" {
            return self.member_expression();
        } else if let Some(op) = self.keyword(CastOp::from_name) {
            return self.cast_expression(op, first);
        }
        let op = self.plain_operation()?;
        let flags = self.flags(op.allowed_flags() - Flags::FAST);
        let operands = self.constant_operands()?;
        self.checked_expression(ConstExpr::new(op, flags, &operands), Type::VOID, first)
    }

    /// An operation whose operands are all typed constants.
    fn plain_operation(&mut self) -> Result<Op> {
        if self.eat_word("icmp") {
            return self.int_comparison();
        } else if self.eat_word("fcmp") {
            return self.float_comparison();
        }
        self.expect_keyword("a value", |word| match word {
            b"fneg" => Some(Op::FNeg),
            b"select" => Some(Op::Select),
            b"extractelement" => Some(Op::ExtractElement),
            b"insertelement" => Some(Op::InsertElement),
            b"shufflevector" => Some(Op::ShuffleVector),
            _ => BinaryOp::from_name(word).map(Op::Binary),
        })
    }

    fn checked_expression(&self, expr: ConstExpr, stated: Type, first: Token) -> Result<Const> {
        let values: SmallVec<[Value; 8]> = expr.operands().iter().map(|&operand| operand.into()).collect();
        match result_type(self.ctx, expr.op(), stated, &values, |index| expr.operands()[index].ty(self.ctx)) {
            Ok(ty) => Ok(self.ctx.const_expr(ty, expr)),
            Err(error) => Err(first.type_error(error)),
        }
    }

    fn cast_expression(&mut self, op: CastOp, first: Token) -> Result<Const> {
        self.expect(Tok::LParen)?;
        let value = self.typed_constant()?;
        self.expect_word("to")?;
        let ty = self.ty()?;
        self.expect(Tok::RParen)?;
        self.checked_expression(ConstExpr::new(Op::Cast(op), Flags::empty(), &[value]), ty, first)
    }

    /// What stands between `getelementptr` and its base: the flags, the range and the source type.
    pub(crate) fn gep_expression_head(&mut self) -> Result<(Flags, Option<InRange>, Type)> {
        let flags = self.flags(Flags::INBOUNDS | Flags::NUSW | Flags::NUW);
        let mut in_range = None;
        if self.is_word("inrange") {
            let first = self.bump();
            let (start, end) = self.in_parens(|p| p.integer_pair(64))?;
            if !start.compare(IntPredicate::Slt, &end) {
                return Err(self.since(first).error("the end of `inrange` must be above its start"));
            }
            in_range = Some(InRange::Bytes(start, end));
        }
        self.expect(Tok::LParen)?;
        let source = self.ty()?;
        self.expect(Tok::Comma)?;
        Ok((flags, in_range, source))
    }

    fn gep_expression(&mut self) -> Result<Const> {
        let first = self.bump();
        let (flags, mut in_range, source) = self.gep_expression_head()?;
        let mut operands = Consts::new();
        self.list(Tok::RParen, |p| {
            if in_range.is_none() && !operands.is_empty() && p.eat_word("inrange") {
                in_range = Some(InRange::Operand(operands.len() as u32));
            }
            p.typed_constant().map(|operand| operands.push(operand))
        })?;
        let expr = ConstExpr::new(Op::Gep { source }, flags, &operands).with_in_range(in_range);
        self.checked_expression(expr, Type::VOID, first)
    }

    fn member_expression(&mut self) -> Result<Const> {
        let (inserts, first) = (self.is_word("insertvalue"), self.bump());
        self.expect(Tok::LParen)?;
        let mut operands = vec![self.typed_constant()?];
        if inserts {
            self.expect(Tok::Comma)?;
            operands.push(self.typed_constant()?);
        }
        self.expect(Tok::Comma)?;
        let mut indices = Vec::new();
        self.list(Tok::RParen, |p| p.integer().map(|index| indices.push(index)))?;
        let op = if inserts { Op::InsertValue } else { Op::ExtractValue }(Indices::new(self.ctx, &indices));
        self.checked_expression(ConstExpr::new(op, Flags::empty(), &operands), Type::VOID, first)
    }
}
