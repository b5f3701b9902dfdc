//! Any bytes are refused or read; what is read encodes to the same words, and can be inspected without a panic.

#![no_main]

use irtool_spirv::{Module, Target};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok(mut module) = Module::from_bytes(bytes) else { return };
    let words = module.encode().expect("a module that was read can be written");
    let same_as = |order: fn(u32) -> [u8; 4]| words.iter().flat_map(|&word| order(word)).eq(bytes.iter().copied());
    assert!(same_as(u32::to_le_bytes) || same_as(u32::to_be_bytes));
    let _ = Module::assemble(module.disassemble());
    let _ = module.infer(&Target::any());
    module.complete_interfaces();
});
