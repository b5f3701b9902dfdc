//! `--llvm`.

use crate::command::irtool;

const MODULE: &str = "define i32 @f(ptr %p) memory(read) {\n  %x = load i32, ptr %p\n  ret i32 %x\n}";

#[test]
fn text_and_bitcode_are_in_the_dialect() {
    assert!(irtool(&["-", "--llvm", "7"], MODULE).text().contains("@f(i32* %p)"));
    let old = irtool(&["-", "--llvm", "7", "--emit", "bc"], MODULE).stdout;
    assert!(irtool(&["-"], &old).text().contains("{ readonly }"));
    assert!(irtool(&["-", "--llvm", "22"], &old).text().contains("{ memory(read) }"));
}

#[test]
fn what_a_version_lacks_or_forbids_is_an_error_at_its_place() {
    let run = irtool(&["-", "--llvm", "8"], MODULE.replace("i32", "bfloat"));
    assert!(
        run.status == 1 && run.stderr.contains(":1:") && run.stderr.contains("LLVM 8 has no type"),
        "{}",
        run.stderr
    );

    let naked = "define i32 @f(i32 %x) naked {\n  ret i32 %x\n}";
    assert_eq!(irtool(&["-", "--llvm", "19"], naked).status, 0);
    assert!(irtool(&["-", "--llvm", "20"], naked).stderr.contains("cannot use its arguments since LLVM 20"));
}

#[test]
fn other_versions_and_spirv_are_bad_usage() {
    for args in [&["-", "--llvm", "6"][..], &["-", "--llvm", "23"], &["-", "--llvm", "15", "--emit", "spv"]] {
        assert_eq!(irtool(args, MODULE).status, 2, "{args:?}");
    }
}
