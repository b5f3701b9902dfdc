//! Translation of LLVM IR to SPIR-V for OpenCL, with the conventions and the options of the Khronos translator.
//!
//! ```
//! use irtool_translate::{Options, translate};
//!
//! let module = irtool_parser::parse(
//!     r#"
//!     target triple = "spir64"
//!     declare spir_func float @_Z4sqrtf(float)
//!
//!     define spir_kernel void @root(ptr addrspace(1) %data) {
//!       %value = load float, ptr addrspace(1) %data
//!       %root = call spir_func float @_Z4sqrtf(float %value)
//!       store float %root, ptr addrspace(1) %data
//!       ret void
//!     }"#,
//! )?;
//! let words = translate(&module, &Options::default())?.encode()?;
//! assert_eq!(words[0], 0x0723_0203);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! The module is verified and legalized, then surveyed once (which functions are builtins, what each opaque pointer
//! points to, who calls whom), and then written out in one pass.
//!
//! [`translate`] and [`translate_in_place`] take [`Options`], and give an [`irtool_spirv::Module`] or a [`TranslateError`].

#![forbid(unsafe_code)]

mod body;
mod builtins;
mod coerce;
mod constants;
mod debug;
mod error;
mod extensions;
mod hooks;
mod mask;
mod memory_order;
mod module;
mod options;
mod survey;
mod translator;
mod types;

use irtool_ir::Module;
use irtool_passes::legalize::{self, Needs};

pub use error::TranslateError;
pub use options::{AllowedExtensions, DebugInfoVersion, FpContract, OptionError, Options};

/// Translates a module. It is cloned if it must be legalized first.
pub fn translate(module: &Module, options: &Options) -> Result<irtool_spirv::Module, TranslateError> {
    verify(module, options)?;
    let needs = Needs::of(module, &options.legal_target());
    if needs.is_empty() {
        return translator::run(module, options);
    }
    let mut module = module.clone();
    needs.apply(&mut module)?;
    translator::run(&module, options)
}

/// Translates a module, and leaves it legalized. This spares the clone that [`translate`] may make.
pub fn translate_in_place(module: &mut Module, options: &Options) -> Result<irtool_spirv::Module, TranslateError> {
    verify(module, options)?;
    legalize::legalize(module, &options.legal_target())?;
    translator::run(module, options)
}

fn verify(module: &Module, options: &Options) -> Result<(), TranslateError> {
    if options.skips_verification {
        return Ok(());
    }
    let found = module.verify().err();
    match found.as_ref().and_then(|found| found.errors().first()) {
        Some(error) => Err(TranslateError::new(error.message()).at(error.place().clone())),
        None => Ok(()),
    }
}
