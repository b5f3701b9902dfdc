//! Objects, address spaces and pointers.

use irtool_testkit::{MemoryModel, RunOptions};

use crate::support::{check_table, check_table_with, run};

const GLOBALS: &str = "
    @global = addrspace(1) global [2 x i32] [i32 10, i32 11]
    @constant = addrspace(2) constant i32 20
    @local = addrspace(3) global i32 30
    @second = addrspace(1) global ptr addrspace(4) addrspacecast (ptr addrspace(1) getelementptr (i8, ptr addrspace(1) @global, i64 4) to ptr addrspace(4))
    @alias = alias i32, ptr addrspace(3) @local";

#[test]
fn stray_accesses_are_reported() {
    check_table_with(
        GLOBALS,
        &RunOptions::default(),
        "i32 | load i32, ptr null | !out of bounds
         i32 | load i32, ptr undef | !an address is poison or undefined
         i64 | load i64, ptr addrspace(3) @local | !out of bounds
         i8 | %p = getelementptr i8, ptr addrspace(3) @local, i32 -1; load i8, ptr addrspace(3) %p | !out of bounds
         i32 | %p = alloca i64, align 2; load i32, ptr %p, align 4 | !not aligned to 4
         i8 | store i32 1, ptr addrspace(2) @constant; add i8 0, 0 | !a constant is written
         ptr addrspace(3) | getelementptr inbounds i8, ptr addrspace(3) @local, i32 5 | poison
         i32 | %p = getelementptr inbounds i32, ptr addrspace(3) @local, i32 1; %q = getelementptr inbounds i32, ptr addrspace(3) %p, i32 -1; load i32, ptr addrspace(3) %q | 30",
    );
}

#[test]
fn the_lanes_of_a_vector_have_no_padding_between_them() {
    check_table("ptr | getelementptr <4 x i24>, ptr null, i32 0, i32 2 | 0x6");
}

#[test]
fn a_slot_dies_with_its_function() {
    let text = "define ptr @g() { %p = alloca i8\n ret ptr %p }
                define i8 @f() { %p = call ptr @g()\n %q = alloca i8\n %r = load i8, ptr %p\n ret i8 %r }";
    assert!(run(text).contains("out of bounds"));
}

#[test]
fn memory_remembers_what_is_undefined() {
    check_table(
        "i8 | %p = alloca i8; load i8, ptr %p | undef
         <2 x i8> | %p = alloca i16; store i8 poison, ptr %p; load <2 x i8>, ptr %p | <poison, undef>
         [2 x i8] | %p = alloca i32; store i32 0, ptr %p; store { i8, i16 } { i8 1, i16 2 }, ptr %p; load [2 x i8], ptr %p | [1, undef]
         i8 | %p = alloca i8; store i3 -1, ptr %p; load i8, ptr %p | undef
         i8 | %p = alloca i8; store i3 -1, ptr %p; %v = load i8, ptr %p; and i8 %v, 7 | 7
         <4 x i8> | %p = alloca i32; store i32 -1, ptr %p; store i24 258, ptr %p; load <4 x i8>, ptr %p | <2, 1, 0, -1>",
    );
}

const THROUGH_GLOBAL: &str = "i32 | %p = alloca i32; store i32 5, ptr %p; %q = addrspacecast ptr %p to ptr addrspace(1); load i32, ptr addrspace(1) %q";
const HIGH_HALF_REPLACED: &str = "i32 | %a = ptrtoint ptr addrspace(3) @local to i32; %b = zext i32 %a to i64; %c = or i64 %b, u0x4000000000000000; %g = inttoptr i64 %c to ptr addrspace(4); %p = addrspacecast ptr addrspace(4) %g to ptr addrspace(3); load i32, ptr addrspace(3) %p";

#[test]
fn only_generic_pointers_cross_address_spaces() {
    let table = format!(
        "i32 | %p = load ptr addrspace(4), ptr addrspace(1) @second; load i32, ptr addrspace(4) %p | 11
         i32 | load i32, ptr addrspace(4) addrspacecast (ptr addrspace(3) @alias to ptr addrspace(4)) | 30
         i32 | %p = load ptr addrspace(3), ptr addrspace(1) @second; load i32, ptr addrspace(3) %p | !in address space 1 is accessed through address space 3
         {THROUGH_GLOBAL} | !in address space 0 is accessed through address space 1
         {HIGH_HALF_REPLACED} | !out of bounds"
    );
    check_table_with(GLOBALS, &RunOptions::default(), &table);
}

