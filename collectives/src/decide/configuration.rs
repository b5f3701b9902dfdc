//! The sample runs that a region is simulated in: how many members there are, and what the unknowns may be.

use irtool_ir::IntPredicate;

use super::region::Region;
use crate::library::SUB_GROUP_SIZE;
use crate::registry::Paradigm;
use crate::term::{BLOB, Operator, Term, hash, truncate};
use crate::trace::{Action, Trace};

/// The guards above a region that are looked at. Those further up are taken to hold.
pub(super) const MAX_GUARDS: usize = 64;
/// A group of more members than this is simulated by a few of them.
const MAX_MEMBERS: u64 = 32;
/// No job has more processes than this.
const MAX_SIZE: u64 = 1 << 16;
const SIZES: [u64; 6] = [2, 3, 4, 5, 8, 4099];
const MAX_BLOCK: u64 = 1024;
const BLOCKS: [[u64; 3]; 5] = [[64, 1, 1], [256, 1, 1], [MAX_BLOCK, 1, 1], [16, 8, 1], [4, 4, 8]];
/// This many sizes, and members, are taken from a region's constants.
const MAX_HINTS: usize = 10;
const MAX_HINT_STEPS: usize = 256;
const MAX_HINT_TERMS: usize = 4096;

/// How far a configuration goes to get into a region.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Mode {
    Random,
    /// The conditions on unknowns that lead to the region are made to hold.
    Forced,
    /// Also, an unknown compares with a constant either way, whatever its value.
    Unconstrained,
}

/// What the terms of a region say about the configurations to simulate it in.
pub(super) struct Hints {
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
pub(super) struct Configuration {
    pub(super) seed: u64,
    /// The number of members in each dimension.
    pub(super) shape: [u64; 3],
    /// The linear id of each member that is simulated.
    pub(super) ids: Vec<u64>,
    pub(super) mode: Mode,
}

impl Configuration {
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

impl Hints {
    pub(super) fn new(trace: &Trace, region: &Region) -> Self {
        let mut roots = region.conditions.clone();
        for guard in trace.paths.ancestors(region.guard).take(MAX_GUARDS) {
            roots.push(trace.paths[guard].literal);
            roots.extend(trace.paths[guard].required_before(region.steps.start).map(|(test, _)| test));
        }
        for step in trace.steps[region.steps.clone()].iter().take(MAX_HINT_STEPS) {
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
            matches!(region.participants.paradigm, Paradigm::Cuda | Paradigm::OpenCl),
            trace.shapes.get(&region.participants.level).copied(),
        );
        let mut hints = Self { thresholds: Vec::new(), factors: Vec::new(), has_unknowns: false, is_block, fixed };
        trace.walk(&roots, MAX_HINT_TERMS, |term| {
            hints.note(trace, term);
            true
        });
        hints
    }

    fn note(&mut self, trace: &Trace, term: Term) {
        let (terms, node) = (&trace.terms, &trace.terms[term]);
        self.has_unknowns |= terms.properties(term).has_unknowns;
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

    /// At most `count` configurations to simulate in: one of each size, and more if there are unknowns.
    pub(super) fn configurations(&self, mode: Mode, count: usize) -> Vec<Configuration> {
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
        // The small configurations are the cheapest to repeat.
        let repeated =
            shapes.iter().take(5).cycle().take(if self.has_unknowns { count.saturating_sub(shapes.len()) } else { 0 });
        let configuration = |(&shape, number): (&[u64; 3], u64)| {
            let size: u64 = shape.iter().product();
            let mut ids: Vec<_> = match size {
                ..=MAX_MEMBERS => (0..size).collect(),
                _ => [0, 1, 2, SUB_GROUP_SIZE - 1, SUB_GROUP_SIZE, shape[0], size / 2, size - 1].into(),
            };
            ids.extend(thresholds.clone().take(MAX_HINTS));
            ids.retain(|&id| id < size);
            ids.sort_unstable();
            ids.dedup();
            Configuration { seed: hash((number, mode as u8)), shape, ids, mode }
        };
        shapes.iter().chain(repeated).take(count).zip(0..).map(configuration).collect()
    }
}
