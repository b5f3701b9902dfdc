//! Choosing among the comdats of one name.

use indexmap::IndexMap;
use irtool_ir::{BStr, ComdatKind, Const, ConstKind, Context, GlobalKind, Symbol};
use rustc_hash::{FxBuildHasher, FxHashSet};

use crate::error::Result;
use crate::references::Groups;
use crate::unit::{Def, Unit};
use crate::{LinkError, LinkErrorKind};

/// One unit's comdat.
#[derive(Clone, Copy)]
struct Candidate {
    unit: usize,
    name: Symbol,
    kind: ComdatKind,
}

pub(crate) struct Comdats<'u> {
    units: &'u [Unit],
    pub(crate) groups: Vec<Groups>,
    chosen: IndexMap<&'u BStr, Candidate, FxBuildHasher>,
}

fn keeps_all(kind: ComdatKind) -> bool {
    matches!(kind, ComdatKind::NoDeduplicate | ComdatKind::NoDuplicates)
}

impl<'u> Comdats<'u> {
    pub(crate) fn choose(units: &'u [Unit]) -> Result<Self> {
        let groups = units.iter().map(|unit| Groups::new(&unit.module)).collect();
        let mut this = Self { units, groups, chosen: IndexMap::default() };
        for (unit, Unit { module, .. }) in units.iter().enumerate() {
            for (name, kind) in module.comdats().filter(|(name, _)| this.groups[unit].members.contains_key(name)) {
                let (text, new) = (name.text(module.context()), Candidate { unit, name, kind });
                let winner = this.chosen.get(text).map_or(Ok(new), |&old| this.contest(text, old, new))?;
                this.chosen.insert(text, winner);
            }
        }
        Ok(this)
    }

    fn winner(&self, def: Def) -> Option<&Candidate> {
        self.chosen.get(self.groups[def.unit].of[def.id]?.text(self.units[def.unit].module.context()))
    }

    /// Whether a global is in a comdat that has lost to another unit's.
    pub(crate) fn discards(&self, def: Def) -> bool {
        self.winner(def).is_some_and(|winner| winner.unit != def.unit && !keeps_all(winner.kind))
    }

    /// Whether a global is in a comdat whose members stay even if their names go to others.
    pub(crate) fn retains(&self, def: Def) -> bool {
        self.winner(def).is_some_and(|winner| keeps_all(winner.kind))
    }

    /// The selection kind that each name ends with.
    pub(crate) fn kinds(&self) -> impl Iterator<Item = (&'u BStr, ComdatKind)> {
        self.chosen.iter().map(|(&name, winner)| (name, winner.kind))
    }

    fn contest(&self, name: &BStr, old: Candidate, new: Candidate) -> Result<Candidate> {
        use ComdatKind::*;
        let units = self.units;
        let clash = |why: &str| {
            let [earlier, later] = [old, new].map(|side| {
                let id = units[side.unit].module.find_global(name);
                Def { unit: side.unit, id: id.unwrap_or(self.groups[side.unit].members[&side.name][0]) }.origin(units)
            });
            LinkError::clash(LinkErrorKind::Comdat, format_args!("the comdats `${name:.200}` {why}"), earlier, later)
        };
        let kind = match (old.kind, new.kind) {
            (Any, Largest) | (Largest, Any) => Largest,
            (a, b) if a == b || keeps_all(a) && keeps_all(b) => a,
            (a, b) => return Err(clash(&format!("are selected in two ways, `{a}` and `{b}`"))),
        };
        if kind == Any || keeps_all(kind) {
            return Ok(old);
        }
        let [Some(a), Some(b)] = [old, new].map(|side| {
            let module = &units[side.unit].module;
            let id = self.groups[side.unit].objects[module.find_global(name)?]?;
            (module[id].kind() == GlobalKind::Variable).then_some(Def { unit: side.unit, id })
        }) else {
            return Err(clash(&format!("are `{kind}`, and so each needs a variable of that name")));
        };
        let contents = |def: Def| Some((units[def.unit].module.context(), def.global(units).initializer()?));
        let are_equal = || contents(a).zip(contents(b)).is_some_and(|(x, y)| are_equal([a, b], units, x, y));
        match kind {
            Largest if b.size(units) > a.size(units) => Ok(Candidate { kind, ..new }),
            SameSize | ExactMatch if a.size(units) != b.size(units) => Err(clash("differ in size")),
            ExactMatch if !are_equal() => Err(clash("differ in their contents")),
            _ => Ok(Candidate { kind, ..old }),
        }
    }
}

/// Whether the constants of two modules have the same structure and numbers, and name the same symbols.
fn are_equal(defs: [Def; 2], units: &[Unit], (left, a): (&Context, Const), (right, b): (&Context, Const)) -> bool {
    let name = |side: usize, id| crate::unit::public_name(&units[defs[side].unit].module, id);
    let (mut work, mut seen) = (vec![(a, b)], FxHashSet::default());
    while let Some((a, b)) = work.pop() {
        let (parts, others) = (a.operands(left), b.operands(right));
        let is_alike = match (a.kind(left), b.kind(right)) {
            (&ConstKind::Global(a), &ConstKind::Global(b)) => name(0, a).is_some() && name(0, a) == name(1, b),
            (ConstKind::Expr(a), ConstKind::Expr(b)) => a.op().name() == b.op().name(),
            (x, y) if parts.is_empty() => x == y,
            (x, y) => std::mem::discriminant(x) == std::mem::discriminant(y),
        };
        if !is_alike || parts.len() != others.len() {
            return false;
        }
        work.extend(parts.iter().copied().zip(others.iter().copied()).filter(|&pair| seen.insert(pair)));
    }
    true
}
