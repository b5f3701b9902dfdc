//! What is settled before anything is written, and then only read: by one writer for the module and one for each run of
//! functions.

mod pointees;
mod recovered;
mod settings;
mod survey;

use irtool_conventions::mangling::ParamType;
use irtool_ir::views::Call;
use irtool_ir::{GlobalId, IdMap, Type};
use irtool_spirv::BuiltIn;
use rustc_hash::FxHashMap;

pub(crate) use pointees::Pointees;
pub(crate) use recovered::Recovered;
pub(crate) use settings::{Activation, Settings};

/// What is known of the whole module.
pub(crate) struct Plan<'m> {
    pub(crate) settings: Settings<'m>,
    functions: IdMap<GlobalId, Facts>,
    /// Whether any `__spirv_BuiltIn` global is declared.
    pub(crate) has_builtin_variables: bool,
    /// What the one variable of each built-in holds: what the first declaration that reads it says.
    pub(crate) builtin_types: FxHashMap<BuiltIn, Type>,
}

/// What is known of one function, defined or declared.
#[derive(Clone, Default)]
pub(crate) struct Facts {
    /// Whether its calls become something other than calls.
    pub(crate) is_builtin: bool,
    pub(crate) pointees: Pointees,
    /// For a definition that is not local, the pointees that a declaration of it would have.
    pub(crate) declared: Option<Pointees>,
    pub(crate) is_called: bool,
    /// Whether it, or anything that it calls, may rely on a product being rounded before it is added.
    pub(crate) forbids_contraction: bool,
}

/// What the name and the type of a declared function say of it.
#[derive(Default)]
pub(crate) struct Recognized {
    pub(crate) is_builtin: bool,
    /// Whether its calls become a sum or a product that may not be fused.
    pub(crate) is_unfused: bool,
    /// The source types of its parameters.
    pub(crate) params: Vec<ParamType>,
    /// The built-in variable that it reads, and the type that it takes that to have.
    pub(crate) variable: Option<(BuiltIn, Type)>,
}

impl Plan<'_> {
    #[inline]
    pub(crate) fn facts(&self, function: GlobalId) -> &Facts {
        &self.functions[function]
    }
}

/// The function that a call names, through any casts of its address.
#[inline]
pub(crate) fn callee(call: Call<'_>) -> Option<GlobalId> {
    let ctx = call.context();
    let id = call.callee().as_const()?.strip_pointer_casts(ctx).as_global(ctx)?;
    call.function().globals()[id].is_function().then_some(id)
}
