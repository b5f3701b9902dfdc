//! Any pipeline of the optimizing passes keeps any generated program valid, and keeps its meaning.

#![no_main]

use irtool_passes::{ConstantFold, Dce, GlobalDce, Inline, Mem2Reg, Pipeline, SimplifyCfg, StripDebug};
use irtool_testkit::{Checker, GenerateOptions};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Some((choices, rest)) = bytes.split_first_chunk::<8>() else { return };
    let mut pipeline = choices.iter().fold(Pipeline::new(), |pipeline, &choice| match choice % 8 {
        0 => pipeline,
        1 => pipeline.then(ConstantFold::default()),
        2 => pipeline.then(Dce),
        3 => pipeline.then(GlobalDce::default()),
        4 => pipeline.then(Inline::default().with_threshold(usize::from(choice / 8) * 50)),
        5 => pipeline.then(Mem2Reg),
        6 => pipeline.then(SimplifyCfg::default()),
        _ => pipeline.then(StripDebug::default()),
    });
    let options = GenerateOptions::default();
    if let Err(error) = Checker::default().check_bytes(rest, &options, |module| Ok(pipeline.run(module)?)) {
        panic!("{error}\npipeline: {pipeline}");
    }
});
