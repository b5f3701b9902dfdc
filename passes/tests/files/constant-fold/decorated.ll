; A decoration makes a conversion saturate.
define i8 @f() {
  %narrow = trunc i32 300 to i8, !spirv.Decorations !0
  ret i8 %narrow
}
!0 = !{!1}
!1 = !{i32 28}

; passes: constant-fold
;| define i8 @f() {
;|   %narrow = trunc i32 300 to i8, !spirv.Decorations !0
;|   ret i8 %narrow
;| }
;|
;| !0 = !{!1}
;| !1 = !{i32 28}
