//! Several inputs, and libraries, as one module.

use std::path::PathBuf;

use irtool::ir::{Module, Place};
use irtool::link::{Library, LinkError, Linker};
use rayon::prelude::*;

use crate::input::Source;
use crate::report::{Failure, log, remark};

#[derive(clap::Args)]
pub(crate) struct LinkArgs {
    /// A library to take what is needed from: text, bitcode, an archive or an .rlib
    #[arg(long = "lib", value_name = "FILE")]
    pub(crate) libraries: Vec<PathBuf>,
}

impl LinkArgs {
    /// The verified module that the sources make with the libraries, and what its positions point into.
    pub(crate) fn load(&self, mut sources: Vec<Source>) -> Result<(Source, Module), Failure> {
        if sources.len() == 1 && self.libraries.is_empty() && members(&sources[0]).is_none() {
            let source = sources.remove(0);
            return source.load().map(|module| (source, module));
        }
        let count = sources.len();
        self.libraries.iter().try_for_each(|path| Source::read(path).map(|library| sources.push(library)))?;
        let (files, libraries) = sources.split_at(count);

        let mut linker = Linker::new();
        for read in files.par_iter().map(modules_in).collect::<Vec<_>>() {
            for (name, module, warnings) in read? {
                log(warnings);
                linker = linker.with_module(name, module);
            }
        }
        let libraries = libraries.iter().map(|library| Library::new(library.name(), library.text()));
        let linked = libraries.fold(linker, Linker::with_library).link();
        let (module, warnings) = linked.map_err(|error| Failure::rendered(show("error", &sources, &error)))?;
        warnings.iter().for_each(|warning| log(show("warning", &sources, warning)));

        let source = Source::linked(sources, module.source_map().clone());
        source.verify(&module).map_err(|errors| Failure::input("the inputs do not fit together").and(errors))?;
        Ok((source, module))
    }
}

/// The modules of a file that holds several.
fn members(source: &Source) -> Option<Vec<irtool::bitcode::Member<'_>>> {
    irtool::bitcode::members(source.text()).ok().filter(|members| members.len() > 1)
}

/// Each module of a file with its name and its warnings.
fn modules_in(source: &Source) -> Result<Vec<(String, Module, String)>, Failure> {
    let Some(members) = members(source) else {
        return source.load_quietly().map(|(module, warnings)| vec![(source.name().to_owned(), module, warnings)]);
    };
    let read = |member: &irtool::bitcode::Member<'_>| {
        let module = member.read().map_err(|error| Failure::at(source, &Place::default(), error))?;
        let name = member.name().map_or(source.name().to_owned(), |member| format!("{}({member})", source.name()));
        source.verify(&module).map(|warnings| (name, module, source.show_warnings(&warnings)))
    };
    members.par_iter().map(read).collect::<Vec<_>>().into_iter().collect()
}

/// An error or a warning at its place, and the other place if it is a clash.
fn show(word: &str, sources: &[Source], error: &LinkError) -> String {
    let notes = error.earlier().map(|earlier| ("note", earlier, "the other is here"));
    let parts = [(word, error.origin(), error.message())].into_iter().chain(notes).map(|(word, origin, message)| {
        let text = sources.iter().find(|source| source.name() == origin.file()).map(Source::text);
        remark(word, origin.file(), text.zip(origin.place().pos()), format_args!("{message}{}", origin.place()))
    });
    parts.collect()
}
