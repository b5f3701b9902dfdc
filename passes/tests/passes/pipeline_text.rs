//! The text of pipelines.

use irtool_passes::Registry;
use proptest::prelude::*;

use crate::support::seeded;

#[test]
fn pipelines_are_read_in_opts_style() {
    for (text, passes) in [
        ("mem2reg,repeat<2>(simplifycfg,dce)", "mem2reg,repeat<2>(simplifycfg,dce)"),
        (" module( inline<threshold = 5;> , function(dce) ) ", "inline,dce"),
        ("", ""),
    ] {
        assert_eq!(Registry::new().parse(text).unwrap().to_string(), passes);
    }
}

#[test]
fn errors_say_what_is_wrong_and_where() {
    let deep = "repeat<1>(".repeat(10_000);
    let texts = [
        "dce,mem2rg",
        "vectorize",
        "dce,",
        "dce dce",
        "repeat<2>(dce",
        "dce)",
        "repeat(dce)",
        "dce(dce)",
        "dce<x>",
        "inline<size=1>",
        "inline<threshold>",
        "inline<threshold=-1>",
        "inline<",
        "dce;é",
        &deep,
    ];
    let line = |text: &&str| {
        let error = Registry::new().parse(text).unwrap_err();
        format!("{text:22.22} {:?} {error}\n", error.span().unwrap())
    };
    insta::assert_snapshot!(texts.iter().map(line).collect::<String>());
}

#[test]
fn a_flag_can_be_negated() {
    let mut registry = Registry::empty();
    registry.add("flags", "", |params| {
        assert_eq!(["a", "b", "c"].map(|name| params.flag(name)), [Some(true), Some(false), None]);
        Ok(irtool_passes::Dce)
    });
    assert_eq!(registry.parse("flags<a;b;no-b>").unwrap().pass_names(), ["dce"]);
}

proptest! {
    #![proptest_config(seeded(500))]

    #[test]
    fn any_text_gives_a_pipeline_or_a_place_in_it(text in "(dce|repeat|inline|[<>(),;= 2é]){0,12}") {
        let registry = Registry::new();
        match registry.parse(&text) {
            Ok(pipeline) => prop_assert_eq!(registry.parse(&pipeline.to_string()).unwrap().to_string(), pipeline.to_string()),
            Err(error) => prop_assert!(text.get(error.span().unwrap()).is_some()),
        }
    }
}
