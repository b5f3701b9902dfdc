; Copies of copies and of fills, slots that become their destination or a constant, and what must stay.
@table = constant [4 x i32] [i32 1, i32 2, i32 3, i32 4], align 4
declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)
declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)
declare void @make(ptr nocapture) nounwind
declare void @may_throw(ptr nocapture)

define void @chain(ptr noalias %a, ptr noalias %b, ptr noalias %c, ptr noalias %d) {
  call void @llvm.memcpy.p0.p0.i64(ptr %b, ptr %a, i64 32, i1 false)
  call void @llvm.memcpy.p0.p0.i64(ptr %c, ptr %b, i64 16, i1 false)
  call void @llvm.memset.p0.i64(ptr %a, i8 0, i64 32, i1 false)
  call void @llvm.memcpy.p0.p0.i64(ptr %d, ptr %b, i64 32, i1 false)
  call void @llvm.memcpy.p0.p0.i64(ptr %b, ptr %a, i64 32, i1 false)
  ret void
}

define void @in_place(ptr noalias sret([32 x i8]) align 1 %result) {
  %slot = alloca [32 x i8]
  call void @make(ptr %slot)
  call void @llvm.memcpy.p0.p0.i64(ptr %result, ptr %slot, i64 32, i1 false)
  ret void
}

define void @seen_on_unwinding(ptr noalias sret([32 x i8]) align 1 %result) {
  %slot = alloca [32 x i8]
  call void @may_throw(ptr %slot)
  call void @llvm.memcpy.p0.p0.i64(ptr %result, ptr %slot, i64 32, i1 false)
  ret void
}

define void @moved(i1 %c) {
entry:
  %old = alloca [32 x i8]
  %new = alloca [32 x i8]
  call void @make(ptr %old)
  br label %next
next:
  call void @llvm.memcpy.p0.p0.i64(ptr %new, ptr %old, i64 32, i1 false)
  call void @make(ptr %new)
  ret void
}

define void @both_used() {
  %old = alloca [32 x i8]
  %new = alloca [32 x i8]
  call void @make(ptr %old)
  call void @llvm.memcpy.p0.p0.i64(ptr %new, ptr %old, i64 32, i1 false)
  call void @make(ptr %new)
  call void @make(ptr %old)
  ret void
}

define i32 @constant(i64 %i) {
  %slot = alloca [4 x i32], align 4
  call void @llvm.memcpy.p0.p0.i64(ptr %slot, ptr align 4 @table, i64 16, i1 false)
  %element = getelementptr i32, ptr %slot, i64 %i
  %value = load i32, ptr %element
  ret i32 %value
}

; passes: memcpyopt
;| @table = constant [4 x i32] [i32 1, i32 2, i32 3, i32 4], align 4
;|
;| declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)
;|
;| declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)
;|
;| ; Function Attrs: nounwind
;| declare void @make(ptr nocapture) #0
;|
;| declare void @may_throw(ptr nocapture)
;|
;| define void @chain(ptr noalias %a, ptr noalias %b, ptr noalias %c, ptr noalias %d) {
;|   call void @llvm.memcpy.p0.p0.i64(ptr %b, ptr %a, i64 32, i1 false)
;|   call void @llvm.memcpy.p0.p0.i64(ptr align 1 %c, ptr align 1 %a, i64 16, i1 false)
;|   call void @llvm.memset.p0.i64(ptr %a, i8 0, i64 32, i1 false)
;|   call void @llvm.memcpy.p0.p0.i64(ptr %d, ptr %b, i64 32, i1 false)
;|   call void @llvm.memset.p0.i64(ptr align 1 %b, i8 0, i64 32, i1 false)
;|   ret void
;| }
;|
;| define void @in_place(ptr noalias sret([32 x i8]) align 1 %result) {
;|   call void @make(ptr %result)
;|   ret void
;| }
;|
;| define void @seen_on_unwinding(ptr noalias sret([32 x i8]) align 1 %result) {
;|   %slot = alloca [32 x i8]
;|   call void @may_throw(ptr %slot)
;|   call void @llvm.memcpy.p0.p0.i64(ptr %result, ptr %slot, i64 32, i1 false)
;|   ret void
;| }
;|
;| define void @moved(i1 %c) {
;| entry:
;|   %old = alloca [32 x i8], align 1
;|   call void @make(ptr %old)
;|   br label %next
;|
;| next:                                             ; preds = %entry
;|   call void @make(ptr %old)
;|   ret void
;| }
;|
;| define void @both_used() {
;|   %old = alloca [32 x i8]
;|   %new = alloca [32 x i8]
;|   call void @make(ptr %old)
;|   call void @llvm.memcpy.p0.p0.i64(ptr %new, ptr %old, i64 32, i1 false)
;|   call void @make(ptr %new)
;|   call void @make(ptr %old)
;|   ret void
;| }
;|
;| define i32 @constant(i64 %i) {
;|   %element = getelementptr i32, ptr @table, i64 %i
;|   %value = load i32, ptr %element
;|   ret i32 %value
;| }
;|
;| attributes #0 = { nounwind }
