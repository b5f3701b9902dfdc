source_filename = "sample.c"
target datalayout = "e-p:64:64-i64:64-A5"
target triple = "unknown-unknown-unknown"

module asm "first line"
module asm "second line"

%node = type { i32, ptr, %inner }
%inner = type <{ i8, [2 x half] }>
%hidden = type opaque

$group = comdat largest

@text = private unnamed_addr constant [3 x i8] c"a\FF\00", align 1
@table = dso_local thread_local(initialexec) global [3 x i32] [i32 1, i32 -2, i32 3], section "tables", comdat($group), !note !0
@list = internal addrspace(1) global %node { i32 7, ptr getelementptr inbounds nuw (i8, ptr @text, i64 2), %inner zeroinitializer }, !dbg !1
@wide = global i200 -12345678901234567890123456789, partition "part", code_model "large", no_sanitize_address
@floats = global { x86_fp80, fp128, ppc_fp128, bfloat } { x86_fp80 0xK4000C000000000000001, fp128 0xL00000000000000014000800000000000, ppc_fp128 0xM3FF00000000000000000000000000001, bfloat 0xR3F80 }
@splat = global <4 x i16> splat (i16 -1)
@label = global ptr blockaddress(@control, %second)
@signed = global ptr ptrauth (ptr @text, i32 1, i64 5)
@range = global ptr getelementptr inrange(-4, 8) (i8, ptr @text, i64 1)
@difference = global i32 trunc (i64 sub (i64 ptrtoint (ptr dso_local_equivalent @control to i64), i64 ptrtoint (ptr no_cfi @control to i64)) to i32)
@outside = extern_weak global %hidden #0

@other = weak_odr hidden alias i8, ptr @text

@chosen = ifunc void (), ptr @resolver

define internal ptr @resolver() section "code" align 16 gc "shadow-stack" prefix i32 1 prologue i8 2 {
  ret ptr null
}

declare !note !0 noundef range(i32 -1, 9) i32 @attributes(ptr byval(%inner) align 4 captures(address), ptr initializes((0, 4), (8, 12)), float nofpclass(nan), i128 range(i128 0, 18446744073709551617), ...) #1

declare i32 @personality(...)

declare void @thrower()

declare void @spread(<vscale x 2 x i32>, target("spirv.Image", float, 1, 0))

define i32 @control(i32 %x, ptr %address, <2 x float> %v) {
entry:
  br label %later

first:
  %sum = add nuw nsw i32 %defined, 1
  switch i32 %sum, label %second [
    i32 1, label %later
    i32 -5, label %second
  ]

later:
  %carried = phi i32 [ %x, %entry ], [ %sum, %first ]
  %defined = or disjoint i32 %carried, 8
  %less = icmp samesign ult i32 %defined, 9
  br i1 %less, label %first, label %jump

jump:
  indirectbr ptr %address, [label %second]

second:
  %negated = fneg nnan <2 x float> %v
  %mixed = shufflevector <2 x float> %negated, <2 x float> poison, <3 x i32> <i32 1, i32 poison, i32 0>
  %lane = extractelement <3 x float> %mixed, i64 2
  %back = insertelement <2 x float> %v, float %lane, i8 0
  %order = fcmp fast oge <2 x float> %back, zeroinitializer
  %picked = select nsz <2 x i1> %order, <2 x float> %v, <2 x float> <float 1.000000e+00, float 2.000000e+00>
  %longer = fpext reassoc float %lane to double
  %frozen = freeze i32 %x
  %short = trunc nuw i32 %frozen to i8
  %again = zext nneg i8 %short to i32
  callbr void asm sideeffect "", "!i"()
          to label %done [label %done]

done:
  ret i32 %again
}

