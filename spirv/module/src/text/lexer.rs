//! Splitting assembly text into tokens.

pub(super) const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();

/// Whether a character acts on the terminal that shows it, or on the direction of text.
pub(super) fn is_control(c: char) -> bool {
    c.is_control()
        || matches!(c, '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// A word, a quoted string, or one of `=`, `(`, `,` and `)`.
#[derive(Clone, Copy)]
pub(super) struct Token<'a> {
    pub(super) text: &'a [u8],
    pub(super) offset: usize,
}

impl<'a> Token<'a> {
    /// The text, or nothing if it is not UTF-8, which only a string may fail to be.
    pub(super) fn as_str(self) -> &'a str {
        std::str::from_utf8(self.text).unwrap_or_default()
    }

    /// The first character of a word that only a string or a comment may have, with a description of it.
    pub(super) fn stray_character(self) -> Option<(Self, String)> {
        let at = self.text.iter().position(|byte| !byte.is_ascii_graphic()).filter(|_| self.text[0] != b'"')?;
        let (length, description) = match self.text[at..].utf8_chunks().next()?.valid().chars().next() {
            None => (1, format!("the byte 0x{:02X}", self.text[at])),
            Some(c) => {
                let name = if c == '\u{a0}' { "a no-break space" } else { "the character" };
                (c.len_utf8(), format!("{name} U+{:04X}", u32::from(c)))
            }
        };
        Some((Self { text: &self.text[at..at + length], offset: self.offset + at }, description))
    }

    /// The bytes between the quotes, without the backslashes that escape. `None` if it is not a whole string.
    pub(super) fn string(self) -> Option<Vec<u8>> {
        let (mut rest, mut bytes) = (self.text.strip_prefix(b"\"")?.iter(), Vec::new());
        loop {
            match rest.next()? {
                b'"' => return Some(bytes),
                b'\\' => bytes.push(*rest.next()?),
                &byte => bytes.push(byte),
            }
        }
    }
}

#[derive(Clone)]
pub(super) struct Lexer<'a> {
    text: &'a [u8],
    at: usize,
}

impl<'a> Lexer<'a> {
    pub(super) fn new(text: &'a [u8]) -> Self {
        Self { text, at: if text.starts_with(BYTE_ORDER_MARK) { BYTE_ORDER_MARK.len() } else { 0 } }
    }

    fn peek(&self) -> Option<u8> {
        self.text.get(self.at).copied()
    }

    fn skip_while(&mut self, skip: impl Fn(u8) -> bool) {
        self.at += self.text[self.at..].iter().take_while(|&&byte| skip(byte)).count();
    }

    fn skip_rest_of_string(&mut self) {
        while let Some(byte) = self.peek() {
            self.at = self.text.len().min(self.at + if byte == b'\\' { 2 } else { 1 });
            if byte == b'"' {
                break;
            }
        }
    }
}

fn is_punctuation(byte: u8) -> bool {
    matches!(byte, b'=' | b'(' | b',' | b')')
}

impl<'a> Iterator for Lexer<'a> {
    type Item = Token<'a>;

    fn next(&mut self) -> Option<Token<'a>> {
        self.skip_while(|byte| byte.is_ascii_whitespace());
        while self.peek()? == b';' {
            self.skip_while(|byte| !matches!(byte, b'\n' | b'\r'));
            self.skip_while(|byte| byte.is_ascii_whitespace());
        }
        let (offset, first) = (self.at, self.peek()?);
        self.at += 1;
        if first == b'"' {
            self.skip_rest_of_string();
        } else if !is_punctuation(first) {
            self.skip_while(|byte| !byte.is_ascii_whitespace() && !is_punctuation(byte) && byte != b';');
        }
        Some(Token { text: &self.text[offset..self.at], offset })
    }
}
