//! The changes to the arguments of intrinsics.

use irtool_ir::{
    AttrKind, AttrSet, AttrValue, Attribute, CastOp, Const, Context, Editor, Flags, Inst, Op, Type, Value,
};

use super::Call;

/// How many casts are followed from a lifetime marker to its object.
const MAX_CASTS: usize = 16;

fn number(ctx: &Context, ty: Type, value: i128) -> (Value, AttrSet) {
    (ctx.const_int(ty, value).into(), AttrSet::EMPTY)
}

fn known(ctx: &Context, call: &Call, index: usize) -> Option<i64> {
    call.args.get(index)?.0.as_const()?.as_i64(ctx)
}

pub(super) fn add_false(_: &mut Editor<'_>, _: Inst, call: &mut Call) -> Option<()> {
    call.args.push((Const::FALSE.into(), AttrSet::EMPTY));
    Some(())
}

/// An annotation with no arguments of its own.
pub(super) fn add_null(editor: &mut Editor<'_>, _: Inst, call: &mut Call) -> Option<()> {
    call.args.push((editor.context().const_zero(editor.type_of(call.args.get(1)?.0)).into(), AttrSet::EMPTY));
    Some(())
}

pub(super) fn remove_null(editor: &mut Editor<'_>, _: Inst, call: &mut Call) -> Option<()> {
    call.args.pop()?.0.as_const().filter(|last| last.is_zero(editor.context())).map(drop)
}

/// Takes an argument away, and states the alignment that it gave on some pointers.
fn move_alignment(ctx: &Context, call: &mut Call, index: usize, pointers: std::ops::Range<usize>) -> Option<()> {
    let bytes = u64::try_from(known(ctx, call, index)?).ok()?;
    call.args.remove(index);
    for (_, set) in call.args[pointers].iter_mut().filter(|_| bytes.is_power_of_two()) {
        *set = set.with(ctx, Attribute::Known(AttrKind::Align, AttrValue::Int(bytes)));
    }
    Some(())
}

pub(super) fn align_transfer(editor: &mut Editor<'_>, _: Inst, call: &mut Call) -> Option<()> {
    let pointers = if call.name.starts_with("llvm.memset") { 0..1 } else { 0..2 };
    move_alignment(editor.context(), call, 3, pointers)
}

/// The position of the address among the arguments of a masked access.
fn address(editor: &Editor<'_>, inst: Inst) -> usize {
    usize::from(editor.inst_type(inst) == Type::VOID)
}

pub(super) fn align_by_attribute(editor: &mut Editor<'_>, inst: Inst, call: &mut Call) -> Option<()> {
    let at = address(editor, inst);
    move_alignment(editor.context(), call, at + 1, at..at + 1)
}

pub(super) fn align_by_argument(editor: &mut Editor<'_>, inst: Inst, call: &mut Call) -> Option<()> {
    let (ctx, at) = (editor.context(), address(editor, inst));
    let set = &mut call.args.get_mut(at)?.1;
    let bytes = set.int(ctx, AttrKind::Align).unwrap_or(1).min(1 << 29);
    *set = set.filter(ctx, |attribute| attribute.kind() != Some(AttrKind::Align));
    call.args.insert(at + 1, number(ctx, Type::I32, bytes.into()));
    Some(())
}

/// The `alloca` that a lifetime marker with a size is for the whole of.
pub(super) fn marked_object(editor: &Editor<'_>, marker: Inst) -> Option<Inst> {
    let (ctx, &[_, size, pointer, ..]) = (editor.context(), editor.operands(marker)) else { return None };
    let is_zero = |index: &Value| index.as_const().is_some_and(|index| index.is_zero(ctx));
    let source = |&inst: &Inst| match (editor.op(inst), editor.operands(inst)) {
        (Op::Cast(CastOp::BitCast | CastOp::AddrSpaceCast), [source]) => source.as_inst(),
        (Op::Gep { .. }, [base, indices @ ..]) if indices.iter().all(is_zero) => base.as_inst(),
        _ => None,
    };
    let object = std::iter::successors(pointer.as_inst(), source).take(MAX_CASTS).last()?;
    let Op::Alloca { allocated, .. } = editor.op(object) else { return None };
    let is_whole = size.as_const()?.as_u64(ctx) >= allocated.alloc_size(ctx);
    is_whole.then_some(object)
}

pub(super) fn lifetime(editor: &mut Editor<'_>, inst: Inst, call: &mut Call) -> Option<()> {
    let object = marked_object(editor, inst)?;
    let stem = if call.name.starts_with("llvm.lifetime.start") { "start" } else { "end" };
    call.name = format!("llvm.lifetime.{stem}.{}", editor.inst_type(object).intrinsic_suffix(editor.context()));
    call.args = vec![(object.into(), call.args.get(1)?.1)];
    Some(())
}

pub(super) fn add_size(editor: &mut Editor<'_>, _: Inst, call: &mut Call) -> Option<()> {
    let (ctx, object) = (editor.context(), call.args.first()?.0.as_inst());
    let size = match object.map(|object| (editor.op(object), editor.operands(object))) {
        Some((Op::Alloca { allocated, .. }, [])) => allocated.alloc_size(ctx),
        _ => None,
    };
    call.args.insert(0, number(ctx, Type::I64, size.map_or(-1, i128::from)));
    Some(())
}

/// Up to LLVM 8, a reduction of floats that may be reordered ignores the value that it starts from.
pub(super) fn start_reduction(editor: &mut Editor<'_>, inst: Inst, call: &mut Call) -> Option<()> {
    if call.args.len() == 2 && editor.flags(inst).contains(Flags::FAST) {
        let neutral = if call.name.contains("fadd") { -0.0 } else { 1.0 };
        call.args[0] = (editor.context().const_float(editor.inst_type(inst), neutral).into(), AttrSet::EMPTY);
    }
    Some(())
}

pub(super) fn splice_by_direction(editor: &mut Editor<'_>, _: Inst, call: &mut Call) -> Option<()> {
    let offset = known(editor.context(), call, 2)?;
    call.name = call.name.replacen("splice", if offset < 0 { "splice.right" } else { "splice.left" }, 1);
    call.args[2] = number(editor.context(), Type::I32, offset.unsigned_abs().into());
    Some(())
}

pub(super) fn splice_by_sign(editor: &mut Editor<'_>, inst: Inst, call: &mut Call) -> Option<()> {
    let ctx = editor.context();
    let (count, (lanes, _)) =
        (known(ctx, call, 2).filter(|&count| count >= 0)?, editor.inst_type(inst).vector_shape(ctx)?);
    let is_left = call.name.contains(".left");
    let offset = if is_left {
        (count < lanes.into()).then_some(count)
    } else {
        (1..=lanes.into()).contains(&count).then_some(-count)
    };
    call.name = call.name.replacen(if is_left { ".left" } else { ".right" }, "", 1);
    call.args[2] = number(ctx, Type::I32, offset?.into());
    Some(())
}

pub(super) fn name_barrier(editor: &mut Editor<'_>, _: Inst, call: &mut Call) -> Option<()> {
    call.name = "llvm.nvvm.bar.sync".to_owned();
    call.args.push(number(editor.context(), Type::I32, 0));
    Some(())
}

pub(super) fn imply_barrier(editor: &mut Editor<'_>, _: Inst, call: &mut Call) -> Option<()> {
    let is_first = known(editor.context(), call, 0) == Some(0);
    call.name = if is_first { "llvm.nvvm.barrier0" } else { "llvm.nvvm.bar.sync" }.to_owned();
    call.args.truncate(usize::from(!is_first));
    Some(())
}
