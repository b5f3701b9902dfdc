; Accesses of other types and widths, on a big-endian target. No integer of an odd width is made.
target datalayout = "E-i64:64"

define i32 @byte_in_word(i32 %word, i8 %byte) {
  %s = alloca i32
  store i32 %word, ptr %s
  store i8 %byte, ptr %s
  %new = load i32, ptr %s
  ret i32 %new
}

define i8 @flag(i1 %flag) {
  %s = alloca i8
  store i1 %flag, ptr %s
  %byte = load i8, ptr %s
  ret i8 %byte
}

define <2 x float> @lanes(<4 x float> %v, i32 %bits) {
  %s = alloca <4 x float>
  store <4 x float> %v, ptr %s
  %third = getelementptr float, ptr %s, i64 2
  store i32 %bits, ptr %third
  %half = load <2 x float>, ptr %third
  ret <2 x float> %half
}

define i32 @least(i32 %x, i32 %y) {
  %a = alloca i32
  %b = alloca i32
  store i32 %x, ptr %a
  store i32 %y, ptr %b
  %less = icmp slt i32 %x, %y
  %which = select i1 %less, ptr %a, ptr %b
  %least = load i32, ptr %which
  ret i32 %least
}

; passes: sroa
;| target datalayout = "E-i64:64"
;|
;| define i32 @byte_in_word(i32 %word, i8 %byte) {
;|   %1 = lshr i32 %word, 24
;|   %2 = trunc i32 %1 to i8
;|   %3 = lshr i32 %word, 16
;|   %4 = trunc i32 %3 to i8
;|   %5 = trunc i32 %word to i16
;|   %6 = zext i8 %byte to i32
;|   %7 = shl i32 %6, 24
;|   %8 = zext i8 %4 to i32
;|   %9 = shl i32 %8, 16
;|   %10 = or i32 %9, %7
;|   %11 = zext i16 %5 to i32
;|   %12 = or i32 %11, %10
;|   ret i32 %12
;| }
;|
;| define i8 @flag(i1 %flag) {
;|   %1 = zext i1 %flag to i8
;|   ret i8 %1
;| }
;|
;| define <2 x float> @lanes(<4 x float> %v, i32 %bits) {
;|   %1 = bitcast i32 %bits to float
;|   %2 = insertelement <4 x float> %v, float %1, i32 2
;|   %3 = shufflevector <4 x float> %2, <4 x float> undef, <2 x i32> <i32 2, i32 3>
;|   ret <2 x float> %3
;| }
;|
;| define i32 @least(i32 %x, i32 %y) {
;|   %less = icmp slt i32 %x, %y
;|   %least = select i1 %less, i32 %x, i32 %y
;|   ret i32 %least
;| }
