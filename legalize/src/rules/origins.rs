//! Where a generic pointer came from, as far as one step shows.

use irtool_conventions::builtin::{AddressQuery, Builtin};
use irtool_ir::{CastOp, Function, Global, Inst, Op, Type, Value};
use irtool_passes::{UnderlyingObject, is_promotable};

/// What made a generic pointer.
pub(crate) enum Origin {
    /// A cast from this address space.
    Space(u32),
    /// A `select` or a phi.
    Merge(Inst),
    /// A load of a stack slot that can become a value.
    Slot,
    Unknown,
}

/// The pointer under any offsets and bitcasts, and what made it.
pub(crate) fn origin(function: Function<'_>, pointer: Value) -> (Value, Origin) {
    let base = UnderlyingObject::in_same_space(function, pointer).base;
    let origin = function.operator(base).and_then(|operator| {
        let first = operator.first_operand()?;
        match (operator.op(), base.as_inst()) {
            (Op::Cast(CastOp::AddrSpaceCast), _) => {
                function.type_of(first).address_space(function.context()).map(Origin::Space)
            }
            (Op::Select | Op::Phi, Some(merge)) => Some(Origin::Merge(merge)),
            (Op::Load(_), _) => first.as_inst().filter(|&slot| is_promotable(function, slot)).map(|_| Origin::Slot),
            _ => None,
        }
    });
    (base, origin.unwrap_or(Origin::Unknown))
}

/// Whether it is a call of `get_fence` of whose answer the function shows something.
pub(super) fn is_traceable_query(function: Function<'_>, inst: Inst, callee: &Global) -> bool {
    let &[_, pointer] = function.operands(inst) else { return false };
    function.inst_type(inst) == Type::I32
        && function.type_of(pointer).is_pointer(function.context())
        && Builtin::of(function.context(), callee) == Some(Builtin::AddressQuery(AddressQuery::Fence))
        && !matches!(origin(function, pointer).1, Origin::Unknown)
}
