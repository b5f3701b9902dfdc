; A sum stays in a register. Its stores leave the loop only if each run has one, and no exception can show the old value.
@sum = global i32 0
declare void @may_throw() memory(none)

define void @sunk(i32 %n) {
entry:
  br label %loop
loop:
  %old = load i32, ptr @sum
  %new = add i32 %old, 3
  store i32 %new, ptr @sum
  %more = icmp ult i32 %new, %n
  br i1 %more, label %loop, label %end
end:
  ret void
}

define void @guarded(i32 %n) {
entry:
  br label %loop
loop:
  %old = load i32, ptr @sum
  %more = icmp ult i32 %old, %n
  br i1 %more, label %body, label %end
body:
  %new = add i32 %old, 3
  store i32 %new, ptr @sum
  br label %loop
end:
  ret void
}

define void @unwinds(i32 %n) {
entry:
  br label %loop
loop:
  %old = load i32, ptr @sum
  %new = add i32 %old, 3
  store i32 %new, ptr @sum
  call void @may_throw()
  %more = icmp ult i32 %new, %n
  br i1 %more, label %loop, label %end
end:
  ret void
}

; passes: licm
;| @sum = global i32 0
;|
;| ; Function Attrs: memory(none)
;| declare void @may_throw() #0
;|
;| define void @sunk(i32 %n) {
;| entry:
;|   %0 = load i32, ptr @sum, align 4
;|   br label %loop
;|
;| loop:                                             ; preds = %loop, %entry
;|   %1 = phi i32 [ %0, %entry ], [ %new, %loop ]
;|   %new = add i32 %1, 3
;|   %more = icmp ult i32 %new, %n
;|   br i1 %more, label %loop, label %end
;|
;| end:                                              ; preds = %loop
;|   store i32 %new, ptr @sum, align 4
;|   ret void
;| }
;|
;| define void @guarded(i32 %n) {
;| entry:
;|   %0 = load i32, ptr @sum, align 4
;|   br label %loop
;|
;| loop:                                             ; preds = %body, %entry
;|   %1 = phi i32 [ %0, %entry ], [ %new, %body ]
;|   %more = icmp ult i32 %1, %n
;|   br i1 %more, label %body, label %end
;|
;| body:                                             ; preds = %loop
;|   %new = add i32 %1, 3
;|   store i32 %new, ptr @sum
;|   br label %loop
;|
;| end:                                              ; preds = %loop
;|   ret void
;| }
;|
;| define void @unwinds(i32 %n) {
;| entry:
;|   %0 = load i32, ptr @sum, align 4
;|   br label %loop
;|
;| loop:                                             ; preds = %loop, %entry
;|   %1 = phi i32 [ %0, %entry ], [ %new, %loop ]
;|   %new = add i32 %1, 3
;|   store i32 %new, ptr @sum
;|   call void @may_throw()
;|   %more = icmp ult i32 %new, %n
;|   br i1 %more, label %loop, label %end
;|
;| end:                                              ; preds = %loop
;|   ret void
;| }
;|
;| attributes #0 = { memory(none) }
