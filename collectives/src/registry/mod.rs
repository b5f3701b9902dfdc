//! What is a collective, and what its arguments mean.

mod communicator;
mod entry;
mod paradigm;
mod roles;
mod spelling;
mod table;

pub use paradigm::{Completion, Paradigm, Paradigms, Scope};
pub(crate) use roles::{Returns, Role, Roles};
pub use spelling::{Binding, Spelling};
pub(crate) use spelling::{MpiName, builtin_name, mpi_name};
pub use table::{Collective, Kind};
