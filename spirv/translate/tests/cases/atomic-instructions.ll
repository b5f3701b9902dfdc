; The IR's own atomics, with their scopes and orderings.
target triple = "spir64"

define spir_func i1 @atomics(ptr addrspace(1) %global, ptr addrspace(3) %local) {
  %old = load atomic i32, ptr addrspace(1) %global syncscope("device") acquire, align 4
  store atomic i32 %old, ptr addrspace(3) %local syncscope("workgroup") release, align 4
  %least = atomicrmw umin ptr addrspace(1) %global, i32 3 monotonic
  fence syncscope("singlethread") seq_cst
  %pair = cmpxchg ptr addrspace(1) %global, i32 %old, i32 %least release acquire
  %exchanged = extractvalue { i32, i1 } %pair, 1
  ret i1 %exchanged
}
