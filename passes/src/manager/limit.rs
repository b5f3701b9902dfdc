//! The limit that stops a pipeline after some transformations, for finding the first that is wrong.

use std::fmt;
use std::sync::{Mutex, MutexGuard, PoisonError};

use irtool_ir::Place;

/// One run of a pass that changed something, as [`Pipeline::with_limit`](crate::Pipeline::with_limit) counts them.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Transformation {
    number: u64,
    pass: String,
    place: Place,
}

impl Transformation {
    /// Which it was. The first is 1.
    pub fn number(&self) -> u64 {
        self.number
    }

    /// The name of the pass.
    pub fn pass(&self) -> &str {
        &self.pass
    }

    /// The function that it changed, if it is a parallel pass.
    pub fn place(&self) -> &Place {
        &self.place
    }
}

impl fmt::Display for Transformation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "transformation {}: {}{}", self.number, self.pass, self.place)
    }
}

/// Under a limit, functions are edited one after another, so the count does not depend on timing.
#[derive(Default)]
pub(super) struct Limit {
    most: Option<u64>,
    last: Mutex<Option<Transformation>>,
}

impl Limit {
    pub(super) fn new(most: Option<u64>) -> Self {
        Self { most, last: Mutex::default() }
    }

    pub(super) fn is_set(&self) -> bool {
        self.most.is_some()
    }

    pub(super) fn last(&self) -> MutexGuard<'_, Option<Transformation>> {
        self.last.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn count(&self) -> u64 {
        self.last().as_ref().map_or(0, |last| last.number)
    }

    pub(super) fn is_reached(&self) -> bool {
        self.most.is_some_and(|most| self.count() >= most)
    }

    pub(super) fn note(&self, pass: &str, place: impl FnOnce() -> Place) {
        if self.is_set() {
            let number = self.count() + 1;
            *self.last() = Some(Transformation { number, pass: pass.to_owned(), place: place() });
        }
    }
}
