; Slots that stay: a volatile access, an unknown index, an escape, part of a lane, and a choice that may be invalid.
declare void @keep(ptr)

define i8 @f(i64 %i, <2 x i32> %v, i1 %c, ptr %unknown) {
  %volatile = alloca [2 x i8]
  %indexed = alloca [2 x i8]
  %escapes = alloca [2 x i8]
  %vector = alloca <2 x i32>
  %chosen = alloca i8
  store volatile i8 1, ptr %volatile
  %element = getelementptr i8, ptr %indexed, i64 %i
  store i8 1, ptr %element
  store i8 1, ptr %escapes
  call void @keep(ptr %escapes)
  store <2 x i32> %v, ptr %vector
  %byte = load i8, ptr %vector
  store i8 %byte, ptr %chosen
  %which = select i1 %c, ptr %chosen, ptr %unknown
  %result = load i8, ptr %which
  ret i8 %result
}

; passes: sroa
;| declare void @keep(ptr)
;|
;| define i8 @f(i64 %i, <2 x i32> %v, i1 %c, ptr %unknown) {
;|   %volatile = alloca [2 x i8]
;|   %indexed = alloca [2 x i8]
;|   %escapes = alloca [2 x i8]
;|   %vector = alloca <2 x i32>
;|   %chosen = alloca i8
;|   store volatile i8 1, ptr %volatile
;|   %element = getelementptr i8, ptr %indexed, i64 %i
;|   store i8 1, ptr %element
;|   store i8 1, ptr %escapes
;|   call void @keep(ptr %escapes)
;|   store <2 x i32> %v, ptr %vector
;|   %byte = load i8, ptr %vector
;|   store i8 %byte, ptr %chosen
;|   %which = select i1 %c, ptr %chosen, ptr %unknown
;|   %result = load i8, ptr %which
;|   ret i8 %result
;| }
