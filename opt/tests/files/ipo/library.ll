; A function of the C library is known by its name and its type.
declare i64 @strlen(ptr)
declare ptr @malloc(i64)
declare ptr @strchr(ptr, i32)
declare i32 @printf(ptr, ...)
declare float @strcmp(ptr, ptr)

define i32 @abs(i32 %x) {
  ret i32 %x
}

; passes: inferattrs
;| ; Function Attrs: argmemonly nounwind readonly willreturn
;| declare i64 @strlen(ptr nocapture readonly) #0
;|
;| ; Function Attrs: inaccessiblememonly nounwind willreturn
;| declare noalias ptr @malloc(i64) #1
;|
;| ; Function Attrs: argmemonly nounwind readonly willreturn
;| declare ptr @strchr(ptr, i32) #0
;|
;| declare i32 @printf(ptr nocapture readonly, ...)
;|
;| declare float @strcmp(ptr, ptr)
;|
;| define i32 @abs(i32 %x) {
;|   ret i32 %x
;| }
;|
;| attributes #0 = { argmemonly nounwind readonly willreturn }
;| attributes #1 = { inaccessiblememonly nounwind willreturn }
