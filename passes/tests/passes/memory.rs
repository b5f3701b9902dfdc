//! Underlying objects, escapes, aliasing and mod/ref.

use std::cell::Cell;

use irtool_ir::{Editor, Flags, Function, Module, Op, Value};
use irtool_passes::*;
use irtool_testkit::Checker;
use proptest::prelude::*;

use crate::support::{parse, seeded};

const MODULE: &str = r#"
    target datalayout = "p3:32:32"
    @g = global [4 x i32] zeroinitializer
    @h = global i32 0
    @table = constant i32 7
    @other_name = alias i32, ptr @h
    @shared1 = external global [0 x i32]
    @shared2 = external global [0 x i32]
    declare noalias ptr @malloc(i64)
    declare void @unknown()
    declare void @keep(ptr)
    declare void @look(ptr nocapture readonly) argmemonly
    declare void @copy(ptr byval(i32)) readnone
    declare float @_Z6sincosfPf(float, ptr)
    declare void @_Z7barrierj(i32)
    declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)

    define void @f(ptr %arg, ptr %arg2, ptr noalias %restrict, ptr addrspace(3) %narrow, i1 %c, i64 %i) {
      %hidden = alloca [4 x i32]
      %leaked = alloca i32
      %angle = alloca float
      %heap = call ptr @malloc(i64 8)
      %second = getelementptr inbounds [4 x i32], ptr %hidden, i64 0, i64 1
      %generic = addrspacecast ptr %hidden to ptr addrspace(4)
      %again = getelementptr i8, ptr addrspace(4) %generic, i64 4
      %astride = getelementptr i8, ptr %hidden, i64 2
      %any = getelementptr i32, ptr %hidden, i64 %i
      %half = getelementptr i16, ptr addrspace(3) %narrow, i32 1073741824
      %wrapped = getelementptr i16, ptr addrspace(3) %half, i32 1073741824
      %in_g = getelementptr i8, ptr getelementptr (i8, ptr @g, i64 4), i64 4
      %either = select i1 %c, ptr %leaked, ptr %arg
      %loaded = load ptr, ptr %arg
      %acquired = load atomic i32, ptr %arg2 acquire, align 4
      call void @keep(ptr %either)
      call void @unknown()
      call void @look(ptr %hidden)
      call void @copy(ptr byval(i32) %hidden)
      call float @_Z6sincosfPf(float 0.0, ptr %angle)
      call void @_Z7barrierj(i32 1)
      call void @llvm.memcpy.p0.p0.i64(ptr %second, ptr %heap, i64 4, i1 false)
      ret void
    }"#;

fn value(module: &Module, function: Function<'_>, name: &str) -> Value {
    let mut locals = function.args().chain(function.insts().map(Value::from));
    let local = locals.find(|&value| function.name(value).is_some_and(|own| own == name));
    local.unwrap_or_else(|| module[module.find_global(name).unwrap()].address().into())
}

