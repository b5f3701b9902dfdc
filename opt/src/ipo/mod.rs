//! The passes that look across functions.

mod address_spaces;
mod attributes;
mod available;
mod constants;
mod dead_arguments;
mod globals;
mod inline;
mod private;

use irtool_passes::Registry;

pub use address_spaces::InferAddressSpaces;
pub use attributes::{FunctionAttrs, LibraryAttrs};
pub use available::DropAvailableExternally;
pub use constants::ConstantArguments;
pub use dead_arguments::DeadArguments;
pub use globals::GlobalOpt;
pub use inline::CostInline;

pub(crate) fn register(registry: &mut Registry) {
    registry
        .add("cost-inline", "Inline from the callees up where it pays; <threshold=N> sets the cost", |params| {
            let pass = CostInline::default();
            Ok(params.value("threshold")?.map_or(pass, |cost| pass.with_threshold(cost)))
        })
        .add("deadargelim", "Remove the unused parameters and results of local functions", |_| Ok(DeadArguments))
        .add("elim-avail-extern", "Drop the bodies of available_externally functions", |_| Ok(DropAvailableExternally))
        .add("function-attrs", "Infer attributes from the bodies of functions", |_| Ok(FunctionAttrs))
        .add("globalopt", "Make unwritten local variables constant, and drop stores to unread ones", |_| Ok(GlobalOpt))
        .add("infer-address-spaces", "Access memory in its own space, not by generic pointers", |_| {
            Ok(InferAddressSpaces)
        })
        .add("inferattrs", "Give attributes to the functions of the C library", |_| Ok(LibraryAttrs))
        .add("ipsccp", "Pass constants through arguments and results", |_| Ok(ConstantArguments));
}
