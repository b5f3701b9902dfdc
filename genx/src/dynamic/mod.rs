//! `genx-gas-dynamic-resolution`: generic accesses are resolved as Intel's GenX back end resolves them.

mod casts;
mod names;
mod tags;

use irtool_ir::{BuildError, CastOp, Const, Editor, Inst, IntPredicate, Module, Op, Type, Use, Value};
use irtool_passes::{ModulePass, PassContext, PassError};

pub use self::casts::CastAnalysis;
pub(crate) use self::casts::is_kernel;
use self::names::Names;
use crate::access::{Scattered, fork};
use crate::space::{
    DYNAMIC_ACCESSES, STATIC_ACCESSES, Space, Spaces, TAGGED_POINTERS, each_lane, has_room_for_tags, is_generic,
};

pub(crate) const NAME: &str = "genx-gas-dynamic-resolution";

/// The start of the names of the intrinsics behind `to_private`, `to_local` and `to_global`.
pub(crate) const EXPLICIT_CAST: &str = "llvm.vc.internal.cast.to.ptr.explicit";

type Built<T = ()> = Result<T, BuildError>;

/// Tags local pointers where an instruction makes them generic, and sends generic loads, stores, gathers and scatters
/// to local or global memory by that tag. The output has the instructions and the names of Intel's pass.
///
/// It assumes what GenX provides: a local address has 32 bits, and a global pointer reaches private memory. Generic
/// pointers remain. For any other target, use [`ResolveGeneric`](crate::ResolveGeneric).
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
        let casts = cx.get_for_module::<CastAnalysis>(module);
        let mut changed = false;
        for id in module.function_ids() {
            let editor = module.edit(id);
            let insts: Vec<Inst> = editor.insts().collect();
            let mut resolver = Resolver { editor, spaces: casts.spaces(id), names: Names::default(), cx };
            for inst in insts {
                changed |= resolver.visit(inst)?;
            }
        }
        Ok(changed)
    }
}

/// The work on one function.
struct Resolver<'a> {
    editor: Editor<'a>,
    spaces: Spaces,
    names: Names,
    cx: &'a mut PassContext,
}

