//! The signatures of intrinsics, in the notation that [`super::pattern`] explains.
//!
//! Each row is the signatures that some LLVM from 7 to 23 takes, newest first, and the names that have them,
//! without `llvm.`. A name that ends in a dot is a prefix for those after it. A signature that is younger than its name
//! starts with the number of the release that brought it.

#[rustfmt::skip]
pub(super) const SIGNATURES: &[(&str, &str)] = &[
    // Integers.
    ("I(I)", "bswap bitreverse ctpop"),
    ("I(I,#i1) | I(I)", "ctlz cttz"),
    ("I(I,#i1)", "abs"),
    ("I(I,I)", "smax smin umax umin sadd.sat ssub.sat uadd.sat usub.sat sshl.sat ushl.sat expect clmul"),
    ("I(I,I,I)", "fshl fshr"),
    ("I(I,I,#i32)", "smul.fix umul.fix smul.fix.sat umul.fix.sat sdiv.fix udiv.fix sdiv.fix.sat udiv.fix.sat"),
    ("{I,i1@I}(I,I) | {I,i1}(I,I)",
        "sadd.with.overflow ssub.with.overflow smul.with.overflow uadd.with.overflow usub.with.overflow \
         umul.with.overflow"),
    ("I(I2,I2)", "scmp ucmp get.active.lane.mask"),
    ("I(I,I,#double)", "expect.with.probability"),
    ("I()", "vscale get.dynamic.area.offset get.fpenv get.fpmode"),
    ("void(I)", "set.fpenv set.fpmode set.loop.iterations"),
    ("i64(i64,#i32,i64)", "ptrauth. sign auth"),
    ("i64(i64,#i32,i64,#i32,i64)", "ptrauth.resign"),
    ("i64(i64,#i32)", "ptrauth.strip"),
    ("i64(i64,i64)", "ptrauth. blend sign.generic"),
    // Floats.
    ("F(F)",
        "sqrt sin cos tan asin acos atan sinh cosh tanh exp exp2 exp10 log log2 log10 fabs floor ceil trunc rint \
         nearbyint round roundeven canonicalize arithmetic.fence"),
    ("F(F,F)", "pow atan2 copysign minnum maxnum minimum maximum minimumnum maximumnum"),
    ("F(F,F,F)", "fma fmuladd"),
    ("F(F,I)", "powi ldexp"),
    ("{F,I}(F)", "frexp"),
    ("{F,F}(F)", "modf sincos sincospi"),
    ("I(F)", "lround llround lrint llrint fptosi.sat fptoui.sat"),
    ("i1@F(F,#i32)", "is.fpclass"),
    ("F(F2,metadata)", "fptrunc.round"),
    ("i16(F)", "convert.to.fp16"),
    ("F(i16)", "convert.from.fp16"),
    ("i32()", "get.rounding flt.rounds"),
    ("void(i32)", "set.rounding"),
    ("F(F,F,metadata,metadata)", "experimental.constrained. fadd fsub fmul fdiv frem pow atan2"),
    ("F(F,F,F,metadata,metadata)", "experimental.constrained. fma fmuladd"),
    ("F(F,metadata,metadata)",
        "experimental.constrained. sqrt sin cos tan asin acos atan sinh cosh tanh exp exp2 log log2 log10 rint \
         nearbyint"),
    ("F(F,metadata) | F(F,metadata,metadata)", "experimental.constrained. ceil floor round roundeven trunc"),
    ("F(F,F,metadata) | F(F,F,metadata,metadata)", "experimental.constrained. maxnum minnum maximum minimum"),
    ("F(F,I,metadata,metadata)", "experimental.constrained. powi ldexp"),
    ("I(F,metadata)", "experimental.constrained. fptosi fptoui lround llround"),
    ("I(F,metadata,metadata)", "experimental.constrained. lrint llrint"),
    ("F(I,metadata,metadata)", "experimental.constrained. sitofp uitofp"),
    ("F(F2,metadata,metadata)", "experimental.constrained.fptrunc"),
    ("F(F2,metadata)", "experimental.constrained.fpext"),
    ("i1@F(F,F,metadata,metadata)", "experimental.constrained. fcmp fcmps"),
    // Memory.
    ("void(P,P2,I,#i1) | void(P,P2,I,i32,#i1)", "memcpy memmove"),
    ("void(P,P2,I,#i1)", "memcpy.inline"),
    ("void(P,i8,I,#i1) | void(P,i8,I,i32,#i1)", "memset"),
    ("void(P,i8,I,#i1)", "memset.inline"),
    ("void(P,T,I,#i1)", "experimental.memset.pattern"),
    ("void(P,P2,I,#i32)", "memcpy.element.unordered.atomic memmove.element.unordered.atomic"),
    ("void(P,i8,I,#i32)", "memset.element.unordered.atomic"),
    ("22 void(P) | void(#i64,P)", "lifetime.start lifetime.end"),
    ("ptr(#i64,P)", "invariant.start"),
    ("void(ptr,#i64,P)", "invariant.end"),
    ("P(P)", "launder.invariant.group strip.invariant.group threadlocal.address"),
    ("Q(Q,I)", "ptrmask"),
    ("I(P,#i1,#i1,#i1) | I(P,#i1,#i1) | I(P,#i1)", "objectsize"),
    ("void(P,#i32,#i32,#i32)", "prefetch"),
    ("P()", "stacksave addressofreturnaddress sponentry thread.pointer stackaddress"),
    ("void(P)", "stackrestore va_start va_end"),
    ("void(P,P)", "va_copy"),
    ("P(#i32)", "returnaddress frameaddress"),
    ("void(ptr,ptr)", "stackprotector clear_cache"),
    ("ptr()", "stackguard localaddress"),
    ("ptr(ptr,I)", "load.relative"),
    ("22 V(P,i1@V,V) | V(P,#i32,i1@V,V)", "masked.load"),
    ("22 void(V,P,i1@V) | void(V,P,#i32,i1@V)", "masked.store"),
    ("22 V(pointer@V,i1@V,V) | V(pointer@V,#i32,i1@V,V)", "masked.gather"),
    ("22 void(V,pointer@V,i1@V) | void(V,pointer@V,#i32,i1@V)", "masked.scatter"),
    ("V(P,i1@V,V)", "masked.expandload"),
    ("void(V,P,i1@V)", "masked.compressstore"),
    // Vectors.
    ("lane@W(W)", "vector.reduce. add mul and or xor smax smin umax umin"),
    ("lane@X(X)", "vector.reduce. fmax fmin fmaximum fminimum"),
    ("lane@X(lane@X,X)", "vector.reduce. fadd fmul"),
    ("V(V2,#i64) | V(V2,i64)", "vector.extract experimental.vector.extract"),
    ("V(V,V2,#i64) | V(V,V2,i64)", "vector.insert experimental.vector.insert"),
    ("V(V)", "vector.reverse experimental.vector.reverse"),
    ("V(V,V,#i32)", "vector.splice experimental.vector.splice"),
    ("V(V,V,i32)", "vector.splice.left vector.splice.right"),
    ("W()", "stepvector experimental.stepvector"),
    ("V(V2,V2)", "vector.interleave2 experimental.vector.interleave2"),
    ("{V2,V2}(V)", "vector.deinterleave2 experimental.vector.deinterleave2"),
    ("V(V2,V2,V2)", "vector.interleave3"),
    ("{V2,V2,V2}(V)", "vector.deinterleave3"),
    ("V(V2,V2,V2,V2)", "vector.interleave4"),
    ("{V2,V2,V2,V2}(V)", "vector.deinterleave4"),
    ("V(V2,V2,V2,V2,V2)", "vector.interleave5"),
    ("{V2,V2,V2,V2,V2}(V)", "vector.deinterleave5"),
    ("V(V2,V2,V2,V2,V2,V2)", "vector.interleave6"),
    ("{V2,V2,V2,V2,V2,V2}(V)", "vector.deinterleave6"),
    ("V(V2,V2,V2,V2,V2,V2,V2)", "vector.interleave7"),
    ("{V2,V2,V2,V2,V2,V2,V2}(V)", "vector.deinterleave7"),
    ("V(V2,V2,V2,V2,V2,V2,V2,V2)", "vector.interleave8"),
    ("{V2,V2,V2,V2,V2,V2,V2,V2}(V)", "vector.deinterleave8"),
    ("V(V,V2)", "vector.partial.reduce.add experimental.vector.partial.reduce.add"),
    ("X(X,X2)", "vector.partial.reduce.fadd"),
    ("i1@W(W,W2,i1@W)", "experimental.vector.match"),
    ("void(V,I,i1@V)", "experimental.vector.histogram. add uadd.sat umin umax"),
    ("i32(I,#i32,#i1)", "experimental.get.vector.length"),
    ("V(P,P,#i64) | 23 V(I,I,I)", "loop.dependence. raw.mask war.mask"),
    ("V(V,i1@V,V)", "experimental.vector.compress"),
    ("lane@V(V,i1@V,lane@V)", "experimental.vector.extract.last.active"),
    ("I(V,#i1)", "experimental.cttz.elts"),
    ("V(V,#i32,#i32)", "matrix.transpose"),
    ("V(V2,V3,#i32,#i32,#i32)", "matrix.multiply"),
    ("V(P,I,#i1,#i32,#i32)", "matrix.column.major.load"),
    ("void(V,P,I,#i1,#i32,#i32)", "matrix.column.major.store"),
    ("V(V,V,i1@V,i32)",
        "vp. add sub mul sdiv udiv srem urem ashr lshr shl or and xor fadd fsub fmul fdiv frem smin smax umin umax \
         copysign minnum maxnum minimum maximum sadd.sat uadd.sat ssub.sat usub.sat"),
    ("V(V,i1@V,i32)",
        "vp. fneg fabs sqrt bswap bitreverse ctpop ceil floor round roundeven roundtozero rint nearbyint"),
    ("V(V,i1@V,i32)", "experimental.vp.reverse"),
    ("V(V,V,#i32,i1@V,i32,i32) | V(V,V,i32,i1@V,i32,i32)", "experimental.vp.splice"),
    ("i1@V(V,#i32,i1@V,i32)", "vp. is.fpclass"),
    ("V(V,i1,i1@V,i32)", "vp. abs ctlz cttz"),
    ("I(V,i1,i1@V,i32)", "vp.cttz.elts"),
    ("{V,i32}(P,i1@V,i32)", "vp.load.ff"),
    ("V(P,I,i1@V,i32)", "experimental.vp.strided.load"),
    ("void(V,P,I,i1@V,i32)", "experimental.vp.strided.store"),
    ("V(V,V,V,i1@V,i32)", "vp. fma fmuladd fshl fshr"),
    ("V(V2,i1@V,i32)", "vp. trunc zext sext fptrunc fpext fptoui fptosi uitofp sitofp ptrtoint inttoptr lrint llrint"),
    ("i1@X(X,X,metadata,i1@X,i32)", "vp. fcmp"),
    ("i1@V(V,V,metadata,i1@V,i32)", "vp. icmp"),
    ("V(i1@V,V,V,i32)", "vp. select merge"),
    ("lane@V(lane@V,V,i1@V,i32)",
        "vp.reduce. add mul and or xor smax smin umax umin fadd fmul fmax fmin fmaximum fminimum"),
    ("V(P,i1@V,i32)", "vp.load"),
    ("void(V,P,i1@V,i32)", "vp.store"),
    ("V(pointer@V,i1@V,i32)", "vp.gather"),
    ("void(V,pointer@V,i1@V,i32)", "vp.scatter"),
    // Hints and debugging.
    ("void()", "trap debugtrap donothing sideeffect reset.fpenv reset.fpmode"),
    ("void(#i8)", "ubsantrap"),
    ("void(i1)", "assume"),
    ("void(...)", "fake.use localescape"),
    ("T(T)", "ssa.copy callbr.landingpad"),
    ("i1(T)", "is.constant"),
    ("void(i64,i64,i32,i64)", "pseudoprobe"),
    ("I(I,P,P,i32)", "annotation"),
    ("P(P,P2,P2,i32,P2) | P(P,P2,P2,i32)", "ptr.annotation"),
    ("void(P,P2,P2,i32,P2) | void(P,P2,P2,i32)", "var.annotation"),
    ("void(metadata)", "dbg.label experimental.noalias.scope.decl codeview.annotation reloc.none"),
    ("void(metadata,metadata,metadata)", "dbg.declare dbg.addr"),
    ("void(metadata,metadata,metadata) | void(metadata,i64,metadata,metadata)", "dbg.value"),
    ("void(metadata,metadata,metadata,metadata,metadata,metadata)", "dbg.assign"),
    ("i64()", "readcyclecounter readsteadycounter"),
    ("I(metadata)", "read_register read_volatile_register alloc.token.id"),
    ("void(metadata,I)", "write_register"),
    ("i1(ptr,metadata)", "type.test public.type.test"),
    // Runtimes: exceptions, garbage collection, deoptimisation.
    ("i32(P)", "eh.typeid.for"),
    ("P(token)", "eh.exceptionpointer"),
    ("i32(token)", "eh.exceptioncode"),
    ("ptr(ptr,ptr,#i32)", "localrecover"),
    ("void(ptr,ptr,ptr)", "init.trampoline gcwrite"),
    ("ptr(ptr)", "adjust.trampoline"),
    ("void(ptr,ptr)", "gcroot"),
    ("ptr(ptr,ptr)", "gcread"),
    ("token(#i64,#i32,P,#i32,#i32,...)", "experimental.gc.statepoint"),
    ("T(token)", "experimental.gc.result"),
    ("T(token,#i32,#i32)", "experimental.gc.relocate"),
    ("void(i1,...)", "experimental.guard"),
    ("T(...)", "experimental.deoptimize"),
    ("i1()", "experimental.widenable.condition"),
    ("i1(metadata)", "allow.runtime.check"),
    ("i1()", "allow.sanitize. address thread memory hwaddress"),
    ("P(P,i64,#i1)", "protected.field.ptr"),
    ("ptr(ptr)", "preserve.static.offset"),
    ("{ptr,i1}(ptr,i32,metadata)", "type.checked.load type.checked.load.relative"),
    ("P(P)", "experimental.gc.get.pointer.base"),
    ("i64(P)", "experimental.gc.get.pointer.offset"),
    ("i1(#i8)", "allow.ubsan.check"),
    ("void(#i64,#i32,...)", "experimental.stackmap"),
    ("token(i32)", "call.preallocated.setup"),
    ("ptr(token,i32)", "call.preallocated.arg"),
    ("void(token)", "call.preallocated.teardown"),
    ("token()", "experimental.convergence. entry anchor loop"),
    // Of the intrinsics of targets, only the work-item functions and the structured loads.
    ("i32()",
        "nvvm.read.ptx.sreg. tid.x tid.y tid.z ntid.x ntid.y ntid.z ctaid.x ctaid.y ctaid.z nctaid.x nctaid.y \
         nctaid.z laneid warpsize"),
    ("i32()", "amdgcn. workitem.id.x workitem.id.y workitem.id.z workgroup.id.x workgroup.id.y workgroup.id.z"),
    ("{V,V}(P)", "aarch64.neon. ld2 ld2r ld1x2"),
    ("{V,V,V}(P)", "aarch64.neon. ld3 ld3r ld1x3"),
    ("{V,V,V,V}(P)", "aarch64.neon. ld4 ld4r ld1x4"),
    ("{V,V}(V,V,i64,P)", "aarch64.neon.ld2lane"),
    ("{V,V,V}(V,V,V,i64,P)", "aarch64.neon.ld3lane"),
    ("{V,V,V,V}(V,V,V,V,i64,P)", "aarch64.neon.ld4lane"),
];

