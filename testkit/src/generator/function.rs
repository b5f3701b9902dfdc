//! Writing one function: what is in scope, and how the function begins and ends.

use irtool_ir::{Access, Align, Block, Builder, Context, GlobalId, Module, Type, Value};

use super::globals::Setting;
use super::rng::Rng;
use super::types::TypePool;
use super::{Built, Feature, WINDOW_ALIGN, WINDOW_SIZE};

/// Initialized memory that is only ever accessed at its own type or at those of its members.
#[derive(Clone, Copy, Debug)]
pub(super) struct Object {
    pub(super) pointer: Value,
    pub(super) ty: Type,
    pub(super) align: Align,
    pub(super) is_writable: bool,
}

/// A function that the entry calls, directly or not.
///
/// Its parameters are the hash, how many times more it is to call itself, a private and a local window, and any
/// others. It returns the new hash, alone or in a struct with another value.
#[derive(Clone, Copy, Debug)]
pub(super) struct Helper<'a> {
    pub(super) id: GlobalId,
    /// How deep in the call graph it is; the entry is at 0. A function calls only itself and deeper ones.
    pub(super) level: u32,
    pub(super) is_recursive: bool,
    /// The type of the object that its last parameter passes `byval`.
    pub(super) by_value: Option<Type>,
    pub(super) seed: u64,
    pub(super) statements: &'a [u64],
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Role<'a> {
    Entry,
    Helper(Helper<'a>),
}

/// The state of the function being written.
pub(super) struct Writer<'w, 'a> {
    pub(super) b: Builder<'w>,
    pub(super) ctx: &'w Context,
    pub(super) rng: Rng,
    pub(super) setting: &'w Setting<'a>,
    pub(super) type_pool: &'w TypePool,
    pub(super) helpers: &'w mut Vec<Helper<'a>>,
    pub(super) role: Role<'a>,
    /// The seeds of the statements still to write.
    pub(super) statements: &'a [u64],
    /// The values that dominate the current point. No bit of them is undefined, and none is a signalling NaN.
    pub(super) values: Vec<Value>,
    pub(super) objects: Vec<Object>,
    /// The `i64` that sums up everything computed so far.
    pub(super) hash: Value,
    /// The number of constructs, and of loops, around the current point.
    pub(super) depth: u32,
    pub(super) loop_depth: u32,
    output: Option<Value>,
}

impl<'a> Writer<'_, 'a> {
    pub(super) fn write(
        module: &mut Module,
        id: GlobalId,
        role: Role<'a>,
        statements: &'a [u64],
        rng: Rng,
        setting: &Setting<'a>,
        helpers: &mut Vec<Helper<'a>>,
    ) -> Built<()> {
        let mut editor = module.edit(id);
        let (ctx, entry) = (editor.context(), editor.append_block("entry"));
        let mut writer = Writer {
            b: editor.at_end(entry),
            ctx,
            rng,
            setting,
            type_pool: &setting.type_pool,
            helpers,
            role,
            statements,
            values: vec![setting.global_window.into()],
            objects: setting.objects.clone(),
            hash: ctx.const_int(Type::I64, 1).into(),
            depth: 0,
            loop_depth: 0,
            output: None,
        };
        let shuffles_blocks = writer.rng.one_in(4);
        match role {
            Role::Entry => writer.begin_entry()?,
            Role::Helper(helper) => writer.begin_helper(helper)?,
        }
        writer.write_statements(usize::MAX)?;
        writer.write_return()?;
        if shuffles_blocks {
            writer.shuffle_blocks();
        }
        Ok(())
    }

    /// Reads the input, and fills a private and a local window from it.
    fn begin_entry(&mut self) -> Built<()> {
        let [output, input] = match self.setting.buffers {
            Some(buffers) => buffers.map(Value::from),
            None => [self.b.arg(0), self.b.arg(1)],
        };
        let (output, input) = (self.b.as_pointer_to(output, Type::I8)?, self.b.as_pointer_to(input, Type::I8)?);
        let words = self.ctx.array_type(Type::I32, WINDOW_SIZE / 4);
        let private = self.alloca(words, window_align(0), true)?;
        let windows = [self.b.as_pointer_to(private, Type::I8)?, self.setting.local_window.into()];
        self.repeat(self.int(Type::I32, WINDOW_SIZE / 8), |this, index| {
            let source = this.word_at(input, index)?;
            let mut word = this.load(Type::I64, source, window_align(8))?;
            windows.iter().try_for_each(|&window| {
                word = this.b.mul(word, this.int(Type::I64, -3))?;
                let target = this.word_at(window, index)?;
                this.store(word, target, window_align(8)).map(drop)
            })
        })?;
        for offset in [0, 4, 8, 12] {
            let source = self.at_offset(input, offset)?;
            let word = self.load(Type::I32, source, window_align(offset))?;
            self.values.push(word);
        }
        self.values.extend(windows.into_iter().chain([output]));
        self.output = Some(output);
        Ok(())
    }

    fn begin_helper(&mut self, helper: Helper<'a>) -> Built<()> {
        self.hash = self.b.arg(0);
        self.values.extend(self.b.args());
        if let Some((ty, pointer)) = helper.by_value.and_then(|ty| Some((ty, self.values.pop()?))) {
            self.objects.push(Object { pointer, ty, align: self.align_of(ty), is_writable: true });
        }
        for value in self.values.clone().into_iter().skip(5) {
            self.observe(value)?;
        }
        if helper.is_recursive { self.recurse(helper) } else { Ok(()) }
    }

    /// Ends the current block by handing the hash on.
    pub(super) fn write_return(&mut self) -> Built<()> {
        let ty = self.b.function().return_type();
        let result = match (self.output, ty.member(self.ctx, 1)) {
            (Some(output), _) => {
                self.observe_windows()?;
                let target = self.at_offset(output, WINDOW_SIZE)?;
                self.store(self.hash, target, window_align(0))?;
                if ty == Type::VOID {
                    return self.b.ret_void().map(drop);
                }
                let high = self.b.lshr(self.hash, self.int(Type::I64, 32))?;
                let folded = self.b.xor(self.hash, high)?;
                self.b.trunc(folded, ty)?
            }
            (None, Some(other)) => {
                let (other, pair) = (self.value(other)?, self.b.insert_value(self.ctx.poison(ty), self.hash, &[0])?);
                self.b.insert_value(pair, other, &[1])?
            }
            (None, None) => self.hash,
        };
        self.b.ret(result).map(drop)
    }

    /// Moves some blocks to just after the entry, ahead of blocks that dominate them.
    fn shuffle_blocks(&mut self) {
        let blocks: Vec<Block> = self.b.blocks().collect();
        for &block in blocks.iter().skip(2).filter(|_| self.rng.one_in(3)) {
            self.b.place_block(block, Some(blocks[1]));
        }
    }
}

