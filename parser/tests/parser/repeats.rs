//! A line that is written like an earlier one is read from a template, which must change nothing.

use irtool_parser::parse;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::{Config, RngSeed};

use crate::files::files;
use crate::{refusal, reprint};

/// A function whose body has these lines, with enough text after it for the last of them to be looked up.
fn function(lines: &str) -> String {
    let rest = "declare void @g()\n@v = global i8 0\n!0 = !{}\n!1 = !{!0}\n%0 = type {i8}\n%1 = type {i64}\n";
    format!("define void @f(i32 %i, i64 %l, ptr %p) {{\n{lines}\n  ret void\n}}\n{rest}")
}

/// The module and the verdict, or the error. A line that ends in a space is never a template.
fn outcomes(text: &str) -> [String; 2] {
    ["\r\n", " \n"].map(|end| match parse(text.replace('\n', end)) {
        Ok(module) => format!("{module}{:?}", module.verify()),
        Err(error) => format!("{error:?}"),
    })
}

#[test]
fn each_repeat_has_its_own_names_and_nodes() {
    let lines = "  %a = load i8, ptr %p, !x !0\n  %b = load i8, ptr @v, !x !0\n  %\"c d\" = load i8, ptr %p, !x !1\n  \
                 %1 = load i8, ptr %p, !x !1\n  %2 = alloca %0\n  %3 = alloca %1\n  %4 = load i8, ptr %3, !x !0";
    assert!(reprint(function(lines)).contains(lines));
}

#[test]
fn a_node_that_is_written_in_place_is_new_each_time() {
    let printed = reprint(function("  call void @g(), !x !{!1}\n  call void @g(), !x !{!1}"));
    assert!(printed.contains("!x !0\n  call void @g(), !x !3\n"), "{printed}");
}

#[test]
fn a_later_attachment_overrides_however_it_is_spaced() {
    let printed = reprint(function("  call void @g(), !x !0, !x ! 0\n  call void @g(), !x !1, !x ! 0"));
    assert!(printed.contains("call void @g(), !x !0\n  call void @g(), !x !0\n"), "{printed}");
}

#[test]
fn a_repeat_may_go_on_in_the_next_line() {
    let printed = reprint(function("  %a = load i8, ptr %p\n  %b = load i8, ptr %p\n  , align 8"));
    assert!(printed.contains("%a = load i8, ptr %p\n  %b = load i8, ptr %p, align 8\n"), "{printed}");
}

#[test]
fn a_repeat_is_checked_like_the_first() {
    let second = |line: &str| refusal(function(&format!("  %a = add i32 %i, 1, !x !0\n  {line}")));
    assert_eq!(second("%b = add i32 %l, 1, !x !0"), "3:16: expected a value of type `i32`, found `%l` of type `i64`");
    assert_eq!(second("%a = add i32 %i, 1, !x !0"), "3:3: redefinition of value `%a`");
    assert_eq!(second("%b = add i32 %j, 1, !x !0"), "3:16: use of undefined value `%j`");
    assert_eq!(second("%b = add i32 %i, 1, !x !9"), "3:26: use of undefined metadata `!9`");
}

/// Each valid file with a second copy of every function.
fn doubled() -> impl Strategy<Value = String> {
    let double = |text: String| {
        let definitions = text.split("\n\n; Function").flat_map(|part| part.split_inclusive("\n}\n"));
        let copies =
            definitions.filter_map(|part| Some(&part[part.rfind("\ndefine ")?..])).filter(|d| d.ends_with("}\n"));
        let renamed = copies.enumerate().filter_map(|(number, definition)| {
            let (head, rest) = definition.split_once(" @")?;
            Some(format!("{head} @copy{number}{}", &rest[rest.find('(')?..]))
        });
        renamed.collect::<String>() + &text
    };
    let texts = files("valid").into_iter().map(|(_, text)| double(reprint(text)));
    select(
        texts
            .filter(|text| text.contains("@copy1") && !text.contains("\n^") && parse(text).is_ok())
            .collect::<Vec<_>>(),
    )
}

proptest! {
    #![proptest_config(Config { cases: 300, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Config::default() })]

    #[test]
    fn templates_change_nothing_whatever_name_is_changed(text in doubled(), to: Index, from: Index) {
        let mut pieces: Vec<_> = text.split_inclusive([' ', ',', '(', ')', '\n']).map(str::to_owned).collect();
        let names: Vec<_> = (0..pieces.len()).filter(|&at| pieces[at].starts_with(['%', '@', '!']) && !pieces[at].contains('"')).collect();
        let (name, target) = (pieces[*from.get(&names)].clone(), &mut pieces[*to.get(&names)]);
        target.replace_range(..target.len() - 1, &name[..name.len() - 1]);
        let [with, without] = outcomes(&pieces.concat());
        prop_assert_eq!(with, without);
    }
}
