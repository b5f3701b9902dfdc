//! The faults that only a module built in memory can have. Those of text are tested with the parser.

use irtool_ir::{
    BinaryOp, Body, ConstKind, Context, Field, Flags, GlobalId, Inst, MdData, MdKind, Metadata, Module, Op, Type,
};

/// `@f` loads `@g`, doubles that in a second block, and returns it. Gives `@f`, and the load and the sum.
fn sample() -> (Module, GlobalId, [Inst; 2]) {
    let mut module = Module::new();
    let variable = module.add_variable("g", Type::I32, 0);
    let address = module[variable].address();
    let id = module.add_function("f", module.context().function_type(Type::I32, &[], false));
    let mut body = Body::new(&[]);
    let blocks = [body.create_block(), body.create_block()];
    let load = body.create_inst(Op::Load(Default::default()), Type::I32, &[address.into()]);
    let branch = body.create_inst(Op::Br, Type::VOID, &[blocks[1].into()]);
    let sum = body.create_inst(Op::Binary(BinaryOp::Add), Type::I32, &[load.into(), load.into()]);
    let ret = body.create_inst(Op::Ret, Type::VOID, &[sum.into()]);
    for (block, insts) in blocks.into_iter().zip([[load, branch], [sum, ret]]) {
        body.place_block(block, None);
        insts.into_iter().for_each(|inst| body.place_inst(inst, block, None));
    }
    module.set_body(id, Some(body));
    assert_eq!(module.verify(), Ok(Vec::new()));
    (module, id, [load, sum])
}

/// The errors after `damage` is done to the body of the sample.
fn errors_after(damage: impl FnOnce(&mut Module, &mut Body, [Inst; 2])) -> String {
    let (mut module, id, insts) = sample();
    let mut body = module.set_body(id, None).unwrap();
    damage(&mut module, &mut body, insts);
    module.set_body(id, Some(body));
    module.verify().unwrap_err().to_string()
}

#[test]
fn what_is_gone_cannot_be_used() {
    assert_eq!(
        errors_after(|_, body, [load, _]| body.detach_inst(load)),
        "an operand is an instruction that has been erased, or is in no block of the function: see instruction 1 of block 2 (in @f)"
    );
    assert_eq!(
        errors_after(|_, body, [_, sum]| body.detach_block(body.block_of(sum).unwrap())),
        "a branch leads to a block that is not in the function (in @f)"
    );
    assert_eq!(
        errors_after(|module, _, _| module.remove_global(module.find_global("g").unwrap())),
        "`@g` has been removed, but is still in use: see instruction 1 of block 1 (in @f)"
    );
}

#[test]
fn an_instruction_must_be_whole() {
    assert_eq!(
        errors_after(|_, body, [_, sum]| body.truncate_operands(sum, 1)),
        "`add` cannot have 1 operands: see instruction 1 of block 2 (in @f)"
    );
    assert_eq!(
        errors_after(|_, body, [_, sum]| body.set_flags(sum, Flags::EXACT)),
        "`add` has a flag that it cannot take: see instruction 1 of block 2 (in @f)"
    );
    assert_eq!(
        errors_after(|_, body, [_, sum]| body.set_inst_type(sum, Type::I8)),
        "`add` gives `i32`, not `i8`: see instruction 1 of block 2 (in @f)\n\
         `ret` needs a value of type `i32`, found `i8`: see instruction 2 of block 2 (in @f)"
    );
}

#[test]
fn a_terminator_ends_its_block_and_nothing_else_does() {
    assert_eq!(
        errors_after(|_, body, [load, sum]| body.place_inst(sum, body.block_of(load).unwrap(), None)),
        "a block must end with a terminator (in @f)\na terminator must end its block: see instruction 2 of block 1 (in @f)"
    );
}

#[test]
fn a_constant_must_suit_its_type_once_it_is_used() {
    let (mut module, ..) = sample();
    let ctx = module.context();
    let (wrong, array) = (ctx.constant(Type::I32, ConstKind::Null), ctx.array_type(Type::I32, 1));
    let holder = ctx.const_aggregate(array, &[wrong]);
    assert!(module.verify().is_ok());
    let id = module.add_variable("table", array, 0);
    module[id].set_initializer(Some(holder));
    assert_eq!(module.verify().unwrap_err().to_string(), "a constant does not suit its type `i32` (in @table)");
}

#[test]
fn a_type_that_no_text_can_spell_is_a_fault_once_it_is_used() {
    let error = |make: fn(&Context) -> Type| {
        let (mut module, ..) = sample();
        let array = module.context().array_type(make(module.context()), 2);
        assert!(module.verify().is_ok());
        module.add_variable("v", array, 0);
        module.verify().unwrap_err().to_string()
    };
    assert_eq!(error(|ctx| ctx.int_type(0)), "an integer type must have 1 to 16777215 bits (in @v)");
    assert_eq!(error(|ctx| ctx.vector_type(Type::I32, 0)), "a vector cannot be empty (in @v)");
    assert_eq!(
        error(|ctx| ctx.vector_type(ctx.struct_type(&[], false), 2)),
        "`{}` cannot be the element of a vector (in @v)"
    );
    assert_eq!(error(|_| Type::LABEL), "`label` cannot be the element of an array (in @v)");
}

#[test]
fn what_would_not_read_back_is_a_fault() {
    assert_eq!(errors_after(|_, body, [load, _]| body.set_name(load, "a\0")), "a name cannot hold a NUL byte (in @f)");
    assert_eq!(
        errors_after(|module, _, _| _ = module.edit(module.find_global("g").unwrap())).lines().next(),
        Some("only a function can have a body (in @g)")
    );
    let with_flag = |make: fn(&Context) -> MdData| {
        errors_after(|module, _, _| module.add_module_flag(1, "key", module.context().add_node(make(module.context()))))
    };
    assert_eq!(
        with_flag(|ctx| MdData::new(MdKind::Tuple, &[Metadata::int(ctx, 5)])),
        "a number in a tuple must be a constant"
    );
    assert_eq!(with_flag(|_| MdData::of(MdKind::File).with(Field::IsLocal, true)), "!DIFile has no field `isLocal`");
}
