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
