@three = constant i32 3
@replaceable = weak constant i32 3

; 7, 1, -1, poison, 2^64, 3, 5
define void @integers() {
  %sum = add i32 3, 4
  %wrapped = mul i7 127, 127
  %wide = sext i1 true to i24
  %shifted = shl i8 1, 8
  %large = add i128 18446744073709551615, 1
  %loaded = load i32, ptr @three
  %bits = call i32 @llvm.ctpop.i32(i32 31)
  call void (...) @use(i32 %sum, i7 %wrapped, i24 %wide, i8 %shifted, i128 %large, i32 %loaded, i32 %bits)
  ret void
}

; 3.75, -0, -2, true, 2^24, 1
define void @floats() {
  %product = fmul half 1.5, 2.5
  %negated = fneg double 0.0
  %truncated = fptosi float -2.5 to i8
  %unordered = fcmp uno double 0x7FF8000000000000, 1.0
  %rounded = sitofp i32 16777217 to float
  %remainder = frem float 7.0, 2.0
  call void (...) @use(half %product, double %negated, i8 %truncated, i1 %unordered, float %rounded, float %remainder)
  ret void
}

; <4, 6>, <3, 2>, 0x0201, { 0, [0, 9] }
define void @vectors_and_aggregates() {
  %sum = add <2 x i8> <i8 1, i8 2>, <i8 3, i8 4>
  %mixed = shufflevector <2 x i8> <i8 1, i8 2>, <2 x i8> <i8 3, i8 4>, <2 x i32> <i32 2, i32 1>
  %packed = bitcast <2 x i8> <i8 1, i8 2> to i16
  %nested = insertvalue { i8, [2 x i8] } zeroinitializer, i8 9, 1, 1
  call void (...) @use(<2 x i8> %sum, <2 x i8> %mixed, i16 %packed, { i8, [2 x i8] } %nested)
  ret void
}

define i32 @through_a_phi(i1 %c) {
entry:
  br label %head
head:
  %same = phi i32 [ 2, %entry ], [ %two, %head ]
  %two = add i32 1, 1
  br i1 %c, label %head, label %done
done:
  %result = mul i32 %same, 5
  ret i32 %result
}

define void @all_stay() {
  %by_zero = udiv i32 1, 0
  %overflows = sdiv i8 -128, -1
  %nan = fdiv float 0.0, 0.0
  %subnormal = fmul double 0x0010000000000000, 0.5
  %out_of_range = fptoui float -2.0 to i8
  %unknown = and i32 undef, 1
  %frozen = freeze i32 poison
  %volatile = load volatile i32, ptr @three
  %weak = load i32, ptr @replaceable
  ret void
}

declare void @use(...)
declare i32 @llvm.ctpop.i32(i32)

; passes: constant-fold,constant-fold
;| @three = constant i32 3
;| @replaceable = weak constant i32 3
;|
;| define void @integers() {
;|   call void (...) @use(i32 7, i7 1, i24 -1, i8 poison, i128 18446744073709551616, i32 3, i32 5)
;|   ret void
;| }
;|
;| define void @floats() {
;|   call void (...) @use(half 0xH4380, double -0.000000e+00, i8 -2, i1 true, float 0x4170000000000000, float 1.000000e+00)
;|   ret void
;| }
;|
;| define void @vectors_and_aggregates() {
;|   call void (...) @use(<2 x i8> <i8 4, i8 6>, <2 x i8> <i8 3, i8 2>, i16 513, { i8, [2 x i8] } { i8 0, [2 x i8] [i8 0, i8 9] })
;|   ret void
;| }
;|
;| define i32 @through_a_phi(i1 %c) {
;| entry:
;|   br label %head
;|
;| head:                                             ; preds = %head, %entry
;|   br i1 %c, label %head, label %done
;|
;| done:                                             ; preds = %head
;|   ret i32 10
;| }
;|
;| define void @all_stay() {
;|   %by_zero = udiv i32 1, 0
;|   %overflows = sdiv i8 -128, -1
;|   %nan = fdiv float 0.000000e+00, 0.000000e+00
;|   %subnormal = fmul double 0x10000000000000, 5.000000e-01
;|   %out_of_range = fptoui float -2.000000e+00 to i8
;|   %unknown = and i32 undef, 1
;|   %frozen = freeze i32 poison
;|   %volatile = load volatile i32, ptr @three
;|   %weak = load i32, ptr @replaceable
;|   ret void
;| }
;|
;| declare void @use(...)
;|
;| declare i32 @llvm.ctpop.i32(i32)
