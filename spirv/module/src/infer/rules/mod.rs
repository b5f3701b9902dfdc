//! The needs that the specification states in prose, and that depend on operands' types or values.

mod images;
mod operations;
mod types;

use super::collect::Collector;
use crate::grammar::OperandKind;
use crate::module::NumberType;
use crate::{
    Capability as C, Decoration, Extension, Id, Instruction, MemoryModel, Op, Scope, Section, StorageClass, Version,
};

// The traits of a type: what its values hold, not counting what its pointers point to.
const HAS_8_BITS: u8 = 1;
const HAS_16_BITS: u8 = 2;
const HAS_HALF: u8 = 4;
const HAS_BFLOAT: u8 = 8;
/// The trait of a value that has a rounding mode.
const IS_ROUNDED: u8 = 16;

/// Notes what an instruction needs. It gives up where an operand is not what it should be: finding that is a validator's job.
pub(super) type Rule<'m> = fn(&mut Collector<'m>, Instruction<'_>) -> Option<()>;

impl<'m> Collector<'m> {
    pub(super) fn rule_for(&self, op: Op) -> Option<Rule<'m>> {
        let is_among = |first: Op, last: Op| (first.0..=last.0).contains(&op.0);
        let arithmetic: Rule<'m> = |collector, instruction| collector.arithmetic(instruction, 0);
        let arithmetic = (self.live_traits & (HAS_BFLOAT | IS_ROUNDED) != 0).then_some(arithmetic);
        let rule: Rule<'m> = match op {
            Op::MemoryModel | Op::Extension | Op::ExtInstImport | Op::EntryPoint => Self::header,
            Op::TypeInt | Op::TypeFloat => Self::scalar_type,
            Op::TypeVector | Op::TypeMatrix | Op::TypeArray | Op::TypeRuntimeArray | Op::TypeStruct => {
                Self::composite_type
            }
            Op::TypePointer => Self::pointer_type,
            Op::TypeImage => Self::image_type,
            Op::TypeCooperativeMatrixKHR => Self::matrix_type,
            Op::ImageRead | Op::ImageWrite | Op::ImageSparseRead if !self.is_kernel => Self::storage_image,
            Op::ImageRead
            | Op::ImageWrite
            | Op::ImageSampleExplicitLod
            | Op::ImageQuerySizeLod
            | Op::ImageQueryLevels => Self::mipmap,
            Op::Dot | Op::SDot | Op::UDot | Op::SUDot | Op::SDotAccSat | Op::UDotAccSat | Op::SUDotAccSat => {
                Self::dot_product
            }
            Op::Select | Op::Bitcast | Op::CopyMemory | Op::CopyMemorySized | Op::SpecConstantOp => Self::later_form,
            Op::GroupNonUniformBroadcast | Op::GroupNonUniformQuadBroadcast => Self::later_form,
            Op::Decorate => Self::decoration,
            Op::FNegate | Op::FAdd | Op::FSub | Op::FMul | Op::FDiv | Op::FRem | Op::FMod | Op::VectorTimesScalar => {
                arithmetic?
            }
            _ if is_among(Op::IsNan, Op::Unordered) || is_among(Op::FOrdEqual, Op::FUnordGreaterThanEqual) => {
                arithmetic?
            }
            Op::ExtInst => Self::opencl_instruction,
            Op::ControlBarrier => Self::barrier,
            Op::RoundFToTF32INTEL | Op::ConvertFToBF16INTEL | Op::ConvertBF16ToFINTEL => Self::matrix_conversion,
            Op::AtomicFAddEXT | Op::AtomicFMinEXT | Op::AtomicFMaxEXT => Self::atomic,
            _ if is_among(Op::AtomicLoad, Op::AtomicXor) => Self::atomic,
            _ if is_among(Op::GroupNonUniformIAdd, Op::GroupNonUniformLogicalXor) => Self::subgroup_arithmetic,
            _ => return None,
        };
        Some(rule)
    }

    /// The one rule for every instruction. Tells whether it can find nothing more.
    pub(super) fn apply_result_rule(&mut self, instruction: Instruction<'_>) -> bool {
        if self.live_traits & HAS_HALF != 0 && self.traits_of(instruction.result_type()) & HAS_HALF != 0 {
            self.need("a 16-bit float value", &[C::Float16]);
            self.live_traits &= !HAS_HALF;
        }
        self.live_traits & HAS_HALF == 0
    }

    fn decoration(&mut self, instruction: Instruction<'_>) -> Option<()> {
        instruction.input(1).filter(|&decoration| decoration == Decoration::FPRoundingMode.0)?;
        self.add_traits(instruction.input_id(0), IS_ROUNDED)
    }

    pub(super) fn apply_scope_rule(&mut self, kind: OperandKind, value: u32) {
        let is_vulkan = matches!(self.module.memory_model(), Some((_, MemoryModel::Vulkan)));
        if is_vulkan && kind == OperandKind::Scope && Scope(value) == Scope::Device {
            self.need("the scope Device in the Vulkan memory model", &[C::VulkanMemoryModelDeviceScope]);
        }
    }

    #[inline]
    fn traits_of(&self, id: Option<Id>) -> u8 {
        id.and_then(|id| self.traits.get(id.index())).copied().unwrap_or(0)
    }

    fn add_traits(&mut self, id: Option<Id>, traits: u8) -> Option<()> {
        *std::sync::Arc::make_mut(&mut self.traits).get_mut(id?.index())? |= traits;
        if traits & !self.live_traits != 0 {
            self.live_traits |= traits;
            self.is_routine.fill(false);
        }
        Some(())
    }

    /// The declaration of the type of the input at `index`.
    fn input_type(&self, instruction: Instruction<'_>, index: usize) -> Option<Instruction<'m>> {
        self.module.definition(self.module.type_of(instruction.input_id(index)?)?)
    }

    /// A scalar type, or the component of a vector type.
    fn component(&self, ty: Instruction<'_>) -> Option<NumberType> {
        self.module.number_type(if ty.op() == Op::TypeVector { ty.input_id(0)? } else { ty.result()? })
    }

    fn header(&mut self, instruction: Instruction<'_>) -> Option<()> {
        match instruction.op() {
            Op::MemoryModel => {
                self.need("the memory model", if self.is_kernel { &[C::Kernel] } else { &[C::Shader] });
                self.need_version("the version in the header", Some(self.module.version()), &[]);
                if self.module.section(Section::EntryPoints).next().is_none() {
                    self.need("a module without entry points", &[C::Linkage]);
                }
            }
            Op::Extension => self.need_declared(Extension::from_name(&instruction.input_string(0)?)?),
            Op::ExtInstImport if instruction.input_string(0)?.starts_with("NonSemantic.") => {
                let extensions = &[Extension::SPV_KHR_non_semantic_info];
                self.need_version("a non-semantic instruction set", Some(Version::V1_6), extensions);
            }
            Op::EntryPoint => {
                let module = self.module;
                let ids = instruction.operands(module).filter_map(|operand| operand.ok()?.id()).skip(1);
                let mut classes = ids.filter_map(|id| module.definition(id)?.input(0)).map(StorageClass);
                if classes.any(|class| !matches!(class, StorageClass::Input | StorageClass::Output)) {
                    self.need_version("an interface with more than inputs and outputs", Some(Version::V1_4), &[]);
                }
            }
            _ => {}
        }
        Some(())
    }
}
