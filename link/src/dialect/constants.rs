//! Constants: the spellings that a release lacks, and the expressions that it has dropped.
//!
//! A dropped expression is folded if it can be. If not it becomes instructions just before its use, since a division
//! may trap; in metadata it is lost, and in an initializer it is refused.

use irtool_ir::{
    Block, CastOp, Const, ConstExpr, ConstKind, ConstMemo, Context, Editor, GlobalId, Id, IdMap, InRange, Inst,
    Instruction, MdNode, Metadata, Module, Op, Type, Value,
};
use irtool_passes::fold_constants;
use rustc_hash::FxHashMap;

use super::instructions::known_flags;
use super::{Dialect, Result, edit};

/// A longer `splat` is not written out.
const MAX_LANES: u32 = 1 << 20;

pub(super) fn convert(module: &mut Module, to: Dialect) -> Result<()> {
    let ctx = module.context();
    if !ctx.all_constants().any(|constant| constant.since(ctx) > to.version || is_dropped(ctx, constant, to)) {
        return Ok(());
    }
    let mut is_local = IdMap::<GlobalId, bool>::new();
    module
        .globals()
        .iter()
        .for_each(|(id, global)| is_local[id] = global.is_dso_local() || global.linkage().is_local());
    let (mut memo, mut images) = (ConstMemo::new(), IdMap::<Const, Option<Const>>::new());
    let mut is_changed = false;
    for old in Vec::from_iter(ctx.all_constants()) {
        let new = memo.rewrite(ctx, old, |constant| respell(ctx, constant, &is_local, to));
        is_changed |= new != old;
        images[old] = Some(new);
    }
    if is_changed {
        module.replace_constants(|_, old| images[old]);
    }
    lower_dropped(module, to)
}

fn is_dropped(ctx: &Context, constant: Const, to: Dialect) -> bool {
    constant.as_expr(ctx).and_then(|expr| expr.dropped_in(ctx)).is_some_and(|version| version <= to.version)
}

/// A constant whose operands the release reads, as it reads it if it can.
fn respell(ctx: &Context, constant: Const, is_local: &IdMap<GlobalId, bool>, to: Dialect) -> Const {
    let ty = constant.ty(ctx);
    match *constant.kind(ctx) {
        _ if constant.since(ctx) <= to.version && !is_dropped(ctx, constant, to) => constant,
        ConstKind::Poison => ctx.undef(ty),
        ConstKind::DsoLocalEquivalent(target) if target.as_global(ctx).is_some_and(|id| is_local[id]) => target,
        ConstKind::Splat(lane) => match ty.lanes(ctx) {
            _ if lane.is_zero(ctx) => ctx.const_zero(ty),
            Some(lanes) if lanes <= MAX_LANES => ctx.const_aggregate(ty, &vec![lane; lanes as usize]),
            Some(_) => constant,
            None => {
                let expr = |op, operands| ctx.const_expr(ty, ConstExpr::new(op, Default::default(), operands));
                let first = [ctx.undef(ty), lane, ctx.const_zero(Type::I32)];
                let mask = ctx.const_zero(ty.with_scalar(ctx, Type::I32));
                expr(Op::ShuffleVector, &[expr(Op::InsertElement, &first), ctx.undef(ty), mask])
            }
        },
        ConstKind::Expr(ref old) => {
            let op = match old.op() {
                Op::Cast(CastOp::PtrToAddr) => Op::Cast(CastOp::PtrToInt),
                op => op,
            };
            let is_read = |range: &&InRange| matches!(range, InRange::Bytes(..)) == to.has(19);
            let expr = ConstExpr::new(op, known_flags(ctx, op, old.flags(), ty, to), old.operands());
            let new = ctx.const_expr(ty, expr.with_in_range(old.in_range().filter(is_read).cloned()));
            let is_foreign = new.since(ctx) > to.version || is_dropped(ctx, new, to);
            let operands =
                Vec::from_iter(old.operands().iter().map(|&operand| size_of(ctx, operand).unwrap_or(operand)));
            let folded = is_foreign.then(|| fold_constants(ctx, op, ty, &operands)).flatten();
            // Folding may give a `poison` or a `splat`, and never an expression of its own.
            folded.map_or(new, |folded| match folded.kind(ctx) {
                ConstKind::Poison | ConstKind::Splat(_) => respell(ctx, folded, is_local, to),
                _ => folded,
            })
        }
        _ => constant,
    }
}

