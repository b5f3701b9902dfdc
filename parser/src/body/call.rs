//! `call`, `invoke` and `callbr`.

use irtool_ir::{
    AsmFlags, AttrSet, CallInfo, CallSig, CallingConv, Const, ConstKind, Flags, InlineAsm, Intrinsic, Op, Symbol, Type,
    TypeRole, Value,
};
use smallvec::SmallVec;

use super::{Operation, template};
use crate::cursor::Parser;
use crate::decode::Name;
use crate::error::Result;
use crate::lexer::{Tok, Token};
use crate::scope::ImplicitCall;

/// The first words, after `llvm.`, of the general intrinsics that LLVM knows and [`Intrinsic`] may not.
const FAMILIES: &str = "arithmetic convert coro eh experimental fptrunc frameaddress get instrprof masked matrix objc \
    ptrauth readcyclecounter returnaddress sdiv set smul type udiv umul vector vp";

/// Whether LLVM declares the function by itself when it is called.
fn needs_no_declaration(name: &[u8]) -> bool {
    let family = name.strip_prefix(b"llvm.").and_then(|rest| rest.split(|&byte| byte == b'.').next());
    Intrinsic::from_function_name(name).is_some()
        || Intrinsic::is_of_a_target(name)
        || FAMILIES.split(' ').any(|known| Some(known.as_bytes()) == family)
}

/// A callee, which is written before the arguments that settle its type.
enum Callee {
    /// A name, or a constant of one keyword.
    Token(Token),
    Constant(Const, Token),
    Asm(InlineAsm),
}

/// What a call's signature is made of, but for the types of its operands.
struct Signature {
    calling_conv: CallingConv,
    /// The function type, or just its result.
    written: Type,
    function_attributes: AttrSet,
    result_attributes: AttrSet,
    argument_attributes: SmallVec<[AttrSet; 8]>,
}

