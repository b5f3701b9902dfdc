//! Groups of attributes, each for one place of a function, and the lists that are made of groups.

use irtool_ir::{AttrForm, AttrKind, AttrList, AttrSet, AttrValue, Attribute, Context, IdMap, forms};
use rustc_hash::FxHashMap;

use super::formats::Formats;
use super::release::Release;
use super::types::Types;
use super::{Operands, Result, push_range};
use crate::codes::{FUNCTION_INDEX, MEMORY_VERSION_SHIFT, attribute, memory_locations, other};
use crate::stream::Encoder;

/// The records, which are made as the lists are met. Lists and groups count from 1.
#[derive(Default)]
pub(super) struct Attributes {
    numbers: IdMap<AttrList, u32>,
    lists: Vec<Operands>,
    group_numbers: FxHashMap<(u64, AttrSet), u64>,
    groups: Vec<Operands>,
}

impl Attributes {
    #[inline]
    pub(super) fn number(&self, list: AttrList) -> u64 {
        self.numbers[list].into()
    }

    pub(super) fn add(&mut self, ctx: &Context, release: Release, types: &mut Types, list: AttrList) -> Result<()> {
        if list == AttrList::EMPTY || self.numbers[list] != 0 {
            return Ok(());
        }
        let places = [(FUNCTION_INDEX, list.function(ctx)), (0, list.result(ctx))];
        let places = places.into_iter().chain((1..).zip(list.params(ctx).iter().copied()));
        let mut record = Operands::new();
        for (place, set) in places.filter(|(_, set)| !set.is_empty()) {
            let next = self.groups.len() as u64 + 1;
            let number = *self.group_numbers.entry((place, set)).or_insert(next);
            if number == next {
                let mut group = vec![number, place];
                set.attributes(ctx).iter().try_for_each(|one| push_attribute(ctx, release, types, one, &mut group))?;
                self.groups.push(group);
            }
            record.push(number);
        }
        self.lists.push(record);
        self.numbers[list] = self.lists.len() as u32;
        Ok(())
    }

    pub(super) fn write<'f>(&self, formats: &'f Formats, out: &mut Encoder<'f>) {
        let groups = (&formats.attribute_groups, other::ATTRIBUTE_GROUP, &self.groups);
        for (format, code, records) in [groups, (&formats.attribute_lists, other::ATTRIBUTE_LIST, &self.lists)] {
            out.enter(format);
            records.iter().for_each(|record| out.record(code, record));
            out.exit();
        }
    }
}

fn push_attribute(
    ctx: &Context,
    release: Release,
    types: &mut Types,
    one: &Attribute,
    record: &mut Operands,
) -> Result<()> {
    let (kind, value) = match one {
        Attribute::Known(kind, value) => (*kind, value),
        Attribute::String(key, value) => {
            let (key, value) = (key.text(ctx), value.text(ctx));
            if key.contains(&0) || value.contains(&0) {
                return Err(release.lacks("an attribute with a zero byte"));
            }
            record.push(if value.is_empty() { attribute::KEY } else { attribute::KEY_VALUE }.into());
            for text in [key].into_iter().chain((!value.is_empty()).then_some(value)) {
                record.extend(text.iter().map(|&character| u64::from(character)).chain([0]));
            }
            return Ok(());
        }
    };
    release.meets(forms::of_attribute(kind, value))?;
    let value_since = match (kind, value) {
        (AttrKind::ByVal, AttrValue::Type(_)) => 9,
        (AttrKind::StructRet, AttrValue::Type(_)) => 12,
        (AttrKind::InAlloca, AttrValue::Type(_)) => 13,
        (AttrKind::UwTable, AttrValue::Int(_)) => 15,
        _ => 7,
    };
    release.require(value_since, format_args!("`{kind}(...)`"))?;
    let mut start = |shape: u32, rest: &[u64]| record.extend([shape.into(), kind.code()].iter().chain(rest));
    match value {
        &AttrValue::Int(bits) if kind == AttrKind::Memory => {
            let stored =
                memory_locations(release.0).enumerate().map(|(index, shift)| (bits >> shift & 3) << (2 * index));
            start(attribute::INT, &[stored.sum::<u64>() | u64::from(release.0 >= 21) << MEMORY_VERSION_SHIFT]);
        }
        &AttrValue::Int(number) => start(attribute::INT, &[number]),
        &AttrValue::Type(ty) => types.add(ctx, release, ty).map(|()| start(attribute::TYPE, &[types.number(ty)]))?,
        AttrValue::Ranges(ranges) => {
            let width = ranges.first().map_or(64, |range| range.0.width().into());
            match kind.form() {
                AttrForm::Range => start(attribute::RANGE, &[width]),
                _ => start(attribute::RANGES, &[ranges.len() as u64, width]),
            }
            ranges.iter().for_each(|(low, high)| push_range(low, high, record));
        }
        // LLVM takes a bare `uwtable` for asynchronous tables, and a bare `byval` for one of the pointee's type.
        _ => start(attribute::FLAG, &[]),
    }
    Ok(())
}
