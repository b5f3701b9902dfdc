//! Legalization keeps meaning, step by step and as a whole; what it leaves alone; and what it refuses.

use irtool_ir::Module;
use irtool_legalize::{Feature, LegalizeError, Needs, Step, Target, legalize};
use irtool_testkit::{Checker, Feature as Generated, GenerateOptions, Interpreter};

use crate::support::{assert_valid, parse, pipeline};

fn options() -> [GenerateOptions; 3] {
    let small = GenerateOptions::default().with_statements(12);
    let generic = small.clone().with(Generated::GenericPointers).with(Generated::GenericPointersEverywhere);
    [small.clone(), small.with(Generated::TypedPointers), generic.with_data_layout("e-p:32:32-i64:32".parse().unwrap())]
}

fn seeds(count: u64) -> std::ops::Range<u64> {
    0..std::env::var("IRTOOL_SEEDS").map_or(count, |count| count.parse().unwrap())
}

/// What generated programs seldom have.
const RARE: &str = "
    @table = constant [2 x i24] [i24 5, i24 -6], align 16
    @byte = addrspace(1) global i8 1
    @second = internal alias i24, getelementptr (i24, ptr @table, i32 1)
    define i24 @main() {
    entry:
      br label %later
    never:
      br label %later
    later:
      %pair = phi [2 x i8] [ [i8 1, i8 2], %entry ], [ zeroinitializer, %never ]
      %slot = alloca i24
      atomicrmw add ptr addrspace(1) @byte, i8 1 monotonic
      store i24 ptrtoint (ptr @second to i24), ptr %slot
      %address = load i24, ptr %slot
      %offset = and i24 %address, 15
      %value = load i24, ptr @second
      %sum = add i24 %value, %offset
      %nothing = shl nsw i24 %value, 30
      %something = freeze i24 %nothing
      %zero = sub i24 %something, %something
      %result = or i24 %sum, %zero
      ret i24 %result
    }";

/// The step keeps meaning alone, and after those that come before it, when it has most to do.
fn check_step(name: &str) {
    let before = STEPS.iter().take_while(|&&step| step != name);
    let prepared = before.chain([&name]).copied().collect::<Vec<_>>().join(",");
    let mut changed = false;
    let mut run = |module: &mut Module, names: &str| {
        pipeline(names).run_with(module, |event| {
            changed |= event.changed() && event.pass() == name;
            Ok::<(), Box<dyn std::error::Error>>(())
        })
    };
    for names in [name, &prepared] {
        for options in options() {
            Checker::default().check_seeds(seeds(3), &options, |module| run(module, names)).unwrap();
        }
        Checker::default().check_module(&parse(RARE), "main", &[], |module| run(module, names)).unwrap();
    }
    assert!(changed, "no program gave `{name}` anything to do");
}

macro_rules! step_tests {
    ($($test:ident $name:literal,)*) => {
        const STEPS: &[&str] = &[$($name),*];
        mod keeps_meaning {
            $(#[test] fn $test() { super::check_step($name) })*
        }
    };
}

step_tests! {
    aliases "resolve-aliases",
    globals "legalize-globals",
    signatures "legalize-signatures",
    blocks "order-blocks",
    constants "lower-constants",
    freeze "lower-freeze",
    atomics "expand-atomics",
    intrinsics "expand-intrinsics",
    aggregate_accesses "split-aggregates",
    aggregates "flatten-aggregates",
    phis "split-phis",
    bitcasts "expand-bitcasts",
    vectors "scalarize-vectors",
    memory "legalize-memory",
    booleans "legalize-booleans",
    selectors "legalize-selectors",
    wide_arithmetic "expand-wide-arithmetic",
    promotion "promote-integers",
    limbs "split-integers",
    allocas "hoist-allocas",
}

#[test]
fn the_whole_keeps_meaning_for_any_target() {
    // That feature leaves constrained intrinsics, which the interpreter does not run.
    let features = || Feature::all().filter(|&feature| feature != Feature::RoundedDivision);
    let targets = [Target::default(), features().collect()];
    let single_features = features().map(|feature| Target::default().with(feature));
    for (target, count) in targets.map(|target| (target, 12)).into_iter().chain(single_features.map(|one| (one, 1))) {
        for options in options() {
            Checker::default().check_seeds(seeds(count), &options, |module| Ok(legalize(module, &target)?)).unwrap();
        }
    }
}

fn legalized(text: &str) -> Module {
    let mut module = parse(text);
    legalize(&mut module, &Target::default()).unwrap();
    assert_valid(&module);
    module
}

fn refusal(text: &str) -> LegalizeError {
    legalize(&mut parse(text), &Target::default()).unwrap_err()
}

fn needs(text: &str, target: Target) -> Vec<&'static str> {
    Needs::of(&parse(text), &target).passes().collect()
}

