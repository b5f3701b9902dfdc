//! Splitting assembly text into tokens.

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
        Self { text, at: 0 }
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
            self.skip_while(|byte| byte != b'\n');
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
