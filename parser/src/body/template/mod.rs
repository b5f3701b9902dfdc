//! Instructions that are written like an earlier one but for their names, which are nearly all of a compiler's output.
//!
//! Once `%5 = load i32, ptr %3, align 4` has been parsed, it is the template of every `%_ = load i32, ptr %_, align 4`.
//! Such a line is neither cut into tokens nor typed again: its names are looked up, and must have the same types.
//!
//! A template takes the end of its line for the end of the instruction. If more follows, such as `, !dbg !7`, that is
//! no instruction, so the read fails, and the text is read again with no templates. Every error comes from that read.

mod learn;
mod replay;
mod trie;

use std::ops::Range;

use irtool_ir::{Flags, Op, Symbol, Type, Value};

use crate::lexer::Token;
use trie::{State, Trie};

/// Where the paths of instructions start, without and after `%name`.
const UNNAMED: State = 0;
const NAMED: State = 1;

/// What a name in an instruction gives it.
#[derive(Clone, Copy)]
pub(super) enum Role {
    /// An operand that is a local value of this type.
    Local(Type),
    /// The same as metadata.
    WrappedLocal(Type),
    /// An operand that is the address of a global, of this type.
    Global(Type),
    /// An operand that is a numbered node.
    Node,
    Location,
    Attachment(Symbol),
}

/// A name in the instruction that is being parsed.
#[derive(Clone, Copy)]
struct Hole {
    token: Token,
    role: Role,
    /// The position of the operand, if it is one.
    operand: usize,
}

#[derive(Clone, Copy)]
enum Part {
    /// An operand that is the same in every function.
    Fixed(Value),
    /// What the hole at this position in the line gives.
    Filled(u8, Role),
}

struct Template {
    op: Op,
    ty: Type,
    flags: Flags,
    /// The operands in order, and then the attachments.
    parts: Range<usize>,
}

/// What one parser has learnt.
#[derive(Default)]
pub(crate) struct Templates {
    trie: Trie,
    templates: Vec<Template>,
    parts: Vec<Part>,
    /// How many more lines have been learnt than replayed of late, and how many were passed over since the last.
    unused: usize,
    skipped: usize,
}

/// The names in the instruction that is being parsed.
#[derive(Default)]
pub(super) struct Holes(Vec<Hole>);

impl Holes {
    pub(super) fn clear(&mut self) {
        self.0.clear();
    }

    /// Notes a name. One that is not noted keeps its instruction from being a template, unless it is in a constant.
    #[inline]
    pub(super) fn note(&mut self, token: Token, role: Role, operand: usize) {
        self.0.push(Hole { token, role, operand });
    }
}
