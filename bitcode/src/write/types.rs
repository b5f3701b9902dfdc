//! The table of types. Each comes after its parts, except that an identified struct can be named before its record.

use std::collections::VecDeque;

use irtool_ir::{Context, IdMap, Type, TypeKind, forms};

use super::formats::Formats;
use super::release::Release;
use super::{Operands, Result};
use crate::codes::{SIMPLE_TYPES, types};
use crate::stream::Encoder;

#[derive(Default)]
pub(super) struct Types {
    order: Vec<Type>,
    numbers: IdMap<Type, u32>,
    is_seen: IdMap<Type, bool>,
    /// The identified structs that have been named and have no number yet.
    waiting: VecDeque<Type>,
}

impl Types {
    /// Starts with all identified structs, which so keep their order.
    pub(super) fn new(ctx: &Context, release: Release) -> Result<Self> {
        let mut types = Self::default();
        ctx.identified_structs().try_for_each(|ty| types.visit(ctx, release, ty))?;
        // An `alloca` with no count needs one, and so do numbers in debug information.
        types.add(ctx, release, Type::I32).map(|()| types)
    }

    pub(super) fn len(&self) -> usize {
        self.order.len()
    }

    #[inline]
    pub(super) fn number(&self, ty: Type) -> u64 {
        self.numbers[ty].into()
    }

    pub(super) fn add(&mut self, ctx: &Context, release: Release, ty: Type) -> Result<()> {
        self.visit(ctx, release, ty)?;
        while let Some(ty) = self.waiting.pop_front() {
            self.append(ctx, release, ty)?;
        }
        Ok(())
    }

    fn visit(&mut self, ctx: &Context, release: Release, ty: Type) -> Result<()> {
        if std::mem::replace(&mut self.is_seen[ty], true) {
            return Ok(());
        }
        let since = match *ty.kind(ctx) {
            TypeKind::Struct(ref parts) if parts.is_identified() => {
                self.waiting.push_back(ty);
                return Ok(());
            }
            TypeKind::Int(width) if width > 1 << 23 && release.0 >= 14 => {
                return Err(release.lacks(format_args!("`i{width}`")));
            }
            // LLVM 13 takes `ptr` beside typed pointers. LLVM 14 takes it only with an option.
            TypeKind::Pointer { pointee: None, .. } if release.0 != 13 => 15,
            _ if ty == Type::BFLOAT => 11,
            _ if ty == Type::X86_AMX => 12,
            _ => forms::of_type(ctx, ty).0.number(),
        };
        release.require(since, format_args!("`{}`", ty.display(ctx)))?;
        self.append(ctx, release, ty)
    }

    fn append(&mut self, ctx: &Context, release: Release, ty: Type) -> Result<()> {
        ty.children(ctx).iter().try_for_each(|&part| self.visit(ctx, release, part))?;
        self.numbers[ty] = self.order.len() as u32;
        self.order.push(ty);
        Ok(())
    }

    pub(super) fn write<'f>(&self, ctx: &Context, formats: &'f Formats, out: &mut Encoder<'f>) {
        out.enter(&formats.types);
        out.record(types::COUNT, &[self.order.len() as u64]);
        let mut operands = Operands::new();
        for &ty in &self.order {
            // The numbers that stand before and after the types that it is made of.
            let (code, name, before, after) = match *ty.kind(ctx) {
                TypeKind::Int(width) => (types::INT, None, Some(width.into()), None),
                TypeKind::Pointer { space, pointee: None } => (types::OPAQUE_POINTER, None, None, Some(space.into())),
                TypeKind::Pointer { space, .. } => (types::POINTER, None, None, Some(space.into())),
                TypeKind::Array { len, .. } => (types::ARRAY, None, Some(len), None),
                TypeKind::Vector { len, scalable, .. } => {
                    (types::VECTOR, None, Some(len.into()), scalable.then_some(1))
                }
                TypeKind::Function(ref ty) => (types::FUNCTION, None, Some(ty.is_variadic().into()), None),
                TypeKind::Target(ref ty) => (types::TARGET, Some(ty.name()), Some(ty.types().len() as u64), None),
                TypeKind::Struct(ref ty) => {
                    let named = if ty.is_opaque() { types::OPAQUE } else { types::NAMED_STRUCT };
                    let code = if ty.is_identified() { named } else { types::LITERAL_STRUCT };
                    (code, ty.name(), Some(ty.is_packed().into()), None)
                }
                _ => (SIMPLE_TYPES.code(ty).unwrap_or(0) as u32, None, None, None),
            };
            if let Some(name) = name {
                out.text(types::NAME, &[], name.text(ctx));
            }
            operands.clear();
            operands
                .extend(before.into_iter().chain(ty.children(ctx).iter().map(|&part| self.number(part))).chain(after));
            operands.extend(ty.as_target(ctx).into_iter().flat_map(|ty| ty.ints()).map(|&int| u64::from(int)));
            out.record(code, &operands);
        }
        out.exit();
    }
}
