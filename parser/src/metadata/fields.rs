//! The named fields of specialised nodes, read as their schemas say.

use irtool_ir::{Context, Field, FieldSpec, FlagNames, Form, MdData, MdKind, Metadata, SubprogramFlags, Symbol};

use crate::cursor::Parser;
use crate::error::Result;
use crate::lexer::Tok;
use crate::scan::leading_number;

impl Parser<'_> {
    /// `(name: value, ...)`. Pushes the values in the order of the schema, up to the last that is written.
    pub(super) fn push_fields(&mut self, kind: MdKind) -> Result<()> {
        let specs = kind.fields();
        let base = self.md_operands.len();
        let open = self.token;
        let mut next = 0;
        self.expect(Tok::LParen)?;
        self.list(Tok::RParen, |parser| {
            if parser.push_plain_fields(specs, base, &mut next) {
                return Ok(());
            }
            let position = parser.field_position(kind, next)?;
            let (spec, slot) = (&specs[position], base + position);
            if parser.md_operands.get(slot).is_some_and(|&value| value != Metadata::ABSENT) {
                return Err(parser.token.error(format!("the field `{}` is given twice", spec.field())));
            }
            parser.bump();
            next = position + 1;
            if let Form::Rest = spec.form() {
                parser.md_operands.resize(slot, Metadata::ABSENT);
                return parser.push_tuple_operands();
            }
            let value = parser.field_value(spec)?;
            if parser.md_operands.len() <= slot {
                parser.md_operands.resize(slot + 1, Metadata::ABSENT);
            }
            parser.md_operands[slot] = value;
            Ok(())
        })?;

        let is_absent = |position| self.md_operands.get(base + position).is_none_or(|&value| value == Metadata::ABSENT);
        match specs.iter().enumerate().find(|&(position, spec)| spec.is_required() && is_absent(position)) {
            Some((_, spec)) => Err(open.error(format!("!{kind} needs the field `{}`", spec.field()))),
            None => Ok(()),
        }
    }

    /// Takes fields with no tokens, for as long as they are in order and as plain as `line: 7, ` or `scope: !3)`.
    /// Returns whether they reach to the `)`.
    #[inline]
    fn push_plain_fields(&mut self, specs: &[FieldSpec], base: usize, next: &mut usize) -> bool {
        let (source, mut at) = (self.source, self.token.start as usize);
        let is_closed = loop {
            let Some((position, value, end)) = self.plain_field(specs, self.md_operands.len() - base, at) else {
                break false;
            };
            let is_last = source[end] == b')';
            if !is_last && !source[end..].starts_with(b", ") {
                break false;
            }
            self.md_operands.resize(base + position, Metadata::ABSENT);
            self.md_operands.push(value);
            (*next, at) = (position + 1, if is_last { end } else { end + 2 });
            if is_last {
                break true;
            }
        };
        self.seek(at as u32);
        is_closed
    }

    /// The position and the value of the field at `at`, and the offset after it, if it is plain and not before `first`.
    #[inline(always)]
    fn plain_field(&self, specs: &[FieldSpec], first: usize, at: usize) -> Option<(usize, Metadata, usize)> {
        let rest = &self.source[at..];
        let is_named = |name: &[u8]| rest.get(name.len()..name.len() + 2) == Some(b": ") && rest.starts_with(name);
        let position = (first..specs.len()).find(|&position| is_named(specs[position].field().name().as_bytes()))?;
        let start = at + specs[position].field().name().len() + 2;
        let is_node = self.source.get(start) == Some(&b'!');
        let (number, end) = leading_number(self.source, start + usize::from(is_node))?;
        let value = match specs[position].form() {
            Form::Metadata | Form::NumberOrMetadata { .. } if is_node => self.scope.nodes.get(number)?.into(),
            Form::Number { min, max } | Form::NumberOrMetadata { min, max } if !is_node => {
                (min <= number.into() && u64::from(number) <= max).then(|| Metadata::int(self.ctx, number.into()))?
            }
            _ => return None,
        };
        Some((position, value, end))
    }

    /// The position of the field that the current token names. Fields mostly come in order, so look from `next` on.
    #[inline]
    fn field_position(&self, kind: MdKind, next: usize) -> Result<usize> {
        let specs = kind.fields();
        let name = self.text().strip_suffix(b":").filter(|_| self.kind() == Tok::Label).unwrap_or_default();
        let mut positions = (next..specs.len()).chain(0..next);
        let found = positions.find(|&position| specs[position].field().name().as_bytes() == name);
        found.ok_or_else(|| self.expected(&format!("a field of !{kind}")))
    }

    #[inline]
    fn field_value(&mut self, spec: &FieldSpec) -> Result<Metadata> {
        let token = self.token;
        let is_number = matches!(token.kind, Tok::Int | Tok::HexInt);
        let number = match spec.form() {
            Form::Number { min, max } => self.number_in(min, max)?,
            Form::NumberOrMetadata { min, max } if is_number => self.number_in(min, max)?,
            Form::Word(vocabulary) if is_number => self.number_in(0, vocabulary.max().into())?,
            Form::Word(vocabulary) => {
                let value = self.keyword(|word| vocabulary.value(word));
                value.ok_or_else(|| self.expected(vocabulary.what()))?.into()
            }
            Form::Flags(names) => self.debug_flags(names)?.into(),
            Form::Bool if self.eat_word("true") => 1,
            Form::Bool if self.eat_word("false") => 0,
            Form::Bool => return Err(self.expected("`true` or `false`")),
            Form::BigNumber => {
                let value = self.wide_integer()?;
                let Some(small) = value.to_i128() else { return Ok(Metadata::wide_int(self.ctx, value)) };
                small
            }
            form => {
                let value =
                    if let Form::String = form { self.string_symbol()?.into() } else { self.operand_or_null()? };
                if !spec.may_be_empty() && (value == Metadata::NULL || value == Symbol::EMPTY.into()) {
                    return Err(token.error(format!("the field `{}` cannot be null or empty", spec.field())));
                }
                return Ok(value);
            }
        };
        Ok(Metadata::int(self.ctx, number))
    }

    #[inline]
    pub(super) fn number_in(&mut self, min: i64, max: u64) -> Result<i128> {
        let token = self.token;
        match self.integer::<i128>()? {
            value if (min.into()..=max.into()).contains(&value) => Ok(value),
            value => Err(token.error(format!("expected a number from {min} to {max}, found {value}"))),
        }
    }

    /// `DIFlagPublic | DIFlagArtificial | 8`
    fn debug_flags(&mut self, names: &FlagNames) -> Result<u64> {
        let mut bits = 0;
        loop {
            bits |= match self.kind() {
                Tok::Int | Tok::HexInt => self.number_in(0, u32::MAX.into())? as u64,
                _ => self.keyword(|word| names.value(word)).ok_or_else(|| self.expected(names.what()))?,
            };
            if !self.eat(Tok::Pipe) {
                return Ok(bits);
            }
        }
    }
}

