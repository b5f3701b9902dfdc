//! Tests of the linker through its public interface.

mod dialect;
mod libraries;
mod meaning;
mod metadata;
mod support;
mod symbols;
mod types;
