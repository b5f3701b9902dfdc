//! Keeping every byte where it is while the data layout changes. Pointers must be opaque.
//!
//! A type whose size or offsets would change stays the type of values, but no longer says anything about memory:
//! addresses are computed in bytes, objects are bytes or packed structs, and aggregates are accessed member by member.

use irtool_ir::{
    Access, Align, AttrKind, AttrList, AttrSet, AttrValue, Attribute, Const, ConstExpr, ConstMemo, Context, DataLayout,
    Editor, Flags, GepStep, GlobalKind, IdMap, Inst, Instruction, Module, Op, Type, Value,
};

use super::{Dialect, Result, edit};

/// A load or a store of more members is not taken apart.
const MAX_MEMBERS: usize = 1 << 12;

/// The types that another layout treats differently.
pub(super) struct Changes {
    /// Those whose size, or the offset of something in which, would change.
    moved: IdMap<Type, Option<Type>>,
    /// Those whose alignment would, which must be written wherever it was implied.
    realigned: IdMap<Type, bool>,
}

fn bytes(ctx: &Context, count: u64) -> Type {
    ctx.array_type(Type::I8, count)
}

impl Changes {
    /// `None` if no type that the module has made would change. Every context has `i128`, so that counts in code only.
    pub(super) fn of(module: &mut Module, layout: &DataLayout) -> Option<Self> {
        let shapes = |module: &Module| {
            let ctx = module.context();
            let offsets = |ty: Type| {
                (0..ty.as_struct(ctx).map_or(0, |ty| ty.fields().len()))
                    .map(move |field| ty.member_offset(ctx, field as u64))
            };
            let shape = |ty: Type| (ty, ty.abi_align(ctx), Vec::from_iter(offsets(ty).chain([ty.alloc_size(ctx)])));
            Vec::from_iter(ctx.all_types().map(shape))
        };
        let (before, old) = (shapes(module), module.context().data_layout().clone());
        module.set_data_layout(layout.clone());
        let after = shapes(module);
        module.set_data_layout(old);
        let (mut is_moved, mut realigned) = (IdMap::new(), IdMap::new());
        for (before, after) in before.iter().zip(&after) {
            (realigned[before.0], is_moved[before.0]) = (before.1 != after.1, before.2 != after.2);
        }
        let changes = Self { moved: edit::types_holding(module.context(), |ty| is_moved[ty]), realigned };
        let is_wide = |ty| ty == Type::I128;
        let has_others = before.iter().any(|&(ty, ..)| !is_wide(ty) && (changes.realigned[ty] || is_moved[ty]));
        let in_globals = || module.globals().iter().any(|(_, global)| changes.realigned[global.value_type()]);
        let in_code = || !edit::find(module, |inst| changes.affects(inst)).is_empty();
        (has_others || changes.realigned[Type::I128] && (in_globals() || in_code())).then_some(changes)
    }

    fn is_moved(&self, ctx: &Context, ty: Type) -> bool {
        self.moved[ty].is_some() && ty.alloc_size(ctx).is_some()
    }

    fn affects(&self, inst: Instruction<'_>) -> bool {
        let ctx = inst.context();
        let (ty, align) = match inst.op() {
            Op::Gep { source } => return self.is_moved(ctx, source),
            Op::Alloca { allocated, align } => (allocated, align),
            Op::Load(access) | Op::Store(access) => (edit::value_type(inst), access.align()),
            op => {
                return op.call_sig().is_some_and(|sig| {
                    let old = sig.info(ctx).attributes();
                    self.attributes(ctx, old) != old
                });
            }
        };
        self.is_moved(ctx, ty) || self.realigned[ty] && align.is_none()
    }

    /// Rewrites the module, while it has the old layout.
    pub(super) fn apply(&self, module: &mut Module, to: Dialect) -> Result<()> {
        edit::rewrite_each(module, |inst| self.affects(inst), |editor, inst| self.rewrite(editor, inst, to))?;
        let mut addresses = IdMap::<Const, Option<Const>>::new();
        for id in Vec::from_iter(module.globals().ids()) {
            let (ctx, mut header) = (module.context(), module[id].clone());
            let (ty, is_variable) = (header.value_type(), header.kind() == GlobalKind::Variable);
            header.set_attributes(self.attributes(ctx, header.attributes()));
            if is_variable && (self.realigned[ty] || self.is_moved(ctx, ty)) {
                header.set_align(header.align().or(ty.abi_align(ctx)));
            }
            if is_variable && self.is_moved(ctx, ty) {
                let value = header.initializer().map(|value| self.packed(ctx, value));
                let ty = value.map_or(bytes(ctx, ty.alloc_size(ctx).unwrap_or(0)), |value| value.ty(ctx));
                let new = module
                    .replace_global(id, header.clone().set_initializer(value).retyped(ty, header.address_space()));
                addresses[header.address()] = Some(module[new].address());
            } else {
                module[id] = header;
            }
        }
        let mut memo = ConstMemo::new();
        module.replace_constants(|ctx, root| {
            Some(
                memo.rewrite(ctx, root, |old| {
                    addresses[old].or_else(|| self.constant_address(ctx, old)).unwrap_or(old)
                }),
            )
        });
        Ok(())
    }

