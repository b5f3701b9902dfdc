; Rules apply in either order of operands and to vectors, keep only the flags that they prove, and never add code.
define i32 @commuted(i32 %x, i32 %y) {
  %sum = add i32 %y, %x
  %back = sub i32 %sum, %y
  %scaled = mul nsw i32 8, %back
  ret i32 %scaled
}

define <2 x i8> @lanes(<2 x i8> %x) {
  %a = add nsw <2 x i8> %x, <i8 100, i8 100>
  %b = add nsw <2 x i8> %a, <i8 100, i8 100>
  ret <2 x i8> %b
}

define i1 @range(i8 %byte) {
  %x = zext i8 %byte to i32
  %low = icmp sge i32 %x, 48
  %high = icmp sle i32 %x, 57
  %both = select i1 %low, i1 %high, i1 false
  ret i1 %both
}

define i32 @known_bits(i32 %x) {
  %top = lshr i32 %x, 24
  %masked = and i32 %top, 255
  %half = sdiv i32 %masked, 2
  ret i32 %half
}

define i32 @shared(i32 %x, i32 %y, i32 %z, ptr %out) {
  %a = mul i32 %x, %y
  %b = mul i32 %x, %z
  store volatile i32 %a, ptr %out
  store volatile i32 %b, ptr %out
  %sum = add i32 %a, %b
  ret i32 %sum
}

define ptr @provenance(ptr %p, ptr %q) {
  %same = icmp eq ptr %p, %q
  %either = select i1 %same, ptr %p, ptr %q
  %address = ptrtoint ptr %either to i64
  %back = inttoptr i64 %address to ptr
  ret ptr %back
}

define <2 x i32> @one_condition(i1 %c) {
  %r = select i1 %c, <2 x i32> <i32 1, i32 1>, <2 x i32> zeroinitializer
  ret <2 x i32> %r
}

define float @signed_zero(float %x) {
  %same = fmul float %x, 1.0
  %other = fadd float %same, 0.0
  ret float %other
}

define i1 @one_bit() {
  %truncated = fptosi double -1.5 to i1
  ret i1 %truncated
}

define i32 @minimum(i32 %x, i32 %y) {
  %less = icmp slt i32 %x, %y
  %min = select i1 %less, i32 %x, i32 %y
  ret i32 %min
}

; passes: instcombine
;| define i32 @commuted(i32 %x, i32 %y) {
;|   %scaled = shl nsw i32 %x, 3
;|   ret i32 %scaled
;| }
;|
;| define <2 x i8> @lanes(<2 x i8> %x) {
;|   %b = add <2 x i8> %x, <i8 -56, i8 -56>
;|   ret <2 x i8> %b
;| }
;|
;| define i1 @range(i8 %byte) {
;|   %1 = add i8 %byte, -48
;|   %both = icmp ult i8 %1, 10
;|   ret i1 %both
;| }
;|
;| define i32 @known_bits(i32 %x) {
;|   %half = lshr i32 %x, 25
;|   ret i32 %half
;| }
;|
;| define i32 @shared(i32 %x, i32 %y, i32 %z, ptr %out) {
;|   %a = mul i32 %x, %y
;|   %b = mul i32 %x, %z
;|   store volatile i32 %a, ptr %out
;|   store volatile i32 %b, ptr %out
;|   %sum = add i32 %a, %b
;|   ret i32 %sum
;| }
;|
;| define ptr @provenance(ptr %p, ptr %q) {
;|   %same = icmp eq ptr %p, %q
;|   %either = select i1 %same, ptr %p, ptr %q
;|   %address = ptrtoint ptr %either to i64
;|   %back = inttoptr i64 %address to ptr
;|   ret ptr %back
;| }
;|
;| define <2 x i32> @one_condition(i1 %c) {
;|   %r = select i1 %c, <2 x i32> <i32 1, i32 1>, <2 x i32> zeroinitializer
;|   ret <2 x i32> %r
;| }
;|
;| define float @signed_zero(float %x) {
;|   %other = fadd float %x, 0.000000e+00
;|   ret float %other
;| }
;|
;| define i1 @one_bit() {
;|   ret i1 true
;| }
;|
;| define i32 @minimum(i32 %x, i32 %y) {
;|   %min = call i32 @llvm.smin.i32(i32 %x, i32 %y)
;|   ret i32 %min
;| }
;|
;| declare i32 @llvm.smin.i32(i32, i32)
