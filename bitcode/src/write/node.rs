//! One metadata node, written as its kind's layout in the IR's schema says.

use irtool_ir::dwarf::DW_OP_consts;
use irtool_ir::{
    ApInt, Context, Encoding, Field, FieldSpec, Form, MdData, MdKind, MdNode, Metadata, MetadataKind, Slot, Symbol,
    Type,
};
use rustc_hash::FxHashMap;

use super::metadata::MetadataPlan;
use super::release::Release;
use super::{NEWEST, Operands, Result, push_words};
use crate::codes::{RETIRED_DEBUG_FLAGS, metadata};

/// Fields that are written in the slot of another, if they have none of their own.
const FOLDED: [(Field, Field); 7] = [
    (Field::IsLocal, Field::SpFlags),
    (Field::IsDefinition, Field::SpFlags),
    (Field::IsOptimized, Field::SpFlags),
    (Field::Virtuality, Field::SpFlags),
    (Field::GnuPubnames, Field::NameTableKind),
    (Field::DebugBaseAddress, Field::RangesBaseAddress),
    (Field::SourceLanguageName, Field::SourceLanguageVersion),
];

/// The record of one kind in one release.
#[derive(Default)]
struct Layout {
    header: u64,
    /// Each with the position of its field.
    slots: Vec<(Slot, Option<usize>)>,
    /// A bit for the position of each field that the record can say.
    fields: u64,
}

impl Layout {
    fn of(kind: MdKind, release: u32) -> Self {
        let Some(layout) = kind.layouts().iter().find(|layout| layout.since() <= release) else {
            return Self::default();
        };
        let is_known = |position: usize| kind.fields()[position].since().number() <= release;
        let slots = layout.slots().iter().map(|&slot| (slot, slot.field().and_then(|field| kind.position(field))));
        let slots: Vec<_> = slots.filter(|(slot, at)| slot.is_written_by(release) && at.is_none_or(is_known)).collect();
        let has = |field| slots.iter().any(|(slot, _)| slot.field() == Some(field));
        let folded = FOLDED.iter().filter(|row| has(row.1)).filter_map(|row| kind.position(row.0));
        let fields =
            slots.iter().filter_map(|slot| slot.1).chain(folded).fold(0, |bits, position| bits | 1 << position);
        Self { header: layout.header(), slots, fields }
    }
}

pub(super) struct Layouts<'m> {
    ctx: &'m Context,
    release: Release,
    kinds: Vec<Layout>,
    /// The expressions that stand for the numbers in a `DIGenericSubrange`.
    expressions: FxHashMap<Metadata, MdNode>,
}

fn is_number(operand: Metadata) -> bool {
    matches!(operand.kind(), MetadataKind::Int(_) | MetadataKind::WideInt(_))
}

fn is_reference(operand: Metadata) -> bool {
    matches!(operand.kind(), MetadataKind::Node(_) | MetadataKind::String(_) | MetadataKind::Const(_))
}

/// Sizes and offsets are stored as references only if one of them has to be.
fn has_computed_size(data: &MdData) -> bool {
    is_reference(data.field(Field::Size)) || is_reference(data.field(Field::Offset))
}

impl<'m> Layouts<'m> {
    pub(super) fn new(ctx: &'m Context, release: Release) -> Self {
        let kinds = MdKind::ALL.iter().map(|&kind| Layout::of(kind, release.0)).collect();
        Self { ctx, release, kinds, expressions: FxHashMap::default() }
    }

    /// The low 64 bits of a number.
    #[inline]
    fn bits(&self, operand: Metadata) -> Option<u64> {
        operand.as_i64(self.ctx).map(|value| value as u64).or_else(|| operand.as_u64(self.ctx))
    }