impl Parser<'_> {
    pub(super) fn call(&mut self, tail: Flags) -> Result<Operation> {
        let flags = tail | self.flags(Flags::FAST);
        Ok(Operation::new(Op::Call(self.call_site(flags)?), flags, Type::VOID))
    }

    pub(super) fn invoke(&mut self) -> Result<Operation> {
        let sig = self.call_site(Flags::empty())?;
        for word in ["to", "unwind"] {
            self.expect_word(word)?;
            self.label_operand()?;
        }
        Ok(Op::Invoke(sig).into())
    }

    pub(super) fn callbr(&mut self) -> Result<Operation> {
        let sig = self.call_site(Flags::empty())?;
        self.expect_word("to")?;
        self.label_operand()?;
        self.label_list().map(|()| Op::CallBr(sig).into())
    }

    /// All from the calling convention to the operand bundles.
    fn call_site(&mut self, flags: Flags) -> Result<CallSig> {
        let ctx = self.ctx;
        let calling_conv = self.calling_conv()?;
        let result_attributes = self.value_attributes()?;
        let space = self.optional_address_space()?;
        let (first, written) = (self.token, self.ty_or_void()?);
        if written.as_function(ctx).is_none() {
            self.check_role(written, TypeRole::Result, first)?;
        }
        let callee = self.callee()?;
        // The callee is the first operand, and is filled in last.
        self.locals.push(Const::FALSE.into(), Type::VOID);
        let argument_attributes = self.arguments(flags.contains(Flags::MUSTTAIL) && self.locals.is_variadic)?;
        let function_attributes = self.function_attributes()?;
        let signature =
            Signature { calling_conv, written, function_attributes, result_attributes, argument_attributes };
        let mut sig = self.intern_signature(&signature);
        if self.eat(Tok::LBracket) {
            let mut info = sig.info(ctx).clone();
            info.set_bundles(&self.bundles()?);
            sig = CallSig::new(ctx, info);
        }
        let (value, ty) = self.resolve_callee(callee, sig.info(ctx).function_type(), space)?;
        (self.locals.operands[0], self.locals.operand_types[0]) = (value, ty);
        Ok(sig)
    }

    fn callee(&mut self) -> Result<Callee> {
        let first = self.token;
        if matches!(first.kind, Tok::Global | Tok::Local)
            || matches!(self.word(), b"null" | b"undef" | b"poison" | b"zeroinitializer")
        {
            return Ok(Callee::Token(self.bump()));
        } else if !self.eat_word("asm") {
            return Ok(Callee::Constant(self.untyped_constant()?, self.since(first)));
        }
        let mut flags = AsmFlags::empty();
        for (name, flag) in AsmFlags::all().iter_names() {
            flags.set(flag, self.eat_word(&name.to_ascii_lowercase()));
        }
        let text = self.string_symbol()?;
        self.expect(Tok::Comma)?;
        Ok(Callee::Asm(InlineAsm::new(text, self.string_symbol()?, flags)))
    }

    #[inline]
    fn resolve_callee(&mut self, callee: Callee, function: Type, space: Option<u32>) -> Result<(Value, Type)> {
        let ctx = self.ctx;
        let ty = ctx.pointer_to(function, space.unwrap_or(ctx.data_layout().program_space()));
        if let Callee::Token(token @ Token { kind: Tok::Local | Tok::Global, .. }) = callee {
            let role = if token.kind == Tok::Local { template::Role::Local } else { template::Role::Global };
            self.locals.holes.note(token, role(ty), 0);
        }
        let value = match callee {
            Callee::Token(token) if token.kind == Tok::Local => return Ok((self.local(token, ty)?, ty)),
            Callee::Token(token) if token.kind == Tok::Word => self.keyword_constant(token, ty)?,
            Callee::Token(token) => match self.global_of_type(token, ty) {
                Ok(value) => value,
                Err(error) if error.is_about_undefined_name() => self.implicit(token, function, ty).ok_or(error)?,
                Err(error) => return Err(error),
            },
            Callee::Constant(value, _) if value.ty(ctx) == ty => value,
            Callee::Constant(value, token) => return Err(self.mismatch(token, ty, value.ty(ctx))),
            Callee::Asm(asm) => ctx.constant(ty, ConstKind::InlineAsm(Box::new(asm))),
        };
        Ok((value.into(), ty))
    }

    /// An intrinsic needs no declaration. The function that calls it is read again once it has been given one.
    fn implicit(&mut self, token: Token, function: Type, pointer: Type) -> Option<Const> {
        let Ok(Name::Text(text)) = token.name(self.source) else { return None };
        let name = needs_no_declaration(&text).then(|| self.ctx.symbol(text))?;
        if let Some(address) = self.scope.implicit.get(&(name, function)) {
            return (address.ty == pointer).then_some(address.value);
        }
        self.note_spelling(irtool_ir::LlvmVersion::V18);
        self.deferred.intrinsics.push(ImplicitCall { name, ty: function, token });
        Some(self.ctx.poison(pointer))
    }

    /// `(T attributes a, ...)`. The dots are written when a `musttail` call `forwards` its caller's own.
    #[inline]
    fn arguments(&mut self, forwards: bool) -> Result<SmallVec<[AttrSet; 8]>> {
        let (mut attributes, mut has_dots) = (SmallVec::new(), false);
        let open = self.expect(Tok::LParen)?;
        self.list(Tok::RParen, |p| {
            has_dots = forwards && p.eat_ellipsis()?;
            if !has_dots {
                let (first, ty) = (p.token, p.ty()?);
                p.check_role(ty, TypeRole::Parameter, first)?;
                attributes.push(if ty == Type::METADATA { AttrSet::EMPTY } else { p.value_attributes()? });
                p.argument(ty)?;
            }
            Ok(())
        })?;
        if forwards && !has_dots {
            return Err(self.since(open).error("a `musttail` call in a variadic function must end with `...`"));
        }
        Ok(attributes)
    }

    /// The bundles after `[`: the tag of each, and how many operands it added.
    fn bundles(&mut self) -> Result<Vec<(Symbol, u32)>> {
        let mut bundles = Vec::new();
        if self.kind() == Tok::RBracket {
            return Err(self.expected("an operand bundle"));
        }
        self.list(Tok::RBracket, |p| {
            let (tag, before) = (p.string_symbol()?, p.locals.operands.len());
            p.expect(Tok::LParen)?;
            p.list(Tok::RParen, |p| p.ty().and_then(|ty| p.argument(ty)))?;
            bundles.push((tag, (p.locals.operands.len() - before) as u32));
            Ok(())
        })?;
        Ok(bundles)
    }

    #[inline]
    fn intern_signature(&mut self, signature: &Signature) -> CallSig {
        let &Signature { calling_conv, written, function_attributes, result_attributes, .. } = signature;
        let (ctx, types, attributes) = (self.ctx, &self.locals.operand_types[1..], &signature.argument_attributes);
        let head =
            [calling_conv.number() as usize, written.index(), function_attributes.index(), result_attributes.index()];
        let mut key = SmallVec::<[u32; 24]>::from_slice(&head.map(|index| index as u32));
        for (ty, set) in types.iter().zip(attributes) {
            key.extend_from_slice(&[ty.index() as u32, set.index() as u32]);
        }
        if let Some(&sig) = self.caches.signatures.get(&key[..]) {
            return sig;
        }
        let ty = if written.as_function(ctx).is_some() { written } else { ctx.function_type(written, types, false) };
        let attributes = ctx.attr_list(function_attributes, result_attributes, attributes);
        let sig = CallSig::new(ctx, CallInfo::new(ty, calling_conv, attributes));
        self.caches.signatures.insert(key[..].into(), sig);
        sig
    }
}
