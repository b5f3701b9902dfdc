//! Showing names and text from the input to people, so that they cannot command a terminal or reorder a line.

use std::fmt::{self, Display};

/// Whether a character acts on what shows it: a C0 or C1 control, DEL, a line or paragraph separator, or one of
/// Unicode's controls of the direction of text.
pub fn is_control(c: char) -> bool {
    c.is_control()
        || matches!(c, '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// Some text with each [control character](is_control) written as Rust writes it. Escaping it again changes nothing.
///
/// ```
/// assert_eq!(irtool_ir::escape::escaped("é\n\u{1b}[2J").to_string(), r"é\n\u{1b}[2J");
/// ```
pub fn escaped(text: impl Display) -> impl Display {
    fmt::from_fn(move |f| {
        let write = |c: char| if is_control(c) { write!(f, "{}", c.escape_default()) } else { write!(f, "{c}") };
        text.to_string().chars().try_for_each(write)
    })
}
