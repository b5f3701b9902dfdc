; An alloca in the generic space is private memory, and its lifetime markers are no accesses.
declare void @llvm.lifetime.start.p4(ptr addrspace(4))
declare ptr @__to_private(ptr addrspace(4))
define spir_kernel void @k(ptr addrspace(1) %out) {
  %own = alloca i32, addrspace(4)
  call void @llvm.lifetime.start.p4(ptr addrspace(4) %own)
  %back = call ptr @__to_private(ptr addrspace(4) %own)
  store ptr %back, ptr addrspace(1) %out
  ret void
}

; passes: genx-gas-dynamic-resolution
;| declare void @llvm.lifetime.start.p4(ptr addrspace(4))
;|
;| declare ptr @__to_private(ptr addrspace(4))
;|
;| define spir_kernel void @k(ptr addrspace(1) %out) {
;|   %1 = alloca i32, addrspace(4)
;|   %2 = ptrtoint ptr addrspace(4) %1 to i64
;|   %3 = add i64 %2, 2305843009213693952
;|   %own = inttoptr i64 %3 to ptr addrspace(4)
;|   %4 = ptrtoint ptr addrspace(4) %own to i64
;|   %5 = bitcast i64 %4 to <2 x i32>
;|   %6 = extractelement <2 x i32> %5, i64 1
;|   %7 = and i32 %6, -536870912
;|   %isPrivateTag = icmp eq i32 %7, 536870912
;|   %8 = addrspacecast ptr addrspace(4) %own to ptr
;|   %9 = ptrtoint ptr %8 to i64
;|   %10 = lshr i64 %9, 61
;|   %11 = icmp eq i64 %10, 1
;|   %12 = sub i64 %9, 2305843009213693952
;|   %13 = select i1 %11, i64 %12, i64 %9
;|   %14 = inttoptr i64 %13 to ptr
;|   %15 = select i1 %isPrivateTag, ptr %14, ptr null
;|   store ptr %15, ptr addrspace(1) %out
;|   ret void
;| }
