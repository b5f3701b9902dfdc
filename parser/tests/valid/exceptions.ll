; judge: llvm-as-22
declare i32 @may_throw()

define i32 @landing() personality ptr @may_throw {
  %r = invoke i32 @may_throw() to label %ok unwind label %pad
ok:
  %same = phi i32 [ %r, %0 ]
  ret i32 %r
pad:
  %e = landingpad { ptr, i32 } cleanup catch ptr null filter [1 x ptr] [ptr @may_throw]
  resume { ptr, i32 } %e
}

define void @funclets() personality ptr @may_throw {
  invoke i32 @may_throw() to label %done unwind label %dispatch
dispatch:
  %switch = catchswitch within none [label %handler] unwind label %outer
handler:
  %catch = catchpad within %switch [ptr null, i32 64]
  invoke i32 @may_throw() [ "funclet"(token %catch) ] to label %leave unwind label %inner
inner:
  %nested = cleanuppad within %catch []
  cleanupret from %nested unwind label %outer
leave:
  catchret from %catch to label %done
outer:
  %last = cleanuppad within none []
  cleanupret from %last unwind to caller
done:
  ret void
}
