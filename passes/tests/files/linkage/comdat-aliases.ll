; A comdat stays or goes with its aliases. `llvm.used`, an ifunc and being a kernel keep a function.
$kept = comdat any
$gone = comdat any
@kept = linkonce_odr global [2 x i32] zeroinitializer, comdat
@gone = linkonce_odr global i32 0, comdat
@root = global ptr @kept
@llvm.used = appending global [1 x ptr] [ptr @used]
@inside = linkonce_odr alias i32, getelementptr (i32, ptr @kept, i64 1)
@again = linkonce_odr alias i32, ptr @inside
@unused = linkonce_odr alias i32, ptr @gone
@chosen = ifunc void (), ptr @resolver
define internal void @member() comdat($kept) {
  ret void
}
define internal void @used() {
  ret void
}
define internal ptr @resolver() {
  call void @member()
  call void @used()
  ret ptr null
}
define linkonce_odr spir_kernel void @kernel() {
  ret void
}

; passes: inline,globaldce
;| $kept = comdat any
;|
;| @kept = linkonce_odr global [2 x i32] zeroinitializer, comdat
;| @root = global ptr @kept
;| @llvm.used = appending global [1 x ptr] [ptr @used]
;|
;| @inside = linkonce_odr alias i32, getelementptr (i32, ptr @kept, i64 1)
;| @again = linkonce_odr alias i32, ptr @inside
;|
;| @chosen = ifunc void (), ptr @resolver
;|
;| define internal void @member() comdat($kept) {
;|   ret void
;| }
;|
;| define internal void @used() {
;|   ret void
;| }
;|
;| define internal ptr @resolver() {
;|   ret ptr null
;| }
;|
;| define linkonce_odr spir_kernel void @kernel() {
;|   ret void
;| }
