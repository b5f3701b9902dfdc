//! What a call of a region read or write says, for the lowering and the interpreter alike.

use irtool_ir::{Context, Type};

use super::{Region, RegionError};

pub(super) const READ: &str = "llvm.genx.rdregion";
pub(super) const WRITE: &str = "llvm.genx.wrregion";
pub(super) const WRITE_CONSTANT: &str = "llvm.genx.wrconstregion";

/// A region with the sizes of what it is applied to.
#[derive(Clone, Copy)]
pub(super) struct Shape {
    region: Region,
    pub(super) len: u32,
    pub(super) element_size: u32,
    pub(super) parent_len: u32,
}

impl Shape {
    pub(super) fn new(region: Region, len: u32, element_size: u32, parent_len: u32) -> Result<Self, RegionError> {
        if element_size == 0 {
            return Err(RegionError::Malformed("elements of whole bytes"));
        } else if !len.is_multiple_of(region.width) {
            return Err(RegionError::PartialRow { len, width: region.width });
        }
        Ok(Self { region, len, element_size, parent_len })
    }

    /// For elements of type `ty` in a `parent`. Either may be a scalar, which counts as a vector of one.
    pub(super) fn of_types(ctx: &Context, region: Region, ty: Type, parent: Type) -> Result<Self, RegionError> {
        let element = ty.scalar(ctx);
        if element != parent.scalar(ctx) || element.is_aggregate(ctx) || ty.is_scalable(ctx) || parent.is_scalable(ctx)
        {
            return Err(RegionError::Malformed("fixed vectors with one type of element"));
        }
        let bits = element.size_in_bits(ctx).filter(|bits| bits.is_multiple_of(8)).unwrap_or(0);
        Self::new(region, ty.lanes(ctx).unwrap_or(1), (bits / 8) as u32, parent.lanes(ctx).unwrap_or(1))
    }

    /// Which of `offsets` offsets an element counts from, and how many elements after it it lies.
    /// There is one offset, or one for each row.
    pub(super) fn locate(self, lane: u32, offsets: usize) -> (usize, i64) {
        let Region { vertical_stride, width, stride, .. } = self.region;
        let (row, in_row) = (lane / width, i64::from(lane % width) * i64::from(stride));
        if offsets > 1 { (row as usize, in_row) } else { (0, i64::from(row) * i64::from(vertical_stride) + in_row) }
    }

    /// The position of one element in the parent.
    pub(super) fn index(self, lane: u32, offsets: &[i64]) -> Result<u32, RegionError> {
        let Self { element_size, parent_len, .. } = self;
        let (row, distance) = self.locate(lane, offsets.len());
        let offset = offsets[row];
        if offset % i64::from(element_size) != 0 {
            return Err(RegionError::Misaligned { offset, element_size });
        }
        let index = distance.saturating_add(offset / i64::from(element_size));
        u32::try_from(index)
            .ok()
            .filter(|&index| index < parent_len)
            .ok_or(RegionError::OutOfBounds { index, parent_len })
    }

    pub(super) fn indices(self, offsets: &[i64]) -> Result<Vec<u32>, RegionError> {
        (0..self.len).map(|lane| self.index(lane, offsets)).collect()
    }
}

pub(super) fn require_distinct(indices: &[u32]) -> Result<(), RegionError> {
    let mut sorted = indices.to_vec();
    sorted.sort_unstable();
    sorted.windows(2).find(|pair| pair[0] == pair[1]).map_or(Ok(()), |pair| Err(RegionError::Overlap(pair[0])))
}

/// A checked call: `(parent, strides.., offset, parent width)`, or to write
/// `(parent, elements, strides.., offset, parent width, mask)`.
#[derive(Clone, Copy)]
pub(super) struct RegionCall {
    pub(super) shape: Shape,
    /// The position of the offset among the arguments.
    pub(super) offset: usize,
    /// The position of the mask, if it writes.
    pub(super) mask: Option<usize>,
}

impl RegionCall {
    /// Whether a function of this name writes a region; `None` if it does not read one either.
    pub(super) fn is_write(name: &[u8]) -> Option<bool> {
        [READ, WRITE, WRITE_CONSTANT].iter().position(|stem| name.starts_with(stem.as_bytes())).map(|index| index > 0)
    }

    /// `known` gives the value of an integer argument.
    pub(super) fn new(
        ctx: &Context,
        is_write: bool,
        result: Type,
        args: &[Type],
        known: impl Fn(usize) -> Option<i64>,
    ) -> Result<Self, RegionError> {
        let require = |holds: bool, what| if holds { Ok(()) } else { Err(RegionError::Malformed(what)) };
        require(args.len() == if is_write { 8 } else { 6 }, "six arguments to read, or eight to write")?;
        let (first, ty) = if is_write { (2, args[1]) } else { (1, result) };
        let number = |index| known(first + index).and_then(|number| i32::try_from(number).ok());
        let (Some(vertical_stride), Some(Ok(width)), Some(stride)) =
            (number(0), number(1).map(u32::try_from), number(2))
        else {
            return Err(RegionError::Malformed("constant strides, and a constant width that is not negative"));
        };
        let shape = Shape::of_types(ctx, Region::new(vertical_stride, width, stride, 0)?, ty, args[0])?;

        let has_one_or = |ty: Type, count| !ty.is_scalable(ctx) && [1, count].contains(&ty.lanes(ctx).unwrap_or(1));
        let (offset, mask) = (first + 3, is_write.then_some(7));
        let is_offset = args[offset].scalar(ctx).is_int(ctx) && has_one_or(args[offset], shape.len / width);
        require(is_offset, "one integer offset, or one for each row")?;
        if let Some(mask) = mask {
            require(result == args[0], "a result of the type of the vector that it writes")?;
            let is_mask = args[mask].scalar(ctx) == Type::I1 && has_one_or(args[mask], shape.len);
            require(is_mask, "a mask of one bit, or of one for each element")?;
        }
        Ok(Self { shape, offset, mask })
    }
}
