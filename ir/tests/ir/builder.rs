use irtool_ir::{BuildError, Flags, GlobalId, IntPredicate, Intrinsic, Module, Type};

/// Sums the first `n` integers at a pointer, in a loop.
pub(crate) fn add_sum(module: &mut Module) -> Result<GlobalId, BuildError> {
    let ctx = module.context();
    let sum =
        module.add_function("sum", ctx.function_type(Type::I32, &[ctx.pointer_to(Type::I32, 1), Type::I32], false));
    let mut editor = module.edit(sum);
    let (ctx, data, count) = (editor.context(), editor.arg(0), editor.arg(1));
    let [entry, body, exit] = ["entry", "body", "exit"].map(|name| editor.append_block(name));
    let zero = ctx.const_int(Type::I32, 0).into();
    let mut builder = editor.at_end(entry);
    builder.br(body)?;
    let index = builder.position_at_end(body).phi(Type::I32, &[(zero, entry)])?;
    let address = builder.with_flags(Flags::INBOUNDS).gep(Type::I32, data, &[index.into()])?;
    let value = builder.load(Type::I32, address)?;
    let total = builder.phi(Type::I32, &[(zero, entry)])?;
    let new_total = builder.call_intrinsic(Intrinsic::SaddSat, &[Type::I32], Type::I32, &[total.into(), value])?;
    let next = builder.add(index, ctx.const_int(Type::I32, 1))?;
    builder.add_incoming(index, next, body);
    builder.add_incoming(total, new_total, body);
    builder.set_name(index, "i");
    builder.set_name(next, "i");
    let more = builder.icmp(IntPredicate::Slt, next, count)?;
    builder.cond_br(more, body, exit)?;
    builder.position_at_end(exit).ret(new_total)?;
    Ok(sum)
}

#[test]
fn a_built_loop_prints_as_llvm_would() {
    let mut module = Module::new();
    add_sum(&mut module).unwrap();
    let wanted = "
define i32 @sum(ptr addrspace(1) %0, i32 %1) {
entry:
  br label %body

body:                                             ; preds = %body, %entry
  %i = phi i32 [ 0, %entry ], [ %i1, %body ]
  %2 = phi i32 [ 0, %entry ], [ %5, %body ]
  %3 = getelementptr inbounds i32, ptr addrspace(1) %0, i32 %i
  %4 = load i32, ptr addrspace(1) %3, align 4
  %5 = call i32 @llvm.sadd.sat.i32(i32 %2, i32 %4)
  %i1 = add i32 %i, 1
  %6 = icmp slt i32 %i1, %1
  br i1 %6, label %body, label %exit

exit:                                             ; preds = %body
  ret i32 %5
}

declare i32 @llvm.sadd.sat.i32(i32, i32)
";
    assert_eq!(module.to_string(), wanted);
}

#[test]
fn the_same_calls_build_typed_pointers() {
    let mut module = Module::with_typed_pointers();
    add_sum(&mut module).unwrap();
    assert!(module.to_string().contains("%4 = load i32, i32 addrspace(1)* %3, align 4"));
}

#[test]
fn misuse_is_an_error_that_says_what_was_wrong() {
    let mut module = Module::new();
    let id = module.add_function("f", module.context().function_type(Type::I32, &[Type::I32, Type::FLOAT], false));
    let mut editor = module.edit(id);
    let (int, float, entry) = (editor.arg(0), editor.arg(1), editor.append_block(""));
    let mut builder = editor.at_end(entry);
    let errors = [
        (builder.add(int, float).unwrap_err(), "`add` needs a second operand of type `i32`, found `float`"),
        (builder.load(Type::I32, int).unwrap_err(), "`load` needs a pointer, found `i32`"),
        (builder.zext(int, Type::I8).unwrap_err(), "`zext` cannot convert `i32` to `i8`"),
        (builder.call(id, &[int]).unwrap_err(), "`call` passes 1 arguments to a function that takes 2"),
        (builder.ret_void().unwrap_err(), "`ret` gives `void` in a function that returns `i32`"),
        (
            builder.ret(int).and_then(|_| builder.not(int)).unwrap_err(),
            "`xor` cannot follow the terminator of its block",
        ),
    ];
    for (error, wanted) in errors {
        assert_eq!(error.to_string(), format!("{wanted} (in @f)"));
    }
}

#[test]
fn floats_are_decimal_only_where_llvm_makes_them_so() {
    let module = Module::new();
    let spell =
        |ty, value| module.context().const_float(ty, value).display(module.context(), module.globals()).to_string();
    assert_eq!(spell(Type::DOUBLE, 0.3), "double 3.000000e-01");
    assert_eq!(spell(Type::DOUBLE, 0.7), "double 0x3FE6666666666666");
    assert_eq!(spell(Type::DOUBLE, -0.0), "double -0.000000e+00");
    assert_eq!(spell(Type::FLOAT, 0.1), "float 0x3FB99999A0000000");
    assert_eq!(spell(Type::FLOAT, 1e10), "float 1.000000e+10");
    assert_eq!(spell(Type::HALF, 1.0), "half 0xH3C00");
    assert_eq!(spell(Type::FP128, 1.0), "fp128 0xL00000000000000003FFF000000000000");
}

#[test]
fn modules_can_be_cloned_and_shared_between_threads() {
    let mut module = Module::new();
    add_sum(&mut module).unwrap();
    let copy = module.clone();
    let text = std::thread::scope(|scope| scope.spawn(|| module.to_string()).join().unwrap());
    assert_eq!(std::thread::spawn(move || copy.to_string()).join().unwrap(), text);
}
