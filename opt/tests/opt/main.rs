//! Tests of the optimizer.

mod ipo;
mod pipeline;
mod reduce;
mod support;
