//! Taking only what is needed.

use irtool_link::LinkErrorKind;

use crate::support::{link_with, linker};

const MAIN: &str = "@a = external global ptr\n@main = global ptr @a";

#[test]
fn libraries_need_each_other_in_any_order() {
    let one = "@b = external global ptr\n@a = global ptr @b\n@c = global i8 1\n@unused = global i8 2";
    let other = "@c = external global i8\n@b = global ptr @c";
    for libraries in [[one, other], [other, one]] {
        let mut lines = link_with(&[MAIN], &libraries);
        lines.sort();
        assert_eq!(lines, ["@a = global ptr @b", "@b = global ptr @c", "@c = global i8 1", "@main = global ptr @a"]);
    }
}

#[test]
fn a_module_overrides_a_library_and_a_strong_definition_a_weak_one() {
    let library = "@a = global ptr @main\n@main = global ptr @helper\n@helper = global i8 0";
    let lines = link_with(&[MAIN], &["@a = weak global ptr null", library]);
    assert_eq!(lines, ["@main = global ptr @a", "@a = global ptr @main"]);
}

#[test]
fn what_is_left_of_a_library_leaves_no_trace() {
    let library =
        "%s = type { i8 }\n@a = global ptr null\n@k = global %s zeroinitializer\n!notes = !{!0}\n!0 = !{ptr @k}";
    let unneeded = "!llvm.ident = !{!0}\n!0 = !{!\"other\"}\n@z = global i8 0";
    assert_eq!(
        link_with(&[MAIN], &[library, unneeded]),
        ["@main = global ptr @a", "@a = global ptr null", "!notes = !{}"]
    );
}

#[test]
fn a_fault_in_what_is_needed_is_an_error_in_that_library() {
    let faults = [("@a = oops", LinkErrorKind::Unreadable), ("@a = common global i8 1", LinkErrorKind::Invalid)];
    for (library, kind) in faults {
        let error = linker(&[MAIN], &["", library]).link().map(drop).unwrap_err();
        assert_eq!((error.kind(), error.origin().file()), (kind, "lib1.ll"));
    }
}
