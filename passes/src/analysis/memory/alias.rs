//! Whether two accesses may touch the same bytes, and what an instruction may do to some bytes.
//!
//! It relies on the rule that a pointer may only be used to reach the object that it was derived from. So two
//! accesses are apart if their objects differ, or if their [addresses](Address) have one base and cannot overlap.
//! An object that the function made and that never escapes is apart from all that comes from elsewhere. What is left
//! is put to the [types](super::tbaa) of the accesses.

use std::sync::Arc;

use irtool_ir::{AttrKind, CallingConv, Flags, Function, Instruction, Intrinsic, MdNode, Op, Value};
use smallvec::{SmallVec, smallvec};

use super::address::Address;
use super::effects::{CallEffects, ModRef};
use super::escape::Escapes;
use super::object::{ObjectKind, UnderlyingObject};
use super::tbaa;
use crate::manager::{Analyses, FunctionAnalysis};

/// Some bytes of memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct MemoryLocation {
    /// Where they start.
    pub pointer: Value,
    /// How many there are. `None` stands for any bytes of the object, before the pointer too.
    pub size: Option<u64>,
}

impl MemoryLocation {
    /// What a load, a store or an atomic operation accesses.
    pub fn of(inst: Instruction<'_>) -> Option<Self> {
        let (ctx, operands, address) = (inst.context(), inst.operands(), inst.op().address_operand()?);
        let ty = operands.get(1 - address).map_or(inst.ty(), |&value| inst.function().type_of(value));
        Some(Self { pointer: operands[address], size: ty.store_size(ctx).filter(|_| !ty.is_scalable(ctx)) })
    }
}

/// How two locations lie to each other.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AliasResult {
    /// What is written to one cannot be read from the other.
    No,
    /// They may overlap.
    May,
    /// They are the same bytes.
    Must,
}

/// How many phis, `select`s and objects are looked at behind one pointer.
const MAX_SOURCES: usize = 12;

/// An object that a pointer may lead into.
#[derive(Clone, Copy, Debug)]
struct Object {
    base: Value,
    kind: ObjectKind,
    /// Whether it is the function's own or restricted, and does not escape.
    is_hidden: bool,
}

/// A location with all that is known of it, for whoever asks about it many times.
#[derive(Clone, Debug)]
pub struct Footprint {
    address: Address,
    size: Option<u64>,
    space: Option<u32>,
    objects: SmallVec<[Object; 1]>,
    tag: Option<MdNode>,
    /// Whether nothing can write it.
    is_constant: bool,
    /// Whether it is under `noalias readonly` parameters, so that this thread does not write it.
    is_frozen: bool,
}

impl Footprint {
    /// Where it starts.
    pub fn address(&self) -> &Address {
        &self.address
    }

    /// How many bytes it has, if that is known.
    pub fn size(&self) -> Option<u64> {
        self.size
    }

    /// The object that it is in, if it can be in only one.
    pub fn object(&self) -> Option<(Value, ObjectKind)> {
        let [only] = self.objects[..] else { return None };
        Some((only.base, only.kind))
    }

    /// Whether it is in memory that the function made, and that never escapes.
    pub fn is_private(&self) -> bool {
        self.objects.iter().all(|object| object.is_hidden && object.kind.is_own())
    }

    /// Whether nothing can write it.
    pub fn is_constant(&self) -> bool {
        self.is_constant
    }

    /// Whether another has its address, its size and its type tag.
    pub fn is_same(&self, other: &Self) -> bool {
        (&self.address, self.size, self.tag) == (&other.address, other.size, other.tag)
    }

    /// Where another starts in it, if all of the other's bytes are sure to be among its own.
    pub fn offset_of(&self, inner: &Self) -> Option<u64> {
        let offset = u64::try_from(self.address.distance_to(&inner.address)?).ok()?;
        (offset.checked_add(inner.size?)? <= self.size?).then_some(offset)
    }
}

/// What an instruction may do to memory, for whoever asks about it many times.
#[derive(Clone, Debug)]
pub struct Effects {
    accesses: SmallVec<[(Footprint, ModRef); 1]>,
    /// What it does to all that is visible outside the function.
    on_visible: ModRef,
    /// Whether it may show what other threads write. Those of a kernel all have the same `noalias` arguments.
    synchronizes: bool,
    /// Whether it reaches even stack slots that it is not given.
    touches_all: bool,
}

