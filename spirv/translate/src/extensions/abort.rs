//! `SPV_KHR_abort`: `__spirv_AbortKHR`, `llvm.trap` and `llvm.ubsantrap` end the invocation with a message.

use irtool_ir::Intrinsic;
use irtool_spirv::{Extension, Id, Op};

use super::support::friendly_op;
use crate::builtins::BuiltinHooks;
use crate::builtins::{Declaration, Lowering, arguments, bad_call, lowering};
use crate::function::FunctionWriter;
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
    fn builtin(&self, declaration: &Declaration<'_>) -> Option<Lowering> {
        match declaration.global.intrinsic() {
            Some(Intrinsic::Trap) => lowering(|t, _| {
                let message = t.word(TRAP_MESSAGE);
                Ok(abort(t, message))
            }),
            Some(Intrinsic::Ubsantrap) => lowering(|t, call| {
                let ([check], word) = (arguments(call)?, t.int_type(32));
                t.value_as(check, word).map(|message| abort(t, message))
            }),
            _ if friendly_op(declaration) == Some(Op::AbortKHR) => lowering(|t, call| match call.args() {
                &[message] if call.ty() == irtool_ir::Type::VOID => t.value(message).map(|message| abort(t, message)),
                _ => Err(bad_call(call)),
            }),
            _ => None,
        }
    }
}

fn abort(t: &mut FunctionWriter<'_>, message: Id) -> Option<Id> {
    t.stop(|t, _| _ = t.emit.out.emit_void(Op::AbortKHR, (t.type_of(message), message)));
    None
}
