; Typed pointers to odd types, in a struct that refers to itself.
; in: 5
; out: -2 5
%node = type { i24, %node addrspace(2)* }
@tail = internal addrspace(2) constant %node { i24 -2, %node addrspace(2)* null }
@head = internal addrspace(2) constant %node { i24 1, %node addrspace(2)* @tail }

define internal spir_func i24 @read(i24* %from, i24 %plus) noinline {
  %value = load i24, i24* %from
  %sum = add i24 %value, %plus
  ret i24 %sum
}

define spir_kernel void @test(i32 addrspace(1)* %out, i32 addrspace(1)* %in) {
  %slots = alloca [2 x i24]
  %pointers = alloca <2 x i32 addrspace(1)*>
  store <2 x i32 addrspace(1)*> zeroinitializer, <2 x i32 addrspace(1)*>* %pointers
  %next = load %node addrspace(2)*, %node addrspace(2)* addrspace(2)* getelementptr (%node, %node addrspace(2)* @head, i32 0, i32 1)
  %field = getelementptr %node, %node addrspace(2)* %next, i32 0, i32 0
  %value = load i24, i24 addrspace(2)* %field
  %r0 = sext i24 %value to i32
  store i32 %r0, i32 addrspace(1)* %out
  %word = load i32, i32 addrspace(1)* %in
  %narrow = trunc i32 %word to i24
  %slot = getelementptr [2 x i24], [2 x i24]* %slots, i32 0, i32 1
  store i24 %narrow, i24* %slot
  %back = call spir_func i24 @read(i24* %slot, i24 0)
  %r1 = zext i24 %back to i32
  %second = getelementptr i32, i32 addrspace(1)* %out, i32 1
  store i32 %r1, i32 addrspace(1)* %second
  ret void
}
