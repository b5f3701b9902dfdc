//! Matching each unit's identified structs with those of the units before it.
//!
//! Two structs are one if they have the same structure, and either stand at the same place in the types of one symbol
//! or have the same name but for a suffix such as `.12`. An opaque struct matches any of its name, and gets its
//! fields. Since typed pointers make cycles, a match is assumed, checked to its end, and undone if it fails.

use std::hash::{BuildHasher, Hash, Hasher};

use irtool_ir::{Context, IdMap, MapRules, Mapper, Rule, StructType, Symbol, Type, TypeKind};
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

/// How many structs of one name and shape a new one is tried against.
const MAX_CANDIDATES: usize = 4;
/// Failed matches may take this many steps for each type of a unit, and `FREE_STEPS` each, which keeps the whole
/// linear. A match that is given up only leaves two structs where one would do.
const STEPS_FOR_A_TYPE: usize = 64;
const FREE_STEPS: usize = 256;

/// What each identified struct of a unit has become.
pub(crate) type Images = IdMap<Type, Option<Type>>;

/// The structs of the result.
#[derive(Default)]
pub(crate) struct Structs {
    by_name: FxHashMap<Symbol, Type>,
    /// By the hash of the stem of the name and of the shape.
    by_shape: FxHashMap<u64, Vec<Type>>,
    last_suffix: u32,
}

fn identified(ctx: &Context, ty: Type) -> Option<&StructType> {
    ty.as_struct(ctx).filter(|parts| parts.is_identified())
}

/// A struct's name without the number that LLVM adds to one that is taken.
fn stem<'c>(ctx: &'c Context, parts: &StructType) -> &'c [u8] {
    let name: &[u8] = parts.name().unwrap_or(Symbol::EMPTY).text(ctx);
    let digits = name.iter().rev().take_while(|byte| byte.is_ascii_digit()).count();
    name[..name.len() - digits].strip_suffix(b".").filter(|stem| digits > 0 && !stem.is_empty()).unwrap_or(name)
}

fn shape(ctx: &Context, parts: &StructType) -> u64 {
    let mut hasher = FxBuildHasher.build_hasher();
    stem(ctx, parts).hash(&mut hasher);
    for field in parts.fields() {
        match (identified(ctx, *field), field.kind(ctx)) {
            (Some(inner), _) => stem(ctx, inner).hash(&mut hasher),
            (_, kind) => {
                (std::mem::discriminant(kind), field.int_width(ctx), field.member_count(ctx)).hash(&mut hasher)
            }
        }
    }
    hasher.finish()
}

impl Structs {
    /// Gives each struct of `from` one in `to`. `pairs` are the types that a symbol has in both.
    pub(crate) fn add(&mut self, from: &Context, to: &Context, pairs: &[(Type, Type)]) -> Images {
        let all = Vec::from_iter(from.identified_structs().filter_map(|ty| Some((ty, ty.as_struct(from)?))));
        if all.is_empty() {
            return Images::new();
        }
        let budget = STEPS_FOR_A_TYPE * from.all_types().count();
        let mut matcher = Matcher { from, to, matched: FxHashMap::default(), completed: FxHashMap::default(), budget };
        pairs.iter().for_each(|&(old, new)| _ = matcher.try_match(old, new));
        for &(old, parts) in &all {
            let names = [parts.name().map(|name| &**name.text(from)), Some(stem(from, parts))];
            let named = names.into_iter().filter_map(|name| self.by_name.get(&to.find_symbol(name?)?));
            let shaped = self.by_shape.get(&shape(from, parts)).into_iter().flatten().rev().take(MAX_CANDIDATES);
            _ = named.chain(shaped).any(|&new| matcher.try_match(old, new));
        }

        let (mut images, mut unfilled) = (Images::new(), Vec::new());
        // A unit's own names come before any that are made up.
        let own = FxHashSet::from_iter(all.iter().filter_map(|(_, parts)| Some(&**parts.name()?.text(from))));
        for &(old, parts) in &all {
            let matched = matcher.matched.get(&old).copied();
            let new = matched.unwrap_or_else(|| self.create(to, parts.name().map(|name| &**name.text(from)), &own));
            images[old] = Some(new);
            if !parts.is_opaque() && (matched.is_none() || matcher.completed.get(&new) == Some(&old)) {
                unfilled.push((new, parts));
            }
        }
        let mut mapper = Mapper::between(from, to, Known(&images));
        for (new, parts) in unfilled {
            let fields = Vec::from_iter(parts.fields().iter().map(|&field| mapper.ty(field)));
            let filled = to.set_struct_body(new, &fields, parts.is_packed());
            debug_assert!(filled.is_ok(), "only an opaque struct is completed");
            self.by_shape.entry(shape(from, parts)).or_default().push(new);
        }
        images
    }

