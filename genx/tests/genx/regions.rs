//! Regions: the checked type, the interpreter's functions, and the lowering.

use irtool_genx::{LowerRegions, Region, RegionError, with_region_functions};
use irtool_ir::{Module, Type};
use irtool_passes::Pipeline;
use irtool_testkit::{Interpreter, RunOptions, Val};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::support::{parse, refusal, run};

fn numbers(module: &Module, options: RunOptions, args: &[Val]) -> Vec<i64> {
    let result = Interpreter::with_options(module, options).unwrap().call("f", args).unwrap();
    let lanes = if result.members().is_empty() { std::slice::from_ref(&result) } else { result.members() };
    lanes.iter().map(|lane| lane.to_i64().unwrap()).collect()
}

/// What `@f` gives, which is the same before and after the lowering.
fn result_of(module: &Module, args: &[Val]) -> Vec<i64> {
    let before = numbers(module, with_region_functions(RunOptions::default()), args);
    let (lowered, _) = run(LowerRegions, &module.to_string());
    assert!(!lowered.contains("llvm.genx"), "{lowered}");
    assert_eq!(numbers(&parse(&lowered), RunOptions::default(), args), before, "{lowered}");
    before
}

fn vector(values: impl IntoIterator<Item = i32>) -> Val {
    values.into_iter().map(Val::from).collect()
}

fn reader(result: &str, operands: &str, offset: &str) -> String {
    format!(
        "declare {result} @llvm.genx.rdregioni.x(<8 x i32>, i32, i32, i32, {offset}, i32)
         define {result} @f(<8 x i32> %v, {offset} %offset) {{
           %r = call {result} @llvm.genx.rdregioni.x(<8 x i32> %v, {operands}, i32 undef)
           ret {result} %r
         }}"
    )
}

fn writer(operands: &str, mask_type: &str, mask: &str) -> String {
    format!(
        "declare <8 x i32> @llvm.genx.wrregioni.x(<8 x i32>, <2 x i32>, i32, i32, i32, i16, i32, {mask_type})
         define <8 x i32> @f(<8 x i32> %v, i16 %offset) {{
           %r = call <8 x i32> @llvm.genx.wrregioni.x(<8 x i32> %v, <2 x i32> <i32 -1, i32 -2>, {operands}, i32 undef,
                                                      {mask_type} {mask})
           ret <8 x i32> %r
         }}"
    )
}

#[test]
fn a_region_is_checked_against_its_vector() {
    assert_eq!(Region::new(1, 0, 1, 0), Err(RegionError::ZeroWidth));
    assert_eq!(Region::HIGH_HALVES.indices(3, 4, 6).unwrap(), [1, 3, 5]);
    assert_eq!(Region::HIGH_HALVES.indices(4, 4, 6), Err(RegionError::OutOfBounds { index: 7, parent_len: 6 }));
    assert_eq!(Region::HIGH_HALVES.indices(1, 8, 6), Err(RegionError::Misaligned { offset: 4, element_size: 8 }));
    assert_eq!(Region::new(0, 2, 1, 0).unwrap().indices(3, 4, 8), Err(RegionError::PartialRow { len: 3, width: 2 }));
    assert_eq!(Region::new(0, 3, -1, 2).unwrap().indices(3, 1, 3).unwrap(), [2, 1, 0]);
}

#[test]
fn reads_take_constant_variable_and_row_offsets() {
    let read =
        |result, operands, ty, offset| result_of(&parse(&reader(result, operands, ty)), &[vector(10..18), offset]);
    assert_eq!(read("<4 x i32>", "i32 4, i32 2, i32 1, i16 4", "i16", Val::int(16, 0)), [11, 12, 15, 16]);
    assert_eq!(read("i32", "i32 0, i32 1, i32 0, i16 28", "i16", Val::int(16, 0)), [17]);
    assert_eq!(read("<4 x i32>", "i32 1, i32 2, i32 3, i16 %offset", "i16", Val::int(16, 8)), [12, 15, 13, 16]);
    let rows = [20, 0].into_iter().map(|offset| Val::int(16, offset)).collect();
    assert_eq!(read("<4 x i32>", "i32 0, i32 2, i32 2, <2 x i16> %offset", "<2 x i16>", rows), [15, 17, 10, 12]);
}

