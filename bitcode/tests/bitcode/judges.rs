//! LLVM's own tools say what the bitcode means.

use std::process::Command;

use irtool_bitcode::read;

use crate::{SAMPLES, assemble};

/// The judge of each sample.
const JUDGES: [u32; 2] = [15, 22];

/// What one of LLVM's tools writes for an input.
fn run(tool: &str, release: u32, input: impl AsRef<[u8]>) -> Vec<u8> {
    let (program, file) = (format!("{tool}-{release}"), tempfile::NamedTempFile::new().unwrap());
    std::fs::write(&file, input).unwrap();
    let output = Command::new(&program).args(["-o", "-"]).stdin(file.reopen().unwrap()).output();
    let output = output.unwrap_or_else(|error| panic!("cannot run {program}: {error}"));
    assert!(output.status.success() && output.stderr.is_empty(), "{}", String::from_utf8_lossy(&output.stderr));
    output.stdout
}

/// The print of some bitcode, less the comments, which list predecessors in the order of their uses.
fn disassemble(release: u32, bitcode: &[u8]) -> Vec<String> {
    let text = String::from_utf8(run("llvm-dis", release, bitcode)).unwrap();
    text.lines().map(|line| line.split("; preds").next().unwrap().to_owned()).collect()
}

#[test]
#[ignore = "needs llvm-as-15, llvm-as-22 and their llvm-dis"]
fn llvm_agrees_on_what_is_read_and_written() {
    for ((_, text), release) in SAMPLES.into_iter().zip(JUDGES) {
        let theirs = run("llvm-as", release, text);
        let expected = disassemble(release, &theirs);
        assert_eq!(disassemble(release, &assemble(text, release)), expected);
        let printed = read(theirs).unwrap().to_string();
        assert_eq!(disassemble(release, &run("llvm-as", release, printed)), expected);
    }
}
