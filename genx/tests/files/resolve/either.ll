; An access branches over the spaces that reach it.
@shared = internal addrspace(3) global i32 undef
define spir_kernel void @k(ptr addrspace(1) %g, i1 %c) {
  %cast = addrspacecast ptr addrspace(1) %g to ptr addrspace(4)
  %p = select i1 %c, ptr addrspace(4) %cast, ptr addrspace(4) addrspacecast (ptr addrspace(3) @shared to ptr addrspace(4))
  %q = getelementptr inbounds i32, ptr addrspace(4) %p, i64 0
  %old = atomicrmw volatile add ptr addrspace(4) %q, i32 1 syncscope("workgroup") acq_rel, align 4, !note !0
  ret void
}
!0 = !{}

; passes: resolve-generic
;| @shared = internal addrspace(3) global i32 undef
;|
;| define spir_kernel void @k(ptr addrspace(1) %g, i1 %c) {
;|   %escaped = alloca ptr addrspace(3), align 8
;|   store volatile ptr addrspace(3) @shared, ptr %escaped, align 8
;|   %1 = ptrtoint ptr addrspace(3) @shared to i64
;|   %2 = add i64 %1, 4611686018427387904
;|   %3 = inttoptr i64 %2 to ptr addrspace(1)
;|   %p = select i1 %c, ptr addrspace(1) %g, ptr addrspace(1) %3
;|   %q = getelementptr i32, ptr addrspace(1) %p, i64 0
;|   %4 = ptrtoint ptr addrspace(1) %q to i64
;|   %5 = lshr i64 %4, 61
;|   %6 = trunc i64 %5 to i32
;|   switch i32 %6, label %global [
;|     i32 2, label %local
;|   ]
;|
;| local:                                            ; preds = %0
;|   %7 = ptrtoint ptr addrspace(1) %q to i64
;|   %8 = and i64 %7, 2305843009213693951
;|   %9 = inttoptr i64 %8 to ptr addrspace(3)
;|   %10 = atomicrmw volatile add ptr addrspace(3) %9, i32 1 syncscope("workgroup") acq_rel, align 4, !note !0
;|   br label %12
;|
;| global:                                           ; preds = %0
;|   %11 = atomicrmw volatile add ptr addrspace(1) %q, i32 1 syncscope("workgroup") acq_rel, align 4, !note !0
;|   br label %12
;|
;| 12:                                               ; preds = %global, %local
;|   %old = phi i32 [ %10, %local ], [ %11, %global ]
;|   ret void
;| }
;|
;| !0 = !{}
