//! Objects at distinct addresses, in separate address spaces.
//!
//! A pointer is just its address, so it survives any trip through integers, bytes and tags. Objects lie far apart,
//! and addresses are not used again while fresh ones last, so a stray or stale access finds no object.

mod bytes;

use irtool_ir::{Align, ApInt, Context, Type};

pub(crate) use self::bytes::{Byte, decode, encode};
use super::value::check_limits;
use super::{Fault, MemoryModel, Result, RunOptions, Val};
use crate::space::{GENERIC, GLOBAL, LOCAL, PRIVATE};

/// The bits that an address may use, which leaves those above for tags.
const ADDRESS_BITS: u32 = 47;
/// What each object costs of the budget, besides its bytes.
const OBJECT_COST: u64 = 16;

#[derive(Debug)]
pub(super) struct Object {
    pub(super) address: u64,
    pub(super) space: u32,
    pub(super) is_constant: bool,
    pub(super) is_on_stack: bool,
    pub(super) bytes: Vec<Byte>,
}

impl Object {
    pub(super) fn end(&self) -> u64 {
        self.address + self.bytes.len() as u64
    }
}

/// A range of addresses, with its live objects in ascending order.
#[derive(Debug)]
struct Region {
    start: u64,
    end: u64,
    gap: u64,
    next: u64,
    objects: Vec<Object>,
}

impl Region {
    /// The `index`th seventh of the non-null addresses of so many bits.
    fn new(index: u32, bits: u32) -> Self {
        let bits = bits.saturating_sub(3);
        let start = u64::from(index + 1) << bits;
        Self { start, end: start + (1 << bits), gap: 1 << (bits / 3), next: start, objects: Vec::new() }
    }

    /// An address that has this alignment and no greater one, so that a false claim of more is found out.
    fn fit(&self, after: u64, size: u64, align: u64) -> Option<u64> {
        let address = (after + self.gap).checked_next_multiple_of(align)? | align;
        (address.checked_add(size)? < self.end).then_some(address)
    }
}

/// The memory of a running program. An access names the address space of the pointer that it goes through.
#[derive(Debug)]
pub struct Memory<'m> {
    pub(super) ctx: &'m Context,
    model: MemoryModel,
    /// One for each of the spaces 0 to 3, and one for all others.
    regions: [Region; 5],
    bytes_left: u64,
}

/// What users do with it.
impl<'m> Memory<'m> {
    /// Makes an object of undefined bytes that lives as long as the interpreter, and gives its address.
    pub fn allocate(&mut self, space: u32, size: u64, align: Align) -> Result<u64, Fault> {
        Ok(self.add_object(space, size, align.bytes())?.address)
    }

    /// A pointer of an address space, to pass to a function.
    pub fn pointer(&self, space: u32, address: u64) -> Val {
        Val::int(self.ctx.data_layout().pointer_width(space), address.into())
    }

    /// The address space of the live object at an address, or that ends just before it.
    pub fn space_of(&self, address: u64) -> Option<u32> {
        self.object_at(address).map(|object| object.space)
    }

    /// Loads a value.
    pub fn load(&self, space: u32, address: u64, ty: Type) -> Result<Val, Fault> {
        Ok(decode(self.ctx, ty, self.bytes(space, address, self.value_size(ty)?)?))
    }

    /// Stores a value, which must have the members and the widths of its type.
    pub fn store(&mut self, space: u32, address: u64, ty: Type, value: &Val) -> Result<(), Fault> {
        let (ctx, size) = (self.ctx, self.value_size(ty)?);
        if !value.suits(ctx, ty) {
            return Err(Fault::Invalid(format!("the value to store does not suit `{}`", ty.display(ctx))));
        }
        encode(ctx, ty, value, self.bytes_mut(space, address, size)?);
        Ok(())
    }

    /// Reads bytes, which must all be defined.
    pub fn read(&self, space: u32, address: u64, size: u64) -> Result<Vec<u8>, Fault> {
        let bytes = self.bytes(space, address, size)?.iter().map(|byte| byte.defined());
        bytes.collect::<Option<_>>().ok_or(Fault::UndefinedValue("a byte that is read"))
    }

    /// Writes bytes.
    pub fn write(&mut self, space: u32, address: u64, bytes: &[u8]) -> Result<(), Fault> {
        for (cell, &byte) in self.bytes_mut(space, address, bytes.len() as u64)?.iter_mut().zip(bytes) {
            *cell = Byte::new(byte);
        }
        Ok(())
    }
}

/// Objects.
impl<'m> Memory<'m> {
    pub(super) fn new(ctx: &'m Context, options: &RunOptions) -> Self {
        let width = |space| ctx.data_layout().pointer_width(space);
        let regions = [0, 1, 2, 3, 4].map(|index| {
            let most = if index == LOCAL && options.model == MemoryModel::GenX { 32 } else { ADDRESS_BITS };
            // The last region serves the stack of a target that numbers it above 4.
            let space = if index == GENERIC { ctx.data_layout().alloca_space().max(GENERIC) } else { index };
            Region::new(index, most.min(width(space)).min(width(GENERIC)))
        });
        Self { ctx, model: options.model, regions, bytes_left: options.memory }
    }

