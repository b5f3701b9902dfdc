; Accesses branch only where local memory is made generic.
define spir_kernel void @with_local(ptr addrspace(3) %p) {
  %g = addrspacecast ptr addrspace(3) %p to ptr addrspace(4)
  %first = load volatile i32, ptr addrspace(4) %g, align 4
  %second = load atomic i32, ptr addrspace(4) %g acquire, align 4
  store i32 %second, ptr addrspace(4) %g, align 4, !nontemporal !0
  ret void
}
define i32 @without_local(ptr addrspace(1) %p) "CMGenxMain" {
  %g = addrspacecast ptr addrspace(1) %p to ptr addrspace(4)
  %value = load i32, ptr addrspace(4) %g, align 4
  ret i32 %value
}
!0 = !{i32 1}

; passes: genx-gas-dynamic-resolution
;| define spir_kernel void @with_local(ptr addrspace(3) %p) {
;|   %g = addrspacecast ptr addrspace(3) %p to ptr addrspace(4)
;|   %1 = ptrtoint ptr addrspace(4) %g to i64
;|   %2 = bitcast i64 %1 to <2 x i32>
;|   %3 = insertelement <2 x i32> %2, i32 1073741824, i64 1
;|   %4 = bitcast <2 x i32> %3 to i64
;|   %5 = icmp eq ptr addrspace(4) %g, null
;|   %6 = select i1 %5, i64 0, i64 %4
;|   %g.tagged = inttoptr i64 %6 to ptr addrspace(4)
;|   %7 = ptrtoint ptr addrspace(4) %g.tagged to i64
;|   %8 = bitcast i64 %7 to <2 x i32>
;|   %9 = extractelement <2 x i32> %8, i64 1
;|   %isLocalTag = icmp eq i32 %9, 1073741824
;|   br i1 %isLocalTag, label %LocalBlock, label %GlobalBlock
;|
;| LocalBlock:                                       ; preds = %0
;|   %10 = addrspacecast ptr addrspace(4) %g.tagged to ptr addrspace(3)
;|   %localLoad = load volatile i32, ptr addrspace(3) %10, align 4
;|   br label %12
;|
;| GlobalBlock:                                      ; preds = %0
;|   %11 = addrspacecast ptr addrspace(4) %g.tagged to ptr addrspace(1)
;|   %globalLoad = load volatile i32, ptr addrspace(1) %11, align 4
;|   br label %12
;|
;| 12:                                               ; preds = %GlobalBlock, %LocalBlock
;|   %first = phi i32 [ %localLoad, %LocalBlock ], [ %globalLoad, %GlobalBlock ]
;|   %13 = ptrtoint ptr addrspace(4) %g.tagged to i64
;|   %14 = bitcast i64 %13 to <2 x i32>
;|   %15 = extractelement <2 x i32> %14, i64 1
;|   %isLocalTag6 = icmp eq i32 %15, 1073741824
;|   br i1 %isLocalTag6, label %LocalBlock2, label %GlobalBlock4
;|
;| LocalBlock2:                                      ; preds = %12
;|   %16 = addrspacecast ptr addrspace(4) %g.tagged to ptr addrspace(3)
;|   %localLoad3 = load atomic i32, ptr addrspace(3) %16 acquire, align 4
;|   br label %18
;|
;| GlobalBlock4:                                     ; preds = %12
;|   %17 = addrspacecast ptr addrspace(4) %g.tagged to ptr addrspace(1)
;|   %globalLoad5 = load atomic i32, ptr addrspace(1) %17 acquire, align 4
;|   br label %18
;|
;| 18:                                               ; preds = %GlobalBlock4, %LocalBlock2
;|   %second = phi i32 [ %localLoad3, %LocalBlock2 ], [ %globalLoad5, %GlobalBlock4 ]
;|   %19 = ptrtoint ptr addrspace(4) %g.tagged to i64
;|   %20 = bitcast i64 %19 to <2 x i32>
;|   %21 = extractelement <2 x i32> %20, i64 1
;|   %isLocalTag10 = icmp eq i32 %21, 1073741824
;|   br i1 %isLocalTag10, label %LocalBlock8, label %GlobalBlock9
;|
;| LocalBlock8:                                      ; preds = %18
;|   %22 = addrspacecast ptr addrspace(4) %g.tagged to ptr addrspace(3)
;|   store i32 %second, ptr addrspace(3) %22, align 4, !nontemporal !0
;|   br label %24
;|
;| GlobalBlock9:                                     ; preds = %18
;|   %23 = addrspacecast ptr addrspace(4) %g.tagged to ptr addrspace(1)
;|   store i32 %second, ptr addrspace(1) %23, align 4, !nontemporal !0
;|   br label %24
;|
;| 24:                                               ; preds = %GlobalBlock9, %LocalBlock8
;|   ret void
;| }
;|
;| define i32 @without_local(ptr addrspace(1) %p) #0 {
;|   %g = addrspacecast ptr addrspace(1) %p to ptr addrspace(4)
;|   %1 = addrspacecast ptr addrspace(4) %g to ptr addrspace(1)
;|   %globalOrPrivateLoad = load i32, ptr addrspace(1) %1, align 4
;|   ret i32 %globalOrPrivateLoad
;| }
;|
;| attributes #0 = { "CMGenxMain" }
;|
;| !0 = !{i32 1}