#[test]
fn ordinary_code_needs_at_most_its_blocks_ordered() {
    let text = "
        target datalayout = \"e-i64:64\"
        @table = addrspace(2) constant [2 x { i32, i64 }] zeroinitializer
        define <4 x i1> @f(<4 x float> %x, i1 %a, ptr %p) {
        entry:
          br label %head
        exit:
          ret <4 x i1> %less
        head:
          %less = fcmp olt <4 x float> %x, zeroinitializer
          %n = load i32, ptr addrspace(2) getelementptr (i8, ptr addrspace(2) @table, i64 16)
          %least = call i32 @llvm.smin.i32(i32 %n, i32 1)
          br i1 %a, label %head, label %exit
        }";
    assert_eq!(needs(text, Target::default()), ["order-blocks"]);
    assert!(Needs::of(&legalized(text), &Target::default()).is_empty());
}

#[test]
fn a_feature_keeps_what_it_allows() {
    let cases = [
        (Feature::AnyIntegerWidth, "%r = udiv i100 1, 2"),
        (Feature::Int4, "%r = add i4 1, 2"),
        (Feature::AnyVectorLength, "%r = load <5 x i32>, ptr %p"),
        (Feature::PointerVectors, "%r = getelementptr i8, ptr %p, <2 x i64> zeroinitializer"),
        (Feature::BitReverse, "%r = call i32 @llvm.bitreverse.i32(i32 1)"),
        (Feature::AtomicFloatAdd, "%r = atomicrmw fadd ptr addrspace(1) %g, float 1.0 monotonic"),
        (Feature::AtomicHalfAdd, "%r = atomicrmw fsub ptr addrspace(1) %g, half 1.0 monotonic"),
        (Feature::Atomics16, "%r = atomicrmw add ptr addrspace(1) %g, i16 1 monotonic"),
        (Feature::AtomicFloatMinMax, "%r = atomicrmw fmax ptr addrspace(1) %g, double 1.0 monotonic"),
        (Feature::VariableLengthArrays, "%r = call ptr @llvm.stacksave.p0()"),
        (Feature::Freeze, "%r = freeze i32 poison"),
        (Feature::AtomicHalfVectors, "%r = atomicrmw fmin ptr addrspace(1) %g, <2 x half> splat (half 1.0) monotonic"),
        (
            Feature::RoundedDivision,
            r#"%r = call float @llvm.experimental.constrained.sqrt.f32(float 2.0, metadata !"round.upward", metadata !"fpexcept.ignore")"#,
        ),
        (Feature::Abort, "call void @llvm.trap()"),
        (Feature::LongComposites, &format!("store [70000 x i8] c\"{}\", ptr %p", "a".repeat(70_000))),
    ];
    assert!(Feature::all().eq(cases.map(|(feature, _)| feature)));
    for (feature, inst) in cases {
        let text = format!("define void @f(ptr %p, ptr addrspace(1) %g) {{\n{inst}\nret void\n}}");
        assert_eq!(Feature::from_name(feature.name()), Some(feature));
        assert!(!needs(&text, Target::default()).is_empty(), "{inst}");
        assert_eq!(needs(&text, Target::default().with(feature)), [""; 0], "{inst}");
    }
}

#[test]
fn an_atomic_minimum_meets_a_zero_only_in_a_loop() {
    let target = Target::default().with(Feature::AtomicFloatMinMax).with(Feature::AtomicHalfVectors);
    let cases = [
        ("fmin", "float", "0.0", "-0.0", "-0.0"),
        ("fmax", "double", "-0.0", "0.0", "0.0"),
        ("fmin", "half", "3.0", "2.0", "2.0"),
        ("fmin", "<2 x half>", "zeroinitializer", "<half -1.0, half -0.0>", "<half -1.0, half -0.0>"),
    ];
    let value = |module: &Module| Interpreter::new(module).unwrap().call("f", &[]).unwrap();
    for (op, ty, before, operand, after) in cases {
        let mut module = parse(&format!(
            "@g = addrspace(1) global {ty} {before}, align 8
             define void @update({ty} %x) {{
               atomicrmw {op} ptr addrspace(1) @g, {ty} %x monotonic
               ret void
             }}
             define {ty} @f() {{
               call void @update({ty} {operand})
               %r = load {ty}, ptr addrspace(1) @g
               ret {ty} %r
             }}"
        ));
        legalize(&mut module, &target).unwrap();
        assert_valid(&module);
        let text = module.to_string();
        assert!(text.contains("cmpxchg") && text.contains("atomicrmw"), "{text}");
        assert_eq!(value(&module), value(&parse(&format!("define {ty} @f() {{\nret {ty} {after}\n}}"))), "{text}");
    }
    let zero =
        "define void @f(ptr addrspace(1) %p) {\natomicrmw fmin ptr addrspace(1) %p, float -0.0 monotonic\nret void\n}";
    assert_eq!(needs(zero, target), ["expand-atomics"]);
}

