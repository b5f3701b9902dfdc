//! SPIR-V-friendly IR: `__spirv_OpName` and `__spirv_ocl_name`, which the grammar gives their meaning.

use irtool_spirv::Op;
use irtool_spirv::ext::opencl::Op as Std;

use super::convert::{Postfixes, is_from_unsigned};
use super::declaration::Declaration;
use super::family::{Family, Spelling, name_of, type_name, value_of};
use super::math;
use super::operation::Operation;
use super::parameter::{ANY, Access, Parameters, SIGNED, UNSIGNED, list};
use crate::address_space::AddressSpace;
use crate::mangling::ParamType;

/// An instruction of `OpenCL.std`, called with its operands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Extended {
    /// The instruction.
    pub op: Std,
    /// Its decorations.
    pub postfixes: Postfixes,
}

impl Family for Extended {
    fn recognize(declaration: &Declaration<'_>) -> Option<Self> {
        let name = declaration.spirv_name()?.strip_prefix("ocl_")?;
        // The result type follows one underscore or two.
        let (name, rest) = name.split_once("_R").or(name.split_once("__")).unwrap_or((name, ""));
        Some(Self { op: Std::from_name(name.trim_end_matches('_'))?, postfixes: Postfixes::of(rest.split('_')) })
    }

    fn rows() -> Vec<Self> {
        math::instructions().map(|op| Self { op, postfixes: Postfixes::default() }).collect()
    }

    fn name(&self, _: &[ParamType], result: &ParamType) -> Option<String> {
        let name = self.op.entry()?.name();
        // Postfixes can only follow a result type.
        Some(match math::is_vector_load(self.op) || self.postfixes != Postfixes::default() {
            true => format!("__spirv_ocl_{name}_R{}{}", type_name(result, false)?, self.postfixes),
            false => format!("__spirv_ocl_{name}"),
        })
    }

    fn operation(&self) -> Operation {
        Operation::Extended(self.op)
    }

    fn parameters(&self, _: usize) -> Parameters {
        math::parameters(self.op)
    }

    fn spelling(&self) -> Spelling {
        Spelling::Spirv
    }
}

const DESTINATIONS: [(&str, AddressSpace); 3] =
    [("ToGlobal", AddressSpace::Global), ("ToLocal", AddressSpace::Local), ("ToPrivate", AddressSpace::Private)];

/// A core instruction, called with its operands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Instruction {
    /// The instruction.
    pub op: Op,
    /// Its decorations.
    pub postfixes: Postfixes,
    /// Whether the texel that it reads or writes is of unsigned integers.
    pub has_unsigned_texel: bool,
    /// The space that its name says that it casts a generic pointer to.
    pub destination: Option<AddressSpace>,
    /// Whether the pipe that it makes is for writing.
    pub makes_write_pipe: bool,
}

impl Instruction {
    /// The instruction with no postfix. `None` for one that shapes the module, which no call can stand for.
    pub fn new(op: Op) -> Option<Self> {
        let entry = op.entry()?;
        let shapes_module = op.0 <= Op::TypeForwardPointer.0 && op != Op::Undef
            || (Op::Function.0..=Op::Variable.0).contains(&op.0)
            || (Op::Decorate.0..=Op::GroupMemberDecorate.0).contains(&op.0)
            || (Op::Phi.0..=Op::Label.0).contains(&op.0)
            || entry.has_result() && !entry.has_result_type();
        let postfixes = Postfixes::default();
        (!shapes_module && (!op.is_terminator() || op == Op::AbortKHR)).then_some(Self {
            op,
            postfixes,
            has_unsigned_texel: false,
            destination: None,
            makes_write_pipe: false,
        })
    }

    /// Whether the type in its name is unsigned, if the name has one. It does where the operands do not decide it.
    fn result_in_name(self) -> Option<bool> {
        use Op as O;
        Some(match self.op {
            O::ConvertFToU | O::UConvert | O::SatConvertSToU | O::UDot | O::UDotAccSat => true,
            O::SubgroupBlockReadINTEL | O::SubgroupImageBlockReadINTEL | O::SubgroupImageMediaBlockReadINTEL => false,
            O::ConvertFToS | O::ConvertSToF | O::ConvertUToF | O::SConvert | O::FConvert | O::SatConvertUToS => false,
            O::SDot | O::SUDot | O::SDotAccSat | O::SUDotAccSat => false,
            O::ImageQuerySize | O::ImageQuerySizeLod | O::ReadClockKHR => false,
            O::ImageRead | O::ImageSampleExplicitLod => self.has_unsigned_texel,
            _ => return None,
        })
    }
}

fn is_between(op: Op, first: Op, last: Op) -> bool {
    (first.0..=last.0).contains(&op.0)
}

impl Family for Instruction {
    fn recognize(declaration: &Declaration<'_>) -> Option<Self> {
        // Overloads that are not mangled are told apart by a number.
        let name = declaration.spirv_name()?.split('.').next()?;
        let (name, rest) = name.split_once('_').unwrap_or((name, ""));
        let Self { op, .. } = Self::new(Op::from_name(name)?)?;
        Some(Self {
            op,
            postfixes: Postfixes::of(rest.split('_').filter(|word| !word.starts_with('R'))),
            has_unsigned_texel: match op {
                Op::ImageWrite => declaration.is_unsigned(2),
                Op::ImageRead | Op::ImageSampleExplicitLod => rest.starts_with("Ru"),
                _ => false,
            },
            destination: value_of(&DESTINATIONS, rest),
            makes_write_pipe: rest.starts_with("write"),
        })
    }

