//! Sizes, alignments and field offsets under the module's data layout, computed once for each type.

use rustc_hash::FxHashSet;

use crate::{Align, Context, TargetType, Type, TypeKind};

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
        let cell = &ctx.types.values[self.index()].layout;
        if cell.get().is_none() {
            lay_out(ctx, self);
        }
        cell.get()?.as_ref()
    }

    #[inline]
    fn known_layout(self, ctx: &Context) -> Option<&Layout> {
        ctx.types.values[self.index()].layout.get()?.as_ref()
    }
}

/// Lays out a type after its members, without recursion. A type that contains itself is unsized.
#[cold]
fn lay_out(ctx: &Context, root: Type) {
    let cell = |ty: Type| &ctx.types.values[ty.index()].layout;
    let mut entered = FxHashSet::default();
    let mut stack = vec![(root, false)];
    while let Some((ty, members_done)) = stack.pop() {
        if members_done {
            let _ = cell(ty).set(compute(ctx, ty));
        } else if cell(ty).get().is_none() && entered.insert(ty) {
            stack.push((ty, true));
            match ty.kind(ctx) {
                TypeKind::Pointer { .. } | TypeKind::Function(_) => {}
                TypeKind::Target(target) => stack.extend(representation(ctx, target).map(|ty| (ty, false))),
                _ => stack.extend(ty.children(ctx).iter().map(|&member| (member, false))),
            }
        }
    }
}

fn compute(ctx: &Context, ty: Type) -> Option<Layout> {
    let rules = ctx.data_layout();
    Some(match ty.kind(ctx) {
        &TypeKind::Int(bits) => Layout::scalar(bits.into(), rules.int_align(bits)),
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
