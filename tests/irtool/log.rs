//! `--log`.

use crate::command::irtool;

const TEXT: &str = r#"
define internal void @"small\1B"() { ret void }
define void @apart() noinline { ret void }
define void @again() { call void @again()  ret void }
define internal void @unused() { ret void }
define spir_kernel void @k(ptr addrspace(1) %g, ptr addrspace(3) %l, i1 %c, i24 %n) {
  call void @"small\1B"()
  call void @apart()
  %a = addrspacecast ptr addrspace(1) %g to ptr addrspace(4)
  %b = addrspacecast ptr addrspace(3) %l to ptr addrspace(4)
  %p = select i1 %c, ptr addrspace(4) %a, ptr addrspace(4) %b
  store i8 1, ptr addrspace(4) %p
  ret void
}"#;

fn log(flags: &[&str]) -> String {
    let run = irtool(&[&["-", "-p", "inline,globaldce,resolve-generic,legalize"], flags].concat(), TEXT);
    assert_eq!(run.status, 0, "{}", run.stderr);
    run.stderr
}

#[test]
fn passes_say_what_they_did_and_why() {
    let log = log(&["--log", "debug"]);
    for line in [
        r"inline: inlined @small\u{1b} (in @k)",
        "inline: left a call of @apart (in @k): it is `noinline`",
        "inline: left a call of @again (in @again): it is recursive",
        "globaldce: removed @unused",
        "resolve-generic: `store` is resolved at run time, since its pointer may point into any of {Local, Global}",
        "legalize: `",
        "pipeline: ran `inline` changed=true",
    ] {
        assert!(log.contains(line), "no `{line}` in:\n{log}");
    }
    assert!(!log.contains('\u{1b}'));
}

#[test]
fn only_what_the_filter_names_is_shown() {
    assert_eq!(log(&[]), "");
    let log = log(&["--log", "inline"]);
    assert!(!log.is_empty() && log.lines().all(|line| line.starts_with("DEBUG inline: ")), "{log}");
}
