//! Splitting edges, cloning, inlining one call, and promoting chosen allocas.

use irtool_ir::{BinaryOp, Cfg, Module, Op, Type};
use irtool_passes::{
    Analyses, SsaUpdater, clone_function, clone_function_as, fold_constants, inline_call, is_promotable,
    promote_allocas, remove_unreachable_blocks,
};

use crate::support::{assert_valid, block, parse};

fn text_of(module: &Module, name: &str) -> String {
    assert_valid(module);
    module.find_function(name).unwrap().to_string().split_whitespace().collect::<Vec<_>>().join(" ")
}

#[test]
fn splitting_an_edge_merges_its_repeated_phi_entries() {
    let mut module = parse(
        "define i32 @f(i32 %x) {
         entry: switch i32 %x, label %other [ i32 0, label %join  i32 1, label %join ]
         other: br label %join
         join: %r = phi i32 [ 1, %entry ], [ 1, %entry ], [ 2, %other ]  ret i32 %r
         }",
    );
    let mut editor = module.edit(module.function_ids()[0]);
    let [entry, join] = ["entry", "join"].map(|name| block(editor.function(), name));
    assert_eq!(
        editor.split_edge(join, entry, "none").unwrap_err().message(),
        "there is no edge between the two blocks"
    );
    editor.split_edge(entry, join, "middle").unwrap();
    let text = text_of(&module, "f");
    assert!(text.contains("i32 0, label %middle i32 1, label %middle"), "{text}");
    assert!(text.contains("phi i32 [ 1, %middle ], [ 2, %other ] ret"), "{text}");
}

#[test]
fn an_unwind_edge_is_not_split() {
    let mut module = parse(
        "define void @f() personality ptr @f {
         entry: invoke void @f() to label %normal unwind label %pad
         normal: ret void
         pad: landingpad i32 cleanup  ret void
         }",
    );
    let mut editor = module.edit(module.function_ids()[0]);
    let [entry, normal, pad] = ["entry", "normal", "pad"].map(|name| block(editor.function(), name));
    assert_eq!([pad, normal].map(|to| editor.split_edge(entry, to, "").is_ok()), [false, true]);
    assert_valid(&module);
}

#[test]
fn the_updater_rewrites_a_phis_use_at_the_end_of_its_predecessor() {
    let mut module = parse(
        "define i32 @f(i32 %old, i32 %new, i1 %c) {
         entry: br i1 %c, label %then, label %join
         then: br label %join
         join: %r = phi i32 [ %old, %entry ], [ %old, %then ]  ret i32 %r
         }",
    );
    let mut editor = module.edit(module.function_ids()[0]);
    let definitions = [("entry", 0), ("then", 1)].map(|(name, arg)| (block(editor.function(), name), editor.arg(arg)));
    let mut updater = SsaUpdater::new(editor.function(), &mut Analyses::new(), Type::I32, definitions);
    for usage in editor.uses(editor.arg(0)).collect::<Vec<_>>() {
        updater.rewrite_use(&mut editor, usage);
    }
    assert_eq!(updater.value_at_end(&mut editor, definitions[1].0), definitions[1].1);
    assert_eq!(updater.phis(), []);
    assert!(text_of(&module, "f").contains("[ %old, %entry ], [ %new, %then ]"));
}

#[test]
fn a_clone_has_its_own_subprogram() {
    let mut module = parse(include_str!("../files/debug-info/records.ll"));
    let original = module.find_global("count").unwrap();
    let (copy, map) = clone_function(&mut module, original, "copy").unwrap();
    assert_valid(&module);
    let ctx = module.context();
    let subprogram = module[copy].metadata(ctx, "dbg");
    assert_ne!(subprogram, module[original].metadata(ctx, "dbg"));
    let last = map.inst(module.function(original).unwrap().insts().last().unwrap()).unwrap();
    assert_eq!(module.function(copy).unwrap().location(last).unwrap().subprogram(ctx), subprogram);
}

#[test]
fn a_clone_can_take_other_parameters() {
    let mut module = parse(
        "define void @f(i32 %step, ptr addrspace(4) %p, i32 noundef %x) {
           %sum = add i32 %x, %step  store i32 %sum, ptr addrspace(4) %p  ret void
         }",
    );
    let (original, ctx) = (module.function_ids()[0], module.context());
    let ty = ctx.function_type(Type::VOID, &[Type::I32, ctx.pointer_type(1)], false);
    clone_function_as(&mut module, original, "g", ty, |builder| {
        let (ctx, pointer) = (builder.context(), builder.arg(1));
        Ok(vec![
            ctx.const_int(Type::I32, 7).into(),
            builder.addrspacecast(pointer, ctx.pointer_type(4))?,
            builder.arg(0),
        ])
    })
    .unwrap();
    let expected = "define void @g(i32 noundef %x, ptr addrspace(1) %0) { \
        %2 = addrspacecast ptr addrspace(1) %0 to ptr addrspace(4) %sum = add i32 %x, 7 \
        store i32 %sum, ptr addrspace(4) %2 ret void }";
    assert_eq!(text_of(&module, "g"), expected);

    let error = clone_function_as(&mut module, original, "h", ty, |_| Ok(Vec::new())).unwrap_err();
    assert!(error.message().contains("not of the original's types"));
    assert_eq!(module.find_global("h"), None);
}

#[test]
fn single_calls_and_allocas_are_handled_under_optnone() {
    let mut module = parse(
        "define i32 @f() noinline optnone { %other = alloca i8  %r = call i32 @g()  call void @f()  ret i32 %r }
         define i32 @g() noinline optnone { %slot = alloca i32  store i32 5, ptr %slot  %v = load i32, ptr %slot  ret i32 %v }",
    );
    let f = module.function_ids()[0];
    let insts: Vec<_> = module.function(f).unwrap().insts().collect();
    let refusal = inline_call(&mut module, f, insts[2]).unwrap_err();
    assert_eq!(refusal.to_string(), "cannot inline a call with another type or convention than its callee (in @f)");
    assert_eq!(inline_call(&mut module, f, insts[1]), Ok(Vec::new()));
    let mut editor = module.edit(f);
    let slot = editor.insts().next().unwrap();
    assert!(is_promotable(editor.function(), slot) && !is_promotable(editor.function(), insts[2]));
    assert_eq!(promote_allocas(&mut editor, &[slot], &mut Analyses::new()), 1);
    assert!(text_of(&module, "f").ends_with("{ %other = alloca i8 call void @f() ret i32 5 }"));
}

#[test]
fn an_unreachable_block_leaves_the_phis_too() {
    let mut module = parse(
        "define i32 @f() { entry: br label %join  dead: br label %join
         join: %r = phi i32 [ 1, %entry ], [ 2, %dead ]  ret i32 %r }",
    );
    let mut editor = module.edit(module.function_ids()[0]);
    let cfg = Cfg::new(&editor);
    assert_eq!([(); 2].map(|()| remove_unreachable_blocks(&mut editor, &cfg)), [true, false]);
    assert!(text_of(&module, "f").contains("phi i32 [ 1, %entry ] ret"));
}

#[test]
fn one_operation_is_folded_unless_it_is_undefined() {
    let module = Module::new();
    let ctx = module.context();
    let int = |value| ctx.const_int(Type::I8, value);
    let divide = |a, b| fold_constants(ctx, Op::Binary(BinaryOp::SDiv), Type::I8, &[int(a), int(b)]);
    assert_eq!([divide(-7, 2), divide(1, 0), divide(-128, -1)], [Some(int(-3)), None, None]);
}
