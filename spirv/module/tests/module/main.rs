//! Tests of the SPIR-V library through its public API.

mod arbitrary;
mod binary;
mod build;
mod fork;
mod grammar;
mod infer;
mod inspect;
mod precise;
mod support;
mod text;
