//! Lays the grammar out as arrays of integers, which need no relocation and no work at start-up.

use std::collections::HashMap;
use std::fmt::Write;

use crate::Result;
use crate::grammar::{Entry, Grammar, Operand, Unit};

// These are the flags of `Entry` in spirv/module/src/grammar/entry.rs.
const HAS_TYPE: u8 = 1;
const HAS_RESULT: u8 = 2;
const FIXED_LENGTH: u8 = 4;
const ONLY_IDS: u8 = 8;
const DECLARATION: u8 = 16;
const SUPPLEMENTARY: u8 = 32;

/// Rows of a generated array, in which equal runs are stored once.
#[derive(Default)]
struct Pool {
    rows: Vec<String>,
    starts: HashMap<Vec<String>, usize>,
}

impl Pool {
    /// The run's start and length, packed as `start << 8 | length`.
    fn span(&mut self, run: Vec<String>) -> usize {
        let length = run.len();
        assert!(length < 256, "a span's length has eight bits");
        let start = *self.starts.entry(run).or_insert_with_key(|run| {
            self.rows.extend_from_slice(run);
            self.rows.len() - length
        });
        start << 8 | length
    }
}

#[derive(Default)]
struct Tables {
    text: Pool,
    operands: Pool,
    capabilities: Pool,
    extensions: Pool,
    requirements: Pool,
    entries: Vec<String>,
    by_name: Vec<String>,
}

/// Where the names of operand kinds are looked up: in a set's own kinds, numbered from `first_kind`, then the core's.
#[derive(Clone, Copy)]
struct Scope<'a> {
    grammar: &'a Grammar,
    unit: &'a Unit,
    first_kind: usize,
}

impl Scope<'_> {
    fn kind(&self, name: &str) -> Result<usize> {
        let find = |unit: &Unit| unit.kinds.iter().position(|kind| kind.name == name);
        let found = find(self.unit).map(|at| self.first_kind + at).or_else(|| find(&self.grammar.core));
        Ok(found.ok_or_else(|| format!("unknown operand kind {name}"))?)
    }

    fn capability(&self, name: &String) -> Result<String> {
        let mut all = self.grammar.core.kind("Capability").into_iter().flat_map(|kind| &kind.entries);
        let found = all.find(|entry| entry.spellings().any(|spelling| spelling == name));
        Ok(format!("Capability({})", found.ok_or_else(|| format!("unknown capability {name}"))?.value))
    }

    fn is_one_word(&self, operand: &Operand) -> bool {
        let kind = self.unit.kind(&operand.kind).or_else(|| self.grammar.core.kind(&operand.kind));
        let simple = kind.is_some_and(|kind| kind.category == "Id" || kind.is_enum() && !kind.has_parameters());
        operand.quantifier.is_empty() && (simple || operand.kind == "LiteralInteger")
    }
}

impl Tables {
    fn name(&mut self, name: &str) -> usize {
        assert!(name.is_ascii(), "{name} is not ASCII");
        self.text.span(name.chars().map(String::from).collect())
    }

    fn operands(&mut self, scope: Scope, operands: &[Operand]) -> Result<usize> {
        let mut rows = Vec::new();
        for operand in operands {
            let quantifier = match operand.quantifier.as_str() {
                "?" => "Optional",
                "*" => "Any",
                _ => "One",
            };
            rows.push(format!("o({}, {}, {quantifier})", self.name(&operand.name), scope.kind(&operand.kind)?));
        }
        Ok(self.operands.span(rows))
    }

    fn requirement(&mut self, scope: Scope, entry: &Entry) -> Result<usize> {
        let capabilities = entry.capabilities.iter().map(|name| scope.capability(name)).collect::<Result<_>>()?;
        let capabilities = self.capabilities.span(capabilities);
        let extensions =
            self.extensions.span(entry.extensions.iter().map(|name| format!("Extension::{name}")).collect());
        let version = |version: &Option<String>| match version {
            Some(version) => format!("Some(Version::V{})", version.replace('.', "_")),
            None => "None".to_owned(),
        };
        let row =
            format!("r({capabilities}, {extensions}, {}, {})", version(&entry.version), version(&entry.last_version));
        Ok(self.requirements.span(vec![row]) >> 8)
    }

    /// Adds the entries, and gives the row of their table.
    fn table(&mut self, scope: Scope, name: &str, entries: &[Entry]) -> Result<String> {
        let (first_entry, first_name) = (self.entries.len(), self.by_name.len());
        let mut names = Vec::new();
        for entry in entries {
            names.extend(entry.spellings().map(|name| (name, self.entries.len())));
            let (name, operands) = (self.name(&entry.name), self.operands(scope, &entry.operands)?);
            let (requirement, flags) = (self.requirement(scope, entry)?, flags(scope, entry));
            let least = entry.operands.iter().filter(|operand| operand.quantifier.is_empty()).count();
            let row = format!("e({}, {name}, {operands}, {requirement}, {flags}, {least})", entry.value);
            self.entries.push(format!("/* {} */ {row}", entry.name));
        }
        names.sort();
        for (name, entry) in names {
            let name = self.name(name);
            self.by_name.push(format!("({name}, {entry})"));
        }
        let (last_entry, last_name) = (self.entries.len(), self.by_name.len());
        Ok(format!("/* {name} */ t({}, {first_entry}, {last_entry}, {first_name}, {last_name})", self.name(name)))
    }
}

