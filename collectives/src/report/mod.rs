//! What a check found, and its forms as text, JSON and SARIF.

mod describe;
mod finding;
mod json;
mod listing;
mod locate;
mod location;
mod sarif;

pub(crate) use describe::report;
pub use finding::{Finding, Note, NoteKind, Report, Unchecked};
pub(crate) use listing::list;
pub use listing::{CallList, Communicator, ListedCall};
pub(crate) use locate::Locator;
pub use location::Location;
