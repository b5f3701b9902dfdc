//! Moving the units into one module, as planned.
//!
//! First every unit's structs are matched and its globals declared, so that all addresses are known. Then each unit's
//! initializers, bodies and metadata follow. A body is mapped where it stands, and is never copied.

use indexmap::{IndexMap, IndexSet};
use irtool_ir::{
    AttrKind, AttrList, Body, CallSig, CastOp, Const, ConstExpr, Context, Flags, Global, GlobalId, GlobalKind, Globals,
    Id, IdMap, Inst, Linkage, MdNode, Module, Op, SourceMap, SourcePos, Symbol, Type, Visibility,
};
use rustc_hash::{FxBuildHasher, FxHashSet};

use crate::error::Result;
use crate::plan::{Fate, Plan};
use crate::rules::{self, Shared, UnitMapper};
use crate::structs::{self, Structs};
use crate::unit::{Def, Unit};
use crate::{LinkError, LinkErrorKind, flags, header, intrinsics};

/// What a unit has in the result.
#[derive(Default)]
struct Placement {
    structs: structs::Images,
    globals: IdMap<GlobalId, Option<GlobalId>>,
    /// Where its source positions start, and the one for what has none.
    start: usize,
    whole: Option<SourcePos>,
}

struct Mover {
    plan: Plan,
    result: Module,
    placements: Vec<Placement>,
    structs: Structs,
    shared: Shared,
    /// For each symbol, the first type that it was seen with, and its elements if it is appending.
    symbol_types: Vec<Option<Type>>,
    elements: Vec<Vec<Const>>,
    named: IndexMap<Symbol, IndexSet<MdNode, FxBuildHasher>, FxBuildHasher>,
    flags: flags::Flags,
}

pub(crate) fn merge(units: Vec<Unit>, warnings: &mut Vec<LinkError>) -> Result<Module> {
    let plan = Plan::new(&units)?;
    let mut mover = Mover {
        result: header::merge(&units, warnings),
        placements: Vec::new(),
        structs: Structs::default(),
        shared: Shared::default(),
        symbol_types: vec![None; plan.symbols.all.len()],
        elements: vec![Vec::new(); plan.symbols.all.len()],
        named: IndexMap::default(),
        flags: flags::Flags::default(),
        plan,
    };
    let (mut files, mut locals) = (SourceMap::default(), Vec::new());
    for (index, unit) in units.iter().enumerate() {
        let start = files.end();
        unit.add_files_to(&mut files);
        let whole = files.files().last().and_then(|file| file.whole());
        mover.placements.push(Placement { start, whole, ..Placement::default() });
        mover.declare(&units, index, &mut locals)?;
    }
    // Local globals are named last, since it is they that give way.
    locals.into_iter().for_each(|(id, name)| mover.result.rename_global(id, name));
    mover.result.set_source_map(files);
    units.into_iter().enumerate().try_for_each(|(index, unit)| mover.define(index, unit, warnings))?;
    mover.finish()
}

