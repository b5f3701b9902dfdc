; Hints to the optimizer, poison and weak linkage.
; OPTIONS: ext=+SPV_KHR_expect_assume,+SPV_EXT_arithmetic_fence,+SPV_EXT_optnone,+SPV_KHR_poison_freeze,+SPV_AMD_weak_linkage,+SPV_INTEL_fp_fast_math_mode
target triple = "spir64"

declare void @llvm.assume(i1)
declare i32 @llvm.expect.i32(i32, i32)
declare float @llvm.arithmetic.fence.f32(float)

@fallback = weak addrspace(1) global <2 x i32> <i32 1, i32 poison>

define spir_kernel void @hinted(i1 %holds, i32 %count, float %x) noinline optnone {
  call void @llvm.assume(i1 %holds)
  %likely = call i32 @llvm.expect.i32(i32 %count, i32 1)
  %sum = fadd reassoc float %x, %x
  %fenced = call float @llvm.arithmetic.fence.f32(float %sum)
  %any = freeze i32 poison
  store <2 x i32> <i32 2, i32 poison>, ptr addrspace(1) @fallback
  ret void
}
