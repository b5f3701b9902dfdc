//! `genx-gas-dynamic-resolution`: generic accesses are resolved as Intel's GenX back end resolves them.

mod accesses;
mod casts;
mod names;
mod queries;
mod tags;

use irtool_ir::{
    AttrKind, BuildError, Builder, CastOp, ConstMemo, Editor, Inst, Instruction, Module, Op, Type, Use, Value,
};
use irtool_passes::{ModulePass, PassContext, PassError};

pub use self::casts::CastAnalysis;
use self::casts::{builtin_kind, cast_from, made_by};
use self::names::Names;
use crate::access::{Scattered, turn_into};
use crate::callee::{Callee, ForeignCalls};
use crate::expand::expand_constants;
use crate::space::may_be_null;
use crate::space::{Space, Spaces, TAGGED_POINTERS, has_room_for_tags, is_generic};

pub(crate) const NAME: &str = "genx-gas-dynamic-resolution";

type Built<T = ()> = Result<T, BuildError>;

/// Tags local pointers where they become generic, and sends accesses through generic pointers to local or global
/// memory by that tag. The output has the instructions and the names of Intel's pass, and more where that would give a
/// wrong result: private pointers are tagged too if the module asks for a pointer's space.
///
/// It is for a linked program on GenX, where a local address has 32 bits and a global pointer reaches private memory.
/// Generic pointers remain. For any other target, use [`ResolveGeneric`](crate::ResolveGeneric).
#[derive(Clone, Copy, Debug, Default)]
pub struct GasDynamicResolution;

impl ModulePass for GasDynamicResolution {
    fn name(&self) -> &str {
        NAME
    }

    fn run_on_module(&mut self, module: &mut Module, cx: &mut PassContext) -> Result<bool, PassError> {
        if !has_room_for_tags(module.context()) {
            return Ok(false);
        }
        let (ctx, casts) = (module.context(), cx.get_for_module::<CastAnalysis>(module));
        let tags_private = module.functions().any(|function| {
            casts.spaces(function.id()).contains(Space::Private) && function.instructions().any(tells_private_apart)
        });
        let mut constants = ConstMemo::new();
        let has_tag =
            |spaces: Spaces| spaces.contains(Space::Local) || (tags_private && spaces.contains(Space::Private));
        for (_, global) in module.globals().iter() {
            if global.constants().any(|constant| has_tag(made_by(ctx, constant, &mut constants))) {
                let message = "an initializer makes a generic pointer to local or private memory, which needs a tag";
                return Err(PassError::new(message, global.place(ctx)));
            }
        }
        let (foreign, mut changed) = (ForeignCalls::new(module), false);
        for id in module.function_ids() {
            let mut editor = module.edit(id);
            let ctx = editor.context();
            expand_constants(&mut editor, |constant| !has_tag(made_by(ctx, constant, &mut constants)))?;
            let insts: Vec<Inst> = editor.insts().collect();
            let spaces = casts.spaces(id);
            let has_private_tags = tags_private && spaces.contains(Space::Private);
            let mut resolver =
                Resolver { editor, spaces, has_private_tags, foreign: &foreign, names: Names::default(), cx };
            for inst in insts {
                changed |= resolver.visit(inst)?;
            }
        }
        Ok(changed)
    }
}

/// Whether an instruction gives one thing for a private pointer and another for a global one.
fn tells_private_apart(inst: Instruction<'_>) -> bool {
    match builtin_kind(inst) {
        Some(Callee::Query) => Space::of(inst.context(), inst.ty()) != Some(Space::Local),
        kind => matches!(kind, Some(Callee::Fence(_))),
    }
}

/// The work on one function.
struct Resolver<'a> {
    editor: Editor<'a>,
    spaces: Spaces,
    has_private_tags: bool,
    foreign: &'a ForeignCalls,
    names: Names,
    cx: &'a mut PassContext,
}

