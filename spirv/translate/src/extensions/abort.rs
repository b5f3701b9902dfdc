//! `SPV_KHR_abort`: `__spirv_AbortKHR`, `llvm.trap` and `llvm.ubsantrap` end the invocation with a message.

use irtool_ir::Intrinsic;
use irtool_ir::views::Call;
use irtool_spirv::{Extension, Id, Op};

use crate::builtins::{bad_call, declaration_of};
use crate::error::Result;
use crate::function::{BuiltinHooks, Candidate, FunctionWriter};
use crate::plan::{Activation, Settings};

/// The message of `llvm.trap`, which no check of the sanitizer has as its number.
const TRAP_MESSAGE: u32 = u32::MAX;

pub(super) struct Abort;

impl Activation for Abort {
    fn is_active(&self, settings: &Settings<'_>) -> bool {
        settings.allows(Extension::SPV_KHR_abort)
    }
}

impl BuiltinHooks for Abort {
    fn recognize(&self, candidate: &Candidate<'_>) -> Option<Op> {
        let is_trap = matches!(candidate.intrinsic(), Some(Intrinsic::Trap | Intrinsic::Ubsantrap));
        (is_trap || candidate.friendly_op() == Some(Op::AbortKHR)).then_some(Op::AbortKHR)
    }

    fn lower(&self, t: &mut FunctionWriter<'_>, call: Call<'_>, _: Op) -> Result<Option<Id>> {
        let message = match (declaration_of(call)?.global().intrinsic(), call.args()) {
            (Some(Intrinsic::Trap), _) => t.word(TRAP_MESSAGE),
            (Some(Intrinsic::Ubsantrap), &[check, ..]) => {
                let word = t.int_type(32);
                t.value_as(check, word)?
            }
            (None, &[message]) if call.ty() == irtool_ir::Type::VOID => t.value(message)?,
            _ => return Err(bad_call(call)),
        };
        Ok(abort(t, message))
    }
}

fn abort(t: &mut FunctionWriter<'_>, message: Id) -> Option<Id> {
    t.stop(|t, _| _ = t.emit.out.emit_void(Op::AbortKHR, (t.type_of(message), message)));
    None
}
