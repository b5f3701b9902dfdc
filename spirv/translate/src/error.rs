//! Why a module cannot be translated.

use std::fmt;

use irtool_ir::Place;
use irtool_legalize::LegalizeError;
use irtool_spirv::{Extension, InferError, InferErrorKind, Version};

pub(crate) type Error = TranslateError;
pub(crate) type Result<T, E = Error> = std::result::Result<T, E>;

/// Something that SPIR-V cannot say, or may not say under the options; or the first fault of an invalid module.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub struct TranslateError(Box<Details>);

/// What kind of [`TranslateError`] it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum TranslateErrorKind {
    /// The module is wrong in itself, or in how it uses a builtin or a piece of metadata, or is for another target.
    Invalid,
    /// It has something that no options let SPIR-V say.
    Unsupported,
    /// It has something that the options do not allow. [`TranslateError::flag`] says what would.
    NotAllowed,
}

#[derive(Clone, Debug, PartialEq, Eq)]
struct Details {
    kind: TranslateErrorKind,
    message: String,
    place: Place,
    flag: Option<String>,
}

impl TranslateError {
    /// Its kind.
    pub fn kind(&self) -> TranslateErrorKind {
        self.0.kind
    }

    /// What is wrong, without the place or the flag.
    pub fn message(&self) -> &str {
        &self.0.message
    }

    /// The instruction or the global that it is about.
    pub fn place(&self) -> &Place {
        &self.0.place
    }

    /// The command-line flag that would allow it, such as `--spirv-ext=+SPV_KHR_bfloat16`.
    pub fn flag(&self) -> Option<&str> {
        self.0.flag.as_deref()
    }

    /// An error with no place yet. The loops over instructions and globals give it theirs.
    #[cold]
    pub(crate) fn new(message: impl fmt::Display) -> Self {
        Self::of_kind(TranslateErrorKind::Invalid, message)
    }

    fn of_kind(kind: TranslateErrorKind, message: impl fmt::Display) -> Self {
        Self(Box::new(Details { kind, message: message.to_string(), place: Place::default(), flag: None }))
    }

    /// "SPIR-V cannot express `construct`".
    #[cold]
    pub(crate) fn unsupported(construct: impl fmt::Display) -> Self {
        Self::of_kind(TranslateErrorKind::Unsupported, format_args!("SPIR-V cannot express {construct}"))
    }

    /// "`construct` needs the extension ...".
    #[cold]
    pub(crate) fn needs_extension(construct: impl fmt::Display, extension: Extension) -> Self {
        Self::lacking(construct, None, &[extension])
    }

    /// An error about something that the version, or any one of the extensions, would allow.
    #[cold]
    pub(crate) fn lacking(construct: impl fmt::Display, version: Option<Version>, extensions: &[Extension]) -> Self {
        let lack = InferErrorKind::Permission { version, extensions: extensions.to_vec() };
        Self::of_kind(TranslateErrorKind::Unsupported, format_args!("{construct} {lack}")).with_flag_for(&lack)
    }

    #[must_use]
    pub(crate) fn with_flag(mut self, flag: impl Into<String>) -> Self {
        (self.0.kind, self.0.flag) = (TranslateErrorKind::NotAllowed, Some(flag.into()));
        self
    }

    fn with_flag_for(self, lack: &InferErrorKind) -> Self {
        let InferErrorKind::Permission { version, extensions } = lack else { return self };
        match (extensions.first(), version) {
            (Some(extension), _) => self.with_flag(format!("--spirv-ext=+{extension}")),
            (None, Some(version)) => self.with_flag(format!("--spirv-max-version={version}")),
            (None, None) => self,
        }
    }

    /// Gives the error a place, unless it has one.
    #[must_use]
    pub(crate) fn at(mut self, place: Place) -> Self {
        if self.0.place == Place::default() {
            self.0.place = place;
        }
        self
    }
}

impl fmt::Display for TranslateError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.message(), self.place())?;
        self.flag().map_or(Ok(()), |flag| write!(f, "; {flag} allows it"))
    }
}

impl From<LegalizeError> for TranslateError {
    fn from(cause: LegalizeError) -> Self {
        let error = Self::of_kind(TranslateErrorKind::Unsupported, cause.message()).at(cause.place().clone());
        match cause.feature() {
            Some(feature) => error.with_flag(format!("--spirv-ext=+{}", feature.extension())),
            None => error,
        }
    }
}

pub(crate) fn from_inference(cause: &InferError) -> TranslateError {
    TranslateError::of_kind(TranslateErrorKind::Unsupported, format_args!("{} {}", cause.feature(), cause.kind()))
        .with_flag_for(cause.kind())
}
