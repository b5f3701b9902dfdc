//! Inputs that are large in one way or another are translated, or refused by the limit that they pass.

use irtool_spirv::Op;
use irtool_translate::Options;

use crate::support::{translated, try_translate, validate};

fn lines(count: usize, line: impl Fn(usize) -> String) -> String {
    (0..count).map(|index| line(index) + "\n").collect()
}

fn count(module: &irtool_spirv::Module, op: Op) -> usize {
    module.instructions().filter(|instruction| instruction.op() == op).count()
}

fn long_string() -> String {
    format!(
        "@text = addrspace(2) constant [70000 x i8] c\"{}\"
         define i8 @f(i64 %i) {{
           %at = getelementptr i8, ptr addrspace(2) @text, i64 %i
           %byte = load i8, ptr addrspace(2) %at
           ret i8 %byte
         }}",
        "ab".repeat(35_000)
    )
}

#[test]
fn an_array_too_long_for_one_instruction_is_split() {
    let module = translated(&long_string(), &Options::default());
    let composites = module.instructions().filter(|instruction| instruction.op() == Op::ConstantComposite);
    assert_eq!(Vec::from_iter(composites.map(|composite| composite.inputs().len())), [65_532, 4_468, 2]);
}

#[test]
#[ignore = "needs spirv-val"]
fn a_split_array_is_valid() {
    assert_eq!(validate(&translated(&long_string(), &Options::default())), Ok(()));
}

#[test]
fn long_chains_need_no_deep_recursion() {
    const LENGTH: usize = 3000;
    let variables = lines(LENGTH, |i| format!("@g{i} = addrspace(1) global ptr addrspace(1) @g{}", i + 1))
        + &format!("@g{LENGTH} = external addrspace(1) global i8");
    assert_eq!(count(&translated(&variables, &Options::default()), Op::Variable), LENGTH + 1);

    let structs = lines(LENGTH, |i| format!("%s{i} = type {{ %s{}* }}", i + 1))
        + &format!("%s{LENGTH} = type {{ i8 }}\ndeclare void @f(%s0*)");
    assert_eq!(count(&translated(&structs, &Options::default()), Op::TypeStruct), LENGTH + 1);

    let calls = lines(LENGTH, |i| {
        format!("define internal void @f{i}(ptr %p) {{\ncall void @f{}(ptr %p)\nret void\n}}", i + 1)
    }) + &format!("define internal void @f{LENGTH}(ptr %p) {{\nstore float 0.0, ptr %p\nret void\n}}");
    assert_eq!(count(&translated(&calls, &Options::default()), Op::Bitcast), 0);
}

#[test]
fn the_universal_limits_are_errors() {
    let nested = lines(300, |i| format!("%s{i} = type {{ %s{} }}", i + 1))
        + "%s300 = type { i8 }\n@g = external addrspace(1) global %s0";
    let params = format!("define void @f({}i8) {{\nret void\n}}", "i8, ".repeat(255));
    let fields = format!("@g = external addrspace(1) global {{ {}i8 }}", "i8, ".repeat(16_383));
    let cases = lines(16_384, |i| format!("i32 {i}, label %end"));
    let switch = format!("define void @f(i32 %x) {{\nswitch i32 %x, label %end [{cases}]\nend:\nret void\n}}");
    for (text, limit) in
        [(nested, "255 deep"), (params, "255 parameters"), (fields, "16383 members"), (switch, "16383 cases")]
    {
        let error = try_translate(&text, &Options::default()).unwrap_err();
        assert!(error.message().contains(limit), "{error}");
    }
}

#[test]
fn what_would_be_invalid_or_endless_is_refused() {
    let doubling = lines(60, |n| {
        format!(
            "@a{} = internal alias i8, ptr addrspace(1) getelementptr (i8, ptr addrspace(1) @a{n}, i64 ptrtoint (ptr addrspace(1) @a{n} to i64))",
            n + 1
        )
    });
    let aliases = format!(
        "@a0 = addrspace(1) global i8 0\n{doubling}define void @f() {{ store i8 0, ptr addrspace(1) @a60 ret void }}"
    );
    let cases = [
        ("define spir_kernel void @0() { ret void }", "an entry point with no name"),
        ("define spir_kernel void @k() !reqd_work_group_size !{i32 4, i32 0, i32 1} { ret void }", "a size of zero"),
        ("@g = addrspace(1) global <4000000000 x i8> splat (i8 1)", "a vector of 4000000000 lanes"),
        (
            "define void @f() { shufflevector <2 x i8> poison, <2 x i8> poison, <4000000000 x i32> zeroinitializer ret void }",
            "a vector of 4000000000 lanes",
        ),
        (&aliases, "a constant expression of over 4096 operations"),
    ];
    let options = Options::default().with_extensions("+SPV_EXT_long_vector".parse().unwrap());
    for (text, wanted) in cases {
        let error = try_translate(text, &options).err().unwrap().to_string();
        assert!(error.contains(wanted), "{error}");
    }
}
