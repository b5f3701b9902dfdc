//! Seeded round trips of printing and parsing.

use irtool_ir::{ApInt, Const, ConstKind, Context, FloatKind, Module};
use irtool_parser::parse;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::{Config, RngSeed};

use crate::files::files;
use crate::reprint;

/// A constant, apart from any module.
#[derive(Clone, Debug, PartialEq)]
enum Datum {
    Int(ApInt),
    Float(FloatKind, u128),
    Bytes(Vec<u8>),
    Struct(Vec<Datum>, bool),
}

impl Datum {
    fn build(&self, ctx: &Context) -> Const {
        match self {
            Self::Int(value) => ctx.const_ap_int(value.clone()),
            &Self::Float(kind, bits) => ctx.constant(kind.ty(), ConstKind::Float(bits)),
            Self::Bytes(bytes) => ctx.const_bytes(bytes),
            Self::Struct(fields, packed) => {
                let fields: Vec<_> = fields.iter().map(|field| field.build(ctx)).collect();
                let types: Vec<_> = fields.iter().map(|field| field.ty(ctx)).collect();
                ctx.const_aggregate(ctx.struct_type(&types, *packed), &fields)
            }
        }
    }
}

fn datum() -> impl Strategy<Value = Datum> {
    let bytes = || prop::collection::vec(any::<u8>(), 1..40);
    let leaf = prop_oneof![
        (1..300u32, bytes()).prop_map(|(width, bytes)| Datum::Int(ApInt::from_le_bytes(width, &bytes))),
        (select(FloatKind::ALL), any::<u128>())
            .prop_map(|(kind, bits)| Datum::Float(kind, bits >> (128 - kind.bits()))),
        bytes().prop_map(Datum::Bytes),
    ];
    leaf.prop_recursive(3, 12, 4, |field| {
        (prop::collection::vec(field, 1..4), any::<bool>()).prop_map(|(fields, packed)| Datum::Struct(fields, packed))
    })
}

fn valid_text() -> impl Strategy<Value = String> {
    select(files("valid").into_iter().map(|(_, text)| reprint(text)).collect::<Vec<_>>())
}

const GAPS: &[&str] = &[" ", "\n", " /*\n}\n*/ ", " ; \"\n"];

/// The text with each space or line end outside its strings replaced by the next of `gaps`.
fn respace(text: &str, gaps: &[&str]) -> String {
    let (mut respaced, mut gaps, mut in_string) = (String::new(), gaps.iter().cycle(), false);
    for c in text.chars() {
        in_string ^= c == '"';
        if c.is_whitespace() && !in_string { respaced.push_str(gaps.next().unwrap()) } else { respaced.push(c) }
    }
    respaced
}

proptest! {
    #![proptest_config(Config { cases: 96, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Config::default() })]

    #[test]
    fn names_and_constants_come_back_bit_for_bit(name in prop::collection::vec(1..=255u8, 1..8), datum in datum()) {
        let mut module = Module::new();
        let value = datum.build(module.context());
        let id = module.add_variable(&name, value.ty(module.context()), 0);
        module[id].set_initializer(Some(value));
        let again = parse(module.to_string()).unwrap();
        let id = again.find_global(&name).unwrap();
        prop_assert_eq!(again[id].initializer(), Some(datum.build(again.context())));
    }

    #[test]
    fn spacing_changes_nothing(text in valid_text(), gaps in prop::collection::vec(select(GAPS), 50)) {
        // Summary entries keep their spacing, and a comment runs to the end of its line.
        let lines = text.lines().filter(|line| !line.starts_with('^')).filter_map(|line| line.split("; ").next());
        let plain = lines.collect::<Vec<_>>().join("\n");
        prop_assert_eq!(reprint(respace(&plain, &gaps)), reprint(&plain));
    }

    #[test]
    fn what_parses_after_an_edit_prints_and_parses_to_the_same(text in valid_text(), to: Index, from: Index) {
        let mut words: Vec<_> = text.split(' ').collect();
        let position = to.index(words.len());
        words[position] = words[from.index(words.len())];
        if let Ok(module) = parse(words.join(" ")) {
            let again = parse(module.to_string()).unwrap();
            prop_assert_eq!(again.to_string(), module.to_string());
            prop_assert_eq!(again.verify().is_ok(), module.verify().is_ok());
        }
    }
}
