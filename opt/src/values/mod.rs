//! What can be learned about values, and the passes that use it.

mod combine;
mod correlated;
mod facts;
mod operation;
pub mod rules;
mod sccp;
mod simplify;

use irtool_passes::Registry;

pub use combine::InstCombine;
pub use correlated::CorrelatedPropagation;
pub use facts::Facts;
pub use sccp::Sccp;
pub use simplify::{simplify, simplify_with};

pub(crate) fn register(registry: &mut Registry) {
    registry
        .add("correlated-propagation", "Use what dominating branches say about values", |_| {
            Ok(CorrelatedPropagation::default())
        })
        .add("instcombine", "Rewrite instructions to fewer or simpler ones; <last> also drops hints", |params| {
            Ok(if params.flag("last") == Some(true) { InstCombine::last() } else { InstCombine::default() })
        })
        .add("instsimplify", "Replace instructions by values that are already there", |_| {
            Ok(InstCombine::simplify_only())
        })
        .add("sccp", "Propagate constants along the edges that can be taken", |_| Ok(Sccp::default()));
}