#[test]
fn writes_follow_their_masks() {
    let write = |offset, ty, mask| {
        let text = writer(&format!("i32 0, i32 2, i32 3, i16 {offset}"), ty, mask);
        result_of(&parse(&text), &[vector(0..8), Val::int(16, 24)])
    };
    assert_eq!(write("4", "i1", "true"), [0, -1, 2, 3, -2, 5, 6, 7]);
    assert_eq!(write("4", "i1", "false"), [0, 1, 2, 3, 4, 5, 6, 7]);
    assert_eq!(write("4", "<2 x i1>", "<i1 false, i1 true>"), [0, 1, 2, 3, -2, 5, 6, 7]);
    // The second element would be outside the vector.
    assert_eq!(write("%offset", "<2 x i1>", "<i1 true, i1 false>"), [0, 1, 2, 3, 4, 5, -1, 7]);
}

#[test]
fn a_bad_region_is_refused() {
    for (text, message) in [
        (reader("<4 x i32>", "i32 4, i32 1, i32 0, i16 0", "i16"), "reaches element 8 of a vector of 8 (in @f)"),
        (reader("<4 x i32>", "i32 4, i32 0, i32 0, i16 0", "i16"), "a width of 0"),
        (reader("<4 x i16>", "i32 0, i32 4, i32 1, i16 0", "i16"), "one type of element"),
        (reader("<4 x i32>", "i32 0, i32 4, i32 %offset, i32 0", "i32"), "constant strides"),
        (writer("i32 0, i32 2, i32 0, i16 4", "i1", "true"), "has element 1 twice"),
    ] {
        let error = refusal(LowerRegions, &text);
        assert!(error.contains(message), "{error}");
    }
}

#[test]
fn a_module_without_regions_is_unchanged() {
    assert!(!Pipeline::new().then(LowerRegions).run(&mut parse("declare void @f()")).unwrap().changed());
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    /// The function reads a region, inverts it, and writes it back.
    #[test]
    fn built_calls_select_the_elements_of_the_definition(
        (vertical, stride) in (-3..6, -2..4), (width, rows, first) in (1..4u32, 1..4u32, 0..12u16),
    ) {
        let region = Region::new(vertical, width, stride, 4 * first).unwrap();
        let in_row = |row| (0..width as i32).map(move |column| i32::from(first) + row * vertical + column * stride);
        let mut wanted: Vec<i32> = (0..rows as i32).flat_map(in_row).collect();
        wanted.sort_unstable();
        let is_valid = wanted.iter().all(|index| (0..16).contains(index)) && wanted.is_sorted_by(|a, b| a < b);

        let mut module = Module::new();
        let ty = module.context().vector_type(Type::I32, 16);
        let id = module.add_function("f", module.context().function_type(ty, &[ty], false));
        let mut editor = module.edit(id);
        let (entry, parent) = (editor.append_block(""), editor.arg(0));
        let b = &mut editor.at_end(entry);
        let built = region.read(b, parent, width * rows).and_then(|elements| {
            let inverted = b.not(elements)?;
            let written = region.write(b, parent, inverted)?;
            b.ret(written)
        });
        prop_assert_eq!(built.is_ok(), is_valid);
        if is_valid {
            let expected: Vec<i64> = (0..16).map(|n| if wanted.contains(&n) { !n } else { n }.into()).collect();
            prop_assert_eq!(result_of(&module, &[vector(0..16)]), expected);
        }
    }
}

#[test]
fn a_region_gives_back_what_it_was_made_of() {
    let region = Region::new(8, 4, -1, 12).unwrap();
    assert_eq!((region.vertical_stride(), region.width(), region.stride(), region.offset()), (8, 4, -1, 12));
}
