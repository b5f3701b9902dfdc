; frexp, ldexp and powi on scalars and odd vectors, and the remainder of a division.
; in: 1103101952 3
; out: 1061158912 5 192 13824 -3 5
define spir_kernel void @test(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %x = load float, ptr addrspace(1) %in
  %second = getelementptr i32, ptr addrspace(1) %in, i32 1
  %n = load i32, ptr addrspace(1) %second
  %parts = call { float, i32 } @llvm.frexp.f32.i32(float %x)
  %fraction = extractvalue { float, i32 } %parts, 0
  %r0 = bitcast float %fraction to i32
  %lanes = insertelement <5 x float> splat (float 1.0), float %x, i32 4
  %all = call { <5 x float>, <5 x i16> } @llvm.frexp.v5f32.v5i16(<5 x float> %lanes)
  %exponents = extractvalue { <5 x float>, <5 x i16> } %all, 1
  %exponent = extractelement <5 x i16> %exponents, i32 4
  %r1 = sext i16 %exponent to i32
  %scaled = call float @llvm.ldexp.f32.i32(float %x, i32 %n)
  %r2 = fptosi float %scaled to i32
  %cubes = call <5 x float> @llvm.powi.v5f32.i32(<5 x float> %lanes, i32 %n)
  %cube = extractelement <5 x float> %cubes, i32 4
  %r3 = call i32 @llvm.lround.i32.f32(float %cube)
  %negative = fneg float %x
  %rest = frem float %negative, 7.0
  %r4 = fptosi float %rest to i32
  %four = insertelement <4 x float> splat (float 1.0), float %x, i32 2
  %inverses = call <4 x float> @llvm.powi.v4f32.i32(<4 x float> %four, i32 -1)
  %inverse = extractelement <4 x float> %inverses, i32 2
  %times = fmul float %inverse, 120.0
  %r5 = call i32 @llvm.lrint.i32.f32(float %times)
  %v0 = insertvalue [6 x i32] poison, i32 %r0, 0
  %v1 = insertvalue [6 x i32] %v0, i32 %r1, 1
  %v2 = insertvalue [6 x i32] %v1, i32 %r2, 2
  %v3 = insertvalue [6 x i32] %v2, i32 %r3, 3
  %v4 = insertvalue [6 x i32] %v3, i32 %r4, 4
  %v5 = insertvalue [6 x i32] %v4, i32 %r5, 5
  store [6 x i32] %v5, ptr addrspace(1) %out
  ret void
}
