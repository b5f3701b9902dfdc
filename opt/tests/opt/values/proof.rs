//! Proves each rule: on every value of its variables at small widths, and on floats at the edges, its result is that of
//! its pattern, or the pattern's is poison or undefined behaviour.
//!
//! A variable may be poison. It may also be `undef`, and so differ at each use; a result that uses it at most once is
//! then right too, since the pattern could have seen that one value throughout. A named part of a pattern may have flags
//! that the rule does not mention, so it is tried as poison as well.

use irtool_ir::{CastOp, Flags, Intrinsic};
use irtool_opt::rules::{Domain, Kind, Operation, Rule, Term};

use super::semantics::{Value, apply, float, int};

const TEXT: &str = include_str!("../../../src/values/rules/peepholes.rules");

/// Every choice of widths up to 4 bits is tried, and wider ones while they have at most this many cases.
const MAX_CASES: usize = 5000;
const MAX_WIDTH: u32 = 8;

#[rustfmt::skip]
const EDGES: [f64; 14] = [
    0.0, 1.0, 2.0, 3.0, 0.1, 1e-45, 5e-324, f32::MIN_POSITIVE as f64, f64::MIN_POSITIVE, 1.0 + f64::EPSILON,
    f32::MAX as f64, f64::MAX, f64::INFINITY, f64::NAN,
];

fn walk(term: &'static Term, visit: &mut impl FnMut(&'static Term)) {
    visit(term);
    term.operands().for_each(|operand| walk(operand, visit));
}

/// The variables that a result uses, with those under a name, once for each use.
fn uses(term: &'static Term, names: &[Option<&'static Term>; 8], found: &mut Vec<u8>) {
    match term.kind {
        Kind::Variable(number) => match names[usize::from(number)] {
            Some(named) => uses(named, names, found),
            None => found.push(number),
        },
        Kind::Width => {}
        _ => term.operands().for_each(|operand| uses(operand, names, found)),
    }
}

struct Case {
    widths: [u32; 4],
    values: [Value; 8],
    names: [Option<&'static Term>; 8],
}

impl Case {
    fn evaluate(&self, term: &'static Term) -> Value {
        let width = self.widths[usize::from(term.class)];
        match term.kind {
            Kind::Variable(number) | Kind::Constant(number) | Kind::Named(number) => {
                match (self.names[usize::from(number)], self.values[usize::from(number)]) {
                    (Some(named), Value::Int(..)) => self.evaluate(named.operands().next().unwrap()),
                    (_, value) => value,
                }
            }
            Kind::Int(number) => int(number.into(), width),
            Kind::Float(number) => float(number.into(), width),
            Kind::SignedMin => int(1 << (width - 1), width),
            Kind::Width => {
                let bits = self.widths[usize::from(term.operands().next().unwrap().class)];
                if bits >> width == 0 { int(bits.into(), width) } else { Value::Poison }
            }
            Kind::Poison => Value::Poison,
            Kind::Apply(operation) => {
                let (mut operands, mut count) = ([Value::Poison; 3], 0);
                for operand in term.operands() {
                    operands[count] = self.evaluate(operand);
                    count += 1;
                }
                apply(operation, term.flags, width, &operands[..count])
            }
        }
    }

    /// Any fact holds of poison.
    fn may_be_known(&self, condition: &'static Term) -> bool {
        match condition.as_conjunction() {
            Some([a, b]) => self.may_be_known(a) && self.may_be_known(b),
            None => match self.evaluate(condition) {
                Value::Int(holds, _) => holds == 1,
                _ => !condition.is_constant,
            },
        }
    }

    /// A rule is not applied if a constant of its result is no number.
    fn has_numbers(&self, term: &'static Term) -> bool {
        match term.kind {
            Kind::Apply(_) | Kind::Width if term.is_constant => matches!(self.evaluate(term), Value::Int(..)),
            _ => term.operands().all(|operand| self.has_numbers(operand)),
        }
    }

    fn is_well_typed(&self, term: &'static Term) -> bool {
        let width = |term: &Term| self.widths[usize::from(term.class)];
        term.operands().all(|operand| {
            self.is_well_typed(operand)
                && match term.kind {
                    Kind::Apply(Operation::Cast(CastOp::ZExt | CastOp::SExt | CastOp::FpExt)) => {
                        width(operand) < width(term)
                    }
                    Kind::Apply(Operation::Cast(CastOp::Trunc | CastOp::FpTrunc)) => width(operand) > width(term),
                    Kind::Apply(Operation::Call(Intrinsic::Scmp | Intrinsic::Ucmp)) => width(term) > 1,
                    _ => true,
                }
        })
    }
}

fn refines(new: Value, old: Value, ignores_sign_of_zero: bool) -> bool {
    match (old, new) {
        (Value::Undefined, _) => true,
        (_, Value::Undefined) => false,
        (Value::Poison, _) => true,
        (Value::Int(a, _), Value::Int(b, _)) => a == b,
        (Value::Float(a), Value::Float(b)) => {
            a.to_bits() == b.to_bits() || a.is_nan() && b.is_nan() || ignores_sign_of_zero && a == b
        }
        _ => false,
    }
}

/// Calls `visit` with each way to take one item from each list.
pub(super) fn each_choice<T: Copy, E>(lists: &[Vec<T>], mut visit: impl FnMut(&[T]) -> Result<(), E>) -> Result<(), E> {
    let (mut positions, mut choice): (_, Vec<T>) = (vec![0; lists.len()], lists.iter().map(|list| list[0]).collect());
    'choices: loop {
        visit(&choice)?;
        for (index, list) in lists.iter().enumerate() {
            positions[index] = (positions[index] + 1) % list.len();
            choice[index] = list[positions[index]];
            if positions[index] != 0 {
                continue 'choices;
            }
        }
        return Ok(());
    }
}