fn flags(scope: Scope, entry: &Entry) -> u8 {
    let declares = ["Type", "Constant", "SpecConstant"].iter().any(|prefix| entry.name.starts_with(prefix));
    let is_id = |operand: &Operand| operand.kind.starts_with("Id") || operand.kind == "PairIdRefIdRef";
    let flags = [
        (HAS_TYPE, entry.has("IdResultType")),
        (HAS_RESULT, entry.has("IdResult")),
        (FIXED_LENGTH, entry.operands.iter().all(|operand| scope.is_one_word(operand))),
        (ONLY_IDS, entry.operands.iter().all(is_id)),
        (DECLARATION, declares || entry.module_level),
        (SUPPLEMENTARY, entry.supplementary),
    ];
    flags.iter().filter(|(_, set)| *set).map(|(flag, _)| flag).sum()
}

pub(crate) fn write(grammar: &Grammar) -> Result<String> {
    let mut tables = Tables::default();
    let core = Scope { grammar, unit: &grammar.core, first_kind: 0 };
    // Opcodes come first, so that an opcode's position in its table is its position among all entries.
    let opcodes = tables.table(core, "Op", &grammar.core.instructions)?;
    let extension = |(value, name): (u32, &String)| Entry { name: name.clone(), value, ..Entry::default() };
    let extensions = tables.table(core, "Extension", &Vec::from_iter((0..).zip(&grammar.extensions).map(extension)))?;

    let (mut kinds, mut sets) = (Vec::new(), Vec::new());
    let units = grammar.sets.iter().map(|set| (Some(set.name), &set.unit));
    for (set, unit) in [(None, &grammar.core)].into_iter().chain(units) {
        let scope = Scope { grammar, unit, first_kind: kinds.len() };
        for kind in &unit.kinds {
            let (table, bases) =
                (tables.table(scope, &kind.name, &kind.entries)?, tables.operands(scope, &kind.bases)?);
            kinds.push(format!("({table}, Category::{}, {bases})", kind.category));
        }
        if let Some(name) = set {
            sets.push(tables.table(scope, name, &unit.instructions)?);
        }
    }

    let mut out = String::from(
        "use crate::grammar::Quantifier::{Any, One, Optional};\n\
         use crate::grammar::rows::{Requirement, entry as e, operand as o, requirement as r, table as t};\n\
         use crate::grammar::{Category, Entry, OperandSpec, Table};\n\
         use crate::{Capability, Extension, Version};\n\n",
    );
    let last_opcode = grammar.core.instructions.last().map_or(0, |entry| entry.value);
    writeln!(out, "pub(crate) const LAST_OPCODE: usize = {last_opcode};")?;
    writeln!(out, "pub(crate) const EXTENSION_COUNT: usize = {};", grammar.extensions.len())?;
    writeln!(out, "pub(crate) static OPCODES: Table = {opcodes};")?;
    writeln!(out, "pub(crate) static EXTENSIONS: Table = {extensions};")?;
    let arrays = [
        ("KINDS", "(Table, Category, u32)", &kinds, 1),
        ("SETS", "Table", &sets, 1),
        ("ENTRIES", "Entry", &tables.entries, 1),
        ("BY_NAME", "(u32, u16)", &tables.by_name, 6),
        ("OPERANDS", "OperandSpec", &tables.operands.rows, 4),
        ("REQUIREMENTS", "Requirement", &tables.requirements.rows, 2),
        ("CAPABILITY_LISTS", "Capability", &tables.capabilities.rows, 6),
        ("EXTENSION_LISTS", "Extension", &tables.extensions.rows, 2),
    ];
    for (name, row_type, rows, per_line) in arrays {
        writeln!(out, "\npub(crate) static {name}: [{row_type}; {}] = [", rows.len())?;
        for line in rows.chunks(per_line) {
            writeln!(out, "    {},", line.join(", "))?;
        }
        writeln!(out, "];")?;
    }
    // A continued string drops the spaces that open a line, so those are escaped.
    let lines = tables.text.rows.chunks(110).map(|line| match line.concat() {
        line if line.starts_with(' ') => line.replacen(' ', "\\x20", 1),
        line => line,
    });
    writeln!(out, "\npub(crate) static TEXT: &str = \"\\\n    {}\";", Vec::from_iter(lines).join("\\\n    "))?;
    Ok(out)
}
