//! The modules in `valid/`, and the cases in `invalid/` between lines of `---`.

use std::io::Write;
use std::path::Path;
use std::process::{Command, Stdio};

use crate::{refusal, reprint};

/// The stem and the text of each file in a folder of `tests/`.
pub(crate) fn files(folder: &str) -> Vec<(String, String)> {
    let entries = std::fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests").join(folder)).unwrap();
    let mut paths: Vec<_> = entries.map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    assert!(!paths.is_empty());
    paths.iter().map(|p| (p.file_stem().unwrap().display().to_string(), std::fs::read_to_string(p).unwrap())).collect()
}

#[test]
fn valid_modules_print_as_their_snapshots() {
    for (name, text) in files("valid") {
        insta::assert_snapshot!(format!("valid_{name}"), reprint(&text));
    }
}

#[test]
fn invalid_modules_are_refused_as_their_snapshots_say() {
    for (name, text) in files("invalid") {
        let cases: String = text.split("---\n").map(|case| format!("{case}=> {}\n\n", refusal(case))).collect();
        insta::assert_snapshot!(format!("invalid_{name}"), cases);
    }
}

/// What a program writes for an input, unless it fails.
pub(crate) fn pipe(program: &str, input: &[u8]) -> Option<Vec<u8>> {
    let mut command = Command::new(program);
    command.args(["-o", "-"]).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
    let mut child = command.spawn().unwrap_or_else(|error| panic!("cannot run {program}: {error}"));
    child.stdin.take().unwrap().write_all(input).unwrap();
    let output = child.wait_with_output().unwrap();
    output.status.success().then_some(output.stdout)
}

#[test]
#[ignore = "needs llvm-as-15, llvm-as-22 and their llvm-dis"]
fn llvm_reads_each_valid_module_as_it_reads_its_print() {
    for (name, text) in files("valid") {
        let Some(judge) = text.lines().next().and_then(|line| line.strip_prefix("; judge: ")) else { continue };
        let through_llvm = |text: &str| {
            let bitcode = pipe(judge, text.as_bytes()).unwrap_or_else(|| panic!("{judge} refuses {name}"));
            String::from_utf8(pipe(&judge.replace("-as-", "-dis-"), &bitcode).unwrap()).unwrap()
        };
        assert_eq!(through_llvm(&reprint(&text)), through_llvm(&text), "{name}");
    }
}

#[test]
#[ignore = "needs llvm-as-22"]
fn llvm_refuses_each_invalid_module() {
    let files = files("invalid");
    let cases = files.iter().flat_map(|(_, text)| text.split("---\n"));
    let accepted: Vec<_> = cases.filter(|case| pipe("llvm-as-22", case.as_bytes()).is_some()).collect();
    assert_eq!(accepted, [""; 0]);
}
