//! `lower-bytes`: each byte type becomes the integer type of its width, everywhere in the module.
//!
//! SPIR-V's integers carry any bits, those of a pointer too. A `bitcast` between bytes and pointers becomes a
//! conversion between integers and pointers.

use irtool_ir::{
    AttrList, AttrValue, Attribute, CastOp, Const, ConstExpr, ConstKind, ConstMemo, Context, Editor, Flags, GlobalId,
    Id, IdMap, Inst, MapRules, Mapper, Module, Op, Rule, Type, TypeKind,
};

use crate::Target;
use crate::emit::Emit;
use crate::error::Result;
use crate::rules::Rules;

/// The types that are bytes, or that are made of such a type.
fn holders(ctx: &Context) -> IdMap<Type, bool> {
    let (mut holds, mut users) = (IdMap::new(), IdMap::<Type, Vec<Type>>::new());
    ctx.all_types().for_each(|ty| ty.children(ctx).iter().for_each(|&child| users[child].push(ty)));
    let mut found = Vec::from_iter(ctx.all_types().filter(|ty| ty.is_byte(ctx)));
    while let Some(ty) = found.pop() {
        holds[ty] = true;
        found.append(&mut users[ty]);
    }
    holds
}

fn attribute_types(ctx: &Context, list: AttrList) -> impl Iterator<Item = Type> {
    list.params(ctx).iter().flat_map(|set| set.attributes(ctx)).filter_map(|attribute| match attribute {
        &Attribute::Known(_, AttrValue::Type(ty)) => Some(ty),
        _ => None,
    })
}

/// The first global that mentions a byte type.
pub(crate) fn first_user(module: &Module) -> Option<GlobalId> {
    let ctx = Some(module.context()).filter(|ctx| ctx.has_byte_types())?;
    let (holds, mut memo) = (holders(ctx), ConstMemo::new());
    let in_list = |list| attribute_types(ctx, list).any(|ty| holds[ty]);
    let in_op = |op: Op| match op {
        Op::Alloca { allocated: ty, .. } | Op::Gep { source: ty } => holds[ty],
        _ => op.call_sig().is_some_and(|sig| in_list(sig.info(ctx).attributes())),
    };
    let mut in_constant = |root| {
        memo.compute(ctx, root, |constant, inner: &[bool]| {
            holds[constant.ty(ctx)]
                || inner.contains(&true)
                || constant.as_expr(ctx).is_some_and(|expr| in_op(expr.op()))
        })
    };
    module.globals().ids().find(|&id| {
        let (global, mut body) = (&module[id], module.function(id).into_iter().flat_map(|f| f.instructions()));
        holds[global.value_type()]
            || in_list(global.attributes())
            || global.constants().any(&mut in_constant)
            || body.any(|inst| {
                let mut constants = inst.operands().iter().filter_map(|operand| operand.as_const());
                holds[inst.ty()] || in_op(inst.op()) || constants.any(&mut in_constant)
            })
    })
}

/// Turns every byte type into the integer type of its width. Returns whether the module used any.
pub fn lower_bytes(module: &mut Module) -> Result<bool> {
    let Some(id) = first_user(module) else { return Ok(false) };
    run(module, &super::rules_for(Target::default()), &[id]).map(|()| true)
}

pub(super) fn run(module: &mut Module, rules: &Rules, _: &[GlobalId]) -> Result<()> {
    let mut lowering = Lowering::new(module.context());
    module.retain_structs(|ty| lowering.types[ty].is_none());
    for id in Vec::from_iter(module.globals().ids()) {
        let attributes = Mapper::within(module.context(), &lowering).attributes(module[id].attributes());
        let old = module[id].set_attributes(attributes);
        if let Some(ty) = lowering.types[old.value_type()] {
            let header = old.retyped(ty, old.address_space());
            let new = module.replace_global(id, header);
            lowering.globals[id] = Some((new, module[new].address()));
        }
    }
    let mut memo = ConstMemo::new();
    module
        .replace_constants(|ctx, root| Some(memo.compute(ctx, root, |old, parts| lowering.constant(ctx, old, parts))));
    module.function_ids().into_iter().try_for_each(|id| lowering.body(&mut module.edit(id), rules))
}

/// What stands for each type and each global that changes.
struct Lowering {
    types: IdMap<Type, Option<Type>>,
    globals: IdMap<GlobalId, Option<(GlobalId, Const)>>,
}

