//! The address spaces that a generic pointer can point into, and sets of them.

use std::fmt;
use std::ops::{BitOr, BitOrAssign};

use irtool_conventions::AddressSpace;
use irtool_ir::{Const, Context, Type};

/// The number of the generic address space.
pub(crate) const GENERIC: u32 = AddressSpace::Generic.number();

/// Where a tag starts in a 64-bit pointer. It takes the three bits from there up.
pub(crate) const TAG_SHIFT: u32 = 61;

/// The counters that both resolving passes keep.
pub(crate) const STATIC_ACCESSES: &str = "accesses resolved statically";
pub(crate) const DYNAMIC_ACCESSES: &str = "accesses resolved at run time";
pub(crate) const TAGGED_POINTERS: &str = "pointers tagged";

/// A named address space that a generic pointer can point into.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Space {
    /// The memory of one work-item: address space 0.
    Private,
    /// The memory of a work-group: address space 3.
    Local,
    /// The memory of the device: address space 1.
    Global,
}

impl Space {
    pub(crate) const ALL: [Self; 3] = [Self::Private, Self::Local, Self::Global];

    /// The space with this number in LLVM IR.
    pub fn from_number(number: u32) -> Option<Self> {
        Self::ALL.into_iter().find(|space| space.number() == number)
    }

    /// Its number in LLVM IR.
    pub fn number(self) -> u32 {
        AddressSpace::from(self).number()
    }

    /// Its name in OpenCL C.
    pub fn name(self) -> &'static str {
        AddressSpace::from(self).name()
    }

    /// The top three bits of a tagged pointer into it. A global pointer has no tag.
    pub fn tag(self) -> Option<u8> {
        [Some(1), Some(2), None][self as usize]
    }

    /// The space of a pointer or of a vector of pointers.
    pub(crate) fn of(ctx: &Context, ty: Type) -> Option<Self> {
        Self::from_number(space_number(ctx, ty)?)
    }
}

impl From<Space> for AddressSpace {
    fn from(space: Space) -> Self {
        [Self::Private, Self::Local, Self::Global][space as usize]
    }
}

/// A set of [`Space`]s.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Spaces(SpaceFlags);

bitflags::bitflags! {
    #[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
    struct SpaceFlags: u8 {
        const PRIVATE = 1;
        const LOCAL = 1 << 1;
        const GLOBAL = 1 << 2;
    }
}

impl Spaces {
    /// No space, as for a pointer that is always null.
    pub const NONE: Self = Self(SpaceFlags::empty());
    /// Private, local and global memory.
    pub const ANY: Self = Self(SpaceFlags::all());

    /// Whether a space is among them.
    pub fn contains(self, space: Space) -> bool {
        self.0.contains(Self::from(space).0)
    }

    /// The spaces: private, then local, then global.
    pub fn iter(self) -> impl DoubleEndedIterator<Item = Space> + Clone {
        Space::ALL.into_iter().filter(move |&space| self.contains(space))
    }

    /// The only space that an access can reach, unless there are several. With none, any serves.
    pub(crate) fn sole(self) -> Option<Space> {
        (self.iter().count() <= 1).then(|| self.iter().next().unwrap_or(Space::Global))
    }

    /// Whether no space is in both sets.
    pub(crate) fn is_disjoint(self, other: Self) -> bool {
        !self.0.intersects(other.0)
    }
}

impl From<Space> for Spaces {
    fn from(space: Space) -> Self {
        Self(match space {
            Space::Private => SpaceFlags::PRIVATE,
            Space::Local => SpaceFlags::LOCAL,
            Space::Global => SpaceFlags::GLOBAL,
        })
    }
}

impl<T: Into<Spaces>> BitOr<T> for Spaces {
    type Output = Self;

    fn bitor(self, other: T) -> Self {
        Self(self.0 | other.into().0)
    }
}

impl<T: Into<Spaces>> BitOrAssign<T> for Spaces {
    fn bitor_assign(&mut self, other: T) {
        *self = *self | other;
    }
}

impl fmt::Debug for Spaces {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_set().entries(self.iter()).finish()
    }
}

/// The address space of a pointer or of a vector of pointers.
pub(crate) fn space_number(ctx: &Context, ty: Type) -> Option<u32> {
    ty.scalar(ctx).address_space(ctx)
}

/// Whether a type is a generic pointer or a vector of them.
pub(crate) fn is_generic(ctx: &Context, ty: Type) -> bool {
    space_number(ctx, ty) == Some(GENERIC)
}

/// Whether generic pointers are wide enough for a tag.
pub(crate) fn has_room_for_tags(ctx: &Context) -> bool {
    ctx.data_layout().pointer_width(GENERIC) == 64
}

/// An integer, in every lane if the type is a vector. The lanes are listed, since LLVM before 18 cannot read `splat`.
pub(crate) fn each_lane(ctx: &Context, ty: Type, value: i128) -> Const {
    match ty.lanes(ctx).filter(|_| value != 0) {
        Some(lanes) => ctx.const_aggregate(ty, &vec![ctx.const_int(ty.scalar(ctx), value); lanes as usize]),
        None => ctx.const_int(ty, value),
    }
}

/// Whether a pointer is not plainly inside a variable or an `alloca`.
pub(crate) fn may_be_null(function: irtool_ir::Function<'_>, pointer: irtool_ir::Value) -> bool {
    let object = irtool_passes::UnderlyingObject::in_same_space(function, pointer);
    !(object.is_in_bounds && object.is_variable(function))
}
