//! The words that stand for numbers in a field, alone or joined by `|`.

/// A set of words that stand for numbers, such as the DWARF tags.
#[derive(Debug)]
pub struct Vocabulary {
    what: &'static str,
    max: u32,
    words: &'static [(&'static str, u32)],
}

impl Vocabulary {
    /// `words` are in the order of their numbers.
    pub(super) const fn new(what: &'static str, max: u32, words: &'static [(&'static str, u32)]) -> Self {
        Self { what, max, words }
    }

    /// What one of its words is, for messages: "a DWARF tag".
    pub fn what(&self) -> &'static str {
        self.what
    }

    /// The greatest number that may be written in place of a word.
    pub fn max(&self) -> u32 {
        self.max
    }

    /// The number that a word stands for.
    #[inline]
    pub fn value(&self, word: &[u8]) -> Option<u32> {
        self.words.iter().find(|(name, _)| name.as_bytes() == word).map(|&(_, value)| value)
    }

    /// The word for a number.
    #[inline]
    pub fn word(&self, value: u64) -> Option<&'static str> {
        let first = self.words.partition_point(|&(_, other)| u64::from(other) < value);
        self.words.get(first).filter(|&&(_, other)| u64::from(other) == value).map(|&(name, _)| name)
    }
}

/// The names of a set of flags, such as `DIFlagPublic`.
#[derive(Debug)]
pub struct FlagNames {
    what: &'static str,
    names: &'static [(&'static str, u64)],
}

impl FlagNames {
    /// What one of its names is, for messages.
    pub fn what(&self) -> &'static str {
        self.what
    }

    /// The bits that a name stands for.
    #[inline]
    pub fn value(&self, word: &[u8]) -> Option<u64> {
        self.names.iter().find(|(name, _)| name.as_bytes() == word).map(|&(_, bits)| bits)
    }

    /// Calls `each` with the names of the flags in `bits`, in LLVM's order. Returns the bits that have no name.
    pub(crate) fn split(&self, mut bits: u64, mut each: impl FnMut(&'static str)) -> u64 {
        for &(name, flag) in self.names {
            if bits == 0 {
                break;
            }
            if bits & flag == flag {
                bits &= !flag;
                each(name);
            }
        }
        bits
    }
}

