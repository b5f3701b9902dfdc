//! Arithmetic, conversions, vectors and aggregates.

use crate::support::check_table;

#[test]
fn integers_have_any_width() {
    check_table(
        "i3 | add i3 3, 1 | -4
         i24 | sdiv i24 -8388607, 7 | -1198372
         i65 | udiv i65 -1, 3 | 12297829382473034410
         i200 | shl i200 1, 198 | 401734511064747568885490523085290650630550748445698208825344
         i1 | icmp ult i129 1, -1 | -1
         i65 | zext i64 -1 to i65 | 18446744073709551615",
    );
}

#[test]
fn a_broken_promise_is_poison() {
    check_table(
        "i8 | add nsw i8 127, 1 | poison
         i8 | add nuw i8 127, 1 | -128
         i8 | sub nuw i8 0, 1 | poison
         i8 | shl i8 1, 8 | poison
         i8 | shl nsw i8 64, 1 | poison
         i8 | lshr exact i8 6, 2 | poison
         i8 | lshr exact i8 12, 2 | 3
         i8 | sdiv exact i8 7, 2 | poison
         i8 | or disjoint i8 3, 1 | poison
         i8 | trunc nuw i16 256 to i8 | poison
         i8 | trunc nsw i16 -128 to i8 | -128
         i16 | zext nneg i8 -1 to i16 | poison
         i1 | icmp samesign ult i8 1, -1 | poison
         float | fdiv nnan float 0.0, 0.0 | poison
         float | fdiv ninf float 1.0, 0.0 | poison",
    );
}

#[test]
fn poison_stays_in_its_lane() {
    check_table(
        "<2 x i8> | shl <2 x i8> <i8 1, i8 1>, <i8 9, i8 2> | <poison, 4>
         <2 x i8> | select <2 x i1> <i1 poison, i1 true>, <2 x i8> <i8 1, i8 2>, <2 x i8> poison | <poison, 2>
         <2 x i16> | bitcast <4 x i8> <i8 1, i8 1, i8 poison, i8 0> to <2 x i16> | <257, poison>
         <3 x i8> | shufflevector <1 x i8> <i8 5>, <1 x i8> <i8 6>, <3 x i32> <i32 1, i32 poison, i32 0> | <6, poison, 5>
         i8 | extractelement <2 x i8> zeroinitializer, i32 2 | poison
         <2 x i8> | freeze <2 x i8> <i8 poison, i8 3> | <0, 3>
         { i8, [1 x i8] } | insertvalue { i8, [1 x i8] } poison, i8 4, 1, 0 | {poison, [4]}",
    );
}

#[test]
fn undefined_bits_can_be_masked_away() {
    check_table(
        "i8 | and i8 undef, 0 | 0
         i8 | and i8 undef, 1 | undef
         i8 | or i8 undef, -1 | -1
         i8 | and i8 poison, 0 | poison
         i8 | %a = bitcast <2 x i8> <i8 7, i8 undef> to i16; %b = add i16 %a, 1; trunc i16 %b to i8 | 8
         i16 | %a = bitcast <2 x i8> <i8 undef, i8 7> to i16; lshr i16 %a, 8 | 7
         i16 | %a = bitcast <2 x i8> <i8 undef, i8 7> to i16; %b = add i16 %a, 1; lshr i16 %b, 8 | undef
         i1 | %a = or i8 undef, 1; icmp ne i8 %a, 0 | -1
         i1 | %a = and i8 undef, 7; icmp ult i8 %a, 8 | -1
         i1 | %a = and i8 undef, 7; icmp ult i8 %a, 7 | undef",
    );
}

#[test]
fn a_bad_division_is_undefined_behaviour() {
    check_table(
        "i8 | udiv i8 1, 0 | !division by zero
         <2 x i8> | srem <2 x i8> <i8 1, i8 1>, <i8 1, i8 0> | !division by zero
         i8 | sdiv i8 -128, -1 | !overflows
         i8 | urem i8 1, undef | !a divisor
         i8 | udiv i8 poison, 3 | poison",
    );
}

#[test]
fn floats_round_in_their_own_format() {
    check_table(
        "half | fadd half 2048.0, 1.0 | 2048.0
         bfloat | fadd bfloat 256.0, 3.0 | 260.0
         float | frem float -7.5, 2.0 | -1.5
         double | fneg double 0.0 | -0.0
         half | fptrunc double 65520.0 to half | inf
         i64 | %a = uitofp i64 -1 to x86_fp80; fptoui x86_fp80 %a to i64 | -1
         i128 | %a = sitofp i128 -1267650600228229401496703205377 to fp128; fptosi fp128 %a to i128 | -1267650600228229401496703205377
         i1 | fcmp ult float 0x7FF8000000000000, 1.0 | -1
         i1 | fcmp oeq float 0.0, -0.0 | -1
         ppc_fp128 | fadd ppc_fp128 zeroinitializer, zeroinitializer | !does not support",
    );
}

#[test]
fn conversions_of_wide_integers_round_once() {
    check_table(
        "i64 | %a = shl i200 9007199254740993, 140; %b = uitofp i200 %a to double; %c = fptoui double %b to i200; %d = lshr i200 %c, 140; trunc i200 %d to i64 | 9007199254740992
         i64 | %a = shl i200 9007199254740993, 140; %o = or i200 %a, 1; %b = uitofp i200 %o to double; %c = fptoui double %b to i200; %d = lshr i200 %c, 140; trunc i200 %d to i64 | 9007199254740994
         float | uitofp i200 -1 to float | inf
         float | sitofp i1 true to float | -1.0
         i8 | fptosi float -128.75 to i8 | -128
         i8 | fptosi float 128.0 to i8 | poison
         i8 | fptoui float -0.75 to i8 | 0
         i8 | fptoui float -1.0 to i8 | poison",
    );
}

#[test]
fn a_bitcast_packs_lanes_as_the_byte_order_says() {
    let table = |mask, halves| {
        format!(
            "i3 | bitcast <3 x i1> <i1 true, i1 true, i1 false> to i3 | {mask}
             <2 x i12> | bitcast i24 4098 to <2 x i12> | {halves}"
        )
    };
    check_table(&table("3", "<2, 1>"));
    crate::support::check_table_with("target datalayout = \"E\"", &Default::default(), &table("-2", "<1, 2>"));
}
