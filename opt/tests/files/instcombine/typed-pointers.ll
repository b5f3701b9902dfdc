; A module for an old LLVM gets no intrinsic that it lacks, and its addresses keep their types.
define i32 @f(i32 %x, [4 x i32]* %p) {
  %bytes = bitcast [4 x i32]* %p to i8*
  %back = bitcast i8* %bytes to [4 x i32]*
  %at = getelementptr [4 x i32], [4 x i32]* %back, i64 0, i64 1
  %y = load i32, i32* %at
  %less = icmp slt i32 %x, %y
  %min = select i1 %less, i32 %x, i32 %y
  ret i32 %min
}

; passes: instcombine
;| define i32 @f(i32 %x, [4 x i32]* %p) {
;|   %at = getelementptr [4 x i32], [4 x i32]* %p, i64 0, i64 1
;|   %y = load i32, i32* %at
;|   %less = icmp slt i32 %x, %y
;|   %min = select i1 %less, i32 %x, i32 %y
;|   ret i32 %min
;| }
