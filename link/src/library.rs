//! Libraries, and taking from them only what is needed.
//!
//! All libraries are searched as one, so their order matters only where two define a name. A member is opened when one
//! of its symbols is first needed, and a body in bitcode is decoded when something that is taken refers to it.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::path::Path;

use irtool_bitcode::{LazyModule, Member};
use irtool_ir::{GlobalId, GlobalKind, IdMap, Linkage, Module, Place};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::error::Result;
use crate::references::{Groups, References, targets};
use crate::symbols::Strength;
use crate::unit::{Unit, public_name};
use crate::{LinkError, LinkErrorKind, Origin};

/// Definitions to take as they are needed: LLVM text, bitcode, an object file, an archive or an `.rlib`.
#[derive(Clone)]
pub struct Library<'a> {
    name: String,
    bytes: Cow<'a, [u8]>,
}

impl std::fmt::Debug for Library<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Library").field("name", &self.name).finish_non_exhaustive()
    }
}

fn unreadable(name: &str, message: impl std::fmt::Display, place: Place) -> LinkError {
    LinkError::new(LinkErrorKind::Unreadable, message, Origin::new(name, place))
}

impl<'a> Library<'a> {
    /// The library in a file.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, LinkError> {
        let name = path.as_ref().display().to_string();
        let bytes = std::fs::read(path).map_err(|error| unreadable(&name, error, Place::default()))?;
        Ok(Self::new(name, bytes))
    }

    /// The library with these contents. The name is for messages.
    pub fn new(name: impl Into<String>, bytes: impl Into<Cow<'a, [u8]>>) -> Self {
        Self { name: name.into(), bytes: bytes.into() }
    }
}

enum Contents<'a> {
    Closed(Member<'a>),
    Bitcode(Box<LazyModule<'a>>),
    Text(Box<Module>),
}

/// One module of a library.
struct Part<'a> {
    name: String,
    contents: Contents<'a>,
    taken: Option<Taken>,
}

/// What has been asked of a module.
#[derive(Default)]
struct Taken {
    is_defined: IdMap<GlobalId, bool>,
    is_mentioned: IdMap<GlobalId, bool>,
    references: References,
    groups: Groups,
}

impl Contents<'_> {
    fn module(&self) -> &Module {
        match self {
            Self::Closed(_) => unreachable!("a member is opened before anything is asked of it"),
            Self::Bitcode(lazy) => lazy.module(),
            Self::Text(module) => module,
        }
    }

    fn defines(&self, id: GlobalId) -> bool {
        !self.module()[id].is_declaration() || matches!(self, Self::Bitcode(lazy) if lazy.is_pending(id))
    }
}

type Name<'a> = Cow<'a, [u8]>;

#[derive(Default)]
struct Search<'a> {
    parts: Vec<Part<'a>>,
    /// The part with the first strong definition of each name, or else with the first weak one.
    providers: FxHashMap<Name<'a>, (usize, bool)>,
    /// The names that have a definition by now.
    settled: FxHashSet<Name<'a>>,
    /// By part, the definitions that are taken and have not been looked into.
    waiting: BTreeMap<usize, Vec<GlobalId>>,
}

