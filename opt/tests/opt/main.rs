//! Tests of the optimizer.

mod pipeline;
mod support;
