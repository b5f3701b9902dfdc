//! Short cuts past the lexer for the plainest tokens, which are nearly all of a compiler's output.
//!
//! The patterns of [`Tok`] define the language. These decline whatever they are not sure of, and tests hold them to it.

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

/// The first token from `offset` on, if it is one of the few that most instructions are made of, spaced as LLVM
/// spaces them. Most lengths are constants, so the processor can run ahead without waiting for the bytes.
#[inline(always)]
pub(crate) fn usual_token(source: &[u8], offset: u32) -> Option<Token> {
    let window: &[u8; 16] = source.get(offset as usize..)?.first_chunk()?;
    let after_digits = |from: u32| (from..16).find(|&at| !window[at as usize].is_ascii_digit());
    let (kind, start, end) = match window {
        [b',', ..] => (Tok::Comma, 0, 1),
        [b' ', b'=', ..] => (Tok::Equal, 1, 2),
        [b' ', b'%', b'0'..=b'9', ..] => (Tok::Local, 1, after_digits(3)?),
        [b' ', b'!', b'0'..=b'9', ..] => (Tok::MdId, 1, after_digits(3)?),
        [b'\n', b' ', b' ', b'%', b'0'..=b'9', ..] => (Tok::Local, 3, after_digits(5)?),
        [b' ', b'0'..=b'9', b'\n' | b',', ..] => (Tok::Int, 1, 2),
        [b' ', b'i', b'3', b'2', b' ' | b',', ..] | [b' ', b'i', b'6', b'4', b' ' | b',', ..] => (Tok::IntType, 1, 4),
        [b' ', b'p', b't', b'r', b' ' | b',', ..] => (Tok::Word, 1, 4),
        [b' ', b'a', ..] if window.starts_with(b" align ") => (Tok::Word, 1, 6),
        [b' ', b'l', ..] if window.starts_with(b" load ") => (Tok::Word, 1, 5),
        [b' ', b'g', ..] if window.starts_with(b" getelementptr ") => (Tok::Word, 1, 14),
        [b' ', b'i', b'n', ..] if window.starts_with(b" inbounds ") => (Tok::Word, 1, 9),
        [b' ', b'n', ..] if window.starts_with(b" noundef ") => (Tok::Word, 1, 8),
        [b' ', b'!', b'd', ..] if window.starts_with(b" !dbg ") => (Tok::MdName, 1, 5),
        [b'\n', b' ', b' ', b's', ..] if window.starts_with(b"\n  store ") => (Tok::Word, 3, 8),
        _ => return None,
    };
    Some(Token { kind, start: offset + start, end: offset + end })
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

    #[test]
    fn usual_tokens_are_those_of_the_patterns_whatever_byte_is_changed() {
        let line = b"\n  store \n  %12 = load ptr, i64 %3, align 4, !dbg !71 getelementptr inbounds i32 noundef 7\n";
        let mut taken = 0;
        for (at, &byte) in (0..line.len()).flat_map(|at| b" :.x0,\\".iter().map(move |byte| (at, byte))) {
            let mut text = [&line[..], &[b' '; 16]].concat();
            text[at] = byte;
            for (offset, token) in
                (0..line.len()).filter_map(|offset| Some((offset, usual_token(&text, offset as u32)?)))
            {
                let wanted = any_token(&text, offset);
                assert_eq!((token.kind, token.span()), (wanted.kind, wanted.span()), "{}", text.escape_ascii());
                taken += 1;
            }
        }
        assert!(taken > 10_000, "{taken}");
    }
}
