//! Where an address gets to.
//!
//! [`PointerUse`] judges one use, for walks with rules of their own. [`Escapes`] marks the pointers that a use lets out,
//! and then those that they were made from, so one pass over a function answers for all of its pointers.

use irtool_ir::views::Call;
use irtool_ir::{CastOp, Flags, Function, Instruction, Op, Value};
use rustc_hash::FxHashSet;

use super::effects::CallEffects;
use crate::manager::{Analyses, FunctionAnalysis};

/// What an instruction does with an operand that is a pointer, or a vector of them.
#[derive(Clone, Copy)]
#[non_exhaustive]
pub enum PointerUse<'m> {
    /// It loads, stores or updates what the pointer leads to.
    Accessed,
    /// Its result may lead into the same object: it is a cast, an offset, a phi, a `select` or moves lanes.
    Derived,
    /// It compares the pointer with null.
    NullTest,
    /// It compares the pointer with another.
    Compared,
    /// It stores the pointer itself, at this address.
    Stored(Value),
    /// It is a call, and the pointer is the argument at this position.
    Argument(Call<'m>, usize),
    /// It returns the pointer.
    Returned,
    /// Anything else, such as making a number of it.
    Other,
}

impl<'m> PointerUse<'m> {
    /// The use that an instruction makes of its operand at `index`.
    pub fn of(user: Instruction<'m>, index: usize) -> Self {
        let ctx = user.context();
        let is_null = |value: &Value| value.as_const().is_some_and(|constant| constant.is_zero(ctx));
        match user.op() {
            op if op.address_operand() == Some(index) => Self::Accessed,
            Op::Gep { .. }
            | Op::Cast(CastOp::BitCast | CastOp::AddrSpaceCast)
            | Op::Select
            | Op::Phi
            | Op::Freeze
            | Op::InsertElement
            | Op::ExtractElement
            | Op::ShuffleVector
                if user.ty().scalar(ctx).is_pointer(ctx) =>
            {
                Self::Derived
            }
            Op::ICmp(_) if user.operands().iter().any(is_null) => Self::NullTest,
            Op::ICmp(_) => Self::Compared,
            Op::Store(_) => Self::Stored(user.operands()[1]),
            Op::Ret => Self::Returned,
            _ => match user.as_call().zip(index.checked_sub(1)) {
                Some((call, arg)) if arg < call.args().len() => Self::Argument(call, arg),
                _ => Self::Other,
            },
        }
    }

    /// Whether the use itself may let the address be known elsewhere. That of a [derived](Self::Derived) pointer
    /// depends on that pointer's uses.
    pub fn captures(self) -> bool {
        match self {
            Self::Accessed | Self::Derived | Self::NullTest => false,
            Self::Argument(call, index) => CallEffects::new(call).captures(index),
            Self::Compared | Self::Stored(_) | Self::Returned | Self::Other => true,
        }
    }
}

/// The pointers of a function whose address may become known outside the values that are derived from them.
#[derive(Debug)]
pub struct Escapes {
    escaping: FxHashSet<Value>,
}

impl Escapes {
    /// Finds them, in time linear in the function.
    pub fn new(function: Function<'_>) -> Self {
        let ctx = function.context();
        let is_pointer =
            |value: Value| value.as_const().is_none() && function.type_of(value).scalar(ctx).is_pointer(ctx);
        let mut work = Vec::new();
        for user in function.instructions() {
            // A device may watch the addresses of volatile accesses.
            let lets_out = |index| user.flags().contains(Flags::VOLATILE) || PointerUse::of(user, index).captures();
            let operands = user.operands().iter().copied().enumerate();
            work.extend(operands.filter(|&(index, value)| is_pointer(value) && lets_out(index)).map(|it| it.1));
        }
        let mut escaping = FxHashSet::default();
        while let Some(pointer) = work.pop() {
            let Some(inst) = escaping.insert(pointer).then(|| function.definition(pointer)).flatten() else { continue };
            let is_source = |&(index, value): &(usize, Value)| {
                is_pointer(value) && matches!(PointerUse::of(inst, index), PointerUse::Derived)
            };
            work.extend(inst.operands().iter().copied().enumerate().filter(is_source).map(|it| it.1));
        }
        Self { escaping }
    }

    /// Whether a pointer, or one derived from it, is captured anywhere in the function. Any code can name a constant.
    pub fn may_escape(&self, pointer: Value) -> bool {
        pointer.as_const().is_some() || self.escaping.contains(&pointer)
    }
}

impl FunctionAnalysis for Escapes {
    fn compute(function: Function<'_>, _: &mut Analyses) -> Self {
        Self::new(function)
    }
}
