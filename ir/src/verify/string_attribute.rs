//! The `"key"="value"` attributes of a function or a call that LLVM checks.

use bstr::ByteSlice;

use super::{Check, Facts};
use crate::{AttrForm, AttrKind, AttrSet, Attribute, DenormalMode, FunctionType, Global};

/// Of each group of AArch64's attributes, here without `aarch64_`, a function can have only one.
#[rustfmt::skip]
const EXCLUSIVE: [&[&str]; 3] = [
    &["pstate_sm_enabled", "pstate_sm_compatible"],
    &["new_za", "in_za", "out_za", "inout_za", "preserves_za", "za_state_agnostic"],
    &["new_zt0", "in_zt0", "out_zt0", "inout_zt0", "preserves_zt0", "za_state_agnostic"],
];

fn number(text: &[u8]) -> Option<usize> {
    str::from_utf8(text).ok().filter(|text| !text.starts_with('+'))?.parse::<u32>().ok().map(|number| number as usize)
}

/// Whether a value suits its key, and since which LLVM it has had to.
fn judge(key: &[u8], value: &[u8]) -> (bool, u8) {
    let is_boolean = matches!(value, b"" | b"true" | b"false");
    match key {
        b"frame-pointer" => (matches!(value, b"all" | b"non-leaf" | b"none" | b"reserved" | b"non-leaf-no-reserve"), 7),
        b"patchable-function-prefix" | b"patchable-function-entry" | b"warn-stack-size" => (number(value).is_some(), 7),
        b"patchable-function-entry-section" | b"alloc-variant-zeroed" => (!value.is_empty(), 7),
        b"less-precise-fpmad" | b"no-infs-fp-math" | b"no-nans-fp-math" | b"no-signed-zeros-fp-math" => (is_boolean, 7),
        b"no-inline-line-tables" | b"no-jump-tables" | b"profile-sample-accurate" | b"use-sample-profile" => {
            (is_boolean, 7)
        }
        b"marked_for_windows_hot_patching" | b"allow_direct_access_in_hot_patch_function" => (is_boolean, 7),
        b"branch-protection-pauth-lr" | b"guarded-control-stack" => (is_boolean, 7),
        b"branch-target-enforcement" => (is_boolean, 18),
        b"sign-return-address" => (matches!(value, b"none" | b"all" | b"non-leaf"), 18),
        b"sign-return-address-key" => (matches!(value, b"a_key" | b"b_key"), 18),
        b"denormal-fp-math" | b"denormal-fp-math-f32" => (DenormalMode::from_text(value).is_some(), 20),
        b"target-features" => {
            (value.is_empty() || value.split_str(",").all(|one| matches!(one, [b'+' | b'-', ..])), 22)
        }
        _ => (true, 7),
    }
}

pub(super) fn check_set(facts: &Facts<'_>, set: AttrSet) -> Check {
    let (ctx, mut chosen) = (facts.ctx, [None; EXCLUSIVE.len()]);
    for attribute in set.attributes(ctx) {
        let Attribute::String(key, value) = attribute else { continue };
        let (key, value) = (key.text(ctx), value.text(ctx));
        let (fits, since) = judge(key, value);
        ensure_since!(facts.release, since, fits, "\"{key}\" cannot be {value:.100?}");
        if key == "sign-return-address-key" {
            let is_signed = set.string(ctx, "sign-return-address").is_some();
            ensure_since!(facts.release, 19, is_signed, "\"{key}\" needs \"sign-return-address\"");
        }
        let Some(state) = key.strip_prefix(b"aarch64_") else { continue };
        for (group, chosen) in EXCLUSIVE.iter().zip(&mut chosen) {
            if let Some(other) = group.iter().any(|one| one.as_bytes() == state).then(|| chosen.replace(key)).flatten()
            {
                fail!("\"{other}\" and \"{key}\" cannot stand together");
            }
        }
    }
    Ok(())
}

pub(super) fn check_against_type(facts: &Facts<'_>, set: AttrSet, ty: &FunctionType) -> Check {
    let (ctx, count) = (facts.ctx, ty.params().len());
    for attribute in set.attributes(ctx) {
        let Attribute::String(key, value) = attribute else { continue };
        let (key, value) = (key.text(ctx), value.text(ctx));
        let (fits, since) = match &**key {
            b"vector-function-abi-variant" => (variant_parameters(value) == Some(count), 18),
            b"modular-format" => {
                let first = value.split_str(",").nth(2).and_then(number).filter(|_| value.split_str(",").count() >= 5);
                (first.is_some_and(|first| (1..=count + usize::from(ty.is_variadic())).contains(&first)), 7)
            }
            b"alloc-variant-zeroed" => {
                let variant = facts.module.find_global(value).map(|id| &facts.module[id]).filter(|g| g.is_function());
                (variant.is_none_or(|variant| is_zeroing_variant(facts, variant, set, ty)), 7)
            }
            _ => continue,
        };
        ensure_since!(facts.release, since, fits, "\"{key}\" cannot be {value:.100?} for this function");
    }
    Ok(())
}

/// The number of parameters in a name such as `_ZGV_LLVM_N4vu_f(g)`: an instruction set, a mask, a length, and then
/// a letter for each parameter, some with a step or an alignment.
fn variant_parameters(name: &[u8]) -> Option<usize> {
    let rest = name.strip_prefix(b"_ZGV")?;
    let [b'M' | b'N', b'x' | b'1'..=b'9', rest @ ..] = rest.strip_prefix(b"_LLVM_").or(rest.get(1..))? else {
        return None;
    };
    let (parameters, scalar) = rest.split_once_str("_")?;
    let is_known = parameters.iter().all(|byte| byte.is_ascii_digit() || b"vulRLUsna".contains(byte));
    (is_known && !scalar.is_empty()).then(|| parameters.iter().filter(|byte| b"vulRLU".contains(byte)).count())
}

fn is_zeroing_variant(facts: &Facts<'_>, variant: &Global, set: AttrSet, ty: &FunctionType) -> bool {
    let (ctx, own) = (facts.ctx, variant.attributes().function(facts.ctx));
    let zeroes =
        own.int(ctx, AttrKind::AllocKind).zip(AttrForm::AllocKind.bits(b"zeroed")).is_some_and(|(a, b)| a & b != 0);
    let is_related =
        set.string(ctx, "alloc-family").is_none_or(|family| own.string(ctx, "alloc-family") == Some(family));
    zeroes && is_related && variant.value_type().as_function(ctx) == Some(ty)
}
