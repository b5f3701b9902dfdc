; Fields become values through copies, fills and aggregate accesses. A slot that is only copied takes its neighbour's types.
target datalayout = "e-i64:64"
declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)
declare void @llvm.memmove.p0.p0.i64(ptr, ptr, i64, i1)
declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)

define void @copied(ptr %p, i32 %n, ptr %out) {
  %between = alloca [16 x i8], align 8
  %s = alloca [16 x i8], align 8
  store ptr %p, ptr %s
  %second = getelementptr i8, ptr %s, i64 8
  store i32 %n, ptr %second
  call void @llvm.memcpy.p0.p0.i64(ptr %between, ptr %s, i64 16, i1 false)
  call void @llvm.memcpy.p0.p0.i64(ptr align 8 %out, ptr %between, i64 16, i1 false)
  ret void
}

define float @rest_stays_in_memory(ptr %in, ptr %out) {
  %s = alloca [40 x i8], align 8
  call void @llvm.memcpy.p0.p0.i64(ptr %s, ptr align 8 %in, i64 40, i1 false)
  %x = load float, ptr %s
  call void @llvm.memcpy.p0.p0.i64(ptr %out, ptr %s, i64 40, i1 false)
  ret float %x
}

define { i16, float } @filled() {
  %s = alloca { i16, float }
  call void @llvm.memset.p0.i64(ptr %s, i8 1, i64 8, i1 false)
  %all = load { i16, float }, ptr %s
  ret { i16, float } %all
}

define i32 @overlapping(i32 %a, i32 %b) {
  %s = alloca [3 x i32]
  %one = getelementptr i32, ptr %s, i64 1
  %two = getelementptr i32, ptr %s, i64 2
  store i32 %a, ptr %s
  store i32 %b, ptr %one
  call void @llvm.memmove.p0.p0.i64(ptr %one, ptr %s, i64 8, i1 false)
  %is_b = load i32, ptr %two
  ret i32 %is_b
}

; passes: sroa
;| target datalayout = "e-i64:64"
;|
;| declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)
;|
;| declare void @llvm.memmove.p0.p0.i64(ptr, ptr, i64, i1)
;|
;| declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)
;|
;| define void @copied(ptr %p, i32 %n, ptr %out) {
;|   store ptr %p, ptr %out, align 8
;|   %1 = getelementptr inbounds i8, ptr %out, i64 8
;|   store i32 %n, ptr %1, align 8
;|   ret void
;| }
;|
;| define float @rest_stays_in_memory(ptr %in, ptr %out) {
;|   %s.4 = alloca [36 x i8], align 4
;|   %1 = load float, ptr %in, align 8
;|   %2 = getelementptr inbounds i8, ptr %in, i64 4
;|   call void @llvm.memcpy.p0.p0.i64(ptr align 4 %s.4, ptr align 4 %2, i64 36, i1 false)
;|   store float %1, ptr %out, align 1
;|   %3 = getelementptr inbounds i8, ptr %out, i64 4
;|   call void @llvm.memcpy.p0.p0.i64(ptr align 1 %3, ptr align 4 %s.4, i64 36, i1 false)
;|   ret float %1
;| }
;|
;| define { i16, float } @filled() {
;|   %1 = insertvalue { i16, float } undef, i16 257, 0
;|   %2 = insertvalue { i16, float } %1, float 0x3820202020000000, 1
;|   ret { i16, float } %2
;| }
;|
;| define i32 @overlapping(i32 %a, i32 %b) {
;|   ret i32 %b
;| }
