//! `internalize`: makes a whole program's definitions local.

use irtool_conventions::is_kernel;
use irtool_ir::{ComdatKind, DllStorage, GlobalId, GlobalKind, IdMap, Linkage, Module, Symbol, Visibility};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::{ModulePass, PassContext, PassError};

/// The names that a code generator may come to use.
const RUNTIME_NAMES: [&str; 3] = ["__stack_chk_fail", "__stack_chk_guard", "__ssp_canary_word"];

/// Gives every definition internal linkage, so that `globaldce` and the inliner may treat the module as all there is.
///
/// These stay visible: the names to keep, kernels, what `@llvm.used` lists, what is `dllexport` or
/// `externally_initialized`, LLVM's own variables, and all of a comdat that has one of those.
#[derive(Clone, Debug, Default)]
pub struct Internalize {
    kept: Vec<Box<[u8]>>,
}

impl Internalize {
    /// The same pass, which also leaves the globals of these names, given without `@`. It is an error if one is missing.
    #[must_use]
    pub fn keeping(mut self, names: impl IntoIterator<Item = impl AsRef<[u8]>>) -> Self {
        self.kept.extend(names.into_iter().map(|name| name.as_ref().into()));
        self
    }
}

impl ModulePass for Internalize {
    fn name(&self) -> &str {
        "internalize"
    }

    fn run_on_module(&mut self, module: &mut Module, cx: &mut PassContext) -> Result<bool, PassError> {
        let (ctx, mut stays) = (module.context(), IdMap::<GlobalId, bool>::new());
        for name in &self.kept {
            let missing = || format!("there is no `@{:.200}` to keep", irtool_ir::BStr::new(name).to_string());
            stays[module.find_global(name).ok_or_else(|| PassError::new(missing(), Default::default()))?] = true;
        }
        let used = module.find_global("llvm.used").and_then(|list| module[list].initializer());
        let used = used.into_iter().flat_map(|list| list.operands(ctx));
        let runtime = RUNTIME_NAMES.iter().filter_map(|name| module.find_global(name));
        used.filter_map(|item| item.strip_pointer_casts(ctx).as_global(ctx))
            .chain(runtime)
            .for_each(|id| stays[id] = true);

        let (mut sizes, mut visible_comdats) = (FxHashMap::<Symbol, usize>::default(), FxHashSet::default());
        let comdat_of = |id: GlobalId| match module[id].kind() {
            GlobalKind::Alias => module[module.globals().resolve_aliases(ctx, module[id].initializer()?)?].comdat(),
            _ => module[id].comdat(),
        };
        for (id, global) in module.globals().iter() {
            stays[id] |= global.is_declaration()
                || matches!(global.linkage(), Linkage::AvailableExternally | Linkage::Appending)
                || global.dll_storage() == Some(DllStorage::Export)
                || global.is_externally_initialized()
                || global.name().is_some_and(|name| name.text(ctx).starts_with(b"llvm."))
                || is_kernel(ctx, global);
            comdat_of(id).into_iter().for_each(|name| *sizes.entry(name).or_default() += 1);
            visible_comdats.extend(comdat_of(id).filter(|_| stays[id] && !global.linkage().is_local()));
        }
        let is_hidden = |&id: &GlobalId| {
            !stays[id]
                && !module[id].linkage().is_local()
                && comdat_of(id).is_none_or(|name| !visible_comdats.contains(&name))
        };
        let hidden = Vec::from_iter(module.globals().ids().filter(is_hidden));
        let mut gone = FxHashSet::default();
        for &id in &hidden {
            let global =
                module[id].set_linkage(Linkage::Internal).set_visibility(Visibility::Default).set_dll_storage(None);
            // A comdat still holds its members together, but must no longer give way to another module's.
            match global.comdat() {
                Some(name) if sizes[&name] == 1 => _ = (global.set_comdat(None), gone.insert(name)),
                Some(name) if !module.triple().starts_with(b"wasm") => {
                    _ = module.add_comdat(name, ComdatKind::NoDeduplicate)
                }
                _ => {}
            }
        }
        module.retain_comdats(|name| !gone.contains(&name));
        cx.count("globals made internal", hidden.len());
        Ok(!hidden.is_empty())
    }
}
