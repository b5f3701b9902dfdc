//! `infer-address-spaces`: accesses memory in its own space, where a generic pointer can only come from one.
//!
//! The space flows from each cast to generic through offsets, casts, phis and `select`s. Those on the way to an access
//! are copied in that space, and the generic ones are left to `dce`. No signature and no stored pointer changes.

use irtool_conventions::AddressSpace;
use irtool_ir::{
    BuildError, CastOp, Cfg, Const, ConstExpr, Context, Editor, Flags, Function, IdMap, Inst, Module, Op, Value,
};
use irtool_passes::{Analyses, ParallelPass, PassContext, PassError};
use smallvec::SmallVec;

use crate::analysis::target::Target;

/// Makes loads, stores and atomic operations use the space that their generic pointer was cast from.
#[derive(Clone, Copy, Debug, Default)]
pub struct InferAddressSpaces;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Space {
    #[default]
    Unset,
    One(u32),
    Any,
}

impl Space {
    fn meet(self, other: Self) -> Self {
        match (self, other) {
            (Self::Unset, space) | (space, Self::Unset) => space,
            _ if self == other => self,
            _ => Self::Any,
        }
    }
}

/// The positions of the operands whose space an instruction's result has.
fn sources(function: Function<'_>, inst: Inst) -> Option<impl Iterator<Item = usize> + use<>> {
    Some(match function.op(inst) {
        Op::Gep { .. } | Op::Cast(CastOp::BitCast) => (0..1).step_by(1),
        Op::Select => (1..3).step_by(1),
        Op::Phi => (0..function.operands(inst).len()).step_by(2),
        _ => return None,
    })
}

/// A constant generic pointer, in the space that it was cast from.
fn uncast(ctx: &Context, constant: Const) -> Option<Const> {
    let chain = std::iter::successors(Some(constant), |it| match it.as_expr(ctx)?.op() {
        Op::Gep { .. } | Op::Cast(CastOp::BitCast) => it.operands(ctx).first().copied(),
        _ => None,
    });
    let mut chain: SmallVec<[Const; 4]> = chain.collect();
    let cast = chain.pop()?;
    let &base = cast.as_expr(ctx).filter(|expr| expr.op() == Op::Cast(CastOp::AddrSpaceCast))?.operands().first()?;
    let space = base.ty(ctx).address_space(ctx)?;
    let ty = cast.ty(ctx).in_address_space(ctx, space);
    let recast = || ctx.const_expr(ty, ConstExpr::new(Op::Cast(CastOp::BitCast), Flags::empty(), &[base]));
    Some(chain.into_iter().rfold(if base.ty(ctx) == ty { base } else { recast() }, |base, step| {
        let operands = [&[base], &step.operands(ctx)[1..]].concat();
        ctx.const_with_operands(step, step.ty(ctx).in_address_space(ctx, space), &operands)
    }))
}

fn space_of(function: Function<'_>, spaces: &IdMap<Inst, Space>, value: Value) -> Space {
    let ctx = function.context();
    let of_constant = || uncast(ctx, value.as_const()?)?.ty(ctx).address_space(ctx).map(Space::One);
    value.as_inst().map(|inst| spaces[inst]).or_else(of_constant).unwrap_or(Space::Any)
}

/// The space of each generic pointer. Each changes at most twice, and then tells its users.
fn infer(function: Function<'_>, cfg: &Cfg, generic: u32) -> IdMap<Inst, Space> {
    let ctx = function.context();
    let (mut spaces, mut work) = (IdMap::with_default(Space::Any), Vec::new());
    let insts = cfg.reverse_post_order().iter().flat_map(|&block| function.block_insts(block));
    let pointers: Vec<Inst> =
        insts.filter(|&inst| function.inst_type(inst).address_space(ctx) == Some(generic)).collect();
    for &inst in &pointers {
        spaces[inst] = match function.op(inst) {
            Op::Cast(CastOp::AddrSpaceCast) => {
                function.type_of(function.operands(inst)[0]).address_space(ctx).map_or(Space::Any, Space::One)
            }
            _ => sources(function, inst).map_or(Space::Any, |_| Space::Unset),
        };
    }
    for inst in pointers {
        work.extend(sources(function, inst).into_iter().flatten().map(|index| (inst, index)));
    }
    while let Some((inst, index)) = work.pop() {
        let new = spaces[inst].meet(space_of(function, &spaces, function.operands(inst)[index]));
        if std::mem::replace(&mut spaces[inst], new) != new {
            let is_passed_on =
                |user| matches!(function.op(user), Op::Gep { .. } | Op::Cast(CastOp::BitCast) | Op::Select | Op::Phi);
            work.extend(
                function
                    .uses(inst)
                    .filter(|usage| is_passed_on(usage.user()))
                    .map(|usage| (usage.user(), usage.index())),
            );
        }
    }
    spaces
}

