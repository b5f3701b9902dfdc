//! The pass manager, analyses, transforms and legalization.

use std::fmt;
use std::ops::{Deref, DerefMut};

#[doc(inline)]
pub use irtool_legalize as legalize;
pub use irtool_passes::*;

/// Passes by name: an [`irtool_passes::Registry`] that also knows the passes of [`legalize`].
#[derive(Debug)]
pub struct Registry(irtool_passes::Registry);

impl Registry {
    /// A registry with the passes of this module.
    pub fn new() -> Self {
        let mut registry = irtool_passes::Registry::new();
        legalize::register(&mut registry);
        Self(registry)
    }

    /// A registry with no passes.
    pub fn empty() -> Self {
        Self(irtool_passes::Registry::empty())
    }
}

impl Default for Registry {
    fn default() -> Self {
        Self::new()
    }
}

impl Deref for Registry {
    type Target = irtool_passes::Registry;

    fn deref(&self) -> &Self::Target {
        &self.0
    }
}

impl DerefMut for Registry {
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.0
    }
}

impl fmt::Display for Registry {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}
