; With no data layout, the copy has the size that the triple gives: 16 bytes, not 12.
target triple = "spir64"
define internal i64 @last(ptr byval({ i32, i64 }) %pair) {
  %field = getelementptr { i32, i64 }, ptr %pair, i32 0, i32 1
  %value = load i64, ptr %field
  ret i64 %value
}
define i64 @f(ptr %pair) {
  %value = call i64 @last(ptr byval({ i32, i64 }) align 32 %pair)
  ret i64 %value
}

; passes: inline
;| target triple = "spir64"
;|
;| define i64 @f(ptr %pair) {
;|   %1 = alloca { i32, i64 }, align 32
;|   call void @llvm.memcpy.p0.p0.i64(ptr %1, ptr %pair, i64 16, i1 false)
;|   %field = getelementptr { i32, i64 }, ptr %1, i32 0, i32 1
;|   %value = load i64, ptr %field
;|   ret i64 %value
;| }
;|
;| declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)
