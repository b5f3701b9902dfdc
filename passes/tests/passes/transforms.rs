//! Snapshots of what each pass makes of the files in `cases/`.

use std::io::Write;
use std::process::{Command, Stdio};

use irtool_passes::{Inline, PassError, Pipeline};

use crate::support::{assert_valid, parse, pipeline};

fn transformed(case: &str, passes: &str) -> String {
    let path = format!("{}/tests/passes/cases/{case}.ll", env!("CARGO_MANIFEST_DIR"));
    let mut module = parse(&std::fs::read_to_string(path).unwrap());
    let mut before = module.to_string();
    let check = |event: irtool_passes::PassEvent<'_>| {
        assert_valid(event.module());
        let after = event.module().to_string();
        assert_eq!(event.changed(), after != before, "`{}` misreports whether it changed anything", event.pass());
        before = after;
        Ok::<(), PassError>(())
    };
    pipeline(passes).run_with(&mut module, check).unwrap();
    module.to_string()
}

macro_rules! snapshots {
    ($($test:ident: $case:literal, $passes:literal;)*) => {
        const CASES: &[(&str, &str)] = &[$(($case, $passes)),*];
        $(
            #[test]
            fn $test() {
                insta::assert_snapshot!(transformed($case, $passes));
            }
        )*
    };
}

snapshots! {
    constant_fold: "constant_fold", "constant-fold,constant-fold";
    dce: "dce", "dce,dce";
    globaldce: "globaldce", "globaldce,globaldce";
    inline: "inline", "inline,inline";
    mem2reg: "mem2reg", "mem2reg,mem2reg";
    simplifycfg: "simplifycfg", "simplifycfg,simplifycfg";
    strip_debug: "debug_info", "strip-debug,strip-debug";
    strip_debug_intrinsics: "debug_intrinsics", "strip-debug";
    typed_pointers: "typed_pointers", "inline,mem2reg";
    debug_records_follow: "debug_info", "mem2reg,inline";
    debug_intrinsics_follow: "debug_intrinsics", "mem2reg,dce,globaldce";
}

#[test]
#[ignore = "needs llvm-as-22"]
fn llvm_accepts_every_snapshot() {
    for &(case, passes) in CASES {
        let mut command = Command::new("llvm-as-22");
        let mut judge = command.arg("--disable-output").stdin(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        judge.stdin.take().unwrap().write_all(transformed(case, passes).as_bytes()).unwrap();
        let verdict = judge.wait_with_output().unwrap();
        assert_eq!((verdict.status.success(), &*String::from_utf8_lossy(&verdict.stderr)), (true, ""), "{case}");
    }
}

#[test]
fn a_long_chain_of_functions_called_once_is_inlined_whatever_their_size() {
    let link = |n| {
        format!(
            "define internal void @f{n}(ptr %p) {{ store i32 {n}, ptr %p  call void @f{}(ptr %p)  ret void }}\n",
            n + 1
        )
    };
    let chain: String = (0..3000).map(link).collect();
    let mut module = parse(&format!(
        "{chain} declare void @f3000(ptr) define void @main(ptr %p) {{ call void @f0(ptr %p) ret void }}"
    ));
    Pipeline::new().then(Inline::default().with_threshold(0)).run(&mut module).unwrap();
    assert_eq!(module.functions().map(|function| function.insts().count()).collect::<Vec<_>>(), [3002]);
}

#[test]
fn exponential_inlining_stops() {
    let level =
        |n| format!("define void @f{n}() alwaysinline {{ call void @f{0}() call void @f{0}() ret void }}\n", n + 1);
    let mut module = parse(&format!("{} declare void @f60()", (0..60).map(level).collect::<String>()));
    assert!(pipeline("inline").run(&mut module).unwrap().changed());
    assert!(module.functions().map(|function| function.insts().count()).sum::<usize>() < 200_000);
}

#[test]
fn integers_too_wide_to_print_and_read_back_are_not_folded() {
    let mut module = parse("define i400000 @f() {\n  %x = shl i400000 1, 399000\n  ret i400000 %x\n}");
    pipeline("constant-fold").run(&mut module).unwrap();
    assert!(module.to_string().contains("%x = shl i400000 1, 399000"));
}
