//! The builtins of OpenCL C that are instructions of `OpenCL.std`, whose grammar is their table, and dot products.

use irtool_ir::Type;
use irtool_spirv::ext::opencl::Op as Std;
use irtool_spirv::{FPRoundingMode, Op};

use super::convert::{Postfixes, ROUNDINGS, rounding_named};
use super::declaration::Declaration;
use super::family::{Family, name_of, value_of};
use super::operation::Operation;
use super::parameter::{ANY, Parameter, Parameters, SIGNED, UNSIGNED, list};
use crate::mangling::ParamType;

/// The functions of floats whose instruction has another name. The first row of a name is the one that is read:
/// `fmax_common` would do for `max`, but consumers built on the Khronos reader do not know it.
const FLOAT_NAMES: [(&str, Std); 7] = [
    ("clamp", Std::fclamp),
    ("fmax", Std::fmax),
    ("fmin", Std::fmin),
    ("max", Std::fmax),
    ("min", Std::fmin),
    ("max", Std::fmax_common),
    ("min", Std::fmin_common),
];

/// Every instruction of `OpenCL.std`.
pub(super) fn instructions() -> impl Iterator<Item = Std> {
    Std::table().entries().iter().map(|entry| Std(entry.value()))
}

fn is_vector_access(op: Std) -> bool {
    (Std::vloadn.0..=Std::vstorea_halfn_r.0).contains(&op.0)
}

pub(super) fn is_vector_load(op: Std) -> bool {
    matches!(op, Std::vloadn | Std::vload_half | Std::vload_halfn | Std::vloada_halfn)
}

/// The parameters of an instruction of `OpenCL.std`, in either spelling.
pub(super) fn parameters(op: Std) -> Parameters {
    let name = op.entry().map_or("", |entry| entry.name());
    match op {
        Std::fract | Std::modf | Std::sincos | Std::frexp | Std::lgamma_r => list(&[ANY], SIGNED.output()),
        Std::remquo => list(&[ANY, ANY], SIGNED.output()),
        Std::ldexp | Std::pown | Std::rootn => list(&[], SIGNED),
        Std::s_upsample => list(&[SIGNED], UNSIGNED),
        Std::nan => list(&[], UNSIGNED),
        Std::shuffle => list(&[ANY], UNSIGNED),
        Std::shuffle2 => list(&[ANY, ANY], UNSIGNED),
        Std::prefetch => list(&[ANY.input()], UNSIGNED),
        Std::printf => list(&[], ANY.input()),
        _ if is_vector_load(op) => list(&[UNSIGNED, ANY.input()], SIGNED),
        _ if is_vector_access(op) => list(&[ANY, UNSIGNED, ANY.output()], SIGNED),
        _ if name.starts_with("s_") => list(&[], SIGNED),
        _ if name.starts_with("u_") => list(&[], UNSIGNED),
        _ => list(&[], ANY),
    }
}

/// A function whose arguments are the operands of an instruction of `OpenCL.std`. A scalar may stand for a vector.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Math {
    /// Its instruction.
    pub op: Std,
}

impl Family for Math {
    fn recognize(declaration: &Declaration<'_>) -> Option<Self> {
        if declaration.name() == "printf" && declaration.is_pointer(0) {
            return Some(Self { op: Std::printf });
        }
        let name = declaration.opencl_name()?;
        let is_own_name = |name: &&str| !["s_", "u_", "vload", "vstore"].iter().any(|prefix| name.starts_with(prefix));
        let op = Some(name).filter(is_own_name).and_then(Std::from_name).or_else(|| match declaration.is_float(0) {
            true => value_of(&FLOAT_NAMES, name),
            false => Std::from_name(&[if declaration.is_unsigned(0) { "u_" } else { "s_" }, name].concat()),
        })?;
        // A program's own function may share the name, with other parameters.
        let fits = match op {
            Std::prefetch => declaration.is_pointer(0),
            _ if declaration.result() == Type::VOID => false,
            _ => declaration.is_float(0) || declaration.is_int(0) && (op.0 >= Std::s_abs.0 || op == Std::nan),
        };
        let has_bools = declaration.params().iter().any(|ty| ty.scalar(declaration.context()) == Type::I1);
        (fits && !has_bools && op.entry()?.operands().len() == declaration.params().len()).then_some(Self { op })
    }

    fn rows() -> Vec<Self> {
        instructions().filter(|&op| !is_vector_access(op)).map(|op| Self { op }).collect()
    }

    fn name(&self, _: &[ParamType], _: &ParamType) -> Option<String> {
        let name = name_of(&FLOAT_NAMES, self.op).or(self.op.entry().map(|entry| entry.name()))?;
        let name = name.strip_prefix("s_").or(name.strip_prefix("u_")).unwrap_or(name);
        (!is_vector_access(self.op)).then(|| name.to_owned())
    }

    fn operation(&self) -> Operation {
        Operation::Extended(self.op)
    }

    fn parameters(&self, _: usize) -> Parameters {
        parameters(self.op)
    }
}

/// A load or a store of a vector, or of `half`, at an offset from a pointer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct VectorAccess {
    /// Its instruction.
    pub op: Std,
    /// The number in its name.
    pub lanes: Option<u32>,
    /// How a store rounds, if its name says.
    pub rounding: Option<FPRoundingMode>,
}

impl VectorAccess {
    /// Whether it is a load.
    pub fn is_load(self) -> bool {
        is_vector_load(self.op)
    }
}

