//! What object a pointer leads into.

use irtool_ir::{AttrKind, CastOp, Function, GlobalId, GlobalKind, Inst, Linkage, Op, PointerStep, Value};

/// What kind of thing is left of a pointer without its casts and offsets.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ObjectKind {
    /// A stack slot.
    Alloca(Inst),
    /// A variable or a function.
    Global(GlobalId),
    /// The function's own copy of a `byval` argument.
    ByValue,
    /// The result of a call that is marked `noalias`, as that of `malloc` is.
    Allocation,
    /// A `noalias` parameter.
    Restricted,
    /// Any other parameter, or constant.
    Outside,
    /// A load, a call or an `inttoptr`. It can lead to a function's own object only if that has escaped.
    Retrieved,
    /// A phi, a `select` or the like, which may lead anywhere.
    Unknown,
}

impl ObjectKind {
    fn of(function: Function<'_>, base: Value) -> Self {
        let ctx = function.context();
        if let Some(arg) = base.as_arg() {
            let attributes = function.global().attributes().param(ctx, arg.index());
            let kinds = [(AttrKind::ByVal, Self::ByValue), (AttrKind::NoAlias, Self::Restricted)];
            return kinds.into_iter().find(|&(kind, _)| attributes.has(ctx, kind)).map_or(Self::Outside, |row| row.1);
        }
        let Some(inst) = function.definition(base) else {
            let is_object = |&id: &GlobalId| {
                let kind = function.globals().contains(id).then(|| function.globals()[id].kind());
                matches!(kind, Some(GlobalKind::Variable | GlobalKind::Function))
            };
            let global = base.as_const().and_then(|constant| constant.as_global(ctx)).filter(is_object);
            return global.map_or(Self::Outside, Self::Global);
        };
        match (inst.op(), inst.as_call()) {
            (Op::Alloca { .. }, _) => Self::Alloca(inst.id()),
            (Op::Load(_) | Op::Cast(CastOp::IntToPtr), _) => Self::Retrieved,
            (_, Some(call)) => {
                let declared = call.called_function().map(|callee| function.globals()[callee].attributes());
                let mut lists = declared.into_iter().chain([call.info().attributes()]);
                let is_fresh = lists.any(|list| list.result(ctx).has(ctx, AttrKind::NoAlias));
                if is_fresh { Self::Allocation } else { Self::Retrieved }
            }
            _ => Self::Unknown,
        }
    }

    /// Whether it is memory that the function made, which nothing else knows of until it escapes.
    pub fn is_own(self) -> bool {
        matches!(self, Self::Alloca(_) | Self::ByValue | Self::Allocation)
    }
}

/// A pointer as an object and an offset.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct UnderlyingObject {
    /// The pointer under the casts and offsets.
    pub base: Value,
    /// What that is.
    pub kind: ObjectKind,
    /// The bytes from the base to the pointer, if they are constant. They wrap as the base's indices do.
    pub offset: Option<i64>,
    /// Whether every offset on the way is sure to stay in the object.
    pub is_in_bounds: bool,
}

impl UnderlyingObject {
    /// Looks through casts and offsets.
    pub fn of(function: Function<'_>, pointer: Value) -> Self {
        Self::through(function, pointer, |_| true)
    }

    /// The same, but it stops at an `addrspacecast`, which may change the bits of an address.
    pub fn in_same_space(function: Function<'_>, pointer: Value) -> Self {
        Self::through(function, pointer, |step| !step.changes_space())
    }

    fn through(function: Function<'_>, pointer: Value, passes: impl FnMut(&PointerStep<'_>) -> bool) -> Self {
        let (mut base, mut offset, mut is_in_bounds) = (pointer, Some(0i64), true);
        for step in function.pointer_steps(pointer).take_while(passes) {
            // An offset may wrap in one address space and not in another.
            let (before, after) = (index_width(function, base), index_width(function, step.base()));
            let fits = |offset: &i64| before == after || offset.unsigned_abs() < 1 << (before.min(after) - 1);
            offset = offset.filter(fits).and_then(|offset| Some(offset.wrapping_add(step.offset()?)));
            (base, is_in_bounds) = (step.base(), is_in_bounds && step.is_in_bounds());
        }
        Self { base, kind: ObjectKind::of(function, base), offset, is_in_bounds }
    }

    /// Whether the base is a stack slot, or a global that is sure to exist.
    pub fn is_variable(self, function: Function<'_>) -> bool {
        match self.kind {
            ObjectKind::Global(id) => function.globals()[id].linkage() != Linkage::ExternWeak,
            kind => matches!(kind, ObjectKind::Alloca(_)),
        }
    }
}

/// The bits, from 1 to 64, in which offsets from a pointer are counted.
pub(super) fn index_width(function: Function<'_>, pointer: Value) -> u32 {
    let ctx = function.context();
    ctx.data_layout().index_width(function.type_of(pointer).scalar(ctx).address_space(ctx).unwrap_or(0)).clamp(1, 64)
}
