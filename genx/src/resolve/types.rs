//! Types with global pointers, which have room for a tag, in the place of generic ones.

use irtool_ir::{CallSig, Context, IdMap, Op, Type, TypeKind};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::attributes;
use crate::space::{GENERIC, Space, Spaces, is_generic};

#[derive(Clone, Copy, Default)]
struct Entry {
    is_known: bool,
    /// Whether a value of the type has a generic pointer in it.
    holds: bool,
    /// Whether there is one anywhere, behind a typed pointer or in a signature too.
    mentions: bool,
    resolved: Option<Type>,
}

/// What each type becomes. A type is looked at once.
#[derive(Default)]
pub(super) struct Types {
    entries: IdMap<Type, Entry>,
    signatures: FxHashMap<CallSig, CallSig>,
}

impl Types {
    pub(super) fn holds_generic(&mut self, ctx: &Context, ty: Type) -> bool {
        self.entry(ctx, ty).holds
    }

    pub(super) fn mentions_generic(&mut self, ctx: &Context, ty: Type) -> bool {
        self.entry(ctx, ty).mentions
    }

    /// Whether another type has taken the place of this one.
    pub(super) fn is_replaced(&self, ty: Type) -> bool {
        self.entries[ty].mentions
    }

    /// The type with every generic pointer tagged.
    pub(super) fn resolve(&mut self, ctx: &Context, ty: Type) -> Type {
        self.entry(ctx, ty).resolved.unwrap_or(ty)
    }

    /// The type of a value that points into `spaces`. Only a pointer or a vector can do without a tag.
    pub(super) fn resolve_for(&mut self, ctx: &Context, ty: Type, spaces: Spaces) -> Type {
        let resolved = self.resolve(ctx, ty);
        match spaces.sole() {
            Some(space) if is_generic(ctx, ty) => resolved.in_address_space(ctx, space.number()),
            _ => resolved,
        }
    }

    /// The operation with the types that it spells out resolved.
    pub(super) fn resolve_op(&mut self, ctx: &Context, op: Op) -> Op {
        match op {
            Op::Alloca { allocated, align } => Op::Alloca { allocated: self.resolve(ctx, allocated), align },
            Op::Gep { source } => Op::Gep { source: self.resolve(ctx, source) },
            Op::Call(sig) => Op::Call(self.resolve_signature(ctx, sig)),
            Op::Invoke(sig) => Op::Invoke(self.resolve_signature(ctx, sig)),
            Op::CallBr(sig) => Op::CallBr(self.resolve_signature(ctx, sig)),
            _ => op,
        }
    }

    fn resolve_signature(&mut self, ctx: &Context, sig: CallSig) -> CallSig {
        if let Some(&resolved) = self.signatures.get(&sig) {
            return resolved;
        }
        let mut info = sig.info(ctx).clone();
        info.set_function_type(self.resolve(ctx, info.function_type()));
        info.set_attributes(attributes::retype(ctx, self, info.attributes()));
        *self.signatures.entry(sig).or_insert(CallSig::new(ctx, info))
    }

    #[inline]
    fn entry(&mut self, ctx: &Context, ty: Type) -> Entry {
        if !self.entries[ty].is_known {
            self.learn(ctx, ty);
        }
        self.entries[ty]
    }

    /// Takes all the new types in `root` at once, since with typed pointers they may form cycles.
    fn learn(&mut self, ctx: &Context, root: Type) {
        let mut found = vec![root];
        let mut parents = FxHashMap::<Type, SmallVec<[Type; 2]>>::default();
        self.entries[root].is_known = true;
        let mut next = 0;
        while let Some(&ty) = found.get(next) {
            for &child in ty.children(ctx) {
                parents.entry(child).or_default().push(ty);
                if !std::mem::replace(&mut self.entries[child].is_known, true) {
                    found.push(child);
                }
            }
            next += 1;
        }

        let mut changed = found.clone();
        while let Some(ty) = changed.pop() {
            let (mut holds, mut mentions) = (ty.address_space(ctx) == Some(GENERIC), false);
            for child in ty.children(ctx).iter().map(|&child| self.entries[child]) {
                holds |= child.holds && (ty.is_aggregate(ctx) || ty.is_vector(ctx));
                mentions |= child.mentions;
            }
            let entry = &mut self.entries[ty];
            if (entry.holds, entry.mentions) != (holds, holds | mentions) {
                (entry.holds, entry.mentions) = (holds, holds | mentions);
                let entry = *entry;
                let learns =
                    |parent: &&Type| entry.holds && !self.entries[**parent].holds || !self.entries[**parent].mentions;
                changed.extend(parents.get(&ty).into_iter().flatten().filter(learns));
            }
        }
        found.retain(|&ty| self.entries[ty].mentions);
        self.rebuild(ctx, found);
    }

    fn rebuild(&mut self, ctx: &Context, types: Vec<Type>) {
        let (structs, mut others): (Vec<Type>, Vec<Type>) =
            types.into_iter().partition(|ty| ty.as_struct(ctx).is_some_and(|ty| ty.is_identified()));
        for &ty in &structs {
            self.entries[ty].resolved = Some(ctx.new_struct(ty.as_struct(ctx).and_then(|ty| ty.name())));
        }
        // Any type but an identified struct is made after its children.
        others.sort_unstable();
        for ty in others.into_iter().chain(structs) {
            let children: Vec<Type> =
                ty.children(ctx).iter().map(|&child| self.entries[child].resolved.unwrap_or(child)).collect();
            match (ty.kind(ctx), self.entries[ty].resolved) {
                (TypeKind::Struct(old), Some(new)) => drop(ctx.set_struct_body(new, &children, old.is_packed())),
                (TypeKind::Pointer { space: GENERIC, .. }, _) => {
                    let pointee = children.first().copied().unwrap_or(Type::I8);
                    self.entries[ty].resolved = Some(ctx.pointer_to(pointee, Space::Global.number()));
                }
                _ => self.entries[ty].resolved = Some(ctx.type_with_children(ty, &children)),
            }
        }
    }
}
