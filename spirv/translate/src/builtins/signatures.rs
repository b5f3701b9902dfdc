//! The types that a `__spirv_` function must be declared with, which the grammar does not give.
//!
//! A signature is the result, a colon and the leading parameters, each one letter:
//!
//! | Letter | Type |
//! |---|---|
//! | `i`, `f` | an integer, a float |
//! | `I`, `F`, `N` | integers, floats or either, in as many lanes as the result has |
//! | `j`, `g`, `n` | the same in any number of lanes |
//! | `p`, `v` | a pointer, a vector |
//! | `h` | an image or another handle, which older compilers write as a pointer |
//! | `=`, `^` | the type of the result, or of the parameter before |
//! | `~` | the type of the result or of its lanes |
//! | `_` | any |
//!
//! A `bool` counts as an integer, since compilers declare one as either, and a cooperative matrix as its component.

use irtool_conventions::builtin::Declaration;
use irtool_ir::{AttrKind, Context, Type};
use irtool_spirv::Op;
use irtool_spirv::ext::opencl::Op as Std;

use crate::opencl::handles;

/// The first and the last of a run of opcodes, and their signature.
const INSTRUCTIONS: &[(Op, Op, &str)] = &[
    (Op::Load, Op::Load, "_:p"),
    (Op::Store, Op::Store, "_:p"),
    (Op::CopyMemory, Op::CopyMemory, "_:pp"),
    (Op::CopyMemorySized, Op::CopyMemorySized, "_:ppi"),
    (Op::AccessChain, Op::PtrAccessChain, "p:p"),
    (Op::GenericPtrMemSemantics, Op::GenericPtrMemSemantics, "i:p"),
    (Op::VectorExtractDynamic, Op::VectorExtractDynamic, "_:_i"),
    (Op::VectorInsertDynamic, Op::VectorInsertDynamic, "_:=_i"),
    (Op::VectorShuffle, Op::VectorShuffle, "v:vv"),
    (Op::CopyObject, Op::CopyObject, "_:="),
    (Op::SampledImage, Op::SampledImage, "h:h"),
    (Op::ImageSampleImplicitLod, Op::ImageRead, "n:hn"),
    (Op::ImageWrite, Op::ImageWrite, "_:hnn"),
    (Op::Image, Op::Image, "h:h"),
    (Op::ImageQueryFormat, Op::ImageQuerySize, "j:h"),
    (Op::ImageQueryLevels, Op::ImageQuerySamples, "i:h"),
    (Op::ConvertFToU, Op::ConvertFToS, "I:F"),
    (Op::ConvertSToF, Op::ConvertUToF, "F:I"),
    (Op::UConvert, Op::SConvert, "I:I"),
    (Op::FConvert, Op::QuantizeToF16, "F:F"),
    (Op::ConvertPtrToU, Op::ConvertPtrToU, "i:p"),
    (Op::SatConvertSToU, Op::SatConvertUToS, "I:I"),
    (Op::ConvertUToPtr, Op::ConvertUToPtr, "p:i"),
    (Op::PtrCastToGeneric, Op::GenericCastToPtrExplicit, "p:p"),
    (Op::SNegate, Op::SNegate, "I:="),
    (Op::FNegate, Op::FNegate, "F:="),
    (Op::IAdd, Op::IAdd, "I:=="),
    (Op::FAdd, Op::FAdd, "F:=="),
    (Op::ISub, Op::ISub, "I:=="),
    (Op::FSub, Op::FSub, "F:=="),
    (Op::IMul, Op::IMul, "I:=="),
    (Op::FMul, Op::FMul, "F:=="),
    (Op::UDiv, Op::SDiv, "I:=="),
    (Op::FDiv, Op::FDiv, "F:=="),
    (Op::UMod, Op::SMod, "I:=="),
    (Op::FRem, Op::FMod, "F:=="),
    (Op::VectorTimesScalar, Op::VectorTimesScalar, "F:=f"),
    (Op::Dot, Op::Dot, "f:g^"),
    (Op::IAddCarry, Op::SMulExtended, "_:j^"),
    (Op::Any, Op::All, "i:j"),
    (Op::IsNan, Op::SignBitSet, "I:F"),
    (Op::LessOrGreater, Op::Unordered, "I:F^"),
    (Op::LogicalEqual, Op::LogicalNot, "I:II"),
    (Op::Select, Op::Select, "_:j=="),
    (Op::IEqual, Op::SLessThanEqual, "I:I^"),
    (Op::FOrdEqual, Op::FUnordGreaterThanEqual, "I:F^"),
    (Op::ShiftRightLogical, Op::ShiftLeftLogical, "I:=I"),
    (Op::BitwiseOr, Op::Not, "I:=="),
    (Op::BitFieldInsert, Op::BitFieldInsert, "I:==ii"),
    (Op::BitFieldSExtract, Op::BitReverse, "I:=ii"),
    (Op::BitCount, Op::BitCount, "I:I"),
    (Op::ControlBarrier, Op::MemoryBarrier, "_:iii"),
    (Op::AtomicLoad, Op::AtomicExchange, "_:pii_"),
    (Op::AtomicCompareExchange, Op::AtomicCompareExchangeWeak, "i:piii=="),
    (Op::AtomicIIncrement, Op::AtomicXor, "i:pii="),
    (Op::AtomicFMinEXT, Op::AtomicFMaxEXT, "F:pii="),
    (Op::AtomicFAddEXT, Op::AtomicFAddEXT, "F:pii="),
    (Op::GroupAll, Op::GroupAny, "i:ii"),
    (Op::GroupBroadcast, Op::GroupBroadcast, "_:i=j"),
    (Op::GroupIAdd, Op::GroupIAdd, "I:ii="),
    (Op::GroupFAdd, Op::GroupFMin, "F:ii="),
    (Op::GroupUMin, Op::GroupSMin, "I:ii="),
    (Op::GroupFMax, Op::GroupFMax, "F:ii="),
    (Op::GroupUMax, Op::GroupSMax, "I:ii="),
    (Op::GroupNonUniformBroadcast, Op::GroupNonUniformBroadcastFirst, "_:i=i"),
    (Op::GroupNonUniformShuffle, Op::GroupNonUniformShuffleDown, "_:i=i"),
    (Op::PtrEqual, Op::PtrDiff, "i:pp"),
];

