//! The value of a term for one member of one world.

use std::collections::BTreeSet;
use std::rc::Rc;

use irtool_ir::{BinaryOp, IntPredicate};
use rustc_hash::FxHashMap;

use super::groups::{Delivery, Group, Matches};
use super::variables::{Insight, Slice};
use super::variation::Variation;
use super::window::Window;
use super::world::{Mode, Survey, World};
use crate::symbolic::{
    Axis, BLOB, CarriedId, EventId, LoopId, Operator, Term, Trace, apply, bytes_from, hash, holds, sign_extend,
    truncate,
};

/// Evaluation gives up at this depth. One term is less deep, but it may lead to others through loops and collectives.
pub(super) const MAX_DEPTH: usize = 320;
/// An element is looked for among this many writes to its array.
const MAX_WRITES: usize = 256;
/// An unproved constant is looked for among this many terms of a test.
const MAX_UNPROVED_TEST: usize = 8;
/// This many terms are given a value to steer a world.
const MAX_FORCED: usize = 256;

/// What one member has worked out, and where its loops and collectives have got to.
#[derive(Clone, Default)]
pub(super) struct Member {
    stable: FxHashMap<Term, u64>,
    /// The values that hold until the next round or collective.
    pub(super) current: FxHashMap<Term, u64>,
    pub(super) carried: FxHashMap<CarriedId, u64>,
    /// How many rounds of each loop it has begun in all.
    pub(super) rounds: FxHashMap<LoopId, u32>,
    /// The loops without collectives that it has run on demand.
    pub(super) finished: BTreeSet<LoopId>,
    pub(super) results: FxHashMap<EventId, Delivery>,
}

/// The offset, size and value of each field of a pack.
type Fields = Rc<[(i64, i64, u64)]>;

/// What stays the same in all the worlds of one window.
pub(super) struct Setting<'a> {
    pub(super) trace: &'a Trace,
    pub(super) variation: &'a Variation,
    pub(super) survey: &'a Survey,
    pub(super) matches: &'a mut Matches,
    pub(super) axis: Axis,
    /// The first step that is played.
    pub(super) start: usize,
    pub(super) insight: &'a Insight,
    pub(super) slices: FxHashMap<Term, Rc<Slice>>,
}

impl<'a> Setting<'a> {
    pub(super) fn new(
        trace: &'a Trace,
        variation: &'a Variation,
        survey: &'a Survey,
        matches: &'a mut Matches,
        window: &Window,
        insight: &'a Insight,
    ) -> Self {
        let (axis, start) = (window.crew.axis, window.steps.start);
        Self { trace, variation, survey, matches, axis, start, insight, slices: FxHashMap::default() }
    }
}

pub(super) struct Sample<'s, 'a> {
    pub(super) setting: &'s mut Setting<'a>,
    pub(super) trace: &'a Trace,
    pub(super) world: &'s World,
    pub(super) members: Vec<Member>,
    pub(super) groups: FxHashMap<u64, Rc<Group>>,
    /// What each collective before the window delivered to each group.
    pub(super) delivered: FxHashMap<(EventId, u64), u64>,
    packs: FxHashMap<u64, Fields>,
    /// The earlier writes, the position and the value that each blob of [`Operator::Written`] stands for.
    writes: FxHashMap<u64, [u64; 3]>,
    forced: FxHashMap<Term, u64>,
    pub(super) depth: usize,
    pub(super) fuel: usize,
    /// Whether some value could not be worked out, so that the world shows nothing.
    pub(super) is_lost: bool,
}

impl<'s, 'a> Sample<'s, 'a> {
    pub(super) fn new(setting: &'s mut Setting<'a>, world: &'s World, fuel: usize) -> Self {
        Self {
            trace: setting.trace,
            setting,
            world,
            members: vec![Member::default(); world.ids.len()],
            groups: FxHashMap::default(),
            delivered: FxHashMap::default(),
            packs: FxHashMap::default(),
            writes: FxHashMap::default(),
            forced: FxHashMap::default(),
            depth: 0,
            fuel,
            is_lost: false,
        }
    }

    pub(super) fn spend(&mut self, work: usize) {
        self.fuel = self.fuel.saturating_sub(work);
        self.is_lost |= self.fuel == 0;
    }

    /// Makes a condition hold for all members, as far as it depends on unknowns.
    pub(super) fn force(&mut self, condition: Term) {
        let terms = &self.trace.terms;
        for (test, outcome) in terms.consequences(condition, true) {
            if !terms.traits(test).has_unknowns || terms.tests_divisibility(test) || self.forced.len() >= MAX_FORCED {
                continue;
            }
            let (term, value) = match (terms[test].operator, &terms[test].operands[..]) {
                (Operator::Compare(IntPredicate::Eq), &[lhs, rhs])
                    if outcome && let Some(value) = terms.as_constant(rhs) =>
                {
                    (lhs, value)
                }
                _ => (test, outcome.into()),
            };
            self.forced.entry(term).or_insert(value);
        }
    }

