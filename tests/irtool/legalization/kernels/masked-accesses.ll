; Lanes that are off are not accessed, even where they lie outside the buffer.
; in: 5 -6 7
; out: 5 9 7 9 9 5 7 0 9 5 5 7 0 5
define spir_kernel void @test(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %packed = alloca [3 x i32]
  %on = call <5 x i1> @llvm.get.active.lane.mask.v5i1.i32(i32 4, i32 7)
  %values = call <5 x i32> @llvm.masked.load.v5i32.p1(ptr addrspace(1) align 4 %in, <5 x i1> %on, <5 x i32> splat (i32 -1))
  %positive = icmp sgt <5 x i32> %values, zeroinitializer
  store <5 x i32> splat (i32 9), ptr addrspace(1) %out, align 4
  call void @llvm.masked.store.v5i32.p1(<5 x i32> %values, ptr addrspace(1) align 4 %out, <5 x i1> %positive)
  %p5 = getelementptr i32, ptr addrspace(1) %out, i32 5
  store [3 x i32] zeroinitializer, ptr %packed
  call void @llvm.masked.compressstore.v5i32(<5 x i32> %values, ptr align 4 %packed, <5 x i1> %positive)
  call void @llvm.memcpy.p1.p0.i64(ptr addrspace(1) align 4 %p5, ptr align 4 %packed, i64 12, i1 false)
  %two = shufflevector <5 x i1> %positive, <5 x i1> poison, <2 x i32> <i32 1, i32 0>
  %expanded = call <2 x i32> @llvm.masked.expandload.v2i32(ptr align 4 %packed, <2 x i1> %two, <2 x i32> splat (i32 9))
  %p8 = getelementptr i32, ptr addrspace(1) %out, i32 8
  store <2 x i32> %expanded, ptr addrspace(1) %p8, align 4
  %p10 = getelementptr i32, ptr addrspace(1) %out, i32 10
  %targets = getelementptr i32, ptr addrspace(1) %p10, <5 x i8> <i8 0, i8 100, i8 1, i8 100, i8 100>
  call void @llvm.masked.scatter.v5i32.v5p1(<5 x i32> %values, <5 x ptr addrspace(1)> align 4 %targets, <5 x i1> %positive)
  %last = getelementptr i32, ptr addrspace(1) %out, i32 13
  %inside = getelementptr i8, ptr addrspace(1) %in, i32 3
  %aligned = call ptr addrspace(1) @llvm.ptrmask.p1.i64(ptr addrspace(1) %inside, i64 -4)
  %first = load i32, ptr addrspace(1) %aligned
  store i32 %first, ptr addrspace(1) %last
  ret void
}
