//! Finds a line of text among the lines seen before, whatever names it has.
//!
//! A line is cut into pieces, each of which ends at a sigil, at the end of the line, or after 16 bytes. A piece is one
//! step through the trie, and that step says whether the name after the sigil is a hole. The same text has led up to
//! it, so the parser would again take it for a value, and not for a type or for part of a string.

use std::ops::Range;

use crate::lexer::{Tok, Token, token_at};
use crate::scan::{Window, first_or_last, leading_number};

/// The most holes in a line.
pub(super) const MAX_HOLES: usize = 16;

/// Where a path starts or has led.
pub(super) type State = u32;
/// The states below this are for the caller to start from.
const ROOTS: State = 2;
/// The table starts with this many slots, and grows fourfold when it is half full.
const FIRST_SLOTS: usize = 512;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Step {
    Text(State),
    Hole(State),
    End(u32),
}

/// A piece, padded with zeros, and the state that it leads on from.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Key {
    text: [u64; 2],
    from: State,
}

impl Key {
    /// The key of the piece that starts at `at`, and the offset after that piece.
    #[inline(always)]
    fn at(from: State, source: &[u8], at: usize) -> Option<(Self, usize)> {
        let (window, next) = (Window::at(source, at)?, Window::at(source, at + 1)?);
        let starts_node = window.is(b'!') & next.is_in(b'0', b'9');
        let last = first_or_last(window.is(b'%') | window.is(b'@') | starts_node | window.is(b'\n'));
        Some((Self { text: window.through(last), from }, at + last + 1))
    }

    #[inline(always)]
    fn hash(self) -> usize {
        let [low, high] = self.text;
        let product = u128::from(low ^ 0x9e37_79b9_7f4a_7c15) * u128::from(high ^ 0xc2b2_ae3d_27d4_eb4f);
        (product >> 64) as usize ^ product as usize ^ self.from as usize
    }
}

/// A name in a line, with its sigil.
#[derive(Clone, Copy, Default)]
pub(super) struct Capture {
    start: u32,
    pub(super) end: u32,
    pub(super) number: Option<u32>,
}

impl Capture {
    /// The name whose sigil is at `start`.
    #[inline(always)]
    pub(super) fn at(source: &[u8], start: usize) -> Option<Self> {
        let (number, end) = match leading_number(source, start + 1) {
            Some((number, end)) => (Some(number), end as u32),
            None => (None, Some(token_at(source, start as u32)).filter(|token| token.kind != Tok::Invalid)?.end),
        };
        Some(Self { start: start as u32, end, number })
    }

    /// Its token, of the kind that its sigil gives it.
    #[inline(always)]
    pub(super) fn token(self, kind: Tok) -> Token {
        Token { kind, start: self.start, end: self.end }
    }
}

/// Its steps are in one open-addressed table, where a step takes half the time that it does in a general map.
#[derive(Default)]
pub(super) struct Trie {
    slots: Vec<Option<(Key, Step)>>,
    len: usize,
}

impl Trie {
    /// The number of steps.
    pub(super) fn len(&self) -> usize {
        self.len
    }

    /// The step with this key, or else the free slot for it.
    #[inline(always)]
    fn step(&self, key: Key) -> Result<Step, usize> {
        let mut index = key.hash();
        loop {
            index &= self.slots.len().wrapping_sub(1);
            match self.slots.get(index) {
                Some(&Some((held, step))) if held == key => return Ok(step),
                Some(Some(_)) => index += 1,
                _ => return Err(index),
            }
        }
    }

    /// The step with this key, which is `new` if there was none.
    fn step_or_insert(&mut self, key: Key, new: Step) -> Step {
        if 2 * self.len >= self.slots.len() {
            let old = std::mem::take(self);
            self.slots = vec![None; FIRST_SLOTS.max(4 * old.slots.len())];
            for (key, step) in old.slots.into_iter().flatten() {
                self.step_or_insert(key, step);
            }
        }
        self.step(key).unwrap_or_else(|free| {
            self.slots[free] = Some((key, new));
            self.len += 1;
            new
        })
    }

    /// What was inserted for the text from `at` on, and the offset after its last line end.
    #[inline(always)]
    pub(super) fn find(
        &self,
        mut state: State,
        source: &[u8],
        mut at: usize,
        captures: &mut [Capture; MAX_HOLES],
    ) -> Option<(u32, usize)> {
        let mut filled = 0;
        loop {
            let (key, end) = Key::at(state, source, at)?;
            (state, at) = match self.step(key).ok()? {
                Step::Text(next) => (next, end),
                Step::Hole(next) => {
                    let capture = Capture::at(source, end - 1)?;
                    *captures.get_mut(filled)? = capture;
                    filled += 1;
                    (next, capture.end as usize)
                }
                Step::End(value) => return Some((value, end)),
            };
        }
    }

    /// Inserts `value` for some text that ends a line. Gives nothing if other text is in the way.
    pub(super) fn insert(
        &mut self,
        mut state: State,
        source: &[u8],
        text: Range<usize>,
        holes: impl Iterator<Item = Token>,
        value: u32,
    ) -> Option<()> {
        let (mut holes, mut at) = (holes.peekable(), text.start);
        loop {
            let (key, end) = Key::at(state, source, at)?;
            let hole = holes.next_if(|hole| hole.start as usize == end - 1);
            let new_state = ROOTS + self.len as State;
            let wanted = match hole {
                Some(_) => Step::Hole(new_state),
                None if end < text.end => Step::Text(new_state),
                None => holes.peek().is_none().then_some(Step::End(value))?,
            };
            state = match (self.step_or_insert(key, wanted), wanted) {
                (Step::Text(next), Step::Text(_)) | (Step::Hole(next), Step::Hole(_)) => next,
                (held, _) => return (held == wanted).then_some(()),
            };
            at = hole.map_or(end, |hole| hole.end as usize);
        }
    }
}
