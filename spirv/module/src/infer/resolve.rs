//! Meeting a module's needs: choosing capabilities, then the version, then the extensions.

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashSet};

use super::collect::Need;
use super::target::{first_version, implied};
use super::{InferError, InferErrorKind, Requirements, Target};
use crate::{Capability, Extension, Module, Version};

struct Resolver<'a> {
    target: &'a Target,
    /// `Shader` in a kernel and `Kernel` in a shader.
    foreign: Capability,
    declared: IndexSet<Capability, FxBuildHasher>,
    /// Those declared and those that they imply.
    enabled: FxHashSet<Capability>,
    /// Needs for a version or an extension, whose capabilities are ignored.
    gates: Vec<Need>,
}

pub(super) fn resolve(module: &Module, target: &Target, needs: &[Need]) -> Result<Requirements, InferError> {
    let foreign = if module.is_kernel() { Capability::Shader } else { Capability::Kernel };
    let mut resolver =
        Resolver { target, foreign, declared: IndexSet::default(), enabled: FxHashSet::default(), gates: Vec::new() };
    module.capabilities().for_each(|capability| resolver.declare(capability));
    // Needs that leave no choice come first, since what they bring often settles the others.
    let (forced, free): (Vec<&Need>, _) = needs.iter().partition(|need| need.capabilities.len() <= 1);
    for need in forced.into_iter().chain(free) {
        resolver.meet(need)?;
    }

    let mut extensions: IndexSet<Extension, FxBuildHasher> =
        module.extensions().filter_map(|name| Extension::from_name(&name)).collect();
    let mut version = module.version();
    for gate in &resolver.gates {
        let by_version = gate.version.filter(|&version| version <= target.max_version());
        let serves = |&extension: &Extension| by_version.is_none() || is_multi_vendor(extension);
        let by_extension = target.best_extension(gate.extensions).filter(serves).map(first_version);
        let lowest = by_extension.into_iter().chain(by_version).min();
        version = version.max(lowest.ok_or_else(|| gate.error(permission([(gate.version, gate.extensions)], target)))?);
    }
    // Gates with one extension come first, for the same reason as above.
    resolver.gates.sort_by_key(|gate| gate.extensions.len());
    for gate in &resolver.gates {
        let is_core = gate.version.is_some_and(|first| first <= version);
        if !is_core && !gate.extensions.iter().any(|extension| extensions.contains(extension)) {
            extensions.extend(target.best_extension(gate.extensions));
        }
    }
    for need in needs {
        if let Some(last) = need.last_version.filter(|&last| last < version) {
            return Err(need.error(InferErrorKind::Removed(last, version)));
        }
    }
    Ok(Requirements {
        version,
        capabilities: Vec::from_iter(resolver.declared),
        extensions: Vec::from_iter(extensions),
    })
}

impl Resolver<'_> {
    fn declare(&mut self, capability: Capability) {
        self.declared.insert(capability);
        self.enabled.extend(implied(capability).map(|entry| Capability(entry.value())));
    }

    fn meet(&mut self, need: &Need) -> Result<(), InferError> {
        let mut from_extension = false;
        if !need.capabilities.is_empty() {
            let capability = self.choose(need)?;
            if need.capabilities.len() == 1 || !self.enabled.contains(&capability) {
                self.declare(capability);
            }
            for entry in implied(capability) {
                self.gate(need, entry.version(), entry.extensions());
                // A consumer may know what one extension adds, and not that another implies it.
                if entry.version().is_none() {
                    self.declare(Capability(entry.value()));
                }
            }
            from_extension = capability.entry().is_some_and(|entry| {
                !entry.extensions().is_empty() && entry.version().is_none_or(|first| Some(first) >= need.version)
            });
        }
        // What names no extension of its own comes with the extension of its capability.
        let is_gated = !need.extensions.is_empty() || need.version.is_some() && !from_extension;
        if is_gated {
            self.gate(need, need.version, need.extensions);
        }
        Ok(())
    }

    fn gate(&mut self, need: &Need, version: Option<Version>, extensions: &'static [Extension]) {
        if version != Some(Version::V1_0) {
            let mut gate = *need;
            (gate.version, gate.extensions) = (version, extensions);
            self.gates.push(gate);
        }
    }

    /// A capability that is enabled already, or else the first that the target has, with core ones before others.
    fn choose(&self, need: &Need) -> Result<Capability, InferError> {
        let choices = || need.capabilities.iter().copied();
        if let Some(enabled) = choices().find(|capability| self.enabled.contains(capability)) {
            return Ok(enabled);
        }
        let is_native = |&capability: &Capability| {
            self.enabled.contains(&self.foreign) || implied(capability).all(|entry| entry.value() != self.foreign.0)
        };
        let is_core = |capability| implied(capability).all(|entry| self.target.provides(entry.version(), &[]));
        let supported = choices().filter(is_native).filter(|&capability| self.target.supports(capability));
        supported.min_by_key(|&capability| !is_core(capability)).ok_or_else(|| {
            let obstacle = |capability| {
                let mut gates = implied(capability).map(|entry| (entry.version(), entry.extensions()));
                gates.find(|&(version, extensions)| !self.target.provides(version, extensions))
            };
            need.error(match choices().any(|capability| is_native(&capability)) {
                true => permission(choices().filter(is_native).filter_map(obstacle), self.target),
                false => InferErrorKind::Capability(need.capabilities[0]),
            })
        })
    }
}

/// The ways through any one of these gates.
fn permission(
    gates: impl IntoIterator<Item = (Option<Version>, &'static [Extension])>,
    target: &Target,
) -> InferErrorKind {
    let (mut versions, mut extensions) = (Vec::new(), Vec::new());
    for (version, names) in gates {
        versions.extend(version);
        for &extension in names {
            if target.allows(extension) {
                versions.push(first_version(extension));
            } else if !extensions.contains(&extension) {
                extensions.push(extension);
            }
        }
    }
    InferErrorKind::Permission { version: versions.into_iter().min(), extensions }
}

fn is_multi_vendor(extension: Extension) -> bool {
    ["SPV_KHR_", "SPV_EXT_"].iter().any(|prefix| extension.name().starts_with(prefix))
}
