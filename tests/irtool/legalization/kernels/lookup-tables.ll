; The tables that an optimizer makes of a switch, or of an initializer, are in address space 0.
; in: 2
; out: 9 -3 7
@switch.table = private unnamed_addr constant [4 x i32] [i32 5, i32 1, i32 9, i32 4], align 4
@narrow.table = private unnamed_addr constant [3 x i4] [i4 1, i4 2, i4 -3], align 1

define spir_kernel void @test(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %copy = alloca [4 x i32]
  %index = load i32, ptr addrspace(1) %in
  %entry = getelementptr inbounds [4 x i32], ptr @switch.table, i32 0, i32 %index
  %r0 = load i32, ptr %entry
  %small = getelementptr inbounds i4, ptr @narrow.table, i32 %index
  %nibble = load i4, ptr %small
  %r1 = sext i4 %nibble to i32
  call void @llvm.memcpy.p0.p0.i64(ptr align 4 %copy, ptr align 4 @switch.table, i64 16, i1 false)
  %slot = getelementptr i32, ptr %copy, i32 %index
  %nine = load i32, ptr %slot
  %r2 = sub i32 %nine, %index
  %v0 = insertvalue [3 x i32] poison, i32 %r0, 0
  %v1 = insertvalue [3 x i32] %v0, i32 %r1, 1
  %v2 = insertvalue [3 x i32] %v1, i32 %r2, 2
  store [3 x i32] %v2, ptr addrspace(1) %out
  ret void
}
