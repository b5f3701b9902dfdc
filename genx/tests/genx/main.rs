//! Tests of the resolution of generic pointers.

mod dynamic;
mod files;
mod inference;
mod meaning;
mod properties;
mod regions;
mod support;
