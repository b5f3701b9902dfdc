//! Built-in variables, reached through OpenCL C's work-item functions, `__spirv_BuiltIn` calls and globals.

use irtool_ir::{Context, Global, Type};
use irtool_spirv::BuiltIn;

use super::declaration::Declaration;
use super::family::{Family, Spelling, name_of, value_of};
use super::operation::Operation;
use super::parameter::{Parameter, Parameters, list};
use crate::mangling::ParamType;

const PREFIX: &str = "__spirv_BuiltIn";

const FUNCTIONS: [(&str, BuiltIn); 22] = [
    ("get_work_dim", BuiltIn::WorkDim),
    ("get_global_size", BuiltIn::GlobalSize),
    ("get_global_id", BuiltIn::GlobalInvocationId),
    ("get_global_offset", BuiltIn::GlobalOffset),
    ("get_local_size", BuiltIn::WorkgroupSize),
    ("get_enqueued_local_size", BuiltIn::EnqueuedWorkgroupSize),
    ("get_local_id", BuiltIn::LocalInvocationId),
    ("get_num_groups", BuiltIn::NumWorkgroups),
    ("get_group_id", BuiltIn::WorkgroupId),
    ("get_global_linear_id", BuiltIn::GlobalLinearId),
    ("get_local_linear_id", BuiltIn::LocalInvocationIndex),
    ("get_sub_group_size", BuiltIn::SubgroupSize),
    ("get_max_sub_group_size", BuiltIn::SubgroupMaxSize),
    ("get_num_sub_groups", BuiltIn::NumSubgroups),
    ("get_enqueued_num_sub_groups", BuiltIn::NumEnqueuedSubgroups),
    ("get_sub_group_id", BuiltIn::SubgroupId),
    ("get_sub_group_local_id", BuiltIn::SubgroupLocalInvocationId),
    ("get_sub_group_eq_mask", BuiltIn::SubgroupEqMask),
    ("get_sub_group_ge_mask", BuiltIn::SubgroupGeMask),
    ("get_sub_group_gt_mask", BuiltIn::SubgroupGtMask),
    ("get_sub_group_le_mask", BuiltIn::SubgroupLeMask),
    ("get_sub_group_lt_mask", BuiltIn::SubgroupLtMask),
];

/// The variables that are 1 in a dimension that does not exist. The others are 0 there.
const COUNTS: [BuiltIn; 4] =
    [BuiltIn::GlobalSize, BuiltIn::WorkgroupSize, BuiltIn::EnqueuedWorkgroupSize, BuiltIn::NumWorkgroups];

/// A function that gives a built-in variable, or with an argument one dimension of it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct WorkItem {
    /// The variable.
    pub variable: BuiltIn,
    /// Whose name it has.
    pub spelling: Spelling,
}

impl WorkItem {
    /// The function with this name, which is without its mangling.
    pub fn named(name: &str) -> Option<Self> {
        Some(match name.strip_prefix(PREFIX) {
            Some(name) => Self { variable: BuiltIn::from_name(name)?, spelling: Spelling::Spirv },
            None => Self { variable: value_of(&FUNCTIONS, name)?, spelling: Spelling::OpenCl },
        })
    }

    /// The built-in variable that a global such as `@__spirv_BuiltInGlobalSize` is.
    pub fn variable_of(ctx: &Context, global: &Global) -> Option<BuiltIn> {
        let name = global.name().filter(|_| !global.is_function())?.text(ctx).strip_prefix(PREFIX.as_bytes())?;
        BuiltIn::from_name(std::str::from_utf8(name).ok()?.split('.').next()?)
    }

    /// The name of the global that a built-in variable is.
    pub fn variable_name(variable: BuiltIn) -> String {
        format!("{PREFIX}{variable:?}")
    }

    /// What it gives for a dimension that does not exist.
    pub fn beyond_dimensions(self) -> u64 {
        COUNTS.contains(&self.variable).into()
    }
}

impl Family for WorkItem {
    fn recognize(declaration: &Declaration<'_>) -> Option<Self> {
        let fits = match declaration.params() {
            [] => declaration.result() != Type::VOID,
            [_] => declaration.result().is_int(declaration.context()) && declaration.is_int(0),
            _ => false,
        };
        let function = Self::named(Some(declaration.name()).filter(|_| fits)?)?;
        (function.spelling == Spelling::Spirv || declaration.opencl_name().is_some()).then_some(function)
    }

    fn rows() -> Vec<Self> {
        let opencl = FUNCTIONS.iter().map(|row| Self { variable: row.1, spelling: Spelling::OpenCl });
        let all = BuiltIn::table().entries().iter().map(|entry| BuiltIn(entry.value()));
        opencl.chain(all.map(|variable| Self { variable, spelling: Spelling::Spirv })).collect()
    }

    fn name(&self, _: &[ParamType], _: &ParamType) -> Option<String> {
        match self.spelling {
            Spelling::OpenCl => name_of(&FUNCTIONS, self.variable).map(String::from),
            Spelling::Spirv => self.variable.entry().map(|_| Self::variable_name(self.variable)),
        }
    }

    fn operation(&self) -> Operation {
        Operation::Variable(self.variable)
    }

    fn parameters(&self, _: usize) -> Parameters {
        list(&[], Parameter::integer(self.spelling == Spelling::OpenCl))
    }

    fn spelling(&self) -> Spelling {
        self.spelling
    }
}
