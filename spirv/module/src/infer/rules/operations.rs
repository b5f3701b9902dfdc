//! What operations need by the types and values of their operands.

use super::{Collector, HAS_BFLOAT, IS_ROUNDED};
use crate::ext::opencl;
use crate::grammar::OperandKind;
use crate::module::NumberType::{Float, Int};
use crate::{
    Capability as C, ExtInstSet, Extension, FPEncoding, GroupOperation, Instruction, Op, Scope, StorageClass, Version,
};

impl Collector<'_> {
    pub(super) fn atomic(&mut self, instruction: Instruction<'_>) -> Option<()> {
        const FEATURE: &str = "an atomic operation on this type";
        const BFLOAT: Option<FPEncoding> = Some(FPEncoding::BFloat16KHR);
        let op = instruction.op();
        let ty = match op {
            Op::AtomicStore => self.input_type(instruction, 3)?,
            _ => self.module.definition(instruction.result_type()?)?,
        };
        let (is_sum, is_extreme) = (op == Op::AtomicFAddEXT, matches!(op, Op::AtomicFMinEXT | Op::AtomicFMaxEXT));
        match self.component(ty)? {
            Int { width: 64, .. } => self.need(FEATURE, &[C::Int64Atomics]),
            Int { width: 16, .. } if op.0 <= Op::AtomicCompareExchangeWeak.0 => {
                self.offer(FEATURE, &[C::AtomicInt16CompareExchangeINTEL]);
            }
            Int { width: 16, .. } => self.offer(FEATURE, &[C::Int16AtomicsINTEL]),
            Float { width: 16, .. } if ty.op() == Op::TypeVector => self.need(FEATURE, &[C::AtomicFloat16VectorNV]),
            Float { encoding: BFLOAT, .. } if is_sum => self.need(FEATURE, &[C::AtomicBFloat16AddINTEL]),
            Float { encoding: BFLOAT, .. } if is_extreme => self.need(FEATURE, &[C::AtomicBFloat16MinMaxINTEL]),
            Float { encoding: BFLOAT, .. } => self.need(FEATURE, &[C::AtomicBFloat16LoadStoreINTEL]),
            Float { width: 16, .. } if is_sum => {
                self.need(FEATURE, &[C::AtomicFloat16AddEXT]);
                self.need_version("an atomic sum of halves", None, &[Extension::SPV_EXT_shader_atomic_float_add]);
            }
            Float { width: 32, .. } if is_sum => self.need(FEATURE, &[C::AtomicFloat32AddEXT]),
            Float { width: 64, .. } if is_sum => self.need(FEATURE, &[C::AtomicFloat64AddEXT]),
            Float { width: 16, .. } if is_extreme => self.need(FEATURE, &[C::AtomicFloat16MinMaxEXT]),
            Float { width: 32, .. } if is_extreme => self.need(FEATURE, &[C::AtomicFloat32MinMaxEXT]),
            Float { width: 64, .. } if is_extreme => self.need(FEATURE, &[C::AtomicFloat64MinMaxEXT]),
            _ => {}
        }
        Some(())
    }

    /// Floating-point arithmetic or a comparison, whose first operand is the input at `first`.
    pub(super) fn arithmetic(&mut self, instruction: Instruction<'_>, first: usize) -> Option<()> {
        if self.traits_of(self.module.type_of(instruction.input_id(first)?)) & HAS_BFLOAT != 0 {
            self.need("arithmetic on bfloat16", &[C::BFloat16ArithmeticINTEL]);
        }
        let may_round = instruction.op() == Op::FDiv || first > 0 && instruction.input(1)? == opencl::Op::sqrt.0;
        if may_round && self.traits_of(instruction.result()) & IS_ROUNDED != 0 {
            self.offer("a division or square root with a rounding mode", &[C::RoundedDivideSqrtINTEL]);
        }
        Some(())
    }

    pub(super) fn opencl_instruction(&mut self, instruction: Instruction<'_>) -> Option<()> {
        self.module.ext_inst_set(instruction.input_id(0)?).filter(|&set| set == ExtInstSet::OpenCl)?;
        let op = opencl::Op(instruction.input(1)?);
        if op == opencl::Op::printf && self.input_type(instruction, 2)?.input(0)? != StorageClass::UniformConstant.0 {
            let extensions = &[Extension::SPV_EXT_relaxed_printf_string_address_space];
            self.need_version("a format string outside constant memory", None, extensions);
        }
        // The math, common and geometric functions come first.
        if op.0 <= opencl::Op::fast_normalize.0 && self.live_traits & (HAS_BFLOAT | IS_ROUNDED) != 0 {
            self.arithmetic(instruction, 2)
        } else {
            None
        }
    }

    pub(super) fn subgroup_arithmetic(&mut self, instruction: Instruction<'_>) -> Option<()> {
        if instruction.input(1)? <= GroupOperation::ExclusiveScan.0 {
            self.need("a reduction or scan of a subgroup", &[C::GroupNonUniformArithmetic]);
        }
        Some(())
    }

    pub(super) fn barrier(&mut self, instruction: Instruction<'_>) -> Option<()> {
        let scope = self.module.constant_value(instruction.input_id(0)?);
        if self.is_kernel && scope.is_none_or(|scope| scope <= Scope::Device.0.into()) {
            self.offer("a barrier that may span a device", &[C::DeviceBarrierINTEL]);
        }
        Some(())
    }

    pub(super) fn matrix_conversion(&mut self, instruction: Instruction<'_>) -> Option<()> {
        self.input_type(instruction, 0).filter(|ty| ty.op() == Op::TypeCooperativeMatrixKHR)?;
        let capability: &[C] = match instruction.op() {
            Op::RoundFToTF32INTEL => &[C::CooperativeMatrixTF32ComponentTypeINTEL],
            _ => &[C::CooperativeMatrixBFloat16ComponentTypeINTEL],
        };
        self.need("this conversion of a cooperative matrix", capability);
        Some(())
    }

    pub(super) fn dot_product(&mut self, instruction: Instruction<'_>) -> Option<()> {
        let vector = self.input_type(instruction, 0)?;
        let capability: &[C] = match self.component(vector)? {
            Float { encoding: Some(FPEncoding::BFloat16KHR), .. } => &[C::BFloat16DotProductKHR],
            Float { .. } => return None,
            Int { .. } if vector.op() == Op::TypeInt => &[C::DotProductInput4x8BitPacked],
            Int { width: 8, .. } if vector.input(1) == Some(4) => &[C::DotProductInput4x8Bit],
            Int { .. } => &[C::DotProductInputAll],
        };
        self.need("a dot product of this type", capability);
        Some(())
    }

    /// Old instructions with operands that only a later version allows.
    pub(super) fn later_form(&mut self, instruction: Instruction<'_>) -> Option<()> {
        let result = instruction.result_type().and_then(|ty| self.module.definition(ty)).map(Instruction::op);
        let (feature, version) = match instruction.op() {
            Op::Select => match (result?, self.input_type(instruction, 0)?.op()) {
                (Op::TypeStruct | Op::TypeArray | Op::TypeMatrix, _) | (Op::TypeVector, Op::TypeBool) => {
                    ("OpSelect of composites by one condition", Version::V1_4)
                }
                _ => return None,
            },
            Op::Bitcast => match (result?, self.input_type(instruction, 0)?.op()) {
                (Op::TypePointer, Op::TypeVector) | (Op::TypeVector, Op::TypePointer) => {
                    ("OpBitcast between a pointer and a vector", Version::V1_5)
                }
                _ => return None,
            },
            Op::CopyMemory | Op::CopyMemorySized => {
                let operands = instruction.operands(self.module).flatten();
                operands.filter(|operand| operand.kind() == OperandKind::MemoryAccess).nth(1)?;
                ("a copy with two memory operands", Version::V1_4)
            }
            Op::SpecConstantOp if !self.is_kernel && instruction.input(0)? == Op::UConvert.0.into() => {
                ("UConvert in a specialization constant", Version::V1_4)
            }
            Op::GroupNonUniformBroadcast | Op::GroupNonUniformQuadBroadcast
                if self.module.definition(instruction.input_id(2)?).is_none() =>
            {
                ("a broadcast from an invocation that is not constant", Version::V1_5)
            }
            _ => return None,
        };
        self.need_version(feature, Some(version), &[]);
        Some(())
    }
}
