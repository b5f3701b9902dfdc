$old = comdat noduplicates

@member = global i32 extractvalue ({ i32, i8 } insertvalue ({ i32, i8 } undef, i32 1, 0), 0), comdat($old)
@quotient = global float fdiv (float 1.0, float uitofp (i32 udiv exact (i32 ptrtoint (i32* @member to i32), i32 4) to float))

declare void @untyped({ i8 }* sret, { i8 }* byval align 4, <{ i8 }>* inalloca)
declare i64 @llvm.objectsize.i64.p0i8(i8*, i1, i1)

define webkit_jscc void @indirect(i32* %p, i8* %q, i8 zeroext) {
  call void asm "", "=*m"(i32* %p)
  %size = call i64 @llvm.objectsize.i64.p0i8(i8* %q, i1 false, i1 true)
  br label %2
  ret void
}
