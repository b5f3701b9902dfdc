; A local variable that never changes is constant, and one that is never read needs no stores.
@unwritten = internal global [2 x i32] [i32 1, i32 2]
@unread = internal global i32 0
@reset = internal global i32 5
@both = internal global i32 0
@escapes = internal global i32 0
@volatile = internal global i32 0
@pointed_to = internal global i32 0
@merged = internal global i32 0
@pointer = global ptr @pointed_to
@exported = global i32 0

declare void @use(ptr)

define available_externally void @elsewhere() {
  ret void
}

define i32 @f(i64 %i, i1 %c, ptr %other) {
  %at = getelementptr [2 x i32], ptr @unwritten, i64 0, i64 %i
  %a = load i32, ptr %at
  store i32 %a, ptr @unread
  store i32 5, ptr @reset
  %b = load i32, ptr @reset
  store i32 %b, ptr @both
  %d = load i32, ptr @both
  call void @use(ptr getelementptr (i8, ptr @escapes, i64 1))
  store volatile i32 1, ptr @volatile
  %either = select i1 %c, ptr @merged, ptr %other
  store i32 1, ptr %either
  ret i32 %d
}

; passes: globalopt,elim-avail-extern
;| @unwritten = internal constant [2 x i32] [i32 1, i32 2]
;| @unread = internal constant i32 0
;| @reset = internal constant i32 5
;| @both = internal global i32 0
;| @escapes = internal global i32 0
;| @volatile = internal global i32 0
;| @pointed_to = internal global i32 0
;| @merged = internal global i32 0
;| @pointer = global ptr @pointed_to
;| @exported = global i32 0
;|
;| declare void @use(ptr)
;|
;| declare void @elsewhere()
;|
;| define i32 @f(i64 %i, i1 %c, ptr %other) {
;|   %at = getelementptr [2 x i32], ptr @unwritten, i64 0, i64 %i
;|   %a = load i32, ptr %at
;|   %b = load i32, ptr @reset
;|   store i32 %b, ptr @both
;|   %d = load i32, ptr @both
;|   call void @use(ptr getelementptr (i8, ptr @escapes, i64 1))
;|   store volatile i32 1, ptr @volatile
;|   %either = select i1 %c, ptr @merged, ptr %other
;|   store i32 1, ptr %either
;|   ret i32 %d
;| }
