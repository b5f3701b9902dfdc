; Attributes, metadata and linkage that only auxiliary data can hold.
target triple = "spir64"

@limit = available_externally addrspace(1) global i32 4, !range.hint !0 #1

define spir_func void @f() #0 !note !1 !nested !2 {
  ret void
}

attributes #0 = { nounwind memory(none) "kind"="leaf" }
attributes #1 = { "shared" }

!0 = !{i64 0, i64 16}
!1 = !{!"fast", i32 5}
!2 = !{!0}
