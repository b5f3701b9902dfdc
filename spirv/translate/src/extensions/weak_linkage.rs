//! `SPV_AMD_weak_linkage`: definitions that another module's may replace.

use irtool_ir::Linkage;
use irtool_spirv::{Extension, LinkageType};

use crate::hooks::Hooks;
use crate::translator::Settings;

pub(super) struct WeakLinkage;

impl Hooks for WeakLinkage {
    fn is_active(&self, settings: &Settings<'_>) -> bool {
        settings.allows(Extension::SPV_AMD_weak_linkage)
    }

    fn linkage(&self, linkage: Linkage) -> Option<LinkageType> {
        (linkage == Linkage::Weak).then_some(LinkageType::WeakAMD)
    }
}
