//! What a pointer is plainly an offset from, and making the address of local memory escape.

use irtool_ir::{CastOp, Flags, Inst, Linkage, Op, Value};

use super::{Built, Rewriter};
use crate::dynamic::is_kernel;

/// How many casts and offsets are followed.
const MAX_STEPS: usize = 8;

impl Rewriter<'_> {
    /// The pointer under any casts and offsets, and whether all of those stay in bounds.
    fn origin(&self, mut pointer: Value) -> (Value, bool) {
        let (ctx, editor, mut is_in_bounds) = (self.editor.context(), &self.editor, true);
        for _ in 0..MAX_STEPS {
            let (op, flags, base) = match (pointer.as_inst(), pointer.as_const().and_then(|it| it.as_expr(ctx))) {
                (Some(inst), _) => (editor.op(inst), editor.flags(inst), editor.operands(inst).first().copied()),
                (_, Some(expr)) => (expr.op(), expr.flags(), expr.operands().first().map(|&base| base.into())),
                _ => break,
            };
            match (op, base) {
                (Op::Cast(CastOp::BitCast), Some(base)) => pointer = base,
                (Op::Gep { .. }, Some(base)) => {
                    (pointer, is_in_bounds) = (base, is_in_bounds && flags.contains(Flags::INBOUNDS))
                }
                _ => break,
            }
        }
        (pointer, is_in_bounds)
    }

    /// Whether a value is the address of a global that is sure to exist.
    fn is_global(&self, value: Value) -> bool {
        let (globals, id) =
            (self.editor.globals(), value.as_const().and_then(|it| it.as_global(self.editor.context())));
        id.is_some_and(|id| globals.contains(id) && globals[id].linkage() != Linkage::ExternWeak)
    }

    pub(super) fn may_be_null(&self, pointer: Value) -> bool {
        let (origin, is_in_bounds) = self.origin(pointer);
        let is_alloca = origin.as_inst().is_some_and(|inst| matches!(self.editor.op(inst), Op::Alloca { .. }));
        !(is_in_bounds && (is_alloca || self.is_global(origin)))
    }

    /// Intel's CPU runtime loses a store to a local variable that is later read by name, if the store is made through
    /// `inttoptr` or by a function that was passed the address, unless the address visibly escapes. A volatile store of
    /// it does that: once for a known variable, and otherwise just before `at`.
    pub(super) fn show_escape(&mut self, at: Inst, pointer: Value) -> Built {
        let (ctx, Some(entry)) = (self.editor.context(), self.editor.entry()) else { return Ok(()) };
        let (origin, _) = self.origin(pointer);
        let is_variable = self.is_global(origin);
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
