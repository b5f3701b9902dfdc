//! A module in the dialect of another release of LLVM.
//!
//! [`convert`] upgrades what a release has dropped, and downgrades what it does not have yet. What only informs an
//! optimizer or a debugger may be lost. Meaning is kept, or else the conversion is refused.
//!
//! ```
//! use irtool_ir::LlvmVersion;
//!
//! let text = "define float @first(ptr captures(none) %p) {\n  %x = load float, ptr %p\n  ret float %x\n}";
//! let mut module = irtool_parser::parse(text)?;
//! irtool_link::dialect::convert(&mut module, LlvmVersion::OLDEST)?;
//! assert!(module.to_string().contains("define float @first(float* nocapture %p)"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod assembly;
mod attributes;
mod constants;
mod edit;
mod error;
mod header;
mod instructions;
mod intrinsics;
mod layout;
mod metadata;
mod padding;
mod pointers;
mod refusal;

use error::Result;
pub use error::{DialectError, DialectErrorKind};
use irtool_ir::{LlvmVersion, Module, Place};

/// The release that a module is taken to.
#[derive(Clone, Copy)]
struct Dialect {
    version: LlvmVersion,
    /// The oldest release that could have written the module.
    source: LlvmVersion,
}

impl Dialect {
    /// Whether it has what came with the release of this number.
    fn has(self, since: u32) -> bool {
        self.version.number() >= since
    }

    fn lacks(self, since: u32) -> bool {
        !self.has(since)
    }

    /// Whether the module is sure to follow a rule that came with the release of this number, and the dialect does not.
    fn loses(self, since: u32) -> bool {
        self.lacks(since) && self.source.number() >= since
    }

    /// Whether the module is sure to come from a later release.
    fn is_downgrade(self) -> bool {
        self.source > self.version
    }

    fn refuse(self, construct: impl std::fmt::Display, place: Place) -> DialectError {
        DialectError::new(DialectErrorKind::Unsupported, format_args!("{} has no {construct}", self.version), place)
    }
}

/// LLVM 13 reads `ptr`, which LLVM 14 does not by default. So it may have printed a module that has one, the name of its
/// source, and nothing newer.
fn is_early_opaque(module: &Module, version: LlvmVersion) -> bool {
    version.number() == 13
        && module.source_filename().is_some()
        && module.context().spelling() == LlvmVersion::V15
        && !module.context().has_typed_pointers()
        && module.producer().is_none_or(|producer| producer == version)
        && module.oldest_llvm_by_contents() <= version
        && !pointers::takes_an_address(module)
}

/// Rewrites a valid module as one that a release of LLVM reads, with the same meaning. A module that is in that
/// dialect already is only looked at.
///
/// Pointers become typed up to LLVM 14 and opaque from LLVM 16. If they change, so do all the ids of the module.
/// A rule that the release added for an older form is for [`Module::verify_as`] to check.
/// After an error the module is half converted.
pub fn convert(module: &mut Module, version: LlvmVersion) -> Result<()> {
    let is_own = is_early_opaque(module, version);
    let source = if is_own { version } else { module.oldest_llvm().max(module.producer().unwrap_or_default()) };
    let to = Dialect { version, source };
    if to.lacks(23) {
        irtool_legalize::lower_bytes(module)?;
    }
    let was_typed = module.context().has_typed_pointers();
    let is_typed =
        to.lacks(15) && !is_own || to.lacks(16) && (was_typed || pointers::has_target_types(module.context()));

    // Padding needs opaque pointers, so a module that stays typed may go there and back.
    let becomes_opaque = was_typed && (!is_typed || layout::moves_members(module, to));
    let unknown = if to.is_downgrade() || becomes_opaque { Vec::new() } else { module.intrinsics_unknown_to(version) };
    let kept = unknown.into_iter().filter_map(|id| Some(module[id].name()?.as_str(module.context())?.into())).collect();
    if becomes_opaque {
        make_pointers_opaque(module)?;
    }
    if to.has(20) {
        pointers::replace_mmx(module)?;
    }
    layout::convert(module, to)?;

    // Each of these may write what only a later one takes away.
    instructions::convert(module, to)?;
    intrinsics::convert(module, to, &kept)?;
    if to.lacks(10) {
        irtool_legalize::lower_freeze(module)?;
        intrinsics::convert(module, to, &kept)?;
    }
    instructions::respell(module, to)?;
    metadata::convert(module, to)?;
    constants::convert(module, to)?;

    if is_typed && !module.context().has_typed_pointers() {
        pointers::make_typed(module)?;
    }
    pointers::state_pointees(module, to)?;
    attributes::convert(module, to)?;
    header::convert(module, to);
    refusal::check(module, to)
}

/// Makes a module's pointers opaque if they are typed, which changes all its ids, and changes nothing else.
///
/// Attributes such as `byval` get the type that the pointer had, and the names of intrinsics lose their pointees.
pub fn make_pointers_opaque(module: &mut Module) -> Result<()> {
    if module.context().has_typed_pointers() {
        pointers::state_pointees(module, Dialect { version: LlvmVersion::V15, source: LlvmVersion::OLDEST })?;
        pointers::make_opaque(module)?;
    }
    Ok(())
}
