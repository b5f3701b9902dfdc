//! The needs that the specification states in prose, and that depend on operands' types or values.

mod images;
mod operations;
mod types;

use super::collect::Collector;
use crate::grammar::OperandKind;
use crate::module::NumberType;
use crate::{
    Capability as C, Decoration, Extension, GroupOperation, Id, Instruction, MemoryModel, Op, Scope, Section,
    StorageClass, Version,
};

// The traits of a type: what its values hold, not counting what its pointers point to.
const HAS_8_BITS: u8 = 1;
const HAS_16_BITS: u8 = 2;
const HAS_HALF: u8 = 4;
const HAS_BFLOAT: u8 = 8;
/// The trait of a value that has a rounding mode.
const IS_ROUNDED: u8 = 16;

impl<'m> Collector<'m> {
    #[inline]
    pub(super) fn apply_rules(&mut self, instruction: Instruction<'m>) {
        if self.traits_of(instruction.result_type()) & HAS_HALF != 0 {
            self.need("a 16-bit float value", &[C::Float16]);
        }
        // A rule gives up where an operand is not what it should be: finding that is a validator's job.
        let _: Option<()> = match instruction.op() {
            Op::MemoryModel | Op::Extension | Op::ExtInstImport | Op::EntryPoint => self.header(instruction),
            Op::TypeInt | Op::TypeFloat => self.scalar_type(instruction),
            Op::TypeVector | Op::TypeMatrix | Op::TypeArray | Op::TypeRuntimeArray | Op::TypeStruct => {
                self.composite_type(instruction)
            }
            Op::TypePointer => self.pointer_type(instruction),
            Op::TypeImage => self.image_type(instruction),
            Op::TypeCooperativeMatrixKHR => self.matrix_type(instruction),
            Op::ImageRead | Op::ImageWrite | Op::ImageSparseRead if !self.is_kernel => self.storage_image(instruction),
            Op::ImageRead
            | Op::ImageWrite
            | Op::ImageSampleExplicitLod
            | Op::ImageQuerySizeLod
            | Op::ImageQueryLevels => self.mipmap(instruction),
            Op::Dot | Op::SDot | Op::UDot | Op::SUDot | Op::SDotAccSat | Op::UDotAccSat | Op::SUDotAccSat => {
                self.dot_product(instruction)
            }
            Op::Select | Op::Bitcast | Op::CopyMemory | Op::CopyMemorySized | Op::SpecConstantOp => {
                self.later_form(instruction)
            }
            Op::GroupNonUniformBroadcast | Op::GroupNonUniformQuadBroadcast => self.later_form(instruction),
            Op::Decorate if instruction.input(1) == Some(Decoration::FPRoundingMode.0) => {
                self.add_traits(instruction.input_id(0), IS_ROUNDED)
            }
            Op::FNegate | Op::FAdd | Op::FSub | Op::FMul | Op::FDiv | Op::FRem | Op::FMod | Op::VectorTimesScalar => {
                self.arithmetic(instruction, 0)
            }
            op if (Op::IsNan.0..=Op::Unordered.0).contains(&op.0) => self.arithmetic(instruction, 0),
            op if (Op::FOrdEqual.0..=Op::FUnordGreaterThanEqual.0).contains(&op.0) => self.arithmetic(instruction, 0),
            Op::ExtInst => self.opencl_instruction(instruction),
            Op::ControlBarrier => self.barrier(instruction),
            Op::RoundFToTF32INTEL | Op::ConvertFToBF16INTEL | Op::ConvertBF16ToFINTEL => {
                self.matrix_conversion(instruction)
            }
            Op::AtomicFAddEXT | Op::AtomicFMinEXT | Op::AtomicFMaxEXT => self.atomic(instruction),
            op if (Op::AtomicLoad.0..=Op::AtomicXor.0).contains(&op.0) => self.atomic(instruction),
            op if (Op::GroupNonUniformIAdd.0..=Op::GroupNonUniformLogicalXor.0).contains(&op.0) => {
                if instruction.input(1).is_some_and(|operation| operation <= GroupOperation::ExclusiveScan.0) {
                    self.need("a reduction or scan of a subgroup", &[C::GroupNonUniformArithmetic]);
                }
                None
            }
            _ => None,
        };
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
        *self.traits.get_mut(id?.index())? |= traits;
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