    /// As [`stored`](Self::stored), the first time; unless the operand is sure to need no number.
    #[inline]
    pub(super) fn prepare(&mut self, data: &MdData, position: usize) -> Option<Metadata> {
        let operand = data.operands()[position];
        if !is_reference(operand) {
            let spec = data.kind().fields().get(position).filter(|_| is_number(operand));
            spec.filter(|spec| matches!(spec.form(), Form::NumberOrMetadata { .. }))?;
        }
        if data.kind() == MdKind::GenericSubrange && is_number(operand) {
            let elements =
                [DW_OP_consts.into(), self.bits(operand).unwrap_or(0)].map(|n| Metadata::int(self.ctx, n.into()));
            self.expressions
                .entry(operand)
                .or_insert_with(|| self.ctx.add_node(MdData::new(MdKind::Expression, &elements)));
        }
        Some(self.stored(data, position))
    }

    /// What a reference to an operand refers to: a constant for some numbers, and nothing for an empty field.
    #[inline]
    pub(super) fn stored(&self, data: &MdData, position: usize) -> Metadata {
        let operand = data.operands().get(position).copied().unwrap_or_default();
        if !is_number(operand) && operand != Symbol::EMPTY.into() {
            return operand;
        }
        let Some(spec) = data.kind().fields().get(position) else { return operand };
        match spec.form() {
            Form::String if spec.field() != Field::Source || self.release.0 < 21 => Metadata::NULL,
            Form::NumberOrMetadata { min, .. } if is_number(operand) && (min < 0 || has_computed_size(data)) => {
                match data.kind() {
                    MdKind::GenericSubrange => self.expressions.get(&operand).copied().into(),
                    _ => self.ctx.const_int(Type::I64, self.bits(operand).unwrap_or(0).into()).into(),
                }
            }
            _ => operand,
        }
    }

    /// Gathers the operands of a node's record, and gives its code.
    pub(super) fn record(&self, plan: &MetadataPlan<'_>, node: MdNode, record: &mut Operands) -> Result<u32> {
        let (release, data) = (self.release, node.data(self.ctx));
        let (kind, layout) = (data.kind(), &self.kinds[data.kind() as usize]);
        if kind == MdKind::Tuple {
            record.extend(data.operands().iter().map(|&operand| plan.or_null(operand)));
            return Ok(if data.is_distinct() { metadata::DISTINCT_TUPLE } else { metadata::TUPLE });
        }
        release.meets((kind.since(), kind.name()))?;
        record.push(layout.header | u64::from(data.is_distinct()));
        if kind == MdKind::Expression {
            record.extend(data.operands().iter().map(|&element| self.bits(element).unwrap_or(0)));
            return Ok(kind.code());
        }
        self.check_fields(data, layout)?;
        // Where the last word that is not a field of its own is.
        let mut packed = 0;
        for &(slot, position) in &layout.slots {
            let Some(position) = position else {
                packed = record.len();
                record.push(0);
                continue;
            };
            let (spec, value) = (&kind.fields()[position], data.operands().get(position).copied().unwrap_or_default());
            let reference = || plan.or_null(self.stored(data, position));
            let number = |since| match is_reference(value) {
                true => Err(release.too_old(since, &format_args!("a `{}` that is not a number", spec.field()))),
                false => self.number(node, spec, value),
            };
            let word = match (slot.encoding(), spec.form()) {
                (Encoding::Usual, Form::Rest) => {
                    record.extend(data.operands().iter().skip(position).map(|&operand| plan.or_null(operand)));
                    break;
                }
                (Encoding::Usual, Form::String) if spec.field() == Field::Source && value == Metadata::ABSENT => break,
                (Encoding::Usual, Form::Metadata | Form::String | Form::NumberOrMetadata { .. }) => reference(),
                (Encoding::Direct, _) => plan.number(value),
                (Encoding::ReferenceIf(bit), _) if release.0 >= 21 && has_computed_size(data) => {
                    record[0] |= bit;
                    reference()
                }
                (Encoding::Usual | Encoding::Number | Encoding::ReferenceIf(_), _) => number(21)?,
                (Encoding::PlusOne, _) => self.bits(value).map_or(0, |number| number.wrapping_add(1)),
                (Encoding::Unless(none), _) => self.bits(value).unwrap_or(none),
                (Encoding::Rotated, _) => {
                    let is_wide = kind == MdKind::Enumerator && self.integer(node, value).width() > 64;
                    release.require(if is_wide { 11 } else { 7 }, "an enumerator of more than 64 bits")?;
                    number(11).map(|bits| bits << 1 ^ (bits as i64 >> 63) as u64)?
                }
                (Encoding::Bits { shift, .. }, _) => {
                    record[packed] |= number(7)? << shift;
                    continue;
                }
                (Encoding::Words, _) => {
                    let value = self.integer(node, value);
                    record[packed] = value.width().into();
                    push_words(&value, record);
                    continue;
                }
                (Encoding::CountedWords, _) => {
                    let (value, head) = (self.integer(node, value), record.len());
                    record.push(0);
                    record[head] = push_words(&value, record) << 32 | u64::from(value.width());
                    continue;
                }
                (Encoding::Language, _) => match self.bits(data.field(Field::SourceLanguageName)) {
                    Some(name) => name | 1 << 63,
                    None => number(7)?,
                },
            };
            record.push(word);
        }
        Ok(kind.code())
    }

