//! Tests of the SPIR-V library through its public API.

mod build;
mod infer;
mod support;
