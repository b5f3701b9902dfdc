; A vector of addresses is made lane by lane.
; OPTIONS: ext=+SPV_INTEL_masked_gather_scatter
target triple = "spir64"

declare <2 x float> @llvm.masked.gather.v2f32.v2p1(<2 x ptr addrspace(1)>, i32, <2 x i1>, <2 x float>)
declare void @llvm.masked.scatter.v2f32.v2p1(<2 x float>, <2 x ptr addrspace(1)>, i32, <2 x i1>)

define spir_func void @move(ptr addrspace(1) %pairs, <2 x i64> %at, <2 x i1> %mask) {
  %seconds = getelementptr inbounds { i32, float }, ptr addrspace(1) %pairs, <2 x i64> %at, <2 x i32> <i32 1, i32 1>
  %values = call <2 x float> @llvm.masked.gather.v2f32.v2p1(<2 x ptr addrspace(1)> %seconds, i32 4, <2 x i1> %mask, <2 x float> zeroinitializer)
  call void @llvm.masked.scatter.v2f32.v2p1(<2 x float> %values, <2 x ptr addrspace(1)> %seconds, i32 2, <2 x i1> %mask)
  ret void
}
