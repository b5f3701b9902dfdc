//! Attributes: each is respelled if the release says the same another way, and else dropped unless it has a meaning.

use irtool_ir::{
    AttrForm, AttrKind, AttrList, AttrSet, AttrValue, Attribute, CallSig, Context, DenormalKind, IdMap, Instruction,
    Module, Op,
};
use rustc_hash::FxHashMap;

use super::instructions::OLD_MAX_ALIGN;
use super::{Dialect, Result, assembly, edit};

/// The attributes that change how a function is called or compiled, and so cannot be left out.
const ESSENTIAL: [AttrKind; 8] = {
    use AttrKind::*;
    [
        ByRef,
        Preallocated,
        SwiftAsync,
        PresplitCoroutine,
        HybridPatchable,
        FnRetThunkExtern,
        SanitizeMemTag,
        SpeculativeLoadHardening,
    ]
};

/// In `memory(...)`: the two bits of an access, and the position of each location. All other memory is at 0.
const READ: u64 = 1;
const WRITE: u64 = 2;
const ACCESS: u64 = READ | WRITE;
const ARGUMENTS: u32 = AttrForm::MEMORY_LOCATIONS[0].1;
const INACCESSIBLE: u32 = AttrForm::MEMORY_LOCATIONS[1].1;
const ERRNO: u32 = AttrForm::MEMORY_LOCATIONS[2].1;
const TARGETS: [u32; 2] = [AttrForm::MEMORY_LOCATIONS[3].1, AttrForm::MEMORY_LOCATIONS[4].1];
/// Times an access, that access to every location.
const EVERYWHERE: u64 = 0x555;

/// What stood for `memory(...)` up to LLVM 15, each with the effects that it allows. The narrowest come first.
const ACCESSES: [(AttrKind, u64); 3] =
    [(AttrKind::ReadNone, 0), (AttrKind::ReadOnly, READ * EVERYWHERE), (AttrKind::WriteOnly, WRITE * EVERYWHERE)];
const LOCATIONS: [(AttrKind, u64); 3] = [
    (AttrKind::ArgMemOnly, ACCESS << ARGUMENTS),
    (AttrKind::InaccessibleMemOnly, ACCESS << INACCESSIBLE),
    (AttrKind::InaccessibleMemOrArgMemOnly, ACCESS << ARGUMENTS | ACCESS << INACCESSIBLE),
];

/// A set or a list as the release has it, or the attribute that it cannot do without.
type Converted<T> = std::result::Result<T, AttrKind>;

struct Converter<'c> {
    ctx: &'c Context,
    to: Dialect,
    /// By the set, and whether it is a function's own.
    sets: FxHashMap<(AttrSet, bool), Converted<AttrSet>>,
}

pub(super) fn convert(module: &mut Module, to: Dialect) -> Result<()> {
    let ctx = module.context();
    let mut converter = Converter { ctx, to, sets: FxHashMap::default() };
    let refuse = |kind, place| to.refuse(format_args!("attribute `{kind}`"), place);
    let mut headers = Vec::new();
    for (id, global) in module.globals().iter() {
        let new = converter.list(global.attributes()).map_err(|kind| refuse(kind, global.place(ctx)))?;
        headers.extend((new != global.attributes()).then_some((id, new)));
    }
    let (mut signatures, mut has_any) = (IdMap::<CallSig, Option<Converted<CallSig>>>::new(), false);
    for sig in Vec::from_iter(ctx.all_call_sigs()) {
        let (old, mut info) = (sig.info(ctx).attributes(), sig.info(ctx).clone());
        let new = converter.list(old);
        if new != Ok(old) {
            signatures[sig] = Some(new.map(|new| CallSig::new(ctx, info.set_attributes(new).clone())));
            has_any = true;
        }
    }
    headers.into_iter().for_each(|(id, new)| _ = module[id].set_attributes(new));
    let image = |op: Op| signatures[op.call_sig()?];
    if has_any {
        edit::rewrite_each(
            module,
            |inst| image(inst.op()).is_some(),
            |editor, call| {
                let new = image(editor.op(call)).transpose().map_err(|kind| refuse(kind, editor.inst(call).place()))?;
                new.into_iter().for_each(|new| edit::set_signature(editor, call, new));
                Ok(())
            },
        )?;
    }
    if to.version.number() == AttrKind::ElementType.since().number() {
        drop_element_types_of_assembly(module)?;
    }
    Ok(())
}