#[test]
fn an_arithmetic_fence_is_kept_on_each_lane() {
    let text = "declare <5 x float> @llvm.arithmetic.fence.v5f32(<5 x float>)
        define <5 x float> @f(<5 x float> %x) {
          %r = call <5 x float> @llvm.arithmetic.fence.v5f32(<5 x float> %x)
          ret <5 x float> %r
        }";
    assert_eq!(legalized(text).to_string().matches("call float @llvm.arithmetic.fence.f32").count(), 5);
}

#[test]
fn rare_intrinsics_give_their_values() {
    let (a, b) = ("<2 x i8> <i8 1, i8 2>", "<2 x i8> <i8 3, i8 4>");
    let (four, mask) = ("<4 x i8> <i8 1, i8 2, i8 3, i8 4>", "<4 x i1> <i1 0, i1 1, i1 1, i1 0>");
    let cases = [
        ("<4 x i8>", format!("vector.interleave2.v4i8({a}, {b})"), "<i8 1, i8 3, i8 2, i8 4>"),
        ("<2 x i8>", format!("vector.splice.v2i8({a}, {b}, i32 1)"), "<i8 2, i8 3>"),
        ("<4 x i8>", format!("vector.splice.v4i8({four}, {four}, i32 -1)"), "<i8 4, i8 1, i8 2, i8 3>"),
        ("<2 x i8>", format!("vector.extract.v2i8.v4i8({four}, i64 2)"), "<i8 3, i8 4>"),
        ("<4 x i8>", format!("vector.insert.v4i8.v2i8({four}, {a}, i64 2)"), "<i8 1, i8 2, i8 1, i8 2>"),
        ("<3 x i8>", "stepvector.v3i8()".into(), "<i8 0, i8 1, i8 2>"),
        (
            "{ <2 x i8>, <2 x i8> }",
            format!("vector.deinterleave2.v4i8({four})"),
            "{ <2 x i8> <i8 1, i8 3>, <2 x i8> <i8 2, i8 4> }",
        ),
        ("i32", format!("experimental.cttz.elts.i32.v4i1({mask}, i1 false)"), "1"),
        ("i8", format!("experimental.vector.extract.last.active.v4i8({four}, {mask}, i8 9)"), "3"),
        ("i64", "llround.i64.f32(float -2.5)".into(), "-3"),
        ("i32", "lrint.i32.f64(double 2.5)".into(), "2"),
        ("float", "powi.f32.i16(float 2.0, i16 -2)".into(), "0.25"),
    ];
    let value = |module: &Module| Interpreter::new(module).unwrap().call("f", &[]).unwrap();
    for (ty, call, wanted) in cases {
        let found = legalized(&format!("define {ty} @f() {{\n%r = call {ty} @llvm.{call}\nret {ty} %r\n}}"));
        assert_eq!(value(&found), value(&parse(&format!("define {ty} @f() {{\nret {ty} {wanted}\n}}"))), "{call}");
    }
    let filled = legalized(
        "define i64 @f() {
           %p = alloca i64
           store i64 0, ptr %p
           call void @llvm.experimental.memset.pattern.p0.i16.i32(ptr %p, i16 258, i32 3, i1 false)
           %r = load i64, ptr %p
           ret i64 %r
         }",
    );
    assert_eq!(value(&filled).to_u64(), Some(0x0102_0102_0102));
}

