; What is known to be apart: neighbours in an array, other types, and a restricted parameter from a plain call.
declare void @unknown()
declare void @barrier() convergent

define i32 @neighbours(ptr %a, i32 %i) {
  %here = getelementptr i32, ptr %a, i32 %i
  %next = add nsw i32 %i, 1
  %there = getelementptr i32, ptr %a, i32 %next
  store i32 1, ptr %here
  store i32 2, ptr %there
  %one = load i32, ptr %here
  ret i32 %one
}

define i32 @types(ptr %p, ptr %q) {
  store i32 1, ptr %p, !tbaa !4
  store float 2.0, ptr %q, !tbaa !5
  %one = load i32, ptr %p, !tbaa !4
  store i8 3, ptr %q, !tbaa !6
  %unknown = load i32, ptr %p, !tbaa !4
  %sum = add i32 %one, %unknown
  ret i32 %sum
}

define i32 @restricted(ptr noalias %p) {
  store i32 1, ptr %p
  call void @unknown()
  %one = load i32, ptr %p
  call void @barrier()
  %unknown = load i32, ptr %p
  %sum = add i32 %one, %unknown
  ret i32 %sum
}

!0 = !{!"root"}
!1 = !{!"char", !0, i64 0}
!2 = !{!"int", !1, i64 0}
!3 = !{!"float", !1, i64 0}
!4 = !{!2, !2, i64 0}
!5 = !{!3, !3, i64 0}
!6 = !{!1, !1, i64 0}

; passes: gvn
;| declare void @unknown()
;|
;| ; Function Attrs: convergent
;| declare void @barrier() #0
;|
;| define i32 @neighbours(ptr %a, i32 %i) {
;|   %here = getelementptr i32, ptr %a, i32 %i
;|   %next = add nsw i32 %i, 1
;|   %there = getelementptr i32, ptr %a, i32 %next
;|   store i32 1, ptr %here
;|   store i32 2, ptr %there
;|   ret i32 1
;| }
;|
;| define i32 @types(ptr %p, ptr %q) {
;|   store i32 1, ptr %p, !tbaa !0
;|   store float 2.000000e+00, ptr %q, !tbaa !4
;|   store i8 3, ptr %q, !tbaa !6
;|   %unknown = load i32, ptr %p, !tbaa !0
;|   %sum = add i32 1, %unknown
;|   ret i32 %sum
;| }
;|
;| define i32 @restricted(ptr noalias %p) {
;|   store i32 1, ptr %p
;|   call void @unknown()
;|   call void @barrier()
;|   %unknown = load i32, ptr %p
;|   %sum = add i32 1, %unknown
;|   ret i32 %sum
;| }
;|
;| attributes #0 = { convergent }
;|
;| !0 = !{!1, !1, i64 0}
;| !1 = !{!"int", !2, i64 0}
;| !2 = !{!"char", !3, i64 0}
;| !3 = !{!"root"}
;| !4 = !{!5, !5, i64 0}
;| !5 = !{!"float", !2, i64 0}
;| !6 = !{!2, !2, i64 0}
