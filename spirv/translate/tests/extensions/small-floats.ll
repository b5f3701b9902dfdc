; Numbers packed into one integer, clamping, and stochastic rounding.
; OPTIONS: ext=+SPV_EXT_float8,+SPV_EXT_ocp_microscaling_types,+SPV_INTEL_int4,+SPV_INTEL_fp_conversions
; UNKNOWN TO SPIRV-VAL: SPV_INTEL_fp_conversions
target triple = "spir64"

declare <4 x half> @__builtin_spirv_ConvertE2M1ToFP16EXT(i16)
declare <4 x i8> @__builtin_spirv_ClampConvertFP16ToE4M3INTEL(<4 x half>)
declare i16 @__builtin_spirv_ConvertFP16ToInt4INTEL(<4 x half>)
declare i8 @__builtin_spirv_StochasticRoundFP32ToE5M2INTEL(float, i32, ptr)

define spir_func i8 @convert(i16 %packed, ptr %next_seed) {
  %halves = call <4 x half> @__builtin_spirv_ConvertE2M1ToFP16EXT(i16 %packed)
  %bytes = call <4 x i8> @__builtin_spirv_ClampConvertFP16ToE4M3INTEL(<4 x half> %halves), !spirv.Decorations !{!{i32 39, i32 0}}
  %nibbles = call i16 @__builtin_spirv_ConvertFP16ToInt4INTEL(<4 x half> %halves)
  %rounded = call i8 @__builtin_spirv_StochasticRoundFP32ToE5M2INTEL(float 1.5, i32 7, ptr %next_seed)
  ret i8 %rounded
}
