; The signs of the least and the greatest zero; a sum that is not reassociated; 1 + 2^-30 upwards; 1 / 3 both ways.
; in: 0 -2147483648 1065353216 1287568416 813694976 1077936128
; out: -2147483648 0 0 1065353217 1051372203 1051372202
define spir_kernel void @test(ptr addrspace(1) %out, ptr addrspace(1) %in) strictfp {
  %all = load <6 x float>, ptr addrspace(1) %in, align 4
  %plus = extractelement <6 x float> %all, i32 0
  %minus = extractelement <6 x float> %all, i32 1
  %one = extractelement <6 x float> %all, i32 2
  %large = extractelement <6 x float> %all, i32 3
  %small = extractelement <6 x float> %all, i32 4
  %three = extractelement <6 x float> %all, i32 5
  %least = call float @llvm.minnum.f32(float %plus, float %minus)
  %greatest = call float @llvm.maxnum.f32(float %minus, float %plus)
  %sum = fadd fast float %one, %large
  %fenced = call float @llvm.arithmetic.fence.f32(float %sum)
  %nothing = fsub fast float %fenced, %large
  %up = call float @llvm.experimental.constrained.fadd.f32(float %one, float %small, metadata !"round.upward", metadata !"fpexcept.ignore")
  %third = fdiv float %one, %three
  %under = call float @llvm.experimental.constrained.fdiv.f32(float %one, float %three, metadata !"round.downward", metadata !"fpexcept.ignore")
  %r0 = insertelement <6 x float> poison, float %least, i32 0
  %r1 = insertelement <6 x float> %r0, float %greatest, i32 1
  %r2 = insertelement <6 x float> %r1, float %nothing, i32 2
  %r3 = insertelement <6 x float> %r2, float %up, i32 3
  %r4 = insertelement <6 x float> %r3, float %third, i32 4
  %r5 = insertelement <6 x float> %r4, float %under, i32 5
  store <6 x float> %r5, ptr addrspace(1) %out, align 4
  ret void
}
