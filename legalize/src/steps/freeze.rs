//! `lower-freeze`: SPIR-V has no `freeze`, and its consumers do exploit poison. So the computation that leads to
//! one is first changed to give some ordinary value wherever it gave poison, and then the `freeze` does nothing.
//!
//! The search stops at arguments, loads and calls. One that is not known to be defined is read by a volatile load,
//! which a consumer cannot see through and does not repeat. The `freeze` of such a load is the only one that is legal.

use irtool_conventions::builtin::Builtin;
use irtool_conventions::is_kernel;
use irtool_ir::{
    AttrKind, BinaryOp, CastOp, Const, ConstExpr, ConstMemo, Context, Editor, Flags, GlobalId, IdMap, Inst,
    Instruction, Intrinsic, Module, Op, Value,
};
use rustc_hash::FxHashMap;

use super::{Steps, needing};
use crate::emit::{Emit, Old};
use crate::error::Result;
use crate::rules::Rules;
use irtool_passes::CallGraph;

pub(super) fn run(module: &mut Module, rules: &Rules, functions: &[GlobalId]) -> Result<()> {
    let mut graph = None;
    for &id in functions {
        let is_from_host = is_kernel(module.context(), &module[id])
            && graph.get_or_insert_with(|| CallGraph::new(module)).calls_to(id).next().is_none();
        lower(&mut module.edit(id), rules, is_from_host)?;
    }
    Ok(())
}

/// `is_from_host` says that only the host gives the function its arguments.
fn lower(editor: &mut Editor<'_>, rules: &Rules, is_from_host: bool) -> Result<()> {
    let ctx = editor.context();
    let freezes = needing(editor, rules, Steps::FREEZE);
    let (mut work, mut seen) = (freezes.clone(), IdMap::<Inst, bool>::new());
    let (mut defined, mut frozen) = (ConstMemo::new(), FxHashMap::default());
    while let Some(inst) = work.pop() {
        if std::mem::replace(&mut seen[inst], true) || editor.block_of(inst).is_none() {
            continue;
        }
        let mut old = Old::of(editor, inst);
        for operand in &mut old.operands {
            match (operand.as_const(), origin(editor, *operand, is_from_host)) {
                (Some(constant), _) => *operand = defined.rewrite(ctx, constant, |part| define(ctx, part)).into(),
                (_, Origin::Defined) => {}
                (_, Origin::Computed(definition)) => work.push(definition),
                (_, Origin::Unknown) => {
                    let value = match frozen.get(operand) {
                        Some(&value) => value,
                        None => read_once(editor, *operand)?,
                    };
                    frozen.insert(std::mem::replace(operand, value), value);
                }
            }
        }
        let replacement = Emit::before(editor, rules, inst, |e| {
            let intrinsic = e.called_intrinsic(&old);
            let replacement = make_total(e, &mut old, intrinsic);
            e.with(|editor| editor.set_operands(inst, &old.operands));
            e.flagged(inst.into(), old.flags - Flags::POISON_GENERATING);
            replacement
        })?;
        if let Some(new) = replacement {
            new.as_inst().into_iter().for_each(|new| seen[new] = true);
            editor.replace(inst, new);
        }
    }
    for freeze in freezes {
        editor.replace(freeze, editor.operands(freeze)[0]);
    }
    Ok(())
}

/// A constant that is neither undefined nor poison, if its operands are not.
fn define(ctx: &Context, constant: Const) -> Const {
    match constant.as_expr(ctx) {
        Some(expr) => ctx.const_expr(constant.ty(ctx), ConstExpr::new(expr.op(), Flags::empty(), expr.operands())),
        None if constant.is_undefined(ctx) => ctx.const_zero(constant.ty(ctx)),
        None => constant,
    }
}

enum Origin {
    /// It is never undefined or poison.
    Defined,
    /// It is computed from its operands alone.
    Computed(Inst),
    Unknown,
}

fn origin(editor: &Editor<'_>, value: Value, is_from_host: bool) -> Origin {
    let (ctx, function) = (editor.context(), editor.function());
    let is_defined = match (function.definition(value), value.as_arg()) {
        (Some(inst), _) if is_pure(inst) => return Origin::Computed(inst.id()),
        (Some(inst), _) => is_defined(inst),
        (_, Some(_)) if is_from_host => true,
        (_, Some(arg)) => {
            let attributes = function.global().attributes().param(ctx, irtool_ir::Id::index(arg));
            [AttrKind::NoUndef, AttrKind::ByVal, AttrKind::Dereferenceable].iter().any(|&it| attributes.has(ctx, it))
        }
        _ => true,
    };
    // An image or its like has no bits to be unsure of.
    let ty = function.type_of(value);
    if is_defined || ty.as_target(ctx).is_some() || !ty.is_sized(ctx) { Origin::Defined } else { Origin::Unknown }
}

