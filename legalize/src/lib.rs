//! Legalization: passes that rewrite what a [`Target`] cannot say into what it can, and keep the meaning.
//!
//! [`legalize`] runs the [`Step`]s that a module needs, of those that the target [asks for](Target::with_steps).
//! [`register`] makes each a pass that a pipeline can name.
//!
//! ```
//! use irtool_legalize::{Needs, Target, legalize};
//!
//! let text = "define i32 @low(i32 %x) {\n %t = trunc i32 %x to i5\n %r = sext i5 %t to i32\n ret i32 %r\n}";
//! let mut module = irtool_parser::parse(text)?;
//! let target = Target::default();
//! assert_eq!(Needs::of(&module, &target).passes().collect::<Vec<_>>(), ["promote-integers"]);
//!
//! legalize(&mut module, &target)?;
//! assert!(Needs::of(&module, &target).is_empty());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

#![forbid(unsafe_code)]

mod emit;
mod error;
mod needs;
mod pass;
mod rules;
mod step;
mod steps;
mod target;

pub use error::{LegalizeError, LegalizeErrorKind};
pub use needs::{Needs, legalize};
pub use pass::{Legalize, register};
pub use step::Step;
pub use steps::bytes::lower_bytes;
pub use steps::chosen::{expand, lower_freeze};
pub use target::{Feature, Target};

/// The string attribute of an entry point that no other module may call, because it prepares what its callees need.
pub const ENTRY_POINT_ONLY: &str = "entry-point-only";