    pub(super) fn draw(&self, bits: u8, key: impl std::hash::Hash) -> u64 {
        self.setting.survey.draw(bits, hash((self.world.seed, hash(key))))
    }

    pub(super) fn holds(&mut self, condition: Term, member: usize) -> bool {
        self.value(condition, member) != 0
    }

    pub(super) fn signed(&mut self, term: Term, member: usize) -> i64 {
        sign_extend(self.value(term, member), self.trace.terms[term].bits)
    }

    pub(super) fn value(&mut self, term: Term, member: usize) -> u64 {
        let (terms, state) = (&self.trace.terms, &self.members[member]);
        let is_stateful = terms.traits(term).is_stateful;
        let known = if is_stateful { state.current.get(&term) } else { state.stable.get(&term) };
        if let Some(value) = terms.as_constant(term).or(known.or_else(|| self.forced.get(&term)).copied()) {
            return value;
        }
        self.spend(if self.depth < MAX_DEPTH { 1 } else { usize::MAX });
        if self.is_lost {
            return 0;
        }
        self.depth += 1;
        let value = truncate(self.compute(term, member), terms[term].bits);
        self.depth -= 1;
        let state = &mut self.members[member];
        if is_stateful { &mut state.current } else { &mut state.stable }.insert(term, value);
        value
    }

    pub(super) fn hash_of(&mut self, key: u64, operands: &[Term], member: usize) -> u64 {
        operands.iter().fold(key, |key, &operand| hash((key, self.value(operand, member))))
    }

    fn compute(&mut self, term: Term, member: usize) -> u64 {
        let (terms, axis) = (&self.trace.terms, self.setting.axis);
        let (node, bits) = (&terms[term], terms[term].bits);
        match (node.operator, &node.operands[..]) {
            (Operator::Binary(op), &[lhs, rhs]) => match (op, self.value(lhs, member)) {
                (BinaryOp::And, 0) => 0,
                (op, lhs) => apply(op, bits, lhs, self.value(rhs, member)),
            },
            (Operator::Compare(predicate), &[lhs, rhs]) => {
                holds(predicate, terms[lhs].bits, self.value(lhs, member), self.value(rhs, member)).into()
            }
            (Operator::Branch(_), &[condition]) if self.world.mode == Mode::Free => {
                self.holds_freely(condition, member).into()
            }
            (Operator::Resize { signed: true }, &[value]) => self.signed(value, member) as u64,
            (Operator::Choice, &[condition, if_true, if_false]) => {
                let chosen = if self.holds(condition, member) { if_true } else { if_false };
                self.value(chosen, member)
            }
            (Operator::Symbol(symbol), _) => hash((symbol.unit, symbol.id.index())) >> 20 << 4,
            (Operator::Allocation(site), _) => hash((site.context, site.inst.index())) >> 20 << 4,
            (Operator::Offset(bytes), &[base]) => self.value(base, member).wrapping_add(bytes as u64),
            (Operator::Indexed { .. }, &[base, bytes]) => {
                self.value(base, member).wrapping_add(self.value(bytes, member))
            }
            (Operator::Part(offset), &[whole]) => match self.value(whole, member) {
                value if terms[whole].bits != BLOB => bytes_from(value, offset),
                blob => self.part_of_blob(blob, offset, bits),
            },
            (Operator::Pack, _) => {
                let fields: Fields =
                    terms.fields(term).map(|(offset, size, value)| (offset, size, self.value(value, member))).collect();
                let blob = hash(&fields);
                self.packs.insert(blob, fields);
                if bits == BLOB { blob } else { self.part_of_blob(blob, 0, bits) }
            }
            (Operator::Opaque { key, is_small }, operands) => {
                let key = self.hash_of(key, operands, member);
                self.draw(if is_small { bits } else { BLOB }, key)
            }
            (Operator::Written, &[earlier, position, value]) => {
                let write = [earlier, position, value].map(|term| self.value(term, member));
                self.writes.insert(hash(write), write);
                hash(write)
            }
            (Operator::Element, &[writes, position, otherwise]) => {
                let [writes, position] = [writes, position].map(|term| self.value(term, member));
                self.last_written(writes, position).unwrap_or_else(|| self.value(otherwise, member))
            }
            (Operator::ToFloat, &[integer]) => match self.signed(integer, member) {
                integer if bits == 32 => (integer as f32).to_bits().into(),
                integer => (integer as f64).to_bits(),
            },
            (Operator::FromFloat, &[float]) => {
                let value = self.value(float, member);
                let number =
                    if terms[float].bits == 32 { f32::from_bits(value as u32).into() } else { f64::from_bits(value) };
                let is_whole = f64::from(number as i32) == number;
                if is_whole { number as i64 as u64 } else { self.draw(bits, value) }
            }
            (Operator::Carried(id), _) => self.carried(term, id, member),
            (Operator::Deep, _) => self.draw(bits, (term, self.setting.variation.varies(term, axis).then_some(member))),
            (Operator::Shared(team), &[value]) if team == axis && self.setting.variation.varies(value, axis) => {
                self.draw(bits, term)
            }
            (Operator::Varying(id), operands) if operands.is_empty() || self.is_source(term) => {
                let round =
                    self.trace.sources[id.index()].within.and_then(|within| self.members[member].rounds.get(&within));
                self.draw(bits, (id, round, self.is_source(term).then_some(member)))
            }
            (Operator::Index { axis: own, .. }, _) if own != axis => self.draw(1, own),
            (Operator::Count { axis: Axis::ANY_TEAM, .. }, _) if axis != Axis::PROCESSES => self.world.size(),
            (Operator::Count { axis: own, .. }, _) if own != axis => 2,
            (Operator::Index { .. }, &[group]) => self.place_in(group, member).0,
            (Operator::Count { .. }, &[group]) => self.place_in(group, member).1,
            (Operator::Index { dimension, .. }, _) => self.world.id(member, dimension.into()),
            (Operator::Count { dimension, .. }, _) => self.world.shape[usize::from(dimension)],
            (Operator::Received(event), _) => self.received(event, bits, member),
            (Operator::Created(event), _) => self.created(event, member),
            (Operator::Request(event), _) => hash(event),
            (_, operands) => operands.first().map_or(0, |&operand| self.value(operand, member)),
        }
    }

