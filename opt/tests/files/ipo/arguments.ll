; Constants pass through local functions, and what is then unused goes. Taken addresses and replaceable results stay.
@g = global i32 0
@table = global ptr @taken

define internal i32 @inner(i32 %same, i32 %differs, ptr noalias %p) argmemonly {
  %sum = add i32 %same, %differs
  store i32 %sum, ptr %p
  ret i32 %sum
}

define internal i32 @middle(i32 %same, i32 %circles) {
  %a = call i32 @inner(i32 %same, i32 1, ptr @g)
  %b = call i32 @inner(i32 %same, i32 2, ptr @g)
  %c = call i32 @middle(i32 %same, i32 %circles)
  ret i32 %same
}

define internal i32 @taken(i32 %x, i32 %unused) {
  ret i32 %x
}

define linkonce_odr i32 @one_of_many() {
  ret i32 1
}

define i32 @main(i32 %n) {
  %a = call i32 @middle(i32 7, i32 %n)
  %b = call i32 @taken(i32 %a, i32 0)
  %c = call i32 @one_of_many()
  %sum = add i32 %b, %c
  ret i32 %sum
}

; passes: ipsccp,deadargelim
;| @g = global i32 0
;| @table = global ptr @taken
;|
;| define internal void @inner(i32 %differs) {
;|   %sum = add i32 7, %differs
;|   store i32 %sum, ptr @g
;|   ret void
;| }
;|
;| define internal void @middle() {
;|   call void @inner(i32 1)
;|   call void @inner(i32 2)
;|   call void @middle()
;|   ret void
;| }
;|
;| define internal i32 @taken(i32 %x, i32 %unused) {
;|   ret i32 %x
;| }
;|
;| define linkonce_odr i32 @one_of_many() {
;|   ret i32 1
;| }
;|
;| define i32 @main(i32 %n) {
;|   call void @middle()
;|   %b = call i32 @taken(i32 7, i32 0)
;|   %c = call i32 @one_of_many()
;|   %sum = add i32 %b, %c
;|   ret i32 %sum
;| }
