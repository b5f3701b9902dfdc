//! Adding functions on several threads.
//!
//! Each job writes to a *fork*: an empty module that looks up in the original whatever it lacks, and numbers its ids from
//! the original's bound. The forks are then joined in order. A type or a constant that an earlier one brought is not added
//! again, and the other ids are numbered on in the order in which they were made. So the result does not depend on the
//! number of threads.

use std::sync::Arc;

use fixedbitset::FixedBitSet;

use super::{BuildErrorKind, DefSite, Function, IdInfo, Key, Module, Section};
use crate::{Id, Instruction, Instructions, Op, parallel};

/// The numbers that the ids of one job of [`Module::fork_join`] were given.
#[derive(Clone, Debug)]
pub struct Renumbering {
    /// The first id that the job made.
    first: u32,
    /// The ids that it brought into the module.
    added: std::ops::Range<u32>,
    /// What each of its ids became. It is empty if they stayed as they were.
    ids: Vec<u32>,
}

impl Renumbering {
    /// The id that the job knew `id` by, if this job brought it into the module. It takes a search.
    pub fn original(&self, id: Id) -> Option<Id> {
        let index = self.ids.iter().position(|&new| new == id.get());
        Id::new(index.map_or(id.get(), |index| self.first + index as u32)).filter(|_| self.added.contains(&id.get()))
    }

    /// The number of an id so far: zero for one of the job's that has none yet.
    #[inline]
    fn get(&self, id: u32) -> u32 {
        id.checked_sub(self.first).and_then(|index| self.ids.get(index as usize)).map_or(id, |&new| new)
    }

    fn set(&mut self, id: Id, new: Id) {
        if let Some(slot) = id.get().checked_sub(self.first).and_then(|index| self.ids.get_mut(index as usize)) {
            *slot = new.get();
        }
    }
}

/// A finished fork, which no longer refers to the original.
struct Part {
    module: Module,
    /// For each section and then each function, which words are ids that the fork made.
    own_ids: Vec<FixedBitSet>,
}

impl Module {
    /// Runs `write` for each job, side by side with the `threads` feature, as if each went on adding to this module.
    ///
    /// A job sees what the module holds now and what it adds itself. Its new ids hold only until it returns, as
    /// they are then [renumbered](Renumbering). No function may be open, and an id from before can be defined only in a function.
    /// The first error in the order of the jobs is returned, and the module is then incomplete.
    pub fn fork_join<J: Send, T: Send, E: Send>(
        &mut self,
        jobs: Vec<J>,
        write: impl Fn(&mut Module, J) -> Result<T, E> + Sync,
    ) -> Result<Vec<(T, Renumbering)>, E> {
        if jobs.len() <= 1 || self.original.is_some() {
            let run = |job| {
                let (first, result) = (self.bound(), write(self, job)?);
                Ok((result, Renumbering { first, added: first..self.bound(), ids: Vec::new() }))
            };
            return jobs.into_iter().map(run).collect();
        }
        let original = Arc::new(std::mem::replace(self, Self::with_bound(1)));
        let parts = parallel::map(jobs, |job| {
            let mut fork = Self::fork_of(&original);
            write(&mut fork, job).map(|result| (result, fork.finish()))
        });
        *self = Arc::unwrap_or_clone(original);
        let parts = parts.into_iter().collect::<Result<Vec<_>, E>>()?;
        self.ids.reserve(parts.iter().map(|(_, part)| part.module.ids.len()).sum());
        let joined = Vec::from_iter(parts.into_iter().map(|(result, part)| (result, self.join(&part), part)));
        let finished =
            parallel::map(joined, |(result, numbers, part)| (result, part.into_functions(&numbers), numbers));
        let keep = |(result, functions, numbers): (T, Vec<Function>, Renumbering)| {
            functions.into_iter().for_each(|function| self.push_function(function));
            (result, numbers)
        };
        Ok(finished.into_iter().map(keep).collect())
    }

    /// Says what a type or a global variable stands for. Those that the jobs of [`Module::fork_join`] give the same `key`
    /// are added once, even if they are of a kind that is never held to be equal.
    pub fn identify(&mut self, id: Id, key: u64) {
        self.identities.entry(key).or_insert(id);
    }

    /// What has been [identified](Module::identify) with `key`.
    #[inline]
    pub fn identified(&self, key: u64) -> Option<Id> {
        self.original.as_ref().and_then(|original| original.identities.get(&key)).or(self.identities.get(&key)).copied()
    }

    fn fork_of(original: &Arc<Self>) -> Self {
        Self {
            version: original.version,
            first_id: original.bound(),
            known_sets: original.known_sets.clone(),
            original: Some(Arc::clone(original)),
            ..Self::with_bound(0)
        }
    }

    /// Finds the ids while the original can still say how operands divide, and while the words are in the cache.
    fn finish(mut self) -> Part {
        let own_ids = |words: &[u32]| {
            let (mut found, mut start) = (FixedBitSet::with_capacity(words.len()), 0);
            for instruction in Instructions(words) {
                instruction.for_each_id(&self, |at| found.set(start + at, words[start + at] >= self.first_id));
                start += instruction.words().len();
            }
            found
        };
        let own_ids = self.buffers().map(own_ids).collect();
        self.error = self.check().err();
        self.original = None;
        Part { module: self, own_ids }
    }

