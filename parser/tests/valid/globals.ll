; judge: llvm-as-22
source_filename = "globals.c"
target datalayout = "e-p1:32:32-i64:64-A5"
target triple = "x86_64-unknown-linux-gnu"

module asm ".globl marker"

%pair = type { i32, ptr }
%packed = type <{ i8, i64 }>
%"odd name" = type opaque
%0 = type { %pair, [2 x %packed] }

$group = comdat any
$big = comdat largest

@0 = private unnamed_addr constant [4 x i8] c"a\22\\\00", align 1
@group = linkonce_odr hidden global %pair { i32 -1, ptr @0 }, section "data", comdat, align 8
@member = weak protected global %0 zeroinitializer, partition "part", comdat($big), !note !0
@tls = internal thread_local(initialexec) global i8 0, code_model "large", no_sanitize_address
@outside = extern_weak addrspace(1) externally_initialized global %"odd name" #0
@imported = external dllimport local_unnamed_addr global i32
@shared = common dso_local global [3 x i16] zeroinitializer
@llvm.used = appending global [1 x ptr] [ptr @tls], section "llvm.metadata"

@second = alias i32, getelementptr inbounds (i8, ptr @group, i64 4)
@far = internal alias i8, addrspacecast (ptr @tls to ptr addrspace(3))
@chosen = ifunc void (), ptr @resolver

declare !note !0 extern_weak x86_stdcallcc signext i8 @declared(i32 inreg, ...) addrspace(1)
declare cc99 void @numbered()

define internal ptr @resolver() unnamed_addr section "code" comdat($group) align 16 gc "shadow-stack" prefix i32 1 prologue i8 2 personality ptr @numbered !note !1 {
  ret ptr null
}

attributes #0 = { "key"="value" }

!named = !{!0, !1}
!0 = !{!"text\0A", null, i1 true, ptr @group, !{}}
!1 = distinct !{!1, !0}