#[test]
fn the_genx_model_is_laxer() {
    let table = format!(
        "{THROUGH_GLOBAL} | 5
         {HIGH_HALF_REPLACED} | 30
         i32 | load i32, ptr addrspace(1) addrspacecast (ptr addrspace(3) @local to ptr addrspace(1)) | !is accessed through"
    );
    check_table_with(GLOBALS, &RunOptions::default().with_memory_model(MemoryModel::GenX), &table);
}

#[test]
fn the_flat_model_has_one_space() {
    let table = "i32 | load i32, ptr addrspacecast (ptr addrspace(3) @local to ptr) | 30";
    check_table_with(GLOBALS, &RunOptions::default().with_memory_model(MemoryModel::Flat), table);
}

#[test]
fn a_pointer_survives_a_tag() {
    let tag = "%a = ptrtoint ptr addrspace(1) @global to i64; %b = or i64 %a, u0xC000000000000000; %t = inttoptr i64 %b to ptr addrspace(1); %u = getelementptr inbounds i32, ptr addrspace(1) %t, i32 1";
    let table = format!(
        "i32 | {tag}; %p = call ptr addrspace(1) @llvm.ptrmask.p1.i64(ptr addrspace(1) %u, i64 u0x7FFFFFFFFFFF); load i32, ptr addrspace(1) %p | 11
         i32 | {tag}; load i32, ptr addrspace(1) %u | !out of bounds"
    );
    check_table_with(GLOBALS, &RunOptions::default(), &table);
}

#[test]
fn narrow_pointers_get_narrow_addresses() {
    for layout in ["p:32:32", "p:16:16", "p3:32:32"] {
        let table = "i32 | %p = addrspacecast ptr addrspace(3) @local to ptr addrspace(4); %q = addrspacecast ptr addrspace(4) %p to ptr addrspace(3); load i32, ptr addrspace(3) %q | 30";
        check_table_with(&format!("target datalayout = \"{layout}\"{GLOBALS}"), &RunOptions::default(), table);
    }
}

#[test]
fn atomics_return_the_old_value() {
    check_table_with(
        "@g = global i8 5",
        &RunOptions::default(),
        "{ i8, i1 } | cmpxchg ptr @g, i8 4, i8 9 seq_cst seq_cst | {5, 0}
         i8 | %o = cmpxchg weak ptr @g, i8 5, i8 9 seq_cst seq_cst; load i8, ptr @g | 9
         i8 | %o = atomicrmw nand ptr @g, i8 6 monotonic; load i8, ptr @g | -5
         i8 | %o = atomicrmw uinc_wrap ptr @g, i8 5 monotonic; load i8, ptr @g | 0
         i8 | %o = atomicrmw udec_wrap ptr @g, i8 3 monotonic; load i8, ptr @g | 3
         i8 | atomicrmw usub_sat ptr @g, i8 9 monotonic | 5",
    );
}

#[test]
fn a_poison_bit_spoils_no_other_in_a_byte_type() {
    check_table_with(
        "@g = global [2 x i8] [i8 5, i8 poison]",
        &RunOptions::default(),
        "[2 x i8] | %b = load b16, ptr @g; store b16 %b, ptr @g; load [2 x i8], ptr @g | [5, poison]
         <2 x i8> | %b = load b16, ptr @g; bitcast b16 %b to <2 x i8> | <5, poison>
         i16 | %b = load b16, ptr @g; bitcast b16 %b to i16 | poison
         i8 | %b = load b16, ptr @g; %f = freeze b16 %b; %i = bitcast b16 %f to i16; trunc i16 %i to i8 | 5
         <2 x i8> | store i8 1, ptr getelementptr (i8, ptr @g, i32 1); %o = atomicrmw elementwise nand ptr @g, <2 x i8> <i8 6, i8 1> monotonic; load <2 x i8>, ptr @g | <-5, -2>",
    );
}