    /// Adds all of a part but its functions.
    fn join(&mut self, part: &Part) -> Renumbering {
        let (fork, start) = (&part.module, self.bound());
        let mut numbers = self.find_repeats(part);
        let mut next = start;
        for new in numbers.ids.iter_mut().filter(|new| **new == 0) {
            (*new, next) = (next, next + 1);
        }
        numbers.added = start..next;
        let renumber = |id: Id| Id::new(numbers.get(id.get())).unwrap_or(id);
        let renumber_info = |info: IdInfo| IdInfo { result_type: info.result_type.map(renumber), ..info };
        let added = fork.ids.iter().zip(&numbers.ids).filter(|&(_, &new)| new >= start);
        self.ids.extend(added.map(|(&info, _)| renumber_info(info)));
        let mut adopted = Vec::from_iter(&fork.adopted);
        adopted.sort_unstable_by_key(|&(id, _)| id);
        for (&id, &info) in adopted {
            if std::mem::replace(&mut self.ids[id.index()], renumber_info(info)).site != DefSite::Nowhere {
                self.fail(Op(info.opcode), BuildErrorKind::BadResultId(id));
            }
        }
        for (&key, &id) in &fork.identities {
            self.identify(renumber(id), key);
        }
        Section::ALL.iter().for_each(|&section| self.join_section(part, section, &numbers));
        self.version = self.version.max(fork.version);
        self.error = self.error.take().or_else(|| fork.error.clone());
        numbers
    }

    /// The ids that the module already has for what a part declares.
    fn find_repeats(&self, part: &Part) -> Renumbering {
        let fork = &part.module;
        let mut numbers = Renumbering { first: fork.first_id, added: 0..0, ids: vec![0; fork.ids.len()] };
        for (key, &id) in &fork.identities {
            self.identities.get(key).into_iter().for_each(|&known| numbers.set(id, known));
        }
        let mut words = Vec::new();
        for section in [Section::Imports, Section::Strings, Section::Globals] {
            let (own, all) = (&fork.sections[section as usize], &self.sections[section as usize]);
            for (offset, instruction) in own.with_offsets() {
                let Some(id) = instruction.result().filter(|id| numbers.get(id.get()) == 0) else { continue };
                // An operand that is new has no number yet, so nothing is found for what uses it.
                if !own.is_distinct(offset)
                    && let renumbered = part.renumber(section, offset, &numbers, &mut words)
                    && let Some(known) = all.find(Key::of(renumbered)).and_then(|found| all.at(found).result())
                {
                    numbers.set(id, known);
                }
            }
        }
        numbers
    }

    fn join_section(&mut self, part: &Part, section: Section, numbers: &Renumbering) {
        let (mut words, mut is_repeat) = (Vec::new(), false);
        let is_old =
            |id: Option<Id>| id.is_some_and(|id| id.get() >= numbers.first && !numbers.added.contains(&id.get()));
        for (offset, _) in part.module.sections[section as usize].with_offsets() {
            let instruction = part.renumber(section, offset, numbers, &mut words);
            let target = || instruction.input_id(0);
            match (section, instruction.op()) {
                // What is said of a function's own values cannot have been said before, and there is much of it.
                (Section::Names | Section::Decorations, _)
                    if !is_old(target())
                        && target().and_then(|id| self.info(id)).is_some_and(|it| it.site == DefSite::Function) =>
                {
                    self.sections[section as usize].words.extend_from_slice(instruction.words());
                    continue;
                }
                (Section::Names, _) | (_, Op::TypeForwardPointer) => is_repeat = is_old(target()),
                _ if instruction.result().is_some() => is_repeat = is_old(instruction.result()),
                // It continues the instruction before it.
                (Section::Globals, _) => {}
                _ => is_repeat = self.sections[section as usize].find(Key::of(instruction)).is_some(),
            }
            if !is_repeat {
                let is_distinct = part.module.sections[section as usize].is_distinct(offset);
                self.append_as(section, instruction, !is_distinct);
            }
        }
    }
}

impl Part {
    /// The instruction at `offset` in a section, with the numbers that its ids have so far. `words` holds it.
    fn renumber<'w>(
        &self,
        section: Section,
        offset: usize,
        numbers: &Renumbering,
        words: &'w mut Vec<u32>,
    ) -> Instruction<'w> {
        let (old, own_ids) = (self.module.sections[section as usize].at(offset), &self.own_ids[section as usize]);
        words.clear();
        words.extend((offset..).zip(old.words()).map(|(at, &word)| if own_ids[at] { numbers.get(word) } else { word }));
        Instruction::first_of(words)
    }

    fn into_functions(self, numbers: &Renumbering) -> Vec<Function> {
        let mut functions = self.module.declarations;
        functions.extend(self.module.definitions);
        for (function, own_ids) in functions.iter_mut().zip(&self.own_ids[Section::ALL.len()..]) {
            own_ids.ones().for_each(|at| function.words[at] = numbers.get(function.words[at]));
            function.id = Id::new(numbers.get(function.id.get())).unwrap_or(function.id);
        }
        functions
    }
}
