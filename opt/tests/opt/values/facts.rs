//! Holds the facts about a result, and the folding of constants, to what each operation means.

use irtool_ir::{ApInt, BinaryOp, CastOp, Flags, IntPredicate, Intrinsic};
use irtool_opt::Facts;
use irtool_opt::rules::Operation;

use super::proof::each_choice;
use super::semantics::{Value, apply};

const WIDTH: u32 = 3;

/// Each operation with its flags, the width of its result, and the number of its operands.
fn operations() -> Vec<(Operation, Flags, u32, usize)> {
    use {BinaryOp::*, Intrinsic::*};
    let wraps = [Flags::empty(), Flags::NUW, Flags::NSW, Flags::NUW | Flags::NSW];
    let none = Flags::empty();
    let mut all = Vec::new();
    for flags in wraps {
        all.extend([Add, Sub, Mul, Shl].map(|op| (Operation::Binary(op), flags, WIDTH, 2)));
        all.push((Operation::Cast(CastOp::Trunc), flags, WIDTH - 1, 1));
    }
    all.extend([UDiv, SDiv, URem, SRem, LShr, AShr, And, Or, Xor].map(|op| (Operation::Binary(op), none, WIDTH, 2)));
    all.extend(IntPredicate::ALL.iter().map(|&predicate| (Operation::ICmp(predicate), none, 1, 2)));
    for signed in [false, true] {
        all.extend([Add, Sub, Mul].map(|op| (Operation::Overflows(op, signed), none, 1, 2)));
    }
    all.extend([Smax, Smin, Umax, Umin, UsubSat, Scmp, Ucmp].map(|call| (Operation::Call(call), none, WIDTH, 2)));
    all.extend([Abs, Ctlz, Cttz, Ctpop].map(|call| (Operation::Call(call), none, WIDTH, 1)));
    let extensions = [(CastOp::ZExt, none), (CastOp::ZExt, Flags::NNEG), (CastOp::SExt, none)];
    all.extend(extensions.map(|(op, flags)| (Operation::Cast(op), flags, WIDTH + 2, 1)));
    all
}

/// Every range and every pattern of known bits, each with the numbers that it was made to hold.
fn sets() -> Vec<(Facts, Vec<u64>)> {
    let count = 1u64 << WIDTH;
    let mut sets: Vec<(Facts, Vec<u64>)> = Vec::new();
    for (a, b) in (0..count).flat_map(|a| (0..count).map(move |b| (a, b))) {
        sets.push((Facts::between(WIDTH, a.into(), (a + b).into()), (a..=a + b).map(|x| x % count).collect()));
        if a & b == 0 {
            sets.push((Facts::with_bits(WIDTH, a, b), (0..count).filter(|x| x & a == 0 && !x & b == 0).collect()));
        }
    }
    sets
}

#[test]
fn facts_hold_of_every_result() {
    let sets = sets();
    let mut distinct: Vec<(Facts, Vec<u64>)> = Vec::new();
    for (facts, members) in &sets {
        assert!(members.iter().all(|&member| facts.contains(member)), "{facts:?}");
        if distinct.iter().all(|known| known.0 != *facts) {
            distinct.push((*facts, (0..1 << WIDTH).filter(|&x| facts.contains(x)).collect()));
        }
    }
    for (operation, flags, width, arity) in operations() {
        let meaning = |x, y| apply(operation, flags, width, &[Value::Int(x, WIDTH), Value::Int(y, WIDTH)][..arity]);
        let results: Vec<Vec<Value>> =
            (0..1 << WIDTH).map(|x| (0..1 << WIDTH).map(|y| meaning(x, y)).collect()).collect();
        for ((a, xs), (b, ys)) in distinct.iter().flat_map(|a| distinct.iter().map(move |b| (a, b))) {
            let facts = Facts::of(operation, flags, width, &[*a, *b][..arity]);
            let given = if let Operation::ICmp(predicate) = operation { a.given(predicate, b) } else { *a };
            for &x in xs {
                for &y in ys {
                    if let Value::Int(result, _) = results[x as usize][y as usize] {
                        assert!(facts.contains(result), "{operation:?} {flags:?} of {x} and {y} in {a:?} and {b:?}");
                        assert!(result == 0 || given.contains(x), "{x} given {operation:?} {y} in {a:?} and {b:?}");
                    }
                }
            }
        }
    }
}

#[test]
fn facts_meet_and_join() {
    let sets = sets();
    for ((a, _), (b, _)) in sets.iter().flat_map(|a| sets.iter().map(move |b| (a, b))) {
        let (both, either) = (a.and(b), a.or(b));
        for x in 0..1 << WIDTH {
            assert!(both.contains(x) || !(a.contains(x) && b.contains(x)));
            assert!(either.contains(x) || !(a.contains(x) || b.contains(x)));
        }
    }
}

#[test]
fn facts_hold_at_the_edges_of_64_bits() {
    let edges = [0, 1, 2, 63, 1 << 32, u64::MAX >> 1, 1 << 63, u64::MAX - 1, u64::MAX];
    let ranges: Vec<[u64; 2]> =
        edges.iter().enumerate().flat_map(|(at, &a)| edges[at..].iter().map(move |&b| [a, b])).collect();
    let facts = |[low, high]: [u64; 2]| Facts::between(64, low.into(), high.into());
    for (operation, _, width, _) in operations().into_iter().filter(|row| row.1.is_empty() && row.3 == 2) {
        let width = if width == 1 { 1 } else { 64 };
        for (&a, &b) in ranges.iter().flat_map(|a| ranges.iter().map(move |b| (a, b))) {
            let known = Facts::of(operation, Flags::empty(), width, &[facts(a), facts(b)]);
            for pair in [[a[0], b[0]], [a[0], b[1]], [a[1], b[0]], [a[1], b[1]]] {
                let result = operation.fold(width, &pair.map(|x| ApInt::new(64, x.into())));
                assert!(
                    result.is_none_or(|result| known.contains(result.to_u64().unwrap())),
                    "{operation:?} {a:?} {b:?}"
                );
            }
        }
    }
}

#[test]
fn constants_fold_to_what_they_mean() {
    let funnel = (Operation::Call(Intrinsic::Fshl), Flags::empty(), WIDTH, 3);
    for (operation, flags, width, arity) in operations().into_iter().chain([funnel]).filter(|row| row.1.is_empty()) {
        let checked = each_choice(&vec![(0..1u64 << WIDTH).collect(); arity], |numbers| {
            let folded =
                operation.fold(width, &numbers.iter().map(|&x| ApInt::new(WIDTH, x.into())).collect::<Vec<_>>());
            let meant = match apply(
                operation,
                flags,
                width,
                &numbers.iter().map(|&x| Value::Int(x, WIDTH)).collect::<Vec<_>>(),
            ) {
                Value::Int(result, _) => Some(result),
                _ => None,
            };
            if folded.and_then(|folded| folded.to_u64()) == meant { Ok(()) } else { Err(numbers.to_vec()) }
        });
        assert_eq!(checked, Ok(()), "{operation:?}");
    }
}