#[test]
fn large_sizes_give_small_code() {
    let size = |body: &str| {
        let module = legalized(&format!("define void @f(ptr %p, ptr %q, i1 %c) {{\n{body}\nret void\n}}"));
        module.find_function("f").unwrap().insts().count()
    };
    let binary = |op: &str, ty: &str| {
        format!("%a = load {ty}, ptr %p\n%b = load {ty}, ptr %q\n%r = {op}\nstore {ty} %r, ptr %p")
    };
    assert!(size("call void @llvm.memset.p0.i64(ptr %p, i8 1, i64 4000000000, i1 false)") < 16);
    assert!(size("call void @llvm.memmove.p0.p0.i64(ptr %p, ptr %q, i64 4000000000, i1 false)") < 24);
    assert!(size(&binary("select i1 %c, [99999 x i32] %a, [99999 x i32] %b", "[99999 x i32]")) < 16);
    assert!(size(&binary("udiv i128 %a, %b", "i128")) < 64);
    assert!(size(&binary("sdiv i4096 %a, %b", "i4096")) < 64 * 64);
    assert!(size(&binary("mul i4096 %a, %b", "i4096")) < 64 * 64);
}

#[test]
fn a_builtin_keeps_its_signature_and_another_declaration_does_not() {
    let text =
        |name| format!("declare i24 @{name}(i32)\ndefine i24 @f() {{\n%r = call i24 @{name}(i32 1)\nret i24 %r\n}}");
    assert!(legalized(&text("other")).to_string().contains("declare i32 @other(i32)"));
    let error = refusal(&text("_Z3absi"));
    assert_eq!(
        error.to_string(),
        "the call of `@_Z3absi` with the type `i24` has no form that the target allows (in @f)"
    );
    assert_eq!(error.feature(), Some(Feature::AnyIntegerWidth));
    assert_eq!(error.place().pos().unwrap().line_and_column(text("_Z3absi").as_bytes()).0, 3);
}

#[test]
fn what_has_no_legal_form_is_named() {
    let cases = [
        ("%r = atomicrmw add ptr addrspace(1) null, i128 1 monotonic", "`atomicrmw` with the type `i128`"),
        ("%r = load atomic i128, ptr addrspace(1) null monotonic, align 16", "atomic `load` with the type `i128`"),
        (
            "%g = load ptr addrspace(4), ptr %p\natomicrmw or ptr addrspace(4) %g, i16 1 monotonic, align 1",
            "`atomicrmw`",
        ),
        ("%r = load i65600, ptr %p", "`load` with the type `i65600` is too large"),
        ("%r = load <5000 x i8>, ptr %p", "`load` with the type `<5000 x i8>` is too large"),
        ("%r = load [100000 x i1], ptr %p", "`load` is too large"),
        (
            "br label %loop\nloop:\n%new = alloca i32\nstore ptr %new, ptr %p\nbr label %loop\nend:",
            "an `alloca` in a loop",
        ),
        (
            "br label %loop\nloop:\n%old = phi ptr [ %p, %0 ], [ %new, %loop ]\n%new = alloca i32\nbr label %loop\nend:",
            "an `alloca` in a loop",
        ),
    ];
    for (body, start) in cases {
        let error = refusal(&format!("define void @f(ptr %p) {{\n{body}\nret void\n}}"));
        assert!(error.message().starts_with(start), "{error}");
        assert_eq!(error.place().global(), Some("f"));
    }
    let error = refusal("@g = global i24 ptrtoint (ptr @g to i24)");
    assert_eq!(error.to_string(), "the initializer has no form that the target allows (in @g)");
    let error = refusal("target datalayout = \"E\"\n@g = global i24 1");
    assert_eq!(error.message(), "`legalize-globals` needs a little-endian data layout");
}

#[test]
fn deep_types_are_refused_without_recursion() {
    let types: String = (0..20_000).map(|level| format!("%t{} = type {{ %t{level} }}\n", level + 1)).collect();
    let error = refusal(&format!("%t0 = type {{ i24 }}\n{types}@g = external global %t20000"));
    assert!(error.message().contains("too large to take apart"), "{error}");
}

#[test]
fn an_atomic_with_no_stated_alignment_gets_one() {
    let text = legalized(
        "define i32 @f(ptr addrspace(1) %p) {\n%r = atomicrmw nand ptr addrspace(1) %p, i32 1 acquire\nret i32 %r\n}",
    )
    .to_string();
    assert!(
        text.contains("load atomic i32, ptr addrspace(1) %p monotonic, align 4") && text.contains("acquire monotonic"),
        "{text}"
    );
}

#[test]
fn an_unreachable_block_whose_address_is_taken_does_not_become_the_entry() {
    let text = "define ptr @f() {\nentry:\nret ptr blockaddress(@f, %kept)\nkept:\nunreachable\ndead:\nunreachable\n}";
    let module = legalized(text);
    let function = module.find_function("f").unwrap();
    assert_eq!(Vec::from_iter(function.blocks().filter_map(|block| function.name(block))), ["entry", "kept"]);
}

