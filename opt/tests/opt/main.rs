//! Tests of the optimizer.

mod flow;
mod ipo;
mod memory;
mod pipeline;
mod reduce;
mod support;
mod values;
