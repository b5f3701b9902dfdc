//! `mem2reg`: turns stack slots into SSA values.

mod debug;
mod promote;

use irtool_ir::{CastOp, Editor, Flags, Function, Inst, Instruction, Op};

use crate::{Analyses, ParallelPass, PassContext, PassError};

/// Promotes the entry block's allocas that are only loaded and stored whole, neither volatile nor atomically.
#[derive(Clone, Copy, Debug, Default)]
pub struct Mem2Reg;

impl ParallelPass for Mem2Reg {
    fn name(&self) -> &str {
        "mem2reg"
    }

    fn run(&self, editor: &mut Editor<'_>, cx: &mut PassContext) -> Result<bool, PassError> {
        let in_entry = editor.entry().into_iter().flat_map(|entry| editor.block_insts(entry));
        let allocas: Vec<Inst> = in_entry.filter(|&inst| matches!(editor.op(inst), Op::Alloca { .. })).collect();
        let promoted = promote_allocas(editor, &allocas, cx);
        cx.count("allocas promoted", promoted);
        Ok(promoted != 0)
    }
}

/// Whether an instruction is a cast of an address that only lifetime markers use, as typed pointers need.
fn only_feeds_markers(inst: Instruction<'_>) -> bool {
    let function = inst.function();
    matches!(inst.op(), Op::Cast(CastOp::BitCast | CastOp::AddrSpaceCast) | Op::Gep { .. })
        && function.users(inst.id()).all(|user| function.inst(user).is_lifetime_marker())
}

/// Whether an instruction is an `alloca` that [`promote_allocas`] can remove as it stands.
pub fn is_promotable(function: Function<'_>, alloca: Inst) -> bool {
    let (Op::Alloca { allocated, .. }, Some(_)) = (function.op(alloca), function.block_of(alloca)) else {
        return false;
    };
    function.uses(alloca).all(|usage| {
        let user = function.inst(usage.user());
        let (access, ty) = match user.op() {
            Op::Load(access) => (access, user.ty()),
            Op::Store(access) if usage.index() == 1 => (access, function.type_of(user.operands()[0])),
            _ => return user.is_lifetime_marker() || only_feeds_markers(user),
        };
        ty == allocated && access.ordering().is_none() && !user.flags().contains(Flags::VOLATILE)
    })
}

/// Promotes those of `allocas` that are [promotable](is_promotable), or become so as others are promoted, and
/// returns how many. It does so in an `optnone` function too, and leaves the edges between blocks as they are.
///
/// A declaration of a source variable becomes a record of its value at each store and phi.
pub fn promote_allocas(editor: &mut Editor<'_>, allocas: &[Inst], analyses: &mut Analyses) -> usize {
    if !allocas.iter().any(|&alloca| is_promotable(editor.function(), alloca)) {
        return 0;
    }
    let promoted = promote::Promoter::new(editor, analyses).run(allocas);
    analyses.invalidate(editor.function().id());
    promoted
}
