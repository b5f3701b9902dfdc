//! The operations that rules can name.

use crate::syntax::{COMPARISONS, Term};

/// A signature, the Rust for the operations that have it, and the variants that go in the place of `%`. A rule spells
/// a variant in lower case, after any prefix.
///
/// A signature has the result and then the operands. Equal letters are equal types: `i` and `j` are integers, `f` and
/// `g` floats, `b` is `i1`, `c` is an integer or a pointer, and `a` is anything.
const OPERATIONS: &[(&str, &str, &str, &str)] = &[
    ("iii", "Binary(BinaryOp::%)", "", "Add Sub Mul UDiv SDiv URem SRem Shl LShr AShr And Or Xor"),
    ("fff", "Binary(BinaryOp::%)", "", "FAdd FSub FMul FDiv"),
    ("ij", "Cast(CastOp::%)", "", "Trunc ZExt SExt"),
    ("fg", "Cast(CastOp::%)", "", "FpExt FpTrunc"),
    ("fi", "Cast(CastOp::%)", "", "SiToFp UiToFp"),
    ("bcc", "ICmp(IntPredicate::%)", "", "Eq Ne Ult Ule Ugt Uge Slt Sle Sgt Sge"),
    ("bff", "FCmp(FloatPredicate::%)", "f", "Oeq Ogt Oge Olt Ole One Ord Uno Ueq Ugt Uge Ult Ule Une"),
    ("ff", "%", "", "FNeg"),
    ("abaa", "%", "", "Select"),
    ("ii", "Call(Intrinsic::%)", "", "Abs Ctlz Ctpop Cttz"),
    ("iii", "Call(Intrinsic::%)", "", "Smax Smin Umax Umin UsubSat"),
    ("ijj", "Call(Intrinsic::%)", "", "Scmp Ucmp"),
    ("iiii", "Call(Intrinsic::%)", "", "Fshl"),
    ("ff", "Call(Intrinsic::%)", "", "Fabs"),
    ("bii", "Overflows(BinaryOp::%, false)", "uwraps_", "Add Sub Mul"),
    ("bii", "Overflows(BinaryOp::%, true)", "swraps_", "Add Sub Mul"),
];

const COMMUTATIVE: [&str; 11] = ["add", "mul", "and", "or", "xor", "fadd", "fmul", "smax", "smin", "umax", "umin"];

/// The name, the signature and the Rust of every operation.
pub(crate) fn all() -> impl Iterator<Item = (String, &'static str, String)> {
    OPERATIONS.iter().flat_map(|&(signature, rust, prefix, variants)| {
        variants.split(' ').map(move |variant| {
            (
                format!("{prefix}{}", variant.to_lowercase()),
                signature,
                format!("Operation::{}", rust.replace('%', variant)),
            )
        })
    })
}

fn is_comparison(term: &Term) -> bool {
    COMPARISONS.iter().any(|row| Some(row.1) == term.head())
}

/// The same operation with its operands exchanged. A constant stays on the right, where the matcher puts it.
fn commuted(name: &str, operands: &[Term]) -> Option<Term> {
    let (head, flags) = name.split_at(name.find('.').unwrap_or(name.len()));
    let mut exchanged = operands.to_vec();
    let head = match operands {
        [_, last] if last.is_constant() => return None,
        [_, _] => {
            exchanged.swap(0, 1);
            let comparison = COMPARISONS.iter().find(|row| row.1 == head).map(|row| row.2);
            comparison.or(COMMUTATIVE.contains(&head).then_some(head))?
        }
        // `&&` and `||` of two comparisons.
        [a, b, c] if is_comparison(a) && is_comparison(b) && *c == Term::word("false") => {
            exchanged.swap(0, 1);
            head
        }
        [a, b, c] if is_comparison(a) && is_comparison(c) && *b == Term::word("true") => {
            exchanged.swap(0, 2);
            head
        }
        _ => return None,
    };
    Some(Term::Apply(format!("{head}{flags}"), exchanged))
}

/// A pattern in every order of its commutative operands, starting with the order that it has.
pub(crate) fn orders(pattern: &Term) -> Vec<Term> {
    match pattern {
        Term::Word(_) => vec![pattern.clone()],
        Term::Named(name, term) => {
            orders(term).into_iter().map(|term| Term::Named(name.clone(), term.into())).collect()
        }
        Term::Apply(name, operands) => {
            let choices = operands.iter().map(orders).fold(vec![Vec::new()], |lists: Vec<Vec<Term>>, terms| {
                lists
                    .iter()
                    .flat_map(|list| terms.iter().map(|term| [list, std::slice::from_ref(term)].concat()))
                    .collect()
            });
            let both = |list: &Vec<Term>| [Some(Term::Apply(name.clone(), list.clone())), commuted(name, list)];
            choices.iter().flat_map(both).flatten().collect()
        }
    }
}
