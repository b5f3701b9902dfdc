//! The linker as its users see it.

use irtool_ir::Module;

use crate::unit::Unit;
use crate::{Library, LinkError, library, mover};

/// Modules and libraries to be linked into one module.
///
/// Giving it all of them at once takes time in proportion to their total size, and lets libraries need each other.
#[derive(Default)]
pub struct Linker<'a> {
    units: Vec<Unit>,
    libraries: Vec<Library<'a>>,
}

impl std::fmt::Debug for Linker<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let modules = Vec::from_iter(self.units.iter().map(|unit| &unit.name));
        f.debug_struct("Linker").field("modules", &modules).field("libraries", &self.libraries).finish()
    }
}

impl<'a> Linker<'a> {
    /// A linker with no inputs.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a module that verifies. The name is for messages, and for the result's [source map](Module::source_map).
    #[must_use]
    pub fn with_module(mut self, name: impl Into<String>, module: Module) -> Self {
        self.units.push(Unit { name: name.into(), module, is_library: false });
        self
    }

    /// Adds a library, of which only what is needed is taken.
    #[must_use]
    pub fn with_library(mut self, library: Library<'a>) -> Self {
        self.libraries.push(library);
        self
    }

    /// The linked module, and the warnings.
    pub fn link(mut self) -> Result<(Module, Vec<LinkError>), LinkError> {
        let taken = library::take_needed(&self.units, &self.libraries)?;
        self.units.extend(taken);
        crate::versions::align(&mut self.units)?;
        let mut warnings = Vec::new();
        Ok((mover::merge(self.units, &mut warnings)?, warnings))
    }
}

/// What can be linked into a module: another [`Module`], or a [`Library`].
pub trait Input<'a> {
    /// Adds it to a linker.
    fn add_to(self, linker: Linker<'a>) -> Linker<'a>;
}

impl<'a> Input<'a> for Module {
    fn add_to(self, linker: Linker<'a>) -> Linker<'a> {
        linker.with_module(self.source_filename().map_or("<module>".into(), ToString::to_string), self)
    }
}

impl<'a> Input<'a> for Library<'a> {
    fn add_to(self, linker: Linker<'a>) -> Linker<'a> {
        linker.with_library(self)
    }
}

/// Linking as a method of [`Module`]. For more than a few inputs, use a [`Linker`].
pub trait Link {
    /// Links a module or a library into this module, and returns the warnings. Modules are called by their
    /// `source_filename`.
    ///
    /// After an error the module is as it was. Otherwise it is a new one, to which the old ids mean nothing.
    fn link<'a>(&mut self, input: impl Input<'a>) -> Result<Vec<LinkError>, LinkError>;
}

impl Link for Module {
    fn link<'a>(&mut self, input: impl Input<'a>) -> Result<Vec<LinkError>, LinkError> {
        let (linked, warnings) = input.add_to(self.clone().add_to(Linker::new())).link()?;
        *self = linked;
        Ok(warnings)
    }
}
