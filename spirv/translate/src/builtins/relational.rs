//! OpenCL C's relational functions, whose truth is 1 in a scalar and all ones in a vector.

use irtool_spirv::{Id, Op};
use smallvec::SmallVec;

use super::{Declaration, Lowering, arguments, lowering};
use crate::error::Result;

const TESTS: [(&str, Op); 14] = [
    ("isequal", Op::FOrdEqual),
    ("isnotequal", Op::FUnordNotEqual),
    ("isgreater", Op::FOrdGreaterThan),
    ("isgreaterequal", Op::FOrdGreaterThanEqual),
    ("isless", Op::FOrdLessThan),
    ("islessequal", Op::FOrdLessThanEqual),
    ("islessgreater", Op::FOrdNotEqual),
    ("isordered", Op::Ordered),
    ("isunordered", Op::Unordered),
    ("isfinite", Op::IsFinite),
    ("isinf", Op::IsInf),
    ("isnan", Op::IsNan),
    ("isnormal", Op::IsNormal),
    ("signbit", Op::SignBitSet),
];

pub(super) fn recognise(declaration: &Declaration<'_>) -> Option<Lowering> {
    let name = declaration.opencl_name()?;
    if !declaration.result.scalar(declaration.ctx).is_int(declaration.ctx) {
        return None;
    } else if matches!(name, "any" | "all") && declaration.is_int(0) {
        return reduction(if name == "any" { Op::Any } else { Op::All });
    }
    let op = TESTS.iter().find(|row| row.0 == name && declaration.is_float(0))?.1;
    if op.entry()?.inputs().len() != declaration.params.len() {
        return None;
    }
    lowering(move |t, call| {
        let ty = t.ty(call.ty())?;
        let operands = call.args().iter().map(|&arg| t.value(arg)).collect::<Result<SmallVec<[Id; 2]>>>()?;
        let bools = t.bools_like(ty);
        let holds = t.out.emit(op, bools, &operands[..]);
        let truth = if call.ty().is_vector(t.ctx) { u64::MAX } else { 1 };
        Ok(Some(if ty == bools { holds } else { t.widen_bool(holds, ty, truth) }))
    })
}

/// `any` and `all`, which look at the sign of each lane.
fn reduction(op: Op) -> Option<Lowering> {
    lowering(move |t, call| {
        let [value] = arguments(call)?;
        let (ty, mut holds) = (t.ty(call.ty())?, t.value(value)?);
        let (lanes, bool) = (t.type_of(holds), t.out.type_bool());
        if t.component_of(lanes) != bool {
            let (bools, zero) = (t.bools_like(lanes), t.out.constant_null(lanes));
            holds = t.out.s_less_than(bools, holds, zero);
        }
        if t.vector_parts(lanes).is_some() {
            holds = t.out.emit(op, bool, holds);
        }
        t.coerce(holds, ty).map(Some)
    })
}
