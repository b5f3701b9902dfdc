//! Several files and libraries on the command line.

use tempfile::TempDir;

use crate::command::irtool;

const CALLER: &str = "declare i32 @half(i32)\ndefine i32 @f(i32 %x) {\n  %y = call i32 @half(i32 %x)\n  ret i32 %y\n}";
const CALLEE: &str = "\n\ndefine i32 @half(i32 %x) {\n  %y = sdiv i32 100, %x\n  ret i32 %y\n}\n@unused = global i8 0";

fn file(folder: &TempDir, name: &str, text: &str) -> String {
    let path = folder.path().join(name).display().to_string();
    irtool(&["-", "-o", &path], text).text();
    if name.ends_with(".ll") {
        std::fs::write(&path, text).unwrap();
    }
    path
}

#[test]
fn text_and_bitcode_link_whole_or_as_libraries() {
    let folder = TempDir::new().unwrap();
    for callee in ["callee.ll", "callee.bc"].map(|name| file(&folder, name, CALLEE)) {
        assert!(irtool(&["-", &callee], CALLER).text().contains("@unused"));
        assert!(!irtool(&["-", "--lib", &callee], CALLER).text().contains("@unused"));
        assert_eq!(irtool(&["run", "-", &callee, "--function", "f", "-4"], CALLER).text(), "-25\n");
        assert_eq!(irtool(&["run", "-", "--lib", &callee, "--function", "f", "5"], CALLER).text(), "20\n");
    }
}

#[test]
fn a_later_error_points_into_the_right_file() {
    let folder = TempDir::new().unwrap();
    for (name, place) in [("callee.ll", "callee.ll:4:3: error"), ("callee.bc", "callee.bc: error")] {
        let run = irtool(&["run", "-", "--lib", &file(&folder, name, CALLEE), "--function", "f", "0"], CALLER);
        assert!(run.status == 1 && run.stderr.contains(place) && run.stderr.contains("(in @half)"), "{}", run.stderr);
    }
}

#[test]
fn a_clash_quotes_both_files() {
    let folder = TempDir::new().unwrap();
    let run = irtool(&[&file(&folder, "callee.ll", CALLEE), "-"], "@unused = global i8 1");
    assert_eq!(run.status, 1);
    for part in ["<stdin>:1:1: error: `@unused` is defined twice", "callee.ll:7:1: note", "@unused = global i8 0"] {
        assert!(run.stderr.contains(part), "{}", run.stderr);
    }
}

#[test]
fn the_checker_finds_a_collective_in_a_library() {
    let folder = TempDir::new().unwrap();
    let library =
        "declare void @_Z7barrierj(i32)\ndefine void @wait() {\n  call void @_Z7barrierj(i32 1)\n  ret void\n}";
    let kernel = "declare void @wait()\ndefine spir_kernel void @k() {\n  call void @wait()\n  ret void\n}";
    let list = irtool(&["check", "-", "--lib", &file(&folder, "wait.ll", library), "--list"], kernel).text();
    assert!(list.contains("wait.ll:3:3"), "{list}");
}