define void @memory(ptr %p, i64 %n, target("spirv.Image", float, 1, 0) %image) {
  %one = alloca %inner, align 2, addrspace(5)
  %many = alloca i8, i64 %n, align 4294967296
  %field = getelementptr nusw %node, ptr %p, i64 %n, i32 2
  %loaded = load atomic volatile i32, ptr %p syncscope("agent") acquire, align 4, !note !0
  store atomic i32 %loaded, ptr %field syncscope("singlethread") release, align 4
  fence seq_cst
  %pair = cmpxchg weak ptr %p, i32 0, i32 %loaded acq_rel monotonic, align 8
  %old = atomicrmw volatile usub_sat ptr %p, i32 1 monotonic, align 4
  %changed = insertvalue { i32, i1 } %pair, i32 %old, 0
  %flag = extractvalue { i32, i1 } %changed, 1
  %next = va_arg ptr %p, i32
  %called = notail call i32 (ptr, ptr, float, i128, ...) @attributes(ptr byval(%inner) align 4 %p, ptr %p, float 0.000000e+00, i128 1, i1 %flag) [ "tag"(i32 %next), "empty"() ]
  %root = tail call afn float asm "root", "=r"()
  call void @spread(<vscale x 2 x i32> splat (i32 3), target("spirv.Image", float, 1, 0) %image)
  musttail call void @memory(ptr %p, i64 %n, target("spirv.Image", float, 1, 0) %image)
  ret void
}

define void @pads() personality ptr @personality {
entry:
  invoke void @thrower()
          to label %done unwind label %pad

pad:
  %caught = landingpad { ptr, i32 }
          cleanup
          catch ptr null
          filter [1 x ptr] [ptr @text]
  resume { ptr, i32 } %caught

done:
  unreachable
}

define void @funclets() personality ptr @personality {
entry:
  invoke void @thrower()
          to label %done unwind label %dispatch

dispatch:
  %switch = catchswitch within none [label %handler] unwind label %cleanup

handler:
  %catch = catchpad within %switch [ptr null, i32 64]
  catchret from %catch to label %done

cleanup:
  %clean = cleanuppad within none []
  cleanupret from %clean unwind to caller

done:
  ret void
}

define i32 @debugged(i32 %x) !dbg !30 {
    #dbg_value(i32 %x, !33, !DIExpression(), !35)
    #dbg_value(!DIArgList(i32 %x, i32 2), !33, !DIExpression(DW_OP_LLVM_arg, 0, DW_OP_LLVM_arg, 1, DW_OP_plus, DW_OP_stack_value), !35)
    #dbg_value(i32 %twice, !33, !DIExpression(), !35)
  %slot = alloca i32, align 4, addrspace(5), !DIAssignID !37
    #dbg_assign(i32 poison, !33, !DIExpression(), !37, ptr addrspace(5) %slot, !DIExpression(), !35)
    #dbg_declare(ptr addrspace(5) %slot, !38, !DIExpression(), !36)
    #dbg_label(!39, !35)
  %twice = shl i32 %x, 1, !dbg !35
  %thrice = add i32 %twice, %x, !dbg !35
  ret i32 %thrice, !dbg !36
}

attributes #0 = { "key"="value" }
attributes #1 = { nounwind allocsize(3) memory(read, argmem: readwrite, errnomem: none, target_mem1: write) uwtable(sync) "bare" }

!llvm.dbg.cu = !{!3}
!llvm.module.flags = !{!29}

