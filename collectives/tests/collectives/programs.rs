//! The model-labelled programs in `tests/programs`, as compilers translate them and as MPICH runs them.
//!
//! A line `//# bug NAME` or `//# clean NAME` starts a program, and what is before the first belongs to them all.
//! `unobserved` after the name says that one run on four processes cannot confirm the label.

use std::path::Path;
use std::process::{Command, Stdio};

use crate::support::{check, mpi_includes, run};

const FOLDER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/programs");
const CUDA: &str = "-x cuda --cuda-device-only --cuda-gpu-arch=sm_70 --cuda-feature=+ptx63 -nocudainc -nocudalib";

/// Each file with the flags for its language, and whether its programs are of MPI alone.
const FILES: [(&str, &str, bool); 10] = [
    ("control.c", "-x c", true),
    ("loops.c", "-x c", true),
    ("live_code.c", "-x c", true),
    ("data.c", "-x c", true),
    ("communicators.c", "-x c", true),
    ("classes.cpp", "-x c++ -DMPICH_SKIP_MPICXX", true),
    ("libraries.c", "-x c", false),
    ("openmp.c", "-x c -fopenmp", false),
    ("kernels.cl", "-x cl -target spir64 -cl-std=CL2.0", false),
    ("kernels.cu", CUDA, false),
];

struct Program {
    name: String,
    is_bug: bool,
    can_be_run: bool,
    language: &'static str,
    source: String,
}

/// The programs whose names contain the value of `ONLY`, if that is set.
fn programs() -> Vec<Program> {
    let (mut programs, only) = (Vec::new(), std::env::var("ONLY").unwrap_or_default());
    for (file, language, is_mpi) in FILES {
        let text = std::fs::read_to_string(Path::new(FOLDER).join(file)).unwrap();
        let (common, rest) = text.split_once("//# ").unwrap();
        for (title, body) in rest.split("//# ").map(|program| program.split_once('\n').unwrap()) {
            let (name, source) = (format!("{file}: {title}"), format!("{common}{body}"));
            let (is_bug, can_be_run) = (title.starts_with("bug "), is_mpi && !title.ends_with(" unobserved"));
            programs.extend(name.contains(&only).then_some(Program { name, is_bug, can_be_run, language, source }));
        }
    }
    assert!(!programs.is_empty());
    programs
}

fn check_all(clang: &str, options: &[&str]) {
    let (includes, mut wrong) = (mpi_includes(), Vec::new());
    for program in programs() {
        for options in options {
            let mut command = Command::new(clang);
            command.args(&includes).args(program.language.split(' ')).args(options.split(' '));
            let report =
                check(&run(command.args(["-I", FOLDER, "-w", "-S", "-emit-llvm", "-", "-o", "-"]), &program.source));
            // Only debug information says that the functions of a library share a struct.
            let is_excused = program.name.contains("rank-kept-in-a-struct") && !options.contains("-g");
            if (report.findings().is_empty() == program.is_bug && !is_excused) || !report.is_complete() {
                wrong.push(format!("{} ({options})\n{report}", program.name));
            }
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
#[ignore = "needs clang-22 and mpicc"]
fn programs_are_judged_as_labelled() {
    check_all("clang-22", &["-O0 -g", "-O2 -g"]);
}

#[test]
#[ignore = "needs clang-15 and mpicc"]
fn programs_are_judged_as_labelled_with_typed_pointers_and_no_debug_information() {
    check_all("clang-15", &["-O0 -Xclang -no-opaque-pointers", "-O2 -Xclang -no-opaque-pointers"]);
}

/// A correct program ends well. A wrong one hangs, or MPICH finds the mismatch and ends it.
#[test]
#[ignore = "needs mpicc, mpirun and timeout, and takes minutes"]
fn labels_agree_with_runs_on_four_processes() {
    let (folder, mut wrong) = (env!("CARGO_TARGET_TMPDIR"), Vec::new());
    let binary = Path::new(folder).join("collectives-program");
    for program in programs().into_iter().filter(|program| program.can_be_run) {
        let mut compile = Command::new("mpicc");
        compile.args(program.language.split(' ')).args(["-I", FOLDER, "-w", "-", "-lstdc++", "-o"]).arg(&binary);
        run(&mut compile, &program.source);
        let mut launch = Command::new("timeout");
        launch.args([if program.is_bug { "8" } else { "120" }, "mpirun", "-n", "4"]).arg(&binary).current_dir(folder);
        if launch.stdin(Stdio::null()).output().unwrap().status.success() == program.is_bug {
            wrong.push(program.name);
        }
    }
    assert!(wrong.is_empty(), "{wrong:#?}");
}
