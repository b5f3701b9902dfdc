//! Writing instructions of the three debug sets, which number them alike and differ in how they spell a number.

use std::borrow::Cow;

pub(super) use irtool_spirv::ext::shader_debug_200::Op;
use irtool_spirv::{ExtInstSet, Id, MAX_WORDS, Module};
use smallvec::SmallVec;

use crate::options::DebugInfoVersion;

/// The most operands that an extended instruction can have.
pub(crate) const MAX_OPERANDS: usize = MAX_WORDS - 5;
/// The most bytes that an `OpString` can hold.
pub(super) const MAX_STRING: usize = (MAX_WORDS - 2) * 4 - 1;

/// The instruction set that is being written, and the types that all its instructions need.
#[derive(Clone, Copy)]
pub(super) struct Set {
    version: DebugInfoVersion,
    pub(super) void: Id,
    pub(super) word: Id,
}

impl Set {
    pub(super) fn new(version: DebugInfoVersion, out: &mut Module) -> Self {
        Self { version, void: out.type_void(), word: out.type_int(32, 0) }
    }

    /// Whether it is `OpenCL.DebugInfo.100`, which has literal operands and some forward references.
    pub(super) fn is_opencl(self) -> bool {
        self.version == DebugInfoVersion::OpenCl100
    }

    /// Whether it is `NonSemantic.Shader.DebugInfo.200`, which says more than the others and than `spirv-val` allows.
    pub(super) fn is_200(self) -> bool {
        self.version == DebugInfoVersion::NonSemanticShader200
    }

    fn ext_inst_set(self) -> ExtInstSet {
        match self.version {
            DebugInfoVersion::OpenCl100 => ExtInstSet::OpenClDebug,
            DebugInfoVersion::NonSemanticShader100 => ExtInstSet::ShaderDebug,
            DebugInfoVersion::NonSemanticShader200 => ExtInstSet::ShaderDebug200,
        }
    }
}

#[derive(Clone, Copy)]
enum Operand<'a> {
    Id(Id),
    Nothing,
    Number(u32),
    Constant(u64),
    Text(&'a [u8]),
}

/// The operands of an instruction. The strings and constants among them are made when it is emitted.
#[derive(Default)]
pub(super) struct Operands<'a>(SmallVec<[Operand<'a>; 12]>);

impl<'a> Operands<'a> {
    pub(super) fn new() -> Self {
        Self::default()
    }

    fn with(mut self, operand: Operand<'a>) -> Self {
        self.0.push(operand);
        self
    }

    /// An id, or `DebugInfoNone`.
    pub(super) fn id(self, id: impl Into<Option<Id>>) -> Self {
        self.with(id.into().map_or(Operand::Nothing, Operand::Id))
    }

    /// Any number of ids, as far as an instruction has room for them.
    pub(super) fn ids<T: Into<Option<Id>>>(self, ids: impl IntoIterator<Item = T>) -> Self {
        let room = MAX_OPERANDS - self.0.len();
        ids.into_iter().take(room).fold(self, Self::id)
    }

    /// A literal in the OpenCL set, and a constant in the others.
    pub(super) fn number(self, number: u32) -> Self {
        self.with(Operand::Number(number))
    }

    /// Any number of [numbers](Self::number).
    pub(super) fn numbers(self, numbers: impl IntoIterator<Item = u32>) -> Self {
        numbers.into_iter().fold(self, Self::number)
    }

    /// A constant in every set.
    pub(super) fn constant(self, value: u64) -> Self {
        self.with(Operand::Constant(value))
    }

    /// An `OpString`.
    pub(super) fn text(self, text: &'a [u8]) -> Self {
        self.with(Operand::Text(text))
    }

    /// A `DebugSource`, a line and a column.
    pub(super) fn at(self, (source, line, column): (Id, u32, u32)) -> Self {
        self.id(source).number(line).number(column)
    }

    /// What `more` adds, if `condition` holds.
    pub(super) fn when(self, condition: bool, more: impl FnOnce(Self) -> Self) -> Self {
        if condition { more(self) } else { self }
    }
}

/// Adds debug instructions to a module.
pub(super) struct SetWriter<'o> {
    pub(super) out: &'o mut Module,
    pub(super) set: Set,
    nothing: Option<Id>,
    /// The operands that have been written, and whatever else its user counts.
    pub(super) work: usize,
}

impl<'o> SetWriter<'o> {
    pub(super) fn new(out: &'o mut Module, set: Set) -> Self {
        Self { out, set, nothing: None, work: 0 }
    }

    pub(super) fn emit(&mut self, op: Op, operands: Operands<'_>) -> Id {
        self.emit_as(None, op, operands)
    }

    /// Emits an instruction whose result id may have been reserved.
    pub(super) fn emit_as(&mut self, reserved: Option<Id>, op: Op, operands: Operands<'_>) -> Id {
        let words: SmallVec<[u32; 12]> = operands.0.iter().map(|&operand| self.word(operand)).collect();
        self.work += words.len();
        if let Some(id) = reserved {
            self.out.with_id(id);
        }
        self.out.ext_inst(self.set.ext_inst_set(), op.0, self.set.void, &words[..])
    }

    fn word(&mut self, operand: Operand<'_>) -> u32 {
        match operand {
            Operand::Id(id) => id,
            Operand::Number(number) if self.set.is_opencl() => return number,
            Operand::Number(number) => self.constant(number.into()),
            Operand::Constant(value) => self.constant(value),
            Operand::Text(text) => string(self.out, text),
            Operand::Nothing => {
                let (set, out) = (self.set, &mut *self.out);
                *self.nothing.get_or_insert_with(|| out.ext_inst(set.ext_inst_set(), Op::DebugInfoNone.0, set.void, ()))
            }
        }
        .get()
    }

    /// An integer constant: of 32 bits if it fits, and otherwise of 64.
    pub(super) fn constant(&mut self, value: u64) -> Id {
        let ty = if u32::try_from(value).is_ok() { self.set.word } else { self.out.type_int(64, 0) };
        self.out.constant_bits(ty, value)
    }
}

/// Bytes as text that SPIR-V can hold: UTF-8, with no zero byte.
pub(super) fn clean(bytes: &[u8]) -> Cow<'_, str> {
    let text = String::from_utf8_lossy(bytes);
    if text.contains('\0') { text.replace('\0', "\u{FFFD}").into() } else { text }
}

/// The `OpString` of some bytes, cut short if they are too many for one instruction.
pub(crate) fn string(out: &mut Module, bytes: &[u8]) -> Id {
    let text = clean(bytes);
    out.string(&text[..text.floor_char_boundary(MAX_STRING)])
}
