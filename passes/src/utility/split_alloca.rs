//! Scalar replacement: parts of a stack slot become slots of their own.
//!
//! It relies on seeing every access: the address goes only through casts and constant offsets, to plain loads and
//! stores. Bytes that are always accessed as one type, and overlap no other access, can then lie anywhere.

use irtool_ir::{BuildError, Editor, Flags, Function, Inst, Op, Operator, Type, Use};

/// A load or a store, by its address operand, and the bytes of a slot that it takes.
struct Access {
    address: Use,
    ty: Type,
    start: i64,
    end: i64,
}

/// Gives an `alloca` of its own to each part of one that is always accessed as the same type, if that type is `wanted`,
/// and returns the new ones. [`promote_allocas`](crate::promote_allocas) can turn those into values.
///
/// A slot stays whole if its address goes anywhere but to loads and stores at constant offsets, or a debugger can show it.
pub fn split_alloca(
    editor: &mut Editor<'_>,
    slot: Inst,
    mut wanted: impl FnMut(Type) -> bool,
) -> Result<Vec<Inst>, BuildError> {
    let mut slots = Vec::new();
    let Some(mut accesses) = accesses(editor, slot).filter(|_| editor.debug_users(slot).next().is_none()) else {
        return Ok(slots);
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
        if wanted(first.ty) && group.iter().all(|it| (it.start, it.ty) == (first.start, first.ty)) {
            let align = group.iter().filter_map(|it| editor.op(it.address.user()).access()?.align()).max();
            let (ctx, allocated) = (editor.context(), first.ty);
            let op = Op::Alloca { allocated, align: align.max(allocated.abi_align(ctx)) };
            let field =
                editor.before(slot).build(op, ctx.pointer_to(allocated, ctx.data_layout().alloca_space()), &[])?;
            group.iter().for_each(|it| editor.set_operand(it.address.user(), it.address.index(), field));
            slots.push(field);
        }
    }
    Ok(slots)
}

/// The uses that the address of a slot reaches through casts and constant offsets, each with its offset in bytes.
///
/// It is `None` as soon as `accept` refuses one.
pub fn offset_uses(function: Function<'_>, slot: Inst, accept: impl Fn(Use) -> bool) -> Option<Vec<(Use, i64)>> {
    let (mut found, mut addresses) = (Vec::new(), vec![(slot, 0i64)]);
    while let Some((pointer, start)) = addresses.pop() {
        for usage in function.uses(pointer) {
            let step = function.operator(usage.user().into()).and_then(Operator::as_pointer_step);
            // A larger offset might wrap at the width of an index.
            match step.and_then(|step| i32::try_from(step.offset()?).ok()) {
                Some(offset) => addresses.push((usage.user(), start.checked_add(offset.into())?)),
                None if accept(usage) => found.push((usage, start)),
                None => return None,
            }
        }
    }
    Some(found)
}

/// Every access to a slot, if each is plain and at a known offset, and the address goes nowhere else.
fn accesses(editor: &Editor<'_>, slot: Inst) -> Option<Vec<Access>> {
    let mut found = Vec::new();
    for (address, start) in offset_uses(editor.function(), slot, |_| true)? {
        let user = editor.inst(address.user());
        let ty = match (user.op(), address.index()) {
            (Op::Load(_), 0) => user.ty(),
            (Op::Store(_), 1) => editor.type_of(user.operands()[0]),
            _ if user.is_lifetime_marker() => continue,
            _ => return None,
        };
        if user.flags().contains(Flags::VOLATILE) || user.op().access()?.ordering().is_some() {
            return None;
        }
        let size = ty.store_size(editor.context()).filter(|_| !ty.is_scalable(editor.context()))?;
        found.push(Access { address, ty, start, end: start.checked_add_unsigned(size)? });
    }
    Some(found)
}
