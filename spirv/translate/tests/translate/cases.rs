//! Each file in `tests/cases` and `tests/extensions` is translated, and its assembly text compared with a snapshot.
//!
//! A line such as `; OPTIONS: max-version=1.0 ext=+all` gives a file its options. One that starts
//! `; UNKNOWN TO SPIRV-VAL:` says why the validator cannot judge it.

use std::path::Path;

use irtool_spirv::Version;
use irtool_translate::Options;

use crate::support::{translated, validate};

/// The name and the text of each case, in order.
pub(crate) fn cases(folder: &str) -> Vec<(String, String)> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests").join(folder);
    let mut paths = Vec::from_iter(folder.read_dir().unwrap().map(|entry| entry.unwrap().path()));
    paths.sort();
    assert!(!paths.is_empty());
    let read =
        |path: &Path| (path.file_stem().unwrap().to_str().unwrap().to_owned(), std::fs::read_to_string(path).unwrap());
    paths.iter().map(|path| read(path)).collect()
}

pub(crate) fn options_in(text: &str) -> Options {
    let words = text.lines().filter_map(|line| line.strip_prefix("; OPTIONS:")).flat_map(str::split_whitespace);
    words.fold(Options::default(), |options, word| match word.split_once('=') {
        Some(("ext", list)) => options.with_extensions(list.parse().unwrap()),
        Some(("max-version", version)) => options.with_max_version(Version::from_name(version).unwrap()),
        Some(("unknown-intrinsics", prefixes)) => options.with_unknown_intrinsics(prefixes.split(',')),
        _ => panic!("unknown option {word}"),
    })
}

#[test]
fn each_case_matches_its_snapshot() {
    for (name, text) in ["cases", "extensions"].into_iter().flat_map(cases) {
        let assembly = translated(&text, &options_in(&text)).disassemble();
        let lines = assembly.lines().map(str::trim).filter(|line| !line.starts_with("OpName"));
        insta::assert_snapshot!(name, Vec::from_iter(lines).join("\n"));
    }
}

#[test]
#[ignore = "needs spirv-val"]
fn each_case_is_valid() {
    for (name, text) in ["cases", "extensions"].into_iter().flat_map(cases) {
        if text.contains("; UNKNOWN TO SPIRV-VAL:") {
            continue;
        }
        validate(&translated(&text, &options_in(&text))).unwrap_or_else(|complaint| panic!("{name}: {complaint}"));
    }
}
