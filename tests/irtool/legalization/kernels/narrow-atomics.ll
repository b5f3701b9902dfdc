; Atomic operations on bytes, halves of words and pointers change nothing beside them.
; in: 255
; out: 67305729 -65281 2 1 0 -1 255
@shared = internal addrspace(3) global ptr addrspace(1) undef, align 8

define spir_kernel void @test(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %own = alloca i8
  %word = load i32, ptr addrspace(1) %in
  %ones = trunc i32 %word to i8
  store i32 67305985, ptr addrspace(1) %out
  %p1 = getelementptr i8, ptr addrspace(1) %out, i32 1
  %found = atomicrmw add ptr addrspace(1) %p1, i8 %ones seq_cst
  %p4 = getelementptr i8, ptr addrspace(1) %out, i32 4
  store atomic i8 %ones, ptr addrspace(1) %p4 release, align 1
  %p6 = getelementptr i8, ptr addrspace(1) %out, i32 6
  %won = cmpxchg ptr addrspace(1) %p6, i16 0, i16 -1 acq_rel acquire
  %lost = cmpxchg ptr addrspace(1) %p6, i16 0, i16 5 release acquire
  %a = zext i8 %found to i32
  %first = extractvalue { i16, i1 } %won, 1
  %b = zext i1 %first to i32
  %second = extractvalue { i16, i1 } %lost, 1
  %c = zext i1 %second to i32
  store i8 3, ptr %own
  atomicrmw min ptr %own, i8 %ones monotonic
  %least = load atomic i8, ptr %own monotonic, align 1
  %d = sext i8 %least to i32
  store atomic ptr addrspace(1) %out, ptr addrspace(3) @shared monotonic, align 8
  cmpxchg ptr addrspace(3) @shared, ptr addrspace(1) %out, ptr addrspace(1) %in seq_cst seq_cst
  %swapped = atomicrmw xchg ptr addrspace(3) @shared, ptr addrspace(1) null seq_cst
  %e = load i32, ptr addrspace(1) %swapped
  %v0 = insertelement <5 x i32> poison, i32 %a, i32 0
  %v1 = insertelement <5 x i32> %v0, i32 %b, i32 1
  %v2 = insertelement <5 x i32> %v1, i32 %c, i32 2
  %v3 = insertelement <5 x i32> %v2, i32 %d, i32 3
  %v4 = insertelement <5 x i32> %v3, i32 %e, i32 4
  %rest = getelementptr i32, ptr addrspace(1) %out, i32 2
  store <5 x i32> %v4, ptr addrspace(1) %rest, align 4
  ret void
}