impl Mover {
    fn declare<'u>(&mut self, units: &'u [Unit], unit: usize, locals: &mut Vec<(GlobalId, &'u [u8])>) -> Result<()> {
        let (module, plan, placement) = (&units[unit].module, &self.plan, &mut self.placements[unit]);
        let (from, (to, globals)) = (module.context(), self.result.context_and_globals_mut());
        // Appending variables agree in their elements, and other symbols in their whole type.
        let compared = |id: GlobalId| {
            let (position, ty) = (plan.symbols.position(Def { unit, id })?, module[id].value_type());
            Some((position, if plan.symbols.all[position].parts.is_empty() { ty } else { ty.member(from, 0)? }))
        };
        let pairs =
            module.globals().ids().filter_map(compared).filter_map(|(at, ty)| Some((ty, self.symbol_types[at]?)));
        placement.structs = self.structs.add(from, to, &Vec::from_iter(pairs));
        if unit == 0 {
            self.shared.used_structs.extend(to.identified_structs());
        }

        let mut mapper =
            rules::mapper((from, to), &placement.structs, &mut self.shared).with_positions_from(placement.start);
        for (id, old) in module.globals().iter() {
            let (def, fate) = (Def { unit, id }, plan.fates[unit][id]);
            let (resolution, winner) = (plan.symbols.of(def), plan.symbols.winner(def));
            if let Some((position, ty)) = compared(id).filter(|_| plan.fates[winner.unit][winner.id] != Fate::Dropped) {
                let (ty, is_part) = (mapper.ty(ty), plan.elements[unit].contains_key(&id));
                let first = if is_part && winner == def { None } else { self.symbol_types[position] };
                self.symbol_types[position] = first.or(Some(ty));
                if is_part && first.is_some_and(|first| first != ty) {
                    let message = "appending variables of one name have elements of two types";
                    return Err(LinkError::clash(
                        LinkErrorKind::Appending,
                        message,
                        winner.origin(units),
                        def.origin(units),
                    ));
                }
            }
            if fate == Fate::Dropped {
                continue;
            }
            let mut new = mapper.declare_global(old);
            new.set_pos(new.pos().or(placement.whole));
            let name: &[u8] = old.name().unwrap_or(Symbol::EMPTY).text(from);
            if intrinsics::is_intrinsic(module, id) {
                let name = intrinsics::rename(name, (from, old.value_type()), (to, new.value_type()));
                let known = globals.find(to, &name).filter(|&known| globals[known].value_type() == new.value_type());
                placement.globals[id] = Some(known.unwrap_or_else(|| globals.add(to, name, new)));
                continue;
            }
            new.set_attributes(allow_callbacks(to, new.attributes()));
            let resolution = resolution.filter(|_| fate == Fate::Kept);
            if let Fate::Hidden(linkage) = fate {
                new.set_linkage(linkage).set_visibility(Visibility::Default).set_dll_storage(None);
            } else if let Some(resolution) = resolution {
                if !resolution.is_defined() && !old.is_declaration() {
                    new = declaration_of(to, new);
                } else if let Some(element) = new.value_type().member(to, 0).filter(|_| !resolution.parts.is_empty()) {
                    let count =
                        resolution.parts.iter().map(|part| plan.elements[part.unit][&part.id].len() as u64).sum();
                    new = new.retyped(to.array_type(element, count), new.address_space());
                }
                resolution.apply(&mut new);
            }
            let added = globals.add(to, if resolution.is_some() { name } else { b"" }, new);
            locals.extend(resolution.is_none().then_some((added, name)));
            placement.globals[id] = Some(added);
        }
        Ok(())
    }

    fn define(&mut self, unit: usize, mut source: Unit, warnings: &mut Vec<LinkError>) -> Result<()> {
        let (plan, placements) = (&self.plan, &self.placements);
        let placement = &placements[unit];
        let moved = source.module.globals().ids().filter(|&id| plan.is_defined(Def { unit, id }));
        let moved = Vec::from_iter(moved.filter_map(|id| Some((id, placement.globals[id]?))));
        let mut bodies =
            Vec::from_iter(moved.iter().filter_map(|&(old, new)| Some((new, source.module.set_body(old, None)?))));

        let module = &source.module;
        let (from, (to, globals)) = (module.context(), self.result.context_and_globals_mut());
        let mut mapper =
            rules::mapper((from, to), &placement.structs, &mut self.shared).with_positions_from(placement.start);
        set_addresses(&mut mapper, module, (to, globals), |id| {
            let winner = plan.symbols.winner(Def { unit, id });
            placements[winner.unit].globals[winner.id]
        });
        let addresses = mapper.rules_mut().addresses.clone();
        for (id, old) in module.globals().iter() {
            let def = Def { unit, id };
            if let Some((elements, position)) = plan.elements[unit].get(&id).zip(plan.symbols.position(def)) {
                self.elements[position].extend(elements.iter().map(|&element| mapper.constant(element)));
            }
            // What a definition says of itself goes with it when its comdat loses.
            let was_discarded = !plan.is_defined(def) && (old.comdat().is_some() || old.initializer().is_some());
            if let Some(new) = placement.globals[id].filter(|_| !was_discarded) {
                mapper.complete_global(old, &mut globals[new]);
            }
        }
        mapper.map_bodies(bodies.iter_mut().map(|(_, body)| body));

        let mut unit_flags = Vec::new();
        for (name, nodes) in module.all_named_metadata() {
            if name.text(from) == flags::NAME {
                unit_flags.extend(nodes.iter().map(|&node| (mapper.node(node), source.origin(node.data(from).pos()))));
                continue;
            }
            // An entry such as those of `!nvvm.annotations` goes with the global that it starts with.
            let subject = |node: &MdNode| node.operand(from, 0).as_const()?.strip_pointer_casts(from).as_global(from);
            let kept = nodes.iter().filter(|node| subject(node).is_none_or(|id| addresses[id].is_some()));
            self.named.entry(mapper.symbol(name)).or_default().extend(kept.map(|&node| mapper.node(node)));
        }
        rules::finish(mapper);
        self.flags.add(to, unit_flags, warnings)?;

        if plan.fates[unit].iter().any(|(_, fate)| *fate == Fate::Hidden(Linkage::Internal)) {
            let mut mapper = rules::mapper((from, to), &placement.structs, &mut self.shared);
            mapper.rules_mut().addresses = addresses;
            set_addresses(&mut mapper, module, (to, globals), |id| placement.globals[id]);
            let is_indirect = |id: GlobalId| matches!(module[id].kind(), GlobalKind::Alias | GlobalKind::IFunc);
            for &(old, new) in moved.iter().filter(|(old, _)| is_indirect(*old)) {
                globals[new].set_initializer(module[old].initializer().map(|target| mapper.constant(target)));
            }
        }
        for (id, mut body) in bodies {
            allow_callbacks_in(self.result.context(), &mut body);
            self.result.set_body(id, Some(body));
        }
        Ok(())
    }

