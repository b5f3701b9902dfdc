//! The builtins that are instructions of `OpenCL.std`: math, integer, common and geometric functions, vector loads
//! and stores, and `printf`. The grammar's own names are the table.

use irtool_ir::Type;
use irtool_ir::views::Call;
use irtool_spirv::ext::opencl::Op as Std;
use irtool_spirv::grammar::{Category, OperandSpec};
use irtool_spirv::{ExtInstSet, Id, Op, PackedVectorFormat};

use super::convert::rounding_named;
use super::instruction::Args;
use super::{Arg, Declaration, Lowering, args_of, arguments, bad_call, lowering};
use crate::error::Result;
use crate::function::FunctionWriter;

/// The functions of floats whose instruction has another name. `fmax_common` would do for `max`, but consumers
/// built on the Khronos reader do not know it.
const FLOAT_NAMES: [(&str, Std); 3] = [("clamp", Std::fclamp), ("max", Std::fmax), ("min", Std::fmin)];

pub(super) fn recognise(declaration: &Declaration<'_>) -> Option<Lowering> {
    if declaration.name == "printf" && declaration.is_pointer(0) {
        return lowering(|t, call| t.opencl_instruction(call, Std::printf, args_of(call)).map(Some));
    }
    let name = declaration.opencl_name()?;
    vector_access(declaration, name).or_else(|| dot(declaration, name)).or_else(|| function(declaration, name))
}

fn function(declaration: &Declaration<'_>, name: &str) -> Option<Lowering> {
    let is_own_name = |name: &&str| !["s_", "u_", "vload", "vstore"].iter().any(|prefix| name.starts_with(prefix));
    let op = Some(name).filter(is_own_name).and_then(Std::from_name).or_else(|| match declaration.is_float(0) {
        true => FLOAT_NAMES.iter().find(|row| row.0 == name).map(|row| row.1),
        false => Std::from_name(&format!("{}_{name}", if declaration.is_unsigned(0) { 'u' } else { 's' })),
    })?;
    // A program's own function may share the name, with other parameters.
    let takes_floats = op.0 < Std::s_abs.0 && op != Std::nan;
    let is_number = |index| declaration.is_float(index) || declaration.is_int(index);
    let fits =
        if op == Std::prefetch { declaration.is_pointer(0) } else { is_number(0) && declaration.result != Type::VOID };
    if !fits
        || declaration.params.iter().any(|ty| ty.scalar(declaration.ctx) == Type::I1)
        || takes_floats && !declaration.is_float(0)
        || op.entry()?.operands().len() != declaration.params.len()
    {
        return None;
    }
    lowering(move |t, call| {
        let args = if op == Std::prefetch { t.declared_args(call)? } else { args_of(call).collect() };
        t.opencl_instruction(call, op, args).map(Some)
    })
}

/// `vload4`, `vloada_half8`, `vstore_half2_rtz` and their like.
fn vector_access(declaration: &Declaration<'_>, name: &str) -> Option<Lowering> {
    let is_load = name.starts_with("vload");
    let rounding = name.rsplit_once('_').and_then(|(name, last)| Some((name, rounding_named(last)?)));
    let name = rounding.map_or(name, |(name, _)| name);
    let stem = name.trim_end_matches(|c: char| c.is_ascii_digit());
    let lanes = name[stem.len()..].parse::<u32>().ok();
    // One `half` has its natural alignment either way.
    let stem = if lanes.is_none() { stem.replace("a_half", "_half") } else { format!("{stem}n") };
    let op = Std::from_name(&if rounding.is_some() { format!("{stem}_r") } else { stem })?;
    let pointer = if is_load { 1 } else { 2 };
    if !(Std::vloadn.0..=Std::vstorea_halfn_r.0).contains(&op.0) || !declaration.is_pointer(pointer) {
        return None;
    }
    let literal = if is_load { lanes } else { rounding.map(|(_, mode)| mode.0) };
    lowering(move |t, call| t.opencl_instruction(call, op, args_of(call).chain(literal.map(Arg::Word))).map(Some))
}

/// `dot`, and the integer forms of `cl_khr_integer_dot_product`.
fn dot(declaration: &Declaration<'_>, name: &str) -> Option<Lowering> {
    if name == "dot" && declaration.is_float(0) && declaration.params.len() == 2 {
        let op = if declaration.params[0].is_vector(declaration.ctx) { Op::Dot } else { Op::FMul };
        return lowering(move |t, call| t.instruction_for(call, op, args_of(call)));
    }
    let rest = name.strip_prefix("dot").filter(|_| declaration.is_int(0))?;
    let (saturates, rest) = rest.strip_prefix("_acc_sat").map_or((false, rest), |rest| (true, rest));
    let packed = rest.strip_prefix("_4x8packed_").map(str::as_bytes);
    let unsigned = match packed {
        Some(&[first, second, ..]) => [first == b'u', second == b'u'],
        _ if rest.is_empty() => [declaration.is_unsigned(0), declaration.is_unsigned(1)],
        _ => return None,
    };
    let ops = match unsigned {
        [false, false] => [Op::SDot, Op::SDotAccSat],
        [true, true] => [Op::UDot, Op::UDotAccSat],
        _ => [Op::SUDot, Op::SUDotAccSat],
    };
    let format = packed.map(|_| Arg::Word(PackedVectorFormat::PackedVectorFormat4x8Bit.0));
    lowering(move |t, call| {
        arguments::<2>(call)?;
        let mut args = Args::from_iter(args_of(call).chain(format));
        if unsigned == [true, false] {
            args.swap(0, 1);
        }
        t.instruction_for(call, ops[usize::from(saturates)], args)
    })
}

