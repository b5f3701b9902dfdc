//! What is written is read back as the same module.

use irtool_bitcode::{read, write, write_in_own_dialect};
use irtool_testkit::{Checker, Feature, GenerateOptions, Program};

use crate::{SAMPLES, assemble, parse, version};

#[test]
fn the_samples_print_the_same_after_bitcode() {
    for (release, text) in SAMPLES {
        let module = read(assemble(text, release)).unwrap();
        module.verify().unwrap();
        assert_eq!(module.producer(), Some(version(release)));
        // Bitcode holds the numbers of a generic subrange as expressions.
        let expected = parse(text).to_string().replace(
            "count: 4, lowerBound: -1",
            "count: !DIExpression(DW_OP_consts, 4), lowerBound: !DIExpression(DW_OP_consts, 18446744073709551615)",
        );
        assert_eq!(module.to_string(), expected);
    }
}

#[test]
fn generated_programs_keep_their_meaning_in_every_release() {
    let (mut checked, checker) = (0, Checker::default());
    for (seed, release) in (0..).zip(7..=22) {
        let options = GenerateOptions::default().with_statements(if release < 13 { 6 } else { 25 });
        let options = if release < 15 { options.with(Feature::TypedPointers) } else { options };
        // A program may use what the release lacks.
        let programs = (0..200).map(|attempt| Program::from_seed(1000 * seed + attempt, &options));
        let written = programs.filter_map(|program| Some((write(program.module(), version(release)).ok()?, program)));
        for (bytes, program) in written.take(2) {
            let again = read(&bytes).unwrap();
            let (once, twice) = (again.to_string(), read(write_in_own_dialect(&again).unwrap()).unwrap().to_string());
            assert_eq!(once.lines().zip(twice.lines()).find(|(once, twice)| once != twice), None, "LLVM {release}");
            checker.check(&program, |module| Ok(std::mem::replace(module, again.clone()))).unwrap();
            checked += 1;
        }
    }
    assert_eq!(checked, 32);
}

#[test]
fn the_bytes_do_not_depend_on_threads() {
    let function = |n| {
        format!(
            "define i32 @f{n}(i32 %x) {{\n  %y = add i32 %x, {n}, !kind{} !{}\n  %v = alloca [{n} x i8]\n  \
             call void @g(metadata !DIExpression(), metadata !\"s{}\")\n  ret i32 %y\n}}\n",
            n % 7,
            n % 900,
            n % 11
        )
    };
    let node = |n| format!("!{n} = !{{i32 {n}, !{}}}\n", n / 2);
    let text = (0..1200).map(function).chain((0..900).map(node)).collect::<String>();
    let text = text.replace("@g(", "@llvm.note(") + "declare void @llvm.note(metadata, metadata)\n";
    let with_threads = |threads| {
        rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(|| {
            let bytes = assemble(&text, 22);
            let again = read(&bytes).unwrap();
            (bytes, again.to_string(), write_in_own_dialect(&again).unwrap())
        })
    };
    let alone = with_threads(1);
    assert_eq!(alone.1, parse(&text).to_string());
    assert!(alone == with_threads(3));
}
