//! Any bytes are refused or read. What is read can be verified and printed, and if it is valid, what is written of it
//! is read again.

#![no_main]

use irtool_bitcode::{members, read, write_in_own_dialect};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    for member in members(bytes).unwrap_or_default().iter().take(4) {
        let symbols = member.symbols();
        let module = match member.read() {
            Ok(module) => module,
            Err(error) => return assert!(error.offset() <= bytes.len()),
        };
        assert_eq!(symbols.map(|symbols| symbols.len()), Ok(module.globals().ids().count()));
        let is_valid = module.verify().is_ok();
        module.write_to(std::io::sink()).unwrap();
        if let (Ok(written), true) = (write_in_own_dialect(&module), is_valid) {
            read(written).unwrap_or_else(|error| panic!("{error}, in:\n{module}"));
        }
    }
});
