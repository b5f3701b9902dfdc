//! The functions of `cl_intel_subgroups`, `cl_intel_media_block_io` and `cl_intel_bfloat16_conversions`.

use irtool_spirv::{Op, Scope};

use super::declaration::Declaration;
use super::family::{Family, lanes_in_name, name_of};
use super::operation::Operation;
use super::parameter::{ANY, Parameters, SIGNED, UNSIGNED, list, with_sign};
use crate::mangling::{ParamType, Primitive};

const PREFIX: &str = "intel_sub_group_";

/// What follows the prefix, the number of arguments, and the instruction. The type of a block follows its name.
const TRANSFERS: [(&str, usize, Op); 10] = [
    ("shuffle", 2, Op::SubgroupShuffleINTEL),
    ("shuffle_xor", 2, Op::SubgroupShuffleXorINTEL),
    ("shuffle_down", 3, Op::SubgroupShuffleDownINTEL),
    ("shuffle_up", 3, Op::SubgroupShuffleUpINTEL),
    ("block_read", 1, Op::SubgroupBlockReadINTEL),
    ("block_read", 2, Op::SubgroupImageBlockReadINTEL),
    ("block_write", 2, Op::SubgroupBlockWriteINTEL),
    ("block_write", 3, Op::SubgroupImageBlockWriteINTEL),
    ("media_block_read", 4, Op::SubgroupImageMediaBlockReadINTEL),
    ("media_block_write", 5, Op::SubgroupImageMediaBlockWriteINTEL),
];

const ELEMENTS: [(&str, Primitive); 4] =
    [("_uc", Primitive::UChar), ("_us", Primitive::UShort), ("_ui", Primitive::UInt), ("_ul", Primitive::ULong)];

/// A shuffle within a sub-group, or a read or a write of a block by one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Transfer {
    /// Its instruction.
    pub op: Op,
}

impl Transfer {
    /// Whether the image is its last argument. The instruction has it first, and the others in the same order.
    pub fn is_image_last(self) -> bool {
        matches!(self.op, Op::SubgroupImageMediaBlockReadINTEL | Op::SubgroupImageMediaBlockWriteINTEL)
    }
}

impl Family for Transfer {
    fn recognize(declaration: &Declaration<'_>) -> Option<Self> {
        let name = declaration.opencl_name()?.strip_prefix(PREFIX)?;
        let is_named = |stem: &str| if stem.contains("block") { name.starts_with(stem) } else { name == stem };
        TRANSFERS
            .iter()
            .find(|row| row.1 == declaration.params().len() && is_named(row.0))
            .map(|row| Self { op: row.2 })
    }

    fn rows() -> Vec<Self> {
        TRANSFERS.map(|row| Self { op: row.2 }).to_vec()
    }

    fn name(&self, args: &[ParamType], result: &ParamType) -> Option<String> {
        let stem = TRANSFERS.iter().find(|row| row.2 == self.op)?.0;
        let block = match stem {
            "block_write" => args.last()?,
            "media_block_write" => args.get(1)?,
            "block_read" | "media_block_read" => result,
            _ => return Some(format!("{PREFIX}{stem}")),
        };
        let element = match with_sign(block.primitive()?, true) {
            // The first extension had only `uint`, and no suffix for it.
            Primitive::UInt if !self.is_image_last() => "",
            element => name_of(&ELEMENTS, element)?,
        };
        Some(format!("{PREFIX}{stem}{element}{}", lanes_in_name(block)))
    }

    fn operation(&self) -> Operation {
        Operation::Core(self.op)
    }

    fn parameters(&self, _: usize) -> Parameters {
        match self.op {
            Op::SubgroupShuffleINTEL | Op::SubgroupShuffleXorINTEL => list(&[ANY], UNSIGNED),
            Op::SubgroupShuffleDownINTEL | Op::SubgroupShuffleUpINTEL => list(&[ANY, ANY], UNSIGNED),
            Op::SubgroupBlockReadINTEL => list(&[], UNSIGNED.input()),
            Op::SubgroupBlockWriteINTEL => list(&[UNSIGNED.output()], UNSIGNED),
            Op::SubgroupImageBlockWriteINTEL => list(&[ANY, SIGNED], UNSIGNED),
            Op::SubgroupImageMediaBlockWriteINTEL => list(&[SIGNED, UNSIGNED], SIGNED),
            _ => list(&[], SIGNED),
        }
    }

    fn group(&self) -> Option<Scope> {
        Some(Scope::Subgroup)
    }
}

/// Each instruction, and what comes before each of the two numbers of lanes in its function's name.
const BFLOAT16: [(Op, &str, &str); 2] = [
    (Op::ConvertFToBF16INTEL, "intel_convert_bfloat16", "_as_ushort"),
    (Op::ConvertBF16ToFINTEL, "intel_convert_as_bfloat16", "_float"),
];

/// A conversion between `float` and the bits of a bfloat16 in a `ushort`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Bfloat16Conversion {
    /// Its instruction.
    pub op: Op,
    /// The number of lanes in its name, which is 1 for a scalar.
    pub lanes: u32,
}

impl Family for Bfloat16Conversion {
    fn recognize(declaration: &Declaration<'_>) -> Option<Self> {
        let name = declaration.opencl_name()?;
        let (op, lanes) =
            BFLOAT16.iter().find_map(|row| Some((row.0, name.strip_prefix(row.1)?.split_once(row.2)?.1)))?;
        Some(Self { op, lanes: if lanes.is_empty() { 1 } else { lanes.parse().ok()? } })
    }

    fn rows() -> Vec<Self> {
        BFLOAT16.iter().flat_map(|row| [1, 2, 3, 4, 8, 16].map(|lanes| Self { op: row.0, lanes })).collect()
    }

    fn name(&self, _: &[ParamType], _: &ParamType) -> Option<String> {
        let (_, first, second) = BFLOAT16.iter().find(|row| row.0 == self.op)?;
        let lanes = if self.lanes == 1 { String::new() } else { self.lanes.to_string() };
        Some(format!("{first}{lanes}{second}{lanes}"))
    }

    fn operation(&self) -> Operation {
        Operation::Core(self.op)
    }

    fn parameters(&self, _: usize) -> Parameters {
        list(&[], UNSIGNED)
    }
}
