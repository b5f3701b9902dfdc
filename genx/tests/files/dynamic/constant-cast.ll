; A cast in a constant is tagged like any other, and an atomic operation is resolved like a load.
@shared = internal addrspace(3) global i32 undef
define spir_kernel void @k() {
  %old = atomicrmw add ptr addrspace(4) addrspacecast (ptr addrspace(3) @shared to ptr addrspace(4)), i32 1 monotonic
  ret void
}

; passes: genx-gas-dynamic-resolution
;| @shared = internal addrspace(3) global i32 undef
;|
;| define spir_kernel void @k() {
;|   %1 = addrspacecast ptr addrspace(3) @shared to ptr addrspace(4)
;|   %2 = ptrtoint ptr addrspace(4) %1 to i64
;|   %3 = bitcast i64 %2 to <2 x i32>
;|   %4 = insertelement <2 x i32> %3, i32 1073741824, i64 1
;|   %5 = bitcast <2 x i32> %4 to i64
;|   %.tagged = inttoptr i64 %5 to ptr addrspace(4)
;|   %6 = ptrtoint ptr addrspace(4) %.tagged to i64
;|   %7 = bitcast i64 %6 to <2 x i32>
;|   %8 = extractelement <2 x i32> %7, i64 1
;|   %isLocalTag = icmp eq i32 %8, 1073741824
;|   br i1 %isLocalTag, label %LocalBlock, label %GlobalBlock
;|
;| LocalBlock:                                       ; preds = %0
;|   %9 = addrspacecast ptr addrspace(4) %.tagged to ptr addrspace(3)
;|   %10 = atomicrmw add ptr addrspace(3) %9, i32 1 monotonic
;|   br label %13
;|
;| GlobalBlock:                                      ; preds = %0
;|   %11 = addrspacecast ptr addrspace(4) %.tagged to ptr addrspace(1)
;|   %12 = atomicrmw add ptr addrspace(1) %11, i32 1 monotonic
;|   br label %13
;|
;| 13:                                               ; preds = %GlobalBlock, %LocalBlock
;|   %old = phi i32 [ %10, %LocalBlock ], [ %12, %GlobalBlock ]
;|   ret void
;| }
