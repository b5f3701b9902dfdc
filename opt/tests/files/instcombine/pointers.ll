; Offsets join, pointers into one array compare by index, and constants are read at any offset.
@table = constant { i16, [2 x i16], ptr } { i16 1, [2 x i16] [i16 2, i16 3], ptr @table }
@replaceable = weak constant i32 7

define ptr @chain(ptr %p) {
  %a = getelementptr inbounds { i32, i32 }, ptr %p, i64 1, i32 1
  %b = getelementptr i32, ptr %a, i64 2
  ret ptr %b
}

define i64 @length(ptr %start, i64 %n) {
  %end = getelementptr inbounds i32, ptr %start, i64 %n
  %a = ptrtoint ptr %end to i64
  %b = ptrtoint ptr %start to i64
  %bytes = sub i64 %a, %b
  %count = udiv exact i64 %bytes, 4
  ret i64 %count
}

define i1 @empty(ptr %start, i64 %n) {
  %end = getelementptr inbounds i32, ptr %start, i64 %n
  %empty = icmp eq ptr %start, %end
  ret i1 %empty
}

define i1 @may_wrap(ptr %start, i64 %n) {
  %end = getelementptr i32, ptr %start, i64 %n
  %empty = icmp eq ptr %start, %end
  ret i1 %empty
}

define void @loads(ptr %out) {
  %at = getelementptr i8, ptr @table, i64 2
  %two = load i32, ptr %at
  store volatile i32 %two, ptr %out
  %field = getelementptr i8, ptr @table, i64 8
  %pointer = load ptr, ptr %field
  store volatile ptr %pointer, ptr %out
  %part = load i32, ptr %field
  store volatile i32 %part, ptr %out
  %weak = load i32, ptr @replaceable
  store volatile i32 %weak, ptr %out
  ret void
}

define i1 @null(ptr nonnull %p, ptr addrspace(3) dereferenceable(4) %q) {
  %a = icmp ne ptr %p, null
  %b = icmp ne ptr addrspace(3) %q, null
  %both = and i1 %a, %b
  ret i1 %both
}

define void @unread(i64 %i) {
  %dead = alloca [4 x i32]
  %watched = alloca i32
  %at = getelementptr i32, ptr %dead, i64 %i
  store i32 1, ptr %at
  store volatile i32 1, ptr %watched
  ret void
}

; passes: instcombine
;| @table = constant { i16, [2 x i16], ptr } { i16 1, [2 x i16] [i16 2, i16 3], ptr @table }
;| @replaceable = weak constant i32 7
;|
;| define ptr @chain(ptr %p) {
;|   %b = getelementptr i8, ptr %p, i64 20
;|   ret ptr %b
;| }
;|
;| define i64 @length(ptr %start, i64 %n) {
;|   %count = and i64 %n, 4611686018427387903
;|   ret i64 %count
;| }
;|
;| define i1 @empty(ptr %start, i64 %n) {
;|   %empty = icmp eq i64 %n, 0
;|   ret i1 %empty
;| }
;|
;| define i1 @may_wrap(ptr %start, i64 %n) {
;|   %end = getelementptr i32, ptr %start, i64 %n
;|   %empty = icmp eq ptr %start, %end
;|   ret i1 %empty
;| }
;|
;| define void @loads(ptr %out) {
;|   store volatile i32 196610, ptr %out
;|   store volatile ptr @table, ptr %out
;|   %part = load i32, ptr getelementptr (i8, ptr @table, i64 8)
;|   store volatile i32 %part, ptr %out
;|   %weak = load i32, ptr @replaceable
;|   store volatile i32 %weak, ptr %out
;|   ret void
;| }
;|
;| define i1 @null(ptr nonnull %p, ptr addrspace(3) dereferenceable(4) %q) {
;|   %b = icmp ne ptr addrspace(3) %q, null
;|   ret i1 %b
;| }
;|
;| define void @unread(i64 %i) {
;|   %watched = alloca i32
;|   store volatile i32 1, ptr %watched
;|   ret void
;| }
