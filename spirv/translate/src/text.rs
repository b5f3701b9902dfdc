//! The IR's strings, which are any bytes, as SPIR-V's.

use std::borrow::Cow;

/// Bytes of the IR as a string of SPIR-V, which is UTF-8 and ends at its first zero.
pub(crate) fn text(bytes: &[u8]) -> Cow<'_, str> {
    String::from_utf8_lossy(bytes.split(|&byte| byte == 0).next().unwrap_or_default())
}
