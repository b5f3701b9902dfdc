; Unreachable blocks that use themselves, blocks out of order, a switch on i1 and i128, and an alloca in a loop.
; in: 4
; out: 6 20 3
define internal spir_func void @put(ptr %slot, i32 %value) noinline {
  store i32 %value, ptr %slot
  ret void
}

define spir_kernel void @test(ptr addrspace(1) %out, ptr addrspace(1) %in) {
entry:
  %count = load i32, ptr addrspace(1) %in
  br label %loop
dead:
  %self = add i24 %self, 1
  %wide = zext i24 %self to i32
  br i1 true, label %dead, label %done
chosen:
  %r1 = phi i32 [ 10, %exit ], [ 20, %even ]
  %big = zext i32 %count to i128
  %shifted = shl i128 %big, 70
  switch i128 %shifted, label %done [ i128 4, label %done  i128 4722366482869645213696, label %four ]
four:
  br label %done
even:
  br label %chosen
exit:
  %odd = trunc i32 %count to i1
  switch i1 %odd, label %chosen [ i1 false, label %even ]
loop:
  %index = phi i32 [ 0, %entry ], [ %next, %loop ]
  %sum = phi i32 [ 0, %entry ], [ %r0, %loop ]
  %slot = alloca i32, i7 2
  call spir_func void @put(ptr %slot, i32 %index)
  %value = load i32, ptr %slot
  %r0 = add i32 %sum, %value
  %next = add i32 %index, 1
  %again = icmp ult i32 %next, %count
  br i1 %again, label %loop, label %exit
done:
  %r2 = phi i32 [ %wide, %dead ], [ 2, %chosen ], [ 2, %chosen ], [ 3, %four ]
  %v0 = insertvalue [3 x i32] poison, i32 %r0, 0
  %v1 = insertvalue [3 x i32] %v0, i32 %r1, 1
  %v2 = insertvalue [3 x i32] %v1, i32 %r2, 2
  store [3 x i32] %v2, ptr addrspace(1) %out
  ret void
}
