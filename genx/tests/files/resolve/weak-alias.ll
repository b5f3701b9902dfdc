; Linking may send the call to another function, which may put any pointer in memory.
@hook = weak alias void (), ptr @nothing
define internal void @nothing() {
  ret void
}
define spir_kernel void @k(ptr addrspace(1) %table) {
  call void @hook()
  %p = load ptr addrspace(4), ptr addrspace(1) %table
  store i32 1, ptr addrspace(4) %p
  ret void
}

; passes: resolve-generic
;| @hook = weak alias void (), ptr @nothing
;|
;| define internal void @nothing() {
;|   ret void
;| }
;|
;| define spir_kernel void @k(ptr addrspace(1) %table) {
;|   call void @hook()
;|   %p = load ptr addrspace(1), ptr addrspace(1) %table
;|   %1 = ptrtoint ptr addrspace(1) %p to i64
;|   %2 = lshr i64 %1, 61
;|   %3 = trunc i64 %2 to i32
;|   switch i32 %3, label %global [
;|     i32 1, label %private
;|     i32 2, label %local
;|   ]
;|
;| private:                                          ; preds = %0
;|   %4 = ptrtoint ptr addrspace(1) %p to i64
;|   %5 = and i64 %4, 2305843009213693951
;|   %6 = inttoptr i64 %5 to ptr
;|   store i32 1, ptr %6
;|   br label %10
;|
;| local:                                            ; preds = %0
;|   %7 = ptrtoint ptr addrspace(1) %p to i64
;|   %8 = and i64 %7, 2305843009213693951
;|   %9 = inttoptr i64 %8 to ptr addrspace(3)
;|   store i32 1, ptr addrspace(3) %9
;|   br label %10
;|
;| global:                                           ; preds = %0
;|   store i32 1, ptr addrspace(1) %p
;|   br label %10
;|
;| 10:                                               ; preds = %global, %local, %private
;|   ret void
;| }