fn prove(
    pattern: &'static Term,
    result: &'static Term,
    condition: Option<&'static Term>,
    domains: [Domain; 4],
) -> Result<(), String> {
    let (mut variables, mut names) = ([None; 8], [None; 8]);
    walk(pattern, &mut |term| match term.kind {
        Kind::Variable(number) | Kind::Constant(number) => _ = variables[usize::from(number)].get_or_insert(term),
        Kind::Named(number) => (variables[usize::from(number)], names[usize::from(number)]) = (Some(term), Some(term)),
        _ => {}
    });
    let mut used = Vec::new();
    uses(result, &names, &mut used);
    if (1..used.len()).any(|index| used[..index].contains(&used[index])) {
        return Err("its result uses a value twice, which may be `undef`".into());
    }
    let widths = domains.map(|domain| match domain {
        Domain::Bool => vec![1],
        Domain::Float => vec![16, 32, 64],
        Domain::Int | Domain::Any => (1..=MAX_WIDTH).collect(),
    });
    let mut tried = 0;
    each_choice(&widths, |widths| {
        let mut case = Case { widths: widths.try_into().unwrap(), values: [Value::Poison; 8], names };
        let values_of = |term: &&Term| {
            let (width, domain) = (widths[usize::from(term.class)], domains[usize::from(term.class)]);
            let mut values: Vec<Value> = match (term.kind, domain) {
                (Kind::Named(_), _) => vec![int(0, 1)],
                (_, Domain::Float) => {
                    EDGES.iter().flat_map(|&edge| [float(edge, width), float(-edge, width)]).collect()
                }
                _ => (0..1 << width).map(|value| int(value, width)).collect(),
            };
            values.extend((!term.is_constant).then_some(Value::Poison));
            values
        };
        let values: Vec<Vec<Value>> = variables.iter().flatten().map(values_of).collect();
        let cases: usize = values.iter().map(Vec::len).product();
        // Four variables of four bits would take as long as all the other rules.
        let small = if variables.iter().flatten().filter(|term| term.class != 0).count() > 3 { 3 } else { 4 };
        let is_small = widths.iter().all(|&width| width <= small || width >= 16);
        let is_wanted = is_small || cases <= MAX_CASES && widths.iter().filter(|&&width| width > small).count() == 1;
        if !is_wanted || ![pattern, result].into_iter().chain(condition).all(|term| case.is_well_typed(term)) {
            return Ok(());
        }
        each_choice(&values, |values| {
            case.values[..values.len()].copy_from_slice(values);
            if condition.is_some_and(|condition| !case.may_be_known(condition)) {
                return Ok(());
            }
            let (old, new) = (case.evaluate(pattern), case.evaluate(result));
            if refines(new, old, pattern.flags.contains(Flags::NSZ)) {
                tried += usize::from(!matches!(old, Value::Poison | Value::Undefined) || result.kind == Kind::Poison);
            } else if case.has_numbers(result) {
                return Err(format!("on {values:?} at widths {widths:?} it gives {new:?} for {old:?}"));
            }
            Ok(())
        })
    })?;
    if tried == 0 { Err("it never applies".into()) } else { Ok(()) }
}

#[test]
fn every_rule_is_proved() {
    let mut failures: Vec<(u16, String)> = Vec::new();
    for rule in Rule::all() {
        if let Err(reason) = prove(rule.pattern(), rule.result(), rule.condition(), rule.domains) {
            failures
                .push((rule.line, format!("{}\n    {reason}", TEXT.lines().nth(usize::from(rule.line) - 1).unwrap())));
        }
    }
    failures.sort();
    failures.dedup_by_key(|failure| failure.0);
    let report: Vec<String> = failures.iter().map(|(line, failure)| format!("{line}: {failure}")).collect();
    assert!(report.is_empty(), "{}", report.join("\n"));
}

#[test]
fn wrong_rules_are_refused() {
    let rule = |text: &str| {
        let line = TEXT.lines().position(|line| line == text).unwrap() + 1;
        Rule::all().iter().find(|rule| usize::from(rule.line) == line).unwrap()
    };
    let without_condition = rule("sub.nsw(x, C) => add.nsw(x, -C) if C != MIN");
    let refusal = prove(without_condition.pattern(), without_condition.result(), None, without_condition.domains);
    assert!(refusal.unwrap_err().contains("gives Poison"));

    let sum = rule("(x - y) + y => x");
    let backwards = prove(sum.pattern(), sum.pattern(), None, sum.domains);
    assert!(backwards.unwrap_err().contains("twice"));
}
