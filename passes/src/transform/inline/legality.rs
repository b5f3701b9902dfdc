//! Which calls can be inlined without changing what the program means.

use irtool_ir::views::Call;
use irtool_ir::{Align, AttrKind, BuildError, Flags, Function, Op, Place, Type};

use super::attributes;
use super::summary::{InlineSummary, Needs};
use super::unwind::landing_pad;

/// Why a call was not inlined.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum InlineError {
    /// Inlining it would be wrong, or is not supported. Nothing was changed.
    #[error("cannot inline {what}{place}")]
    #[non_exhaustive]
    Refused {
        /// The kind of call or function that stands in the way.
        what: &'static str,
        /// The call, or what it is in the callee.
        place: Place,
    },
    /// The module was not valid.
    #[error(transparent)]
    Build(#[from] BuildError),
}

/// What the attributes ask for a call.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum InlineRequest {
    /// It is `noinline`, or in an `optnone` function.
    Never,
    /// The inliner decides.
    Open,
    /// It is `alwaysinline`.
    Always,
}

impl InlineRequest {
    /// What a call says counts for more than what its callee says.
    pub fn of(call: Call<'_>) -> Self {
        let ctx = call.context();
        let own = call.info().attributes().function(ctx);
        if own.has(ctx, AttrKind::NoInline)
            || (call.has_attribute(AttrKind::NoInline) && !own.has(ctx, AttrKind::AlwaysInline))
        {
            Self::Never
        } else if call.has_attribute(AttrKind::AlwaysInline) {
            Self::Always
        } else if call.function().global().has_attribute(ctx, AttrKind::OptimizeNone) {
            Self::Never
        } else {
            Self::Open
        }
    }
}

/// What an argument points to, for the callee to have a copy of.
pub(super) struct ByValue {
    /// `None` where neither the attribute nor the pointer says.
    pub(super) ty: Option<Type>,
    pub(super) align: Option<Align>,
}

pub(super) fn by_value(call: Call<'_>, callee: Function<'_>, index: usize) -> Option<ByValue> {
    let ctx = call.context();
    let sets = [callee.global().attributes(), call.info().attributes()].map(|list| list.param(ctx, index));
    let set = sets.into_iter().find(|set| set.has(ctx, AttrKind::ByVal))?;
    Some(ByValue {
        ty: set.ty(ctx, AttrKind::ByVal).or_else(|| callee.arg_types()[index].pointee(ctx)),
        align: sets.into_iter().filter_map(|set| Align::new(set.int(ctx, AttrKind::Align)?)).max(),
    })
}

fn can_pass(call: Call<'_>, callee: Function<'_>, index: usize) -> bool {
    let ctx = call.context();
    let sets = [callee.global().attributes(), call.info().attributes()].map(|list| list.param(ctx, index));
    let is_special = |kind| sets.iter().any(|set| set.has(ctx, kind));
    let can_copy = |ty: Type| {
        let is_on_stack = callee.arg_types()[index] == ctx.pointer_to(ty, ctx.data_layout().alloca_space());
        is_on_stack && !ty.is_scalable(ctx) && ty.alloc_size(ctx).is_some()
    };
    ![AttrKind::InAlloca, AttrKind::Preallocated, AttrKind::SwiftError].into_iter().any(is_special)
        && by_value(call, callee, index).is_none_or(|copied| copied.ty.is_some_and(can_copy))
}

/// What keeps this call of a function that can be inlined somewhere from being inlined.
pub(super) fn obstacle(
    call: Call<'_>,
    callee: Function<'_>,
    summary: InlineSummary,
    is_forced: bool,
) -> Option<&'static str> {
    let (ctx, outer, inner) = (call.context(), call.function().global(), callee.global());
    if call.info().function_type() != inner.value_type() || call.info().calling_conv() != inner.calling_conv() {
        return Some("a call with another type or convention than its callee");
    }
    let may_unwind =
        summary.needs.contains(Needs::PADS) || (summary.needs.contains(Needs::UNWINDING) && call.may_unwind());
    let exception_type = landing_pad(*call).map(|pad| call.function().inst_type(pad));
    let obstacles = [
        (
            exception_type.zip(summary.exception_type).is_some_and(|(a, b)| a != b),
            "a function with another type of exception",
        ),
        (
            matches!(call.op(), Op::CallBr(_)) || call.flags().contains(Flags::MUSTTAIL),
            "a `callbr` or a `musttail` call",
        ),
        (!call.info().bundles().is_empty(), "a call with operand bundles"),
        (
            matches!(call.op(), Op::Invoke(_)) && may_unwind && landing_pad(*call).is_none(),
            "an `invoke` that unwinds to a funclet",
        ),
        (
            !(0..callee.arg_types().len()).all(|index| can_pass(call, callee, index)),
            "a call with an argument passed in place",
        ),
        (
            outer.personality().zip(inner.personality()).is_some_and(|(a, b)| a != b),
            "a function with another personality",
        ),
        (outer.gc() != inner.gc(), "a function with another garbage collector"),
        (outer.has_attribute(ctx, AttrKind::Naked), "a call in a function that has no frame"),
    ];
    obstacles
        .iter()
        .find(|(applies, _)| *applies)
        .map(|&(_, what)| what)
        .or_else(|| attributes::conflict(ctx, [outer, inner], summary.needs, is_forced))
}
