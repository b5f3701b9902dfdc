; Another kernel may call @set through a pointer, with local memory.
@hook = addrspace(1) global ptr @set
define void @set(ptr addrspace(4) %p) {
  store i32 1, ptr addrspace(4) %p
  ret void
}
define spir_kernel void @k(ptr addrspace(1) %p) {
  %g = addrspacecast ptr addrspace(1) %p to ptr addrspace(4)
  call void @set(ptr addrspace(4) %g)
  ret void
}

; passes: genx-gas-dynamic-resolution
;| @hook = addrspace(1) global ptr @set
;|
;| define void @set(ptr addrspace(4) %p) {
;|   %1 = ptrtoint ptr addrspace(4) %p to i64
;|   %2 = bitcast i64 %1 to <2 x i32>
;|   %3 = extractelement <2 x i32> %2, i64 1
;|   %isLocalTag = icmp eq i32 %3, 1073741824
;|   br i1 %isLocalTag, label %LocalBlock, label %GlobalBlock
;|
;| LocalBlock:                                       ; preds = %0
;|   %4 = addrspacecast ptr addrspace(4) %p to ptr addrspace(3)
;|   store i32 1, ptr addrspace(3) %4
;|   br label %6
;|
;| GlobalBlock:                                      ; preds = %0
;|   %5 = addrspacecast ptr addrspace(4) %p to ptr addrspace(1)
;|   store i32 1, ptr addrspace(1) %5
;|   br label %6
;|
;| 6:                                                ; preds = %GlobalBlock, %LocalBlock
;|   ret void
;| }
;|
;| define spir_kernel void @k(ptr addrspace(1) %p) {
;|   %g = addrspacecast ptr addrspace(1) %p to ptr addrspace(4)
;|   call void @set(ptr addrspace(4) %g)
;|   ret void
;| }
