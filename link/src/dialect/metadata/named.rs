//! Module flags, and the annotations that tell older back ends for NVPTX about kernels.

use irtool_ir::{CallingConv, Context, Global, Metadata, Module, Type};
use rustc_hash::FxHashSet;

use crate::dialect::Dialect;

/// How linking merges a flag.
const ERROR: u64 = 1;
const MAX: u64 = 7;
const MIN: u64 = 8;

/// The flags that a release began to merge by their minimum, by how their names start, and how they were merged before.
const MERGED_BY_MIN: [(u32, &str, u64); 3] =
    [(15, "branch-target-enforcement", ERROR), (15, "sign-return-address", ERROR), (16, "PIC Level", MAX)];

/// The attributes that were annotations up to LLVM 20, and whether each has a value for `x`, `y` and `z`.
const LAUNCH_BOUNDS: [(&str, &str, bool); 6] = [
    ("nvvm.maxntid", "maxntid", true),
    ("nvvm.reqntid", "reqntid", true),
    ("nvvm.cluster_dim", "cluster_dim_", true),
    ("nvvm.minctasm", "minctasm", false),
    ("nvvm.maxnreg", "maxnreg", false),
    ("nvvm.maxclusterrank", "maxclusterrank", false),
];

pub(super) fn convert(module: &mut Module, to: Dialect) {
    for (index, flag) in module.named_metadata("llvm.module.flags").to_vec().into_iter().enumerate() {
        let ctx = module.context();
        let &[behaviour, key, value] = flag.operands(ctx) else { continue };
        let (Some(old), Some(name)) = (behaviour.as_u64(ctx), key.as_string()) else { continue };
        let row = MERGED_BY_MIN.iter().find(|(_, start, _)| name.text(ctx).starts_with(start.as_bytes()));
        let new = match (old, row) {
            (ERROR | MAX, Some(&(since, ..))) if to.has(since) => MIN,
            (MIN, Some(&(since, _, before))) if to.lacks(since) && (to.lacks(15) || to.is_downgrade()) => before,
            (MIN, None) if to.lacks(15) => ERROR,
            _ => continue,
        };
        let new = ctx.md_tuple(&[ctx.const_int(Type::I32, new.into()).into(), key, value]);
        module.named_metadata_mut("llvm.module.flags")[index] = new;
    }
    if to.lacks(21) && module.triple().starts_with(b"nvptx") {
        annotate_kernels(module, to);
    }
}

fn annotate_kernels(module: &mut Module, to: Dialect) {
    let ctx = module.context();
    let mut written = FxHashSet::default();
    for node in module.named_metadata("nvvm.annotations") {
        written.extend(node.operands(ctx).iter().map(|&key| (node.operand(ctx, 0), key)));
    }
    let mut nodes = Vec::new();
    for function in module.functions() {
        let subject = Metadata::from(function.global().address());
        for (key, value) in annotations(ctx, function.global(), to) {
            let (key, value) = (ctx.symbol(key).into(), ctx.const_int(Type::I32, value.into()).into());
            nodes.extend((!written.contains(&(subject, key))).then(|| ctx.md_tuple(&[subject, key, value])));
        }
    }
    if !nodes.is_empty() {
        module.named_metadata_mut("nvvm.annotations").extend(nodes);
    }
}

fn annotations(ctx: &Context, function: &Global, to: Dialect) -> Vec<(String, u32)> {
    let is_kernel = function.calling_conv() == CallingConv::PTX_KERNEL && to.lacks(20) && to.is_downgrade();
    let mut found = Vec::from_iter(is_kernel.then(|| ("kernel".to_owned(), 1)));
    for (attribute, key, has_axes) in LAUNCH_BOUNDS {
        let Some(text) = function.attributes().function(ctx).string(ctx, attribute).and_then(|it| it.as_str(ctx))
        else {
            continue;
        };
        let axes: &[&str] = if has_axes { &["x", "y", "z"] } else { &[""] };
        found.extend(
            axes.iter()
                .zip(text.split(','))
                .filter_map(|(axis, value)| Some((format!("{key}{axis}"), value.trim().parse().ok()?))),
        );
    }
    found
}
