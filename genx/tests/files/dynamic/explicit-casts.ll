; An explicit cast tests the tags that can occur.
declare ptr addrspace(1) @llvm.vc.internal.cast.to.ptr.explicit.p1(ptr addrspace(4))
declare ptr addrspace(3) @llvm.vc.internal.cast.to.ptr.explicit.p3(ptr addrspace(4))
declare void @use(ptr addrspace(1), ptr addrspace(3))
define void @anywhere(ptr addrspace(4) %g) {
  %a = call ptr addrspace(1) @llvm.vc.internal.cast.to.ptr.explicit.p1(ptr addrspace(4) %g)
  call void @use(ptr addrspace(1) %a, ptr addrspace(3) null)
  ret void
}
define spir_kernel void @only_global(ptr addrspace(1) %p) {
  %g = addrspacecast ptr addrspace(1) %p to ptr addrspace(4)
  %a = call ptr addrspace(1) @llvm.vc.internal.cast.to.ptr.explicit.p1(ptr addrspace(4) %g)
  %b = call ptr addrspace(3) @llvm.vc.internal.cast.to.ptr.explicit.p3(ptr addrspace(4) %g)
  call void @use(ptr addrspace(1) %a, ptr addrspace(3) %b)
  ret void
}

; passes: genx-gas-dynamic-resolution
;| declare ptr addrspace(1) @llvm.vc.internal.cast.to.ptr.explicit.p1(ptr addrspace(4))
;|
;| declare ptr addrspace(3) @llvm.vc.internal.cast.to.ptr.explicit.p3(ptr addrspace(4))
;|
;| declare void @use(ptr addrspace(1), ptr addrspace(3))
;|
;| define void @anywhere(ptr addrspace(4) %g) {
;|   %1 = ptrtoint ptr addrspace(4) %g to i64
;|   %2 = bitcast i64 %1 to <2 x i32>
;|   %3 = extractelement <2 x i32> %2, i64 1
;|   %4 = and i32 %3, -536870912
;|   %isPrivateTag = icmp eq i32 %4, 536870912
;|   %5 = ptrtoint ptr addrspace(4) %g to i64
;|   %6 = bitcast i64 %5 to <2 x i32>
;|   %7 = extractelement <2 x i32> %6, i64 1
;|   %isLocalTag = icmp eq i32 %7, 1073741824
;|   %8 = or i1 %isPrivateTag, %isLocalTag
;|   %9 = icmp eq i1 %8, false
;|   %10 = addrspacecast ptr addrspace(4) %g to ptr addrspace(1)
;|   %11 = ptrtoint ptr addrspace(1) %10 to i64
;|   %12 = lshr i64 %11, 61
;|   %13 = icmp eq i64 %12, 1
;|   %14 = sub i64 %11, 2305843009213693952
;|   %15 = select i1 %13, i64 %14, i64 %11
;|   %16 = inttoptr i64 %15 to ptr addrspace(1)
;|   %17 = select i1 %9, ptr addrspace(1) %16, ptr addrspace(1) null
;|   call void @use(ptr addrspace(1) %17, ptr addrspace(3) null)
;|   ret void
;| }
;|
;| define spir_kernel void @only_global(ptr addrspace(1) %p) {
;|   %g = addrspacecast ptr addrspace(1) %p to ptr addrspace(4)
;|   %1 = addrspacecast ptr addrspace(4) %g to ptr addrspace(1)
;|   %2 = select i1 true, ptr addrspace(1) %1, ptr addrspace(1) null
;|   call void @use(ptr addrspace(1) %2, ptr addrspace(3) null)
;|   ret void
;| }
