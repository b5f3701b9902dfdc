; OPTIONS: ext=+SPV_NV_shader_atomic_fp16_vector
target triple = "spir64"

define void @f(ptr addrspace(1) %p, <2 x half> %pair) {
  %a = atomicrmw fsub ptr addrspace(1) %p, <2 x half> %pair monotonic
  %b = atomicrmw fmax ptr addrspace(1) %p, <4 x half> splat (half 2.0) monotonic
  ret void
}
