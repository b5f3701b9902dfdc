//! Kernels full of what SPIR-V cannot say compute the same values after legalization: in the interpreter, and on
//! an OpenCL runtime.

mod generated;
mod kernel;
mod operations;
mod written;
