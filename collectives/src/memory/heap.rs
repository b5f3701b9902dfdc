//! What is known of the objects of a run, on all of its paths.

use std::rc::Rc;

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::content::{Content, gcd};
use super::snapshot::{Memory, ObjectId};
use crate::limit::Meter;
use crate::program::Program;
use crate::term::{CarriedId, Constants, SkipId, Term, Terms};
use crate::trace::Trace;

/// Each object, under the term of its address, with its initial contents.
#[derive(Default)]
pub(crate) struct Objects {
    pub(crate) initial: IndexMap<Term, Rc<Content>, FxBuildHasher>,
}

impl Objects {
    pub(crate) fn base(&self, object: ObjectId) -> Term {
        self.initial.get_index(object.0 as usize).map_or(Term::UNDEFINED, |entry| *entry.0)
    }

    /// The object at an address, if it has been accessed.
    pub(super) fn find(&self, base: Term) -> Option<ObjectId> {
        self.initial.get_index_of(&base).map(|index| ObjectId(index as u32))
    }

    pub(crate) fn content<'a>(&'a self, memory: &'a Memory, object: ObjectId) -> &'a Rc<Content> {
        memory.get(object).unwrap_or_else(|| &self.initial[object.0 as usize])
    }

    pub(crate) fn content_mut<'a>(&self, memory: &'a mut Memory, object: ObjectId) -> &'a mut Content {
        Rc::make_mut(memory.entry(object).get_or_insert_with(|| Rc::clone(&self.initial[object.0 as usize])))
    }
}

/// The addresses `base + offset + n * stride`, for any `n`.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Pointee {
    pub(crate) base: Term,
    pub(crate) offset: i64,
    pub(crate) stride: i64,
}

impl Pointee {
    /// Takes in more addresses from the same base, and says whether any of them is new.
    pub(super) fn join(&mut self, other: Self) -> bool {
        let old = self.stride;
        self.stride = gcd(gcd(old, other.stride), (self.offset - other.offset).abs());
        self.stride != old
    }
}

/// What the iterations of a loop do to one of its variables, if that is a pointer.
#[derive(Clone, Default, PartialEq)]
pub(super) struct Movement {
    /// What its steps within an object are a multiple of. Zero if it takes none.
    pub(crate) stride: i64,
    pub(super) goes_back: bool,
    /// Where else it may be put. The variable itself stands for the objects that cannot be named.
    pub(super) others: Vec<Pointee>,
}

/// What is known of a carried variable as a pointer.
#[derive(Default)]
struct Pointer {
    movement: Movement,
    is_dereferenced: bool,
}

#[derive(Default)]
pub(crate) struct Pointers(FxHashMap<CarriedId, Pointer>);

impl Pointers {
    /// How a variable moves. If an access relies on that, the loop is run again when it turns out to move otherwise.
    pub(super) fn movement(&mut self, variable: CarriedId, is_for_access: bool) -> &Movement {
        let pointer = self.0.entry(variable).or_default();
        pointer.is_dereferenced |= is_for_access;
        &pointer.movement
    }

    /// Says whether an access has relied on another movement.
    pub(super) fn set_movement(&mut self, variable: CarriedId, movement: Movement) -> bool {
        let pointer = self.0.entry(variable).or_default();
        std::mem::replace(&mut pointer.movement, movement) != pointer.movement && pointer.is_dereferenced
    }
}

/// Which global variables unseen code may have written.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Globals {
    #[default]
    None,
    Exported,
    All,
}

#[derive(Default)]
pub(crate) struct Escapes {
    pub(super) globals: Globals,
    /// The terms in which every address has escaped.
    pub(super) escaped: FxHashSet<Term>,
    /// The objects from which a constant was read as proved.
    pub(super) trusted: FxHashSet<Term>,
    /// The terms in which every address leads to what a skipped call may have written.
    pub(super) tainted: FxHashMap<Term, SkipId>,
    /// How often such trust may have turned out wrong. A loop in which it does is run again.
    revisions: usize,
}

impl Escapes {
    pub(crate) fn revisions(&self) -> usize {
        self.revisions
    }

    pub(crate) fn let_globals_escape(&mut self, globals: Globals) {
        self.revisions += usize::from(globals > self.globals);
        self.globals = self.globals.max(globals);
    }

    /// Notes that a skipped call may have written at an address. Says whether that is new.
    pub(super) fn taint(&mut self, terms: &Terms, base: Term, by: SkipId) -> bool {
        let is_new = !self.tainted.contains_key(&base);
        self.revisions += usize::from(is_new && terms[base].operator.is_object());
        self.tainted.entry(base).or_insert(by);
        is_new
    }

    /// Lets the object at an address escape, but none that it points to.
    pub(crate) fn let_object_escape(&mut self, base: Term) -> bool {
        self.revisions += usize::from(self.trusted.remove(&base));
        self.escaped.insert(base)
    }
}

pub(crate) struct Heap<'p, 'm> {
    pub(crate) objects: Objects,
    pub(crate) constants: Constants<'p, 'm>,
    pub(crate) escapes: Escapes,
    pub(super) pointers: Pointers,
    /// Whether the program starts at `main`, so that its variables have their initial values.
    pub(super) is_whole_program: bool,
}

impl<'p, 'm> Heap<'p, 'm> {
    pub(crate) fn new(program: &'p Program<'m>) -> Self {
        Self {
            objects: Objects::default(),
            constants: Constants::new(program),
            escapes: Escapes::default(),
            pointers: Pointers::default(),
            is_whole_program: program.main().is_some(),
        }
    }
}

/// A heap, with all else that it takes to read and write it.
pub(crate) struct Accessor<'a, 'p, 'm> {
    pub(crate) program: &'p Program<'m>,
    pub(crate) heap: &'a mut Heap<'p, 'm>,
    pub(crate) trace: &'a mut Trace,
    pub(crate) meter: &'a mut Meter,
}