impl Resolver<'_> {
    /// Returns whether it changed anything.
    fn visit(&mut self, id: Inst) -> Built<bool> {
        let (ctx, inst) = (self.editor.context(), self.editor.inst(id));
        if let Some(space) = cast_from(inst) {
            let needs_tag = space == Space::Local || (space == Space::Private && self.has_private_tags);
            return if needs_tag { self.tag(id, space).map(|()| true) } else { Ok(false) };
        }
        if inst.is_lifetime_marker() {
            // A marker cannot name an alloca by its tagged address. With all of them gone, objects only live longer.
            return Ok(self.has_private_tags.then(|| self.editor.erase(id)).is_some());
        }
        let has_generic = |index: &usize| is_generic(ctx, self.editor.type_of(inst.operands()[*index]));
        if !(0..inst.operands().len()).any(|index| has_generic(&index)) {
            return Ok(false);
        }
        let args = (1..=inst.as_call().map_or(0, |call| call.args().len())).filter(has_generic);
        match (inst.op(), builtin_kind(inst), Scattered::of(inst).filter(|access| has_generic(&access.pointers))) {
            (Op::Cast(CastOp::AddrSpaceCast), ..) if self.keeps_private_tag(id.into()) => {
                self.derive(id, tags::untag_private)?;
            }
            (Op::Call(_), _, Some(access)) => self.gather_or_scatter(id, access)?,
            (Op::Call(_), Some(Callee::Query), _) => self.explicit_cast(id)?,
            (Op::Call(_), Some(Callee::Fence(values)), _) => self.fence(id, values)?,
            (Op::Call(_), Some(Callee::Accessor(only)), _) => {
                let declared = inst.as_call().map_or(0, |call| call.info().function_type().children(ctx).len());
                let addresses: Vec<usize> =
                    args.filter(|&i| i < declared && only.is_none_or(|only| only == i)).collect();
                return self.access(id, &addresses);
            }
            (op, kind, _) if op.call_sig().is_some() => return self.check_call(inst, kind, args).map(|()| false),
            (op, ..) => {
                let address = if op == Op::VaArg { Some(0) } else { op.address_operand() }.filter(has_generic);
                return self.access(id, address.as_slice());
            }
        }
        Ok(true)
    }

    /// Refuses a call that would use a pointer without knowing of its tag.
    fn check_call(&self, inst: Instruction<'_>, kind: Option<Callee>, mut args: impl Iterator<Item = usize>) -> Built {
        let (ctx, Some(call)) = (inst.context(), inst.as_call()) else { return Ok(()) };
        let declared = call.called_function().map(|callee| self.editor.globals()[callee].attributes());
        let lists = declared.into_iter().chain([call.info().attributes()]);
        let is_copied =
            args.any(|index| lists.clone().any(|list| list.param(ctx, index - 1).has(ctx, AttrKind::ByVal)));
        let why = match kind {
            _ if !self.has_private_tags && !self.spaces.contains(Space::Local) => return Ok(()),
            _ if is_copied => "is passed `byval`",
            Some(Callee::Unsupported) => "goes to a builtin that exists only for generic pointers",
            Some(_) if self.has_private_tags && self.foreign.is_foreign(inst) => {
                "goes to a function of another module, which does not know that private pointers have tags"
            }
            _ => return Ok(()),
        };
        Err(self.editor.error_at(inst.id(), format_args!("cannot resolve a generic pointer that {why}")))
    }

    fn name_of(&self, inst: Inst, suffix: &str) -> Vec<u8> {
        [self.editor.name(inst).map_or(&[][..], |name| name), suffix.as_bytes()].concat()
    }

    /// Gives the users of an instruction a value that is built from it.
    fn derive(&mut self, inst: Inst, build: impl FnOnce(&mut Builder<'_>, Value) -> Built<Value>) -> Built<Value> {
        let uses: Vec<Use> = self.editor.all_uses(inst).collect();
        let derived = build(&mut self.editor.after(inst), inst.into())?;
        uses.into_iter().for_each(|usage| self.editor.set_operand(usage.user(), usage.index(), derived));
        Ok(derived)
    }

    fn tag(&mut self, cast: Inst, space: Space) -> Built {
        let is_cast = !matches!(self.editor.op(cast), Op::Alloca { .. });
        let source = self.editor.operands(cast).last().copied().filter(|_| is_cast).unwrap_or(cast.into());
        if self.editor.op(cast).call_sig().is_some() {
            turn_into(&mut self.editor, cast, Op::Cast(CastOp::AddrSpaceCast), &[source]);
        }
        let may_be_null = may_be_null(self.editor.function(), source);
        let tagged = self.derive(cast, |b, cast| tags::tag(b, cast, space, may_be_null))?;
        if space == Space::Local {
            let name = self.name_of(cast, ".tagged");
            self.names.give(&mut self.editor, tagged, name);
        } else {
            // Intel's pass has no such value, so it takes the cast's name for what follows to read the same.
            let name = self.name_of(cast, "");
            self.editor.set_name(cast, "");
            self.editor.set_name(tagged, name);
        }
        self.cx.count(TAGGED_POINTERS, 1);
        Ok(())
    }

    /// Whether a pointer that was cast from a generic one may still have the tag of private memory.
    fn keeps_private_tag(&self, named: Value) -> bool {
        self.has_private_tags && Space::of(self.editor.context(), self.editor.type_of(named)) != Some(Space::Local)
    }

    /// A generic pointer as one of type `ty`, made just before an instruction.
    fn cast_to(&mut self, before: Inst, pointer: Value, ty: Type) -> Built<Value> {
        let named = self.editor.before(before).addrspacecast(pointer, ty)?;
        if self.keeps_private_tag(named) {
            tags::untag_private(&mut self.editor.before(before), named)
        } else {
            Ok(named)
        }
    }

    fn has_tag(&mut self, before: Inst, pointer: Value, space: Space) -> Built<Value> {
        let test = tags::has_tag(&mut self.editor.before(before), pointer, space)?;
        self.names.give(&mut self.editor, test, if space == Space::Local { "isLocalTag" } else { "isPrivateTag" });
        Ok(test)
    }
}
