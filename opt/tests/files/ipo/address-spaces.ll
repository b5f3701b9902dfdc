; A generic pointer from one space is accessed in it, around a loop too. One from two spaces stays generic.
target triple = "spir64-unknown-unknown"

@shared = internal addrspace(3) global [4 x i32] undef

define spir_kernel void @k(ptr addrspace(1) %g, i1 %c) {
entry:
  %start = addrspacecast ptr addrspace(1) %g to ptr addrspace(4)
  br label %loop
loop:
  %p = phi ptr addrspace(4) [ %start, %entry ], [ %next, %loop ]
  %v = load i32, ptr addrspace(4) getelementptr (i32, ptr addrspace(4) addrspacecast (ptr addrspace(3) @shared to ptr addrspace(4)), i64 1)
  store i32 %v, ptr addrspace(4) %p
  %next = getelementptr inbounds i32, ptr addrspace(4) %p, i64 1
  br i1 %c, label %loop, label %end
end:
  %either = select i1 %c, ptr addrspace(4) %start, ptr addrspace(4) addrspacecast (ptr addrspace(3) @shared to ptr addrspace(4))
  store i32 0, ptr addrspace(4) %either
  ret void
}

; passes: infer-address-spaces,dce
;| target triple = "spir64-unknown-unknown"
;|
;| @shared = internal addrspace(3) global [4 x i32] undef
;|
;| define spir_kernel void @k(ptr addrspace(1) %g, i1 %c) {
;| entry:
;|   %start = addrspacecast ptr addrspace(1) %g to ptr addrspace(4)
;|   br label %loop
;|
;| loop:                                             ; preds = %loop, %entry
;|   %0 = phi ptr addrspace(1) [ %g, %entry ], [ %1, %loop ]
;|   %v = load i32, ptr addrspace(3) getelementptr (i32, ptr addrspace(3) @shared, i64 1)
;|   store i32 %v, ptr addrspace(1) %0
;|   %1 = getelementptr inbounds i32, ptr addrspace(1) %0, i64 1
;|   br i1 %c, label %loop, label %end
;|
;| end:                                              ; preds = %loop
;|   %either = select i1 %c, ptr addrspace(4) %start, ptr addrspace(4) addrspacecast (ptr addrspace(3) @shared to ptr addrspace(4))
;|   store i32 0, ptr addrspace(4) %either
;|   ret void
;| }
