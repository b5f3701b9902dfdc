//! The report of a failed check.

use std::fmt;

use irtool_ir::Module;

use crate::{Program, RunError};

/// How a check failed.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Verdict {
    /// The original does not run to its end, so there is nothing to compare with.
    #[error("the original does not run: {0}")]
    OriginalFaults(RunError),
    /// The transformation returned an error with this message.
    #[error("the transformation failed: {0}")]
    Refused(String),
    /// The transformation panicked with this message.
    #[error("the transformation panicked: {0}")]
    Panics(String),
    /// The verifier refuses the output, with this message.
    #[error("the output is invalid: {0}")]
    Invalid(String),
    /// The output does not run to its end.
    #[error("the output does not run: {0}")]
    Faults(RunError),
    /// The output computes something else, as this message tells.
    #[error("the meaning changed: {0}")]
    Differs(String),
}

/// A failed check, with all that is needed to repeat it. Both `Display` and `Debug` write the whole report, so that
/// `unwrap` shows it.
#[derive(Clone)]
pub struct CheckError(Box<Report>);

#[derive(Clone)]
struct Report {
    verdict: Verdict,
    seed: Option<u64>,
    program: Option<Program>,
    before: String,
    after: Option<String>,
}

impl CheckError {
    pub(super) fn new(verdict: Verdict, before: &Module, after: Option<&Module>) -> Self {
        Self(Box::new(Report {
            verdict,
            seed: None,
            program: None,
            before: before.to_string(),
            after: after.map(Module::to_string),
        }))
    }

    pub(super) fn with_program(mut self, program: Program) -> Self {
        self.0.program = Some(program);
        self
    }

    pub(super) fn with_seed(mut self, seed: u64) -> Self {
        self.0.seed = Some(seed);
        self
    }

    /// How it failed.
    pub fn verdict(&self) -> &Verdict {
        &self.0.verdict
    }

    /// The seed that failed, before shrinking, if seeds were checked.
    pub fn seed(&self) -> Option<u64> {
        self.0.seed
    }

    /// The generated program that failed, after any shrinking. Its [bytes](Program::bytes) make a regression test.
    pub fn program(&self) -> Option<&Program> {
        self.0.program.as_ref()
    }

    /// The text of the original module.
    pub fn before(&self) -> &str {
        &self.0.before
    }

    /// The text of the module that the transformation left, if that returned.
    pub fn after(&self) -> Option<&str> {
        self.0.after.as_deref()
    }
}

/// The modules come first, so that the verdict is what is left on the screen.
impl fmt::Display for CheckError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Report { verdict, seed, program, before, after } = &*self.0;
        write!(f, "a check failed\n; ---- before ----\n{before}")?;
        after.iter().try_for_each(|after| write!(f, "; ---- after ----\n{after}"))?;
        write!(f, "; ---- verdict ----\n{verdict}")?;
        if let Verdict::OriginalFaults(error) | Verdict::Faults(error) = verdict {
            error.instruction().iter().try_for_each(|text| write!(f, "\nat: {text}"))?;
        }
        seed.iter().try_for_each(|seed| write!(f, "\nseed: {seed}"))?;
        program.iter().try_for_each(|program| write!(f, "\nprogram: {program:?}"))
    }
}

impl fmt::Debug for CheckError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for CheckError {}
