//! Generated programs give the same results before and after each pass. `IRTOOL_SEEDS` sets how many are tried.

use std::ops::Range;

use irtool_genx::{GasDynamicResolution, LowerRegions, ResolveGeneric, with_region_functions};
use irtool_passes::{Inline, Mem2Reg, Pipeline};
use irtool_testkit::{Checker, Feature, GenerateOptions, MemoryModel, RunOptions};

use crate::support::{accesses, resolve_fully};

fn seeds(series: u64) -> Range<u64> {
    let count = std::env::var("IRTOOL_SEEDS").map_or(24, |count| count.parse().unwrap());
    series << 32..(series << 32) + count
}

/// What Intel's pass resolves.
fn plain() -> GenerateOptions {
    GenerateOptions::default().with(Feature::GenericPointers).without(Feature::HugeIntegers)
}

fn everywhere() -> GenerateOptions {
    plain().with(Feature::GenericPointersEverywhere).with(Feature::AddressSpaceQueries)
}

fn check_resolution(series: u64, options: &GenerateOptions, pass: ResolveGeneric, first: fn() -> Pipeline<'static>) {
    let mut totals = [0, 0];
    let checked = Checker::default().check_seeds(seeds(series), options, |module| {
        first().run(module)?;
        let counts = accesses(&resolve_fully(pass.clone(), module)?);
        totals = [totals[0] + counts[0], totals[1] + counts[1]];
        Ok(())
    });
    checked.unwrap_or_else(|error| panic!("{error}"));
    assert!(totals[0] > 0 && totals[1] > 0, "the programs lack static or dynamic accesses: {totals:?}");
}

#[test]
fn resolve_generic_keeps_meaning() {
    check_resolution(0, &everywhere(), ResolveGeneric::default(), Pipeline::new);
}

#[test]
fn resolve_generic_keeps_meaning_with_typed_pointers() {
    check_resolution(1, &everywhere().with(Feature::TypedPointers), ResolveGeneric::default(), Pipeline::new);
}

#[test]
fn resolve_generic_keeps_meaning_without_copies() {
    check_resolution(2, &everywhere().with(Feature::Kernel), ResolveGeneric::default().with_budget(0), Pipeline::new);
}

#[test]
fn resolve_generic_keeps_the_meaning_of_optimized_kernels() {
    let optimize = || Pipeline::new().then(Mem2Reg).then(Inline::default());
    check_resolution(3, &everywhere().with(Feature::Kernel), ResolveGeneric::default(), optimize);
}

#[test]
fn resolve_generic_keeps_meaning_with_narrow_local_pointers() {
    let options = everywhere().with_data_layout("e-p:64:64-p3:32:32-i64:64".parse().unwrap());
    check_resolution(4, &options, ResolveGeneric::default(), Pipeline::new);
}

#[test]
fn dynamic_resolution_keeps_meaning_in_the_genx_model() {
    let checker = Checker::new(with_region_functions(RunOptions::default().with_memory_model(MemoryModel::GenX)));
    let variants =
        [plain(), everywhere(), everywhere().with(Feature::Kernel), everywhere().with(Feature::TypedPointers)];
    let mut dynamic = 0;
    for (series, options) in (5..).zip(&variants) {
        let mut lowers = false;
        let checked = checker.check_seeds(seeds(series), options, |module| {
            dynamic += accesses(&Pipeline::new().then(GasDynamicResolution).run(module)?)[1];
            lowers = !lowers;
            Ok(lowers.then(|| Pipeline::new().then(LowerRegions).run(module)).transpose()?)
        });
        checked.unwrap_or_else(|error| panic!("{error}"));
    }
    assert!(dynamic > 0);
}
