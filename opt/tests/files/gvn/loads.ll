; Loads take their values from stores, fills, copies and other loads, across blocks and around loops.
declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)
declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)
declare void @unknown()

define i8 @part_of_a_store_through_a_copy(ptr %p, ptr %q, i32 %x) {
  store i32 %x, ptr %p
  call void @llvm.memcpy.p0.p0.i64(ptr %q, ptr %p, i64 8, i1 false)
  %second = getelementptr i8, ptr %q, i64 1
  %byte = load i8, ptr %second
  ret i8 %byte
}

define i16 @diamond(ptr %p, i1 %c, i16 %x) {
entry:
  br i1 %c, label %left, label %right
left:
  store i16 %x, ptr %p
  br label %join
right:
  call void @llvm.memset.p0.i64(ptr %p, i8 1, i64 8, i1 false)
  br label %join
join:
  %value = load i16, ptr %p
  ret i16 %value
}

define void @previous_element(ptr %a, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %here = getelementptr i32, ptr %a, i64 %i
  %old = load i32, ptr %here
  %new = mul i32 %old, 3
  %next = add i64 %i, 1
  %there = getelementptr i32, ptr %a, i64 %next
  store i32 %new, ptr %there
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %end
end:
  ret void
}

define i32 @critical_edge(ptr %p, i1 %c) {
entry:
  br i1 %c, label %then, label %join
then:
  store i32 1, ptr %p
  br label %join
join:
  %value = load i32, ptr %p
  ret i32 %value
}

define ptr @promise_is_dropped(ptr %p) {
  %first = load ptr, ptr %p, !nonnull !{}
  store ptr %first, ptr %p
  %second = load ptr, ptr %p
  ret ptr %second
}

; passes: gvn
;| declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)
;|
;| declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)
;|
;| declare void @unknown()
;|
;| define i8 @part_of_a_store_through_a_copy(ptr %p, ptr %q, i32 %x) {
;|   store i32 %x, ptr %p
;|   call void @llvm.memcpy.p0.p0.i64(ptr %q, ptr %p, i64 8, i1 false)
;|   %second = getelementptr i8, ptr %q, i64 1
;|   %1 = lshr i32 %x, 8
;|   %2 = trunc i32 %1 to i8
;|   ret i8 %2
;| }
;|
;| define i16 @diamond(ptr %p, i1 %c, i16 %x) {
;| entry:
;|   br i1 %c, label %left, label %right
;|
;| left:                                             ; preds = %entry
;|   store i16 %x, ptr %p
;|   br label %join
;|
;| right:                                            ; preds = %entry
;|   call void @llvm.memset.p0.i64(ptr %p, i8 1, i64 8, i1 false)
;|   br label %join
;|
;| join:                                             ; preds = %right, %left
;|   %0 = phi i16 [ %x, %left ], [ 257, %right ]
;|   ret i16 %0
;| }
;|
;| define void @previous_element(ptr %a, i64 %n) {
;| entry:
;|   %0 = load i32, ptr %a
;|   br label %loop
;|
;| loop:                                             ; preds = %loop, %entry
;|   %1 = phi i32 [ %0, %entry ], [ %new, %loop ]
;|   %i = phi i64 [ 0, %entry ], [ %next, %loop ]
;|   %here = getelementptr i32, ptr %a, i64 %i
;|   %new = mul i32 %1, 3
;|   %next = add i64 %i, 1
;|   %there = getelementptr i32, ptr %a, i64 %next
;|   store i32 %new, ptr %there
;|   %more = icmp ult i64 %next, %n
;|   br i1 %more, label %loop, label %end
;|
;| end:                                              ; preds = %loop
;|   ret void
;| }
;|
;| define i32 @critical_edge(ptr %p, i1 %c) {
;| entry:
;|   br i1 %c, label %then, label %0
;|
;| 0:                                                ; preds = %entry
;|   %1 = load i32, ptr %p
;|   br label %join
;|
;| then:                                             ; preds = %entry
;|   store i32 1, ptr %p
;|   br label %join
;|
;| join:                                             ; preds = %then, %0
;|   %2 = phi i32 [ %1, %0 ], [ 1, %then ]
;|   ret i32 %2
;| }
;|
;| define ptr @promise_is_dropped(ptr %p) {
;|   %first = load ptr, ptr %p
;|   ret ptr %first
;| }
