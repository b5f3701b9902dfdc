//! Types, as a graph to map.

use rustc_hash::FxHashMap;

use super::graph::{self, Graph, Opened, Vertex};
use crate::{MapRules, Mapper, Rule, Type, TypeKind};

/// Types.
impl<R: MapRules> Mapper<'_, R> {
    /// What a type becomes. Pointers take the destination's dialect, so an opaque one may become `i8*`.
    #[inline]
    pub fn ty(&mut self, old: Type) -> Type {
        self.images.types.get(&old).copied().unwrap_or_else(|| {
            self.map_types([old]);
            self.images.types[&old]
        })
    }

    /// Maps several types at once. The identified structs among them are made in this order.
    pub fn map_types(&mut self, types: impl IntoIterator<Item = Type>) {
        graph::map(self, &mut types.into_iter());
    }
}

impl<R: MapRules> Graph<Type> for Mapper<'_, R> {
    type Contents = TypeKind;

    fn images(&mut self) -> &mut FxHashMap<Type, Type> {
        &mut self.images.types
    }

    fn open(&mut self, old: Type) -> Opened<Type, TypeKind> {
        let (mut contents, is_changed) = match self.rules.ty(old) {
            Rule::Use(new) => return Opened::Settled(new),
            Rule::Copy(kind) => (kind, true),
            Rule::Rebuild => (old.kind(self.from).clone(), !self.is_within_a_module()),
        };
        let mut loses_pointee = false;
        if let (TypeKind::Pointer { pointee, .. }, false) = (&mut contents, self.to.has_typed_pointers()) {
            loses_pointee = pointee.take().is_some();
        }
        Opened::Vertex(Vertex {
            children: contents.children().into(),
            is_changed: is_changed || loses_pointee,
            is_distinct: matches!(&contents, TypeKind::Struct(parts) if parts.is_identified()),
            contents,
        })
    }

    fn reserve(&mut self, contents: &TypeKind) -> Type {
        let name = if let TypeKind::Struct(parts) = contents { parts.name() } else { None };
        self.to.new_struct(name.map(|name| self.symbol(name)))
    }

    fn define(&mut self, reserved: Option<Type>, contents: TypeKind, children: &[Type]) -> Type {
        let ctx = self.to;
        match (contents, reserved) {
            (TypeKind::Struct(parts), Some(new)) => {
                let is_whole = parts.is_opaque() || ctx.set_struct_body(new, children, parts.is_packed()).is_ok();
                debug_assert!(is_whole, "a new struct is opaque");
                new
            }
            (TypeKind::Pointer { space, pointee: None }, _) => ctx.pointer_type(space),
            (TypeKind::Target(target), _) => ctx.target_type(self.symbol(target.name()), children, target.ints()),
            (kind, _) => ctx.type_like(&kind, children),
        }
    }
}
