//! Linkage, comdats, aliases and appending variables.

use irtool_link::{Link, LinkErrorKind};

use crate::support::{assert_has, link, module, refusal};

#[test]
fn the_stronger_definition_wins_in_either_order() {
    let ladder = ["extern_weak global i8", "external global i8", "available_externally global i8 1"];
    let ladder =
        [&ladder[..], &["linkonce global i8 2", "weak global i8 3", "common global i8 0", "global i8 4"]].concat();
    for (index, weak) in ladder.iter().enumerate() {
        for strong in &ladder[index + 1..] {
            let [weak, strong] = [weak, strong].map(|rest| format!("@x = {rest}"));
            assert_eq!(link(&[&weak, &strong]), [&*strong]);
            assert_eq!(link(&[&strong, &weak]), [&*strong]);
        }
    }
}

#[test]
fn every_global_of_a_name_has_a_say_in_its_header() {
    let lines = link(&["@x = common unnamed_addr global i8 0, align 16", "@x = common hidden global i64 0, align 8"]);
    assert_eq!(lines, ["@x = common hidden global i64 0, align 16"]);
    assert_eq!(link(&["@x = external constant i8", "@x = external global i8"]), ["@x = external global i8"]);
}

#[test]
fn a_clash_names_both_places_and_leaves_the_module() {
    let texts = ["@a = global i8 0\n@x = global i8 1", "\n\n@x = global i8 2"];
    let error = refusal(&texts);
    assert_eq!(
        (error.kind(), &*error.to_string()),
        (LinkErrorKind::DuplicateSymbol, "0.ll and 1.ll: `@x` is defined twice")
    );
    let places = [error.earlier().unwrap(), error.origin()].map(|origin| origin.place().pos().unwrap());
    assert_eq!([0, 1].map(|side| places[side].line_and_column(texts[side]).0), [2, 3]);

    let [mut first, second] = texts.map(|text| irtool_parser::parse(text).unwrap());
    assert!(first.link(second).is_err() && first.find_global("a").is_some());
}

#[test]
fn a_local_name_gives_way() {
    let lines = link(&["@x = internal global i8 1\n@p = global ptr @x", "@x = global i8 2\n@x.1 = global i8 3"]);
    assert_eq!(
        lines,
        ["@x.2 = internal global i8 1", "@p = global ptr @x.2", "@x = global i8 2", "@x.1 = global i8 3"]
    );
}

#[test]
fn a_discardable_definition_is_taken_if_any_module_needs_it() {
    let lines = link(&[
        "",
        "@x = linkonce global i8 1\n@y = linkonce global i8 2",
        "@x = external global i8\n@p = global ptr @x",
    ]);
    assert_eq!(lines, ["@x = linkonce global i8 1", "@p = global ptr @x"]);
}

#[test]
fn a_comdat_wins_or_loses_whole_with_its_constructors() {
    let text = |ty: &str, n: u8| {
        format!(
            "$c = comdat largest
            @c = weak global {ty} {n}, comdat
            @d = weak global i8 {n}, comdat($c)
            @llvm.global_ctors = appending global [1 x {{ i32, ptr, ptr }}] [{{ i32, ptr, ptr }} {{ i32 {n}, ptr @init, ptr @c }}]
            define internal void @init() comdat($c) {{ ret void }}"
        )
    };
    let lines = link(&[&text("i8", 1), &text("i64", 2), &text("i32", 3)]);
    assert_has(&lines, "@c = weak global i64 2");
    assert_has(&lines, "@d = weak global i8 2");
    assert_has(&lines, "[1 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 2, ptr @init, ptr @c }]");
    assert_eq!(lines.iter().filter(|line| line.starts_with("define")).count(), 1);
}

#[test]
fn comdats_are_held_to_their_kinds() {
    let text = |kind: &str, value: &str| format!("$c = comdat {kind}\n@c = global {value}, comdat");
    assert_has(&link(&[&text("exactmatch", "i8 1"), &text("exactmatch", "i8 1")]), "@c = global i8 1");
    for [a, b] in [
        [("exactmatch", "i8 1"), ("exactmatch", "i8 2")],
        [("samesize", "i8 1"), ("samesize", "i16 1")],
        [("any", "i8 1"), ("samesize", "i8 1")],
    ] {
        assert_eq!(refusal(&[&text(a.0, a.1), &text(b.0, b.1)]).kind(), LinkErrorKind::Comdat);
    }
}

#[test]
fn an_alias_keeps_a_target_that_has_lost_its_name() {
    let lines = link(&["@x = global i8 1", "@x = weak global i8 2\n@a = alias i8, ptr @x\n@p = global ptr @x"]);
    assert_eq!(
        lines,
        ["@x = global i8 1", "@x.1 = internal global i8 2", "@p = global ptr @x", "@a = alias i8, ptr @x.1"]
    );
}

#[test]
fn appending_variables_are_joined_in_order() {
    let first = "@l = appending global [2 x i8] c\"ab\"";
    let lines = link(&[first, "@l = appending global [1 x i8] zeroinitializer"]);
    assert_eq!(lines, ["@l = appending global [3 x i8] [i8 97, i8 98, i8 0]"]);
    for other in ["appending constant [1 x i8] [i8 1]", "appending global [1 x i16] [i16 1]", "global [1 x i8] [i8 1]"]
    {
        assert_eq!(refusal(&[first, &format!("@l = {other}")]).kind(), LinkErrorKind::Appending);
    }
}

#[test]
fn a_position_says_which_file_it_is_in_however_often_it_is_linked() {
    let texts = ["define void @f() {\n  ret void\n}", "\ndefine void @g() {\n  unreachable\n}"];
    let mut twice = irtool_parser::parse("@x = global i8 0").unwrap();
    twice.link(module(&texts, &[])).unwrap();
    for (index, (name, word)) in [("f", "ret"), ("g", "unreachable")].into_iter().enumerate() {
        let function = twice.find_function(name).unwrap();
        let (file, pos) = twice.source_map().locate(function.pos(function.insts().next().unwrap()).unwrap()).unwrap();
        assert_eq!((file.name(), pos.map(|pos| pos.offset())), (&*format!("{index}.ll"), texts[index].find(word)));
    }
}
