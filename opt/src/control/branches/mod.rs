//! `simplify-branches`: local rewrites of control flow, in turns with `simplifycfg`, which tidies up after them.

mod common_code;
mod conditions;
mod dead_ends;
mod exceptions;
mod returns;
mod switches;

use std::cell::OnceCell;

use irtool_ir::{Block, Cfg, Editor};
use irtool_passes::{ParallelPass, PassContext, PassError, SimplifyCfg};

use super::edges::has_convergent_calls;

/// Does what [`SimplifyCfg`] does, and also removes the ways to `unreachable`, makes calls of the `invoke`s that need
/// no handler, and turns switches into comparisons and chains of comparisons into switches.
#[derive(Clone, Debug, Default)]
pub struct SimplifyBranches {
    is_late: bool,
}

impl SimplifyBranches {
    /// The pass that also merges returns and conditions, speculates short branches, and hoists and sinks common code.
    /// That hides what threading and the loop passes look for, so it is best run after them.
    pub fn late() -> Self {
        Self { is_late: true }
    }
}

const MAX_ROUNDS: usize = 8;

bitflags::bitflags! {
    #[derive(Clone, Copy)]
    struct Needs: u8 {
        const LATE = 1;
        /// It changes where threads meet again, so the function must have no convergent call.
        const NO_CONVERGENCE = 2;
    }
}

/// Changes the end of a block or what is around it, and says whether it did.
type Rewrite = fn(&mut Editor<'_>, Block) -> Result<bool, PassError>;

const REWRITES: [(&str, Needs, Rewrite); 11] = [
    ("dead ends shortened", Needs::empty(), dead_ends::shorten),
    ("ways to dead ends removed", Needs::empty(), dead_ends::avoid),
    ("invokes made calls", Needs::empty(), exceptions::call_if_nothing_unwinds),
    ("empty cleanups removed", Needs::empty(), exceptions::remove_empty_cleanup),
    ("negations folded", Needs::empty(), conditions::fold_negation),
    ("switches simplified", Needs::empty(), switches::simplify),
    ("comparisons made switches", Needs::LATE.union(Needs::NO_CONVERGENCE), switches::absorb_default),
    ("common code hoisted", Needs::LATE, common_code::hoist),
    ("common code sunk", Needs::LATE, common_code::sink),
    ("branches speculated", Needs::LATE, conditions::speculate),
    ("conditions merged", Needs::LATE.union(Needs::NO_CONVERGENCE), conditions::merge),
];

impl ParallelPass for SimplifyBranches {
    fn name(&self) -> &str {
        "simplify-branches"
    }

    fn run(&self, editor: &mut Editor<'_>, cx: &mut PassContext) -> Result<bool, PassError> {
        let mut changed = dead_ends::cut_after_last_calls(editor, cx);
        changed |= SimplifyCfg::default().run(editor, cx)?;
        let is_convergent = OnceCell::new();
        for round in 0..MAX_ROUNDS {
            let mut rewritten = self.is_late && round == 0 && returns::merge(editor, cx)?;
            if changed || rewritten {
                cx.invalidate(editor.function().id());
            }
            // From the end, so that an inner construct is simple by the time the one around it is looked at.
            for &block in cx.get::<Cfg>(editor.function()).reverse_post_order().iter().rev() {
                for (counter, needs, rewrite) in REWRITES {
                    let is_allowed = (self.is_late || !needs.contains(Needs::LATE))
                        && !(needs.contains(Needs::NO_CONVERGENCE)
                            && *is_convergent.get_or_init(|| has_convergent_calls(editor.function())));
                    if is_allowed && editor.contains_block(block) && rewrite(editor, block)? {
                        cx.count(counter, 1);
                        rewritten = true;
                    }
                }
            }
            if !rewritten {
                break;
            }
            changed = true;
            SimplifyCfg::default().run(editor, cx)?;
        }
        Ok(changed)
    }
}
