//! Which signatures are legal, and which intrinsics the target has.

use irtool_conventions::builtin::Declaration;
use irtool_conventions::is_kernel;
use irtool_ir::{AttrKind, AttrList, AttrSet, CallSig, Context, Function, Global, Inst, Intrinsic, Type, Value};

use super::Rules;
use crate::Feature;
use crate::step::Steps;

/// The longest `memset` of a constant that the target takes, as a copy from a constant.
const MAX_CONSTANT_FILL: u64 = 256;

/// Whether a function is an intrinsic or may be a builtin, whose signature is not the module's to change.
pub(crate) fn is_builtin(ctx: &Context, function: &Global) -> bool {
    Declaration::is_reserved(ctx, function)
}

/// The attribute that gives the type behind a pointer parameter, and that type.
pub(crate) fn pointee_attribute(ctx: &Context, set: AttrSet) -> Option<(AttrKind, Type)> {
    [AttrKind::ByVal, AttrKind::StructRet, AttrKind::ByRef]
        .into_iter()
        .find_map(|kind| Some((kind, set.ty(ctx, kind)?)))
}

/// Whether the target has an intrinsic that treats each lane of a vector alone.
pub(crate) fn is_elementwise(id: Intrinsic) -> bool {
    use Intrinsic::*;
    matches!(id, Abs | Smin | Smax | Umin | Umax | Ctlz | Cttz | Ctpop | Bitreverse)
        || matches!(id, SaddSat | UaddSat | SsubSat | UsubSat | FptosiSat | FptouiSat)
        || matches!(id, Fabs | Copysign | Canonicalize | Minnum | Maxnum | Sqrt | Fma | Fmuladd | Pow | Powi | Ldexp)
        || matches!(id, Floor | Ceil | Trunc | Rint | Nearbyint | Round | Roundeven)
        || matches!(id, Sin | Cos | Tan | Asin | Acos | Atan | Atan2 | Sinh | Cosh | Tanh)
        || matches!(id, Exp | Exp2 | Exp10 | Log | Log2 | Log10)
}

impl Rules {
    /// [`Steps::SIGNATURES`], if a function cannot have this type and these attributes.
    pub(crate) fn of_signature(&self, ctx: &Context, ty: Type, attributes: AttrList) -> Steps {
        let values: Steps = ty.children(ctx).iter().map(|&ty| self.of_type(ctx, ty)).collect();
        let pointees = attributes.params(ctx).iter().filter_map(|&set| pointee_attribute(ctx, set));
        let pointees: Steps = pointees.map(|(_, ty)| self.of_memory(ctx, ty, Steps::SIGNATURES)).collect();
        pointees | values & Steps::TOO_LARGE | Steps::SIGNATURES.when(!values.is_empty())
    }

    /// [`Steps::SIGNATURES`], if a function is a kernel with a parameter that OpenCL does not allow it.
    #[inline]
    pub(super) fn of_kernel(&self, ctx: &Context, function: &Global) -> Steps {
        if !is_kernel(ctx, function) {
            return Steps::empty();
        }
        let params =
            function.value_type().children(ctx).iter().skip(1).filter(|&&ty| !self.is_kernel_parameter(ctx, ty));
        params.map(|&ty| Steps::SIGNATURES | self.of_memory(ctx, ty, Steps::empty())).collect()
    }

    pub(super) fn of_call(&self, function: Function<'_>, inst: Inst, sig: CallSig) -> Steps {
        let ctx = function.context();
        let Some((callee, args)) = function.operands(inst).split_first() else { return Steps::empty() };
        let callee = callee.as_const().and_then(|callee| callee.as_global(ctx)).map(|id| &function.globals()[id]);
        let intrinsic = callee.and_then(Global::intrinsic);
        // A constrained call ends in metadata.
        if intrinsic == Some(Intrinsic::Sqrt) || args.last().is_some_and(|arg| arg.as_string().is_some()) {
            return self.of_rounding(function.inst(inst));
        }
        if let Some(id) = intrinsic {
            if matches!(id, Intrinsic::Trap | Intrinsic::Ubsantrap) {
                return Steps::TRAPS.when(!self.target.has(Feature::Abort));
            }
            let result = function.inst_type(inst);
            let types = || args.iter().map(|&arg| function.type_of(arg)).chain([result]);
            if self.has_intrinsic(function, id, result, args) || types().any(|ty| ty.is_scalable(ctx)) {
                return Steps::empty();
            }
            return Steps::INTRINSICS | Steps::TOO_LARGE.when(types().any(|ty| self.facts(ctx, ty).oversized));
        }
        if callee.is_some_and(|callee| super::origins::is_traceable_query(function, inst, callee)) {
            return Steps::FENCE_QUERIES;
        }
        let info = sig.info(ctx);
        let steps = *self.signatures.borrow_mut()[sig]
            .get_or_insert_with(|| self.of_signature(ctx, info.function_type(), info.attributes()));
        let steps = steps | callee.map_or(Steps::empty(), |callee| self.of_kernel(ctx, callee));
        steps.when(!steps.is_empty() && !callee.is_some_and(|callee| is_builtin(ctx, callee)))
    }

    /// Whether a call of an intrinsic is left for the target, lane by lane if its vectors are illegal.
    pub(crate) fn has_intrinsic(&self, function: Function<'_>, id: Intrinsic, result: Type, args: &[Value]) -> bool {
        use Intrinsic::*;
        let ctx = function.context();
        let is_native = |ty: Type| matches!(ty.scalar(ctx), Type::I8 | Type::I16 | Type::I32 | Type::I64);
        let constant = |value: Value| value.as_const().and_then(|value| value.as_u64(ctx));
        let has_legal_types =
            || self.is_legal(ctx, result) && args.iter().all(|&arg| self.is_legal(ctx, function.type_of(arg)));
        match (id, args) {
            (Abs | Smin | Smax | Umin | Umax | Ctlz | Cttz | Ctpop, _) => is_native(result),
            (SaddSat | UaddSat | SsubSat | UsubSat | FptosiSat | FptouiSat, _) => is_native(result),
            (Bitreverse, _) => is_native(result) && self.target.has(Feature::BitReverse),
            (Powi | Ldexp, &[_, exponent]) => function.type_of(exponent).scalar(ctx) == Type::I32,
            (Frexp, _) => has_legal_types() && result.member(ctx, 1).is_some_and(|ty| ty.scalar(ctx) == Type::I32),
            (Modf | Sincos | MaskedGather | MaskedScatter, _) => has_legal_types(),
            (Expect | ExpectWithProbability | Annotation | SsaCopy | FakeUse, _) => has_legal_types(),
            (Memcpy | MemcpyInline, &[_, _, length, ..]) => is_native(function.type_of(length)),
            (Memset | MemsetInline, &[_, byte, length, ..]) => {
                let is_short = constant(length).is_some_and(|length| length <= MAX_CONSTANT_FILL);
                is_short && constant(byte).is_some() && is_native(function.type_of(length))
            }
            (Stacksave | Stackrestore, _) => self.target.has(Feature::VariableLengthArrays),
            _ => !(self.can_expand)(id),
        }
    }
}
