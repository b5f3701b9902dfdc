; Members and lanes are followed through insertions, shuffles and phis.
define i32 @through_phi(i1 %c, i32 %x) {
entry:
  br i1 %c, label %some, label %end
some:
  %pair = insertvalue { i1, i32 } { i1 true, i32 poison }, i32 %x, 1
  br label %end
end:
  %option = phi { i1, i32 } [ %pair, %some ], [ zeroinitializer, %entry ]
  %value = extractvalue { i1, i32 } %option, 1
  ret i32 %value
}

define { ptr, i32 } @copy({ ptr, i32 } %whole) {
  %a = extractvalue { ptr, i32 } %whole, 0
  %b = extractvalue { ptr, i32 } %whole, 1
  %half = insertvalue { ptr, i32 } poison, ptr %a, 0
  %copy = insertvalue { ptr, i32 } %half, i32 %b, 1
  ret { ptr, i32 } %copy
}

define i32 @never_overflows(i8 %byte) {
  %x = zext i8 %byte to i32
  %checked = call { i32, i1 } @llvm.uadd.with.overflow.i32(i32 %x, i32 %x)
  %sum = extractvalue { i32, i1 } %checked, 0
  %wraps = extractvalue { i32, i1 } %checked, 1
  %result = select i1 %wraps, i32 0, i32 %sum
  ret i32 %result
}

define float @lane(<4 x float> %v, float %x) {
  %with = insertelement <4 x float> %v, float %x, i32 0
  %reversed = shufflevector <4 x float> %with, <4 x float> poison, <4 x i32> <i32 3, i32 2, i32 1, i32 0>
  %a = extractelement <4 x float> %reversed, i32 3
  %b = extractelement <4 x float> %reversed, i32 1
  %sum = fadd float %a, %b
  ret float %sum
}

declare { i32, i1 } @llvm.uadd.with.overflow.i32(i32, i32)

; passes: instcombine
;| define i32 @through_phi(i1 %c, i32 %x) {
;| entry:
;|   br i1 %c, label %some, label %end
;|
;| some:                                             ; preds = %entry
;|   br label %end
;|
;| end:                                              ; preds = %some, %entry
;|   %value = phi i32 [ %x, %some ], [ 0, %entry ]
;|   ret i32 %value
;| }
;|
;| define { ptr, i32 } @copy({ ptr, i32 } %whole) {
;|   ret { ptr, i32 } %whole
;| }
;|
;| define i32 @never_overflows(i8 %byte) {
;|   %x = zext i8 %byte to i32
;|   %sum = shl nuw nsw i32 %x, 1
;|   ret i32 %sum
;| }
;|
;| define float @lane(<4 x float> %v, float %x) {
;|   %b = extractelement <4 x float> %v, i32 2
;|   %sum = fadd float %x, %b
;|   ret float %sum
;| }
;|
;| declare { i32, i1 } @llvm.uadd.with.overflow.i32(i32, i32)
