define internal i32 @twice(i32 %x) {
  %slot = alloca i32
  store i32 %x, ptr %slot
  %value = load i32, ptr %slot
  %sum = add i32 %value, %value
  ret i32 %sum
}

define i32 @answer() {
  %answer = call i32 @twice(i32 21)
  ret i32 %answer
}

; passes: default<O2>
;| ; Function Attrs: nounwind readnone willreturn
;| define i32 @answer() #0 {
;|   ret i32 42
;| }
;|
;| attributes #0 = { nounwind readnone willreturn }
