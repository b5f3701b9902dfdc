//! The few types that one program uses, so that its values meet each other.

use irtool_ir::{Context, Type};

use super::dice::Dice;
use super::{Feature, GENERIC, GLOBAL, GenerateOptions, LOCAL, PRIVATE};

#[derive(Debug)]
pub(super) struct Palette {
    ints: Vec<Type>,
    floats: Vec<Type>,
    lanes: Vec<u32>,
    /// The address spaces of windows. One that is listed more often is chosen more often.
    pub(super) spaces: Vec<u32>,
    aggregates: Vec<Type>,
}

impl Palette {
    pub(super) fn new(ctx: &Context, dice: &Dice, options: &GenerateOptions) -> Self {
        let only_with = |feature, count: usize| if options.has(feature) { count } else { 0 };
        let width = |_| match dice.below(10) {
            0 if options.has(Feature::HugeIntegers) => dice.pick(&[129, 160, 192, 200, 256, 300]),
            1..=2 if options.has(Feature::OddIntegers) => {
                dice.pick(&[2, 3, 4, 7, 24, 31, 33, 48, 63, 65, 96, 127, 128])
            }
            3..=4 if options.has(Feature::OddIntegers) => dice.between(2, 64),
            5 if options.has(Feature::OddIntegers) => dice.between(65, 128),
            _ => dice.pick(&[1, 8, 16, 32, 64]),
        };
        let formats = if options.has(Feature::Kernel) { 2 } else { 3 };
        let length = |_| if dice.one_in(6) { dice.pick(&[1, 8, 9, 12, 16, 17]) } else { dice.between(2, 7) };
        let mut palette = Self {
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
            let aggregate = palette.new_aggregate(ctx, dice, index);
            palette.aggregates.push(aggregate);
        }
        palette
    }

    /// An array or a struct, perhaps empty, whose members may be of the aggregates before it.
    fn new_aggregate(&self, ctx: &Context, dice: &Dice, index: u32) -> Type {
        let len = if dice.one_in(10) { 0 } else { dice.between(1, 3) };
        let members: Vec<Type> = (0..len.max(1)).map(|_| self.any(ctx, dice)).collect();
        let (fields, packed) = (&members[..len as usize], dice.one_in(3));
        match dice.below(3) {
            0 => ctx.array_type(members[0], len.into()),
            1 => ctx.struct_type(fields, packed),
            _ => {
                let ty = ctx.new_struct(Some(ctx.symbol(format!("record{index}"))));
                let _ = ctx.set_struct_body(ty, fields, packed);
                ty
            }
        }
    }

    pub(super) fn int(&self, dice: &Dice) -> Type {
        dice.pick(&self.ints)
    }

    /// A scalar float; the feature must be on.
    pub(super) fn float(&self, dice: &Dice) -> Type {
        dice.pick(&self.floats)
    }

    pub(super) fn number(&self, dice: &Dice) -> Type {
        if !self.floats.is_empty() && dice.one_in(4) { self.float(dice) } else { self.int(dice) }
    }

    /// A vector length; the feature must be on.
    pub(super) fn lanes(&self, dice: &Dice) -> u32 {
        dice.pick(&self.lanes)
    }

    /// A scalar type as it is, or a vector of it.
    pub(super) fn shaped(&self, ctx: &Context, dice: &Dice, scalar: Type) -> Type {
        if !self.lanes.is_empty() && dice.one_in(3) { ctx.vector_type(scalar, self.lanes(dice)) } else { scalar }
    }

    pub(super) fn pointer(&self, ctx: &Context, dice: &Dice) -> Type {
        ctx.pointer_type(dice.pick(&self.spaces))
    }

    pub(super) fn aggregate(&self, dice: &Dice) -> Type {
        dice.pick(&self.aggregates)
    }

    pub(super) fn any(&self, ctx: &Context, dice: &Dice) -> Type {
        match dice.below(self.spaces.len() as u64 + 15) {
            0..3 if !self.aggregates.is_empty() => self.aggregate(dice),
            0..15 => self.shaped(ctx, dice, self.number(dice)),
            _ if dice.one_in(3) => self.shaped(ctx, dice, self.pointer(ctx, dice)),
            _ => self.pointer(ctx, dice),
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
