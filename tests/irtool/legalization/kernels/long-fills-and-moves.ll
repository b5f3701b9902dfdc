; Long and empty fills, and moves that overlap in either direction.
; in: 7 0 4000
; out: 117901063 0 1 117901063 2 117901063 1
define spir_kernel void @test(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %buffer = alloca [1024 x i32], align 8
  %three = load <3 x i32>, ptr addrspace(1) %in, align 4
  %seven = extractelement <3 x i32> %three, i32 0
  %nothing = extractelement <3 x i32> %three, i32 1
  %length = extractelement <3 x i32> %three, i32 2
  %byte = trunc i32 %seven to i8
  call void @llvm.memset.p0.i64(ptr align 8 %buffer, i8 0, i64 4096, i1 false)
  call void @llvm.memset.p0.i32(ptr %buffer, i8 %byte, i32 %length, i1 false)
  call void @llvm.memset.p0.i32(ptr %buffer, i8 1, i32 %nothing, i1 false)
  call void @llvm.memmove.p0.p0.i32(ptr %buffer, ptr %buffer, i32 %nothing, i1 false)
  call void @llvm.memcpy.p0.p1.i64(ptr %buffer, ptr addrspace(1) %in, i64 0, i1 false)
  %p1 = getelementptr i32, ptr %buffer, i32 1
  %p2 = getelementptr i32, ptr %buffer, i32 2
  %p999 = getelementptr i32, ptr %buffer, i32 999
  %p1000 = getelementptr i32, ptr %buffer, i32 1000
  %r0 = load i32, ptr %p999
  %r1 = load i32, ptr %p1000
  store i32 1, ptr %buffer
  store i32 2, ptr %p1
  call void @llvm.memmove.p0.p0.i64(ptr align 4 %p1, ptr align 4 %buffer, i64 4000, i1 false)
  %r2 = load i32, ptr %p1
  %r3 = load i32, ptr %p1000
  %generic = addrspacecast ptr %p1 to ptr addrspace(4)
  call void @llvm.memmove.p0.p4.i32(ptr %buffer, ptr addrspace(4) %generic, i32 %length, i1 true)
  %r4 = load i32, ptr %p1
  %r5 = load i32, ptr %p2
  call void @llvm.memmove.p0.p0.i64(ptr align 4 %p1, ptr align 4 %buffer, i64 8, i1 false)
  %r6 = load i32, ptr %p1
  %v0 = insertvalue [7 x i32] poison, i32 %r0, 0
  %v1 = insertvalue [7 x i32] %v0, i32 %r1, 1
  %v2 = insertvalue [7 x i32] %v1, i32 %r2, 2
  %v3 = insertvalue [7 x i32] %v2, i32 %r3, 3
  %v4 = insertvalue [7 x i32] %v3, i32 %r4, 4
  %v5 = insertvalue [7 x i32] %v4, i32 %r5, 5
  %v6 = insertvalue [7 x i32] %v5, i32 %r6, 6
  store [7 x i32] %v6, ptr addrspace(1) %out
  ret void
}