/// Whether an instruction only computes a value from its operands.
fn is_pure(inst: Instruction<'_>) -> bool {
    use Op::*;
    let op = inst.op();
    matches!(op, Binary(_) | FNeg | Cast(_) | ICmp(_) | FCmp(_) | Select | Phi | Gep { .. })
        || matches!(op, ExtractElement | InsertElement | ShuffleVector | ExtractValue(_) | InsertValue(_))
        || inst.called_intrinsic().is_some() && !inst.may_read_memory() && !inst.may_write_memory()
}

fn is_defined(inst: Instruction<'_>) -> bool {
    let (ctx, globals) = (inst.context(), inst.function().globals());
    let Some(call) = inst.as_call() else {
        // Nothing can follow a terminator in its block, and SPIR-V has none with a result.
        return matches!(inst.op(), Op::Alloca { .. } | Op::Freeze)
            || inst.op().is_terminator()
            || inst.metadata("noundef").is_some();
    };
    let callee = call.called_function().map(|id| &globals[id]);
    // The result of a work-item function is defined if its argument is.
    let is_query = matches!(callee.and_then(|callee| Builtin::of(ctx, callee)), Some(Builtin::WorkItem(_)))
        && call.args().iter().all(|arg| arg.as_const().is_some_and(|arg| arg.as_int(ctx).is_some()));
    let mut lists = callee.map(|callee| callee.attributes()).into_iter().chain([call.info().attributes()]);
    is_query || lists.any(|list| list.result(ctx).has(ctx, AttrKind::NoUndef))
}

/// A value as the `freeze` of a volatile load, just after its definition.
fn read_once(editor: &mut Editor<'_>, value: Value) -> Result<Value> {
    let (ty, Some(entry)) = (editor.type_of(value), editor.entry()) else { return Ok(value) };
    if let Some(load) =
        value.as_inst().filter(|&inst| matches!(editor.op(inst), Op::Load(it) if it.ordering().is_none()))
    {
        let flags = editor.flags(load) | Flags::VOLATILE;
        editor.set_flags(load, flags);
        return Ok(editor.after(load).freeze(value)?);
    }
    // Lanes that share a byte in memory would share their poison.
    let ctx = editor.context();
    let lane = ty.scalar(ctx).int_width(ctx).map(|bits| ctx.int_type(bits.next_multiple_of(8)));
    let stored = lane.map_or(ty, |lane| ty.with_scalar(ctx, lane));
    let slot = editor.at_start(entry).alloca(stored)?;
    let Some(definition) = value.as_inst().or(slot.as_inst()) else { return Ok(value) };
    let mut builder = editor.after(definition);
    let wide = if stored == ty { value } else { builder.cast(CastOp::ZExt, value, stored)? };
    builder.with_flags(Flags::VOLATILE).store(wide, slot)?;
    let loaded = builder.with_flags(Flags::VOLATILE).load(stored, slot)?;
    let frozen = builder.freeze(loaded)?;
    Ok(if stored == ty { frozen } else { builder.cast(CastOp::Trunc, frozen, ty)? })
}

/// Changes the operands of an operation that is poison for some, or gives another in its place.
fn make_total(e: &Emit<'_>, old: &mut Old, intrinsic: Option<Intrinsic>) -> Option<Value> {
    use Intrinsic::*;
    let below = |value: Value, limit: u32| match limit.is_power_of_two() {
        _ if e.known_u64(value).is_some_and(|known| known < limit.into()) => value,
        true => e.and(value, limit - 1),
        false => e.select(e.ult(value, limit), value, e.zero(e.ty(value))),
    };
    match (old.op, intrinsic, &mut old.operands[..]) {
        (Op::Binary(BinaryOp::Shl | BinaryOp::LShr | BinaryOp::AShr), _, [_, amount])
        | (_, Some(SshlSat | UshlSat), [_, _, amount]) => *amount = below(*amount, e.type_width(old.ty)),
        (Op::ExtractElement | Op::InsertElement, _, [vector, .., index]) => {
            *index = below(e.resize(*index, 32), e.ty(*vector).lanes(e.ctx)?);
        }
        (_, Some(Abs | Ctlz | Cttz), [_, _, is_poison]) => *is_poison = Const::FALSE.into(),
        (Op::Cast(CastOp::FpToSi), _, operands) => return Some(e.call(FptosiSat, old.ty, operands)),
        (Op::Cast(CastOp::FpToUi), _, operands) => return Some(e.call(FptouiSat, old.ty, operands)),
        _ => {}
    }
    None
}
