//! The sample runs that a window is played in: how many members there are, and what the unknowns may be.

use irtool_ir::IntPredicate;

use super::window::Window;
use crate::Paradigm;
use crate::symbolic::{Action, BLOB, Operator, SUB_GROUP_SIZE, Term, Trace, hash, truncate};

/// The guards above a window that are looked at. Those further up are taken to hold.
pub(super) const MAX_GUARDS: usize = 64;
/// A group of more members than this is played by a few of them.
const MAX_MEMBERS: u64 = 32;
/// No job has more processes than this.
const MAX_SIZE: u64 = 1 << 16;
const SIZES: [u64; 6] = [2, 3, 4, 5, 8, 4099];
const MAX_BLOCK: u64 = 1024;
const BLOCKS: [[u64; 3]; 5] = [[64, 1, 1], [256, 1, 1], [MAX_BLOCK, 1, 1], [16, 8, 1], [4, 4, 8]];
/// This many sizes, and members, are taken from a window's constants.
const MAX_HINTS: usize = 10;
const MAX_SURVEYED_STEPS: usize = 256;
const MAX_SURVEYED_TERMS: usize = 4096;

/// How far a world goes to get into a window.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Mode {
    Natural,
    /// The conditions on unknowns that lead to the window are made to hold.
    Steered,
    /// Also, an unknown compares with a constant either way, whatever its value.
    Free,
}

/// What the terms of a window say about the worlds to play it in.
pub(super) struct Survey {
    /// The numbers on both sides of each constant that something is compared with.
    thresholds: Vec<i64>,
    /// The other small constants, such as divisors.
    factors: Vec<u64>,
    pub(super) has_unknowns: bool,
    /// Whether the members are the threads of a block or a work-group.
    is_block: bool,
    /// The shape of the team, if the program fixes it.
    fixed: Option<[u64; 3]>,
}

#[derive(Clone)]
pub(super) struct World {
    pub(super) seed: u64,
    /// The number of members in each dimension.
    pub(super) shape: [u64; 3],
    /// The linear id of each member that is played.
    pub(super) ids: Vec<u64>,
    pub(super) mode: Mode,
}

impl World {
    pub(super) fn size(&self) -> u64 {
        self.shape.iter().product()
    }

    pub(super) fn is_sparse(&self) -> bool {
        self.ids.len() as u64 != self.size()
    }

    /// A member's id in one dimension.
    pub(super) fn id(&self, member: usize, dimension: usize) -> u64 {
        self.ids[member] / self.shape[..dimension].iter().product::<u64>() % self.shape[dimension]
    }
}

impl Survey {
    pub(super) fn new(trace: &Trace, window: &Window) -> Self {
        let mut roots = window.conditions.clone();
        for guard in trace.paths.ancestors(window.guard).take(MAX_GUARDS) {
            roots.push(trace.paths[guard].literal);
            roots.extend(trace.paths[guard].required_before(window.steps.start).map(|(test, _)| test));
        }
        for step in trace.steps[window.steps.clone()].iter().take(MAX_SURVEYED_STEPS) {
            roots.extend(trace.paths.ancestors(step.guard).take(4).map(|guard| trace.paths[guard].literal));
            match step.action {
                Action::Collective(id) => roots.extend(
                    [trace.event(id).root, trace.event(id).operation, Some(trace.event(id).group)].iter().flatten(),
                ),
                Action::Repeat(id) => roots.push(trace.loops[id.index()].again),
                _ => {}
            }
        }
        let (is_block, fixed) = (
            matches!(window.crew.paradigm, Paradigm::Cuda | Paradigm::OpenCl),
            trace.shapes.get(&window.crew.axis).copied(),
        );
        let mut survey = Self { thresholds: Vec::new(), factors: Vec::new(), has_unknowns: false, is_block, fixed };
        trace.walk(&roots, MAX_SURVEYED_TERMS, |term| {
            survey.note(trace, term);
            true
        });
        survey
    }

    fn note(&mut self, trace: &Trace, term: Term) {
        let (terms, node) = (&trace.terms, &trace.terms[term]);
        self.has_unknowns |= terms.traits(term).has_unknowns;
        let sides = match (node.operator, &node.operands[..]) {
            (Operator::Compare(predicate), &[lhs, rhs]) => match (terms.as_signed(lhs), terms.as_signed(rhs)) {
                (_, Some(bound)) if predicate != IntPredicate::Eq => [bound.saturating_sub(1), bound],
                (Some(value), _) | (_, Some(value)) => [value, value.saturating_add(1)],
                _ => return,
            },
            (Operator::Constant(value @ 6..=MAX_MEMBERS), _) => return self.factors.push(value),
            _ => return,
        };
        for side in sides {
            if self.thresholds.len() < 4 * MAX_HINTS && !self.thresholds.contains(&side) {
                self.thresholds.push(side);
            }
        }
    }

    /// A value for an unknown: mostly a small number or one near a threshold, where programs change course.
    pub(super) fn draw(&self, bits: u8, random: u64) -> u64 {
        let rest = random >> 8;
        let value = match random % 16 {
            _ if bits == BLOB || bits == 1 => random,
            0..3 => 0,
            3..5 => 1,
            10..15 if !self.thresholds.is_empty() => self.thresholds[rest as usize % self.thresholds.len()] as u64,
            15 => rest % 1000,
            _ => 1 + rest % 6,
        };
        truncate(value, bits)
    }

    /// At most `count` worlds to play in: one of each size, and more if there are unknowns.
    pub(super) fn worlds(&self, mode: Mode, count: usize) -> Vec<World> {
        let limit = if self.is_block { MAX_BLOCK } else { MAX_SIZE };
        let thresholds =
            self.thresholds.iter().filter_map(|&value| u64::try_from(value).ok()).filter(|&value| value <= limit);
        let mut shapes = if self.is_block { BLOCKS.to_vec() } else { SIZES.map(|size| [size, 1, 1]).to_vec() };
        let hinted = thresholds.clone().flat_map(|value| [value, value + 1]).chain(self.factors.iter().copied());
        for size in hinted.filter(|size| (2..=limit).contains(size)) {
            if shapes.len() < SIZES.len() + MAX_HINTS && !shapes.contains(&[size, 1, 1]) {
                shapes.push([size, 1, 1]);
            }
        }
        let shapes = self.fixed.map_or(shapes, |shape| vec![shape]);
        // The small worlds are the cheapest to repeat.
        let repeated =
            shapes.iter().take(5).cycle().take(if self.has_unknowns { count.saturating_sub(shapes.len()) } else { 0 });
        let world = |(&shape, number): (&[u64; 3], u64)| {
            let size: u64 = shape.iter().product();
            let mut ids: Vec<_> = match size {
                ..=MAX_MEMBERS => (0..size).collect(),
                _ => [0, 1, 2, SUB_GROUP_SIZE - 1, SUB_GROUP_SIZE, shape[0], size / 2, size - 1].into(),
            };
            ids.extend(thresholds.clone().take(MAX_HINTS));
            ids.retain(|&id| id < size);
            ids.sort_unstable();
            ids.dedup();
            World { seed: hash((number, mode as u8)), shape, ids, mode }
        };
        shapes.iter().chain(repeated).take(count).zip(0..).map(world).collect()
    }
}
