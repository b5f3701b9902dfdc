//! The communicator of a call, as far as its own function shows it.

use irtool_ir::views::Call;
use irtool_ir::{CastOp, Function, Op, Value};

use super::table::Collective;

/// A chain of copies is followed this far.
const MAX_STEPS: usize = 64;

impl Collective {
    /// Where the communicator of a call of this collective comes from: a constant, an argument of the function, or
    /// the variable or field that it is kept in. Loads, casts and copies into variables are seen through.
    /// It is `None` for a collective that takes none, such as `MPI_Finalize`.
    ///
    /// [`Checker::list`](crate::Checker::list) goes on through fields and callers, to the call that made it.
    pub fn communicator(&self, call: Call<'_>) -> Option<Value> {
        let function = call.function();
        let argument = *call.args().get(self.communicator_argument()?)?;
        let steps = std::iter::successors(Some(argument), |&value| {
            let definition = function.definition(value)?;
            match definition.op() {
                Op::Load(_) | Op::Freeze | Op::Cast(CastOp::BitCast) => definition.operands().first().copied(),
                Op::Alloca { .. } => only_value(function, value),
                _ => None,
            }
        });
        steps.take(MAX_STEPS).last()
    }
}

/// The one value that is stored in a variable, if nothing else can write it.
fn only_value(function: Function<'_>, variable: Value) -> Option<Value> {
    let mut stored = None;
    for user in function.users(variable).map(|user| function.inst(user)) {
        let is_marker =
            || user.as_call().and_then(Call::callee_name).is_some_and(|name| name.starts_with(b"llvm.lifetime."));
        match (user.op(), user.operands()) {
            (Op::Store(_), &[value, _]) if value != variable && stored.is_none() => stored = Some(value),
            (Op::Load(_) | Op::Wrap { .. }, _) => {}
            _ if is_marker() => {}
            _ => return None,
        }
    }
    stored
}
