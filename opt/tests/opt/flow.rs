//! The passes on branches and loops, held to the interpreter.

use irtool_testkit::{Feature, GenerateOptions};

use crate::support::keeps_meaning;

/// Programs with the shapes that these passes look for, on a target where widening pays.
fn check(passes: &str) {
    let options = GenerateOptions::default().with(Feature::ControlIdioms).without(Feature::HugeIntegers);
    keeps_meaning(passes, &options.with_data_layout("e-i64:64-n8:16:32:64".parse().unwrap()));
}

#[test]
fn branches_keep_meaning() {
    check("simplifycfg,simplify-branches");
    check("simplify-branches,simplify-branches<late>");
}

#[test]
fn threading_keeps_meaning() {
    check("jump-threading");
    check("simplify-branches,loop-rotate,jump-threading");
}

#[test]
fn the_form_of_loops_keeps_meaning() {
    check("simplifycfg,jump-threading,loop-simplify");
    check("loop-rotate");
}

#[test]
fn induction_variables_keep_meaning() {
    check("indvars");
    check("loop-rotate,indvars,dce,loop-deletion");
}

#[test]
fn unrolling_keeps_meaning() {
    check("loop-unroll<threshold=2000>");
    check("loop-rotate,loop-unroll");
}

/// A function of three arms, each of which calls it again and combines the result by an operation of its own.
fn recursion(operations: [&str; 3]) -> String {
    let arms = operations.iter().enumerate().map(|(arm, operation)| {
        let result = if operation.is_empty() { "call" } else { "both" };
        let combined =
            if operation.is_empty() { String::new() } else { format!("%both{arm} = {operation} i32 %call{arm}, %x") };
        format!(
            "arm{arm}: %y{arm} = add i32 %x, {arm}6
             %call{arm} = call i32 @f(i32 %less, i32 %y{arm})
             {combined}
             ret i32 %{result}{arm}\n"
        )
    });
    format!(
        "define i32 @f(i32 %n, i32 %x) {{
         entry: %less = sub i32 %n, 1
                %way = urem i32 %n, 3
                %last = icmp eq i32 %n, 0
                br i1 %last, label %done, label %again
         done:  ret i32 %x
         again: switch i32 %way, label %arm0 [ i32 1, label %arm1  i32 2, label %arm2 ]
         {} }}
         define i32 @main() {{
           %result = call i32 @f(i32 8, i32 77)
           ret i32 %result
         }}",
        String::from_iter(arms)
    )
}

#[test]
fn tail_recursion_keeps_meaning() {
    const OPERATIONS: [&str; 7] = ["", "add", "mul", "and", "or", "xor", "sub"];
    for choice in 0..343 {
        let operations = [choice % 7, choice / 7 % 7, choice / 49].map(|index| OPERATIONS[index]);
        let module = irtool_parser::parse(recursion(operations)).unwrap();
        let transform = |module: &mut irtool_ir::Module| {
            let changed =
                irtool_passes::Pipeline::new().then(irtool_opt::TailCallElim::default()).run(module)?.changed();
            assert_eq!(changed, operations != ["sub"; 3]);
            Ok(())
        };
        irtool_testkit::Checker::default().check_module(&module, "main", &[], transform).unwrap();
    }
}

/// Each level has a jump to thread, and a value that is used on the way out, past the joins of all the deeper ones.
#[test]
fn threading_gives_up_in_deeply_nested_code() {
    let threaded = |levels: u64| {
        let level = |i: u64| {
            format!(
                "b{i}: %v{i} = call i1 @g(i1 false)  br i1 %v{i}, label %t{i}, label %j{i}
                 t{i}: %w{i} = call i1 @g(i1 true)  br label %j{i}
                 j{i}: %k{i} = phi i1 [ true, %b{i} ], [ %w{i}, %t{i} ]  br i1 %k{i}, label %b{next}, label %e{i}
                 e{next}: call i1 @g(i1 %k{i})  br label %e{i}\n",
                next = i + 1
            )
        };
        let body: String = (0..levels).map(level).collect();
        let text =
            format!("declare i1 @g(i1)\ndefine void @f() {{\n{body}b{levels}: br label %e{levels}\ne0: ret void\n}}");
        let mut module = irtool_parser::parse(text).unwrap();
        let statistics = crate::support::registry().parse("jump-threading").unwrap().run(&mut module).unwrap();
        module.verify().unwrap();
        statistics.get("jump-threading", "jumps threaded")
    };
    assert!(threaded(10) >= 10);
    assert!((1..1000).contains(&threaded(1000)));
}
