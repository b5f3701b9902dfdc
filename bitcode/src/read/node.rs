//! One metadata node, read as its kind's layout in the IR's schema says. A field that LLVM would not print is absent.

use irtool_ir::dwarf::{DW_ATE_signed_fixed, DW_CC_LLVM_DeviceKernel, DW_CC_LLVM_OpenCLKernel};
use irtool_ir::{ApInt, Context, Encoding, Field, FieldSpec, Form, MdData, MdKind, Metadata, Slot, Symbol};
use smallvec::SmallVec;

use super::metadata::MetadataTable;
use super::{int_width, wide_int};
use crate::codes::{RETIRED_DEBUG_FLAGS, VIRTUALITY, metadata};
use crate::error::{Result, ensure, fault};
use crate::stream::Record;

/// More than any kind has.
const MAX_FIELDS: usize = 32;

pub(super) struct NodeReader<'r, 't> {
    pub(super) ctx: &'r Context,
    pub(super) table: &'r MetadataTable<'t>,
    pub(super) release: u32,
}

impl NodeReader<'_, '_> {
    pub(super) fn read(&self, code: u32, mut record: Record<'_>) -> Result<MdData> {
        if let metadata::TUPLE | metadata::DISTINCT_TUPLE = code {
            let mut data = MdData::new(MdKind::Tuple, &self.operands(record)?);
            data.set_distinct(code == metadata::DISTINCT_TUPLE);
            return Ok(data);
        }
        let kind = MdKind::from_code(code).ok_or_else(|| fault!("{code} is not the code of a metadata node"))?;
        let length = record.rest().len();
        let header = record.next()?;
        let layout = kind.layouts().iter().find(|layout| layout.matches(header, length));
        let layout = layout.ok_or_else(|| fault!("!{kind} has a layout that is not known"))?;
        let mut data = if kind == MdKind::Expression {
            let elements = record.rest().iter().map(|&element| Metadata::int(self.ctx, element.into()));
            MdData::new(kind, &elements.collect::<SmallVec<[_; 8]>>())
        } else {
            self.fields(kind, layout.slots(), header, record)?
        };
        data.set_distinct(header & 1 != 0);
        Ok(data)
    }

    fn operands(&self, record: Record<'_>) -> Result<SmallVec<[Metadata; 16]>> {
        record.rest().iter().map(|&id| self.table.or_null(id)).collect()
    }

    fn fields(&self, kind: MdKind, slots: &[Slot], header: u64, mut record: Record<'_>) -> Result<MdData> {
        let (ctx, specs) = (self.ctx, kind.fields());
        let mut fields = [Metadata::ABSENT; MAX_FIELDS];
        // The last word that is not a field of its own.
        let mut packed = header;
        for slot in slots.iter().filter(|slot| slot.is_read_by(self.release)) {
            let Some(mut position) = slot.field().and_then(|field| kind.position(field)) else {
                packed = record.or_zero();
                continue;
            };
            let spec = &specs[position];
            if let Form::Rest = spec.form() {
                let all = [&fields[..position], &self.operands(record)?].concat();
                return Ok(MdData::new(kind, &all));
            }
            let word = match slot.encoding() {
                Encoding::Bits { .. } if packed == 0 => continue,
                Encoding::Bits { shift, width } => packed >> shift & ((1 << width) - 1),
                Encoding::Words => 0,
                _ => match record.optional() {
                    Some(word) => word,
                    None => break,
                },
            };
            let number_in = |field| kind.position(field).and_then(|at| fields[at].as_u64(ctx)).unwrap_or(0);
            let is_virtual = || (number_in(Field::Virtuality) | number_in(Field::SpFlags)) & VIRTUALITY != 0;
            let is_always =
                slot.is_always_printed() || spec.is_required() || spec.field() == Field::VirtualIndex && is_virtual();
            let is_unsigned = || kind == MdKind::Enumerator && header & 2 != 0;
            fields[position] = match slot.encoding() {
                Encoding::Direct => self.table.plain(word)?,
                Encoding::PlusOne => word.checked_sub(1).map_or(Metadata::ABSENT, |word| self.number(spec, word, true)),
                Encoding::Unless(none) if word == none => Metadata::ABSENT,
                Encoding::Unless(_) => self.number(spec, word, true),
                Encoding::Number => self.number(spec, word, is_always),
                Encoding::ReferenceIf(bit) if header & bit == 0 => self.number(spec, word, false),
                Encoding::ReferenceIf(_) => match self.reference(spec, word, false)? {
                    size if size.as_u64(ctx) == Some(0) => Metadata::ABSENT,
                    size => size,
                },
                Encoding::Rotated => {
                    let value = if word & 1 == 0 { word >> 1 } else { !(word >> 1) };
                    if is_unsigned() { Metadata::int(ctx, value.into()) } else { self.number(spec, value, is_always) }
                }
                Encoding::Words => {
                    let words = record.take(record.rest().len() as u64)?.rest();
                    self.big_number(wide_int(int_width(packed)?, words), is_unsigned())
                }
                Encoding::CountedWords => {
                    let value = wide_int(int_width(word & 0xffff_ffff)?, record.take(word >> 32)?.rest());
                    let is_signed = number_in(Field::Encoding) == DW_ATE_signed_fixed.into();
                    if value.is_zero() { Metadata::ABSENT } else { self.big_number(value, !is_signed) }
                }
                Encoding::Language => {
                    position += (word >> 63) as usize;
                    Metadata::int(ctx, (word as u16).into())
                }
                _ => match spec.form() {
                    // LLVM prints these bounds with their types.
                    Form::NumberOrMetadata { .. } if kind == MdKind::SubrangeType && word != 0 => {
                        self.table.or_null(word)?
                    }
                    Form::Metadata | Form::String | Form::NumberOrMetadata { .. } => {
                        self.reference(spec, word, is_always)?
                    }
                    _ => self.number(spec, word, is_always),
                },
            };
        }
        ensure!(record.rest().iter().all(|&word| word == 0), "!{kind} has a field that is not known");
        let length =
            fields[..specs.len()].iter().rposition(|&field| field != Metadata::ABSENT).map_or(0, |last| last + 1);
        Ok(MdData::new(kind, &fields[..length]))
    }

