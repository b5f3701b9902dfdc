//! SPIR-V-friendly IR: `__spirv_OpName` and `__spirv_ocl_name` calls, which the grammar gives their meaning.

use irtool_conventions::AddressSpace;
use irtool_conventions::builtin::{Extended, Instruction};
use irtool_ir::views::Call;
use irtool_ir::{AttrKind, Type};
use irtool_spirv::grammar::OperandKind;
use irtool_spirv::{AccessQualifier, Decoration, Id, ImageOperands, Op, Version};

use super::convert::decorate;
use super::instruction::Args;
use super::{Arg, args_of, arguments, bad_call, constant_of};
use crate::error::{Error, Result};
use crate::function::FunctionWriter;

pub(super) fn lower_extended(t: &mut FunctionWriter<'_>, call: Call<'_>, instruction: Extended) -> Result<Id> {
    let result = t.opencl_instruction(call, instruction.op, args_of(call))?;
    decorate(t, result, instruction.postfixes).map(|()| result)
}

pub(super) fn lower(t: &mut FunctionWriter<'_>, call: Call<'_>, instruction: Instruction) -> Result<Option<Id>> {
    match instruction.op {
        Op::SpecConstant => t.spec_constant(call).map(Some),
        Op::SpecConstantComposite => t.spec_constant_composite(call).map(Some),
        // These two instructions left the language, and the others have always meant the same.
        Op::AtomicCompareExchangeWeak if t.settings.allows_version(Version::V1_4) => {
            t.instruction_for(call, Op::AtomicCompareExchange, args_of(call))
        }
        Op::LessOrGreater => t.instruction_for(call, Op::FOrdNotEqual, args_of(call)),
        op @ (Op::GenericCastToPtr | Op::GenericCastToPtrExplicit) => {
            let [pointer] = arguments(call)?;
            let class = match instruction.destination {
                Some(space) => space.storage_class(),
                None => t.storage_class(call.ty().address_space(t.ctx).unwrap_or(AddressSpace::Generic.number()))?,
            };
            let literal = (op == Op::GenericCastToPtrExplicit).then_some(Arg::Word(class.0));
            t.instruction_for(call, op, [Arg::Value(pointer)].into_iter().chain(literal))
        }
        op @ Op::CreatePipeFromPipeStorage if call.ty().is_pointer(t.ctx) => {
            let access =
                if instruction.makes_write_pipe { AccessQualifier::WriteOnly } else { AccessQualifier::ReadOnly };
            let (ty, storage) = (t.out.type_pipe(access), t.declared_arg(call, 0)?);
            Ok(Some(t.out.emit(op, ty, storage)))
        }
        op => {
            let mut args = t.declared_args(call)?;
            t.load_wrapped_numbers(call, op, &mut args)?;
            t.add_image_signedness(call, op, instruction.has_unsigned_texel, &mut args)?;
            if let Some(unchanged) = t.needless_conversion(call, op, &args)? {
                return Ok(Some(unchanged));
            }
            let result = t.instruction_for(call, op, args)?;
            result.into_iter().try_for_each(|result| decorate(t, result, instruction.postfixes))?;
            Ok(result)
        }
    }
}

