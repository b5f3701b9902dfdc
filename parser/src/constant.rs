//! Constants, but for expressions.

use irtool_ir::{Const, ConstKind, GlobalId, Type, TypeKind};
use smallvec::SmallVec;

use crate::cursor::Parser;
use crate::decode::{Name, short_integer};
use crate::error::{ParseError, ParseErrorKind, Result};
use crate::lexer::{Tok, Token};
use crate::scope::{Address, BlockPurpose, BlockUse};

pub(crate) type Consts = SmallVec<[Const; 16]>;

impl Parser<'_> {
    /// A type, and then a constant of that type.
    #[inline]
    pub(crate) fn typed_constant(&mut self) -> Result<Const> {
        let ty = self.ty()?;
        self.constant(ty)
    }

    /// A constant of a type.
    pub(crate) fn constant(&mut self, ty: Type) -> Result<Const> {
        let first = self.token;
        match first.kind {
            Tok::Int | Tok::HexInt => self.integer_constant(ty),
            Tok::Global => {
                self.bump();
                self.global_of_type(first, ty)
            }
            Tok::Float | Tok::HexFloat | Tok::NewFloat => self.float_constant(ty),
            Tok::LBracket | Tok::LBrace | Tok::Less => self.nested(|p| p.aggregate(ty)),
            _ => match self.word() {
                b"null" | b"undef" | b"poison" | b"zeroinitializer" | b"none" | b"true" | b"false" => {
                    self.bump();
                    self.keyword_constant(first, ty)
                }
                b"c" => self.bytes_constant(ty),
                b"splat" => self.nested(|p| p.splat(ty)),
                _ => {
                    let value = self.untyped_constant()?;
                    self.check_type(first, ty, value.ty(self.ctx)).map(|()| value)
                }
            },
        }
    }

    /// A constant whose text tells its type.
    pub(crate) fn untyped_constant(&mut self) -> Result<Const> {
        self.nested(|p| match p.word() {
            b"blockaddress" => p.block_address(),
            b"dso_local_equivalent" => p.marked_global(ConstKind::DsoLocalEquivalent),
            b"no_cfi" => p.marked_global(ConstKind::NoCfi),
            b"ptrauth" => p.signed_pointer(),
            _ => p.expression(),
        })
    }

    /// Checks the type of the value that was read from `first` on.
    #[inline]
    pub(crate) fn check_type(&self, first: Token, wanted: Type, found: Type) -> Result<()> {
        if wanted == found { Ok(()) } else { Err(self.mismatch(self.since(first), wanted, found)) }
    }

    #[cold]
    pub(crate) fn not_of_type(&self, value: Token, ty: Type) -> ParseError {
        let text = crate::error::quote(value.text(self.source));
        value
            .error(format!("expected a value of type `{}`, found {text}", ty.display(self.ctx)))
            .of_kind(ParseErrorKind::Type)
    }

    #[inline]
    fn integer_constant(&mut self, ty: Type) -> Result<Const> {
        let (ctx, token) = (self.ctx, self.token);
        let width = match ty {
            Type::I32 => 32,
            Type::I64 => 64,
            _ => ty.int_or_byte_width(ctx).ok_or_else(|| self.not_of_type(token, ty))?,
        };
        if let Some(value) = (token.kind == Tok::Int).then(|| short_integer(self.text())).flatten() {
            self.bump();
            return Ok(self.caches.integers.get_or((ty, value), || ctx.const_int(ty, value.into())));
        }
        Ok(ctx.constant(ty, ConstKind::Int(self.wide_integer()?.sext_or_trunc(width))))
    }

    /// The constant that is the one keyword `token`.
    pub(crate) fn keyword_constant(&mut self, token: Token, ty: Type) -> Result<Const> {
        let (ctx, word) = (self.ctx, token.text(self.source));
        let make: fn(&irtool_ir::Context, Type) -> Const = match (word, ty.kind(ctx)) {
            (b"true" | b"false", TypeKind::Int(1)) => return Ok((word == b"true").into()),
            (_, TypeKind::Label | TypeKind::Metadata | TypeKind::Function(_) | TypeKind::Void) => {
                return Err(self.not_of_type(token, ty));
            }
            (b"undef", _) => |ctx, ty| ctx.undef(ty),
            (b"poison", _) => |ctx, ty| ctx.poison(ty),
            (b"null", TypeKind::Pointer { .. }) | (b"none", TypeKind::Token) | (b"zeroinitializer", _) => {
                |ctx, ty| ctx.const_zero(ty)
            }
            _ => return Err(self.not_of_type(token, ty)),
        };
        Ok(self.caches.scalars.get_or((ty, word), || make(ctx, ty)))
    }

    #[inline]
    pub(crate) fn global_named(&self, name: Token) -> Result<Address> {
        self.scope.globals.get(&name.name(self.source)?).ok_or_else(|| self.undefined(name, "global"))
    }

    #[inline]
    pub(crate) fn global_of_type(&self, name: Token, ty: Type) -> Result<Const> {
        let address = self.global_named(name)?;
        if address.ty == ty { Ok(address.value) } else { Err(self.mismatch(name, ty, address.ty)) }
    }

    fn bytes_constant(&mut self, ty: Type) -> Result<Const> {
        let first = self.bump();
        let (ctx, bytes) = (self.ctx, self.string()?);
        let element = ty.member(ctx, 0).filter(|element| *element.kind(ctx) == TypeKind::Byte(8)).unwrap_or(Type::I8);
        let value = ctx.constant(ctx.array_type(element, bytes.len() as u64), ConstKind::Bytes(bytes.into()));
        self.check_type(first, ty, value.ty(self.ctx)).map(|()| value)
    }

    fn aggregate(&mut self, ty: Type) -> Result<Const> {
        let (ctx, first) = (self.ctx, self.bump());
        let packed = first.kind == Tok::Less && self.eat(Tok::LBrace);
        let close = match (first.kind, ty.kind(ctx)) {
            (Tok::LBracket, TypeKind::Array { .. }) => Tok::RBracket,
            (Tok::Less, TypeKind::Vector { scalable: false, .. }) if !packed => Tok::Greater,
            (Tok::LBrace, TypeKind::Struct(ty)) if !ty.is_packed() => Tok::RBrace,
            (Tok::Less, TypeKind::Struct(ty)) if packed && ty.is_packed() => Tok::RBrace,
            _ => return Err(self.not_of_type(self.since(first), ty)),
        };
        let mut members = Consts::new();
        self.list(close, |p| {
            let (start, written) = (p.token, p.ty()?);
            let member = p.constant(written)?;
            p.check_type(start, ty.member(ctx, members.len() as u64).unwrap_or(written), written)?;
            members.push(member);
            Ok(())
        })?;
        if packed {
            self.expect(Tok::Greater)?;
        }
        if ty.member_count(ctx) != Some(members.len() as u64) {
            return Err(self.wrong_member_count(first, ty, members.len()));
        }
        Ok(ctx.const_aggregate(ty, &members))
    }

    #[cold]
    fn wrong_member_count(&self, first: Token, ty: Type, found: usize) -> ParseError {
        let (wanted, ty) = (ty.member_count(self.ctx).unwrap_or(0), ty.display(self.ctx));
        self.since(first)
            .error(format!("expected {wanted} members for `{ty}`, found {found}"))
            .of_kind(ParseErrorKind::Type)
    }

    fn splat(&mut self, ty: Type) -> Result<Const> {
        let first = self.bump();
        let lane = self.in_parens(Self::typed_constant)?;
        if !ty.is_vector(self.ctx) || ty.scalar(self.ctx) != lane.ty(self.ctx) {
            return Err(self.not_of_type(self.since(first), ty));
        }
        Ok(self.ctx.constant(ty, ConstKind::Splat(lane)))
    }

    /// `@function, %block`
    pub(crate) fn function_and_block(&mut self) -> Result<(GlobalId, Token)> {
        let name = self.expect(Tok::Global)?;
        let function = self.global_named(name)?.value.as_global(self.ctx).filter(|&id| self.globals[id].is_function());
        let function = function.ok_or_else(|| name.error("expected the name of a function"))?;
        self.expect(Tok::Comma)?;
        Ok((function, self.expect(Tok::Local)?))
    }

    fn block_address(&mut self) -> Result<Const> {
        self.bump();
        let (function, token) = self.in_parens(Self::function_and_block)?;
        let label = match token.name(self.source)? {
            Name::Text(text) => self.ctx.symbol(text),
            // No name has a zero byte.
            Name::Number(number) => self.ctx.symbol(format!("\0{number}")),
        };
        self.deferred.blocks.push(BlockUse { function, label: token, purpose: BlockPurpose::Address(label) });
        let ty = self.ctx.pointer_type(self.globals[function].address_space());
        Ok(self.ctx.constant(ty, ConstKind::BlockAddress { function, label }))
    }

    /// A keyword, and a global.
    fn marked_global(&mut self, kind: fn(Const) -> ConstKind) -> Result<Const> {
        self.bump();
        let name = self.expect(Tok::Global)?;
        let address = self.global_named(name)?;
        Ok(self.ctx.constant(address.ty, kind(address.value)))
    }

    fn signed_pointer(&mut self) -> Result<Const> {
        let first = self.bump();
        let operands = self.constant_operands()?;
        if !(2..=5).contains(&operands.len()) {
            return Err(self.since(first).error("`ptrauth` takes 2 to 5 operands"));
        }
        Ok(self.ctx.constant(operands[0].ty(self.ctx), ConstKind::PtrAuth(operands[..].into())))
    }

    /// `(T a, T b)`
    pub(crate) fn constant_operands(&mut self) -> Result<Consts> {
        let mut operands = Consts::new();
        self.expect(Tok::LParen)?;
        self.list(Tok::RParen, |p| p.typed_constant().map(|operand| operands.push(operand)))?;
        Ok(operands)
    }
}
