define internal i32 @clamp(i32 %x) {
entry:
  %slot = alloca i32
  tail call void @effect()
  %negative = icmp slt i32 %x, 0
  br i1 %negative, label %zero, label %same
zero:
  ret i32 0
same:
  ret i32 %x
}

define i32 @in_a_loop(i1 %c) mustprogress {
entry:
  br label %head
head:
  %i = phi i32 [ 1, %entry ], [ %next, %head ]
  %next = call i32 @clamp(i32 %i)
  br i1 %c, label %head, label %done
done:
  ret i32 %next
}

define internal void @scoped(ptr %a, ptr %b) alwaysinline {
  %value = load i32, ptr %a, !alias.scope !0
  store i32 %value, ptr %b, !noalias !0
  ret void
}

; Each copy has its own scope. Only `alwaysinline` applies here.
define void @not_optimized(ptr %a, ptr %b) noinline optnone {
  call void @scoped(ptr %a, ptr %b)
  call void @scoped(ptr %b, ptr %a)
  %kept = call i32 @twice(i32 1)
  ret void
}

define i32 @twice(i32 %x) {
  %result = add i32 %x, %x
  ret i32 %result
}

define void @throws() {
  call void @effect()
  ret void
}

define i32 @invokes() personality ptr @personality {
entry:
  %result = invoke i32 @twice(i32 2) to label %next unwind label %pad
next:
  invoke void @throws() to label %done unwind label %pad
done:
  ret i32 %result
pad:
  %from = phi i32 [ 0, %entry ], [ 1, %next ]
  %exception = landingpad i32 cleanup
  ret i32 %from
}

define void @all_stay() {
  call void @forbidden()
  call void @throws() noinline
  call void @recursive()
  call void @replaceable()
  call void @dynamic(i32 1)
  call void @other_target()
  call fastcc void @throws()
  ret void
}

define void @forbidden() noinline {
  ret void
}

define void @recursive() {
  call void @recursive()
  ret void
}

define weak void @replaceable() {
  ret void
}

define void @dynamic(i32 %n) {
  %slots = alloca i32, i32 %n
  ret void
}

define void @other_target() "target-features"="+avx" {
  ret void
}

declare void @effect()
declare i32 @personality(...)

!0 = !{!1}
!1 = distinct !{!1, !2}
!2 = distinct !{!2}

; passes: inline,inline
;| define i32 @in_a_loop(i1 %c) {
;| entry:
;|   %slot = alloca i32
;|   br label %head
;|
;| head:                                             ; preds = %0, %entry
;|   %i = phi i32 [ 1, %entry ], [ %next, %0 ]
;|   call void @effect()
;|   %negative = icmp slt i32 %i, 0
;|   br i1 %negative, label %zero, label %same
;|
;| zero:                                             ; preds = %head
;|   br label %0
;|
;| same:                                             ; preds = %head
;|   br label %0
;|
;| 0:                                                ; preds = %same, %zero
;|   %next = phi i32 [ 0, %zero ], [ %i, %same ]
;|   br i1 %c, label %head, label %done
;|
;| done:                                             ; preds = %0
;|   ret i32 %next
;| }
;|
;| ; Function Attrs: noinline optnone
;| define void @not_optimized(ptr %a, ptr %b) #0 {
;|   %value = load i32, ptr %a, !alias.scope !0
;|   store i32 %value, ptr %b, !noalias !0
;|   %value1 = load i32, ptr %b, !alias.scope !3
;|   store i32 %value1, ptr %a, !noalias !3
;|   %kept = call i32 @twice(i32 1)
;|   ret void
;| }
;|
;| define i32 @twice(i32 %x) {
;|   %result = add i32 %x, %x
;|   ret i32 %result
;| }
;|
;| define void @throws() {
;|   call void @effect()
;|   ret void
;| }
;|
;| define i32 @invokes() personality ptr @personality {
;| entry:
;|   %result = add i32 2, 2
;|   br label %next
;|
;| next:                                             ; preds = %entry
;|   invoke void @effect()
;|           to label %0 unwind label %pad
;|
;| 0:                                                ; preds = %next
;|   br label %done
;|
;| done:                                             ; preds = %0
;|   ret i32 %result
;|
;| pad:                                              ; preds = %next
;|   %from = phi i32 [ 1, %next ]
;|   %exception = landingpad i32
;|           cleanup
;|   ret i32 %from
;| }
;|
;| define void @all_stay() {
;|   call void @forbidden()
;|   call void @throws() #1
;|   call void @recursive()
;|   call void @replaceable()
;|   call void @dynamic(i32 1)
;|   call void @other_target()
;|   call fastcc void @throws()
;|   ret void
;| }
;|
;| ; Function Attrs: noinline
;| define void @forbidden() #1 {
;|   ret void
;| }
;|
;| define void @recursive() {
;|   call void @recursive()
;|   ret void
;| }
;|
;| define weak void @replaceable() {
;|   ret void
;| }
;|
;| define void @dynamic(i32 %n) {
;|   %slots = alloca i32, i32 %n
;|   ret void
;| }
;|
;| define void @other_target() #2 {
;|   ret void
;| }
;|
;| declare void @effect()
;|
;| declare i32 @personality(...)
;|
;| attributes #0 = { noinline optnone }
;| attributes #1 = { noinline }
;| attributes #2 = { "target-features"="+avx" }
;|
;| !0 = !{!1}
;| !1 = distinct !{!1, !2}
;| !2 = distinct !{!2}
;| !3 = !{!4}
;| !4 = distinct !{!4, !2}
