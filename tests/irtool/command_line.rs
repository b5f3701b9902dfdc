use crate::command::{SAMPLE, irtool};

#[test]
fn with_no_flags_the_module_is_printed_as_clang_wrote_it() {
    let code = |text: &str| {
        let lines = text.lines().map(|line| line.split(';').next().unwrap().trim_end().to_owned());
        lines.filter(|line| !line.is_empty()).collect::<Vec<_>>()
    };
    assert_eq!(code(&irtool(&[SAMPLE], "").text()), code(&std::fs::read_to_string(SAMPLE).unwrap()));
    assert_eq!(irtool(&[SAMPLE, "--emit", "none"], "").text(), "");
}

#[test]
fn an_error_shows_its_position_its_line_and_a_caret() {
    let run = irtool(&["-"], "define void @f() {\r\n  rte void\r\n}\r\n");
    assert_eq!((run.status, run.stdout.len()), (1, 0));
    assert_eq!(
        run.stderr,
        "<stdin>:2:3: error: expected an instruction, found `rte`\n  |\n2 |   rte void\n  |   ^^^\n"
    );
}

#[test]
fn only_the_part_of_a_long_line_that_matters_is_quoted() {
    let members = "i8 1, ".repeat(50_000);
    let run = irtool(&["-"], format!("@g = global [100001 x i8] [{members}oops, {members}]"));
    assert!(run.stderr.starts_with("<stdin>:1:300028: error:"), "{}", run.stderr);
    assert!(run.stderr.contains("i8 1, oops, i8 1") && run.stderr.len() < 500, "{}", run.stderr);
}

#[test]
fn bad_usage_exits_with_2_and_a_missing_file_with_1() {
    for args in [
        &[SAMPLE, "--emit", "elf"][..],
        &[SAMPLE, "-p", "dce("],
        &[SAMPLE, "--threads", "0"],
        &[SAMPLE, "-o", "x.bc"],
        &[],
    ] {
        assert_eq!(irtool(args, "").status, 2, "{args:?}");
    }
    let run = irtool(&["missing.ll"], "");
    assert_eq!(run.status, 1);
    assert!(run.stderr.starts_with("error: cannot read missing.ll"), "{}", run.stderr);
}

#[test]
fn the_command_describes_itself() {
    assert!(irtool(&["--help"], "").text().contains("Examples:"));
    assert_eq!(irtool(&["--version"], "").text(), format!("irtool {}\n", env!("CARGO_PKG_VERSION")));
    assert!(irtool(&["completions", "bash"], "").text().contains("--list-passes"));
}
