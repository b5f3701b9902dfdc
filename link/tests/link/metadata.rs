//! Module flags, named metadata, debug information and the target.

use irtool_link::LinkErrorKind;

use crate::support::{assert_has, link, linker, refusal};

fn flag(key: &str, (behaviour, value): (u8, &str)) -> String {
    format!("!llvm.module.flags = !{{!0}}\n!0 = !{{i32 {behaviour}, !\"{key}\", {value}}}")
}

#[test]
fn flags_merge_by_their_behaviours() {
    for (key, a, b, wanted) in [
        ("k", (7, "i32 1"), (7, "i32 2"), "!{i32 7, !\"k\", i32 2}"),
        ("k", (8, "i32 3"), (2, "i32 2"), "!{i32 8, !\"k\", i32 2}"),
        ("k", (1, "i32 1"), (4, "i32 2"), "!{i32 4, !\"k\", i32 2}"),
        ("k", (5, "!{i8 1}"), (5, "!{i8 1, i8 2}"), "!{i8 1, i8 1, i8 2}"),
        ("k", (6, "!{i8 1}"), (6, "!{i8 2, i8 1}"), "!{i8 1, i8 2}"),
        ("k", (1, "!{!{i8 1}}"), (1, "!{!{i8 1}}"), "!{i8 1}"),
        ("PIC Level", (7, "i32 2"), (8, "i32 1"), "!{i32 8, !\"PIC Level\", i32 1}"),
    ] {
        assert_has(&link(&[&flag(key, a), &flag(key, b)]), wanted);
    }
    assert_has(&link(&[&flag("k", (8, "i32 3")), &flag("other", (1, "i32 1"))]), "!{i32 8, !\"k\", i32 0}");
    for other in [(1, "i32 2"), (7, "i32 1")] {
        assert_eq!(refusal(&[&flag("k", (1, "i32 1")), &flag("k", other)]).kind(), LinkErrorKind::ModuleFlag);
    }
}

#[test]
fn a_requirement_holds_for_the_merged_value() {
    let first = "!llvm.module.flags = !{!0, !1}\n!0 = !{i32 7, !\"k\", i32 1}\n!1 = !{i32 3, !\"r\", !{!\"k\", i32 1}}";
    assert_has(&link(&[first, &flag("k", (7, "i32 0"))]), "!{!\"k\", i32 1}");
    assert_eq!(refusal(&[first, &flag("k", (7, "i32 2"))]).kind(), LinkErrorKind::ModuleFlag);
}

#[test]
fn equal_nodes_become_one_and_distinct_ones_do_not() {
    let text = "!list = !{!0, !1}\n!0 = !{!\"same\"}\n!1 = distinct !{}";
    assert_eq!(link(&[text, text])[0], "!list = !{!0, !1, !2}");
}

#[test]
fn a_unique_type_is_described_once_by_its_definition() {
    let text = |rest: &str| {
        format!("!types = !{{!0}}\n!0 = !DICompositeType(tag: DW_TAG_structure_type, {rest}, identifier: \"_ZTS1S\")")
    };
    let lines = link(&[&text("flags: DIFlagFwdDecl"), &text("size: 8"), &text("size: 16")]);
    let wanted = "!0 = distinct !DICompositeType(tag: DW_TAG_structure_type, size: 8, identifier: \"_ZTS1S\")";
    assert_eq!(lines, ["!types = !{!0}", wanted]);
}

#[test]
fn another_target_is_a_warning() {
    let triples =
        ["spir64", "spir64-unknown-unknown", "nvptx64-nvidia-cuda"].map(|it| format!("target triple = {it:?}"));
    let (module, warnings) = linker(&["", &triples[0], &triples[1], &triples[2]], &[]).link().unwrap();
    assert_eq!(module.triple(), "spir64");
    let warnings = Vec::from_iter(warnings.iter().map(|warning| (warning.kind(), warning.origin().file())));
    assert_eq!(warnings, [(LinkErrorKind::Target, "3.ll")]);
}
