//! The releases that have each flag and each operation of debug information.
#![allow(non_upper_case_globals)]

use crate::dwarf::*;
use crate::{DebugFlags, DwarfOperation, LlvmVersion, SubprogramFlags};

impl DebugFlags {
    /// The flags that a release does not have, whether they came later or were gone by then.
    pub fn missing_in(version: LlvmVersion) -> Self {
        let releases = [
            (Self::FIXED_ENUM, 7..8),
            (Self::TRIVIAL | Self::MAIN_SUBPROGRAM, 7..9),
            (Self::BLOCK_BYREF_STRUCT | Self::RESERVED, 7..10),
            (Self::ENUM_CLASS | Self::BIG_ENDIAN | Self::LITTLE_ENDIAN | Self::ALL_CALLS_DESCRIBED, 8..u32::MAX),
            (Self::ARGUMENT_NOT_MODIFIED, 9..10),
            (Self::NON_TRIVIAL, 9..u32::MAX),
            (Self::RESERVED_BIT_4 | Self::EXPORT_SYMBOLS, 10..u32::MAX),
            (Self::NAME_IS_SIMPLIFIED, 22..u32::MAX),
        ];
        releases.into_iter().filter(|(_, range)| !range.contains(&version.number())).map(|(flags, _)| flags).collect()
    }
}

impl SubprogramFlags {
    /// The flags that came after a release.
    pub fn missing_in(version: LlvmVersion) -> Self {
        let releases = [
            (Self::PURE | Self::ELEMENTAL | Self::RECURSIVE | Self::MAIN_SUBPROGRAM, 9),
            (Self::DELETED | Self::OBJC_DIRECT, 10),
        ];
        releases.into_iter().filter(|&(_, since)| version.number() < since).map(|(flags, _)| flags).collect()
    }
}

impl DwarfOperation {
    /// Whether a release takes it in an expression, if any does.
    pub fn is_in(&self, version: LlvmVersion) -> bool {
        let since = match self.code() {
            DW_OP_entry_value => return version.number() == 9,
            DW_OP_LLVM_convert | DW_OP_LLVM_tag_offset | DW_OP_deref_size => 9,
            DW_OP_LLVM_entry_value | DW_OP_reg0..=DW_OP_regx | DW_OP_bregx => 10,
            DW_OP_push_object_address => 11,
            DW_OP_consts | DW_OP_over | DW_OP_LLVM_implicit_pointer => 12,
            DW_OP_LLVM_arg => 13,
            DW_OP_eq..=DW_OP_ne => 17,
            DW_OP_LLVM_extract_bits_sext | DW_OP_LLVM_extract_bits_zext => 19,
            DW_OP_rot | DW_OP_neg | DW_OP_abs => 22,
            _ => 7,
        };
        since <= version.number()
    }
}
