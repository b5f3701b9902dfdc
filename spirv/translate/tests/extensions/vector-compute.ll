; The attributes of kernels, functions, parameters and variables.
; OPTIONS: ext=+SPV_INTEL_vector_compute,+SPV_INTEL_float_controls2
; UNKNOWN TO SPIRV-VAL: the number of SingleElementVectorINTEL
target triple = "spir64"

@registers = internal global <32 x i8> undef #0
@single = external global ptr #1

define spir_func "VCSingleElementVector" i8 @lane(ptr %from) "VCFunction" "VCStackCall" "VCFloatControl"="1072" {
  %value = load i8, ptr %from
  ret i8 %value
}

define spir_kernel void @kernel(i32 "VCArgumentIOKind"="2" %x) "VCFunction" "VCSLMSize"="512" "VCNamedBarrierCount"="3" "VCFloatControl"="145" {
  %first = call spir_func i8 @lane(ptr @registers)
  ret void
}

attributes #0 = { "VCGlobalVariable" "VCByteOffset"="64" "VCVolatile" }
attributes #1 = { "VCGlobalVariable" "VCSingleElementVector"="2" }
