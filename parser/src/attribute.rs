//! Attributes, as the IR's table describes them, and calling conventions.

use irtool_ir::{ApInt, AttrForm, AttrKind, AttrSet, AttrValue, Attribute, CallingConv, LlvmVersion, Symbol, Type};
use smallvec::SmallVec;

use crate::cursor::Parser;
use crate::decode::decimal_u32;
use crate::error::Result;
use crate::lexer::Tok;

/// Where a run of attributes stands.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Site {
    /// On a parameter or a result.
    Value,
    /// On a function, a call or a variable, which can name groups.
    Function,
    /// In the definition of a group, where alignments are written with `=`.
    Group,
}

impl Parser<'_> {
    /// The attributes of a parameter or a result.
    #[inline]
    pub(crate) fn value_attributes(&mut self) -> Result<AttrSet> {
        if matches!(self.kind(), Tok::Word | Tok::Str) { self.attributes(Site::Value) } else { Ok(AttrSet::EMPTY) }
    }

    /// The attributes of a function, a call or a variable.
    #[inline]
    pub(crate) fn function_attributes(&mut self) -> Result<AttrSet> {
        self.attributes(Site::Function)
    }

    /// `attributes #0 = { ... }`
    pub(crate) fn attribute_group(&mut self) -> Result<(u32, AttrSet)> {
        self.expect_word("attributes")?;
        let number = self.expect(Tok::Group)?.number(self.source)?;
        self.expect(Tok::Equal)?;
        self.expect(Tok::LBrace)?;
        let set = self.attributes(Site::Group)?;
        if set.is_empty() || !self.eat(Tok::RBrace) {
            return Err(self.expected("an attribute"));
        }
        Ok((number, set))
    }

    fn attributes(&mut self, site: Site) -> Result<AttrSet> {
        let (ctx, first) = (self.ctx, self.token);
        let mut own = SmallVec::<[Attribute; 8]>::new();
        let mut groups = SmallVec::<[AttrSet; 2]>::new();
        loop {
            if let Some(kind) = self.keyword(AttrKind::from_name) {
                own.push(Attribute::Known(kind, self.attribute_value(kind, site)?));
            } else if self.kind() == Tok::Str {
                let key = self.string_symbol()?;
                let value = if self.eat(Tok::Equal) { self.string_symbol()? } else { Symbol::EMPTY };
                own.push(Attribute::String(key, value));
            } else if self.kind() == Tok::Group && site == Site::Function {
                // As in LLVM, a group with no definition is empty.
                groups.extend(self.scope.groups.get(self.bump().number(self.source)?));
            } else {
                break;
            }
        }
        Ok(match (&own[..], &groups[..]) {
            ([], []) => AttrSet::EMPTY,
            ([], &[group]) => group,
            _ => self.caches.attributes.get_or(self.since(first).text(self.source), || {
                let mut seen = rustc_hash::FxHashSet::default();
                let grouped =
                    groups.iter().filter(|&&group| seen.insert(group)).flat_map(|group| group.attributes(ctx));
                ctx.attr_set(own.into_iter().chain(grouped.cloned()))
            }),
        })
    }

    #[inline]
    fn attribute_value(&mut self, kind: AttrKind, site: Site) -> Result<AttrValue> {
        let has_parens = self.kind() == Tok::LParen;
        Ok(match kind.form() {
            AttrForm::Flag => AttrValue::None,
            AttrForm::OptionalType | AttrForm::OptionalBytes | AttrForm::UnwindTable if !has_parens => AttrValue::None,
            AttrForm::Alignment | AttrForm::StackAlignment if site == Site::Group => {
                self.expect(Tok::Equal)?;
                AttrValue::Int(self.alignment()?.bytes())
            }
            AttrForm::Alignment if !has_parens => AttrValue::Int(self.alignment()?.bytes()),
            form => self.in_parens(|p| p.attribute_payload(form))?,
        })
    }

    /// What stands between the parentheses of an attribute.
    fn attribute_payload(&mut self, form: AttrForm) -> Result<AttrValue> {
        let first = self.token;
        Ok(AttrValue::Int(match form {
            AttrForm::Type | AttrForm::OptionalType => return self.ty().map(AttrValue::Type),
            AttrForm::Range => return self.range(),
            AttrForm::RangeList => return self.range_list(),
            AttrForm::Alignment | AttrForm::StackAlignment => self.alignment()?.bytes(),
            AttrForm::Bytes | AttrForm::OptionalBytes => match self.integer()? {
                0 => return Err(first.error("the number of bytes cannot be zero")),
                bytes => bytes,
            },
            AttrForm::AllocSize | AttrForm::VScaleRange => {
                let high: u32 = self.integer()?;
                let absent = if form == AttrForm::AllocSize { u32::MAX } else { high };
                let low = if self.eat(Tok::Comma) { self.integer()? } else { absent };
                u64::from(high) << 32 | u64::from(low)
            }
            AttrForm::UnwindTable if self.eat_word("async") => return Ok(AttrValue::None),
            AttrForm::UnwindTable => self.form_word(form, "`sync` or `async`")?,
            AttrForm::AllocKind => {
                let text = self.string()?;
                let kinds = text.split(|&byte| byte == b',').try_fold(0, |bits, word| Some(bits | form.bits(word)?));
                kinds.ok_or_else(|| first.error("expected kinds of allocation, such as \"alloc,zeroed\""))?
            }
            AttrForm::FloatClasses => self.float_classes()?,
            AttrForm::Memory => self.memory_effects()?,
            AttrForm::Captures => self.captures()?,
            AttrForm::Denormals => self.denormal_modes()?,
            _ => return Err(first.error("this attribute takes no value")),
        }))
    }

    fn form_word(&mut self, form: AttrForm, what: &str) -> Result<u64> {
        self.expect_keyword(what, |word| form.bits(word))
    }

    /// Takes `word:`, or `word :`, if `lookup` knows the word.
    pub(crate) fn eat_key<T>(&mut self, lookup: impl Fn(&[u8]) -> Option<T>) -> Result<Option<T>> {
        if let Some(found) = self.keyword(&lookup) {
            return self.expect(Tok::Colon).map(|_| Some(found));
        }
        let found = self.text().strip_suffix(b":").and_then(lookup);
        if found.is_some() {
            self.bump();
        }
        Ok(found)
    }

    fn float_classes(&mut self) -> Result<u64> {
        let first = self.token;
        if first.kind == Tok::Int {
            let mask = Some(self.integer()?).filter(|mask| (1..1 << 10).contains(mask));
            return mask.ok_or_else(|| first.error("a mask of floating-point classes is 1 to 1023"));
        }
        let mut mask = 0;
        while mask == 0 || self.kind() != Tok::RParen {
            mask |= self.form_word(AttrForm::FloatClasses, "a class of floating-point values")?;
        }
        Ok(mask)
    }

    /// `read, argmem: readwrite`
    fn memory_effects(&mut self) -> Result<u64> {
        let (mut effects, mut has_location) = (0, false);
        let every_location = AttrForm::MEMORY_LOCATIONS.iter().fold(1, |all, (_, shift)| all | 1 << shift);
        loop {
            let first = self.token;
            let mask = self.eat_key(|word| {
                let location = AttrForm::MEMORY_LOCATIONS.iter().find(|(name, _)| name.as_bytes() == word);
                location.map(|&(_, shift)| 3 << shift).or((word == b"target_mem").then_some(AttrForm::TARGET_MEMORY))
            })?;
            let access = every_location * self.form_word(AttrForm::Memory, "a memory location or a kind of access")?;
            effects = match mask {
                Some(mask) => effects & !mask | access & mask,
                None if has_location => return Err(first.error("the default kind of access must come first")),
                None => access,
            };
            has_location |= mask.is_some();
            if mask == Some(AttrForm::TARGET_MEMORY) {
                self.note_spelling(LlvmVersion::V23);
            }
            if !self.eat(Tok::Comma) {
                return Ok(effects);
            }
        }
    }

    /// `ieee`, `float: dynamic|ieee`, or both with a comma between them
    fn denormal_modes(&mut self) -> Result<u64> {
        let eat_float = |p: &mut Self| p.eat_key(|word| (word == b"float").then_some(())).map(|key| key.is_some());
        let mode = |p: &mut Self| -> Result<u64> {
            let kind = |p: &mut Self| p.form_word(AttrForm::Denormals, "a denormal mode, such as `preservesign`");
            let output = kind(p)?;
            Ok(output | if p.eat(Tok::Pipe) { kind(p)? } else { output } << 2)
        };
        if eat_float(self)? {
            return Ok(mode(self)? << 4);
        }
        let other = mode(self)?;
        if !self.eat(Tok::Comma) {
            return Ok(other << 4 | other);
        }
        if eat_float(self)? { Ok(mode(self)? << 4 | other) } else { Err(self.expected("`float:`")) }
    }

    /// `address, ret: address, provenance`
    fn captures(&mut self) -> Result<u64> {
        let (mut sets, mut current) = ([None, None], 0);
        loop {
            if current == 0 && self.eat_key(|word| (word == b"ret").then_some(()))?.is_some() {
                current = 1;
            }
            let first = self.token;
            let part = self.form_word(AttrForm::Captures, "a part of a pointer, such as `address`")?;
            sets[current] = match sets[current] {
                Some(held) if held == 0 || part == 0 => return Err(first.error("`none` must stand alone")),
                held => Some(held.unwrap_or(0) | part),
            };
            if !self.eat(Tok::Comma) {
                let other = sets[0].unwrap_or(0);
                return Ok(other << 4 | sets[1].unwrap_or(other));
            }
        }
    }

    /// `a, b`, as integers of a width that must hold them, signed or not.
    pub(crate) fn integer_pair(&mut self, width: u32) -> Result<(ApInt, ApInt)> {
        let bound = |p: &mut Self| {
            let (token, value) = (p.token, p.wide_integer()?);
            let magnitude = if value.is_negative() { value.not() } else { value.clone() };
            let bits = magnitude.width() - magnitude.leading_zeros() + u32::from(value.is_negative());
            if bits <= width { Ok(value.sext_or_trunc(width)) } else { Err(token.error("this number is out of range")) }
        };
        let low = bound(self)?;
        self.expect(Tok::Comma)?;
        Ok((low, bound(self)?))
    }

    fn range(&mut self) -> Result<AttrValue> {
        let (first, ty): (_, Type) = (self.token, self.ty()?);
        let width = ty.int_width(self.ctx).ok_or_else(|| first.error("a range needs an integer type"))?;
        Ok(AttrValue::Ranges(Box::new([self.integer_pair(width)?])))
    }

    fn range_list(&mut self) -> Result<AttrValue> {
        let mut ranges = Vec::new();
        while ranges.is_empty() || self.eat(Tok::Comma) {
            ranges.push(self.in_parens(|p| p.integer_pair(64))?);
        }
        Ok(AttrValue::Ranges(ranges.into()))
    }

    /// A calling convention, or the default.
    #[inline]
    pub(crate) fn calling_conv(&mut self) -> Result<CallingConv> {
        match self.word() {
            b"" | b"void" | b"ptr" | b"float" | b"noundef" => Ok(CallingConv::C),
            b"spir_func" => {
                self.bump();
                Ok(CallingConv::SPIR_FUNC)
            }
            _ => self.uncommon_calling_conv(),
        }
    }

    fn uncommon_calling_conv(&mut self) -> Result<CallingConv> {
        let first = self.token;
        let conv = match self.word() {
            [b'c', b'c', digits @ ..] if digits.iter().all(u8::is_ascii_digit) => {
                self.bump();
                let number = if digits.is_empty() { Some(self.integer()?) } else { decimal_u32(digits) };
                number.filter(|&number| number < 1024).map(CallingConv::from_number)
            }
            b"riscv_vls_cc" => {
                self.bump();
                let bits: u32 = if self.kind() == Tok::LParen { self.in_parens(Self::integer)? } else { 128 };
                CallingConv::from_name(format!("riscv_vls_cc({bits})").as_bytes())
            }
            _ => return Ok(self.keyword(CallingConv::from_name).unwrap_or_default()),
        };
        conv.ok_or_else(|| self.since(first).error("there is no such calling convention"))
    }
}
