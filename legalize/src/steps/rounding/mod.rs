//! `expand-rounding`: every floating-point operation gets the rounding that the IR asks of it.
//!
//! A constrained intrinsic becomes the ordinary operation where that rounds alike; its exception behaviour goes, as the
//! target has no flags or traps to tell by. What the target cannot round as asked becomes a call of a function that
//! [does so in integers](software). `rules/rounding.rs` says which is which.

mod software;

use irtool_ir::{BinaryOp, CastOp, FloatPredicate, GlobalId, Inst, Intrinsic, Linkage, Module, Type, Value, ValueKind};
use rustc_hash::FxHashMap;

use super::replace;
use crate::emit::{Emit, Old};
use crate::error::Result;
use crate::rules::{CONSTRAINED, Method, Mode, Rounded, Rules};

pub(super) fn run(module: &mut Module, rules: &Rules, functions: &[GlobalId]) -> Result<()> {
    let mut routines = FxHashMap::default();
    for &id in functions {
        let Some(function) = module.function(id) else { continue };
        let work = Vec::from_iter(function.instructions().filter_map(|inst| Some((inst.id(), rules.to_round(inst)?))));
        for (inst, rounded) in work {
            let routine = match rounded.method {
                Method::Software(operation) => {
                    Some(match routines.get(&(operation, rounded.mode, rounded.signature)) {
                        Some(&routine) => routine,
                        None => {
                            let routine = define(module, rules, &rounded)?;
                            *routines.entry((operation, rounded.mode, rounded.signature)).or_insert(routine)
                        }
                    })
                }
                _ => None,
            };
            let mut editor = module.edit(id);
            let old = Old::of(&editor, inst);
            if let Some(new) = Emit::before(&mut editor, rules, inst, |e| rewrite(e, &old, &rounded, routine))? {
                replace(&mut editor, inst, new);
            }
        }
    }
    Ok(())
}

/// Adds the function that does an operation on scalars in software.
fn define(module: &mut Module, rules: &Rules, rounded: &Rounded) -> Result<GlobalId> {
    let (result, name) = (rounded.signature.children(module.context())[0], &rounded.name);
    let suffix = result.intrinsic_suffix(module.context());
    let id = module.add_function(format!("{name}.{}.{suffix}", rounded.mode.name()), rounded.signature);
    module[id].set_linkage(Linkage::Internal);
    let mut editor = module.edit(id);
    let (entry, args) = (editor.append_block(""), Vec::from_iter(editor.args()));
    let end: Inst = editor.at_end(entry).unreachable()?;
    Emit::before(&mut editor, rules, end, |e| {
        if let Method::Software(operation) = rounded.method
            && let Some(value) = software::compute(e, operation, rounded.mode, result, &args)
        {
            e.build(|builder| builder.ret(value));
        }
    })?;
    editor.erase(end);
    Ok(id)
}

fn rewrite(e: &Emit<'_>, old: &Old, rounded: &Rounded, routine: Option<GlobalId>) -> Option<Value> {
    let first = usize::from(old.op.call_sig().is_some());
    let operands = &old.operands[first..][..rounded.signature.children(e.ctx).len() - 1];
    if let Some(routine) = routine {
        return Some(by_lanes(e, old.ty, operands, |lanes| e.build(|builder| builder.call(routine, lanes))));
    }
    let flagged = |value: Value| if old.ty.scalar(e.ctx).is_float() { e.flagged(value, old.flags) } else { value };
    Some(match rounded.method {
        Method::Stated if operands.iter().all(|&operand| e.rules.is_legal(e.ctx, e.ty(operand))) => {
            flagged(constrained(e, rounded, old.ty, operands))
        }
        Method::Stated => by_lanes(e, old.ty, operands, |lanes| constrained(e, rounded, old.ty.scalar(e.ctx), lanes)),
        _ => {
            let value = ordinary(e, old, rounded, operands)?;
            // An ordinary conversion has fewer flags than a call, and loses nothing by doing without.
            if CastOp::from_name(rounded.name.as_bytes()).is_some() { value } else { flagged(value) }
        }
    })
}

fn by_lanes(e: &Emit<'_>, ty: Type, operands: &[Value], scalar: impl Fn(&[Value]) -> Value) -> Value {
    let operands = Vec::from_iter(operands.iter().map(|&operand| e.members(operand)));
    let lane = |index: usize| scalar(&Vec::from_iter(operands.iter().map(|lanes| lanes[index % lanes.len()])));
    e.compose(ty, &Vec::from_iter((0..operands[0].len()).map(lane)))
}

/// The constrained intrinsic, which is how the target is told of a mode.
fn constrained(e: &Emit<'_>, rounded: &Rounded, ty: Type, operands: &[Value]) -> Value {
    let source = Some(e.ty(operands[0])).filter(|&source| source != ty);
    let suffixes =
        String::from_iter([ty].into_iter().chain(source).map(|ty| format!(".{}", ty.intrinsic_suffix(e.ctx))));
    let words = [format!("round.{}", rounded.mode.name()), "fpexcept.ignore".to_owned()];
    let args =
        Vec::from_iter(operands.iter().copied().chain(words.map(|word| ValueKind::String(e.ctx.symbol(word)).into())));
    e.build(|builder| builder.call_named(format!("{CONSTRAINED}{}{suffixes}", rounded.name), ty, &args))
}

/// The instruction or the intrinsic that a constrained intrinsic is named after.
fn ordinary(e: &Emit<'_>, old: &Old, rounded: &Rounded, operands: &[Value]) -> Option<Value> {
    let name = rounded.name.as_str();
    let integral = match (name, rounded.mode) {
        ("lround" | "llround", _) | (_, Mode::TiesAway) => Intrinsic::Round,
        (_, Mode::TiesToEven) => Intrinsic::Rint,
        (_, Mode::TowardZero) => Intrinsic::Trunc,
        (_, Mode::Upward) => Intrinsic::Ceil,
        (_, Mode::Downward) => Intrinsic::Floor,
    };
    Some(match (name, operands) {
        ("rint" | "nearbyint", _) => e.call(integral, old.ty, operands),
        ("lrint" | "llrint" | "lround" | "llround", &[value]) => {
            e.call(Intrinsic::FptosiSat, old.ty, &[e.call(integral, e.ty(value), operands)])
        }
        ("fcmp" | "fcmps", &[a, b]) => {
            e.fcmp(FloatPredicate::from_name(old.operands.get(3)?.as_string()?.text(e.ctx))?, a, b)
        }
        (_, &[a, b]) if let Some(op) = BinaryOp::from_name(name.as_bytes()) => e.binary(op, a, b),
        (_, &[value]) if let Some(op) = CastOp::from_name(name.as_bytes()) => e.cast(op, value, old.ty),
        _ => e.call(Intrinsic::from_name(format!("llvm.{name}").as_bytes())?, old.ty, operands),
    })
}
