//! Mapping a whole module into an empty one whose pointers may be of the other kind.
//!
//! With typed pointers, each constant pointer comes out as an `i8*`: a `bitcast` around one of its own type.

use irtool_ir::{
    CastOp, Const, ConstExpr, ConstKind, Context, Flags, Global, GlobalId, GlobalKind, Id, IdMap, MapRules, Mapper,
    MdNode, Module, Op, Rule, Symbol, Type, TypeKind, Value, result_type,
};

use super::{evidence, handles, signatures};

struct Retyping<'c> {
    from: &'c Context,
    to: &'c Context,
    replaces_mmx: bool,
    addresses: IdMap<GlobalId, Option<Const>>,
}

/// Puts `module`, mapped into `new`, in its own place.
pub(super) fn rebuild(module: &mut Module, mut new: Module, replaces_mmx: bool) {
    copy_header(module, &mut new);
    let is_typed = new.context().has_typed_pointers();
    let mut pointees = IdMap::<GlobalId, Vec<Option<Type>>>::new();
    module
        .functions()
        .filter(|_| is_typed)
        .for_each(|function| pointees[function.id()] = evidence::of_arguments(function));
    let defined = module.function_ids();
    let mut bodies = Vec::from_iter(defined.into_iter().filter_map(|id| Some((id, module.set_body(id, None)?))));

    let (from, (to, globals)) = (module.context(), new.context_and_globals_mut());
    let mut mapper = Mapper::between(from, to, Retyping { from, to, replaces_mmx, addresses: IdMap::new() });
    mapper.map_types(from.identified_structs());
    let mut ids = IdMap::<GlobalId, Option<GlobalId>>::new();
    for (id, old) in module.globals().iter() {
        let mut header = mapper.declare_global(old);
        let mut name = old.name().unwrap_or(Symbol::EMPTY).text(from).to_vec();
        if is_typed {
            let evident = Vec::from_iter(pointees[id].iter().map(|pointee| pointee.map(|ty| mapper.ty(ty))));
            header = header.retyped(signatures::of_global(to, &name, &header, &evident), header.address_space());
        }
        let mut twin = None;
        if old.is_function() && name.starts_with(b"llvm.") {
            // The `{}*` of `llvm.invariant.*` is no part of their names.
            let named =
                if name.starts_with(b"llvm.invariant.") { mapper.ty(old.value_type()) } else { header.value_type() };
            name = crate::intrinsics::rename(&name, (from, old.value_type()), (to, named));
            twin = globals.find(to, &name).filter(|&twin| globals[twin].value_type() == header.value_type());
        }
        let image = twin.unwrap_or_else(|| globals.add(to, name, header));
        ids[id] = Some(image);
        mapper.rules_mut().addresses[id] =
            Some(cast(to, globals[image].address(), to.pointer_type(old.address_space())));
    }
    for (old, image) in module.globals().iter().filter_map(|(id, old)| Some((old, ids[id]?))) {
        mapper.complete_global(old, &mut globals[image]);
        if is_typed {
            fit_initializer(to, &mut globals[image]);
        }
    }
    let mut map_named = |(name, nodes): (Symbol, &[MdNode])| {
        (name.text(from), Vec::from_iter(nodes.iter().map(|&node| mapper.node(node))))
    };
    let named = Vec::from_iter(module.all_named_metadata().map(&mut map_named));
    mapper.map_bodies(bodies.iter_mut().map(|(_, body)| body));
    drop(mapper);

    named.into_iter().for_each(|(name, nodes)| *new.named_metadata_mut(name) = nodes);
    for (image, body) in bodies.into_iter().filter_map(|(id, body)| Some((ids[id]?, body))) {
        new.set_body(image, Some(body));
    }
    if is_typed {
        strip_casts_in_metadata(&mut new);
    }
    *module = new;
}

fn copy_header(old: &Module, new: &mut Module) {
    let from = old.context();
    old.source_filename().into_iter().for_each(|name| new.set_source_filename(name));
    new.set_source_map(old.source_map().clone());
    new.set_producer(old.producer());
    new.set_spelling(from.spelling());
    if !old.triple().is_empty() {
        new.set_triple(old.triple());
    }
    old.stated_data_layout().into_iter().for_each(|layout| new.set_data_layout(layout.clone()));
    for (line, target) in old.assembly().iter().zip(old.assembly_targets()) {
        let target = target.map(|part| new.context().symbol(part.text(from)));
        new.push_assembly_for(line.text(from), target);
    }
    for (name, kind) in old.comdats() {
        let name = new.context().symbol(name.text(from));
        new.add_comdat(name, kind);
    }
}

