//! The check accepts what keeps meaning, and catches wrong passes.

use std::error::Error;

use irtool_ir::{BinaryOp, CastOp, Editor, Flags, Inst, IntPredicate, Module, Op};
use irtool_testkit::{Checker, Feature, GenerateOptions, Program, Verdict};

use crate::generator::{all_generic, seeds, varied_options};
use crate::support::parse;

type Outcome = Result<(), Box<dyn Error>>;

fn for_each_inst(module: &mut Module, change: impl Fn(&mut Editor<'_>, Inst) -> Outcome) -> Outcome {
    module.function_ids().into_iter().try_for_each(|function| {
        let mut editor = module.edit(function);
        editor.insts().collect::<Vec<_>>().into_iter().try_for_each(|inst| change(&mut editor, inst))
    })
}

fn replacing(old: Op, new: Op) -> impl Fn(&mut Module) -> Outcome {
    move |module| {
        for_each_inst(module, |editor, inst| {
            if editor.op(inst) == old {
                editor.set_op(inst, new);
            }
            Ok(())
        })
    }
}

#[test]
fn printing_and_parsing_keep_meaning() {
    for seed in seeds(16) {
        let reparse = |module: &mut Module| Ok(std::mem::replace(module, irtool_parser::parse(module.to_string())?));
        Checker::default().check_seeds([seed], &varied_options(seed), reparse).unwrap();
    }
}

#[test]
fn wrong_passes_are_caught_and_shrunk() {
    let mistakes = [
        (Op::Binary(BinaryOp::AShr), Op::Binary(BinaryOp::LShr)),
        (Op::Binary(BinaryOp::SRem), Op::Binary(BinaryOp::URem)),
        (Op::Binary(BinaryOp::FSub), Op::Binary(BinaryOp::FAdd)),
        (Op::Cast(CastOp::SExt), Op::Cast(CastOp::ZExt)),
        (Op::ICmp(IntPredicate::Sle), Op::ICmp(IntPredicate::Slt)),
    ];
    for (old, new) in mistakes {
        let error =
            Checker::default().check_seeds(0..100, &GenerateOptions::default(), replacing(old, new)).unwrap_err();
        assert!(matches!(error.verdict(), Verdict::Differs(_)), "{error}");
        let program = error.program().unwrap();
        assert!(program.bytes().len() < 20 * 8, "over half of the 40 statements are left: {program:?}");
        assert!(error.to_string().ends_with(&format!("seed: {}\nprogram: {program:?}", error.seed().unwrap())));
        assert_ne!(Some(error.before()), error.after());
    }
}

#[test]
fn a_panic_is_caught_and_the_bytes_are_shrunk() {
    let options = GenerateOptions::default();
    let fragile = |module: &mut Module| {
        for_each_inst(module, |editor, inst| if editor.op(inst) == Op::Switch { panic!("a switch") } else { Ok(()) })
    };
    let mut programs = (0..).map(|seed| Program::from_seed(seed, &options));
    let program = programs.find(|program| program.module().to_string().contains("switch")).unwrap();
    let error = Checker::default().check_bytes(program.bytes(), &options, fragile).unwrap_err();
    assert_eq!((error.verdict(), error.after(), error.seed()), (&Verdict::Panics("a switch".into()), None, None));
    assert_eq!(error.program().unwrap().bytes().len(), 16);
}

#[test]
fn a_pass_that_invents_a_promise_is_caught() {
    let add_nsw = |module: &mut Module| {
        for_each_inst(module, |editor, inst| {
            if editor.op(inst) == Op::Binary(BinaryOp::Sub) {
                editor.set_flags(inst, Flags::NSW);
            }
            Ok(())
        })
    };
    assert!(Checker::default().check_seeds(0..100, &GenerateOptions::default(), add_nsw).is_err());
}

#[test]
fn a_pass_that_takes_generic_for_global_is_caught() {
    let assume_global = |module: &mut Module| {
        for_each_inst(module, |editor, inst| {
            let (ctx, Some(index)) = (editor.context(), editor.op(inst).address_operand()) else { return Ok(()) };
            let pointer = editor.operands(inst)[index];
            if editor.type_of(pointer).address_space(ctx) == Some(4) {
                let global = editor.before(inst).addrspacecast(pointer, ctx.pointer_type(1))?;
                editor.set_operand(inst, index, global);
            }
            Ok(())
        })
    };
    let error = Checker::default().check_seeds(0..10, &all_generic().with(Feature::Kernel), assume_global).unwrap_err();
    assert!(error.verdict().to_string().contains("accessed through address space 1"), "{error}");
}

/// The verdict on replacing one module by another.
fn verdict(before: &str, after: &str) -> String {
    let outcome =
        Checker::default().check_module(&parse(before), "f", &[], |module| Ok(std::mem::replace(module, parse(after))));
    outcome.map_or_else(|error| error.verdict().to_string(), |()| "kept".into())
}

#[test]
fn a_result_may_only_become_more_defined() {
    let returning = |value: &str| format!("define i8 @f() {{ ret i8 {value} }}");
    let order = ["poison", "undef", "1"];
    for (i, before) in order.iter().enumerate() {
        for (j, after) in order.iter().enumerate() {
            assert_eq!(verdict(&returning(before), &returning(after)) == "kept", i <= j, "{before} to {after}");
        }
    }
    assert_eq!(verdict(&returning("1"), &returning("2")), "the meaning changed: the result was 1 and is now 2");
}

#[test]
fn visible_memory_is_compared_and_addresses_are_not() {
    let storing = |head: &str, value: &str| format!("{head}\ndefine void @f() {{ store {value}, ptr @g\n ret void }}");
    let (visible, hidden) = ("@g = global i64 0", "@g = internal global i64 0");
    let changed = "the meaning changed: byte 1 of @g was 0x01 and is now 0x02";
    assert_eq!(verdict(&storing(visible, "i64 256"), &storing(visible, "i64 512")), changed);
    assert_eq!(verdict(&storing(hidden, "i64 256"), &storing(hidden, "i64 512")), "kept");
    assert_eq!(verdict(&storing(visible, "i64 1"), &storing(hidden, "i64 1")), "the meaning changed: @g is gone");
    assert_eq!(
        verdict(&storing(visible, "ptr @g"), &storing(&format!("@a = global i8 0\n{visible}"), "ptr @g")),
        "kept"
    );
}

#[test]
fn each_other_failure_has_its_verdict() {
    let (fine, faulty) = ("define void @f() { ret void }", "define void @f() { unreachable }");
    assert!(verdict(faulty, fine).starts_with("the original does not run"));
    let used_too_soon = "define void @f() { %a = add i8 %a, 1\n ret void }";
    assert!(verdict(fine, used_too_soon).starts_with("the output is invalid"));
    assert!(verdict(fine, faulty).starts_with("the output does not run"));
    let error =
        Checker::default().check_module(&parse(fine), "f", &[], |_| Outcome::Err("too hard".into())).unwrap_err();
    assert_eq!(error.verdict(), &Verdict::Refused("too hard".into()));
}
