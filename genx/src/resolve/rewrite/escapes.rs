//! Making the address of local memory escape.

use irtool_conventions::is_kernel;
use irtool_ir::{Flags, Inst, Value};
use irtool_passes::UnderlyingObject;

use super::{Built, Rewriter};

impl Rewriter<'_> {
    /// Intel's CPU runtime loses a store to a local variable that is later read by name, if the store is made through
    /// `inttoptr` or by a function that was passed the address, unless the address visibly escapes. A volatile store of
    /// it does that: once for a known variable, and otherwise just before `at`.
    pub(super) fn show_escape(&mut self, at: Inst, pointer: Value) -> Built {
        let (ctx, Some(entry)) = (self.editor.context(), self.editor.entry()) else { return Ok(()) };
        let object = UnderlyingObject::in_same_space(self.editor.function(), pointer);
        let origin = object.base;
        let is_variable = origin.as_const().is_some() && object.is_variable(self.editor.function());
        let is_needless = match (origin.as_const(), origin.as_arg()) {
            (Some(variable), _) if is_variable => !self.escaped.insert(variable),
            (Some(constant), _) => constant.is_zero(ctx) || constant.is_undefined(ctx),
            // The caller has seen to a generic argument, and a kernel's is no variable.
            (_, Some(_)) => self.planned_spaces(origin).is_some() || is_kernel(ctx, self.editor.function().global()),
            _ => false,
        };
        if is_needless {
            return Ok(());
        }
        let pointer = if is_variable { origin } else { pointer };
        let ty = self.editor.type_of(pointer);
        let slot = match self.escape_slots.get(&ty) {
            Some(&slot) => slot,
            None => self.editor.at_start(entry).set_debug_location(None).alloca(ty)?,
        };
        if self.escape_slots.insert(ty, slot).is_none() {
            self.editor.set_name(slot, "escaped");
        }
        let mut b = match slot.as_inst().filter(|_| is_variable) {
            Some(slot) => self.editor.after(slot),
            None => self.editor.before(at),
        };
        b.with_flags(Flags::VOLATILE).store(pointer, slot).map(drop)
    }
}
