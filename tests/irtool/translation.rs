use crate::command::{SAMPLE, irtool, run};

#[test]
fn the_sample_becomes_a_kernel_whose_binary_and_text_agree() {
    let binary = irtool(&[SAMPLE, "--emit", "spv"], "").stdout;
    let text = irtool(&[SAMPLE, "--emit", "spvasm"], "").text();
    assert!(text.contains("OpEntryPoint Kernel %histogram_0 \"histogram\"") && text.contains("OpAtomicIAdd"), "{text}");
    assert_eq!(irtool(&["-"], binary).text(), text);
}

#[test]
#[ignore = "needs spirv-val"]
fn the_sample_is_valid() {
    assert_eq!(run("spirv-val", &["-"], irtool(&[SAMPLE, "--emit", "spv"], "").stdout).text(), "");
}

fn many_kernels() -> String {
    let sample = std::fs::read_to_string(SAMPLE).unwrap();
    let kernel = &sample[sample.find("define").unwrap()..sample.find("\n}\n").unwrap() + 3];
    let copies = (0..500).map(|copy| kernel.replace("@histogram(", &format!("@copy{copy}(")));
    sample.clone() + &copies.collect::<String>()
}

#[test]
fn any_number_of_threads_gives_the_same_bytes_and_the_same_first_error() {
    let valid = many_kernels();
    let invalid = valid.replace("@copy40(", "@copy40(i0, ").replace("@copy390(", "@copy390(i0, ");
    for (text, format, status) in [(&valid, "ll", 0), (&valid, "spv", 0), (&invalid, "ll", 1)] {
        let [one, many] = ["1", "3"].map(|threads| irtool(&["-", "--emit", format, "--threads", threads], text));
        assert_eq!((one.status, &one.stderr), (status, &many.stderr));
        assert!(one.stdout == many.stdout, "{format} differs");
    }
}

#[test]
#[cfg(unix)]
fn the_work_is_done_when_no_thread_can_be_started() {
    let text = many_kernels();
    let huge_stacks = format!("RUST_MIN_STACK={}", usize::MAX / 2);
    for flags in [&[][..], &["--threads", "3"]] {
        let args = [&[&huge_stacks, env!("CARGO_BIN_EXE_irtool"), "-"], flags].concat();
        assert!(crate::command::run("env", &args, &text).text() == irtool(&["-"], &text).text());
    }
}

#[test]
fn spirv_given_where_llvm_text_is_wanted_is_named() {
    let run = irtool(&["check", "-"], irtool(&[SAMPLE, "--emit", "spv"], "").stdout);
    assert!(run.stderr.starts_with("<stdin>:1:1: error: this is binary SPIR-V"), "{}", run.stderr);
}