    fn create(&mut self, to: &Context, name: Option<&[u8]>, reserved: &FxHashSet<&[u8]>) -> Type {
        let Some(name) = name else { return to.new_struct(None) };
        let mut symbol = to.symbol(name);
        while self.by_name.contains_key(&symbol) || symbol.text(to) != name && reserved.contains(&**symbol.text(to)) {
            symbol = to.symbol([name, format!(".{}", self.last_suffix).as_bytes()].concat());
            self.last_suffix += 1;
        }
        *self.by_name.entry(symbol).or_insert(to.new_struct(Some(symbol)))
    }
}

struct Known<'a>(&'a Images);

impl MapRules for Known<'_> {
    fn ty(&mut self, old: Type) -> Rule<Type, TypeKind> {
        self.0[old].map_or(Rule::Rebuild, Rule::Use)
    }
}

struct Matcher<'c> {
    from: &'c Context,
    to: &'c Context,
    matched: FxHashMap<Type, Type>,
    /// The struct of the unit whose fields an opaque one of the result is to get.
    completed: FxHashMap<Type, Type>,
    budget: usize,
}

impl Matcher<'_> {
    fn try_match(&mut self, old: Type, new: Type) -> bool {
        let (mut work, mut assumed, mut steps) = (vec![(old, new)], Vec::new(), 0);
        while let Some((old, new)) = work.pop() {
            steps += 1;
            let holds = match self.matched.get(&old) {
                Some(&known) => known == new,
                None => {
                    assumed.push((old, new));
                    self.matched.insert(old, new);
                    self.compare(old, new, &mut work)
                }
            };
            if !holds || steps > self.budget + FREE_STEPS {
                self.budget = self.budget.saturating_sub(steps);
                for (old, new) in assumed {
                    self.matched.remove(&old);
                    if self.completed.get(&new) == Some(&old) {
                        self.completed.remove(&new);
                    }
                }
                return false;
            }
        }
        true
    }

    /// Whether two types are alike but for their parts, which are added to `work`.
    fn compare(&mut self, old: Type, new: Type, work: &mut Vec<(Type, Type)>) -> bool {
        use TypeKind::*;
        let (from, to) = (self.from, self.to);
        let is_alike = match (old.kind(from), new.kind(to)) {
            (Struct(a), Struct(b)) if a.is_identified() != b.is_identified() => false,
            (Struct(a), Struct(b)) if a.is_opaque() || b.is_opaque() => {
                // Opaque structs are told apart by their names alone, as OpenCL's images are.
                let is_namesake = a.name().is_some() && stem(from, a) == stem(to, b);
                let is_same = !(a.is_opaque() && b.is_opaque())
                    || a.name().map(|name| name.text(from)) == b.name().map(|name| name.text(to));
                return is_namesake && is_same && (a.is_opaque() || *self.completed.entry(new).or_insert(old) == old);
            }
            (Struct(a), Struct(b)) => a.is_packed() == b.is_packed(),
            (Pointer { space: a, .. }, Pointer { space: b, pointee: None }) => return a == b,
            (Pointer { space: a, .. }, Pointer { space: b, .. }) => a == b,
            (Vector { .. }, Vector { .. }) => old.vector_shape(from) == new.vector_shape(to),
            (Array { len: a, .. }, Array { len: b, .. }) => a == b,
            (Function(a), Function(b)) => a.is_variadic() == b.is_variadic(),
            (Target(a), Target(b)) => a.name().text(from) == b.name().text(to) && a.ints() == b.ints(),
            (a, b) => a == b,
        };
        let (parts, others) = (old.children(from), new.children(to));
        work.extend(parts.iter().copied().zip(others.iter().copied()));
        is_alike && parts.len() == others.len()
    }
}
