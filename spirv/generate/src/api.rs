//! Writes the named constants and the typed builder, as rows for the macros in each `generated/mod.rs` of spirv/module.

use crate::grammar::{Entry, Grammar, Kind, Operand, Unit};

/// Instructions whose methods are written by hand.
const BY_HAND: &[&str] = &["MemoryModel", "Source", "SourceContinued", "ExtInst", "ExtInstWithForwardRefsKHR"];

/// Instructions without a result that a module holds once, so that their methods tell whether they were new.
const HELD_ONCE: &[&str] = &["Capability", "Extension", "ExecutionMode", "Decorate", "MemberDecorate"];

const KEYWORDS: &[&str] = &[
    "type", "return", "ref", "use", "in", "loop", "match", "mod", "fn", "struct", "else", "if", "box", "move", "macro",
];

pub(crate) fn enums(grammar: &Grammar) -> String {
    let mut out =
        String::from("use crate::grammar::{Entry, Extension, OperandKind, Table};\nuse crate::{ExtInstSet, Op};\n\n");
    out += &constants("Op", spellings("Op", &grammar.core.instructions));
    out += &constants("Extension", numbered(grammar.extensions.iter().map(String::as_str)));
    out += &constants("OperandKind", numbered(grammar.core.kinds.iter().map(|kind| kind.name.as_str())));
    out += &constants("ExtInstSet", numbered(grammar.sets.iter().map(|set| set.constant)));
    out + &kinds(&grammar.core, 0)
}

pub(crate) fn builder(grammar: &Grammar) -> String {
    let mut out = String::from("use crate::enums::*;\nuse crate::{Id, Module, Op, Operands, With};\n\nmethods! {\n");
    for entry in grammar.core.instructions.iter().filter(|entry| !BY_HAND.contains(&entry.name.as_str())) {
        let shape = match (entry.has("IdResultType"), entry.has("IdResult")) {
            (true, _) => "value",
            (_, true) => "result",
            _ if HELD_ONCE.iter().any(|prefix| entry.name.starts_with(prefix)) => "once",
            _ => "effect",
        };
        out += &format!("    {shape} {};\n", method(entry, &[&grammar.core]));
    }
    out + "}\n"
}

pub(crate) fn sets(grammar: &Grammar) -> String {
    let (mut out, mut first_kind) = (String::new(), grammar.core.kinds.len());
    for set in &grammar.sets {
        if let Some(module) = set.module {
            let mut body =
                String::from("#[allow(unused_imports)]\nuse crate::{Id, Operands, With, enums::*, grammar::*};\n\n");
            body += &format!("extended_set!({}, {module}, {:?});\n", set.constant, set.name);
            body += &constants("Op", spellings("Op", &set.unit.instructions));
            body += &kinds(&set.unit, first_kind);
            body += "extended_methods! {\n";
            for entry in &set.unit.instructions {
                body += &format!("    {};\n", method(entry, &[&set.unit, &grammar.core]));
            }
            body += "}";
            let lines = body.lines().map(|line| format!("    {line}").trim_end().to_owned() + "\n");
            out += &format!("/// `{}`.\npub mod {module} {{\n{}}}\n", set.name, String::from_iter(lines));
        }
        first_kind += set.unit.kinds.len();
    }
    out
}

fn kinds(unit: &Unit, first_kind: usize) -> String {
    let mut out = String::new();
    for (number, kind) in (first_kind..).zip(&unit.kinds).filter(|(_, kind)| kind.is_enum()) {
        let shape = if kind.category == "BitEnum" { "bit_enum" } else { "value_enum" };
        out += &format!("{shape}!({}, {number});\n", kind.name);
        out += &constants(&kind.name, spellings(&kind.name, &kind.entries));
    }
    out
}

fn numbered<'a>(names: impl Iterator<Item = &'a str>) -> Vec<(String, u32)> {
    names.map(str::to_owned).zip(0..).collect()
}

fn spellings(owner: &str, entries: &[Entry]) -> Vec<(String, u32)> {
    let identifier = |name: &String| match name.starts_with(|c: char| c.is_ascii_digit()) {
        true => format!("{owner}{name}"),
        false => name.clone(),
    };
    entries.iter().flat_map(|entry| entry.spellings().map(|name| (identifier(name), entry.value))).collect()
}