    fn attributes(&self, ctx: &Context, list: AttrList) -> AttrList {
        let param = |&set: &AttrSet| {
            set.attributes(ctx).iter().fold(set, |mut new, attribute| {
                let &Attribute::Known(kind, AttrValue::Type(ty)) = attribute else { return new };
                let implies_align = kind == AttrKind::ByVal && !set.has(ctx, AttrKind::Align);
                if let Some(align) = ty.abi_align(ctx).filter(|_| implies_align && self.realigned[ty]) {
                    new = new.with(ctx, Attribute::Known(AttrKind::Align, AttrValue::Int(align.bytes())));
                }
                match ty.alloc_size(ctx).filter(|_| self.is_moved(ctx, ty)) {
                    Some(size) => new.with(ctx, Attribute::Known(kind, AttrValue::Type(bytes(ctx, size)))),
                    None => new,
                }
            })
        };
        ctx.attr_list(list.function(ctx), list.result(ctx), &Vec::from_iter(list.params(ctx).iter().map(param)))
    }

    fn constant_address(&self, ctx: &Context, old: Const) -> Option<Const> {
        let expr = old.as_expr(ctx)?;
        let (Op::Gep { source }, [base, indices @ ..]) = (expr.op(), expr.operands()) else { return None };
        let indices = Vec::from_iter(indices.iter().map(|&index| Value::from(index)));
        let steps = self.is_moved(ctx, source).then(|| byte_steps(ctx, source, &indices))??;
        steps.into_iter().try_fold(*base, |base, (source, index)| {
            let (index, flags) = (index.as_const()?, expr.flags());
            let ty =
                if base.ty(ctx).is_vector(ctx) { base.ty(ctx) } else { index.ty(ctx).with_scalar(ctx, base.ty(ctx)) };
            Some(ctx.const_expr(ty, ConstExpr::new(Op::Gep { source }, flags, &[base, index])))
        })
    }

    /// A packed struct with the bytes of a constant.
    fn packed(&self, ctx: &Context, root: Const) -> Const {
        let (mut members, mut end, mut stack) = (Vec::new(), 0, vec![(0, root)]);
        let pad =
            |members: &mut Vec<Const>, count| members.extend((count > 0).then(|| ctx.const_zero(bytes(ctx, count))));
        while let Some((offset, value)) = stack.pop() {
            let ty = value.ty(ctx);
            if !self.is_moved(ctx, ty) {
                pad(&mut members, offset - end);
                members.push(value);
                end = offset + ty.alloc_size(ctx).unwrap_or(0);
            } else if let Some(number) = value.as_int(ctx) {
                // The integer's own size would change, so it is given as bytes.
                let mut image = number.to_le_bytes();
                image.resize(ty.store_size(ctx).unwrap_or(0) as usize, 0);
                if ctx.data_layout().is_big_endian() {
                    image.reverse();
                }
                stack.push((offset, ctx.const_bytes(&image)));
            } else {
                let parts = (0..value.operands(ctx).len() as u64).rev();
                stack.extend(
                    parts.filter_map(|index| Some((offset + ty.member_offset(ctx, index)?, value.member(ctx, index)?))),
                );
            }
        }
        pad(&mut members, root.ty(ctx).alloc_size(ctx).unwrap_or(end) - end);
        let ty = ctx.struct_type(&Vec::from_iter(members.iter().map(|member| member.ty(ctx))), true);
        match root.kind(ctx) {
            _ if root.is_zero(ctx) => ctx.const_zero(ty),
            kind if root.is_undefined(ctx) => ctx.constant(ty, kind.clone()),
            _ => ctx.const_aggregate(ty, &members),
        }
    }