    fn rows() -> Vec<Self> {
        let plain = Op::table().entries().iter().filter_map(|entry| Self::new(Op(entry.value() as u16)));
        let forms = |row: Self| match row.op {
            Op::GenericCastToPtr | Op::GenericCastToPtrExplicit => {
                DESTINATIONS.map(|(_, space)| Self { destination: Some(space), ..row }).to_vec()
            }
            Op::ImageRead | Op::ImageSampleExplicitLod | Op::ImageWrite => {
                vec![row, Self { has_unsigned_texel: true, ..row }]
            }
            Op::CreatePipeFromPipeStorage => vec![row, Self { makes_write_pipe: true, ..row }],
            _ => vec![row],
        };
        plain.flat_map(forms).collect()
    }

    fn name(&self, _: &[ParamType], result: &ParamType) -> Option<String> {
        let mut name = format!("__spirv_{}", self.op.entry()?.name());
        if let Some(is_unsigned) = self.result_in_name() {
            name = name + "_R" + &type_name(result, is_unsigned)?;
        } else if let Some(space) = self.destination {
            name = name + "_" + name_of(&DESTINATIONS, space)?;
        } else if self.op == Op::CreatePipeFromPipeStorage {
            name += if self.makes_write_pipe { "_write" } else { "_read" };
        }
        Some(name + &self.postfixes.to_string())
    }

    fn operation(&self) -> Operation {
        Operation::Core(self.op)
    }

    fn parameters(&self, _: usize) -> Parameters {
        use Op as O;
        let (read, updated) = (ANY.accessed(Access::Read), ANY.accessed(Access::ReadWrite));
        match self.op {
            op if is_from_unsigned(op) => list(&[], UNSIGNED),
            O::Load | O::AtomicLoad => list(&[read], ANY),
            O::Store | O::AtomicStore | O::AtomicFlagClear => list(&[ANY.output()], ANY),
            O::CopyMemory | O::CopyMemorySized => list(&[ANY.output(), read], ANY),
            O::AtomicUMin | O::AtomicUMax => list(&[UNSIGNED.accessed(Access::ReadWrite), ANY, ANY], UNSIGNED),
            _ if self.operation().is_atomic() => list(&[updated], ANY),
            O::GroupUMin | O::GroupUMax | O::GroupNonUniformUMin | O::GroupNonUniformUMax => list(&[ANY; 2], UNSIGNED),
            O::GroupNonUniformBroadcast | O::GroupNonUniformBallotBitCount => list(&[ANY; 2], UNSIGNED),
            op if is_between(op, O::GroupNonUniformShuffle, O::GroupNonUniformShuffleDown) => list(&[ANY; 2], UNSIGNED),
            op if is_between(op, O::GroupNonUniformInverseBallot, O::GroupNonUniformBallotFindMSB) => {
                list(&[ANY], UNSIGNED)
            }
            op if is_between(op, O::GroupNonUniformIAdd, O::GroupNonUniformLogicalXor) => list(&[ANY; 3], UNSIGNED),
            O::GroupNonUniformRotateKHR => list(&[ANY; 3], UNSIGNED),
            O::SubgroupShuffleINTEL | O::SubgroupShuffleXorINTEL | O::BitFieldSExtract => list(&[ANY], UNSIGNED),
            O::SubgroupShuffleDownINTEL | O::SubgroupShuffleUpINTEL | O::BitFieldInsert => list(&[ANY; 2], UNSIGNED),
            O::SubgroupImageBlockWriteINTEL => list(&[ANY; 2], UNSIGNED),
            O::UDot | O::UDotAccSat | O::BitFieldUExtract => list(&[], UNSIGNED),
            O::SUDot | O::SUDotAccSat => list(&[SIGNED, UNSIGNED], ANY),
            O::ImageWrite => list(&[ANY, ANY, if self.has_unsigned_texel { UNSIGNED } else { SIGNED }], ANY),
            O::GroupAsyncCopy => list(&[ANY, ANY.output(), read], ANY),
            O::SubgroupBlockReadINTEL => list(&[UNSIGNED.input()], ANY),
            O::SubgroupBlockWriteINTEL => list(&[UNSIGNED.output()], UNSIGNED),
            O::ReadPipe | O::ReadPipeBlockingINTEL => list(&[ANY, ANY.output().generic_only()], ANY),
            O::WritePipe | O::WritePipeBlockingINTEL => list(&[ANY, read.generic_only()], ANY),
            O::ReservedReadPipe => list(&[ANY, ANY, ANY, ANY.output().generic_only()], ANY),
            O::ReservedWritePipe => list(&[ANY, ANY, ANY, read.generic_only()], ANY),
            O::EnqueueMarker => list(&[ANY, UNSIGNED], updated.generic_only()),
            op if is_between(op, O::EnqueueKernel, O::GetKernelPreferredWorkGroupSizeMultiple) => {
                list(&[], updated.generic_only())
            }
            O::GetKernelLocalSizeForSubgroupCount | O::GetKernelMaxNumSubgroups => list(&[], updated.generic_only()),
            _ if self.operation().other_memory() == Access::ReadWrite => list(&[], updated),
            // Numbers and structs may be passed in memory.
            _ => list(&[], read),
        }
    }

    fn spelling(&self) -> Spelling {
        Spelling::Spirv
    }
}
