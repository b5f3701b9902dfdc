//! How the value of an attribute is written, and how it is held.

/// The shape of what follows an attribute's name. Each variant says which [`AttrValue`](crate::AttrValue) holds it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum AttrForm {
    /// Nothing.
    Flag,
    /// `(T)`, as a `Type`.
    Type,
    /// `(T)`, as a `Type`; or `None`, as in the LLVM that took the type from the pointer.
    OptionalType,
    /// ` N`, as an `Int` of bytes.
    Alignment,
    /// `(N)`, as an `Int` of bytes.
    StackAlignment,
    /// `(N)`, as an `Int` that is not zero.
    Bytes,
    /// `(N)`, as an `Int` that is not zero; or `None`, for all the bytes.
    OptionalBytes,
    /// `(size, count)`, as the high and low halves of an `Int`. A missing count is `u32::MAX`.
    AllocSize,
    /// `(min, max)`, as the high and low halves of an `Int`.
    VScaleRange,
    /// `(sync)`, as the `Int` 1; or `None` for the asynchronous tables that the bare word means.
    UnwindTable,
    /// `("a,b")`, as an `Int` of the bits of the [`words`](Self::words).
    AllocKind,
    /// `(a b)`, as an `Int` of the bits of the [`words`](Self::words).
    FloatClasses,
    /// `(access, location: access)`, as an `Int` with two bits for each of the
    /// [`MEMORY_LOCATIONS`](Self::MEMORY_LOCATIONS), and the lowest two for all other memory.
    Memory,
    /// `(a, ret: b)`, as an `Int`: the low four bits for what is captured by returning, and the next four for the rest.
    Captures,
    /// `(output|input, float: output|input)`, as an `Int` with two bits for each of the four, the first lowest.
    Denormals,
    /// `(iN low, high)`, as `Ranges` of one.
    Range,
    /// `((low, high), ...)`, as `Ranges` of 64 bits.
    RangeList,
}

impl AttrForm {
    /// The locations that `memory(...)` can name, in printing order, and the position of the two bits of each.
    pub const MEMORY_LOCATIONS: &[(&str, u32)] =
        &[("argmem", 2), ("inaccessiblemem", 4), ("errnomem", 6), ("target_mem0", 8), ("target_mem1", 10)];

    /// The bits of the locations that LLVM 23 calls `target_mem` together.
    pub const TARGET_MEMORY: u64 = 0xf << 8;

    /// The words that can stand in it, with their bits. Of two that overlap, the wider comes first.
    #[rustfmt::skip]
    pub fn words(self) -> &'static [(&'static str, u64)] {
        match self {
            Self::UnwindTable => &[("sync", 1)],
            Self::AllocKind => {
                &[("alloc", 1), ("realloc", 2), ("free", 4), ("uninitialized", 8), ("zeroed", 16), ("aligned", 32)]
            }
            Self::FloatClasses => &[
                ("all", 0x3ff), ("nan", 0x3), ("snan", 0x1), ("qnan", 0x2), ("inf", 0x204), ("ninf", 0x4),
                ("pinf", 0x200), ("zero", 0x60), ("nzero", 0x20), ("pzero", 0x40), ("sub", 0x90), ("nsub", 0x10),
                ("psub", 0x80), ("norm", 0x108), ("nnorm", 0x8), ("pnorm", 0x100),
            ],
            Self::Memory => &[("readwrite", 3), ("read", 1), ("write", 2), ("none", 0)],
            Self::Captures => {
                &[("address", 3), ("address_is_null", 1), ("provenance", 12), ("read_provenance", 4), ("none", 0)]
            }
            Self::Denormals => &[("ieee", 0), ("preservesign", 1), ("positivezero", 2), ("dynamic", 3)],
            _ => &[],
        }
    }

    /// The bits of one of its [`words`](Self::words).
    pub fn bits(self, word: &[u8]) -> Option<u64> {
        self.words().iter().find(|(name, _)| name.as_bytes() == word).map(|&(_, bits)| bits)
    }
}
