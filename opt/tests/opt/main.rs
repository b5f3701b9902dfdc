//! Tests of the optimizer.

mod ipo;
mod memory;
mod pipeline;
mod reduce;
mod support;
