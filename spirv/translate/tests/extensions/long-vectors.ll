; Arithmetic takes any length, and OpenCL.std takes pieces.
; OPTIONS: ext=+SPV_EXT_long_vector
target triple = "spir64"

define spir_func <5 x float> @roots(<5 x float> %x, <1 x float> %y) {
  %sum = fadd <5 x float> %x, %x
  %root = call <5 x float> @llvm.sqrt.v5f32(<5 x float> %sum)
  %size = call <1 x float> @llvm.fabs.v1f32(<1 x float> %y)
  ret <5 x float> %root
}
