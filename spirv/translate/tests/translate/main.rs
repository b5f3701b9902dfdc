//! Tests of translation to SPIR-V.

mod debug_info;
