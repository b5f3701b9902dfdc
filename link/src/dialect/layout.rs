//! The data layout: the syntax that a release lacks, and the parts that its back ends do not have.
//!
//! A back end puts its own layout in the place of a module's. Where the two place the members of a type differently,
//! the module is first made [independent of the layout](super::padding).

use irtool_ir::{DataLayout, Module};

use super::{Dialect, Result, padding};

const X86: &[&str] = &["x86_64", "amd64", "i386", "i486", "i586", "i686"];
const AARCH64: &[&str] = &["aarch64", "arm64"];
const X86_SPACES: &[&str] = &["p270:32:32", "p271:32:32", "p272:64:64"];
const ALIGNED_I128: &str = "i128:128";

/// The parts that a release added to the layout of some architectures.
const ADDED: [(u32, &[&str], &[&str]); 7] = [
    (10, X86, X86_SPACES),
    (18, X86, &[ALIGNED_I128]),
    (19, AARCH64, &["Fn32"]),
    (20, AARCH64, X86_SPACES),
    (20, &["powerpc64", "ppc64", "mips64", "sparc", "wasm"], &[ALIGNED_I128]),
    (21, &["nvptx"], &["p6:32:32"]),
    (22, &["nvptx"], &["i256:256"]),
];

/// How the parts start that a release was the first to read. None of them changes a size.
const SYNTAX: [(u32, &str); 4] = [(9, "F"), (11, "m:a"), (12, "G"), (13, "m:l")];

/// The layout that the module is to state, if that is another.
fn new_layout(module: &Module, to: Dialect) -> Option<DataLayout> {
    let old = module.stated_data_layout()?.as_str();
    let is_for = |names: &[&str]| names.iter().any(|name| module.triple().starts_with(name.as_bytes()));
    let is_known = |part: &&str| {
        // A release reads a part that its back end does not have, so one that sizes nothing may be its own.
        let is_added = |&(since, names, parts): &(u32, &[&str], &[&str])| {
            to.lacks(since) && parts.contains(part) && is_for(names) && (part.starts_with('i') || to.is_downgrade())
        };
        !ADDED.iter().any(is_added) && !SYNTAX.iter().any(|&(since, start)| to.lacks(since) && part.starts_with(start))
    };
    let mut parts = Vec::from_iter(old.split('-').filter(is_known).map(str::to_owned));
    if to.lacks(22) {
        simplify_pointers(&mut parts);
    }
    if is_for(X86) && parts.first().is_some_and(|order| order == "e") {
        upgrade_x86(&mut parts, !module.triple().ends_with(b"iamcu"), to);
    }
    Some(parts.join("-")).filter(|new| new != old)?.parse().ok()
}

/// Before LLVM 22 an address space has no name, and is not integral only if `ni` lists it.
fn simplify_pointers(parts: &mut Vec<String>) {
    let mut non_integral = String::new();
    for part in parts.iter_mut() {
        let Some((head, sizes)) = part.strip_prefix('p').and_then(|rest| rest.split_once(':')) else { continue };
        let space = head.trim_start_matches(['u', 'e']).split('(').next().unwrap_or_default();
        if head.starts_with(['u', 'e']) {
            non_integral += &format!(":{space}");
        }
        *part = format!("p{space}:{sizes}");
    }
    parts.extend((!non_integral.is_empty()).then(|| format!("ni{non_integral}")));
}

/// Adds the newer parts where LLVM does when it reads an older module.
fn upgrade_x86(parts: &mut Vec<String>, aligns_i128: bool, to: Dialect) {
    let is_mangled = parts.get(1).is_some_and(|part| part.starts_with("m:"));
    let at = 2 + usize::from(parts.get(2).is_some_and(|part| part == "p:32:32"));
    if to.has(10)
        && is_mangled
        && parts.get(at).is_some_and(|part| part.starts_with("i64:") || part.starts_with("f64:"))
    {
        parts.splice(at..at, X86_SPACES.iter().map(|&part| part.to_owned()));
    }
    let comes_first = |part: &String| part.starts_with(['m', 'p', 'i']);
    let at = 1 + parts[1..].iter().take_while(|part| comes_first(part)).count();
    let is_usual = !parts[at..].iter().any(comes_first) && !parts.iter().any(|part| part.starts_with("i128:"));
    if to.has(18) && aligns_i128 && is_usual {
        parts.insert(at, ALIGNED_I128.to_owned());
    }
}

/// Whether the new layout changes any type that the module has made.
pub(super) fn moves_members(module: &mut Module, to: Dialect) -> bool {
    new_layout(module, to).is_some_and(|layout| padding::Changes::of(module, &layout).is_some())
}

pub(super) fn convert(module: &mut Module, to: Dialect) -> Result<()> {
    let Some(layout) = new_layout(module, to) else { return Ok(()) };
    if let Some(changes) = padding::Changes::of(module, &layout) {
        changes.apply(module, to)?;
    }
    module.set_data_layout(layout);
    Ok(())
}
