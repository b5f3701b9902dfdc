//! `SPV_EXT_long_vector`: vectors of any length, which `OpenCL.std` does not take. Its instructions work on pieces.

use irtool_ir::views::Call;
use irtool_spirv::ext::opencl::Op as Std;
use irtool_spirv::{ExtInstSet, Extension, Id};

use crate::emit::Emitter;
use crate::function::{FunctionHooks, FunctionWriter};
use crate::plan::{Activation, Settings};

const LENGTHS: [u32; 5] = [16, 8, 4, 3, 2];

pub(super) struct LongVectors;

impl Activation for LongVectors {
    fn is_active(&self, settings: &Settings<'_>) -> bool {
        settings.allows(Extension::SPV_EXT_long_vector)
    }
}

impl FunctionHooks for LongVectors {
    fn opencl_instruction(
        &self,
        t: &mut FunctionWriter<'_>,
        call: Call<'_>,
        op: Std,
        ty: Id,
        args: &[Id],
    ) -> Option<Id> {
        let (component, lanes) = t.vector_parts(ty).filter(|(_, lanes)| !LENGTHS.contains(lanes))?;
        let has_lanes = |&arg: &Id| t.vector_parts(t.type_of(arg)).is_some_and(|parts| parts.1 == lanes);
        if matches!(op, Std::shuffle | Std::shuffle2) || !args.iter().all(has_lanes) {
            return None;
        }
        let (mut pieces, mut start) = (Vec::new(), 0);
        while start < lanes {
            let length = LENGTHS.into_iter().find(|&length| length <= lanes - start).unwrap_or(1);
            let operands = Vec::from_iter(args.iter().map(|&arg| piece(t, arg, start, length)));
            let piece_type = if length == 1 { component } else { t.out.type_vector(component, length) };
            let result = t.out.ext_inst(ExtInstSet::OpenCl, op, piece_type, &operands[..]);
            t.decorate_fast_math(*call, result);
            pieces.push(result);
            start += length;
        }
        Some(if lanes == 1 { t.assemble(ty, pieces) } else { t.out.composite_construct(ty, &pieces) })
    }
}

/// Some lanes of a vector. One lane is a scalar.
fn piece(t: &mut Emitter<'_>, vector: Id, start: u32, length: u32) -> Id {
    let component = t.component_of(t.type_of(vector));
    if length == 1 {
        return t.out.composite_extract(component, vector, &[start]);
    }
    let ty = t.out.type_vector(component, length);
    t.out.vector_shuffle(ty, vector, vector, &Vec::from_iter(start..start + length))
}
