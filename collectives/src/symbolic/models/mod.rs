//! Runs the calls of library functions, by what [`library`](crate::library) knows of them.

mod call;
mod collective;
mod dispatch;
mod effects;
mod intrinsics;
mod mpi;
mod threads;
