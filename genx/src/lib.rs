//! Resolution of generic-address-space pointers in LLVM IR.
//!
//! | Pass | Does |
//! |---|---|
//! | [`ResolveGeneric`] | leaves no generic pointer, so that the module runs on devices that lack them |
//! | [`GasDynamicResolution`] | what the pass of that name in Intel's GenX back end does |
//! | [`LowerRegions`] | turns GenX's [`Region`] reads and writes into shuffles |
//!
//! ```
//! use irtool_genx::ResolveGeneric;
//! use irtool_passes::Pipeline;
//!
//! let mut module = irtool_parser::parse("
//!     define spir_kernel void @clear(ptr addrspace(3) %shared) {
//!       %generic = addrspacecast ptr addrspace(3) %shared to ptr addrspace(4)
//!       store i32 0, ptr addrspace(4) %generic
//!       ret void
//!     }")?;
//! let statistics = Pipeline::new().then(ResolveGeneric::default()).run(&mut module)?;
//!
//! assert!(module.to_string().contains("store i32 0, ptr addrspace(3) %shared"));
//! assert_eq!(statistics.get("resolve-generic", "accesses resolved statically"), 1);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

#![forbid(unsafe_code)]

mod access;
mod callee;
mod dynamic;
mod expand;
mod region;
mod resolve;
mod space;

pub use dynamic::{CastAnalysis, GasDynamicResolution};
#[cfg(feature = "testkit")]
pub use region::with_region_functions;
pub use region::{LowerRegions, Region, RegionError};
pub use resolve::ResolveGeneric;
pub use space::{Space, Spaces};

/// Adds the passes of this crate to a registry.
pub fn register(registry: &mut irtool_passes::Registry) {
    registry
        .add(dynamic::NAME, "Resolve generic loads and stores by a tag, as Intel's GenX back end does", |_| {
            Ok(GasDynamicResolution)
        })
        .add(region::NAME, "Turn GenX region reads and writes into shuffles", |_| Ok(LowerRegions))
        .add(resolve::NAME, "Remove every generic pointer; <budget=N> limits the instructions copied", |params| {
            let pass = ResolveGeneric::default();
            Ok(match params.value("budget")? {
                Some(instructions) => pass.with_budget(instructions),
                None => pass,
            })
        });
}
