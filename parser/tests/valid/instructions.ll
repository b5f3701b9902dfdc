; judge: llvm-as-22
define float @arithmetic(i32 %a, float %x, <4 x i32> %v, <vscale x 2 x i8> %s, ptr %list) {
entry:
  %0 = add nsw nuw i32 %a, 1
  %1 = sdiv exact i32 %0, %a
  %5 = or disjoint i32 %1, 4
  %"a b" = fmul fast float %x, %x
  %n = fneg nnan arcp float %"a b"
  %c = icmp samesign ult i32 %5, 7
  %d = fcmp ninf ord float %x, %n
  %t = trunc nuw i32 %a to i8
  %z = zext nneg i8 %t to i64
  %e = fpext contract float %x to double
  %f = freeze <vscale x 2 x i8> %s
  %lane = extractelement <4 x i32> %v, i64 %z
  %w = insertelement <4 x i32> %v, i32 %lane, i8 0
  %mixed = shufflevector <4 x i32> %v, <4 x i32> %w, <2 x i32> <i32 7, i32 poison>
  %agg = insertvalue { i8, [2 x float] } poison, float %x, 1, 0
  %back = extractvalue { i8, [2 x float] } %agg, 1, 1, !note !0
  %next = va_arg ptr %list, i32
  switch i32 %a, label %loop [ i32 1, label %done i32 2, label %done ]
loop:
  %sum = phi nsz float [ 0.0, %entry ], [ %later, %loop ], !note !0
  %later = select afn i1 %c, float %sum, float %x
  br i1 %d, label %loop, label %done
done:
  ret float %x
  unreachable
  uselistorder i32 %a, { 1, 0, 3, 2 }
}

define void @memory(ptr %p, i32 %n, <2 x i64> %lanes) {
  %slot = alloca i32, i32 %n, align 4, addrspace(5)
  %error = alloca swifterror ptr
  %field = getelementptr inbounds nuw { i8, [4 x i32] }, ptr %p, i64 0, i32 1, i32 %n
  %many = getelementptr nusw i8, ptr %p, <2 x i64> %lanes
  %old = load atomic volatile i32, ptr %p syncscope("agent") acquire, align 4
  store i32 %old, ptr addrspace(5) %slot, !note !0
  fence syncscope("singlethread") seq_cst
  %pair = cmpxchg weak volatile ptr %p, i32 %old, i32 %n acq_rel monotonic, align 8
  %was = atomicrmw fmax ptr %p, float 1.0 release, align 4
  ret void
}

declare i32 @print(ptr, ...)

define i32 @calls(ptr %p, ...) {
  %a = notail call i32 (ptr, ...) @print(ptr nonnull %p, double 1.0) nounwind [ "deopt"(i32 1), "other"() ]
  %b = tail call nnan fastcc noundef float %p(i8 zeroext 1)
  %c = call i32 asm sideeffect inteldialect "mov $0, $1", "=r,0,~{memory}"(i32 %a)
  %d = call i32 @llvm.smax.i32(i32 %a, i32 %c)
  callbr void asm "", "!i"() to label %on [label %on]
on:
  %r = musttail call i32 (ptr, ...) @print(ptr %p, ...)
  ret i32 %r
}

!0 = !{}
