; A value that only an edge never taken would change is constant; a counter is not.
define i32 @f(i32 %n) {
entry:
  br label %loop
loop:
  %flag = phi i32 [ 1, %entry ], [ %merged, %latch ]
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %differs = icmp ne i32 %flag, 1
  br i1 %differs, label %change, label %latch
change:
  br label %latch
latch:
  %merged = phi i32 [ 2, %change ], [ %flag, %loop ]
  %next = add i32 %i, %merged
  %again = icmp ult i32 %next, %n
  br i1 %again, label %loop, label %end
end:
  ret i32 %next
}

; passes: sccp
;| define i32 @f(i32 %n) {
;| entry:
;|   br label %loop
;|
;| loop:                                             ; preds = %latch, %entry
;|   %i = phi i32 [ 0, %entry ], [ %next, %latch ]
;|   br label %latch
;|
;| latch:                                            ; preds = %loop
;|   %next = add i32 %i, 1
;|   %again = icmp ult i32 %next, %n
;|   br i1 %again, label %loop, label %end
;|
;| end:                                              ; preds = %latch
;|   ret i32 %next
;| }
