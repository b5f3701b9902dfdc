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
pub use field::Field;
pub(crate) use field::Shapes;
#[doc(hidden)]
pub use field::{FieldSpec, Form};
pub use node::{Attachment, MdData, MdNode};
pub use operand::{Metadata, MetadataKind};
#[doc(hidden)]
pub use record::{Encoding, RecordLayout, Slot};
pub use schema::MdKind;
#[doc(hidden)]
pub use vocabulary::FlagNames;
pub use vocabulary::{DebugFlags, SubprogramFlags, Vocabulary};
