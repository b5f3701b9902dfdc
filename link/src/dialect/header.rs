//! What a module says of itself and of its globals, and how it is printed.

use irtool_ir::{ComdatKind, GlobalKind, LlvmVersion, Module, Sanitizers};

use super::Dialect;

/// The architectures that were renamed or split off: the release, how the new name starts, and the old name. A release
/// reads any triple, so a module that may be its own keeps the one that it has.
const ARCHITECTURES: [(u32, &str, &str); 3] =
    [(14, "spirv32", "spir"), (14, "spirv64", "spir64"), (23, "amdgpu", "amdgcn")];

pub(super) fn convert(module: &mut Module, to: Dialect) {
    let triple = module.triple().to_vec();
    let may_be_own = !to.is_downgrade() && module.source_filename().is_some();
    if let Some((.., old)) = ARCHITECTURES
        .iter()
        .find(|(since, new, _)| to.lacks(*since) && !may_be_own && triple.starts_with(new.as_bytes()))
    {
        let rest = triple.iter().position(|&byte| byte == b'-').unwrap_or(triple.len());
        module.set_triple([old.as_bytes(), &triple[rest..]].concat());
    }
    let separate = if to.has(13) { ComdatKind::NoDeduplicate } else { ComdatKind::NoDuplicates };
    let is_separate =
        |(_, kind): &(_, ComdatKind)| matches!(kind, ComdatKind::NoDeduplicate | ComdatKind::NoDuplicates);
    for (name, _) in Vec::from_iter(module.comdats().filter(is_separate)) {
        module.add_comdat(name, separate);
    }
    for id in Vec::from_iter(module.globals().ids()) {
        // These only guide a sanitizer that has yet to run.
        let kept = module[id].sanitizers() & if to.has(15) { Sanitizers::all() } else { Sanitizers::SANITIZE_MEMTAG };
        if kept != module[id].sanitizers() {
            module[id].set_sanitizers(kept);
        }
        if to.lacks(23) && module[id].preferred_align().is_some() {
            module[id].set_preferred_align(None);
        }
        if to.lacks(22) && module[id].kind() == GlobalKind::IFunc && !module[id].attachments().is_empty() {
            module[id].attachments_mut().clear();
        }
    }
    if to.version < LlvmVersion::V23 {
        module.clear_assembly_targets();
    }
    module.set_producer(Some(to.version));
    module.set_spelling(module.context().spelling().min(to.version));
    if to.lacks(10) { module.omit_argument_numbers() } else { module.print_argument_numbers() }
}
