; Ways to `unreachable` go, but not past a call that may not return or a volatile access.
declare void @stop() noreturn
declare void @may_stop()

define i32 @guard(i1 %c, ptr %p) {
entry:
  br i1 %c, label %dead, label %live
dead:
  store i32 1, ptr %p
  unreachable
live:
  ret i32 0
}

define i32 @stays(i32 %x, ptr %p) {
entry:
  switch i32 %x, label %done [ i32 1, label %call  i32 3, label %volatile  i32 5, label %stop ]
call:
  call void @may_stop()
  unreachable
volatile:
  store volatile i32 1, ptr %p
  unreachable
stop:
  call void @stop()
  br label %done
done:
  %r = phi i32 [ 0, %entry ], [ 1, %stop ]
  ret i32 %r
}

; passes: simplify-branches
;| ; Function Attrs: noreturn
;| declare void @stop() #0
;|
;| declare void @may_stop()
;|
;| define i32 @guard(i1 %c, ptr %p) {
;| entry:
;|   ret i32 0
;| }
;|
;| define i32 @stays(i32 %x, ptr %p) {
;| entry:
;|   switch i32 %x, label %done [
;|     i32 1, label %call
;|     i32 3, label %volatile
;|     i32 5, label %stop
;|   ]
;|
;| call:                                             ; preds = %entry
;|   call void @may_stop()
;|   unreachable
;|
;| volatile:                                         ; preds = %entry
;|   store volatile i32 1, ptr %p
;|   unreachable
;|
;| stop:                                             ; preds = %entry
;|   call void @stop()
;|   unreachable
;|
;| done:                                             ; preds = %entry
;|   %r = phi i32 [ 0, %entry ]
;|   ret i32 %r
;| }
;|
;| attributes #0 = { noreturn }
