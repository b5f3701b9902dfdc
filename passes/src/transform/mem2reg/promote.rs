//! Replacing the loads of promotable allocas by the values that reach them.

use std::sync::Arc;

use irtool_ir::{Block, DomTree, Editor, IdMap, Inst, Op, Value};

use super::debug::Variables;
use super::is_promotable;
use crate::utility::phis::sole_value;
use crate::{Analyses, SsaUpdater};

pub(super) struct Promoter<'a, 'm> {
    editor: &'a mut Editor<'m>,
    analyses: &'a mut Analyses,
    tree: Arc<DomTree>,
    /// The order of the instructions that were there at the start, which every load and store is among.
    positions: IdMap<Inst, u32>,
    /// The value of each load of this round, which may be another such load.
    loaded: IdMap<Inst, Option<Value>>,
    loads: Vec<Inst>,
    /// The stores, markers and allocas of this round.
    dead: Vec<Inst>,
    phis: Vec<Inst>,
    variables: Variables,
}

impl<'a, 'm> Promoter<'a, 'm> {
    pub(super) fn new(editor: &'a mut Editor<'m>, analyses: &'a mut Analyses) -> Self {
        let mut positions = IdMap::new();
        editor.insts().zip(0..).for_each(|(inst, position)| positions[inst] = position);
        let tree = analyses.get(editor.function());
        let (loaded, loads, dead, phis, variables) = Default::default();
        Self { editor, analyses, tree, positions, loaded, loads, dead, phis, variables }
    }

    pub(super) fn run(mut self, allocas: &[Inst]) -> usize {
        let mut is_wanted = IdMap::<Inst, bool>::new();
        allocas.iter().for_each(|&alloca| is_wanted[alloca] = true);
        let (mut round, mut promoted) = (allocas.to_vec(), 0);
        while !round.is_empty() {
            round.sort_unstable_by_key(|&alloca| (self.positions[alloca], alloca));
            round.dedup();
            round.retain(|&alloca| is_promotable(self.editor.function(), alloca));
            promoted += round.len();
            round.drain(..).for_each(|alloca| self.promote(alloca));
            // An alloca whose address was kept in one of these may now be only loaded and stored.
            let stores = self.dead.iter().filter(|&&inst| matches!(self.editor.op(inst), Op::Store(_)));
            round.extend(
                stores.filter_map(|&store| self.editor.operands(store)[0].as_inst()).filter(|&inst| is_wanted[inst]),
            );
            self.replace_loads();
            self.dead.drain(..).for_each(|inst| self.editor.erase(inst));
            self.remove_needless_phis();
        }
        self.variables.describe_phis(self.editor);
        promoted
    }

    /// Finds the value of each load of one alloca, and adds the phis for that.
    fn promote(&mut self, alloca: Inst) {
        let editor = &mut *self.editor;
        let Op::Alloca { allocated, .. } = editor.op(alloca) else { return };
        let mut users: Vec<Inst> = editor.users(alloca).collect();
        users.sort_unstable_by_key(|&user| self.positions[user]);
        let declarations = self.variables.take_declarations(editor, alloca);

        let mut definitions: Vec<(Block, Value)> = Vec::new();
        let mut exposed = Vec::new();
        for user in users {
            let block = editor.block_of(user).filter(|&block| self.tree.contains(block));
            match editor.op(user) {
                Op::Load(_) => {
                    self.loads.push(user);
                    match (block, definitions.last()) {
                        (None, _) => self.loaded[user] = Some(editor.context().poison(allocated).into()),
                        (Some(block), Some(&(defined_in, value))) if defined_in == block => {
                            self.loaded[user] = Some(value)
                        }
                        (Some(block), _) => exposed.push((user, block)),
                    }
                }
                Op::Store(_) => {
                    definitions.extend(block.map(|block| (block, editor.operands(user)[0])));
                    self.variables.describe_store(editor, declarations.clone(), user);
                    self.dead.push(user);
                }
                _ => self.dead.extend(editor.users(user).chain([user])),
            }
        }
        self.dead.push(alloca);
        if exposed.is_empty() {
            return;
        }

        let mut updater = SsaUpdater::new(editor.function(), self.analyses, allocated, definitions);
        for (load, block) in exposed {
            self.loaded[load] = Some(updater.value_at_start(editor, block));
        }
        for (number, &phi) in updater.phis().iter().enumerate() {
            if let Some(name) = editor.name(alloca) {
                let name = [name, format!(".{number}").as_bytes()].concat();
                editor.set_name(phi, name);
            }
            self.variables.note_phi(declarations.clone(), phi);
            self.phis.push(phi);
        }
    }

    /// Replaces each load by what is at the end of its chain of loads, so that no use moves twice.
    fn replace_loads(&mut self) {
        let mut chain = Vec::new();
        for load in self.loads.drain(..) {
            let mut value = Value::from(load);
            while let Some((link, next)) = value.as_inst().and_then(|inst| Some((inst, self.loaded[inst].take()?))) {
                chain.push(link);
                value = next;
            }
            chain.drain(..).for_each(|link| self.loaded[link] = Some(value));
            self.editor.replace_all_uses(load, value);
            self.editor.erase(load);
        }
    }

    fn remove_needless_phis(&mut self) {
        let first_new = self.phis.first().copied();
        let mut queue = std::collections::VecDeque::from(std::mem::take(&mut self.phis));
        let mut is_queued: rustc_hash::FxHashSet<Inst> = queue.iter().copied().collect();
        while let Some(phi) = queue.pop_front() {
            let Some(value) = sole_value(self.editor.function(), &self.tree, phi) else {
                is_queued.remove(&phi);
                continue;
            };
            let new_phis =
                self.editor.users(phi).filter(|&user| Some(user) >= first_new && self.editor.op(user) == Op::Phi);
            queue.extend(new_phis.filter(|&user| is_queued.insert(user)));
            self.editor.replace_all_uses(phi, value);
            self.editor.erase(phi);
        }
    }
}
