//! Compile units, and what they list: macros, imports and retained types.

use irtool_ir::dwarf::*;
use irtool_ir::{Field, MdKind, MdNode};
use irtool_spirv::ext::shader_debug_200::{BuildIdentifierFlags, DebugImportedEntity, DebugSourceLanguage as Language};
use irtool_spirv::{Id, SourceLanguage};
use rustc_hash::{FxHashMap, FxHashSet};

use super::Describer;
use super::emit::{Op, Operands};
use super::walk::Entry;

/// The version of `OpenCL.DebugInfo.100`, spelt as that of a module is.
const OPENCL_SET_VERSION: u32 = 0x0001_0000;

const C: SourceLanguage = SourceLanguage::OpenCL_C;
const CPP: SourceLanguage = SourceLanguage::CPP_for_OpenCL;
const OTHER: SourceLanguage = SourceLanguage::Unknown;

/// Each DWARF language, in the core specification's words and in those of the 200 set.
const LANGUAGES: [(u32, SourceLanguage, Language); 22] = [
    (DW_LANG_OpenCL, C, Language(C.0)),
    (DW_LANG_C89, C, Language::C),
    (DW_LANG_C, C, Language::C),
    (DW_LANG_C99, C, Language::C99),
    (DW_LANG_C11, C, Language::C11),
    (DW_LANG_C17, C, Language::C17),
    (DW_LANG_C_plus_plus, CPP, Language::CPP),
    (DW_LANG_C_plus_plus_03, CPP, Language::CPP03),
    (DW_LANG_C_plus_plus_11, CPP, Language::CPP11),
    (DW_LANG_C_plus_plus_14, CPP, Language::CPP14),
    (DW_LANG_C_plus_plus_17, CPP, Language::CPP17),
    (DW_LANG_C_plus_plus_20, CPP, Language::CPP20),
    (DW_LANG_Fortran77, OTHER, Language::Fortran77),
    (DW_LANG_Fortran90, OTHER, Language::Fortran90),
    (DW_LANG_Fortran95, OTHER, Language::Fortran95),
    (DW_LANG_Fortran03, OTHER, Language::Fortran2003),
    (DW_LANG_Fortran08, OTHER, Language::Fortran2008),
    (DW_LANG_Fortran18, OTHER, Language::Fortran2018),
    (DW_LANG_Python, OTHER, Language::Python),
    (DW_LANG_Julia, OTHER, Language::Julia),
    (DW_LANG_Rust, OTHER, Language::Rust),
    (DW_LANG_D, OTHER, Language::D),
];

impl Describer<'_, '_> {
    pub(super) fn unit(&mut self, unit: MdNode) -> Option<Entry> {
        let (ctx, set) = (self.ctx, self.set());
        let language = match unit.number(ctx, Field::SourceLanguageName) as u32 {
            DW_LNAME_C => DW_LANG_C,
            DW_LNAME_C_plus_plus => DW_LANG_C_plus_plus,
            DW_LNAME_OpenCL_C => DW_LANG_OpenCL,
            _ => unit.number(ctx, Field::Language) as u32,
        };
        let row = LANGUAGES.iter().find(|row| row.0 == language);
        let language = row.map_or(OTHER.0, |row| if set.is_200() { row.2.0 } else { row.1.0 });
        let version = match (set.is_opencl(), set.is_200()) {
            (true, _) => OPENCL_SET_VERSION,
            (_, true) => 200,
            _ => 100,
        };
        let dwarf_version = self.module.module_flag("Dwarf Version").and_then(|flag| flag.as_u64(ctx));
        let operands = Operands::new().number(version).number(dwarf_version.unwrap_or(0) as u32);
        let operands = operands.id(self.source(unit).id).number(language);
        self.emit(Op::DebugCompilationUnit, operands.when(set.is_200(), |it| it.text(unit.text(ctx, Field::Producer))))
    }

    /// Makes the unit of a subprogram the one that is being described.
    pub(super) fn enter_unit_of(&mut self, subprogram: MdNode) {
        let unit = subprogram.node(self.ctx, Field::Unit).filter(|unit| unit.kind(self.ctx) == MdKind::CompileUnit);
        self.describe(unit);
        self.unit = unit.unwrap_or(self.unit);
    }

