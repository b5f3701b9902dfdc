//! Reading the input.

use std::io::Read;
use std::path::Path;

use irtool::ir::{Diagnostic, Module};

use crate::report::{Failure, warn};

/// The contents of a file, and its name for messages.
pub(crate) struct Source {
    name: String,
    text: Vec<u8>,
}

impl Source {
    /// Reads a file, or standard input for `-`.
    pub(crate) fn read(path: &Path) -> Result<Self, Failure> {
        let (name, text) = if path == Path::new("-") {
            let mut text = Vec::new();
            ("<stdin>".to_owned(), std::io::stdin().read_to_end(&mut text).map(|_| text))
        } else {
            (path.display().to_string(), std::fs::read(path))
        };
        let text = text.map_err(|error| Failure::input(format_args!("cannot read {name}: {error}")))?;
        Ok(Self { name, text })
    }

    pub(crate) fn name(&self) -> &str {
        &self.name
    }

    pub(crate) fn text(&self) -> &[u8] {
        &self.text
    }

    /// The module that it holds as LLVM text, verified.
    pub(crate) fn load(&self) -> Result<Module, Failure> {
        let module = irtool::parse(&self.text).map_err(|error| Failure::at(self, &error.place(), error.message()))?;
        for warning in self.verify(&module)? {
            warn(self, warning.place(), warning.message());
        }
        Ok(module)
    }

    /// Verifies a module that was read from it, and gives the warnings.
    pub(crate) fn verify(&self, module: &Module) -> Result<Vec<Diagnostic>, Failure> {
        module.verify().map_err(|found| {
            let errors = found.errors().iter().map(|error| Failure::at(self, error.place(), error.message()));
            errors.reduce(Failure::and).unwrap_or_else(|| Failure::input(&found))
        })
    }
}
