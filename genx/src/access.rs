//! What both resolving passes do to an access: copy it into one block for each space, and call another overload.

use irtool_conventions::mangling::{ParamType, Signature};
use irtool_ir::{
    Block, BuildError, CallSig, Context, Editor, Flags, Global, Inst, Instruction, Intrinsic, Op, Type, Value,
};
use smallvec::SmallVec;

use crate::space::{is_generic, space_number};

/// How many pointers of unknown space one call may have. Each of them multiplies the number of copies.
pub(crate) const MAX_UNKNOWN: usize = 4;

/// An instruction that has been copied into blocks of its own.
pub(crate) struct Fork {
    /// What came before the instruction. It has no terminator yet.
    pub(crate) head: Block,
    /// Each block, and the copy in it.
    pub(crate) arms: SmallVec<[(Block, Inst); 3]>,
}

/// Copies an instruction into `count` blocks that join again. If it has a result, it becomes the phi of the copies.
pub(crate) fn fork(editor: &mut Editor<'_>, inst: Inst, count: usize) -> Result<Fork, BuildError> {
    let head = editor.block_of(inst).ok_or_else(|| editor.error_at(inst, "the access is in no block"))?;
    let tail = editor.split_block_open(inst, "")?;
    let mut arms = SmallVec::<[(Block, Inst); 3]>::new();
    for _ in 0..count {
        let (block, copy) = (editor.create_block(), editor.clone_inst(inst));
        editor.place_block(block, Some(tail));
        editor.place_inst(copy, block, None);
        editor.at_end(block).br(tail)?;
        arms.push((block, copy));
    }
    if editor.inst_type(inst) == Type::VOID {
        editor.erase(inst);
    } else {
        let incoming: SmallVec<[Value; 6]> =
            arms.iter().flat_map(|&(block, copy)| [copy.into(), block.into()]).collect();
        turn_into(editor, inst, Op::Phi, &incoming);
    }
    Ok(Fork { head, arms })
}

/// Makes an instruction another one with the same result, name and location.
pub(crate) fn turn_into(editor: &mut Editor<'_>, inst: Inst, op: Op, operands: &[Value]) {
    editor.set_op(inst, op);
    editor.set_operands(inst, operands);
    editor.set_flags(inst, Flags::empty());
    editor.set_attachments(inst, &[]);
}

/// Makes a call one of the function `name`, with the types that its arguments and its result have now.
/// If the module lacks the function, it is declared like `model`.
fn call_overload(editor: &mut Editor<'_>, call: Inst, model: &Global, name: &[u8]) {
    let ctx = editor.context();
    let Op::Call(sig) = editor.op(call) else { return };
    let mut info = sig.info(ctx).clone();
    let values = std::iter::once(call.into()).chain(editor.operands(call)[1..].iter().copied());
    let count = info.function_type().children(ctx).len();
    let types: SmallVec<[Type; 8]> = values.take(count).map(|value| editor.type_of(value)).collect();
    let ty = ctx.type_with_children(info.function_type(), &types);

    // The name may be taken by something of another type.
    let (globals, mut candidate, mut suffix) = (editor.globals_mut(), name.to_vec(), 0);
    let callee = loop {
        match globals.find(ctx, &candidate) {
            Some(id) if globals[id].value_type() == ty => break id,
            Some(_) => suffix += 1,
            None => break globals.add(ctx, &candidate, model.retyped(ty, model.address_space())),
        }
        candidate = [name, format!(".{suffix}").as_bytes()].concat();
    };
    let address = globals[callee].address();
    info.set_function_type(ty);
    editor.set_op(call, Op::Call(CallSig::new(ctx, info)));
    editor.set_operand(call, 0, address);
}

/// Makes a call of `builtin` one of its overload for the pointers that the call has now.
pub(crate) fn call_builtin_overload(editor: &mut Editor<'_>, call: Inst, builtin: &Global) {
    let ctx = editor.context();
    let values = std::iter::once(call.into()).chain(editor.operands(call)[1..].iter().copied());
    let old_types = builtin.value_type().children(ctx).iter().copied();
    let types: Vec<(Type, Type)> = old_types.zip(values.map(|value| editor.type_of(value))).collect();
    let name = builtin.name().and_then(|name| name.as_str(ctx)).unwrap_or_default();
    let name = match name.starts_with("llvm.") {
        true => intrinsic_overload(ctx, name, &types),
        false => builtin_overload(ctx, name, &types[1..]),
    };
    call_overload(editor, call, builtin, name.as_bytes());
}

