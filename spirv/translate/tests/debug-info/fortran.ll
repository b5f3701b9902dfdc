; What only NonSemantic.Shader.DebugInfo.200 can say in full: modules, strings and dynamic arrays.
target triple = "spir64"

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}

!0 = distinct !DICompileUnit(language: DW_LANG_Fortran95, file: !1, producer: "fc", emissionKind: FullDebug, globals: !{!4, !8}, imports: !{!11})
!1 = !DIFile(filename: "grid.f90", directory: "", source: "module grid\0Acomplex, allocatable :: cells(:)\0Acharacter(10) :: title\0Aend\0A")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = !DIModule(scope: !0, name: "grid", includePath: "/include", file: !1, line: 1)
!4 = !DIGlobalVariableExpression(var: !5, expr: !DIExpression())
!5 = distinct !DIGlobalVariable(name: "cells", scope: !3, file: !1, line: 2, type: !6)
!6 = !DICompositeType(tag: DW_TAG_array_type, baseType: !7, elements: !{!12}, dataLocation: !DIExpression(DW_OP_push_object_address, DW_OP_deref))
!7 = !DIBasicType(name: "complex", size: 64, encoding: DW_ATE_complex_float)
!8 = !DIGlobalVariableExpression(var: !9, expr: !DIExpression())
!9 = distinct !DIGlobalVariable(name: "title", scope: !3, file: !1, line: 3, type: !10)
!10 = !DIStringType(name: "character(10)", size: 80)
!11 = !DIImportedEntity(tag: DW_TAG_imported_module, scope: !0, entity: !3, file: !1, line: 4)
!12 = !DISubrange(lowerBound: 1, upperBound: !DIExpression(DW_OP_push_object_address, DW_OP_plus_uconst, 8, DW_OP_deref))
