//! Every pass keeps the meaning of generated programs, alone and in any order.

use irtool_ir::Module;
use irtool_passes::{Inline, Pipeline};
use irtool_testkit::{Checker, Feature, GenerateOptions, Val, programs};
use proptest::prelude::*;

use crate::support::{parse, pipeline, seeded};

const PASSES: &[&str] = &["constant-fold", "dce", "globaldce", "inline", "mem2reg", "simplifycfg", "strip-debug"];

/// Checks the last of some passes, on what the earlier ones make of each program.
fn check(passes: &str) {
    let mut changed = false;
    let transform = |module: &mut Module| {
        let mut last = false;
        pipeline(passes).run_with(module, |event| {
            last = event.changed();
            Ok::<(), Box<dyn std::error::Error>>(())
        })?;
        changed |= last;
        Ok(())
    };
    Checker::default().check_seeds(0..24, &GenerateOptions::default(), transform).unwrap();
    assert!(changed, "no program gave the last of `{passes}` anything to do");
}

#[test]
fn mem2reg() {
    check("mem2reg");
}

#[test]
fn constant_fold() {
    check("mem2reg,constant-fold");
}

#[test]
fn simplifycfg() {
    check("mem2reg,constant-fold,dce,simplifycfg");
}

#[test]
fn dce() {
    check("mem2reg,dce");
}

#[test]
fn inline() {
    check("inline");
}

#[test]
fn globaldce() {
    check("mem2reg,dce,globaldce");
}

/// A function of any shape, irreducible too, whose blocks are nearly empty. The numbers choose what each block does.
fn tangle(blocks: &[[u8; 5]]) -> String {
    let block = |(index, &[work, kind, a, b, c]): (usize, &[u8; 5])| {
        let ahead = |choice: u8| format!("label %b{}", (index + 1 + usize::from(choice % 3)).min(blocks.len()));
        let (slot, a_way, b_way, c_way) = (["%x", "%y"][usize::from(work / 8 % 2)], ahead(a), ahead(b), ahead(c));
        let work = match work % 8 {
            0 | 1 => format!("store i32 {}, ptr {slot}", work / 16 % 3),
            2 => format!(
                "%l{index} = load i32, ptr %y  %m{index} = mul i32 %l{index}, 7  store i32 %m{index}, ptr {slot}"
            ),
            _ => String::new(),
        };
        let end = match kind % 8 {
            0..=2 => format!("br {a_way}"),
            3 | 4 => format!("br i1 {}, {a_way}, {b_way}", ["%p", "%q", "true"][usize::from(c % 3)]),
            5 => format!(
                "%s{index} = load i32, ptr {slot}  switch i32 %s{index}, {a_way} [i32 0, {b_way} i32 1, {c_way}]"
            ),
            // Every way back burns fuel.
            _ => format!(
                "%f{index} = load i32, ptr %fuel  %g{index} = sub i32 %f{index}, 1  store i32 %g{index}, ptr %fuel
                 %c{index} = icmp sgt i32 %g{index}, 0  br i1 %c{index}, label %b{}, {b_way}",
                usize::from(a) % (index + 1)
            ),
        };
        format!("b{index}: {work}\n{end}\n")
    };
    format!(
        "define i32 @f(i1 %p, i1 %q) {{
           %x = alloca i32  %y = alloca i32  %fuel = alloca i32
           store i32 1, ptr %x  store i32 5, ptr %y  store i32 6, ptr %fuel  br label %b0
         {}
         b{}: %rx = load i32, ptr %x  %ry = load i32, ptr %y  %high = shl i32 %rx, 16  %r = add i32 %high, %ry  ret i32 %r
         }}",
        blocks.iter().enumerate().map(block).collect::<String>(),
        blocks.len()
    )
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn any_control_flow(blocks in prop::collection::vec(any::<[u8; 5]>(), 1..14), p: bool, q: bool) {
        let (module, args) = (parse(&tangle(&blocks)), [p, q].map(|flag| Val::int(1, flag.into())));
        for passes in ["simplifycfg,mem2reg", "mem2reg,simplifycfg", "mem2reg,constant-fold,dce,simplifycfg"] {
            Checker::default().check_module(&module, "f", &args, |module| Ok(pipeline(passes).run(module)?)).unwrap();
        }
    }
}

proptest! {
    #![proptest_config(seeded(48))]

    #[test]
    fn any_pipeline(
        program in prop_oneof![
            programs(GenerateOptions::default()),
            programs(GenerateOptions::default().with(Feature::TypedPointers).with(Feature::GenericPointers)),
        ],
        passes in prop::collection::vec(prop::sample::select(PASSES), 1..8),
        threshold in prop::option::of(0..2000_usize),
    ) {
        let first = threshold.map_or_else(Pipeline::new, |size| Pipeline::new().then(Inline::default().with_threshold(size)));
        let mut pipeline = first.then_repeat(2, pipeline(&passes.join(",")));
        Checker::default().check(&program, |module| Ok(pipeline.run(module)?)).unwrap();
    }
}
