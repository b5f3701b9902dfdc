//! The numbers of the format. Each table serves the reader and the writer.
//!
//! Those of attributes and of debug information are in the IR's own tables.

use irtool_ir::{
    AtomicOrdering, AttrForm, BinaryOp, CastOp, ComdatKind, DebugFlags, DebugRecordKind, DllStorage, Flags,
    FloatPredicate, IntPredicate, Linkage, Op, RmwOp, TlsModel, Type, UnnamedAddr, Visibility,
};

use crate::WriteError;

pub(crate) const MAGIC: &[u8] = b"BC\xc0\xde";
pub(crate) const WRAPPER_MAGIC: &[u8] = b"\xde\xc0\x17\x0b";

macro_rules! codes {
    ($($group:ident { $($name:ident = $code:literal),* $(,)? })*) => {
        $(pub(crate) mod $group { $(pub(crate) const $name: u32 = $code;)* })*
    };
}

codes! {
    block {
        INFO = 0, MODULE = 8, ATTRIBUTE_LISTS = 9, ATTRIBUTE_GROUPS = 10, CONSTANTS = 11, FUNCTION = 12,
        IDENTIFICATION = 13, NAMES = 14, METADATA = 15, ATTACHMENTS = 16, TYPES = 17, BUNDLE_TAGS = 21,
        METADATA_KINDS = 22, STRINGS = 23, SYNC_SCOPES = 26,
    }
    // The records of blocks that have one or two kinds.
    other {
        SET_BLOCK = 1, PRODUCER = 1, EPOCH = 2, STRING = 1, VALUE_NAME = 1, BLOCK_NAME = 2, ATTRIBUTE_LIST = 2,
        ATTRIBUTE_GROUP = 3,
    }
    module {
        VERSION = 1, TRIPLE = 2, DATA_LAYOUT = 3, ASSEMBLY = 4, SECTION = 5, LIBRARY = 6, VARIABLE = 7, FUNCTION = 8,
        GC = 11, COMDAT = 12, NAMES_OFFSET = 13, ALIAS = 14, SOURCE_FILENAME = 16, HASH = 17, IFUNC = 18,
    }
    attribute { FLAG = 0, INT = 1, KEY = 3, KEY_VALUE = 4, NO_TYPE = 5, TYPE = 6, RANGE = 7, RANGES = 8 }
    types {
        COUNT = 1, OPAQUE = 6, INT = 7, POINTER = 8, ARRAY = 11, VECTOR = 12, LITERAL_STRUCT = 18, NAME = 19,
        NAMED_STRUCT = 20, FUNCTION = 21, OPAQUE_POINTER = 25, TARGET = 26,
    }
    constant {
        SET_TYPE = 1, NULL = 2, UNDEF = 3, INT = 4, WIDE_INT = 5, FLOAT = 6, AGGREGATE = 7, STRING = 8, C_STRING = 9,
        BINARY = 10, CAST = 11, PLAIN_GEP = 12, SELECT = 13, EXTRACT_ELEMENT = 14, INSERT_ELEMENT = 15, SHUFFLE = 16,
        COMPARE = 17, RESIZING_SHUFFLE = 19, INBOUNDS_GEP = 20, BLOCK_ADDRESS = 21, DATA = 22, ASM_7 = 23,
        GEP_WITH_INDEX = 24, UNARY = 25, POISON = 26, DSO_LOCAL_EQUIVALENT = 27, ASM_13 = 28, NO_CFI = 29, ASM = 30,
        GEP_WITH_RANGE = 31, GEP = 32, PTRAUTH = 33, PTRAUTH_22 = 34,
    }
    metadata {
        VALUE = 2, TUPLE = 3, NAME = 4, DISTINCT_TUPLE = 5, KIND = 6, NAMED = 10, ATTACHMENT = 11, STRINGS = 35,
        GLOBAL_ATTACHMENT = 36, INDEX_OFFSET = 38, INDEX = 39, ARG_LIST = 46,
    }
    function {
        BLOCK_COUNT = 1, BINARY = 2, CAST = 3, EXTRACT_ELEMENT = 6, INSERT_ELEMENT = 7, SHUFFLE = 8, RET = 10, BR = 11,
        SWITCH = 12, INVOKE = 13, UNREACHABLE = 15, PHI = 16, ALLOCA = 19, LOAD = 20, VA_ARG = 23, EXTRACT_VALUE = 26,
        INSERT_VALUE = 27, COMPARE = 28, SELECT = 29, INDIRECT_BR = 31, SAME_LOCATION = 33, CALL = 34, LOCATION = 35,
        FENCE = 36, RMW_7 = 38, RESUME = 39, ATOMIC_LOAD = 41, GEP = 43, STORE = 44, ATOMIC_STORE = 45, CMPXCHG = 46,
        LANDING_PAD = 47, CLEANUP_RET = 48, CATCH_RET = 49, CATCH_PAD = 50, CLEANUP_PAD = 51, CATCH_SWITCH = 52,
        BUNDLE = 55, UNARY = 56, CALL_BR = 57, FREEZE = 58, RMW = 59, BLOCK_ADDRESS_USERS = 60, DEBUG_SIMPLE_VALUE = 64,
    }
}