#[test]
fn an_exported_alias_of_a_function_stays_exported() {
    let module = legalized("@other = alias i32 (i32), ptr @f\ndefine i32 @f(i32 %x) {\nret i32 %x\n}");
    let body = module.find_function("other").unwrap().to_string();
    assert!(body.contains("call i32 @f(i32 %0)"), "{body}");
}

#[test]
fn an_exported_alias_of_a_local_variable_becomes_its_name() {
    let module = legalized("@own = internal global i32 7\n@shown = alias i32, ptr @own\n@user = global ptr @own");
    assert_eq!(module.to_string(), "\n@shown = global i32 7\n@user = global ptr @shown\n");
}

#[test]
fn an_exported_alias_that_cannot_stay_exported_is_refused() {
    let cases = [
        ("@g = global i32 7\n@a = alias i32, ptr @g", "a second exported name"),
        ("@g = internal global i32 7\n@b = alias i32, ptr @g\n@a = alias i32, ptr @g", "a second exported name"),
        ("@a = alias void (...), ptr @f\ndefine void @f(...) {\nret void\n}", "a second exported name"),
        ("@g = internal global i32 7\n@a = weak alias i32, ptr @g", "a `weak` alias"),
        ("@g = internal global i32 7\n@a = alias i8, getelementptr (i8, ptr @g, i32 1)", "an exported alias of an"),
    ];
    for (text, start) in cases {
        let error = refusal(text);
        assert!(error.message().starts_with(start), "{error}");
        assert_eq!(error.place().global(), Some("a"));
    }
}

#[test]
fn a_size_that_overflows_is_named_unless_nothing_needs_it() {
    let huge = "[4000000000 x [4000000000 x i24]]";
    let function = |inst: String| format!("define void @f(ptr %p, i64 %i) {{\n%r = {inst}\nret void\n}}");
    let texts = [
        format!("@g = global {huge} zeroinitializer"),
        format!("declare void @f({huge})"),
        function(format!("alloca {huge}")),
        function(format!("load {huge}, ptr %p")),
        function(format!("getelementptr {huge}, ptr %p, i64 0, i64 %i")),
    ];
    for text in texts {
        let error = refusal(&text);
        assert_eq!(error.message(), format!("the type `{huge}` is too large: it has 2^64 bits or more"));
        assert_eq!(error.feature(), None);
    }
    let unbounded = function("getelementptr [4611686018427387904 x i32], ptr %p, i64 0, i64 %i".into());
    assert_eq!(needs(&unbounded, Target::default()), [""; 0]);
}

#[test]
fn arrays_that_swap_in_a_loop_go_through_phis_of_their_elements() {
    let text = "define i8 @f() {
        entry:
          br label %loop
        loop:
          %a = phi { [2 x i8] } [ { [2 x i8] [i8 1, i8 2] }, %entry ], [ %b, %loop ]
          %b = phi { [2 x i8] } [ { [2 x i8] [i8 3, i8 4] }, %entry ], [ %a, %loop ]
          %again = phi i1 [ true, %entry ], [ false, %loop ]
          br i1 %again, label %loop, label %exit
        exit:
          %r = extractvalue { [2 x i8] } %a, 0, 1
          ret i8 %r
        }";
    let module = legalized(text);
    assert_eq!(module.to_string().matches("phi i8").count(), 4, "{module}");
    assert_eq!(Interpreter::new(&module).unwrap().call("f", &[]).unwrap().to_i64(), Some(4));
}

#[test]
fn a_move_from_constant_memory_does_not_make_that_generic() {
    let module = legalized(
        "define void @f(ptr addrspace(4) %to, ptr addrspace(2) %from, i64 %size) {
           call void @llvm.memmove.p4.p2.i64(ptr addrspace(4) %to, ptr addrspace(2) %from, i64 %size, i1 false)
           ret void
         }",
    );
    assert!(!module.to_string().contains("addrspacecast"), "{module}");
}

#[test]
fn the_address_of_a_block_follows_its_function_to_a_new_signature() {
    let module =
        legalized("@g = global ptr blockaddress(@f, %b)\ndefine void @f(i24 %x) {\nbr label %b\nb:\nret void\n}");
    assert!(module.to_string().contains("@g = global ptr blockaddress(@f, %b)"), "{module}");
}

