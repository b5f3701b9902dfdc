@address = constant ptr blockaddress(@addressed, %target)

; Folding the first branch decides the second.
define i32 @known_branches() {
entry:
  switch i32 2, label %other [ i32 1, label %join  i32 2, label %join ]
other:
  call void @effect()
  br label %join
join:
  %flag = phi i1 [ true, %entry ], [ true, %entry ], [ false, %other ]
  br i1 %flag, label %yes, label %no
yes:
  ret i32 1
no:
  ret i32 0
}

define i32 @becomes_select(i1 %c, i32 %a, i32 %b) {
entry:
  br i1 %c, label %then, label %else
then:
  br label %join
else:
  br label %join
join:
  %result = phi i32 [ %a, %then ], [ %b, %else ]
  ret i32 %result
}

define i32 @switch_keeps_the_blocks_that_differ(i32 %x) {
entry:
  switch i32 %x, label %join [ i32 1, label %same  i32 2, label %differs ]
same:
  br label %join
differs:
  br label %join
join:
  %result = phi i32 [ 0, %entry ], [ 0, %same ], [ 2, %differs ]
  ret i32 %result
}

; The barrier stays under its branch, and the latch stays where the threads meet.
define void @convergent(i1 %c, i1 %again) {
entry:
  br label %head
head:
  br i1 %again, label %body, label %done
body:
  br i1 %c, label %wait, label %latch
wait:
  call void @barrier()
  br label %latch
latch:
  br label %head
done:
  ret void
}

define void @spins() {
entry:
  br label %ping
ping:
  br label %pong
pong:
  br label %ping, !llvm.loop !0
}

define void @addressed() {
entry:
  ret void
target:
  call void @effect()
  ret void
}

define void @exceptions() personality ptr @personality {
entry:
  invoke void @effect() to label %normal unwind label %pad
normal:
  br label %done
pad:
  %exception = landingpad i32 cleanup
  br label %done
done:
  ret void
}

declare void @effect()
declare void @barrier() convergent
declare i32 @personality(...)

!0 = distinct !{!0, !1}
!1 = !{!"llvm.loop.unroll.disable"}

; passes: simplifycfg,simplifycfg
;| @address = constant ptr blockaddress(@addressed, %target)
;|
;| define i32 @known_branches() {
;| entry:
;|   ret i32 1
;| }
;|
;| define i32 @becomes_select(i1 %c, i32 %a, i32 %b) {
;| entry:
;|   %0 = select i1 %c, i32 %a, i32 %b
;|   ret i32 %0
;| }
;|
;| define i32 @switch_keeps_the_blocks_that_differ(i32 %x) {
;| entry:
;|   switch i32 %x, label %join [
;|     i32 1, label %join
;|     i32 2, label %differs
;|   ]
;|
;| differs:                                          ; preds = %entry
;|   br label %join
;|
;| join:                                             ; preds = %differs, %entry, %entry
;|   %result = phi i32 [ 0, %entry ], [ 0, %entry ], [ 2, %differs ]
;|   ret i32 %result
;| }
;|
;| define void @convergent(i1 %c, i1 %again) {
;| entry:
;|   br label %head
;|
;| head:                                             ; preds = %latch, %entry
;|   br i1 %again, label %body, label %done
;|
;| body:                                             ; preds = %head
;|   br i1 %c, label %wait, label %latch
;|
;| wait:                                             ; preds = %body
;|   call void @barrier()
;|   br label %latch
;|
;| latch:                                            ; preds = %wait, %body
;|   br label %head
;|
;| done:                                             ; preds = %head
;|   ret void
;| }
;|
;| define void @spins() {
;| entry:
;|   br label %ping
;|
;| ping:                                             ; preds = %ping, %entry
;|   br label %ping, !llvm.loop !0
;| }
;|
;| define void @addressed() {
;| entry:
;|   ret void
;|
;| target:                                           ; No predecessors!
;|   unreachable
;| }
;|
;| define void @exceptions() personality ptr @personality {
;| entry:
;|   invoke void @effect()
;|           to label %normal unwind label %pad
;|
;| normal:                                           ; preds = %entry
;|   br label %done
;|
;| pad:                                              ; preds = %entry
;|   %exception = landingpad i32
;|           cleanup
;|   br label %done
;|
;| done:                                             ; preds = %pad, %normal
;|   ret void
;| }
;|
;| declare void @effect()
;|
;| ; Function Attrs: convergent
;| declare void @barrier() #0
;|
;| declare i32 @personality(...)
;|
;| attributes #0 = { convergent }
;|
;| !0 = distinct !{!0, !1}
;| !1 = !{!"llvm.loop.unroll.disable"}
