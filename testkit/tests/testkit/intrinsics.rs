//! Intrinsics, at the edges that generated programs keep away from.

use irtool_testkit::RunOptions;

use crate::support::{check_table, check_table_with};

#[test]
fn integer_intrinsics() {
    check_table(
        "i5 | call i5 @llvm.fshl.i5(i5 1, i5 -16, i5 6) | 3
         i5 | call i5 @llvm.fshr.i5(i5 1, i5 2, i5 5) | 2
         i5 | call i5 @llvm.bitreverse.i5(i5 3) | -8
         i48 | call i48 @llvm.bswap.i48(i48 1) | 1099511627776
         i70 | call i70 @llvm.ctlz.i70(i70 0, i1 false) | 70
         i70 | call i70 @llvm.cttz.i70(i70 0, i1 true) | poison
         i8 | call i8 @llvm.abs.i8(i8 -128, i1 true) | poison
         i8 | call i8 @llvm.ssub.sat.i8(i8 0, i8 -128) | 127
         i8 | call i8 @llvm.sshl.sat.i8(i8 -100, i8 1) | -128
         i8 | call i8 @llvm.ushl.sat.i8(i8 1, i8 8) | poison
         i2 | call i2 @llvm.ucmp.i2.i8(i8 1, i8 -1) | -1
         { i8, i1 } | call { i8, i1 } @llvm.smul.with.overflow.i8(i8 16, i8 8) | {-128, -1}",
    );
}

#[test]
fn float_intrinsics() {
    check_table(
        "float | call float @llvm.minimum.f32(float 0.0, float -0.0) | -0.0
         float | call float @llvm.maximum.f32(float 1.0, float 0x7FF8000000000000) | NaN
         float | call float @llvm.maxnum.f32(float 1.0, float 0x7FF8000000000000) | 1.0
         float | call float @llvm.roundeven.f32(float 2.5) | 2.0
         float | call float @llvm.round.f32(float -2.5) | -3.0
         i32 | call i32 @llvm.lround.i32.f32(float 2.5) | 3
         i32 | call i32 @llvm.lrint.i32.f32(float 2.5) | 2
         { float, i32 } | call { float, i32 } @llvm.frexp.f32.i32(float -12.0) | {-0.75, 4}
         { float, i32 } | call { float, i32 } @llvm.frexp.f32.i32(float 0.0) | {0.0, 0}
         { float, float } | call { float, float } @llvm.modf.f32(float -3.0) | {-0.0, -3.0}
         { float, float } | call { float, float } @llvm.sincos.f32(float 0.0) | {0.0, 1.0}
         float | call float @llvm.ldexp.f32.i32(float 1.0, i32 2147483647) | inf
         <2 x float> | call <2 x float> @llvm.powi.v2f32.i32(<2 x float> <float 2.0, float -3.0>, i32 3) | <8.0, -27.0>
         i8 | call i8 @llvm.fptosi.sat.i8.f32(float -300.0) | -128
         i8 | call i8 @llvm.fptoui.sat.i8.f32(float 0x7FF8000000000000) | 0
         <3 x i1> | call <3 x i1> @llvm.is.fpclass.v3f16(<3 x half> <half 0xH8001, half 0xH7D00, half 0xH7E00>, i32 17) | <-1, -1, 0>",
    );
}

