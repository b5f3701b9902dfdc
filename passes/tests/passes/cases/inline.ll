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