/// The first release with `elementtype` takes it on intrinsics only.
fn drop_element_types_of_assembly(module: &mut Module) -> Result<()> {
    let has_any = |inst: Instruction<'_>| {
        let ctx = inst.context();
        let params = edit::call_attributes(ctx, inst.op()).params(ctx);
        assembly::called(inst).is_some() && params.iter().any(|set| set.has(ctx, AttrKind::ElementType))
    };
    let dropped = edit::rewrite_each(module, has_any, |editor, call| {
        let ctx = editor.context();
        let old = edit::call_attributes(ctx, editor.op(call));
        let without = |set: &AttrSet| set.filter(ctx, |attribute| attribute.kind() != Some(AttrKind::ElementType));
        let new =
            ctx.attr_list(old.function(ctx), old.result(ctx), &Vec::from_iter(old.params(ctx).iter().map(without)));
        edit::change_signature(editor, call, |info| _ = info.set_attributes(new));
        Ok(())
    });
    dropped.map(drop)
}

impl Converter<'_> {
    fn list(&mut self, old: AttrList) -> Converted<AttrList> {
        let ctx = self.ctx;
        let params: Vec<AttrSet> = old.params(ctx).iter().map(|&set| self.set(set, false)).collect::<Converted<_>>()?;
        Ok(ctx.attr_list(self.set(old.function(ctx), true)?, self.set(old.result(ctx), false)?, &params))
    }

    fn set(&mut self, old: AttrSet, is_of_function: bool) -> Converted<AttrSet> {
        if let Some(&known) = self.sets.get(&(old, is_of_function)) {
            return known;
        }
        let mut new = Vec::new();
        let converted = old.attributes(self.ctx).iter().try_for_each(|attribute| match *attribute {
            Attribute::Known(kind, _) if is_of_function && self.to.has(16) && old_effects(kind).is_some() => {
                let kinds = old.attributes(self.ctx).iter().filter_map(Attribute::kind);
                let written = old.int(self.ctx, AttrKind::Memory).unwrap_or(ACCESS * EVERYWHERE);
                self.memory(kinds.filter_map(old_effects).fold(written, |a, b| a & b), &mut new);
                Ok(())
            }
            Attribute::Known(kind, ref value) => self.known(kind, value, old, is_of_function, &mut new),
            Attribute::String(key, value) => {
                self.string(key.text(self.ctx), value.text(self.ctx), old, &mut new);
                Ok(())
            }
        });
        *self.sets.entry((old, is_of_function)).or_insert(converted.map(|()| self.ctx.attr_set(new)))
    }

    fn text(&self, key: impl AsRef<[u8]>, value: impl AsRef<[u8]>) -> Attribute {
        Attribute::String(self.ctx.symbol(key), self.ctx.symbol(value))
    }

    fn known(
        &self,
        kind: AttrKind,
        value: &AttrValue,
        set: AttrSet,
        is_of_function: bool,
        new: &mut Vec<Attribute>,
    ) -> Converted<()> {
        use AttrKind::*;
        let (ctx, to, attribute) = (self.ctx, self.to, Attribute::Known(kind, value.clone()));
        match (kind, value) {
            (Memory, &AttrValue::Int(bits)) => self.memory(bits, new),
            (NoCapture, _) if to.has(21) => new.push(Attribute::Known(Captures, AttrValue::Int(0))),
            (NoFree, _) if !is_of_function && to.lacks(10) => {}
            // A null here was undefined behaviour before it was poison.
            (NonNull, _) if to.loses(12) && !set.has(ctx, NoUndef) && !set.has(ctx, Dereferenceable) => {}
            (Align, &AttrValue::Int(bytes)) if bytes > OLD_MAX_ALIGN && to.lacks(14) => {
                new.push(Attribute::Known(Align, AttrValue::Int(OLD_MAX_ALIGN)));
            }
            (StackAlignment, _) if !is_of_function && to.loses(13) => return Err(kind),
            _ if attribute.since() <= to.version => new.push(attribute),
            (ByVal | StructRet | InAlloca | UwTable, _) => new.push(kind.into()),
            (Captures, AttrValue::Int(0)) => new.push(NoCapture.into()),
            (NullPointerIsValid, _) => new.push(self.text("null-pointer-is-valid", "true")),
            (DenormalFpEnv, &AttrValue::Int(bits)) => {
                let mode =
                    |bits: u64| [bits, bits >> 2].map(|bits| DenormalKind::ALL[bits as usize & 3].name()).join(",");
                let (other, float) = (bits & 15, bits >> 4 & 15);
                for (key, bits, implied) in [("denormal-fp-math", other, 0), ("denormal-fp-math-f32", float, other)] {
                    if bits != implied {
                        self.string(key.as_bytes(), mode(bits).as_bytes(), set, new);
                    }
                }
            }
            _ if ESSENTIAL.contains(&kind) => return Err(kind),
            _ => {}
        }
        Ok(())
    }

    fn string(&self, key: &[u8], value: &[u8], set: AttrSet, new: &mut Vec<Attribute>) {
        let (ctx, to) = (self.ctx, self.to);
        let keeps_every_frame = || set.string(ctx, "no-frame-pointer-elim").is_some_and(|all| all.text(ctx) == "true");
        match (key, value) {
            (b"null-pointer-is-valid", _) if to.has(11) => {
                new.extend((value == b"true").then_some(AttrKind::NullPointerIsValid.into()));
            }
            (b"frame-pointer", b"all") if to.lacks(8) => new.push(self.text("no-frame-pointer-elim", "true")),
            (b"frame-pointer", b"none") if to.lacks(8) => {}
            (b"frame-pointer", _) if to.lacks(8) => new.push(self.text("no-frame-pointer-elim-non-leaf", "")),
            (b"frame-pointer", b"reserved") if to.lacks(19) => new.push(self.text(key, "non-leaf")),
            (b"frame-pointer", b"non-leaf-no-reserve") if to.lacks(22) => new.push(self.text(key, "non-leaf")),
            (b"no-frame-pointer-elim" | b"no-frame-pointer-elim-non-leaf", _) if to.has(10) => {
                let some = set.string(ctx, "no-frame-pointer-elim-non-leaf").map_or("none", |_| "non-leaf");
                new.push(self.text("frame-pointer", if keeps_every_frame() { "all" } else { some }));
            }
            // An older release would call a function of this name.
            (b"probe-stack", b"inline-asm") if to.lacks(11) => {}
            (b"denormal-fp-math", _) if to.lacks(11) => {
                new.push(self.text(key, value.split(|&byte| byte == b',').next().unwrap_or(value)));
            }
            _ => new.push(self.text(key, value)),
        }
    }

    /// What allows these effects, or as few more as the release can say.
    fn memory(&self, bits: u64, new: &mut Vec<Attribute>) {
        let at = |shift: u32| bits >> shift & ACCESS;
        let with = |bits: u64, shift: u32, access: u64| bits & !(ACCESS << shift) | access << shift;
        let mut known = bits;
        if self.to.lacks(22) {
            // A location that is not named reads as other memory. One that was named used to be inaccessible.
            known |=
                TARGETS.map(at).into_iter().filter(|&access| access != at(0)).fold(0, |a, b| a | b) << INACCESSIBLE;
            if self.to.lacks(21) {
                known = with(known, ERRNO, at(0) | at(ERRNO)) | at(ERRNO);
            }
            known = TARGETS.into_iter().fold(known, |bits, shift| with(bits, shift, known & ACCESS));
        }
        if self.to.has(16) {
            return new.push(Attribute::Known(AttrKind::Memory, AttrValue::Int(known)));
        }
        let narrowest = |rows: [(AttrKind, u64); 3]| rows.into_iter().find(|(_, allowed)| known & !allowed == 0);
        let rows = narrowest(ACCESSES).into_iter().chain(narrowest(LOCATIONS).filter(|_| known != 0));
        new.extend(rows.map(|(kind, _)| Attribute::from(kind)));
    }
}

fn old_effects(kind: AttrKind) -> Option<u64> {
    ACCESSES.into_iter().chain(LOCATIONS).find(|&(own, _)| own == kind).map(|(_, allowed)| allowed)
}
