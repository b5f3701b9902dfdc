//! Sizes, alignments and field offsets under the module's data layout, computed once for each type.

use std::sync::atomic::{AtomicU32, Ordering};

use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use crate::{Align, Context, TargetType, Type, TypeKind};

/// A count that goes up whenever an opaque struct gets its fields, which may give other types a size too.
pub(crate) struct Generation(AtomicU32);

impl Generation {
    pub(crate) fn new(count: u32) -> Self {
        Self(AtomicU32::new(count))
    }

    fn get(&self) -> u32 {
        self.0.load(Ordering::Acquire)
    }

    pub(super) fn advance(&self) {
        self.0.fetch_add(1, Ordering::Release);
    }
}

impl Clone for Generation {
    fn clone(&self) -> Self {
        Self::new(self.get())
    }
}

#[derive(Clone)]
pub(super) struct Layout {
    /// The least size in bits; `None` if that overflows.
    bits: Option<u64>,
    scalable: bool,
    align: Align,
    offsets: Box<[u64]>,
}

impl Layout {
    fn scalar(bits: u64, align: Align) -> Self {
        Self { bits: Some(bits), scalable: false, align, offsets: Box::default() }
    }

    fn stride(&self) -> Option<u64> {
        self.bits?.div_ceil(8).checked_next_multiple_of(self.align.bytes())
    }
}

/// Sizes. Each is `None` for a type that is unsized or scalable, or whose size in bits overflows.
impl Type {
    /// Whether it can be kept in memory.
    #[inline]
    pub fn is_sized(self, ctx: &Context) -> bool {
        (Self::I1..=Self::PTR).contains(&self) || self.layout(ctx).is_some()
    }

    /// Whether it is or holds a scalable vector.
    pub fn is_scalable(self, ctx: &Context) -> bool {
        self.layout(ctx).is_some_and(|layout| layout.scalable)
    }

    /// The bits that hold a value: 24 for `i24`.
    pub fn size_in_bits(self, ctx: &Context) -> Option<u64> {
        self.fixed_layout(ctx)?.bits
    }

    /// The bytes that a store may write: 3 for `i24`.
    pub fn store_size(self, ctx: &Context) -> Option<u64> {
        Some(self.size_in_bits(ctx)?.div_ceil(8))
    }

    /// The bytes from one element of an array to the next: 4 for `i24`.
    pub fn alloc_size(self, ctx: &Context) -> Option<u64> {
        self.fixed_layout(ctx)?.stride()
    }

    /// The alignment that the ABI gives it.
    pub fn abi_align(self, ctx: &Context) -> Option<Align> {
        self.layout(ctx).map(|layout| layout.align)
    }

    /// The offset in bytes of a struct's field, or of an array's or vector's element.
    pub fn member_offset(self, ctx: &Context, index: u64) -> Option<u64> {
        match self.kind(ctx) {
            TypeKind::Struct(_) => self.fixed_layout(ctx)?.offsets.get(usize::try_from(index).ok()?).copied(),
            _ => self.member(ctx, index)?.alloc_size(ctx)?.checked_mul(index),
        }
    }

    fn fixed_layout(self, ctx: &Context) -> Option<&Layout> {
        self.layout(ctx).filter(|layout| !layout.scalable)
    }

    #[inline]
    fn layout(self, ctx: &Context) -> Option<&Layout> {
        self.known_layout(ctx).or_else(|| lay_out(ctx, self))
    }

    #[inline]
    fn known_layout(self, ctx: &Context) -> Option<&Layout> {
        ctx.types.values[self.index()].layout.get()
    }
}

/// Lays out a type after its members, without recursion. A type that contains itself is unsized.
#[cold]
fn lay_out(ctx: &Context, root: Type) -> Option<&Layout> {
    let generation = ctx.struct_generation.get();
    let is_settled =
        |ty: Type| ty.known_layout(ctx).is_some() || ctx.types.values[ty.index()].unsized_in.get() == generation;
    let mut entered = FxHashSet::default();
    let mut stack = SmallVec::<[_; 4]>::from_slice(&[(root, false)]);
    while let Some((ty, members_done)) = stack.pop() {
        if members_done {
            let entry = &ctx.types.values[ty.index()];
            match compute(ctx, ty) {
                Some(layout) => drop(entry.layout.set(layout)),
                None => entry.unsized_in.0.store(generation, Ordering::Release),
            }
        } else if !is_settled(ty) && entered.insert(ty) {
            stack.push((ty, true));
            match ty.kind(ctx) {
                TypeKind::Pointer { .. } | TypeKind::Function(_) => {}
                TypeKind::Target(target) => stack.extend(representation(ctx, target).map(|ty| (ty, false))),
                _ => stack.extend(ty.children(ctx).iter().map(|&member| (member, false))),
            }
        }
    }
    root.known_layout(ctx)
}

