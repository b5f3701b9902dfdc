//! Why a run stops.

use irtool_ir::Place;

/// Something that stops a run: undefined behaviour, a spent budget, or a limit of the interpreter.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Fault {
    /// An access that is not within one live object.
    #[error("undefined behaviour: the access of {size} bytes at {address:#x} is out of bounds")]
    #[non_exhaustive]
    OutOfBounds {
        /// The first byte accessed.
        address: u64,
        /// The number of bytes.
        size: u64,
    },
    /// An access through a pointer that cannot reach the object's address space.
    #[error("undefined behaviour: an object in address space {object} is accessed through address space {pointer}")]
    #[non_exhaustive]
    WrongAddressSpace {
        /// The address space of the pointer.
        pointer: u32,
        /// The address space of the object.
        object: u32,
    },
    /// An access at an address that lacks the alignment that it claims.
    #[error("undefined behaviour: the address {address:#x} is not aligned to {align} bytes")]
    #[non_exhaustive]
    Misaligned {
        /// The address.
        address: u64,
        /// The alignment that was claimed.
        align: u64,
    },
    /// An integer division or remainder by zero.
    #[error("undefined behaviour: division by zero")]
    DivisionByZero,
    /// Poison or undefined bits where a definite value is needed. It holds what the value was used as.
    #[error("undefined behaviour: {0} is poison or undefined")]
    UndefinedValue(&'static str),
    /// Any other undefined behaviour.
    #[error("undefined behaviour: {0}")]
    UndefinedBehaviour(&'static str),
    /// A call of `llvm.trap` or its kin.
    #[error("the program trapped")]
    Trap,
    /// The [step budget](crate::RunOptions::with_step_budget) is spent.
    #[error("the step budget is spent")]
    OutOfSteps,
    /// The [memory budget](crate::RunOptions::with_memory_budget) is spent.
    #[error("the memory budget is spent")]
    OutOfMemory,
    /// A call of a function that neither the module nor the [options](crate::RunOptions::external) define.
    #[error("no definition of the function `{0:.200}`")]
    UnknownFunction(String),
    /// A construct that the interpreter does not execute.
    #[error("the interpreter does not support {0}")]
    Unsupported(String),
    /// Invalid IR, wrong arguments from the caller, or an external function's own error.
    #[error("{0}")]
    Invalid(String),
}

impl Fault {
    /// Whether the program has no meaning from here on, so that a transformation may do anything with it.
    pub fn is_undefined_behaviour(&self) -> bool {
        use Fault::*;
        matches!(self, OutOfBounds { .. } | WrongAddressSpace { .. } | Misaligned { .. })
            || matches!(self, DivisionByZero | UndefinedValue(_) | UndefinedBehaviour(_))
    }

    pub(super) fn invalid(problem: &str) -> Self {
        Self::Invalid(problem.to_owned())
    }

    pub(super) fn unsupported(construct: impl std::fmt::Display) -> Self {
        Self::Unsupported(format!("`{construct:.200}`"))
    }
}

/// A [`Fault`], and where it happened.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{}{}", .0.fault, .0.place)]
pub struct RunError(Box<Details>);

#[derive(Clone, Debug, PartialEq, Eq)]
struct Details {
    fault: Fault,
    place: Place,
    instruction: Option<String>,
}

impl RunError {
    pub(crate) fn new(fault: Fault, place: Place) -> Self {
        Self(Box::new(Details { fault, place, instruction: None }))
    }

    pub(super) fn at(fault: Fault, inst: irtool_ir::Instruction<'_>) -> Self {
        Self(Box::new(Details { fault, place: inst.place(), instruction: Some(inst.to_string().trim().to_owned()) }))
    }

    /// What happened.
    pub fn fault(&self) -> &Fault {
        &self.0.fault
    }

    /// The instruction or the global at which it happened.
    pub fn place(&self) -> &Place {
        &self.0.place
    }

    /// The text of the instruction, which locates it in a module that was built in memory.
    pub fn instruction(&self) -> Option<&str> {
        self.0.instruction.as_deref()
    }
}

/// A fault outside any instruction, such as one from setting up [`Memory`](crate::Memory) for a call.
impl From<Fault> for RunError {
    fn from(fault: Fault) -> Self {
        Self::new(fault, Place::default())
    }
}
