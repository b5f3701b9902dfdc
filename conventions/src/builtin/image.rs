//! OpenCL C's image functions.

use irtool_spirv::Op;

use super::declaration::Declaration;
use super::family::{Family, name_of, value_of};
use super::operation::Operation;
use super::parameter::{ANY, Parameters, SIGNED, UNSIGNED, list};
use crate::mangling::ParamType;

/// What the lanes of a texel are.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Texel {
    /// `float`
    Float,
    /// `half`
    Half,
    /// `int`
    Signed,
    /// `uint`
    Unsigned,
}

/// The part of an image's size that is asked for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Extent {
    /// Its width, height or depth: 0, 1 or 2.
    Axis(u32),
    /// The length of an array of images.
    Layers,
    /// A vector of all axes.
    AllAxes,
}

/// An image function. Its first argument is the image.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Image {
    /// `read_image` without a sampler.
    Read(Texel),
    /// `read_image` with one.
    Sample(Texel),
    /// `write_image`
    Write(Texel),
    /// `get_image_width` and its like.
    Size(Extent),
    /// A query that is one instruction.
    Query {
        /// The instruction.
        op: Op,
        /// What OpenCL C's constants add to SPIR-V's enumerants.
        base: u32,
    },
}

const TEXELS: [(&str, Texel); 4] =
    [("f", Texel::Float), ("h", Texel::Half), ("i", Texel::Signed), ("ui", Texel::Unsigned)];

/// By what follows `get_image_`.
const QUERIES: [(&str, Image); 9] = [
    ("width", Image::Size(Extent::Axis(0))),
    ("height", Image::Size(Extent::Axis(1))),
    ("depth", Image::Size(Extent::Axis(2))),
    ("array_size", Image::Size(Extent::Layers)),
    ("dim", Image::Size(Extent::AllAxes)),
    ("channel_data_type", Image::Query { op: Op::ImageQueryFormat, base: 0x10D0 }),
    ("channel_order", Image::Query { op: Op::ImageQueryOrder, base: 0x10B0 }),
    ("num_mip_levels", Image::Query { op: Op::ImageQueryLevels, base: 0 }),
    ("num_samples", Image::Query { op: Op::ImageQuerySamples, base: 0 }),
];

impl Family for Image {
    fn recognize(declaration: &Declaration<'_>) -> Option<Self> {
        let (ctx, name, first) = (declaration.context(), declaration.opencl_name()?, declaration.params().first()?);
        if !first.is_pointer(ctx) && first.as_target(ctx).is_none() {
            None
        } else if let Some(suffix) = name.strip_prefix("read_image") {
            let has_sampler =
                matches!(declaration.source_types().get(1)?, ParamType::Named(_)) || declaration.is_pointer(1);
            value_of(&TEXELS, suffix).map(if has_sampler { Self::Sample } else { Self::Read })
        } else if let Some(suffix) = name.strip_prefix("write_image") {
            value_of(&TEXELS, suffix).map(Self::Write)
        } else {
            value_of(&QUERIES, name.strip_prefix("get_image_")?)
        }
    }

    fn rows() -> Vec<Self> {
        let accesses =
            TEXELS.iter().flat_map(|&(_, texel)| [Self::Read(texel), Self::Sample(texel), Self::Write(texel)]);
        accesses.chain(QUERIES.map(|row| row.1)).collect()
    }

    fn name(&self, _: &[ParamType], _: &ParamType) -> Option<String> {
        Some(match *self {
            Self::Read(texel) | Self::Sample(texel) => format!("read_image{}", name_of(&TEXELS, texel)?),
            Self::Write(texel) => format!("write_image{}", name_of(&TEXELS, texel)?),
            query => format!("get_image_{}", name_of(&QUERIES, query)?),
        })
    }

    fn operation(&self) -> Operation {
        Operation::Core(match *self {
            Self::Read(_) => Op::ImageRead,
            Self::Sample(_) => Op::ImageSampleExplicitLod,
            Self::Write(_) => Op::ImageWrite,
            Self::Size(_) => Op::ImageQuerySizeLod,
            Self::Query { op, .. } => op,
        })
    }

    fn parameters(&self, count: usize) -> Parameters {
        match self {
            // The texel comes last, after any level of detail.
            Self::Write(Texel::Unsigned) => list(&[ANY, SIGNED, SIGNED][..count.clamp(3, 4) - 1], UNSIGNED),
            _ => list(&[ANY], SIGNED),
        }
    }
}
