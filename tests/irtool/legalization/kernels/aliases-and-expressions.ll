; Aliases, through other aliases, and constant expressions of odd types.
; in: 1
; out: 30 31 8 0
@table = internal addrspace(2) constant [4 x i32] [i32 10, i32 20, i32 30, i32 40], align 16
@third = internal alias i32, getelementptr (i32, ptr addrspace(2) @second, i32 1)
@second = internal alias i32, getelementptr (i32, ptr addrspace(2) @table, i32 1)
@plus = alias i32 (i32, i32), ptr @add

define spir_func i32 @add(i32 %a, i32 %b) {
  %sum = add i32 %a, %b
  ret i32 %sum
}

define spir_kernel void @test(ptr addrspace(1) %out, ptr addrspace(1) %in) {
entry:
  %one = load i32, ptr addrspace(1) %in
  %r0 = load i32, ptr addrspace(2) @third
  %r1 = call spir_func i32 @plus(i32 %r0, i32 %one)
  %low = and i4 ptrtoint (ptr addrspace(2) @third to i4), -1
  %r2 = zext i4 %low to i32
  br label %next
next:
  %lanes = phi <2 x i3> [ <i3 1, i3 ptrtoint (ptr addrspace(2) @table to i3)>, %entry ]
  %lane = extractelement <2 x i3> %lanes, i32 %one
  %r3 = zext i3 %lane to i32
  %v0 = insertvalue [4 x i32] poison, i32 %r0, 0
  %v1 = insertvalue [4 x i32] %v0, i32 %r1, 1
  %v2 = insertvalue [4 x i32] %v1, i32 %r2, 2
  %v3 = insertvalue [4 x i32] %v2, i32 %r3, 3
  store [4 x i32] %v3, ptr addrspace(1) %out
  ret void
}
