; What a callee throws or resumes comes to the pad of the `invoke`, with the phis mended and the clauses passed on.
@type = external global i8

declare i32 @personality(...)
declare void @throws()
declare void @quiet() nounwind

define internal i32 @callee() personality ptr @personality {
entry:
  call void @quiet()
  tail call void @throws()
  invoke void @throws() to label %done unwind label %cleanup
done:
  ret i32 1
cleanup:
  %inner = landingpad { ptr, i32 } cleanup
  call void @quiet()
  resume { ptr, i32 } %inner
}

define i32 @caller() personality ptr @personality {
entry:
  invoke void @throws() to label %next unwind label %pad
next:
  %r = invoke i32 @callee() to label %end unwind label %pad
pad:
  %from = phi i32 [ 10, %entry ], [ 20, %next ]
  %outer = landingpad { ptr, i32 } catch ptr @type
  %selector = extractvalue { ptr, i32 } %outer, 1
  %sum = add i32 %from, %selector
  br label %end
end:
  %result = phi i32 [ %r, %next ], [ %sum, %pad ]
  ret i32 %result
}

; passes: inline
;| @type = external global i8
;|
;| declare i32 @personality(...)
;|
;| declare void @throws()
;|
;| ; Function Attrs: nounwind
;| declare void @quiet() #0
;|
;| define i32 @caller() personality ptr @personality {
;| entry:
;|   invoke void @throws()
;|           to label %next unwind label %pad
;|
;| next:                                             ; preds = %entry
;|   call void @quiet()
;|   invoke void @throws()
;|           to label %0 unwind label %pad
;|
;| 0:                                                ; preds = %next
;|   invoke void @throws()
;|           to label %done unwind label %cleanup
;|
;| done:                                             ; preds = %0
;|   br label %end
;|
;| cleanup:                                          ; preds = %0
;|   %inner = landingpad { ptr, i32 }
;|           cleanup
;|           catch ptr @type
;|   call void @quiet()
;|   br label %1
;|
;| pad:                                              ; preds = %next, %entry
;|   %from = phi i32 [ 10, %entry ], [ 20, %next ]
;|   %outer = landingpad { ptr, i32 }
;|           catch ptr @type
;|   br label %1
;|
;| 1:                                                ; preds = %pad, %cleanup
;|   %2 = phi i32 [ 20, %cleanup ], [ %from, %pad ]
;|   %3 = phi { ptr, i32 } [ %inner, %cleanup ], [ %outer, %pad ]
;|   %selector = extractvalue { ptr, i32 } %3, 1
;|   %sum = add i32 %2, %selector
;|   br label %end
;|
;| end:                                              ; preds = %1, %done
;|   %result = phi i32 [ 1, %done ], [ %sum, %1 ]
;|   ret i32 %result
;| }
;|
;| attributes #0 = { nounwind }