#[test]
fn vector_intrinsics() {
    check_table(
        "i8 | call i8 @llvm.vector.reduce.umax.v3i8(<3 x i8> <i8 1, i8 -2, i8 3>) | -2
         i8 | call i8 @llvm.vector.reduce.add.v2i8(<2 x i8> <i8 1, i8 poison>) | poison
         half | call half @llvm.vector.reduce.fadd.v2f16(half 2048.0, <2 x half> <half 1.0, half 1.0>) | 2048.0
         <2 x i8> | call <2 x i8> @llvm.vector.reverse.v2i8(<2 x i8> <i8 1, i8 2>) | <2, 1>
         <3 x i8> | call <3 x i8> @llvm.stepvector.v3i8() | <0, 1, 2>
         <1 x i8> | call <1 x i8> @llvm.vector.extract.v1i8.v2i8(<2 x i8> <i8 1, i8 2>, i64 1) | <2>
         <2 x i8> | call <2 x i8> @llvm.vector.insert.v2i8.v1i8(<2 x i8> <i8 1, i8 2>, <1 x i8> <i8 9>, i64 1) | <1, 9>
         <3 x i1> | call <3 x i1> @llvm.get.active.lane.mask.v3i1.i8(i8 -2, i8 -1) | <-1, 0, 0>",
    );
}

#[test]
fn hints_and_traps() {
    check_table(
        "i8 | call void @llvm.assume(i1 true); call i8 @llvm.expect.i8(i8 4, i8 5) | 4
         i8 | call void @llvm.assume(i1 false); add i8 0, 0 | !an assumption is false
         i8 | call void @llvm.trap(); add i8 0, 0 | !trapped
         i32 | call i32 @llvm.vscale.i32() | !does not support `llvm.vscale`",
    );
}

#[test]
fn memory_intrinsics() {
    check_table_with(
        "@g = global [3 x i8] c\"\\01\\02\\03\"",
        &RunOptions::default(),
        "<4 x i8> | call <4 x i8> @llvm.masked.load.v4i8.p0(ptr align 1 @g, <4 x i1> <i1 1, i1 0, i1 1, i1 0>, <4 x i8> splat (i8 9)) | <1, 9, 3, 9>
         <4 x i8> | call <4 x i8> @llvm.masked.load.v4i8.p0(ptr @g, i32 1, <4 x i1> splat (i1 1), <4 x i8> poison) | !out of bounds
         <2 x i8> | call <2 x i8> @llvm.masked.gather.v2i8.v2p0(<2 x ptr> <ptr null, ptr @g>, i32 1, <2 x i1> <i1 0, i1 1>, <2 x i8> poison) | <poison, 1>
         i8 | call void @llvm.masked.scatter.v2i8.v2p0(<2 x i8> <i8 7, i8 8>, <2 x ptr> <ptr @g, ptr @g>, <2 x i1> splat (i1 1)); load i8, ptr @g | 8
         <3 x i8> | call <3 x i8> @llvm.masked.expandload.v3i8(ptr @g, <3 x i1> <i1 0, i1 1, i1 1>, <3 x i8> zeroinitializer) | <0, 1, 2>
         [3 x i8] | call void @llvm.masked.compressstore.v2i8(<2 x i8> <i8 7, i8 8>, ptr @g, <2 x i1> <i1 0, i1 1>); load [3 x i8], ptr @g | [8, 2, 3]
         [3 x i8] | %p = getelementptr i8, ptr @g, i32 1; call void @llvm.memmove.p0.p0.i32(ptr %p, ptr @g, i32 2, i1 0); load [3 x i8], ptr @g | [1, 1, 2]
         i8 | %p = getelementptr i8, ptr @g, i32 1; call void @llvm.memcpy.p0.p0.i32(ptr %p, ptr @g, i32 2, i1 0); add i8 0, 0 | !overlap
         i8 | call void @llvm.memset.p0.i64(ptr @g, i8 0, i64 -1, i1 0); add i8 0, 0 | !out of bounds
         i8 | call void @llvm.memset.p0.i64(ptr null, i8 0, i64 0, i1 0); add i8 0, 0 | 0
         i8 | %p = alloca i8; store i8 1, ptr %p; call void @llvm.lifetime.end.p0(ptr %p); load i8, ptr %p | undef
         i8 | %s = call ptr @llvm.stacksave.p0(); %p = alloca i8; call void @llvm.stackrestore.p0(ptr %s); load i8, ptr %p | !out of bounds",
    );
}
