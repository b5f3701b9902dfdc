//! Globals, which are read in two steps: a header that gives the address its type, and the rest, which can refer to
//! other globals. This file has what all kinds share, and variables, aliases and ifuncs.

use irtool_ir::{
    AttrSet, Body, CastOp, DllStorage, Global, GlobalId, GlobalKind, Linkage, Sanitizers, Symbol, TlsModel, Type,
    UnnamedAddr, Visibility,
};

use crate::cursor::Parser;
use crate::decode::Name;
use crate::error::{ParseErrorKind, Result};
use crate::lexer::{Tok, Token};
use crate::outline::Entity;

/// A global as far as it can be read before the others are known.
pub(crate) struct Header {
    pub(crate) name: Token,
    pub(crate) global: Global,
    pub(crate) remainder: Remainder,
}

/// What is left of a global after its header.
pub(crate) struct Remainder {
    /// The bounds of the whole entity.
    pub(crate) start: u32,
    pub(crate) end: u32,
    /// Where the header stopped.
    pub(crate) resume: u32,
    /// Whether an initializer or a body has to follow.
    pub(crate) is_definition: bool,
    /// Where the attachments of a declared function are, if it has any.
    pub(crate) attachments: Option<u32>,
    /// The name of each parameter of a defined function; the token in its place if it has none.
    pub(crate) params: Vec<Token>,
}

impl Remainder {
    pub(crate) fn new(entity: Entity, resume: u32, is_definition: bool) -> Self {
        Self { start: entity.start, end: entity.end, resume, is_definition, attachments: None, params: Vec::new() }
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.resume == self.end && !self.is_definition && self.attachments.is_none()
    }
}

/// The words that every global starts with.
pub(crate) struct Linking {
    linkage: Option<Linkage>,
    dso_local: bool,
    visibility: Visibility,
    dll_storage: Option<DllStorage>,
}

impl Linking {
    pub(crate) fn global(&self, kind: GlobalKind, ty: Type, space: u32, name: Token) -> Global {
        let mut global = Global::new(kind, ty, space);
        global.set_pos(Some(name.pos())).set_linkage(self.linkage.unwrap_or_default()).set_dso_local(self.dso_local);
        global.set_visibility(self.visibility).set_dll_storage(self.dll_storage);
        global
    }
}

/// Whether a word starts a target of an alias that is written without its type.
fn starts_untyped_target(word: &[u8]) -> bool {
    matches!(word, b"bitcast" | b"getelementptr" | b"addrspacecast" | b"inttoptr")
}

