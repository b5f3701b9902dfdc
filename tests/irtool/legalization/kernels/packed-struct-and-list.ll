; A packed struct, a linked list, and a pointer that passes through an integer.
; in: 67305985 134678021 2
; out: 84148994 1798 30 2
%packed = type <{ i8, i32, i16 }>
%node = type { i32, ptr addrspace(2) }
@first = internal addrspace(2) constant %node { i32 10, ptr addrspace(2) @second }
@second = internal addrspace(2) constant %node { i32 20, ptr addrspace(2) null }

define spir_kernel void @test(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %all = load %packed, ptr addrspace(1) %in, align 1
  %r0 = extractvalue %packed %all, 1
  %field = getelementptr %packed, ptr addrspace(1) %in, i32 0, i32 2
  %short = load i16, ptr addrspace(1) %field, align 1
  %r1 = zext i16 %short to i32
  %head = load %node, ptr addrspace(2) @first
  %a = extractvalue %node %head, 0
  %next = extractvalue %node %head, 1
  %b = load i32, ptr addrspace(2) %next
  %r2 = add i32 %a, %b
  %address = ptrtoint ptr addrspace(1) %in to i128
  %further = add i128 %address, 8
  %pointer = inttoptr i128 %further to ptr addrspace(1)
  %r3 = load i32, ptr addrspace(1) %pointer
  %v0 = insertvalue [4 x i32] poison, i32 %r0, 0
  %v1 = insertvalue [4 x i32] %v0, i32 %r1, 1
  %v2 = insertvalue [4 x i32] %v1, i32 %r2, 2
  %v3 = insertvalue [4 x i32] %v2, i32 %r3, 3
  store [4 x i32] %v3, ptr addrspace(1) %out
  ret void
}