/// The same for `OpenCL.std`. The first row that has an instruction counts.
const OPENCL: &[(Std, Std, &str)] = &[
    (Std::fract, Std::frexp, "F:=p"),
    (Std::modf, Std::modf, "F:=p"),
    (Std::sincos, Std::sincos, "F:=p"),
    (Std::lgamma_r, Std::lgamma_r, "F:=p"),
    (Std::remquo, Std::remquo, "F:==p"),
    (Std::ilogb, Std::ilogb, "I:F"),
    (Std::ldexp, Std::ldexp, "F:=j"),
    (Std::pown, Std::pown, "F:=j"),
    (Std::rootn, Std::rootn, "F:=j"),
    (Std::nan, Std::nan, "F:I"),
    (Std::distance, Std::length, "f:g^"),
    (Std::fast_distance, Std::fast_length, "f:g^"),
    (Std::acos, Std::fast_normalize, "F:~~~"),
    (Std::u_upsample, Std::s_upsample, "I:I^"),
    (Std::s_abs, Std::u_mul24, "I:~~~"),
    (Std::vloadn, Std::vloadn, "v:ip"),
    (Std::vstoren, Std::vstoren, "_:vip"),
    (Std::shuffle, Std::shuffle2, "v:vv"),
    (Std::printf, Std::printf, "i:p"),
    (Std::bitselect, Std::bitselect, "N:==="),
    (Std::select, Std::select, "N:==I"),
    (Std::u_abs, Std::u_mad_hi, "I:~~~"),
];

