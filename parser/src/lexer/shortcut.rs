//! A short cut past the lexer for the plainest tokens, which are nearly all of a compiler's output.
//!
//! The patterns of [`Tok`] define the language. This declines whatever it is not sure of, and a test holds it to that.

use wide::i8x16;

use crate::lexer::{Tok, Token};
use crate::scan::{Window, run};

#[inline(always)]
fn word_bytes(bytes: Window) -> i8x16 {
    bytes.is_in(b'a', b'z') | bytes.is_in(b'A', b'Z') | bytes.is_in(b'0', b'9') | bytes.is(b'_')
}

#[inline(always)]
fn name_bytes(bytes: Window) -> i8x16 {
    word_bytes(bytes) | bytes.is_in(b'-', b'.') | bytes.is(b'$')
}

#[inline(always)]
fn is_name_byte(byte: u8) -> bool {
    matches!(byte, b'a'..=b'z' | b'A'..=b'Z' | b'0'..=b'9' | b'_' | b'-' | b'.' | b'$')
}

/// The first token from `start` on, if it is a plain one.
#[inline(always)]
pub(crate) fn plain_token(source: &[u8], mut start: usize) -> Option<Token> {
    start += usize::from(source.get(start) == Some(&b' '));
    if source.get(start) == Some(&b'\n') {
        start = run(source, start, |bytes| bytes.is(b' ') | bytes.is(b'\n'))?;
    }
    let &[first, second] = source.get(start..)?.first_chunk()?;
    let digits = |from| run(source, from, |bytes| bytes.is_in(b'0', b'9'));
    // A run that stops at a byte of a name may be the start of a label or of a float.
    let whole = |kind, end: usize| match source[end] {
        b':' => Some((Tok::Label, end + 1)),
        byte => (!is_name_byte(byte)).then_some((kind, end)),
    };
    let (kind, end) = match (first, second.is_ascii_digit()) {
        (b',', _) => (Tok::Comma, start + 1),
        (b'0'..=b'9', _) => whole(Tok::Int, digits(start)?)?,
        (b'i', true) => whole(Tok::IntType, digits(start + 1)?)?,
        (b'a'..=b'z' | b'A'..=b'Z' | b'_', false) => whole(Tok::Word, run(source, start, word_bytes)?)?,
        (b'!', true) => (Tok::MdId, digits(start + 1)?),
        (b'%', true) => (Tok::Local, digits(start + 1)?),
        (b'%' | b'@' | b'!', false) if is_name_byte(second) => match (first, run(source, start + 1, name_bytes)?) {
            (b'%', end) => (Tok::Local, end),
            (b'@', end) => (Tok::Global, end),
            (_, end) => (source[end] != b'\\').then_some((Tok::MdName, end))?,
        },
        (b'#', true) => (Tok::Group, digits(start + 1)?),
        (b'"', _) => match run(source, start + 1, |bytes| !bytes.is(b'"'))? + 1 {
            end if *source.get(end)? == b':' => (Tok::Label, end + 1),
            end => (Tok::Str, end),
        },
        (b'!', _) if matches!(second, b'{' | b'"') => (Tok::Bang, start + 1),
        _ => (punctuation(first)?, start + 1),
    };
    Some(Token { kind, start: start as u32, end: end as u32 })
}

#[inline(always)]
fn punctuation(byte: u8) -> Option<Tok> {
    Some(match byte {
        b'=' => Tok::Equal,
        b'(' => Tok::LParen,
        b')' => Tok::RParen,
        b'[' => Tok::LBracket,
        b']' => Tok::RBracket,
        b'{' => Tok::LBrace,
        b'}' => Tok::RBrace,
        b'|' => Tok::Pipe,
        b'<' => Tok::Less,
        b'>' => Tok::Greater,
        b'*' => Tok::Star,
        _ => return None,
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::lexer::any_token;
    use crate::scan::WINDOW;

    #[test]
    fn every_short_text_gives_the_token_that_the_patterns_give() {
        let alphabet = b"ibfus0x1e_.-$%@#!:\\\",{ ";
        let mut taken = 0;
        for number in 0..alphabet.len().pow(4) {
            let mut text = [b' '; 4 + WINDOW];
            (0..4).for_each(|at| text[at] = alphabet[number / alphabet.len().pow(at as u32) % alphabet.len()]);
            if let Some(token) = plain_token(&text, 0) {
                let wanted = any_token(&text, 0);
                assert_eq!((token.kind, token.span()), (wanted.kind, wanted.span()), "{}", text.escape_ascii());
                taken += 1;
            }
        }
        assert!(taken > 50_000, "{taken}");
    }
}
