; The length of an array may be a specialization constant. Its default is never zero.
target triple = "spir64"

declare i32 @__spirv_SpecConstant(i32, i32)

define spir_kernel void @k() {
  %rows = call i32 @__spirv_SpecConstant(i32 0, i32 3)
  %none = call i32 @__spirv_SpecConstant(i32 1, i32 0)
  %a = alloca float, i32 %rows, align 16
  %wide = zext i32 %rows to i64
  %b = alloca float, i64 %wide
  %d = alloca float, i32 %none
  store float 1.0, ptr %b
  ret void
}
