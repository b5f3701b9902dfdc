; Atomic operations on private memory, at any type; and a narrow one on a variable smaller than a word.
; in: 5
; out: 5 8 1 12
@byte = internal addrspace(1) global i8 7

define spir_kernel void @test(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %wide = alloca i128, align 16
  %x = load i32, ptr addrspace(1) %in
  %first = zext i32 %x to i128
  store atomic i128 %first, ptr %wide release, align 16
  %old = atomicrmw add ptr %wide, i128 3 seq_cst
  %r0 = trunc i128 %old to i32
  %missed = cmpxchg ptr %wide, i128 0, i128 9 acq_rel monotonic
  %found = extractvalue { i128, i1 } %missed, 0
  %r1 = trunc i128 %found to i32
  cmpxchg ptr %wide, i128 8, i128 1 acq_rel monotonic
  %last = load atomic i128, ptr %wide acquire, align 16
  %r2 = trunc i128 %last to i32
  %step = trunc i32 %x to i8
  atomicrmw add ptr addrspace(1) @byte, i8 %step monotonic
  %sum = load i8, ptr addrspace(1) @byte
  %r3 = zext i8 %sum to i32
  %v0 = insertvalue [4 x i32] poison, i32 %r0, 0
  %v1 = insertvalue [4 x i32] %v0, i32 %r1, 1
  %v2 = insertvalue [4 x i32] %v1, i32 %r2, 2
  %v3 = insertvalue [4 x i32] %v2, i32 %r3, 3
  store [4 x i32] %v3, ptr addrspace(1) %out
  ret void
}
