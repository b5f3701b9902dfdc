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
//! points to, who calls whom), and then written out, its functions side by side.
//!
//! [`translate`] and [`translate_in_place`] take [`Options`], and give an [`irtool_spirv::Module`] or a [`TranslateError`].

#![forbid(unsafe_code)]

mod body;
mod builtins;
mod debug;
mod emit;
mod error;
mod extensions;
mod function;
mod module;
mod opencl;
mod options;
mod plan;
mod text;

use std::borrow::Cow;

use irtool_ir::Module;
use irtool_legalize::{self as legalize, Needs};
use rustc_hash::FxHashMap;

use crate::emit::Emitter;
use crate::extensions::Active;
use crate::function::Shared;
use crate::module::ModuleWriter;
use crate::plan::{Plan, Settings};

pub use error::{TranslateError, TranslateErrorKind};
pub use options::{AllowedExtensions, DebugInfoVersion, FpContract, OptionError, OptionErrorKind, Options};

/// Translates a module. It is cloned if it must be legalized first.
pub fn translate(module: &Module, options: &Options) -> Result<irtool_spirv::Module, TranslateError> {
    verify(module, options)?;
    let needs = Needs::of(module, &options.legal_target());
    if needs.is_empty() {
        return write(module, options);
    }
    let mut module = module.clone();
    needs.apply(&mut module)?;
    write(&module, options)
}

/// Translates a module, and leaves it legalized. This spares the clone that [`translate`] may make.
pub fn translate_in_place(module: &mut Module, options: &Options) -> Result<irtool_spirv::Module, TranslateError> {
    verify(module, options)?;
    legalize::legalize(module, &options.legal_target())?;
    write(module, options)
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

/// Translates a legal module.
fn write(module: &Module, options: &Options) -> Result<irtool_spirv::Module, TranslateError> {
    let settings = Settings::new(module, options)?;
    let (hooks, mut builtins) = (Active::under(&settings), FxHashMap::default());
    let plan = Plan::new(settings, |settings, id| {
        let (lowering, recognized) = builtins::recognize(settings, &hooks.builtins, id);
        builtins.extend(lowering.map(|lowering| (id, lowering)));
        recognized
    });
    let mut out = opencl::empty_module(module, &plan.settings.triple)?;
    let writer = ModuleWriter::new(Emitter::new(&plan, &hooks.emit, Cow::default(), &mut out), &hooks.module);
    writer.write(Shared { hooks: &hooks.function, builtins: &builtins, debug_info: None })?;
    Ok(out)
}