/// The bits beside a call's convention.
pub(crate) mod call {
    pub(crate) const HAS_TYPE: u64 = 1 << 15;
    pub(crate) const INVOKE_HAS_TYPE: u64 = 1 << 13;
    pub(crate) const HAS_FAST_MATH: u64 = 1 << 17;
    /// Stands before a bundle operand that is metadata.
    pub(crate) const METADATA_OPERAND: u64 = 1 << 31;
}

/// The bit that says that an `alloca` names the allocated type, and not the pointer.
pub(crate) const ALLOCA_HAS_TYPE: u64 = 1 << 6;
/// The place in an attribute group that stands for the function itself.
pub(crate) const FUNCTION_INDEX: u64 = u32::MAX as u64;

/// Things with their codes. Of two codes for one thing, the first is written.
pub(crate) struct Codes<T: 'static> {
    what: &'static str,
    rows: &'static [(u8, T)],
}

impl<T: Copy + PartialEq> Codes<T> {
    #[inline]
    pub(crate) fn find(&self, code: u64) -> Option<T> {
        let has_code = |row: &&(u8, T)| u64::from(row.0) == code;
        self.rows.get(code as usize).filter(has_code).or_else(|| self.rows.iter().find(has_code)).map(|row| row.1)
    }

    #[inline]
    pub(crate) fn read(&self, code: u64) -> crate::error::Result<T> {
        self.find(code).ok_or_else(|| crate::error::fault!("{code} is not the code of {}", self.what))
    }

    #[inline]
    pub(crate) fn code(&self, thing: T) -> Option<u64> {
        self.rows.iter().find(|row| row.1 == thing).map(|row| row.0.into())
    }

    #[inline]
    pub(crate) fn write(&self, thing: T) -> Result<u64, WriteError> {
        self.code(thing).ok_or_else(|| WriteError::new(format_args!("{} has no code in bitcode", self.what)))
    }
}

macro_rules! tables {
    ($($name:ident: $ty:ty, $what:literal $(, using $variants:ident)? { $($code:literal $thing:expr),* $(,)? })*) => {
        $(pub(crate) const $name: Codes<$ty> = {
            $(use $variants::*;)?
            Codes { what: $what, rows: &[$(($code, $thing)),*] }
        };)*
    };
}

