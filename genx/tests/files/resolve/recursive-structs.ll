; With typed pointers, recursive structs keep their names.
%node = type { [2 x %node addrspace(4)*], i32 (%node addrspace(4)*)* }
@root = addrspace(1) global %node {
  [2 x %node addrspace(4)*] [%node addrspace(4)* addrspacecast (%node addrspace(1)* @root to %node addrspace(4)*),
                             %node addrspace(4)* null],
  i32 (%node addrspace(4)*)* @visit }
declare i32 @visit(%node addrspace(4)*)
declare void @take(%node* byval(%node))
!kept = !{!0}
!0 = !{i32 (%node addrspace(4)*)* @visit}

; passes: resolve-generic
;| %node = type { [2 x %node addrspace(1)*], i32 (%node addrspace(1)*)* }
;|
;| @root = addrspace(1) global %node { [2 x %node addrspace(1)*] [%node addrspace(1)* @root, %node addrspace(1)* null], i32 (%node addrspace(1)*)* @visit }
;|
;| declare i32 @visit(%node addrspace(1)*)
;|
;| declare void @take(%node* byval(%node))
;|
;| !kept = !{!0}
;|
;| !0 = !{i32 (%node addrspace(1)*)* @visit}
