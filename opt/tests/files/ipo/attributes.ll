; Attributes come from exact definitions alone, callees first, in the words of the module's LLVM.
@g = global i32 0
@p = global ptr null

define i32 @outer(ptr %from, ptr %to) {
  %v = call i32 @reads(ptr %from)
  store i32 %v, ptr %to
  ret i32 %v
}

define i32 @reads(ptr %from) {
  %v = load i32, ptr %from
  ret i32 %v
}

define linkonce_odr i32 @one_of_many() {
  ret i32 0
}

define i32 @calls_it() {
  %v = call i32 @one_of_many()
  ret i32 %v
}

define void @keeps(ptr %a) {
  store ptr %a, ptr @p
  ret void
}

define i32 @volatile(ptr %a) {
  %v = load volatile i32, ptr %a
  ret i32 %v
}

define void @spins() {
  br label %loop
loop:
  br label %loop
}

define void @recurses(ptr %a) {
  call void @recurses(ptr @g)
  store i32 0, ptr %a
  ret void
}

declare void @dated() memory(none)

; passes: function-attrs
;| @g = global i32 0
;| @p = global ptr null
;|
;| ; Function Attrs: nounwind willreturn memory(argmem: readwrite)
;| define i32 @outer(ptr nocapture readonly %from, ptr nocapture writeonly %to) #0 {
;|   %v = call i32 @reads(ptr %from)
;|   store i32 %v, ptr %to
;|   ret i32 %v
;| }
;|
;| ; Function Attrs: nounwind willreturn memory(argmem: read)
;| define i32 @reads(ptr nocapture readonly %from) #1 {
;|   %v = load i32, ptr %from
;|   ret i32 %v
;| }
;|
;| define linkonce_odr i32 @one_of_many() {
;|   ret i32 0
;| }
;|
;| define i32 @calls_it() {
;|   %v = call i32 @one_of_many()
;|   ret i32 %v
;| }
;|
;| ; Function Attrs: nounwind willreturn memory(write)
;| define void @keeps(ptr %a) #2 {
;|   store ptr %a, ptr @p
;|   ret void
;| }
;|
;| ; Function Attrs: nounwind
;| define i32 @volatile(ptr %a) #3 {
;|   %v = load volatile i32, ptr %a
;|   ret i32 %v
;| }
;|
;| ; Function Attrs: noreturn nounwind memory(none)
;| define void @spins() #4 {
;|   br label %loop
;|
;| loop:                                             ; preds = %loop, %0
;|   br label %loop
;| }
;|
;| ; Function Attrs: nounwind
;| define void @recurses(ptr nocapture writeonly %a) #3 {
;|   call void @recurses(ptr @g)
;|   store i32 0, ptr %a
;|   ret void
;| }
;|
;| ; Function Attrs: memory(none)
;| declare void @dated() #5
;|
;| attributes #0 = { nounwind willreturn memory(argmem: readwrite) }
;| attributes #1 = { nounwind willreturn memory(argmem: read) }
;| attributes #2 = { nounwind willreturn memory(write) }
;| attributes #3 = { nounwind }
;| attributes #4 = { noreturn nounwind memory(none) }
;| attributes #5 = { memory(none) }