tables! {
    SIMPLE_TYPES: Type, "a type" {
        2 Type::VOID, 3 Type::FLOAT, 4 Type::DOUBLE, 5 Type::LABEL, 10 Type::HALF, 13 Type::X86_FP80, 14 Type::FP128,
        15 Type::PPC_FP128, 16 Type::METADATA, 17 Type::X86_MMX, 22 Type::TOKEN, 23 Type::BFLOAT, 24 Type::X86_AMX,
    }
    LINKAGES: Linkage, "a linkage", using Linkage {
        0 External, 2 Appending, 3 Internal, 7 ExternWeak, 8 Common, 9 Private, 12 AvailableExternally, 16 Weak,
        17 WeakOdr, 18 LinkOnce, 19 LinkOnceOdr,
    }
    VISIBILITIES: Visibility, "a visibility", using Visibility { 0 Default, 1 Hidden, 2 Protected }
    DLL_STORAGES: Option<DllStorage>, "a DLL storage class", using DllStorage { 0 None, 1 Some(Import), 2 Some(Export) }
    TLS_MODELS: Option<TlsModel>, "a model of thread-local storage", using TlsModel {
        0 None, 1 Some(GeneralDynamic), 2 Some(LocalDynamic), 3 Some(InitialExec), 4 Some(LocalExec),
    }
    UNNAMED_ADDRS: Option<UnnamedAddr>, "a kind of `unnamed_addr`", using UnnamedAddr {
        0 None, 1 Some(Global), 2 Some(Local),
    }
    CODE_MODELS: Option<&str>, "a code model" {
        0 None, 1 Some("tiny"), 2 Some("small"), 3 Some("kernel"), 4 Some("medium"), 5 Some("large"),
    }
    COMDAT_KINDS: ComdatKind, "a comdat selection kind", using ComdatKind {
        1 Any, 2 ExactMatch, 3 Largest, 4 NoDeduplicate, 4 NoDuplicates, 5 SameSize,
    }
    INT_OPS: BinaryOp, "an operation on integers", using BinaryOp {
        0 Add, 1 Sub, 2 Mul, 3 UDiv, 4 SDiv, 5 URem, 6 SRem, 7 Shl, 8 LShr, 9 AShr, 10 And, 11 Or, 12 Xor,
    }
    FLOAT_OPS: BinaryOp, "an operation on floats", using BinaryOp { 0 FAdd, 1 FSub, 2 FMul, 4 FDiv, 6 FRem }
    CASTS: CastOp, "a cast", using CastOp {
        0 Trunc, 1 ZExt, 2 SExt, 3 FpToUi, 4 FpToSi, 5 UiToFp, 6 SiToFp, 7 FpTrunc, 8 FpExt, 9 PtrToInt, 10 IntToPtr,
        11 BitCast, 12 AddrSpaceCast, 13 PtrToAddr,
    }
    RMW_OPS: RmwOp, "an atomic operation", using RmwOp {
        0 Xchg, 1 Add, 2 Sub, 3 And, 4 Nand, 5 Or, 6 Xor, 7 Max, 8 Min, 9 UMax, 10 UMin, 11 FAdd, 12 FSub, 13 FMax,
        14 FMin, 15 UIncWrap, 16 UDecWrap, 17 USubCond, 18 USubSat, 19 FMaximum, 20 FMinimum,
    }
    ORDERINGS: AtomicOrdering, "an atomic ordering", using AtomicOrdering {
        1 Unordered, 2 Monotonic, 3 Acquire, 4 Release, 5 AcqRel, 6 SeqCst,
    }
    DEBUG_RECORDS: DebugRecordKind, "an instruction", using DebugRecordKind {
        61 Value, 62 Declare, 63 Assign, 65 Label, 66 DeclareValue,
    }
}

/// The operands of a debug record in the order of the file, by their positions in the IR.
pub(crate) fn debug_record_order(kind: DebugRecordKind) -> &'static [usize] {
    match kind {
        DebugRecordKind::Label => &[0],
        DebugRecordKind::Assign => &[1, 2, 0, 3, 5, 4],
        _ => &[1, 2, 0],
    }
}

const FIRST_INT_PREDICATE: u64 = 32;

#[inline]
pub(crate) fn comparison(code: u64) -> Option<Op> {
    match code.checked_sub(FIRST_INT_PREDICATE) {
        Some(index) => IntPredicate::ALL.get(index as usize).copied().map(Op::ICmp),
        None => FloatPredicate::ALL.get(code as usize).copied().map(Op::FCmp),
    }
}

#[inline]
pub(crate) fn comparison_code(op: Op) -> Option<u64> {
    match op {
        Op::ICmp(predicate) => Some(FIRST_INT_PREDICATE + predicate as u64),
        Op::FCmp(predicate) => Some(predicate as u64),
        _ => None,
    }
}

#[inline]
pub(crate) fn binary_code(op: BinaryOp) -> Option<u64> {
    if op.is_float() { FLOAT_OPS.code(op) } else { INT_OPS.code(op) }
}

/// Flags with the position of the bit of each.
pub(crate) type FlagBits = &'static [(Flags, u8)];

#[rustfmt::skip]
pub(crate) const FAST_MATH: FlagBits = &[
    (Flags::NNAN, 1), (Flags::NINF, 2), (Flags::NSZ, 3), (Flags::ARCP, 4), (Flags::CONTRACT, 5),
    (Flags::AFN, 6), (Flags::REASSOC, 7),
];
pub(crate) const TAIL_KINDS: FlagBits = &[(Flags::TAIL, 0), (Flags::MUSTTAIL, 14), (Flags::NOTAIL, 16)];

