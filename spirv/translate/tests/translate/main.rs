//! Tests of translation to SPIR-V.

mod cases;
mod debug_info;
mod errors;
mod extensions;
mod friendly;
mod limits;
mod meaning;
mod options;
mod runs;
mod support;
