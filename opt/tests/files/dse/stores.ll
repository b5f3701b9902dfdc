; A write goes if every path overwrites it or ends its object, and stays if a read, an exception or a later round may see it.
declare void @keep(ptr)
declare void @may_throw() memory(none)
declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)

define void @dead(ptr %p, i1 %c, i64 %i) {
entry:
  %slot = alloca i32
  %unread = alloca [4 x i32]
  %element = getelementptr i32, ptr %unread, i64 %i
  store i32 0, ptr %element
  call void @keep(ptr %slot)
  store i32 1, ptr %slot
  store i32 2, ptr %p
  br i1 %c, label %left, label %right
left:
  store i64 3, ptr %p
  ret void
right:
  call void @llvm.memset.p0.i64(ptr %p, i8 4, i64 16, i1 false)
  ret void
}

define i32 @live(ptr %p, ptr %q) {
  store i32 1, ptr %p
  call void @may_throw()
  store i32 2, ptr %p
  %seen = load i32, ptr %q
  store volatile i32 3, ptr %p
  store i32 4, ptr %p
  store i16 5, ptr %p
  ret i32 %seen
}

define void @another_round(ptr %a, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %body ]
  %here = getelementptr i32, ptr %a, i64 %i
  store i32 0, ptr %here
  %more = icmp ult i64 %i, %n
  br i1 %more, label %body, label %end
body:
  store i32 1, ptr %here
  %next = add i64 %i, 1
  br label %loop
end:
  ret void
}

; passes: dse
;| declare void @keep(ptr)
;|
;| ; Function Attrs: memory(none)
;| declare void @may_throw() #0
;|
;| declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)
;|
;| define void @dead(ptr %p, i1 %c, i64 %i) {
;| entry:
;|   %slot = alloca i32
;|   %unread = alloca [4 x i32]
;|   %element = getelementptr i32, ptr %unread, i64 %i
;|   call void @keep(ptr %slot)
;|   br i1 %c, label %left, label %right
;|
;| left:                                             ; preds = %entry
;|   store i64 3, ptr %p
;|   ret void
;|
;| right:                                            ; preds = %entry
;|   call void @llvm.memset.p0.i64(ptr %p, i8 4, i64 16, i1 false)
;|   ret void
;| }
;|
;| define i32 @live(ptr %p, ptr %q) {
;|   store i32 1, ptr %p
;|   call void @may_throw()
;|   store i32 2, ptr %p
;|   %seen = load i32, ptr %q
;|   store volatile i32 3, ptr %p
;|   store i32 4, ptr %p
;|   store i16 5, ptr %p
;|   ret i32 %seen
;| }
;|
;| define void @another_round(ptr %a, i64 %n) {
;| entry:
;|   br label %loop
;|
;| loop:                                             ; preds = %body, %entry
;|   %i = phi i64 [ 0, %entry ], [ %next, %body ]
;|   %here = getelementptr i32, ptr %a, i64 %i
;|   store i32 0, ptr %here
;|   %more = icmp ult i64 %i, %n
;|   br i1 %more, label %body, label %end
;|
;| body:                                             ; preds = %loop
;|   store i32 1, ptr %here
;|   %next = add i64 %i, 1
;|   br label %loop
;|
;| end:                                              ; preds = %loop
;|   ret void
;| }
;|
;| attributes #0 = { memory(none) }
