; A callee is inlined where its arguments make it cheap. Recursive, replaceable and `noinline` ones stay.
declare void @work(i32)

define void @choose(i1 %c) {
  br i1 %c, label %long, label %end
long:
  call void @work(i32 1)
  call void @work(i32 2)
  call void @work(i32 3)
  br label %end
end:
  ret void
}

define weak void @replaceable() {
  ret void
}

define void @apart() noinline {
  ret void
}

define void @again() {
  call void @again()
  ret void
}

define void @apply(ptr %f) {
  call void %f(i1 false)
  ret void
}

define void @caller(i1 %c) {
  call void @choose(i1 false)
  call void @choose(i1 %c)
  call void @replaceable()
  call void @apart()
  call void @again()
  call void @apply(ptr @choose)
  ret void
}

define void @unoptimized() noinline optnone {
  call void @choose(i1 false)
  call void @apply(ptr null) alwaysinline
  ret void
}

; passes: cost-inline<threshold=5>,simplifycfg
;| declare void @work(i32)
;|
;| define void @choose(i1 %c) {
;|   br i1 %c, label %long, label %end
;|
;| long:                                             ; preds = %0
;|   call void @work(i32 1)
;|   call void @work(i32 2)
;|   call void @work(i32 3)
;|   br label %end
;|
;| end:                                              ; preds = %long, %0
;|   ret void
;| }
;|
;| define weak void @replaceable() {
;|   ret void
;| }
;|
;| ; Function Attrs: noinline
;| define void @apart() #0 {
;|   ret void
;| }
;|
;| define void @again() {
;|   call void @again()
;|   ret void
;| }
;|
;| define void @apply(ptr %f) {
;|   call void %f(i1 false)
;|   ret void
;| }
;|
;| define void @caller(i1 %c) {
;|   call void @choose(i1 %c)
;|   call void @replaceable()
;|   call void @apart()
;|   call void @again()
;|   ret void
;| }
;|
;| ; Function Attrs: noinline optnone
;| define void @unoptimized() #1 {
;|   call void @choose(i1 false)
;|   call void null(i1 false)
;|   ret void
;| }
;|
;| attributes #0 = { noinline }
;| attributes #1 = { noinline optnone }