!0 = !{!"note", i32 1, null, ptr @text}
!1 = !DIGlobalVariableExpression(var: !2, expr: !DIExpression())
!2 = distinct !DIGlobalVariable(name: "list", scope: !3, file: !4, line: 1, type: !14, isLocal: true, isDefinition: true, align: 64)
!3 = distinct !DICompileUnit(sourceLanguageName: DW_LNAME_C, sourceLanguageVersion: 201112, file: !4, producer: "hand", isOptimized: false, runtimeVersion: 0, emissionKind: FullDebug, enums: !5, retainedTypes: !19, globals: !11, imports: !12, macros: !40, splitDebugInlining: false, nameTableKind: None, sysroot: "/")
!4 = !DIFile(filename: "sample.c", directory: "/", checksumkind: CSK_MD5, checksum: "0123456789abcdef0123456789abcdef", source: "text")
!5 = !{!6}
!6 = !DICompositeType(tag: DW_TAG_enumeration_type, name: "e", baseType: !7, size: 128, elements: !8, enumKind: DW_APPLE_ENUM_KIND_Closed)
!7 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
!8 = !{!9, !10, !43}
!9 = !DIEnumerator(name: "low", value: -1)
!10 = !DIEnumerator(name: "high", value: 340282366920938463463374607431768211455, isUnsigned: true)
!11 = !{!1}
!12 = !{!13}
!13 = !DIImportedEntity(tag: DW_TAG_imported_module, scope: !44, entity: !45, file: !4, line: 2)
!14 = distinct !DICompositeType(tag: DW_TAG_structure_type, name: "node", file: !4, size: 192, flags: DIFlagNonTrivial, elements: !15, templateParams: !46, identifier: "node")
!15 = !{!16, !18, !49}
!16 = !DIDerivedType(tag: DW_TAG_member, name: "next", scope: !14, baseType: !17, size: 64, offset: 64)
!17 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !14, size: 64, dwarfAddressSpace: 0)
!18 = !DIDerivedType(tag: DW_TAG_member, name: "computed", scope: !14, baseType: !50, size: 8, offset: !DIExpression(DW_OP_constu, 3))
!19 = !{!20, !23, !26, !27, !28}
!20 = !DICompositeType(tag: DW_TAG_array_type, baseType: !7, elements: !21)
!21 = !{!22}
!22 = !DISubrange(count: 0, lowerBound: -3)
!23 = !DICompositeType(tag: DW_TAG_array_type, baseType: !7, elements: !24, rank: 0)
!24 = !{!25}
!25 = !DIGenericSubrange(count: 4, lowerBound: -1, stride: !DIExpression(DW_OP_push_object_address))
!26 = !DIStringType(name: "chars", stringLengthExpression: !DIExpression(), size: 32)
!27 = !DIFixedPointType(name: "fixed", size: 32, encoding: DW_ATE_signed_fixed, kind: Rational, numerator: -1, denominator: -3)
!28 = !DISubrangeType(name: "small", size: 8, baseType: !7, lowerBound: i64 -1, upperBound: i64 5)
!29 = !{i32 2, !"Debug Info Version", i32 3}
!30 = distinct !DISubprogram(name: "debugged", scope: null, file: !4, line: 3, type: !31, virtualIndex: 0, thisAdjustment: -8, flags: DIFlagPrototyped, spFlags: DISPFlagVirtual | DISPFlagDefinition, unit: !3, keyInstructions: true)
!31 = !DISubroutineType(cc: DW_CC_LLVM_DeviceKernel, types: !32)
!32 = !{!7, null}
!33 = !DILocalVariable(name: "x", arg: 1, scope: !30, file: !4, line: 3, type: !7)
!34 = distinct !DILexicalBlock(scope: !30, file: !4, line: 4, column: 2)
!35 = !DILocation(line: 0, scope: !30)
!36 = !DILocation(line: 5, column: 7, scope: !51, isImplicitCode: true, atomGroup: 2, atomRank: 1)
!37 = distinct !DIAssignID()
!38 = !DILocalVariable(name: "y", scope: !34, type: !7)
!39 = !DILabel(scope: !30, name: "top", file: !4, line: 4, column: 1, isArtificial: true, coroSuspendIdx: 0)
!40 = !{!41}
!41 = !DIMacroFile(line: 1, file: !4, nodes: !42)
!42 = !{!52}
!43 = !DIEnumerator(name: "all", value: 18446744073709551615, isUnsigned: true)
!44 = !DINamespace(name: "space", scope: null, exportSymbols: true)
!45 = !DIModule(scope: null, name: "module", includePath: "/", file: !4, line: 9, isDecl: true)
!46 = !{!47, !48}
!47 = !DITemplateTypeParameter(name: "T", type: !7, defaulted: true)
!48 = !DITemplateValueParameter(name: "N", type: !7, value: i32 4)
!49 = !DIObjCProperty(name: "p", setter: "set", getter: "get", attributes: 3, type: !7)
!50 = !DIDerivedType(tag: DW_TAG_LLVM_ptrauth_type, baseType: !17, ptrAuthKey: 2, ptrAuthIsAddressDiscriminated: true, ptrAuthExtraDiscriminator: 99, ptrAuthIsaPointer: false, ptrAuthAuthenticatesNullValues: true)
!51 = !DILexicalBlockFile(scope: !34, file: !4, discriminator: 0)
!52 = !DIMacro(type: DW_MACINFO_define, line: 1, name: "A", value: "1")
