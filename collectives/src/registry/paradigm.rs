//! The programming models, and the ways in which their collectives differ.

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
