//! Tests of the `irtool` command, and of what needs several crates at once.

mod check;
mod command;
mod command_line;
mod dialects;
mod error_kinds;
mod examples;
mod extension_table;
mod layers;
mod legalization;
mod linking;
mod log;
#[path = "../common/opencl.rs"]
mod opencl;
mod output_files;
mod reduce;
mod run_and_generate;
mod translation;