/// An intrinsic's name ends in some of the types of its result and parameters, in order. `types` has the old and the
/// new of each.
fn intrinsic_overload(ctx: &Context, name: &str, types: &[(Type, Type)]) -> String {
    let (mut new_name, mut rest) = (String::new(), format!("{name}."));
    // A parameter with the type of the result is not spelled again.
    let spelled = types.iter().enumerate().filter(|&(position, pair)| position != 1 || *pair != types[0]);
    for (_, (old, new)) in spelled.filter(|(_, (old, new))| old != new) {
        if let Some((before, after)) = rest.split_once(&format!(".{}.", old.intrinsic_suffix(ctx))) {
            new_name += &format!("{before}.{}", new.intrinsic_suffix(ctx));
            rest = format!(".{after}");
        }
    }
    new_name + rest.strip_suffix('.').unwrap_or(&rest)
}

/// The mangled name for other spaces. A name that cannot be mangled again gets a suffix that says them.
fn builtin_overload(ctx: &Context, name: &str, params: &[(Type, Type)]) -> String {
    let new_space = |&(old, new): &(Type, Type)| space_number(ctx, new).filter(|_| is_generic(ctx, old));
    let mangled = Signature::demangle(name.as_bytes()).and_then(|mut signature| {
        for (param, new) in signature.params_mut().iter_mut().zip(params.iter().map(new_space)) {
            let pointer = if let ParamType::Reference(pointer) = param { &mut **pointer } else { param };
            if let (ParamType::Pointer { space, .. }, Some(new)) = (pointer, new) {
                *space = new;
            }
        }
        signature.mangle()
    });
    mangled.unwrap_or_else(|| {
        params.iter().filter_map(new_space).fold(name.to_owned(), |name, space| format!("{name}.p{space}"))
    })
}

/// Whether an access may be harmless with a poison address, as a branch on its tag would not be.
pub(crate) fn may_access_nothing(inst: Instruction<'_>) -> bool {
    match inst.called_intrinsic() {
        Some(Intrinsic::Memcpy | Intrinsic::Memmove | Intrinsic::Memset) => {
            inst.operands().get(3).and_then(|size| size.as_const()?.as_u64(inst.context())).is_none_or(|size| size == 0)
        }
        other => other.is_some(),
    }
}

/// Where a masked gather or scatter has its operands, with or without the alignment that LLVM 22 dropped.
#[derive(Clone, Copy)]
pub(crate) struct Scattered {
    pub(crate) intrinsic: Intrinsic,
    pub(crate) pointers: usize,
    pub(crate) mask: usize,
    /// What a gather gives in the lanes that are masked off.
    pub(crate) fallback: Option<usize>,
}

impl Scattered {
    pub(crate) fn of(inst: Instruction<'_>) -> Option<Self> {
        let (intrinsic, last) = (inst.called_intrinsic()?, inst.as_call()?.args().len());
        match (intrinsic, last) {
            (Intrinsic::MaskedGather, 3 | 4) => {
                Some(Self { intrinsic, pointers: 1, mask: last - 1, fallback: Some(last) })
            }
            (Intrinsic::MaskedScatter, 3 | 4) => Some(Self { intrinsic, pointers: 2, mask: last, fallback: None }),
            _ => None,
        }
    }

    /// Adds a copy of the call just before it, with other pointers and another mask. A gather fills the lanes that are
    /// masked off from `earlier`.
    pub(crate) fn copy(
        self,
        editor: &mut Editor<'_>,
        call: Inst,
        pointers: Value,
        mask: Value,
        earlier: Option<Inst>,
    ) -> Inst {
        let copy = editor.clone_inst(call);
        editor.move_before(copy, call);
        editor.set_operand(copy, self.pointers, pointers);
        editor.set_operand(copy, self.mask, mask);
        if let (Some(index), Some(earlier)) = (self.fallback, earlier) {
            editor.set_operand(copy, index, earlier);
        }
        let data = self.fallback.map_or(editor.operands(copy)[1], |_| copy.into());
        let name = self.intrinsic.overloaded_name(editor.context(), &[editor.type_of(data), editor.type_of(pointers)]);
        if let Some(model) = editor.inst(call).as_call().and_then(|call| call.called_function()) {
            call_overload(editor, copy, &editor.globals()[model].clone(), name.as_bytes());
        }
        copy
    }
}
