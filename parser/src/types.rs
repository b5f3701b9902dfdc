//! Types, and their definitions.

use irtool_ir::{FloatKind, LlvmVersion, Type, TypeRole};
use smallvec::SmallVec;

use crate::cursor::Parser;
use crate::decode::decimal_u32;
use crate::error::{ParseErrorKind, Result};
use crate::lexer::{Tok, Token};
use crate::outline::Entity;
use crate::scope::NamedType;
use crate::{MAX_ALIAS_SIZE, MAX_INT_WIDTH, MAX_NESTING};

type Types = SmallVec<[Type; 16]>;

/// `%name = type`, and where the rest is.
pub(crate) struct TypeHeader {
    pub(crate) name: Token,
    pub(crate) is_struct: bool,
    pub(crate) definition: Entity,
}

impl Parser<'_> {
    /// Any type but `void`.
    pub(crate) fn ty(&mut self) -> Result<Type> {
        let first = self.token;
        match self.ty_or_void()? {
            Type::VOID => Err(first.error("only the result of a function can be `void`")),
            ty => Ok(ty),
        }
    }

    pub(crate) fn ty_or_void(&mut self) -> Result<Type> {
        let first = self.token;
        self.type_height = 0;
        let ty = match (first.kind, self.text()) {
            (Tok::IntType, text) => match decimal_u32(&text[1..]) {
                Some(bits @ 1..=MAX_INT_WIDTH) => self.ctx.int_type(bits),
                _ => return Err(first.error(format!("an integer type must have 1 to {MAX_INT_WIDTH} bits"))),
            },
            (Tok::ByteType, text) => match decimal_u32(&text[1..]) {
                Some(bits @ 1..=MAX_INT_WIDTH) => self.ctx.byte_type(bits),
                _ => return Err(first.error(format!("a byte type must have 1 to {MAX_INT_WIDTH} bits"))),
            },
            (Tok::Word, b"ptr") => return self.opaque_pointer(),
            (Tok::Word, b"void") => Type::VOID,
            (Tok::Word, b"label") => Type::LABEL,
            (Tok::Word, b"metadata") => Type::METADATA,
            (Tok::Word, b"token") => Type::TOKEN,
            (Tok::Word, b"x86_mmx") => Type::X86_MMX,
            (Tok::Word, b"x86_amx") => Type::X86_AMX,
            (Tok::Word, b"target") | (Tok::LBracket | Tok::LBrace | Tok::Less, _) => {
                let ty = self.nested(Self::composite_type)?;
                return self.type_suffixes(ty, first);
            }
            (Tok::Local, _) => self.named_type()?,
            (_, word) => FloatKind::from_name(word).ok_or_else(|| self.expected("a type"))?.ty(),
        };
        self.bump();
        if self.has_type_suffix() { self.type_suffixes(ty, first) } else { Ok(ty) }
    }

    /// Checks that the type which was read from `first` on can play a role.
    pub(crate) fn check_role(&self, ty: Type, role: TypeRole, first: Token) -> Result<Type> {
        role.check(self.ctx, ty).map(|()| ty).map_err(|error| self.since(first).type_error(error))
    }

    /// A part of a type, whose height raises `height`.
    fn part(&mut self, role: TypeRole, height: &mut u32) -> Result<Type> {
        let first = self.token;
        let ty = self.ty_or_void()?;
        *height = self.type_height.max(*height);
        self.check_role(ty, role, first)
    }

    /// Finishes a type whose highest part has this height. Equal text is an equal type, so `make` seldom runs.
    #[inline]
    fn made_of_parts(&mut self, first: Token, height: u32, make: impl FnOnce() -> Type) -> Result<Type> {
        if height >= MAX_NESTING {
            return Err(self.too_deep());
        }
        self.type_height = height + 1;
        Ok(self.caches.types.get_or(self.since(first).text(self.source), make))
    }

    fn named_type(&mut self) -> Result<Type> {
        let named = self.scope.types.get(&self.token.name(self.source)?);
        let named = named.ok_or_else(|| self.undefined(self.token, "type"))?;
        self.type_height = named.height;
        self.alias_bytes = self.alias_bytes.saturating_add(named.size);
        Ok(named.ty)
    }

    #[inline]
    fn opaque_pointer(&mut self) -> Result<Type> {
        let (ctx, first) = (self.ctx, self.bump());
        if ctx.has_typed_pointers() {
            return Err(first.error("`ptr` cannot stand in a module with typed pointers"));
        }
        self.note_spelling(LlvmVersion::V15);
        let ty = match self.optional_address_space()? {
            None => Type::PTR,
            Some(space) => self.made_of_parts(first, 0, || ctx.pointer_type(space))?,
        };
        match self.kind() {
            Tok::Star => Err(self.token.error("`ptr*` is not a type: write `ptr`")),
            Tok::LParen => self.type_suffixes(ty, first),
            _ => Ok(ty),
        }
    }

    /// `addrspace(N)`, or `addrspace("A")` for one that the data layout names.
    #[inline]
    pub(crate) fn optional_address_space(&mut self) -> Result<Option<u32>> {
        if !self.eat_word("addrspace") {
            return Ok(None);
        }
        self.in_parens(Self::address_space).map(Some)
    }

    fn address_space(&mut self) -> Result<u32> {
        let (token, layout) = (self.token, self.ctx.data_layout());
        let space = match token.kind {
            Tok::Str => layout.named_space(&self.string()?),
            _ => Some(self.integer()?).filter(|&space: &u32| space < 1 << 24),
        };
        space.ok_or_else(|| token.error("an address space is a number below 2^24, or a name in the data layout"))
    }

    #[inline]
    fn has_type_suffix(&self) -> bool {
        matches!(self.kind(), Tok::Star | Tok::LParen) || self.is_word("addrspace")
    }

    /// The `*` and the parameter lists after the type that starts at `first`.
    fn type_suffixes(&mut self, mut ty: Type, first: Token) -> Result<Type> {
        let ctx = self.ctx;
        while self.has_type_suffix() {
            if self.kind() == Tok::LParen {
                ty = self.nested(|p| p.function_type(ty, first))?;
                continue;
            }
            self.check_role(ty, TypeRole::Pointee, first)?;
            let space = self.optional_address_space()?.unwrap_or(0);
            let star = self.expect(Tok::Star)?;
            if !ctx.has_typed_pointers() && self.scope.is_first_try {
                return Err(star.error("a typed pointer cannot stand in a module with opaque pointers"));
            }
            ty = self.made_of_parts(first, self.type_height, || ctx.pointer_to(ty, space))?;
        }
        Ok(ty)
    }

    fn function_type(&mut self, result: Type, first: Token) -> Result<Type> {
        self.check_role(result, TypeRole::Result, first)?;
        let (ctx, mut height, mut params, mut variadic) = (self.ctx, self.type_height, Types::new(), false);
        self.bump();
        self.list(Tok::RParen, |p| {
            variadic = p.eat_ellipsis()?;
            if !variadic {
                params.push(p.part(TypeRole::Parameter, &mut height)?);
            }
            Ok(())
        })?;
        self.made_of_parts(first, height, || ctx.function_type(result, &params, variadic))
    }

    /// Takes a `...`, which must end its list.
    #[inline]
    pub(crate) fn eat_ellipsis(&mut self) -> Result<bool> {
        let found = self.eat(Tok::Ellipsis);
        if found && self.kind() != Tok::RParen { Err(self.expected("`)`")) } else { Ok(found) }
    }

    fn composite_type(&mut self) -> Result<Type> {
        let (ctx, first, mut height) = (self.ctx, self.bump(), 0);
        match first.kind {
            Tok::LBracket => {
                let len = self.integer()?;
                self.expect_word("x")?;
                let element = self.part(TypeRole::ArrayElement, &mut height)?;
                self.expect(Tok::RBracket)?;
                self.made_of_parts(first, height, || ctx.array_type(element, len))
            }
            Tok::Less if self.kind() != Tok::LBrace => self.vector_type(first),
            Tok::Less | Tok::LBrace => {
                let packed = first.kind == Tok::Less && self.eat(Tok::LBrace);
                let fields = self.fields(packed, &mut height)?;
                self.made_of_parts(first, height, || ctx.struct_type(&fields, packed))
            }
            _ => self.target_type(first),
        }
    }

    fn vector_type(&mut self, first: Token) -> Result<Type> {
        let (ctx, mut height) = (self.ctx, 0);
        let scalable = self.eat_word("vscale");
        if scalable {
            self.expect_word("x")?;
        }
        let len_token = self.token;
        let len @ 1.. = self.integer::<u32>()? else { return Err(len_token.error("a vector cannot be empty")) };
        self.expect_word("x")?;
        let element = self.part(TypeRole::VectorElement, &mut height)?;
        self.expect(Tok::Greater)?;
        self.made_of_parts(first, height, || {
            if scalable { ctx.scalable_vector_type(element, len) } else { ctx.vector_type(element, len) }
        })
    }

    /// The fields after `{`, and the closing brackets.
    fn fields(&mut self, packed: bool, height: &mut u32) -> Result<Types> {
        let mut fields = Types::new();
        self.list(Tok::RBrace, |p| p.part(TypeRole::Field, height).map(|field| fields.push(field)))?;
        if packed {
            self.expect(Tok::Greater)?;
        }
        Ok(fields)
    }

    fn target_type(&mut self, first: Token) -> Result<Type> {
        let (ctx, mut height, mut types, mut ints) = (self.ctx, 0, Types::new(), SmallVec::<[u32; 8]>::new());
        self.expect(Tok::LParen)?;
        let name = self.string_symbol()?;
        while self.eat(Tok::Comma) {
            if self.kind() == Tok::Int || !ints.is_empty() {
                ints.push(self.integer()?);
            } else {
                types.push(self.ty_or_void()?);
                height = height.max(self.type_height);
            }
        }
        self.expect(Tok::RParen)?;
        let counts = match &**name.text(ctx) {
            b"aarch64.svcount" => Some((0, 0)),
            b"riscv.vector.tuple" => Some((1, 1)),
            b"amdgcn.named.barrier" => Some((0, 1)),
            _ => None,
        };
        if let Some((t, i)) = counts.filter(|&counts| counts != (types.len(), ints.len())) {
            return Err(self.since(first).error(format!("this target type takes {t} types and {i} integers")));
        }
        self.made_of_parts(first, height, || ctx.target_type(name, &types, &ints))
    }

    pub(crate) fn type_header(&mut self, entity: Entity) -> Result<TypeHeader> {
        self.seek(entity.start);
        let name = self.expect(Tok::Local)?;
        self.expect(Tok::Equal)?;
        self.expect_word("type")?;
        let is_struct = match self.kind() {
            Tok::Less => self.peek().kind == Tok::LBrace,
            kind => kind == Tok::LBrace || self.is_word("opaque"),
        };
        Ok(TypeHeader { name, is_struct, definition: Entity { start: self.token.start, ..entity } })
    }

    pub(crate) fn struct_definition(&mut self, ty: Type) -> Result<()> {
        if !self.eat_word("opaque") {
            let packed = self.eat(Tok::Less);
            self.expect(Tok::LBrace)?;
            let fields = self.fields(packed, &mut 0)?;
            self.ctx
                .set_struct_body(ty, &fields, packed)
                .map_err(|error| self.token.error(error.message().to_owned()))?;
        }
        Ok(())
    }

    pub(crate) fn type_alias(&mut self) -> Result<NamedType> {
        let first = self.token;
        self.alias_bytes = 0;
        let ty = self.ty()?;
        let size = self.alias_bytes.saturating_add(self.since(first).span().len());
        if size > MAX_ALIAS_SIZE {
            return Err(first
                .error(format!("this alias stands for more than the limit of {MAX_ALIAS_SIZE} bytes"))
                .of_kind(ParseErrorKind::Limit));
        }
        Ok(NamedType { ty, height: self.type_height, size })
    }
}
