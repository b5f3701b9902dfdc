; Tail recursion becomes a loop, unless the callee may see the caller's stack or the result is not simply combined.
define i32 @factorial(i32 %n) {
entry:
  %last = icmp eq i32 %n, 0
  br i1 %last, label %done, label %again
again:
  %less = sub i32 %n, 1
  %rest = call i32 @factorial(i32 %less)
  %product = mul nsw i32 %n, %rest
  br label %done
done:
  %r = phi i32 [ 1, %entry ], [ %product, %again ]
  ret i32 %r
}

define i32 @gcd(i32 %a, i32 %b) {
entry:
  %last = icmp eq i32 %b, 0
  br i1 %last, label %done, label %again
again:
  %rest = urem i32 %a, %b
  %r = call i32 @gcd(i32 %b, i32 %rest)
  ret i32 %r
done:
  ret i32 %a
}

define void @chain(ptr %previous) {
  %slot = alloca ptr
  store ptr %previous, ptr %slot
  call void @chain(ptr %slot)
  ret void
}

define i32 @alternate(i32 %n) {
  %rest = call i32 @alternate(i32 %n)
  %r = sub i32 %n, %rest
  ret i32 %r
}

; passes: tailcallelim
;| define i32 @factorial(i32 %n) {
;|   br label %entry
;|
;| entry:                                            ; preds = %again, %0
;|   %1 = phi i32 [ %n, %0 ], [ %less, %again ]
;|   %2 = phi i32 [ 1, %0 ], [ %product, %again ]
;|   %last = icmp eq i32 %1, 0
;|   br i1 %last, label %done, label %again
;|
;| again:                                            ; preds = %entry
;|   %less = sub i32 %1, 1
;|   %product = mul i32 %1, %2
;|   br label %entry
;|
;| done:                                             ; preds = %entry
;|   %r = phi i32 [ 1, %entry ]
;|   %3 = mul i32 %2, %r
;|   ret i32 %3
;| }
;|
;| define i32 @gcd(i32 %a, i32 %b) {
;|   br label %entry
;|
;| entry:                                            ; preds = %again, %0
;|   %1 = phi i32 [ %a, %0 ], [ %2, %again ]
;|   %2 = phi i32 [ %b, %0 ], [ %rest, %again ]
;|   %last = icmp eq i32 %2, 0
;|   br i1 %last, label %done, label %again
;|
;| again:                                            ; preds = %entry
;|   %rest = urem i32 %1, %2
;|   br label %entry
;|
;| done:                                             ; preds = %entry
;|   ret i32 %1
;| }
;|
;| define void @chain(ptr %previous) {
;|   %slot = alloca ptr
;|   store ptr %previous, ptr %slot
;|   call void @chain(ptr %slot)
;|   ret void
;| }
;|
;| define i32 @alternate(i32 %n) {
;|   %rest = call i32 @alternate(i32 %n)
;|   %r = sub i32 %n, %rest
;|   ret i32 %r
;| }
