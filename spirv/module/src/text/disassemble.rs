//! Writing a module as assembly text.

use std::fmt::Write;

use super::lexer::is_control;
use super::names::Names;
use super::number;
use crate::grammar::{Category, Entry, OperandKind};
use crate::instruction::string_bytes;
use crate::module::NumberType;
use crate::{ExtInstSet, Instruction, Module, Op, Operand, OperandList};

/// The column of opcodes.
const INDENT: usize = 15;

impl Module {
    /// The module as assembly text, with names for the ids that have one.
    ///
    /// What the grammar cannot express is kept as plain numbers: an operand as `!word`, and a whole instruction as
    /// `OpUnknown(opcode, word count)`. Such an instruction may hold ids, so then every id is shown by its number.
    ///
    /// Assembly text has no escape for a control character, so a string with one is kept as numbers too, and a comment
    /// shows it. Only the text of an `OpSource` keeps its line ends and tabs.
    pub fn disassemble(&self) -> String {
        let (text, is_understood) = self.write_text(&Names::of(self));
        if is_understood { text } else { self.disassemble_raw_ids() }
    }

    /// As [`Module::disassemble`], with every id shown by its number.
    pub fn disassemble_raw_ids(&self) -> String {
        self.write_text(&Names::default()).0
    }

    fn write_text(&self, names: &Names) -> (String, bool) {
        let (tool, tool_version) = (self.generator >> 16, self.generator & 0xFFFF);
        let out = format!(
            "; SPIR-V\n; Version: {}\n; Generator: {tool}; {tool_version}\n; Bound: {}\n; Schema: {}\n",
            self.version,
            self.bound(),
            self.schema
        );
        let (mut writer, mut is_understood) = (Writer { module: self, names, out, name: String::new() }, true);
        for instruction in self.instructions() {
            let start = writer.out.len();
            if writer.instruction(instruction).is_none() {
                writer.out.truncate(start);
                writer.unknown(instruction);
                is_understood = false;
            }
            writer.out.push('\n');
        }
        (writer.out, is_understood)
    }
}

struct Writer<'a> {
    module: &'a Module,
    names: &'a Names,
    out: String,
    /// The name of the current result.
    name: String,
}

impl Writer<'_> {
    fn instruction(&mut self, instruction: Instruction<'_>) -> Option<()> {
        self.name.clear();
        if let Some(id) = instruction.result() {
            self.name.push('%');
            self.names.write(&mut self.name, id.get());
            self.name.push_str(" = ");
        }
        self.out.extend(std::iter::repeat_n(' ', INDENT.saturating_sub(self.name.len())));
        self.out.extend([&self.name, "Op", instruction.op().entry()?.name()]);
        // After one operand in plain words, an assembler no longer follows the grammar.
        let (mut is_plain, mut strings) = (false, Vec::new());
        for operand in instruction.operands(self.module) {
            let operand = operand.ok()?;
            if operand.kind() == OperandKind::IdResult {
                continue;
            }
            self.out.push(' ');
            if operand.kind().category() == Category::Id {
                self.out.push('%');
                self.names.write(&mut self.out, operand.id()?.get());
            } else if is_plain || self.literal(instruction, operand).is_none() {
                is_plain = true;
                self.out.pop();
                operand.words().iter().for_each(|word| _ = write!(self.out, " !{word:#x}"));
                if operand.kind() == OperandKind::LiteralString {
                    strings.extend(String::from_utf8(string_bytes(operand.words()).collect()));
                }
            }
        }
        strings.iter().for_each(|text| _ = write!(self.out, " ; {text:?}"));
        Some(())
    }

    fn unknown(&mut self, instruction: Instruction<'_>) {
        let _ = write!(self.out, "{:INDENT$}OpUnknown({}, {})", "", instruction.op().0, instruction.words().len());
        instruction.words()[1..].iter().for_each(|word| _ = write!(self.out, " {word}"));
    }

    /// Writes an operand that is not an id, or nothing if it has no spelling that reads back as the same words.
    fn literal(&mut self, instruction: Instruction<'_>, operand: Operand<'_>) -> Option<()> {
        let (kind, words) = (operand.kind(), operand.words());
        let mut number = |ty| number::write(&mut self.out, ty, words).then_some(());
        match kind {
            OperandKind::LiteralInteger => number(NumberType::WORD)?,
            OperandKind::LiteralFloat => number(NumberType::FLOAT)?,
            OperandKind::LiteralContextDependentNumber => {
                number(self.module.number_type(instruction.literal_type(self.module)?)?)?;
            }
            OperandKind::LiteralString => self.string(instruction.op(), words)?,
            OperandKind::LiteralExtInstInteger => {
                // SPIRV-Tools reads only the numbers of this set, and of the instructions that Khronos's grammar lacks.
                let set =
                    self.module.ext_inst_set(instruction.input_id(0)?).filter(|&set| set != ExtInstSet::DebugBreak);
                match set.and_then(|set| set.table().by_value(words[0])).filter(|entry| !entry.is_supplementary()) {
                    Some(entry) => self.out.push_str(entry.name()),
                    None => number(NumberType::WORD)?,
                }
            }
            OperandKind::LiteralSpecConstantOpInteger => self.out.push_str(Op::table().by_value(words[0])?.name()),
            _ if words[0] == 0 => self.out.push_str(kind.table().by_value(0)?.name()),
            _ => {
                for (index, name) in kind.enumerants(words[0]).flatten().map(Entry::name).enumerate() {
                    self.out.extend([if index == 0 { "" } else { "|" }, name]);
                }
            }
        }
        Some(())
    }

    fn string(&mut self, op: Op, words: &[u32]) -> Option<()> {
        let text = String::from_utf8(string_bytes(words).collect()).ok()?;
        let mut padded = OperandList::new();
        padded.push(&text);
        let is_layout = |c| matches!(c, '\n' | '\t') && matches!(op, Op::Source | Op::SourceContinued);
        (padded.words() == words && text.chars().all(|c| !is_control(c) || is_layout(c))).then_some(())?;
        self.out.push('"');
        for c in text.chars() {
            if matches!(c, '"' | '\\') {
                self.out.push('\\');
            }
            self.out.push(c);
        }
        self.out.push('"');
        Some(())
    }
}
