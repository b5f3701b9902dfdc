; Tables of odd integers, booleans and odd vectors keep their sizes, offsets and bytes.
; in: 2 1
; out: -3 1 70000 -1 5 13 8 42 7
%row = type { i1, i24, [0 x i64], i65, <5 x i16> }
@rows = internal addrspace(2) constant [3 x %row] [
  %row zeroinitializer,
  %row { i1 true, i24 70000, [0 x i64] zeroinitializer, i65 -2, <5 x i16> <i16 1, i16 2, i16 3, i16 4, i16 5> },
  %row { i1 false, i24 -3, [0 x i64] zeroinitializer, i65 9, <5 x i16> splat (i16 6) }]
@mask = internal addrspace(2) constant <4 x i1> <i1 true, i1 false, i1 true, i1 true>
@packed = internal addrspace(2) constant <3 x i24> <i24 7, i24 8, i24 9>
@small = internal addrspace(2) constant [3 x i12] [i12 40, i12 41, i12 42]
@last = internal addrspace(2) constant ptr addrspace(2) getelementptr ([3 x i12], ptr addrspace(2) @small, i32 0, i32 2)
@flag = internal addrspace(3) global i1 undef

define spir_kernel void @test(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %pair = load <2 x i32>, ptr addrspace(1) %in, align 4
  %two = extractelement <2 x i32> %pair, i32 0
  %one = extractelement <2 x i32> %pair, i32 1
  %field = getelementptr [3 x %row], ptr addrspace(2) @rows, i32 0, i32 %two, i32 1
  %narrow = load i24, ptr addrspace(2) %field
  %r0 = sext i24 %narrow to i32
  %address = getelementptr %row, ptr addrspace(2) @rows, i32 %one
  %row = load %row, ptr addrspace(2) %address
  %bit = extractvalue %row %row, 0
  %r1 = zext i1 %bit to i32
  %count = extractvalue %row %row, 1
  %r2 = zext i24 %count to i32
  %wide = extractvalue %row %row, 3
  %top = lshr i65 %wide, 33
  %r3 = trunc i65 %top to i32
  %lanes = extractvalue %row %row, 4
  %lane = extractelement <5 x i16> %lanes, i32 4
  %r4 = zext i16 %lane to i32
  %bits = load i4, ptr addrspace(2) @mask
  %r5 = zext i4 %bits to i32
  %three = getelementptr i8, ptr addrspace(2) @packed, i32 3
  %byte = load i8, ptr addrspace(2) %three
  %r6 = zext i8 %byte to i32
  %pointer = load ptr addrspace(2), ptr addrspace(2) @last
  %twelve = load i12, ptr addrspace(2) %pointer
  %r7 = zext i12 %twelve to i32
  store volatile i1 %bit, ptr addrspace(3) @flag
  %again = load volatile i1, ptr addrspace(3) @flag
  %r8 = select i1 %again, i32 7, i32 6
  %v0 = insertvalue [9 x i32] poison, i32 %r0, 0
  %v1 = insertvalue [9 x i32] %v0, i32 %r1, 1
  %v2 = insertvalue [9 x i32] %v1, i32 %r2, 2
  %v3 = insertvalue [9 x i32] %v2, i32 %r3, 3
  %v4 = insertvalue [9 x i32] %v3, i32 %r4, 4
  %v5 = insertvalue [9 x i32] %v4, i32 %r5, 5
  %v6 = insertvalue [9 x i32] %v5, i32 %r6, 6
  %v7 = insertvalue [9 x i32] %v6, i32 %r7, 7
  %v8 = insertvalue [9 x i32] %v7, i32 %r8, 8
  store [9 x i32] %v8, ptr addrspace(1) %out
  ret void
}
