; What a freeze gives is one value, whichever poison or undefined value reached it.
; in: 2147483647
; out: 0 0 0 1
define spir_kernel void @test(ptr addrspace(1) %out, ptr addrspace(1) %in) {
entry:
  %greatest = load i32, ptr addrspace(1) %in
  %over = add nsw i32 %greatest, 1
  %a = freeze i32 %over
  %r0 = sub i32 %a, %a
  %far = shl i32 %greatest, 40
  %b = freeze i32 %far
  %r1 = xor i32 %b, %b
  %huge = fptosi float 0x4600000000000000 to i32
  %c = freeze i32 %huge
  %r2 = and i32 %c, 0
  %odd = trunc i32 %greatest to i1
  br i1 %odd, label %join, label %set
set:
  br label %join
join:
  %maybe = phi i1 [ poison, %entry ], [ true, %set ]
  %d = freeze i1 %maybe
  br i1 %d, label %yes, label %done
yes:
  br label %done
done:
  %went = phi i1 [ true, %yes ], [ false, %join ]
  %agrees = icmp eq i1 %went, %d
  %r3 = zext i1 %agrees to i32
  %v0 = insertvalue [4 x i32] poison, i32 %r0, 0
  %v1 = insertvalue [4 x i32] %v0, i32 %r1, 1
  %v2 = insertvalue [4 x i32] %v1, i32 %r2, 2
  %v3 = insertvalue [4 x i32] %v2, i32 %r3, 3
  store [4 x i32] %v3, ptr addrspace(1) %out
  ret void
}