    #[inline]
    fn reference(&self, spec: &FieldSpec, id: u64, is_always: bool) -> Result<Metadata> {
        let ctx = self.ctx;
        Ok(match (spec.form(), self.table.or_null(id)?) {
            (_, Metadata::NULL) if !is_always => Metadata::ABSENT,
            (Form::String, Metadata::NULL) => Symbol::EMPTY.into(),
            (Form::String, other) if other.as_string().is_none() => {
                return Err(fault!("the field `{}` is not a string", spec.field()));
            }
            (Form::NumberOrMetadata { min, .. }, operand) => {
                let number =
                    if min < 0 { operand.as_i64(ctx).map(i128::from) } else { operand.as_u64(ctx).map(i128::from) };
                number.map_or(operand, |number| Metadata::int(ctx, number))
            }
            (_, operand) => operand,
        })
    }

    #[inline]
    fn number(&self, spec: &FieldSpec, word: u64, is_always: bool) -> Metadata {
        let value: i128 = match spec.form() {
            Form::Number { min: 0, max } | Form::NumberOrMetadata { min: 0, max } => (word & max).into(),
            Form::Number { .. } => (word as i32).into(),
            Form::Bool => (word != 0).into(),
            Form::Flags(_) if spec.field() == Field::Flags && self.release < 10 => {
                let retired =
                    RETIRED_DEBUG_FLAGS.iter().filter(|row| row.2.contains(&self.release) && word & row.1 != 0);
                retired.fold(word & u64::from(u32::MAX), |bits, row| bits & !row.1 | row.0.bits()).into()
            }
            Form::Word(_)
                if spec.field() == Field::Cc && word == DW_CC_LLVM_DeviceKernel.into() && self.release < 21 =>
            {
                DW_CC_LLVM_OpenCLKernel.into()
            }
            Form::Word(_) | Form::Flags(_) => (word as u32).into(),
            _ => (word as i64).into(),
        };
        if is_always || value != spec.default_number().into() {
            Metadata::int(self.ctx, value)
        } else {
            Metadata::ABSENT
        }
    }

    fn big_number(&self, value: ApInt, is_unsigned: bool) -> Metadata {
        let value = if is_unsigned { value.zext_or_trunc(value.width() + 1) } else { value };
        value.to_i128().map_or_else(|| Metadata::wide_int(self.ctx, value), |small| Metadata::int(self.ctx, small))
    }
}
