//! `irtool reduce`.

#![cfg(unix)]

use crate::command::irtool;

const MODULE: &str = "
    @unused = global i32 1
    define i32 @f(i32 %a, i1 %c) {
      %b = add i32 %a, 1
      br i1 %c, label %divide, label %leave
    divide:
      %q = sdiv i32 %a, %b
      ret i32 %q
    leave:
      ret i32 0
    }";

#[test]
fn keeps_what_the_test_needs() {
    for test in ["grep -q sdiv", "grep -q sdiv < \"$1\""] {
        let small = irtool(&["reduce", "-", "--test", test], MODULE).text();
        assert!(
            small.contains("sdiv") && !["add", "br ", "@unused"].iter().any(|gone| small.contains(gone)),
            "{small}"
        );
    }
}

#[test]
fn a_test_that_hangs_fails() {
    let run = irtool(&["reduce", "-", "--timeout", "1", "--test", "sleep 1000; true"], MODULE);
    assert!(run.status == 1 && run.stderr.contains("the test does not succeed"), "{}", run.stderr);
}