/// Whether a declaration has types that an instruction takes, as far as the table knows.
pub(super) fn suits_instruction(declaration: &Declaration<'_>, op: Op) -> bool {
    let (ctx, result) = (declaration.context(), declaration.result());
    let signature = match (op, declaration.params()) {
        (Op::Bitcast, &[from]) if !from.is_pointer(ctx) && !result.is_pointer(ctx) => {
            return result == Type::VOID || bits(ctx, from) == bits(ctx, result);
        }
        (Op::AtomicExchange, _) => Some("_:pii="),
        // Their names say whether they work on integers or on floats.
        _ if (Op::GroupNonUniformIAdd.0..=Op::GroupNonUniformBitwiseXor.0).contains(&op.0) => {
            let is_of_floats = op.entry().is_some_and(|entry| entry.name().starts_with("GroupNonUniformF"));
            Some(if is_of_floats { "F:ii=i" } else { "I:ii=i" })
        }
        _ => INSTRUCTIONS.iter().find(|row| (row.0.0..=row.1.0).contains(&op.0)).map(|row| row.2),
    };
    signature.is_none_or(|signature| suits(declaration, signature))
}

/// As [`suits_instruction`], for an instruction of `OpenCL.std`.
pub(super) fn suits_opencl(declaration: &Declaration<'_>, op: Std) -> bool {
    OPENCL.iter().find(|row| (row.0.0..=row.1.0).contains(&op.0)).is_none_or(|row| suits(declaration, row.2))
}

fn suits(declaration: &Declaration<'_>, signature: &str) -> bool {
    let (ctx, params, result) = (declaration.context(), declaration.params(), declaration.result());
    // The types of what is passed in memory are not those of the parameters.
    let is_in_memory = |index| {
        let attributes = declaration.global().attributes().param(ctx, index);
        attributes.has(ctx, AttrKind::StructRet) || attributes.has(ctx, AttrKind::ByVal)
    };
    if (0..params.len()).any(is_in_memory) {
        return true;
    }
    let types = || std::iter::once(result).chain(params.iter().copied());
    let is_same = |a: Type, b: Type| a == b || a.is_pointer(ctx) && b.is_pointer(ctx);
    let fits = |((letter, ty), before): ((char, Type), Type)| {
        let (lane, lanes) = component(ctx, ty);
        let has_lanes = match letter {
            'i' | 'f' => lanes.is_none(),
            'I' | 'F' | 'N' => lanes == component(ctx, result).1,
            _ => true,
        };
        has_lanes
            && match letter {
                'i' | 'I' | 'j' => lane.is_int(ctx),
                'f' | 'F' | 'g' => lane.is_float(),
                'N' | 'n' => lane.is_int(ctx) || lane.is_float(),
                'p' => ty.is_pointer(ctx),
                'v' => lanes.is_some(),
                'h' => ty.is_pointer(ctx) || ty.as_target(ctx).is_some(),
                '=' => is_same(ty, result),
                '~' => ty == result || ty == result.scalar(ctx),
                '^' => is_same(ty, before),
                _ => true,
            }
    };
    let letters = signature.chars().filter(|&letter| letter != ':');
    letters.zip(types()).zip(std::iter::once(result).chain(types())).all(fits)
}

/// The lane of a vector or the component of a cooperative matrix, and a vector's length.
fn component(ctx: &Context, ty: Type) -> (Type, Option<u32>) {
    let handle = ty.pointee(ctx).and_then(|pointee| handles::of_struct(ctx, pointee)).unwrap_or(ty);
    let matrix = handle.as_target(ctx).filter(|target| target.name().text(ctx).ends_with(b"MatrixKHR"));
    (matrix.and_then(|matrix| matrix.types().first().copied()).unwrap_or(ty.scalar(ctx)), ty.lanes(ctx))
}

fn bits(ctx: &Context, ty: Type) -> Option<u64> {
    let (lane, lanes) = component(ctx, ty);
    Some(lane.size_in_bits(ctx)? * u64::from(lanes.unwrap_or(1)))
}
