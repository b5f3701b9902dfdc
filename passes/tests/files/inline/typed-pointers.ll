%pair = type { i32, i32 }

define internal i32 @second(%pair* byval(%pair) align 4 %p) {
  %slot = alloca i32
  %bytes = bitcast i32* %slot to i8*
  call void @llvm.lifetime.start.p0i8(i64 4, i8* %bytes)
  %field = getelementptr %pair, %pair* %p, i32 0, i32 1
  %value = load i32, i32* %field
  store i32 %value, i32* %slot
  store i32 0, i32* %field
  %result = load i32, i32* %slot
  ret i32 %result
}

define i32 @caller(%pair* %p) {
  %result = call i32 @second(%pair* byval(%pair) align 4 %p)
  ret i32 %result
}

declare void @llvm.lifetime.start.p0i8(i64, i8*)

; passes: inline,mem2reg
;| %pair = type { i32, i32 }
;|
;| define i32 @caller(%pair* %p) {
;|   %1 = alloca %pair, align 4
;|   %2 = bitcast %pair* %1 to i8*
;|   %3 = bitcast %pair* %p to i8*
;|   call void @llvm.memcpy.p0i8.p0i8.i64(i8* %2, i8* %3, i64 8, i1 false)
;|   %field = getelementptr %pair, %pair* %1, i32 0, i32 1
;|   %value = load i32, i32* %field
;|   store i32 0, i32* %field
;|   ret i32 %value
;| }
;|
;| declare void @llvm.lifetime.start.p0i8(i64, i8*)
;|
;| declare void @llvm.memcpy.p0i8.p0i8.i64(i8*, i8*, i64, i1)