impl Effects {
    /// What it accesses through its operands, in their order, and how.
    pub fn accesses(&self) -> &[(Footprint, ModRef)] {
        &self.accesses
    }

    /// Whether those are all that it accesses of the memory that pointers reach.
    pub fn is_confined(&self) -> bool {
        self.on_visible.is_empty() && !self.touches_all
    }
}

/// Answers questions about the memory of one function.
///
/// A value that occurs in both locations is taken to be the same in both, so an answer does not hold between two
/// iterations of a loop that computes it.
#[derive(Debug)]
pub struct AliasAnalysis {
    escapes: Arc<Escapes>,
}

impl FunctionAnalysis for AliasAnalysis {
    fn compute(function: Function<'_>, analyses: &mut Analyses) -> Self {
        Self { escapes: analyses.get(function) }
    }
}

impl AliasAnalysis {
    /// How two locations lie to each other.
    pub fn alias(&self, function: Function<'_>, one: MemoryLocation, other: MemoryLocation) -> AliasResult {
        let [a, b] = [one, other].map(|location| self.footprint(function, location));
        match () {
            () if !self.may_overlap(function, &a, &b) => AliasResult::No,
            () if a.size == b.size && a.offset_of(&b) == Some(0) => AliasResult::Must,
            () => AliasResult::May,
        }
    }

    /// What an instruction may do to a location.
    ///
    /// One that is volatile or atomic counts as reading and writing all that another thread could see.
    pub fn mod_ref(&self, inst: Instruction<'_>, location: MemoryLocation) -> ModRef {
        self.effect_on(inst.function(), &self.effects(inst), &self.footprint(inst.function(), location))
    }

    /// All that is known of a location.
    pub fn footprint(&self, function: Function<'_>, location: MemoryLocation) -> Footprint {
        self.footprint_at(function, Address::of(function, location.pointer), location.size)
    }

    /// The same, from an address.
    pub fn footprint_at(&self, function: Function<'_>, address: Address, size: Option<u64>) -> Footprint {
        let (ctx, objects) = (function.context(), self.objects(function, address.base()));
        let is_constant = objects.iter().all(
            |object| matches!(object.kind, ObjectKind::Global(id) if function.globals().constant_value(ctx, id).is_some()),
        );
        let is_frozen = objects.iter().all(|object| {
            let arg = object.base.as_arg().filter(|_| object.kind == ObjectKind::Restricted);
            arg.is_some_and(|arg| function.global().attributes().param(ctx, arg.index()).has(ctx, AttrKind::ReadOnly))
        });
        let space = function.type_of(address.base()).address_space(ctx);
        Footprint { address, size, space, objects, tag: None, is_constant, is_frozen }
    }

    /// What the access `model` would touch at another address.
    pub fn moved(&self, function: Function<'_>, model: &Footprint, address: Address) -> Footprint {
        Footprint { tag: model.tag, ..self.footprint_at(function, address, model.size) }
    }

    /// The objects behind a pointer, through phis and `select`s.
    fn objects(&self, function: Function<'_>, pointer: Value) -> SmallVec<[Object; 1]> {
        let (mut found, mut seen, mut next) = (SmallVec::new(), SmallVec::<[Value; MAX_SOURCES]>::new(), 0);
        let mut sources: SmallVec<[Value; MAX_SOURCES]> = smallvec![pointer];
        while let Some(&source) = sources.get(next) {
            next += 1;
            let UnderlyingObject { base, kind, .. } = UnderlyingObject::of(function, source);
            if seen.contains(&base) {
                continue;
            }
            seen.push(base);
            let room = MAX_SOURCES.saturating_sub(sources.len());
            match function.definition(base).map(|inst| (inst.op(), inst.operands())) {
                Some((Op::Phi, entries)) if entries.len() <= 2 * room => {
                    sources.extend(entries.iter().copied().step_by(2))
                }
                Some((Op::Select, operands)) if room >= 2 => sources.extend_from_slice(&operands[1..]),
                _ => {
                    let is_local = kind.is_own() || kind == ObjectKind::Restricted;
                    found.push(Object { base, kind, is_hidden: is_local && !self.escapes.may_escape(base) });
                }
            }
        }
        if found.is_empty() {
            found.push(Object { base: pointer, kind: ObjectKind::Unknown, is_hidden: false });
        }
        found
    }

