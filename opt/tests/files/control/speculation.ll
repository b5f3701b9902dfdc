; Short arms become selects, and lose what held only there. A division or a load that may fault stays.
define i32 @loads(i1 %c, ptr align 4 dereferenceable(4) %p) {
entry:
  br i1 %c, label %then, label %done
then:
  %v = load i32, ptr %p, align 4, !noundef !{}
  br label %done
done:
  %r = phi i32 [ %v, %then ], [ 0, %entry ]
  ret i32 %r
}

define i32 @stays(i1 %c, i1 %d, i32 %x, ptr align 4 dereferenceable(2) %p) {
entry:
  br i1 %c, label %load, label %next
load:
  %v = load i32, ptr %p, align 4
  br label %next
next:
  %a = phi i32 [ %v, %load ], [ 0, %entry ]
  br i1 %d, label %divide, label %done
divide:
  %q = udiv i32 %a, %x
  br label %done
done:
  %r = phi i32 [ %q, %divide ], [ 0, %next ]
  ret i32 %r
}

define void @both(i1 %c, i1 %d, ptr %p) {
entry:
  br i1 %c, label %next, label %done
next:
  br i1 %d, label %then, label %done
then:
  store i32 1, ptr %p
  br label %done
done:
  ret void
}

define i32 @returns(i1 %c) {
entry:
  br i1 %c, label %one, label %two
one:
  ret i32 1
two:
  ret i32 2
}

; passes: simplify-branches<late>
;| define i32 @loads(i1 %c, ptr align 4 dereferenceable(4) %p) {
;| entry:
;|   %v = load i32, ptr %p, align 4
;|   %0 = select i1 %c, i32 %v, i32 0
;|   ret i32 %0
;| }
;|
;| define i32 @stays(i1 %c, i1 %d, i32 %x, ptr align 4 dereferenceable(2) %p) {
;| entry:
;|   br i1 %c, label %load, label %next
;|
;| load:                                             ; preds = %entry
;|   %v = load i32, ptr %p, align 4
;|   br label %next
;|
;| next:                                             ; preds = %load, %entry
;|   %a = phi i32 [ %v, %load ], [ 0, %entry ]
;|   br i1 %d, label %divide, label %done
;|
;| divide:                                           ; preds = %next
;|   %q = udiv i32 %a, %x
;|   br label %done
;|
;| done:                                             ; preds = %divide, %next
;|   %r = phi i32 [ %q, %divide ], [ 0, %next ]
;|   ret i32 %r
;| }
;|
;| define void @both(i1 %c, i1 %d, ptr %p) {
;| entry:
;|   %0 = select i1 %c, i1 %d, i1 false
;|   br i1 %0, label %then, label %done
;|
;| then:                                             ; preds = %entry
;|   store i32 1, ptr %p
;|   br label %done
;|
;| done:                                             ; preds = %then, %entry
;|   ret void
;| }
;|
;| define i32 @returns(i1 %c) {
;| entry:
;|   %0 = select i1 %c, i32 1, i32 2
;|   ret i32 %0
;| }