fn constants(owner: &str, rows: Vec<(String, u32)>) -> String {
    let rows = String::from_iter(rows.iter().map(|(name, value)| format!("    {name} = {value},\n")));
    format!("constants! {{ {owner}:\n{rows}}}\n")
}

/// `Opcode method(parameter: Type, ...)`.
fn method(entry: &Entry, units: &[&Unit]) -> String {
    let (mut names, mut parameters) = (vec!["result_type".to_owned()], Vec::new());
    for operand in entry.operands.iter().filter(|operand| !operand.kind.starts_with("IdResult")) {
        let label = if operand.name.is_empty() { &operand.kind } else { &operand.name };
        let mut name = snake_case(label.split(',').next().unwrap_or(label));
        if operand.quantifier == "*" {
            name = name.replace("_0", "").replace("_1", "");
        }
        if names.contains(&name) {
            name += &format!("_{}", names.len());
        }
        let kind = units.iter().find_map(|unit| unit.kind(&operand.kind));
        parameters.push(format!("{name}: {}", parameter_type(entry, operand, kind)));
        names.push(name);
    }
    format!("{} {}({})", entry.name, snake_case(&entry.name), parameters.join(", "))
}

fn parameter_type(entry: &Entry, operand: &Operand, kind: Option<&Kind>) -> String {
    let single = match operand.kind.as_str() {
        "PairLiteralIntegerIdRef" if entry.name == "Switch" => "(impl Operands, Id)",
        "PairLiteralIntegerIdRef" => "(u32, Id)",
        "PairIdRefLiteralInteger" => "(Id, u32)",
        "PairIdRefIdRef" => "(Id, Id)",
        "LiteralString" => "&str",
        "LiteralFloat" => "f32",
        "LiteralContextDependentNumber" => "impl Operands",
        "LiteralSpecConstantOpInteger" => "impl With<crate::Op>",
        name if name.starts_with("Literal") => "u32",
        name if name.starts_with("Id") => "Id",
        name if kind.is_some_and(Kind::has_parameters) => return format!("impl With<{name}>"),
        name => name,
    };
    match operand.quantifier.as_str() {
        "?" => format!("Option<{single}>"),
        "*" => format!("&[{single}]"),
        _ => single.to_owned(),
    }
}

/// `IAdd` is `i_add`, `ConvertFToU` is `convert_f_to_u`, and `Operand 1` is `operand_1`.
fn snake_case(name: &str) -> String {
    let chars: Vec<char> = name.chars().collect();
    let mut spaced = String::new();
    for (at, &c) in chars.iter().enumerate() {
        let after_lower = at > 0 && chars[at - 1].is_ascii_lowercase();
        let before_lower = chars.get(at + 1).is_some_and(char::is_ascii_lowercase);
        let starts_vendor =
            chars.get(at + 1).is_some_and(char::is_ascii_uppercase) && at > 0 && chars[at - 1].is_ascii_digit();
        if c.is_ascii_uppercase() && (after_lower || before_lower || starts_vendor) {
            spaced.push(' ');
        }
        spaced.push(if c.is_ascii_alphanumeric() { c.to_ascii_lowercase() } else { ' ' });
    }
    match Vec::from_iter(spaced.split_whitespace()).join("_") {
        name if KEYWORDS.contains(&name.as_str()) => name + "_",
        name if !name.starts_with(|c: char| c.is_ascii_lowercase()) => format!("operand_{name}"),
        name => name,
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn names_become_snake_case() {
        let cases = [
            ("IAdd", "i_add"),
            ("ConvertFToU", "convert_f_to_u"),
            ("AtomicFAddEXT", "atomic_f_add_ext"),
            ("RoundFToTF32INTEL", "round_f_to_tf32_intel"),
            ("Operand 1", "operand_1"),
            ("Return", "return_"),
        ];
        for (name, expected) in cases {
            assert_eq!(super::snake_case(name), expected);
        }
    }
}