/// Flags, each with one that it implies. The file has both, and the IR only the first.
pub(crate) const IMPLIED_FLAGS: [(Flags, Flags); 2] = [(Flags::INBOUNDS, Flags::NUSW), (Flags::MUSTTAIL, Flags::TAIL)];

/// The flags in the optional operand of an operation.
#[inline]
pub(crate) fn flag_bits(op: Op) -> FlagBits {
    use BinaryOp::*;
    match op {
        Op::Binary(Add | Sub | Mul | Shl) => &[(Flags::NUW, 0), (Flags::NSW, 1)],
        Op::Binary(UDiv | SDiv | LShr | AShr) => &[(Flags::EXACT, 0)],
        Op::Binary(Or) => &[(Flags::DISJOINT, 0)],
        Op::Binary(op) if op.is_float() => FAST_MATH,
        Op::Cast(CastOp::Trunc) => &[(Flags::NUW, 0), (Flags::NSW, 1)],
        Op::Cast(CastOp::ZExt) => &[(Flags::NNEG, 0)],
        Op::Cast(CastOp::UiToFp) => &[(Flags::NNEG, 0)],
        Op::Cast(CastOp::FpTrunc | CastOp::FpExt) => FAST_MATH,
        Op::FNeg | Op::FCmp(_) | Op::Select | Op::Phi | Op::Call(_) => FAST_MATH,
        Op::ICmp(_) => &[(Flags::SAMESIGN, 0)],
        Op::Gep { .. } => &[(Flags::INBOUNDS, 0), (Flags::NUSW, 1), (Flags::NUW, 2)],
        Op::Alloca { .. } => &[(Flags::INALLOCA, 5), (Flags::SWIFTERROR, 7)],
        _ => &[],
    }
}

#[inline]
pub(crate) fn read_flags(table: FlagBits, bits: u64) -> Flags {
    if bits == 0 {
        return Flags::empty();
    }
    // Before LLVM 6 the lowest bit stood for all of fast math.
    if bits & 1 != 0 && table == FAST_MATH {
        return Flags::FAST;
    }
    let flags: Flags = table.iter().filter(|row| bits >> row.1 & 1 != 0).map(|row| row.0).collect();
    IMPLIED_FLAGS.iter().filter(|row| flags.contains(row.0)).fold(flags, |flags, row| flags - row.1)
}

/// The debug-info flags whose bits have since been given another meaning: each with its bit, and its releases.
pub(crate) const RETIRED_DEBUG_FLAGS: &[(DebugFlags, u64, std::ops::RangeInclusive<u32>)] = &[
    (DebugFlags::BLOCK_BYREF_STRUCT, 1 << 4, 0..=9),
    (DebugFlags::RESERVED, 1 << 15, 0..=9),
    (DebugFlags::MAIN_SUBPROGRAM, 1 << 21, 0..=8),
    (DebugFlags::ARGUMENT_NOT_MODIFIED, 1 << 21, 9..=9),
    (DebugFlags::FIXED_ENUM, 1 << 24, 0..=7),
    (DebugFlags::TRIVIAL, 1 << 26, 0..=8),
];

/// The bits of `spFlags` that were the field `virtuality`.
pub(crate) const VIRTUALITY: u64 = 3;

/// The top byte of a `memory` attribute is the version of its layout.
pub(crate) const MEMORY_VERSION_SHIFT: u32 = 56;

/// Where the IR keeps each pair of bits of a `memory` attribute, from the lowest. A location that is not listed is
/// part of all other memory.
pub(crate) fn memory_locations(release: u32) -> impl Iterator<Item = u32> + Clone {
    let named = |range: std::ops::Range<usize>| AttrForm::MEMORY_LOCATIONS[range].iter().map(|row| row.1);
    named(0..if release >= 21 { 3 } else { 2 }).chain([0]).chain(named(3..if release >= 22 { 5 } else { 3 }))
}

/// A signed number, from the form that has its sign in the lowest bit.
#[inline]
pub(crate) fn read_signed(bits: u64) -> i64 {
    match bits {
        1 => i64::MIN,
        _ if bits & 1 == 0 => (bits >> 1) as i64,
        _ => -((bits >> 1) as i64),
    }
}

#[inline]
pub(crate) fn write_signed(value: i64) -> u64 {
    value.unsigned_abs() << 1 | u64::from(value < 0)
}
