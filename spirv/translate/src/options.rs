//! What the caller can choose: one option for each flag of `llvm-spirv`.

use std::collections::BTreeSet;
use std::str::FromStr;

use irtool_legalize::{self as legalize, Feature};
use irtool_spirv::{Extension, Version};

/// The extensions that bring a feature besides the one that legalization names for it.
const OTHER_FEATURES: [(Extension, Feature); 2] = [
    (Extension::SPV_ALTERA_arbitrary_precision_integers, Feature::AnyIntegerWidth),
    (Extension::SPV_EXT_long_vector, Feature::AnyVectorLength),
];

/// How to translate. The default allows SPIR-V up to 1.4, and no extension.
///
/// ```
/// # use irtool_translate::Options;
/// let options = Options::default()
///     .with_extensions("+all,-SPV_KHR_untyped_pointers".parse()?)
///     .with_max_version(irtool_spirv::Version::V1_2);
/// # Ok::<(), irtool_translate::OptionError>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Options {
    pub(crate) extensions: AllowedExtensions,
    pub(crate) max_version: Option<Version>,
    pub(crate) debug_info_version: DebugInfoVersion,
    pub(crate) unknown_intrinsics: Vec<String>,
    pub(crate) extra_diexpressions: bool,
    pub(crate) fp_contract: FpContract,
    pub(crate) preserve_auxdata: bool,
    pub(crate) skips_verification: bool,
}

impl Options {
    /// `--spirv-ext`: the extensions that may be used.
    #[must_use]
    pub fn with_extensions(self, extensions: AllowedExtensions) -> Self {
        Self { extensions, ..self }
    }

    /// `--spirv-max-version`: the highest version that may be written.
    #[must_use]
    pub fn with_max_version(self, version: Version) -> Self {
        Self { max_version: Some(version), ..self }
    }

    /// `--spirv-debug-info-version`: the instruction set of debug information.
    #[must_use]
    pub fn with_debug_info_version(self, debug_info_version: DebugInfoVersion) -> Self {
        Self { debug_info_version, ..self }
    }

    /// `--spirv-allow-unknown-intrinsics`: an unknown intrinsic whose name starts with one of these prefixes becomes a
    /// call of an imported function, and not an error. The empty prefix allows all.
    #[must_use]
    pub fn with_unknown_intrinsics(self, prefixes: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self { unknown_intrinsics: prefixes.into_iter().map(Into::into).collect(), ..self }
    }

    /// `--spirv-allow-extra-diexpressions`: keeps DWARF operations that the debug instruction set does not list.
    #[must_use]
    pub fn with_extra_diexpressions(self, extra_diexpressions: bool) -> Self {
        Self { extra_diexpressions, ..self }
    }

    /// `--spirv-fp-contract`: which kernels may fuse floating-point operations.
    #[must_use]
    pub fn with_fp_contract(self, fp_contract: FpContract) -> Self {
        Self { fp_contract, ..self }
    }

    /// `--spirv-preserve-auxdata`: keeps attributes and metadata as non-semantic instructions.
    #[must_use]
    pub fn with_auxdata(self, preserve_auxdata: bool) -> Self {
        Self { preserve_auxdata, ..self }
    }

    /// Whether the module is verified first, as it is by default. Turn it off only for one that has been
    /// [verified](irtool_ir::Module::verify): an invalid module may give invalid SPIR-V, or a panic.
    #[must_use]
    pub fn with_verification(self, verify: bool) -> Self {
        Self { skips_verification: !verify, ..self }
    }

    pub(crate) fn legal_target(&self) -> legalize::Target {
        let is_allowed = |name| Extension::from_name(name).is_some_and(|extension| self.extensions.contains(extension));
        let brought = OTHER_FEATURES.iter().filter(|row| self.extensions.contains(row.0)).map(|row| row.1);
        Feature::all().filter(|feature| is_allowed(feature.extension())).chain(brought).collect()
    }
}

/// The extensions that a translation may use. It can be collected, or parsed from a list such as `+all,-SPV_KHR_untyped_pointers`, read from left to right.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct AllowedExtensions {
    set: BTreeSet<Extension>,
    /// Whether the list took out `SPV_KHR_non_semantic_info` by name, which other options then do not bring in.
    pub(crate) forbids_non_semantic_info: bool,
}

impl AllowedExtensions {
    /// Every extension that the grammar knows: `+all`.
    pub fn all() -> Self {
        Extension::all().collect()
    }

    /// Adds an extension, and tells whether it was new.
    pub fn insert(&mut self, extension: Extension) -> bool {
        self.set.insert(extension)
    }

