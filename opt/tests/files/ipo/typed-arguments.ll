; With typed pointers a function's address changes its type, at an `invoke` too.
declare i32 @personality(...)

define internal i8* @f(i8* returned %p, i32 %unused) {
  store i8 0, i8* %p
  ret i8* %p
}

define void @main(i8* %p) personality i32 (...)* @personality {
  %r = invoke i8* @f(i8* returned %p, i32 1) to label %end unwind label %pad
pad:
  %e = landingpad { i8*, i32 } cleanup
  br label %end
end:
  ret void
}

; passes: deadargelim
;| declare i32 @personality(...)
;|
;| define internal void @f(i8* %p) {
;|   store i8 0, i8* %p
;|   ret void
;| }
;|
;| define void @main(i8* %p) personality i32 (...)* @personality {
;|   invoke void @f(i8* %p)
;|           to label %end unwind label %pad
;|
;| pad:                                              ; preds = %0
;|   %e = landingpad { i8*, i32 }
;|           cleanup
;|   br label %end
;|
;| end:                                              ; preds = %pad, %0
;|   ret void
;| }
