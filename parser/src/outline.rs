//! The first pass: where each top-level entity starts, and which pointers the module has.

use irtool_ir::parallel;
use memchr::{memchr, memmem, memrchr};

use crate::lexer::{Lexer, Tok, Token};
use crate::scan::leading_number;

/// What a top-level entity is, which decides when it is read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum EntityKind {
    /// The target, the source name, module assembly, a comdat or a summary entry; or text that is no entity.
    Setting,
    Type,
    AttributeGroup,
    /// A variable, an alias, an ifunc or a function.
    Global,
    Node,
    NamedMetadata,
    UseListOrder,
}

/// A top-level entity, which runs up to the first token of the next.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Entity {
    pub(crate) kind: EntityKind,
    pub(crate) start: u32,
    pub(crate) end: u32,
    /// Nodes whose numbers follow one another may share an entity. Anything else is one to an entity.
    pub(crate) count: u32,
}

/// The text that one thread outlines at a time.
const PIECE: usize = 1 << 19;
/// The bytes that are outlined in the time that an instruction takes to read.
const BYTES_IN_WORK: usize = 400;
/// The most nodes in an entity.
const MAX_RUN: u32 = 256;

pub(crate) struct Outline {
    pub(crate) entities: Vec<Entity>,
    pub(crate) typed_pointers: bool,
    /// Whether it is known to be right, and not a guess that reading may refute.
    pub(crate) is_exact: bool,
}

impl Outline {
    /// The outline if the text is laid out as LLVM prints it, with an entity on each line and a `}` in the first
    /// column after each body. It looks at little but line ends.
    pub(crate) fn guess(text: &[u8], start: usize) -> Option<Self> {
        // A part starts at the first function or node soon after each piece's start, if there is one.
        let is_cut = |&at: &usize| text[at..].starts_with(b"define ") || text[at..].starts_with(b"!");
        let cut_after = |from: usize| {
            let lines = memchr::memchr_iter(b'\n', &text[from..text.len().min(from + PIECE / 32)]);
            lines.map(|newline| from + newline + 1).find(is_cut)
        };
        let inner = (start + PIECE..text.len()).step_by(PIECE).filter_map(cut_after);
        let cuts = Vec::from_iter([start].into_iter().chain(inner).chain([text.len()]));
        let parts = Vec::from_iter(cuts.windows(2).map(|ends| (ends[0], ends[1])));
        let guess_all = |_: &mut (), parts: &[(usize, usize)]| {
            Vec::from_iter(parts.iter().map(|&(start, end)| Self::guess_part(&text[..end], start)))
        };
        let found = parallel::map(&parts, |(start, end)| (end - start) / BYTES_IN_WORK, || (), guess_all);
        let entities = found.into_iter().flatten().collect::<Option<Vec<_>>>()?.concat();
        let typed_pointers = !seems_to_have(text, b"ptr") && seems_to_have(text, b"*");
        Some(Self { entities, typed_pointers, is_exact: false })
    }

    /// The entities of a part of the text, which starts with one.
    fn guess_part(text: &[u8], mut at: usize) -> Option<Vec<Entity>> {
        let mut outline = Self { entities: Vec::new(), typed_pointers: false, is_exact: false };
        let mut next_number = None;
        let body_end = memmem::Finder::new(b"\n}");
        while let Some(&byte) = text.get(at) {
            let kind = match &text[at..] {
                _ if byte.is_ascii_whitespace() && byte != b'\x0c' => {
                    at += 1;
                    continue;
                }
                // A string goes on with the `module asm` above it.
                [b';' | b'"', ..] => None,
                [b'!', b'0'..=b'9', ..] => Some(EntityKind::Node),
                [b'!', ..] => Some(EntityKind::NamedMetadata),
                [b'@', ..] => Some(EntityKind::Global),
                [b'%', ..] => Some(EntityKind::Type),
                [b'$' | b'^', ..] => Some(EntityKind::Setting),
                _ => Some(kind_of_word(Lexer::new(text, at).next_token().text(text))?),
            };
            let number = leading_number(text, at + 1).filter(|_| byte == b'!').map(|(number, _)| number);
            match (kind, outline.entities.last_mut()) {
                (None, _) => {}
                (_, Some(run)) if number.is_some() && number == next_number && run.count < MAX_RUN => run.count += 1,
                (Some(kind), _) => outline.push(kind, at as u32, text),
            }
            next_number = number.map(|number| number + 1);
            if byte == b'd' && text[at..].starts_with(b"define") {
                at += body_end.find(&text[at..])? + 1;
            }
            let rest = &text[at..];
            at += if byte == b';' { memchr::memchr2(b'\n', b'\r', rest) } else { memchr(b'\n', rest) }
                .unwrap_or(rest.len());
        }
        Some(outline.entities)
    }

