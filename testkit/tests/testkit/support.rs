//! Running snippets of IR.

use irtool_ir::Module;
use irtool_testkit::{Interpreter, RunOptions};

pub(crate) fn parse(text: &str) -> Module {
    irtool_parser::parse(text).unwrap_or_else(|error| panic!("{error}\n{text}"))
}

/// The result of `@f()`, or the fault, as text.
pub(crate) fn run_with(text: &str, options: RunOptions) -> String {
    let module = parse(text);
    let ty = module.find_function("f").unwrap().return_type();
    match Interpreter::with_options(&module, options).and_then(|mut interpreter| interpreter.call("f", &[])) {
        Ok(value) => value.display(module.context(), ty).to_string(),
        Err(error) => error.fault().to_string(),
    }
}

pub(crate) fn run(text: &str) -> String {
    run_with(text, RunOptions::default())
}

/// A function that returns `%r`, of type `ty`, after instructions that are separated by `;`. The last of them
/// defines `%r`.
pub(crate) fn function(ty: &str, body: &str) -> String {
    let (rest, last) = body.rsplit_once(';').unwrap_or(("", body));
    format!("define {ty} @f() {{\n{}\n%r = {last}\nret {ty} %r\n}}\n", rest.replace(';', "\n"))
}

/// Checks a table with a row `type | instructions | expected` on each line. A fault is matched by `!` and part of its
/// message. Intrinsics need no declaration.
#[track_caller]
pub(crate) fn check_table_with(prelude: &str, options: &RunOptions, table: &str) {
    let mut failures = Vec::new();
    for row in table.lines().map(str::trim).filter(|row| !row.is_empty()) {
        let [ty, body, expected] = row.split(" | ").collect::<Vec<_>>()[..] else { panic!("malformed row: {row}") };
        let found = run_with(&format!("{prelude}\n{}", function(ty, body)), options.clone());
        if !expected.strip_prefix('!').map_or(found == expected, |part| found.contains(part)) {
            failures.push(format!("{row}\n    gave {found}"));
        }
    }
    assert!(failures.is_empty(), "\n{}", failures.join("\n"));
}

#[track_caller]
pub(crate) fn check_table(table: &str) {
    check_table_with("", &RunOptions::default(), table);
}
