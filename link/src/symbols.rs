//! Symbol resolution: which of the globals of one name stands for them all.

use indexmap::IndexMap;
use irtool_ir::{Align, BStr, DllStorage, Global, GlobalId, IdMap, Linkage, UnnamedAddr, Visibility};
use rustc_hash::FxBuildHasher;

use crate::comdats::Comdats;
use crate::error::Result;
use crate::unit::{Def, Unit, public_name};
use crate::{LinkError, LinkErrorKind, intrinsics};

/// The stronger of two globals wins, and of two equally strong the earlier.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Strength {
    WeakDeclaration,
    Declaration,
    DllImport,
    /// A `linkonce` definition whose comdat has lost. It serves if the winner lacks it.
    Spare,
    AvailableExternally,
    LinkOnce,
    Weak,
    Common,
    Strong,
}

impl Strength {
    pub(crate) fn of_definition(linkage: Linkage) -> Self {
        match linkage {
            Linkage::AvailableExternally => Self::AvailableExternally,
            Linkage::LinkOnce | Linkage::LinkOnceOdr => Self::LinkOnce,
            Linkage::Weak | Linkage::WeakOdr => Self::Weak,
            Linkage::Common => Self::Common,
            _ => Self::Strong,
        }
    }

    fn of(global: &Global, is_discarded: bool) -> Self {
        match Self::of_definition(global.linkage()) {
            _ if global.linkage() == Linkage::ExternWeak => Self::WeakDeclaration,
            _ if global.is_declaration() && global.dll_storage() == Some(DllStorage::Import) => Self::DllImport,
            _ if global.is_declaration() => Self::Declaration,
            Self::LinkOnce if is_discarded => Self::Spare,
            _ if is_discarded => Self::Declaration,
            strength => strength,
        }
    }
}

/// All the globals of one name.
pub(crate) struct Resolution {
    pub(crate) winner: Def,
    pub(crate) strength: Strength,
    /// The appending variables of this name, the winner first.
    pub(crate) parts: Vec<Def>,
    visibility: Visibility,
    unnamed_addr: Option<UnnamedAddr>,
    common_align: Option<Align>,
    is_constant: bool,
}

impl Resolution {
    pub(crate) fn is_defined(&self) -> bool {
        self.strength >= Strength::Spare
    }

    /// Gives the winner's header what all the globals of the name have a say in.
    pub(crate) fn apply(&self, header: &mut Global) {
        header.set_visibility(self.visibility).set_unnamed_addr(self.unnamed_addr);
        match self.strength {
            Strength::Common => _ = header.set_align(self.common_align),
            _ if !self.is_defined() => _ = header.set_constant(self.is_constant),
            _ => {}
        }
    }

    fn merge(&mut self, global: &Global) {
        if self.visibility != Visibility::Hidden && global.visibility() != Visibility::Default {
            self.visibility = global.visibility();
        }
        self.unnamed_addr = self.unnamed_addr.zip(global.unnamed_addr()).map(|(a, b)| a.max(b));
        self.common_align = self.common_align.max(global.align().filter(|_| global.linkage() == Linkage::Common));
        self.is_constant &= global.is_constant();
    }

    fn add(&mut self, units: &[Unit], name: &BStr, def: Def, strength: Strength) -> Result<()> {
        let (old, new) = (self.winner.global(units), def.global(units));
        let clash = |kind, why: &str| {
            LinkError::clash(kind, format_args!("`@{name:.200}` {why}"), self.winner.origin(units), def.origin(units))
        };
        let is_appending = [old, new].map(|global| global.linkage() == Linkage::Appending);
        let are_defined = self.is_defined() && strength >= Strength::Spare;
        let wins = match (self.strength, strength) {
            _ if are_defined && is_appending != [false; 2] => match appending_difference(units, self.winner, def) {
                Some(what) => return Err(clash(LinkErrorKind::Appending, &format!("cannot be appended to: {what}"))),
                None => false,
            },
            (Strength::LinkOnce | Strength::Weak | Strength::Common | Strength::Strong, _)
                if units[def.unit].is_library =>
            {
                false
            }
            (Strength::Strong, Strength::Strong) => {
                return Err(clash(LinkErrorKind::DuplicateSymbol, "is defined twice"));
            }
            (Strength::Common, Strength::Common) => def.size(units) > self.winner.size(units),
            (old, new) => new > old,
        };
        if wins {
            (self.winner, self.strength) = (def, strength);
        }
        Ok(())
    }
}

/// What keeps two variables from being joined, but for the types of their elements.
fn appending_difference(units: &[Unit], old: Def, new: Def) -> Option<&'static str> {
    let section = |def: Def| def.global(units).section().map(|name| name.text(units[def.unit].module.context()));
    let (a, b) = (old.global(units), new.global(units));
    let is_unnamed = |global: &Global| global.unnamed_addr() == Some(UnnamedAddr::Global);
    let differences = [
        (a.linkage() != b.linkage(), "only one of the two is `appending`"),
        (a.is_constant() != b.is_constant(), "only one of the two is constant"),
        (is_unnamed(a) != is_unnamed(b), "only one of the two is `unnamed_addr`"),
        (a.align() != b.align(), "the alignments differ"),
        (a.visibility() != b.visibility(), "the visibilities differ"),
        (a.address_space() != b.address_space(), "the address spaces differ"),
        (section(old) != section(new), "the sections differ"),
    ];
    differences.into_iter().find_map(|(differs, what)| differs.then_some(what))
}

pub(crate) struct Symbols {
    pub(crate) all: Vec<Resolution>,
    /// For each unit, where each global is in `all`. Local globals and intrinsics are not there.
    positions: Vec<IdMap<GlobalId, Option<u32>>>,
}

impl Symbols {
    pub(crate) fn resolve(units: &[Unit], comdats: &Comdats<'_>) -> Result<Self> {
        let mut all = IndexMap::<&[u8], Resolution, FxBuildHasher>::default();
        let mut positions = vec![IdMap::new(); units.len()];
        for (unit, Unit { module, .. }) in units.iter().enumerate() {
            for (id, global) in module.globals().iter().filter(|&(id, _)| !intrinsics::is_intrinsic(module, id)) {
                let Some(name) = public_name(module, id) else { continue };
                let def = Def { unit, id };
                let strength = Strength::of(global, comdats.discards(def));
                let entry = all.entry(name);
                positions[unit][id] = Some(entry.index() as u32);
                let resolution = entry.or_insert_with(|| Resolution {
                    winner: def,
                    strength,
                    parts: Vec::new(),
                    visibility: Visibility::Default,
                    unnamed_addr: Some(UnnamedAddr::Global),
                    common_align: None,
                    is_constant: true,
                });
                if resolution.winner != def {
                    resolution.add(units, BStr::new(name), def, strength)?;
                }
                resolution.merge(global);
                if global.linkage() == Linkage::Appending && strength == Strength::Strong {
                    resolution.parts.push(def);
                }
            }
        }
        Ok(Self { all: all.into_values().collect(), positions })
    }

    pub(crate) fn position(&self, def: Def) -> Option<usize> {
        self.positions[def.unit][def.id].map(|position| position as usize)
    }

    pub(crate) fn of(&self, def: Def) -> Option<&Resolution> {
        Some(&self.all[self.position(def)?])
    }

    /// The global that stands for this one.
    pub(crate) fn winner(&self, def: Def) -> Def {
        self.of(def).map_or(def, |resolution| resolution.winner)
    }
}
