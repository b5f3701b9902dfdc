//! Telling LLVM text from the other things that a user may hand over.

use crate::MAX_INPUT_SIZE;
use crate::error::{ParseError, ParseErrorKind, Result};

const BITCODE: &str = "this is LLVM bitcode, not text: read it with `irtool::read`";
const UTF16: &str = "this text is in UTF-16: convert it to UTF-8 first";
const UTF32: &str = "this text is in UTF-32: convert it to UTF-8 first";

/// The offset of the text after any byte-order mark.
pub(crate) fn start_of_text(text: &[u8]) -> Result<usize> {
    if text.len() > MAX_INPUT_SIZE {
        return Err(ParseError::new(0..0, "the input is larger than the limit of 1 GiB").of_kind(ParseErrorKind::Limit));
    }
    let problem = match text {
        [b'B', b'C', 0xc0, 0xde, ..] | [0xde, 0xc0, 0x17, 0x0b, ..] => BITCODE,
        [3, 2, 0x23, 7, ..] | [7, 0x23, 2, 3, ..] => "this is binary SPIR-V, not LLVM text",
        [0xff, 0xfe, 0, 0, ..] | [0, 0, 0xfe, 0xff, ..] => UTF32,
        [0xff, 0xfe, ..] | [0xfe, 0xff, ..] | [1..0x80, 0, 1..0x80, 0, ..] | [0, 1..0x80, 0, 1..0x80, ..] => UTF16,
        [0xef, 0xbb, 0xbf, ..] => return Ok(3),
        _ => return Ok(0),
    };
    Err(ParseError::new(0..0, problem).of_kind(ParseErrorKind::Encoding))
}
