//! Mixing values into the hash, so that a wrong one shows in the output.

use irtool_ir::{Type, TypeKind, Value};

use super::function::{Writer, window_align};
use super::types::{members, width};
use super::{Built, PRIVATE, WINDOW_SIZE};

/// Being odd, it loses no bit of the hash.
const MULTIPLIER: i64 = 0x2545_f491_4f6c_dd1d;

impl Writer<'_, '_> {
    /// Brings the result of a statement into scope. Now and then it is left unobserved, and may be dead.
    pub(super) fn keep(&mut self, value: Value) -> Built<()> {
        self.values.push(value);
        if self.rng.one_in(12) { Ok(()) } else { self.observe(value) }
    }

    pub(super) fn observe(&mut self, value: Value) -> Built<()> {
        let (ctx, ty) = (self.ctx, self.b.type_of(value));
        if ty.scalar(ctx).is_float() {
            let number = self.without_nan(value)?;
            let bits = self.b.bitcast(number, ty.with_scalar(ctx, ctx.int_type(width(ctx, ty))))?;
            return self.observe(bits);
        }
        match *ty.kind(ctx) {
            TypeKind::Int(width) => (0..width).step_by(64).try_for_each(|shift| {
                let shifted = if shift == 0 { value } else { self.b.lshr(value, self.int(ty, shift))? };
                let word = self.b.zext_or_trunc(shifted, Type::I64)?;
                let scaled = self.b.mul(self.hash, self.int(Type::I64, MULTIPLIER))?;
                self.hash = self.b.add(scaled, word)?;
                Ok(())
            }),
            // An address is unspecified, but what lies there is not.
            TypeKind::Pointer { .. } => self.observe_word(value, 8 * self.rng.below(WINDOW_SIZE / 8)),
            TypeKind::Vector { len, .. } => (0..len).try_for_each(|lane| {
                let lane = self.b.extract_element(value, self.int(Type::I32, lane))?;
                self.observe(lane)
            }),
            _ => members(ctx, ty).try_for_each(|(index, _)| {
                let member = self.b.extract_value(value, &[index])?;
                self.observe(member)
            }),
        }
    }

    fn observe_word(&mut self, window: Value, offset: u64) -> Built<()> {
        let pointer = self.at_offset(window, offset)?;
        let word = self.load(Type::I64, pointer, window_align(offset))?;
        self.observe(word)
    }

    /// Observes all of the entry's windows but the output, which is seen anyway.
    pub(super) fn observe_windows(&mut self) -> Built<()> {
        let is_private = |&value: &Value| self.b.type_of(value) == self.ctx.pointer_type(PRIVATE);
        let private = self.values.iter().copied().find(is_private);
        let others = [self.setting.global_window, self.setting.local_window].map(Value::from);
        let windows: Vec<Value> = private.into_iter().chain(others).collect();
        self.repeat(self.int(Type::I32, WINDOW_SIZE / 8), |this, index| {
            windows.iter().try_for_each(|&window| {
                let pointer = this.word_at(window, index)?;
                let word = this.load(Type::I64, pointer, window_align(8))?;
                this.observe(word)
            })
        })
    }
}
