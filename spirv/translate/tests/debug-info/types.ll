; Types of every kind, with cycles among them.
target triple = "spir64"

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}

!0 = distinct !DICompileUnit(language: DW_LANG_C_plus_plus_14, file: !1, emissionKind: FullDebug, retainedTypes: !{!6, !12, !20, !22, !23, !24, !26, !28, !30, !33}, enums: !{!16}, imports: !{!32})
!1 = !DIFile(filename: "types.cpp", directory: "")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
!4 = !DINamespace(name: "list", scope: null)
!5 = distinct !DICompositeType(tag: DW_TAG_structure_type, name: "Node", scope: !4, file: !1, line: 2, size: 128, elements: !{!7, !8, !9, !10}, identifier: "_ZTS4Node")
!6 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !5, size: 64)
!7 = !DIDerivedType(tag: DW_TAG_member, name: "next", scope: !5, file: !1, line: 3, baseType: !6, size: 64)
!8 = !DIDerivedType(tag: DW_TAG_member, name: "key", scope: !5, file: !1, line: 4, baseType: !11, size: 32, offset: 64, flags: DIFlagProtected)
!9 = !DIDerivedType(tag: DW_TAG_variable, name: "none", scope: !5, file: !1, line: 5, baseType: !3, flags: DIFlagStaticMember, extraData: i32 -1)
!10 = !DISubprogram(name: "size", linkageName: "_Z4size", scope: !5, file: !1, line: 6, type: !DISubroutineType(types: !{!3, !6}), spFlags: 0)
!11 = !DIDerivedType(tag: DW_TAG_const_type, baseType: !3)
!12 = distinct !DICompositeType(tag: DW_TAG_class_type, name: "Tree<int, 3>", file: !1, line: 8, size: 128, elements: !{!13}, templateParams: !{!14, !15})
!13 = !DIDerivedType(tag: DW_TAG_inheritance, scope: !12, baseType: !5)
!14 = !DITemplateTypeParameter(name: "T", type: !3)
!15 = !DITemplateValueParameter(tag: DW_TAG_GNU_template_parameter_pack, name: "N", value: !{!DITemplateValueParameter(type: !3, value: i32 3)})
!16 = !DICompositeType(tag: DW_TAG_enumeration_type, name: "Sign", file: !1, line: 10, baseType: !3, size: 32, flags: DIFlagEnumClass, elements: !{!17, !18})
!17 = !DIEnumerator(name: "Minus", value: -1)
!18 = !DIEnumerator(name: "Plus", value: 1)
!19 = !DIDerivedType(tag: DW_TAG_typedef, name: "inner_t", file: !1, line: 11, baseType: !3)
!20 = !DIDerivedType(tag: DW_TAG_typedef, name: "outer_t", file: !1, line: 12, baseType: !19)
!21 = distinct !DICompositeType(tag: DW_TAG_union_type, file: !1, line: 13, size: 8)
!22 = !DIDerivedType(tag: DW_TAG_typedef, name: "unnamed_t", file: !1, line: 13, baseType: !21)
!23 = !DICompositeType(tag: DW_TAG_array_type, baseType: !3, size: 192, elements: !{!DISubrange(count: 2), !DISubrange(lowerBound: 5, upperBound: 7)})
!24 = !DICompositeType(tag: DW_TAG_array_type, baseType: !3, elements: !{!DISubrange(count: -1)})
!26 = !DICompositeType(tag: DW_TAG_array_type, baseType: !19, size: 128, flags: DIFlagVector, elements: !{!DISubrange(count: 4)})
!28 = !DICompositeType(tag: DW_TAG_array_type, baseType: !3, size: 256, flags: DIFlagVector, elements: !{!DISubrange(count: 8)})
!30 = !DIDerivedType(tag: DW_TAG_ptr_to_member_type, baseType: !3, size: 64, extraData: !5)
!32 = !DIImportedEntity(tag: DW_TAG_imported_module, scope: !0, entity: !4, file: !1, line: 14)
!33 = !DIDerivedType(tag: DW_TAG_typedef, name: "local_t", scope: !34, file: !1, line: 15, baseType: !3)
!34 = distinct !DISubprogram(name: "size", scope: !5, file: !1, line: 15, unit: !0, declaration: !10)
