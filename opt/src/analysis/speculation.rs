//! Whether an instruction may be moved, copied or merged with another, and what it loses when it is.

use irtool_conventions::builtin::Builtin;
use irtool_ir::{
    Align, Attachment, AttrKind, Attribute, BinaryOp, CallSig, CallingConv, Editor, Flags, Function, Inst, Instruction,
    Op, Type, Value,
};
use irtool_passes::{ObjectKind, UnderlyingObject, may_trap};
use smallvec::SmallVec;

/// Whether it is a call that threads may perform together, so that it must not gain or lose a control dependence.
///
/// Front ends for SPIR-V do not always write the attribute, so a builtin counts by the conventions, and any other
/// `spir_func` counts because it may call one.
pub(crate) fn is_convergent(inst: Instruction<'_>) -> bool {
    let Some(call) = inst.as_call() else { return false };
    if call.has_attribute(AttrKind::Convergent) {
        return true;
    }
    let callee = call.called_function().map(|callee| &inst.function().globals()[callee]);
    call.intrinsic().is_none()
        && match callee.and_then(|callee| Builtin::of(inst.context(), callee)) {
            Some(builtin) => builtin.convergence().is_some(),
            None => call.info().calling_conv() == CallingConv::SPIR_FUNC,
        }
}

/// Whether it may be copied so that each copy runs on some of its paths.
pub(crate) fn can_duplicate(inst: Instruction<'_>) -> bool {
    let is_tied = |call: irtool_ir::views::Call<'_>| {
        call.has_attribute(AttrKind::NoDuplicate) || call.has_attribute(AttrKind::ReturnsTwice) || is_convergent(inst)
    };
    inst.ty() != Type::TOKEN
        && !matches!(inst.op(), Op::IndirectBr | Op::CallBr(_) | Op::Alloca { .. })
        && !inst.as_call().is_some_and(is_tied)
}

/// Whether what follows it is sure to run once it has started, unless its behaviour is undefined.
pub(crate) fn always_continues(inst: Instruction<'_>) -> bool {
    match inst.as_call() {
        Some(call) => {
            let returns = || call.has_attribute(AttrKind::WillReturn) && !inst.may_unwind();
            !inst.has_side_effects() || inst.is_debug_info() || inst.is_lifetime_marker() || returns()
        }
        None => {
            !(inst.may_unwind()
                || inst.flags().contains(Flags::VOLATILE)
                || matches!(inst.op(), Op::Ret | Op::Unreachable | Op::CatchPad))
        }
    }
}

/// Whether it can run wherever its operands are available, with no effect and no undefined behaviour.
///
/// A load may then give another value: that memory is not written on the way is for the caller to know. An
/// instruction that comes to run on more paths needs [`drop_guarded_facts`].
pub(crate) fn is_speculatable(inst: Instruction<'_>) -> bool {
    let (ctx, operands) = (inst.context(), inst.operands());
    let is_harmless = match inst.op() {
        Op::Binary(op) if op.is_int_division() => {
            let divisor = operands[1].as_const().map(|divisor| divisor.splat_value(ctx).unwrap_or(divisor));
            let is_signed = matches!(op, BinaryOp::SDiv | BinaryOp::SRem);
            divisor
                .and_then(|divisor| divisor.as_int(ctx))
                .is_some_and(|n| !(n.is_zero() || is_signed && n.is_all_ones()))
        }
        Op::Binary(_) | Op::FNeg | Op::Cast(_) | Op::ICmp(_) | Op::FCmp(_) | Op::Select | Op::Freeze => true,
        Op::Gep { .. } | Op::ExtractElement | Op::InsertElement | Op::ShuffleVector => true,
        Op::ExtractValue(_) | Op::InsertValue(_) => true,
        Op::Load(access) => {
            let extent = inst.ty().store_size(ctx).zip(access.align().or_else(|| inst.ty().abi_align(ctx)));
            !inst.may_write_memory()
                && !inst.ty().is_scalable(ctx)
                && extent.is_some_and(|(size, align)| is_dereferenceable(inst.function(), operands[0], size, align))
                && !is_sanitized(inst.function())
        }
        Op::Call(_) => inst.as_call().is_some_and(|call| {
            let is_total = call.has_attribute(AttrKind::Speculatable);
            is_total
                && !inst.may_read_memory()
                && !inst.may_write_memory()
                && !is_convergent(inst)
                && !inst.flags().contains(Flags::MUSTTAIL)
                && !call.has_attribute(AttrKind::StrictFp)
        }),
        _ => false,
    };
    is_harmless && !operands.iter().any(|&operand| may_trap(ctx, operand))
}

/// Whether a sanitizer would report a load that the program did not make.
fn is_sanitized(function: Function<'_>) -> bool {
    use AttrKind::*;
    [SanitizeAddress, SanitizeHwAddress, SanitizeMemTag, SanitizeThread]
        .into_iter()
        .any(|kind| function.global().has_attribute(function.context(), kind))
}

