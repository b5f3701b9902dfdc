; Switches with two ways become branches, and comparisons of one value become a switch.
declare void @f(i32)

define void @option(i64 %tag) {
entry:
  switch i64 %tag, label %never [ i64 0, label %none  i64 1, label %some ]
never:
  unreachable
some:
  call void @f(i32 1)
  br label %none
none:
  ret void
}

define void @range(i8 %x) {
entry:
  switch i8 %x, label %done [ i8 2, label %low  i8 0, label %low  i8 1, label %low  i8 9, label %done ]
low:
  call void @f(i32 1)
  br label %done
done:
  ret void
}

define void @chain(i32 %x) {
entry:
  %is4 = icmp eq i32 %x, 4
  br i1 %is4, label %four, label %next
next:
  %not9 = icmp ne i32 %x, 9
  br i1 %not9, label %done, label %nine
four:
  call void @f(i32 4)
  br label %done
nine:
  call void @f(i32 9)
  br label %done
done:
  ret void
}

; passes: simplify-branches<late>
;| declare void @f(i32)
;|
;| define void @option(i64 %tag) {
;| entry:
;|   %0 = icmp eq i64 %tag, 0
;|   br i1 %0, label %none, label %some
;|
;| some:                                             ; preds = %entry
;|   call void @f(i32 1)
;|   br label %none
;|
;| none:                                             ; preds = %some, %entry
;|   ret void
;| }
;|
;| define void @range(i8 %x) {
;| entry:
;|   %0 = icmp ult i8 %x, 3
;|   br i1 %0, label %low, label %done
;|
;| low:                                              ; preds = %entry
;|   call void @f(i32 1)
;|   br label %done
;|
;| done:                                             ; preds = %low, %entry
;|   ret void
;| }
;|
;| define void @chain(i32 %x) {
;| entry:
;|   switch i32 %x, label %done [
;|     i32 4, label %four
;|     i32 9, label %nine
;|   ]
;|
;| four:                                             ; preds = %entry
;|   call void @f(i32 4)
;|   br label %done
;|
;| nine:                                             ; preds = %entry
;|   call void @f(i32 9)
;|   br label %done
;|
;| done:                                             ; preds = %nine, %four, %entry
;|   ret void
;| }
