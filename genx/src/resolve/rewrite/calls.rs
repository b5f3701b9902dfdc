//! Calls: of specialized and unknown functions, of the builtins that ask for a pointer's space, and of overloads.

use irtool_conventions::builtin::Declaration;
use irtool_ir::{CallInfo, CallSig, Global, GlobalId, Inst, Intrinsic, Op, Value};

use super::tags::Form;
use super::{Built, Operand, Rewriter};
use crate::access::call_builtin_overload;
use crate::callee::Callee;
use crate::resolve::attributes;
use crate::resolve::callees::Role;
use crate::space::{Space, TAG_SHIFT, each_lane, has_room_for_tags, space_number};

impl Rewriter<'_> {
    pub(super) fn call(&mut self, inst: Inst, kind: Callee, callee: Option<GlobalId>, operands: &[Operand]) -> Built {
        let ctx = self.editor.context();
        let is_builtin = !matches!(kind, Callee::Tagged | Callee::Specializable);
        let builtin = callee.map(|id| &self.editor.globals()[id]).filter(|_| is_builtin);
        let builtin = builtin.filter(|it| self.tables.types.mentions_generic(ctx, it.value_type())).cloned();
        let intrinsic = self.editor.inst(inst).called_intrinsic();
        let (result, arguments) =
            (self.editor.inst_type(inst), self.editor.inst(inst).as_call().map_or(0, |it| it.args().len()));
        let is_shaped_like =
            |operand: Operand| self.editor.type_of(operand.value).vector_shape(ctx) == result.vector_shape(ctx);
        match (kind, operands, &builtin) {
            // Its bundles speak of the memory at an address.
            _ if intrinsic == Some(Intrinsic::Assume) && !operands.is_empty() => self.editor.erase(inst),
            (Callee::Query, &[pointer], _) if Space::of(ctx, result).is_some() && is_shaped_like(pointer) => {
                self.query(inst, pointer)?
            }
            (Callee::Fence(values), &[pointer], _) if result.is_int(ctx) && is_shaped_like(pointer) => {
                self.fence(inst, pointer, values)?
            }
            (Callee::Cast, [], Some(_)) if arguments == 1 => self.cast_to_generic(inst)?,
            (Callee::Query | Callee::Fence(_) | Callee::Cast | Callee::Unsupported, _, Some(builtin)) => {
                let name = Declaration::of(ctx, builtin).map_or("", |builtin| builtin.name());
                let why =
                    if kind == Callee::Unsupported { "exists only for generic pointers" } else { "has the wrong type" };
                return Err(self.editor.error_at(inst, format_args!("cannot resolve `{name:.200}`, which {why}")));
            }
            _ => {
                self.convert_operands(inst, operands)?;
                self.update_signature(inst, operands);
                match operands {
                    &[pointer] if intrinsic == Some(Intrinsic::Ptrmask) => self.widen_mask(inst, pointer)?,
                    [callee, ..] if callee.index == 0 => self.call_through_generic(inst, *callee)?,
                    _ => {}
                }
                self.resolve_access(inst, operands, builtin.as_ref())?;
            }
        }
        Ok(())
    }

    fn set_info(&mut self, call: Inst, change: impl FnOnce(&mut CallInfo)) {
        let (ctx, op) = (self.editor.context(), self.editor.op(call));
        let Some(mut info) = op.call_sig().map(|sig| sig.info(ctx).clone()) else { return };
        change(&mut info);
        let sig = CallSig::new(ctx, info);
        self.editor.set_op(
            call,
            match op {
                Op::Invoke(_) => Op::Invoke(sig),
                Op::CallBr(_) => Op::CallBr(sig),
                _ => Op::Call(sig),
            },
        );
    }

    /// Sends the call to its version of the callee, and drops the attributes that tags make untrue.
    fn update_signature(&mut self, call: Inst, operands: &[Operand]) {
        let ctx = self.editor.context();
        if let Some(callee) = self.plan.targets[call].map(|id| &self.editor.globals()[id]) {
            let (ty, address) = (callee.value_type(), callee.address());
            self.editor.set_operand(call, 0, address);
            self.set_info(call, |info| _ = info.set_function_type(ty));
        }
        let result = self.plan.insts[call].map(|spaces| (0, self.may_have_tag(call.into(), spaces)));
        let args = operands.iter().filter(|operand| operand.index > 0).map(|operand| {
            let value = self.editor.operands(call)[operand.index];
            (operand.index, operand.role != Role::Address && self.may_have_tag(value, operand.spaces))
        });
        let pointers: Vec<(usize, bool)> = args.chain(result).collect();
        if !pointers.is_empty() {
            self.set_info(call, |info| _ = info.set_attributes(attributes::weaken(ctx, info.attributes(), pointers)));
        }
    }

    /// The address of a function was made generic, and is called.
    fn call_through_generic(&mut self, call: Inst, callee: Operand) -> Built {
        let space = Space::from_number(self.editor.context().data_layout().program_space()).unwrap_or(Space::Global);
        let address = self.address_in(call, self.editor.operands(call)[callee.index], space)?;
        self.editor.set_operand(call, 0, address);
        Ok(())
    }

    /// The mask of `llvm.ptrmask` must be as wide as the pointer's indices are now, and keep any tag.
    fn widen_mask(&mut self, call: Inst, pointer: Operand) -> Built {
        let (ctx, ty) = (self.editor.context(), self.editor.inst_type(call));
        let Some(&mask) = self.editor.operands(call).get(2) else { return Ok(()) };
        let width = ctx.data_layout().index_width(space_number(ctx, ty).unwrap_or(0));
        let integer = ty.with_scalar(ctx, ctx.int_type(width));
        let keeps_tag = has_room_for_tags(ctx) && width == 64 && self.may_have_tag(call.into(), pointer.spaces);
        let b = &mut self.editor.before(call);
        let mut mask = b.zext_or_trunc(mask, integer)?;
        if keeps_tag {
            mask = b.or(mask, each_lane(ctx, integer, -1 << TAG_SHIFT))?;
        }
        self.editor.set_operand(call, 2, mask);
        Ok(())
    }

    /// `to_local` and its kin: the pointer if it points into the space of the result, and null if not.
    fn query(&mut self, call: Inst, pointer: Operand) -> Built {
        let (ctx, ty) = (self.editor.context(), self.editor.inst_type(call));
        let mut result = ctx.const_zero(ty).into();
        if let Some(space) = Space::of(ctx, ty).filter(|&space| pointer.spaces.contains(space)) {
            let named = self.convert(call, pointer.value, Form::Named(space))?;
            let named = self.editor.before(call).bitcast(named, ty)?;
            result = self.choose(call, pointer, space, named, result)?;
        }
        self.stand_for(call, result);
        Ok(())
    }

    /// `get_fence`, which has a value for each space.
    fn fence(&mut self, call: Inst, pointer: Operand, values: [u32; 3]) -> Built {
        let (ctx, ty) = (self.editor.context(), self.editor.inst_type(call));
        let value = |space: Space| Value::from(each_lane(ctx, ty, values[space as usize].into()));
        let mut spaces = pointer.spaces.iter().rev();
        let mut result = value(spaces.next().unwrap_or(Space::Global));
        for space in spaces {
            result = self.choose(call, pointer, space, value(space), result)?;
        }
        self.stand_for(call, result);
        Ok(())
    }

    /// `inside` if the pointer points into `space`, which is one of its spaces, and `outside` if not.
    fn choose(&mut self, at: Inst, pointer: Operand, space: Space, inside: Value, outside: Value) -> Built<Value> {
        if pointer.spaces.sole().is_some() {
            return Ok(inside);
        }
        let tag = self.tag_of(at, pointer.value, pointer.spaces)?;
        let is_inside = self.is_tag_of(at, tag, space, pointer.spaces)?;
        self.editor.before(at).select(is_inside, inside, outside)
    }

    /// Makes a call of `builtin` one of its overload for the pointers that the call has now.
    pub(super) fn call_overload(&mut self, call: Inst, builtin: &Global) {
        let ctx = self.editor.context();
        let mut model = builtin.clone();
        model.set_attributes(attributes::retype(ctx, &mut self.tables.types, builtin.attributes()));
        call_builtin_overload(&mut self.editor, call, &model);
    }
}
