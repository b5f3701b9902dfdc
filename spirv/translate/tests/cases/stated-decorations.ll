; The ids of a decoration come before what it decorates, and a rounding mode stays only on a conversion of floats.
; OPTIONS: max-version=1.6
target triple = "spir64"

@g = addrspace(1) global i8 1, !spirv.Decorations !{!{i32 27, i32 2}, !{i32 46, i32 64}, !{i32 47, i32 9}}

declare i32 @__spirv_SpecConstant(i32, i32)
declare i16 @__spirv_UConvert_Rushort_rtz(i32)
declare half @__spirv_FConvert_Rhalf_rtn(float)

define half @f(float %x, i1 %b) !spirv.ParameterDecorations !{!{!{i32 39, i32 1}, !{i32 19}}, !{}} {
  %n = call i32 @__spirv_SpecConstant(i32 0, i32 5), !spirv.Decorations !{!{i32 27, i32 3}}
  %short = call i16 @__spirv_UConvert_Rushort_rtz(i32 %n)
  %exact = uitofp i1 %b to float, !spirv.Decorations !{!{i32 39, i32 2}}
  %nearest = fadd float %x, %exact, !spirv.Decorations !{!{i32 39, i32 0}}
  %up = sitofp i32 %n to float, !spirv.Decorations !{!{i32 39, i32 2}}
  %same = bitcast float %up to float, !spirv.Decorations !{!{i32 39, i32 1}}
  %down = call half @__spirv_FConvert_Rhalf_rtn(float %same)
  ret half %down
}
