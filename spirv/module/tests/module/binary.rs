//! The decoder: round trips, damaged modules, and agreement with rspirv.

use irtool_spirv::grammar::{Entry, Table};
use irtool_spirv::*;
use proptest::prelude::*;
use rspirv::binary::{Assemble, Consumer, ParseAction};

use crate::arbitrary::{config, modules};
use crate::support::{function, kernel};

/// What rspirv's parser makes of each instruction: its result, its number of operands, and its words.
#[derive(Default)]
struct Seen(Vec<(Option<u32>, usize, Vec<u32>)>);

impl Consumer for Seen {
    fn initialize(&mut self) -> ParseAction {
        ParseAction::Continue
    }

    fn finalize(&mut self) -> ParseAction {
        ParseAction::Continue
    }

    fn consume_header(&mut self, _: rspirv::dr::ModuleHeader) -> ParseAction {
        ParseAction::Continue
    }

    fn consume_instruction(&mut self, instruction: rspirv::dr::Instruction) -> ParseAction {
        let outputs = instruction.result_type.iter().chain(&instruction.result_id).count();
        self.0.push((instruction.result_id, outputs + instruction.operands.len(), instruction.assemble()));
        ParseAction::Continue
    }
}

/// rspirv's grammar is older, and it reads no extended set's operands.
fn is_old_core(table: &'static Table, entry: &'static Entry) -> bool {
    let is_core = entry.version().is_some() && entry.extensions().is_empty() && entry.value() < 4096;
    let is_newer = table.name() == "SourceLanguage" && entry.value() > 5 || table.name().starts_with("ImageChannel");
    is_core
        && !is_newer
        && entry.name() != "SpecConstantOp"
        && (table.name() == "GLSL.std.450" || !table.name().contains('.'))
        && table.name() != "DebugInfo"
}

proptest! {
    #![proptest_config(config(200))]

    #[test]
    fn decoding_keeps_every_word_in_either_byte_order(module in modules(|_, _| true)) {
        let words = module.encode()?;
        prop_assert_eq!(&Module::from_bytes(&module.to_bytes()?)?.encode()?, &words);
        let big_endian = Vec::from_iter(words.iter().flat_map(|word| word.to_be_bytes()));
        prop_assert_eq!(&Module::from_bytes(&big_endian)?.encode()?, &words);
    }

    #[test]
    fn damage_is_an_error_or_is_kept(module in modules(|_, _| true), changes: [(prop::sample::Index, u8); 3]) {
        let mut words = module.encode()?;
        for (at, bit) in changes {
            *at.get_mut(&mut words) ^= 1 << (bit % 20);
        }
        match Module::decode(&words) {
            Err(error) => prop_assert!(error.offset() < words.len()),
            Ok(mut module) => {
                prop_assert_eq!(&module.encode()?, &words);
                prop_assert!(module.disassemble().lines().count() >= module.instructions().count());
                let _ = module.infer(&Target::any());
                module.complete_interfaces();
                module.spread_no_contraction(Id::new(module.bound() - 1));
            }
        }
    }

    #[test]
    fn rspirv_reads_the_same_instructions(module in modules(is_old_core)) {
        let mut seen = Seen::default();
        rspirv::binary::parse_words(module.encode()?, &mut seen)?;
        let ours = module.instructions().map(|each| {
            (each.result().map(Id::get), each.operands(&module).map(Result::unwrap).count(), each.words().to_vec())
        });
        prop_assert_eq!(seen.0.len(), module.instructions().count());
        for (ours, theirs) in ours.zip(seen.0) {
            prop_assert_eq!(ours, theirs);
        }
    }
}

fn with_header(body: &[u32]) -> Vec<u32> {
    [&[0x0723_0203, 0x0001_0300, 7, 10, 0], body].concat()
}

#[test]
fn unknown_and_misplaced_instructions_are_kept() {
    let words = with_header(&[2 << 16 | 19, 1, 3 << 16 | 60_000, 8, 9, 2 << 16 | 17, 99_999, 2 << 16 | 19, 2]);
    let module = Module::decode(&words).unwrap();
    assert_eq!(module.encode().unwrap(), words);
    assert_eq!((module.version(), module.generator()), (Version::V1_3, 7));
}

#[test]
fn damage_is_reported_with_its_offset() {
    let cases = [
        (vec![], "word 0: the module ends inside its header"),
        (vec![1, 2, 3, 4, 5], "word 0: 0x00000001 is not SPIR-V's magic number"),
        (vec![0x0723_0203, 0x0001_0000, 0, u32::MAX, 0], "word 3: the id bound 4294967295 is zero or too high"),
        (with_header(&[1 << 16, 19]), "word 6: OpTypeVoid has a word count of zero"),
        (with_header(&[4 << 16 | 21, 1]), "word 5: the module ends inside OpTypeInt"),
        (with_header(&[2 << 16 | 21, 1]), "word 5: OpTypeInt has too few words"),
        (with_header(&[2 << 16 | 19, 10]), "word 5: the result of OpTypeVoid is zero or not below the bound"),
        (with_header(&[5 << 16 | 54, 1, 2, 0, 3]), "word 5: this function has no OpFunctionEnd"),
        (
            with_header(&[2 << 16 | 10, 0x6161_6161]),
            "word 5: OpExtension is malformed: an operand of the kind LiteralString is missing or cut short",
        ),
    ];
    for (words, message) in cases {
        assert_eq!(Module::decode(&words).unwrap_err().to_string(), message);
    }
    let bytes = kernel().to_bytes().unwrap();
    assert_eq!(Module::from_bytes(&bytes[..bytes.len() - 1]).unwrap_err().kind(), DecodeErrorKind::PartialWord);
}

#[test]
fn a_decoded_module_can_be_built_on() {
    let mut m = kernel();
    let int = m.type_int(32, 0);
    function(&mut m, |_| ());
    let mut m = Module::decode(&m.encode().unwrap()).unwrap();
    let bound = m.bound();
    assert_eq!(m.type_int(32, 0), int);
    assert_eq!(m.type_bool().get(), bound);
}