    /// Takes an extension out, and tells whether it was there.
    pub fn remove(&mut self, extension: Extension) -> bool {
        self.set.remove(&extension)
    }

    /// Whether the extension is in the set.
    pub fn contains(&self, extension: Extension) -> bool {
        self.set.contains(&extension)
    }

    /// The extensions, in order of name.
    pub fn iter(&self) -> impl Iterator<Item = Extension> {
        self.set.iter().copied()
    }
}

impl FromIterator<Extension> for AllowedExtensions {
    fn from_iter<I: IntoIterator<Item = Extension>>(extensions: I) -> Self {
        Self { set: extensions.into_iter().collect(), forbids_non_semantic_info: false }
    }
}

impl FromStr for AllowedExtensions {
    type Err = OptionError;

    fn from_str(list: &str) -> Result<Self, OptionError> {
        let mut set = BTreeSet::new();
        for item in list.split(',').filter(|item| !item.is_empty()) {
            match item.split_at_checked(1) {
                Some(("+", "all")) => set.extend(Extension::all()),
                Some(("-", "all")) => set.clear(),
                Some(("+", name)) => _ = set.insert(extension_named(name)?),
                Some(("-", name)) => _ = set.remove(&extension_named(name)?),
                _ => {
                    return Err(OptionError(
                        OptionErrorKind::MissingSign,
                        format!("`{item}` must start with `+` or `-`"),
                    ));
                }
            }
        }
        let is_named = list.split(',').any(|item| item == "-SPV_KHR_non_semantic_info");
        Ok(Self { forbids_non_semantic_info: is_named && !set.contains(&Extension::SPV_KHR_non_semantic_info), set })
    }
}

fn extension_named(name: &str) -> Result<Extension, OptionError> {
    Extension::from_name(name).ok_or_else(|| {
        let distance = |known: &Extension| strsim::levenshtein(&name.to_lowercase(), &known.name().to_lowercase());
        let nearest = Extension::all().min_by_key(distance).filter(|known| distance(known) <= known.name().len() / 2);
        let suggestion = nearest.map(|known| format!("; did you mean `{known}`?")).unwrap_or_default();
        OptionError(OptionErrorKind::UnknownExtension, format!("unknown extension `{name}`{suggestion}"))
    })
}

/// The instruction set of debug information.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum DebugInfoVersion {
    /// `ocl-100`: `OpenCL.DebugInfo.100`.
    #[default]
    OpenCl100,
    /// `nonsemantic-shader-100`: `NonSemantic.Shader.DebugInfo.100`.
    NonSemanticShader100,
    /// `nonsemantic-shader-200`: `NonSemantic.Shader.DebugInfo.200`.
    NonSemanticShader200,
}

impl FromStr for DebugInfoVersion {
    type Err = OptionError;

    fn from_str(name: &str) -> Result<Self, OptionError> {
        let choices = [
            ("ocl-100", Self::OpenCl100),
            ("nonsemantic-shader-100", Self::NonSemanticShader100),
            ("nonsemantic-shader-200", Self::NonSemanticShader200),
            // The Khronos translator's draft of `OpenCL.DebugInfo.100`, which no specification describes.
            ("legacy", Self::OpenCl100),
        ];
        choose(name, &choices)
    }
}

/// Which kernels may fuse floating-point operations.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum FpContract {
    /// `on`: those that reach no addition without the `contract` flag, and no function defined elsewhere.
    #[default]
    On,
    /// `off`: none.
    Off,
    /// `fast`: all.
    Fast,
}

impl FromStr for FpContract {
    type Err = OptionError;

    fn from_str(name: &str) -> Result<Self, OptionError> {
        choose(name, &[("on", Self::On), ("off", Self::Off), ("fast", Self::Fast)])
    }
}

fn choose<T: Copy>(name: &str, choices: &[(&str, T)]) -> Result<T, OptionError> {
    choices.iter().find(|choice| choice.0 == name).map(|choice| choice.1).ok_or_else(|| {
        let names = Vec::from_iter(choices.iter().map(|choice| choice.0));
        OptionError(OptionErrorKind::UnknownChoice, format!("`{name}` is not one of {}", names.join(", ")))
    })
}

/// Text that is not a value of an option.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{1}")]
pub struct OptionError(OptionErrorKind, String);

/// What kind of [`OptionError`] it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum OptionErrorKind {
    /// An item of a list of extensions has neither `+` nor `-`.
    MissingSign,
    /// No extension has the name.
    UnknownExtension,
    /// The text is none of the option's choices.
    UnknownChoice,
}

impl OptionError {
    /// Its kind.
    pub fn kind(&self) -> OptionErrorKind {
        self.0
    }
}
