//! Looking at many bytes at once, with no branch on any of them.

use wide::{CmpEq, CmpLt, i8x16};

/// The bytes in a [`Window`].
pub(crate) const WINDOW: usize = 16;

/// Some bytes in a vector register. A test gives a vector with all bits set in the lanes for which it holds.
#[derive(Clone, Copy)]
pub(crate) struct Window(i8x16);

impl Window {
    /// The bytes from `at` on, unless that is near the end of the text.
    #[inline(always)]
    pub(crate) fn at(source: &[u8], at: usize) -> Option<Self> {
        Some(Self(bytemuck::cast::<[u8; WINDOW], _>(*source.get(at..at + WINDOW)?.first_chunk()?)))
    }

    #[inline(always)]
    pub(crate) fn is(self, byte: u8) -> i8x16 {
        self.0.cmp_eq(i8x16::splat(byte as i8))
    }

    #[inline(always)]
    pub(crate) fn is_in(self, first: u8, last: u8) -> i8x16 {
        // The range is moved to the bottom of the signed numbers, where one comparison finds it.
        let shift = 0x80_u8.wrapping_sub(first);
        (self.0 + i8x16::splat(shift as i8)).cmp_lt(i8x16::splat(last.wrapping_add(shift) as i8 + 1))
    }

    /// The bytes up to and with the one at `last`, and then zeros.
    #[inline(always)]
    pub(crate) fn through(self, last: usize) -> [u64; 2] {
        const KEPT: [[u8; WINDOW]; 2] = [[0xff; WINDOW], [0; WINDOW]];
        let kept = Self::at(KEPT.as_flattened(), WINDOW - 1 - last % WINDOW).unwrap_or(self);
        bytemuck::cast(self.0 & kept.0)
    }
}

/// The first lane for which a test held, or else the last.
#[inline(always)]
pub(crate) fn first_or_last(test: i8x16) -> usize {
    (test.move_mask() | 1 << (WINDOW - 1)).trailing_zeros() as usize
}

/// The end of the run of bytes from `at` on that pass `test`, unless that is near the end of the text.
#[inline(always)]
pub(crate) fn run(source: &[u8], mut at: usize, test: impl Fn(Window) -> i8x16) -> Option<usize> {
    loop {
        match test(Window::at(source, at)?).move_mask().trailing_ones() as usize {
            WINDOW => at += WINDOW,
            len => return Some(at + len),
        }
    }
}

/// The value of the digits at `at` and the offset after them, if there are one to seven.
#[inline(always)]
pub(crate) fn leading_number(source: &[u8], at: usize) -> Option<(u32, usize)> {
    const ONES: u64 = u64::MAX / 0xff;
    let digits = u64::from_le_bytes(*source.get(at..)?.first_chunk()?) ^ (ONES * 0x30);
    let others = (digits | digits.wrapping_add(ONES * 0x76)) & (ONES * 0x80);
    if others == 0 || others as u8 != 0 {
        return None;
    }
    let len = others.trailing_zeros() / 8;
    // Neighbours are joined: digits to pairs, pairs to fours, and fours to the whole.
    let pairs = (digits << (64 - 8 * len)).wrapping_mul(10 << 8 | 1) >> 8 & 0x00ff_00ff_00ff_00ff;
    let fours = pairs.wrapping_mul(100 << 16 | 1) >> 16 & 0x0000_ffff_0000_ffff;
    Some(((fours.wrapping_mul(10_000 << 32 | 1) >> 32) as u32, at + len as usize))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_number_ends_at_the_first_byte_that_is_no_digit() {
        for (number, after) in [0, 7, 10, 909, 4321, 80_000, 123_456, 9_999_999].into_iter().zip(*b"/: \n,\xff\xb0a") {
            let digits = number.to_string();
            let text = [b"%", digits.as_bytes(), &[after], b"1234567"].concat();
            assert_eq!(leading_number(&text, 1), Some((number, 1 + digits.len())));
        }
        assert_eq!([b"12345678", b"x1234567"].map(|text| leading_number(text, 0)), [None, None]);
    }
}
