; Equal operations become one, with only the flags of both. Convergent calls merge only within a block.
declare i32 @pure(i32) memory(none)
declare i32 @reads() memory(read)
declare i32 @vote(i32) convergent memory(none)
declare void @use(...)

define void @f(i32 %x, i32 %y, ptr %p) {
entry:
  %sum = add nsw i32 %x, %y
  %less = icmp slt i32 %x, %y
  %pure = call i32 @pure(i32 %x)
  %vote = call i32 @vote(i32 %x)
  %reads = call i32 @reads()
  br i1 %less, label %then, label %end
then:
  %sum2 = add i32 %y, %x
  %greater = icmp sgt i32 %y, %x
  %pure2 = call i32 @pure(i32 %x)
  %vote2 = call i32 @vote(i32 %x)
  %reads2 = call i32 @reads()
  store i32 %x, ptr %p
  %reads3 = call i32 @reads()
  %product = mul i32 %x, %y
  call void (...) @use(i32 %sum2, i1 %greater, i32 %pure2, i32 %vote2, i32 %reads2, i32 %reads3, i32 %product)
  br label %end
end:
  %product2 = mul i32 %x, %y
  call void (...) @use(i1 %less, i32 %product2)
  ret void
}

; passes: gvn
;| ; Function Attrs: memory(none)
;| declare i32 @pure(i32) #0
;|
;| ; Function Attrs: memory(read)
;| declare i32 @reads() #1
;|
;| ; Function Attrs: convergent memory(none)
;| declare i32 @vote(i32) #2
;|
;| declare void @use(...)
;|
;| define void @f(i32 %x, i32 %y, ptr %p) {
;| entry:
;|   %sum = add i32 %x, %y
;|   %less = icmp slt i32 %x, %y
;|   %pure = call i32 @pure(i32 %x)
;|   %vote = call i32 @vote(i32 %x)
;|   %reads = call i32 @reads()
;|   br i1 %less, label %then, label %end
;|
;| then:                                             ; preds = %entry
;|   %vote2 = call i32 @vote(i32 %x)
;|   store i32 %x, ptr %p
;|   %reads3 = call i32 @reads()
;|   %product = mul i32 %x, %y
;|   call void (...) @use(i32 %sum, i1 true, i32 %pure, i32 %vote2, i32 %reads, i32 %reads3, i32 %product)
;|   br label %end
;|
;| end:                                              ; preds = %then, %entry
;|   %product2 = mul i32 %x, %y
;|   call void (...) @use(i1 %less, i32 %product2)
;|   ret void
;| }
;|
;| attributes #0 = { memory(none) }
;| attributes #1 = { memory(read) }
;| attributes #2 = { convergent memory(none) }
