//! What LLVM knows of target extension types, by their names.

use crate::{Context, LlvmVersion, TargetType};

bitflags::bitflags! {
    /// What can be done with a target extension type.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub(crate) struct TargetUses: u8 {
        /// It has a `zeroinitializer`.
        const ZERO = 1;
        const GLOBAL = 1 << 1;
        const LOCAL = 1 << 2;
        const LANE = 1 << 3;
        /// It can go through a `phi`, and to and from a function, which a type that is like a token cannot.
        const PASSED = 1 << 4;
    }
}

#[derive(Clone, Copy)]
pub(crate) struct TargetTraits {
    /// The release that brought it.
    pub(crate) since: LlvmVersion,
    pub(crate) uses: TargetUses,
}

macro_rules! traits {
    ($($name:literal $since:literal $($use:ident)*;)*) => {
        &[$(($name, TargetTraits {
            since: LlvmVersion::at($since),
            uses: TargetUses::empty()$(.union(TargetUses::$use))*,
        })),*]
    };
}

/// The first row that fits holds. A name that ends in a dot stands for all that start with it.
const TRAITS: &[(&str, TargetTraits)] = traits! {
    "spirv.Image" 16 GLOBAL LOCAL PASSED;
    "spirv.SignedImage" 21 GLOBAL LOCAL PASSED;
    "spirv.Type" 21 GLOBAL LOCAL PASSED;
    "spirv.IntegralConstant" 21 PASSED;
    "spirv.Literal" 21 PASSED;
    "spirv.Padding" 22 GLOBAL PASSED;
    "spirv." 16 ZERO GLOBAL LOCAL PASSED;
    "aarch64.svcount" 17 ZERO LOCAL PASSED;
    "riscv.vector.tuple" 20 ZERO LOCAL PASSED;
    "dx.Padding" 22 GLOBAL PASSED;
    "dx." 16 GLOBAL LOCAL;
    "amdgcn.named.barrier" 20 GLOBAL PASSED;
    "llvm.test.vectorelement" 21 LOCAL LANE PASSED;
    "wasm.externref" 23 ZERO GLOBAL LOCAL PASSED;
    "wasm.funcref" 23 ZERO GLOBAL LOCAL PASSED;
};

impl TargetType {
    pub(crate) fn traits(&self, ctx: &Context) -> TargetTraits {
        let name = self.name().text(ctx);
        let row = TRAITS.iter().find(|(own, _)| name == own || own.ends_with('.') && name.starts_with(own.as_bytes()));
        row.map_or(TargetTraits { since: LlvmVersion::at(16), uses: TargetUses::PASSED }, |&(_, traits)| traits)
    }
}
