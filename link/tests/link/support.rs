//! Linking texts.

use irtool_ir::Module;
use irtool_link::{Library, LinkError, Linker};

/// A linker for modules that are called `0.ll`, `1.ll` and so on, and libraries that are called `lib0.ll` and so on.
pub(crate) fn linker<'a>(modules: &[&str], libraries: &[&'a str]) -> Linker<'a> {
    let mut linker = Linker::new();
    for (index, text) in modules.iter().enumerate() {
        let module = irtool_parser::parse(text).unwrap();
        module.verify().unwrap();
        linker = linker.with_module(format!("{index}.ll"), module);
    }
    let libraries = libraries.iter().enumerate().map(|(n, text)| Library::new(format!("lib{n}.ll"), text.as_bytes()));
    libraries.fold(linker, Linker::with_library)
}

pub(crate) fn module(modules: &[&str], libraries: &[&str]) -> Module {
    let (module, _) = linker(modules, libraries).link().unwrap();
    assert!(module.verify().unwrap().is_empty());
    irtool_parser::parse(module.to_string()).unwrap().verify().unwrap();
    module
}

/// The lines of the result that are not blank.
pub(crate) fn link_with(modules: &[&str], libraries: &[&str]) -> Vec<String> {
    module(modules, libraries).to_string().lines().filter(|line| !line.is_empty()).map(str::to_owned).collect()
}

pub(crate) fn link(modules: &[&str]) -> Vec<String> {
    link_with(modules, &[])
}

pub(crate) fn refusal(modules: &[&str]) -> LinkError {
    linker(modules, &[]).link().map(drop).unwrap_err()
}

#[track_caller]
pub(crate) fn assert_has(lines: &[String], wanted: &str) {
    assert!(lines.iter().any(|line| line.contains(wanted)), "no `{wanted}` in\n{}", lines.join("\n"));
}