/// What is wrong with a node's fields taken together, among the faults for which LLVM refuses to read a module.
#[inline]
pub(super) fn conflict(ctx: &Context, data: &MdData) -> Option<&'static str> {
    let has = |field| data.field(field) != Metadata::ABSENT;
    let number = |field| data.field(field).as_u64(ctx);
    let is_definition = || match number(Field::SpFlags) {
        Some(bits) => bits & SubprogramFlags::DEFINITION.bits() != 0,
        None => number(Field::IsDefinition) != Some(0),
    };
    let is_negative = || match data.field(Field::Value).kind() {
        irtool_ir::MetadataKind::WideInt(value) => value.as_int(ctx).is_some_and(|value| value.is_negative()),
        _ => false,
    };
    Some(match data.kind() {
        MdKind::CompileUnit | MdKind::AssignId if !data.is_distinct() => "this node must be `distinct`",
        MdKind::Subprogram if !data.is_distinct() && is_definition() => "a subprogram's definition must be `distinct`",
        MdKind::CompileUnit if has(Field::Language) == has(Field::SourceLanguageName) => {
            "!DICompileUnit needs either `language` or `sourceLanguageName`"
        }
        MdKind::CompileUnit if has(Field::SourceLanguageVersion) && has(Field::Language) => {
            "`sourceLanguageVersion` needs `sourceLanguageName`"
        }
        MdKind::File if has(Field::ChecksumKind) != has(Field::Checksum) => "`checksumkind` and `checksum` go together",
        MdKind::Enumerator if number(Field::IsUnsigned) == Some(1) && is_negative() => {
            "an unsigned enumerator cannot be negative"
        }
        _ => return None,
    })
}
