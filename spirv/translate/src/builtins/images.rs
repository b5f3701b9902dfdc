//! OpenCL C's image functions.

use irtool_conventions::builtin::{Extent, Image as Function, Texel};
use irtool_ir::views::Call;
use irtool_ir::{Type, Value};
use irtool_spirv::{Dim, Id, ImageOperands, Op, OperandList, Version};

use super::{Arg, arguments, bad_call};
use crate::error::{Error, Result};
use crate::function::FunctionWriter;

/// An image, with what its type says of it.
struct Image {
    id: Id,
    dim: Dim,
    is_arrayed: bool,
    is_multisampled: bool,
}

pub(super) fn lower(t: &mut FunctionWriter<'_>, call: Call<'_>, function: Function) -> Result<Option<Id>> {
    let has_extension = t.settings.allows_version(Version::V1_4);
    let extension = |texel| match texel {
        Texel::Signed if has_extension => ImageOperands::SignExtend,
        Texel::Unsigned if has_extension => ImageOperands::ZeroExtend,
        _ => ImageOperands::None,
    };
    match function {
        Function::Sample(texel) => t.sample_image(call, extension(texel)).map(Some),
        Function::Read(texel) => t.read_image(call, extension(texel)).map(Some),
        Function::Write(texel) => t.write_image(call, extension(texel)).map(|()| None),
        Function::Size(extent) => t.image_size(call, extent).map(Some),
        Function::Query { op, base } => {
            let (ty, image) = (t.ty(call.ty())?, t.image(call)?.id);
            let answer = t.out.emit(op, ty, image);
            if base == 0 {
                return Ok(Some(answer));
            }
            let base = t.out.constant_bits(ty, base.into());
            Ok(Some(t.out.i_add(ty, answer, base)))
        }
    }
}

impl FunctionWriter<'_> {
    /// The image that is a call's first argument.
    fn image(&mut self, call: Call<'_>) -> Result<Image> {
        let id = self.declared_arg(call, 0)?;
        match self.out.definition(self.type_of(id)).map(|ty| (ty.op(), ty.inputs())) {
            Some((Op::TypeImage, &[_, dim, _, arrayed, multisampled, ..])) => {
                Ok(Image { id, dim: Dim(dim), is_arrayed: arrayed != 0, is_multisampled: multisampled != 0 })
            }
            _ => Err(bad_call(call)),
        }
    }

    fn image_operands(&mut self, mask: ImageOperands, values: &[Value]) -> Result<OperandList> {
        let mut list = OperandList::new();
        if mask != ImageOperands::None {
            list.push(mask);
        }
        values.iter().try_for_each(|&value| self.value(value).map(|id| list.push(id)))?;
        Ok(list)
    }

    fn sample_image(&mut self, call: Call<'_>, extension: ImageOperands) -> Result<Id> {
        let [_, sampler, coordinate] = arguments(call)?;
        let (image, sampler) = (self.image(call)?.id, self.sampler_operand(Arg::Value(sampler))?);
        let operands = match call.args()[3..] {
            [] => self.image_operands(ImageOperands::Lod | extension, &[self.ctx.const_zero(Type::FLOAT).into()])?,
            [level] => self.image_operands(ImageOperands::Lod | extension, &[level])?,
            [x, y] => {
                let mut operands = self.image_operands(ImageOperands::Grad | extension, &[])?;
                operands.push((self.gradient(x)?, self.gradient(y)?));
                operands
            }
            _ => return Err(bad_call(call)),
        };
        // Sampling always gives four lanes, of which a depth image uses the first.
        let (ty, texel_type) =
            (self.ty(call.ty())?, self.emit.ty(self.ctx.vector_type(call.ty().scalar(self.ctx), 4))?);
        let (coordinate, sampled_type) =
            (self.value(coordinate)?, self.emit.out.type_sampled_image(self.type_of(image)));
        let sampled = self.out.sampled_image(sampled_type, image, sampler);
        let texel = self.out.emit(Op::ImageSampleExplicitLod, texel_type, (sampled, coordinate, operands));
        Ok(if ty == texel_type { texel } else { self.out.composite_extract(ty, texel, &[0]) })
    }

    /// OpenCL C gives the gradient of a 3D image a fourth lane, which means nothing.
    fn gradient(&mut self, gradient: Value) -> Result<Id> {
        let gradient = self.value(gradient)?;
        let Some((lane, 4)) = self.vector_parts(self.type_of(gradient)) else { return Ok(gradient) };
        let ty = self.out.type_vector(lane, 3);
        Ok(self.out.vector_shuffle(ty, gradient, gradient, &[0, 1, 2]))
    }

    fn read_image(&mut self, call: Call<'_>, extension: ImageOperands) -> Result<Id> {
        let ([_, coordinate], image) = (arguments(call)?, self.image(call)?);
        let operands = match call.args()[2..] {
            [] => self.image_operands(extension, &[])?,
            [sample] if image.is_multisampled => self.image_operands(ImageOperands::Sample | extension, &[sample])?,
            [level] => self.image_operands(ImageOperands::Lod | extension, &[level])?,
            _ => return Err(bad_call(call)),
        };
        let (ty, coordinate) = (self.ty(call.ty())?, self.value(coordinate)?);
        Ok(self.out.emit(Op::ImageRead, ty, (image.id, coordinate, operands)))
    }

    fn write_image(&mut self, call: Call<'_>, extension: ImageOperands) -> Result<()> {
        let (coordinate, texel, operands) = match *call.args() {
            [_, coordinate, texel] => (coordinate, texel, self.image_operands(extension, &[])?),
            [_, coordinate, level, texel] => {
                (coordinate, texel, self.image_operands(ImageOperands::Lod | extension, &[level])?)
            }
            _ => return Err(bad_call(call)),
        };
        let values = (self.image(call)?.id, self.value(coordinate)?, self.value(texel)?);
        self.out.emit_void(Op::ImageWrite, (values, operands));
        Ok(())
    }

    fn image_size(&mut self, call: Call<'_>, extent: Extent) -> Result<Id> {
        let (ty, image) = (self.ty(call.ty())?, self.image(call)?);
        let axes = match image.dim {
            Dim::Dim1D | Dim::Buffer => 1,
            Dim::Dim3D => 3,
            _ => 2,
        };
        let (lane, lanes) = (self.component_of(ty), axes + u32::from(image.is_arrayed));
        let sizes_type = if lanes == 1 { lane } else { self.out.type_vector(lane, lanes) };
        let sizes = if image.dim == Dim::Buffer || image.is_multisampled {
            self.out.image_query_size(sizes_type, image.id)
        } else {
            let level = self.word(0u32);
            self.out.image_query_size_lod(sizes_type, image.id, level)
        };
        Ok(match (extent, self.vector_parts(ty)) {
            (Extent::Axis(0) | Extent::AllAxes, _) if ty == sizes_type => sizes,
            (Extent::Axis(axis), None) if axis < axes => self.out.composite_extract(ty, sizes, &[axis]),
            (Extent::Layers, None) if image.is_arrayed => self.out.composite_extract(ty, sizes, &[axes]),
            (Extent::AllAxes, Some((_, wanted))) if lanes > 1 => {
                let zeros = self.out.constant_null(sizes_type);
                let sources = Vec::from_iter((0..wanted).map(|axis| if axis < axes { axis } else { lanes }));
                self.out.vector_shuffle(ty, sizes, zeros, &sources)
            }
            _ => return Err(Error::new("an image is asked for a size that it does not have")),
        })
    }
}