impl FunctionWriter<'_> {
    /// Emits an instruction of `OpenCL.std` in place of a call.
    pub(crate) fn opencl_instruction(
        &mut self,
        call: Call<'_>,
        op: Std,
        args: impl IntoIterator<Item = Arg>,
    ) -> Result<Id> {
        let mut args = Args::from_iter(args);
        let (ty, specs) = (self.ty(call.ty())?, op.entry().map_or(&[][..], |entry| entry.operands()));
        if matches!(op, Std::vloadn | Std::vload_halfn | Std::vloada_halfn) && args.len() == 2 {
            args.push(Arg::Word(self.vector_parts(ty).ok_or_else(|| bad_call(call))?.1));
        }
        let is_plain = specs.iter().all(|spec| spec.kind().category() == Category::Id) && specs.len() == args.len();
        let result = if is_plain {
            let mut ids = smallvec::SmallVec::<[Id; 4]>::new();
            for (spec, &arg) in specs.iter().zip(&args) {
                ids.push(self.opencl_operand(op, spec, arg, &args, ty)?);
            }
            if let Some(id) = self.shared.hooks.iter().find_map(|it| it.opencl_instruction(self, call, op, ty, &ids)) {
                return Ok(id);
            }
            self.out.ext_inst(ExtInstSet::OpenCl, op, ty, &ids[..])
        } else {
            let operands =
                self.operands(call, specs, &args, |t, spec, arg| t.opencl_operand(op, spec, arg, &args, ty))?;
            self.out.ext_inst(ExtInstSet::OpenCl, op, ty, operands)
        };
        if op == Std::sqrt {
            self.locals.square_root = Some(result);
        }
        if op.0 < Std::s_abs.0 {
            self.decorate_fast_math(*call, result);
        }
        Ok(result)
    }

    /// An exponent as the 32-bit integer that `OpenCL.std` wants. One that needs more bits overflows any float anyway.
    fn exponent(&mut self, arg: Arg) -> Result<Id> {
        let (mut exponent, int) = (self.arg(arg)?, self.int_type(32));
        let (from, to) = (self.type_of(exponent), self.emit.with_component(self.type_of(exponent), int));
        if from == to {
            return Ok(exponent);
        } else if self.out.definition(self.component_of(from)).and_then(|ty| ty.input(0)) > Some(32) {
            let [least, most] = [i32::MIN, i32::MAX].map(|limit| self.splat_constant(from, limit as u64));
            exponent = self.out.opencl().s_clamp(from, exponent, least, most);
        }
        Ok(self.out.s_convert(to, exponent))
    }

    fn opencl_operand(&mut self, op: Std, spec: &OperandSpec, arg: Arg, args: &[Arg], result: Id) -> Result<Id> {
        // Most operands are of the result's type, and none of those needs a change.
        if let Arg::Value(value) = arg
            && let Some(id) = self.known_value(value).filter(|&id| self.type_of(id) == result)
        {
            return Ok(id);
        }
        let name = spec.name();
        let is_pointer = matches!(arg, Arg::Value(value) if self.ir_type_of(value).is_pointer(self.ctx));
        let pointee = match op {
            _ if matches!(name, "offset" | "num elements") => {
                let size = self.size_type();
                return self.arg_as(arg, size);
            }
            Std::printf | Std::shuffle | Std::shuffle2 | Std::prefetch if !is_pointer => return self.arg(arg),
            Std::ldexp | Std::pown if matches!(name, "k" | "y") => {
                return self.exponent(arg).map(|id| self.splat(id, result));
            }
            // OpenCL C lets a scalar stand for a vector in `min`, `clamp`, `mix`, `step`, `ldexp` and a few more.
            _ if !is_pointer => return self.arg(arg).map(|id| self.splat(id, result)),
            Std::fract | Std::modf | Std::sincos => result,
            Std::frexp | Std::lgamma_r | Std::remquo => {
                let int = self.int_type(32);
                self.with_component(result, int)
            }
            Std::vloadn => self.component_of(result),
            Std::vstoren => self.arg(args[0]).map(|data| self.component_of(self.type_of(data)))?,
            Std::printf => self.int_type(8),
            Std::prefetch => return self.arg(arg),
            _ => self.ty(Type::HALF)?,
        };
        let pointer = self.arg_pointing_to(arg, pointee)?;
        let only_reads =
            matches!(op, Std::vloadn | Std::vload_half | Std::vload_halfn | Std::vloada_halfn | Std::printf);
        if only_reads { Ok(pointer) } else { self.writable(pointer) }
    }
}
