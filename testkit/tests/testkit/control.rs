//! Branches, calls, budgets and external functions.

use irtool_ir::Type;
use irtool_testkit::{Fault, Interpreter, RunOptions, Val};

use crate::support::{check_table, check_table_with, parse, run, run_with};

const SUM: &str = "
define i64 @sum(i64 %n) {
  %done = icmp eq i64 %n, 0
  br i1 %done, label %zero, label %more
zero:
  ret i64 0
more:
  %m = sub i64 %n, 1
  %rest = call i64 @sum(i64 %m)
  %all = add i64 %rest, %n
  ret i64 %all
}";

#[test]
fn deep_recursion_does_not_use_the_host_stack() {
    let module = parse(SUM);
    assert_eq!(Interpreter::new(&module).unwrap().call("sum", &[50_000i64.into()]), Ok(1_250_025_000i64.into()));
}

#[test]
fn a_spent_budget_stops_one_call_only() {
    let module = parse(SUM);
    let budgets = [
        (RunOptions::default().with_step_budget(1000), Fault::OutOfSteps),
        (RunOptions::default().with_memory_budget(9000), Fault::OutOfMemory),
    ];
    for (options, fault) in budgets {
        let mut interpreter = Interpreter::with_options(&module, options).unwrap();
        assert_eq!(interpreter.call("sum", &[(-1i64).into()]).unwrap_err().fault(), &fault);
        assert_eq!(interpreter.call("sum", &[4i64.into()]), Ok(10i64.into()));
    }
}

#[test]
fn huge_things_are_refused_and_not_built() {
    check_table(
        "ptr | alloca i8, i64 -1 | !memory budget
         ptr | alloca [1099511627776 x i8] | !memory budget
         i8 | extractvalue [1099511627776 x i8] zeroinitializer, 0 | !does not support a value of over
         i8 | %v = sext <9999 x i1> zeroinitializer to <9999 x i8000000>; add i8 0, 0 | !does not support a value of over
         i8 | extractelement <vscale x 2 x i8> zeroinitializer, i32 0 | !scalable vectors",
    );
    assert!(
        run("@g = global [1099511627776 x i8] zeroinitializer\ndefine void @f() { ret void }")
            .contains("memory budget")
    );
}

#[test]
fn an_error_has_its_place() {
    let text = "define i8 @g(i8 %x) {\n  %q = udiv i8 1, %x\n  ret i8 %q\n}\ndefine i8 @f() {\n  %r = call i8 @g(i8 0)\n  ret i8 %r\n}";
    let error = Interpreter::new(&parse(text)).unwrap().call("f", &[]).unwrap_err();
    assert!(error.fault().is_undefined_behaviour());
    assert_eq!(error.to_string(), "undefined behaviour: division by zero (in @g)");
    assert_eq!(error.place().pos().unwrap().offset(), text.find("%q").unwrap());
    assert_eq!(error.instruction(), Some("%q = udiv i8 1, %x"));
}

#[test]
fn wrong_arguments_are_refused() {
    let module = parse(SUM);
    let mut interpreter = Interpreter::new(&module).unwrap();
    for args in [&[][..], &[Val::from(1i32)], &[Val::Void]] {
        assert!(matches!(interpreter.call("sum", args).unwrap_err().fault(), Fault::Invalid(_)));
    }
    assert_eq!(interpreter.call("other", &[]).unwrap_err().fault(), &Fault::UnknownFunction("other".into()));
}

#[test]
fn phis_change_at_once() {
    let text = "define i8 @f() {
        entry: br label %loop
        loop:
          %a = phi i8 [1, %entry], [%b, %loop]
          %b = phi i8 [2, %entry], [%a, %loop]
          %again = icmp eq i8 %a, 1
          br i1 %again, label %loop, label %exit
        exit: ret i8 %b }";
    assert_eq!(run(text), "1");
}

#[test]
fn control_must_be_defined() {
    assert!(run("define void @f() { br i1 undef, label %a, label %a\na: ret void }").contains("condition of a branch"));
    assert!(run("define void @f() { switch i8 poison, label %a []\na: ret void }").contains("condition of a branch"));
    assert!(run("define void @f() { unreachable }").contains("`unreachable` is reached"));
}

#[test]
fn calls_check_their_callee_and_copy_byval_arguments() {
    check_table_with(
        "@pointer = global ptr @bump
         declare i8 @missing()
         define i8 @strict(i8 noundef %x) { ret i8 0 }
         define i8 @bump(ptr byval(i8) %p) { %v = atomicrmw add ptr %p, i8 1 monotonic\n ret i8 %v }",
        &RunOptions::default(),
        "i8 | %p = alloca i8; store i8 3, ptr %p; %f = load ptr, ptr @pointer; %a = call i8 %f(ptr byval(i8) %p); %b = load i8, ptr %p; add i8 %a, %b | 6
         i8 | call i8 @pointer() | !not a function
         i8 | call i8 @bump(i8 1) | !wrong type
         i8 | call i8 @strict(i8 undef) | !`noundef` argument
         i8 | call i8 @missing() | !no definition of the function `missing`",
    );
}

#[test]
fn an_external_function_sees_arguments_and_memory() {
    let text = "declare i32 @swap.i32(ptr, i32)
        define i32 @f() {
          %p = alloca i32
          store i32 7, ptr %p
          %old = call i32 @swap.i32(ptr %p, i32 100)
          %new = load i32, ptr %p
          %r = sub i32 %new, %old
          ret i32 %r }";
    let options = RunOptions::default().external("swap.*", |call| {
        let old = call.load(0, Type::I32)?;
        call.store(0, Type::I32, call.arg(1)?)?;
        Ok(old)
    });
    assert_eq!(run_with(text, options.clone()), "93");
    assert!(run_with(text, options.external("swap.i32", |_| Ok(Val::Void))).contains("does not suit"));
}

#[test]
fn an_external_function_can_compute_with_floats() {
    let text = "declare double @scale(float, i8)
        define double @f() {
          %r = call double @scale(float 1.5, i8 undef)
          ret double %r }";
    let options = RunOptions::default().external("scale", |call| {
        assert_eq!((call.arg_count(), call.arg_type(1)?, call.result_type()), (2, Type::I8, Type::DOUBLE));
        assert!(!call.arg(1)?.is_defined() && call.arg(1)?.as_bits().is_none() && call.arg(2).is_err());
        assert_eq!(call.arg(0)?.to_f64(), None);
        Ok(Val::from(2.0 * f64::from(call.arg(0)?.to_f32().unwrap())))
    });
    assert_eq!(run_with(text, options), "3.0");
}

#[test]
fn a_caller_can_write_and_read_a_variable() {
    let module = parse("@g = global double 0.0\ndefine double @f() { %r = load double, ptr @g\n ret double %r }");
    let mut interpreter = Interpreter::new(&module).unwrap();
    let address = interpreter.address_of(module.find_global("g").unwrap()).unwrap();
    let memory = interpreter.memory_mut();
    assert!(matches!(memory.store(0, address, Type::DOUBLE, &Val::from(2.5f32)), Err(Fault::Invalid(_))));
    memory.store(0, address, Type::I64, &Val::from(2.5f64.to_bits())).unwrap();
    let result = interpreter.call("f", &[]).unwrap();
    assert_eq!((result.to_f64(), result.to_u64()), (Some(2.5), Some(0x4004 << 48)));
}
