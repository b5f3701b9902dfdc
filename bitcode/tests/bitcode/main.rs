//! Bitcode, written and read again: samples, generated modules, containers, damaged files, and LLVM as the judge.

mod containers;
mod damage;
mod judges;
mod lazy;
mod releases;
mod round_trip;

use irtool_ir::{LlvmVersion, Module};

/// Each has most of what its release can say.
const SAMPLES: [(u32, &str); 2] = [(7, include_str!("samples/llvm_7.ll")), (22, include_str!("samples/llvm_22.ll"))];

fn parse(text: &str) -> Module {
    let module = irtool_parser::parse(text).unwrap();
    module.verify().unwrap();
    module
}

fn version(number: u32) -> LlvmVersion {
    LlvmVersion::new(number).unwrap()
}

fn assemble(text: &str, release: u32) -> Vec<u8> {
    irtool_bitcode::write(&parse(text), version(release)).unwrap()
}
