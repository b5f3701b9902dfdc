//! `dce`: erases the instructions that nothing with an effect needs.

use irtool_ir::{Editor, Function, IdMap, Inst, Value};

use crate::{ObjectKind, ParallelPass, PassContext, PassError, UnderlyingObject};

/// Erases the instructions that no side effect or terminator needs, cycles of phis among them.
///
/// Neither debug information nor a lifetime marker keeps anything alive.
#[derive(Clone, Copy, Debug, Default)]
pub struct Dce;

/// The alloca that a lifetime marker is about, through casts.
fn marked_alloca(function: Function<'_>, marker: Inst) -> Option<Inst> {
    let &pointer = function.operands(marker).last().filter(|_| function.inst(marker).is_lifetime_marker())?;
    let ObjectKind::Alloca(alloca) = UnderlyingObject::of(function, pointer).kind else { return None };
    Some(alloca)
}

fn find_dead(function: Function<'_>) -> Vec<Inst> {
    let mut is_live = IdMap::<Inst, bool>::new();
    let mark = |is_live: &mut IdMap<Inst, bool>, mut work: Vec<Inst>| {
        while let Some(inst) = work.pop() {
            if !std::mem::replace(&mut is_live[inst], true) {
                work.extend(function.operands(inst).iter().copied().filter_map(Value::as_inst));
            }
        }
    };
    let kept = function.insts().filter(|&inst| !function.inst(inst).is_removable_if_unused());
    let (mut markers, roots): (Vec<Inst>, Vec<Inst>) = kept.partition(|&inst| marked_alloca(function, inst).is_some());
    mark(&mut is_live, roots);
    markers.retain(|&marker| marked_alloca(function, marker).is_some_and(|alloca| is_live[alloca]));
    mark(&mut is_live, markers);
    function.insts().filter(|&inst| !is_live[inst]).collect()
}

impl ParallelPass for Dce {
    fn name(&self) -> &str {
        "dce"
    }

    fn run(&self, editor: &mut Editor<'_>, cx: &mut PassContext) -> Result<bool, PassError> {
        let dead = find_dead(editor.function());
        dead.iter().rev().for_each(|&inst| editor.erase(inst));
        cx.count("instructions erased", dead.len());
        Ok(!dead.is_empty())
    }
}
