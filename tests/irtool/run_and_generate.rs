//! `irtool run` and `irtool generate`.

use crate::command::{Run, irtool};

const DIVIDE: &str = "define i8 @divide(i8 %a, i8 %b) {\n  %q = sdiv i8 %a, %b\n  ret i8 %q\n}\n";

fn call(text: &str, function: &str, args: &[&str]) -> Run {
    irtool(&[&["run", "-", "--function", function], args].concat(), text)
}

#[test]
fn run_prints_a_signed_result() {
    assert_eq!(call(DIVIDE, "divide", &["-100", "0x7"]).text(), "-14\n");
    assert_eq!(call(DIVIDE, "divide", &["255", "1"]).text(), "-1\n");
    let halve = "define float @halve(float %x) { %r = fmul float %x, 0.5\n ret float %r }";
    assert_eq!(call(halve, "halve", &["-2.5"]).text(), "-1.25\n");
    assert_eq!(call("define void @f(ptr %p, i1 %b) { ret void }", "f", &["null", "true"]).text(), "");
}

#[test]
fn run_points_at_undefined_behaviour() {
    let run = call(DIVIDE, "divide", &["1", "0"]);
    assert_eq!((run.status, &run.stdout[..]), (1, &b""[..]));
    assert!(run.stderr.contains("division by zero") && run.stderr.contains("<stdin>:2:3"), "{}", run.stderr);
}

#[test]
fn run_refuses_unsuitable_arguments() {
    for args in [&["1"][..], &["256", "1"], &["-129", "1"], &["x", "1"], &["1.5", "1"]] {
        assert_eq!(call(DIVIDE, "divide", args).status, 2, "{args:?}");
    }
    assert_eq!(call(DIVIDE, "multiply", &[]).status, 1);
}

#[test]
fn run_stops_an_endless_loop() {
    let run = call("define void @f() { br label %l\nl: br label %l }", "f", &["--max-steps", "100"]);
    assert!(run.status == 1 && run.stderr.contains("step budget"), "{}", run.stderr);
}

#[test]
fn a_generated_module_depends_on_its_seed_alone_and_runs() {
    let generate = |seed| irtool(&["generate", "--seed", seed], "").text();
    assert_eq!(generate("7"), generate("7"));
    assert_ne!(generate("7"), generate("8"));
    irtool(&["run", "-"], generate("7")).text().trim().parse::<i32>().unwrap();
}

#[test]
fn a_generated_kernel_comes_with_its_buffers() {
    let text = irtool(&["generate", "--with", "kernel,generic-pointers", "--without", "vectors"], "").text();
    assert!(text.starts_with("; in: ") && text.contains("\n; out: ") && text.contains("spir_kernel"));
    assert!(text.contains("addrspace(4)") && !text.contains("extractelement"));
    assert_eq!(irtool(&["generate", "--with", "nonsense"], "").status, 2);
}