/// The names that each release has brought. One that ends in a dot stands for all the others that start with it.
#[rustfmt::skip]
pub(super) const NEW_NAMES: &[(u8, &str)] = &[
    (8, "experimental.constrained.ceil experimental.constrained.floor experimental.constrained.maxnum \
         experimental.constrained.minnum experimental.constrained.round experimental.constrained.trunc \
         experimental.widenable.condition is.constant maximum minimum sadd.sat smul.fix sponentry ssub.sat uadd.sat \
         usub.sat"),
    (9, "experimental.constrained.fpext experimental.constrained.fptrunc llrint llround lrint lround \
         set.loop.iterations smul.fix.sat umul.fix"),
    (10, "experimental.constrained.fcmp experimental.constrained.fcmps experimental.constrained.fptosi \
          experimental.constrained.fptoui experimental.constrained.llrint experimental.constrained.llround \
          experimental.constrained.lrint experimental.constrained.lround experimental.constrained.maximum \
          experimental.constrained.minimum experimental.constrained.sitofp experimental.constrained.uitofp \
          matrix.multiply matrix.transpose ptrmask sdiv.fix udiv.fix umul.fix.sat"),
    (11, "call.preallocated. expect.with.probability experimental.constrained.fmuladd \
          experimental.constrained.roundeven get.active.lane.mask matrix.column.major. memcpy.inline \
          read_volatile_register roundeven sdiv.fix.sat udiv.fix.sat vp.add vp.and vp.ashr vp.lshr vp.mul vp.or \
          vp.sdiv vp.shl vp.srem vp.sub vp.udiv vp.urem vp.xor vscale"),
    (12, "abs experimental.noalias.scope.decl experimental.vector.extract experimental.vector.insert fptosi.sat \
          fptoui.sat pseudoprobe smax smin sshl.sat ubsantrap umax umin ushl.sat vector.reduce."),
    (13, "arithmetic.fence experimental.gc.get.pointer. experimental.stepvector experimental.vector.reverse \
          experimental.vector.splice set.rounding vp.fadd vp.fdiv vp.fmul vp.frem vp.fsub vp.gather vp.load \
          vp.scatter vp.store"),
    (14, "experimental.vp.splice ptrauth. vp.merge vp.reduce. vp.select"),
    (15, "experimental.vp.strided. fptrunc.round is.fpclass memset.inline public.type.test vector.extract \
          vector.insert vp.fcmp vp.fma vp.fneg vp.fpext vp.fptosi vp.fptoui vp.fptrunc vp.icmp vp.inttoptr \
          vp.ptrtoint vp.sext vp.sitofp vp.trunc vp.uitofp vp.zext"),
    (16, "dbg.assign get.rounding threadlocal.address vp.abs vp.bitreverse vp.bswap vp.ceil vp.copysign vp.ctlz \
          vp.ctpop vp.cttz vp.fabs vp.floor vp.fmuladd vp.fshl vp.fshr vp.maxnum vp.minnum vp.nearbyint vp.rint \
          vp.round vp.roundeven vp.roundtozero vp.smax vp.smin vp.sqrt vp.umax vp.umin"),
    (17, "callbr.landingpad experimental.constrained.ldexp experimental.convergence. experimental.get.vector.length \
          experimental.vector.deinterleave2 experimental.vector.interleave2 frexp get.fpenv ldexp reset.fpenv \
          set.fpenv type.checked.load.relative vector.reduce.fmaximum vector.reduce.fminimum"),
    (18, "exp10 experimental.cttz.elts experimental.vp.reverse get.fpmode preserve.static.offset reset.fpmode \
          set.fpmode vp.is.fpclass vp.maximum vp.minimum"),
    (19, "acos asin atan cosh sinh tan tanh allow.runtime.check allow.ubsan.check experimental.constrained.acos \
          experimental.constrained.asin experimental.constrained.atan experimental.constrained.cosh \
          experimental.constrained.sinh experimental.constrained.tan experimental.constrained.tanh \
          experimental.vector.compress experimental.vector.histogram.add experimental.vector.partial.reduce.add \
          readsteadycounter scmp ucmp vector.deinterleave2 vector.interleave2 vector.reverse vector.splice \
          vp.cttz.elts vp.llrint vp.lrint vp.reduce.fmaximum vp.reduce.fminimum vp.sadd.sat vp.ssub.sat vp.uadd.sat \
          vp.usub.sat"),
    (20, "atan2 experimental.constrained.atan2 experimental.memset.pattern experimental.vector.extract.last.active \
          experimental.vector.match fake.use maximumnum minimumnum sincos stepvector"),
    (21, "experimental.vector.histogram. modf sincospi vector.interleave3 vector.interleave4 vector.interleave5 \
          vector.interleave6 vector.interleave7 vector.interleave8 vector.deinterleave3 vector.deinterleave4 \
          vector.deinterleave5 vector.deinterleave6 vector.deinterleave7 vector.deinterleave8"),
    (22, "alloc.token.id allow.sanitize. clmul loop.dependence. protected.field.ptr reloc.none stackaddress \
          vector.partial.reduce. vector.splice.left vector.splice.right vp.load.ff"),
];
