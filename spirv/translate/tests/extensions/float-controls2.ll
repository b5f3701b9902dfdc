; Fast-math masks, and the defaults that replace ContractionOff.
; OPTIONS: ext=+SPV_KHR_float_controls2,+SPV_KHR_fma,+SPV_INTEL_fp_max_error max-version=1.6
target triple = "spir64"

declare float @llvm.fma.f32(float, float, float)
declare float @llvm.fpbuiltin.sin.f32(float)

define spir_kernel void @masks(float %x, double %y) {
  %all = fadd fast float %x, %x
  %contract = fsub contract float %x, %x
  %reassoc = fdiv reassoc float %x, %x, !fpmath !{float 2.5}
  %rough = fdiv float %x, %x, !fpmath !{float 2.5}, !fpmath !{float 2.5}
  %sine = call float @llvm.fpbuiltin.sin.f32(float %x) "fpbuiltin-max-error"="4.0"
  %fused = call float @llvm.fma.f32(float %x, float %all, float %rough)
  %product = fmul double %y, %y
  %sum = fadd double %product, %y
  ret void
}
