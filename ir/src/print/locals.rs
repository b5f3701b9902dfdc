//! The names and numbers of a function's arguments, blocks and instructions.

use std::borrow::Cow;

use rustc_hash::{FxHashMap, FxHashSet};

use super::Writer;
use crate::{Body, Type, Value, ValueKind};

const UNNUMBERED: u32 = u32::MAX;

pub(super) struct Locals<'m> {
    pub(super) body: &'m Body,
    /// For the instructions, then the blocks, then the arguments.
    numbers: Vec<u32>,
    renamed: FxHashMap<Value, Vec<u8>>,
}

/// Calls `visit` on each argument, block and instruction with a result, in printing order.
#[inline]
fn for_each_local(body: &Body, mut visit: impl FnMut(Value)) {
    body.args().for_each(&mut visit);
    for block in body.blocks() {
        visit(block.into());
        for inst in body.block_insts(block) {
            if body.inst_type(inst) != Type::VOID {
                visit(inst.into());
            }
        }
    }
}

impl<'m> Locals<'m> {
    pub(super) fn new(body: &'m Body) -> Self {
        let numbers = vec![UNNUMBERED; body.arg_types().len() + body.block_capacity() + body.inst_capacity()];
        let mut locals = Self { body, numbers, renamed: FxHashMap::default() };
        let mut next = 0;
        for_each_local(body, |value| {
            if let (None, Some(slot)) = (body.name(value), locals.slot(value)) {
                locals.numbers[slot] = next;
                next += 1;
            }
        });
        if body.may_have_clashing_names() {
            locals.rename_clashes();
        }
        locals
    }

    #[inline]
    fn slot(&self, value: Value) -> Option<usize> {
        match value.kind() {
            ValueKind::Inst(inst) => Some(inst.index()),
            ValueKind::Block(block) => Some(self.body.inst_capacity() + block.index()),
            ValueKind::Arg(arg) => Some(self.body.inst_capacity() + self.body.block_capacity() + arg.index()),
            _ => None,
        }
    }

    /// Gives each later holder of a name the next number of one counter, as LLVM does.
    fn rename_clashes(&mut self) {
        let body = self.body;
        let mut named = Vec::new();
        for_each_local(body, |value| named.extend(body.name(value).map(|name| (value, &**name))));
        named.sort_unstable_by_key(|&(value, _)| body.naming_order(value));
        let mut taken: FxHashSet<Cow<'_, [u8]>> = FxHashSet::default();
        named.retain(|&(_, name)| !taken.insert(name.into()));
        let mut suffixes = 1u32..;
        for (value, name) in named {
            let mut candidates = suffixes.by_ref().map(|suffix| [name, suffix.to_string().as_bytes()].concat());
            self.renamed.extend(candidates.find(|name| taken.insert(name.clone().into())).map(|name| (value, name)));
        }
    }
}

impl Writer<'_> {
    /// The name or the number of a local value, without `%`.
    #[inline(always)]
    pub(super) fn local_name(&mut self, locals: &Locals<'_>, value: Value) -> &mut Self {
        match locals.slot(value).and_then(|slot| locals.numbers.get(slot)) {
            Some(&number) if number != UNNUMBERED => self.int(number),
            _ => self.given_name(locals, value),
        }
    }

    #[inline(never)]
    fn given_name(&mut self, locals: &Locals<'_>, value: Value) -> &mut Self {
        match (locals.renamed.get(&value), locals.body.name(value)) {
            (Some(name), _) => self.name(name),
            (None, Some(name)) => self.name(name),
            (None, None) => self.text("<badref>"),
        }
    }
}
