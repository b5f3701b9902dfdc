//! Reads grammar files into one model, in which opcodes, enumerants and extended instructions are all entries.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use serde_json::Value;

use crate::Result;

/// The extended instruction sets: constant, import name, files (later ones amend earlier ones), and the Rust module
/// of those that get a typed builder. A file is looked for among ours, then among Khronos's.
#[rustfmt::skip]
const SETS: &[(&str, &str, &[&str], Option<&str>)] = &[
    ("OpenCl", "OpenCL.std", &["opencl.std.100"], Some("opencl")),
    ("Glsl", "GLSL.std.450", &["glsl.std.450"], Some("glsl")),
    ("OpenClDebug", "OpenCL.DebugInfo.100", &["opencl.debuginfo.100", "debug-operations"], Some("opencl_debug")),
    ("ShaderDebug", "NonSemantic.Shader.DebugInfo.100", &["nonsemantic.shader.debuginfo.100"], Some("shader_debug")),
    (
        "ShaderDebug200",
        "NonSemantic.Shader.DebugInfo.200",
        &["nonsemantic.shader.debuginfo.100", "nonsemantic.shader.debuginfo.200", "debug-operations"],
        Some("shader_debug_200"),
    ),
    ("AuxData", "NonSemantic.AuxData", &["nonsemantic.auxdata"], Some("aux_data")),
    ("DebugPrintf", "NonSemantic.DebugPrintf", &["nonsemantic.debugprintf"], None),
    ("DebugBreak", "NonSemantic.DebugBreak", &["nonsemantic.debugbreak"], None),
    ("DebugInfo", "DebugInfo", &["debuginfo"], None),
    ("ClspvReflection", "NonSemantic.ClspvReflection.6", &["nonsemantic.clspvreflection"], None),
    ("AmdGcnShader", "SPV_AMD_gcn_shader", &["spv-amd-gcn-shader"], None),
    ("AmdShaderBallot", "SPV_AMD_shader_ballot", &["spv-amd-shader-ballot"], None),
    ("AmdVertexParameter", "SPV_AMD_shader_explicit_vertex_parameter", &["spv-amd-shader-explicit-vertex-parameter"], None),
    ("AmdTrinaryMinMax", "SPV_AMD_shader_trinary_minmax", &["spv-amd-shader-trinary-minmax"], None),
    ("Tosa", "TOSA.001000.1", &["tosa.001000.1"], None),
    ("ArmMotionEngine", "Arm.MotionEngine.100", &["arm.motion-engine.100"], None),
];

/// Extended instructions named `Debug...` that stand in a function; the others stand in the module's debug section.
const DEBUG_IN_FUNCTION: &[&str] =
    &["Scope", "NoScope", "Declare", "Value", "Line", "NoLine", "FunctionDefinition", "Printf", "Break"];

#[derive(Clone)]
pub(crate) struct Operand {
    pub(crate) kind: String,
    pub(crate) name: String,
    /// Empty, `?` or `*`.
    pub(crate) quantifier: String,
}

#[derive(Clone, Default)]
pub(crate) struct Entry {
    pub(crate) name: String,
    pub(crate) aliases: Vec<String>,
    pub(crate) value: u32,
    pub(crate) operands: Vec<Operand>,
    pub(crate) capabilities: Vec<String>,
    pub(crate) extensions: Vec<String>,
    pub(crate) version: Option<String>,
    pub(crate) last_version: Option<String>,
    /// Comes from a grammar file other than Khronos's.
    pub(crate) supplementary: bool,
    /// An extended instruction that stands outside functions.
    pub(crate) module_level: bool,
    /// Only adds aliases and extensions to the earlier entry with its number.
    pub(crate) amends: bool,
}

impl Entry {
    pub(crate) fn has(&self, kind: &str) -> bool {
        self.operands.iter().any(|operand| operand.kind == kind)
    }

    pub(crate) fn spellings(&self) -> impl Iterator<Item = &String> {
        [&self.name].into_iter().chain(&self.aliases)
    }
}

pub(crate) struct Kind {
    pub(crate) name: String,
    pub(crate) category: String,
    pub(crate) entries: Vec<Entry>,
    pub(crate) bases: Vec<Operand>,
}

impl Kind {
    pub(crate) fn is_enum(&self) -> bool {
        self.category.ends_with("Enum")
    }

    pub(crate) fn has_parameters(&self) -> bool {
        self.entries.iter().any(|entry| !entry.operands.is_empty())
    }
}

/// What one grammar file, or several laid over each other, describe.
#[derive(Default)]
pub(crate) struct Unit {
    pub(crate) instructions: Vec<Entry>,
    pub(crate) kinds: Vec<Kind>,
    /// Extensions that add no instruction or enumerant.
    extensions: Vec<String>,
}

pub(crate) struct Set {
    pub(crate) constant: &'static str,
    pub(crate) name: &'static str,
    pub(crate) module: Option<&'static str>,
    pub(crate) unit: Unit,
}

pub(crate) struct Grammar {
    pub(crate) core: Unit,
    pub(crate) sets: Vec<Set>,
    pub(crate) extensions: Vec<String>,
}

