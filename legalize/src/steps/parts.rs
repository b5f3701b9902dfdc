//! The driver of the steps that keep each value of an illegal type in values of other types, its parts.

use irtool_ir::{Block, Cfg, Editor, Inst, Op, Type, Value};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::{Steps, replace};
use crate::emit::{Emit, Old};
use crate::error::Result;
use crate::rules::Rules;

pub(super) type Parts = SmallVec<[Value; 4]>;

/// A way to keep values in parts.
pub(super) trait Scheme {
    /// The step that the types in question need.
    const STEP: Steps;

    /// The type of each part of a value of type `ty`.
    fn part_types(e: &Emit<'_>, ty: Type) -> Vec<Type>;

    /// The parts of a constant, or of a value that is left whole.
    fn take_apart(e: &Emit<'_>, whole: Value) -> Parts;

    /// The whole value, for an instruction that is left as it is.
    fn put_together(e: &Emit<'_>, ty: Type, parts: &[Value]) -> Value;

    /// The parts of an instruction's result from those of its operands; `None` leaves the instruction.
    /// A value of any other type is its own only part.
    fn rewrite(e: &Emit<'_>, old: &Old, operands: &[Parts]) -> Option<Parts>;
}

/// The parts of the instructions that have been rewritten.
#[derive(Default)]
struct Table(FxHashMap<Value, Parts>);

impl Table {
    fn parts<S: Scheme>(&self, e: &Emit<'_>, value: Value) -> Parts {
        match self.0.get(&value) {
            Some(parts) => Parts::from_slice(parts),
            None if applies::<S>(e, e.ty(value)) => S::take_apart(e, value),
            None => Parts::from_slice(&[value]),
        }
    }

    /// Makes the operands of an instruction that stays whole again.
    fn mend<S: Scheme>(&self, e: &Emit<'_>, old: &Old) {
        for (index, operand) in old.operands.iter().enumerate() {
            if let Some(parts) = self.0.get(operand) {
                let whole = S::put_together(e, e.ty(*operand), parts);
                e.with(|editor| editor.set_operand(old.id, index, whole));
            }
        }
    }
}

fn applies<S: Scheme>(e: &Emit<'_>, ty: Type) -> bool {
    e.rules.of_type(e.ctx, ty).contains(S::STEP)
}

pub(super) fn run<S: Scheme>(editor: &mut Editor<'_>, rules: &Rules) -> Result<()> {
    let ctx = editor.context();
    // In this order every operand but a phi's is seen before its user.
    let cfg = Cfg::new(editor);
    let insts = cfg.reverse_post_order().iter().flat_map(|&block| editor.block_insts(block));
    let work: Vec<Inst> = insts.filter(|&inst| rules.of_inst(editor.function(), inst).contains(S::STEP)).collect();

    let mut table = Table::default();
    let (mut phis, mut rewritten) = (Vec::new(), Vec::new());
    for inst in work {
        let old = Old::of(editor, inst);
        let result = Emit::before(editor, rules, inst, |e| {
            if old.op == Op::Phi {
                return Some(S::part_types(e, old.ty).into_iter().map(|ty| empty_phi(e, ty, inst)).collect());
            }
            let operands: SmallVec<[Parts; 3]> = old.operands.iter().map(|&value| table.parts::<S>(e, value)).collect();
            let result = S::rewrite(e, &old, &operands);
            if result.is_none() {
                table.mend::<S>(e, &old);
            }
            result
        })?;
        let Some(parts) = result else { continue };
        if !rules.of_type(ctx, old.ty).contains(S::STEP) {
            replace(editor, inst, parts[0]);
            continue;
        }
        if old.op == Op::Phi {
            phis.push((inst, parts.clone()));
        } else {
            // Without this, a chain of `insertelement` would keep every lane of every link.
            editor.truncate_operands(inst, 0);
            for operand in old.operands.iter().filter(|&&operand| !editor.is_used(operand)) {
                table.0.remove(operand);
            }
        }
        if let [only] = parts[..] {
            inherit(editor, inst, only);
        }
        table.0.insert(inst.into(), parts);
        rewritten.push(inst);
    }
    for (phi, parts) in phis {
        fill_phis(editor, rules, phi, &parts, |e, value| table.parts::<S>(e, value))?;
    }
    rewritten.into_iter().rev().for_each(|inst| editor.erase(inst));
    Ok(())
}

/// A phi with no entries yet, next to `model`.
pub(super) fn empty_phi(e: &Emit<'_>, ty: Type, model: Inst) -> Value {
    e.with(|editor| {
        let phi = editor.create_inst(Op::Phi, ty, &[]);
        editor.move_before(phi, model);
        editor.copy_metadata(model, phi);
        phi.into()
    })
}

/// Hands the name and the debug records of an instruction to its only part.
fn inherit(editor: &mut Editor<'_>, old: Inst, new: Value) {
    if let (Some(name), Some(_), None) = (editor.name(old).map(|name| name.to_vec()), new.as_inst(), editor.name(new)) {
        editor.set_name(old, "");
        editor.set_name(new, name);
    }
    // An integer keeps its low bits, but the one leaf of an aggregate may not be at its start.
    if !editor.type_of(old).is_aggregate(editor.context()) {
        let wraps = editor.all_uses(old).filter(|usage| matches!(editor.op(usage.user()), Op::Wrap { list: false }));
        for usage in wraps.collect::<Vec<_>>() {
            editor.set_operand(usage.user(), usage.index(), new);
        }
    }
}

/// Gives each of the `new` phis its part of each entry of the `old` one.
pub(super) fn fill_phis(
    editor: &mut Editor<'_>,
    rules: &Rules,
    old: Inst,
    new: &[Value],
    parts_of: impl Fn(&Emit<'_>, Value) -> Parts,
) -> Result<()> {
    // A predecessor that is named twice must give the same values.
    let mut by_block = FxHashMap::<Block, Parts>::default();
    for (value, block) in editor.incoming(old).collect::<Vec<_>>() {
        let Some(end) = editor.terminator(block) else { continue };
        let parts = match by_block.remove(&block) {
            Some(parts) => parts,
            None => Emit::before(editor, rules, end, |e| parts_of(e, value))?,
        };
        for (phi, &part) in new.iter().filter_map(|phi| phi.as_inst()).zip(&parts) {
            editor.add_incoming(phi, part, block)?;
        }
        by_block.insert(block, parts);
    }
    Ok(())
}
