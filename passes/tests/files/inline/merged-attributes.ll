; The caller takes what the code of its callees needs, and loses what does not hold for it.
define internal void @wide() sspreq noimplicitfloat "min-legal-vector-width"="256" "stack-probe-size"="1024" "probe-stack"="p" {
  ret void
}
define internal void @unlimited() {
  ret void
}
define void @f() ssp mustprogress "min-legal-vector-width"="64" "stack-probe-size"="4096" "no-nans-fp-math"="true" {
  call void @wide()
  ret void
}
define void @g() "min-legal-vector-width"="64" {
  call void @unlimited()
  ret void
}

; passes: inline
;| ; Function Attrs: noimplicitfloat sspreq
;| define void @f() #0 {
;|   ret void
;| }
;|
;| define void @g() {
;|   ret void
;| }
;|
;| attributes #0 = { noimplicitfloat sspreq "min-legal-vector-width"="256" "probe-stack"="p" "stack-probe-size"="1024" }
