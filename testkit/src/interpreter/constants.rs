//! The addresses and initial contents of globals, and the values of constants.

use irtool_ir::{Align, ApInt, Const, ConstKind, GlobalId, GlobalKind};

use super::access::PREFERRED_ALIGN;
use super::memory::encode;
use super::operation::{Operand, Operation};
use super::value::{MAX_NESTING, check_limits, lane_width};
use super::{Byte, Fault, Interpreter, Result, RunError, Val};

fn deeper(depth: u32) -> Result<u32> {
    let too_deep = || Fault::Unsupported(format!("constants that nest over {MAX_NESTING} levels"));
    Some(depth + 1).filter(|&depth| depth <= MAX_NESTING).ok_or_else(too_deep)
}

impl Interpreter<'_> {
    /// Gives every global an address first, since initializers may refer to any of them.
    pub(super) fn create_globals(&mut self) -> Result<(), RunError> {
        let module = self.module;
        let error = |id: GlobalId| move |fault| RunError::new(fault, module[id].place(module.context()));
        module.globals().ids().try_for_each(|id| self.place_global(id).map_err(error(id)))?;
        module.globals().ids().try_for_each(|id| self.initialize_global(id).map_err(error(id)))
    }

    fn place_global(&mut self, id: GlobalId) -> Result<()> {
        let (ctx, global) = (self.memory.ctx, &self.module[id]);
        if !matches!(global.kind(), GlobalKind::Variable | GlobalKind::Function) {
            return Ok(());
        }
        let ty = global.value_type();
        let align = global.align().max(ty.abi_align(ctx)).map_or(1, Align::bytes).max(PREFERRED_ALIGN);
        let size = if ty.is_sized(ctx) { ty.alloc_size(ctx).ok_or(Fault::OutOfMemory)? } else { 0 };
        let address = self.memory.add_object(global.address_space(), size, align)?.address;
        self.addresses[id] = Some(address);
        if global.is_function() {
            self.functions.insert(address, id);
        }
        Ok(())
    }

    fn initialize_global(&mut self, id: GlobalId) -> Result<()> {
        let global = &self.module[id];
        let Some((address, initializer)) = self.addresses[id].zip(global.initializer()) else { return Ok(()) };
        // The padding of an initializer is zero in any object file.
        let mut bytes = vec![Byte::new(0); self.memory.contents(address).len()];
        self.lay_out(initializer, &mut bytes, 0)?;
        if let Some(object) = self.memory.object_at_mut(address) {
            (object.bytes, object.is_constant) = (bytes, global.is_constant());
        }
        Ok(())
    }

    /// Writes a constant over zeros. Unlike a value, it may be as large as memory.
    fn lay_out(&mut self, constant: Const, bytes: &mut [Byte], depth: u32) -> Result<()> {
        let ctx = self.memory.ctx;
        let ty = constant.ty(ctx);
        let misfit = || Fault::invalid("an initializer does not fit its global");
        let bytes = ty.store_size(ctx).and_then(|size| bytes.get_mut(..size as usize)).ok_or_else(misfit)?;
        match constant.kind(ctx) {
            _ if bytes.is_empty() => {}
            ConstKind::Zero => {}
            ConstKind::Undef => bytes.fill(Byte::UNDEFINED),
            ConstKind::Poison => bytes.fill(Byte::of(&Val::Poison)),
            ConstKind::Bytes(text) => bytes.iter_mut().zip(text).for_each(|(byte, &bits)| *byte = Byte::new(bits)),
            ConstKind::Aggregate(members) if ty.is_aggregate(ctx) => {
                for (index, &member) in (0..).zip(members) {
                    let rest = ty.member_offset(ctx, index).and_then(|offset| bytes.get_mut(offset as usize..));
                    self.lay_out(member, rest.ok_or_else(misfit)?, deeper(depth)?)?;
                }
            }
            _ => encode(ctx, ty, &self.constant(constant, depth)?, bytes),
        }
        Ok(())
    }

    pub(super) fn constant(&mut self, constant: Const, depth: u32) -> Result<Val> {
        if let Some(known) = &self.constants[constant] {
            return Ok(known.clone());
        }
        let value = self.evaluate_constant(constant, deeper(depth)?)?;
        self.constants[constant] = Some(value.clone());
        Ok(value)
    }

    fn evaluate_constant(&mut self, constant: Const, depth: u32) -> Result<Val> {
        let ctx = self.memory.ctx;
        let ty = constant.ty(ctx);
        check_limits(ctx, ty)?;
        match constant.kind(ctx) {
            ConstKind::Int(value) => Ok(value.clone().into()),
            &ConstKind::Float(bits) => Ok(ApInt::from_unsigned(lane_width(ctx, ty), bits).into()),
            ConstKind::Null | ConstKind::None | ConstKind::Zero => Val::zero(ctx, ty),
            ConstKind::Undef => Val::undef(ctx, ty),
            ConstKind::Poison => Val::poison(ctx, ty),
            ConstKind::Aggregate(members) => members.iter().map(|&member| self.constant(member, depth)).collect(),
            ConstKind::Bytes(bytes) => Ok(bytes.iter().map(|&byte| Val::int(8, byte.into())).collect()),
            &ConstKind::Splat(lane) => (0..ty.lanes(ctx).unwrap_or(0)).map(|_| self.constant(lane, depth)).collect(),
            &ConstKind::DsoLocalEquivalent(function) | &ConstKind::NoCfi(function) => self.constant(function, depth),
            &ConstKind::Global(id) => match (self.addresses[id], &self.module[id]) {
                (Some(address), global) => Ok(self.memory.pointer(global.address_space(), address)),
                (None, global) => match (global.kind(), global.initializer()) {
                    (GlobalKind::Alias, Some(target)) => self.constant(target, depth),
                    (GlobalKind::IFunc, _) => Err(Fault::unsupported("ifunc")),
                    _ => Err(Fault::invalid("a removed global is used")),
                },
            },
            ConstKind::Expr(expr) => {
                let operand =
                    |&operand: &Const| Ok(Operand { ty: operand.ty(ctx), val: self.constant(operand, depth)? });
                let operands = &expr.operands().iter().map(operand).collect::<Result<Vec<_>>>()?;
                Operation { ctx, flags: expr.flags(), ty, operands }.evaluate(expr.op(), &self.memory)
            }
            ConstKind::BlockAddress { .. } => Err(Fault::unsupported("blockaddress")),
            ConstKind::InlineAsm(_) => Err(Fault::Unsupported("inline assembly".into())),
            _ => Err(Fault::Unsupported("this kind of constant".into())),
        }
    }
}
