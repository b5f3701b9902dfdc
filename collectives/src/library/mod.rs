//! What is known of the functions and variables that a program uses but does not define, as tables.

mod handles;
mod model;
mod mpi;
mod table;

pub(crate) use handles::{COMM_NULL, COMM_SELF, COMM_WORLD, UNDEFINED_COLOUR, datatype_size, is_integer, reduce};
pub(crate) use model::{Intrinsic, Model, MpiFunction, Query, SUB_GROUP_SIZE};
