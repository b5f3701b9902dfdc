//! LLVM IR in pure Rust: a parser, a verifier, passes, and a translator to SPIR-V. No LLVM is linked or run.
//!
//! This crate gathers the others. [`parse`] and [`ir`] are always there; the rest are features.
//!
//! | Feature | Gives |
//! |---|---|
//! | `bitcode` | `irtool::bitcode`: bitcode, archives and object files; and `irtool::read`, for text or bitcode |
//! | `passes` | `irtool::passes`: the pass manager, analyses, transforms and legalization |
//! | `pipeline-text` | pipelines from text, such as `mem2reg,repeat<2>(simplifycfg,dce)` |
//! | `conventions` | `irtool::conventions`: address spaces, kernels, builtins and their mangled names |
//! | `spirv` | `irtool::spirv`: translation, and SPIR-V modules in their own right |
//! | `link` | `irtool::link`: several modules and libraries into one, and a module in the dialect of another LLVM |
//! | `opt` | `irtool::opt`: the optimizer |
//! | `genx` | `irtool::genx`: resolution of generic pointers |
//! | `collectives` | `irtool::collectives`: the registry of collectives, and the checker |
//! | `testkit` | `irtool::testkit`: an interpreter, and a generator of valid modules |
//! | `threads` | large modules are read, verified, transformed and written on rayon's current pool |
//! | `cli` (default) | all of those, and the `irtool` command |
//! | `proptest` | `irtool::testkit::programs`: the generator as a proptest strategy |

#![forbid(unsafe_code)]

#[cfg(feature = "bitcode")]
mod read;

#[cfg(feature = "bitcode")]
#[doc(inline)]
pub use irtool_bitcode as bitcode;
#[cfg(feature = "collectives")]
#[doc(inline)]
pub use irtool_collectives as collectives;
#[cfg(feature = "conventions")]
#[doc(inline)]
pub use irtool_conventions as conventions;
#[cfg(feature = "genx")]
#[doc(inline)]
pub use irtool_genx as genx;
#[doc(inline)]
pub use irtool_ir as ir;
#[cfg(feature = "link")]
#[doc(inline)]
pub use irtool_link as link;
#[cfg(feature = "opt")]
#[doc(inline)]
pub use irtool_opt as opt;
#[doc(inline)]
pub use irtool_parser as parser;
pub use irtool_parser::parse;
#[cfg(feature = "testkit")]
#[doc(inline)]
pub use irtool_testkit as testkit;
#[cfg(feature = "bitcode")]
pub use read::{ReadError, read};

#[cfg(feature = "passes")]
pub mod passes;

/// Translation of LLVM IR to SPIR-V, and the SPIR-V modules that it gives.
#[cfg(feature = "spirv")]
pub mod spirv {
    pub use irtool_spirv::*;
    // By name, so that a new operand kind in the grammar cannot make one of these ambiguous.
    pub use irtool_translate::{
        AllowedExtensions, DebugInfoVersion, FpContract, OptionError, OptionErrorKind, Options, TranslateError,
        TranslateErrorKind, translate, translate_in_place,
    };
}

/// Every pass of the crates that are enabled, by the name that `--passes` knows it by.
#[cfg(feature = "passes")]
pub fn pass_registry() -> passes::Registry {
    #[allow(unused_mut)]
    let mut registry = passes::Registry::new();
    #[cfg(feature = "opt")]
    opt::register(&mut registry);
    #[cfg(feature = "genx")]
    genx::register(&mut registry);
    registry
}

/// Runs the snippets of the manual as tests.
#[cfg(all(doctest, feature = "cli"))]
mod manual {
    #[doc = include_str!("../README.md")]
    struct Readme;
    #[doc = include_str!("../docs/conventions.md")]
    struct Conventions;
    #[doc = include_str!("../docs/bitcode.md")]
    struct Bitcode;
    #[doc = include_str!("../docs/embedding.md")]
    struct Embedding;
    #[doc = include_str!("../docs/fuzzing.md")]
    struct Fuzzing;
    #[doc = include_str!("../docs/linking.md")]
    struct Linking;
    #[doc = include_str!("../docs/dialects.md")]
    struct Dialects;
    #[doc = include_str!("../docs/spirv-library.md")]
    struct SpirvLibrary;
}