impl Family for VectorAccess {
    fn recognize(declaration: &Declaration<'_>) -> Option<Self> {
        let name = declaration.opencl_name().filter(|name| name.starts_with("vload") || name.starts_with("vstore"))?;
        let rounding = name.rsplit_once('_').and_then(|(name, last)| Some((name, rounding_named(last)?)));
        let name = rounding.map_or(name, |(name, _)| name);
        let stem = name.trim_end_matches(|c: char| c.is_ascii_digit());
        let lanes = name[stem.len()..].parse::<u32>().ok();
        // One `half` has its natural alignment either way.
        let stem = if lanes.is_none() { stem.replace("a_half", "_half") } else { format!("{stem}n") };
        let op = Std::from_name(&if rounding.is_some() { stem + "_r" } else { stem })?;
        let access = Self { op, lanes, rounding: rounding.map(|(_, mode)| mode) };
        declaration.is_pointer(if access.is_load() { 1 } else { 2 }).then_some(access)
    }

    fn rows() -> Vec<Self> {
        let mut rows = Vec::new();
        for op in instructions().filter(|&op| is_vector_access(op)) {
            let name = op.entry().map_or("", |entry| entry.name());
            let has_lanes = name.trim_end_matches("_r").ends_with('n');
            let lanes: &[_] = if has_lanes { &[2, 3, 4, 8, 16].map(Some) } else { &[None] };
            let roundings: &[_] = if name.ends_with("_r") { &ROUNDINGS.map(|row| Some(row.1)) } else { &[None] };
            rows.extend(
                lanes.iter().flat_map(|&lanes| roundings.iter().map(move |&rounding| Self { op, lanes, rounding })),
            );
        }
        rows
    }

    fn name(&self, _: &[ParamType], _: &ParamType) -> Option<String> {
        let stem = self.op.entry().filter(|_| is_vector_access(self.op))?.name();
        let stem = if self.rounding.is_some() { stem.strip_suffix("_r")? } else { stem };
        let postfixes = Postfixes { saturates: false, rounding: self.rounding };
        Some(match self.lanes {
            Some(lanes) => format!("{}{lanes}{postfixes}", stem.strip_suffix('n')?),
            None => format!("{stem}{postfixes}"),
        })
    }

    fn operation(&self) -> Operation {
        Operation::Extended(self.op)
    }

    fn parameters(&self, _: usize) -> Parameters {
        parameters(self.op)
    }
}

/// A dot product.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Dot {
    /// `dot` of floats. That of two scalars is their product.
    Float,
    /// A function of `cl_khr_integer_dot_product`.
    Integer {
        /// Which of the two vectors are unsigned. Where only one is, the instruction takes it second.
        unsigned: [bool; 2],
        /// Whether a third argument is added, with saturation.
        saturates: bool,
        /// Whether each vector is four bytes in a `uint`.
        is_packed: bool,
    },
}

impl Dot {
    /// Its instruction.
    pub fn op(self) -> Op {
        let Self::Integer { unsigned, saturates, .. } = self else { return Op::Dot };
        let ops = match unsigned {
            [false, false] => [Op::SDot, Op::SDotAccSat],
            [true, true] => [Op::UDot, Op::UDotAccSat],
            _ => [Op::SUDot, Op::SUDotAccSat],
        };
        ops[usize::from(saturates)]
    }
}

impl Family for Dot {
    fn recognize(declaration: &Declaration<'_>) -> Option<Self> {
        let rest = declaration.opencl_name()?.strip_prefix("dot")?;
        if !declaration.is_int(0) {
            return (rest.is_empty() && declaration.is_float(0) && declaration.params().len() == 2)
                .then_some(Self::Float);
        }
        let (saturates, rest) = rest.strip_prefix("_acc_sat").map_or((false, rest), |rest| (true, rest));
        let packed = rest.strip_prefix("_4x8packed_").map(str::as_bytes);
        let unsigned = match packed {
            Some(&[first, second, ..]) => [first == b'u', second == b'u'],
            _ if rest.is_empty() => [declaration.is_unsigned(0), declaration.is_unsigned(1)],
            _ => return None,
        };
        Some(Self::Integer { unsigned, saturates, is_packed: packed.is_some() })
    }

    fn rows() -> Vec<Self> {
        let integer = |bits: u8| {
            let [first, second, saturates, is_packed] = [1, 2, 4, 8].map(|bit| bits & bit != 0);
            Self::Integer { unsigned: [second, first], saturates, is_packed }
        };
        [Self::Float].into_iter().chain((0..16).map(integer)).collect()
    }

    fn name(&self, _: &[ParamType], _: &ParamType) -> Option<String> {
        let &Self::Integer { unsigned, saturates, is_packed } = self else { return Some("dot".into()) };
        let stem = if saturates { "dot_acc_sat" } else { "dot" };
        let [first, second] = unsigned.map(|is_unsigned| if is_unsigned { 'u' } else { 's' });
        let result = if unsigned == [true; 2] { "uint" } else { "int" };
        Some(if is_packed { format!("{stem}_4x8packed_{first}{second}_{result}") } else { stem.into() })
    }

    fn operation(&self) -> Operation {
        Operation::Core(self.op())
    }

    fn parameters(&self, _: usize) -> Parameters {
        let &Self::Integer { unsigned, is_packed, .. } = self else { return list(&[], ANY) };
        list(
            &unsigned.map(|is_unsigned| Parameter::integer(is_unsigned || is_packed)),
            Parameter::integer(unsigned == [true; 2]),
        )
    }
}
