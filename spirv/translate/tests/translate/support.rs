//! What the tests share.

use std::io::Write;
use std::process::{Command, Stdio};

use irtool_translate::{Options, TranslateError, translate};

/// Parses, verifies and translates.
pub(crate) fn try_translate(text: &str, options: &Options) -> Result<irtool_spirv::Module, TranslateError> {
    let module = irtool_parser::parse(text).unwrap_or_else(|error| panic!("{error}"));
    module.verify().unwrap_or_else(|errors| panic!("{errors}"));
    translate(&module, options)
}

pub(crate) fn translated(text: &str, options: &Options) -> irtool_spirv::Module {
    try_translate(text, options).unwrap_or_else(|error| panic!("{error}"))
}

/// What `spirv-val` says against a module.
pub(crate) fn validate(module: &irtool_spirv::Module) -> Result<(), String> {
    let validator = Command::new("spirv-val").arg("-").stdin(Stdio::piped()).stderr(Stdio::piped()).spawn();
    let mut validator = validator.expect("spirv-val is on PATH");
    validator.stdin.take().unwrap().write_all(&module.to_bytes().unwrap()).unwrap();
    let output = validator.wait_with_output().unwrap();
    if output.status.success() { Ok(()) } else { Err(String::from_utf8_lossy(&output.stderr).into_owned()) }
}
