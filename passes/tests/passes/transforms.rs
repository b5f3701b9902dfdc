//! What the passes make of the files in `tests/files/`, and of inputs too large for a file.

use irtool_passes::{Inline, Pipeline, Registry};

use crate::support::{parse, pipeline};

const FILES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/files");

#[test]
fn files() {
    irtool_filetests::run(FILES, &Registry::new());
}

#[test]
#[ignore = "needs llvm-as-22"]
fn llvm_accepts_what_the_files_expect() {
    irtool_filetests::assemble(FILES, "llvm-as-22");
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

#[test]
fn a_constant_that_divides_is_not_computed_on_more_paths() {
    let text = "@g = extern_weak global i8
        define i64 @f(i1 %c) {
        entry:
          br i1 %c, label %divide, label %end
        divide:
          br label %end
        end:
          %r = phi i64 [ poison, %entry ], [ udiv (i64 1, i64 ptrtoint (i8* @g to i64)), %divide ]
          ret i64 %r
        }";
    assert!(!pipeline("constant-fold,simplifycfg").run(&mut parse(text)).unwrap().changed());
}
