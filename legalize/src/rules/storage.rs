//! The type that stands in memory for one that cannot be there: it has the same size, and the same bytes.

use irtool_ir::{ApInt, Const, ConstKind, Context, Type, TypeKind};

use super::Rules;

impl Rules {
    /// What a variable of this type is declared as. Its alignment must be stated apart.
    pub(crate) fn variable_type(&self, ctx: &Context, ty: Type) -> Type {
        if ty.alloc_size(ctx) == Some(0) { Type::I8 } else { self.storage_type(ctx, ty) }
    }

    fn storage_type(&self, ctx: &Context, ty: Type) -> Type {
        let known = if self.is_storable(ctx, ty) { Some(ty) } else { self.storage.borrow()[ty] };
        known.unwrap_or_else(|| {
            let storage = self.new_storage_type(ctx, ty);
            self.storage.borrow_mut()[ty] = Some(storage);
            storage
        })
    }

    fn new_storage_type(&self, ctx: &Context, ty: Type) -> Type {
        let size = size_of(ctx, ty);
        match *ty.kind(ctx) {
            _ if size == 0 => ctx.struct_type(&[], false),
            TypeKind::Array { element, len } => ctx.array_type(self.storage_type(ctx, element), len),
            TypeKind::Struct(_) => {
                let slot_type = |slot| match slot {
                    Slot::Field(index) => self.storage_type(ctx, ty.children(ctx)[index]),
                    Slot::Padding(bytes) => ctx.array_type(Type::I8, bytes),
                };
                ctx.struct_type(&slots(ctx, ty).into_iter().map(slot_type).collect::<Vec<_>>(), true)
            }
            TypeKind::Vector { element, .. } if self.has_plain_lanes(ctx, ty) => {
                ctx.array_type(element, size / size_of(ctx, element))
            }
            _ => {
                let unit = 1 << size.trailing_zeros().min(3);
                let int = ctx.int_type(8 * unit);
                if size == u64::from(unit) { int } else { ctx.array_type(int, size / u64::from(unit)) }
            }
        }
    }

    /// Whether a vector lies in memory as an array of its lanes does.
    fn has_plain_lanes(&self, ctx: &Context, ty: Type) -> bool {
        let lane = ty.scalar(ctx);
        self.is_storable(ctx, lane) && lane.size_in_bits(ctx) == Some(8 * size_of(ctx, lane))
    }

    /// A constant as one of type `storage`, which stands for its own. `None` if its bits are not known.
    pub(crate) fn storage_constant(&self, ctx: &Context, value: Const, storage: Type) -> Option<Const> {
        let ty = value.ty(ctx);
        match value.kind(ctx) {
            _ if ty == storage => return Some(value),
            ConstKind::Undef | ConstKind::Poison => return Some(ctx.undef(storage)),
            ConstKind::Zero => return Some(ctx.const_zero(storage)),
            _ if size_of(ctx, ty) == 0 => return Some(ctx.const_zero(storage)),
            _ if !ty.is_aggregate(ctx) && self.facts(ctx, ty).oversized => return None,
            _ => {}
        }
        let member = |from: u64, to: u64| {
            let ty = storage.member(ctx, to)?;
            value.member(ctx, from).map_or(Some(ctx.const_zero(ty)), |member| self.storage_constant(ctx, member, ty))
        };
        let members: Option<Vec<Const>> = match ty.kind(ctx) {
            _ if value.as_expr(ctx).is_some() => None,
            TypeKind::Struct(_) => {
                let source = |slot| if let Slot::Field(index) = slot { index as u64 } else { u64::MAX };
                slots(ctx, ty).into_iter().zip(0..).map(|(slot, to)| member(source(slot), to)).collect()
            }
            _ if ty.is_aggregate(ctx) || ty.is_vector(ctx) && self.has_plain_lanes(ctx, ty) => {
                // A run of equal members, such as a splat, is converted once.
                let mut last = None;
                let convert = |index| {
                    let source = value.member(ctx, index);
                    last = last.filter(|&(held, _)| held == source).or_else(|| Some((source, member(index, index)?)));
                    last.map(|(_, converted)| converted)
                };
                (0..storage.member_count(ctx)?).map(convert).collect()
            }
            _ => {
                let bits = bits_of(ctx, value)?.zext_or_trunc(8 * size_of(ctx, ty) as u32);
                let Some(unit) = storage.member(ctx, 0) else { return Some(ctx.const_ap_int(bits)) };
                let width = unit.int_width(ctx)?;
                let unit = |bytes| ctx.const_ap_int(ApInt::from_le_bytes(width, bytes));
                Some(bits.to_le_bytes().chunks(width.div_ceil(8) as usize).map(unit).collect())
            }
        };
        Some(ctx.const_aggregate(storage, &members?))
    }
}

fn size_of(ctx: &Context, ty: Type) -> u64 {
    ty.alloc_size(ctx).unwrap_or(0)
}

/// A member of the packed struct that stands for another.
enum Slot {
    Field(usize),
    Padding(u64),
}

fn slots(ctx: &Context, ty: Type) -> Vec<Slot> {
    let (mut slots, mut end) = (Vec::new(), 0);
    for (index, &field) in ty.children(ctx).iter().enumerate().filter(|&(_, &field)| size_of(ctx, field) > 0) {
        let offset = ty.member_offset(ctx, index as u64).unwrap_or(end);
        slots.extend((offset > end).then(|| Slot::Padding(offset - end)));
        slots.push(Slot::Field(index));
        end = offset + size_of(ctx, field);
    }
    slots.extend((size_of(ctx, ty) > end).then(|| Slot::Padding(size_of(ctx, ty) - end)));
    slots
}

/// An integer, or the lanes of a vector of integers side by side.
fn bits_of(ctx: &Context, value: Const) -> Option<ApInt> {
    let ty = value.ty(ctx);
    let Some(lanes) = ty.lanes(ctx) else { return value.as_int(ctx).cloned() };
    let width = ty.scalar(ctx).int_width(ctx)?;
    (0..lanes).try_fold(ApInt::new(width * lanes, 0), |bits, index| {
        let lane = value.member(ctx, index.into())?;
        if lane.is_undefined(ctx) {
            return Some(bits);
        }
        bits.binary(irtool_ir::BinaryOp::Or, &lane.as_int(ctx)?.zext_or_trunc(bits.width()).shl(index * width))
    })
}
