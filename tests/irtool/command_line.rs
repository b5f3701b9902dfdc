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
    for args in [&[SAMPLE, "--emit", "elf"][..], &[SAMPLE, "-p", "dce("], &[SAMPLE, "--threads", "0"], &[]] {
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

/// An escape, a C1 control, DEL and an override of the direction of text.
pub(crate) const CONTROLS: &str = "\u{1b}\u{9b}\u{7f}\u{202e}";

#[track_caller]
pub(crate) fn assert_escaped(text: &str, escaped: &str) {
    assert!(!text.contains(|c| CONTROLS.contains(c)) && text.contains(escaped), "{text:?}");
}

#[test]
fn control_characters_in_messages_are_escaped() {
    let (escaped, name) = (r"\u{1b}\u{9b}\u{7f}\u{202e}", format!("a{CONTROLS}"));
    let invalid = format!("define void @\"{name}\"() {{\n%a = add i8 %a, 1\nret void\n}}");
    for (args, input) in [
        (&[&*name][..], ""),
        (&["-", "--emit", &name], ""),
        (&["-", "--print-after", &name], ""),
        (&["-", "-o", &format!("{name}/out.ll")], ""),
        (&["run", "-", "--function", &name], ""),
        (&["-"], &format!("oops ; {name}")),
        (&["-"], &invalid),
    ] {
        assert_escaped(&irtool(args, input).stderr, escaped);
    }
    assert!(irtool(&["a\nb"], "").stderr.starts_with(r"error: cannot read a\nb: "));
}

#[test]
fn a_string_with_control_characters_is_disassembled_as_words() {
    let folder = tempfile::tempdir().unwrap();
    let [text, binary] = ["k.spvasm", "k.spv"].map(|name| folder.path().join(name).to_str().unwrap().to_owned());
    let kernel = format!("target triple = \"spir64\"\ndefine spir_kernel void @\"k{CONTROLS}\\0A\"() {{ ret void }}");
    irtool(&["-", "-o", &text], &kernel).text();
    assert_escaped(&std::fs::read_to_string(&text).unwrap(), r#" ; "k\u{1b}\u{9b}\u{7f}\u{202e}\n""#);
    irtool(&[&text, "-o", &binary], "").text();
    assert_eq!(irtool(&[&binary], "").text().matches("!0x9bc21b6b !0xae80e27f !0xa").count(), 4);
}

#[test]
fn a_character_that_is_not_ascii_is_named() {
    for (text, cause) in [
        ("declare\u{a0}void @f()", "1:8: error: expected a type, found a no-break space (U+00A0)"),
        ("@\u{e9} = global i8 0", "followed by the non-ASCII character `\u{e9}` (U+00E9)"),
        ("@a = global i8 0\u{200b}", "an invisible character (U+200B)"),
    ] {
        let stderr = irtool(&["-"], text).stderr;
        assert!(stderr.contains(cause), "{stderr}");
    }
    let assembly = tempfile::Builder::new().suffix(".spvasm").tempfile().unwrap();
    std::fs::write(&assembly, "\u{feff}%a\u{a0}= OpTypeVoid").unwrap();
    let stderr = irtool(&[assembly.path().to_str().unwrap()], "").stderr;
    assert!(stderr.contains("1:3: error: a no-break space U+00A0 can only stand in a string"), "{stderr}");
}

#[test]
#[cfg(unix)]
fn a_directory_is_named_as_one() {
    // Only a large file is mapped, and a directory's size grows with its entries.
    let folder = tempfile::tempdir().unwrap();
    (0..1000).for_each(|number| std::fs::write(folder.path().join(format!("{number:040}")), "").unwrap());
    let stderr = irtool(&[folder.path().to_str().unwrap()], "").stderr;
    assert!(stderr.contains("Is a directory"), "{stderr}");
}
