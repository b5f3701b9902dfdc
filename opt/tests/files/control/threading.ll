; A way that decides a branch skips it, unless a convergent call would then run with other threads.
declare i32 @get()
declare void @f(i32)
declare void @together() convergent

define i32 @option(i1 %c) {
entry:
  br i1 %c, label %some, label %test
some:
  %v = call i32 @get()
  br label %test
test:
  %tag = phi i64 [ 1, %some ], [ 0, %entry ]
  %payload = phi i32 [ %v, %some ], [ undef, %entry ]
  %is_none = icmp eq i64 %tag, 0
  br i1 %is_none, label %done, label %use
use:
  call void @f(i32 %payload)
  br label %done
done:
  ret i32 0
}

define void @implied(i32 %x) {
entry:
  %small = icmp ult i32 %x, 5
  br i1 %small, label %then, label %test
then:
  call void @f(i32 1)
  br label %test
test:
  %large = icmp sgt i32 %x, 10
  br i1 %large, label %use, label %done
use:
  call void @f(i32 2)
  br label %done
done:
  ret void
}

define void @stays(i1 %c) {
entry:
  br i1 %c, label %then, label %test
then:
  call void @f(i32 1)
  br label %test
test:
  br i1 %c, label %use, label %done
use:
  call void @together()
  br label %done
done:
  ret void
}

; passes: jump-threading
;| declare i32 @get()
;|
;| declare void @f(i32)
;|
;| ; Function Attrs: convergent
;| declare void @together() #0
;|
;| define i32 @option(i1 %c) {
;| entry:
;|   br i1 %c, label %some, label %done
;|
;| some:                                             ; preds = %entry
;|   %v = call i32 @get()
;|   call void @f(i32 %v)
;|   br label %done
;|
;| done:                                             ; preds = %some, %entry
;|   ret i32 0
;| }
;|
;| define void @implied(i32 %x) {
;| entry:
;|   %small = icmp ult i32 %x, 5
;|   br i1 %small, label %then, label %test
;|
;| then:                                             ; preds = %entry
;|   call void @f(i32 1)
;|   br label %done
;|
;| test:                                             ; preds = %entry
;|   %large = icmp sgt i32 %x, 10
;|   br i1 %large, label %use, label %done
;|
;| use:                                              ; preds = %test
;|   call void @f(i32 2)
;|   br label %done
;|
;| done:                                             ; preds = %use, %test, %then
;|   ret void
;| }
;|
;| define void @stays(i1 %c) {
;| entry:
;|   br i1 %c, label %then, label %test
;|
;| then:                                             ; preds = %entry
;|   call void @f(i32 1)
;|   br label %test
;|
;| test:                                             ; preds = %then, %entry
;|   br i1 %c, label %use, label %done
;|
;| use:                                              ; preds = %test
;|   call void @together()
;|   br label %done
;|
;| done:                                             ; preds = %use, %test
;|   ret void
;| }
;|
;| attributes #0 = { convergent }
