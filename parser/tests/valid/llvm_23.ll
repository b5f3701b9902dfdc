module asm(target_features: "+sse", target_cpu: "x86-64")
    "nop"
    "ret"
module asm "int3"

@text = constant [2 x b8] c"a\00"
@bits = global { b1, b24, <2 x b8> } { b1 1, b24 u0xFFFFFF, <2 x b8> splat (b8 3) }
@address = global b64 bitcast (ptr @text to b64)
@rounded = global { half, bfloat, float, x86_fp80, fp128, ppc_fp128 } { half 0.1, bfloat 0.1, float 0.1, x86_fp80 0.1, fp128 0.1, ppc_fp128 0.5 }
@exact = global { float, float, double, half } { float f0x3EAAAAAB, float 0x3FB99999A0000000, double -0x1.8p3, half +0x1.0p-24 }
@special = global { float, half, double, float, x86_fp80, ppc_fp128 } { float +inf, half -qnan, double +nan(0xabc), float -snan(0x1), x86_fp80 -inf, ppc_fp128 +qnan }

define b64 @f(ptr dead_on_return(8) %p, ptr dead_on_return %q, i32 %i) flatten noipa nooutline align 4 prefalign(16) {
b1:
  %b = load atomic b64, ptr %p monotonic, align 8
  %r = bitcast b64 %b to ptr addrspace(1)
  %v = bitcast ptr %p to <2 x b32>
  %x = uitofp nnan nneg i32 %i to float
  %y = sitofp fast i32 %i to float
  %m = atomicrmw fmaximumnum ptr %p, float %x monotonic
  %e = atomicrmw volatile elementwise add ptr %p, <2 x i16> zeroinitializer monotonic
  ret b64 %b
}

declare void @a() denormal_fpenv(preservesign|preservesign) memory(readwrite, target_mem: none)
declare void @b() denormal_fpenv(ieee, float : positivezero|dynamic) memory(target_mem1: read)
declare void @c() denormal_fpenv(dynamic, float: ieee)
