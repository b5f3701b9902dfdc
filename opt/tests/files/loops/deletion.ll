; A loop that only counts goes once its last value is computed. One that may not end goes only if it must progress.
define i32 @counts(i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %thrice = phi i32 [ 0, %entry ], [ %more, %loop ]
  %next = add i32 %i, 1
  %more = add i32 %thrice, 3
  %again = icmp ult i32 %i, %n
  br i1 %again, label %loop, label %done
done:
  ret i32 %thrice
}

define void @must_end(i1 %again) mustprogress {
entry:
  br label %loop
loop:
  br i1 %again, label %loop, label %done
done:
  ret void
}

define void @may_hang(i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add i32 %i, 2
  %again = icmp ne i32 %i, %n
  br i1 %again, label %loop, label %done
done:
  ret void
}

; passes: indvars,loop-deletion,simplifycfg
;| define i32 @counts(i32 %n) {
;| entry:
;|   %0 = icmp ult i32 0, %n
;|   %1 = select i1 %0, i32 %n, i32 0
;|   %2 = mul i32 %1, 3
;|   ret i32 %2
;| }
;|
;| ; Function Attrs: mustprogress
;| define void @must_end(i1 %again) #0 {
;| entry:
;|   ret void
;| }
;|
;| define void @may_hang(i32 %n) {
;| entry:
;|   br label %loop
;|
;| loop:                                             ; preds = %loop, %entry
;|   %i = phi i32 [ 0, %entry ], [ %next, %loop ]
;|   %next = add i32 %i, 2
;|   %again = icmp ne i32 %i, %n
;|   br i1 %again, label %loop, label %done
;|
;| done:                                             ; preds = %loop
;|   ret void
;| }
;|
;| attributes #0 = { mustprogress }
