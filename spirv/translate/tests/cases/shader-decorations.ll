; A decoration that only shaders have declares their capability.
target triple = "spir64"

@g = addrspace(1) global float 1.0, !spirv.Decorations !{!{i32 33, i32 4}, !{i32 34, i32 0}}

define spir_kernel void @k(float %x) {
  %y = fmul float %x, %x, !spirv.Decorations !{!{i32 0}, !{i32 27, i32 3}}
  store float %y, ptr addrspace(1) @g
  ret void
}