impl Resolver<'_> {
    /// Returns whether it changed anything.
    fn visit(&mut self, id: Inst) -> Built<bool> {
        let (ctx, inst) = (self.editor.context(), self.editor.inst(id));
        let operand_type = |index: usize| self.editor.type_of(inst.operands()[index]);
        let has_generic = |index: &usize| is_generic(ctx, operand_type(*index));
        match inst.op() {
            Op::Cast(CastOp::AddrSpaceCast)
                if is_generic(ctx, inst.ty()) && Space::of(ctx, operand_type(0)) == Some(Space::Local) =>
            {
                self.tag(id)?
            }
            op @ (Op::Load(_) | Op::Store(_)) => match op.address_operand().filter(has_generic) {
                Some(index) => self.load_or_store(id, index)?,
                None => return Ok(false),
            },
            Op::Call(_) => {
                let is_named = inst.as_call().and_then(|call| call.callee_name());
                let is_cast = is_named.is_some_and(|name| name.starts_with(EXPLICIT_CAST.as_bytes()));
                match Scattered::of(inst).filter(|access| has_generic(&access.pointers)) {
                    Some(access) => self.gather_or_scatter(id, access)?,
                    None if is_cast => self.explicit_cast(id)?,
                    None => return Ok(false),
                }
            }
            _ => return Ok(false),
        }
        Ok(true)
    }

    fn name_of(&self, inst: Inst, suffix: &str) -> Vec<u8> {
        [self.editor.name(inst).map_or(&[][..], |name| name), suffix.as_bytes()].concat()
    }

    fn tag(&mut self, cast: Inst) -> Built {
        let uses: Vec<Use> = self.editor.all_uses(cast).collect();
        let tagged = tags::tag_as_local(&mut self.editor.after(cast), cast.into())?;
        let name = self.name_of(cast, ".tagged");
        self.names.give(&mut self.editor, tagged, name);
        uses.into_iter().for_each(|usage| self.editor.set_operand(usage.user(), usage.index(), tagged));
        self.cx.count(TAGGED_POINTERS, 1);
        Ok(())
    }

    /// Counts an access, and tells whether it must look at the tag.
    fn needs_tag(&mut self) -> bool {
        let can_be_local = self.spaces.contains(Space::Local);
        self.cx.count(if can_be_local { DYNAMIC_ACCESSES } else { STATIC_ACCESSES }, 1);
        can_be_local
    }

    /// An operand, cast just before its instruction.
    fn cast_operand(&mut self, inst: Inst, index: usize, space: Space) -> Built<Value> {
        let pointer = self.editor.operands(inst)[index];
        let ty = self.editor.type_of(pointer).in_address_space(self.editor.context(), space.number());
        self.editor.before(inst).addrspacecast(pointer, ty)
    }

    /// Sends a load or a store to one space, and names it if it is a load.
    fn send(&mut self, inst: Inst, index: usize, space: Space, name: &str) -> Built {
        let pointer = self.cast_operand(inst, index, space)?;
        self.editor.set_operand(inst, index, pointer);
        if self.editor.inst_type(inst) != Type::VOID {
            self.names.give(&mut self.editor, inst, name);
        }
        Ok(())
    }

    fn has_tag(&mut self, before: Inst, pointer: Value, space: Space) -> Built<Value> {
        let test = tags::has_tag(&mut self.editor.before(before), pointer, space)?;
        self.names.give(&mut self.editor, test, if space == Space::Local { "isLocalTag" } else { "isPrivateTag" });
        Ok(test)
    }

    fn load_or_store(&mut self, inst: Inst, index: usize) -> Built {
        if !self.needs_tag() {
            return self.send(inst, index, Space::Global, "globalOrPrivateLoad");
        }
        let (pointer, name) = (self.editor.operands(inst)[index], self.name_of(inst, ""));
        let (location, is_local) =
            (self.editor.location(inst), tags::has_tag(&mut self.editor.before(inst), pointer, Space::Local)?);
        let fork = fork(&mut self.editor, inst, 2)?;
        let sides = [(Space::Local, "LocalBlock", "localLoad"), (Space::Global, "GlobalBlock", "globalLoad")];
        for (&(block, copy), (space, block_name, load_name)) in fork.arms.iter().zip(sides) {
            self.names.give(&mut self.editor, block, block_name);
            self.send(copy, index, space, load_name)?;
        }
        self.names.give(&mut self.editor, is_local, "isLocalTag");
        // Intel's phi has a name of its own before it takes the load's, which uses up a number.
        self.names.unique(&self.editor, &name);
        self.editor.at_end(fork.head).set_debug_location(location).cond_br(is_local, fork.arms[0].0, fork.arms[1].0)?;
        Ok(())
    }

    fn gather_or_scatter(&mut self, call: Inst, access: Scattered) -> Built {
        let [pointers, mask] = [access.pointers, access.mask].map(|index| self.editor.operands(call)[index]);
        let parts = if self.needs_tag() {
            let is_local = self.has_tag(call, pointers, Space::Local)?;
            let all = each_lane(self.editor.context(), self.editor.type_of(is_local), 1);
            let is_global = self.editor.before(call).xor(is_local, all)?;
            vec![(Space::Local, Some(is_local), ".local"), (Space::Global, Some(is_global), ".global")]
        } else {
            vec![(Space::Global, None, "")]
        };
        let mut last = None;
        for (space, lanes, suffix) in parts {
            let mask = lanes.map_or(Ok(mask), |lanes| self.editor.before(call).and(lanes, mask))?;
            let pointers = self.cast_operand(call, access.pointers, space)?;
            let copy = *last.insert(access.copy(&mut self.editor, call, pointers, mask, last));
            if access.fallback.is_some() {
                let name = self.name_of(call, suffix);
                self.names.give(&mut self.editor, copy, name);
            }
        }
        if let Some(last) = last {
            self.editor.replace(call, last);
        }
        Ok(())
    }

    /// The pointer in the result's space if it points there, and null if not.
    fn explicit_cast(&mut self, call: Inst) -> Built {
        let (ctx, ty) = (self.editor.context(), self.editor.inst_type(call));
        let (space, pointer) = match (Space::of(ctx, ty), self.editor.operands(call)) {
            (Some(space), &[_, pointer]) if is_generic(ctx, self.editor.type_of(pointer)) => (space, pointer),
            _ => {
                let message = format!("`{EXPLICIT_CAST}` casts a generic pointer to a private, local or global one");
                return Err(self.editor.error_at(call, message));
            }
        };
        let mut result = ctx.const_zero(ty).into();
        if self.spaces.contains(space) {
            let is_there = match space {
                Space::Global => self.has_no_tag(call, pointer)?,
                _ => self.has_tag(call, pointer, space)?,
            };
            let b = &mut self.editor.before(call);
            let cast = b.addrspacecast(pointer, ty)?;
            result = b.select(is_there, cast, result)?;
        }
        self.editor.replace_all_uses(call, result);
        self.editor.erase(call);
        Ok(())
    }

    fn has_no_tag(&mut self, before: Inst, pointer: Value) -> Built<Value> {
        let ctx = self.editor.context();
        let never = Value::from(ctx.const_zero(self.editor.type_of(pointer).with_scalar(ctx, Type::I1)));
        let mut test =
            |space| if self.spaces.contains(space) { self.has_tag(before, pointer, space) } else { Ok(never) };
        let (is_private, is_local) = (test(Space::Private)?, test(Space::Local)?);
        if (is_private, is_local) == (never, never) {
            return Ok(Const::TRUE.into());
        }
        let b = &mut self.editor.before(before);
        let is_tagged = b.or(is_private, is_local)?;
        b.icmp(IntPredicate::Eq, is_tagged, never)
    }
}
