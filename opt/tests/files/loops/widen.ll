; An index that must not wrap is counted in 64 bits. One that may wrap is not.
target datalayout = "e-i64:64-n8:16:32:64"

define void @widened(ptr %p, i32 %row, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %index = add nsw i32 %row, %i
  %wide = sext i32 %index to i64
  %at = getelementptr i8, ptr %p, i64 %wide
  store i8 0, ptr %at
  %next = add nsw i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

define void @stays(ptr %p, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %wide = sext i32 %i to i64
  %at = getelementptr i8, ptr %p, i64 %wide
  store i8 0, ptr %at
  %next = add i32 %i, 1
  %more = icmp ne i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

; passes: indvars
;| target datalayout = "e-i64:64-n8:16:32:64"
;|
;| define void @widened(ptr %p, i32 %row, i32 %n) {
;| entry:
;|   %0 = sext i32 %row to i64
;|   %1 = sext i32 %n to i64
;|   br label %loop
;|
;| loop:                                             ; preds = %loop, %entry
;|   %2 = phi i64 [ 0, %entry ], [ %3, %loop ]
;|   %wide = add nsw i64 %0, %2
;|   %at = getelementptr i8, ptr %p, i64 %wide
;|   store i8 0, ptr %at
;|   %3 = add nsw i64 %2, 1
;|   %more = icmp slt i64 %3, %1
;|   br i1 %more, label %loop, label %done
;|
;| done:                                             ; preds = %loop
;|   ret void
;| }
;|
;| define void @stays(ptr %p, i32 %n) {
;| entry:
;|   br label %loop
;|
;| loop:                                             ; preds = %loop, %entry
;|   %i = phi i32 [ 0, %entry ], [ %next, %loop ]
;|   %wide = sext i32 %i to i64
;|   %at = getelementptr i8, ptr %p, i64 %wide
;|   store i8 0, ptr %at
;|   %next = add i32 %i, 1
;|   %more = icmp ne i32 %next, %n
;|   br i1 %more, label %loop, label %done
;|
;| done:                                             ; preds = %loop
;|   ret void
;| }