fn with_function(test: impl FnOnce(Function<'_>, &dyn Fn(&str) -> MemoryLocation)) {
    let module = parse(MODULE);
    let function = module.function(module.find_global("f").unwrap()).unwrap();
    test(function, &|name| MemoryLocation { pointer: value(&module, function, name), size: Some(4) });
}

#[test]
fn objects_are_found_through_casts_and_offsets() {
    with_function(|f, at| {
        let of = |name| UnderlyingObject::of(f, at(name).pointer);
        let facts = |name| (of(name).base, of(name).offset, of(name).is_in_bounds);
        assert_eq!(facts("second"), (at("hidden").pointer, Some(4), true));
        assert_eq!(facts("again"), (at("hidden").pointer, Some(4), false));
        assert_eq!(facts("any"), (at("hidden").pointer, None, false));
        assert_eq!(facts("in_g"), (at("g").pointer, Some(8), false));
        assert_eq!(UnderlyingObject::in_same_space(f, at("again").pointer).base, at("generic").pointer);
        assert_eq!([of("heap").kind, of("either").kind], [ObjectKind::Allocation, ObjectKind::Unknown]);
    });
}

#[test]
fn an_address_escapes_through_what_is_derived_from_it() {
    with_function(|f, at| {
        let escapes = Escapes::new(f);
        let answers =
            ["leaked", "arg", "g", "hidden", "angle", "heap"].map(|name| escapes.may_escape(at(name).pointer));
        assert_eq!(answers, [true, true, true, false, false, false]);
    });
}

#[test]
fn locations_alias_by_object_and_offset() {
    use AliasResult::*;
    with_function(|f, at| {
        let analysis = Analyses::new().get::<AliasAnalysis>(f);
        #[rustfmt::skip]
        let rows = [
            ("hidden", "second", No), ("second", "again", Must), ("astride", "second", May), ("any", "second", May),
            ("narrow", "wrapped", Must), ("hidden", "leaked", No), ("leaked", "arg", No), ("hidden", "loaded", No),
            ("leaked", "loaded", May), ("leaked", "either", May), ("hidden", "either", No), ("arg", "arg2", May), ("arg", "restrict", No),
            ("heap", "arg", No), ("g", "h", No), ("g", "in_g", No), ("g", "arg", May), ("h", "other_name", May),
            ("shared1", "shared2", May),
        ];
        for (one, other, expected) in rows {
            let answers = [analysis.alias(f, at(one), at(other)), analysis.alias(f, at(other), at(one))];
            assert_eq!(answers, [expected; 2], "{one} and {other}");
        }
    });
}

#[test]
fn calls_and_atomics_touch_only_what_they_can_reach() {
    with_function(|f, at| {
        let analysis = Analyses::new().get::<AliasAnalysis>(f);
        let insts: Vec<_> = f.instructions().skip_while(|inst| inst.result() != at("acquired").pointer).collect();
        let row = |name| -> String {
            let letter = |&inst| ['-', 'r', 'w', 'x'][usize::from(analysis.mod_ref(inst, at(name)).bits())];
            insts.iter().map(letter).collect()
        };
        // The acquiring load, keep, unknown, look, copy, sincos, barrier, memcpy, ret.
        assert_eq!(row("hidden"), "---rr----");
        assert_eq!(row("second"), "---rr--w-");
        assert_eq!(row("leaked"), "xxx---x--");
        assert_eq!(row("angle"), "-----w---");
        assert_eq!(row("table"), "rrr---r--");
    });
}

/// Replaces each load by what was last stored or loaded there in its block, trusting the analysis in everything.
fn forward(editor: &mut Editor<'_>) -> usize {
    let (function, mut found) = (editor.function(), Vec::new());
    let analysis = Analyses::new().get::<AliasAnalysis>(function);
    for block in function.blocks() {
        let mut known: Vec<(MemoryLocation, Value)> = Vec::new();
        for inst in function.block_insts(block).map(|inst| function.inst(inst)) {
            known.retain(|&(location, _)| !analysis.mod_ref(inst, location).contains(ModRef::MOD));
            let Some(location) = MemoryLocation::of(inst).filter(|_| !inst.flags().contains(Flags::VOLATILE)) else {
                continue;
            };
            let holds = |&&(at, value): &&(MemoryLocation, Value)| {
                function.type_of(value) == inst.ty() && analysis.alias(function, at, location) == AliasResult::Must
            };
            match (inst.op(), known.iter().find(holds)) {
                (Op::Load(_), Some(&(_, value))) => found.push((inst.id(), value)),
                (Op::Load(_), None) => known.push((location, inst.result())),
                (Op::Store(_), _) => known.push((location, inst.operands()[0])),
                _ => {}
            }
        }
    }
    found.iter().rev().for_each(|&(load, value)| editor.replace_all_uses(load, value));
    found.len()
}

/// A function that makes each step's access through two of many pointers into the same few objects, and sums what it loads.
fn program(steps: &[(u8, usize, usize, u8)]) -> String {
    let mut text = String::from(
        "@g = global [8 x i32] zeroinitializer
        @cell = global ptr @g
        declare void @llvm.memmove.p0.p0.i32(ptr, ptr, i32, i1)
        define void @poke(ptr nocapture %p) argmemonly {
          store i32 77, ptr %p, align 1
          ret void
        }
        define void @poke_elsewhere(i32 %value) {
          %p = load ptr, ptr @cell
          store i32 %value, ptr %p, align 1
          ret void
        }
        define i32 @main() {
          %sum = call i32 @f(ptr @g, i1 true)
          ret i32 %sum
        }
        define i32 @f(ptr %p0, i1 %c) {
          %p1 = alloca [8 x i32]
          %p2 = alloca [8 x i32]
          %p3 = getelementptr i8, ptr @g, i32 0
          store [8 x i32] zeroinitializer, ptr %p1
          store [8 x i32] zeroinitializer, ptr %p2
          %s0 = add i32 0, 0
        ",
    );
    // Four offsets of up to 6 bytes stay inside an object.
    let (mut pointers, mut offsets, mut sums) = (4, 0, 0);
    for (n, &(kind, a, b, bytes)) in steps.iter().enumerate() {
        let (a, b) = (a % pointers, b % pointers);
        let line = match kind {
            0 if offsets < 4 => format!("%p{pointers} = getelementptr i8, ptr %p{a}, i32 {}", bytes * 2),
            1 => format!("%p{pointers} = select i1 %c, ptr %p{a}, ptr %p{b}"),
            2 => format!("%p{pointers} = load ptr, ptr @cell"),
            3 => format!("store ptr %p{a}, ptr @cell"),
            4 => format!("call void @poke(ptr %p{a})"),
            5 => format!("call void @poke_elsewhere(i32 {n})"),
            6 => format!("call void @llvm.memmove.p0.p0.i32(ptr %p{a}, ptr %p{b}, i32 {}, i1 false)", bytes * 2),
            7..=12 => format!("store i32 {}, ptr %p{a}, align 1", n * 0x0101_0101 % (1 << 31)),
            _ => {
                sums += 1;
                let last = sums - 1;
                format!(
                    "%v{n} = load i32, ptr %p{a}, align 1\n%m{n} = mul i32 %s{last}, 31\n%s{sums} = add i32 %m{n}, %v{n}"
                )
            }
        };
        (pointers, offsets) = (pointers + usize::from(line.starts_with("%p")), offsets + usize::from(kind == 0));
        text.extend([&line, "\n"]);
    }
    text + &format!("ret i32 %s{sums}\n}}")
}

#[test]
fn forwarding_loads_by_the_answers_keeps_meaning() {
    let forwarded = Cell::new(0);
    proptest!(seeded(200), |(steps in prop::collection::vec((0..22u8, 0..99usize, 0..99usize, 0..4u8), 50))| {
        let transform = |module: &mut Module| {
            forwarded.set(forwarded.get() + forward(&mut module.edit(module.find_global("f").unwrap())));
            Ok(())
        };
        Checker::default().check_module(&parse(&program(&steps)), "main", &[], transform).unwrap();
    });
    assert!(forwarded.get() > 1000, "only {} loads were forwarded", forwarded.get());
}
