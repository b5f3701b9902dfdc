//! Any bytes are refused or read. What is read can be verified, and prints as text that reads and prints the same.

#![no_main]

libfuzzer_sys::fuzz_target!(|text: &[u8]| {
    let module = match irtool_parser::parse(text) {
        Ok(module) => module,
        Err(error) => return assert!(error.span().end <= text.len()),
    };
    let is_valid = module.verify().is_ok();
    let printed = module.to_string();
    let again = irtool_parser::parse(&printed).unwrap_or_else(|error| panic!("{error}, in:\n{printed}"));
    assert_eq!(again.to_string(), printed);
    assert!(!is_valid || again.verify().is_ok(), "valid only until it was printed:\n{printed}");
});