    /// Whether what is written to one may be read from the other.
    pub fn may_overlap(&self, function: Function<'_>, one: &Footprint, other: &Footprint) -> bool {
        if one.size == Some(0) || other.size == Some(0) {
            return false;
        }
        if one.address.base() == other.address.base() {
            let sizes = one.size.zip(other.size);
            if sizes.is_some_and(|(size, other_size)| one.address.is_apart(size, &other.address, other_size)) {
                return false;
            }
            // Plain overlap counts for more than types, so that reading through a cast does what it seems to.
            if one.address.distance_to(&other.address).is_some() {
                return true;
            }
        } else {
            let differ = |a: &Object, b: &Object| {
                a.base != b.base && (excludes(function, a, b.kind) || excludes(function, b, a.kind))
            };
            if one.objects.iter().all(|a| other.objects.iter().all(|b| differ(a, b))) {
                return false;
            }
            // Global and local memory have these numbers on every GPU.
            if matches!((one.space, other.space), (Some(1), Some(3)) | (Some(3), Some(1))) && is_for_gpu(function) {
                return false;
            }
        }
        !one.tag.zip(other.tag).is_some_and(|(a, b)| tbaa::are_apart(function.context(), a, b))
    }

    /// All that an instruction may do.
    pub fn effects(&self, inst: Instruction<'_>) -> Effects {
        let (ctx, function) = (inst.context(), inst.function());
        let mut all =
            Effects { accesses: SmallVec::new(), on_visible: ModRef::empty(), synchronizes: false, touches_all: false };
        match inst.as_call() {
            Some(call) if call.intrinsic() == Some(Intrinsic::Stackrestore) => all.touches_all = true,
            Some(call) if call.intrinsic() == Some(Intrinsic::Assume) => {}
            Some(call) => {
                let effects = CallEffects::new(call);
                for (index, &pointer) in call.args().iter().enumerate() {
                    let is_pointer = function.type_of(pointer).scalar(ctx).is_pointer(ctx);
                    if let Some(effect) = is_pointer.then(|| effects.on_argument(index)).filter(|it| !it.is_empty()) {
                        let location = MemoryLocation { pointer, size: effects.size() };
                        all.accesses.push((self.footprint(function, location), effect));
                    }
                }
                (all.on_visible, all.synchronizes) = (effects.on_other_memory(), effects.may_join_threads());
            }
            None if inst.op() == Op::VaArg => all.touches_all = true,
            None => {
                if let Some(location) = MemoryLocation::of(inst) {
                    let mut footprint = self.footprint(function, location);
                    if !function.attachments(inst.id()).is_empty() {
                        footprint.tag = inst.metadata("tbaa");
                    }
                    all.accesses.push((footprint, ModRef::of(inst)));
                }
                let is_plain = !inst.flags().contains(Flags::VOLATILE)
                    && inst.op().access().is_some_and(|access| access.ordering().is_none());
                if !is_plain {
                    (all.on_visible, all.synchronizes) = (ModRef::of(inst), true);
                }
            }
        }
        all
    }

    /// What an instruction with these effects may do to some bytes.
    pub fn effect_on(&self, function: Function<'_>, effects: &Effects, bytes: &Footprint) -> ModRef {
        let is_visible = |object: &Object| !object.is_hidden || effects.synchronizes && !object.kind.is_own();
        let mut effect = match () {
            () if effects.touches_all => ModRef::all(),
            () if bytes.objects.iter().any(is_visible) => effects.on_visible,
            () => ModRef::empty(),
        };
        for (accessed, how) in &effects.accesses {
            if !effect.contains(*how) && self.may_overlap(function, accessed, bytes) {
                effect |= *how;
            }
        }
        if bytes.is_constant || bytes.is_frozen && !effects.synchronizes { effect - ModRef::MOD } else { effect }
    }
}

/// Whether a pointer with another base, of this kind, cannot lead into an object.
fn excludes(function: Function<'_>, object: &Object, other: ObjectKind) -> bool {
    use ObjectKind::*;
    match (object.kind, other) {
        // Another module may give one variable two names, as it does the dynamic shared memory of CUDA.
        (Global(one), Global(other)) => [one, other].iter().any(|&id| !function.globals()[id].is_declaration()),
        (_, Unknown) => false,
        (_, Retrieved) => object.is_hidden,
        (kind, _) => kind.is_own() || kind == Restricted,
    }
}

fn is_for_gpu(function: Function<'_>) -> bool {
    use CallingConv as C;
    [C::SPIR_FUNC, C::SPIR_KERNEL, C::PTX_KERNEL, C::AMDGPU_KERNEL].contains(&function.global().calling_conv())
}
