//! What a consumer accepts: a highest version and a set of extensions.

use std::fmt;

use crate::grammar::Entry;
use crate::grammar::generated::tables::EXTENSION_COUNT;
use crate::{Capability, Extension, Version};

/// The highest version and the extensions that a module may use.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Target {
    max_version: Version,
    extensions: [bool; EXTENSION_COUNT],
}

impl Target {
    /// Versions up to `max_version`, and no extension.
    pub fn new(max_version: Version) -> Self {
        Self { max_version, extensions: [false; EXTENSION_COUNT] }
    }

    /// Every version and every extension.
    pub fn any() -> Self {
        Self::new(Version::LATEST).with_extensions(Extension::all())
    }

    /// Allows these extensions too.
    #[must_use]
    pub fn with_extensions(mut self, extensions: impl IntoIterator<Item = Extension>) -> Self {
        extensions.into_iter().for_each(|extension| self.set_allowed(extension, true));
        self
    }

    /// Allows or forbids an extension.
    pub fn set_allowed(&mut self, extension: Extension, allowed: bool) {
        self.extensions[usize::from(extension.0)] = allowed;
    }

    /// The highest version.
    pub fn max_version(&self) -> Version {
        self.max_version
    }

    /// Whether the extension may be used.
    pub fn allows(&self, extension: Extension) -> bool {
        self.extensions[usize::from(extension.0)]
    }

    /// Whether the capability, with all that it implies, is in an allowed version or extension.
    pub fn supports(&self, capability: Capability) -> bool {
        implied(capability).all(|entry| self.provides(entry.version(), entry.extensions()))
    }

    /// Whether something that is core from `version` on, and that each of `extensions` adds, can be had.
    pub(super) fn provides(&self, version: Option<Version>, extensions: &[Extension]) -> bool {
        version.is_some_and(|version| version <= self.max_version) || self.best_extension(extensions).is_some()
    }

    /// The usable extension with the widest support. Intel's names are older than Altera's for the same things.
    pub(super) fn best_extension(&self, extensions: &[Extension]) -> Option<Extension> {
        let usable = extensions.iter().filter(|&&each| self.allows(each) && first_version(each) <= self.max_version);
        let vendors = ["SPV_KHR_", "SPV_EXT_", "SPV_INTEL_", ""];
        usable.copied().min_by_key(|each| vendors.iter().position(|vendor| each.name().starts_with(vendor)))
    }
}

impl fmt::Debug for Target {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let extensions = Vec::from_iter(Extension::all().filter(|&extension| self.allows(extension)));
        f.debug_struct("Target").field("max_version", &self.max_version).field("extensions", &extensions).finish()
    }
}

/// The lowest version that an extension may be declared in, which its specification gives and the grammar does not.
pub(super) fn first_version(extension: Extension) -> Version {
    match extension {
        Extension::SPV_KHR_vulkan_memory_model | Extension::SPV_QCOM_cooperative_matrix_conversion => Version::V1_3,
        Extension::SPV_KHR_workgroup_memory_explicit_layout
        | Extension::SPV_KHR_ray_tracing
        | Extension::SPV_EXT_mesh_shader
        | Extension::SPV_EXT_shader_invocation_reorder
        | Extension::SPV_NV_shader_invocation_reorder
        | Extension::SPV_NV_cluster_acceleration_structure
        | Extension::SPV_NV_linear_swept_spheres
        | Extension::SPV_QCOM_image_processing
        | Extension::SPV_QCOM_image_processing2 => Version::V1_4,
        _ => Version::V1_0,
    }
}

/// A capability and all that it implies.
pub(super) fn implied(capability: Capability) -> impl Iterator<Item = &'static Entry> {
    let mut pending = smallvec::SmallVec::<[Capability; 4]>::from_slice(&[capability]);
    std::iter::from_fn(move || {
        let entry = pending.pop()?.entry()?;
        pending.extend_from_slice(entry.capabilities());
        Some(entry)
    })
}
