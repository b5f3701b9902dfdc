; Hints stay until the last run, which also moves values to the branch that uses them.
define i64 @hints(i64 %x, ptr %p, i1 %c) {
entry:
  %small = icmp ult i64 %x, 10
  call void @llvm.assume(i1 %small)
  %size = call i64 @llvm.objectsize.i64.p0(ptr %p, i1 false, i1 true, i1 false)
  %constant = call i1 @llvm.is.constant.i64(i64 %x)
  %result = select i1 %constant, i64 0, i64 %size
  %square = mul i64 %x, %x
  %not = xor i1 %c, true
  %likely = call i1 @llvm.expect.i1(i1 %not, i1 true)
  br i1 %likely, label %first, label %second, !prof !0
first:
  ret i64 %result
second:
  ret i64 %square
}

declare void @llvm.assume(i1)
declare i64 @llvm.objectsize.i64.p0(ptr, i1, i1, i1)
declare i1 @llvm.is.constant.i64(i64)
declare i1 @llvm.expect.i1(i1, i1)

!0 = !{!"branch_weights", i32 9, i32 1}

; passes: instcombine
;| define i64 @hints(i64 %x, ptr %p, i1 %c) {
;| entry:
;|   %small = icmp ult i64 %x, 10
;|   call void @llvm.assume(i1 %small)
;|   %size = call i64 @llvm.objectsize.i64.p0(ptr %p, i1 false, i1 true, i1 false)
;|   %constant = call i1 @llvm.is.constant.i64(i64 %x)
;|   %result = select i1 %constant, i64 0, i64 %size
;|   %square = mul i64 %x, %x
;|   br i1 %c, label %second, label %first, !prof !0
;|
;| first:                                            ; preds = %entry
;|   ret i64 %result
;|
;| second:                                           ; preds = %entry
;|   ret i64 %square
;| }
;|
;| declare void @llvm.assume(i1)
;|
;| declare i64 @llvm.objectsize.i64.p0(ptr, i1, i1, i1)
;|
;| declare i1 @llvm.is.constant.i64(i64)
;|
;| declare i1 @llvm.expect.i1(i1, i1)
;|
;| !0 = !{!"branch_weights", i32 1, i32 9}

; passes: instcombine<last>
;| define i64 @hints(i64 %x, ptr %p, i1 %c) {
;| entry:
;|   br i1 %c, label %second, label %first, !prof !0
;|
;| first:                                            ; preds = %entry
;|   ret i64 -1
;|
;| second:                                           ; preds = %entry
;|   %square = mul i64 %x, %x
;|   ret i64 %square
;| }
;|
;| declare void @llvm.assume(i1)
;|
;| declare i64 @llvm.objectsize.i64.p0(ptr, i1, i1, i1)
;|
;| declare i1 @llvm.is.constant.i64(i64)
;|
;| declare i1 @llvm.expect.i1(i1, i1)
;|
;| !0 = !{!"branch_weights", i32 1, i32 9}
