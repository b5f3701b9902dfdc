//! Every call of a collective, with the communicators that reach it.

use std::fmt;

use indexmap::{IndexMap, IndexSet};
use irtool_ir::Inst;
use rustc_hash::{FxBuildHasher, FxHashSet};

use super::locate::Locator;
use super::location::Location;
use crate::library::{COMM_NULL, COMM_SELF, COMM_WORLD, Model};
use crate::program::Symbol;
use crate::registry::{Collective, Kind, Paradigms};
use crate::term::{Operator, Term};

/// A handle is traced back through this many terms.
const MAX_STEPS: usize = 256;

/// Where a communicator, a window or a file comes from.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Communicator {
    /// `MPI_COMM_WORLD`
    World,
    /// `MPI_COMM_SELF`
    OwnProcess,
    /// `MPI_COMM_NULL`
    Null,
    /// The call of a collective that made it.
    Created(&'static Collective, Location),
    /// From outside the program, or by a way that is not followed.
    Unknown,
}

impl fmt::Display for Communicator {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::World => f.write_str("MPI_COMM_WORLD"),
            Self::OwnProcess => f.write_str("MPI_COMM_SELF"),
            Self::Null => f.write_str("MPI_COMM_NULL"),
            Self::Created(collective, location) => write!(f, "the result of {} at {location}", collective.name()),
            Self::Unknown => f.write_str("an unknown communicator"),
        }
    }
}

/// One call of a collective.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ListedCall {
    collective: &'static Collective,
    location: Location,
    communicators: Vec<Communicator>,
}

impl ListedCall {
    /// The collective.
    pub fn collective(&self) -> &'static Collective {
        self.collective
    }

    /// Where it is called.
    pub fn location(&self) -> &Location {
        &self.location
    }

    /// What it may be given, over all its callers; nothing if it takes no communicator.
    pub fn communicators(&self) -> &[Communicator] {
        &self.communicators
    }
}

impl fmt::Display for ListedCall {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.location, self.collective.name())?;
        let mut communicators = self.communicators.iter().enumerate();
        communicators.try_for_each(|(position, one)| write!(f, " {} {one}", if position == 0 { "on" } else { "or" }))
    }
}

/// The calls of collectives in a program.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct CallList {
    calls: Vec<ListedCall>,
}

impl CallList {
    /// The calls by name in the order of the input, then those through pointers.
    pub fn calls(&self) -> &[ListedCall] {
        &self.calls
    }
}

/// Writes a line for each call.
impl fmt::Display for CallList {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.calls.iter().try_for_each(|call| writeln!(f, "{call}"))
    }
}

pub(crate) fn list(locator: &Locator<'_, '_>, enabled: Paradigms) -> CallList {
    let (program, trace) = (locator.program, locator.trace);
    let mut found = IndexMap::<(Symbol, Inst, Kind), IndexSet<Communicator, FxBuildHasher>, FxBuildHasher>::default();
    for (symbol, function) in program.functions().iter().filter_map(|&symbol| Some((symbol, program.function(symbol)?)))
    {
        for inst in function.instructions() {
            if let Some(Model::Collective(spelling)) =
                program.callee(symbol.unit, inst).and_then(|callee| program.model(callee))
            {
                found.entry((symbol, inst.id(), spelling.collective().kind())).or_default();
            }
        }
    }
    for event in trace.events.values().filter(|event| !event.is_start) {
        let key = (trace.context(event.site.context).1, event.site.inst, event.collective.kind());
        found.entry(key).or_default().extend(communicators(locator, event.group));
    }
    let listed = |((symbol, inst, kind), communicators): ((Symbol, Inst, Kind), IndexSet<_, _>)| {
        let collective = Some(kind.collective()).filter(|collective| enabled.contains(collective.paradigm().into()))?;
        let communicators = match collective.communicator_argument() {
            None => Vec::new(),
            // The call is in code that no entry point reaches.
            Some(_) if communicators.is_empty() => vec![Communicator::Unknown],
            Some(_) => communicators.into_iter().collect(),
        };
        Some(ListedCall {
            collective,
            location: locator.locate(symbol.unit, program.function(symbol)?.inst(inst)),
            communicators,
        })
    };
    CallList { calls: found.into_iter().filter_map(listed).collect() }
}

fn communicators(locator: &Locator<'_, '_>, handle: Term) -> Vec<Communicator> {
    let trace = locator.trace;
    let (mut open, mut seen, mut found) = (vec![handle], FxHashSet::default(), Vec::new());
    while let Some(term) = open.pop() {
        match (trace.terms[term].operator, &trace.terms[term].operands[..]) {
            _ if !seen.insert(term) || trace.terms.is_undefined(term) => {}
            _ if seen.len() > MAX_STEPS => found.push(Communicator::Unknown),
            (Operator::Choice, &[_, if_true, if_false]) => open.extend([if_false, if_true]),
            (
                Operator::Resize { .. }
                | Operator::Deep
                | Operator::Shared(_)
                | Operator::Unproved(_)
                | Operator::Tainted(_),
                &[inner],
            ) => open.push(inner),
            (Operator::Carried(id), _) => {
                open.extend([trace.carried[id.index()].next, trace.carried[id.index()].initial])
            }
            (Operator::Constant(COMM_WORLD), _) => found.push(Communicator::World),
            (Operator::Constant(COMM_SELF), _) => found.push(Communicator::OwnProcess),
            (Operator::Constant(COMM_NULL), _) => found.push(Communicator::Null),
            (Operator::Created(id), _) => {
                found.push(Communicator::Created(trace.event(id).collective, locator.site(trace.event(id).site)))
            }
            _ => found.push(Communicator::Unknown),
        }
    }
    found
}
