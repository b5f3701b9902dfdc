//! What has become of each intrinsic over the releases, as tables that are read in both directions.

use irtool_ir::{Context, Editor, Inst, Intrinsic, Type};

use super::{Call, arguments};
use crate::dialect::Dialect;

/// Changes the arguments or the name of a call. `None` if this call cannot be changed.
type Change = fn(&mut Editor<'_>, Inst, &mut Call) -> Option<()>;

/// What is done with the calls of an intrinsic.
#[derive(Clone)]
pub(super) enum Plan {
    /// They call the function of this name, after a change.
    Call(String, Change),
    /// They lose their size, and name their `alloca` itself.
    Lifetime,
    /// They are written out as legalization does it.
    Expand,
    /// They become other intrinsics, or calls of the C library.
    Library,
    /// They are only hints.
    Erase,
    /// They are hints that the function's `!noalias` metadata relies on.
    EraseScope,
    Refuse,
}

/// The release that renamed an intrinsic, its old name and its new one.
const RENAMED: [(u32, &str, &str); 20] = [
    (15, "experimental.vector.extract", "vector.extract"),
    (15, "experimental.vector.insert", "vector.insert"),
    (16, "flt.rounds", "get.rounding"),
    (19, "experimental.vector.reverse", "vector.reverse"),
    (19, "experimental.vector.splice", "vector.splice"),
    (19, "experimental.vector.interleave2", "vector.interleave2"),
    (19, "experimental.vector.deinterleave2", "vector.deinterleave2"),
    (20, "experimental.stepvector", "stepvector"),
    (21, "nvvm.bar.sync", "nvvm.barrier.cta.sync.aligned.all"),
    (21, "nvvm.barrier", "nvvm.barrier.cta.sync.aligned.count"),
    (21, "nvvm.barrier.sync", "nvvm.barrier.cta.sync.all"),
    (21, "nvvm.barrier.sync.cnt", "nvvm.barrier.cta.sync.count"),
    (21, "nvvm.fabs.f", "nvvm.fabs.f32"),
    (21, "nvvm.fabs.ftz.f", "nvvm.fabs.ftz.f32"),
    (21, "nvvm.fabs.d", "nvvm.fabs.f64"),
    (22, "nvvm.ex2.approx.f", "nvvm.ex2.approx.f32"),
    (22, "nvvm.ex2.approx.ftz.f", "nvvm.ex2.approx.ftz.f32"),
    (22, "nvvm.ex2.approx.d", "nvvm.ex2.approx.f64"),
    (22, "nvvm.ex2.approx.f16x2", "nvvm.ex2.approx.v2f16"),
    (22, "experimental.vector.partial.reduce.add", "vector.partial.reduce.add"),
];

/// Places in a signature: 0 is the result, and the parameters count from 1.
type Positions = &'static [usize];

/// The release that made some intrinsics take more types, and the types that their names end in before and after.
#[rustfmt::skip]
const OVERLOADED: &[(u32, &[&str], Positions, Positions)] = &[
    (10, &["addressofreturnaddress", "frameaddress", "sponentry"], &[], &[0]),
    (10, &["prefetch"], &[], &[1]),
    (13, &["powi"], &[0], &[0, 2]),
    (16, &["annotation", "ptr.annotation"], &[0], &[0, 2]),
    (16, &["var.annotation"], &[], &[1, 2]),
    (18, &["stacksave"], &[], &[0]),
    (18, &["stackrestore"], &[], &[1]),
    (19, &["eh.typeid.for", "va_copy", "va_end", "va_start"], &[], &[1]),
    (21, &["thread.pointer"], &[], &[0]),
    (23, &["returnaddress"], &[], &[0]),
    (23, &["clear_cache"], &[], &[1]),
    (23, &["masked.expandload"], &[0], &[0, 1]),
    (23, &["masked.compressstore"], &[1], &[1, 2]),
];

/// The release from which some intrinsics take vectors too.
const VECTORS: [(u32, &[&str]); 3] = [
    (
        9,
        &[
            "sadd.with.overflow",
            "ssub.with.overflow",
            "smul.with.overflow",
            "uadd.with.overflow",
            "usub.with.overflow",
            "umul.with.overflow",
        ],
    ),
    (18, &["lrint", "llrint", "ptrmask"]),
    (20, &["lround", "llround"]),
];

/// The plan for the calls of a function whose name starts with `llvm.`, unless the release has it as it is.
pub(super) fn of(ctx: &Context, name: &str, ty: Type, to: Dialect) -> Option<Plan> {
    let (function, parts) = (ty.as_function(ctx)?, ty.children(ctx));
    let (stem, suffix) = Intrinsic::split_name(name).unwrap_or((name.strip_prefix("llvm.")?, ""));
    let has = |stem: &str| Intrinsic::release_of(ctx, format!("llvm.{stem}").as_bytes(), function) <= to.version;
    let renamed = |stem: &str| Plan::Call(format!("llvm.{stem}{suffix}"), |_, _, _| Some(()));
    if let Some(plan) = of_arguments(ctx, name, stem, parts, to) {
        return Some(plan);
    }
    for (since, old, new) in RENAMED {
        // Only the new name has an expansion.
        if stem == old && (to.has(since) || !has(old)) {
            return Some(renamed(new));
        } else if stem == new && to.lacks(since) && has(old) {
            return Some(renamed(old));
        }
    }
    let takes_vector = parts.get(1).is_some_and(|first| first.is_vector(ctx));
    let is_too_wide = takes_vector && VECTORS.iter().any(|&(since, stems)| to.lacks(since) && stems.contains(&stem));
    // Most back ends could not select these until long after the IR had them.
    let is_unselected =
        matches!(stem, "minimum" | "maximum") && to.lacks(17) && to.is_downgrade() && !parts[0].is_scalable(ctx);
    if (!has(stem) || is_too_wide || is_unselected) && !stem.starts_with("dbg.") {
        return Some(of_missing(ctx, stem, parts));
    }
    let &(since, _, before, after) = OVERLOADED.iter().find(|row| row.1.contains(&stem))?;
    let was_fixed =
        |position: &usize| parts.get(*position).is_some_and(|&ty| ty == Type::I32 || ty.address_space(ctx) == Some(0));
    if to.lacks(since) && !after[before.len()..].iter().all(was_fixed) {
        return Some(if stem == "powi" && !parts.get(2)?.is_vector(ctx) { Plan::Expand } else { Plan::Refuse });
    }
    let overloads = if to.has(since) { after } else { before };
    let types = overloads.iter().map(|&position| Some(format!(".{}", parts.get(position)?.intrinsic_suffix(ctx))));
    let own = format!("llvm.{stem}{}", types.collect::<Option<String>>()?);
    (own != name).then_some(Plan::Call(own, |_, _, _| Some(())))
}

/// The plan for an intrinsic whose arguments are those of another release.
fn of_arguments(ctx: &Context, name: &str, stem: &str, parts: &[Type], to: Dialect) -> Option<Plan> {
    let call = |change: Change| Plan::Call(name.to_owned(), change);
    if let Some(reduction) = stem.strip_prefix("experimental.vector.reduce.") {
        let (is_ordered, operation) =
            (reduction.starts_with("v2."), reduction.trim_start_matches("v2.").split('.').next()?);
        let releases = match operation {
            "fadd" | "fmul" if is_ordered => 9..12,
            "fadd" | "fmul" => 7..9,
            _ => 7..12,
        };
        let name = format!("llvm.vector.reduce.{operation}.{}", parts.last()?.intrinsic_suffix(ctx));
        let change: Change = if is_ordered { |_, _, _| Some(()) } else { arguments::start_reduction };
        return (!releases.contains(&to.version.number())).then_some(Plan::Call(name, change));
    }
    Some(match (stem, parts.len() - 1) {
        ("ctlz" | "cttz", 1) | ("objectsize", 2) => call(arguments::add_false),
        ("objectsize", 3) if to.has(9) => call(arguments::add_false),
        ("objectsize", 4) if to.lacks(9) => call(|_, _, call| call.args.pop().map(drop)),
        ("memcpy" | "memmove" | "memset", 5) => call(arguments::align_transfer),
        ("ptr.annotation" | "var.annotation", 4) if to.has(12) => call(arguments::add_null),
        ("ptr.annotation" | "var.annotation", 5) if to.lacks(12) => call(arguments::remove_null),
        ("lifetime.start" | "lifetime.end", 2) if to.has(22) => Plan::Lifetime,
        ("lifetime.start" | "lifetime.end", 1) if to.lacks(22) => call(arguments::add_size),
        ("masked.load" | "masked.store" | "masked.gather" | "masked.scatter", 4) if to.has(22) => {
            call(arguments::align_by_attribute)
        }
        ("masked.load" | "masked.store" | "masked.gather" | "masked.scatter", 3) if to.lacks(22) => {
            call(arguments::align_by_argument)
        }
        ("vector.splice", 3) if to.has(22) => call(arguments::splice_by_direction),
        ("vector.splice.left" | "vector.splice.right", 3) if to.lacks(22) => call(arguments::splice_by_sign),
        ("nvvm.barrier0", 0) if to.has(21) => call(arguments::name_barrier),
        ("nvvm.barrier.cta.sync.aligned.all", 1) if to.lacks(21) => call(arguments::imply_barrier),
        ("ubsantrap", 1) if to.lacks(12) => Plan::Call("llvm.trap".to_owned(), |_, _, call| call.args.pop().map(drop)),
        _ => return None,
    })
}

fn of_missing(ctx: &Context, stem: &str, parts: &[Type]) -> Plan {
    let has_int_exponent = |exponent: Option<Type>| exponent.is_some_and(|ty| ty.scalar(ctx) == Type::I32);
    match stem {
        "experimental.noalias.scope.decl" => Plan::EraseScope,
        "pseudoprobe" | "fake.use" => Plan::Erase,
        "ldexp" if has_int_exponent(parts.get(2).copied()) => Plan::Library,
        "frexp" if parts[0].member(ctx, 1) == Some(Type::I32) => Plan::Library,
        "acos" | "asin" | "atan" | "atan2" | "cosh" | "sinh" | "tan" | "tanh" => Plan::Library,
        "exp10" | "modf" | "roundeven" | "sincos" => Plan::Library,
        "vscale" => Plan::Refuse,
        _ => Plan::Expand,
    }
}
