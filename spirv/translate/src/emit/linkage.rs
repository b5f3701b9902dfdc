//! What a module shows to others: which globals it imports and exports, and under what names.

use irtool_ir::{GlobalId, Linkage};
use irtool_legalize::ENTRY_POINT_ONLY;
use irtool_spirv::{Extension, LinkageType};

use super::Emitter;
use crate::error::{Error, Result};

impl<'m> Emitter<'m> {
    /// How a global is linked, if other modules can see it.
    pub(crate) fn linkage(&self, id: GlobalId) -> Option<LinkageType> {
        let global = &self.module[id];
        let is_told_by_address = global.unnamed_addr().is_none()
            && (!global.is_function() || self.settings.allows(Extension::SPV_INTEL_function_pointers));
        match global.linkage() {
            _ if self.is_imported(id) => Some(LinkageType::Import),
            Linkage::Private | Linkage::Internal | Linkage::AvailableExternally => None,
            _ if global.name().is_none() => None,
            _ if global.attributes().function(self.ctx).string(self.ctx, ENTRY_POINT_ONLY).is_some() => None,
            Linkage::LinkOnceOdr | Linkage::WeakOdr if self.settings.allows(Extension::SPV_KHR_linkonce_odr) => {
                Some(LinkageType::LinkOnceODR)
            }
            // Each module that uses it has its own equal copy, and two exports of one name do not link.
            Linkage::LinkOnceOdr if (global.is_function() || global.is_constant()) && !is_told_by_address => None,
            other => self.emit_hooks.iter().find_map(|hooks| hooks.linkage(other)).or(Some(LinkageType::Export)),
        }
    }

    /// Whether another module has the definition. A private copy of a function is as good as its definition.
    pub(crate) fn is_imported(&self, id: GlobalId) -> bool {
        let global = &self.module[id];
        global.is_declaration() || global.linkage() == Linkage::AvailableExternally && !global.is_function()
    }

    /// The name by which a host or a linker finds a global, which must be written exactly.
    pub(crate) fn public_name(&self, id: GlobalId) -> Result<&'m str> {
        let name = self.module[id].name().map_or(Some(""), |name| name.as_str(self.ctx));
        name.filter(|name| !name.contains('\0')).ok_or_else(|| {
            Error::unsupported("a kernel or a linked symbol whose name is not UTF-8, or holds a zero byte")
        })
    }
}
