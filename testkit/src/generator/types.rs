//! The few types that one program uses, so that its values meet each other.

use irtool_ir::{Context, Type};

use super::rng::Rng;
use super::{Feature, GENERIC, GLOBAL, GenerateOptions, LOCAL, PRIVATE};

#[derive(Debug)]
pub(super) struct TypePool {
    ints: Vec<Type>,
    floats: Vec<Type>,
    lanes: Vec<u32>,
    /// The address spaces of windows. One that is listed more often is chosen more often.
    pub(super) spaces: Vec<u32>,
    aggregates: Vec<Type>,
}

impl TypePool {
    pub(super) fn new(ctx: &Context, rng: &Rng, options: &GenerateOptions) -> Self {
        let only_with = |feature, count: usize| if options.has(feature) { count } else { 0 };
        let width = |_| match rng.below(10) {
            0 if options.has(Feature::HugeIntegers) => rng.pick(&[129, 160, 192, 200, 256, 300]),
            1..=2 if options.has(Feature::OddIntegers) => rng.pick(&[2, 3, 4, 7, 24, 31, 33, 48, 63, 65, 96, 127, 128]),
            3..=4 if options.has(Feature::OddIntegers) => rng.between(2, 64),
            5 if options.has(Feature::OddIntegers) => rng.between(65, 128),
            _ => rng.pick(&[1, 8, 16, 32, 64]),
        };
        let formats = if options.has(Feature::Kernel) { 2 } else { 3 };
        let length = |_| if rng.one_in(6) { rng.pick(&[1, 8, 9, 12, 16, 17]) } else { rng.between(2, 7) };
        let mut type_pool = Self {
            ints: (0..5).map(width).chain([32]).map(|width| ctx.int_type(width)).collect(),
            floats: [Type::FLOAT, Type::DOUBLE, Type::HALF][..only_with(Feature::Floats, formats)].to_vec(),
            lanes: (0..only_with(Feature::Vectors, 2)).map(length).collect(),
            spaces: [PRIVATE, GLOBAL, LOCAL]
                .into_iter()
                .chain([GENERIC].repeat(only_with(Feature::GenericPointers, 6)))
                .collect(),
            aggregates: Vec::new(),
        };
        for index in 0..3 {
            let aggregate = type_pool.new_aggregate(ctx, rng, index);
            type_pool.aggregates.push(aggregate);
        }
        type_pool
    }

    /// An array or a struct, perhaps empty, whose members may be of the aggregates before it.
    fn new_aggregate(&self, ctx: &Context, rng: &Rng, index: u32) -> Type {
        let len = if rng.one_in(10) { 0 } else { rng.between(1, 3) };
        let members: Vec<Type> = (0..len.max(1)).map(|_| self.any(ctx, rng)).collect();
        let (fields, packed) = (&members[..len as usize], rng.one_in(3));
        match rng.below(3) {
            0 => ctx.array_type(members[0], len.into()),
            1 => ctx.struct_type(fields, packed),
            _ => {
                let ty = ctx.new_struct(Some(ctx.symbol(format!("record{index}"))));
                let _ = ctx.set_struct_body(ty, fields, packed);
                ty
            }
        }
    }

    pub(super) fn int(&self, rng: &Rng) -> Type {
        rng.pick(&self.ints)
    }

    /// A scalar float; the feature must be on.
    pub(super) fn float(&self, rng: &Rng) -> Type {
        rng.pick(&self.floats)
    }

    pub(super) fn number(&self, rng: &Rng) -> Type {
        if !self.floats.is_empty() && rng.one_in(4) { self.float(rng) } else { self.int(rng) }
    }

    /// A vector length; the feature must be on.
    pub(super) fn lanes(&self, rng: &Rng) -> u32 {
        rng.pick(&self.lanes)
    }

    /// A scalar type as it is, or a vector of it.
    pub(super) fn shaped(&self, ctx: &Context, rng: &Rng, scalar: Type) -> Type {
        if !self.lanes.is_empty() && rng.one_in(3) { ctx.vector_type(scalar, self.lanes(rng)) } else { scalar }
    }

    pub(super) fn pointer(&self, ctx: &Context, rng: &Rng) -> Type {
        ctx.pointer_type(rng.pick(&self.spaces))
    }

    pub(super) fn aggregate(&self, rng: &Rng) -> Type {
        rng.pick(&self.aggregates)
    }

    pub(super) fn any(&self, ctx: &Context, rng: &Rng) -> Type {
        match rng.below(self.spaces.len() as u64 + 15) {
            0..3 if !self.aggregates.is_empty() => self.aggregate(rng),
            0..15 => self.shaped(ctx, rng, self.number(rng)),
            _ if rng.one_in(3) => self.shaped(ctx, rng, self.pointer(ctx, rng)),
            _ => self.pointer(ctx, rng),
        }
    }
}

/// Whether a type is or holds a pointer whose address space `matches`.
pub(super) fn holds_pointer(ctx: &Context, ty: Type, matches: &dyn Fn(u32) -> bool) -> bool {
    match ty.address_space(ctx) {
        Some(space) => matches(space),
        None => ty.children(ctx).iter().any(|&member| holds_pointer(ctx, member, matches)),
    }
}

/// The types of the members of an array, a struct or a vector, with their positions.
pub(super) fn members(ctx: &Context, ty: Type) -> impl Iterator<Item = (u32, Type)> {
    (0..ty.member_count(ctx).unwrap_or(0)).filter_map(move |index| Some((index as u32, ty.member(ctx, index)?)))
}

/// The width of a scalar, or of each lane of a vector.
pub(super) fn width(ctx: &Context, ty: Type) -> u32 {
    ty.scalar(ctx).size_in_bits(ctx).unwrap_or(0) as u32
}
