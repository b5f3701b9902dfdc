; A check of the bound that the loop has already made goes. Without the guard, the first iteration may fail it.
define void @guarded(i64 %n, ptr %p) {
entry:
  %empty = icmp eq i64 %n, 0
  br i1 %empty, label %done, label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %fits = icmp ult i64 %i, %n
  store volatile i1 %fits, ptr %p
  %next = add i64 %i, 1
  %last = icmp eq i64 %next, %n
  br i1 %last, label %done, label %loop
done:
  ret void
}

define void @stays(i64 %n, ptr %p) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %fits = icmp ult i64 %i, %n
  store volatile i1 %fits, ptr %p
  %next = add i64 %i, 1
  %last = icmp eq i64 %next, %n
  br i1 %last, label %done, label %loop
done:
  ret void
}

; passes: indvars,simplifycfg
;| define void @guarded(i64 %n, ptr %p) {
;| entry:
;|   %empty = icmp eq i64 %n, 0
;|   br i1 %empty, label %done, label %loop
;|
;| loop:                                             ; preds = %loop, %entry
;|   %i = phi i64 [ %next, %loop ], [ 0, %entry ]
;|   store volatile i1 true, ptr %p
;|   %next = add i64 %i, 1
;|   %last = icmp eq i64 %next, %n
;|   br i1 %last, label %done, label %loop
;|
;| done:                                             ; preds = %loop, %entry
;|   ret void
;| }
;|
;| define void @stays(i64 %n, ptr %p) {
;| entry:
;|   br label %loop
;|
;| loop:                                             ; preds = %loop, %entry
;|   %i = phi i64 [ 0, %entry ], [ %next, %loop ]
;|   %fits = icmp ult i64 %i, %n
;|   store volatile i1 %fits, ptr %p
;|   %next = add i64 %i, 1
;|   %last = icmp eq i64 %next, %n
;|   br i1 %last, label %done, label %loop
;|
;| done:                                             ; preds = %loop
;|   ret void
;| }
