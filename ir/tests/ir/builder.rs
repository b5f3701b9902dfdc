use irtool_ir::{
    Access, Align, AtomicOrdering, BuildError, Flags, GlobalId, IntPredicate, Intrinsic, Module, RmwOp, Type,
};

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
    builder.add_incoming(index, next, body)?;
    builder.add_incoming(total, new_total, body)?;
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
fn each_method_builds_its_instruction() -> Result<(), BuildError> {
    let mut module = Module::new();
    let id = module.add_function("f", module.context().function_type(Type::VOID, &[Type::PTR, Type::I32], false));
    let mut editor = module.edit(id);
    let (ctx, pointer, int, entry) = (editor.context(), editor.arg(0), editor.arg(1), editor.append_block("entry"));
    let (pair, access) = (ctx.struct_type(&[Type::I8, Type::I32], false), Access::default().with_align(Align::new(4)));
    let mut b = editor.at_end(entry);

    let field = b.struct_gep(pair, pointer, 1)?;
    assert_eq!(b.as_pointer_to(field, Type::I32)?, field);
    let loaded = b.load_with(Type::I32, field, access.with_ordering(AtomicOrdering::Acquire))?;
    b.with_flags(Flags::VOLATILE).store_with(loaded, field, access)?;
    b.atomic_rmw(RmwOp::Add, field, int, access.with_ordering(AtomicOrdering::Monotonic))?;
    let vector = b.splat(int, 2)?;
    let swapped = b.shuffle(vector, vector, [Some(3), None])?;
    let lane = b.extract_element(swapped, int)?;
    let whole = b.insert_value(ctx.const_zero(pair), lane, &[1])?;
    let byte = b.extract_value(whole, &[0])?;
    let size = b.sext_or_trunc(byte, Type::I64)?;
    b.memcpy(pointer, field, size)?;
    b.ret_void()?;

    module.verify().unwrap();
    let wanted = "entry:
  %2 = getelementptr { i8, i32 }, ptr %0, i32 0, i32 1
  %3 = load atomic i32, ptr %2 acquire, align 4
  store volatile i32 %3, ptr %2, align 4
  %4 = atomicrmw add ptr %2, i32 %1 monotonic, align 4
  %5 = insertelement <2 x i32> poison, i32 %1, i32 0
  %6 = shufflevector <2 x i32> %5, <2 x i32> poison, <2 x i32> <i32 0, i32 0>
  %7 = shufflevector <2 x i32> %6, <2 x i32> %6, <2 x i32> <i32 3, i32 poison>
  %8 = extractelement <2 x i32> %7, i32 %1
  %9 = insertvalue { i8, i32 } zeroinitializer, i32 %8, 1
  %10 = extractvalue { i8, i32 } %9, 0
  %11 = sext i8 %10 to i64
  call void @llvm.memcpy.p0.p0.i64(ptr %0, ptr %2, i64 %11, i1 false)
  ret void
";
    assert!(module.to_string().contains(wanted), "{module}");
    Ok(())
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
