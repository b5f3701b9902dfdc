; Each is split by its mask. A lane that is off may hold poison, and stays off.
declare <2 x i8> @llvm.masked.gather.v2i8.v2p4(<2 x ptr addrspace(4)>, <2 x i1>, <2 x i8>)
declare void @llvm.masked.scatter.v2i8.v2p4(<2 x i8>, <2 x ptr addrspace(4)>, <2 x i1>)
define spir_kernel void @k(<2 x ptr addrspace(3)> %p, <2 x i1> %mask) {
  %g = addrspacecast <2 x ptr addrspace(3)> %p to <2 x ptr addrspace(4)>
  %v = call <2 x i8> @llvm.masked.gather.v2i8.v2p4(<2 x ptr addrspace(4)> align 2 %g, <2 x i1> %mask, <2 x i8> poison)
  call void @llvm.masked.scatter.v2i8.v2p4(<2 x i8> %v, <2 x ptr addrspace(4)> align 2 %g, <2 x i1> %mask)
  ret void
}

; passes: genx-gas-dynamic-resolution
;| declare <2 x i8> @llvm.masked.gather.v2i8.v2p4(<2 x ptr addrspace(4)>, <2 x i1>, <2 x i8>)
;|
;| declare void @llvm.masked.scatter.v2i8.v2p4(<2 x i8>, <2 x ptr addrspace(4)>, <2 x i1>)
;|
;| define spir_kernel void @k(<2 x ptr addrspace(3)> %p, <2 x i1> %mask) {
;|   %g = addrspacecast <2 x ptr addrspace(3)> %p to <2 x ptr addrspace(4)>
;|   %1 = ptrtoint <2 x ptr addrspace(4)> %g to <2 x i64>
;|   %2 = bitcast <2 x i64> %1 to <4 x i32>
;|   %3 = call <4 x i32> @llvm.genx.wrregioni.v4i32.v2i32.i16.i1(<4 x i32> %2, <2 x i32> <i32 1073741824, i32 1073741824>, i32 2, i32 1, i32 0, i16 4, i32 undef, i1 true)
;|   %4 = bitcast <4 x i32> %3 to <2 x i64>
;|   %5 = icmp eq <2 x ptr addrspace(4)> %g, zeroinitializer
;|   %6 = select <2 x i1> %5, <2 x i64> zeroinitializer, <2 x i64> %4
;|   %g.tagged = inttoptr <2 x i64> %6 to <2 x ptr addrspace(4)>
;|   %7 = ptrtoint <2 x ptr addrspace(4)> %g.tagged to <2 x i64>
;|   %8 = bitcast <2 x i64> %7 to <4 x i32>
;|   %9 = call <2 x i32> @llvm.genx.rdregioni.v2i32.v4i32.i16(<4 x i32> %8, i32 2, i32 1, i32 0, i16 4, i32 undef)
;|   %isLocalTag = icmp eq <2 x i32> %9, <i32 1073741824, i32 1073741824>
;|   %10 = xor <2 x i1> %isLocalTag, <i1 true, i1 true>
;|   %11 = select <2 x i1> %mask, <2 x i1> %isLocalTag, <2 x i1> zeroinitializer
;|   %12 = addrspacecast <2 x ptr addrspace(4)> %g.tagged to <2 x ptr addrspace(3)>
;|   %v.local = call <2 x i8> @llvm.masked.gather.v2i8.v2p3(<2 x ptr addrspace(3)> align 2 %12, <2 x i1> %11, <2 x i8> poison)
;|   %13 = select <2 x i1> %mask, <2 x i1> %10, <2 x i1> zeroinitializer
;|   %14 = addrspacecast <2 x ptr addrspace(4)> %g.tagged to <2 x ptr addrspace(1)>
;|   %v.global = call <2 x i8> @llvm.masked.gather.v2i8.v2p1(<2 x ptr addrspace(1)> align 2 %14, <2 x i1> %13, <2 x i8> %v.local)
;|   %15 = ptrtoint <2 x ptr addrspace(4)> %g.tagged to <2 x i64>
;|   %16 = bitcast <2 x i64> %15 to <4 x i32>
;|   %17 = call <2 x i32> @llvm.genx.rdregioni.v2i32.v4i32.i16(<4 x i32> %16, i32 2, i32 1, i32 0, i16 4, i32 undef)
;|   %isLocalTag1 = icmp eq <2 x i32> %17, <i32 1073741824, i32 1073741824>
;|   %18 = xor <2 x i1> %isLocalTag1, <i1 true, i1 true>
;|   %19 = select <2 x i1> %mask, <2 x i1> %isLocalTag1, <2 x i1> zeroinitializer
;|   %20 = addrspacecast <2 x ptr addrspace(4)> %g.tagged to <2 x ptr addrspace(3)>
;|   call void @llvm.masked.scatter.v2i8.v2p3(<2 x i8> %v.global, <2 x ptr addrspace(3)> align 2 %20, <2 x i1> %19)
;|   %21 = select <2 x i1> %mask, <2 x i1> %18, <2 x i1> zeroinitializer
;|   %22 = addrspacecast <2 x ptr addrspace(4)> %g.tagged to <2 x ptr addrspace(1)>
;|   call void @llvm.masked.scatter.v2i8.v2p1(<2 x i8> %v.global, <2 x ptr addrspace(1)> align 2 %22, <2 x i1> %21)
;|   ret void
;| }
;|
;| ; Function Attrs: nounwind readnone
;| declare <4 x i32> @llvm.genx.wrregioni.v4i32.v2i32.i16.i1(<4 x i32>, <2 x i32>, i32, i32, i32, i16, i32, i1) #0
;|
;| ; Function Attrs: nounwind readnone
;| declare <2 x i32> @llvm.genx.rdregioni.v2i32.v4i32.i16(<4 x i32>, i32, i32, i32, i16, i32) #0
;|
;| declare <2 x i8> @llvm.masked.gather.v2i8.v2p3(<2 x ptr addrspace(3)>, <2 x i1>, <2 x i8>)
;|
;| declare <2 x i8> @llvm.masked.gather.v2i8.v2p1(<2 x ptr addrspace(1)>, <2 x i1>, <2 x i8>)
;|
;| declare void @llvm.masked.scatter.v2i8.v2p3(<2 x i8>, <2 x ptr addrspace(3)>, <2 x i1>)
;|
;| declare void @llvm.masked.scatter.v2i8.v2p1(<2 x i8>, <2 x ptr addrspace(1)>, <2 x i1>)
;|
;| attributes #0 = { nounwind readnone }
