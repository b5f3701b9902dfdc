//! What the steps share that turn the initializer of a variable into code.

use irtool_ir::{
    Align, AttrKind, AttrSet, AttrValue, Attribute, CallSig, Const, ConstMemo, Context, Global, GlobalId, IdMap,
    Intrinsic, Module, Op, Type, Value,
};

use super::callers::{make_internal, suffixed_name};
use crate::emit::{Address, Emit};
use crate::rules::{CONSTANT, is_for_tools};

/// Finds the addresses of some variables inside constants.
pub(super) struct Mentions {
    positions: IdMap<GlobalId, Option<usize>>,
    known: ConstMemo<bool>,
}

impl Mentions {
    pub(super) fn of(variables: &[GlobalId]) -> Self {
        let mut positions = IdMap::new();
        variables.iter().enumerate().for_each(|(position, &id)| positions[id] = Some(position));
        Self { positions, known: ConstMemo::new() }
    }

    /// The position of the variable whose address this is.
    pub(super) fn position(&self, ctx: &Context, constant: Const) -> Option<usize> {
        self.positions[constant.as_global(ctx)?]
    }

    /// Whether there is any in a constant.
    pub(super) fn any(&mut self, ctx: &Context, root: Const) -> bool {
        let is_one = |constant: Const| constant.as_global(ctx).is_some_and(|id| self.positions[id].is_some());
        match root.operands(ctx) {
            [] => is_one(root),
            _ => self.known.compute(ctx, root, |constant, inner| is_one(constant) || inner.contains(&true)),
        }
    }

    /// The positions of those in some constants, each once.
    pub(super) fn all(&mut self, ctx: &Context, roots: impl IntoIterator<Item = Const>) -> Vec<usize> {
        let (mut seen, mut found) = (ConstMemo::new(), Vec::new());
        for root in roots {
            if self.any(ctx, root) {
                seen.visit(ctx, root, |part| found.extend(self.position(ctx, part)));
            }
        }
        found
    }

    /// Those in the initializers of the other globals: of the program's data, or else of what is for tools alone.
    pub(super) fn in_other_globals(&mut self, module: &Module, for_tools: bool) -> Vec<usize> {
        let ctx = module.context();
        let is_other = |&(id, global): &(GlobalId, &Global)| {
            self.positions[id].is_none() && is_for_tools(ctx, global) == for_tools
        };
        let roots = Vec::from_iter(module.globals().iter().filter(is_other).flat_map(|(_, global)| global.constants()));
        self.all(ctx, roots)
    }
}

pub(super) fn alignment(ctx: &Context, variable: &Global) -> Align {
    variable.align().or(variable.value_type().abi_align(ctx)).unwrap_or(Align::ONE)
}

/// Adds a variable in constant memory with the initializer of another.
pub(super) fn add_image(module: &mut Module, variable: GlobalId) -> GlobalId {
    let (ctx, old) = (module.context(), &module[variable]);
    let mut image = old.retyped(old.value_type(), CONSTANT);
    make_internal(image.set_constant(true).set_section(None).set_align(Some(alignment(ctx, old))));
    module.add_global(suffixed_name(ctx, old, ".constant"), image)
}

/// Copies all of a variable in constant memory.
pub(super) fn copy_image(e: &Emit<'_>, image: GlobalId, to: Value) {
    let (from, ty, align) = e.with(|editor| {
        let image = &editor.globals()[image];
        (image.address(), image.value_type(), alignment(e.ctx, image))
    });
    let (to, from) = (e.pointer_to(Type::I8, to), e.pointer_to(Type::I8, from.into()));
    let size = size_of(e, ty, to);
    aligned(e, e.build(|builder| builder.memcpy(to, from, size)), 2, align);
}

/// Sets all the bytes of a value of type `ty` to zero.
pub(super) fn clear(e: &Emit<'_>, ty: Type, to: Address) {
    let pointer = e.pointer_to(Type::I8, to.pointer);
    let args = [pointer, e.zero(Type::I8), size_of(e, ty, pointer), Const::FALSE.into()];
    let overloads = [e.ty(pointer), e.ty(args[2])];
    aligned(
        e,
        e.build(|builder| builder.call_intrinsic(Intrinsic::Memset, &overloads, Type::VOID, &args)),
        1,
        to.align,
    );
}

fn size_of(e: &Emit<'_>, ty: Type, pointer: Value) -> Value {
    e.int(e.ctx.int_type(e.index_width(pointer)), ty.alloc_size(e.ctx).unwrap_or(0))
}

/// States the alignment of the first `count` arguments of a call.
fn aligned(e: &Emit<'_>, call: Value, count: usize, align: Align) {
    let set = e.ctx.attr_set([Attribute::Known(AttrKind::Align, AttrValue::Int(align.bytes()))]);
    e.with(|editor| {
        let Some((call, sig)) = call.as_inst().and_then(|call| Some((call, editor.op(call).call_sig()?))) else {
            return;
        };
        let mut info = sig.info(e.ctx).clone();
        info.set_attributes(e.ctx.attr_list(AttrSet::EMPTY, AttrSet::EMPTY, &vec![set; count]));
        editor.set_op(call, Op::Call(CallSig::new(e.ctx, info)));
    });
}

/// A constant as instructions, as far as it holds addresses of the variables. `address` gives each, by its position.
pub(super) fn expand(
    e: &Emit<'_>,
    mentions: &mut Mentions,
    expanded: &mut ConstMemo<Value>,
    root: Const,
    address: impl Fn(usize) -> Value,
) -> Value {
    let settle = |constant| match mentions.position(e.ctx, constant) {
        Some(position) => Some(address(position)),
        None => (!mentions.any(e.ctx, constant)).then_some(constant.into()),
    };
    expanded.compute_pruned(e.ctx, root, settle, |constant, operands| {
        e.build(|builder| builder.expand_constant(constant, operands))
    })
}
