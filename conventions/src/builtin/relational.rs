//! OpenCL C's relational functions.

use irtool_spirv::Op;

use super::declaration::Declaration;
use super::family::{Family, name_of, value_of};
use super::operation::Operation;
use super::parameter::{Parameters, SIGNED, list};
use crate::mangling::ParamType;

const FUNCTIONS: [(&str, Op); 16] = [
    ("any", Op::Any),
    ("all", Op::All),
    ("isequal", Op::FOrdEqual),
    ("isnotequal", Op::FUnordNotEqual),
    ("isgreater", Op::FOrdGreaterThan),
    ("isgreaterequal", Op::FOrdGreaterThanEqual),
    ("isless", Op::FOrdLessThan),
    ("islessequal", Op::FOrdLessThanEqual),
    ("islessgreater", Op::FOrdNotEqual),
    ("isordered", Op::Ordered),
    ("isunordered", Op::Unordered),
    ("isfinite", Op::IsFinite),
    ("isinf", Op::IsInf),
    ("isnan", Op::IsNan),
    ("isnormal", Op::IsNormal),
    ("signbit", Op::SignBitSet),
];

/// A test of floats, whose truth is 1 in a scalar and all ones in a vector, or a test of the signs of all lanes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Relational {
    /// Its instruction, which gives `bool`.
    pub op: Op,
}

impl Relational {
    /// Whether it is `any` or `all`.
    pub fn is_reduction(self) -> bool {
        matches!(self.op, Op::Any | Op::All)
    }
}

impl Family for Relational {
    fn recognize(declaration: &Declaration<'_>) -> Option<Self> {
        let (ctx, test) = (declaration.context(), Self { op: value_of(&FUNCTIONS, declaration.opencl_name()?)? });
        let fits = match test.is_reduction() {
            true => declaration.is_int(0),
            false => declaration.is_float(0) && test.op.entry()?.inputs().len() == declaration.params().len(),
        };
        (fits && declaration.result().scalar(ctx).is_int(ctx)).then_some(test)
    }

    fn rows() -> Vec<Self> {
        FUNCTIONS.map(|(_, op)| Self { op }).to_vec()
    }

    fn name(&self, _: &[ParamType], _: &ParamType) -> Option<String> {
        name_of(&FUNCTIONS, self.op).map(String::from)
    }

    fn operation(&self) -> Operation {
        Operation::Core(self.op)
    }

    fn parameters(&self, _: usize) -> Parameters {
        list(&[], SIGNED)
    }
}
