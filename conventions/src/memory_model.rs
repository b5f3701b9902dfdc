//! OpenCL C's memory orders, scopes and fence flags: the numbers that clang gives them, and what they are in SPIR-V.

use irtool_spirv::{MemorySemantics as Semantics, Scope};

use crate::address_space::AddressSpace;

/// A value of `memory_scope`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum MemoryScope {
    /// `memory_scope_work_item`
    WorkItem,
    /// `memory_scope_work_group`
    WorkGroup,
    /// `memory_scope_device`
    Device,
    /// `memory_scope_all_devices`, and `memory_scope_all_svm_devices`
    AllDevices,
    /// `memory_scope_sub_group`
    SubGroup,
}

impl MemoryScope {
    /// Every scope, by its value.
    pub const ALL: [Self; 5] = [Self::WorkItem, Self::WorkGroup, Self::Device, Self::AllDevices, Self::SubGroup];

    /// The number that a call passes.
    pub const fn value(self) -> u32 {
        self as u32
    }

    /// The same scope in SPIR-V.
    pub const fn scope(self) -> Scope {
        [Scope::Invocation, Scope::Workgroup, Scope::Device, Scope::CrossDevice, Scope::Subgroup][self as usize]
    }

    /// A scope of SPIR-V, if OpenCL C has it.
    pub fn from_scope(scope: Scope) -> Option<Self> {
        Self::ALL.into_iter().find(|own| own.scope() == scope)
    }
}

/// A value of `memory_order`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum MemoryOrder {
    /// `memory_order_relaxed`
    Relaxed,
    /// C11's `memory_order_consume`, which OpenCL C lacks. It counts as `Acquire`.
    Consume,
    /// `memory_order_acquire`
    Acquire,
    /// `memory_order_release`
    Release,
    /// `memory_order_acq_rel`
    AcquireRelease,
    /// `memory_order_seq_cst`
    SequentiallyConsistent,
}

impl MemoryOrder {
    /// Every order, by its value.
    pub const ALL: [Self; 6] = [
        Self::Relaxed,
        Self::Consume,
        Self::Acquire,
        Self::Release,
        Self::AcquireRelease,
        Self::SequentiallyConsistent,
    ];

    /// The number that a call passes.
    pub const fn value(self) -> u32 {
        self as u32
    }

    /// Its bit in SPIR-V's memory semantics.
    pub const fn semantics(self) -> Semantics {
        match self {
            Self::Relaxed => Semantics(0),
            Self::Consume | Self::Acquire => Semantics::Acquire,
            Self::Release => Semantics::Release,
            Self::AcquireRelease => Semantics::AcquireRelease,
            Self::SequentiallyConsistent => Semantics::SequentiallyConsistent,
        }
    }

    /// The weakest order that gives all that the semantics ask for.
    pub fn from_semantics(semantics: Semantics) -> Self {
        let has = |order| semantics.contains(order) || semantics.contains(Semantics::AcquireRelease);
        match (has(Semantics::Acquire), has(Semantics::Release)) {
            _ if semantics.contains(Semantics::SequentiallyConsistent) => Self::SequentiallyConsistent,
            (true, true) => Self::AcquireRelease,
            (true, false) => Self::Acquire,
            (false, true) => Self::Release,
            (false, false) => Self::Relaxed,
        }
    }
}

bitflags::bitflags! {
    /// A value of `cl_mem_fence_flags`: the memory that a fence orders.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct FenceFlags: u32 {
        /// `CLK_LOCAL_MEM_FENCE`
        const LOCAL = 1;
        /// `CLK_GLOBAL_MEM_FENCE`
        const GLOBAL = 1 << 1;
        /// `CLK_IMAGE_MEM_FENCE`
        const IMAGE = 1 << 2;
    }
}

const MEMORIES: [(FenceFlags, Semantics); 3] = [
    (FenceFlags::LOCAL, Semantics::WorkgroupMemory),
    (FenceFlags::GLOBAL, Semantics::CrossWorkgroupMemory),
    (FenceFlags::IMAGE, Semantics::ImageMemory),
];

impl FenceFlags {
    /// What `get_fence` answers for a pointer into a space.
    pub const fn of_space(space: AddressSpace) -> Self {
        match space {
            AddressSpace::Private => Self::empty(),
            AddressSpace::Local => Self::LOCAL,
            _ => Self::GLOBAL,
        }
    }

    /// Their bits in SPIR-V's memory semantics.
    pub fn semantics(self) -> Semantics {
        MEMORIES.iter().filter(|row| self.contains(row.0)).fold(Semantics(0), |all, row| all | row.1)
    }

    /// The memory that the semantics name.
    pub fn from_semantics(semantics: Semantics) -> Self {
        MEMORIES.iter().filter(|row| semantics.contains(row.1)).map(|row| row.0).collect()
    }
}