/// Copies of generic pointers in their own spaces.
#[derive(Default)]
struct Copies {
    made: IdMap<Inst, Option<Value>>,
    /// The copies that still have the operands of their originals.
    unfinished: Vec<(Inst, u32)>,
}

impl Copies {
    fn get(&mut self, editor: &mut Editor<'_>, pointer: Value, space: u32) -> Result<Value, BuildError> {
        let ctx = editor.context();
        let ty = editor.type_of(pointer).in_address_space(ctx, space);
        let Some(inst) = pointer.as_inst() else {
            return Ok(pointer.as_const().and_then(|it| uncast(ctx, it)).map_or(pointer, Value::from));
        };
        if let Some(made) = self.made[inst] {
            return Ok(made);
        }
        let (op, flags, operands) = (editor.op(inst), editor.flags(inst), editor.operands(inst).to_vec());
        let made = match op {
            Op::Cast(CastOp::AddrSpaceCast) if editor.type_of(operands[0]) == ty => operands[0],
            Op::Cast(CastOp::AddrSpaceCast) => editor.before(inst).cast(CastOp::BitCast, operands[0], ty)?,
            _ => {
                let copy = editor.create_inst(op, ty, &operands);
                editor.set_flags(copy, flags);
                editor.copy_metadata(inst, copy);
                editor.move_before(copy, inst);
                self.unfinished.push((copy, space));
                copy.into()
            }
        };
        Ok(*self.made[inst].insert(made))
    }
}

impl ParallelPass for InferAddressSpaces {
    fn name(&self) -> &str {
        "infer-address-spaces"
    }

    fn prepare(&self, module: &Module, analyses: &mut Analyses) {
        analyses.get_for_module::<Target>(module);
    }

    fn run(&self, editor: &mut Editor<'_>, cx: &mut PassContext) -> Result<bool, PassError> {
        let generic = cx.prepared::<Target>().and_then(|target| target.numbering?.number(AddressSpace::Generic));
        let Some(generic) = generic else { return Ok(false) };
        let (function, ctx) = (editor.function(), editor.context());
        // A space may lack the volatile or the atomic form of an access, as private memory does.
        let accesses = function.instructions().filter(|inst| !inst.flags().contains(Flags::VOLATILE));
        let accesses: Vec<(Inst, usize)> = accesses
            .filter_map(|inst| Some((inst.id(), inst.op().address_operand()?)))
            .filter(|&(inst, index)| {
                function.type_of(function.operands(inst)[index]).address_space(ctx) == Some(generic)
            })
            .collect();
        if accesses.is_empty() {
            return Ok(false);
        }
        let spaces = infer(function, &cx.get::<Cfg>(function), generic);
        let (mut copies, mut count) = (Copies::default(), 0);
        for (inst, index) in accesses {
            let pointer = editor.operands(inst)[index];
            let is_atomic = editor.op(inst).access().is_some_and(|access| access.ordering().is_some());
            let Space::One(space) = space_of(editor.function(), &spaces, pointer) else { continue };
            if !is_atomic || [AddressSpace::Global, AddressSpace::Local].iter().any(|it| it.number() == space) {
                let copy = copies.get(editor, pointer, space)?;
                editor.set_operand(inst, index, copy);
                count += 1;
            }
        }
        while let Some((copy, space)) = copies.unfinished.pop() {
            for index in sources(editor.function(), copy).into_iter().flatten() {
                let source = editor.operands(copy)[index];
                let source = copies.get(editor, source, space)?;
                editor.set_operand(copy, index, source);
            }
        }
        cx.count("accesses made specific", count);
        Ok(count != 0)
    }
}
