//! Tests of the SPIR-V library through its public API.

mod arbitrary;
mod binary;
mod build;
mod infer;
mod precise;
mod support;
mod text;
