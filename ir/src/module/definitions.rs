//! What the definition of a global says about the program that runs, once it is linked and loaded.

use crate::{Const, Context, GlobalId, GlobalKind, Globals, Linkage, Visibility};

/// How many aliases of aliases are followed.
const MAX_ALIASES: usize = 16;

/// Which definitions can be relied on.
impl Globals {
    /// Whether linking or loading may put a definition that behaves differently in a global's place: by its linkage,
    /// or because the module has the flag `SemanticInterposition` and the global is not `dso_local`.
    ///
    /// The ODR linkages are not interposable, since whatever replaces them is equivalent.
    pub fn is_interposable(&self, ctx: &Context, id: GlobalId) -> bool {
        let global = &self[id];
        let is_local =
            global.is_dso_local() || global.linkage().is_local() || global.visibility() != Visibility::Default;
        let is_allowed = || self.module_flag(ctx, "SemanticInterposition")?.as_u64(ctx);
        global.linkage().is_interposable() || (!is_local && is_allowed().is_some_and(|flag| flag != 0))
    }

    /// Whether this very definition is the one that runs, so that what its body happens not to do can be relied on.
    /// Another module's copy of an ODR function is equivalent, but may have been optimized less.
    pub fn has_exact_definition(&self, ctx: &Context, id: GlobalId) -> bool {
        let is_one_of_many =
            matches!(self[id].linkage(), Linkage::LinkOnceOdr | Linkage::WeakOdr | Linkage::AvailableExternally);
        !self[id].is_declaration() && !is_one_of_many && !self.is_interposable(ctx, id)
    }

    /// What a variable is sure to hold when the program starts.
    pub fn definitive_initializer(&self, ctx: &Context, id: GlobalId) -> Option<Const> {
        let global = &self[id];
        global.initializer().filter(|_| {
            global.kind() == GlobalKind::Variable
                && global.linkage() != Linkage::Appending
                && !global.is_externally_initialized()
                && !self.is_interposable(ctx, id)
        })
    }

    /// What a variable is sure to hold at all times.
    pub fn constant_value(&self, ctx: &Context, id: GlobalId) -> Option<Const> {
        self[id].is_constant().then(|| self.definitive_initializer(ctx, id))?
    }

    /// The global that an address is sure to be, through casts and up to 16 aliases. An alias that is
    /// [interposable](Self::is_interposable), or that points inside its target, is itself the answer.
    pub fn resolve_aliases(&self, ctx: &Context, address: Const) -> Option<GlobalId> {
        let named = |address: Const| address.strip_pointer_casts(ctx).as_global(ctx);
        let target = |&id: &GlobalId| {
            let is_fixed = self[id].kind() == GlobalKind::Alias && !self.is_interposable(ctx, id);
            named(self[id].initializer().filter(|_| is_fixed)?)
        };
        std::iter::successors(named(address), target).take(1 + MAX_ALIASES).last()
    }
}
