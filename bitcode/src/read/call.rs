//! The records of `call`, `invoke` and `callbr`, and of the operand bundles before them.

use irtool_ir::{CallInfo, CallSig, CallingConv, Flags, Op, Type};

use super::function::{FunctionReader, Operation};
use super::look_up;
use crate::codes::function::{CALL, INVOKE};
use crate::codes::{FAST_MATH, TAIL_KINDS, call, read_flags};
use crate::error::{Result, ensure, fault};
use crate::stream::Record;

impl FunctionReader<'_> {
    pub(super) fn call(&mut self, code: u32, record: &mut Record<'_>) -> Result<Operation> {
        let ctx = self.ctx;
        let [attributes, bits] = record.array()?;
        let (has_type, convention) =
            if code == INVOKE { (call::INVOKE_HAS_TYPE, bits) } else { (call::HAS_TYPE, bits >> 1) };
        ensure!(bits & has_type != 0, "a call does not name its function's type");
        let mut flags = Flags::empty();
        let destinations = match code {
            CALL => {
                let fast_math = if bits & call::HAS_FAST_MATH != 0 { record.next()? } else { 0 };
                flags = read_flags(FAST_MATH, fast_math) | read_flags(TAIL_KINDS, bits);
                [&[][..]; 2]
            }
            INVOKE => [record.take(2)?.rest(), &[]],
            _ => {
                let (default, count) = (record.take(1)?.rest(), record.next()?);
                [default, record.take(count)?.rest()]
            }
        };
        let ty = self.tables.ty(record.next()?)?;
        let function =
            ty.as_function(ctx).ok_or_else(|| fault!("a call cannot have the type `{}`", ty.display(ctx)))?;
        self.typed_operand(record)?;
        for &param in function.params() {
            match param {
                Type::LABEL => self.label(record.next()?)?,
                Type::METADATA => self.metadata_operand(record)?,
                _ => drop(self.operand(record, param)?),
            }
        }
        while !record.is_empty() {
            self.typed_operand(record)?;
        }

        let mut sig = self.signature(attributes, convention as u32 & 0x3ff, ty)?;
        if !self.bundles.is_empty() {
            let mut info = sig.info(ctx).clone();
            info.set_bundles(&std::mem::take(&mut self.bundles));
            sig = CallSig::new(ctx, info);
            for (value, ty) in std::mem::take(&mut self.bundle_operands) {
                self.push(value, ty);
            }
        }
        destinations.into_iter().try_for_each(|indices| self.labels(indices))?;
        let op = match code {
            CALL => Op::Call(sig),
            INVOKE => Op::Invoke(sig),
            _ => Op::CallBr(sig),
        };
        Ok(Operation { flags, ..op.into() })
    }

    fn signature(&mut self, attributes: u64, convention: u32, ty: Type) -> Result<CallSig> {
        if let Some(&sig) = self.signatures.get(&(attributes, convention, ty)) {
            return Ok(sig);
        }
        let info = CallInfo::new(ty, CallingConv::from_number(convention), self.tables.attribute_list(attributes)?);
        Ok(*self.signatures.entry((attributes, convention, ty)).or_insert(CallSig::new(self.ctx, info)))
    }

    fn metadata_operand(&mut self, record: &mut Record<'_>) -> Result<()> {
        let value = self.metadata_value(self.number_at(record.next()?).into())?;
        self.push(value, Type::METADATA);
        Ok(())
    }

    pub(super) fn bundle(&mut self, mut record: Record<'_>) -> Result<()> {
        let tag = look_up(&self.tables.bundle_tags, record.next()?, "bundle tag")?;
        while let Some(&first) = record.rest().first() {
            if first == call::METADATA_OPERAND {
                record.next()?;
                self.metadata_operand(&mut record)?;
            } else {
                self.typed_operand(&mut record)?;
            }
        }
        self.bundles.push((tag, self.operands.len() as u32));
        self.bundle_operands.extend(self.operands.drain(..).zip(self.operand_types.drain(..)));
        Ok(())
    }
}
