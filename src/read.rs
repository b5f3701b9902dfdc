//! Reading a module from either of its forms.

use irtool_ir::{Module, Place};

/// Reads a module from LLVM text, or from bitcode, which is known by its first bytes. The bitcode may be in an object
/// file or an archive, as long as that holds one module. The result is not yet verified.
///
/// ```
/// let module = irtool::read("declare void @f()")?;
/// assert!(module.find_global("f").is_some());
/// # Ok::<(), irtool::ReadError>(())
/// ```
pub fn read(bytes: impl AsRef<[u8]>) -> Result<Module, ReadError> {
    let bytes = bytes.as_ref();
    Ok(if irtool_bitcode::is_bitcode(bytes) { irtool_bitcode::read(bytes)? } else { irtool_parser::parse(bytes)? })
}

/// Why [`read`] failed.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ReadError {
    /// The input is text, with a fault.
    #[error(transparent)]
    Text(#[from] irtool_parser::ParseError),
    /// The input is bitcode, with a fault.
    #[error(transparent)]
    Bitcode(#[from] irtool_bitcode::ReadError),
}

impl ReadError {
    /// What is wrong, without the position in a text. That of a fault in bitcode is part of the message.
    pub fn message(&self) -> String {
        match self {
            Self::Text(error) => error.message().to_owned(),
            Self::Bitcode(error) => error.to_string(),
        }
    }

    /// The position in a text.
    pub fn place(&self) -> Place {
        match self {
            Self::Text(error) => error.place(),
            Self::Bitcode(_) => Place::default(),
        }
    }
}
