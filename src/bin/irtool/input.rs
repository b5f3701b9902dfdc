//! Reading the input.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use irtool::ir::{Diagnostic, Module};
use memmap2::Mmap;

use crate::mapping;
use crate::report::{Failure, warn};

/// The size from which a file is mapped.
const MAPPED_FROM: u64 = 16 << 10;

enum Bytes {
    Read(Vec<u8>),
    Mapped(Mmap),
}

fn read_to_end(mut reader: impl Read) -> io::Result<Bytes> {
    let mut text = Vec::new();
    reader.read_to_end(&mut text)?;
    Ok(Bytes::Read(text))
}

fn map_or_read(file: File) -> io::Result<Bytes> {
    let metadata = file.metadata()?;
    let is_mapped = metadata.is_file() && metadata.len() >= MAPPED_FROM;
    if is_mapped { mapping::map(&file).map(Bytes::Mapped) } else { read_to_end(file) }
}

/// The contents of a file, and its name for messages.
pub(crate) struct Source {
    name: String,
    text: Bytes,
}

impl Source {
    /// Reads a file, or standard input for `-`.
    pub(crate) fn read(path: &Path) -> Result<Self, Failure> {
        let (name, text) = match path == Path::new("-") {
            true => ("<stdin>".to_owned(), read_to_end(io::stdin())),
            false => (path.display().to_string(), File::open(path).and_then(map_or_read)),
        };
        let text = text.map_err(|error| Failure::input(format_args!("cannot read {name}: {error}")))?;
        Ok(Self { name, text })
    }

    pub(crate) fn name(&self) -> &str {
        &self.name
    }

    pub(crate) fn text(&self) -> &[u8] {
        match &self.text {
            Bytes::Read(text) => text,
            Bytes::Mapped(text) => text,
        }
    }

    /// The module that it holds as LLVM text or bitcode, verified.
    pub(crate) fn load(&self) -> Result<Module, Failure> {
        let module = irtool::read(self.text()).map_err(|error| Failure::at(self, &error.place(), error.message()))?;
        if let Bytes::Mapped(text) = &self.text {
            mapping::release(text);
        }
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
