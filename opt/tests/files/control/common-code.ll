; What both arms start or end with is done once, with the flags that both have. A barrier stays where it is.
declare void @f(i32)
declare spir_func void @_Z7barrierj(i32)

define void @merged(i1 %c, i32 %x, ptr %p) {
entry:
  br i1 %c, label %left, label %right
left:
  %a = add nuw nsw i32 %x, 1
  call void @f(i32 %a)
  call void @f(i32 1)
  store i32 %a, ptr %p
  br label %done
right:
  %b = add nsw i32 %x, 1
  call void @f(i32 %b)
  call void @f(i32 2)
  store i32 %x, ptr %p
  br label %done
done:
  ret void
}

define void @stays(i1 %c) {
entry:
  br i1 %c, label %left, label %right
left:
  call spir_func void @_Z7barrierj(i32 1)
  br label %done
right:
  call spir_func void @_Z7barrierj(i32 1)
  br label %done
done:
  ret void
}

; passes: simplify-branches<late>
;| declare void @f(i32)
;|
;| declare spir_func void @_Z7barrierj(i32)
;|
;| define void @merged(i1 %c, i32 %x, ptr %p) {
;| entry:
;|   %a = add nsw i32 %x, 1
;|   call void @f(i32 %a)
;|   br i1 %c, label %left, label %right
;|
;| left:                                             ; preds = %entry
;|   call void @f(i32 1)
;|   br label %done
;|
;| right:                                            ; preds = %entry
;|   call void @f(i32 2)
;|   br label %done
;|
;| done:                                             ; preds = %right, %left
;|   %0 = phi i32 [ %a, %left ], [ %x, %right ]
;|   store i32 %0, ptr %p
;|   ret void
;| }
;|
;| define void @stays(i1 %c) {
;| entry:
;|   br i1 %c, label %left, label %right
;|
;| left:                                             ; preds = %entry
;|   call spir_func void @_Z7barrierj(i32 1)
;|   br label %done
;|
;| right:                                            ; preds = %entry
;|   call spir_func void @_Z7barrierj(i32 1)
;|   br label %done
;|
;| done:                                             ; preds = %right, %left
;|   ret void
;| }
