//! Friendly names for ids, from `OpName`, built-in decorations, and the shapes of types and constants.

use rustc_hash::FxHashMap;

use super::number;
use crate::instruction::string_bytes;
use crate::module::NumberType;
use crate::{AccessQualifier, BuiltIn, Decoration, Id, Instruction, Module, Op, Section, StorageClass};

/// An id with a longer name is shown by number. Types are named after their parts, so names could grow without end.
const LONGEST: usize = 1024;

#[derive(Default)]
pub(super) struct Names {
    by_id: FxHashMap<Id, String>,
    /// Each name in use, with the next suffix to try for another id that wants it.
    taken: FxHashMap<String, u32>,
}

impl Names {
    pub(super) fn of(module: &Module) -> Self {
        let mut names = Self::default();
        for instruction in Section::ALL.iter().flat_map(|&section| module.section(section)) {
            if let Some((id, name)) = names.suggest(module, instruction)
                && name.len() <= LONGEST
                && !names.by_id.contains_key(&id)
            {
                names.assign(id, &name);
            }
        }
        names
    }

    /// Appends the name, or else the number, without `%`.
    pub(super) fn write(&self, out: &mut String, word: u32) {
        match Id::new(word).and_then(|id| self.by_id.get(&id)) {
            Some(name) => out.push_str(name),
            None => out.push_str(itoa::Buffer::new().format(word)),
        }
    }

    fn assign(&mut self, id: Id, wanted: &str) {
        let mut base = wanted.replace(|c: char| !c.is_ascii_alphanumeric(), "_");
        if base.bytes().all(|byte| byte.is_ascii_digit()) {
            base.insert(0, '_');
        }
        let mut name = base.clone();
        while self.taken.contains_key(&name) {
            let suffix = self.taken.entry(base.clone()).or_default();
            name = format!("{base}_{suffix}");
            *suffix += 1;
        }
        self.taken.insert(name.clone(), 0);
        self.by_id.insert(id, name);
    }

    fn suggest(&self, module: &Module, instruction: Instruction<'_>) -> Option<(Id, String)> {
        let name_of = |word: u32| {
            let mut name = String::new();
            self.write(&mut name, word);
            name
        };
        let part = |index| instruction.input(index).map(name_of);
        let class = || Some(StorageClass(instruction.input(0)?).entry()?.name());
        let name = match instruction.op() {
            Op::Name => {
                let bytes = string_bytes(instruction.inputs().get(1..)?);
                return Some((instruction.input_id(0)?, bytes.map(char::from).collect()));
            }
            Op::Decorate if instruction.input(1)? == Decoration::BuiltIn.0 => {
                let name = BuiltIn(instruction.input(2)?).entry()?.name();
                let glsl = || format!("gl_{}", name.replace("Id", "ID").replace("Workgroup", "WorkGroup"));
                return Some((instruction.input_id(0)?, if module.is_kernel() { name.to_owned() } else { glsl() }));
            }
            Op::TypeVoid => "void".to_owned(),
            Op::TypeBool => "bool".to_owned(),
            Op::TypeInt | Op::TypeFloat => scalar(NumberType::declared_by(instruction)?),
            Op::TypeVector => format!("v{}{}", instruction.input(1)?, part(0)?),
            Op::TypeMatrix => format!("mat{}{}", instruction.input(1)?, part(0)?),
            Op::TypeArray => format!("_arr_{}_{}", part(0)?, part(1)?),
            Op::TypeRuntimeArray => format!("_runtimearr_{}", part(0)?),
            Op::TypePointer => format!("_ptr_{}_{}", class()?, part(1)?),
            Op::TypeUntypedPointerKHR => format!("_ptr_{}", class()?),
            Op::TypeStruct => format!("_struct_{}", instruction.result()?.get()),
            Op::TypeOpaque => format!("Opaque_{}", instruction.input_string(0)?),
            Op::TypePipe => format!("Pipe{:?}", AccessQualifier(instruction.input(0)?)),
            op @ (Op::TypeEvent
            | Op::TypeDeviceEvent
            | Op::TypeReserveId
            | Op::TypeQueue
            | Op::TypePipeStorage
            | Op::TypeNamedBarrier) => op.entry()?.name().replace("Type", ""),
            Op::ConstantTrue => "true".to_owned(),
            Op::ConstantFalse => "false".to_owned(),
            Op::Constant => {
                let (ty, mut value) = (instruction.result_type()?, String::new());
                number::write(&mut value, module.number_type(ty)?, instruction.inputs()).then_some(())?;
                format!("{}_{}", name_of(ty.get()), value.replace('-', "n"))
            }
            _ => return None,
        };
        Some((instruction.result()?, name))
    }
}

fn scalar(ty: NumberType) -> String {
    match ty {
        NumberType::Int { width, signed } => {
            let sign = if signed { "" } else { "u" };
            match width {
                8 => format!("{sign}char"),
                16 => format!("{sign}short"),
                32 => format!("{sign}int"),
                64 => format!("{sign}long"),
                _ => format!("{}{width}", if signed { "i" } else { "u" }),
            }
        }
        NumberType::Float { encoding: Some(encoding), .. } => format!("{encoding:?}").to_lowercase(),
        NumberType::Float { width: 16, .. } => "half".to_owned(),
        NumberType::Float { width: 32, .. } => "float".to_owned(),
        NumberType::Float { width: 64, .. } => "double".to_owned(),
        NumberType::Float { width, .. } => format!("fp{width}"),
    }
}
