//! The expansions, for a caller that chooses the instructions itself and has a target with every type.

use irtool_ir::{Editor, Inst, Module, Op};

use super::{atomics, freeze, intrinsics, remove_unused, replace, rules_for};
use crate::emit::{Emit, Old};
use crate::error::Result;
use crate::rules::Rules;
use crate::target::{Feature, Target};

/// A vector with more lanes is not taken apart.
const MAX_LANES: u32 = 1 << 12;

fn rules() -> Rules {
    rules_for(Target::from_iter([Feature::AnyIntegerWidth, Feature::AnyVectorLength, Feature::PointerVectors]))
}

/// Writes out calls of intrinsics, and turns atomic operations into a load, a store, an `xchg` or a `cmpxchg` loop
/// on an integer of the same width. What it writes may call other intrinsics.
///
/// `insts` are in the function's order. Returns the first that has no expansion; those are left as they are.
pub fn expand(editor: &mut Editor<'_>, insts: &[Inst]) -> Result<Option<Inst>> {
    let (ctx, rules, first_new, mut left) = (editor.context(), rules(), editor.inst_capacity(), None);
    for &inst in insts.iter().rev() {
        let old = Old::of(editor, inst);
        let types = old.operands.iter().map(|&operand| editor.type_of(operand)).chain([old.ty]);
        let is_fixed = types.filter_map(|ty| ty.vector_shape(ctx)).all(|(len, scalable)| len <= MAX_LANES && !scalable);
        let new = Emit::before(editor, &rules, inst, |e| match old.op {
            _ if !is_fixed => None,
            Op::Call(_) => intrinsics::rewrite(e, &old),
            _ => atomics::on_integer(e, &old),
        })?;
        match new {
            Some(new) => replace(editor, inst, new),
            None => left = Some(inst),
        }
    }
    remove_unused(editor, first_new);
    Ok(left)
}

/// Removes every `freeze`, and keeps poison and undefined values from reaching its uses as
/// [`Step::LowerFreeze`](crate::Step::LowerFreeze) does.
pub fn lower_freeze(module: &mut Module) -> Result<()> {
    let users = module.functions().filter(|function| function.insts().any(|inst| function.op(inst) == Op::Freeze));
    let ids = Vec::from_iter(users.map(|function| function.id()));
    freeze::run(module, &rules(), &ids)?;
    for id in ids {
        let mut editor = module.edit(id);
        for inst in Vec::from_iter(editor.insts().filter(|&inst| editor.op(inst) == Op::Freeze)) {
            let value = editor.operands(inst)[0];
            editor.replace(inst, value);
        }
    }
    Ok(())
}
