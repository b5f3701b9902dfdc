; Checks that the branches before them settle go, and those that they do not stay.
define void @bounds(i64 %i, i64 %n, i64 %len) {
entry:
  %fits = icmp ule i64 %n, %len
  br i1 %fits, label %sliced, label %end
sliced:
  %inside = icmp ult i64 %i, %n
  br i1 %inside, label %body, label %end
body:
  %in_bounds = icmp ult i64 %i, %len
  call void @check(i1 %in_bounds)
  %checked = call { i64, i1 } @llvm.uadd.with.overflow.i64(i64 %i, i64 1)
  %wraps = extractvalue { i64, i1 } %checked, 1
  call void @check(i1 %wraps)
  %next = extractvalue { i64, i1 } %checked, 0
  %at_most = icmp ule i64 %next, %len
  call void @check(i1 %at_most)
  %open = icmp ult i64 %next, %len
  call void @check(i1 %open)
  %signed = icmp slt i64 %i, %len
  call void @check(i1 %signed)
  br label %end
end:
  %after = icmp ult i64 %i, %n
  call void @check(i1 %after)
  ret void
}

define void @rotated(i64 %n) {
entry:
  %none = icmp eq i64 %n, 0
  br i1 %none, label %end, label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %in_bounds = icmp ult i64 %i, %n
  call void @check(i1 %in_bounds)
  %next = add i64 %i, 1
  %again = icmp ult i64 %next, %n
  br i1 %again, label %loop, label %end
end:
  ret void
}

define void @unguarded(i64 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %in_bounds = icmp ult i64 %i, %n
  call void @check(i1 %in_bounds)
  %next = add i64 %i, 1
  %again = icmp ult i64 %next, %n
  br i1 %again, label %loop, label %end
end:
  ret void
}

define i32 @narrowed(i32 %x) {
entry:
  switch i32 %x, label %other [ i32 3, label %three ]
three:
  ret i32 %x
other:
  %positive = icmp sgt i32 %x, 0
  br i1 %positive, label %divide, label %end
divide:
  %rest = srem i32 %x, 10
  ret i32 %rest
end:
  ret i32 0
}

declare void @check(i1)
declare { i64, i1 } @llvm.uadd.with.overflow.i64(i64, i64)

; passes: correlated-propagation
;| define void @bounds(i64 %i, i64 %n, i64 %len) {
;| entry:
;|   %fits = icmp ule i64 %n, %len
;|   br i1 %fits, label %sliced, label %end
;|
;| sliced:                                           ; preds = %entry
;|   %inside = icmp ult i64 %i, %n
;|   br i1 %inside, label %body, label %end
;|
;| body:                                             ; preds = %sliced
;|   call void @check(i1 true)
;|   %next = add nuw i64 %i, 1
;|   %checked = insertvalue { i64, i1 } { i64 0, i1 false }, i64 %next, 0
;|   call void @check(i1 false)
;|   call void @check(i1 true)
;|   %open = icmp ult i64 %next, %len
;|   call void @check(i1 %open)
;|   %signed = icmp slt i64 %i, %len
;|   call void @check(i1 %signed)
;|   br label %end
;|
;| end:                                              ; preds = %body, %sliced, %entry
;|   %after = icmp ult i64 %i, %n
;|   call void @check(i1 %after)
;|   ret void
;| }
;|
;| define void @rotated(i64 %n) {
;| entry:
;|   %none = icmp eq i64 %n, 0
;|   br i1 %none, label %end, label %loop
;|
;| loop:                                             ; preds = %loop, %entry
;|   %i = phi i64 [ 0, %entry ], [ %next, %loop ]
;|   call void @check(i1 true)
;|   %next = add nuw i64 %i, 1
;|   %again = icmp ult i64 %next, %n
;|   br i1 %again, label %loop, label %end
;|
;| end:                                              ; preds = %loop, %entry
;|   ret void
;| }
;|
;| define void @unguarded(i64 noundef %n) {
;| entry:
;|   br label %loop
;|
;| loop:                                             ; preds = %loop, %entry
;|   %i = phi i64 [ 0, %entry ], [ %next, %loop ]
;|   %in_bounds = icmp ult i64 %i, %n
;|   call void @check(i1 %in_bounds)
;|   %next = add nuw i64 %i, 1
;|   %again = icmp ult i64 %next, %n
;|   br i1 %again, label %loop, label %end
;|
;| end:                                              ; preds = %loop
;|   ret void
;| }
;|
;| define i32 @narrowed(i32 %x) {
;| entry:
;|   switch i32 %x, label %other [
;|     i32 3, label %three
;|   ]
;|
;| three:                                            ; preds = %entry
;|   ret i32 3
;|
;| other:                                            ; preds = %entry
;|   %positive = icmp sgt i32 %x, 0
;|   br i1 %positive, label %divide, label %end
;|
;| divide:                                           ; preds = %other
;|   %rest = urem i32 %x, 10
;|   ret i32 %rest
;|
;| end:                                              ; preds = %other
;|   ret i32 0
;| }
;|
;| declare void @check(i1)
;|
;| declare { i64, i1 } @llvm.uadd.with.overflow.i64(i64, i64)
