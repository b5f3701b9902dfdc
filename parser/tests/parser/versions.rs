//! The oldest LLVM that could have written a module, and the rules that follow from it.

use irtool_ir::LlvmVersion;
use irtool_parser::parse;

use crate::files::pipe;
use crate::refusal;

/// For each release, something that it brought.
const SIGNS: &[(u32, &str)] = &[
    (7, "define i8 @sign(i8* %p) { %v = load i8, i8* %p ret i8 %v }"),
    (10, "define void @sign() { freeze i8 1 ret void }"),
    (14, "declare void @sign() disable_sanitizer_instrumentation"),
    (15, "declare void @sign(ptr)"),
    (16, "declare void @sign() memory(read)"),
    (16, "declare void @sign(target(\"spirv.Event\"))"),
    (17, "declare void @sign(float nofpclass(nan))"),
    (18, "@sign = global <2 x i8> splat (i8 1)"),
    (18, "define void @sign() { or disjoint i8 1, 2 ret void }"),
    (19, "declare i8 @llvm.scmp.i8.i8(i8, i8)"),
    (19, "declare preserve_nonecc void @sign()"),
    (20, "define void @sign() { icmp samesign eq i8 1, 2 ret void }"),
    (21, "declare void @sign(ptr captures(none))"),
    (21, "declare void @sign() memory(errnomem: write)"),
    (22, "!sign = !{!99} !99 = !DIBasicType(dataSize: 3)"),
    (22, "declare void @llvm.lifetime.start.p0(ptr)"),
    (23, "@sign = global b8 0"),
    (23, "@sign = global float +inf"),
];

/// Each module that LLVM took until it added a rule, with the release that did.
fn dated_rules() -> impl Iterator<Item = (u32, &'static str)> {
    let rows = include_str!("dated-rules.txt").lines().map(|row| row.split_once(' ').unwrap());
    rows.map(|(number, text)| (number.parse().unwrap(), text))
}

#[test]
fn the_newest_thing_in_a_module_dates_it() {
    for &(number, text) in SIGNS {
        assert_eq!(parse(text).unwrap().oldest_llvm().number(), number, "{text}");
    }
}

#[test]
fn a_new_intrinsic_does_not_date_a_module_with_typed_pointers() {
    let module = parse("declare float @llvm.tan.f32(float) @g = global i8* null").unwrap();
    assert_eq!(module.oldest_llvm(), LlvmVersion::OLDEST);
}

#[test]
fn a_rule_holds_for_just_the_modules_that_cannot_be_older() {
    for (since, text) in dated_rules() {
        let module = parse(text).unwrap();
        let verdict = |number| module.verify_as(LlvmVersion::new(number).unwrap()).is_ok();
        assert!(module.verify().is_ok() && verdict(since - 1) && !verdict(since), "{text}");
        for &(number, sign) in SIGNS {
            let both = format!("{text}\n{sign}");
            if number < since {
                assert!(parse(&both).unwrap().verify().is_ok(), "{both}");
            } else {
                assert!(refusal(&both).contains(&format!("since LLVM {since}")), "{both}");
            }
        }
    }
}

#[test]
fn an_edit_brings_no_newer_rules() {
    let mut module = parse("declare void @f(ptr) vscale_range(3)").unwrap();
    let ty = module.context().vector_type(irtool_ir::Type::I8, 2);
    let (ones, id) = (module.context().const_int(ty, 1), module.add_variable("ones", ty, 0));
    module[id].set_initializer(Some(ones));
    assert_eq!(module.oldest_llvm().number(), 18);
    assert!(module.verify().is_ok());
}

#[test]
#[ignore = "needs llvm-as-15, llvm-as-19 and llvm-as-22"]
fn llvm_takes_each_module_until_its_rule() {
    for (since, text) in dated_rules() {
        let has_all = |&number: &u32| parse(text).unwrap().oldest_llvm().number() <= number;
        for number in [15, 19, 22].into_iter().filter(has_all) {
            assert_eq!(
                pipe(&format!("llvm-as-{number}"), text.as_bytes()).is_some(),
                number < since,
                "{number}: {text}"
            );
        }
    }
}
