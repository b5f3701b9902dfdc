//! Metadata.

mod node;
mod operand;
mod schema;

pub use node::{Attachment, MdData, MdNode};
pub use operand::{Metadata, MetadataKind};
pub use schema::MdKind;
