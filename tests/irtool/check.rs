//! `irtool check`.

use crate::command::{SAMPLE, irtool};
use crate::command_line::{CONTROLS, assert_escaped};

const DIVERGENT: &str = "\
declare i64 @_Z12get_local_idj(i32)
declare void @_Z7barrierj(i32)
define spir_kernel void @k() {
  %id = call i64 @_Z12get_local_idj(i32 0)
  %first = icmp eq i64 %id, 0
  br i1 %first, label %wait, label %done
wait:
  call void @_Z7barrierj(i32 1)
  br label %done
done:
  ret void
}";

#[test]
fn findings_are_quoted_and_exit_with_three() {
    let run = irtool(&["check", "-"], DIVERGENT);
    let text = String::from_utf8(run.stdout).unwrap();
    assert_eq!((run.status, &*run.stderr), (3, ""));
    assert!(text.starts_with("<stdin>:8:3: error: barrier is not matched on all work-items"), "{text}");
    assert!(text.contains("6 |   br i1 %first, label %wait, label %done\n"), "{text}");
    for (format, key) in [("json", "findings"), ("sarif", "runs")] {
        let run = irtool(&["check", "-", "--format", format], DIVERGENT);
        let report: serde_json::Value = serde_json::from_slice(&run.stdout).unwrap();
        assert_eq!((run.status, report[key].as_array().unwrap().len()), (3, 1));
    }
}

#[test]
fn a_correct_program_or_another_paradigm_gives_nothing() {
    assert_eq!(irtool(&["check", SAMPLE], "").text(), "");
    assert_eq!(irtool(&["check", "-", "--paradigm", "mpi,omp"], DIVERGENT).text(), "");
}

#[test]
fn the_list_has_the_calls_of_all_files() {
    let text = irtool(&["check", "-", SAMPLE, "--list"], DIVERGENT).text();
    assert!(text.starts_with("<stdin>:8:3: barrier\n") && text.lines().count() == 5, "{text}");
}

#[test]
fn bad_input_and_bad_usage_are_not_findings() {
    assert_eq!(irtool(&["check", "-"], "define").status, 1);
    assert_eq!(irtool(&["check", "-", "--paradigm", "pvm"], "").status, 2);
    assert_eq!(irtool(&["check", "-", "--list", "--format", "sarif"], "").status, 2);
}

#[test]
fn control_characters_in_reports_are_escaped() {
    let program =
        DIVERGENT.replace("@k", &format!("@\"{CONTROLS}\"")).replace("(i32 1)", &format!("(i32 1) ; {CONTROLS}"));
    assert_escaped(str::from_utf8(&irtool(&["check", "-"], &program).stdout).unwrap(), r"; \u{1b}\u{9b}");
    for flags in [&["--format", "json"][..], &["--format", "sarif"], &["--format", "json", "--list"]] {
        let run = irtool(&[&["check", "-"], flags].concat(), &program);
        assert_escaped(str::from_utf8(&run.stdout).unwrap(), r"\u001b\u009b\u007f\u202e");
    }
}

#[test]
fn a_check_that_is_cut_short_exits_with_four_unless_it_has_findings() {
    let jump = "declare void @longjmp(ptr, i32)\ndefine spir_kernel void @j() {\n  call void @longjmp(ptr null, i32 1)\n  ret void\n}\n";
    let program = format!("{jump}{}", DIVERGENT.replace("br i1 %first", "br i1 true"));
    let run = irtool(&["check", "-"], &program);
    assert_eq!((run.status, run.stdout.len()), (4, 0));
    assert!(run.stderr.starts_with("<stdin>:3:3: warning: this jump was not followed\n"), "{}", run.stderr);
    let report = |format| {
        let run = irtool(&["check", "-", "--format", format], &program);
        assert_eq!(run.status, 4);
        serde_json::from_slice::<serde_json::Value>(&run.stdout).unwrap()
    };
    let json = report("json");
    assert_eq!((&json["complete"], &json["unchecked"][0]["limit"]), (&false.into(), &"jump".into()));
    let invocation = &report("sarif")["runs"][0]["invocations"][0];
    assert_eq!(invocation["executionSuccessful"], false);
    assert_eq!(
        invocation["toolExecutionNotifications"][0]["locations"][0]["physicalLocation"]["region"]["startLine"],
        3
    );
    assert_eq!(irtool(&["check", "-"], format!("{jump}{DIVERGENT}")).status, 3);
}