/// Gives an initializer the type that its global needs, where that is not made of `i8*`s.
fn fit_initializer(ctx: &Context, global: &mut Global) {
    let (ty, Some(value)) = (global.value_type(), global.initializer()) else { return };
    let pointer = ctx.pointer_to(ty, global.address_space());
    let fitted = match global.kind() {
        GlobalKind::Alias => cast(ctx, value, pointer),
        GlobalKind::IFunc => {
            let space = value.ty(ctx).address_space(ctx).unwrap_or(0);
            cast(ctx, value, ctx.pointer_to(ctx.function_type(pointer, &[], false), space))
        }
        // A list of constructors.
        _ if value.ty(ctx) != ty => {
            let entry = ty.member(ctx, 0).unwrap_or(ty);
            let field =
                |old: Const, (index, &ty)| old.member(ctx, index).map_or(ctx.const_zero(ty), |old| cast(ctx, old, ty));
            let fit = |&old| {
                ctx.const_aggregate(entry, &Vec::from_iter((0..).zip(entry.children(ctx)).map(|it| field(old, it))))
            };
            ctx.const_with_operands(value, ty, &Vec::from_iter(value.operands(ctx).iter().map(fit)))
        }
        _ => value,
    };
    global.set_initializer(Some(fitted));
}

/// Those who read metadata look for the global itself.
fn strip_casts_in_metadata(module: &mut Module) {
    for node in (0..module.context().node_count()).map(MdNode::from_index) {
        for index in 0..node.operands(module.context()).len() {
            let Some(old) = node.operand(module.context(), index).as_const() else { continue };
            let new = uncast(module.context(), old);
            module.node_mut(node).map(|data| data.set_operand(index, new.into()));
        }
    }
}

/// A constant without the `bitcast` around it, if that is one between pointers of one shape.
pub(super) fn uncast(ctx: &Context, constant: Const) -> Const {
    let is_between_pointers =
        |inner: Type| inner.scalar(ctx).is_pointer(ctx) && inner.lanes(ctx) == constant.ty(ctx).lanes(ctx);
    match constant.as_expr(ctx).map(|expr| (expr.op(), expr.operands())) {
        Some((Op::Cast(CastOp::BitCast), &[inner])) if is_between_pointers(inner.ty(ctx)) => inner,
        _ => constant,
    }
}

/// A constant pointer as one with another pointee.
pub(super) fn cast(ctx: &Context, constant: Const, ty: Type) -> Const {
    let bare = uncast(ctx, constant);
    match bare.kind(ctx) {
        _ if bare.ty(ctx) == ty => bare,
        kind @ (ConstKind::Null | ConstKind::Zero | ConstKind::Undef | ConstKind::Poison | ConstKind::InlineAsm(_)) => {
            ctx.constant(ty, kind.clone())
        }
        _ => ctx.const_expr(ty, ConstExpr::new(Op::Cast(CastOp::BitCast), Flags::empty(), &[bare])),
    }
}

/// A pointer type, or a vector of them, with another pointee.
pub(super) fn pointing_to(ctx: &Context, pointer: Type, pointee: Type) -> Type {
    match pointer.scalar(ctx).address_space(ctx) {
        Some(space) => pointer.with_scalar(ctx, ctx.pointer_to(pointee, space)),
        None => pointer,
    }
}

impl MapRules for Retyping<'_> {
    fn ty(&mut self, old: Type) -> Rule<Type, TypeKind> {
        let new = match old.as_target(self.from) {
            Some(target) if self.to.has_typed_pointers() => handles::as_pointer(self.from, target, self.to),
            _ => (self.replaces_mmx && old == Type::X86_MMX).then(|| self.to.vector_type(Type::I64, 1)),
        };
        new.map_or(Rule::Rebuild, Rule::Use)
    }

    fn global(&mut self, old: GlobalId) -> Option<Const> {
        self.addresses[old]
    }

    fn finish_constant(&mut self, _: Const, new: Const) -> Const {
        let (ctx, ty) = (self.to, new.ty(self.to));
        let mut operands = match new.kind(ctx) {
            ConstKind::Zero if ty.is_pointer(ctx) => return ctx.const_zero(ty),
            ConstKind::Expr(_) | ConstKind::DsoLocalEquivalent(_) | ConstKind::NoCfi(_) => new.operands(ctx).to_vec(),
            _ => return new,
        };
        let (op, first) = (new.as_expr(ctx).map(ConstExpr::op), operands[0]);
        if op == Some(Op::Cast(CastOp::BitCast)) && first.ty(ctx) == ty {
            return first;
        }
        let bare = uncast(ctx, first);
        operands[0] = bare;
        let own = match op {
            _ if !ctx.has_typed_pointers() => return new,
            Some(op @ Op::Gep { source }) => {
                operands[0] = cast(ctx, first, pointing_to(ctx, first.ty(ctx), source));
                let values = Vec::from_iter(operands.iter().map(|&operand| Value::from(operand)));
                result_type(ctx, op, ty, &values, |index| operands[index].ty(ctx)).unwrap_or(ty)
            }
            Some(Op::Cast(CastOp::AddrSpaceCast)) => {
                pointing_to(ctx, ty, bare.ty(ctx).scalar(ctx).pointee(ctx).unwrap_or(Type::I8))
            }
            Some(Op::Cast(CastOp::PtrToInt)) => ty,
            Some(_) => return new,
            None => bare.ty(ctx),
        };
        cast(ctx, ctx.const_with_operands(new, own, &operands), ty)
    }
}
