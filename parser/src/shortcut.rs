//! A short cut past the lexer for the plainest tokens, which are nearly all of a compiler's output.
//!
//! The patterns of [`Tok`] define the language. This declines whatever it is not sure of, and a test holds it to them.

use crate::lexer::{Tok, Token};

/// The classes of a byte. Each is part of the one before.
const NAME: u8 = 1;
const WORD: u8 = 2;
const DIGIT: u8 = 4;

const CLASSES: [u8; 256] = {
    let mut classes = [0; 256];
    let mut byte = 0;
    while byte < 128u8 {
        classes[byte as usize] = match byte {
            b'0'..=b'9' => NAME | WORD | DIGIT,
            b'a'..=b'z' | b'A'..=b'Z' | b'_' => NAME | WORD,
            b'-' | b'$' | b'.' => NAME,
            _ => 0,
        };
        byte += 1;
    }
    classes
};

/// The end of the run of name bytes from `at` on, and the classes that all of them have.
#[inline(always)]
fn run(source: &[u8], mut at: usize) -> (usize, u8) {
    let mut shared = NAME | WORD | DIGIT;
    while let Some(class) = source.get(at).map(|&byte| CLASSES[usize::from(byte)]).filter(|&class| class != 0) {
        (at, shared) = (at + 1, shared & class);
    }
    (at, shared)
}

/// The first token from `start` on, if it is a plain one.
#[inline(always)]
pub(crate) fn plain_token(source: &[u8], mut start: usize) -> Option<Token> {
    while matches!(source.get(start), Some(b' ' | b'\n')) {
        start += 1;
    }
    let &[first, second] = source.get(start..)?.first_chunk()?;
    let (kind, end) = if CLASSES[usize::from(first)] & WORD != 0 {
        let (end, shared) = run(source, start + 1);
        match first {
            _ if source.get(end) == Some(&b':') => (Tok::Label, end + 1),
            b'0'..=b'9' if shared & DIGIT != 0 => (Tok::Int, end),
            b'i' if shared & DIGIT != 0 && end > start + 1 => (Tok::IntType, end),
            b'0'..=b'9' => return None,
            _ if shared & WORD != 0 && !second.is_ascii_digit() => (Tok::Word, end),
            _ => return None,
        }
    } else if matches!(first, b'%' | b'@' | b'!') {
        let (end, shared) = run(source, start + 1);
        let is_number = second.is_ascii_digit();
        match first {
            _ if end == start + 1 || is_number && shared & DIGIT == 0 => return None,
            b'%' => (Tok::Local, end),
            b'@' => (Tok::Global, end),
            _ if is_number => (Tok::MdId, end),
            _ if source.get(end) != Some(&b'\\') => (Tok::MdName, end),
            _ => return None,
        }
    } else {
        (punctuation(first)?, start + 1)
    };
    Some(Token { kind, start: start as u32, end: end as u32 })
}

#[inline(always)]
fn punctuation(byte: u8) -> Option<Tok> {
    Some(match byte {
        b',' => Tok::Comma,
        b'=' => Tok::Equal,
        b'(' => Tok::LParen,
        b')' => Tok::RParen,
        b'[' => Tok::LBracket,
        b']' => Tok::RBracket,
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

    #[test]
    fn every_short_text_gives_the_token_that_the_patterns_give() {
        let alphabet = b"ius0x1e_.-$%@!:\\\",( ";
        let mut taken = 0;
        for number in 0..alphabet.len().pow(4) {
            let text: [u8; 4] =
                std::array::from_fn(|at| alphabet[number / alphabet.len().pow(at as u32) % alphabet.len()]);
            if let Some(token) = plain_token(&text, 0) {
                let wanted = any_token(&text, 0);
                assert_eq!((token.kind, token.span()), (wanted.kind, wanted.span()), "{}", text.escape_ascii());
                taken += 1;
            }
        }
        assert!(taken > 50_000, "{taken}");
    }
}
