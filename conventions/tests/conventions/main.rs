//! Tests of the conventions.

mod builtins;
mod clang;
mod common;
mod tables;
