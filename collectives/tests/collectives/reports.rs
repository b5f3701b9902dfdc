//! The text, JSON and SARIF forms of a report, and the list of calls.

use std::process::Command;

use irtool_collectives::{Checker, Input, Report};
use serde_json::Value;

use crate::support::{branch, check, main_with, mpi, parse, run};

/// Rank 0 calls a function that waits, and the others broadcast. Its source file has an awkward name.
fn with_debug_information() -> Report {
    check(&mpi(r#"
define void @wait() !dbg !4 {
  call i32 @MPI_Barrier(i32 WORLD), !dbg !DILocation(line: 2, column: 3, scope: !4)
  ret void
}
define void @main() !dbg !5 {
  %x = alloca i32
  call i32 @MPI_Comm_rank(i32 WORLD, ptr %x), !dbg !DILocation(line: 6, column: 3, scope: !5)
  %rank = load i32, ptr %x
  %leads = icmp eq i32 %rank, 0, !dbg !DILocation(line: 7, column: 12, scope: !5)
  br i1 %leads, label %lead, label %follow, !dbg !DILocation(line: 0, scope: !5)
lead:
  call void @wait(), !dbg !DILocation(line: 8, column: 5, scope: !5)
  ret void
follow:
  call i32 @MPI_Bcast(ptr %x, i32 1, i32 INT, i32 0, i32 WORLD), !dbg !DILocation(line: 10, column: 5, scope: !5)
  ret void
}
!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_C11, file: !1, emissionKind: FullDebug)
!1 = !DIFile(filename: "src/a \22b\22\0A.c", directory: "/project")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = !DISubroutineType(types: !{null})
!4 = distinct !DISubprogram(name: "wait", file: !1, line: 1, type: !3, spFlags: DISPFlagDefinition, unit: !0)
!5 = distinct !DISubprogram(name: "main[{0}]", file: !1, line: 5, type: !3, spFlags: DISPFlagDefinition, unit: !0)
"#))
}

fn without_debug_information() -> String {
    main_with(&branch("a", "%leads", "call i32 @MPI_Barrier(i32 WORLD)", ""))
}

#[test]
fn text_names_the_condition_the_sides_the_origin_and_the_callers() {
    insta::assert_snapshot!(format!("{}\n{}", with_debug_information(), check(&without_debug_information())));
}

#[test]
fn json() {
    insta::assert_snapshot!(with_debug_information().to_json());
}

#[test]
fn sarif_has_the_collective_as_its_location_and_escapes_names() {
    let log: Value = serde_json::from_str(&with_debug_information().to_sarif()).unwrap();
    let result = &log["runs"][0]["results"][0];
    let line = |location: &Value| location["physicalLocation"]["region"]["startLine"].as_u64().unwrap();
    assert_eq!(line(&result["locations"][0]), 2);
    assert_eq!(result["locations"][0]["physicalLocation"]["artifactLocation"]["uri"], "src/a%20%22b%22%0A.c");
    assert_eq!(result["relatedLocations"].as_array().unwrap().iter().map(line).collect::<Vec<_>>(), [7, 2, 10, 6, 8]);
    assert_eq!(result["relatedLocations"][4]["message"]["text"], r"called from main\[{{0}}\]");
}

#[test]
#[ignore = "needs Python's jsonschema, and the path of sarif-schema-2.1.0.json in SARIF_SCHEMA"]
fn sarif_is_valid_by_its_schema() {
    const VALIDATE: &str = "import json, sys, jsonschema
validator = jsonschema.Draft7Validator(json.load(open(sys.argv[1])), format_checker=jsonschema.FormatChecker())
print(*(error.message for error in validator.iter_errors(json.load(sys.stdin))), end='')";
    let schema = std::env::var("SARIF_SCHEMA").expect("SARIF_SCHEMA is not set");
    let errors = |log: &str| run(Command::new("python3").args(["-c", VALIDATE, &schema]), log);
    let text = without_debug_information();
    let without_lines = Checker::default().check(&[Input::new("<stdin>", &parse(&text))]);
    let cut_short = check(&(main_with("call void @longjmp()") + "declare void @longjmp()"));
    for report in [with_debug_information(), check(&text), without_lines, cut_short, check("")] {
        assert_eq!(errors(&report.to_sarif()), "");
    }
    assert_ne!(errors(&check(&text).to_sarif().replace("\"error\"", "\"fatal\"")), "");
}

#[test]
fn the_list_traces_communicators_through_fields_and_arguments() {
    let text = main_with(
        "%context = alloca { i32, i32 }\n%field = getelementptr i8, ptr %context, i64 4
call i32 @MPI_Comm_split(i32 WORLD, i32 %rank, i32 0, ptr %field)\ncall void @wait(ptr %context)
store i32 SELF, ptr %field\ncall void @wait(ptr %context)\ncall i32 @MPI_Finalize()",
    ) + "declare i32 @MPI_Finalize()
define void @wait(ptr %context) {
%field = getelementptr { i32, i32 }, ptr %context, i64 0, i32 1\n%comm = load i32, ptr %field
call i32 @MPI_Barrier(i32 %comm)\nret void\n}";
    let list = Checker::default().list(&[Input::new("test.ll", &parse(&text)).with_text(&text)]);
    insta::assert_snapshot!(format!("{list}{}", list.to_json()));
}
