//! What `define` and `declare` say outside a body.

use irtool_ir::{Align, AttrKind, AttrSet, Body, Const, Global, GlobalKind, Type, TypeRole, UnnamedAddr};
use smallvec::SmallVec;

use crate::cursor::{Parser, redefinition};
use crate::error::Result;
use crate::global::{Header, Remainder};
use crate::lexer::{Tok, Token};
use crate::outline::Entity;
use crate::scope::{NameMap, Numbering};

#[derive(Default)]
struct Params {
    types: SmallVec<[Type; 8]>,
    attributes: SmallVec<[AttrSet; 8]>,
    names: SmallVec<[Token; 8]>,
    variadic: bool,
}

impl Parser<'_> {
    pub(crate) fn function_header(&mut self, entity: Entity) -> Result<Header> {
        let ctx = self.ctx;
        let is_definition = self.is_word("define");
        self.bump();
        let attachments = (!is_definition && self.kind() == Tok::MdName).then_some(self.token.start);
        if attachments.is_some() {
            self.skip_attachments(entity.end)?;
        }
        let linking = self.linking();
        let calling_conv = self.calling_conv()?;
        let result_attributes = self.value_attributes()?;
        let (first, result) = (self.token, self.ty_or_void()?);
        self.check_role(result, TypeRole::Result, first)?;
        let name = self.expect(Tok::Global)?;
        let params = self.params()?;
        let unnamed_addr = self.keyword(UnnamedAddr::from_name);
        let space = self.optional_address_space()?.unwrap_or(ctx.data_layout().program_space());
        let mut attributes = self.function_attributes()?;

        let ty = ctx.function_type(result, &params.types, params.variadic);
        let mut global = linking.global(GlobalKind::Function, ty, space, name);
        if let Some(bytes) = attributes.int(ctx, AttrKind::Align) {
            global.set_align(Align::new(bytes));
            attributes = attributes.filter(ctx, |attribute| attribute.kind() != Some(AttrKind::Align));
        }
        global.set_calling_conv(calling_conv).set_unnamed_addr(unnamed_addr);
        global.set_attributes(ctx.attr_list(attributes, result_attributes, &params.attributes));
        self.placement(&mut global, name)?;

        let mut remainder = Remainder { attachments, ..Remainder::new(entity, self.token.start, is_definition) };
        if is_definition {
            remainder.params = params.names.into_vec();
        } else if params.names.iter().any(|name| name.kind == Tok::Local) {
            self.check_declared_names(&params.names)?;
        }
        Ok(Header { name, global, remainder })
    }

    fn params(&mut self) -> Result<Params> {
        let mut params = Params::default();
        self.expect(Tok::LParen)?;
        self.list(Tok::RParen, |p| {
            params.variadic = p.eat_ellipsis()?;
            if !params.variadic {
                let (first, ty) = (p.token, p.ty()?);
                params.types.push(p.check_role(ty, TypeRole::Parameter, first)?);
                params.attributes.push(p.value_attributes()?);
                params.names.push(if p.kind() == Tok::Local { p.bump() } else { p.token });
            }
            Ok(())
        })?;
        Ok(params)
    }

    /// The names in a declaration mean nothing, but cannot clash.
    fn check_declared_names(&self, tokens: &[Token]) -> Result<()> {
        let (mut numbering, mut seen) = (Numbering::default(), NameMap::default());
        for &token in tokens {
            let name = (token.kind == Tok::Local).then(|| token.name(self.source)).transpose()?;
            if seen.insert(numbering.assign(name, token)?, ()).is_some() {
                return Err(redefinition(self.source, token, "parameter"));
            }
        }
        Ok(())
    }

    /// The section, partition, comdat, alignment and garbage collector.
    fn placement(&mut self, global: &mut Global, name: Token) -> Result<()> {
        global.set_section(self.optional_string("section")?.flatten());
        global.set_partition(self.optional_string("partition")?.flatten());
        if self.is_word("comdat") {
            global.set_comdat(Some(self.comdat(Some(name.name(self.source)?))?));
        }
        if self.eat_word("align") {
            global.set_align(Some(self.alignment()?));
        }
        if self.eat_word("prefalign") {
            global.set_preferred_align(Some(self.in_parens(Self::alignment)?));
        }
        global.set_gc(self.optional_string("gc")?.flatten());
        Ok(())
    }

    pub(crate) fn function_remainder(&mut self, global: &mut Global, rest: &Remainder) -> Result<Option<Box<Body>>> {
        if let Some(start) = rest.attachments {
            self.seek(start);
            self.function_attachments(global)?;
            self.seek(rest.resume);
        }
        global.set_prefix(self.optional_constant("prefix")?);
        global.set_prologue(self.optional_constant("prologue")?);
        global.set_personality(self.optional_constant("personality")?);
        if !rest.is_definition {
            return Ok(None);
        }
        self.function_attachments(global)?;
        self.body(global.value_type(), &rest.params, rest.end).map(Some)
    }

    fn optional_constant(&mut self, word: &str) -> Result<Option<Const>> {
        self.eat_word(word).then(|| self.typed_constant()).transpose()
    }

    fn function_attachments(&mut self, global: &mut Global) -> Result<()> {
        while self.kind() == Tok::MdName {
            global.attachments_mut().push(self.attachment()?);
        }
        Ok(())
    }
}
