//! OpenCL C's image functions.

use irtool_ir::views::Call;
use irtool_ir::{Type, Value};
use irtool_spirv::{Dim, Id, ImageOperands, Op, OperandList, Version};

use super::{Arg, Declaration, Lowering, arguments, bad_call, lowering};
use crate::error::{Error, Result};
use crate::function::FunctionWriter;

/// The queries that are one instruction, and what OpenCL C's constants add to SPIR-V's enumerants.
const QUERIES: [(&str, Op, u64); 4] = [
    ("channel_data_type", Op::ImageQueryFormat, 0x10D0),
    ("channel_order", Op::ImageQueryOrder, 0x10B0),
    ("num_mip_levels", Op::ImageQueryLevels, 0),
    ("num_samples", Op::ImageQuerySamples, 0),
];

/// The part of an image's size that is asked for.
#[derive(Clone, Copy)]
enum Extent {
    Axis(u32),
    Layers,
    AllAxes,
}

/// An image, with what its type says of it.
struct Image {
    id: Id,
    dim: Dim,
    is_arrayed: bool,
    is_multisampled: bool,
}

pub(super) fn recognise(declaration: &Declaration<'_>) -> Option<Lowering> {
    let name = declaration.opencl_name()?;
    let first = *declaration.params.first()?;
    if !first.is_pointer(declaration.ctx) && first.as_target(declaration.ctx).is_none() {
        return None;
    }
    let extension = |suffix: &str| match suffix {
        "f" | "h" => Some(ImageOperands::None),
        "i" | "ui" if !declaration.settings.allows_version(Version::V1_4) => Some(ImageOperands::None),
        "i" => Some(ImageOperands::SignExtend),
        "ui" => Some(ImageOperands::ZeroExtend),
        _ => None,
    };
    if let Some(extension) = name.strip_prefix("read_image").and_then(extension) {
        let second = declaration.mangled?.get(1)?;
        return match matches!(second, irtool_ir::mangling::ParamType::Named(_)) || declaration.is_pointer(1) {
            true => lowering(move |t, call| t.sample_image(call, extension).map(Some)),
            false => lowering(move |t, call| t.read_image(call, extension).map(Some)),
        };
    } else if let Some(extension) = name.strip_prefix("write_image").and_then(extension) {
        return lowering(move |t, call| t.write_image(call, extension).map(|()| None));
    }
    let extent = match name.strip_prefix("get_image_")? {
        "width" => Extent::Axis(0),
        "height" => Extent::Axis(1),
        "depth" => Extent::Axis(2),
        "array_size" => Extent::Layers,
        "dim" => Extent::AllAxes,
        query => return QUERIES.iter().find(|row| row.0 == query).and_then(|&(_, op, base)| image_query(op, base)),
    };
    lowering(move |t, call| t.image_size(call, extent).map(Some))
}

fn image_query(op: Op, base: u64) -> Option<Lowering> {
    lowering(move |t, call| {
        let (ty, image) = (t.ty(call.ty())?, t.image(call)?.id);
        let answer = t.out.emit(op, ty, image);
        if base == 0 {
            return Ok(Some(answer));
        }
        let base = t.out.constant_bits(ty, base);
        Ok(Some(t.out.i_add(ty, answer, base)))
    })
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
