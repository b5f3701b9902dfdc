//! Region reads and writes for the test kit's interpreter.

use irtool_ir::Type;
use irtool_testkit::{ExternalCall, Fault, RunOptions, Val};

use super::RegionError;
use super::call::{READ, RegionCall, WRITE, WRITE_CONSTANT};

/// Defines `llvm.genx.rdregion*`, `llvm.genx.wrregion*` and `llvm.genx.wrconstregion*` for the interpreter.
///
/// An element that is outside its vector, and is not masked off, stops the run.
pub fn with_region_functions(options: RunOptions) -> RunOptions {
    [READ, WRITE, WRITE_CONSTANT].iter().fold(options, |options, stem| options.external(format!("{stem}*"), execute))
}

/// The lanes of a vector; a scalar alone.
fn lanes(value: &Val) -> &[Val] {
    if value.members().is_empty() { std::slice::from_ref(value) } else { value.members() }
}

fn execute(call: &mut ExternalCall<'_, '_>) -> Result<Val, Fault> {
    let invalid = |error: RegionError| Fault::Invalid(error.to_string());
    let (ctx, result) = (call.context(), call.result_type());
    let types = (0..call.arg_count()).map(|index| call.arg_type(index)).collect::<Result<Vec<Type>, _>>()?;
    let is_write = RegionCall::is_write(call.name()) == Some(true);
    let RegionCall { shape, offset, mask } =
        RegionCall::new(ctx, is_write, result, &types, |index| call.arg(index).ok()?.to_i64()).map_err(invalid)?;
    let offsets = lanes(call.arg(offset)?).iter().map(|offset| offset.to_u64()?.try_into().ok());
    let offsets: Vec<i64> = offsets.collect::<Option<_>>().ok_or(Fault::UndefinedValue("the offset of a region"))?;
    let index = |lane| shape.index(lane, &offsets).map(|index| index as usize).map_err(invalid);

    let parent = lanes(call.arg(0)?);
    let mut elements = match mask {
        None => (0..shape.len).map(|lane| Ok(parent[index(lane)?].clone())).collect::<Result<_, Fault>>()?,
        Some(mask) => {
            let (mut elements, masks) = (parent.to_vec(), lanes(call.arg(mask)?).iter().cycle());
            for ((lane, element), mask) in (0..).zip(lanes(call.arg(1)?)).zip(masks) {
                if mask.to_u64().ok_or(Fault::UndefinedValue("the mask of a region"))? != 0 {
                    elements[index(lane)?] = element.clone();
                }
            }
            elements
        }
    };
    Ok(if result.is_vector(ctx) { elements.into_iter().collect() } else { elements.swap_remove(0) })
}
