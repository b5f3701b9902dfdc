//! MPI's predefined handles. Each is MPICH's 32-bit integer, whichever library the program is for.

pub(crate) const COMM_WORLD: u64 = 0x4400_0000;
pub(crate) const COMM_SELF: u64 = 0x4400_0001;
pub(crate) const COMM_NULL: u64 = 0x0400_0000;
/// `MPI_UNDEFINED`, in 32 bits.
pub(crate) const UNDEFINED_COLOUR: u64 = -32766i32 as u32 as u64;
/// A predefined datatype is this, with its size in the second byte.
const BASIC_DATATYPE: u64 = 0x4c00_0000;
/// `MPI_FLOAT_INT` and the other pairs are this, with their number.
const PAIR_DATATYPE: u64 = 0x8c00_0000;

/// A predefined operation is this, with its number.
const OPERATION: u64 = 0x5800_0000;

/// The variables of Open MPI that are datatypes, each with MPICH's handle and whether it is of integers.
const DATATYPES: &[(&str, u64, bool)] = &[
    ("char", 0x4c00_0101, false),
    ("byte", 0x4c00_010d, false),
    ("packed", 0x4c00_010f, false),
    ("float", 0x4c00_040a, false),
    ("double", 0x4c00_080b, false),
    ("unsigned_char", 0x4c00_0102, true),
    ("c_bool", 0x4c00_013f, true),
    ("cxx_bool", 0x4c00_0133, true),
    ("short", 0x4c00_0203, true),
    ("int", 0x4c00_0405, true),
    ("unsigned", 0x4c00_0406, true),
    ("long", 0x4c00_0807, true),
    ("unsigned_long", 0x4c00_0808, true),
    ("long_long_int", 0x4c00_0809, true),
    ("unsigned_long_long", 0x4c00_0819, true),
    ("int32_t", 0x4c00_0439, true),
    ("int64_t", 0x4c00_083a, true),
    ("uint32_t", 0x4c00_043d, true),
    ("uint64_t", 0x4c00_083e, true),
    ("aint", 0x4c00_0843, true),
    ("offset", 0x4c00_0844, true),
];

type Reduction = fn(i64, i64) -> i64;

/// The variables of Open MPI that are operations, in the order of MPICH's numbers from 1 on.
const OPERATIONS: &[(&str, Reduction)] = &[
    ("op_max", i64::max),
    ("op_min", i64::min),
    ("op_sum", i64::wrapping_add),
    ("op_prod", i64::wrapping_mul),
    ("op_land", |one, other| (one != 0 && other != 0).into()),
    ("op_band", |one, other| one & other),
    ("op_lor", |one, other| (one != 0 || other != 0).into()),
    ("op_bor", |one, other| one | other),
];

/// The handle that the address of one of Open MPI's variables is.
pub(super) fn open_mpi_handle(name: &[u8]) -> Option<u32> {
    let handle = match str::from_utf8(name).ok()?.strip_prefix("ompi_mpi_")? {
        "comm_world" => COMM_WORLD,
        "comm_self" => COMM_SELF,
        "comm_null" => COMM_NULL,
        name if let Some(index) = OPERATIONS.iter().position(|entry| entry.0 == name) => OPERATION + 1 + index as u64,
        name => DATATYPES.iter().find(|entry| entry.0 == name)?.1,
    };
    Some(handle as u32)
}

pub(crate) fn is_integer(datatype: u64) -> bool {
    DATATYPES.iter().any(|&(_, handle, is_integer)| handle == datatype && is_integer)
}

pub(crate) fn datatype_size(handle: u64) -> Option<i64> {
    match handle & !0xffff {
        BASIC_DATATYPE => Some((handle >> 8 & 0xff) as i64),
        PAIR_DATATYPE => [8, 16, 16, 8, 32].get((handle - PAIR_DATATYPE) as usize).copied(),
        _ => None,
    }
}

/// What a predefined operation makes of two integers. Unsigned ones count as signed, as samples are small.
pub(crate) fn reduce(operation: u64, one: i64, other: i64) -> Option<i64> {
    let index = usize::try_from(operation.checked_sub(OPERATION + 1)?).ok()?;
    Some(OPERATIONS.get(index)?.1(one, other))
}
