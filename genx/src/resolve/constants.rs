//! Constants with tagged pointers in the place of generic ones.

use irtool_conventions::AddressSpace;
use irtool_ir::{BinaryOp, CastOp, Const, ConstExpr, ConstKind, ConstMemo, Context, Flags, GlobalId, IdMap, Op, Type};

use super::types::Types;
use crate::space::{Space, Spaces, TAG_SHIFT, each_lane, has_room_for_tags, is_generic, space_number};

/// The spaces for memory of the device and of the host, which are parts of global memory.
pub(super) const WITHIN_GLOBAL: [u32; 2] = [AddressSpace::GlobalDevice.number(), AddressSpace::GlobalHost.number()];

bitflags::bitflags! {
    /// What there is in a constant.
    #[derive(Clone, Copy)]
    pub(super) struct Contents: u8 {
        /// A type that mentions a generic pointer.
        const GENERIC = 1;
        /// A cast between a generic pointer and one that has a tag.
        const TAG = 1 << 1;
        /// A generic pointer made of an integer.
        const INTEGER = 1 << 2;
        /// A cast between a generic pointer and a space that it does not cover.
        const FOREIGN = 1 << 3;
    }
}

/// The spaces of a constant with nothing but [`Contents::GENERIC`].
pub(super) fn spaces_of(ctx: &Context, constant: Const) -> Spaces {
    let is_blank = |constant: &Const| is_null(ctx, *constant) || constant.is_undefined(ctx);
    let is_list = matches!(constant.kind(ctx), ConstKind::Aggregate(_));
    if is_blank(&constant) || is_list && constant.operands(ctx).iter().all(is_blank) {
        Spaces::NONE
    } else {
        Space::Global.into()
    }
}

/// Clang writes `NULL` as a cast of the null pointer of another space.
fn is_null(ctx: &Context, constant: Const) -> bool {
    constant.strip_pointer_casts(ctx).is_zero(ctx)
}

/// The named side of a cast to or from a generic pointer.
fn named_side(ctx: &Context, cast: Const) -> Option<u32> {
    let &[operand] = cast.as_expr(ctx).filter(|expr| expr.op() == Op::Cast(CastOp::AddrSpaceCast))?.operands() else {
        return None;
    };
    let (from, to) = (operand.ty(ctx), cast.ty(ctx));
    [(from, to), (to, from)].into_iter().find(|pair| is_generic(ctx, pair.0)).and_then(|pair| space_number(ctx, pair.1))
}

/// What each constant has in it, and what it becomes.
#[derive(Default)]
pub(super) struct Constants {
    contents: ConstMemo<Contents>,
    resolved: ConstMemo<Const>,
    /// Each global that has another type now, and its address.
    successors: IdMap<GlobalId, Option<(GlobalId, Const)>>,
}

impl Constants {
    pub(super) fn contents(&mut self, ctx: &Context, types: &mut Types, root: Const) -> Contents {
        let mut own = |constant: Const| {
            let (ty, op) = (constant.ty(ctx), constant.as_expr(ctx).map(ConstExpr::op));
            let mut contents = match named_side(ctx, constant).filter(|_| !is_null(ctx, constant)) {
                Some(space) if WITHIN_GLOBAL.contains(&space) => Contents::empty(),
                Some(space) => match Space::from_number(space) {
                    Some(Space::Global) => Contents::empty(),
                    Some(_) => Contents::TAG,
                    None => Contents::FOREIGN,
                },
                None if op == Some(Op::Cast(CastOp::IntToPtr)) && is_generic(ctx, ty) => Contents::INTEGER,
                None => Contents::empty(),
            };
            let mentions = types.mentions_generic(ctx, ty) || op.is_some_and(|op| types.resolve_op(ctx, op) != op);
            contents.set(Contents::GENERIC, mentions);
            contents
        };
        if root.operands(ctx).is_empty() {
            return own(root);
        }
        self.contents
            .compute(ctx, root, |constant, operands| operands.iter().fold(own(constant), |all, &one| all | one))
    }

    /// From now on, `old` is resolved to `new`. This comes before any constant is resolved.
    pub(super) fn supersede(&mut self, old: GlobalId, new: GlobalId, address: Const) {
        self.successors[old] = Some((new, address));
    }

    /// The constant with every generic pointer tagged. One that has been resolved stays as it is.
    pub(super) fn resolve(&mut self, ctx: &Context, types: &mut Types, root: Const) -> Const {
        if matches!(root.kind(ctx), ConstKind::Int(_) | ConstKind::Float(_)) {
            return root;
        }
        let successors = &self.successors;
        self.resolved.compute(ctx, root, |old, operands| {
            let ty = types.resolve(ctx, old.ty(ctx));
            match *old.kind(ctx) {
                ConstKind::Global(id) => successors[id].map_or(old, |(_, address)| address),
                ConstKind::BlockAddress { function, label } => {
                    let function = successors[function].map_or(function, |(new, _)| new);
                    ctx.constant(ty, ConstKind::BlockAddress { function, label })
                }
                ConstKind::Expr(ref expr) => match named_side(ctx, old) {
                    Some(named) => resolve_cast(ctx, old, operands[0], ty, named),
                    None => {
                        let is_tagged = is_generic(ctx, old.ty(ctx)) && has_tag(ctx, operands[0]);
                        let flags = if is_tagged { Flags::empty() } else { expr.flags() };
                        let new = ConstExpr::new(types.resolve_op(ctx, expr.op()), flags, operands);
                        ctx.const_expr(ty, new.with_in_range(expr.in_range().cloned()))
                    }
                },
                _ if ty == old.ty(ctx) && operands == old.operands(ctx) => old,
                _ => ctx.const_with_operands(old, ty, operands),
            }
        })
    }
}

/// Whether a resolved pointer may have a tag: whether it is anything but an offset from a global.
fn has_tag(ctx: &Context, pointer: Const) -> bool {
    pointer.strip_pointer_casts(ctx).as_global(ctx).is_none()
}

/// What a cast between a generic pointer and one of the space `named` becomes.
fn resolve_cast(ctx: &Context, cast: Const, pointer: Const, ty: Type, named: u32) -> Const {
    let expr = |op, ty, operands: &[Const]| ctx.const_expr(ty, ConstExpr::new(op, Flags::empty(), operands));
    let from = pointer.ty(ctx);
    match Space::from_number(named).and_then(Space::tag) {
        _ if is_null(ctx, cast) => ctx.const_zero(ty),
        _ if from == ty => pointer,
        _ if space_number(ctx, from) == space_number(ctx, ty) => expr(Op::Cast(CastOp::BitCast), ty, &[pointer]),
        None => expr(Op::Cast(CastOp::AddrSpaceCast), ty, &[pointer]),
        // Only metadata can still ask for this.
        Some(_) if !has_room_for_tags(ctx) => ctx.poison(ty),
        // LLVM has no constant `or` and `and`.
        Some(tag) => {
            let (integer, tag) = (ty.with_scalar(ctx, Type::I64), i128::from(tag) << TAG_SHIFT);
            let tag = each_lane(ctx, integer, if is_generic(ctx, cast.ty(ctx)) { tag } else { -tag });
            let address = expr(Op::Cast(CastOp::PtrToInt), integer, &[pointer]);
            expr(Op::Cast(CastOp::IntToPtr), ty, &[expr(Op::Binary(BinaryOp::Add), integer, &[address, tag])])
        }
    }
}