/// The value of `ptrtoint (getelementptr (T, ptr null, ...))`, which is how a size or an offset is written.
fn size_of(ctx: &Context, constant: Const) -> Option<Const> {
    let cast = constant.as_expr(ctx).filter(|expr| expr.op() == Op::Cast(CastOp::PtrToInt))?;
    let gep = cast.operands().first()?.as_expr(ctx)?;
    let (Op::Gep { source }, [base, indices @ ..]) = (gep.op(), gep.operands()) else { return None };
    let offset = source.gep_offset(ctx, indices.iter().copied()).filter(|_| *base.kind(ctx) == ConstKind::Null)?;
    (0..1 << 15).contains(&offset).then(|| ctx.const_int(constant.ty(ctx), offset.into()))
}

/// For each constant that has any, the operation of an expression in it that the release does not read.
type Dropped = IdMap<Const, Option<Op>>;

fn lower_dropped(module: &mut Module, to: Dialect) -> Result<()> {
    let (ctx, mut dropped, mut has_any) = (module.context(), Dropped::new(), false);
    for constant in ctx.all_constants() {
        let is_foreign = |expr: &&ConstExpr| is_dropped(ctx, constant, to) || expr.op() == Op::FNeg && to.lacks(8);
        let own = constant.as_expr(ctx).filter(is_foreign).map(ConstExpr::op);
        if let Some(op) = own.or_else(|| constant.operands(ctx).iter().find_map(|&operand| dropped[operand])) {
            (dropped[constant], has_any) = (Some(op), true);
        }
    }
    if !has_any {
        return Ok(());
    }
    for (_, global) in module.globals().iter() {
        if let Some(op) = global.constants().find_map(|constant| dropped[constant]) {
            return Err(to.refuse(format_args!("constant `{}` for an initializer", op.name()), global.place(ctx)));
        }
    }
    for node in (0..ctx.node_count()).map(<MdNode as Id>::from_index) {
        for index in 0..node.operands(module.context()).len() {
            if node.operand(module.context(), index).as_const().is_some_and(|constant| dropped[constant].is_some()) {
                module.node_mut(node).map(|data| data.set_operand(index, Metadata::NULL));
            }
        }
    }
    let holds = |value: &Value| value.as_const().is_some_and(|constant| dropped[constant].is_some());
    let uses_any = |inst: Instruction<'_>| {
        let mut wraps = inst.operands().iter().filter_map(|operand| operand.as_wrapped());
        inst.operands().iter().any(holds) || wraps.any(|wrap| inst.function().operands(wrap).iter().any(holds))
    };
    edit::rewrite(module, uses_any, |editor, users| lower_uses(editor, users, &dropped)).map(drop)
}

fn lower_uses(editor: &mut Editor<'_>, users: &[Inst], dropped: &Dropped) -> Result<()> {
    let ctx = editor.context();
    // What has been built in each block so far. Phis come last, so that what they build at its end serves only them.
    let mut built = FxHashMap::<Option<Block>, ConstMemo<Option<Value>>>::default();
    let mut users = users.to_vec();
    users.sort_by_key(|&user| editor.op(user) == Op::Phi);
    for user in users {
        for (index, operand) in editor.operands(user).to_vec().into_iter().enumerate() {
            if let Some(wrap) = operand.as_wrapped() {
                let known = |&value: &Value| match value.as_const().filter(|&constant| dropped[constant].is_some()) {
                    Some(lost) => ctx.undef(lost.ty(ctx)).into(),
                    None => value,
                };
                let values = Vec::from_iter(editor.operands(wrap).iter().map(known));
                editor.set_operands(wrap, &values);
            }
            let Some(root) = operand.as_const().filter(|&constant| dropped[constant].is_some()) else { continue };
            let at =
                edit::incoming_block(editor, user, index).and_then(|block| editor.terminator(block)).unwrap_or(user);
            let (memo, mut error) = (built.entry(editor.block_of(at)).or_default(), None);
            let stays = |constant: Const| dropped[constant].is_none().then_some(Some(constant.into()));
            let value = memo.compute_pruned(ctx, root, stays, |constant, operands| {
                let operands: Vec<Value> = operands.iter().copied().collect::<Option<_>>()?;
                editor.before(at).expand_constant(constant, &operands).map_err(|found| error = Some(found)).ok()
            });
            error.map_or(Ok(()), Err)?;
            editor.set_operand(user, index, value.unwrap_or(operand));
        }
    }
    Ok(())
}
