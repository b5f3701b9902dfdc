//! The passes across functions, and the limit on transformations.

use irtool_opt::{Level, optimize};
use irtool_testkit::GenerateOptions;

use crate::support::keeps_meaning;

#[test]
fn each_pass_keeps_meaning() {
    for pass in ["cost-inline", "function-attrs", "ipsccp", "deadargelim"] {
        keeps_meaning(&format!("mem2reg,dce,{pass}"), &GenerateOptions::default());
    }
}

#[test]
fn a_limit_adds_one_transformation_at_a_time() {
    let function = |name| {
        format!("define i32 @{name}() {{ %p = alloca i32  store i32 1, ptr %p  %v = load i32, ptr %p  ret i32 %v }}")
    };
    let text = format!("{}\n{}\ndefine i32 @main() {{ %v = call i32 @a()  ret i32 %v }}", function("a"), function("b"));
    let run = |limit| {
        let mut module = irtool_parser::parse(&text).unwrap();
        let statistics = optimize(Level::O2).with_limit(limit).run(&mut module).unwrap();
        (module.to_string(), statistics.last_transformation().cloned())
    };
    let mut module = irtool_parser::parse(&text).unwrap();
    assert_eq!(run(0), (module.to_string(), None));
    optimize(Level::O2).run(&mut module).unwrap();
    let (all, last) = run(u64::MAX);
    assert_eq!(all, module.to_string());

    assert_eq!(run(1).0.matches("alloca").count(), 1);
    assert_eq!(run(1).1.unwrap().place().global().unwrap(), "a");
    for limit in 1..=last.unwrap().number() {
        assert_eq!(run(limit).1.unwrap().number(), limit);
        assert_ne!(run(limit).0, run(limit - 1).0);
    }
}
