//! What is a collective, and what its arguments mean.

mod communicator;
mod spelling;
mod table;

use irtool_ir::{Context, Global};

pub use spelling::{Binding, Spelling};
pub(crate) use spelling::{MpiName, builtin_name, mpi_name};
pub use table::Kind;

/// A programming model that has collectives.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Paradigm {
    /// MPI 4.
    Mpi,
    /// OpenMP, as calls of LLVM's runtime.
    OpenMp,
    /// UPC, as calls of Berkeley UPC's runtime.
    Upc,
    /// CUDA, as NVVM's intrinsics.
    Cuda,
    /// OpenCL's built-in functions, and their SPIR-V counterparts.
    OpenCl,
}

impl Paradigm {
    /// Every paradigm.
    pub const ALL: &[Self] = &[Self::Mpi, Self::OpenMp, Self::Upc, Self::Cuda, Self::OpenCl];

    /// Its name on the command line and in reports: `mpi`, `omp`, `upc`, `cuda` or `opencl`.
    pub fn name(self) -> &'static str {
        ["mpi", "omp", "upc", "cuda", "opencl"][self as usize]
    }

    /// The paradigm with this [`name`](Self::name).
    pub fn from_name(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|paradigm| paradigm.name() == name)
    }
}

bitflags::bitflags! {
    /// The paradigms that a lookup or a check considers.
    #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
    pub struct Paradigms: u32 {
        /// [`Paradigm::Mpi`]
        const MPI = 1 << Paradigm::Mpi as u32;
        /// [`Paradigm::OpenMp`]
        const OPENMP = 1 << Paradigm::OpenMp as u32;
        /// [`Paradigm::Upc`]
        const UPC = 1 << Paradigm::Upc as u32;
        /// [`Paradigm::Cuda`]
        const CUDA = 1 << Paradigm::Cuda as u32;
        /// [`Paradigm::OpenCl`]
        const OPENCL = 1 << Paradigm::OpenCl as u32;
    }
}

impl From<Paradigm> for Paradigms {
    fn from(paradigm: Paradigm) -> Self {
        Self::from_bits_retain(1 << paradigm as u32)
    }
}

/// Who must take part in a collective.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Scope {
    /// The processes of the communicator, window or file that it is given; all processes if it is given none.
    Processes,
    /// The threads of an OpenMP team, a CUDA block or an OpenCL work-group.
    Team,
    /// The threads of a warp or a sub-group.
    SubGroup,
    /// Those that its arguments choose, by a group, a count or a SPIR-V scope.
    Chosen,
}

/// When a call of a collective returns.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Completion {
    /// It may wait for the other members.
    Blocking,
    /// It returns without waiting for them.
    NonBlocking,
    /// It sets up an operation that `MPI_Start` runs.
    Persistent,
}

/// One entry of the registry.
///
/// ```
/// use irtool_collectives::{Collective, Kind, Paradigms};
///
/// let reduce = Collective::by_name("PMPI_Reduce_c", Paradigms::all()).unwrap();
/// assert_eq!((reduce.kind(), reduce.name()), (Kind::MpiReduce, "MPI_Reduce"));
/// assert_eq!((reduce.root_argument(), reduce.communicator_argument()), (Some(5), Some(6)));
/// assert!(Collective::by_name("MPI_Reduce", Paradigms::OPENMP).is_none());
/// ```
#[derive(Debug, PartialEq, Eq, Hash)]
pub struct Collective {
    kind: Kind,
    name: &'static str,
    paradigm: Paradigm,
    scope: Scope,
    completion: Completion,
    roles: Roles,
}

impl Collective {
    /// Every entry.
    pub fn all() -> &'static [Self] {
        table::TABLE
    }

    /// The entry for a function's name, in any of its [spellings](Spelling), if its paradigm is enabled.
    pub fn by_name(name: impl AsRef<[u8]>, enabled: Paradigms) -> Option<&'static Self> {
        Spelling::by_name(name, enabled).map(Spelling::collective)
    }

    /// The entry for a function, if its paradigm is enabled.
    pub fn of_function(ctx: &Context, function: &Global, enabled: Paradigms) -> Option<&'static Self> {
        Self::by_name(function.name().filter(|_| function.is_function())?.text(ctx), enabled)
    }

    /// What tells it from every other entry.
    pub fn kind(&self) -> Kind {
        self.kind
    }

    /// Its name in C, without mangling.
    pub fn name(&self) -> &'static str {
        self.name
    }

    /// The programming model that it belongs to.
    pub fn paradigm(&self) -> Paradigm {
        self.paradigm
    }

    /// Who must take part.
    pub fn scope(&self) -> Scope {
        self.scope
    }

    /// When a call returns.
    pub fn completion(&self) -> Completion {
        self.completion
    }

    /// Whether a call may wait for the other members.
    pub fn is_blocking(&self) -> bool {
        self.completion == Completion::Blocking
    }

    /// The position of the communicator, or of the window or file that stands for one. `MPI_Finalize` has none.
    /// A call that frees it takes its address there.
    pub fn communicator_argument(&self) -> Option<usize> {
        self.roles.position(b"cC")
    }

    /// The position of the root, which all members must agree on.
    pub fn root_argument(&self) -> Option<usize> {
        self.roles.position(b"r")
    }

    /// The position of the reduction operation, which all members must agree on.
    pub fn operation_argument(&self) -> Option<usize> {
        self.roles.position(b"o")
    }

    pub(crate) fn roles(&self) -> Roles {
        self.roles
    }
}

impl Kind {
    /// Its entry.
    pub fn collective(self) -> &'static Collective {
        &table::TABLE[self as usize]
    }
}

/// What a function does with each argument, one letter for each, and after `>` what its result is.
///
/// | Letter | The argument is |
/// |---|---|
/// | `.` | only read |
/// | `c`, `C` | the communicator, window or file; the address of one that is freed |
/// | `r`, `o` | the root; the operation |
/// | `B` | a buffer that gets the root's contents |
/// | `U`, `R` | a buffer that gets the same on all members; one that gets something on the root alone |
/// | `V` | a buffer that gets something else on each member |
/// | `n`, `t` | the number and the datatype of the elements in that buffer |
/// | `m` | another count, which a large-count form widens too |
/// | `v`, `x`, `S` | the address of 4 bytes, of 8 bytes, or of a status, that get something else on each member |
/// | `O`, `*` | a buffer that gets a function of what is read; it and all later arguments are |
/// | `A` | the address of a pointer to new memory |
/// | `N`, `k`, `y` | the address of a new communicator, window or file; its colour; its key |
/// | `q` | the address of a new persistent request |
/// | `s`, `g`, `l` | a SPIR-V execution scope; a SPIR-V group operation; a mask of lanes |
///
/// A result is `U` or `V` as a buffer is, or `b` for a truth value that differs between members.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Roles(pub(crate) &'static str);

impl Roles {
    /// The letter of each argument.
    pub(crate) fn arguments(self) -> &'static [u8] {
        self.0.split('>').next().unwrap_or_default().as_bytes()
    }

    pub(crate) fn result(self) -> Option<u8> {
        self.0.split_once('>')?.1.bytes().next()
    }

    /// The first argument that has one of these letters.
    pub(crate) fn position(self, letters: &[u8]) -> Option<usize> {
        self.arguments().iter().position(|letter| letters.contains(letter))
    }
}