fn compute(ctx: &Context, ty: Type) -> Option<Layout> {
    let rules = ctx.data_layout();
    Some(match ty.kind(ctx) {
        &TypeKind::Int(bits) | &TypeKind::Byte(bits) => Layout::scalar(bits.into(), rules.int_align(bits)),
        TypeKind::Float(kind) => Layout::scalar(kind.bits().into(), rules.float_align(kind.bits())),
        TypeKind::X86Mmx => Layout::scalar(64, rules.vector_align(64)),
        TypeKind::X86Amx => Layout::scalar(8192, Align::at_least(64)),
        &TypeKind::Pointer { space, .. } => {
            Layout::scalar(rules.pointer_width(space).into(), rules.pointer_align(space))
        }
        &TypeKind::Vector { element, len, scalable } => {
            let bits = element.known_layout(ctx)?.bits?.checked_mul(len.into())?;
            Layout { scalable, ..Layout::scalar(bits, rules.vector_align(bits)) }
        }
        &TypeKind::Array { element, len } => {
            let element = element.known_layout(ctx)?;
            let bits = element.stride().and_then(|stride| stride.checked_mul(len)?.checked_mul(8));
            Layout { bits, scalable: element.scalable, align: element.align, offsets: Box::default() }
        }
        TypeKind::Struct(ty) if !ty.is_opaque() => struct_layout(ctx, ty.fields(), ty.is_packed())?,
        TypeKind::Target(target) => representation(ctx, target)?.known_layout(ctx)?.clone(),
        _ => return None,
    })
}

fn struct_layout(ctx: &Context, fields: &[Type], packed: bool) -> Option<Layout> {
    let (mut end, mut align, mut scalable) = (Some(0u64), Align::ONE, false);
    let mut offsets = Vec::with_capacity(fields.len());
    for field in fields {
        let field = field.known_layout(ctx)?;
        let field_align = if packed { Align::ONE } else { field.align };
        let offset = end.and_then(|end| end.checked_next_multiple_of(field_align.bytes()));
        offsets.extend(offset);
        end = offset.and_then(|offset| offset.checked_add(field.stride()?));
        align = align.max(field_align);
        scalable |= field.scalable;
    }
    let bits = end.and_then(|end| end.checked_next_multiple_of(align.bytes())?.checked_mul(8));
    let align = if packed { align } else { align.max(ctx.data_layout().aggregate_align()) };
    Some(Layout { bits, scalable, align, offsets: offsets.into() })
}

/// The type that stands for a target extension type in memory.
fn representation(ctx: &Context, target: &TargetType) -> Option<Type> {
    match (&**target.name().text(ctx), target.ints()) {
        (b"spirv.IntegralConstant" | b"spirv.Literal", _) => None,
        (b"spirv.Padding", &[bytes]) => Some(ctx.array_type(Type::I8, bytes.into())),
        (b"aarch64.svcount", _) => Some(ctx.scalable_vector_type(Type::I1, 16)),
        (b"riscv.vector.tuple", &[count]) => {
            let (len, _) = target.types().first()?.vector_shape(ctx)?;
            Some(ctx.scalable_vector_type(Type::I8, len.max(8).saturating_mul(count)))
        }
        (b"amdgcn.named.barrier", _) => Some(ctx.vector_type(Type::I32, 4)),
        (b"llvm.test.vectorelement", _) => Some(Type::I32),
        (b"wasm.externref" | b"wasm.funcref", _) => Some(ctx.pointer_type(0)),
        (name, _) => (name.starts_with(b"spirv.") || name.starts_with(b"dx.")).then(|| ctx.pointer_type(0)),
    }
}

impl Context {
    /// Drops the cached layouts, for when the data layout changes.
    pub(crate) fn forget_layouts(&mut self) {
        for index in 0..self.types.values.len() {
            self.types.values.get_mut(index).map(|entry| entry.layout.take());
        }
    }
}