impl MapRules for &Lowering {
    fn ty(&mut self, old: Type) -> Rule<Type, TypeKind> {
        Rule::Use(Lowering::ty(self, old))
    }
}

struct Integers<'c>(&'c Context);

impl MapRules for Integers<'_> {
    fn ty(&mut self, old: Type) -> Rule<Type, TypeKind> {
        if let TypeKind::Byte(bits) = *old.kind(self.0) { Rule::Use(self.0.int_type(bits)) } else { Rule::Rebuild }
    }
}

impl Lowering {
    fn new(ctx: &Context) -> Self {
        let (mut mapper, mut types) = (Mapper::within(ctx, Integers(ctx)), IdMap::new());
        let all = Vec::from_iter(ctx.all_types());
        mapper.map_types(Vec::from_iter(ctx.identified_structs()));
        for ty in all {
            types[ty] = Some(mapper.ty(ty)).filter(|&new| new != ty);
        }
        Self { types, globals: IdMap::new() }
    }

    fn ty(&self, ty: Type) -> Type {
        self.types[ty].unwrap_or(ty)
    }

    fn constant(&self, ctx: &Context, old: Const, parts: &[Const]) -> Const {
        let ty = self.ty(old.ty(ctx));
        match *old.kind(ctx) {
            ConstKind::Global(id) => self.globals[id].map_or(old, |(_, address)| address),
            ConstKind::BlockAddress { function, label } => {
                let function = self.globals[function].map_or(function, |(new, _)| new);
                ctx.constant(ty, ConstKind::BlockAddress { function, label })
            }
            ConstKind::Expr(ref expr) => match pointer_conversion(ctx, expr.op(), parts[0].ty(ctx), ty) {
                Some(casts) => casts.into_iter().fold(parts[0], |value, (op, ty)| match value.ty(ctx) == ty {
                    true => value,
                    false => ctx.const_expr(ty, ConstExpr::new(Op::Cast(op), Flags::empty(), &[value])),
                }),
                None => {
                    let new = ConstExpr::new(Mapper::within(ctx, self).op(expr.op()), expr.flags(), parts);
                    ctx.const_expr(ty, new.with_in_range(expr.in_range().cloned()))
                }
            },
            _ => ctx.const_with_operands(old, ty, parts),
        }
    }

    fn body(&self, editor: &mut Editor<'_>, rules: &Rules) -> Result<()> {
        let ctx = editor.context();
        for arg in editor.args().filter_map(|value| value.as_arg()) {
            let ty = self.ty(editor.type_of(arg));
            editor.set_arg_type(arg, ty);
        }
        let mut mapper = Mapper::within(ctx, self);
        for inst in (0..editor.inst_capacity()).map(Inst::from_index) {
            let (op, ty) = (mapper.op(editor.op(inst)), self.ty(editor.inst_type(inst)));
            editor.set_op(inst, op);
            editor.set_inst_type(inst, ty);
        }
        for inst in Vec::from_iter(editor.insts()) {
            let &[value] = editor.operands(inst) else { continue };
            if let Some(casts) = pointer_conversion(ctx, editor.op(inst), editor.type_of(value), editor.inst_type(inst))
            {
                let new = Emit::before(editor, rules, inst, |e| {
                    casts
                        .into_iter()
                        .fold(value, |value, (op, ty)| if e.ty(value) == ty { value } else { e.cast(op, value, ty) })
                })?;
                editor.replace(inst, new);
            }
        }
        Ok(())
    }
}

/// The two casts that stand for a `bitcast` which has pointers on one side only, with their results.
fn pointer_conversion(ctx: &Context, op: Op, from: Type, to: Type) -> Option<[(CastOp, Type); 2]> {
    let addresses = |ty: Type| {
        let space = ty.scalar(ctx).address_space(ctx)?;
        Some(ty.with_scalar(ctx, ctx.int_type(ctx.data_layout().pointer_width(space))))
    };
    match (op == Op::Cast(CastOp::BitCast)).then(|| (addresses(from), addresses(to)))? {
        (Some(between), None) => Some([(CastOp::PtrToInt, between), (CastOp::BitCast, to)]),
        (None, Some(between)) => Some([(CastOp::BitCast, between), (CastOp::IntToPtr, to)]),
        _ => None,
    }
}
