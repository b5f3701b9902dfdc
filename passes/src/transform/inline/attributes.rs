//! Which function attributes must agree for a call to be inlined, and what the caller's become.
//!
//! The rows are LLVM's rules. Where LLVM lets `alwaysinline` override them all, here it overrides only those under
//! which the callee's instructions still mean the same.

use std::str::Split;

use irtool_ir::{AttrKind, AttrSet, Attribute, Context, DenormalKind, FloatKind, Global};

use super::summary::Needs;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Rule {
    /// Both must have the same.
    Same,
    /// The same, unless the call is `alwaysinline`.
    Policy,
    /// The same, unless the call is `alwaysinline` and the callee computes no floats.
    FloatMode,
    /// The same, unless the call is `alwaysinline` and the callee's code suits the caller's processor.
    Target,
    /// The caller must have it if the callee does. With `alwaysinline` it gets it.
    Inherited,
    /// The caller keeps it only if the callee has it too.
    And,
    /// The caller gets it if it has none.
    Or,
    /// The caller gets the lesser number.
    Min,
    /// The caller gets the greater number. Having none means that there is no limit.
    Max,
}

/// Each name, or with `*` the start of names. Stack protectors and denormal modes have rules of their own, below.
#[rustfmt::skip]
const RULES: &[(Rule, &[&str])] = &[
    (Rule::Same, &["aarch64_*"]),
    (Rule::Policy, &[
        "sanitize_*", "safestack", "shadowcallstack", "noprofile", "use-sample-profile", "sign-return-address*",
        "branch-protection-pauth-lr",
    ]),
    (Rule::FloatMode, &[
        "strictfp", "correctly-rounded-divide-sqrt-fp-math", "amdgpu-ieee", "amdgpu-dx10-clamp", "nvptx-f32ftz",
        "VCFloatControl",
    ]),
    (Rule::Target, &["target-cpu", "target-features", "use-soft-float"]),
    (Rule::Inherited, &["null_pointer_is_valid", "null-pointer-is-valid", "no-builtin*"]),
    (Rule::And, &[
        "mustprogress", "less-precise-fpmad", "no-infs-fp-math", "no-nans-fp-math", "no-signed-zeros-fp-math",
        "approx-func-fp-math", "unsafe-fp-math", "no-trapping-math",
    ]),
    (Rule::Or, &[
        "noimplicitfloat", "no-jump-tables", "profile-sample-accurate", "speculative_load_hardening", "probe-stack",
    ]),
    (Rule::Min, &["stack-probe-size"]),
    (Rule::Max, &["min-legal-vector-width"]),
];

/// The stack protectors, the weakest first.
const PROTECTORS: [AttrKind; 3] = [AttrKind::StackProtect, AttrKind::StackProtectStrong, AttrKind::StackProtectReq];

/// These are on unless they say otherwise. Any other that is `"false"` counts as absent.
const ON_BY_DEFAULT: [&str; 2] = ["amdgpu-ieee", "amdgpu-dx10-clamp"];

fn name<'c>(ctx: &'c Context, attribute: &Attribute) -> &'c [u8] {
    match attribute {
        Attribute::Known(kind, _) => kind.name().as_bytes(),
        Attribute::String(key, _) => key.text(ctx),
    }
}

fn text<'c>(ctx: &'c Context, attribute: &Attribute) -> &'c str {
    let Attribute::String(_, value) = attribute else { return "" };
    value.as_str(ctx).unwrap_or_default()
}

/// The attribute of a set that has the name of another.
fn namesake<'c>(ctx: &'c Context, set: AttrSet, of: &Attribute) -> Option<&'c Attribute> {
    let order = |it: &Attribute| (it.kind().map_or(usize::MAX, |kind| kind as usize), name(ctx, it));
    let attributes = set.attributes(ctx);
    attributes.binary_search_by_key(&order(of), order).ok().map(|index| &attributes[index])
}

/// Whether an attribute only spells out what holds without it.
fn is_default(ctx: &Context, attribute: &Attribute) -> bool {
    let is_on = ON_BY_DEFAULT.iter().any(|key| key.as_bytes() == name(ctx, attribute));
    text(ctx, attribute) == if is_on { "true" } else { "false" }
}

/// An attribute with a rule, on which a caller and a callee differ.
struct Difference<'c> {
    rule: Rule,
    key: &'c [u8],
    caller: Option<&'c Attribute>,
    callee: Option<&'c Attribute>,
}

fn differences(ctx: &Context, caller: AttrSet, callee: AttrSet) -> impl Iterator<Item = Difference<'_>> {
    let only_in = move |one: AttrSet, other: AttrSet| {
        one.attributes(ctx).iter().filter(move |&attribute| namesake(ctx, other, attribute) != Some(attribute))
    };
    only_in(caller, callee).chain(only_in(callee, caller)).filter_map(move |attribute| {
        let key = name(ctx, attribute);
        let fits = |pattern: &&str| match pattern.strip_suffix('*') {
            Some(start) => key.starts_with(start.as_bytes()),
            None => key == pattern.as_bytes(),
        };
        let &(rule, _) = RULES.iter().find(|(_, patterns)| patterns.iter().any(fits))?;
        let [caller, callee] =
            [caller, callee].map(|set| namesake(ctx, set, attribute).filter(|it| !is_default(ctx, it)));
        (caller != callee).then_some(Difference { rule, key, caller, callee })
    })
}

