//! `resolve-generic`: no generic pointer is left.
//!
//! | Step | Does |
//! |---|---|
//! | `prepare`, `slots` | turns stack slots into values, and casts in constants into instructions |
//! | `flow`, `infer` | finds the spaces of each generic value, in each version of each function |
//! | `versions` | copies functions, and gives every global its new type |
//! | `rewrite` | retypes the instructions, tags what is not known, and resolves the accesses |

mod attributes;
mod callees;
mod constants;
mod flow;
mod infer;
mod prepare;
mod rewrite;
mod slots;
mod types;
mod versions;

use irtool_ir::{Const, Context, Function, Global, Module, Place};
use irtool_passes::{CallGraph, ModulePass, PassContext, PassError};

use self::callees::Callees;
use self::constants::{Constants, Contents};
use self::types::Types;
use crate::space::{GENERIC, Space, Spaces, has_room_for_tags};

pub(crate) const NAME: &str = "resolve-generic";

/// The least number of instructions that the default budget lets the pass copy.
const LEAST_BUDGET: usize = 10_000;

/// Removes every generic pointer from a module.
///
/// A pointer that can point into only one space becomes a pointer into that space, and functions are copied for the
/// spaces of their arguments. Any other becomes a global pointer with a [tag](Space::tag) in its top three bits, and
/// each access through it branches over the spaces that can reach it. Generic pointers in memory, and those that
/// exported or unknown functions take and return, are tagged.
///
/// With 32-bit pointers there is no room for a tag, and needing one is an error.
#[derive(Clone, Debug, Default)]
pub struct ResolveGeneric {
    budget: Option<usize>,
}

impl ResolveGeneric {
    /// The same pass, copying at most so many instructions to specialize functions. The default is three times as many
    /// as the functions that mention generic pointers have, and at least 10,000.
    #[must_use]
    pub fn with_budget(mut self, instructions: usize) -> Self {
        self.budget = Some(instructions);
        self
    }
}

impl ModulePass for ResolveGeneric {
    fn name(&self) -> &str {
        NAME
    }

    fn run_on_module(&mut self, module: &mut Module, cx: &mut PassContext) -> Result<bool, PassError> {
        let ctx = module.context();
        let mut tables = Tables::default();
        // The structs come first, so that those that replace them are in the same order.
        let structs: Vec<_> = ctx.identified_structs().collect();
        let generic_structs = structs.into_iter().filter(|&ty| tables.types.mentions_generic(ctx, ty)).count();
        let affected = module.functions().filter(|&function| tables.mentions_generic(function));
        let affected: Vec<_> = affected.map(Function::id).collect();
        if affected.is_empty()
            && generic_structs == 0
            && !module.globals().iter().any(|(_, global)| tables.is_in_header(ctx, global))
        {
            return Ok(false);
        }
        // Pointers are followed into integers and out of them, and so bytes become integers first.
        if irtool_legalize::lower_bytes(module)? {
            return self.run_on_module(module, cx).map(|_| true);
        }
        let ctx = module.context();
        if ctx.data_layout().pointer_width(GENERIC) != ctx.data_layout().pointer_width(Space::Global.number()) {
            return Err(PassError::new("generic and global pointers must have the same width", Place::default()));
        }

        prepare::run(module, &affected, &mut tables, cx)?;
        let calls = CallGraph::new(module);
        let callees = Callees::new(module, &calls, &mut tables.types);
        let size: usize = affected.iter().filter_map(|&id| module.function(id)).map(|f| f.insts().count()).sum();
        let budget = self.budget.unwrap_or((3 * size).max(LEAST_BUDGET));
        let versions = infer::run(module, &affected, &calls, &callees, &mut tables, budget);
        let plans = versions::create(module, versions, &callees, &mut tables, cx)?;
        for plan in &plans {
            rewrite::run(module.edit(plan.function), plan, &callees, &mut tables, cx)?;
        }
        let Tables { mut types, mut constants } = tables;
        module.replace_constants(|ctx, old| Some(constants.resolve(ctx, &mut types, old)));
        module.retain_structs(|ty| !types.is_replaced(ty));
        Ok(true)
    }
}

/// The spaces of a pointer that comes from outside the module. Where there are no tags, it can only be global.
fn unknown_spaces(ctx: &Context) -> Spaces {
    if has_room_for_tags(ctx) { Spaces::ANY } else { Space::Global.into() }
}

/// What is known of the module's types and constants, and what they become.
#[derive(Default)]
struct Tables {
    types: Types,
    constants: Constants,
}

impl Tables {
    fn contents(&mut self, ctx: &Context, constant: Const) -> Contents {
        self.constants.contents(ctx, &mut self.types, constant)
    }

    /// Whether a generic pointer is anywhere in a global, but for its body.
    fn is_in_header(&mut self, ctx: &Context, global: &Global) -> bool {
        global.address_space() == GENERIC
            || self.types.mentions_generic(ctx, global.value_type())
            || attributes::retype(ctx, &mut self.types, global.attributes()) != global.attributes()
            || global.constants().any(|constant| !self.contents(ctx, constant).is_empty())
    }

    /// Whether a generic pointer is anywhere in a function.
    fn mentions_generic(&mut self, function: Function<'_>) -> bool {
        let ctx = function.context();
        self.is_in_header(ctx, function.global())
            || function.instructions().any(|inst| {
                let op = inst.op();
                let mut constants = inst.operands().iter().filter_map(|operand| operand.as_const());
                self.types.mentions_generic(ctx, inst.ty())
                    || self.types.resolve_op(ctx, op) != op
                    || constants.any(|constant| !self.contents(ctx, constant).is_empty())
            })
    }
}