    /// A branch's condition, where each comparison of an unknown with a constant goes either way. Those with 0 and
    /// 1 keep their meaning, as samples are often that.
    fn holds_freely(&mut self, condition: Term, member: usize) -> bool {
        let (terms, traits) = (&self.trace.terms, self.trace.terms.traits(condition));
        let is_played = traits.latest_loop.is_some_and(|id| self.is_played(id, member));
        // So does a test of a flag that seems unset but is unproved, unless more goes into it that may differ.
        let mut is_unproved = false;
        self.trace.walk(&[condition], MAX_UNPROVED_TEST, |term| {
            is_unproved |=
                matches!(terms[term].operator, Operator::Unproved(_)) && terms.likely_constant(term) == Some(0);
            matches!(terms[term].operator, Operator::Compare(_) | Operator::Resize { .. } | Operator::Binary(_))
        });
        is_unproved &= !self.setting.variation.varies(condition, self.setting.axis);
        self.spend(1);
        match (terms[condition].operator, &terms[condition].operands[..]) {
            _ if self.is_lost || is_played || !traits.has_unknowns => self.holds(condition, member),
            (Operator::Binary(op), &[lhs, rhs]) => {
                let [lhs, rhs] = [lhs, rhs].map(|side| self.holds_freely(side, member).into());
                apply(op, 1, lhs, rhs) != 0
            }
            _ if is_unproved && !self.forced.contains_key(&condition) => {
                let inputs = self.hash_of(0, &terms[condition].operands, member);
                self.draw(1, (condition, inputs)) != 0
            }
            (Operator::Compare(predicate), &[lhs, rhs])
                if [lhs, rhs]
                    .iter()
                    .any(|&side| terms.as_signed(side).is_some_and(|bound| bound.unsigned_abs() > 1))
                    && !terms.tests_divisibility(condition)
                    && [condition, lhs].iter().all(|term| !self.forced.contains_key(term)) =>
            {
                let values = [lhs, rhs].map(|side| self.value(side, member));
                self.draw(1, (predicate, values)) != 0
            }
            _ => self.holds(condition, member),
        }
    }

    /// The value of the last of some writes that was at a position.
    fn last_written(&self, writes: u64, position: u64) -> Option<u64> {
        let chain = std::iter::successors(self.writes.get(&writes), |[earlier, ..]| self.writes.get(earlier));
        chain.take(MAX_WRITES).find(|&&[_, at, _]| at == position).map(|&[.., value]| value)
    }

    /// Some bytes of a blob: exactly, if it was put together from numbers.
    fn part_of_blob(&self, blob: u64, offset: i64, bits: u8) -> u64 {
        let (unknown, size) = (self.draw(bits, (blob, offset)), i64::from(bits / 8));
        let Some(fields) = self.packs.get(&blob).filter(|_| bits != BLOB) else {
            return if blob == 0 { 0 } else { unknown };
        };
        let mut bytes = [0; 8];
        for &(start, length, value) in fields.iter() {
            for at in start.max(offset)..(start + length).min(offset.saturating_add(size)) {
                let byte = match length {
                    ..=8 => bytes_from(value, at - start),
                    _ if value == 0 => 0,
                    _ => bytes_from(self.draw(bits, (value, offset - start)), at - offset),
                };
                bytes[(at - offset) as usize] = byte as u8;
            }
        }
        u64::from_le_bytes(bytes)
    }

    /// Whether a term is itself something else on each member of the axis.
    pub(super) fn is_source(&self, term: Term) -> bool {
        match self.trace.terms[term].operator {
            Operator::Index { axis, .. } => axis == self.setting.axis,
            Operator::Varying(id) => match (self.trace.sources[id.index()], self.setting.axis) {
                (source, Axis::PROCESSES) => source.by_process,
                (source, team) => source.team == team,
            },
            _ => false,
        }
    }
}
