//! The value of each operator.

use irtool_ir::{BinaryOp, IntPredicate};

use super::evaluator::{Evaluator, Fields, MAX_DEPTH};
use crate::decide::configuration::Mode;
use crate::term::{BLOB, Level, Operator, Term, apply, bytes_from, hash, holds, sign_extend, truncate};

/// An element is looked for among this many writes to its array.
const MAX_WRITES: usize = 256;
/// An unproved constant is looked for among this many terms of a test.
const MAX_UNPROVED_TEST: usize = 8;
/// This many terms are given a value to force the conditions of a configuration.
const MAX_FORCED: usize = 256;

impl Evaluator<'_, '_> {
    /// Makes a condition hold for all members, as far as it depends on unknowns.
    pub(crate) fn force(&mut self, condition: Term) {
        let terms = &self.trace.terms;
        for (test, outcome) in terms.consequences(condition, true) {
            if !terms.properties(test).has_unknowns || terms.tests_divisibility(test) || self.forced.len() >= MAX_FORCED
            {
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

    pub(crate) fn holds(&mut self, condition: Term, member: usize) -> bool {
        self.value(condition, member) != 0
    }

    pub(crate) fn signed(&mut self, term: Term, member: usize) -> i64 {
        sign_extend(self.value(term, member), self.trace.terms[term].bits)
    }

    pub(crate) fn value(&mut self, term: Term, member: usize) -> u64 {
        let (terms, state) = (&self.trace.terms, &self.members[member]);
        let is_stateful = terms.properties(term).is_stateful;
        let known = if is_stateful { state.current.get(&term) } else { state.stable.get(&term) };
        if let Some(value) = terms.as_constant(term).or(known.or_else(|| self.forced.get(&term)).copied()) {
            return value;
        }
        self.spend(if self.depth < MAX_DEPTH { 1 } else { usize::MAX });
        if self.is_invalid {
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
        let (terms, level) = (&self.trace.terms, self.environment.level);
        let (node, bits) = (&terms[term], terms[term].bits);
        match (node.operator, &node.operands[..]) {
            (Operator::Binary(op), &[lhs, rhs]) => match (op, self.value(lhs, member)) {
                (BinaryOp::And, 0) => 0,
                (op, lhs) => apply(op, bits, lhs, self.value(rhs, member)),
            },
            (Operator::Compare(predicate), &[lhs, rhs]) => {
                holds(predicate, terms[lhs].bits, self.value(lhs, member), self.value(rhs, member)).into()
            }
            (Operator::Branch(_), &[condition]) if self.configuration.mode == Mode::Unconstrained => {
                self.holds_unconstrained(condition, member).into()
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
            (Operator::Deep, _) => {
                self.draw(bits, (term, self.environment.uniformity.varies(term, level).then_some(member)))
            }
            (Operator::Shared(team), &[value]) if team == level && self.environment.uniformity.varies(value, level) => {
                self.draw(bits, term)
            }
            (Operator::Varying(id), operands) if operands.is_empty() || self.is_source(term) => {
                let iteration = self.trace.sources[id.index()]
                    .within
                    .and_then(|within| self.members[member].iterations.get(&within));
                self.draw(bits, (id, iteration, self.is_source(term).then_some(member)))
            }
            (Operator::Index { level: own, .. }, _) if own != level => self.draw(1, own),
            (Operator::Count { level: Level::ANY_TEAM, .. }, _) if level != Level::PROCESSES => {
                self.configuration.size()
            }
            (Operator::Count { level: own, .. }, _) if own != level => 2,
            (Operator::Index { .. }, &[group]) => self.place_in(group, member).0,
            (Operator::Count { .. }, &[group]) => self.place_in(group, member).1,
            (Operator::Index { dimension, .. }, _) => self.configuration.id(member, dimension.into()),
            (Operator::Count { dimension, .. }, _) => self.configuration.shape[usize::from(dimension)],
            (Operator::Received(event), _) => self.received(event, bits, member),
            (Operator::Created(event), _) => self.created(event, member),
            (Operator::Request(event), _) => hash(event),
            (_, operands) => operands.first().map_or(0, |&operand| self.value(operand, member)),
        }
    }

    /// A branch's condition, where each comparison of an unknown with a constant goes either way. Those with 0 and
    /// 1 keep their meaning, as samples are often that.
    fn holds_unconstrained(&mut self, condition: Term, member: usize) -> bool {
        let (terms, properties) = (&self.trace.terms, self.trace.terms.properties(condition));
        let is_simulated = properties.latest_loop.is_some_and(|id| self.is_simulated(id, member));
        // So does a test of a flag that seems unset but is unproved, unless more goes into it that may differ.
        let mut is_unproved = false;
        self.trace.walk(&[condition], MAX_UNPROVED_TEST, |term| {
            is_unproved |=
                matches!(terms[term].operator, Operator::Unproved(_)) && terms.likely_constant(term) == Some(0);
            matches!(terms[term].operator, Operator::Compare(_) | Operator::Resize { .. } | Operator::Binary(_))
        });
        is_unproved &= !self.environment.uniformity.varies(condition, self.environment.level);
        self.spend(1);
        match (terms[condition].operator, &terms[condition].operands[..]) {
            _ if self.is_invalid || is_simulated || !properties.has_unknowns => self.holds(condition, member),
            (Operator::Binary(op), &[lhs, rhs]) => {
                let [lhs, rhs] = [lhs, rhs].map(|side| self.holds_unconstrained(side, member).into());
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
}
