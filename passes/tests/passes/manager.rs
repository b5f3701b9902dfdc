//! Pipelines, their hooks, and the cache of analyses.

use std::sync::Arc;

use irtool_ir::{BuildError, DomTree, Editor, Function, Type};
use irtool_passes::{
    Analyses, Dce, FunctionAnalysis, FunctionPass, Mem2Reg, PassContext, PassError, Pipeline, Registry, SimplifyCfg,
};

use crate::support::parse;

const CHAIN: &str = "define void @f() { %slot = alloca i32  br label %next  next: ret void }";

struct Closure<F>(F);

impl<F: FnMut(&mut Editor<'_>, &mut PassContext) -> Result<bool, PassError>> FunctionPass for Closure<F> {
    fn name(&self) -> &str {
        "closure"
    }

    fn run_on_function(&mut self, editor: &mut Editor<'_>, cx: &mut PassContext) -> Result<bool, PassError> {
        self.0(editor, cx)
    }
}

struct Size(usize);

impl FunctionAnalysis for Size {
    fn compute(function: Function<'_>, _: &mut Analyses) -> Self {
        Self(function.insts().count())
    }
}

#[test]
fn an_analysis_is_kept_until_what_it_depends_on_changes() {
    let seen = std::cell::RefCell::new(Vec::new());
    let look = || {
        Closure(|editor: &mut Editor<'_>, cx: &mut PassContext| {
            seen.borrow_mut().push((cx.get::<DomTree>(editor.function()), cx.get::<Size>(editor.function())));
            Ok(false)
        })
    };
    let mut pipeline =
        Pipeline::new().then(look()).then(look()).then(Mem2Reg).then(look()).then(SimplifyCfg::default()).then(look());
    pipeline.run(&mut parse(CHAIN)).unwrap();
    let seen = seen.take();
    assert!(Arc::ptr_eq(&seen[0].1, &seen[1].1));
    assert!(Arc::ptr_eq(&seen[0].0, &seen[2].0));
    let facts: Vec<_> = seen.iter().map(|(tree, size)| (tree.pre_order().len(), size.0)).collect();
    assert_eq!(facts, [(2, 3), (2, 3), (2, 2), (1, 1)]);
}

#[test]
fn repeating_ends_when_nothing_changes_and_the_hook_sees_each_pass() {
    let mut events = Vec::new();
    let mut pipeline = Pipeline::new().then_repeat(u32::MAX, Pipeline::new().then(Dce)).then(SimplifyCfg::default());
    let statistics = pipeline.run_with(&mut parse(CHAIN), |event| {
        events.push(format!("{} {}", event.pass(), event.changed()));
        Ok::<(), PassError>(())
    });
    assert_eq!(events, ["dce true", "dce false", "simplifycfg true"]);
    let table = "       1  dce          instructions erased\n       1  simplifycfg  blocks removed\n";
    assert_eq!(statistics.unwrap().to_string(), table);
}

#[test]
fn an_error_names_the_pass_and_the_place_and_stops_the_pipeline() {
    let wrong = Closure(|editor: &mut Editor<'_>, _: &mut PassContext| {
        let (first, ctx) = (editor.insts().next().unwrap(), editor.context());
        editor.before(first).add(ctx.const_zero(Type::I8), ctx.const_zero(Type::I32))?;
        Ok(true)
    });
    let mut module = parse(CHAIN);
    let error = Pipeline::new().then(wrong).then(Dce).run(&mut module).unwrap_err();
    assert_eq!((error.pass(), error.place().global()), (Some("closure"), Some("f")));
    assert_eq!(error.place().pos().map(|pos| pos.offset()), CHAIN.find("%slot"));
    assert!(std::error::Error::source(&error).unwrap().is::<BuildError>());
    assert!(module.to_string().contains("alloca"));
}

#[test]
fn an_edit_outside_a_pipeline_shows_once_it_is_declared() {
    let (mut module, mut analyses) = (parse(CHAIN), Analyses::new());
    let mut editor = module.edit(module.function_ids()[0]);
    let (id, slot) = (editor.function().id(), editor.insts().next().unwrap());
    assert_eq!(analyses.get::<Size>(editor.function()).0, 3);
    editor.before(slot).alloca(Type::I8).unwrap();
    assert_eq!(analyses.get::<Size>(editor.function()).0, 3);
    analyses.invalidate(id);
    assert_eq!(analyses.get::<Size>(editor.function()).0, 4);
    editor.erase(slot);
    analyses.invalidate_all();
    assert_eq!(analyses.get::<Size>(editor.function()).0, 3);
}

#[test]
fn a_name_can_stand_for_several_passes() {
    let mut registry = Registry::empty();
    registry.add_pipeline("tidy", "Promote, then erase", |_| Ok(Pipeline::new().then(Mem2Reg).then(Dce)));
    assert_eq!(registry.create("tidy", "").unwrap().pass_names(), ["mem2reg", "dce"]);
}
