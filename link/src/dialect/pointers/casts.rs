//! Making a function whose pointers are all `i8*` well typed.
//!
//! First each result gets its type: the one that its operation gives, or else the evident one. Then each operand that
//! has another type than its use needs is cast just before that use, once in each block.

use irtool_ir::{Block, CastOp, Editor, Id, IdMap, Inst, Op, Symbol, Type, Value, result_type};
use rustc_hash::FxHashMap;

use super::evidence::{Evidence, is_bytes};
use super::rebuild::{cast, pointing_to, uncast};
use super::signatures::{self, is_plain};
use crate::dialect::{Result, edit};

pub(super) fn insert(editor: &mut Editor<'_>) -> Result<()> {
    let (ctx, evidence) = (editor.context(), Evidence::of(editor.function()));
    let plain_args = editor.arg_types().to_vec();
    let params = editor.function().global().value_type().children(ctx).iter().skip(1);
    params.enumerate().for_each(|(index, &ty)| editor.set_arg_type(Id::from_index(index), ty));

    let (mut insts, mut plain) = (Vec::from_iter(editor.insts()), IdMap::<Inst, Option<Type>>::new());
    for &inst in &insts {
        plain[inst] = Some(editor.inst_type(inst));
        if editor.op(inst).call_sig().is_some() {
            retype_call(editor, inst);
        } else if is_plain(ctx, editor.inst_type(inst)) {
            let ty = own_type(editor, inst, evidence.pointee(inst));
            editor.set_inst_type(inst, ty);
        }
    }

    // Phis come last, so that what they cast at the end of a block serves only them.
    insts.sort_by_key(|&inst| editor.op(inst) == Op::Phi);
    let mut casts = FxHashMap::<(Option<Block>, Value, Type), Value>::default();
    for user in insts {
        for index in 0..editor.operands(user).len() {
            let value = editor.operands(user)[index];
            if let Some(wrap) = value.as_wrapped() {
                let bare = |&value: &Value| value.as_const().map_or(value, |constant| uncast(ctx, constant).into());
                let values = Vec::from_iter(editor.operands(wrap).iter().map(bare));
                editor.set_operands(wrap, &values);
            }
            let ty = editor.type_of(value);
            if !ty.scalar(ctx).is_pointer(ctx) {
                continue;
            }
            let before = value.as_arg().map(|arg| plain_args[arg.index()]).or_else(|| plain[value.as_inst()?]);
            let new = match (needed_type(editor, user, index, before.unwrap_or(ty)), value.as_const()) {
                (None, Some(constant)) => uncast(ctx, constant).into(),
                (Some(needed), Some(constant)) => cast(ctx, constant, needed).into(),
                (Some(needed), None) if needed != ty => {
                    let at = position(editor, user, index);
                    let key = (editor.block_of(at), value, needed);
                    match casts.get(&key) {
                        Some(&known) => known,
                        None => *casts.entry(key).or_insert(editor.before(at).bitcast(value, needed)?),
                    }
                }
                _ => continue,
            };
            editor.set_operand(user, index, new);
        }
    }
    Ok(())
}

/// The instruction before which an operand is cast.
fn position(editor: &Editor<'_>, user: Inst, index: usize) -> Inst {
    let Some(end) = edit::incoming_block(editor, user, index).and_then(|block| editor.terminator(block)) else {
        return user;
    };
    if !editor.op(end).is_exception_pad() {
        return end;
    }
    // Nothing can stand before a `catchswitch`, so the cast goes to the end of the block that defines the value.
    let home = editor.operands(user)[index].as_inst().and_then(|inst| editor.block_of(inst)).or(editor.entry());
    home.and_then(|block| editor.terminator(block)).unwrap_or(end)
}

/// Whether a value is read by a phi where no cast can stand: in a block that is a `catchswitch`, or after an `invoke`.
fn has_tight_edge(editor: &Editor<'_>, phi: Inst) -> bool {
    editor.incoming(phi).any(|(value, block)| {
        editor.terminator(block).is_some_and(|end| value == end.into() || editor.op(end).is_exception_pad())
    })
}