#[test]
fn debug_records_follow_a_promoted_value_and_lose_a_split_one() {
    let module = legalized(
        r#"
        define i24 @f(i24 %x) !dbg !3 {
          %next = add i24 %x, 1, !dbg !6
            #dbg_value(i24 %next, !5, !DIExpression(), !6)
          %wide = zext i24 %next to i128, !dbg !6
            #dbg_value(i128 %wide, !5, !DIExpression(), !6)
          ret i24 %next, !dbg !6
        }
        !llvm.dbg.cu = !{!0}
        !llvm.module.flags = !{!2}
        !0 = distinct !DICompileUnit(language: DW_LANG_C11, file: !1, emissionKind: FullDebug)
        !1 = !DIFile(filename: "f.c", directory: "")
        !2 = !{i32 2, !"Debug Info Version", i32 3}
        !3 = distinct !DISubprogram(name: "f", file: !1, type: !4, spFlags: DISPFlagDefinition, unit: !0)
        !4 = !DISubroutineType(types: !{})
        !5 = !DILocalVariable(name: "v", scope: !3, type: !DIBasicType(name: "int", size: 24))
        !6 = !DILocation(line: 2, scope: !3)"#,
    );
    let text = module.to_string();
    assert!(text.contains("#dbg_value(i32 %next,") && text.contains("#dbg_value(i128 poison,"), "{text}");
    assert!(text.lines().any(|line| line.contains("%next = and i32") && line.contains("!dbg")), "{text}");
}

/// A function that traps, for the tests of who may reach one.
fn trapping(linkage: &str) -> String {
    format!("define {linkage} void @f() {{\ncall void @llvm.trap()\nunreachable\n}}\n")
}

#[test]
fn no_other_module_can_call_a_function_that_may_trap() {
    let caller = "define void @g() {\ncall void @f()\nret void\n}\ndefine void @h() {\nret void\n}";
    let text = legalized(&(trapping("") + caller)).to_string();
    for header in ["define void @f.may_trap(ptr", "define void @g.may_trap(ptr", "define void @h()"] {
        assert!(text.contains(header), "{text}");
    }
    assert!(legalized(&trapping("linkonce_odr")).to_string().contains("define internal void @f(ptr"));
    assert!(legalized(&trapping("spir_kernel")).to_string().contains(irtool_legalize::ENTRY_POINT_ONLY));
}

#[test]
fn the_address_of_a_function_that_may_trap_is_for_tools_alone() {
    let error = refusal(&(trapping("") + "@table = addrspace(1) global ptr @f"));
    assert_eq!(error.to_string(), "the address of a function that may trap has no form in SPIR-V (in @f)");
    assert_eq!(error.feature(), Some(Feature::Abort));
    let used = legalized(&(trapping("") + "@llvm.used = appending global [1 x ptr] [ptr @f]"));
    assert!(used.to_string().contains("[ptr @f.may_trap]"), "{used}");
}

#[test]
fn state_goes_down_with_typed_pointers_and_variable_arguments() {
    let module = legalized(
        "@t = internal constant [2 x i32] [i32 1, i32 2]
         @u = internal constant [2 x i32] [i32 3, i32 4]
         define i32* @f(i32 %i, ...) {
           %p = getelementptr [2 x i32], [2 x i32]* @t, i32 0, i32 %i
           ret i32* %p
         }
         define spir_kernel void @k() {
           %p = call i32* (i32, ...) @f(i32 1, i64 inreg 2)
           %x = load i32, i32* getelementptr ([2 x i32], [2 x i32]* @u, i32 0, i32 1)
           call void @llvm.trap()
           unreachable
         }",
    );
    assert!(module.to_string().contains(", i64 inreg 2)"), "{module}");
}

#[test]
fn a_private_constant_costs_what_its_uses_can_tell() {
    let form = |body: &str| {
        let text = legalized(&format!(
            "@t = internal constant [2 x i32] [i32 1, i32 2]
             declare void @reads(ptr captures(none))
             declare void @keeps(ptr)
             define void @f(ptr %p, i32 %i) {{\n{body}\nret void\n}}"
        ))
        .to_string();
        (text.contains("alloca [2 x i32]"), text.contains("@f.with_constants"))
    };
    let (moved, copied, shared) = ((false, false), (true, false), (false, true));
    assert_eq!(form("%q = getelementptr i32, ptr @t, i32 %i\nload i32, ptr %q"), moved);
    assert_eq!(form("call void @llvm.memcpy.p0.p0.i32(ptr %p, ptr @t, i32 8, i1 false)"), moved);
    assert_eq!(form("call void @reads(ptr @t)"), copied);
    assert_eq!(form("icmp eq ptr %p, @t"), copied);
    assert_eq!(form("icmp eq ptr %p, @t\ncall void @f(ptr @t, i32 0)"), shared);
    assert_eq!(form("call void @keeps(ptr @t)"), shared);
    assert_eq!(form("store i64 ptrtoint (ptr @t to i64), ptr %p"), shared);
    let round = "br label %loop
        loop:
          %a = phi ptr [ null, %0 ], [ %b, %loop ]
          %b = phi ptr [ null, %0 ], [ %c, %loop ]
          %c = phi ptr [ null, %0 ], [ %d, %loop ]
          %d = phi ptr [ null, %0 ], [ @t, %loop ]
          store ptr %a, ptr %p
          br label %loop
        end:";
    assert_eq!(form(round), shared);
}

