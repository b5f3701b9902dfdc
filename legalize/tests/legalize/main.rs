//! Tests of legalization.

mod bytes;
mod rounding;
mod steps;
mod support;
