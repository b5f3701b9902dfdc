//! The table of types. Only an identified struct can be named before its record, so those are made first.

use irtool_ir::{Context, Symbol, Type, TypeRole};
use smallvec::SmallVec;

use super::outline::{Outline, Records};
use super::{Extent, Tables, address_space, int_width};
use crate::MAX_TYPE_SIZE;
use crate::codes::{SIMPLE_TYPES, block, types};
use crate::error::{Result, ensure, fault};
use crate::stream::{Record, Stream};

pub(super) fn records(outline: &Outline<'_>) -> Result<Records> {
    let mut records = Records::default();
    for found in outline.blocks(block::TYPES) {
        outline.stream.enter(found).records(&mut Vec::new(), |code, record, cursor| {
            if code != types::COUNT {
                records.push(code, record, cursor);
            }
            Ok(())
        })?;
    }
    Ok(records)
}

/// Whether pointers are typed, if there are any.
pub(super) fn has_typed_pointers(records: &Records) -> Option<bool> {
    let has = |wanted| records.codes().any(|code| code == wanted);
    if has(types::OPAQUE_POINTER) { Some(false) } else { has(types::POINTER).then_some(true) }
}

struct TypeReader<'c> {
    ctx: &'c Context,
    made: Vec<Option<(Type, Extent)>>,
    /// The extent of the type that is being made.
    extent: Extent,
}

pub(super) fn read(ctx: &Context, stream: &Stream<'_>, records: &Records, tables: &mut Tables) -> Result<()> {
    let (mut made, mut names, mut name) = (Vec::new(), Vec::new(), None);
    records.each(stream, |code, record| {
        if code == types::NAME {
            name = Some(ctx.symbol(record.text())).filter(|&name| name != Symbol::EMPTY);
        } else {
            let is_struct = matches!(code, types::NAMED_STRUCT | types::OPAQUE);
            made.push(is_struct.then(|| (ctx.new_struct(name), Extent::LEAF)));
            names.push(name.take());
        }
        Ok(())
    })?;
    let mut reader = TypeReader { ctx, made, extent: Extent::LEAF };
    records.each(stream, |code, mut record| {
        if code == types::NAME {
            return Ok(());
        }
        let id = tables.types.len();
        reader.extent = Extent::LEAF;
        let ty = match reader.made[id] {
            Some((ty, _)) if code == types::NAMED_STRUCT => {
                let is_packed = record.next()? != 0;
                let fields = reader.parts(record, TypeRole::Field)?;
                ctx.set_struct_body(ty, &fields, is_packed).map_err(|error| fault!("{}", error.message()))?;
                ty
            }
            Some((ty, _)) => ty,
            None => reader.structural(code, record, names[id])?,
        };
        reader.made[id].get_or_insert((ty, reader.extent.check("a type", MAX_TYPE_SIZE + tables.bits)?));
        tables.types.push(ty);
        Ok(())
    })
}

impl TypeReader<'_> {
    fn any_part(&mut self, id: u64) -> Result<Type> {
        let found = super::look_up(&self.made, id, "type")?;
        let (ty, extent) = found.ok_or_else(|| fault!("type {id} is used before its definition"))?;
        self.extent.add(extent);
        Ok(ty)
    }

    fn part(&mut self, id: u64, role: TypeRole) -> Result<Type> {
        let ty = self.any_part(id)?;
        role.check(self.ctx, ty).map(|()| ty).map_err(|message| fault!("{message}"))
    }

    fn parts(&mut self, record: Record<'_>, role: TypeRole) -> Result<SmallVec<[Type; 16]>> {
        record.rest().iter().map(|&id| self.part(id, role)).collect()
    }

    fn structural(&mut self, code: u32, mut record: Record<'_>, name: Option<Symbol>) -> Result<Type> {
        let ctx = self.ctx;
        Ok(match code {
            types::INT => ctx.int_type(int_width(record.next()?)?),
            types::POINTER => {
                let pointee = self.part(record.next()?, TypeRole::Pointee)?;
                ctx.pointer_to(pointee, address_space(record.or_zero())?)
            }
            types::OPAQUE_POINTER => ctx.pointer_type(address_space(record.next()?)?),
            types::ARRAY => {
                let [len, element] = record.array()?;
                ctx.array_type(self.part(element, TypeRole::ArrayElement)?, len)
            }
            types::VECTOR => {
                let [len, element] = record.array()?;
                ensure!((1..=u32::MAX.into()).contains(&len), "a vector cannot have {len} lanes");
                let make = if record.or_zero() != 0 { Context::scalable_vector_type } else { Context::vector_type };
                make(ctx, self.part(element, TypeRole::VectorElement)?, len as u32)
            }
            types::LITERAL_STRUCT => {
                let is_packed = record.next()? != 0;
                ctx.struct_type(&self.parts(record, TypeRole::Field)?, is_packed)
            }
            types::FUNCTION => {
                let [is_variadic, result] = record.array()?;
                let result = self.part(result, TypeRole::Result)?;
                ctx.function_type(result, &self.parts(record, TypeRole::Parameter)?, is_variadic != 0)
            }
            types::TARGET => {
                let count = record.next()?;
                let types = record.take(count)?.rest().iter().map(|&id| self.any_part(id));
                let types = types.collect::<Result<Vec<_>>>()?;
                let ints = record.rest().iter().map(|&int| u32::try_from(int)).collect::<Result<Vec<_>, _>>();
                let ints = ints.map_err(|_| fault!("the parameter of a target type has more than 32 bits"))?;
                self.extent.add(Extent { depth: 0, size: ints.len() as u32 });
                ctx.target_type(name.unwrap_or(Symbol::EMPTY), &types, &ints)
            }
            _ => SIMPLE_TYPES.read(code.into())?,
        })
    }
}
