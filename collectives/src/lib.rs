//! A registry of collective operations, and a checker for their misuse in LLVM IR.
//!
//! A collective that only some processes or threads reach hangs the job. [`Collective`] is the registry of those in
//! MPI, OpenMP, UPC, CUDA and OpenCL, and [`Checker`] finds the calls on which the members of a group can disagree.
//!
//! ```
//! use irtool_collectives::{Checker, Input, Kind};
//!
//! let text = "
//!     declare i32 @MPI_Comm_rank(i32, ptr)
//!     declare i32 @MPI_Barrier(i32)
//!
//!     define void @announce(i32 %comm) {
//!       %slot = alloca i32
//!       call i32 @MPI_Comm_rank(i32 %comm, ptr %slot)
//!       %rank = load i32, ptr %slot
//!       %leads = icmp eq i32 %rank, 0
//!       br i1 %leads, label %wait, label %done
//!     wait:
//!       call i32 @MPI_Barrier(i32 %comm)
//!       br label %done
//!     done:
//!       ret void
//!     }";
//! let module = irtool_parser::parse(text)?;
//! let report = Checker::default().check(&[Input::new("announce.ll", &module).with_text(text)]);
//!
//! let [finding] = report.findings() else { panic!("{report}") };
//! assert_eq!(finding.collective().kind(), Kind::MpiBarrier);
//! assert_eq!(finding.location().to_string(), "announce.ll:12:7");
//! # Ok::<(), irtool_parser::ParseError>(())
//! ```
//!
//! | To | Use |
//! |---|---|
//! | look up a function or a call | [`Collective`], [`Spelling`], with the enabled [`Paradigms`] |
//! | check a program | [`Checker::check`] on each [`Input`], for a [`Report`] of [`Finding`]s as text, JSON or SARIF |
//! | see where communicators come from | [`Checker::list`], for a [`CallList`] |

#![forbid(unsafe_code)]

mod checker;
mod decide;
mod input;
mod library;
mod limit;
mod memory;
mod program;
mod registry;
mod report;
mod rule;
mod symbolic;
mod term;
mod trace;

pub use checker::Checker;
pub use input::Input;
pub use limit::Limit;
pub use registry::{Binding, Collective, Completion, Kind, Paradigm, Paradigms, Scope, Spelling};
pub use report::{CallList, Communicator, Finding, ListedCall, Location, Note, NoteKind, Report, Unchecked};
pub use rule::Rule;
