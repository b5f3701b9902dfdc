; What a call says counts for more than what its callee says.
declare void @count(i32)
define internal void @never() noinline {
  call void @count(i32 1)
  ret void
}
define internal void @always() alwaysinline {
  call void @count(i32 2)
  ret void
}
define void @f() {
  call void @never() alwaysinline
  call void @always() noinline
  ret void
}

; passes: inline
;| declare void @count(i32)
;|
;| ; Function Attrs: alwaysinline
;| define internal void @always() #0 {
;|   call void @count(i32 2)
;|   ret void
;| }
;|
;| define void @f() {
;|   call void @count(i32 1)
;|   call void @always() #1
;|   ret void
;| }
;|
;| attributes #0 = { alwaysinline }
;| attributes #1 = { noinline }