    /// Fails if a field that the record lacks says something.
    fn check_fields(&self, data: &MdData, layout: &Layout) -> Result<()> {
        let (kind, release) = (data.kind(), self.release);
        for (position, (spec, &value)) in kind.fields().iter().zip(data.operands()).enumerate() {
            if layout.fields >> position & 1 != 0
                || [Metadata::ABSENT, Metadata::NULL, Symbol::EMPTY.into()].contains(&value)
            {
                continue;
            }
            let says_zero = matches!(
                spec.field(),
                Field::SpFlags
                    | Field::EnumKind
                    | Field::CoroSuspendIdx
                    | Field::LowerBound
                    | Field::UpperBound
                    | Field::Stride
                    | Field::Rank
            );
            if says_zero || self.bits(value) != Some(spec.default_number().into()) {
                let what = format_args!("the field `{}` of !{kind}", spec.field());
                let later = (release.0..=NEWEST).find(|&later| Layout::of(kind, later).fields >> position & 1 != 0);
                return Err(later.map_or_else(|| release.lacks(what), |later| release.too_old(later, &what)));
            }
        }
        Ok(())
    }

    #[inline]
    fn number(&self, node: MdNode, spec: &FieldSpec, value: Metadata) -> Result<u64> {
        let bits = self.bits(value).unwrap_or(spec.default_number().into());
        Ok(match spec.field() {
            Field::Flags => return self.debug_flags(bits),
            Field::SpFlags => node.subprogram_flags(self.ctx).bits(),
            Field::NameTableKind if bits == 0 => node.number(self.ctx, Field::GnuPubnames),
            Field::RangesBaseAddress => bits | node.number(self.ctx, Field::DebugBaseAddress),
            // The IR keeps an older spelling apart by a higher bit.
            Field::Cc => bits & 0xff,
            _ => bits,
        })
    }

    fn debug_flags(&self, flags: u64) -> Result<u64> {
        let release = self.release;
        let mut bits = flags & u64::from(u32::MAX);
        for (retired, bit, releases) in RETIRED_DEBUG_FLAGS {
            let what = "one of these debug-info flags";
            match (flags & retired.bits() != 0, releases.contains(&release.0)) {
                (false, true) if flags & bit != 0 => return Err(release.too_old(releases.end() + 1, &what)),
                (true, true) => bits |= bit,
                (true, false) => return release.require(*releases.start(), what).and(Err(release.lacks(what))),
                _ => {}
            }
        }
        Ok(bits)
    }

    /// A number of any size, in 64 bits if those hold it.
    fn integer(&self, node: MdNode, value: Metadata) -> ApInt {
        let (ctx, is_unsigned) = (self.ctx, node.is_set(self.ctx, Field::IsUnsigned));
        let wide = match value.kind() {
            MetadataKind::WideInt(constant) => constant.as_int(ctx).cloned(),
            _ => None,
        };
        let fits = |wide: &ApInt| if is_unsigned { wide.to_u64().is_some() } else { wide.to_i64().is_some() };
        wide.filter(|wide| !fits(wide)).unwrap_or_else(|| ApInt::new(64, self.bits(value).unwrap_or(0).into()))
    }
}
