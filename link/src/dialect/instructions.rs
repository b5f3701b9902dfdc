//! Instructions that a release lacks, and the flags, alignments and bundles that it does not read.

use irtool_ir::{
    Align, ApInt, AtomicOrdering, AttrKind, CastOp, Const, Context, Editor, Flags, Inst, Instruction, Intrinsic,
    Module, Op, Symbol, Type,
};

use super::edit::{self, value_type, with_align};
use super::{Dialect, Result, assembly};

/// The greatest alignment up to LLVM 13.
pub(super) const OLD_MAX_ALIGN: u64 = 1 << 29;

/// Writes out the atomic operations that the release lacks, which may call intrinsics.
pub(super) fn convert(module: &mut Module, to: Dialect) -> Result<()> {
    if !to.is_downgrade() {
        return Ok(());
    }
    let is_missing = |inst: Instruction<'_>| {
        inst.op().access().is_some() && inst.op().since(inst.context(), Flags::empty(), value_type(inst)) > to.version
    };
    let expand = |editor: &mut Editor<'_>, insts: &[Inst]| match irtool_legalize::expand(editor, insts)? {
        Some(left) => {
            let (left, ctx) = (editor.inst(left), editor.context());
            Err(to.refuse(
                format_args!("atomic `{}` of `{}`", left.op().name(), value_type(left).display(ctx)),
                left.place(),
            ))
        }
        None => Ok(()),
    };
    edit::rewrite(module, is_missing, expand).map(drop)
}

/// Gives each instruction the spelling that the release has for it.
pub(super) fn respell(module: &mut Module, to: Dialect) -> Result<()> {
    let is_foreign = |inst: Instruction<'_>| {
        operation(inst, to) != (inst.op(), inst.flags())
            || inst.op() == Op::FNeg && to.lacks(8)
            || matches!(inst.op(), Op::CallBr(_))
            || has_foreign_assumptions(inst, to)
    };
    let change = |editor: &mut Editor<'_>, inst| {
        let (ctx, old) = (editor.context(), editor.inst(inst));
        let ((op, flags), ty) = (operation(old, to), value_type(old));
        let align = old.op().access().and_then(|access| access.align());
        let loses_align = op.access().is_some_and(|access| access.align().is_none());
        if loses_align && align.is_some_and(|align| Some(align.bytes()) < ty.store_size(ctx)) {
            return Err(to.refuse(format_args!("`{}` that is aligned to less than its size", op.name()), old.place()));
        }
        if has_foreign_assumptions(old, to) {
            editor.truncate_operands(inst, 2);
            edit::change_signature(editor, inst, |info| _ = info.set_bundles(&[]));
            return Ok(());
        }
        editor.set_op(inst, op);
        editor.set_flags(inst, flags);
        match op {
            Op::FNeg if to.lacks(8) => negate(editor, inst),
            Op::CallBr(_) => assembly::convert_labels(editor, inst, to),
            _ => Ok(()),
        }
    };
    edit::rewrite_each(module, is_foreign, change).map(drop)
}

/// The flags of an operation, less those that came after the release. All of those are promises or permissions.
#[inline]
pub(super) fn known_flags(ctx: &Context, op: Op, flags: Flags, ty: Type, to: Dialect) -> Flags {
    if flags.is_empty() || op.since(ctx, flags, ty) <= to.version {
        return flags;
    }
    let newest = op.since(ctx, Flags::empty(), ty).max(to.version);
    flags.iter().filter(|&flag| op.since(ctx, flag, ty) <= newest).collect()
}

/// What the release writes for an instruction's operation and flags.
#[inline]
fn operation(inst: Instruction<'_>, to: Dialect) -> (Op, Flags) {
    let ctx = inst.context();
    let op = match inst.op() {
        Op::Cast(CastOp::PtrToAddr) if to.lacks(22) => Op::Cast(CastOp::PtrToInt),
        op @ (Op::Load(access) | Op::Store(access)) => match access.align() {
            None if to.has(11) => with_align(op, value_type(inst).abi_align(ctx)),
            Some(align) if align.bytes() > OLD_MAX_ALIGN && to.lacks(14) => with_align(op, Align::new(OLD_MAX_ALIGN)),
            _ => op,
        },
        op @ (Op::CmpXchg(access, _) | Op::AtomicRmw(_, access)) if to.has(13) => {
            with_align(op, access.align().or_else(|| Align::new(value_type(inst).store_size(ctx)?)))
        }
        // Up to LLVM 12 the ordering on failure cannot be the stronger one.
        Op::CmpXchg(access, failure) => {
            let success = match (access.ordering(), failure) {
                (Some(AtomicOrdering::Release), AtomicOrdering::Acquire) if to.is_downgrade() => {
                    Some(AtomicOrdering::AcqRel)
                }
                (success, _) => success.max(Some(failure)),
            };
            Op::CmpXchg(access.with_align(None).with_ordering(success), failure)
        }
        op @ Op::AtomicRmw(..) => with_align(op, None),
        op => op,
    };
    (op, known_flags(ctx, op, inst.flags(), inst.ty(), to))
}

/// Whether it is an `llvm.assume` with bundles that the release does not take.
#[inline]
fn has_foreign_assumptions(inst: Instruction<'_>, to: Dialect) -> bool {
    let (ctx, Op::Call(sig)) = (inst.context(), inst.op()) else { return false };
    let is_foreign = |&(tag, _): &(Symbol, u32)| match AttrKind::from_name(tag.text(ctx)) {
        _ if to.loses(12) => true,
        _ if to.has(22) && inst.operands().get(1) != Some(&Const::TRUE.into()) => true,
        Some(kind) => kind.since() > to.version,
        None => to.lacks(16) && tag.text(ctx) == "separate_storage",
    };
    sig.info(ctx).bundles().iter().any(is_foreign) && inst.called_intrinsic() == Some(Intrinsic::Assume)
}

/// `fneg` flips the sign and nothing else, which `fsub` does not promise of a NaN.
fn negate(editor: &mut Editor<'_>, inst: Inst) -> Result<()> {
    let (ctx, ty, value) = (editor.context(), editor.inst_type(inst), editor.operands(inst)[0]);
    let mut builder = editor.before(inst);
    let negated = match ty.scalar(ctx).float_kind().filter(|_| ty.scalar(ctx) != Type::PPC_FP128) {
        Some(kind) => {
            let bits = builder.bitcast(value, ty.with_scalar(ctx, ctx.int_type(kind.bits())))?;
            let sign = ctx.const_splat(builder.type_of(bits), ctx.const_ap_int(ApInt::signed_min(kind.bits())));
            let flipped = builder.xor(bits, sign)?;
            builder.bitcast(flipped, ty)?
        }
        // A pair of doubles has two signs.
        None => builder.fsub(ctx.const_float(ty, -0.0), value)?,
    };
    editor.replace(inst, negated);
    Ok(())
}
