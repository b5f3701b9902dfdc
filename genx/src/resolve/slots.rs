//! Stack slots that hold generic pointers become values, in an `optnone` function too.

use irtool_ir::{BuildError, CastOp, Editor, Flags, Inst, Instruction, Op, Type, Use};
use irtool_passes::{PassContext, promote_allocas};

use super::types::Types;
use crate::space::is_generic;

/// How many levels of pointers to pointers are followed.
const ROUNDS: usize = 4;

pub(super) fn promote(editor: &mut Editor<'_>, types: &mut Types, cx: &mut PassContext) -> Result<(), BuildError> {
    let ctx = editor.context();
    for _ in 0..ROUNDS {
        let mut slots = Vec::new();
        for inst in editor.entry().into_iter().flat_map(|entry| editor.block_insts(entry)).collect::<Vec<_>>() {
            match editor.op(inst) {
                Op::Alloca { allocated, .. } if types.holds_generic(ctx, allocated) => {
                    bypass_casts(editor, inst);
                    slots.push(inst);
                    if allocated.is_aggregate(ctx) {
                        split_off_fields(editor, inst, &mut slots)?;
                    }
                }
                _ => {}
            }
        }
        if promote_allocas(editor, &slots, cx) == 0 {
            break;
        }
    }
    Ok(())
}

/// SYCL and C++ for OpenCL reach each of their variables through a generic pointer. This goes to it directly.
fn bypass_casts(editor: &mut Editor<'_>, slot: Inst) {
    let (ctx, ty) = (editor.context(), editor.inst_type(slot));
    let is_plain_cast = |&user: &Inst| {
        editor.op(user) == Op::Cast(CastOp::AddrSpaceCast) && editor.inst_type(user).pointee(ctx) == ty.pointee(ctx)
    };
    for cast in editor.users(slot).filter(is_plain_cast).collect::<Vec<_>>() {
        let is_address = |usage: Use| editor.op(usage.user()).address_operand() == Some(usage.index());
        if editor.uses(cast).all(is_address) {
            editor.replace_all_uses(cast, slot);
            editor.erase(cast);
        }
    }
}

/// A load or a store, by its address operand, and the bytes of a slot that it takes.
struct Access {
    address: Use,
    ty: Type,
    start: i64,
    end: i64,
}

/// Gives a slot of its own to each generic pointer in a struct or an array that no other access overlaps.
/// A variable that a debugger can show stays whole.
fn split_off_fields(editor: &mut Editor<'_>, slot: Inst, slots: &mut Vec<Inst>) -> Result<(), BuildError> {
    let Some(mut accesses) = accesses(editor, slot).filter(|_| editor.debug_users(slot).next().is_none()) else {
        return Ok(());
    };
    accesses.sort_by_key(|access| access.start);
    let mut rest = &accesses[..];
    while let Some(first) = rest.first() {
        // The accesses that overlap the first, or one another.
        let (mut count, mut end) = (1, first.end);
        while let Some(next) = rest.get(count).filter(|next| next.start < end) {
            (count, end) = (count + 1, end.max(next.end));
        }
        let group;
        (group, rest) = rest.split_at(count);
        if is_generic(editor.context(), first.ty) && group.iter().all(|it| (it.start, it.ty) == (first.start, first.ty))
        {
            let align = group.iter().filter_map(|it| editor.op(it.address.user()).access()?.align()).max();
            let (ctx, allocated) = (editor.context(), first.ty);
            let op = Op::Alloca { allocated, align: align.max(allocated.abi_align(ctx)) };
            let field =
                editor.before(slot).build(op, ctx.pointer_to(allocated, ctx.data_layout().alloca_space()), &[])?;
            group.iter().for_each(|it| editor.set_operand(it.address.user(), it.address.index(), field));
            slots.push(field);
        }
    }
    Ok(())
}

/// Every access to a slot, if each is plain and at a known offset, and the address goes nowhere else.
fn accesses(editor: &Editor<'_>, slot: Inst) -> Option<Vec<Access>> {
    let (mut found, mut addresses) = (Vec::new(), vec![(slot, 0i64)]);
    while let Some((pointer, start)) = addresses.pop() {
        for address in editor.uses(pointer) {
            let user = editor.inst(address.user());
            let ty = match (user.op(), address.index()) {
                (Op::Load(_), 0) => user.ty(),
                (Op::Store(_), 1) => editor.type_of(user.operands()[0]),
                _ if user.is_lifetime_marker() => continue,
                _ => {
                    addresses.push((user.id(), start.checked_add(offset(user)?)?));
                    continue;
                }
            };
            if user.flags().contains(Flags::VOLATILE) || user.op().access()?.ordering().is_some() {
                return None;
            }
            let size = ty.store_size(editor.context()).filter(|_| !ty.is_scalable(editor.context()))?;
            found.push(Access { address, ty, start, end: start.checked_add_unsigned(size)? });
        }
    }
    Some(found)
}

/// How many bytes a cast or a `getelementptr` adds to a pointer, if that is constant and small.
fn offset(inst: Instruction<'_>) -> Option<i64> {
    match (inst.op(), inst.operands()) {
        (Op::Cast(CastOp::BitCast | CastOp::AddrSpaceCast), _) => Some(0),
        (Op::Gep { source }, [_, indices @ ..]) => {
            source.gep_offset(inst.context(), indices.iter().copied()).filter(|&bytes| i32::try_from(bytes).is_ok())
        }
        _ => None,
    }
}
