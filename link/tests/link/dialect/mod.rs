//! Tests of the conversion between dialects.

mod cases;
mod meaning;

use std::io::Write;
use std::process::{Command, Stdio};

use irtool_ir::{LlvmVersion, Module};

/// The releases whose `llvm-as` and `llvm-dis` judge.
const JUDGES: [u32; 6] = [8, 11, 13, 15, 19, 22];

fn versions() -> impl Iterator<Item = LlvmVersion> {
    (7..=22).filter_map(LlvmVersion::new)
}

/// A converted module as its text reads back, which must keep the release's rules and have nothing newer.
fn reread(module: &Module, version: LlvmVersion) -> Module {
    let text = module.to_string();
    let read = irtool_parser::parse(&text).unwrap_or_else(|error| panic!("{version}: {error}\n{text}"));
    let warnings = read.verify_as(version).unwrap_or_else(|errors| panic!("{version}: {errors}\n{text}"));
    assert!(warnings.is_empty(), "{version}: {warnings:?}\n{text}");
    let oldest = if version.number() == 13 { read.oldest_llvm_by_contents() } else { read.oldest_llvm() };
    assert!(oldest <= version, "{version}: needs {oldest}\n{text}");
    read
}

/// Has a release's own tools read a converted module, as text and as bitcode, without a word of complaint.
fn judge(module: &Module, version: LlvmVersion) {
    let (text, bitcode) = (module.to_string(), irtool_bitcode::write(module, version).unwrap());
    for (tool, input) in [("llvm-as", text.as_bytes()), ("llvm-dis", &bitcode)] {
        let tool = format!("{tool}-{}", version.number());
        let mut command = Command::new(&tool);
        command.args(["-o", "-"]).stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::piped());
        let mut child = command.spawn().unwrap_or_else(|error| panic!("{tool}: {error}"));
        child.stdin.take().unwrap().write_all(input).unwrap();
        let output = child.wait_with_output().unwrap();
        let said = String::from_utf8_lossy(&output.stderr);
        assert!(output.status.success() && said.is_empty(), "{tool}: {said}\n{text}");
    }
}
