//! The output buffer, and the spelling of numbers, names and strings.

use std::sync::OnceLock;

use super::locals::Locals;
use super::slots::Slots;
use crate::{Context, Symbol};

/// Writes into a buffer, with no `core::fmt` on the common paths.
pub(super) struct Writer<'a> {
    pub(super) out: Vec<u8>,
    pub(super) ctx: &'a Context,
    pub(super) slots: &'a Slots<'a>,
    /// The function being written.
    pub(super) locals: Option<&'a Locals<'a>>,
    /// Types and constants are cut short once the buffer is this long, for messages.
    pub(super) limit: usize,
}

/// Text that is written often. It is padded to whole chunks, each of which is copied with no call.
pub(super) struct CachedText {
    chunks: Box<[[u8; 32]]>,
    len: usize,
}

impl CachedText {
    fn new(text: &[u8]) -> Self {
        let mut chunks = vec![[0; 32]; text.len().div_ceil(32)];
        chunks.as_flattened_mut()[..text.len()].copy_from_slice(text);
        Self { chunks: chunks.into(), len: text.len() }
    }
}

/// Whether a byte may stand in a name with no quotes.
#[inline]
fn is_plain(byte: u8) -> bool {
    ((byte | 0x20).wrapping_sub(b'a') < 26) | byte.is_ascii_digit() | (byte == b'-') | (byte == b'.') | (byte == b'_')
}

#[inline]
fn is_plain_name(name: &[u8]) -> bool {
    name.first().is_some_and(|first| !first.is_ascii_digit())
        && name.iter().fold(true, |all, &byte| all & is_plain(byte))
}

impl<'a> Writer<'a> {
    pub(super) fn new(slots: &'a Slots<'a>) -> Self {
        Self { out: Vec::new(), ctx: slots.ctx, slots, locals: None, limit: usize::MAX }
    }

    #[inline(always)]
    pub(super) fn text(&mut self, text: &str) -> &mut Self {
        self.out.extend_from_slice(text.as_bytes());
        self
    }

    #[inline(always)]
    pub(super) fn text_if(&mut self, condition: bool, text: &str) -> &mut Self {
        if condition { self.text(text) } else { self }
    }

    #[inline(always)]
    pub(super) fn int(&mut self, value: impl itoa::Integer + TryInto<u32>) -> &mut Self {
        match value.try_into() {
            Ok(digit @ ..10) => self.out.push(b'0' + digit as u8),
            Ok(short @ ..100_000_000) => self.short_number(short),
            _ => self.long_number(value),
        }
        self
    }

    #[inline(never)]
    fn long_number(&mut self, value: impl itoa::Integer) {
        self.text(itoa::Buffer::new().format(value));
    }

    /// Up to eight digits, made side by side in a register and written at once: fours, then pairs, then digits.
    #[inline(never)]
    fn short_number(&mut self, value: u32) {
        let fours = u64::from(value / 10_000) | u64::from(value % 10_000) << 32;
        let hundreds = (fours * 10_486) >> 20 & 0x0000_007f_0000_007f;
        let pairs = hundreds | (fours - 100 * hundreds) << 16;
        let tens = (pairs * 103) >> 10 & 0x000f_000f_000f_000f;
        let digits = tens | (pairs - 10 * tens) << 8;
        let zeros = (digits | 1 << 56).trailing_zeros() / 8;
        let end = self.out.len() + 8 - zeros as usize;
        self.out.extend_from_slice(&((digits | 0x3030_3030_3030_3030) >> (8 * zeros)).to_le_bytes());
        self.out.truncate(end);
    }

    /// For what is rare enough to go through `core::fmt`.
    pub(super) fn formatted(&mut self, value: impl std::fmt::Display) -> &mut Self {
        self.text(&value.to_string())
    }

    /// Writes each item, with `, ` between them.
    #[inline]
    pub(super) fn list<T>(
        &mut self,
        items: impl IntoIterator<Item = T>,
        mut write: impl FnMut(&mut Self, T) -> &mut Self,
    ) -> &mut Self {
        for (index, item) in items.into_iter().enumerate() {
            if self.out.len() > self.limit {
                break;
            }
            write(self.text_if(index > 0, ", "), item);
        }
        self
    }

    /// Writes what `write` does, which runs only the first time if there is a cell to keep its text in.
    #[inline]
    pub(super) fn cached(
        &mut self,
        cell: Option<&OnceLock<CachedText>>,
        write: impl FnOnce(&mut Self) -> &mut Self,
    ) -> &mut Self {
        if let Some(text) = cell.and_then(OnceLock::get) {
            let end = self.out.len() + text.len;
            text.chunks.iter().for_each(|chunk| self.out.extend_from_slice(chunk));
            self.out.truncate(end);
            return self;
        }
        let start = self.out.len();
        write(self);
        cell.map(|cell| cell.set(CachedText::new(&self.out[start..])));
        self
    }

    /// The lower-case names of the flags in a set, each between `before` and `after`.
    pub(super) fn flag_names<F: bitflags::Flags>(&mut self, flags: F, before: &str, after: &str) -> &mut Self {
        for (name, _) in flags.iter_names() {
            self.text(before).out.extend(name.bytes().map(|byte| byte.to_ascii_lowercase()));
            self.text(after);
        }
        self
    }

    fn escape(&mut self, byte: u8) {
        let digit = |value: u8| b"0123456789ABCDEF"[usize::from(value & 15)];
        self.out.extend([b'\\', digit(byte >> 4), digit(byte)]);
    }

    /// `"..."`, with escapes.
    pub(super) fn quoted(&mut self, mut bytes: &[u8]) -> &mut Self {
        self.out.push(b'"');
        let needs_escape = |byte: u8| !matches!(byte, b' '..=b'~') | (byte == b'"') | (byte == b'\\');
        // A fold does not stop early, and so looks at many bytes at once.
        let has_escapes = bytes.iter().fold(false, |found, &byte| found | needs_escape(byte));
        while has_escapes && let Some(at) = bytes.iter().position(|&byte| needs_escape(byte)) {
            self.out.extend_from_slice(&bytes[..at]);
            match bytes[at] {
                b'\\' => self.out.extend(b"\\\\"),
                byte => self.escape(byte),
            }
            bytes = &bytes[at + 1..];
        }
        self.out.extend_from_slice(bytes);
        self.text("\"")
    }

    /// A symbol as `"..."`.
    pub(super) fn string(&mut self, symbol: Symbol) -> &mut Self {
        self.quoted(symbol.text(self.ctx))
    }

    /// What follows `%`, `@` or `$`: in quotes if it needs them.
    #[inline]
    pub(super) fn name(&mut self, name: &[u8]) -> &mut Self {
        if !is_plain_name(name) {
            return self.quoted(name);
        }
        self.out.extend_from_slice(name);
        self
    }

    /// `!name`, which has escapes and never quotes.
    pub(super) fn metadata_name(&mut self, name: Symbol) -> &mut Self {
        self.out.push(b'!');
        let name = name.text(self.ctx);
        if is_plain_name(name) {
            self.out.extend_from_slice(name);
            return self;
        }
        for (index, &byte) in name.iter().enumerate() {
            match (is_plain(byte) || byte == b'$') && !(index == 0 && byte.is_ascii_digit()) {
                true => self.out.push(byte),
                false => self.escape(byte),
            }
        }
        self
    }
}
