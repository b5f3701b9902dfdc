//! Groups of attributes, each for one place of a function, and the lists that are made of groups.

use irtool_ir::{AttrForm, AttrKind, AttrSet, AttrValue, Attribute, Context, Symbol};
use rustc_hash::FxHashMap;

use super::outline::Outline;
use super::{Budget, Tables, int_width, range};
use crate::codes::{FUNCTION_INDEX, MEMORY_VERSION_SHIFT, attribute, block, memory_locations, other};
use crate::error::{Result, ensure, fault};
use crate::stream::Record;

pub(super) fn read(ctx: &Context, outline: &Outline<'_>, tables: &mut Tables, budget: &mut Budget) -> Result<()> {
    let (mut groups, mut attributes) = (FxHashMap::default(), Vec::new());
    outline.records_in(block::ATTRIBUTE_GROUPS, |code, mut record| {
        ensure!(code == other::ATTRIBUTE_GROUP, "{code} is not the code of an attribute group");
        let [id, index] = record.array()?;
        while !record.is_empty() {
            attributes.extend(attribute(ctx, tables, &mut record)?);
        }
        // The function comes first, then the result, then the parameters.
        let place = if index == FUNCTION_INDEX { 0 } else { index.saturating_add(1) };
        groups.insert(id, (place, ctx.attr_set(attributes.drain(..))));
        Ok(())
    })?;
    let mut sets = Vec::new();
    outline.records_in(block::ATTRIBUTE_LISTS, |code, record| {
        ensure!(code == other::ATTRIBUTE_LIST, "{code} is not the code of an attribute list");
        sets.clear();
        sets.resize(2, AttrSet::EMPTY);
        for id in record.rest() {
            let &(place, set) = groups.get(id).ok_or_else(|| fault!("attribute group {id} is not defined"))?;
            budget.spend(place.saturating_sub(sets.len() as u64), "the attribute lists")?;
            sets.resize(sets.len().max(place as usize + 1), AttrSet::EMPTY);
            let held = &mut sets[place as usize];
            *held = if held.is_empty() {
                set
            } else {
                let both = [held.attributes(ctx), set.attributes(ctx)].concat();
                budget.spend(size_of_val(&both[..]) as u64, "the attribute lists")?;
                ctx.attr_set(both)
            };
        }
        tables.attributes.push(ctx.attr_list(sets[0], sets[1], &sets[2..]));
        Ok(())
    })
}

fn string(ctx: &Context, record: &mut Record<'_>) -> Result<Symbol> {
    let length = record.rest().iter().take_while(|&&character| character != 0).count();
    let text = record.take(length as u64)?.text();
    record.next().map(|_| ctx.symbol(text))
}

/// One attribute, unless it has a value that says nothing.
fn attribute(ctx: &Context, tables: &Tables, record: &mut Record<'_>) -> Result<Option<Attribute>> {
    use AttrForm::*;
    let shape = u32::try_from(record.next()?).unwrap_or(u32::MAX);
    if let attribute::KEY | attribute::KEY_VALUE = shape {
        let key = string(ctx, record)?;
        let value = if shape == attribute::KEY { Symbol::EMPTY } else { string(ctx, record)? };
        return Ok(Some(Attribute::String(key, value)));
    }
    let code = record.next()?;
    let kind = AttrKind::from_code(code).ok_or_else(|| fault!("{code} is not the code of an attribute"))?;
    let value = match (shape, kind.form()) {
        (attribute::FLAG, Flag | OptionalType | OptionalBytes | UnwindTable) => AttrValue::None,
        (attribute::NO_TYPE, OptionalType) => AttrValue::None,
        (attribute::TYPE, Type | OptionalType) => AttrValue::Type(tables.ty(record.next()?)?),
        (attribute::RANGE, Range) => AttrValue::Ranges([range(int_width(record.next()?)?, record)?].into()),
        (attribute::RANGES, RangeList) => {
            let [count, width] = record.array()?;
            ensure!(count > 0 && width == 64, "`{kind}` has no ranges of 64 bits");
            AttrValue::Ranges((0..count).map(|_| range(64, record)).collect::<Result<_>>()?)
        }
        (attribute::INT, form) => match (form, record.next()?) {
            (Alignment | StackAlignment | Bytes | UnwindTable | FloatClasses, 0) => return Ok(None),
            (UnwindTable, 2) => AttrValue::None,
            (Alignment | StackAlignment, bytes) if bytes.is_power_of_two() => AttrValue::Int(bytes),
            (Memory, bits) => AttrValue::Int(memory(bits, tables.release)),
            (Bytes | AllocSize | VScaleRange, value)
            | (UnwindTable, value @ 1)
            | (AllocKind, value @ ..0x40)
            | (Captures, value @ ..0x100)
            | (FloatClasses, value @ ..0x400) => AttrValue::Int(value),
            (_, value) => return Err(fault!("`{kind}` cannot have the value {value}")),
        },
        _ => return Err(fault!("`{kind}` is not stored in the form that it has")),
    };
    Ok(Some(Attribute::Known(kind, value)))
}

fn memory(bits: u64, release: u32) -> u64 {
    let stored = memory_locations(if bits >> MEMORY_VERSION_SHIFT == 0 { 20 } else { release.max(21) });
    let access = |location| stored.clone().position(|shift| shift == location).map(|index| bits >> (2 * index) & 3);
    let other = access(0).unwrap_or(0);
    AttrForm::MEMORY_LOCATIONS.iter().fold(other, |all, &(_, shift)| all | access(shift).unwrap_or(other) << shift)
}
