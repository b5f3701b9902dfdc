//! `expand-intrinsics`: an intrinsic that the target lacks is written out, at its own type.

mod bits;
mod float;
mod integer;
mod memory;
mod vector;

use irtool_ir::{Align, AttrKind, AttrList, Const, Flags, Intrinsic, Type, Value};

pub(super) use float::FloatFormat;

use super::struct_result;
use crate::emit::{Address, Emit, Old};

/// A call of an intrinsic, which may be only in the middle of an expansion.
pub(crate) struct Call<'a> {
    id: Intrinsic,
    result: Type,
    args: &'a [Value],
    /// The instruction, if there is one.
    old: Option<&'a Old>,
}

/// Gives the value of a call, or `None` if it has a form that is not known.
type Expansion = fn(&Emit<'_>, &Call<'_>) -> Option<Value>;

/// How an intrinsic is written out, where the target lacks it.
pub(crate) fn expansion(id: Intrinsic) -> Option<Expansion> {
    use Intrinsic::*;
    Some(match id {
        Abs | Smin | Smax | Umin | Umax | Scmp | Ucmp => integer::order,
        SaddWithOverflow | UaddWithOverflow | SsubWithOverflow | UsubWithOverflow => integer::with_overflow,
        SmulWithOverflow | UmulWithOverflow => integer::with_overflow,
        SaddSat | UaddSat | SsubSat | UsubSat | SshlSat | UshlSat => integer::saturating,
        Ptrmask => integer::ptrmask,
        Ctlz | Cttz | Ctpop => bits::count,
        Bswap | Bitreverse => bits::reverse,
        Fshl | Fshr => bits::funnel_shift,
        Minimum | Maximum | Minimumnum | Maximumnum => float::extreme,
        IsFpclass => float::class,
        FptosiSat | FptouiSat => float::saturating_conversion,
        Lrint | Llrint | Lround | Llround => float::rounding_conversion,
        Powi | Ldexp => float::with_exponent,
        Frexp | Modf | Sincos => float::two_results,
        VectorReduceAdd | VectorReduceMul | VectorReduceAnd | VectorReduceOr | VectorReduceXor => vector::reduce,
        VectorReduceSmin | VectorReduceSmax | VectorReduceUmin | VectorReduceUmax => vector::reduce,
        VectorReduceFadd | VectorReduceFmul | VectorReduceFmin | VectorReduceFmax => vector::reduce,
        VectorReduceFminimum | VectorReduceFmaximum => vector::reduce,
        VectorReverse | VectorExtract | VectorInsert | Stepvector | GetActiveLaneMask => vector::rearrange,
        VectorInterleave2 | VectorSplice => vector::rearrange,
        VectorDeinterleave2 => vector::deinterleave,
        ExperimentalCttzElts | ExperimentalVectorExtractLastActive => vector::search,
        MaskedLoad | MaskedStore | MaskedGather | MaskedScatter => vector::masked,
        MaskedExpandload | MaskedCompressstore => vector::masked,
        Memset | MemsetInline => memory::fill,
        ExperimentalMemsetPattern => memory::fill_with_pattern,
        Memcpy | MemcpyInline | Memmove => memory::copy,
        // Hints.
        Expect | ExpectWithProbability | Annotation | SsaCopy | ThreadlocalAddress => |_, call| call.arg(0),
        FakeUse | Stackrestore => |e, _| Some(e.nothing()),
        AllowRuntimeCheck | AllowUbsanCheck => |_, _| Some(Const::TRUE.into()),
        Stacksave => |e, call| Some(e.zero(call.result)),
        IsConstant => |e, call| Some(Const::from(e.known(call.arg(0)?).is_some()).into()),
        // The size is not known, which is said as the least or the greatest that it can be.
        Objectsize => |e, call| Some(e.select(call.arg(1)?, e.zero(call.result), e.int(call.result, -1))),
        _ => return None,
    })
}

pub(super) fn rewrite(e: &Emit<'_>, old: &Old) -> Option<Value> {
    let id = e.called_intrinsic(old)?;
    expansion(id)?(e, &Call { id, result: old.ty, args: &old.operands[1..], old: Some(old) })
}

/// The value of an intrinsic whose result has the type of its first argument.
pub(super) fn apply(e: &Emit<'_>, id: Intrinsic, args: &[Value]) -> Value {
    let result = e.ty(args[0]);
    let is_native = e.with(|editor| e.rules.has_intrinsic(editor.function(), id, result, args));
    let expanded =
        expansion(id).filter(|_| !is_native).and_then(|expand| expand(e, &Call { id, result, args, old: None }));
    expanded.unwrap_or_else(|| e.call(id, result, args))
}

impl Call<'_> {
    fn arg(&self, index: usize) -> Option<Value> {
        self.args.get(index).copied()
    }

    fn fast_math(&self) -> Flags {
        self.old.map_or(Flags::empty(), |old| old.flags & Flags::FAST)
    }

    /// The result of a call that gives two values.
    fn pair(&self, e: &Emit<'_>, members: [Value; 2]) -> Option<Value> {
        Some(struct_result(e, self.old?, &members))
    }

    /// An argument as an address, with the alignment that the call gives it.
    fn address(&self, e: &Emit<'_>, index: usize) -> Option<Address> {
        let attributes =
            self.old.and_then(|old| old.op.call_sig()).map_or(AttrList::EMPTY, |sig| sig.info(e.ctx).attributes());
        let align = attributes.param(e.ctx, index).int(e.ctx, AttrKind::Align).and_then(Align::new);
        Some(Address { pointer: self.arg(index)?, align: align.unwrap_or(Align::ONE), flags: Flags::empty() })
    }
}
