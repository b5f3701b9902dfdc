; An invoke becomes a call if nothing unwinds or its cleanup is empty, but not if it catches or throws something else.
declare i32 @personality(...)
declare i32 @quiet() nounwind
declare void @loud()

define i32 @empty() personality ptr @personality {
entry:
  %x = invoke i32 @quiet() to label %next unwind label %busy
next:
  invoke void @loud() to label %done unwind label %pad
done:
  ret i32 %x
busy:
  %b = landingpad { ptr, i32 } cleanup
  call void @loud()
  br label %resume
pad:
  %e = landingpad { ptr, i32 } cleanup
  br label %resume
resume:
  %both = phi { ptr, i32 } [ %b, %busy ], [ %e, %pad ]
  %object = extractvalue { ptr, i32 } %both, 0
  %kind = extractvalue { ptr, i32 } %both, 1
  %half = insertvalue { ptr, i32 } poison, ptr %object, 0
  %whole = insertvalue { ptr, i32 } %half, i32 %kind, 1
  resume { ptr, i32 } %whole
}

define void @stays() personality ptr @personality {
entry:
  invoke void @loud() to label %next unwind label %catch
next:
  invoke void @loud() to label %done unwind label %other
done:
  ret void
catch:
  %c = landingpad { ptr, i32 } catch ptr null
  resume { ptr, i32 } %c
other:
  %e = landingpad { ptr, i32 } cleanup
  %changed = insertvalue { ptr, i32 } %e, i32 7, 1
  resume { ptr, i32 } %changed
}

; passes: simplify-branches
;| declare i32 @personality(...)
;|
;| ; Function Attrs: nounwind
;| declare i32 @quiet() #0
;|
;| declare void @loud()
;|
;| define i32 @empty() personality ptr @personality {
;| entry:
;|   %x = call i32 @quiet()
;|   call void @loud()
;|   ret i32 %x
;| }
;|
;| define void @stays() personality ptr @personality {
;| entry:
;|   invoke void @loud()
;|           to label %next unwind label %catch
;|
;| next:                                             ; preds = %entry
;|   invoke void @loud()
;|           to label %done unwind label %other
;|
;| done:                                             ; preds = %next
;|   ret void
;|
;| catch:                                            ; preds = %entry
;|   %c = landingpad { ptr, i32 }
;|           catch ptr null
;|   resume { ptr, i32 } %c
;|
;| other:                                            ; preds = %next
;|   %e = landingpad { ptr, i32 }
;|           cleanup
;|   %changed = insertvalue { ptr, i32 } %e, i32 7, 1
;|   resume { ptr, i32 } %changed
;| }
;|
;| attributes #0 = { nounwind }
