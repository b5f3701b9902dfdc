; What is harmless or certain leaves the loop. A guarded division or load, a written load and a convergent call stay.
declare i32 @vote(i32) convergent nounwind willreturn memory(none)

define void @f(i32 %x, i32 %y, ptr noalias %in, ptr noalias %maybe, ptr %out, ptr %other) {
entry:
  br label %loop
loop:
  %certain = load i32, ptr %in
  %quotient = udiv i32 %certain, %y
  %written = load i32, ptr %other
  %vote = call i32 @vote(i32 %x)
  %more = icmp ult i32 %written, %quotient
  br i1 %more, label %body, label %end
body:
  %product = mul nsw i32 %x, %y
  %guarded = udiv i32 %product, %x
  %unsafe = load i32, ptr %maybe
  %element = getelementptr i32, ptr %out, i32 %vote
  %sum = add i32 %guarded, %unsafe
  store i32 %sum, ptr %element
  br label %loop
end:
  ret void
}

; passes: licm
;| ; Function Attrs: convergent nounwind willreturn memory(none)
;| declare i32 @vote(i32) #0
;|
;| define void @f(i32 %x, i32 %y, ptr noalias %in, ptr noalias %maybe, ptr %out, ptr %other) {
;| entry:
;|   %certain = load i32, ptr %in
;|   %quotient = udiv i32 %certain, %y
;|   %product = mul nsw i32 %x, %y
;|   br label %loop
;|
;| loop:                                             ; preds = %body, %entry
;|   %written = load i32, ptr %other
;|   %vote = call i32 @vote(i32 %x)
;|   %more = icmp ult i32 %written, %quotient
;|   br i1 %more, label %body, label %end
;|
;| body:                                             ; preds = %loop
;|   %guarded = udiv i32 %product, %x
;|   %unsafe = load i32, ptr %maybe
;|   %element = getelementptr i32, ptr %out, i32 %vote
;|   %sum = add i32 %guarded, %unsafe
;|   store i32 %sum, ptr %element
;|   br label %loop
;|
;| end:                                              ; preds = %loop
;|   ret void
;| }
;|
;| attributes #0 = { convergent nounwind willreturn memory(none) }
