//! Copying the blocks of one body into another.

use smallvec::SmallVec;

use crate::{Block, Body, BuildError, Const, Editor, IdMap, Inst, Value, ValueKind};

/// What stands in a copy for each argument, block and instruction of the original.
#[derive(Clone, Debug, Default)]
pub struct ValueMap {
    args: Vec<Value>,
    blocks: IdMap<Block, Option<Block>>,
    insts: IdMap<Inst, Option<Inst>>,
}

impl ValueMap {
    /// The copy of a block.
    pub fn block(&self, original: Block) -> Option<Block> {
        self.blocks[original]
    }

    /// The copy of an instruction.
    pub fn inst(&self, original: Inst) -> Option<Inst> {
        self.insts[original]
    }

    /// What stands for any value. Constants and metadata stand for themselves.
    pub fn value(&self, original: impl Into<Value>) -> Option<Value> {
        let original = original.into();
        match original.kind() {
            ValueKind::Arg(arg) => self.args.get(arg.index()).copied(),
            ValueKind::Block(block) => self.block(block).map(Value::from),
            ValueKind::Inst(inst) => self.inst(inst).map(Value::from),
            ValueKind::Wrapped(wrap) => self.inst(wrap).map(|wrap| ValueKind::Wrapped(wrap).into()),
            _ => Some(original),
        }
    }
}

/// Copying.
impl Editor<'_> {
    /// Copies the blocks of another body of this module to just before a block, or to the end, with `args` for its
    /// arguments. Names, flags, locations and metadata are kept as they are, and nothing branches to the copy yet.
    ///
    /// It is an error if `args` is not one value of the right type for each argument.
    pub fn copy_body(&mut self, source: &Body, args: &[Value], before: Option<Block>) -> Result<ValueMap, BuildError> {
        if !args.iter().map(|&arg| self.type_of(arg)).eq(source.arg_types().iter().copied()) {
            return Err(self.error_at_pos(None, "the values for a copy's arguments are not of the original's types"));
        }
        let mut map = ValueMap { args: args.to_vec(), ..ValueMap::default() };
        let mut copies = Vec::new();
        for block in source.blocks() {
            let new_block = self.create_block();
            self.place_block(new_block, before);
            self.set_block_pos(new_block, source.block_pos(block));
            self.set_name(new_block, source.name(block).unwrap_or_default());
            map.blocks[block] = Some(new_block);
            for inst in source.block_insts(block) {
                for wrap in source.operands(inst).iter().filter_map(|operand| operand.as_wrapped()) {
                    copies.push((wrap, *map.insts[wrap].get_or_insert_with(|| self.copy_shell(source, wrap))));
                }
                let copy = *map.insts[inst].insert(self.copy_shell(source, inst));
                self.place_inst(copy, new_block, None);
                copies.push((inst, copy));
            }
        }
        let ctx = self.context();
        for (inst, copy) in copies {
            let mapped =
                |&value: &Value| map.value(value).unwrap_or_else(|| ctx.poison(source.value_type(ctx, value)).into());
            self.set_operands(copy, &source.operands(inst).iter().map(mapped).collect::<SmallVec<[Value; 8]>>());
        }
        Ok(map)
    }

    /// A copy of an instruction with placeholders for its operands, which may not have been copied yet.
    fn copy_shell(&mut self, source: &Body, inst: Inst) -> Inst {
        let placeholders = SmallVec::<[Value; 8]>::from_elem(Const::FALSE.into(), source.operands(inst).len());
        let copy = self.create_inst(source.op(inst), source.inst_type(inst), &placeholders);
        self.set_flags(copy, source.flags(inst));
        self.set_pos(copy, source.pos(inst));
        self.set_location(copy, source.location(inst));
        self.set_attachments(copy, source.attachments(inst));
        self.set_name(copy, source.name(inst).unwrap_or_default());
        copy
    }
}
