//! GenX regions: two-dimensional selections of a vector's elements.

mod call;
#[cfg(feature = "testkit")]
mod external;
mod lower;

use irtool_ir::{AttrKind, AttrList, BuildError, Builder, Const, Context, Type, Value};

#[cfg(feature = "testkit")]
pub use self::external::with_region_functions;
pub use self::lower::LowerRegions;
pub(crate) use self::lower::NAME;

/// Why a region is not one, or does not suit its vector.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum RegionError {
    /// The width is zero.
    #[error("a region cannot have a width of 0")]
    ZeroWidth,
    /// The elements do not fill whole rows.
    #[error("a region of {len} elements cannot have rows of {width}")]
    PartialRow {
        /// The number of elements.
        len: u32,
        /// The width of the region.
        width: u32,
    },
    /// The offset is not that of an element.
    #[error("a region's offset of {offset} bytes is not a multiple of its elements' size, {element_size}")]
    Misaligned {
        /// The offset in bytes.
        offset: i64,
        /// The size of an element in bytes.
        element_size: u32,
    },
    /// An element is outside the vector.
    #[error("a region reaches element {index} of a vector of {parent_len}")]
    OutOfBounds {
        /// The position of the element.
        index: i64,
        /// The length of the vector.
        parent_len: u32,
    },
    /// A region that is written has an element twice.
    #[error("a region that is written has element {0} twice")]
    Overlap(u32),
    /// The call is not a region read or write. It holds what was expected.
    #[error("a region read or write needs {0}")]
    Malformed(&'static str),
}

/// Rows of elements within a vector, as `llvm.genx.rdregion*` and `llvm.genx.wrregion*` select them.
///
/// A row has `width` elements that lie `stride` elements apart. Rows start `vertical_stride` elements apart, and the
/// first starts `offset` bytes into the vector.
///
/// ```
/// use irtool_genx::Region;
///
/// // Two rows of two, in a vector of eight elements of four bytes.
/// let region = Region::new(4, 2, 1, 8)?;
/// assert_eq!(region.indices(4, 4, 8)?, [2, 3, 6, 7]);
/// assert!(region.indices(6, 4, 8).is_err());
/// # Ok::<(), irtool_genx::RegionError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Region {
    vertical_stride: i32,
    width: u32,
    stride: i32,
    offset: u16,
}

impl Region {
    /// The high halves of 64-bit values, in a vector of twice as many `i32`s.
    pub const HIGH_HALVES: Self = Self { vertical_stride: 2, width: 1, stride: 0, offset: 4 };

    /// A region, unless its width is zero. The strides count elements, and the offset counts bytes.
    pub fn new(vertical_stride: i32, width: u32, stride: i32, offset: u16) -> Result<Self, RegionError> {
        if width == 0 { Err(RegionError::ZeroWidth) } else { Ok(Self { vertical_stride, width, stride, offset }) }
    }

    /// The number of elements from the start of one row to the start of the next.
    pub fn vertical_stride(self) -> i32 {
        self.vertical_stride
    }

    /// The number of elements in a row.
    pub fn width(self) -> u32 {
        self.width
    }

    /// The number of elements from one element of a row to the next.
    pub fn stride(self) -> i32 {
        self.stride
    }

    /// The number of bytes before the first element.
    pub fn offset(self) -> u16 {
        self.offset
    }

    /// The positions of its first `len` elements in a vector of `parent_len` elements of `element_size` bytes.
    pub fn indices(self, len: u32, element_size: u32, parent_len: u32) -> Result<Vec<u32>, RegionError> {
        call::Shape::new(self, len, element_size, parent_len)?.indices(&[self.offset.into()])
    }

    /// Builds a call that reads `len` elements of `vector`.
    pub fn read(self, builder: &mut Builder<'_>, vector: Value, len: u32) -> Result<Value, BuildError> {
        let (ctx, parent) = (builder.context(), builder.type_of(vector));
        let ty = ctx.vector_type(parent.scalar(ctx), len);
        self.check(ctx, ty, parent, false).map_err(|error| builder.error(error))?;
        let args = [&[vector][..], &self.operands(ctx)].concat();
        call_genx(builder, call::READ, &[ty, parent, Type::I16], &args)
    }

    /// Builds a call that gives `vector` with `elements` in the region.
    pub fn write(self, builder: &mut Builder<'_>, vector: Value, elements: Value) -> Result<Value, BuildError> {
        let (ctx, parent, ty) = (builder.context(), builder.type_of(vector), builder.type_of(elements));
        self.check(ctx, ty, parent, true).map_err(|error| builder.error(error))?;
        let args = [&[vector, elements][..], &self.operands(ctx), &[Const::TRUE.into()]].concat();
        call_genx(builder, call::WRITE, &[parent, ty, Type::I16, Type::I1], &args)
    }

    fn check(self, ctx: &Context, ty: Type, parent: Type, is_write: bool) -> Result<(), RegionError> {
        let indices = call::Shape::of_types(ctx, self, ty, parent)?.indices(&[self.offset.into()])?;
        if is_write { call::require_distinct(&indices) } else { Ok(()) }
    }

    /// The last is the parent's width, which only a variable offset needs.
    fn operands(self, ctx: &Context) -> [Value; 5] {
        let int = |ty, value: i64| ctx.const_int(ty, value.into());
        let strides = [self.vertical_stride.into(), self.width.into(), self.stride.into()].map(|n| int(Type::I32, n));
        [strides[0], strides[1], strides[2], int(Type::I16, self.offset.into()), ctx.undef(Type::I32)].map(Value::from)
    }
}

/// Calls an intrinsic whose name has a letter for its kind of element, and then its types. The first is the result's.
fn call_genx(builder: &mut Builder<'_>, stem: &str, types: &[Type], args: &[Value]) -> Result<Value, BuildError> {
    let ctx = builder.context();
    let name = stem.to_owned() + if types[0].scalar(ctx).is_float() { "f" } else { "i" };
    let name = types.iter().fold(name, |name, ty| name + "." + &ty.intrinsic_suffix(ctx));
    let params: Vec<Type> = args.iter().map(|&arg| builder.type_of(arg)).collect();
    let globals = builder.globals_mut();
    let (callee, is_new) = globals.declare_function(ctx, name, ctx.function_type(types[0], &params, false));
    if is_new {
        let attributes = ctx.attr_set([AttrKind::NoUnwind.into(), AttrKind::ReadNone.into()]);
        globals[callee].set_attributes(AttrList::EMPTY.with_function(ctx, attributes));
    }
    builder.call(callee, args)
}