    fn rewrite(&self, editor: &mut Editor<'_>, inst: Inst, to: Dialect) -> Result<()> {
        let (ctx, op, operands) = (editor.context(), editor.op(inst), editor.operands(inst).to_vec());
        let (ty, flags) = (edit::value_type(editor.inst(inst)), editor.flags(inst));
        match op {
            Op::Alloca { allocated, align } => {
                let size = allocated.alloc_size(ctx).filter(|_| self.is_moved(ctx, allocated));
                let align = align.or(allocated.abi_align(ctx));
                editor.set_op(inst, Op::Alloca { allocated: size.map_or(allocated, |size| bytes(ctx, size)), align });
            }
            Op::Gep { source } => {
                let mut address = operands[0];
                for (source, index) in byte_steps(ctx, source, &operands[1..]).unwrap_or_default() {
                    address = editor.before(inst).with_flags(flags).gep(source, address, &[index])?;
                }
                editor.replace(inst, address);
            }
            Op::Load(access) | Op::Store(access) => {
                let align = access.align().or(ty.abi_align(ctx));
                editor.set_op(inst, edit::with_align(op, align));
                if self.is_moved(ctx, ty) && ty.is_aggregate(ctx) {
                    let what = format!("layout for an access to all of `{}`", ty.display(ctx));
                    let members = self.members(ctx, ty).ok_or_else(|| to.refuse(what, editor.inst(inst).place()))?;
                    split_access(editor, inst, &members, align.unwrap_or(Align::ONE), flags)?;
                }
            }
            _ => edit::change_signature(editor, inst, |info| {
                _ = info.set_attributes(self.attributes(ctx, info.attributes()))
            }),
        }
        Ok(())
    }

    /// The largest parts of an aggregate that can be accessed whole, unless there are too many.
    fn members(&self, ctx: &Context, root: Type) -> Option<Vec<Member>> {
        let (mut members, mut stack) = (Vec::new(), vec![Member { path: Vec::new(), offset: 0, ty: root }]);
        let mut budget = MAX_MEMBERS;
        while let Some(member) = stack.pop() {
            if !self.is_moved(ctx, member.ty) || !member.ty.is_aggregate(ctx) {
                members.push(member);
                continue;
            }
            let count = member.ty.member_count(ctx)?;
            budget = budget.checked_sub(count.try_into().ok()?)?;
            for index in (0..count).rev() {
                let (offset, ty) =
                    (member.offset + member.ty.member_offset(ctx, index)?, member.ty.member(ctx, index)?);
                stack.push(Member { path: [&member.path[..], &[index as u32]].concat(), offset, ty });
            }
        }
        Some(members)
    }
}

struct Member {
    path: Vec<u32>,
    offset: u64,
    ty: Type,
}

/// The source type and the one index of each of some `getelementptr`s over bytes that add what `indices` do.
fn byte_steps(ctx: &Context, source: Type, indices: &[Value]) -> Option<Vec<(Type, Value)>> {
    let known = indices.iter().map(|index| index.as_const()?.splat_value(ctx)?.as_u64(ctx));
    let step = |(step, &index): (Option<GepStep>, &Value)| match step? {
        GepStep::Stride(stride) => Some((bytes(ctx, stride), index)),
        GepStep::Field(offset) => {
            let ty = index.as_const()?.ty(ctx).with_scalar(ctx, Type::I64);
            Some((Type::I8, ctx.const_int(ty, offset.into()).into()))
        }
    };
    source.gep_steps(ctx, known).zip(indices).map(step).collect()
}

fn split_access(editor: &mut Editor<'_>, inst: Inst, members: &[Member], align: Align, flags: Flags) -> Result<()> {
    let (ctx, operands) = (editor.context(), editor.operands(inst).to_vec());
    let (stored, pointer) =
        if let [value, pointer] = operands[..] { (Some(value), pointer) } else { (None, operands[0]) };
    let mut whole = stored.unwrap_or_else(|| ctx.undef(editor.inst_type(inst)).into());
    let mut builder = editor.before(inst);
    for Member { path, offset, ty } in members {
        let address = builder.gep(Type::I8, pointer, &[ctx.const_int(Type::I64, (*offset).into()).into()])?;
        let access = Access::default().with_align(align.at_offset(*offset));
        if stored.is_some() {
            let member = builder.extract_value(whole, path)?;
            builder.with_flags(flags).store_with(member, address, access)?;
        } else {
            let member = builder.with_flags(flags).load_with(*ty, address, access)?;
            whole = builder.insert_value(whole, member, path)?;
        }
    }
    if stored.is_some() {
        editor.erase(inst)
    } else {
        editor.replace(inst, whole)
    }
    Ok(())
}