#[test]
fn the_freeze_of_a_defined_value_is_free() {
    let is_free = |header: &str, source: &str| {
        let text = format!(
            "declare i32 @other()\ndeclare i32 @_Z13get_global_idj(i32)
             define {header} {{\n%y = {source}\n%z = freeze i32 %y\nstore i32 %z, ptr null\nret void\n}}\n!0 = !{{}}"
        );
        !legalized(&text).to_string().contains("volatile")
    };
    let (function, kernel) = ("void @f(i32 %x)", "spir_kernel void @f(i32 %x)");
    assert!(is_free("void @f(i32 noundef %x)", "add nsw i32 %x, 1") && is_free(kernel, "add nsw i32 %x, 1"));
    assert!(is_free(function, "load i32, ptr null, !noundef !0") && is_free(function, "call noundef i32 @other()"));
    assert!(is_free(function, "call i32 @_Z13get_global_idj(i32 0)"));
    for source in ["add i32 %x, 1", "load i32, ptr null", "call i32 @other()"] {
        assert!(!is_free(function, source), "{source}");
    }
    assert!(!is_free(kernel, "add i32 %x, 1\ncall spir_kernel void @f(i32 poison)"));
}

#[test]
fn constructors_run_from_the_lowest_priority_and_destructors_from_the_highest() {
    for (list, wanted) in [("ctors", 231), ("dtors", 132)] {
        let function = |n| {
            format!(
                "define void @f{n}() {{\n%a = load i32, ptr @g\n%b = mul i32 %a, 10\n%c = add i32 %b, {n}
                 store i32 %c, ptr @g\nret void\n}}\n"
            )
        };
        let row = |(priority, n)| format!("{{ i32, ptr, ptr }} {{ i32 {priority}, ptr @f{n}, ptr null }}");
        let (rows, functions) =
            ([(65535, 1), (101, 2), (200, 3)].map(row).join(", "), [1, 2, 3].map(function).concat());
        let module = legalized(&format!(
            "@g = global i32 0\n@llvm.global_{list} = appending global [3 x {{ i32, ptr, ptr }}] [{rows}]\n{functions}
             define i32 @run() {{
               %slot = getelementptr {{ i32, ptr, ptr }}, ptr @llvm.global_{list}, i32 0, i32 1
               %all = load ptr, ptr %slot
               call spir_func void %all()
               %r = load i32, ptr @g
               ret i32 %r
             }}"
        ));
        assert_eq!(Interpreter::new(&module).unwrap().call("run", &[]).unwrap().to_i64(), Some(wanted));
    }
}

#[test]
fn an_externally_initialized_variable_is_neither_constant_nor_hidden() {
    let module = legalized("@x = internal addrspace(1) externally_initialized constant i32 1");
    assert_eq!(module.to_string(), "\n@x = addrspace(1) externally_initialized global i32 1\n");
}

#[test]
fn local_memory_that_a_variable_leads_to_has_no_initializer() {
    let error = refusal("@l = addrspace(3) global i32 0\n@g = addrspace(1) global ptr addrspace(3) @l");
    assert!(error.message().starts_with("local memory with an initializer"), "{error}");
    assert_eq!(error.place().global(), Some("l"));
}

#[test]
fn a_long_array_is_split_at_any_depth_or_refused() {
    let long = format!("[70000 x i8] c\"{}z\"", "a".repeat(69_999));
    let module = legalized(&format!(
        "%t = type {{ i8, [2 x [70000 x i8]], i32 }}
         @g = addrspace(1) global %t {{ i8 1, [2 x [70000 x i8]] [[70000 x i8] zeroinitializer, {long}], i32 5 }}
         define i32 @f() {{
           %last = load i8, ptr addrspace(1) getelementptr (%t, ptr addrspace(1) @g, i32 0, i32 1, i32 1, i32 69999)
           %next = load i32, ptr addrspace(1) getelementptr (%t, ptr addrspace(1) @g, i32 0, i32 2)
           %wide = zext i8 %last to i32
           %sum = add i32 %wide, %next
           ret i32 %sum
         }}"
    ));
    assert_eq!(Interpreter::new(&module).unwrap().call("f", &[]).unwrap().to_i64(), Some(i64::from(b'z') + 5));
    let error = refusal(&format!("define void @f(ptr %p) {{\nstore {long}, ptr %p\nret void\n}}"));
    assert_eq!(error.feature(), Some(Feature::LongComposites));
}

