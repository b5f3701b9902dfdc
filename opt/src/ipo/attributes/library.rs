//! `inferattrs`: what the C standard says of its library's functions.

use irtool_conventions::Numbering;
use irtool_ir::{AttrKind, AttrSet, Attribute, Context, Global, GlobalId, Module};
use irtool_passes::{ModulePass, PassContext, PassError};
use rustc_hash::FxHashSet;

use super::memory::{ALL, ARGUMENTS, INACCESSIBLE, READS, WRITES};
use super::spelling::{Promises, Spelling};

/// What a function may do to memory, its signature, and its names.
///
/// A signature is the result and then the parameters: `v` is void, `i` an integer, `f` a float and `.` any more.
/// A pointer is `r` if it is only read, `w` if it is only written, `u` if it is both, and `k` if it may be kept or
/// returned; as a result it is `n` if it is new. Those that may touch all memory may also unwind or block.
#[rustfmt::skip]
const FUNCTIONS: &[(u64, &str, &[&str])] = &[
    (ARGUMENTS & READS, "ir", &["strlen"]),
    (ARGUMENTS & READS, "iri", &["strnlen"]),
    (ARGUMENTS & READS, "irr", &["strcmp", "strspn", "strcspn"]),
    (ARGUMENTS & READS, "irri", &["strncmp", "memcmp", "bcmp"]),
    (ARGUMENTS & READS, "kki", &["strchr", "strrchr"]),
    (ARGUMENTS & READS, "kkii", &["memchr"]),
    (ARGUMENTS & READS, "kkr", &["strstr", "strpbrk"]),
    (ARGUMENTS, "kkr", &["strcpy", "strcat"]),
    (ARGUMENTS, "kkri", &["strncpy", "strncat", "memcpy", "memmove"]),
    (ARGUMENTS & WRITES, "kkii", &["memset"]),
    (READS, "ir", &["atoi", "atol", "atoll"]),
    (0, "ii", &["abs", "labs", "llabs"]),
    (0, "ff", &["fabs", "fabsf", "floor", "floorf", "ceil", "ceilf", "trunc", "truncf", "round", "roundf"]),
    (INACCESSIBLE, "ni", &["malloc"]),
    (INACCESSIBLE, "nii", &["calloc", "aligned_alloc"]),
    (INACCESSIBLE | ARGUMENTS, "nui", &["realloc"]),
    (INACCESSIBLE | ARGUMENTS, "vu", &["free"]),
    (ALL, "ir", &["puts"]),
    (ALL, "iru", &["fputs"]),
    (ALL, "ir.", &["printf"]),
    (ALL, "iur.", &["fprintf"]),
    (ALL, "iwr.", &["sprintf"]),
    (ALL, "iwir.", &["snprintf"]),
    (ALL, "iriiu", &["fwrite"]),
    (ALL, "iwiiu", &["fread"]),
];

/// Gives attributes to the declarations of the C library's functions.
#[derive(Clone, Copy, Debug, Default)]
pub struct LibraryAttrs;

fn fits(ctx: &Context, global: &Global, signature: &str) -> bool {
    let Some(ty) = global.value_type().as_function(ctx) else { return false };
    let letters = signature.trim_end_matches('.');
    let is_of = |(letter, ty): (char, irtool_ir::Type)| match letter {
        'v' => ty == irtool_ir::Type::VOID,
        'i' => ty.is_int(ctx),
        'f' => ty.is_float(),
        _ => ty.is_pointer(ctx),
    };
    ty.is_variadic() == (letters != signature)
        && letters.len() == 1 + ty.params().len()
        && letters.chars().zip([ty.result()].iter().chain(ty.params()).copied()).all(is_of)
}

/// Whether some of the module was compiled with no library, or with one of its own.
fn is_freestanding(module: &Module) -> bool {
    let ctx = module.context();
    let sets: FxHashSet<AttrSet> = module.globals().iter().map(|(_, it)| it.attributes().function(ctx)).collect();
    let mut attributes = sets.into_iter().flat_map(|set| set.attributes(ctx));
    attributes.any(|it| matches!(it, Attribute::String(key, _) if key.text(ctx).starts_with(b"no-builtin")))
}

impl ModulePass for LibraryAttrs {
    fn name(&self) -> &str {
        "inferattrs"
    }

    fn run_on_module(&mut self, module: &mut Module, cx: &mut PassContext) -> Result<bool, PassError> {
        let ctx = module.context();
        let rows = FUNCTIONS
            .iter()
            .flat_map(|&(bits, signature, names)| names.iter().map(move |name| (bits, signature, name)));
        let is_library = |id: GlobalId, signature| {
            let global = &module[id];
            let is_marked =
                [AttrKind::NoBuiltin, AttrKind::OptimizeNone].into_iter().any(|it| global.has_attribute(ctx, it));
            global.is_declaration() && fits(ctx, global, signature) && !is_marked
        };
        let found: Vec<_> = rows
            .filter_map(|(bits, signature, name)| {
                Some((module.find_global(name).filter(|&id| is_library(id, signature))?, bits, signature))
            })
            .collect();
        if found.is_empty() || Numbering::of_triple(module.triple()).is_some() || is_freestanding(module) {
            return Ok(false);
        }
        let (spelling, mut count) = (cx.get_for_module::<Spelling>(module), 0);
        for (id, bits, signature) in found {
            let old = module[id].attributes();
            let mut promises = Promises { ctx: module.context(), llvm: spelling.0, list: old };
            if bits != ALL {
                promises.memory(bits);
                promises.function(AttrKind::NoUnwind);
                promises.function(AttrKind::WillReturn);
            }
            for (index, letter) in signature.chars().enumerate() {
                match letter {
                    'n' => promises.result(AttrKind::NoAlias),
                    'r' => promises.parameter(index - 1, READS),
                    'w' => promises.parameter(index - 1, WRITES),
                    'u' => promises.parameter(index - 1, ALL),
                    _ => {}
                }
            }
            let new = promises.list;
            module[id].set_attributes(new);
            count += usize::from(new != old);
        }
        cx.count("functions described", count);
        Ok(count != 0)
    }
}
