//! The kinds of memory that a GPU has, the numbers that each target gives them, and their SPIR-V storage classes.

use irtool_ir::{Context, Type};
use irtool_spirv::StorageClass;

/// A kind of memory, by its name in OpenCL C. The methods that speak of a number mean that of SPIR.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum AddressSpace {
    /// The memory of one work-item.
    Private = 0,
    /// The memory of the device.
    Global = 1,
    /// Memory that kernels only read.
    Constant = 2,
    /// The memory of a work-group, which CUDA calls shared.
    Local = 3,
    /// Private, local or global memory, whichever a pointer was cast from.
    Generic = 4,
    /// The part of global memory that is allocated on the device.
    GlobalDevice = 5,
    /// The part of global memory that is allocated on the host.
    GlobalHost = 6,
    /// Built-in variables and other inputs.
    Input = 7,
    /// The outputs of a shader.
    Output = 8,
    /// Functions whose address is taken.
    Code = 9,
}

/// Each space in the order of its number, with its name and its storage class.
const SPACES: [(AddressSpace, &str, StorageClass); 10] = [
    (AddressSpace::Private, "private", StorageClass::Function),
    (AddressSpace::Global, "global", StorageClass::CrossWorkgroup),
    (AddressSpace::Constant, "constant", StorageClass::UniformConstant),
    (AddressSpace::Local, "local", StorageClass::Workgroup),
    (AddressSpace::Generic, "generic", StorageClass::Generic),
    (AddressSpace::GlobalDevice, "global_device", StorageClass::DeviceOnlyINTEL),
    (AddressSpace::GlobalHost, "global_host", StorageClass::HostOnlyINTEL),
    (AddressSpace::Input, "input", StorageClass::Input),
    (AddressSpace::Output, "output", StorageClass::Output),
    (AddressSpace::Code, "code", StorageClass::CodeSectionINTEL),
];

impl AddressSpace {
    /// Every space, in the order of their numbers.
    pub fn all() -> impl Iterator<Item = Self> + Clone {
        SPACES.iter().map(|row| row.0)
    }

    /// Its number, as in `addrspace(3)`.
    #[inline]
    pub const fn number(self) -> u32 {
        self as u32
    }

    /// The space with this number.
    #[inline]
    pub fn from_number(number: u32) -> Option<Self> {
        SPACES.get(number as usize).map(|row| row.0)
    }

    /// The space of a pointer or of a vector of pointers.
    #[inline]
    pub fn of(ctx: &Context, ty: Type) -> Option<Self> {
        Self::from_number(ty.scalar(ctx).address_space(ctx)?)
    }

    /// Its name, which is its qualifier in OpenCL C if it has one.
    pub const fn name(self) -> &'static str {
        SPACES[self as usize].1
    }

    /// Its storage class in a SPIR-V kernel.
    #[inline]
    pub const fn storage_class(self) -> StorageClass {
        SPACES[self as usize].2
    }

    /// The space of a storage class. Private memory has two: `Private` is that of variables outside functions.
    pub fn from_storage_class(class: StorageClass) -> Option<Self> {
        let class = if class == StorageClass::Private { StorageClass::Function } else { class };
        SPACES.iter().find(|row| row.2 == class).map(|row| row.0)
    }

    /// [`Global`](Self::Global) for the parts of global memory, and any other space itself.
    #[inline]
    pub const fn whole(self) -> Self {
        match self {
            Self::GlobalDevice | Self::GlobalHost => Self::Global,
            _ => self,
        }
    }
}

/// How a family of targets numbers the address spaces.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Numbering {
    /// `spir`, `spir64` and the `spirv` triples.
    Spir,
    /// `nvptx` and `nvptx64`.
    Nvptx,
    /// `amdgcn`.
    Amdgpu,
}

/// The numbers that NVPTX and AMDGPU share. Each has further spaces of its own, which SPIR lacks.
const FLAT: [(u32, AddressSpace); 5] = [
    (0, AddressSpace::Generic),
    (1, AddressSpace::Global),
    (3, AddressSpace::Local),
    (4, AddressSpace::Constant),
    (5, AddressSpace::Private),
];

impl Numbering {
    /// That of a target triple. A CPU has none.
    pub fn of_triple(triple: impl AsRef<[u8]>) -> Option<Self> {
        let starts = [("spir", Self::Spir), ("nvptx", Self::Nvptx), ("amdgcn", Self::Amdgpu)];
        starts.into_iter().find(|row| triple.as_ref().starts_with(row.0.as_bytes())).map(|row| row.1)
    }

    /// The space that has this number.
    pub fn space(self, number: u32) -> Option<AddressSpace> {
        match self {
            Self::Spir => AddressSpace::from_number(number),
            Self::Nvptx | Self::Amdgpu => FLAT.iter().find(|row| row.0 == number).map(|row| row.1),
        }
    }

    /// The number of a space, if the target has it.
    pub fn number(self, space: AddressSpace) -> Option<u32> {
        match self {
            Self::Spir => Some(space.number()),
            Self::Nvptx | Self::Amdgpu => FLAT.iter().find(|row| row.1 == space).map(|row| row.0),
        }
    }
}