/// Defines a set of flags and its names, in the order that they are printed: one of several bits before its parts.
macro_rules! named_flags {
    ($(#[$doc:meta])* $set:ident, $table:ident($what:literal) { $($flag:ident $name:literal = $bits:expr,)* }) => {
        bitflags::bitflags! {
            $(#[$doc])*
            #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
            pub struct $set: u64 {
                $(#[doc = concat!("`", $name, "`")] const $flag = $bits;)*
            }
        }

        pub(super) static $table: FlagNames = FlagNames { what: $what, names: &[$(($name, $bits)),*] };
    };
}

named_flags! {
    /// The `flags` of a type, a variable or a subprogram. LLVM has given some bits a second meaning, so the names that
    /// it retired are kept apart, above bit 31.
    DebugFlags, DEBUG_FLAGS("a debug info flag") {
        PUBLIC "DIFlagPublic" = 3,
        PRIVATE "DIFlagPrivate" = 1,
        PROTECTED "DIFlagProtected" = 2,
        VIRTUAL_INHERITANCE "DIFlagVirtualInheritance" = 3 << 16,
        SINGLE_INHERITANCE "DIFlagSingleInheritance" = 1 << 16,
        MULTIPLE_INHERITANCE "DIFlagMultipleInheritance" = 2 << 16,
        INDIRECT_VIRTUAL_BASE "DIFlagIndirectVirtualBase" = 1 << 2 | 1 << 5,
        FWD_DECL "DIFlagFwdDecl" = 1 << 2,
        APPLE_BLOCK "DIFlagAppleBlock" = 1 << 3,
        RESERVED_BIT_4 "DIFlagReservedBit4" = 1 << 4,
        BLOCK_BYREF_STRUCT "DIFlagBlockByrefStruct" = 1 << 32,
        VIRTUAL "DIFlagVirtual" = 1 << 5,
        ARTIFICIAL "DIFlagArtificial" = 1 << 6,
        EXPLICIT "DIFlagExplicit" = 1 << 7,
        PROTOTYPED "DIFlagPrototyped" = 1 << 8,
        OBJC_CLASS_COMPLETE "DIFlagObjcClassComplete" = 1 << 9,
        OBJECT_POINTER "DIFlagObjectPointer" = 1 << 10,
        VECTOR "DIFlagVector" = 1 << 11,
        STATIC_MEMBER "DIFlagStaticMember" = 1 << 12,
        LVALUE_REFERENCE "DIFlagLValueReference" = 1 << 13,
        RVALUE_REFERENCE "DIFlagRValueReference" = 1 << 14,
        EXPORT_SYMBOLS "DIFlagExportSymbols" = 1 << 15,
        RESERVED "DIFlagReserved" = 1 << 33,
        INTRODUCED_VIRTUAL "DIFlagIntroducedVirtual" = 1 << 18,
        BIT_FIELD "DIFlagBitField" = 1 << 19,
        NO_RETURN "DIFlagNoReturn" = 1 << 20,
        MAIN_SUBPROGRAM "DIFlagMainSubprogram" = 1 << 34,
        ARGUMENT_NOT_MODIFIED "DIFlagArgumentNotModified" = 1 << 35,
        TYPE_PASS_BY_VALUE "DIFlagTypePassByValue" = 1 << 22,
        TYPE_PASS_BY_REFERENCE "DIFlagTypePassByReference" = 1 << 23,
        ENUM_CLASS "DIFlagEnumClass" = 1 << 24,
        FIXED_ENUM "DIFlagFixedEnum" = 1 << 36,
        THUNK "DIFlagThunk" = 1 << 25,
        NON_TRIVIAL "DIFlagNonTrivial" = 1 << 26,
        TRIVIAL "DIFlagTrivial" = 1 << 37,
        BIG_ENDIAN "DIFlagBigEndian" = 1 << 27,
        LITTLE_ENDIAN "DIFlagLittleEndian" = 1 << 28,
        ALL_CALLS_DESCRIBED "DIFlagAllCallsDescribed" = 1 << 29,
        NAME_IS_SIMPLIFIED "DIFlagNameIsSimplified" = 1 << 30,
    }
}

named_flags! {
    /// The `spFlags` of a subprogram.
    SubprogramFlags, SUBPROGRAM_FLAGS("a subprogram flag") {
        VIRTUAL "DISPFlagVirtual" = 1,
        PURE_VIRTUAL "DISPFlagPureVirtual" = 2,
        LOCAL_TO_UNIT "DISPFlagLocalToUnit" = 1 << 2,
        DEFINITION "DISPFlagDefinition" = 1 << 3,
        OPTIMIZED "DISPFlagOptimized" = 1 << 4,
        PURE "DISPFlagPure" = 1 << 5,
        ELEMENTAL "DISPFlagElemental" = 1 << 6,
        RECURSIVE "DISPFlagRecursive" = 1 << 7,
        MAIN_SUBPROGRAM "DISPFlagMainSubprogram" = 1 << 8,
        DELETED "DISPFlagDeleted" = 1 << 9,
        OBJC_DIRECT "DISPFlagObjCDirect" = 1 << 11,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::dwarf;

    #[test]
    fn every_word_is_found_by_its_number() {
        for vocabulary in [&dwarf::TAGS, &dwarf::ENCODINGS, &dwarf::OPERATIONS, &dwarf::LANGUAGES, &dwarf::CONVENTIONS]
        {
            for &(word, value) in vocabulary.words {
                assert_eq!(vocabulary.value(word.as_bytes()), Some(value));
                assert_eq!(vocabulary.word(value.into()), Some(word));
            }
        }
    }

    #[test]
    fn flags_of_several_bits_are_named_whole() {
        let mut names = Vec::new();
        let rest = DEBUG_FLAGS.split(3 | 1 << 6 | 2 << 16 | 1 << 31, |name| names.push(name));
        assert_eq!((names, rest), (vec!["DIFlagPublic", "DIFlagMultipleInheritance", "DIFlagArtificial"], 1 << 31));
    }
}
