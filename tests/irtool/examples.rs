//! The examples, run as a user runs them.

use crate::command::{Run, SAMPLE, run};

/// `cargo test` builds the examples into a folder beside the command.
fn example(name: &str, args: &[&str]) -> Run {
    let path = std::path::Path::new(env!("CARGO_BIN_EXE_irtool")).with_file_name("examples").join(name);
    run(path.to_str().unwrap(), args, "")
}

const SQUARE_ROOT: &str = "r = x ; repeat 12 { r = ( r + x / r ) / 2 ; } result = r ;";

#[test]
fn the_census_counts_accesses_and_calls() {
    let text = example("census", &[SAMPLE]).text();
    assert!(text.starts_with("histogram:\n     7  blocks\n"), "{text}");
    assert!(text.contains("2  call of _Z7barrierj\n") && text.contains("1  store in address space 3\n"), "{text}");
}

#[test]
fn the_front_end_makes_ssa_of_its_variables() {
    let text = example("front_end", &[SQUARE_ROOT]).text();
    assert_eq!((text.matches(" = phi ").count(), text.matches("alloca").count()), (2, 0), "{text}");
    assert!(example("front_end", &["result = y ;"]).stderr.contains("`y` has no value"));
}

#[test]
#[ignore = "needs an OpenCL runtime"]
fn the_front_end_computes_square_roots_on_opencl() {
    let text = example("front_end", &[SQUARE_ROOT, "2", "9", "144"]).text();
    let roots: Vec<f32> = text.lines().map(|line| line.parse().unwrap()).collect();
    assert_eq!(roots.len(), 3);
    assert!(roots.iter().zip([2f32.sqrt(), 3.0, 12.0]).all(|(got, wanted)| (got - wanted).abs() < 1e-5), "{roots:?}");
}

#[test]
fn collectives_are_found_by_lookup() {
    // clang writes the body of a kernel a second time, as a function that other kernels can call.
    let wanted =
        ["histogram", "__clang_ocl_kern_imp_histogram"].map(|name| format!("{name}: barrier (opencl)\n").repeat(2));
    assert_eq!(example("find_collectives", &[SAMPLE]).text(), wanted.concat());
}

#[test]
fn the_custom_pass_guards_only_the_division_that_needs_it() {
    let text = example("custom_pass", &[]).text();
    assert_eq!((text.matches(" = udiv ").count(), text.matches(" = phi ").count()), (2, 1), "{text}");
    assert!(text.ends_with("50 generated programs keep their meaning\n"), "{text}");
}
