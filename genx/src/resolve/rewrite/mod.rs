//! Rewriting one function, given the spaces of its generic values.
//!
//! Each such value first gets its new type: a pointer into its only space, or a tagged one. Each instruction then
//! converts the operands that it needs in another form. An instruction that has become needless stays as a `bitcast`
//! of its value to its own type until the end, so that its spaces can still be looked up.

mod accesses;
mod calls;
mod escapes;
mod tags;

use irtool_ir::{BinaryOp, BuildError, CastOp, Const, Editor, Flags, Inst, IntPredicate, Op, Type, Value, ValueKind};
use irtool_passes::PassContext;
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use self::tags::Form;
use super::Tables;
use super::callees::{Callees, Role, direct_callee};
use super::constants::{WITHIN_GLOBAL, spaces_of};
use super::versions::Plan;
use crate::access::turn_into;
use crate::callee::Callee;
use crate::space::may_be_null;
use crate::space::{Space, Spaces, TAG_SHIFT, has_room_for_tags, is_generic, space_number};

type Built<T = ()> = Result<T, BuildError>;

/// An operand that was a generic pointer, or a vector of them.
#[derive(Clone, Copy)]
struct Operand {
    index: usize,
    /// What it is now.
    value: Value,
    spaces: Spaces,
    role: Role,
}

struct Rewriter<'a> {
    editor: Editor<'a>,
    plan: &'a Plan,
    callees: &'a Callees,
    tables: &'a mut Tables,
    cx: &'a mut PassContext,
    /// The instructions that only stand for their operand.
    copies: Vec<Inst>,
    /// The local variables whose address has been shown to escape, and the slot for that for each type of pointer.
    escaped: FxHashSet<Const>,
    escape_slots: FxHashMap<Type, Value>,
}

pub(super) fn run<'a>(
    editor: Editor<'a>,
    plan: &'a Plan,
    callees: &'a Callees,
    tables: &'a mut Tables,
    cx: &'a mut PassContext,
) -> Built {
    let (copies, escaped, escape_slots) = Default::default();
    let mut this = Rewriter { editor, plan, callees, tables, cx, copies, escaped, escape_slots };
    let insts: Vec<Inst> = this.editor.insts().collect();
    this.retype_values(&insts);
    insts.iter().try_for_each(|&inst| this.subtract_without_tags(inst))?;
    for inst in insts {
        if this.editor.block_of(inst).is_some() {
            this.rewrite(inst)?;
        }
    }
    for copy in this.copies {
        let value = this.editor.operands(copy)[0];
        this.editor.replace_all_uses(copy, value);
        this.editor.erase(copy);
    }
    Ok(())
}

