//! Intrinsics, which are matched by the names that they have once their types are those of the result.

use irtool_ir::{Context, GlobalId, Module, Type};

pub(crate) fn is_intrinsic(module: &Module, id: GlobalId) -> bool {
    let global = &module[id];
    let is_reserved = global.name().is_some_and(|name| name.text(module.context()).starts_with(b"llvm."));
    is_reserved && global.is_function() && global.is_declaration()
}

/// The name of an intrinsic of the type `old` when it has the type `new`.
pub(crate) fn rename(mut name: &[u8], (from, old): (&Context, Type), (to, new): (&Context, Type)) -> Vec<u8> {
    let suffixes = |ctx, ty: Type| {
        let results = ty.children(ctx).first().and_then(|result| result.as_struct(ctx));
        let fields = results.filter(|parts| !parts.is_identified()).map_or(&[][..], |parts| parts.fields());
        Vec::from_iter(ty.children(ctx).iter().chain(fields).map(|ty| format!(".{}", ty.intrinsic_suffix(ctx))))
    };
    let changes = Vec::from_iter(suffixes(from, old).into_iter().zip(suffixes(to, new)).filter(|(a, b)| a != b));
    let mut renamed = Vec::new();
    while let Some((&first, rest)) = name.split_first() {
        let after = |old: &String| name.strip_prefix(old.as_bytes()).filter(|rest| matches!(rest, [] | [b'.', ..]));
        let change =
            changes.iter().filter_map(|(old, new)| Some((after(old)?, new))).min_by_key(|(rest, _)| rest.len());
        renamed.extend(change.map_or(&[first][..], |(_, new)| new.as_bytes()));
        name = change.map_or(rest, |(rest, _)| rest);
    }
    renamed
}
