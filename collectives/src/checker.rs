//! The checker's front, and the two things that it can be asked.

use crate::decide::decide;
use crate::input::Input;
use crate::program::Program;
use crate::registry::Paradigms;
use crate::report::{CallList, Locator, Report, list, report};
use crate::symbolic::execute;
use crate::trace::Trace;

/// Finds the collectives on which the members of a group can disagree.
#[derive(Clone, Debug)]
pub struct Checker {
    paradigms: Paradigms,
}

/// A checker of all paradigms.
impl Default for Checker {
    fn default() -> Self {
        Self::new(Paradigms::all())
    }
}

impl Checker {
    /// A checker of the collectives of some paradigms.
    pub fn new(paradigms: Paradigms) -> Self {
        Self { paradigms }
    }

    /// Checks some modules as one program, linked by name.
    pub fn check(&self, inputs: &[Input<'_>]) -> Report {
        analyse(inputs, |locator, trace| {
            let (divergences, gaps) = decide(trace, self.paradigms);
            report(locator, &divergences, trace.gaps.iter().chain(&gaps).copied())
        })
    }

    /// Each call of a collective, with its communicator traced through copies, fields and arguments.
    pub fn list(&self, inputs: &[Input<'_>]) -> CallList {
        analyse(inputs, |locator, _| list(locator, self.paradigms))
    }
}

fn analyse<T>(inputs: &[Input<'_>], answer: impl FnOnce(&Locator<'_, '_>, &Trace) -> T) -> T {
    let program = Program::new(inputs.iter().map(|input| input.module).collect());
    let trace = execute(&program);
    answer(&Locator::new(inputs, &program, &trace), &trace)
}
