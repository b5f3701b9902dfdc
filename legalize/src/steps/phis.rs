//! `split-phis`: a phi of a small array becomes one for each element.
//!
//! SPIR-V allows such a phi, but the vectorizer of Intel's CPU runtime can crash on it.

use irtool_ir::{Editor, Type};
use rustc_hash::FxHashMap;

use super::flatten::{assemble, leaf_types, leaves};
use super::parts::{Parts, empty_phi, fill_phis};
use super::{Steps, needing};
use crate::emit::Emit;
use crate::error::Result;
use crate::rules::Rules;

fn is_leaf(e: &Emit<'_>, ty: Type) -> bool {
    !e.rules.is_split_in_phis(e.ctx, ty)
}

pub(super) fn run(editor: &mut Editor<'_>, rules: &Rules) -> Result<()> {
    let (mut starts, mut split) = (FxHashMap::default(), Vec::new());
    for phi in needing(editor, rules, Steps::PHIS) {
        // The result of an `invoke` cannot be taken apart before the edge that brings it.
        if editor
            .incoming(phi)
            .any(|(value, from)| value.as_inst().is_some_and(|it| editor.terminator(from) == Some(it)))
        {
            continue;
        }
        let Some(block) = editor.block_of(phi) else { continue };
        let Some(start) = *starts.entry(block).or_insert_with(|| editor.at_start(block).current_inst()) else {
            continue;
        };
        let ty = editor.inst_type(phi);
        let (parts, whole) = Emit::before(editor, rules, start, |e| {
            let parts: Parts = leaf_types(e, is_leaf, ty).into_iter().map(|ty| empty_phi(e, ty, phi)).collect();
            let whole = assemble(e, is_leaf, ty, &mut parts.iter().copied());
            (parts, whole)
        })?;
        editor.replace_all_uses(phi, whole);
        split.push((phi, parts, whole));
    }
    // An entry may be another of these phis, so all are put together before any entry is taken apart.
    for (phi, parts, whole) in split {
        fill_phis(editor, rules, phi, &parts, |e, value| leaves(e, is_leaf, value))?;
        editor.replace(phi, whole);
    }
    Ok(())
}
