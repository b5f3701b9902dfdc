//! Running a pass on text.

use std::error::Error;

use irtool_genx::ResolveGeneric;
use irtool_ir::Module;
use irtool_passes::{ModulePass, Pipeline, Statistics};

pub(crate) fn parse(text: &str) -> Module {
    let module = irtool_parser::parse(text).unwrap_or_else(|error| panic!("{error}"));
    module.verify().unwrap_or_else(|errors| panic!("{errors}"));
    module
}

/// The output of a pass, which must be valid when it is read again.
pub(crate) fn run(pass: impl ModulePass, text: &str) -> (String, Statistics) {
    let mut module = parse(text);
    let statistics = Pipeline::new().then(pass).run(&mut module).unwrap_or_else(|error| panic!("{error}"));
    let output = module.to_string();
    module.verify().unwrap_or_else(|errors| panic!("{errors}\n{output}"));
    parse(&output);
    (output, statistics)
}

pub(crate) fn refusal(pass: impl ModulePass, text: &str) -> String {
    Pipeline::new().then(pass).run(&mut parse(text)).unwrap_err().to_string()
}

/// Runs `resolve-generic`, and fails if a generic pointer is left.
pub(crate) fn resolve_fully(pass: ResolveGeneric, module: &mut Module) -> Result<Statistics, Box<dyn Error>> {
    let statistics = Pipeline::new().then(pass).run(module)?;
    match module.to_string().lines().find(|line| line.contains("addrspace(4)")) {
        Some(line) => Err(format!("a generic pointer is left in `{line}`").into()),
        None => Ok(statistics),
    }
}

/// The numbers of accesses that a pass resolved statically and at run time.
pub(crate) fn accesses(statistics: &Statistics) -> [u64; 2] {
    let total = |name| statistics.iter().filter(|&(_, counter, _)| counter == name).map(|(.., total)| total).sum();
    ["accesses resolved statically", "accesses resolved at run time"].map(total)
}

/// Spells out `$generic`, `$local` and `$global`, which stand for pointer types in these tests.
pub(crate) fn with_spaces(text: &str) -> String {
    [("$generic", 4), ("$local", 3), ("$global", 1)]
        .iter()
        .fold(text.to_owned(), |text, (word, space)| text.replace(word, &format!("ptr addrspace({space})")))
}
