//! Metadata: tuples, and the specialised nodes of debug information.

mod debug_info;
mod debug_use;
pub mod dwarf;
mod expression;
mod field;
mod node;
mod operand;
mod record;
mod schema;
mod vocabulary;

pub use debug_use::DebugUse;
pub use expression::DwarfOperation;
pub(crate) use field::Shapes;
pub use field::{Field, FieldSpec, Form};
pub use node::{Attachment, MdData, MdNode};
pub use operand::{Metadata, MetadataKind};
pub use record::{Encoding, RecordLayout, Slot};
pub use schema::MdKind;
pub use vocabulary::{DebugFlags, FlagNames, SubprogramFlags, Vocabulary};
