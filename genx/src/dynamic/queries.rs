//! The builtins that ask which space a generic pointer points into.

use irtool_ir::{Const, Inst, IntPredicate, Type, Value};

use super::{Built, Resolver};
use crate::space::{Space, each_lane, is_generic};

impl Resolver<'_> {
    /// The pointer that a call asks about, which must be shaped like the answer.
    fn subject(&self, call: Inst, has_right_type: bool) -> Built<Value> {
        let (ctx, result) = (self.editor.context(), self.editor.inst_type(call));
        let fits = |ty: Type| has_right_type && is_generic(ctx, ty) && ty.vector_shape(ctx) == result.vector_shape(ctx);
        let pointer = self.editor.operands(call).get(1).copied().filter(|&it| fits(self.editor.type_of(it)));
        pointer
            .ok_or_else(|| self.editor.error_at(call, "a builtin that asks for a pointer's space has the wrong type"))
    }

    fn answer(&mut self, call: Inst, value: Value) -> Built {
        self.editor.replace_all_uses(call, value);
        self.editor.erase(call);
        Ok(())
    }

    /// The pointer in the result's space if it points there, and null if not.
    pub(super) fn explicit_cast(&mut self, call: Inst) -> Built {
        let (ctx, ty) = (self.editor.context(), self.editor.inst_type(call));
        let pointer = self.subject(call, Space::of(ctx, ty).is_some())?;
        let mut result = ctx.const_zero(ty).into();
        if let Some(space) = Space::of(ctx, ty).filter(|&space| self.spaces.contains(space)) {
            let is_there = match space {
                Space::Global => self.has_no_tag(call, pointer)?,
                _ => self.has_tag(call, pointer, space)?,
            };
            let cast = self.cast_to(call, pointer, ty)?;
            result = self.editor.before(call).select(is_there, cast, result)?;
        }
        self.answer(call, result)
    }

    /// `get_fence`, which has a value for each space.
    pub(super) fn fence(&mut self, call: Inst, values: [u32; 3]) -> Built {
        let (ctx, ty) = (self.editor.context(), self.editor.inst_type(call));
        let pointer = self.subject(call, ty.is_int(ctx))?;
        let value = |space: Space| Value::from(each_lane(ctx, ty, values[space as usize].into()));
        let mut result = value(Space::Global);
        for space in self.spaces.iter().filter(|space| space.tag().is_some()) {
            let is_there = self.has_tag(call, pointer, space)?;
            result = self.editor.before(call).select(is_there, value(space), result)?;
        }
        self.answer(call, result)
    }

    fn has_no_tag(&mut self, before: Inst, pointer: Value) -> Built<Value> {
        let ctx = self.editor.context();
        let never = Value::from(ctx.const_zero(self.editor.type_of(pointer).with_scalar(ctx, Type::I1)));
        let mut test =
            |space| if self.spaces.contains(space) { self.has_tag(before, pointer, space) } else { Ok(never) };
        let (is_private, is_local) = (test(Space::Private)?, test(Space::Local)?);
        if (is_private, is_local) == (never, never) {
            return Ok(Const::TRUE.into());
        }
        let b = &mut self.editor.before(before);
        let is_tagged = b.or(is_private, is_local)?;
        b.icmp(IntPredicate::Eq, is_tagged, never)
    }
}
