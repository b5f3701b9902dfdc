//! Struct types, casts and the names of intrinsics.

use crate::support::{assert_has, link};

#[test]
fn equal_recursive_structs_become_one() {
    let first = "%list = type { %list*, i32 }\n@a = global %list* null";
    let lines = link(&[first, "%list.7 = type { %list.7*, i32 }\n@b = global %list.7* null"]);
    assert_eq!(lines, ["%list = type { %list*, i32 }", "@a = global %list* null", "@b = global %list* null"]);
}

#[test]
fn an_opaque_struct_gets_the_fields_of_its_namesake() {
    let lines = link(&["%s = type opaque\n@a = global %s* null", "%s = type { i8 }\n@b = global %s zeroinitializer"]);
    assert_eq!(lines[..2], ["%s = type { i8 }", "@a = global %s* null"]);
}

#[test]
fn a_symbol_of_another_type_is_cast() {
    let first = "%image = type opaque\n@x = external global %image\n@p = global %image* @x";
    let lines = link(&[first, "%sampler = type { i8 }\n@x = addrspace(1) global %sampler zeroinitializer"]);
    assert_has(&lines, "%image = type opaque");
    assert_has(&lines, "@p = global %image* addrspacecast (%sampler addrspace(1)* @x to %image*)");
}

#[test]
fn pointers_stay_typed_unless_a_module_has_an_opaque_one() {
    let typed = "@p = global i8* null\ndefine void @f() {\n  ret void\n}";
    let neutral = "declare void @f()\ndefine void @g() {\n  call void @f()\n  ret void\n}";
    assert_has(&link(&[neutral, typed]), "@p = global i8* null");
    assert_has(&link(&[typed, "@q = global ptr null"]), "@p = global ptr null");
}

#[test]
fn an_intrinsic_follows_its_renamed_type() {
    let text = |field: &str, name: &str| {
        format!(
            "%s = type {{ {field} }}
            declare %s* @llvm.ssa.copy.p0s_ss(%s*)
            define void @{name}(%s* %p) {{
              %q = call %s* @llvm.ssa.copy.p0s_ss(%s* %p)
              ret void
            }}"
        )
    };
    let lines = link(&[&text("i8", "f"), &text("i64", "g")]);
    assert_has(&lines, "call %s* @llvm.ssa.copy.p0s_ss(%s* %p)");
    assert_has(&lines, "call %s.0* @llvm.ssa.copy.p0s_s.0s(%s.0* %p)");
}

#[test]
fn a_long_chain_of_structs_that_differs_at_its_end_is_linked_quickly() {
    let text = |last: &str, name: &str| {
        let chain: String = (0..5_000).map(|n| format!("%s{n} = type {{ %s{}* }}\n", n + 1)).collect();
        format!("{chain}%s5000 = type {{ {last} }}\n@{name} = global %s0* null")
    };
    assert_has(&link(&[&text("i8", "a"), &text("i16", "b")]), "@b = global %s0.0* null");
}

#[test]
fn an_older_module_is_upgraded_to_the_dialect_of_the_newest() {
    let old = "declare void @llvm.memset.p0i8.i32(i8*, i8, i32, i1)
        define void @clear(i8* nocapture %p) argmemonly {
          call void @llvm.memset.p0i8.i32(i8* %p, i8 0, i32 4, i1 false)
          ret void
        }";
    let text = link(&[old, "define void @new(ptr captures(none) %p) {\n  ret void\n}"]).join("\n");
    let has = |wanted: &&str| text.contains(wanted);
    assert!(
        ["@clear(ptr captures(none) %p)", "@llvm.memset.p0.i32(", "memory(argmem: readwrite)"].iter().all(has),
        "{text}"
    );
}
