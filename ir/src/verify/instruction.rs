//! The rules for one instruction, but for calls and exception pads.

use super::attribute::holds_only_floats;
use super::function::Checker;
use super::{Check, Fault, Report};
use crate::{
    Access, AtomicOrdering, AttrKind, Context, Flags, Function, Inst, InstKind, Op, Type, TypeKind, Value, result_type,
};

impl Checker<'_> {
    /// Checks an instruction whose operand types have been noted.
    #[inline]
    pub(super) fn check_instruction(&mut self, inst: Inst, op: Op) -> Check {
        let (f, ctx) = (self.f, self.ctx);
        let (operands, ty, types) = (f.body().operands(inst), f.inst_type(inst), &self.tables.operand_types);
        let result = result_type(ctx, op, ty, operands, |index| types[index]).map_err(Fault::new)?;
        ensure!(result == ty, "`{}` gives `{}`, not `{}`", op.name(), result.display(ctx), ty.display(ctx));
        if !f.flags(inst).is_empty() || matches!(op, Op::AtomicRmw(..)) {
            self.check_flags(inst, op)?;
        }
        match op {
            Op::Call(sig) | Op::Invoke(sig) | Op::CallBr(sig) => self.check_call(inst, sig)?,
            Op::Ret => check_return(f, self.tables.operand_types.first().copied())?,
            Op::Resume | Op::CatchRet | Op::CleanupRet => self.notes.has_exceptions = true,
            Op::Alloca { allocated, .. } => {
                check_operation(ctx, op, ty, operands, |index| self.tables.operand_types[index])?;
                self.facts.check_on_stack(allocated)?;
                let is_private = !self.facts.is_for_amdgpu || ty.address_space(ctx) == Some(5);
                ensure_since!(self.facts.release, 21, is_private, "an `alloca` for AMDGPU must be in address space 5");
            }
            Op::DebugRecord(_) => ensure!(
                !self.facts.has_debug_calls(),
                "a module cannot have both debug records and calls of `llvm.dbg.*`"
            ),
            _ => {
                check_operation(ctx, op, ty, operands, |index| self.tables.operand_types[index])?;
                self.notes.has_exceptions |= op.is_exception_pad();
            }
        }
        ensure!(!op.is_terminator() || f.next_inst(inst).is_none(), "a terminator must end its block");
        if f.attachments(inst).is_empty() { Ok(()) } else { self.check_attachments(inst) }
    }

    fn check_flags(&mut self, inst: Inst, op: Op) -> Check {
        let (flags, ty) = (self.f.flags(inst), self.f.inst_type(inst));
        check_flag_set(self.ctx, op, flags, ty)?;
        if let (true, Op::Alloca { allocated, .. }) = (flags.contains(Flags::SWIFTERROR), op) {
            let count = self.f.operands(inst).first().map(|count| count.as_const()?.as_u64(self.ctx));
            let is_one_pointer = allocated.is_pointer(self.ctx) && count.is_none_or(|count| count == Some(1));
            ensure!(is_one_pointer, "a `swifterror` alloca must make one pointer");
            self.notes.swift_errors.insert(inst.into());
        }
        Ok(())
    }

    /// A `swifterror` slot can only be loaded, stored to, and passed on as one.
    pub(super) fn check_swift_errors(&mut self, report: &mut Report) {
        let (f, ctx) = (self.f, self.ctx);
        let params = f.global().attributes().params(ctx).iter().zip(f.args());
        let slots = &mut self.notes.swift_errors;
        slots.extend(params.filter(|(set, _)| set.has(ctx, AttrKind::SwiftError)).map(|(_, arg)| arg));
        if slots.is_empty() {
            return;
        }
        for inst in f.instructions() {
            let is_proper = |index: usize| match inst.kind() {
                InstKind::Load(_) => true,
                InstKind::Store(_) => index == 1,
                _ => inst.op().call_sig().is_some_and(|sig| {
                    index > 0 && sig.info(ctx).attributes().param(ctx, index - 1).has(ctx, AttrKind::SwiftError)
                }),
            };
            if inst.operands().iter().enumerate().any(|(index, value)| slots.contains(value) && !is_proper(index)) {
                report
                    .error(inst.place(), "a `swifterror` value can only be loaded, stored to or passed as one".into());
            }
        }
    }
}

/// The rules that the builder holds an instruction to, besides its typing rule: those that need no other instruction.
pub(crate) fn check_alone(f: Function<'_>, op: Op, flags: Flags, ty: Type, operands: &[Value]) -> Result<(), String> {
    let check = check_flag_set(f.context(), op, flags, ty).and_then(|()| match op {
        Op::Ret => check_return(f, operands.first().map(|&value| f.type_of(value))),
        _ => check_operation(f.context(), op, ty, operands, |index| f.type_of(operands[index])),
    });
    check.map_err(Fault::into_message)
}

fn check_flag_set(ctx: &Context, op: Op, flags: Flags, ty: Type) -> Check {
    ensure!(op.allowed_flags().contains(flags), "`{}` has a flag that it cannot take", op.name());
    if flags.intersects(Flags::FAST) && matches!(op, Op::Select | Op::Phi | Op::Call(_)) {
        ensure!(holds_only_floats(ctx, ty), "fast-math flags need a floating-point result");
    }
    if let Op::AtomicRmw(op, _) = op {
        let is_elementwise = flags.contains(Flags::ELEMENTWISE);
        ensure!(!is_elementwise || ty.is_vector(ctx), "`atomicrmw elementwise` needs a vector");
        ensure!(
            is_elementwise || op.is_float() || !ty.is_vector(ctx),
            "`atomicrmw {op}` of a vector must be `elementwise`"
        );
    }
    ensure!((flags & Flags::TAIL_KINDS).bits().count_ones() <= 1, "a call can have only one tail marker");
    Ok(())
}

