//! Whether two accesses may touch the same bytes, and what an instruction may do to some bytes.
//!
//! It relies on the rule that a pointer may only be used to reach the object that it was derived from. So two
//! accesses are apart if their objects differ, or if they lie at constant offsets from one base and do not overlap.
//! An object that the function made and that never escapes is apart from all that comes from elsewhere.

use std::sync::Arc;

use irtool_ir::{Flags, Function, Instruction, Intrinsic, Op, Value};

use super::effects::{CallEffects, ModRef};
use super::escape::Escapes;
use super::object::{ObjectKind, UnderlyingObject, index_width};
use crate::manager::{Analyses, FunctionAnalysis};

/// Some bytes of memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct MemoryLocation {
    /// Where they start.
    pub pointer: Value,
    /// How many there are. `None` stands for any bytes of the object, before the pointer too.
    pub size: Option<u64>,
}

impl MemoryLocation {
    /// What a load, a store or an atomic operation accesses.
    pub fn of(inst: Instruction<'_>) -> Option<Self> {
        let (ctx, operands, address) = (inst.context(), inst.operands(), inst.op().address_operand()?);
        let ty = operands.get(1 - address).map_or(inst.ty(), |&value| inst.function().type_of(value));
        Some(Self { pointer: operands[address], size: ty.store_size(ctx).filter(|_| !ty.is_scalable(ctx)) })
    }
}

/// How two locations lie to each other.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AliasResult {
    /// What is written to one cannot be read from the other.
    No,
    /// They may overlap.
    May,
    /// They are the same bytes.
    Must,
}

/// Answers questions about the memory of one function.
///
/// A value that occurs in both locations is taken to be the same in both, so an answer does not hold between two
/// iterations of a loop that computes it.
#[derive(Debug)]
pub struct AliasAnalysis {
    escapes: Arc<Escapes>,
}

impl FunctionAnalysis for AliasAnalysis {
    fn compute(function: Function<'_>, analyses: &mut Analyses) -> Self {
        Self { escapes: analyses.get(function) }
    }
}

impl AliasAnalysis {
    /// How two locations lie to each other.
    pub fn alias(&self, function: Function<'_>, one: MemoryLocation, other: MemoryLocation) -> AliasResult {
        let [a, b] = [one, other].map(|location| UnderlyingObject::of(function, location.pointer));
        let is_apart = one.size == Some(0)
            || other.size == Some(0)
            || a.base != b.base && (self.excludes(function, a, b.kind) || self.excludes(function, b, a.kind));
        if is_apart {
            return AliasResult::No;
        }
        let distance = match (a.offset, b.offset) {
            _ if one.pointer == other.pointer => Some(0),
            (Some(from), Some(to)) if a.base == b.base => Some(to.wrapping_sub(from)),
            _ => None,
        };
        let (Some(distance), Some(size), Some(other_size)) = (distance, one.size, other.size) else {
            return AliasResult::May;
        };
        let range = 1i128 << index_width(function, a.base);
        match i128::from(distance).rem_euclid(range) {
            0 if size == other_size => AliasResult::Must,
            ahead if ahead >= size.into() && range - ahead >= other_size.into() => AliasResult::No,
            _ => AliasResult::May,
        }
    }

    /// Whether a pointer with another base, of this kind, cannot lead into an object.
    fn excludes(&self, function: Function<'_>, object: UnderlyingObject, other: ObjectKind) -> bool {
        use ObjectKind::*;
        let is_local = object.kind.is_own() || object.kind == Restricted;
        match (object.kind, other) {
            // Another module may give one variable two names, as it does the dynamic shared memory of CUDA.
            (Global(one), Global(other)) => [one, other].iter().any(|&id| !function.globals()[id].is_declaration()),
            (_, Unknown) => false,
            (_, Retrieved) => is_local && !self.escapes.may_escape(object.base),
            _ => is_local,
        }
    }

    /// What an instruction may do to a location.
    ///
    /// One that is volatile or atomic counts as reading and writing all that another thread could see.
    pub fn mod_ref(&self, inst: Instruction<'_>, location: MemoryLocation) -> ModRef {
        let (ctx, function) = (inst.context(), inst.function());
        let object = UnderlyingObject::of(function, location.pointer);
        let is_visible = !object.kind.is_own() || self.escapes.may_escape(object.base);
        let overlaps = |accessed| self.alias(function, accessed, location) != AliasResult::No;
        let effect = match inst.as_call() {
            // It frees stack slots that it is not given.
            Some(call) if call.intrinsic() == Some(Intrinsic::Stackrestore) => ModRef::all(),
            Some(call) => {
                let effects = CallEffects::new(call);
                let is_given = |&(_, &pointer): &(usize, &Value)| {
                    let ty = function.type_of(pointer);
                    ty.scalar(ctx).is_pointer(ctx) && overlaps(MemoryLocation { pointer, size: effects.size() })
                };
                let given =
                    call.args().iter().enumerate().filter(is_given).map(|(index, _)| effects.on_argument(index));
                given.chain(is_visible.then(|| effects.on_other_memory())).collect()
            }
            None => {
                let is_plain = !inst.flags().contains(Flags::VOLATILE)
                    && inst.op().access().is_some_and(|access| access.ordering().is_none());
                let is_touched = MemoryLocation::of(inst).map_or(inst.op() == Op::VaArg, overlaps);
                if is_touched || is_visible && !is_plain { ModRef::of(inst) } else { ModRef::empty() }
            }
        };
        match object.kind {
            ObjectKind::Global(id) if function.globals().constant_value(ctx, id).is_some() => effect - ModRef::MOD,
            _ => effect,
        }
    }
}
