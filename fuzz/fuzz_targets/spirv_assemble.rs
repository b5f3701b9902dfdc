//! Any text is refused at a place within it, or read; what is read survives the binary form.

#![no_main]

use irtool_spirv::Module;

libfuzzer_sys::fuzz_target!(|text: &[u8]| {
    match Module::assemble(text) {
        Err(error) => assert!(error.span().end <= text.len()),
        Ok(module) => {
            let words = module.encode().expect("a module that was read can be written");
            let again = Module::decode(&words).expect("what was written can be read");
            assert_eq!(again.disassemble(), module.disassemble());
        }
    }
});