impl Rewriter<'_> {
    fn retype_values(&mut self, insts: &[Inst]) {
        let ctx = self.editor.context();
        let params = &self.editor.function().global().value_type().children(ctx)[1..];
        for (arg, &ty) in self.editor.args().filter_map(Value::as_arg).zip(params) {
            self.editor.set_arg_type(arg, ty);
        }
        for &id in insts {
            let (inst, types) = (self.editor.inst(id), &mut self.tables.types);
            // What comes out of memory, an aggregate or an unknown function is tagged, whatever is known of it.
            let is_tagged = match self.callees.of_call(inst) {
                Some(callee) => !matches!(callee, Callee::Passing(_) | Callee::Cast),
                None => matches!(
                    inst.op(),
                    Op::Load(_) | Op::AtomicRmw(..) | Op::VaArg | Op::ExtractValue(_) | Op::Cast(CastOp::IntToPtr)
                ),
            };
            let ty = match (self.plan.targets[id], self.plan.insts[id]) {
                (Some(callee), _) => self.editor.globals()[callee].value_type().children(ctx)[0],
                (None, Some(spaces)) if !is_tagged => types.resolve_for(ctx, inst.ty(), spaces),
                _ => types.resolve(ctx, inst.ty()),
            };
            self.editor.set_inst_type(id, ty);
        }
    }

    /// The spaces of an argument or of a result that held generic pointers.
    fn planned_spaces(&self, value: Value) -> Option<Spaces> {
        match value.kind() {
            ValueKind::Inst(inst) => self.plan.insts[inst],
            ValueKind::Arg(arg) => self.plan.args[arg.index()],
            _ => None,
        }
    }

    /// The distance between two pointers into one known space does not depend on their tags, unless just one is null.
    fn subtract_without_tags(&mut self, inst: Inst) -> Built {
        let (Op::Binary(BinaryOp::Sub), &[lhs, rhs]) = (self.editor.op(inst), self.editor.operands(inst)) else {
            return Ok(());
        };
        let untagged = |integer: Value| {
            let cast = integer.as_inst().filter(|&cast| self.editor.op(cast) == Op::Cast(CastOp::PtrToInt))?;
            let pointer = self.editor.operands(cast)[0];
            let space =
                self.planned_spaces(pointer).and(Space::of(self.editor.context(), self.editor.type_of(pointer)))?;
            space.tag().map(|_| (cast, pointer, space))
        };
        let Some(sides) = untagged(lhs).zip(untagged(rhs)).filter(|(lhs, rhs)| lhs.2 == rhs.2) else { return Ok(()) };
        let (function, pointers) = (self.editor.function(), [sides.0.1, sides.1.1]);
        let [lhs, rhs] = pointers.map(|pointer| irtool_passes::UnderlyingObject::in_same_space(function, pointer).base);
        if lhs != rhs && pointers.iter().any(|&pointer| may_be_null(function, pointer)) {
            return Ok(());
        }
        for (index, (cast, pointer, _)) in <[_; 2]>::from(sides).into_iter().enumerate() {
            let ty = self.editor.inst_type(inst);
            let address = self.editor.before(inst).ptrtoint(pointer, ty)?;
            self.editor.set_operand(inst, index, address);
            if !self.editor.is_used(cast) {
                self.editor.erase(cast);
            }
        }
        Ok(())
    }

    /// Resolves the types and the constants in an instruction, and gives the operands that were generic pointers.
    fn resolve_operands(&mut self, inst: Inst) -> SmallVec<[Operand; 4]> {
        let ctx = self.editor.context();
        let mut generic = SmallVec::<[Operand; 4]>::new();
        for (index, &value) in self.editor.operands(inst).iter().enumerate() {
            let spaces = match value.as_const() {
                Some(constant) => is_generic(ctx, constant.ty(ctx)).then(|| spaces_of(ctx, constant)),
                None => self.planned_spaces(value).filter(|_| space_number(ctx, self.editor.type_of(value)).is_some()),
            };
            let role = || self.callees.role(self.editor.inst(inst), index);
            generic.extend(spaces.map(|spaces| Operand { index, value, spaces, role: role() }));
        }
        for index in 0..self.editor.operands(inst).len() {
            if let Some(old) = self.editor.operands(inst)[index].as_const() {
                let new = self.tables.constants.resolve(ctx, &mut self.tables.types, old);
                self.editor.set_operand(inst, index, new);
            }
        }
        generic.iter_mut().for_each(|operand| operand.value = self.editor.operands(inst)[operand.index]);
        let op = self.tables.types.resolve_op(ctx, self.editor.op(inst));
        self.editor.set_op(inst, op);
        generic
    }

    fn rewrite(&mut self, inst: Inst) -> Built {
        let (ctx, view) = (self.editor.context(), self.editor.inst(inst));
        let (kind, callee) = (self.callees.of_call(view), direct_callee(view));
        let operands = self.resolve_operands(inst);
        let is_tagged = self.plan.insts[inst].is_some_and(|spaces| self.may_have_tag(inst.into(), spaces));
        if is_tagged {
            // What is promised of the memory at the address does not hold with a tag in it.
            if let Op::Gep { .. } = self.editor.op(inst) {
                self.editor.set_flags(inst, Flags::empty());
            }
            for kind in ["dereferenceable", "dereferenceable_or_null"].iter().filter_map(|kind| ctx.find_symbol(kind)) {
                self.editor.set_metadata(inst, kind, None);
            }
        }
        match (self.editor.op(inst), &operands[..], kind) {
            (_, _, Some(kind)) => self.call(inst, kind, callee, &operands),
            (Op::Cast(CastOp::AddrSpaceCast), &[operand], _) => self.cast_to_named(inst, operand),
            (Op::Cast(CastOp::AddrSpaceCast), [], _) if self.plan.insts[inst].is_some() => self.cast_to_generic(inst),
            (Op::ICmp(predicate), &[lhs, rhs], _) => self.compare(inst, predicate, lhs, rhs),
            (Op::Cast(CastOp::PtrToInt | CastOp::PtrToAddr), [_], _) if !self.keeps_tag(inst) => Ok(()),
            _ => {
                self.convert_operands(inst, &operands)?;
                self.resolve_access(inst, &operands, None)
            }
        }
    }

    /// Whether the integer that a pointer is cast to has the bits of a tag.
    fn keeps_tag(&self, cast: Inst) -> bool {
        let ctx = self.editor.context();
        has_room_for_tags(ctx) && self.editor.inst_type(cast).scalar(ctx).int_width(ctx) > Some(TAG_SHIFT)
    }

    /// Brings the operands that are not accessed into the form that the instruction needs.
    fn convert_operands(&mut self, inst: Inst, operands: &[Operand]) -> Built {
        let ctx = self.editor.context();
        // A phi must have one value for all the edges from one block.
        let mut converted = FxHashMap::default();
        for operand in operands {
            let form = match (operand.role, self.plan.targets[inst]) {
                (Role::Flows, _) => Form::of(ctx, self.editor.inst_type(inst)),
                (Role::Returned, _) => Form::of(ctx, self.editor.function().return_type()),
                (Role::Argument, Some(callee)) => {
                    Form::of(ctx, self.editor.globals()[callee].value_type().children(ctx)[operand.index])
                }
                (Role::Escapes | Role::Argument, _) => Form::Tagged,
                (Role::Address | Role::Inspected, _) => continue,
            };
            let from = self.editor.operands(inst).get(operand.index + 1).and_then(|block| block.as_block());
            let from = from.filter(|_| self.editor.op(inst) == Op::Phi).and_then(|block| self.editor.terminator(block));
            let key = (operand.value, from.unwrap_or(inst), form);
            let value = match converted.get(&key) {
                Some(&value) => value,
                None => self.convert(key.1, operand.value, form)?,
            };
            if (operand.role, form) == (Role::Argument, Form::Named(Space::Local)) {
                self.show_escape(inst, value)?;
            }
            if value != operand.value {
                converted.insert(key, value);
                self.editor.set_operand(inst, operand.index, value);
            }
        }
        Ok(())
    }

    /// Makes an instruction stand for a value, which may differ from it in its pointee.
    fn stand_for(&mut self, inst: Inst, value: Value) {
        turn_into(&mut self.editor, inst, Op::Cast(CastOp::BitCast), &[value]);
        if self.editor.type_of(value) == self.editor.inst_type(inst) {
            self.copies.push(inst);
        }
    }

    /// The named space of a cast; `None` for a part of global memory, to or from which a cast remains.
    fn named_space(&mut self, cast: Inst, ty: Type) -> Built<Option<Space>> {
        let number = space_number(self.editor.context(), ty).unwrap_or(u32::MAX);
        match Space::from_number(number) {
            None if !WITHIN_GLOBAL.contains(&number) => Err(self.editor.error_at(
                cast,
                format_args!(
                    "cannot resolve a cast between a generic pointer and address space {number}, \
                 which is not private, local or global"
                ),
            )),
            space => Ok(space),
        }
    }

    /// The pointer is the last operand.
    fn cast_to_generic(&mut self, cast: Inst) -> Built {
        let Some(&pointer) = self.editor.operands(cast).last() else { return Ok(()) };
        match self.named_space(cast, self.editor.type_of(pointer))? {
            Some(_) => self.stand_for(cast, pointer),
            None => turn_into(&mut self.editor, cast, Op::Cast(CastOp::AddrSpaceCast), &[pointer]),
        }
        Ok(())
    }

    fn cast_to_named(&mut self, cast: Inst, operand: Operand) -> Built {
        let space = self.named_space(cast, self.editor.inst_type(cast))?;
        let pointer = self.convert(cast, operand.value, Form::Named(space.unwrap_or(Space::Global)))?;
        match space {
            Some(_) => self.stand_for(cast, pointer),
            None => self.editor.set_operand(cast, 0, pointer),
        }
        Ok(())
    }

    fn compare(&mut self, inst: Inst, predicate: IntPredicate, lhs: Operand, rhs: Operand) -> Built {
        let ctx = self.editor.context();
        self.editor.set_flags(inst, Flags::empty());
        let form = match (lhs.spaces | rhs.spaces).sole() {
            Some(space) => Form::Named(space),
            // Pointers into different spaces are equal only if both are null.
            None if lhs.spaces.is_disjoint(rhs.spaces) && matches!(predicate, IntPredicate::Eq | IntPredicate::Ne) => {
                let b = &mut self.editor.before(inst);
                let mut test = |pointer: Value| {
                    let null = ctx.const_zero(b.type_of(pointer));
                    b.icmp(predicate, pointer, null)
                };
                let tests = [test(lhs.value)?, test(rhs.value)?];
                let op = if predicate == IntPredicate::Eq { BinaryOp::And } else { BinaryOp::Or };
                turn_into(&mut self.editor, inst, Op::Binary(op), &tests);
                return Ok(());
            }
            None => Form::Tagged,
        };
        for operand in [lhs, rhs] {
            let value = self.convert(inst, operand.value, form)?;
            self.editor.set_operand(inst, operand.index, value);
        }
        Ok(())
    }
}
