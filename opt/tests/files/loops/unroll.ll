; Short loops over numbers and over addresses are unrolled. One that wraps past its bound, or says not to, stays.
define i32 @sum(ptr %p) {
entry:
  %end = getelementptr inbounds i32, ptr %p, i64 2
  br label %loop
loop:
  %at = phi ptr [ %p, %entry ], [ %next, %loop ]
  %sum = phi i32 [ 7, %entry ], [ %more, %loop ]
  %v = load i32, ptr %at
  %more = add i32 %sum, %v
  %next = getelementptr inbounds i32, ptr %at, i64 1
  %last = icmp eq ptr %next, %end
  br i1 %last, label %done, label %loop
done:
  ret i32 %more
}

define void @stays(ptr %p) {
entry:
  br label %wraps
wraps:
  %i = phi i8 [ 0, %entry ], [ %i.next, %wraps ]
  store volatile i8 %i, ptr %p
  %i.next = add i8 %i, 100
  %i.more = icmp slt i8 %i.next, 120
  br i1 %i.more, label %wraps, label %between
between:
  br label %asked
asked:
  %j = phi i8 [ 0, %between ], [ %j.next, %asked ]
  store volatile i8 %j, ptr %p
  %j.next = add i8 %j, 1
  %j.more = icmp slt i8 %j.next, 2
  br i1 %j.more, label %asked, label %done, !llvm.loop !0
done:
  ret void
}

!0 = distinct !{!0, !1}
!1 = !{!"llvm.loop.unroll.disable"}

; passes: loop-unroll
;| define i32 @sum(ptr %p) {
;| entry:
;|   %0 = load i32, ptr %p
;|   %1 = add i32 7, %0
;|   %2 = getelementptr inbounds i32, ptr %p, i64 1
;|   %v = load i32, ptr %2
;|   %more = add i32 %1, %v
;|   ret i32 %more
;| }
;|
;| define void @stays(ptr %p) {
;| entry:
;|   br label %wraps
;|
;| wraps:                                            ; preds = %wraps, %entry
;|   %i = phi i8 [ 0, %entry ], [ %i.next, %wraps ]
;|   store volatile i8 %i, ptr %p
;|   %i.next = add i8 %i, 100
;|   %i.more = icmp slt i8 %i.next, 120
;|   br i1 %i.more, label %wraps, label %between
;|
;| between:                                          ; preds = %wraps
;|   br label %asked
;|
;| asked:                                            ; preds = %asked, %between
;|   %j = phi i8 [ 0, %between ], [ %j.next, %asked ]
;|   store volatile i8 %j, ptr %p
;|   %j.next = add i8 %j, 1
;|   %j.more = icmp slt i8 %j.next, 2
;|   br i1 %j.more, label %asked, label %done, !llvm.loop !0
;|
;| done:                                             ; preds = %asked
;|   ret void
;| }
;|
;| !0 = distinct !{!0, !1}
;| !1 = !{!"llvm.loop.unroll.disable"}