impl Grammar {
    /// Every `spirv.*.json` in `ours`, and every file of `more`, adds to the core grammar.
    pub(crate) fn load(khronos: &Path, ours: &Path, more: &[String]) -> Result<Self> {
        let mut core = Unit::default();
        core.add(&khronos.join("spirv.core.grammar.json"), false)?;
        let mut files = fs::read_dir(ours)?.map(|file| Ok(file?.path())).collect::<Result<Vec<_>>>()?;
        files.retain(|path| path.file_name().is_some_and(|name| name.to_string_lossy().starts_with("spirv.")));
        files.sort();
        for path in files.into_iter().chain(more.iter().map(PathBuf::from)) {
            core.add(&path, true)?;
        }

        let mut sets = Vec::new();
        for &(constant, name, files, module) in SETS {
            let mut unit = Unit::default();
            for file in files {
                let file = format!("extinst.{file}.grammar.json");
                let supplementary = ours.join(&file).exists();
                unit.add(&if supplementary { ours } else { khronos }.join(file), supplementary)?;
            }
            for entry in &mut unit.instructions {
                let debug = entry.name.strip_prefix("Debug");
                entry.module_level |= debug.is_some_and(|name| !DEBUG_IN_FUNCTION.contains(&name));
            }
            sets.push(Set { constant, name, module, unit });
        }

        let mut extensions = BTreeSet::from_iter(core.extensions.clone());
        for unit in [&core].into_iter().chain(sets.iter().map(|set| &set.unit)) {
            let entries = unit.instructions.iter().chain(unit.kinds.iter().flat_map(|kind| &kind.entries));
            extensions.extend(entries.flat_map(|entry| entry.extensions.clone()));
        }
        Ok(Self { core, sets, extensions: extensions.into_iter().collect() })
    }
}

impl Unit {
    pub(crate) fn kind(&self, name: &str) -> Option<&Kind> {
        self.kinds.iter().find(|kind| kind.name == name)
    }

    fn add(&mut self, path: &Path, supplementary: bool) -> Result<()> {
        self.add_file(path, supplementary).map_err(|error| format!("{}: {error}", path.display()).into())
    }

    fn add_file(&mut self, path: &Path, supplementary: bool) -> Result<()> {
        let json: Value = serde_json::from_str(&fs::read_to_string(path)?)?;
        self.extensions.extend(strings(&json["extensions"]));
        for item in list(&json["instructions"]) {
            insert(&mut self.instructions, entry(item, supplementary)?)?;
        }
        for item in list(&json["operand_kinds"]) {
            let name = text(&item["kind"]);
            let at = self.kinds.iter().position(|kind| kind.name == name).unwrap_or_else(|| {
                let base = |kind| Operand { kind, name: String::new(), quantifier: String::new() };
                let bases = strings(&item["bases"]).into_iter().map(base).collect();
                self.kinds.push(Kind { name, category: text(&item["category"]), entries: Vec::new(), bases });
                self.kinds.len() - 1
            });
            for enumerant in list(&item["enumerants"]) {
                insert(&mut self.kinds[at].entries, entry(enumerant, supplementary)?)?;
            }
        }
        Ok(())
    }
}

/// Keeps `entries` sorted by value. An entry may replace or amend one of the same name, but not take another's number.
fn insert(entries: &mut Vec<Entry>, entry: Entry) -> Result<()> {
    match entries.binary_search_by_key(&entry.value, |old| old.value) {
        Ok(at) if entry.amends => {
            let old = &mut entries[at];
            let is_new = |name: &String| old.spellings().all(|spelling| spelling != name);
            old.aliases.extend(Vec::from_iter(entry.aliases.into_iter().filter(is_new)));
            old.extensions.extend(entry.extensions);
        }
        Err(_) if entry.amends => return Err(format!("there is no {} to amend", entry.name).into()),
        Err(at) => entries.insert(at, entry),
        Ok(at) if entries[at].name == entry.name => {
            entries[at] = Entry { supplementary: entries[at].supplementary, ..entry };
        }
        Ok(at) => return Err(format!("{} has the number of {}", entry.name, entries[at].name).into()),
    }
    Ok(())
}

fn entry(item: &Value, supplementary: bool) -> Result<Entry> {
    let either = |instruction: &str, enumerant: &str| item.get(instruction).unwrap_or(&item[enumerant]);
    let is_core_op = item.get("class").is_some();
    let spelling = |name: String| name.strip_prefix("Op").filter(|_| is_core_op).unwrap_or(&name).to_owned();
    let name = spelling(text(either("opname", "enumerant")));
    let value = match either("opcode", "value") {
        Value::String(hex) if hex.starts_with("0x") => u32::from_str_radix(&hex[2..], 16)?,
        Value::String(decimal) => decimal.parse()?,
        number => number.as_u64().ok_or_else(|| format!("{name} has no number"))?.try_into()?,
    };
    let operand = |item: &Value| Operand {
        kind: text(&item["kind"]),
        name: text(&item["name"]).lines().next().unwrap_or_default().replace(['\'', '"', '\\'], ""),
        quantifier: text(&item["quantifier"]),
    };
    let mut capabilities = strings(&item["capabilities"]);
    capabilities.extend(item["capability"].as_str().map(str::to_owned));
    let extensions = strings(&item["extensions"]);
    let version = match item["version"].as_str() {
        Some("None") => None,
        Some(version) => Some(version.to_owned()),
        None => extensions.is_empty().then(|| "1.0".to_owned()),
    };
    Ok(Entry {
        name,
        aliases: strings(&item["aliases"]).into_iter().map(spelling).collect(),
        value,
        operands: list(either("operands", "parameters")).iter().map(operand).collect(),
        capabilities,
        extensions,
        version,
        last_version: item["lastVersion"].as_str().map(str::to_owned),
        supplementary,
        module_level: item["moduleLevel"] == true,
        amends: item["amends"] == true,
    })
}

fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

fn text(value: &Value) -> String {
    value.as_str().unwrap_or_default().to_owned()
}

fn strings(value: &Value) -> Vec<String> {
    list(value).iter().map(text).collect()
}
