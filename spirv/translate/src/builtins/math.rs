//! The builtins that are instructions of `OpenCL.std`: math, integer, common and geometric functions, vector loads
//! and stores, and `printf`.

use irtool_conventions::builtin::{Dot, VectorAccess};
use irtool_ir::Type;
use irtool_ir::views::Call;
use irtool_spirv::ext::opencl::Op as Std;
use irtool_spirv::grammar::{Category, OperandSpec};
use irtool_spirv::{ExtInstSet, Id, Op, PackedVectorFormat};

use super::instruction::Args;
use super::{Arg, args_of, arguments, bad_call};
use crate::error::Result;
use crate::function::FunctionWriter;

pub(super) fn lower(t: &mut FunctionWriter<'_>, call: Call<'_>, op: Std) -> Result<Id> {
    let args = if op == Std::prefetch { t.declared_args(call)? } else { args_of(call).collect() };
    t.opencl_instruction(call, op, args)
}

pub(super) fn lower_vector_access(t: &mut FunctionWriter<'_>, call: Call<'_>, access: VectorAccess) -> Result<Id> {
    let literal = if access.is_load() { access.lanes } else { access.rounding.map(|mode| mode.0) };
    t.opencl_instruction(call, access.op, args_of(call).chain(literal.map(Arg::Word)))
}

pub(super) fn lower_dot(t: &mut FunctionWriter<'_>, call: Call<'_>, dot: Dot) -> Result<Option<Id>> {
    let [first, _] = arguments(call)?;
    let Dot::Integer { unsigned, is_packed, .. } = dot else {
        let op = if t.ir_type_of(first).is_vector(t.ctx) { Op::Dot } else { Op::FMul };
        return t.instruction_for(call, op, args_of(call));
    };
    let format = is_packed.then_some(Arg::Word(PackedVectorFormat::PackedVectorFormat4x8Bit.0));
    let mut args = Args::from_iter(args_of(call).chain(format));
    if unsigned == [true, false] {
        args.swap(0, 1);
    }
    t.instruction_for(call, dot.op(), args)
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