fn check_return(f: Function<'_>, returned: Option<Type>) -> Check {
    let (wanted, found) = (f.return_type(), returned.unwrap_or(Type::VOID));
    let (wanted_text, found_text) = (wanted.display(f.context()), found.display(f.context()));
    ensure!(wanted == found, "`ret` needs a value of type `{wanted_text}`, found `{found_text}`");
    Ok(())
}

#[inline(always)]
fn check_operation(ctx: &Context, op: Op, ty: Type, operands: &[Value], type_of: impl Fn(usize) -> Type) -> Check {
    match op {
        Op::Load(access) => check_access(ctx, op, access, ty)?,
        Op::Store(access) => check_access(ctx, op, access, type_of(0))?,
        Op::Fence(access) | Op::CmpXchg(access, _) | Op::AtomicRmw(_, access) => {
            ensure!(access.ordering().is_some(), "`{}` needs an ordering", op.name());
            check_access(ctx, op, access, if operands.is_empty() { Type::I8 } else { type_of(1) })?;
        }
        Op::Alloca { allocated, align } => {
            ensure!(allocated != Type::X86_AMX, "`alloca` cannot make `x86_amx`");
            ensure!(align.is_none_or(|align| align.bytes() <= 1 << 32), "an alignment cannot be more than 2^32");
            check_scalable_struct(ctx, allocated)?;
        }
        Op::Gep { source } => {
            let is_scalable_struct = source.as_struct(ctx).is_some() && source.is_scalable(ctx);
            ensure!(!is_scalable_struct, "`getelementptr` cannot index a struct that holds a scalable vector");
        }
        Op::Switch => {
            let mut cases: Vec<Value> = operands[2..].iter().step_by(2).copied().collect();
            cases.sort_unstable();
            ensure!(cases.windows(2).all(|pair| pair[0] != pair[1]), "`switch` has the same case twice");
        }
        Op::Wrap { .. } => fail!("a value as metadata cannot stand in a block"),
        _ => {}
    }
    Ok(())
}

/// A struct has a size only if it holds no scalable vector, or nothing but scalable vectors of one type.
#[inline(always)]
fn check_scalable_struct(ctx: &Context, ty: Type) -> Check {
    if ty.is_aggregate(ctx) && ty.is_scalable(ctx) { check_uniform(ctx, ty) } else { Ok(()) }
}

#[cold]
fn check_uniform(ctx: &Context, mut ty: Type) -> Check {
    while let TypeKind::Array { element, .. } = *ty.kind(ctx) {
        ty = element;
    }
    let fields = ty.as_struct(ctx).map_or(&[][..], |ty| ty.fields());
    let is_uniform = fields.iter().all(|field| *field == fields[0] && field.is_vector(ctx));
    ensure!(is_uniform, "`{}` mixes scalable vectors with other fields, and so has no size", ty.display(ctx));
    Ok(())
}

#[inline]
fn check_access(ctx: &Context, op: Op, access: Access, ty: Type) -> Check {
    ensure!(access.align().is_none_or(|align| align.bytes() <= 1 << 32), "an alignment cannot be more than 2^32");
    match access.ordering() {
        Some(ordering) => check_atomic(ctx, op, access, ordering, ty),
        None => {
            ensure!(access.scope().is_none(), "only an atomic access can have a `syncscope`");
            check_scalable_struct(ctx, ty)
        }
    }
}

fn check_atomic(ctx: &Context, op: Op, access: Access, ordering: AtomicOrdering, ty: Type) -> Check {
    use AtomicOrdering::*;
    let (name, scalar) = (op.name(), ty.scalar(ctx));
    let refused: &[AtomicOrdering] = match op {
        Op::Load(_) => &[Release, AcqRel],
        Op::Store(_) => &[Acquire, AcqRel],
        Op::Fence(_) => &[Unordered, Monotonic],
        _ => &[Unordered],
    };
    ensure!(!refused.contains(&ordering), "`{name}` cannot be `{ordering}`");
    if let Op::CmpXchg(_, failure) = op {
        ensure!(matches!(failure, Monotonic | Acquire | SeqCst), "`cmpxchg` cannot be `{failure}` on failure");
    }
    let needs_align = matches!(op, Op::Load(_) | Op::Store(_));
    ensure!(!needs_align || access.align().is_some(), "an atomic `{name}` needs an alignment");
    let is_plain = scalar.int_or_byte_width(ctx).is_some() || scalar.is_float() || scalar.is_pointer(ctx);
    ensure!(is_plain, "an atomic `{name}` needs integers, floats or pointers, found `{}`", ty.display(ctx));
    let fits = ty.size_in_bits(ctx).is_some_and(|bits| bits >= 8 && bits.is_power_of_two());
    ensure!(fits, "an atomic `{name}` needs a size that is a power of two of bytes, found `{}`", ty.display(ctx));
    Ok(())
}
