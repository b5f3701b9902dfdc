//! The names of arguments, blocks and instructions.

use bstr::BStr;

use super::data::Span;
use crate::{Arg, Block, Body, IdMap, Inst, Value, ValueKind};

/// Names are kept as given. Those that clash are told apart when the function is printed.
#[derive(Clone, Debug, Default)]
pub(super) struct Names {
    pool: Vec<u8>,
    args: IdMap<Arg, Span>,
    blocks: IdMap<Block, Span>,
    insts: IdMap<Inst, Span>,
    /// The names that start below this offset of the pool are known to differ.
    unique_below: usize,
}

impl Names {
    pub(super) fn clear(&mut self) {
        self.pool.clear();
        self.args.clear();
        self.blocks.clear();
        self.insts.clear();
        self.unique_below = 0;
    }

    #[inline]
    fn span(&self, value: Value) -> Span {
        match value.kind() {
            ValueKind::Inst(inst) => self.insts[inst],
            ValueKind::Block(block) => self.blocks[block],
            ValueKind::Arg(arg) => self.args[arg],
            _ => Span::default(),
        }
    }
}

/// Names.
impl Body {
    /// The name of an argument, a block or an instruction, without `%`. One that is numbered has none.
    #[inline]
    pub fn name(&self, value: impl Into<Value>) -> Option<&BStr> {
        let range = self.names.span(value.into()).range();
        (!range.is_empty()).then(|| BStr::new(&self.names.pool[range]))
    }

    /// Names an argument, a block or an instruction; an empty name leaves it numbered. Other values have no name.
    /// If a name is given twice, the later holder is printed with a suffix.
    #[inline]
    pub fn set_name(&mut self, value: impl Into<Value>, name: impl AsRef<[u8]>) {
        let (value, name) = (value.into(), name.as_ref());
        if name.is_empty() && self.name(value).is_none() {
            return;
        }
        let span = Span::append(&mut self.names.pool, name);
        match value.kind() {
            ValueKind::Inst(inst) => self.names.insts[inst] = span,
            ValueKind::Block(block) => self.names.blocks[block] = span,
            ValueKind::Arg(arg) => self.names.args[arg] = span,
            _ => {}
        }
    }

    /// Whether anything has ever been given a name.
    pub fn may_have_names(&self) -> bool {
        !self.names.pool.is_empty()
    }

    /// Promises that no name so far is given twice, which spares the printer the check. If one is, the text that is
    /// printed has it twice too.
    pub fn assume_unique_names(&mut self) {
        self.names.unique_below = self.names.pool.len();
    }

    /// Whether any name was given since the names were known to differ.
    pub(crate) fn may_have_clashing_names(&self) -> bool {
        self.names.unique_below < self.names.pool.len()
    }

    /// Whether some name has a NUL byte, which LLVM refuses. Those that were read from text have none.
    pub(crate) fn has_name_with_nul(&self) -> bool {
        let values = self.args().chain(self.blocks().map(Value::from)).chain(self.insts().map(Value::from));
        self.names.pool[self.names.unique_below..].contains(&0)
            && values.filter_map(|value| self.name(value)).any(|name| name.contains(&0))
    }

    /// A key that sorts values by when they were named.
    pub(crate) fn naming_order(&self, value: Value) -> usize {
        self.names.span(value).range().start
    }
}
