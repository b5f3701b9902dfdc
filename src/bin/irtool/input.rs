//! Reading the input.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use irtool::ir::{Diagnostic, LlvmVersion, Module, SourceMap, SourcePos, VerifyErrors};
use memmap2::Mmap;

use crate::mapping;
use crate::report::{Failure, log, quote};

/// The size from which a file is mapped.
const MAPPED_FROM: u64 = 16 << 10;

enum Bytes {
    Read(Vec<u8>),
    Mapped(Mmap),
    /// The files that a module was linked from.
    Linked(Vec<Source>, SourceMap),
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

    /// What the positions of a module point into, once it is linked from some files.
    pub(crate) fn linked(files: Vec<Self>, map: SourceMap) -> Self {
        let others = if files.len() > 1 { " with the other inputs" } else { "" };
        Self { name: format!("{}{others}", files.first().map_or("", Self::name)), text: Bytes::Linked(files, map) }
    }

    /// The files that it is made of.
    pub(crate) fn files(&self) -> &[Self] {
        match &self.text {
            Bytes::Linked(files, _) => files,
            _ => std::slice::from_ref(self),
        }
    }

    /// The name of the file that a position is in, and the text and the position there if it has them.
    pub(crate) fn locate(&self, pos: Option<SourcePos>) -> (&str, Option<(&[u8], SourcePos)>) {
        let Bytes::Linked(files, map) = &self.text else { return (&self.name, pos.map(|pos| (self.text(), pos))) };
        let Some((file, pos)) = pos.and_then(|pos| map.locate(pos)) else { return (&self.name, None) };
        (file.name(), files.iter().find(|source| source.name == file.name()).map(Self::text).zip(pos))
    }

    pub(crate) fn name(&self) -> &str {
        &self.name
    }

    pub(crate) fn text(&self) -> &[u8] {
        match &self.text {
            Bytes::Read(text) => text,
            Bytes::Mapped(text) => text,
            Bytes::Linked(..) => &[],
        }
    }

    /// The module that it holds as LLVM text or bitcode, verified.
    pub(crate) fn load(&self) -> Result<Module, Failure> {
        let (module, warnings) = self.load_quietly()?;
        log(warnings);
        Ok(module)
    }

    /// The same, with the warnings still to be shown.
    pub(crate) fn load_quietly(&self) -> Result<(Module, String), Failure> {
        let module = irtool::read(self.text()).map_err(|error| Failure::at(self, &error.place(), error.message()))?;
        if let Bytes::Mapped(text) = &self.text {
            mapping::release(text);
        }
        let warnings = self.show_warnings(&self.verify(&module)?);
        Ok((module, warnings))
    }

    pub(crate) fn show_warnings(&self, warnings: &[Diagnostic]) -> String {
        warnings.iter().map(|warning| quote("warning", self, warning.place(), warning.message())).collect()
    }

    /// Verifies a module that was read from it, and gives the warnings.
    pub(crate) fn verify(&self, module: &Module) -> Result<Vec<Diagnostic>, Failure> {
        module.verify().map_err(|found| self.show_errors(&found))
    }

    /// The same, by the rules of one LLVM.
    pub(crate) fn verify_as(&self, module: &Module, version: LlvmVersion) -> Result<Vec<Diagnostic>, Failure> {
        module.verify_as(version).map_err(|found| self.show_errors(&found))
    }

    fn show_errors(&self, found: &VerifyErrors) -> Failure {
        let errors = found.errors().iter().map(|error| Failure::at(self, error.place(), error.message()));
        errors.reduce(Failure::and).unwrap_or_else(|| Failure::input(found))
    }
}
