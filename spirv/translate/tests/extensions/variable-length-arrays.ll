; An array of a count known at run time, and one of a specialization constant.
; OPTIONS: ext=+SPV_INTEL_variable_length_array
target triple = "spir64"

declare ptr @llvm.stacksave.p0()
declare void @llvm.stackrestore.p0(ptr)
declare i32 @_Z20__spirv_SpecConstantii(i32, i32)

define spir_kernel void @scratch(i64 %count) {
  %saved = call ptr @llvm.stacksave.p0()
  %array = alloca double, i64 %count, align 16
  store double 1.0, ptr %array
  call void @llvm.stackrestore.p0(ptr %saved)
  %length = call i32 @_Z20__spirv_SpecConstantii(i32 3, i32 8)
  %fixed = alloca i32, i32 %length
  ret void
}
