//! Functions that are edited side by side give the same on any number of threads.

use std::sync::Mutex;
use std::time::Duration;

use irtool_ir::{Editor, Global, GlobalKind, Linkage, Module, Type};
use irtool_passes::{CallGraph, ParallelPass, PassContext, PassError, Pipeline, Statistics};

use crate::support::{assert_valid, parse, pipeline};

struct Closure<F>(F);

impl<F: Fn(&mut Editor<'_>) -> Result<(), PassError> + Sync> ParallelPass for Closure<F> {
    fn name(&self) -> &str {
        "closure"
    }

    fn run(&self, editor: &mut Editor<'_>, cx: &mut PassContext) -> Result<bool, PassError> {
        cx.count("functions", 1);
        self.0(editor).map(|()| true)
    }
}

const FUNCTIONS: usize = 600;

/// A tree of calls, with enough in it for threads to be started.
fn many_functions() -> Module {
    let function = |n: usize| {
        let callee = if n == 0 { "outside".to_owned() } else { format!("f{}", n / 4) };
        let linkage = if n < FUNCTIONS / 4 { "internal" } else { "" };
        format!(
            "define {linkage} i32 @f{n}(ptr byval(i64) %p) {{
               %slot = alloca i32
               store i32 {n}, ptr %slot
               %own = load i32, ptr %slot
               %twice = shl i32 %own, 1
               store i32 %twice, ptr %p, !alias.scope !0
               br label %next
             next:
               %r = call i32 @{callee}(ptr byval(i64) %p)
               ret i32 %r
             }}\n"
        )
    };
    let rest = "declare i32 @outside(ptr byval(i64))  !0 = !{!1}  !1 = distinct !{!1, !2}  !2 = distinct !{!2}";
    parse(&format!("{}{rest}", (0..FUNCTIONS).map(function).collect::<String>()))
}

fn number(editor: &Editor<'_>) -> usize {
    let name = editor.function().global().name().and_then(|name| name.as_str(editor.context()));
    name.unwrap()[1..].parse().unwrap()
}

/// What a pipeline gives, which must not depend on the number of threads.
fn result<'p>(make: impl Fn() -> Pipeline<'p> + Sync) -> Result<(String, Statistics), String> {
    let [one, three, eight] = [1, 3, 8].map(|threads| {
        rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(|| {
            let mut module = many_functions();
            let statistics = make().run(&mut module).map_err(|error| error.to_string())?;
            assert_valid(&module);
            Ok((module.to_string(), statistics))
        })
    });
    assert!(one == three && one == eight, "the result depends on the number of threads");
    one
}

#[test]
fn the_optimizing_passes_give_the_same_bytes() {
    let (_, statistics) = result(|| pipeline("inline,mem2reg,constant-fold,simplifycfg,dce,globaldce")).unwrap();
    assert_eq!(statistics.get("inline", "calls inlined"), FUNCTIONS as u64 - 1);
}

#[test]
fn new_globals_come_in_the_order_of_the_functions() {
    let add = |editor: &mut Editor<'_>| {
        let (ctx, first, n) = (editor.context(), editor.insts().next().unwrap(), number(editor));
        let mut counter = Global::new(GlobalKind::Variable, Type::I32, 0);
        counter.set_linkage(Linkage::Internal).set_initializer(Some(ctx.const_int(Type::I32, n as i128)));
        let counter = editor.globals_mut().add(ctx, "counter", counter);
        let address = editor.globals()[counter].address();
        editor.before(first).call_named(format!("trace{}", (FUNCTIONS - n) % 3), Type::VOID, &[address.into()])?;
        editor.global_mut().set_section(Some(ctx.symbol("traced")));
        Ok(())
    };
    let (text, statistics) = result(|| Pipeline::new().then(Closure(add))).unwrap();
    assert_eq!(statistics.get("closure", "functions"), FUNCTIONS as u64);
    assert!(text.contains("@counter = internal global i32 0\n@counter.1 = internal global i32 1\n"));
    assert_eq!(text.matches("section \"traced\"").count(), FUNCTIONS);
    let declared: Vec<&str> = text.lines().filter_map(|line| line.strip_prefix("declare void @")).collect();
    assert_eq!(declared, ["trace0(ptr)", "trace2(ptr)", "trace1(ptr)"]);
}

#[test]
fn the_error_is_that_of_the_first_function_that_fails() {
    let fail_from = |first| {
        Closure(move |editor: &mut Editor<'_>| match number(editor) >= first {
            true => Err(PassError::new(format_args!("from {first}"), editor.function().place())),
            false => Ok(()),
        })
    };
    let error = result(|| Pipeline::new().then(fail_from(300)).then(fail_from(200))).unwrap_err();
    assert_eq!(error, "closure: from 200 (in @f200)");
}

#[test]
fn what_would_depend_on_timing_is_refused() {
    let declare = |editor: &mut Editor<'_>| {
        let ctx = editor.context();
        let ty = ctx.function_type(ctx.int_type(8 << (number(editor) % 2)), &[], false);
        editor.globals_mut().declare_function(ctx, "shared", ty);
        Ok(())
    };
    assert!(result(|| Pipeline::new().then(Closure(declare))).unwrap_err().contains("each added another `@shared`"));
    let make_struct = |editor: &mut Editor<'_>| {
        editor.context().new_struct(None);
        Ok(())
    };
    assert!(result(|| Pipeline::new().then(Closure(make_struct))).unwrap_err().contains("identified structs"));
}

#[test]
fn two_functions_are_open_at_once() {
    let (sender, receiver) = std::sync::mpsc::channel();
    let receiver = Mutex::new(receiver);
    let meet = |editor: &mut Editor<'_>| {
        match number(editor) {
            0 => receiver.lock().unwrap().recv_timeout(Duration::from_secs(60)).expect("no other function was begun"),
            _ => sender.send(()).unwrap(),
        }
        Ok(())
    };
    let pool = rayon::ThreadPoolBuilder::new().num_threads(2).build().unwrap();
    pool.install(|| Pipeline::new().then(Closure(meet)).run(&mut many_functions())).unwrap();
}

#[test]
fn each_level_of_the_call_graph_reads_the_callees_below_it() {
    let mut module = many_functions();
    let (graph, mut cx, mut depths) = (CallGraph::new(&module), PassContext::new(), Vec::new());
    for level in &graph.levels()[1..] {
        let seen = cx.edit_functions(&mut module, level, |module, editor, _| {
            let (callee, _) = graph.calls_from(editor.function().id()).next().unwrap();
            assert!(module.function(editor.function().id()).is_none());
            let depth = module.function(callee).map_or(0, |callee| callee.name(callee.arg(0)).unwrap().len());
            let arg = editor.arg(0);
            editor.set_name(arg, "d".repeat(depth + 1));
            Ok(depth)
        });
        depths.push(seen.unwrap().into_iter().min().unwrap());
    }
    assert_eq!(depths, [0, 1, 2, 3, 4, 5]);
}
