; judge: llvm-as-22
@ints = global { i1, i8, i64, i200, i16, i16 } { i1 true, i8 255, i64 -9223372036854775808, i200 123456789012345678901234567890123456789012345678901, i16 u0xFF, i16 s0xFF }
@floats = global { half, bfloat, float, float, double, double } { half 1.5, bfloat 0xR3F80, float 0x7FF4000000000000, float -2.5e-1, double 0.1, double 0xFFF0000000000000 }
@wide = global { x86_fp80, fp128, ppc_fp128 } { x86_fp80 0xK3FFF8000000000000001, fp128 0xL00000000000000013FFF000000000000, ppc_fp128 0xM3FF00000000000000000000000000001 }
@vectors = global { <2 x i8>, <4 x float>, <2 x ptr> } { <2 x i8> <i8 1, i8 poison>, <4 x float> splat (float 1.0), <2 x ptr> undef }
@packed = global <{ i8, [0 x i8], {} }> <{ i8 1, [0 x i8] zeroinitializer, {} {} }>
@huge = global [4000000000 x i8] zeroinitializer
@event = global target("spirv.Event") zeroinitializer
@image = external global target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0)
@offset = global i32 trunc (i64 sub nsw (i64 ptrtoint (ptr @ints to i64), i64 ptrtoaddr (ptr @floats to i64)) to i32)
@table = global ptr getelementptr nuw inrange(-8, 16) (i8, ptr @ints, i64 8)
@marked = global [3 x ptr] [ptr dso_local_equivalent @jump, ptr no_cfi @jump, ptr ptrauth (ptr @jump, i32 2, i64 7)]
@labels = global [2 x ptr] [ptr blockaddress(@jump, %named), ptr blockaddress(@jump, %1)]

define void @jump(ptr %target) {
  indirectbr ptr %target, [label %named, label %1]
named:
  br label %1
  ret void
}
