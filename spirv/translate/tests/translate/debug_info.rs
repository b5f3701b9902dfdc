//! Debug information and auxiliary data.

use std::fmt::Write;

use irtool_translate::DebugInfoVersion::{self, NonSemanticShader100, NonSemanticShader200, OpenCl100};
use irtool_translate::{Options, translate};

use crate::support::validate;

const KERNEL: &str = include_str!("../debug-info/kernel.ll");
const TYPES: &str = include_str!("../debug-info/types.ll");
const FORTRAN: &str = include_str!("../debug-info/fortran.ll");
const VALUES: &str = include_str!("../debug-info/values.ll");
const AUX_DATA: &str = include_str!("../debug-info/aux-data.ll");

const SETS: [(&str, DebugInfoVersion); 3] =
    [("opencl", OpenCl100), ("shader_100", NonSemanticShader100), ("shader_200", NonSemanticShader200)];

fn options(set: DebugInfoVersion) -> Options {
    Options::default().with_verification(false).with_debug_info_version(set)
}

fn translated(text: &str, options: &Options) -> irtool_spirv::Module {
    translate(&irtool_parser::parse(text).unwrap(), options).unwrap()
}

/// The assembly text from the first extended instruction on, with strings in place of their ids.
fn listing(text: &str, options: &Options) -> String {
    let assembly = translated(text, options).disassemble();
    let strings: Vec<_> = assembly.lines().filter_map(|line| line.trim().split_once(" = OpString ")).collect();
    let spell = |word| strings.iter().find(|string| string.0 == word).map_or(word, |string| string.1);
    let lines = assembly.lines().skip_while(|line| !line.contains("= OpExtInst ") && !line.contains("= OpFunction "));
    lines.map(|line| line.split_whitespace().map(spell).collect::<Vec<_>>().join(" ") + "\n").collect()
}

/// Each module that comes of pointing one reference in a field or a list at another node, every so often.
fn corruptions(text: &str, stride: usize) -> impl Iterator<Item = String> {
    let numbers: Vec<&str> =
        text.lines().filter_map(|line| line.strip_prefix('!')?.split_once(" = ")).map(|it| it.0).collect();
    let numbers: Vec<&str> = numbers.into_iter().filter(|number| number.parse::<u32>().is_ok()).collect();
    let references = text.match_indices('!').filter_map(move |(at, _)| {
        let digits = text[at + 1..].bytes().take_while(u8::is_ascii_digit).count();
        (digits > 0 && !text[..at].ends_with('\n')).then_some((at + 1, at + 1 + digits))
    });
    let changes = references.flat_map(move |span| numbers.clone().into_iter().map(move |number| (span, number)));
    changes.step_by(stride).map(|((start, end), number)| [&text[..start], number, &text[end..]].concat())
}

#[test]
fn lines_scopes_variables_and_types_are_described_in_each_set() {
    for (set_name, set) in SETS {
        for (name, text) in [("kernel", KERNEL), ("types", TYPES), ("fortran", FORTRAN)] {
            insta::assert_snapshot!(format!("{name}_{set_name}"), listing(text, &options(set)));
        }
    }
}

#[test]
fn a_value_that_cannot_be_named_is_undefined() {
    insta::assert_snapshot!("values", listing(VALUES, &Options::default()));
}

#[test]
fn extra_operations_are_kept_when_they_are_allowed() {
    let with_extras = listing(VALUES, &Options::default().with_extra_diexpressions(true));
    assert!(with_extras.contains("DebugOperation Consts 4294967294\n") && with_extras.contains("DebugOperation Mul\n"));
}

#[test]
fn a_module_is_described_where_its_extension_is_allowed() {
    let options = options(OpenCl100).with_extensions("+SPV_INTEL_debug_module".parse().unwrap());
    assert_eq!(listing(FORTRAN, &options).matches("DebugModuleINTEL").count(), 1);
    assert_eq!(Vec::from_iter(translated(FORTRAN, &options).extensions()), ["SPV_INTEL_debug_module"]);
}

#[test]
fn auxiliary_data_follows_the_functions() {
    insta::assert_snapshot!("aux_data", listing(AUX_DATA, &Options::default().with_auxdata(true)));
    assert!(!translated(AUX_DATA, &Options::default()).disassemble().contains("OpExt"));
}

#[test]
fn records_without_a_compile_unit_leave_no_trace() {
    let text = VALUES.replace("!llvm.dbg.cu = !{!0}", "");
    assert!(!translated(&text, &Options::default()).disassemble().contains("OpExtInst"));
}

#[test]
fn a_long_source_text_is_continued() {
    let text = FORTRAN.replace("end\\0A", &"! A comment.\\0A".repeat(25_000));
    let count = |set| translated(&text, &options(set)).disassemble().matches("! A comment.").count();
    assert_eq!((count(NonSemanticShader100), count(OpenCl100)), (24_999, 0), "one comment is cut in two");
}

#[test]
fn a_long_cycle_of_types_needs_no_stack() {
    const COUNT: usize = 10_000;
    let mut text = String::from(
        "target triple = \"spir64\"\n!llvm.dbg.cu = !{!0}\n!1 = !DIFile(filename: \"a.c\", directory: \"\")\n\
         !0 = distinct !DICompileUnit(language: DW_LANG_C, file: !1, retainedTypes: !{!2})\n",
    );
    for number in 0..COUNT {
        let next = format!("!DIDerivedType(tag: DW_TAG_pointer_type, baseType: !{})", (number + 1) % COUNT + 2);
        let member = format!("!DIDerivedType(tag: DW_TAG_member, baseType: {next})");
        writeln!(text, "!{} = !DICompositeType(tag: DW_TAG_structure_type, elements: !{{{member}}})", number + 2)
            .unwrap();
    }
    let count = |set| translated(&text, &options(set)).disassemble().matches("DebugTypeComposite").count();
    assert_eq!((count(OpenCl100), count(NonSemanticShader100)), (COUNT, COUNT + 1));
}

/// The verifier only warns of most of these faults, so they reach translation.
#[test]
fn malformed_debug_information_never_stops_a_translation() {
    let texts = [KERNEL, TYPES, FORTRAN].into_iter().flat_map(|text| corruptions(text, 11));
    for (text, (_, set)) in texts.zip(SETS.into_iter().cycle()) {
        let module = irtool_parser::parse(&text).unwrap();
        let result = translate(&module, &options(set));
        assert!(result.is_ok_and(|module| module.encode().is_ok()), "{text}");
    }
}

#[test]
#[ignore = "needs spirv-val"]
fn the_sets_of_version_100_are_valid_even_from_malformed_input() {
    let without_bases = TYPES.replace("DW_TAG_inheritance", "DW_TAG_member");
    let sound = [KERNEL, TYPES, &without_bases, FORTRAN, VALUES, AUX_DATA];
    let texts = sound.map(String::from).into_iter().chain(sound.into_iter().flat_map(|text| corruptions(text, 13)));
    for text in texts {
        for set in [OpenCl100, NonSemanticShader100] {
            let module = translated(&text, &options(set).with_auxdata(true));
            // The validator reads this instruction of the shader set as if it were that of the OpenCL set.
            let misreads =
                |complaint: &str| set == NonSemanticShader100 && complaint.contains("DebugTypeInheritance: ");
            let complaint = validate(&module).err().filter(|complaint| !misreads(complaint));
            assert_eq!(complaint, None, "{set:?}:\n{text}");
        }
    }
}
