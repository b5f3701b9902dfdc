//! `SPV_KHR_cooperative_matrix` and `SPV_INTEL_joint_matrix`: what the grammar does not say of their operands.

use irtool_ir::Type;
use irtool_ir::views::Call;
use irtool_spirv::{Capability, CooperativeMatrixUse, Extension, Id, Op, Scope};

use crate::builtins::{Arg, args_of, arguments, constant_of};
use crate::emit::{EmitHooks, Emitter};
use crate::error::{Error, Result};
use crate::function::{BuiltinHooks, Candidate, FunctionWriter};
use crate::plan::{Activation, Settings};

/// The layout that `SPV_INTEL_joint_matrix` adds.
const PACKED_LAYOUT: u64 = 2;

pub(super) struct Matrices;

impl Activation for Matrices {
    fn is_active(&self, settings: &Settings<'_>) -> bool {
        settings.allows(Extension::SPV_KHR_cooperative_matrix)
    }
}

impl BuiltinHooks for Matrices {
    fn recognize(&self, candidate: &Candidate<'_>) -> Option<Op> {
        candidate.friendly_op().filter(|&op| op == Op::CooperativeMatrixLengthKHR || layout_operand(op).is_some())
    }

    fn lower(&self, t: &mut FunctionWriter<'_>, call: Call<'_>, op: Op) -> Result<Option<Id>> {
        let Some(layout) = layout_operand(op) else {
            let [matrix] = arguments(call)?;
            let ty = t.emit.ty(t.ir_type_of(matrix))?;
            return t.instruction_for(call, op, [Arg::Id(ty)]);
        };
        let mut args = Vec::from_iter(args_of(call));
        let pointer = elements(t, call)?;
        args.splice(..args.len().min(1), [Arg::Id(pointer)]);
        if call.args().get(layout).and_then(|&layout| constant_of(t.ctx, layout)) == Some(PACKED_LAYOUT)
            && t.settings.allows(Extension::SPV_INTEL_joint_matrix)
        {
            t.out.capability(Capability::PackedCooperativeMatrixINTEL);
        }
        t.instruction_for(call, op, args)
    }
}

impl EmitHooks for Matrices {
    /// Only checks the type, which the core declares.
    fn ty(&self, t: &mut Emitter<'_>, ty: Type) -> Result<Option<Id>> {
        let fault = match matrix_parameters(t, ty) {
            Some((_, &[scope, ..])) if scope > Scope::Invocation.0 => "scope",
            Some((_, &[_, _, _, role])) if CooperativeMatrixUse(role).entry().is_none() => "use",
            _ => return Ok(None),
        };
        Err(Error::new(format_args!("no cooperative matrix has the {fault} of `{}`", ty.display(t.ctx))))
    }
}

/// The component of a matrix type, and its scope, rows, columns and use.
fn matrix_parameters<'m>(t: &Emitter<'m>, ty: Type) -> Option<(Type, &'m [u32])> {
    let matrix = ty.as_target(t.ctx).filter(|target| target.name().text(t.ctx) == "spirv.CooperativeMatrixKHR")?;
    Some((*matrix.types().first()?, matrix.ints()))
}

/// The pointer of a load, a store or a prefetch. The stride counts its pointee, so that cannot be left to chance:
/// it is what the call states, or else the matrix's component.
fn elements(t: &mut FunctionWriter<'_>, call: Call<'_>) -> Result<Id> {
    let mut types = call.args().iter().map(|&arg| t.ir_type_of(arg)).chain([call.ty()]);
    let component = types.find_map(|ty| matrix_parameters(t, ty)).map(|(component, _)| component);
    let pointee = match (t.stated_pointee(call, 0)?, component) {
        (Some(stated), _) => stated,
        (None, Some(component)) => t.ty(component)?,
        (None, None) => t.likely_pointee(call, 0)?,
    };
    t.typed_argument(call, 0, pointee)
}

/// Where the layout is among the operands of an instruction that accesses a matrix in memory.
fn layout_operand(op: Op) -> Option<usize> {
    let entry = op.entry().filter(|entry| entry.name().starts_with("CooperativeMatrix"))?;
    entry.inputs().iter().position(|spec| spec.name().ends_with("Layout"))
}
