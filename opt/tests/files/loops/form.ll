; A loop gets a preheader, one latch and an exit of its own.
define i32 @f(i1 %a, i1 %b, i1 %c) {
entry:
  br i1 %a, label %loop, label %done
loop:
  %i = phi i32 [ 0, %entry ], [ 1, %loop ], [ 2, %more ]
  br i1 %b, label %loop, label %more
more:
  br i1 %c, label %loop, label %done
done:
  %r = phi i32 [ 9, %entry ], [ %i, %more ]
  ret i32 %r
}

; passes: loop-simplify
;| define i32 @f(i1 %a, i1 %b, i1 %c) {
;| entry:
;|   br i1 %a, label %0, label %done
;|
;| 0:                                                ; preds = %entry
;|   br label %loop
;|
;| loop:                                             ; preds = %1, %0
;|   %i = phi i32 [ 0, %0 ], [ %2, %1 ]
;|   br i1 %b, label %1, label %more
;|
;| more:                                             ; preds = %loop
;|   br i1 %c, label %1, label %3
;|
;| 1:                                                ; preds = %more, %loop
;|   %2 = phi i32 [ 1, %loop ], [ 2, %more ]
;|   br label %loop
;|
;| 3:                                                ; preds = %more
;|   br label %done
;|
;| done:                                             ; preds = %3, %entry
;|   %r = phi i32 [ 9, %entry ], [ %i, %3 ]
;|   ret i32 %r
;| }
