//! The needs that the specification states in prose, and that depend on operands' types or values.

use super::collect::Collector;
use crate::grammar::OperandKind;
use crate::module::NumberType::{self, Float, Int};
use crate::{
    AccessQualifier, Capability as C, Dim, Extension, FPEncoding, GroupOperation, Id, ImageFormat, ImageOperands,
    Instruction, MemoryModel, Op, Scope, Section, StorageClass, Version,
};

// The traits of a type: what its values hold, not counting what its pointers point to.
const HAS_8_BITS: u8 = 1;
const HAS_16_BITS: u8 = 2;
const HAS_HALF: u8 = 4;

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
    fn traits_of(&self, ty: Option<Id>) -> u8 {
        ty.and_then(|ty| self.traits.get(ty.index())).copied().unwrap_or(0)
    }

    fn set_traits(&mut self, instruction: Instruction<'_>, traits: u8) -> Option<()> {
        *self.traits.get_mut(instruction.result()?.index())? = traits;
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

    fn scalar_type(&mut self, instruction: Instruction<'_>) -> Option<()> {
        let number = self.module.number_type(instruction.result()?)?;
        let mut traits = match number.width() {
            8 => HAS_8_BITS,
            16 => HAS_16_BITS,
            _ => 0,
        };
        match number {
            Int { width: 32, .. } => {}
            Int { width: 8, .. } => self.need("an 8-bit integer", &[C::Int8]),
            Int { width: 16, .. } => self.need("a 16-bit integer", &[C::Int16]),
            Int { width: 64, .. } => self.need("a 64-bit integer", &[C::Int64]),
            Int { width: 4, .. } => {
                self.need("a 4-bit integer", &[C::Int4TypeINTEL, C::ArbitraryPrecisionIntegersALTERA])
            }
            Int { .. } => self.need("an integer of this width", &[C::ArbitraryPrecisionIntegersALTERA]),
            Float { width: 16, encoding: None } => {
                traits |= HAS_HALF;
                self.need("a 16-bit float", if self.is_kernel { &[C::Float16Buffer] } else { &[C::Float16] });
            }
            Float { width: 64, encoding: None } => self.need("a 64-bit float", &[C::Float64]),
            Float { .. } => {}
        }
        self.set_traits(instruction, traits)
    }

    fn composite_type(&mut self, instruction: Instruction<'_>) -> Option<()> {
        if instruction.op() == Op::TypeVector {
            match instruction.input(1)? {
                2..=4 => {}
                8 | 16 if self.is_kernel => self.need("a vector of 8 or 16 components", &[C::Vector16]),
                _ if self.is_kernel => self.need("a vector of this length", &[C::VectorAnyINTEL, C::LongVectorEXT]),
                _ => self.need("a vector of this length", &[C::LongVectorEXT]),
            }
            if matches!(
                self.module.definition(instruction.input_id(0)?)?.op(),
                Op::TypePointer | Op::TypeUntypedPointerKHR
            ) {
                self.need("a vector of pointers", &[C::MaskedGatherScatterINTEL]);
            }
        }
        let members =
            if instruction.op() == Op::TypeStruct { instruction.inputs() } else { instruction.inputs().get(..1)? };
        self.set_traits(instruction, members.iter().fold(0, |traits, &member| traits | self.traits_of(Id::new(member))))
    }

    fn pointer_type(&mut self, instruction: Instruction<'_>) -> Option<()> {
        let (for_8_bits, for_16_bits): (&[C], &[C]) = match StorageClass(instruction.input(0)?) {
            _ if self.is_kernel => return None,
            StorageClass::StorageBuffer | StorageClass::PhysicalStorageBuffer => {
                (&[C::StorageBuffer8BitAccess], &[C::StorageBuffer16BitAccess])
            }
            StorageClass::Uniform => {
                (&[C::UniformAndStorageBuffer8BitAccess], &[C::UniformAndStorageBuffer16BitAccess])
            }
            StorageClass::PushConstant => (&[C::StoragePushConstant8], &[C::StoragePushConstant16]),
            StorageClass::Input | StorageClass::Output => (&[], &[C::StorageInputOutput16]),
            _ => return None,
        };
        let traits = self.traits_of(instruction.input_id(1));
        if traits & HAS_8_BITS != 0 {
            self.need("8-bit data in this storage class", for_8_bits);
        }
        if traits & HAS_16_BITS != 0 {
            self.need("16-bit data in this storage class", for_16_bits);
        }
        Some(())
    }

    fn matrix_type(&mut self, instruction: Instruction<'_>) -> Option<()> {
        let capability: &[C] = match self.module.number_type(instruction.input_id(0)?)? {
            Float { encoding: Some(FPEncoding::BFloat16KHR), .. } => &[C::BFloat16CooperativeMatrixKHR],
            Float { width: 8, .. } => &[C::Float8CooperativeMatrixEXT],
            Int { width: 4, .. } => &[C::Int4CooperativeMatrixINTEL],
            _ => return None,
        };
        self.need("a cooperative matrix of this component type", capability);
        Some(())
    }

    fn image_type(&mut self, instruction: Instruction<'_>) -> Option<()> {
        let &[sampled_type, dim, _, arrayed, multisampled, sampled, ..] = instruction.inputs() else { return None };
        if self.is_kernel {
            self.need("an image", &[C::ImageBasic]);
            if instruction.input(7) == Some(AccessQualifier::ReadWrite.0) {
                self.need("a read-write image", &[C::ImageReadWrite]);
            }
            return Some(());
        }
        let is_storage = sampled == 2 && Dim(dim) != Dim::SubpassData;
        match (Dim(dim), is_storage, arrayed != 0) {
            (Dim::Dim1D, true, _) => self.need("a 1D storage image", &[C::Image1D]),
            (Dim::Rect, true, _) => self.need("a rectangle storage image", &[C::ImageRect]),
            (Dim::Buffer, true, _) => self.need("a storage texel buffer", &[C::ImageBuffer]),
            (Dim::Cube, true, true) => self.need("an arrayed cube storage image", &[C::ImageCubeArray]),
            (Dim::Cube, false, true) => self.need("an arrayed cube image", &[C::SampledCubeArray]),
            _ => {}
        }
        if is_storage && multisampled != 0 {
            self.need("a multisampled storage image", &[C::StorageImageMultisample]);
            if arrayed != 0 {
                self.need("an arrayed multisampled storage image", &[C::ImageMSArray]);
            }
        }
        if let Int { width: 64, .. } = self.module.number_type(Id::new(sampled_type)?)? {
            self.need("an image of 64-bit integers", &[C::Int64ImageEXT]);
        }
        Some(())
    }

    fn storage_image(&mut self, instruction: Instruction<'_>) -> Option<()> {
        let image = self.input_type(instruction, 0)?;
        if ImageFormat(image.input(6)?) == ImageFormat::Unknown && Dim(image.input(1)?) != Dim::SubpassData {
            match instruction.op() {
                Op::ImageWrite => self.need("writing an image of unknown format", &[C::StorageImageWriteWithoutFormat]),
                _ => self.need("reading an image of unknown format", &[C::StorageImageReadWithoutFormat]),
            }
        }
        Some(())
    }

    fn mipmap(&mut self, instruction: Instruction<'_>) -> Option<()> {
        let is_not_zero =
            |index| instruction.input_id(index).is_some_and(|id| self.module.constant_value(id) != Some(0));
        let uses_levels = match instruction.op() {
            Op::ImageQueryLevels => true,
            Op::ImageQuerySizeLod => is_not_zero(1),
            op => {
                let at = if op == Op::ImageWrite { 3 } else { 2 };
                let mask = ImageOperands(instruction.input(at)?);
                let has_lod = mask.contains(ImageOperands::Lod);
                mask.contains(ImageOperands::Grad)
                    || has_lod && (op != Op::ImageSampleExplicitLod || is_not_zero(at + 1))
            }
        };
        if self.is_kernel && uses_levels {
            self.need("a level of detail", &[C::ImageMipmap]);
        }
        Some(())
    }

    fn dot_product(&mut self, instruction: Instruction<'_>) -> Option<()> {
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

    fn atomic(&mut self, instruction: Instruction<'_>) -> Option<()> {
        let ty = match instruction.op() {
            Op::AtomicStore => self.input_type(instruction, 3)?,
            _ => self.module.definition(instruction.result_type()?)?,
        };
        let capability: &[C] = match (instruction.op(), self.component(ty)?) {
            (_, Float { width: 16, .. }) if ty.op() == Op::TypeVector => &[C::AtomicFloat16VectorNV],
            (_, Int { width: 64, .. }) => &[C::Int64Atomics],
            (Op::AtomicFAddEXT, Float { width: 16, .. }) => &[C::AtomicFloat16AddEXT],
            (Op::AtomicFAddEXT, Float { width: 32, .. }) => &[C::AtomicFloat32AddEXT],
            (Op::AtomicFAddEXT, Float { width: 64, .. }) => &[C::AtomicFloat64AddEXT],
            (Op::AtomicFMinEXT | Op::AtomicFMaxEXT, Float { width: 16, .. }) => &[C::AtomicFloat16MinMaxEXT],
            (Op::AtomicFMinEXT | Op::AtomicFMaxEXT, Float { width: 32, .. }) => &[C::AtomicFloat32MinMaxEXT],
            (Op::AtomicFMinEXT | Op::AtomicFMaxEXT, Float { width: 64, .. }) => &[C::AtomicFloat64MinMaxEXT],
            _ => return None,
        };
        self.need("an atomic operation on this type", capability);
        Some(())
    }

    /// Old instructions with operands that only a later version allows.
    fn later_form(&mut self, instruction: Instruction<'_>) -> Option<()> {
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
