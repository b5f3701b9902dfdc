//! Keeps the generated API compatible: a constant or a method, once written, stays as it is when the grammar changes.
//!
//! Khronos renames instructions, drops drafts, and adds optional operands. The tables follow, and the names here do not.

use crate::Result;

/// The rows of one `constants!`, `methods!` or `extended_methods!`.
struct Block<'a> {
    /// The line that opens its module, if it is in one, and its own first line.
    key: (&'a str, &'a str),
    rows: Vec<&'a str>,
}

fn opens_block(line: &str) -> bool {
    ["constants! {", "methods! {", "extended_methods! {"].iter().any(|start| line.trim_start().starts_with(start))
}

/// The name in `Name = 1,` or in `value IAdd i_add(...);`.
fn name_of(row: &str) -> &str {
    row.split(['=', '(']).next().and_then(|head| head.split_whitespace().next_back()).unwrap_or_default()
}

/// Calls `visit` with each line that is not a row, and with the block that it opens, if it opens one.
fn walk<'a>(text: &'a str, mut visit: impl FnMut(&'a str, Option<Block<'a>>)) {
    let (mut lines, mut module) = (text.lines().peekable(), "");
    while let Some(line) = lines.next() {
        if line.starts_with("pub mod ") {
            module = line;
        }
        let block = opens_block(line).then(|| {
            let rows = std::iter::from_fn(|| lines.next_if(|row| row.trim() != "}")).collect();
            Block { key: (module, line), rows }
        });
        visit(line, block);
    }
}

/// `new`, with each method of `old` as it was, and with the rows that only `old` has.
///
/// A constant takes its new number, since those of extensions and operand kinds are positions in a table.
pub(crate) fn keep(old: &str, new: &str) -> Result<String> {
    let mut published = Vec::new();
    walk(old, |_, block| published.extend(block));
    let mut lines = Vec::new();
    let mut lost = Vec::new();
    walk(new, |line, block| {
        lines.push(line);
        let Some(Block { key, mut rows }) = block else { return };
        let earlier = published.iter().position(|block| block.key == key).map(|at| published.remove(at));
        let is_positional =
            ["Extension:", "OperandKind:", "ExtInstSet:"].contains(&key.1.rsplit(' ').next().unwrap_or(""));
        for old_row in earlier.into_iter().flat_map(|block| block.rows) {
            match rows.iter_mut().find(|row| name_of(row) == name_of(old_row)) {
                Some(row) if old_row.ends_with(';') => *row = old_row,
                Some(_) => {}
                None if is_positional => lost.push(name_of(old_row)),
                None => rows.push(old_row),
            }
        }
        lines.extend(rows);
    });
    lost.extend(published.iter().map(|block| block.key.1.trim()));
    if !lost.is_empty() {
        return Err(format!("the grammar has lost `{}`: describe it in spirv/grammar", lost.join("`, `")).into());
    }
    Ok(lines.join("\n") + "\n")
}

#[cfg(test)]
mod tests {
    use super::keep;

    #[test]
    fn methods_outlive_new_operands_and_new_names() {
        let old = "methods! {\n  result TypeFloat type_float(width: u32);\n  value AINTEL a_intel();\n}\n";
        let new =
            "methods! {\n  result TypeFloat type_float(width: u32, more: Option<u32>);\n  value AKHR a_khr();\n}\n";
        let kept = "methods! {\n  result TypeFloat type_float(width: u32);\n  value AKHR a_khr();\n  value AINTEL a_intel();\n}\n";
        assert_eq!(keep(old, new).unwrap(), kept);
        assert_eq!(keep(kept, new).unwrap(), kept);
    }

    #[test]
    fn constants_stay_and_follow_their_numbers() {
        let kept = keep("constants! { Op:\n  A = 1,\n  B = 2,\n}\n", "constants! { Op:\n  B = 3,\n}\n");
        assert_eq!(kept.unwrap(), "constants! { Op:\n  B = 3,\n  A = 1,\n}\n");
    }

    #[test]
    fn what_cannot_be_kept_is_refused() {
        assert!(keep("constants! { Extension:\n  SPV_A = 0,\n}\n", "constants! { Extension:\n}\n").is_err());
        assert!(keep("constants! { Scope:\n}\n", "").is_err());
    }
}