    /// What ties the module to a separate file of debug information. A module can name only one, and the
    /// Khronos translator names an empty one if there is none.
    pub(super) fn build_identity(&mut self, units: &[MdNode]) {
        let ctx = self.ctx;
        let is_split =
            |unit: &&MdNode| unit.is_set(ctx, Field::DwoId) || !unit.text(ctx, Field::SplitDebugFilename).is_empty();
        let Some(unit) = units.iter().find(is_split).or(units.first()).filter(|_| !self.set().is_opencl()) else {
            return;
        };
        let (identifier, flags) =
            (unit.number(ctx, Field::DwoId).to_string(), BuildIdentifierFlags::IdentifierPossibleDuplicates);
        self.emit(Op::DebugBuildIdentifier, Operands::new().text(identifier.as_bytes()).number(flags.0));
        self.emit(Op::DebugStoragePath, Operands::new().text(unit.text(ctx, Field::SplitDebugFilename)));
    }

    /// Describes what a unit lists, but for its variables.
    pub(super) fn unit_contents(&mut self, unit: MdNode) {
        for field in [Field::RetainedTypes, Field::Enums, Field::Imports] {
            unit.list(self.ctx, field).iter().for_each(|node| self.describe(node.as_node()));
        }
        self.macros(unit);
    }

    pub(super) fn import(&mut self, import: MdNode) -> Option<Entry> {
        // The Khronos translator's reader, and so most drivers, crash on this instruction as the OpenCL set has it.
        if self.set().is_opencl() {
            return None;
        }
        let ctx = self.ctx;
        let entity = import.node(ctx, Field::Entity)?;
        let entry = self.info.nodes[entity].entry?;
        let tag = match import.tag(ctx) {
            DW_TAG_imported_module => DebugImportedEntity::ImportedModule,
            _ => DebugImportedEntity::ImportedDeclaration,
        };
        // Where a typedef had to be left out, the import still brings in its name.
        let is_lost_typedef = entity.tag(ctx) == DW_TAG_typedef && entry.op != Op::DebugTypedef;
        let name = if is_lost_typedef && import.name(ctx).is_empty() { entity } else { import }.name(ctx);
        let ((source, line, column), parent) = (self.place(import), self.parent(import));
        let operands = Operands::new().text(name).number(tag.0).id(source).id(entry.id);
        self.emit(Op::DebugImportedEntity, operands.number(line).number(column).id(parent))
    }

    /// Describes a unit's macros, in the order in which the preprocessor met them.
    fn macros(&mut self, unit: MdNode) {
        let ctx = self.ctx;
        let listed = |owner: MdNode, field| {
            owner.list(ctx, field).iter().rev().filter_map(move |node| Some((owner, node.as_node()?)))
        };
        let mut pending: Vec<(MdNode, MdNode)> = listed(unit, Field::Macros).collect();
        let mut opened = FxHashSet::default();
        let mut definitions: FxHashMap<&[u8], Id> = FxHashMap::default();
        while let Some((file, node)) = pending.pop() {
            if node.kind(ctx) == MdKind::MacroFile && opened.insert(node) {
                pending.extend(listed(node, Field::Nodes));
            } else if node.kind(ctx) == MdKind::Macro {
                let (name, value) = (node.name(ctx), node.text(ctx, Field::Value));
                let bare_name = name.split(|&byte| byte == b'(').next().unwrap_or_default();
                let operands = Operands::new().id(self.source(file).path).number(node.line(ctx));
                if node.number(ctx, Field::Type) == DW_MACINFO_define.into() {
                    let operands = operands.text(name).when(!value.is_empty(), |it| it.text(value));
                    definitions.insert(bare_name, self.writer.emit(Op::DebugMacroDef, operands));
                } else if let Some(definition) = definitions.remove(bare_name) {
                    self.emit(Op::DebugMacroUndef, operands.id(definition));
                }
            }
        }
    }
}
