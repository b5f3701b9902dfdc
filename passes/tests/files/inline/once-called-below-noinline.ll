; A function that stays apart still takes in those that only it calls.
declare void @count(i32)
define internal void @inner() {
  call void @count(i32 1)
  ret void
}
define internal void @middle() {
  call void @inner()
  ret void
}
define void @f() {
  call void @middle() noinline
  ret void
}

; passes: inline<threshold=0>
;| declare void @count(i32)
;|
;| define internal void @middle() {
;|   call void @count(i32 1)
;|   ret void
;| }
;|
;| define void @f() {
;|   call void @middle() #0
;|   ret void
;| }
;|
;| attributes #0 = { noinline }