fn own_type(editor: &mut Editor<'_>, inst: Inst, evident: Option<Type>) -> Type {
    let (ctx, ty) = (editor.context(), editor.inst_type(inst));
    let pointee_of = |index: usize| editor.type_of(*editor.operands(inst).get(index)?).scalar(ctx).pointee(ctx);
    let pointee = match editor.op(inst) {
        Op::Alloca { allocated, .. } => Some(allocated),
        Op::Gep { mut source } => {
            // Stepping over as many bytes as the pointee has is stepping over the pointee.
            let is_step = editor.operands(inst).len() == 2 && is_bytes(ctx, source);
            source = evident.filter(|own| is_step && own.alloc_size(ctx) == source.alloc_size(ctx)).unwrap_or(source);
            editor.set_op(inst, Op::Gep { source });
            let operands = editor.operands(inst);
            let type_of = |index| match editor.type_of(operands[index]) {
                base if index == 0 => pointing_to(ctx, base, source),
                other => other,
            };
            return result_type(ctx, Op::Gep { source }, ty, operands, type_of).unwrap_or(ty);
        }
        Op::Cast(CastOp::AddrSpaceCast) => {
            let source = editor.operands(inst)[0];
            source.as_const().map_or(editor.type_of(source), |it| uncast(ctx, it).ty(ctx)).scalar(ctx).pointee(ctx)
        }
        Op::Load(_) => match pointee_of(0).filter(|&held| pointing_to(ctx, held, Type::I8) == ty) {
            Some(held) => return held,
            None => evident,
        },
        Op::Phi if has_tight_edge(editor, inst) => None,
        Op::Phi => evident.or_else(|| pointee_of(0)),
        Op::Select => evident.or_else(|| pointee_of(1)),
        Op::Cast(CastOp::IntToPtr | CastOp::BitCast) => evident,
        _ => None,
    };
    pointee.map_or(ty, |pointee| pointing_to(ctx, ty, pointee))
}

/// Gives a call the type of its callee, with the pointees that its own attributes state.
fn retype_call(editor: &mut Editor<'_>, call: Inst) {
    let ctx = editor.context();
    let Some(info) = editor.op(call).call_sig().map(|sig| sig.info(ctx)) else { return };
    let callee = editor.operands(call)[0].as_const().and_then(|callee| uncast(ctx, callee).as_global(ctx));
    let callee = callee.map(|id| &editor.globals()[id]).filter(|callee| callee.is_function());
    let is_alike = |&own: &Type| {
        let (a, b) = (own.children(ctx), info.function_type().children(ctx));
        let is_variadic = |ty: Type| ty.as_function(ctx).map(|ty| ty.is_variadic());
        let is_same = |(&a, &b): (&Type, &Type)| a == b || pointing_to(ctx, a, Type::I8) == b;
        a.len() == b.len() && a.iter().zip(b).all(is_same) && is_variadic(own) == is_variadic(info.function_type())
    };
    let declared = callee.map(|callee| callee.value_type()).filter(is_alike).unwrap_or(info.function_type());
    let ty = signatures::with_stated_pointees(ctx, declared, info.attributes());
    let name = callee.and_then(|callee| callee.name()).unwrap_or(Symbol::EMPTY).text(ctx);
    if ty != declared && name.starts_with(b"llvm.") {
        // An intrinsic cannot be cast, and has an overload for each `elementtype`.
        let name = crate::intrinsics::rename(name, (ctx, declared), (ctx, ty));
        let (id, _) = editor.globals_mut().declare_function(ctx, name, ty);
        let address = editor.globals()[id].address();
        editor.set_operand(call, 0, address);
    }
    if ty != info.function_type() {
        edit::change_signature(editor, call, |info| _ = info.set_function_type(ty));
        editor.set_inst_type(call, ty.children(ctx)[0]);
    }
}

/// The type that an operand must have, if any pointee will not do. `plain` is the type that it had.
fn needed_type(editor: &Editor<'_>, user: Inst, index: usize, plain: Type) -> Option<Type> {
    let (ctx, operands, own) = (editor.context(), editor.operands(user), editor.inst_type(user));
    let bare_type = |value: Value| value.as_const().map_or(editor.type_of(value), |it| uncast(ctx, it).ty(ctx));
    Some(match (editor.op(user), index) {
        (Op::Load(_) | Op::AtomicRmw(..), 0) => pointing_to(ctx, plain, own),
        (Op::CmpXchg(..), 0) => pointing_to(ctx, plain, own.children(ctx)[0]),
        (Op::Gep { source }, 0) => pointing_to(ctx, plain, source),
        // A pointer is stored as what the memory holds, if that is a pointer like it.
        (Op::Store(_), 0) => bare_type(operands[1])
            .pointee(ctx)
            .filter(|&held| held == plain || is_plain(ctx, plain) && pointing_to(ctx, held, Type::I8) == plain)?,
        (Op::Store(_), _) => pointing_to(ctx, plain, editor.type_of(operands[0])),
        (Op::ICmp(_), 0) => return operands[0].as_const().map(|_| bare_type(operands[1])),
        (Op::ICmp(_), _) => editor.type_of(operands[0]),
        (Op::Phi | Op::Select, _) => own,
        (Op::Cast(CastOp::AddrSpaceCast), _) => pointing_to(ctx, plain, own.scalar(ctx).pointee(ctx)?),
        (Op::Cast(_) | Op::CatchPad | Op::CleanupPad, _) => return None,
        (Op::Call(sig) | Op::Invoke(sig) | Op::CallBr(sig), _) => {
            let (ty, attributes) = (sig.info(ctx).function_type(), sig.info(ctx).attributes());
            match ty.children(ctx).get(index) {
                _ if index == 0 => pointing_to(ctx, plain, ty),
                Some(&param) => param,
                None => pointing_to(ctx, plain, signatures::stated_pointee(ctx, attributes.param(ctx, index - 1))?),
            }
        }
        _ => plain,
    })
}
