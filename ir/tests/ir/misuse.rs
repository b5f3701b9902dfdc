//! Misuse of the builder and the editor is an error that says what was wrong, and changes nothing.

use irtool_ir::{Access, AtomicOrdering, Block, Body, BuildError, Editor, Flags, Inst, Intrinsic, Module, Op, Type};

use crate::builder::add_sum;

/// The blocks of `@sum`, and the first phi and the load of its loop.
struct Parts {
    entry: Block,
    body: Block,
    exit: Block,
    phi: Inst,
    load: Inst,
}

#[track_caller]
fn refused<T>(wanted: &str, misuse: impl FnOnce(&mut Editor<'_>, Parts) -> Result<T, BuildError>) {
    let mut module = Module::new();
    let id = add_sum(&mut module).unwrap();
    let before = module.to_string();
    let mut editor = module.edit(id);
    let [entry, body, exit] = Vec::from_iter(editor.blocks()).try_into().unwrap();
    let load = editor.insts().find(|&inst| matches!(editor.op(inst), Op::Load(_))).unwrap();
    let parts = Parts { entry, body, exit, phi: editor.first_inst(body).unwrap(), load };
    let error = misuse(&mut editor, parts).map(drop).unwrap_err();
    assert_eq!((error.message(), error.place().global()), (wanted, Some("sum")));
    assert_eq!(module.to_string(), before);
}

#[test]
fn wrong_operands() {
    refused("`add` needs a second operand of type `i32`, found `ptr addrspace(1)`", |editor, it| {
        let pointer = editor.arg(0);
        editor.before(it.load).add(it.phi, pointer)
    });
    refused("`load` needs a pointer, found `i32`", |editor, it| editor.before(it.load).load(Type::I32, it.phi));
    refused("`zext` cannot convert `i32` to `i8`", |editor, it| editor.before(it.load).zext(it.phi, Type::I8));
    refused("`sitofp` cannot convert `i32` to `i32`", |editor, it| editor.before(it.load).sitofp(it.phi, Type::I32));
    refused("there is no vector of 0 lanes of `i32`", |editor, it| editor.before(it.load).splat(it.phi, 0));
    refused("`freeze` cannot use an instruction that has no result", |editor, it| {
        let branch = editor.terminator(it.entry).unwrap();
        editor.before(it.load).freeze(branch)
    });
    refused("`xor` cannot use an instruction that is in no block", |editor, it| {
        let copy = editor.clone_inst(it.load);
        editor.after(it.load).not(copy)
    });
    refused("`i32 1` cannot be built from these operands", |editor, it| {
        let one = editor.context().const_int(Type::I32, 1);
        editor.before(it.load).expand_constant(one, &[])
    });
}

#[test]
fn wrong_calls() {
    refused("`call` passes 1 arguments to a function that takes 2", |editor, it| {
        let (sum, pointer) = (editor.function().id(), editor.arg(0));
        editor.before(it.load).call(sum, &[pointer])
    });
    refused("`@sum` cannot be called as `float (ptr addrspace(1), i32)`", |editor, it| {
        let args = [editor.arg(0), editor.arg(1)];
        editor.before(it.load).call_named("sum", Type::FLOAT, &args)
    });
    refused("`@llvm.smax.i64` ends in types that are not those of the call", |editor, it| {
        editor.before(it.load).call_intrinsic(Intrinsic::Smax, &[Type::I64], Type::I32, &[it.phi.into(); 2])
    });
    refused("`@llvm.smax.i32` cannot be called as `i32 (i32)`", |editor, it| {
        editor.before(it.load).call_intrinsic(Intrinsic::Smax, &[Type::I32], Type::I32, &[it.phi.into()])
    });
}

#[test]
fn wrong_flags_and_orderings() {
    refused("`and` has a flag that it cannot take", |editor, it| {
        editor.before(it.load).with_flags(Flags::NSW).and(it.phi, it.phi)
    });
    refused("`fence` needs an ordering", |editor, it| editor.before(it.load).fence(Access::default()));
    refused("`load` cannot be `release`", |editor, it| {
        let (pointer, access) = (editor.arg(0), Access::default().with_ordering(AtomicOrdering::Release));
        editor.before(it.load).load_with(Type::I32, pointer, access)
    });
}

#[test]
fn the_flags_of_a_refused_instruction_do_not_go_to_the_next() {
    let mut module = Module::new();
    let id = add_sum(&mut module).unwrap();
    let mut editor = module.edit(id);
    let (count, entry) = (editor.arg(1), editor.entry().unwrap());
    let mut builder = editor.at_start(entry);
    builder.with_flags(Flags::NSW).fence(Access::default()).unwrap_err();
    let sum = builder.add(count, count).unwrap();
    assert_eq!(builder.flags(sum.as_inst().unwrap()), Flags::empty());
}

#[test]
fn wrong_control_flow() {
    refused("`xor` cannot follow the terminator of its block", |editor, it| editor.at_end(it.exit).not(it.load));
    refused("`xor` cannot come before a phi or an exception pad", |editor, it| editor.before(it.phi).not(it.phi));
    refused("`br` cannot stand in the middle of a block", |editor, it| editor.before(it.load).br(it.exit));
    refused("`br` cannot lead to the entry block", |editor, it| editor.at_start(it.exit).br(it.entry));
    refused("`ret` needs a value of type `i32`, found `void`", |editor, it| editor.at_start(it.exit).ret_void());
    refused("`switch` has the same case twice", |editor, it| {
        let case = (editor.context().const_int(Type::I32, 1), it.body);
        editor.at_start(it.exit).switch(it.load, it.exit, &[case, case])
    });
}

#[test]
fn wrong_edits() {
    refused("a block cannot be split before `phi`", |editor, it| editor.split_block(it.phi, ""));
    refused("the instruction to split at is in no block", |editor, it| {
        let copy = editor.clone_inst(it.load);
        editor.split_block_open(copy, "")
    });
    refused("cannot merge into a block that has a terminator", |editor, it| editor.merge_block(it.exit, it.body));
    refused("`load` has no incoming values", |editor, it| editor.add_incoming(it.load, it.phi, it.entry));
    refused("`phi` needs a value of type `i32`, found `ptr addrspace(1)`", |editor, it| {
        editor.add_incoming(it.phi, editor.arg(0), it.entry)
    });
    refused("the values for a copy's arguments are not of the original's types", |editor, it| {
        editor.copy_body(&Body::new(&[Type::FLOAT]), &[it.phi.into()], None)
    });
}