/// Shorthands.
impl Writer<'_, '_> {
    pub(super) fn has(&self, feature: Feature) -> bool {
        self.setting.options.has(feature)
    }

    pub(super) fn level(&self) -> u32 {
        match self.role {
            Role::Entry => 0,
            Role::Helper(helper) => helper.level,
        }
    }

    pub(super) fn block(&self) -> Block {
        self.b.current_block().expect("the builder stands in a block")
    }

    pub(super) fn int(&self, ty: Type, value: impl Into<i128>) -> Value {
        self.ctx.const_int(ty, value.into()).into()
    }

    pub(super) fn align_of(&self, ty: Type) -> Align {
        ty.abi_align(self.ctx).unwrap_or(Align::ONE)
    }

    /// The address space of a pointer, or of a vector of them.
    pub(super) fn space_of(&self, pointer: Value) -> u32 {
        self.b.type_of(pointer).scalar(self.ctx).address_space(self.ctx).unwrap_or(0)
    }

    /// An `alloca` at the start of the function, or else right here.
    pub(super) fn alloca(&mut self, ty: Type, align: Align, in_entry: bool) -> Built {
        let (op, pointer) = (irtool_ir::Op::Alloca { allocated: ty, align: Some(align) }, self.ctx.pointer_to(ty, 0));
        match self.b.entry().filter(|_| in_entry) {
            Some(entry) => self.b.at_start(entry).build(op, pointer, &[]).map(Value::from),
            None => self.b.build(op, pointer, &[]).map(Value::from),
        }
    }

    pub(super) fn at_offset(&mut self, bytes: Value, offset: u64) -> Built {
        if offset == 0 { Ok(bytes) } else { self.b.gep(Type::I8, bytes, &[self.int(Type::I64, offset)]) }
    }

    pub(super) fn word_at(&mut self, window: Value, index: Value) -> Built {
        let words = self.b.as_pointer_to(window, Type::I64)?;
        self.b.gep(Type::I64, words, &[index])
    }

    pub(super) fn load(&mut self, ty: Type, pointer: Value, align: Align) -> Built {
        let pointer = self.b.as_pointer_to(pointer, ty)?;
        self.b.load_with(ty, pointer, Access::default().with_align(align))
    }

    pub(super) fn store(&mut self, value: Value, pointer: Value, align: Align) -> Built<irtool_ir::Inst> {
        let ty = self.b.type_of(value);
        let pointer = self.b.as_pointer_to(pointer, ty)?;
        self.b.store_with(value, pointer, Access::default().with_align(align))
    }
}

/// The alignment of the offsets into a window that are multiples of `offset`.
pub(super) fn window_align(offset: u64) -> Align {
    Align::new(WINDOW_ALIGN).unwrap_or(Align::ONE).at_offset(offset)
}
