//! What image types and their instructions need.

use super::Collector;
use crate::module::NumberType::Int;
use crate::{AccessQualifier, Capability as C, Dim, Id, ImageFormat, ImageOperands, Instruction, Op};

impl Collector<'_> {
    pub(super) fn image_type(&mut self, instruction: Instruction<'_>) -> Option<()> {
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

    pub(super) fn storage_image(&mut self, instruction: Instruction<'_>) -> Option<()> {
        let image = self.input_type(instruction, 0)?;
        if ImageFormat(image.input(6)?) == ImageFormat::Unknown && Dim(image.input(1)?) != Dim::SubpassData {
            match instruction.op() {
                Op::ImageWrite => self.need("writing an image of unknown format", &[C::StorageImageWriteWithoutFormat]),
                _ => self.need("reading an image of unknown format", &[C::StorageImageReadWithoutFormat]),
            }
        }
        Some(())
    }

    pub(super) fn mipmap(&mut self, instruction: Instruction<'_>) -> Option<()> {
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
}