impl Parser<'_> {
    pub(crate) fn header(&mut self, entity: Entity) -> Result<Header> {
        self.seek(entity.start);
        if self.kind() == Tok::Word {
            return self.function_header(entity);
        }
        let name = self.expect(Tok::Global)?;
        self.expect(Tok::Equal)?;
        let linking = self.linking();
        let tls_model = self.tls_model()?;
        let unnamed_addr = self.keyword(UnnamedAddr::from_name);
        let indirect = self.keyword(|word| match word {
            b"alias" => Some(GlobalKind::Alias),
            b"ifunc" => Some(GlobalKind::IFunc),
            _ => None,
        });
        let (mut global, remainder) = if let Some(kind) = indirect {
            let ty = self.ty()?;
            self.expect(Tok::Comma)?;
            let remainder = Remainder::new(entity, self.token.start, true);
            (linking.global(kind, ty, self.target_address_space(entity.end)?, name), remainder)
        } else {
            let global = self.variable_header(&linking, name)?;
            let is_declaration = matches!(linking.linkage, Some(Linkage::External | Linkage::ExternWeak));
            (global, Remainder::new(entity, self.token.start, !is_declaration))
        };
        global.set_tls_model(tls_model).set_unnamed_addr(unnamed_addr);
        Ok(Header { name, global, remainder })
    }

    pub(crate) fn linking(&mut self) -> Linking {
        let linkage = self.keyword(Linkage::from_name);
        let dso_local = !self.eat_word("dso_preemptable") && self.eat_word("dso_local");
        let visibility = self.keyword(Visibility::from_name).unwrap_or_default();
        Linking { linkage, dso_local, visibility, dll_storage: self.keyword(DllStorage::from_name) }
    }

    fn tls_model(&mut self) -> Result<Option<TlsModel>> {
        if !self.eat_word("thread_local") {
            return Ok(None);
        } else if self.kind() != Tok::LParen {
            return Ok(Some(TlsModel::GeneralDynamic));
        }
        let lookup = |word: &[u8]| TlsModel::from_name(word).filter(|&model| model != TlsModel::GeneralDynamic);
        self.in_parens(|p| p.expect_keyword("`localdynamic`, `initialexec` or `localexec`", lookup)).map(Some)
    }

    fn variable_header(&mut self, linking: &Linking, name: Token) -> Result<Global> {
        let space = self.optional_address_space()?.unwrap_or(0);
        let externally_initialized = self.eat_word("externally_initialized");
        let is_constant = self.eat_word("constant");
        if !is_constant && !self.eat_word("global") {
            return Err(self.expected("`global` or `constant`"));
        }
        let mut global = linking.global(GlobalKind::Variable, self.ty()?, space, name);
        global.set_constant(is_constant).set_externally_initialized(externally_initialized);
        Ok(global)
    }

    /// The address space of an alias is that of its target, whose type is found without looking up any global.
    fn target_address_space(&mut self, end: u32) -> Result<u32> {
        let first = self.token;
        if self.eat_word("getelementptr") {
            self.gep_expression_head()?;
        } else if starts_untyped_target(self.word()) && self.keyword(CastOp::from_name).is_some() {
            self.expect(Tok::LParen)?;
            while !self.eat_word("to") {
                match self.kind() {
                    _ if self.token.start >= end => return Err(self.expected("`to`")),
                    Tok::LParen => self.skip_brackets(end)?,
                    _ => drop(self.bump()),
                }
            }
        }
        let space = self.ty()?.address_space(self.ctx);
        space.ok_or_else(|| first.error("the target of an alias or an ifunc must be a pointer"))
    }

    /// Reads what the header left, and gives the finished global.
    pub(crate) fn remainder(&mut self, id: GlobalId, rest: &Remainder) -> Result<(Global, Option<Box<Body>>)> {
        let mut global = self.globals[id].clone();
        global.attachments_mut().clear();
        let mut body = None;
        self.seek(rest.resume);
        match global.kind() {
            GlobalKind::Function => body = self.function_remainder(&mut global, rest)?,
            GlobalKind::Variable => self.variable_remainder(&mut global, rest)?,
            _ => self.alias_remainder(&mut global)?,
        }
        self.expect_end(rest.end).map(|()| (global, body))
    }

    fn variable_remainder(&mut self, global: &mut Global, rest: &Remainder) -> Result<()> {
        if rest.is_definition {
            global.set_initializer(Some(self.constant(global.value_type())?));
        }
        while self.eat(Tok::Comma) {
            if self.kind() == Tok::MdName {
                global.attachments_mut().push(self.attachment()?);
            } else if self.eat_word("align") {
                global.set_align(Some(self.alignment()?));
            } else if self.is_word("comdat") {
                let name = global.name().map(|name| Name::Text((**name.text(self.ctx)).into()));
                global.set_comdat(Some(self.comdat(name)?));
            } else if let Some(section) = self.optional_string("section")? {
                global.set_section(section);
            } else if let Some(partition) = self.optional_string("partition")? {
                global.set_partition(partition);
            } else if self.eat_word("code_model") {
                global.set_code_model(Some(self.code_model()?));
            } else {
                let lookup = |word: &[u8]| {
                    let word = str::from_utf8(word).ok().filter(|word| *word == word.to_ascii_lowercase())?;
                    Sanitizers::from_name(&word.to_ascii_uppercase())
                };
                global.set_sanitizers(global.sanitizers() | self.expect_keyword("a property of a variable", lookup)?);
            }
        }
        let attributes = self.function_attributes()?;
        global.set_attributes(self.ctx.attr_list(attributes, AttrSet::EMPTY, &[]));
        Ok(())
    }

    fn code_model(&mut self) -> Result<Symbol> {
        match self.text() {
            br#""tiny""# | br#""small""# | br#""kernel""# | br#""medium""# | br#""large""# => self.string_symbol(),
            _ => Err(self.expected("a code model, such as \"small\"")),
        }
    }

    fn alias_remainder(&mut self, global: &mut Global) -> Result<()> {
        let target = if starts_untyped_target(self.word()) { self.untyped_constant() } else { self.typed_constant() };
        global.set_initializer(Some(target?));
        while self.eat(Tok::Comma) {
            if self.kind() == Tok::MdName && global.kind() == GlobalKind::IFunc {
                global.attachments_mut().push(self.attachment()?);
            } else {
                global.set_partition(self.optional_string("partition")?.ok_or_else(|| self.expected("`partition`"))?);
            }
        }
        Ok(())
    }

    /// `word "text"`, if the word is next. An empty text means none.
    pub(crate) fn optional_string(&mut self, word: &str) -> Result<Option<Option<Symbol>>> {
        if !self.eat_word(word) {
            return Ok(None);
        }
        Ok(Some(Some(self.string_symbol()?).filter(|&text| text != Symbol::EMPTY)))
    }

    /// `comdat($name)`, or `comdat` for the one that is named like its global.
    pub(crate) fn comdat(&mut self, global: Option<Name<'_>>) -> Result<Symbol> {
        let word = self.bump();
        if self.kind() == Tok::LParen {
            let name = self.in_parens(|p| p.expect(Tok::Comdat))?;
            return self.scope.comdats.get(&name.name(self.source)?).ok_or_else(|| self.undefined(name, "comdat"));
        }
        let found = global.and_then(|name| self.scope.comdats.get(&name));
        found.ok_or_else(|| word.error("no comdat has the name of this global").of_kind(ParseErrorKind::Undefined))
    }
}