fn protector(ctx: &Context, set: AttrSet) -> Option<usize> {
    PROTECTORS.iter().rposition(|&kind| set.has(ctx, kind))
}

/// Whether the callee treats subnormal results and operands as the caller does, or as whoever calls it does.
fn agree_on_denormals(ctx: &Context, headers: [&Global; 2]) -> bool {
    [FloatKind::Float, FloatKind::Double].into_iter().all(|format| {
        let [outer, inner] = headers.map(|header| header.denormal_mode(ctx, format));
        let kinds = [(outer.output(), inner.output()), (outer.input(), inner.input())];
        kinds.into_iter().all(|(outer, inner)| inner == outer || inner == DenormalKind::Dynamic)
    })
}

/// Whether the callee's code is the same code on the caller's processor.
fn suits(ctx: &Context, difference: &Difference<'_>, needs: Needs) -> bool {
    let [outer, inner] = [difference.caller, difference.callee].map(|it| it.map_or("", |it| text(ctx, it)).split(','));
    let only_in = |one: &Split<'_, char>, other: &Split<'_, char>, matters: fn(&str) -> bool| {
        one.clone().any(|feature| matters(feature) && !other.clone().any(|had| had == feature))
    };
    let turns_off = |feature: &str| feature.starts_with('-') || feature == "+soft-float";
    let lacks_features = || only_in(&inner, &outer, |feature| !feature.is_empty() && !feature.starts_with('-'));
    let may_move_floats = || {
        difference.key == b"use-soft-float" || only_in(&inner, &outer, turns_off) || only_in(&outer, &inner, turns_off)
    };
    !(needs.contains(Needs::VECTOR_ABI)
        || (needs.contains(Needs::FEATURES) && lacks_features())
        || (needs.contains(Needs::FLOAT_ABI) && may_move_floats()))
}

/// What in their attributes keeps a callee out of a caller.
pub(super) fn conflict(ctx: &Context, headers: [&Global; 2], needs: Needs, is_forced: bool) -> Option<&'static str> {
    const FLOAT_MODE: &str = "a function with another float mode";
    const POLICY: &str = "a function with other instrumentation or restrictions";
    let [caller, callee] = headers.map(|header| header.attributes().function(ctx));
    if caller == callee {
        return None;
    }
    let may_change_mode = is_forced && !needs.contains(Needs::FLOATS);
    // What a `strictfp` function calls may look at the environment, even if it computes nothing itself.
    let loses_strictness = callee.has(ctx, AttrKind::StrictFp) && !caller.has(ctx, AttrKind::StrictFp);
    if loses_strictness || !(may_change_mode || agree_on_denormals(ctx, headers)) {
        return Some(FLOAT_MODE);
    }
    if !is_forced && protector(ctx, caller).is_none() && protector(ctx, callee).is_some() {
        return Some(POLICY);
    }
    differences(ctx, caller, callee).find_map(|difference| match difference.rule {
        Rule::Same => Some("a function for another state of the processor"),
        Rule::Policy if !is_forced => Some(POLICY),
        Rule::Inherited if !is_forced && difference.callee.is_some() => Some(POLICY),
        Rule::FloatMode if !may_change_mode => Some(FLOAT_MODE),
        Rule::Target if !(is_forced && suits(ctx, &difference, needs)) => Some("a function for another processor"),
        _ => None,
    })
}

/// The attributes of a caller that holds a callee's code.
pub(super) fn merge(ctx: &Context, caller: AttrSet, callee: AttrSet) -> AttrSet {
    if caller == callee {
        return caller;
    }
    let number = |attribute: &&Attribute| text(ctx, attribute).parse::<u64>().ok();
    let mut merged = caller;
    for Difference { rule, key, caller: outer, callee: inner } in differences(ctx, caller, callee) {
        let kept = match rule {
            Rule::Same | Rule::Policy | Rule::FloatMode | Rule::Target => outer,
            Rule::And => inner.and(outer),
            Rule::Or | Rule::Inherited => outer.or(inner),
            Rule::Min => outer.into_iter().chain(inner).min_by_key(number),
            Rule::Max => outer.zip(inner).and_then(|both| <[_; 2]>::from(both).into_iter().max_by_key(number)),
        };
        if kept != outer {
            let others = merged.attributes(ctx).iter().filter(|attribute| name(ctx, attribute) != key);
            merged = ctx.attr_set(others.chain(kept).cloned());
        }
    }
    // A caller with no protector may be one that must not have any.
    if let Some((outer, inner)) = protector(ctx, caller).zip(protector(ctx, callee)).filter(|(a, b)| a < b) {
        merged = merged.filter(ctx, |it| it.kind() != Some(PROTECTORS[outer])).with(ctx, PROTECTORS[inner]);
    }
    merged
}
