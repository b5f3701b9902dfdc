//! Accesses through generic pointers: sent to global memory, or split by the tag of local memory.

use irtool_ir::{Global, Inst, Op, Value};

use super::{Built, Resolver, tags};
use crate::access::{MAX_UNKNOWN, Scattered, call_builtin_overload, fork, may_access_nothing};
use crate::space::{DYNAMIC_ACCESSES, STATIC_ACCESSES, Space, each_lane};

impl Resolver<'_> {
    /// Counts an access, and tells whether it must look at the tag.
    fn needs_tag(&mut self) -> bool {
        let can_be_local = self.spaces.contains(Space::Local);
        self.cx.count(if can_be_local { DYNAMIC_ACCESSES } else { STATIC_ACCESSES }, 1);
        can_be_local
    }

    /// An operand, cast just before its instruction.
    fn cast_operand(&mut self, inst: Inst, index: usize, space: Space) -> Built<Value> {
        let pointer = self.editor.operands(inst)[index];
        self.cast_to(
            inst,
            pointer,
            self.editor.type_of(pointer).in_address_space(self.editor.context(), space.number()),
        )
    }

    /// Sends an access to one space, and names it if it is a load.
    fn send(&mut self, inst: Inst, index: usize, space: Space, name: &str) -> Built {
        let pointer = self.cast_operand(inst, index, space)?;
        self.editor.set_operand(inst, index, pointer);
        if let Op::Load(_) = self.editor.op(inst) {
            self.names.give(&mut self.editor, inst, name);
        }
        Ok(())
    }

    /// Resolves the operands at these positions, and returns whether there are any.
    pub(super) fn access(&mut self, inst: Inst, addresses: &[usize]) -> Built<bool> {
        if addresses.is_empty() {
            return Ok(false);
        }
        let (ctx, view) = (self.editor.context(), self.editor.inst(inst));
        let builtin =
            view.as_call().and_then(|call| call.called_function()).map(|id| self.editor.globals()[id].clone());
        let has_vector = addresses.iter().any(|&index| self.editor.type_of(view.operands()[index]).is_vector(ctx));
        if self.needs_tag() && (has_vector || addresses.len() > MAX_UNKNOWN) {
            let message = format_args!(
                "cannot resolve a builtin with a vector of generic pointers, or over {MAX_UNKNOWN} of them"
            );
            return Err(self.editor.error_at(inst, message));
        }
        self.dispatch(inst, addresses, builtin.as_ref()).map(|()| true)
    }

    fn dispatch(&mut self, inst: Inst, addresses: &[usize], builtin: Option<&Global>) -> Built {
        if let Some((&index, rest)) = addresses.split_first().filter(|_| self.spaces.contains(Space::Local)) {
            return self.branch(inst, index, rest, builtin);
        }
        addresses.iter().try_for_each(|&index| self.send(inst, index, Space::Global, "globalOrPrivateLoad"))?;
        if let Some(builtin) = builtin {
            call_builtin_overload(&mut self.editor, inst, builtin);
        }
        Ok(())
    }

    fn branch(&mut self, inst: Inst, index: usize, rest: &[usize], builtin: Option<&Global>) -> Built {
        let (pointer, name) = (self.editor.operands(inst)[index], self.name_of(inst, ""));
        let location = self.editor.location(inst);
        let mut is_local = tags::has_tag(&mut self.editor.before(inst), pointer, Space::Local)?;
        if may_access_nothing(self.editor.inst(inst)) {
            is_local = self.editor.before(inst).freeze(is_local)?;
        }
        let fork = fork(&mut self.editor, inst, 2)?;
        let sides = [(Space::Local, "LocalBlock", "localLoad"), (Space::Global, "GlobalBlock", "globalLoad")];
        for (&(block, copy), (space, block_name, load_name)) in fork.arms.iter().zip(sides) {
            self.names.give(&mut self.editor, block, block_name);
            self.send(copy, index, space, load_name)?;
            self.dispatch(copy, rest, builtin)?;
        }
        self.names.give(&mut self.editor, is_local, "isLocalTag");
        // Intel's phi has a name of its own before it takes the load's, which uses up a number.
        self.names.unique(&self.editor, &name);
        self.editor.at_end(fork.head).set_debug_location(location).cond_br(is_local, fork.arms[0].0, fork.arms[1].0)?;
        Ok(())
    }

    /// The lanes of a mask that are among `lanes`. Those are poison where a pointer that is masked off is.
    fn restrict(&mut self, call: Inst, mask: Value, lanes: Value) -> Built<Value> {
        let (ctx, ty) = (self.editor.context(), self.editor.type_of(mask));
        let is_on = |lane: u32| mask.as_const().and_then(|mask| mask.member(ctx, lane.into())?.as_u64(ctx)) == Some(1);
        let (is_full, b) = ((0..ty.lanes(ctx).unwrap_or(1)).all(is_on), &mut self.editor.before(call));
        if is_full { b.and(lanes, mask) } else { b.select(mask, lanes, ctx.const_zero(ty)) }
    }

    pub(super) fn gather_or_scatter(&mut self, call: Inst, access: Scattered) -> Built {
        let [pointers, mask] = [access.pointers, access.mask].map(|index| self.editor.operands(call)[index]);
        let parts = if self.needs_tag() {
            let is_local = self.has_tag(call, pointers, Space::Local)?;
            let all = each_lane(self.editor.context(), self.editor.type_of(is_local), 1);
            let is_global = self.editor.before(call).xor(is_local, all)?;
            vec![(Space::Local, Some(is_local), ".local"), (Space::Global, Some(is_global), ".global")]
        } else {
            vec![(Space::Global, None, "")]
        };
        let mut last = None;
        for (space, lanes, suffix) in parts {
            let mask = lanes.map_or(Ok(mask), |lanes| self.restrict(call, mask, lanes))?;
            let pointers = self.cast_operand(call, access.pointers, space)?;
            let copy = *last.insert(access.copy(&mut self.editor, call, pointers, mask, last));
            if access.fallback.is_some() {
                let name = self.name_of(call, suffix);
                self.names.give(&mut self.editor, copy, name);
            }
        }
        if let Some(last) = last {
            self.editor.replace(call, last);
        }
        Ok(())
    }
}
