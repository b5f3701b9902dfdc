//! Compiles the rewrite rules of `irtool-opt` to tables, when that crate is built.
//!
//! The tables hold numbers and no pointers, so a program pays nothing for them when it starts.
//!
//! ```
//! assert!(irtool_opt_rules::compile("x + 0 => x").is_ok());
//! let error = irtool_opt_rules::compile("x + 0 => y").unwrap_err();
//! assert_eq!(error.to_string(), "1: `y` is not in the pattern");
//! ```

#![forbid(unsafe_code)]

mod operations;
mod syntax;
mod typing;

use std::collections::{HashMap, HashSet};
use std::fmt;

use syntax::{Rule, Term};
use typing::Typed;

/// What is wrong with a rule, and on which line.
#[derive(Debug)]
pub struct Error {
    line: usize,
    message: String,
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.line, self.message)
    }
}

impl std::error::Error for Error {}

/// The heads of operands that are anything, and constants. Those of operations follow.
const ANY: usize = 0;
const CONSTANT: usize = 1;
const FIRST_OPERATION: usize = 2;

#[derive(Default)]
struct Tables {
    operations: Vec<(String, &'static str, String)>,
    terms: Vec<String>,
    positions: HashMap<String, usize>,
    /// The head of each rule, and its Rust.
    rules: Vec<(usize, String)>,
    seen: HashSet<String>,
}

/// How many instructions a result has.
fn size(term: &Term) -> usize {
    match term {
        Term::Apply(_, operands) if !term.is_constant() => 1 + operands.iter().map(size).sum::<usize>(),
        _ => 0,
    }
}

impl Tables {
    fn head(&self, term: &Term) -> usize {
        match term.head().and_then(|head| self.operations.iter().position(|row| row.0 == head)) {
            Some(position) => FIRST_OPERATION + position,
            None if term.is_constant() => CONSTANT,
            None => ANY,
        }
    }

    fn add_term(&mut self, term: &Typed) -> usize {
        let Typed { kind, class, is_constant, flags, operands } = term;
        let mut positions: Vec<usize> = operands.iter().map(|operand| self.add_term(operand)).collect();
        positions.resize(3, 0);
        let flags: String = flags.iter().map(|flag| format!(".union(Flags::{flag})")).collect();
        let rust = format!(
            "Term {{ kind: Kind::{kind}, class: {class}, is_constant: {is_constant}, flags: NONE{flags}, \
             operands: {positions:?}, arity: {} }},\n",
            operands.len()
        );
        *self.positions.entry(rust).or_insert_with_key(|rust| {
            self.terms.push(rust.clone());
            self.terms.len() - 1
        })
    }

    fn add_rule(&mut self, rule: &Rule, line: usize) -> Result<(), String> {
        let root = if let Term::Named(_, term) = &rule.pattern { term } else { &rule.pattern };
        let Term::Apply(_, operands) = root else { return Err("a pattern must be an operation".into()) };
        let typed = typing::infer(rule, &self.operations)?;
        let heads = [0, 1, 2].map(|index| operands.get(index).map_or(ANY, |operand| self.head(operand)));
        let (pattern, result) = (self.add_term(&typed.pattern), self.add_term(&typed.result));
        let condition = typed.condition.map(|term| self.add_term(&term));
        let rust = format!(
            "heads: {heads:?}, pattern: {pattern}, result: {result}, condition: {condition:?}, size: {}, \
             domains: [Domain::{}]",
            size(&rule.result),
            typed.domains.join(", Domain::")
        );
        if self.seen.insert(rust.clone()) {
            self.rules.push((self.head(&rule.pattern), format!("Rule {{ {rust}, line: {line} }},\n")));
        }
        Ok(())
    }

    fn add_line(&mut self, text: &str, line: usize) -> Result<(), String> {
        for rule in syntax::rules(text)? {
            for pattern in operations::orders(&rule.pattern) {
                self.add_rule(&Rule { pattern, ..rule.clone() }, line)?;
            }
        }
        Ok(())
    }

    fn finish(mut self) -> String {
        self.rules.sort_by_key(|rule| rule.0);
        let heads = 0..=FIRST_OPERATION + self.operations.len();
        let starts: Vec<usize> = heads.map(|head| self.rules.partition_point(|rule| rule.0 < head)).collect();
        let arms = self.operations.iter().zip(FIRST_OPERATION..).map(|(row, head)| format!("{} => {head},\n", row.2));
        let rules: Vec<&str> = self.rules.iter().map(|rule| rule.1.as_str()).collect();
        [
            format!("const ANY: u8 = {ANY};\nconst CONSTANT: u8 = {CONSTANT};\nconst NONE: Flags = Flags::empty();\n"),
            format!(
                "fn head(operation: Operation) -> u8 {{\nmatch operation {{\n{}_ => ANY,\n}}\n}}\n",
                arms.collect::<String>()
            ),
            format!("static STARTS: [u16; {}] = {starts:?};\n", starts.len()),
            format!("static TERMS: [Term; {}] = [\n{}];\n", self.terms.len(), self.terms.concat()),
            format!("static RULES: [Rule; {}] = [\n{}];\n", rules.len(), rules.concat()),
        ]
        .concat()
    }
}

/// The Rust for the tables of some rules, which stand one on a line. `#` starts a comment.
pub fn compile(rules: &str) -> Result<String, Error> {
    let mut tables = Tables { operations: operations::all().collect(), ..Tables::default() };
    for (text, line) in rules.lines().zip(1..) {
        let text = text.split('#').next().unwrap_or_default().trim();
        if !text.is_empty() {
            tables.add_line(text, line).map_err(|message| Error { line, message })?;
        }
    }
    Ok(tables.finish())
}
