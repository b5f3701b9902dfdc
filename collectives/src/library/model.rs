//! The sorts of things that library functions do.

use irtool_ir::IntPredicate;

use crate::registry::{Binding, Roles, Spelling};

/// The threads in a warp, and in a sub-group as it is sampled.
pub(crate) const SUB_GROUP_SIZE: u64 = 32;

/// What a function or a variable of a library is.
#[derive(Clone, Copy)]
pub(crate) enum Model {
    Collective(Spelling),
    /// Runs persistent requests.
    Start(Binding),
    Mpi(MpiFunction, Binding),
    /// Does what the roles of its arguments say, and nothing else.
    Effects {
        roles: Roles,
        by_process: bool,
    },
    Query(Query),
    Intrinsic(Intrinsic),
    /// Runs an OpenMP parallel region.
    Fork,
    /// Sets the size of the next team alone, or of all later ones.
    TeamSize {
        is_once: bool,
    },
    /// Enters or leaves a critical section.
    Critical(bool),
    Throw,
    /// Ends the process, and the job with it unless its status is zero.
    Exit,
    Abort,
    /// Goes back to a `setjmp`.
    Jump,
    Nothing,
    /// Does what any function may that is only declared.
    Unknown,
    /// The variable of the stream that a launcher gives to one process alone.
    StandardInput,
    /// A variable whose address is a handle of Open MPI. It stands for the same handle of MPICH.
    Handle(u32),
}

impl Model {
    pub(crate) fn binding(self) -> Binding {
        match self {
            Self::Collective(spelling) => spelling.binding(),
            Self::Start(binding) | Self::Mpi(_, binding) => binding,
            _ => Binding::C,
        }
    }
}

/// A function of MPI that is not a collective.
#[derive(Clone, Copy)]
pub(crate) enum MpiFunction {
    Rank,
    Size,
    /// Writes the coordinates of the rank at one position, or else of the caller, to the array at another.
    Coordinates {
        rank: Option<usize>,
        output: usize,
    },
    /// Writes to the memory of the window at this position, on some process.
    Put {
        window: usize,
    },
    Pack,
    Unpack,
    Effects(Roles),
    /// Any other, which is taken to write through its last argument alone.
    Other,
}

/// What a thread can ask about itself.
#[derive(Clone, Copy)]
pub(crate) enum Query {
    /// UPC's `MYTHREAD` and `THREADS`, which number processes.
    Rank,
    Size,
    ThreadNumber,
    ThreadCount,
    /// The size of the teams to come, which is taken to be that of any team.
    MostThreads,
    IsMaster,
    /// In one dimension, or in the one that the argument says.
    LocalId(Option<u8>),
    LocalSize(Option<u8>),
    GlobalId,
    GlobalSize,
    GroupId,
    GroupCount,
    LinearId,
    SubGroupId,
    Lane,
    SubGroupSize,
}

/// An intrinsic or a C function that has a rule of its own.
#[derive(Clone, Copy)]
pub(crate) enum Intrinsic {
    Copy,
    Set,
    /// Returns its first argument.
    Identity,
    /// Returns its first argument if it compares so with the second, and the second otherwise.
    Extreme(IntPredicate),
    Absolute,
    VaStart,
    VaCopy,
    /// Allocation never fails.
    Allocate,
    AllocateZeros,
    Reallocate,
    Seed,
    Random,
    /// Any other of LLVM, such as a masked load or store.
    Other,
}
