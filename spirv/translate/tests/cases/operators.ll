; Arithmetic, comparisons and conversions, with their flags.
target triple = "spir64"

define spir_func i32 @integers(i32 %a, i32 %b, ptr %p, ptr %q) {
  %sum = add nsw i32 %a, %b
  %shifted = shl nuw i32 %sum, 2
  %remainder = srem i32 %shifted, %b
  %less = icmp slt i32 %remainder, -1
  %before = icmp ult ptr %p, %q
  %odd = trunc i32 %a to i1
  %either = xor i1 %less, %before
  %same = icmp eq i1 %either, %odd
  %mask = sext i1 %same to i32
  ret i32 %mask
}

define spir_func <2 x float> @floats(<2 x float> %a, <2 x float> %b, i1 %c) {
  %product = fmul fast <2 x float> %a, %b
  %quotient = fdiv nnan arcp <2 x float> %product, %b
  %negated = fneg nnan <2 x float> %quotient
  %unordered = fcmp uno <2 x float> %a, %b
  %always = fcmp true <2 x float> %a, %b
  %both = and <2 x i1> %unordered, %always
  %signed = sitofp <2 x i1> %both to <2 x float>
  %chosen = select i1 %c, <2 x float> %negated, <2 x float> %signed
  ret <2 x float> %chosen
}

define spir_func { i8, <4 x i16> } @composites(<4 x i16> %v, i32 %i) {
  %lane = extractelement <4 x i16> %v, i32 %i
  %beyond = extractelement <4 x i16> %v, i32 4
  %first = insertelement <4 x i16> %v, i16 %lane, i64 0
  %last = insertelement <4 x i16> %first, i16 %beyond, i32 %i
  %mixed = shufflevector <4 x i16> %last, <4 x i16> splat (i16 -1), <4 x i32> <i32 7, i32 poison, i32 1, i32 0>
  %pair = insertvalue { i8, <4 x i16> } zeroinitializer, <4 x i16> %mixed, 1
  ret { i8, <4 x i16> } %pair
}
