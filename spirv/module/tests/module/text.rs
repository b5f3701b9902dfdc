//! The disassembler and the assembler, with each other and with SPIRV-Tools.

use std::io::Write;
use std::process::{Command, Stdio};

use irtool_spirv::grammar::{Entry, Table};
use irtool_spirv::*;
use proptest::prelude::*;

use crate::arbitrary::{config, modules};

/// The instructions' words, with ids numbered in order of first appearance.
fn renumbered(module: &Module) -> Vec<Vec<u32>> {
    let mut numbers = std::collections::HashMap::new();
    let renumber = |instruction: Instruction<'_>| {
        let mut words = instruction.words().to_vec();
        for operand in instruction.operands(module).map(Result::unwrap) {
            if let Some(id) = operand.id() {
                let next = numbers.len() as u32;
                words[operand.range().start] = *numbers.entry(id).or_insert(next);
            }
        }
        words
    };
    module.instructions().map(renumber).collect()
}

fn run(tool: &str, args: &[&str], input: &[u8]) -> Vec<u8> {
    let mut child = Command::new(tool).args(args).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().expect(tool);
    child.stdin.take().unwrap().write_all(input).unwrap();
    let output = child.wait_with_output().unwrap();
    assert!(output.status.success(), "{tool} refused:\n{}", String::from_utf8_lossy(input));
    output.stdout
}

fn is_khronos(table: &'static Table, entry: &'static Entry) -> bool {
    // SPIRV-Tools 2026.4 cannot print, or cannot read back, operands of these kinds or the instructions that have them.
    let unprintable = ["InitializationModeQualifier", "CooperativeMatrixReduce", "TensorAddressingOperands"];
    let is_printable = entry.operands().iter().all(|spec| !unprintable.contains(&spec.kind().table().name()));
    // Khronos's grammar lacks the parameters of these.
    let corrected =
        ["DependencyArrayALTERA", "LoopCountALTERA", "FuseLoopsInFunctionALTERA", "SingleElementVectorINTEL"];
    let is_printable = is_printable && !corrected.contains(&entry.name());
    !entry.is_supplementary() && entry.last_version().is_none() && is_printable && !table.name().ends_with(".200")
}

proptest! {
    #![proptest_config(config(200))]

    #[test]
    fn text_with_raw_ids_gives_the_same_words(module in modules(|_, _| true)) {
        prop_assert_eq!(Module::assemble(module.disassemble_raw_ids())?.encode()?, module.encode()?);
    }

    #[test]
    fn text_with_names_gives_the_same_module(module in modules(|_, _| true)) {
        let text = module.disassemble();
        prop_assert!(!text.contains("OpUnknown("));
        prop_assert_eq!(renumbered(&Module::assemble(text)?), renumbered(&module));
    }

    #[test]
    fn damaged_text_is_read_or_refused(module in modules(|_, _| true), changes: [(prop::sample::Index, u8); 2]) {
        let mut text = module.disassemble().into_bytes();
        for (at, byte) in changes {
            *at.get_mut(&mut text) = byte;
        }
        if let Err(error) = Module::assemble(&text) {
            prop_assert!(error.span().end <= text.len());
        }
    }

    #[test]
    #[ignore = "needs spirv-as and spirv-dis"]
    fn spirv_tools_reads_and_writes_the_same_text(mut module in modules(is_khronos)) {
        module.set_version(Version::LATEST);
        let theirs = run("spirv-as", &["-", "-o", "-"], module.disassemble().as_bytes());
        prop_assert_eq!(renumbered(&Module::from_bytes(&theirs)?), renumbered(&module));
        let ours = Module::assemble(run("spirv-dis", &["-"], &module.to_bytes()?))?;
        prop_assert_eq!(renumbered(&ours), renumbered(&module));
    }
}

#[test]
fn friendly_names() {
    let text = r#"; Version: 1.2
        OpCapability Kernel
        %set = OpExtInstImport "OpenCL.std"
        OpMemoryModel Physical64 OpenCL
        OpName %x "x.addr" OpName %y "x_addr" OpName %z "7" ; several on a line
        OpDecorate %id BuiltIn GlobalInvocationId
        OpDecorate %id LinkageAttributes "a \"b\" \\" Import
        %i = OpTypeInt 32 1 %f = OpTypeFloat 32 %v = OpTypeVector %i 3
        %p = OpTypePointer Input %v
        %c = OpConstant %i -2 %h = OpConstant %f 0.5
        %a = OpTypeArray %f %c %t = OpTypeFunction %f
        %id = OpVariable %p Input
        %main = OpFunction %f Inline|Pure %t
        %entry = OpLabel
        %x = OpLoad %v %id Volatile|Aligned 16
        %y = OpExtInst %f %set sqrt %h
        %z = OpFAdd %f %y %y
        OpReturnValue %z
        OpFunctionEnd"#;
    insta::assert_snapshot!(Module::assemble(text).unwrap().disassemble());
}