/// What the units need of the libraries, as further units.
pub(crate) fn take_needed(units: &[Unit], libraries: &[Library<'_>]) -> Result<Vec<Unit>> {
    let mut search = Search::default();
    libraries.iter().try_for_each(|library| search.add(library))?;
    if search.parts.is_empty() {
        return Ok(Vec::new());
    }
    for module in units.iter().map(|unit| &unit.module) {
        let is_final =
            |&id: &GlobalId| !module[id].is_declaration() && module[id].linkage() != Linkage::AvailableExternally;
        search
            .settled
            .extend(module.globals().ids().filter(is_final).filter_map(|id| public_name(module, id)).map(Name::from));
    }
    for module in units.iter().map(|unit| &unit.module) {
        let used = References::default().of_globals(module, &Vec::from_iter(module.globals().ids()));
        used.into_iter().filter_map(|id| public_name(module, id)).try_for_each(|name| search.need(name))?;
    }
    while let Some((part, ids)) = search.waiting.pop_first() {
        search.follow(part, &ids)?;
    }
    search.parts.into_iter().filter_map(Part::into_unit).collect()
}

impl<'a> Search<'a> {
    fn add(&mut self, Library { name, bytes }: &'a Library<'_>) -> Result<()> {
        if !irtool_bitcode::is_bitcode(bytes) {
            let module =
                irtool_parser::parse(bytes).map_err(|error| unreadable(name, error.message(), error.place()))?;
            for (id, global) in module.globals().iter().filter(|(_, global)| !global.is_declaration()) {
                self.offer(public_name(&module, id).unwrap_or_default().to_vec().into(), global.linkage());
            }
            self.parts.push(Part { name: name.clone(), contents: Contents::Text(Box::new(module)), taken: None });
            return Ok(());
        }
        let damaged = |error| unreadable(name, error, Place::default());
        let members = irtool_bitcode::members(bytes).map_err(damaged)?;
        if members.is_empty() {
            return Err(unreadable(name, "the library holds no bitcode", Place::default()));
        }
        for member in members {
            for symbol in member.symbols().map_err(damaged)?.into_iter().filter(|symbol| symbol.is_definition()) {
                self.offer(Name::Borrowed(symbol.name()), symbol.linkage());
            }
            let name = member.name().map_or_else(|| name.clone(), |member| format!("{name}({member})"));
            self.parts.push(Part { name, contents: Contents::Closed(member), taken: None });
        }
        Ok(())
    }

    /// Notes a definition of the part that is added next.
    fn offer(&mut self, name: Name<'a>, linkage: Linkage) {
        if !name.is_empty()
            && !linkage.is_local()
            && !matches!(linkage, Linkage::AvailableExternally | Linkage::Appending)
        {
            let offer = (self.parts.len(), Strength::of_definition(linkage) == Strength::Strong);
            let provider = self.providers.entry(name).or_insert(offer);
            *provider = if offer.1 && !provider.1 { offer } else { *provider };
        }
    }

    /// Takes the definition of a name, if it has none yet and a library has one.
    fn need(&mut self, name: &[u8]) -> Result<()> {
        let Some(&(index, _)) = self.providers.get(name).filter(|_| !self.settled.contains(name)) else {
            return Ok(());
        };
        let part = &mut self.parts[index];
        if let Contents::Closed(member) = &part.contents {
            let lazy = member.open().map_err(|error| unreadable(&part.name, error, Place::default()))?;
            part.contents = Contents::Bitcode(Box::new(lazy));
        }
        let module = part.contents.module();
        let mut ids = Vec::from_iter(module.find_global(name));
        if part.taken.is_none() {
            part.taken = Some(Taken { groups: Groups::new(module), ..Taken::default() });
            // Constructors and the like come with anything else of their module.
            ids.extend(module.globals().ids().filter(|&id| module[id].linkage() == Linkage::Appending));
        }
        ids.into_iter().for_each(|id| self.take(index, id));
        Ok(())
    }

    fn take(&mut self, index: usize, id: GlobalId) {
        let Part { contents, taken: Some(taken), .. } = &mut self.parts[index] else { return };
        if contents.defines(id) && !std::mem::replace(&mut taken.is_defined[id], true) {
            let module = contents.module();
            let name = public_name(module, id).filter(|_| module[id].linkage() != Linkage::AvailableExternally);
            self.settled.extend(name.map(|name| Name::Owned(name.to_vec())));
            self.waiting.entry(index).or_default().push(id);
        }
    }

    fn follow(&mut self, index: usize, ids: &[GlobalId]) -> Result<()> {
        let Part { name, contents, taken: Some(taken) } = &mut self.parts[index] else { return Ok(()) };
        if let Contents::Bitcode(lazy) = contents {
            lazy.materialize(ids.iter().copied()).map_err(|error| unreadable(name, error, Place::default()))?;
        }
        let (module, mut own, mut foreign) = (contents.module(), Vec::new(), Vec::new());
        for &id in ids {
            own.extend(taken.groups.of[id].and_then(|comdat| taken.groups.members.remove(&comdat)).unwrap_or_default());
            own.extend(targets(module, id));
        }
        for id in taken.references.of_globals(module, ids) {
            taken.is_mentioned[id] = true;
            let Some(name) = public_name(module, id) else {
                own.push(id);
                continue;
            };
            // A module uses its own definition, unless the name has one already or a library has a stronger one.
            let strength = Strength::of_definition(module[id].linkage());
            let is_outdone = self.providers.get(name).is_some_and(|&(_, is_strong)| {
                strength == Strength::AvailableExternally || is_strong && strength < Strength::Strong
            });
            let can_be_declared = matches!(module[id].kind(), GlobalKind::Function | GlobalKind::Variable);
            let gives_way = is_outdone || self.settled.contains(name);
            if !contents.defines(id) || gives_way && can_be_declared {
                foreign.push(name.to_vec());
            } else {
                own.push(id);
            }
        }
        own.into_iter().for_each(|id| self.take(index, id));
        foreign.iter().try_for_each(|name| self.need(name))
    }
}

impl Part<'_> {
    /// The module with only what was taken, verified.
    fn into_unit(self) -> Option<Result<Unit>> {
        let taken = self.taken?;
        let is_left = |&id: &GlobalId| !taken.is_defined[id];
        let left = self.contents.module().globals().ids().filter(is_left).map(|id| (id, self.contents.defines(id)));
        let left = Vec::from_iter(left);
        let mut module = match self.contents {
            Contents::Closed(_) => return None,
            Contents::Bitcode(lazy) => lazy.into_module(),
            Contents::Text(module) => *module,
        };
        for (id, is_definition) in left {
            if !taken.is_mentioned[id] {
                module.remove_global(id);
            } else if is_definition {
                module.set_body(id, None);
                let global = module[id].set_linkage(Linkage::External).set_comdat(None).set_initializer(None);
                global.set_prefix(None).set_prologue(None).set_personality(None).attachments_mut().clear();
            }
        }
        let unit = Unit { name: self.name, module, is_library: true };
        let fault = unit.module.verify().err().and_then(|found| {
            let error = found.errors().first()?;
            Some(LinkError::new(
                LinkErrorKind::Invalid,
                error.message(),
                Origin::new(&unit.name, error.place().clone()),
            ))
        });
        Some(fault.map_or(Ok(unit), Err))
    }
}
