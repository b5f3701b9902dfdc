; Math, integer, relational and conversion functions, vector loads and stores, and printf.
target triple = "spir64"

@format = private addrspace(2) constant [3 x i8] c"%f\00"

define spir_func void @math(<4 x float> %v, float %x, i32 %n, ptr addrspace(1) %p) {
  %clamped = call <4 x float> @_Z5clampDv4_fff(<4 x float> %v, float 0.0, float %x)
  %larger = call float @_Z3maxff(float %x, float 1.0)
  %signed = call i32 @_Z3minii(i32 %n, i32 1)
  %unsigned = call i32 @_Z3minjj(i32 %n, i32 1)
  %fraction = call <4 x float> @_Z5frexpDv4_fPU3AS1Dv4_i(<4 x float> %v, ptr addrspace(1) %p)
  %dot = call float @_Z3dotDv4_fS_(<4 x float> %v, <4 x float> %clamped)
  %nans = call <4 x i32> @_Z5isnanDv4_f(<4 x float> %v)
  %less = call i32 @_Z6islessff(float %x, float %dot)
  %any = call i32 @_Z3anyDv4_i(<4 x i32> %nans)
  %byte = call i8 @_Z21convert_uchar_sat_rtnf(float %x)
  %positive = call i32 @_Z16convert_uint_sati(i32 %n)
  %unchanged = call i32 @_Z12convert_uinti(i32 %n)
  %loaded = call <4 x float> @_Z6vload4mPU3AS1Kf(i64 1, ptr addrspace(1) %p)
  call void @_Z17vstorea_half4_rtzDv4_fmPU3AS1Dh(<4 x float> %loaded, i64 2, ptr addrspace(1) %p)
  %printed = call i32 (ptr addrspace(2), ...) @printf(ptr addrspace(2) @format, i32 %unchanged)
  call void @_Z4stepPU3AS14Game(ptr addrspace(1) %p)
  ret void
}

declare <4 x float> @_Z5clampDv4_fff(<4 x float>, float, float)
declare float @_Z3maxff(float, float)
declare i32 @_Z3minii(i32, i32)
declare i32 @_Z3minjj(i32, i32)
declare <4 x float> @_Z5frexpDv4_fPU3AS1Dv4_i(<4 x float>, ptr addrspace(1))
declare float @_Z3dotDv4_fS_(<4 x float>, <4 x float>)
declare <4 x i32> @_Z5isnanDv4_f(<4 x float>)
declare i32 @_Z6islessff(float, float)
declare i32 @_Z3anyDv4_i(<4 x i32>)
declare i8 @_Z21convert_uchar_sat_rtnf(float)
declare i32 @_Z16convert_uint_sati(i32)
declare i32 @_Z12convert_uinti(i32)
declare <4 x float> @_Z6vload4mPU3AS1Kf(i64, ptr addrspace(1))
declare void @_Z17vstorea_half4_rtzDv4_fmPU3AS1Dh(<4 x float>, i64, ptr addrspace(1))
declare i32 @printf(ptr addrspace(2), ...)
declare void @_Z4stepPU3AS14Game(ptr addrspace(1))
