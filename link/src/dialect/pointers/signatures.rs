//! The pointees that globals and intrinsics must have.

use irtool_ir::{AttrKind, AttrList, AttrSet, AttrValue, Attribute, Context, Global, Type};

use super::rebuild::pointing_to;

/// What a pointer in a signature points to. A position is 0 for the result, and counts the parameters from 1.
#[derive(Clone, Copy)]
enum Pointee {
    Same(usize),
    Lane(usize),
    Pointer,
    Empty,
}

/// How the names of some intrinsics start, after `llvm.`, and the position of a pointer that is no `i8*`.
#[rustfmt::skip]
const INTRINSICS: &[(&[&str], usize, Pointee)] = &[
    (&["masked.load.", "vp.load.", "nvvm.ldg.", "nvvm.ldu.", "nvvm.atomic."], 1, Pointee::Same(0)),
    (&["amdgcn.atomic.", "amdgcn.ds.f", "amdgcn.flat.atomic.", "amdgcn.global.atomic."], 1, Pointee::Same(0)),
    (&["masked.store.", "vp.store."], 2, Pointee::Same(1)),
    (&["masked.gather.", "masked.expandload.", "vp.gather.", "matrix.column.major.load."], 1, Pointee::Lane(0)),
    (&["masked.scatter.", "masked.compressstore.", "vp.scatter.", "matrix.column.major.store."], 2, Pointee::Lane(1)),
    (&["gcroot"], 1, Pointee::Pointer),
    (&["gcread", "stackprotector"], 2, Pointee::Pointer),
    (&["gcwrite"], 3, Pointee::Pointer),
    (&["invariant.start"], 0, Pointee::Empty),
    (&["invariant.end"], 1, Pointee::Empty),
];

/// The type of a global whose pointers are all `i8*` so far. `evident` has the pointees of its arguments.
pub(super) fn of_global(ctx: &Context, name: &[u8], global: &Global, evident: &[Option<Type>]) -> Type {
    let ty = global.value_type();
    let mut parts = ty.children(ctx).to_vec();
    if !global.is_function() {
        let is_list = matches!(name, b"llvm.global_ctors" | b"llvm.global_dtors");
        let Some(mut fields) = parts.first().filter(|_| is_list).map(|entry| entry.children(ctx).to_vec()) else {
            return ty;
        };
        if let Some(function) = fields.get_mut(1) {
            *function = pointing_to(ctx, *function, ctx.function_type(Type::VOID, &[], false));
        }
        return ctx.type_with_children(ty, &[ctx.struct_type(&fields, false)]);
    }
    for (param, &pointee) in parts.iter_mut().skip(1).zip(evident) {
        *param = pointee.filter(|_| is_plain(ctx, *param)).map_or(*param, |pointee| pointing_to(ctx, *param, pointee));
    }
    let stem = name.strip_prefix(b"llvm.").unwrap_or_default();
    let row = INTRINSICS.iter().find(|(starts, ..)| starts.iter().any(|start| stem.starts_with(start.as_bytes())));
    if let Some(&(_, position, pointee)) = row.filter(|row| row.1 < parts.len()) {
        let pointee = match pointee {
            Pointee::Same(other) => parts[other],
            Pointee::Lane(other) => parts[other].scalar(ctx),
            Pointee::Pointer => ctx.pointer_type(0),
            Pointee::Empty => ctx.struct_type(&[], false),
        };
        if pointee != Type::VOID {
            parts[position] = pointing_to(ctx, parts[position], pointee);
        }
    }
    with_stated_pointees(ctx, ctx.type_with_children(ty, &parts), global.attributes())
}

/// Whether a type is an `i8*` or a vector of them, as a pointer is of which nothing is known. A handle is not.
pub(super) fn is_plain(ctx: &Context, ty: Type) -> bool {
    ty.scalar(ctx).pointee(ctx) == Some(Type::I8)
}

/// What the attributes of a parameter say that it points to.
pub(super) fn stated_pointee(ctx: &Context, set: AttrSet) -> Option<Type> {
    set.attributes(ctx).iter().find_map(|attribute| match *attribute {
        Attribute::Known(_, AttrValue::Type(ty)) => Some(ty),
        Attribute::Known(AttrKind::SwiftError, _) => Some(ctx.pointer_type(0)),
        _ => None,
    })
}

/// A function type whose parameters point to what their attributes say.
pub(super) fn with_stated_pointees(ctx: &Context, function: Type, attributes: AttrList) -> Type {
    let mut parts = function.children(ctx).to_vec();
    for (param, &set) in parts.iter_mut().skip(1).zip(attributes.params(ctx)) {
        *param = stated_pointee(ctx, set).map_or(*param, |pointee| pointing_to(ctx, *param, pointee));
    }
    if parts == function.children(ctx) { function } else { ctx.type_with_children(function, &parts) }
}
