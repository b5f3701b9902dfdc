; Each atomicrmw that SPIR-V has no opcode for leaves its result in one word.
; in: 6
; out: -5 0 6 9 0 1090519040 1082130432 1086324736 -2147483648 12
define spir_kernel void @test(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %six = load i32, ptr addrspace(1) %in
  store <8 x i32> <i32 12, i32 6, i32 0, i32 15, i32 2, i32 1073741824, i32 1092616192, i32 1073741824>, ptr addrspace(1) %out, align 4
  %found = atomicrmw nand ptr addrspace(1) %out, i32 %six seq_cst
  %p1 = getelementptr i32, ptr addrspace(1) %out, i32 1
  atomicrmw uinc_wrap ptr addrspace(1) %p1, i32 %six monotonic
  %p2 = getelementptr i32, ptr addrspace(1) %out, i32 2
  atomicrmw udec_wrap ptr addrspace(1) %p2, i32 %six syncscope("workgroup") acquire
  %p3 = getelementptr i32, ptr addrspace(1) %out, i32 3
  atomicrmw usub_cond ptr addrspace(1) %p3, i32 %six release
  %p4 = getelementptr i32, ptr addrspace(1) %out, i32 4
  atomicrmw usub_sat ptr addrspace(1) %p4, i32 %six acq_rel
  %float = sitofp i32 %six to float
  %p5 = getelementptr i32, ptr addrspace(1) %out, i32 5
  atomicrmw fadd ptr addrspace(1) %p5, float %float seq_cst
  %p6 = getelementptr i32, ptr addrspace(1) %out, i32 6
  atomicrmw fsub ptr addrspace(1) %p6, float %float seq_cst
  %p7 = getelementptr i32, ptr addrspace(1) %out, i32 7
  atomicrmw fmax ptr addrspace(1) %p7, float %float seq_cst
  %p8 = getelementptr i32, ptr addrspace(1) %out, i32 8
  atomicrmw fminimum ptr addrspace(1) %p8, float -0.0 seq_cst
  %p9 = getelementptr i32, ptr addrspace(1) %out, i32 9
  store atomic i32 %found, ptr addrspace(1) %p9 release, align 4
  fence seq_cst
  ret void
}
