//! What becomes of each global: all that is decided before anything is moved.
//!
//! The first unit keeps all that no other replaces. Of the rest, what may be discarded is taken only if something that
//! is taken refers to it, in whichever unit that is.

use std::collections::BTreeMap;

use irtool_conventions::is_kernel;
use irtool_ir::{ComdatKind, Const, GlobalId, GlobalKind, IdMap, Linkage};
use rustc_hash::FxHashMap;

use crate::comdats::Comdats;
use crate::error::Result;
use crate::references::{References, targets};
use crate::symbols::Symbols;
use crate::unit::{Def, Unit};
use crate::{LinkError, LinkErrorKind};

/// The most elements that `zeroinitializer` or the like may stand for in an appending variable.
const MAX_UNSPELLED_ELEMENTS: u64 = 1 << 24;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Fate {
    #[default]
    Dropped,
    Kept,
    /// It has lost its name, and stays with this local linkage: for an alias to point to, or for its comdat.
    Hidden(Linkage),
}

pub(crate) struct Plan {
    pub(crate) symbols: Symbols,
    pub(crate) fates: Vec<IdMap<GlobalId, Fate>>,
    /// For each unit, the elements that each of its appending variables contributes.
    pub(crate) elements: Vec<FxHashMap<GlobalId, Vec<Const>>>,
    pub(crate) comdats: Vec<(Box<[u8]>, ComdatKind)>,
}

impl Plan {
    pub(crate) fn new(units: &[Unit]) -> Result<Self> {
        let comdats = Comdats::choose(units)?;
        let plan = Self {
            symbols: Symbols::resolve(units, &comdats)?,
            fates: vec![IdMap::new(); units.len()],
            elements: vec![FxHashMap::default(); units.len()],
            comdats: comdats.kinds().map(|(name, kind)| (name.to_vec().into(), kind)).collect(),
        };
        let references = units.iter().map(|_| References::default()).collect();
        let mut search = Search { units, comdats, plan, references, waiting: BTreeMap::new() };
        (0..units.len()).try_for_each(|unit| search.add_roots(unit))?;
        search.follow();
        Ok(search.plan)
    }

    /// Whether a global that stays brings its body or its initializer.
    pub(crate) fn is_defined(&self, def: Def) -> bool {
        self.fates[def.unit][def.id] != Fate::Kept || self.symbols.of(def).is_none_or(|symbol| symbol.is_defined())
    }
}

struct Search<'u> {
    units: &'u [Unit],
    comdats: Comdats<'u>,
    plan: Plan,
    references: Vec<References>,
    /// By unit, the globals that stay and have not been looked into.
    waiting: BTreeMap<usize, Vec<GlobalId>>,
}

impl Search<'_> {
    fn add_roots(&mut self, unit: usize) -> Result<()> {
        let module = &self.units[unit].module;
        let (ctx, mut constants) = (module.context(), Vec::new());
        for (id, global) in module.globals().iter() {
            let def = Def { unit, id };
            let resolution = self.plan.symbols.of(def);
            let (wins, is_discarded) = (self.plan.symbols.winner(def) == def, self.comdats.discards(def));
            let is_optional = global.is_declaration() || global.linkage().is_discardable() && !is_kernel(ctx, global);
            if resolution.is_some_and(|symbol| !symbol.parts.is_empty()) && !global.is_declaration() {
                let elements = self.elements_of(def)?;
                constants.extend(&elements);
                self.plan.elements[unit].insert(id, elements);
                self.keep(def);
            } else if !wins && global.kind() == GlobalKind::Variable && self.comdats.retains(def) {
                self.settle(def, Fate::Hidden(Linkage::Private));
            }
            if !is_discarded && (unit == 0 || !is_optional) {
                self.keep(def);
            }
        }
        let named = module.all_named_metadata().flat_map(|(_, nodes)| nodes).copied().collect();
        let found = self.references[unit].of(ctx, constants, named);
        found.into_iter().filter(|&id| module.globals().contains(id)).for_each(|id| self.keep(Def { unit, id }));
        Ok(())
    }

    /// The elements of an appending variable. A constructor or destructor goes with the global that is its key.
    fn elements_of(&self, def: Def) -> Result<Vec<Const>> {
        let (module, global) = (&self.units[def.unit].module, def.global(self.units));
        let ctx = module.context();
        let (array, count) = (global.initializer(), global.value_type().member_count(ctx).unwrap_or(0));
        let is_spelled = array.is_some_and(|array| !array.operands(ctx).is_empty());
        let elements = (0..count).map(|index| array?.member(ctx, index));
        let Some(mut elements) =
            (is_spelled || count <= MAX_UNSPELLED_ELEMENTS).then(|| elements.collect::<Option<Vec<_>>>()).flatten()
        else {
            let message = "the elements of this appending variable cannot be listed";
            return Err(LinkError::new(LinkErrorKind::Appending, message, def.origin(self.units)));
        };
        if global.name().is_some_and(|name| matches!(&**name.text(ctx), b"llvm.global_ctors" | b"llvm.global_dtors")) {
            let key = |entry: &Const| entry.member(ctx, 2)?.strip_pointer_casts(ctx).as_global(ctx);
            let is_taken = |key: Def| self.plan.symbols.of(key).is_none_or(|it| it.winner == key && it.is_defined());
            elements.retain(|entry| key(entry).is_none_or(|id| is_taken(Def { id, ..def })));
        }
        Ok(elements)
    }

    fn keep(&mut self, def: Def) {
        self.settle(self.plan.symbols.winner(def), Fate::Kept);
    }

    fn settle(&mut self, def: Def, fate: Fate) {
        if self.plan.fates[def.unit][def.id] == Fate::Dropped {
            self.plan.fates[def.unit][def.id] = fate;
            self.waiting.entry(def.unit).or_default().push(def.id);
        }
    }

    fn follow(&mut self) {
        while let Some((unit, mut ids)) = self.waiting.pop_first() {
            let module = &self.units[unit].module;
            ids.retain(|&id| self.plan.is_defined(Def { unit, id }) && !self.plan.elements[unit].contains_key(&id));
            for &id in &ids {
                let def = Def { unit, id };
                let comdat = self.comdats.groups[unit].of[id].filter(|_| !self.comdats.discards(def));
                let members = comdat.and_then(|name| self.comdats.groups[unit].members.remove(&name));
                members.into_iter().flatten().for_each(|id| self.keep(Def { unit, id }));
                for target in targets(module, id).into_iter().map(|id| Def { unit, id }) {
                    // As in LLVM, an alias follows its target to a later definition, and not to an earlier one.
                    if self.plan.symbols.winner(target).unit < unit && !target.global(self.units).is_declaration() {
                        self.settle(target, Fate::Hidden(Linkage::Internal));
                    }
                }
            }
            // All that the bodies of the first unit can name is kept already, unless a comdat of it has lost.
            if unit != 0 || module.comdats().next().is_some() {
                let found = self.references[unit].of_globals(module, &ids);
                found
                    .into_iter()
                    .filter(|&id| module.globals().contains(id))
                    .for_each(|id| self.keep(Def { unit, id }));
            }
        }
    }
}
