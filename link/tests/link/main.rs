//! Tests of the linker through its public interface.

mod libraries;
mod meaning;
mod metadata;
mod support;
mod symbols;
mod types;
