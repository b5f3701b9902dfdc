; With typed pointers, the casts go with the slot, and the other end of a copy gets its own.
declare void @llvm.memcpy.p0i8.p0i8.i64(i8*, i8*, i64, i1)

define i32* @f(i8* %in) {
  %s = alloca { i64, i32* }
  %bytes = bitcast { i64, i32* }* %s to i8*
  call void @llvm.memcpy.p0i8.p0i8.i64(i8* %bytes, i8* align 8 %in, i64 16, i1 false)
  %second = getelementptr { i64, i32* }, { i64, i32* }* %s, i32 0, i32 1
  %p = load i32*, i32** %second
  ret i32* %p
}

; passes: sroa
;| declare void @llvm.memcpy.p0i8.p0i8.i64(i8*, i8*, i64, i1)
;|
;| define i32* @f(i8* %in) {
;|   %1 = getelementptr inbounds i8, i8* %in, i64 8
;|   %2 = bitcast i8* %1 to i32**
;|   %3 = load i32*, i32** %2, align 8
;|   ret i32* %3
;| }
