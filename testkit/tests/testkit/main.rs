//! Tests of the test kit.

mod check;
mod control;
mod generator;
mod intrinsics;
mod judges;
mod memory;
mod operations;
mod support;
