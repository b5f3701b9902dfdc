//! What the passes make of the files in `tests/files/`.

use irtool_passes::Registry;

const FILES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/files");

#[test]
fn files() {
    let mut registry = Registry::new();
    irtool_genx::register(&mut registry);
    irtool_filetests::run(FILES, &registry);
}

#[test]
#[ignore = "needs llvm-as-22"]
fn llvm_accepts_what_the_files_expect() {
    irtool_filetests::assemble(FILES, "llvm-as-22");
}
