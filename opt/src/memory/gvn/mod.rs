//! `gvn`: value numbering, with load elimination and store forwarding.
//!
//! It goes once through the blocks in reverse post-order. An instruction is replaced by what it simplifies to, by an
//! [equal one](table) that dominates it, or, if it is a [load](loads), by what memory is known to hold. Since that
//! happens at once, the operands of whatever comes next are their own numbers.

mod facts;
mod loads;
mod search;
mod table;

use std::sync::Arc;

use irtool_ir::{Block, BuildError, DomTree, Editor, IdMap, Inst, Op, Value};
use irtool_passes::{ParallelPass, PassContext, PassError};

use self::facts::Facts;
use self::search::Search;
use self::table::Table;
use super::events::Events;
use crate::analysis::speculation::{always_continues, intersect};
use crate::values::simplify;

/// Removes the instructions and the loads whose value is already there, and the stores that change nothing.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Gvn {
    is_early: bool,
}

impl Gvn {
    /// `early-cse`: the same, but it follows memory only up to where paths meet, and so adds no phis or blocks.
    pub fn early() -> Self {
        Self { is_early: true }
    }
}

impl ParallelPass for Gvn {
    fn name(&self) -> &str {
        if self.is_early { "early-cse" } else { "gvn" }
    }

    fn run(&self, editor: &mut Editor<'_>, cx: &mut PassContext) -> Result<bool, PassError> {
        let events = Events::new(editor.function(), cx);
        let (cfg, tree) = (events.cfg.clone(), cx.get::<DomTree>(editor.function()));
        let mut numbering = Numbering {
            table: Table::new(editor.function()),
            facts: Facts::default(),
            search: Search::new(&events),
            generations: IdMap::new(),
            last_generation: 0,
            on_edges: Vec::new(),
            crosses_joins: !self.is_early,
            changed: false,
            events,
            tree,
            editor,
            cx,
        };
        cfg.reverse_post_order().iter().try_for_each(|&block| numbering.visit(block))?;
        numbering.split_edges()?;
        Ok(numbering.changed)
    }
}

struct Numbering<'a, 'm> {
    editor: &'a mut Editor<'m>,
    cx: &'a mut PassContext,
    tree: Arc<DomTree>,
    events: Events,
    table: Table,
    facts: Facts,
    search: Search,
    /// Two places of one generation have the same memory. This is that at the end of each block.
    generations: IdMap<Block, u32>,
    last_generation: u32,
    /// The instructions that belong on a critical edge, and stand at the end of its source until the walk is done.
    on_edges: Vec<(Block, Block, Vec<Inst>)>,
    crosses_joins: bool,
    changed: bool,
}

impl Numbering<'_, '_> {
    fn visit(&mut self, block: Block) -> Result<(), BuildError> {
        let mut generation = match *self.events.cfg.predecessors(block) {
            [from] => {
                let replaced = self.facts.learn(self.editor, &self.tree, from, block);
                self.count("uses of conditions replaced", replaced);
                self.generations[from]
            }
            _ => self.new_generation(),
        };
        let (mut next, mut at, mut is_certain) = (self.editor.first_inst(block), self.events.of(block).start, true);
        while let Some(inst) = next {
            next = self.editor.next_inst(inst);
            let event = self.events.get(at).filter(|event| event.inst == inst).map(|event| (at, event.writes));
            if let Some((_, writes)) = event {
                self.events.update(at, inst);
                generation = if writes { self.new_generation() } else { generation };
                at += 1;
            }
            match (self.editor.op(inst), event) {
                (Op::DebugRecord(_), _) => continue,
                (Op::Store(_), Some((at, _))) => self.visit_store(at),
                (Op::Load(_), Some((at, _))) => match simplify(self.editor.inst(inst)) {
                    Some(value) => self.replace(inst, value, "instructions simplified"),
                    None => self.visit_load(at, is_certain)?,
                },
                _ => self.visit_value(inst, block, generation),
            }
            is_certain &= event.is_none() && !matches!(self.editor.op(inst), Op::Call(_))
                || self.editor.block_of(inst).is_none()
                || always_continues(self.editor.inst(inst));
        }
        self.generations[block] = generation;
        Ok(())
    }

    fn visit_value(&mut self, inst: Inst, block: Block, generation: u32) {
        let view = self.editor.inst(inst);
        let Some(scope) = self.table.scope_of(view, block, generation) else { return };
        if let Some(value) = simplify(view).filter(|&value| value != inst.into()) {
            return self.replace(inst, value, "instructions simplified");
        }
        if let Some(leader) = self.table.find_or_add(view, block, scope, &self.tree) {
            let known = self.facts.value_in(&self.tree, leader, block);
            if known.is_none() {
                intersect(self.editor, leader, inst);
            }
            self.replace(inst, known.map_or(leader.into(), Value::from), "instructions merged");
        }
    }

    fn replace(&mut self, inst: Inst, value: Value, counter: &'static str) {
        self.search.replaced[inst] = Some(value);
        self.editor.replace_all_uses(inst, value);
        self.editor.erase(inst);
        self.count(counter, 1);
    }

    fn count(&mut self, counter: &'static str, amount: usize) {
        if amount != 0 {
            self.cx.count(counter, amount);
            self.changed = true;
        }
    }

    fn new_generation(&mut self) -> u32 {
        self.last_generation += 1;
        self.last_generation
    }
}