    fn finish(mut self) -> Result<Module> {
        let (ctx, globals) = self.result.context_and_globals_mut();
        self.shared.define_unique_types(ctx);
        for (resolution, elements) in self.plan.symbols.all.iter().zip(&self.elements) {
            if let Some(id) = resolution.parts.first().and_then(|part| self.placements[part.unit].globals[part.id]) {
                let ty = globals[id].value_type();
                let array = if elements.is_empty() { ctx.const_zero(ty) } else { ctx.const_aggregate(ty, elements) };
                globals[id].set_initializer(Some(array));
            }
        }
        let used_comdats = FxHashSet::from_iter(globals.iter().filter_map(|(_, global)| global.comdat()));
        let (mut work, mut is_used) = (self.shared.used_structs, IdMap::<Type, bool>::new());
        while let Some(ty) = work.pop() {
            if !std::mem::replace(&mut is_used[ty], true) {
                work.extend(ty.children(ctx));
            }
        }
        let flags = self.flags.finish(ctx)?;

        let mut result = self.result;
        result.retain_structs(|ty| is_used[ty]);
        for (name, kind) in self.plan.comdats {
            let name = result.context().find_symbol(name).filter(|name| used_comdats.contains(name));
            name.into_iter().for_each(|name| _ = result.add_comdat(name, kind));
        }
        for (name, nodes) in self.named {
            let name = name.text(result.context()).to_vec();
            result.named_metadata_mut(name).extend(nodes);
        }
        if !flags.is_empty() {
            *result.named_metadata_mut(flags::NAME) = flags;
        }
        Ok(result)
    }
}

/// Tells the mapper the address that stands for each global, cast to the type that the unit knows it by.
fn set_addresses(
    mapper: &mut UnitMapper<'_>,
    module: &Module,
    (to, globals): (&Context, &Globals),
    image: impl Fn(GlobalId) -> Option<GlobalId>,
) {
    for (id, old, new) in module.globals().iter().filter_map(|(id, old)| Some((id, old, &globals[image(id)?]))) {
        let pointee = if to.has_typed_pointers() { mapper.ty(old.value_type()) } else { Type::I8 };
        let ty = to.pointer_to(pointee, old.address_space());
        let op = if old.address_space() == new.address_space() { CastOp::BitCast } else { CastOp::AddrSpaceCast };
        let cast = || to.const_expr(ty, ConstExpr::new(Op::Cast(op), Flags::empty(), &[new.address()]));
        mapper.rules_mut().addresses[id] = Some(if new.address().ty(to) == ty { new.address() } else { cast() });
    }
}

/// What is left of a definition that is discarded.
fn declaration_of(ctx: &Context, mut global: Global) -> Global {
    if !matches!(global.kind(), GlobalKind::Function | GlobalKind::Variable) {
        let is_function = global.value_type().as_function(ctx).is_some();
        let kind = if is_function { GlobalKind::Function } else { GlobalKind::Variable };
        let (pos, tls_model) = (global.pos(), global.tls_model());
        global = Global::new(kind, global.value_type(), global.address_space());
        global.set_pos(pos).set_tls_model(tls_model);
    }
    global.set_linkage(Linkage::External).set_comdat(None);
    global
}

/// `nocallback` promises not to call into the caller's module, which has now grown.
fn allow_callbacks(ctx: &Context, attributes: AttrList) -> AttrList {
    let set = attributes.function(ctx);
    match set.has(ctx, AttrKind::NoCallback) {
        true => attributes.with_function(ctx, set.filter(ctx, |it| it.kind() != Some(AttrKind::NoCallback))),
        false => attributes,
    }
}

fn allow_callbacks_in(ctx: &Context, body: &mut Body) {
    for inst in (0..body.inst_capacity()).map(Inst::from_index) {
        let mut op = body.op(inst);
        let (Op::Call(sig) | Op::Invoke(sig) | Op::CallBr(sig)) = &mut op else { continue };
        let attributes = allow_callbacks(ctx, sig.info(ctx).attributes());
        if attributes != sig.info(ctx).attributes() {
            *sig = CallSig::new(ctx, sig.info(ctx).clone().set_attributes(attributes).clone());
            body.set_op(inst, op);
        }
    }
}
