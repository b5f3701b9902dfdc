//! The table in `docs/spirv-extensions.md` lists every extension, and says "yes" of just those that are written.

use std::collections::BTreeSet;

use irtool::spirv::{Extension, Options, Version, translate};

const MANUAL: &str = include_str!("../../docs/spirv-extensions.md");
const PROBES: &str = include_str!("extension_probes.txt");

/// The names in the rows that give this answer.
fn listed(answer: &str) -> Vec<&'static str> {
    let rows = MANUAL.lines().filter_map(|row| row.strip_prefix("| ")?.split_once(&format!(" | {answer} |")));
    rows.flat_map(|(names, _)| names.split(", ")).map(|name| name.trim_matches('`')).collect()
}

#[test]
fn every_extension_is_listed_once() {
    let mut names = [listed("yes"), listed("no")].concat();
    names.sort_unstable();
    assert_eq!(names, Vec::from_iter(BTreeSet::from_iter(Extension::all().map(Extension::name))));
}

#[test]
fn the_supported_extensions_are_those_that_a_probe_brings_into_a_module() {
    let (mut written, mut faults) = (BTreeSet::new(), Vec::new());
    for probe in PROBES.split("\n== ").skip(1) {
        let (heading, text) = probe.split_once('\n').unwrap();
        let (names, others) = heading.split_once(" with ").unwrap_or((heading, ""));
        let module = irtool::parse(format!("target triple = \"spir64\"\n{text}")).expect(heading);
        for name in names.split(' ') {
            let allowed = others.split_whitespace().chain([name]).map(|name| Extension::from_name(name).unwrap());
            // Later versions have some of these extensions in their core.
            let options = Options::default().with_max_version(Version::V1_3).with_unknown_intrinsics(["llvm.next"]);
            match translate(&module, &options.with_extensions(allowed.collect())) {
                Ok(output) if output.extensions().any(|declared| declared == name) => _ = written.insert(name),
                Ok(_) => faults.push(format!("{name} is not declared")),
                Err(error) => faults.push(format!("{name}: {error}")),
            }
        }
    }
    assert!(faults.is_empty(), "{faults:#?}");
    assert_eq!(written, BTreeSet::from_iter(listed("yes")));
}
