//! What types need by their widths, lengths and storage classes.

use super::{Collector, HAS_8_BITS, HAS_16_BITS, HAS_BFLOAT, HAS_HALF};
use crate::module::NumberType::{Float, Int};
use crate::{Capability as C, FPEncoding, Id, Instruction, Op, StorageClass};

impl Collector<'_> {
    pub(super) fn scalar_type(&mut self, instruction: Instruction<'_>) -> Option<()> {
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
            Float { encoding: Some(FPEncoding::BFloat16KHR), .. } => traits |= HAS_BFLOAT,
            Float { .. } => {}
        }
        self.add_traits(instruction.result(), traits)
    }

    pub(super) fn composite_type(&mut self, instruction: Instruction<'_>) -> Option<()> {
        if instruction.op() == Op::TypeVector {
            match instruction.input(1)? {
                2..=4 => {}
                8 | 16 if self.is_kernel => self.need("a vector of 8 or 16 components", &[C::Vector16]),
                _ if self.is_kernel => self.need("a vector of this length", &[C::LongVectorEXT, C::VectorAnyINTEL]),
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
        self.add_traits(
            instruction.result(),
            members.iter().fold(0, |traits, &member| traits | self.traits_of(Id::new(member))),
        )
    }

    pub(super) fn pointer_type(&mut self, instruction: Instruction<'_>) -> Option<()> {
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

    pub(super) fn matrix_type(&mut self, instruction: Instruction<'_>) -> Option<()> {
        let capability: &[C] = match self.module.number_type(instruction.input_id(0)?)? {
            Float { encoding: Some(FPEncoding::BFloat16KHR), .. } => &[C::BFloat16CooperativeMatrixKHR],
            Float { width: 8, .. } => &[C::Float8CooperativeMatrixEXT],
            // The encoding of the OCP has no such capability of its own.
            Float { encoding: Some(FPEncoding::Float4E2M1EXT), .. } => {
                self.offer("a cooperative matrix of 4-bit floats", &[C::Float4E2M1CooperativeMatrixINTEL]);
                return Some(());
            }
            Float { width: 4, .. } => &[C::Float4E2M1CooperativeMatrixINTEL],
            Int { width: 4, .. } => &[C::Int4CooperativeMatrixINTEL],
            _ => return None,
        };
        self.need("a cooperative matrix of this component type", capability);
        Some(())
    }
}
