; Odd types are passed, returned, and passed in memory by byval and sret.
; in: -7 100
; out: -700 -1 93 -7
%box = type { i1, i24, i128 }

define internal spir_func { i100, <3 x i5> } @scale(i24 signext range(i24 -100, 100) %x, <5 x i32> %by) noinline {
  %factor = extractelement <5 x i32> %by, i32 4
  %a = sext i24 %x to i100
  %b = zext i32 %factor to i100
  %product = mul i100 %a, %b
  %result = insertvalue { i100, <3 x i5> } { i100 0, <3 x i5> <i5 1, i5 -1, i5 2> }, i100 %product, 0
  ret { i100, <3 x i5> } %result
}

define internal spir_func void @bump(ptr sret(%box) %result, ptr byval(%box) %box, i32 %by) noinline {
  %field = getelementptr %box, ptr %box, i32 0, i32 1
  %old = load i24, ptr %field
  %step = trunc i32 %by to i24
  %new = add i24 %old, %step
  store i24 %new, ptr %field
  %all = load %box, ptr %box
  store %box %all, ptr %result
  ret void
}

define spir_kernel void @test(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %before = alloca %box
  %after = alloca %box
  %x = load i24, ptr addrspace(1) %in
  %second = getelementptr i32, ptr addrspace(1) %in, i32 1
  %y = load i32, ptr addrspace(1) %second
  %by = insertelement <5 x i32> poison, i32 %y, i32 4
  %scaled = call spir_func { i100, <3 x i5> } @scale(i24 signext %x, <5 x i32> %by)
  %product = extractvalue { i100, <3 x i5> } %scaled, 0
  %r0 = trunc i100 %product to i32
  %lanes = extractvalue { i100, <3 x i5> } %scaled, 1
  %lane = extractelement <3 x i5> %lanes, i32 1
  %r1 = sext i5 %lane to i32
  %box = insertvalue %box zeroinitializer, i24 %x, 1
  store %box %box, ptr %before
  call spir_func void @bump(ptr sret(%box) %after, ptr byval(%box) %before, i32 %y)
  %bumped = load %box, ptr %after
  %sum = extractvalue %box %bumped, 1
  %r2 = sext i24 %sum to i32
  %kept = load %box, ptr %before
  %same = extractvalue %box %kept, 1
  %r3 = sext i24 %same to i32
  %v0 = insertvalue [4 x i32] poison, i32 %r0, 0
  %v1 = insertvalue [4 x i32] %v0, i32 %r1, 1
  %v2 = insertvalue [4 x i32] %v1, i32 %r2, 2
  %v3 = insertvalue [4 x i32] %v2, i32 %r3, 3
  store [4 x i32] %v3, ptr addrspace(1) %out
  ret void
}
