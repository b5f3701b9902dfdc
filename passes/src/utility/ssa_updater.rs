//! Puts a variable with several definitions into SSA form.

use std::sync::Arc;

use irtool_ir::{Block, Cfg, DomTree, Editor, Function, Inst, Op, Type, Use, Value};

use crate::{Analyses, Frontiers};

/// A block that gives the variable a new value: by a definition, by a phi, or both.
#[derive(Clone, Copy, Debug)]
struct Source {
    block: Block,
    definition: Option<Value>,
    is_join: bool,
    phi: Option<Inst>,
}

/// Finds the value that one variable has anywhere in a function, given its definitions, and adds the phis for that.
///
/// Only the phis that a query needs are made, and a query costs a logarithm besides them. Where no definition
/// reaches, the value is `undef`. The edges between blocks must not change while the updater is in use.
///
/// ```
/// # use irtool_ir::Type;
/// # use irtool_passes::{Analyses, SsaUpdater};
/// let mut module = irtool_parser::parse("
///     define void @f(i1 %c, i32 %a, i32 %b) {
///     entry: br i1 %c, label %then, label %join
///     then:  br label %join
///     join:  ret void
///     }")?;
/// let mut editor = module.edit(module.function_ids()[0]);
/// let blocks: Vec<_> = editor.blocks().collect();
/// let definitions = [(blocks[0], editor.arg(1)), (blocks[1], editor.arg(2))];
///
/// let mut updater = SsaUpdater::new(editor.function(), &mut Analyses::new(), Type::I32, definitions);
/// let value = updater.value_at_start(&mut editor, blocks[2]);
/// let phi = editor.function().definition(value).unwrap();
/// assert_eq!(phi.to_string(), "%0 = phi i32 [ %a, %entry ], [ %b, %then ]");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct SsaUpdater {
    cfg: Arc<Cfg>,
    tree: Arc<DomTree>,
    ty: Type,
    sources: Vec<Source>,
    /// The dominator tree's pre-order, cut into runs: where each starts, and the nearest source that dominates it.
    runs: Vec<(usize, Option<usize>)>,
    phis: Vec<Inst>,
    /// How many of `phis` have their entries.
    filled: usize,
}

impl SsaUpdater {
    /// An updater for a variable that has each given value at the end of its block. Of two in a block, the later counts.
    pub fn new(
        function: Function<'_>,
        analyses: &mut Analyses,
        ty: Type,
        definitions: impl IntoIterator<Item = (Block, Value)>,
    ) -> Self {
        let (cfg, tree) = (analyses.get::<Cfg>(function), analyses.get::<DomTree>(function));
        let source =
            |block, definition: Option<Value>| Source { block, definition, is_join: definition.is_none(), phi: None };
        let reachable = definitions.into_iter().filter(|&(block, _)| tree.contains(block));
        let mut sources: Vec<Source> = reachable.map(|(block, value)| source(block, Some(value))).collect();
        let joins = analyses.get::<Frontiers>(function).iterated(sources.iter().map(|source| source.block));
        sources.extend(joins.into_iter().map(|block| source(block, None)));
        sources.sort_by_key(|source| tree.position(source.block));
        sources.dedup_by(|later, earlier| {
            if later.block == earlier.block {
                earlier.definition = later.definition.or(earlier.definition);
                earlier.is_join |= later.is_join;
            }
            later.block == earlier.block
        });

        let (mut runs, mut open) = (vec![(0, None)], Vec::<(usize, usize)>::new());
        for index in 0..=sources.len() {
            let start = sources.get(index).and_then(|source| tree.position(source.block)).unwrap_or(usize::MAX);
            while let Some((end, _)) = open.pop_if(|(end, _)| *end <= start) {
                runs.push((end, open.last().map(|&(_, outer)| outer)));
            }
            if let Some(source) = sources.get(index) {
                runs.push((start, Some(index)));
                open.push((start + tree.subtree(source.block).len(), index));
            }
        }
        Self { cfg, tree, ty, sources, runs, phis: Vec::new(), filled: 0 }
    }

    /// The value on entry to a block, before any definition in it.
    pub fn value_at_start(&mut self, editor: &mut Editor<'_>, block: Block) -> Value {
        let value = match (self.nearest_source(block), self.tree.parent(block)) {
            (Some(index), _) if self.sources[index].block == block && self.sources[index].is_join => {
                self.phi(editor, index)
            }
            (_, Some(parent)) => self.look_up(editor, parent),
            (_, None) => editor.context().undef(self.ty).into(),
        };
        self.fill_phis(editor);
        value
    }

    /// The value on entry to a block, if that takes no new phi, as debug information must not.
    pub fn existing_value_at_start(&self, block: Block) -> Option<Value> {
        let own = self.nearest_source(block).map(|index| self.sources[index]);
        if let Some(join) = own.filter(|source| source.block == block && source.is_join) {
            return join.phi.map(Value::from);
        }
        let source = self.sources[self.nearest_source(self.tree.parent(block)?)?];
        source.definition.or(source.phi.map(Value::from))
    }

    /// The value at the end of a block.
    pub fn value_at_end(&mut self, editor: &mut Editor<'_>, block: Block) -> Value {
        let value = self.look_up(editor, block);
        self.fill_phis(editor);
        value
    }

    /// Makes an operand the variable's value there: at the end of the predecessor for a phi, and otherwise at the
    /// start of the user's block. A use that follows a definition in its own block is for the caller to set.
    pub fn rewrite_use(&mut self, editor: &mut Editor<'_>, usage: Use) {
        let (user, index) = (usage.user(), usage.index());
        let value = match editor.op(user) {
            Op::Phi => editor.operands(user)[index | 1].as_block().map(|from| self.value_at_end(editor, from)),
            _ => editor.block_of(user).map(|block| self.value_at_start(editor, block)),
        };
        if let Some(value) = value {
            editor.set_operand(user, index, value);
        }
    }

    /// The phis that it has added, in order.
    pub fn phis(&self) -> &[Inst] {
        &self.phis
    }

    fn nearest_source(&self, block: Block) -> Option<usize> {
        let position = self.tree.position(block)?;
        self.runs[self.runs.partition_point(|&(start, _)| start <= position) - 1].1
    }

    /// The value at the end of a block, which may be a phi that has no entries yet.
    fn look_up(&mut self, editor: &mut Editor<'_>, block: Block) -> Value {
        match self.nearest_source(block) {
            Some(index) => self.sources[index].definition.unwrap_or_else(|| self.phi(editor, index)),
            None => editor.context().undef(self.ty).into(),
        }
    }

    fn phi(&mut self, editor: &mut Editor<'_>, index: usize) -> Value {
        let Source { block, phi, .. } = &mut self.sources[index];
        Value::from(*phi.get_or_insert_with(|| {
            let (phi, first) = (editor.create_inst(Op::Phi, self.ty, &[]), editor.first_inst(*block));
            let pos = editor.block_pos(*block);
            editor.place_inst(phi, *block, first);
            editor.set_pos(phi, pos);
            self.phis.push(phi);
            phi
        }))
    }

    fn fill_phis(&mut self, editor: &mut Editor<'_>) {
        while let Some(&phi) = self.phis.get(self.filled) {
            self.filled += 1;
            let cfg = self.cfg.clone();
            let predecessors = editor.block_of(phi).map_or(&[][..], |block| cfg.predecessors(block));
            let entries: Vec<Value> =
                predecessors.iter().flat_map(|&from| [self.look_up(editor, from), from.into()]).collect();
            editor.set_operands(phi, &entries);
        }
    }
}