    /// Takes bytes from the budget.
    pub(super) fn reserve(&mut self, bytes: u64) -> Result<()> {
        self.bytes_left = self.bytes_left.checked_sub(bytes).ok_or(Fault::OutOfMemory)?;
        Ok(())
    }

    pub(super) fn release(&mut self, bytes: u64) {
        self.bytes_left += bytes;
    }

    pub(super) fn add_object(&mut self, space: u32, size: u64, align: u64) -> Result<&mut Object> {
        let index = space.min(GENERIC) as usize;
        let region = &self.regions[index];
        let last_live = || region.objects.last().map_or(region.start, Object::end);
        let address = region.fit(region.next, size, align).or_else(|| region.fit(last_live(), size, align));
        let address = address.ok_or(Fault::OutOfMemory)?;
        let len = usize::try_from(size).map_err(|_| Fault::OutOfMemory)?;
        self.reserve(size + OBJECT_COST)?;
        let region = &mut self.regions[index];
        region.next = address + size;
        let bytes = vec![Byte::UNDEFINED; len];
        region.objects.push(Object { address, space, is_constant: false, is_on_stack: false, bytes });
        Ok(region.objects.last_mut().expect("one was just added"))
    }

    pub(super) fn free(&mut self, address: u64) {
        if let Some((region, index)) = self.find(address) {
            let object = self.regions[region].objects.remove(index);
            self.release(object.bytes.len() as u64 + OBJECT_COST);
        }
    }

    fn find(&self, address: u64) -> Option<(usize, usize)> {
        let region = self.regions.iter().position(|region| region.start <= address && address < region.end)?;
        let objects = &self.regions[region].objects;
        let index = objects.partition_point(|object| object.address <= address).checked_sub(1)?;
        (address <= objects[index].end()).then_some((region, index))
    }

    /// The object at an address, or that ends just before it.
    pub(super) fn object_at(&self, address: u64) -> Option<&Object> {
        self.find(address).map(|(region, index)| &self.regions[region].objects[index])
    }

    pub(super) fn object_at_mut(&mut self, address: u64) -> Option<&mut Object> {
        self.find(address).map(|(region, index)| &mut self.regions[region].objects[index])
    }

    /// The bytes of the object at an address, whatever its address space.
    pub(crate) fn contents(&self, address: u64) -> &[Byte] {
        self.object_at(address).map_or(&[], |object| &object.bytes)
    }
}

/// Accesses.
impl Memory<'_> {
    fn value_size(&self, ty: Type) -> Result<u64> {
        check_limits(self.ctx, ty)?;
        ty.store_size(self.ctx).ok_or_else(|| Fault::invalid("a value with no size is accessed in memory"))
    }

    /// The bits of an address that count in an address space.
    fn significant(&self, space: u32, address: u64) -> u64 {
        if space == LOCAL && self.model == MemoryModel::GenX { address & 0xffff_ffff } else { address }
    }

    /// The result of `addrspacecast`. A cast to the wrong space is harmless until something is accessed through it.
    pub(super) fn cast(&self, address: &ApInt, space: u32) -> ApInt {
        let address = self.significant(space, address.zext_or_trunc(64).to_u64().unwrap_or(0));
        ApInt::new(self.ctx.data_layout().pointer_width(space), address.into())
    }

    fn reaches(&self, pointer: u32, object: u32) -> bool {
        match self.model {
            MemoryModel::GenX if (pointer, object) == (GLOBAL, PRIVATE) => true,
            MemoryModel::Flat => true,
            _ => pointer == object || pointer == GENERIC,
        }
    }

    fn locate(&self, space: u32, address: u64, size: u64) -> Result<(usize, usize, std::ops::Range<usize>)> {
        let address = self.significant(space, address);
        let (region, index) = self.find(address).ok_or(Fault::OutOfBounds { address, size })?;
        let object = &self.regions[region].objects[index];
        if !self.reaches(space, object.space) {
            return Err(Fault::WrongAddressSpace { pointer: space, object: object.space });
        }
        if size > object.end() - address {
            return Err(Fault::OutOfBounds { address, size });
        }
        let offset = (address - object.address) as usize;
        Ok((region, index, offset..offset + size as usize))
    }

    pub(super) fn bytes(&self, space: u32, address: u64, size: u64) -> Result<&[Byte]> {
        if size == 0 {
            return Ok(&[]);
        }
        let (region, index, range) = self.locate(space, address, size)?;
        Ok(&self.regions[region].objects[index].bytes[range])
    }

    pub(super) fn bytes_mut(&mut self, space: u32, address: u64, size: u64) -> Result<&mut [Byte]> {
        if size == 0 {
            return Ok(&mut []);
        }
        let (region, index, range) = self.locate(space, address, size)?;
        let object = &mut self.regions[region].objects[index];
        if object.is_constant {
            return Err(Fault::UndefinedBehaviour("a constant is written"));
        }
        Ok(&mut object.bytes[range])
    }
}

/// The address in a pointer that is accessed with an alignment.
pub(super) fn aligned_address(pointer: &Val, align: u64) -> Result<u64> {
    let address = pointer.require_u64("an address")?;
    if address.is_multiple_of(align.max(1)) { Ok(address) } else { Err(Fault::Misaligned { address, align }) }
}
