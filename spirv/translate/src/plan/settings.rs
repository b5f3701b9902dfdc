//! What the options and the module's target allow.

use std::fmt;

use irtool_ir::{Module, Symbol};
use irtool_spirv::grammar::Entry;
use irtool_spirv::{Extension, Target, Version};

use crate::error::{Error, Result};
use crate::opencl::Triple;
use crate::options::{DebugInfoVersion, Options};

/// The newest version that today's OpenCL runtimes take.
const DEFAULT_MAX_VERSION: Version = Version::V1_4;

/// What is settled before translation starts.
pub(crate) struct Settings<'m> {
    pub(crate) module: &'m Module,
    pub(crate) options: &'m Options,
    pub(crate) triple: Triple,
    /// A bit for each address space whose pointers or offsets are not as wide as SPIR-V's.
    pub(crate) odd_spaces: u32,
    pub(crate) target: Target,
    /// The kinds of metadata that any instruction may have, if the module names them at all.
    pub(crate) decorations_kind: Option<Symbol>,
    pub(crate) nontemporal_kind: Option<Symbol>,
}

impl<'m> Settings<'m> {
    pub(crate) fn new(module: &'m Module, options: &'m Options) -> Result<Self> {
        let triple = Triple::of(module)?;
        if let Some(version) = triple.version.filter(|&version| options.max_version.is_some_and(|max| max < version)) {
            return Err(Error::lacking("the target triple", Some(version), &[]));
        }
        let max_version = triple.version.or(options.max_version).unwrap_or(DEFAULT_MAX_VERSION);
        let mut target = Target::new(max_version).with_extensions(options.extensions.iter());
        let is_non_semantic = options.preserve_auxdata || options.debug_info_version != DebugInfoVersion::OpenCl100;
        if is_non_semantic && !options.extensions.forbids_non_semantic_info {
            target.set_allowed(Extension::SPV_KHR_non_semantic_info, true);
        }
        // This extension only adds a type to the other's instruction, and cannot be declared without it.
        if target.allows(Extension::SPV_EXT_shader_atomic_float16_add) {
            target.set_allowed(Extension::SPV_EXT_shader_atomic_float_add, true);
        }
        let layout = module.context().data_layout();
        let is_odd =
            |&space: &u32| [layout.pointer_width(space), layout.index_width(space)] != [triple.pointer_width; 2];
        Ok(Self {
            module,
            options,
            odd_spaces: (0..u32::BITS).filter(is_odd).map(|space| 1 << space).sum(),
            triple,
            target,
            decorations_kind: module.context().find_symbol("spirv.Decorations"),
            nontemporal_kind: module.context().find_symbol("nontemporal"),
        })
    }

    #[inline]
    pub(crate) fn allows(&self, extension: Extension) -> bool {
        self.target.allows(extension)
    }

    #[inline]
    pub(crate) fn allows_version(&self, version: Version) -> bool {
        version <= self.target.max_version()
    }

    /// Whether an opcode or an enumerant may be used, as far as the grammar says.
    pub(crate) fn provides(&self, entry: Option<&Entry>) -> bool {
        let Some(entry) = entry else { return false };
        let (version, extensions, capabilities) = (entry.version(), entry.extensions(), entry.capabilities());
        let is_listed = version.is_some_and(|version| self.allows_version(version))
            || extensions.iter().any(|&extension| self.allows(extension))
            || version.is_none() && extensions.is_empty();
        is_listed && (capabilities.is_empty() || capabilities.iter().any(|&each| self.target.supports(each)))
    }

    /// Whether `@llvm.global_ctors` and `@llvm.global_dtors` can be variables, which hold the addresses of functions.
    pub(crate) fn keeps_structor_lists(&self) -> bool {
        self.allows(Extension::SPV_INTEL_function_pointers)
    }

    /// Refuses `construct` unless the extension is allowed.
    pub(crate) fn require(&self, extension: Extension, construct: impl fmt::Display) -> Result<()> {
        if self.allows(extension) { Ok(()) } else { Err(Error::needs_extension(construct, extension)) }
    }
}

/// An extension module, which takes part through the hooks of one or more of the writers.
pub(crate) trait Activation: Sync {
    /// Whether its hooks are to be called at all.
    fn is_active(&self, settings: &Settings<'_>) -> bool;
}