/// Whether `size` bytes at a pointer can be read anywhere in the function, and the pointer has that alignment.
pub(crate) fn is_dereferenceable(function: Function<'_>, pointer: Value, size: u64, align: Align) -> bool {
    let object = UnderlyingObject::in_same_space(function, pointer);
    let offset = object.offset.and_then(|offset| u64::try_from(offset).ok());
    offset.zip(known_extent(function, object)).is_some_and(|(offset, (bytes, base_align))| {
        offset.checked_add(size).is_some_and(|end| end <= bytes)
            && base_align.at_offset(offset).bytes() >= align.bytes()
    })
}

/// How many bytes an object is sure to have, and its alignment.
fn known_extent(function: Function<'_>, object: UnderlyingObject) -> Option<(u64, Align)> {
    let ctx = function.context();
    let of_type = |ty: Type, align: Option<Align>| {
        ty.store_size(ctx).filter(|_| !ty.is_scalable(ctx)).zip(align.or_else(|| ty.abi_align(ctx)))
    };
    match object.kind {
        ObjectKind::Alloca(slot) => {
            let Op::Alloca { allocated, align } = function.op(slot) else { return None };
            let count = function.operands(slot).first().map_or(Some(1), |count| count.as_const()?.as_u64(ctx))?;
            of_type(allocated, align).filter(|_| count != 0 && function.flags(slot).is_empty())
        }
        ObjectKind::Global(id) => {
            let global = &function.globals()[id];
            of_type(global.value_type(), global.align())
                .filter(|_| !global.is_function() && object.is_variable(function))
        }
        _ => {
            let promises = function.global().attributes().param(ctx, object.base.as_arg()?.index());
            let copied = || promises.ty(ctx, AttrKind::ByVal)?.store_size(ctx);
            let bytes = promises.int(ctx, AttrKind::Dereferenceable).or_else(copied)?;
            let align = Align::new(promises.int(ctx, AttrKind::Align).unwrap_or(1))?;
            (!promises.has(ctx, AttrKind::SwiftError)).then_some((bytes, align))
        }
    }
}

/// The metadata that says what an operation is, and not what holds where it stands.
const DEFINING_METADATA: [&str; 2] = ["spirv.Decorations", "fpmath"];

fn retain_metadata(editor: &mut Editor<'_>, inst: Inst, keep: impl Fn(&Attachment) -> bool) {
    let kept: SmallVec<[Attachment; 4]> = editor.attachments(inst).iter().copied().filter(keep).collect();
    if kept.len() != editor.attachments(inst).len() {
        editor.set_attachments(inst, &kept);
    }
}

/// Prepares an instruction for running on more paths: it loses its line, and the metadata and attributes that may
/// have held only on its own. Its flags stay, because poison that is not used does no harm.
pub(crate) fn drop_guarded_facts(editor: &mut Editor<'_>, inst: Inst) {
    use AttrKind::*;
    let ctx = editor.context();
    retain_metadata(editor, inst, |it| DEFINING_METADATA.iter().any(|&kind| it.kind().text(ctx) == kind));
    if let Op::Call(sig) = editor.op(inst) {
        let is_harmless =
            |it: &Attribute| !matches!(it.kind(), Some(NoUndef | Dereferenceable | DereferenceableOrNull));
        let (mut info, old) = (sig.info(ctx).clone(), sig.info(ctx).attributes());
        let params: SmallVec<[_; 4]> = old.params(ctx).iter().map(|set| set.filter(ctx, is_harmless)).collect();
        info.set_attributes(ctx.attr_list(old.function(ctx), old.result(ctx).filter(ctx, is_harmless), &params));
        editor.set_op(inst, Op::Call(CallSig::new(ctx, info)));
    }
    drop_line(editor, inst);
}

/// Takes away the line of an instruction that has moved, which would make a debugger jump. A call must keep a scope.
pub(crate) fn drop_line(editor: &mut Editor<'_>, inst: Inst) {
    let ctx = editor.context();
    let location = editor.location(inst).filter(|_| editor.op(inst).call_sig().is_some());
    let scoped = location.and_then(|location| Some(ctx.location(0, 0, location.scope(ctx)?, location.inlined_at(ctx))));
    editor.set_location(inst, scoped);
}

/// The flags that only promise or permit something, so that any of them can be dropped.
const OPTIONAL_FLAGS: Flags = Flags::POISON_GENERATING.union(Flags::FAST).union(Flags::TAIL);

/// Whether two instructions do the same when they are given the same operands, once they are [intersected](intersect).
pub(crate) fn is_same_operation(first: Instruction<'_>, second: Instruction<'_>) -> bool {
    first.op() == second.op()
        && first.ty() == second.ty()
        && first.operands().len() == second.operands().len()
        && first.flags() - OPTIONAL_FLAGS == second.flags() - OPTIONAL_FLAGS
        && first.metadata("spirv.Decorations") == second.metadata("spirv.Decorations")
}

/// Leaves `kept` only the flags and metadata that `other` has too, so that it can stand for both.
pub(crate) fn intersect(editor: &mut Editor<'_>, kept: Inst, other: Inst) {
    let flags = editor.flags(kept) & (editor.flags(other) | !OPTIONAL_FLAGS);
    editor.set_flags(kept, flags);
    let others: SmallVec<[Attachment; 4]> = editor.attachments(other).into();
    retain_metadata(editor, kept, |attachment| others.contains(attachment));
}
