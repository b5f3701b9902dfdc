; Loads that stay: after an acquire, at an index that may wrap, after a call that may not return, and in another round.
declare void @may_exit() memory(none)

define i32 @acquire(ptr %p, ptr noalias %flag) {
  store i32 1, ptr %p
  %seen = load atomic i32, ptr %flag acquire, align 4
  %value = load i32, ptr %p
  ret i32 %value
}

define i8 @wraps(ptr %a, i8 %i) {
  %here = getelementptr i8, ptr %a, i8 %i
  %after = getelementptr i8, ptr %here, i8 1
  store i8 1, ptr %after
  %next = add i8 %i, 1
  %there = getelementptr i8, ptr %a, i8 %next
  %value = load i8, ptr %there
  ret i8 %value
}

define i32 @not_certain(ptr %p, i1 %c) {
entry:
  br i1 %c, label %then, label %join
then:
  store i32 1, ptr %p
  br label %join
join:
  call void @may_exit()
  %value = load i32, ptr %p
  ret i32 %value
}

define void @another_round(ptr %a) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %here = getelementptr i32, ptr %a, i32 %i
  %next = load i32, ptr %here
  store i32 7, ptr %here
  br label %loop
}

; passes: gvn
;| ; Function Attrs: memory(none)
;| declare void @may_exit() #0
;|
;| define i32 @acquire(ptr %p, ptr noalias %flag) {
;|   store i32 1, ptr %p
;|   %seen = load atomic i32, ptr %flag acquire, align 4
;|   %value = load i32, ptr %p
;|   ret i32 %value
;| }
;|
;| define i8 @wraps(ptr %a, i8 %i) {
;|   %here = getelementptr i8, ptr %a, i8 %i
;|   %after = getelementptr i8, ptr %here, i8 1
;|   store i8 1, ptr %after
;|   %next = add i8 %i, 1
;|   %there = getelementptr i8, ptr %a, i8 %next
;|   %value = load i8, ptr %there
;|   ret i8 %value
;| }
;|
;| define i32 @not_certain(ptr %p, i1 %c) {
;| entry:
;|   br i1 %c, label %then, label %join
;|
;| then:                                             ; preds = %entry
;|   store i32 1, ptr %p
;|   br label %join
;|
;| join:                                             ; preds = %then, %entry
;|   call void @may_exit()
;|   %value = load i32, ptr %p
;|   ret i32 %value
;| }
;|
;| define void @another_round(ptr %a) {
;| entry:
;|   br label %loop
;|
;| loop:                                             ; preds = %loop, %entry
;|   %i = phi i32 [ 0, %entry ], [ %next, %loop ]
;|   %here = getelementptr i32, ptr %a, i32 %i
;|   %next = load i32, ptr %here
;|   store i32 7, ptr %here
;|   br label %loop
;| }
;|
;| attributes #0 = { memory(none) }
