; After a trap, at any depth, the work-item stores nothing more.
; in: 3
; out: 1 4 0 0
define internal spir_func void @fail() noinline noreturn memory(inaccessiblemem: write) {
  call void @llvm.ubsantrap(i8 1)
  unreachable
}

define spir_func noundef range(i32 1, 9) i32 @checked(i32 returned %x) noinline memory(inaccessiblemem: write) {
entry:
  %is_small = icmp ult i32 %x, 5
  br i1 %is_small, label %fine, label %bad
bad:
  tail call spir_func void @fail() noreturn
  unreachable
fine:
  ret i32 %x
}

define spir_kernel void @put(ptr addrspace(1) %to, i32 %x) noinline {
  %y = tail call spir_func i32 @checked(i32 %x)
  store i32 %y, ptr addrspace(1) %to
  ret void
}

define spir_kernel void @test(ptr addrspace(1) %out, ptr addrspace(1) %in) {
entry:
  %step = load i32, ptr addrspace(1) %in
  br label %loop
loop:
  %to = phi ptr addrspace(1) [ %out, %entry ], [ %further, %loop ]
  %x = phi i32 [ 1, %entry ], [ %next, %loop ]
  call spir_kernel void @put(ptr addrspace(1) %to, i32 %x)
  %further = getelementptr i32, ptr addrspace(1) %to, i32 1
  %next = add i32 %x, %step
  %is_done = icmp ugt i32 %next, 10
  br i1 %is_done, label %exit, label %loop
exit:
  store i32 -1, ptr addrspace(1) %out
  ret void
}
