//! `SPV_AMD_weak_linkage`: definitions that another module's may replace.

use irtool_ir::Linkage;
use irtool_spirv::{Extension, LinkageType};

use crate::emit::EmitHooks;
use crate::plan::{Activation, Settings};

pub(super) struct WeakLinkage;

impl Activation for WeakLinkage {
    fn is_active(&self, settings: &Settings<'_>) -> bool {
        settings.allows(Extension::SPV_AMD_weak_linkage)
    }
}

impl EmitHooks for WeakLinkage {
    fn linkage(&self, linkage: Linkage) -> Option<LinkageType> {
        (linkage == Linkage::Weak).then_some(LinkageType::WeakAMD)
    }
}
