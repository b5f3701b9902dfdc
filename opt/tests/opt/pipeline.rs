//! The files in `tests/files/`, and the whole pipelines.

use irtool_testkit::GenerateOptions;

use crate::support::{keeps_meaning, registry};

const FILES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/files");

#[test]
fn files() {
    irtool_filetests::run(FILES, &registry());
}

#[test]
#[ignore = "needs llvm-as-22"]
fn llvm_accepts_what_the_files_expect() {
    irtool_filetests::assemble(FILES, "llvm-as-22");
}

#[test]
fn the_levels_keep_meaning() {
    keeps_meaning("default<O1>", &GenerateOptions::default());
    keeps_meaning("default<O2>", &GenerateOptions::default());
}
