//! `genx-lower-regions`: region reads and writes become plain vector instructions.

use irtool_ir::{BuildError, Builder, Const, Editor, GlobalId, Inst, Module, Op, Type, Value};
use irtool_passes::{CallGraph, ModulePass, PassContext, PassError};

use super::RegionError;
use super::call::{RegionCall, Shape, require_distinct};

pub(crate) const NAME: &str = "genx-lower-regions";

type Built = Result<Value, BuildError>;

/// Turns the calls of `llvm.genx.rdregion*`, `llvm.genx.wrregion*` and `llvm.genx.wrconstregion*` into shuffles, or
/// into single extracts and inserts where the offset is not constant. The declarations are removed.
///
/// A call that is not a valid [`Region`](super::Region) is an error, whose source is a [`RegionError`].
#[derive(Clone, Copy, Debug, Default)]
pub struct LowerRegions;

impl ModulePass for LowerRegions {
    fn name(&self) -> &str {
        NAME
    }

    fn run_on_module(&mut self, module: &mut Module, cx: &mut PassContext) -> Result<bool, PassError> {
        let declarations =
            module.globals().iter().filter(|(_, global)| global.is_function() && global.is_declaration());
        let functions: Vec<(GlobalId, bool)> = declarations
            .filter_map(|(id, global)| Some((id, RegionCall::is_write(global.name()?.text(module.context()))?)))
            .collect();
        if functions.is_empty() {
            return Ok(false);
        }
        let calls = cx.get_for_module::<CallGraph>(module);
        for (id, is_write) in functions {
            for (caller, call) in calls.calls_to(id) {
                lower(&mut module.edit(caller), call, is_write)?;
                cx.count("regions lowered", 1);
            }
            if !calls.is_address_taken(id) {
                module.remove_global(id);
            }
        }
        Ok(true)
    }
}

fn lower(editor: &mut Editor<'_>, inst: Inst, is_write: bool) -> Result<(), PassError> {
    let (ctx, result) = (editor.context(), editor.inst_type(inst));
    let refuse =
        |editor: &Editor<'_>, error: RegionError| PassError::new(&error, editor.inst(inst).place()).with_source(error);
    let args = match (editor.op(inst), editor.inst(inst).as_call()) {
        (Op::Call(_), Some(call)) => call.args().to_vec(),
        _ => return Err(refuse(editor, RegionError::Malformed("a plain `call`"))),
    };
    let types: Vec<Type> = args.iter().map(|&arg| editor.type_of(arg)).collect();
    let RegionCall { shape, offset, mask } =
        RegionCall::new(ctx, is_write, result, &types, |index| args[index].as_const()?.as_i64(ctx))
            .map_err(|error| refuse(editor, error))?;

    let known = |offset: Option<Const>| offset?.as_u64(ctx)?.try_into().ok();
    let offsets: Option<Vec<i64>> = args[offset].as_const().and_then(|offsets| match types[offset].lanes(ctx) {
        Some(rows) => (0..rows).map(|row| known(offsets.member(ctx, row.into()))).collect(),
        None => Some(vec![known(Some(offsets))?]),
    });
    let indices = offsets.map(|offsets| {
        let indices = shape.indices(&offsets)?;
        if is_write {
            require_distinct(&indices)?;
        }
        Ok(indices)
    });
    let indices = indices.transpose().map_err(|error| refuse(editor, error))?;

    let b = &mut editor.before(inst);
    let parent = as_vector(b, args[0])?;
    let written = mask.map(|mask| Ok::<_, BuildError>((as_vector(b, args[1])?, args[mask]))).transpose()?;
    let vector = match (indices, written) {
        (Some(indices), None) => pick(b, parent, indices.into_iter().map(Some))?,
        (Some(indices), Some((elements, mask))) => write(b, shape, parent, &indices, elements, mask)?,
        (None, written) => lane_by_lane(b, shape, parent, args[offset], written)?,
    };
    let value = if result.is_vector(ctx) { vector } else { lane(b, vector, 0)? };
    editor.replace(inst, value);
    Ok(())
}

fn as_vector(b: &mut Builder<'_>, value: Value) -> Built {
    let (ctx, ty) = (b.context(), b.type_of(value));
    if ty.is_vector(ctx) {
        return Ok(value);
    }
    b.insert_element(ctx.poison(ctx.vector_type(ty, 1)), value, ctx.const_zero(Type::I32))
}

/// One lane of a vector. A scalar, or a vector of one, is the same in every lane.
fn lane(b: &mut Builder<'_>, value: Value, index: u32) -> Built {
    let ctx = b.context();
    match b.type_of(value).lanes(ctx) {
        Some(lanes) => b.extract_element(value, ctx.const_int(Type::I32, (index % lanes).into())),
        None => Ok(value),
    }
}

fn pick(b: &mut Builder<'_>, vector: Value, indices: impl IntoIterator<Item = Option<u32>>) -> Built {
    let unused = b.context().poison(b.type_of(vector));
    b.shuffle(vector, unused, indices)
}

fn write(b: &mut Builder<'_>, shape: Shape, parent: Value, indices: &[u32], mut elements: Value, mask: Value) -> Built {
    let ctx = b.context();
    if mask.as_const().and_then(|mask| mask.splat_value(ctx)) != Some(Const::TRUE) {
        let mask = if b.type_of(mask).lanes(ctx) == Some(shape.len) { mask } else { lane(b, mask, 0)? };
        let old = pick(b, parent, indices.iter().copied().map(Some))?;
        elements = b.select(mask, elements, old)?;
    }
    // A shuffle takes two vectors of one length.
    if shape.len != shape.parent_len {
        elements = pick(b, elements, (0..shape.parent_len).map(|lane| (lane < shape.len).then_some(lane)))?;
    }
    let mut sources: Vec<u32> = (0..shape.parent_len).collect();
    (shape.parent_len..).zip(indices).for_each(|(source, &index)| sources[index as usize] = source);
    b.shuffle(parent, elements, sources.into_iter().map(Some))
}

/// For an offset that is not constant. `written` is the elements and the mask of a write.
fn lane_by_lane(
    b: &mut Builder<'_>,
    shape: Shape,
    parent: Value,
    offsets: Value,
    written: Option<(Value, Value)>,
) -> Built {
    let ctx = b.context();
    let int = |value: i64| ctx.const_int(Type::I32, value.into());
    let mut starts = Vec::new();
    for row in 0..b.type_of(offsets).lanes(ctx).unwrap_or(1) {
        let bytes = lane(b, offsets, row)?;
        let bytes = b.zext_or_trunc(bytes, Type::I32)?;
        starts.push(b.udiv(bytes, int(shape.element_size.into()))?);
    }
    let empty = ctx.poison(ctx.vector_type(b.type_of(parent).scalar(ctx), shape.len));
    let mut result = if written.is_some() { parent } else { empty.into() };
    for position in 0..shape.len {
        let (row, distance) = shape.locate(position, starts.len());
        let index = if distance == 0 { starts[row] } else { b.add(starts[row], int(distance))? };
        result = match written {
            None => {
                let element = b.extract_element(parent, index)?;
                b.insert_element(result, element, int(position.into()))?
            }
            // The whole vector is chosen, since an element that is masked off may lie outside it.
            Some((elements, mask)) => {
                let (element, mask) = (lane(b, elements, position)?, lane(b, mask, position)?);
                let changed = b.insert_element(result, element, index)?;
                if mask == Const::TRUE.into() { changed } else { b.select(mask, changed, result)? }
            }
        };
    }
    Ok(result)
}
