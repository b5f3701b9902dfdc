//! The checker's front: what it is given, and the two things that it can be asked.

use irtool_ir::Module;

use crate::program::Program;
use crate::report::{self, Locator};
use crate::{CallList, Paradigms, Report, decide, symbolic};

/// One module of a program. It must have passed the verifier.
#[derive(Clone, Copy)]
pub struct Input<'m> {
    pub(crate) name: &'m str,
    module: &'m Module,
    pub(crate) text: Option<&'m [u8]>,
}

impl<'m> Input<'m> {
    /// A module, and what to call it where it has no debug information.
    pub fn new(name: &'m str, module: &'m Module) -> Self {
        Self { name, module, text: None }
    }

    /// The same with the text that it was parsed from, so that places in the IR have lines.
    #[must_use]
    pub fn with_text(self, text: &'m (impl AsRef<[u8]> + ?Sized)) -> Self {
        Self { text: Some(text.as_ref()), ..self }
    }
}

impl std::fmt::Debug for Input<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Input").field("name", &self.name).finish_non_exhaustive()
    }
}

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
            let (divergences, gaps) = decide::decide(trace, self.paradigms);
            report::report(locator, &divergences, trace.gaps.iter().chain(&gaps).copied())
        })
    }

    /// Each call of a collective, with its communicator traced through copies, fields and arguments.
    pub fn list(&self, inputs: &[Input<'_>]) -> CallList {
        analyse(inputs, |locator, _| report::list(locator, self.paradigms))
    }
}

fn analyse<T>(inputs: &[Input<'_>], answer: impl FnOnce(&Locator<'_, '_>, &symbolic::Trace) -> T) -> T {
    let program = Program::new(inputs.iter().map(|input| input.module).collect());
    let trace = symbolic::execute(&program);
    answer(&Locator::new(inputs, &program, &trace), &trace)
}
