//! The optional words of an instruction.

bitflags::bitflags! {
    /// The optional words of an instruction or a constant expression. Each is named as it is written.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct Flags: u32 {
        /// `inbounds`
        const INBOUNDS = 1;
        /// `nusw`
        const NUSW = 1 << 1;
        /// `nuw`
        const NUW = 1 << 2;
        /// `nsw`
        const NSW = 1 << 3;
        /// `exact`
        const EXACT = 1 << 4;
        /// `disjoint`
        const DISJOINT = 1 << 5;
        /// `nneg`
        const NNEG = 1 << 6;
        /// `samesign`
        const SAMESIGN = 1 << 7;
        /// `reassoc`
        const REASSOC = 1 << 8;
        /// `nnan`
        const NNAN = 1 << 9;
        /// `ninf`
        const NINF = 1 << 10;
        /// `nsz`
        const NSZ = 1 << 11;
        /// `arcp`
        const ARCP = 1 << 12;
        /// `contract`
        const CONTRACT = 1 << 13;
        /// `afn`
        const AFN = 1 << 14;
        /// `weak`, on `cmpxchg`
        const WEAK = 1 << 15;
        /// `volatile`
        const VOLATILE = 1 << 16;
        /// `inalloca`, on `alloca`
        const INALLOCA = 1 << 17;
        /// `swifterror`, on `alloca`
        const SWIFTERROR = 1 << 18;
        /// `cleanup`, on `landingpad`
        const CLEANUP = 1 << 19;
        /// `tail`
        const TAIL = 1 << 20;
        /// `musttail`
        const MUSTTAIL = 1 << 21;
        /// `notail`
        const NOTAIL = 1 << 22;
        /// `elementwise`, on an `atomicrmw` that is atomic in each lane apart
        const ELEMENTWISE = 1 << 23;
    }
}

impl Flags {
    /// `fast`: every fast-math flag.
    pub const FAST: Self = Self::from_bits_truncate(0x7f << 8);
    /// The flags that make a result poison when their promise is broken.
    pub const POISON_GENERATING: Self = Self::from_bits_truncate(0xff).union(Self::NNAN).union(Self::NINF);
    /// The markers that come before `call`.
    pub(crate) const TAIL_KINDS: Self = Self::TAIL.union(Self::MUSTTAIL).union(Self::NOTAIL);
}
