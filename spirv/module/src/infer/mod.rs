//! Inferring the capabilities, extensions and lowest version that a module needs.
//!
//! `collect` visits the module and lists its needs, from the grammar and from the `rules` that the grammar lacks;
//! `resolve` meets them within the target.

mod collect;
mod interface;
mod resolve;
mod rules;
mod target;

use std::fmt;

pub use target::Target;

use crate::{Capability, Extension, Id, Location, Malformed, Module, Op, Version};

/// What a module needs, with what it declares already.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Requirements {
    version: Version,
    capabilities: Vec<Capability>,
    extensions: Vec<Extension>,
}

impl Requirements {
    /// The lowest version that serves.
    pub fn version(&self) -> Version {
        self.version
    }

    /// The capabilities to declare.
    pub fn capabilities(&self) -> &[Capability] {
        &self.capabilities
    }

    /// The extensions to declare.
    pub fn extensions(&self) -> &[Extension] {
        &self.extensions
    }
}

/// An instruction that the target cannot take.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{feature} {lack} ({site})")]
pub struct InferError {
    site: Site,
    feature: String,
    lack: InferErrorKind,
}

impl InferError {
    /// The first instruction with this need.
    pub fn site(&self) -> Site {
        self.site
    }

    /// What in the instruction has the need, such as `OpBitReverse` or `Decoration NoSignedWrap`.
    pub fn feature(&self) -> &str {
        &self.feature
    }

    /// What is lacking.
    pub fn kind(&self) -> &InferErrorKind {
        &self.lack
    }
}

/// An instruction's opcode and place.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Site {
    op: Op,
    id: Option<Id>,
    location: Location,
}

impl Site {
    /// Its opcode.
    pub fn op(&self) -> Op {
        self.op
    }

    /// Its result, or the id that it decorates or gives an execution mode to.
    pub fn id(&self) -> Option<Id> {
        self.id
    }

    /// Where it stands.
    pub fn location(&self) -> Location {
        self.location
    }
}

impl fmt::Display for Site {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let id = self.id.map(|id| format!(" {id}")).unwrap_or_default();
        write!(f, "{}{id}, {}", self.op, self.location)
    }
}

/// Why a target cannot take an instruction. It is displayed as the rest of a sentence: "needs SPIR-V 1.3".
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum InferErrorKind {
    /// Allowing the version, or any one of the extensions, would serve.
    Permission {
        /// The lowest version that has it.
        version: Option<Version>,
        /// The extensions that have it.
        extensions: Vec<Extension>,
    },
    /// It belongs to shaders and the module is a kernel, or the reverse. Declaring this capability overrides that.
    Capability(Capability),
    /// It was removed after the first version, and the module needs the second.
    Removed(Version, Version),
    /// Its words do not fit the grammar.
    Malformed(Malformed),
}

impl fmt::Display for InferErrorKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Permission { version, extensions } => {
                let version = version.map(|version| format!("SPIR-V {version}"));
                let ways = version.into_iter().chain(extensions.iter().map(|name| format!("the extension {name}")));
                write!(f, "needs {}", Vec::from_iter(ways).join(" or "))
            }
            Self::Capability(capability) => {
                write!(f, "needs the capability {capability:?}, which is not for this kind of module")
            }
            Self::Removed(last, needed) => write!(f, "is missing after SPIR-V {last}, and the module needs {needed}"),
            Self::Malformed(reason) => write!(f, "is malformed: {reason}"),
        }
    }
}

impl Module {
    /// The capabilities, extensions and lowest version that the module needs, within what `target` allows.
    ///
    /// - The module is a kernel if its memory model is `OpenCL`, and a shader otherwise. That decides among capabilities
    ///   that enable the same thing, unless one of them is declared or needed anyway.
    /// - Something that is both in a later version and in an allowed KHR or EXT extension is taken from the extension,
    ///   unless the module needs that version anyway. One vendor's extension is used only where no version serves.
    /// - What the module declares is kept and must be allowed too, and its version is never lowered.
    pub fn requirements(&self, target: &Target) -> Result<Requirements, InferError> {
        resolve::resolve(self, target, &collect::collect(self, target)?)
    }

    /// Declares the module's [requirements](Module::requirements) and sets its version.
    pub fn infer(&mut self, target: &Target) -> Result<(), InferError> {
        let Requirements { version, capabilities, extensions } = self.requirements(target)?;
        self.set_version(version);
        for capability in capabilities {
            self.capability(capability);
        }
        for extension in extensions {
            self.extension(extension.name());
        }
        Ok(())
    }
}
