//! What the indices of a `getelementptr` add to its address.

use crate::{Context, Type, TypeKind, Value};

/// What one index of a `getelementptr` adds to the address.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum GepStep {
    /// It names the field of a struct that starts at this byte.
    Field(u64),
    /// It counts elements that lie this many bytes apart.
    Stride(u64),
}

/// Offsets in a `getelementptr` whose source type this is.
impl Type {
    /// What each index adds. `indices` has the value of each that is known, as that of a field must be.
    ///
    /// A step is `None` if it goes over a type of no fixed size, or to no member.
    pub fn gep_steps(
        self,
        ctx: &Context,
        indices: impl IntoIterator<Item = Option<u64>>,
    ) -> impl Iterator<Item = Option<GepStep>> {
        let mut outer = None::<Type>;
        indices.into_iter().map(move |index| {
            let (inner, step) = match outer.map(|outer| (outer, outer.kind(ctx))) {
                None => (self, self.alloc_size(ctx).map(GepStep::Stride)),
                Some((_, &TypeKind::Array { element, .. })) => (element, element.alloc_size(ctx).map(GepStep::Stride)),
                // There is no padding between the lanes of a vector.
                Some((_, &TypeKind::Vector { element, .. })) => (element, element.store_size(ctx).map(GepStep::Stride)),
                Some((outer, _)) => (outer.member(ctx, index?)?, outer.member_offset(ctx, index?).map(GepStep::Field)),
            };
            outer = Some(inner);
            step
        })
    }

    /// The bytes that constant scalar indices add, wrapped to 64 bits.
    pub fn gep_offset(self, ctx: &Context, indices: impl IntoIterator<Item: Into<Value>>) -> Option<i64> {
        let known = |index: Value| Some(index.as_const()?.as_i64(ctx)?.cast_unsigned());
        let indices: smallvec::SmallVec<[u64; 4]> =
            indices.into_iter().map(|index| known(index.into())).collect::<Option<_>>()?;
        let mut offset = 0u64;
        for (step, &index) in self.gep_steps(ctx, indices.iter().copied().map(Some)).zip(&indices) {
            offset = offset.wrapping_add(match step? {
                GepStep::Field(start) => start,
                GepStep::Stride(stride) => index.wrapping_mul(stride),
            });
        }
        Some(offset.cast_signed())
    }
}
