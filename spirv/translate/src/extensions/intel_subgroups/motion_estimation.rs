//! `SPV_INTEL_device_side_avc_motion_estimation`: the `intel_sub_group_avc_*` functions, whose instructions have
//! nearly the same names.

use irtool_conventions::builtin::Declaration;
use irtool_ir::views::Call;
use irtool_spirv::{Extension, Id, Op};

use crate::builtins::{Arg, bad_call, declaration_of};
use crate::error::Result;
use crate::function::{BuiltinHooks, Candidate, FunctionWriter};
use crate::plan::{Activation, Settings};

pub(crate) struct MotionEstimation;

impl Activation for MotionEstimation {
    fn is_active(&self, settings: &Settings<'_>) -> bool {
        settings.allows(Extension::SPV_INTEL_device_side_avc_motion_estimation)
    }
}

impl BuiltinHooks for MotionEstimation {
    fn recognize(&self, candidate: &Candidate<'_>) -> Option<Op> {
        function(candidate.declaration).map(|(op, _)| op)
    }

    fn lower(&self, t: &mut FunctionWriter<'_>, call: Call<'_>, op: Op) -> Result<Option<Id>> {
        let Some((_, Some(Repetition { to_mce, mce_type, back }))) = function(&declaration_of(call)?) else {
            let args = with_vme_images(t, call)?;
            return t.instruction_for(call, op, args);
        };
        let mut ids = t.declared_args(call)?.into_iter().map(|arg| t.arg(arg)).collect::<Result<Vec<_>>>()?;
        let (mce_type, last) = (t.out.emit(mce_type, None, ()), ids.last_mut().ok_or_else(|| bad_call(call))?);
        let own_type = t.type_of(*last);
        *last = t.out.emit(to_mce, mce_type, *last);
        let Some(back) = back else { return t.instruction_for(call, op, ids.into_iter().map(Arg::Id)) };
        let payload = t.out.emit(op, mce_type, &ids[..]);
        Ok(Some(t.out.emit(back, own_type, payload)))
    }
}

/// The instruction that a function is, and the conversions around it if it is one of `mce` that a phase repeats.
fn function(declaration: &Declaration<'_>) -> Option<(Op, Option<Repetition>)> {
    let name = declaration.opencl_name()?.strip_prefix("intel_sub_group_avc_")?;
    if let Some(op) = opcode(&full_name(name, declaration.params().len())) {
        return Some((op, None));
    }
    let (phase, function) = name.split_once('_')?;
    let kind = if function.starts_with("set_") { "payload" } else { "result" };
    let to_mce = opcode(&format!("{phase}_convert_to_mce_{kind}"))?;
    let back = opcode(&format!("mce_convert_to_{phase}_payload")).filter(|_| kind == "payload");
    Some((opcode(&format!("mce_{function}"))?, Some(Repetition { to_mce, mce_type: mce_type(kind), back })))
}

/// Each phase repeats the functions of `mce`, on a payload or a result of its own type.
struct Repetition {
    to_mce: Op,
    mce_type: Op,
    back: Option<Op>,
}

fn mce_type(kind: &str) -> Op {
    if kind == "payload" { Op::TypeAvcMcePayloadINTEL } else { Op::TypeAvcMceResultINTEL }
}

/// The name that the instruction has, where overloads of one function are several instructions.
fn full_name(name: &str, arguments: usize) -> String {
    match (name, name.strip_prefix("ime_get_streamout_")) {
        (_, Some(rest)) => {
            format!("ime_get_streamout_{}_reference_{rest}", if arguments == 2 { "single" } else { "dual" })
        }
        ("sic_configure_ipe", _) => format!("{name}_luma{}", if arguments == 8 { "" } else { "_chroma" }),
        ("sic_set_skc_bilinear_filter_enable", _) => name.replace("skc_", ""),
        _ if name.ends_with("evaluate_with_multi_reference") && arguments == 5 => format!("{name}_interlaced"),
        _ => name.to_owned(),
    }
}

/// One instruction has in the plural what its function has in the singular.
fn opcode(name: &str) -> Option<Op> {
    let capitalized = |word: &str| Some(word.get(..1)?.to_uppercase() + word.get(1..)?);
    let name = name.split('_').map(capitalized).collect::<Option<String>>()?;
    ["", "s"].into_iter().find_map(|ending| Op::from_name(&format!("SubgroupAvc{name}{ending}INTEL")))
}

/// The arguments, with the sampler joined to each image in place of being an operand.
fn with_vme_images(t: &mut FunctionWriter<'_>, call: Call<'_>) -> Result<Vec<Arg>> {
    let mut ids = (0..call.args().len()).map(|index| t.declared_arg(call, index)).collect::<Result<Vec<Id>>>()?;
    if let Some(at) = ids.iter().position(|&id| t.opcode_of(t.type_of(id)) == Op::TypeSampler) {
        let sampler = ids.remove(at);
        for id in &mut ids {
            if t.opcode_of(t.type_of(*id)) == Op::TypeImage {
                let ty = t.emit.out.emit(Op::TypeVmeImageINTEL, None, t.type_of(*id));
                *id = t.out.emit(Op::VmeImageINTEL, ty, (*id, sampler));
            }
        }
    }
    Ok(ids.into_iter().map(Arg::Id).collect())
}