#[test]
fn numbers() {
    let cases: &[(&str, &str, &[u32], &str)] = &[
        ("Int 8 1", "0x80", &[0xFFFF_FF80], "-128"),
        ("Int 32 0", "010", &[8], "8"),
        ("Int 64 1", "-9223372036854775808", &[0, 0x8000_0000], "-9223372036854775808"),
        ("Int 96 0", "0x100000002", &[2, 1, 0], "!0x2 !0x1 !0x0"),
        ("Int 8 0", "!0xffff", &[0xFFFF], "!0xffff"),
        ("Float 32", "-0.0", &[0x8000_0000], "-0"),
        ("Float 32", "1e-45", &[1], "0x1p-149"),
        ("Float 32", "0x1p+128", &[0x7F80_0000], "0x1p+128"),
        ("Float 32", "-0x1.8p128", &[0xFFC0_0000], "-0x1.8p+128"),
        ("Float 64", "0.1", &[0x9999_999A, 0x3FB9_9999], "0.1"),
        ("Float 16", "1.5", &[0x3E00], "0x1.8p+0"),
        ("Float 16 BFloat16KHR", "42", &[0x4228], "0x1.5p+5"),
        ("Float 8 Float8E4M3EXT", "448", &[0x7E], "0x1.cp+8"),
        ("Float 4 Float4E2M1EXT", "0.5", &[1], "0x1p-1"),
    ];
    for &(ty, written, words, printed) in cases {
        let module = Module::assemble(format!("%1 = OpType{ty} %2 = OpConstant %1 {written}")).unwrap();
        assert_eq!(module.instructions().last().unwrap().inputs(), words, "{written}");
        assert!(module.disassemble_raw_ids().ends_with(&format!("%1 {printed}\n")), "{written}");
    }
    let bad = [("Int 8 1", "128"), ("Int 8 1", "-129"), ("Int 8 0", "256"), ("Int 32 0", "-1"), ("Int 32 0", "1.0")];
    let bad_floats = [("Float 16", "65536"), ("Float 32", "1e39"), ("Float 32", "nan"), ("Float 64", "0x1p1025")];
    for (ty, written) in bad.into_iter().chain(bad_floats) {
        let error = Module::assemble(format!("%1 = OpType{ty} %2 = OpConstant %1 {written}")).unwrap_err();
        assert!(error.message().ends_with(&format!("bits, found `{written}`")), "{error}");
    }
}

#[test]
fn what_the_grammar_lacks_survives() {
    let body = [3 << 16 | 5, 4, 0xFF, 2 << 16 | 19, 4, 3 << 16 | 60_000, 4, 9, 2 << 16 | 17, 99_999];
    let words = [&[0x0723_0203, 0x0001_0100, 0, 10, 0], &body[..]].concat();
    let text = Module::decode(&words).unwrap().disassemble();
    assert!(text.contains("OpName %4 !0xff\n") && text.contains("OpUnknown(60000, 3) 4 9\n"), "{text}");
    assert_eq!(Module::assemble(text).unwrap().encode().unwrap(), words);
}

#[test]
fn errors_have_their_place() {
    let long = format!("%s = OpTypeStruct{}", " %t".repeat(MAX_WORDS));
    let cases = [
        ("OpNop\n  OpFoo", "2:3: expected an opcode, found `OpFoo`"),
        ("OpCapability Kernal", "1:14: expected a name of the kind Capability, found `Kernal`"),
        ("%a = OpTypeInt 32\nOpNop", "1:6: OpTypeInt lacks an operand: LiteralInteger"),
        ("%a = OpTypeVoid 1", "1:17: expected the next instruction, found `1`"),
        ("OpTypeVoid", "1:1: OpTypeVoid needs a result id"),
        ("%a = OpNop", "1:6: OpNop has no result id"),
        ("%a = OpTypeVoid\n%a = OpTypeBool", "2:1: this id is defined already"),
        ("OpName %a \"b", "1:11: expected a closed string without a zero byte, found `\"b`"),
        ("%a = OpConstant %t 1", "1:20: the type of this number is not an earlier integer or float type"),
        ("OpNop\n%f = OpFunction %t None %u", "2:1: this function has no OpFunctionEnd"),
        (&long, "1:6: this instruction has 65537 words, and must have at most 65535"),
    ];
    for (text, message) in cases {
        assert_eq!(Module::assemble(text).unwrap_err().to_string(), message);
    }
}

#[test]
fn an_error_has_its_place_and_its_message() {
    let error = Module::assemble("OpNop\n  OpNope\n").unwrap_err();
    assert_eq!((error.span(), error.line(), error.column()), (8..14, 2, 3));
    assert_eq!(error.message(), "expected an opcode, found `OpNope`");
}

#[test]
fn lines_may_end_in_any_way() {
    for end in ["\n", "\r\n", "\r"] {
        let module = Module::assemble(format!("\u{feff}; SPIR-V{end}; Version: 1.2{end}OpCapability Kernel")).unwrap();
        let text = module.disassemble();
        assert!(text.contains("; Version: 1.2\n") && text.ends_with("OpCapability Kernel\n"), "{text}");
    }
}
