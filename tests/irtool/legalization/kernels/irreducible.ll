; A loop with two entries carries odd values, and an aggregate too large to select by members.
; in: 5
; out: 23 7
define spir_kernel void @test(ptr addrspace(1) %out, ptr addrspace(1) %in) {
entry:
  %count = load i32, ptr addrspace(1) %in
  %odd = trunc i32 %count to i1
  br i1 %odd, label %double, label %step
step:
  %a = phi { i70, <3 x i9> } [ zeroinitializer, %entry ], [ %doubled, %double ]
  %low = extractvalue { i70, <3 x i9> } %a, 0
  %more = add i70 %low, 1
  %stepped = insertvalue { i70, <3 x i9> } %a, i70 %more, 0
  %again = icmp ult i70 %more, 20
  br i1 %again, label %double, label %done
double:
  %b = phi { i70, <3 x i9> } [ { i70 2, <3 x i9> splat (i9 7) }, %entry ], [ %stepped, %step ]
  %half = extractvalue { i70, <3 x i9> } %b, 0
  %twice = shl i70 %half, 1
  %doubled = insertvalue { i70, <3 x i9> } %b, i70 %twice, 0
  br label %step
done:
  %r0 = trunc i70 %more to i32
  %lane = extractvalue { i70, <3 x i9> } %stepped, 1
  %long = insertvalue [100 x <3 x i9>] zeroinitializer, <3 x i9> %lane, 99
  %chosen = select i1 %odd, [100 x <3 x i9>] %long, [100 x <3 x i9>] zeroinitializer
  %lanes = extractvalue [100 x <3 x i9>] %chosen, 99
  %seven = extractelement <3 x i9> %lanes, i32 2
  %r1 = zext i9 %seven to i32
  %v0 = insertvalue [2 x i32] poison, i32 %r0, 0
  %v1 = insertvalue [2 x i32] %v0, i32 %r1, 1
  store [2 x i32] %v1, ptr addrspace(1) %out
  ret void
}