    /// The outline of any text, from its tokens.
    pub(crate) fn exact(text: &[u8], start: usize) -> Self {
        let mut outline = Self { entities: Vec::new(), typed_pointers: false, is_exact: true };
        let mut lexer = Lexer::new(text, start);
        let mut window: [Token; 3] = std::array::from_fn(|_| lexer.next_token());
        let (mut open_braces, mut has_ptr, mut has_star) = (0usize, false, false);
        while window[0].kind != Tok::Eof {
            let token = window[0];
            match token.kind {
                Tok::LBrace => open_braces += 1,
                Tok::RBrace => open_braces = open_braces.saturating_sub(1),
                Tok::Star => has_star = true,
                _ => has_ptr |= token.text(text) == b"ptr",
            }
            match kind_of_tokens(text, window) {
                Some(EntityKind::UseListOrder) if open_braces > 0 => {}
                Some(kind) => outline.push(kind, token.start, text),
                None if outline.entities.is_empty() => outline.push(EntityKind::Setting, token.start, text),
                None => {}
            }
            window = [window[1], window[2], lexer.next_token()];
        }
        outline.typed_pointers = has_star && !has_ptr;
        outline
    }

    #[inline]
    fn push(&mut self, kind: EntityKind, start: u32, text: &[u8]) {
        if let Some(last) = self.entities.last_mut() {
            last.end = start;
        }
        self.entities.push(Entity { kind, start, end: text.len() as u32, count: 1 });
    }
}

fn kind_of_word(word: &[u8]) -> Option<EntityKind> {
    Some(match word {
        b"define" | b"declare" => EntityKind::Global,
        b"attributes" => EntityKind::AttributeGroup,
        b"target" | b"source_filename" | b"module" | b"deplibs" => EntityKind::Setting,
        b"uselistorder" | b"uselistorder_bb" => EntityKind::UseListOrder,
        _ => return None,
    })
}

/// The entity that three tokens start. Only `uselistorder` can also stand inside another, so a missing bracket
/// never hides the definitions after it.
fn kind_of_tokens(text: &[u8], [first, second, third]: [Token; 3]) -> Option<EntityKind> {
    Some(match (first.kind, second.kind) {
        (Tok::Word, Tok::LParen) => return None,
        (Tok::Word, _) => kind_of_word(first.text(text))?,
        (Tok::Global, Tok::Equal) => EntityKind::Global,
        (Tok::Local, Tok::Equal) if third.text(text) == b"type" => EntityKind::Type,
        (Tok::MdId, Tok::Equal) => EntityKind::Node,
        (Tok::Bang, Tok::Int) if third.kind == Tok::Equal => EntityKind::Node,
        (Tok::MdName, Tok::Equal) => EntityKind::NamedMetadata,
        (Tok::Comdat | Tok::Summary, Tok::Equal) => EntityKind::Setting,
        _ => return None,
    })
}

/// Whether some line, lexed by itself, has this token.
fn seems_to_have(text: &[u8], token: &[u8]) -> bool {
    let (finder, mut from) = (memmem::Finder::new(token), 0);
    while let Some(found) = finder.find(&text[from..]).map(|offset| from + offset) {
        from = found + token.len();
        // Most hits are the end of `getelementptr`.
        if token[0].is_ascii_alphabetic() && found > 0 && text[found - 1].is_ascii_alphabetic() {
            continue;
        }
        let start = memrchr(b'\n', &text[..found]).map_or(0, |newline| newline + 1);
        from = memchr(b'\n', &text[from..]).map_or(text.len(), |offset| from + offset);
        if Lexer::new(&text[..from], start).tokens().any(|candidate| candidate.text(text) == token) {
            return true;
        }
    }
    false
}