impl FunctionWriter<'_> {
    /// The arguments of a call, with the pointers and handles among them typed as the callee's name says.
    pub(crate) fn declared_args(&mut self, call: Call<'_>) -> Result<Args> {
        let callee = crate::plan::callee(call).map(|callee| &self.plan.facts(callee).pointees);
        let skipped = call.args().len() - args_of(call).count();
        let declare = |(index, arg): (usize, Arg)| match callee.and_then(|callee| callee.of_arg(index + skipped)) {
            // What a pointer to `char` points to is anyone's guess, and it may be a string that becomes a literal.
            Some(declared) if declared.base != Type::I8 && !self.is_sampler_flags(arg) => {
                self.declared_arg(call, index + skipped).map(Arg::Id)
            }
            _ => Ok(arg),
        };
        args_of(call).enumerate().map(declare).collect()
    }

    fn load_wrapped_numbers(&mut self, call: Call<'_>, op: Op, args: &mut Args) -> Result<()> {
        let skipped = call.args().len() - args.len();
        for (index, arg) in (skipped..).zip(args) {
            let class = call.info().attributes().param(self.ctx, index).ty(self.ctx, AttrKind::ByVal);
            if let Some(number) = class.and_then(|class| self.wrapped_number(op, class)) {
                let ty = self.ty(number)?;
                let pointer = self.arg_pointing_to(*arg, ty)?;
                *arg = Arg::Id(self.out.load(ty, pointer, ()));
            }
        }
        Ok(())
    }

    fn is_sampler_flags(&self, arg: Arg) -> bool {
        matches!(arg, Arg::Value(value) if self.ir_type_of(value) == Type::I32)
    }

    /// SPIR-V's integers have no sign, so from 1.4 on an image operand says how a texel is extended.
    fn add_image_signedness(&mut self, call: Call<'_>, op: Op, is_unsigned: bool, args: &mut Args) -> Result<()> {
        let texel = match op {
            Op::ImageRead | Op::ImageSampleExplicitLod => call.ty(),
            Op::ImageWrite => self.ir_type_of(arguments::<3>(call)?[2]),
            _ => return Ok(()),
        };
        if !texel.scalar(self.ctx).is_int(self.ctx) || !self.settings.allows_version(Version::V1_4) {
            return Ok(());
        }
        let inputs = op.entry().map_or(&[][..], |entry| entry.inputs());
        let at = inputs.iter().position(|spec| spec.kind() == OperandKind::ImageOperands).unwrap_or(0);
        let mask = match args.get(at) {
            Some(&Arg::Value(mask)) => ImageOperands(constant_of(self.ctx, mask).ok_or_else(|| bad_call(call))? as u32),
            _ => ImageOperands::None,
        };
        if !mask.contains(ImageOperands::SignExtend) && !mask.contains(ImageOperands::ZeroExtend) && args.len() >= at {
            let extension = if is_unsigned { ImageOperands::ZeroExtend } else { ImageOperands::SignExtend };
            args.resize(args.len().max(at + 1), Arg::Word(0));
            args[at] = Arg::Word((mask | extension).0);
        }
        Ok(())
    }

    /// The operand of a conversion to its own type, which SPIR-V does not allow and which changes nothing.
    fn needless_conversion(&mut self, call: Call<'_>, op: Op, args: &[Arg]) -> Result<Option<Id>> {
        match (op, args) {
            (Op::UConvert | Op::SConvert | Op::FConvert, &[Arg::Value(value)])
                if self.ir_type_of(value) == call.ty() =>
            {
                self.value(value).map(Some)
            }
            _ => Ok(None),
        }
    }

    fn spec_constant(&mut self, call: Call<'_>) -> Result<Id> {
        let [number, default] = arguments(call)?;
        let not_constant = || Error::new("the id and the default of a specialization constant must be constants");
        let number = constant_of(self.ctx, number).ok_or_else(not_constant)?;
        let (ty, default) = (self.ty(call.ty())?, default.as_const().ok_or_else(not_constant)?);
        self.declare_decoration_ids(call.metadata("spirv.Decorations"))?;
        let id = if self.opcode_of(ty) == Op::TypeBool {
            self.emit.out.emit(
                if default.is_zero(self.ctx) { Op::SpecConstantFalse } else { Op::SpecConstantTrue },
                ty,
                (),
            )
        } else {
            let default = self.constant_as(default, ty)?;
            let literal = self.out.definition(default).filter(|definition| definition.op() == Op::Constant);
            let literal = literal.ok_or_else(not_constant)?.inputs().to_vec();
            self.out.spec_constant(ty, literal)
        };
        self.out.decorate(id, (Decoration::SpecId, number as u32));
        Ok(id)
    }

    fn spec_constant_composite(&mut self, call: Call<'_>) -> Result<Id> {
        let mut members = Vec::new();
        for arg in args_of(call) {
            let Arg::Value(value) = arg else { return Err(bad_call(call)) };
            let member = self.outside_code(|t| t.value(value))?;
            self.out
                .definition(member)
                .ok_or_else(|| Error::new("a member of a specialization constant is not constant"))?;
            members.push(member);
        }
        if members.len() > crate::emit::MAX_CONSTITUENTS
            && let ty = self.ty(call.ty())?
            && let Some(long) = self.long_composite(Op::SpecConstantComposite, Some(ty), &members)
        {
            return Ok(long);
        }
        let members = members.into_iter().map(Arg::Id);
        self.instruction_for(call, Op::SpecConstantComposite, members)?.ok_or_else(|| bad_call(call))
    }
}