#[test]
fn a_kernel_takes_no_boolean_and_no_array() {
    let module =
        legalized("declare spir_kernel void @k(i1, <2 x i1>, i128, { [2 x i1] })\ndeclare void @f(i1, [1 x i8])");
    let text = module.to_string();
    let kernel = "@k(i8, <2 x i8>, ptr byval({ [2 x i64] }) align 4, ptr byval(<{ [2 x i8] }>) align 1)";
    assert!(text.contains(kernel) && text.contains("@f(i1, [1 x i8])"), "{text}");
}

#[test]
fn a_narrow_atomic_stays_inside_its_variable() {
    let text = legalized(
        "@b = addrspace(3) global i8 undef
         define void @f(ptr addrspace(4) %p) {\n%own = alloca i16\natomicrmw add ptr addrspace(4) %p, i8 1 monotonic\nret void\n}",
    )
    .to_string();
    assert!(
        text.contains("<{ i8, [3 x i8] }> undef, align 4") && text.contains("alloca <{ i16, [2 x i8] }>, align 4"),
        "{text}"
    );
}

#[test]
fn poison_does_no_more_harm_after_an_expansion() {
    let bodies = [
        "%c = icmp eq i8 %poison, 0\n%s = select i1 %c, [99 x i8] zeroinitializer, [99 x i8] undef",
        "%lane = trunc i8 %poison to i1
         %v = insertelement <8 x i1> zeroinitializer, i1 %lane, i32 3
         store <8 x i1> %v, ptr addrspace(1) @g
         %w = load <8 x i1>, ptr addrspace(1) @g
         %first = extractelement <8 x i1> %w, i32 0
         br i1 %first, label %end, label %end\nend:",
        "store atomic i8 %poison, ptr addrspace(1) @g monotonic, align 1",
    ];
    for body in bodies {
        let module = parse(&format!(
            "@g = addrspace(1) global [4 x i8] zeroinitializer, align 4
             define void @main() {{\n%poison = add nsw i8 127, 1\n{body}\nret void\n}}"
        ));
        Checker::default()
            .check_module(&module, "main", &[], |module| Ok(legalize(module, &Target::default())?))
            .unwrap();
    }
}

#[test]
fn a_kernel_has_no_atomic_on_memory_that_it_shows_to_be_private() {
    let module = legalized(
        "define void @helper(ptr %p) {
           store atomic i32 1, ptr %p release, align 4
           cmpxchg ptr %p, i32 1, i32 2 seq_cst seq_cst
           ret void
         }
         define spir_kernel void @k() {
           %own = alloca [2 x i32]
           %generic = addrspacecast ptr %own to ptr addrspace(4)
           %second = getelementptr i32, ptr addrspace(4) %generic, i32 1
           atomicrmw xchg ptr addrspace(4) %second, i32 1 monotonic
           load atomic i32, ptr %own acquire, align 4
           ret void
         }",
    );
    let text = module.to_string();
    assert!(!text.contains("atomic") && !text.contains("cmpxchg"), "{text}");
}

#[test]
fn a_target_takes_only_the_steps_that_it_asks_for() {
    let mut module = parse("define i24 @f(i24 %x) {\n%r = call i24 @llvm.smax.i24(i24 %x, i24 0)\nret i24 %r\n}");
    legalize(&mut module, &Target::default().with_steps([Step::ExpandIntrinsics])).unwrap();
    let text = module.to_string();
    assert!(text.contains("define i24 @f(i24 %x)") && text.contains("select i1") && !text.contains("call "), "{text}");
}

#[test]
fn an_argument_of_no_bytes_is_not_read() {
    let module = parse(
        "define internal i32 @f(ptr byval([0 x i32]) %nothing) {
          ret i32 7
        }
        define i32 @main() {
          %slot = alloca i32
          %end = getelementptr i32, ptr %slot, i32 1
          %seven = call i32 @f(ptr byval([0 x i32]) %end)
          ret i32 %seven
        }",
    );
    Checker::default().check_module(&module, "main", &[], |module| Ok(legalize(module, &Target::default())?)).unwrap();
}
