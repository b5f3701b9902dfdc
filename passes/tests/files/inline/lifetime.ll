; The second time round, an alloca that is only ended would be dead.
declare void @llvm.lifetime.end.p0(ptr)
declare void @use(ptr)
define internal void @once() {
  %slot = alloca i32
  call void @use(ptr %slot)
  call void @llvm.lifetime.end.p0(ptr %slot)
  ret void
}
define void @f() {
entry:
  br label %loop
loop:
  call void @once()
  br label %loop
}

; passes: inline
;| declare void @llvm.lifetime.end.p0(ptr)
;|
;| declare void @use(ptr)
;|
;| define void @f() {
;| entry:
;|   %slot = alloca i32
;|   br label %loop
;|
;| loop:                                             ; preds = %loop, %entry
;|   call void @use(ptr %slot)
;|   br label %loop
;| }
