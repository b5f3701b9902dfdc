//! Building parts of a module apart, on other threads, and joining them as if they had been built in turn.

use super::{Home, Key, Misuse, Module, Section};
use crate::{Id, Instruction, Instructions, Op};

/// What a fork began with.
#[derive(Clone, Copy, Default)]
pub(super) struct Origin {
    bound: usize,
    lengths: [usize; Section::ALL.len()],
}

impl Origin {
    pub(super) fn is_fork(&self) -> bool {
        self.bound != 0
    }
}

/// What the ids of a merged fork have become.
#[derive(Clone, Debug)]
pub struct Relocation {
    first: usize,
    ids: Vec<Option<Id>>,
}

impl Relocation {
    /// The id in the merged module of what had `id` in the fork.
    #[inline]
    pub fn get(&self, id: Id) -> Id {
        self.settled(id).unwrap_or(id)
    }

    #[inline]
    fn settled(&self, id: Id) -> Option<Id> {
        id.index().checked_sub(self.first).map_or(Some(id), |local| *self.ids.get(local)?)
    }

    /// Copies an instruction of `fork` to the end of `words` with its ids changed. Tells whether all were settled.
    #[inline]
    fn copy(&self, fork: &Module, instruction: Instruction<'_>, words: &mut Vec<u32>) -> bool {
        let (start, result, mut is_settled) = (words.len(), instruction.result(), true);
        words.extend_from_slice(instruction.words());
        instruction.for_each_id(fork, |at| {
            let old = Id::new(words[start + at]);
            match old.and_then(|id| self.settled(id)) {
                Some(new) => words[start + at] = new.get(),
                None => is_settled &= old == result,
            }
        });
        is_settled
    }
}

impl Module {
    /// A copy without the functions, in which more can be built and then brought back with [`Module::merge`].
    ///
    /// Forks are independent, so each can go to a thread. Reserve with [`Module::id`], before forking, whatever two of
    /// them must both name, such as functions. Merging them in order gives the words that doing their work in that
    /// order on this module would have given, however the work was divided.
    pub fn fork(&self) -> Self {
        Self {
            version: self.version,
            sections: self.sections.clone(),
            ids: self.ids.clone(),
            known_sets: self.known_sets.clone(),
            origin: Origin {
                bound: self.ids.len(),
                lengths: self.sections.each_ref().map(|stream| stream.words.len()),
            },
            ..Self::with_bound(0)
        }
    }

    /// Adds what was added to `fork`, a fork of this module, with new ids. What this module holds once stays so.
    pub fn merge(&mut self, fork: Self) -> Relocation {
        if let Err(error) = fork.check() {
            self.error.get_or_insert(error);
            return Relocation { first: usize::MAX, ids: Vec::new() };
        }
        self.version = self.version.max(fork.version);
        if let Some((addressing, _)) = fork.memory_model() {
            self.promote_addressing_model(addressing);
        }
        let first_new = self.bound();
        let relocation = self.relocate(&fork);
        let mut words = Vec::new();
        for &section in Section::ALL {
            for (instruction, is_shared) in fork.added(section) {
                words.clear();
                relocation.copy(&fork, instruction, &mut words);
                let copy = Instruction::first_of(&words);
                let is_held = match (instruction.result(), copy.result()) {
                    (Some(old), Some(new)) => old.index() >= relocation.first && new.get() < first_new,
                    _ => is_shared && self.sections[section as usize].find(Key::of(copy)).is_some(),
                };
                if !is_held && instruction.op() != Op::MemoryModel {
                    self.claim(copy);
                    self.append_as(section, copy, is_shared);
                }
            }
        }
        for function in fork.functions() {
            let mut words = Vec::with_capacity(function.words.len());
            for instruction in function.instructions() {
                let start = words.len();
                relocation.copy(&fork, instruction, &mut words);
                let copy = Instruction::first_of(&words[start..]);
                if let Some(id) = self.claim(copy) {
                    self.define(id, copy.result_type(), Home::Function, 0);
                }
            }
            self.push_function(super::Function { id: relocation.get(function.id), has_body: function.has_body, words });
        }
        relocation
    }

    /// Gives each new id of `fork` the id of its equal here, or else a new one, in the order in which they were made.
    fn relocate(&mut self, fork: &Self) -> Relocation {
        let first = fork.origin.bound.max(1);
        let mut relocation = Relocation { first, ids: vec![None; fork.ids.len() - first] };
        let mut words = Vec::new();
        for &section in Section::ALL {
            let stream = &self.sections[section as usize];
            for (instruction, is_shared) in fork.added(section) {
                let local = instruction.result().and_then(|id| id.index().checked_sub(first));
                words.clear();
                if let Some(local) = local
                    && is_shared
                    && relocation.copy(fork, instruction, &mut words)
                    && let Some(offset) = stream.find(Key::of(Instruction::first_of(&words)))
                {
                    relocation.ids[local] = stream.at(offset).result();
                }
            }
        }
        for id in &mut relocation.ids {
            id.get_or_insert_with(|| self.id());
        }
        relocation
    }

    /// The instructions that a fork has added to a section, each with whether its equals are to be it.
    fn added(&self, section: Section) -> impl Iterator<Item = (Instruction<'_>, bool)> {
        let (stream, mut offset) = (&self.sections[section as usize], self.origin.lengths[section as usize]);
        Instructions(stream.words.get(offset..).unwrap_or_default()).map(move |instruction| {
            let is_shared = stream.find(Key::of(instruction)) == Some(offset);
            offset += instruction.words().len();
            (instruction, is_shared)
        })
    }

    /// The result of an instruction from a fork, which no other fork may have defined.
    #[inline]
    fn claim(&mut self, instruction: Instruction<'_>) -> Option<Id> {
        let id = instruction.result()?;
        if self.is_defined(id) || id.get() >= self.bound() {
            self.fail(instruction.op(), Misuse::BadResultId(id));
        }
        Some(id)
    }
}
