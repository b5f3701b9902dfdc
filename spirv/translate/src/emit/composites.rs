//! Taking vectors and aggregates apart, and putting them together.

use irtool_ir::{Type, Value};
use irtool_spirv::{Id, Op};
use smallvec::SmallVec;

use super::Emitter;
use crate::error::Result;

/// The lane of a shuffle that is undefined.
const UNDEFINED_LANE: u32 = u32::MAX;

enum Lane {
    Known(u32),
    OutOfRange,
    Dynamic(Id),
}

impl Emitter<'_> {
    fn lane(&mut self, vector: Value, index: Value) -> Result<Lane> {
        let lanes = self.ir_type_of(vector).lanes(self.ctx).unwrap_or(0);
        Ok(match index.as_const().and_then(|index| index.as_int(self.ctx)).map(|index| index.to_u64()) {
            Some(Some(lane)) if lane < lanes.into() => Lane::Known(lane as u32),
            Some(_) => Lane::OutOfRange,
            None => Lane::Dynamic(self.value(index)?),
        })
    }

    pub(super) fn extract_element(&mut self, ty: Type, vector: Value, index: Value) -> Result<Id> {
        let (ty, whole) = (self.ty(ty)?, self.value(vector)?);
        Ok(match self.lane(vector, index)? {
            Lane::Known(lane) => self.operation(Op::CompositeExtract, ty, (whole, lane)),
            Lane::OutOfRange => self.out.undef(ty),
            Lane::Dynamic(lane) => self.operation(Op::VectorExtractDynamic, ty, (whole, lane)),
        })
    }

    pub(super) fn insert_element(&mut self, ty: Type, vector: Value, element: Value, index: Value) -> Result<Id> {
        let (component, ty) = (self.ty(ty.scalar(self.ctx))?, self.ty(ty)?);
        let (whole, element) = (self.value(vector)?, self.value_as(element, component)?);
        Ok(match self.lane(vector, index)? {
            Lane::Known(lane) => self.operation(Op::CompositeInsert, ty, (element, whole, lane)),
            Lane::OutOfRange => self.out.undef(ty),
            Lane::Dynamic(lane) => self.operation(Op::VectorInsertDynamic, ty, (whole, element, lane)),
        })
    }

    pub(super) fn shuffle(&mut self, ty: Type, lhs: Value, rhs: Value, mask: Value) -> Result<Id> {
        let lanes = 0..ty.lanes(self.ctx).unwrap_or(0);
        let (ty, lhs, rhs) = (self.ty(ty)?, self.value(lhs)?, self.value(rhs)?);
        let source = |lane: u32| Some(mask.as_const()?.member(self.ctx, lane.into())?.as_u64(self.ctx)? as u32);
        let sources: SmallVec<[u32; 16]> = lanes.map(|lane| source(lane).unwrap_or(UNDEFINED_LANE)).collect();
        Ok(self.operation(Op::VectorShuffle, ty, (lhs, rhs, &sources[..])))
    }

    pub(super) fn extract_value(&mut self, ty: Type, aggregate: Value, path: &[u32]) -> Result<Id> {
        let (ty, whole) = (self.ty(ty)?, self.value(aggregate)?);
        Ok(self.operation(Op::CompositeExtract, ty, (whole, path)))
    }

    pub(super) fn insert_value(&mut self, ty: Type, aggregate: Value, member: Value, path: &[u32]) -> Result<Id> {
        let (ty, member_type) = (self.ty(ty)?, self.ty(self.ir_type_of(member))?);
        let (whole, member) = (self.value(aggregate)?, self.value_as(member, member_type)?);
        Ok(self.operation(Op::CompositeInsert, ty, (member, whole, path)))
    }
}
