//! The extended instruction sets: their numbers, enumerants and builders.

// Written by spirv/generate: do not edit.
// Derived from Khronos's SPIR-V grammar, whose notice is in LICENSE-KHRONOS beside Cargo.toml.

/// `OpenCL.std`.
pub mod opencl {
    #[allow(unused_imports)]
    use crate::{Id, Operands, With, enums::*, grammar::*};

    extended_set!(OpenCl, opencl, "OpenCL.std");
    constants! { Op:
        acos = 0,
        acosh = 1,
        acospi = 2,
        asin = 3,
        asinh = 4,
        asinpi = 5,
        atan = 6,
        atan2 = 7,
        atanh = 8,
        atanpi = 9,
        atan2pi = 10,
        cbrt = 11,
        ceil = 12,
        copysign = 13,
        cos = 14,
        cosh = 15,
        cospi = 16,
        erfc = 17,
        erf = 18,
        exp = 19,
        exp2 = 20,
        exp10 = 21,
        expm1 = 22,
        fabs = 23,
        fdim = 24,
        floor = 25,
        fma = 26,
        fmax = 27,
        fmin = 28,
        fmod = 29,
        fract = 30,
        frexp = 31,
        hypot = 32,
        ilogb = 33,
        ldexp = 34,
        lgamma = 35,
        lgamma_r = 36,
        log = 37,
        log2 = 38,
        log10 = 39,
        log1p = 40,
        logb = 41,
        mad = 42,
        maxmag = 43,
        minmag = 44,
        modf = 45,
        nan = 46,
        nextafter = 47,
        pow = 48,
        pown = 49,
        powr = 50,
        remainder = 51,
        remquo = 52,
        rint = 53,
        rootn = 54,
        round = 55,
        rsqrt = 56,
        sin = 57,
        sincos = 58,
        sinh = 59,
        sinpi = 60,
        sqrt = 61,
        tan = 62,
        tanh = 63,
        tanpi = 64,
        tgamma = 65,
        trunc = 66,
        half_cos = 67,
        half_divide = 68,
        half_exp = 69,
        half_exp2 = 70,
        half_exp10 = 71,
        half_log = 72,
        half_log2 = 73,
        half_log10 = 74,
        half_powr = 75,
        half_recip = 76,
        half_rsqrt = 77,
        half_sin = 78,
        half_sqrt = 79,
        half_tan = 80,
        native_cos = 81,
        native_divide = 82,
        native_exp = 83,
        native_exp2 = 84,
        native_exp10 = 85,
        native_log = 86,
        native_log2 = 87,
        native_log10 = 88,
        native_powr = 89,
        native_recip = 90,
        native_rsqrt = 91,
        native_sin = 92,
        native_sqrt = 93,
        native_tan = 94,
        fclamp = 95,
        degrees = 96,
        fmax_common = 97,
        fmin_common = 98,
        mix = 99,
        radians = 100,
        step = 101,
        smoothstep = 102,
        sign = 103,
        cross = 104,
        distance = 105,
        length = 106,
        normalize = 107,
        fast_distance = 108,
        fast_length = 109,
        fast_normalize = 110,
        s_abs = 141,
        s_abs_diff = 142,
        s_add_sat = 143,
        u_add_sat = 144,
        s_hadd = 145,
        u_hadd = 146,
        s_rhadd = 147,
        u_rhadd = 148,
        s_clamp = 149,
        u_clamp = 150,
        clz = 151,
        ctz = 152,
        s_mad_hi = 153,
        u_mad_sat = 154,
        s_mad_sat = 155,
        s_max = 156,
        u_max = 157,
        s_min = 158,
        u_min = 159,
        s_mul_hi = 160,
        rotate = 161,
        s_sub_sat = 162,
        u_sub_sat = 163,
        u_upsample = 164,
        s_upsample = 165,
        popcount = 166,
        s_mad24 = 167,
        u_mad24 = 168,
        s_mul24 = 169,
        u_mul24 = 170,
        vloadn = 171,
        vstoren = 172,
        vload_half = 173,
        vload_halfn = 174,
        vstore_half = 175,
        vstore_half_r = 176,
        vstore_halfn = 177,
        vstore_halfn_r = 178,
        vloada_halfn = 179,
        vstorea_halfn = 180,
        vstorea_halfn_r = 181,
        shuffle = 182,
        shuffle2 = 183,
        printf = 184,
        prefetch = 185,
        bitselect = 186,
        select = 187,
        u_abs = 201,
        u_abs_diff = 202,
        u_mul_hi = 203,
        u_mad_hi = 204,
    }
    extended_methods! {
        acos acos(x: Id);
        acosh acosh(x: Id);
        acospi acospi(x: Id);
        asin asin(x: Id);
        asinh asinh(x: Id);
        asinpi asinpi(x: Id);
        atan atan(x: Id);
        atan2 atan2(y: Id, x: Id);
        atanh atanh(x: Id);
        atanpi atanpi(x: Id);
        atan2pi atan2pi(y: Id, x: Id);
        cbrt cbrt(x: Id);
        ceil ceil(x: Id);
        copysign copysign(x: Id, y: Id);
        cos cos(x: Id);
        cosh cosh(x: Id);
        cospi cospi(x: Id);
        erfc erfc(x: Id);
        erf erf(x: Id);
        exp exp(x: Id);
        exp2 exp2(x: Id);
        exp10 exp10(x: Id);
        expm1 expm1(x: Id);
        fabs fabs(x: Id);
        fdim fdim(x: Id, y: Id);
        floor floor(x: Id);
        fma fma(a: Id, b: Id, c: Id);
        fmax fmax(x: Id, y: Id);
        fmin fmin(x: Id, y: Id);
        fmod fmod(x: Id, y: Id);
        fract fract(x: Id, ptr: Id);
        frexp frexp(x: Id, exp: Id);
        hypot hypot(x: Id, y: Id);
        ilogb ilogb(x: Id);
        ldexp ldexp(x: Id, k: Id);
        lgamma lgamma(x: Id);
        lgamma_r lgamma_r(x: Id, signp: Id);
        log log(x: Id);
        log2 log2(x: Id);
        log10 log10(x: Id);
        log1p log1p(x: Id);
        logb logb(x: Id);
        mad mad(a: Id, b: Id, c: Id);
        maxmag maxmag(x: Id, y: Id);
        minmag minmag(x: Id, y: Id);
        modf modf(x: Id, iptr: Id);
        nan nan(nancode: Id);
        nextafter nextafter(x: Id, y: Id);
        pow pow(x: Id, y: Id);
        pown pown(x: Id, y: Id);
        powr powr(x: Id, y: Id);
        remainder remainder(x: Id, y: Id);
        remquo remquo(x: Id, y: Id, quo: Id);
        rint rint(x: Id);
        rootn rootn(x: Id, y: Id);
        round round(x: Id);
        rsqrt rsqrt(x: Id);
        sin sin(x: Id);
        sincos sincos(x: Id, cosval: Id);
        sinh sinh(x: Id);
        sinpi sinpi(x: Id);
        sqrt sqrt(x: Id);
        tan tan(x: Id);
        tanh tanh(x: Id);
        tanpi tanpi(x: Id);
        tgamma tgamma(x: Id);
        trunc trunc(x: Id);
        half_cos half_cos(x: Id);
        half_divide half_divide(x: Id, y: Id);
        half_exp half_exp(x: Id);
        half_exp2 half_exp2(x: Id);
        half_exp10 half_exp10(x: Id);
        half_log half_log(x: Id);
        half_log2 half_log2(x: Id);
        half_log10 half_log10(x: Id);
        half_powr half_powr(x: Id, y: Id);
        half_recip half_recip(x: Id);
        half_rsqrt half_rsqrt(x: Id);
        half_sin half_sin(x: Id);
        half_sqrt half_sqrt(x: Id);
        half_tan half_tan(x: Id);
        native_cos native_cos(x: Id);
        native_divide native_divide(x: Id, y: Id);
        native_exp native_exp(x: Id);
        native_exp2 native_exp2(x: Id);
        native_exp10 native_exp10(x: Id);
        native_log native_log(x: Id);
        native_log2 native_log2(x: Id);
        native_log10 native_log10(x: Id);
        native_powr native_powr(x: Id, y: Id);
        native_recip native_recip(x: Id);
        native_rsqrt native_rsqrt(x: Id);
        native_sin native_sin(x: Id);
        native_sqrt native_sqrt(x: Id);
        native_tan native_tan(x: Id);
        fclamp fclamp(x: Id, minval: Id, maxval: Id);
        degrees degrees(radians: Id);
        fmax_common fmax_common(x: Id, y: Id);
        fmin_common fmin_common(x: Id, y: Id);
        mix mix(x: Id, y: Id, a: Id);
        radians radians(degrees: Id);
        step step(edge: Id, x: Id);
        smoothstep smoothstep(edge0: Id, edge1: Id, x: Id);
        sign sign(x: Id);
        cross cross(p0: Id, p1: Id);
        distance distance(p0: Id, p1: Id);
        length length(p: Id);
        normalize normalize(p: Id);
        fast_distance fast_distance(p0: Id, p1: Id);
        fast_length fast_length(p: Id);
        fast_normalize fast_normalize(p: Id);
        s_abs s_abs(x: Id);
        s_abs_diff s_abs_diff(x: Id, y: Id);
        s_add_sat s_add_sat(x: Id, y: Id);
        u_add_sat u_add_sat(x: Id, y: Id);
        s_hadd s_hadd(x: Id, y: Id);
        u_hadd u_hadd(x: Id, y: Id);
        s_rhadd s_rhadd(x: Id, y: Id);
        u_rhadd u_rhadd(x: Id, y: Id);
        s_clamp s_clamp(x: Id, minval: Id, maxval: Id);
        u_clamp u_clamp(x: Id, minval: Id, maxval: Id);
        clz clz(x: Id);
        ctz ctz(x: Id);
        s_mad_hi s_mad_hi(a: Id, b: Id, c: Id);
        u_mad_sat u_mad_sat(x: Id, y: Id, z: Id);
        s_mad_sat s_mad_sat(x: Id, y: Id, z: Id);
        s_max s_max(x: Id, y: Id);
        u_max u_max(x: Id, y: Id);
        s_min s_min(x: Id, y: Id);
        u_min u_min(x: Id, y: Id);
        s_mul_hi s_mul_hi(x: Id, y: Id);
        rotate rotate(v: Id, i: Id);
        s_sub_sat s_sub_sat(x: Id, y: Id);
        u_sub_sat u_sub_sat(x: Id, y: Id);
        u_upsample u_upsample(hi: Id, lo: Id);
        s_upsample s_upsample(hi: Id, lo: Id);
        popcount popcount(x: Id);
        s_mad24 s_mad24(x: Id, y: Id, z: Id);
        u_mad24 u_mad24(x: Id, y: Id, z: Id);
        s_mul24 s_mul24(x: Id, y: Id);
        u_mul24 u_mul24(x: Id, y: Id);
        vloadn vloadn(offset: Id, p: Id, n: u32);
        vstoren vstoren(data: Id, offset: Id, p: Id);
        vload_half vload_half(offset: Id, p: Id);
        vload_halfn vload_halfn(offset: Id, p: Id, n: u32);
        vstore_half vstore_half(data: Id, offset: Id, p: Id);
        vstore_half_r vstore_half_r(data: Id, offset: Id, p: Id, mode: FPRoundingMode);
        vstore_halfn vstore_halfn(data: Id, offset: Id, p: Id);
        vstore_halfn_r vstore_halfn_r(data: Id, offset: Id, p: Id, mode: FPRoundingMode);
        vloada_halfn vloada_halfn(offset: Id, p: Id, n: u32);
        vstorea_halfn vstorea_halfn(data: Id, offset: Id, p: Id);
        vstorea_halfn_r vstorea_halfn_r(data: Id, offset: Id, p: Id, mode: FPRoundingMode);
        shuffle shuffle(x: Id, shuffle_mask: Id);
        shuffle2 shuffle2(x: Id, y: Id, shuffle_mask: Id);
        printf printf(format: Id, additional_arguments: &[Id]);
        prefetch prefetch(ptr: Id, num_elements: Id);
        bitselect bitselect(a: Id, b: Id, c: Id);
        select select(a: Id, b: Id, c: Id);
        u_abs u_abs(x: Id);
        u_abs_diff u_abs_diff(x: Id, y: Id);
        u_mul_hi u_mul_hi(x: Id, y: Id);
        u_mad_hi u_mad_hi(a: Id, b: Id, c: Id);
    }
}
/// `GLSL.std.450`.
pub mod glsl {
    #[allow(unused_imports)]
    use crate::{Id, Operands, With, enums::*, grammar::*};

    extended_set!(Glsl, glsl, "GLSL.std.450");
    constants! { Op:
        Round = 1,
        RoundEven = 2,
        Trunc = 3,
        FAbs = 4,
        SAbs = 5,
        FSign = 6,
        SSign = 7,
        Floor = 8,
        Ceil = 9,
        Fract = 10,
        Radians = 11,
        Degrees = 12,
        Sin = 13,
        Cos = 14,
        Tan = 15,
        Asin = 16,
        Acos = 17,
        Atan = 18,
        Sinh = 19,
        Cosh = 20,
        Tanh = 21,
        Asinh = 22,
        Acosh = 23,
        Atanh = 24,
        Atan2 = 25,
        Pow = 26,
        Exp = 27,
        Log = 28,
        Exp2 = 29,
        Log2 = 30,
        Sqrt = 31,
        InverseSqrt = 32,
        Determinant = 33,
        MatrixInverse = 34,
        Modf = 35,
        ModfStruct = 36,
        FMin = 37,
        UMin = 38,
        SMin = 39,
        FMax = 40,
        UMax = 41,
        SMax = 42,
        FClamp = 43,
        UClamp = 44,
        SClamp = 45,
        FMix = 46,
        IMix = 47,
        Step = 48,
        SmoothStep = 49,
        Fma = 50,
        Frexp = 51,
        FrexpStruct = 52,
        Ldexp = 53,
        PackSnorm4x8 = 54,
        PackUnorm4x8 = 55,
        PackSnorm2x16 = 56,
        PackUnorm2x16 = 57,
        PackHalf2x16 = 58,
        PackDouble2x32 = 59,
        UnpackSnorm2x16 = 60,
        UnpackUnorm2x16 = 61,
        UnpackHalf2x16 = 62,
        UnpackSnorm4x8 = 63,
        UnpackUnorm4x8 = 64,
        UnpackDouble2x32 = 65,
        Length = 66,
        Distance = 67,
        Cross = 68,
        Normalize = 69,
        FaceForward = 70,
        Reflect = 71,
        Refract = 72,
        FindILsb = 73,
        FindSMsb = 74,
        FindUMsb = 75,
        InterpolateAtCentroid = 76,
        InterpolateAtSample = 77,
        InterpolateAtOffset = 78,
        NMin = 79,
        NMax = 80,
        NClamp = 81,
    }
    extended_methods! {
        Round round(x: Id);
        RoundEven round_even(x: Id);
        Trunc trunc(x: Id);
        FAbs f_abs(x: Id);
        SAbs s_abs(x: Id);
        FSign f_sign(x: Id);
        SSign s_sign(x: Id);
        Floor floor(x: Id);
        Ceil ceil(x: Id);
        Fract fract(x: Id);
        Radians radians(degrees: Id);
        Degrees degrees(radians: Id);
        Sin sin(x: Id);
        Cos cos(x: Id);
        Tan tan(x: Id);
        Asin asin(x: Id);
        Acos acos(x: Id);
        Atan atan(y_over_x: Id);
        Sinh sinh(x: Id);
        Cosh cosh(x: Id);
        Tanh tanh(x: Id);
        Asinh asinh(x: Id);
        Acosh acosh(x: Id);
        Atanh atanh(x: Id);
        Atan2 atan2(y: Id, x: Id);
        Pow pow(x: Id, y: Id);
        Exp exp(x: Id);
        Log log(x: Id);
        Exp2 exp2(x: Id);
        Log2 log2(x: Id);
        Sqrt sqrt(x: Id);
        InverseSqrt inverse_sqrt(x: Id);
        Determinant determinant(x: Id);
        MatrixInverse matrix_inverse(x: Id);
        Modf modf(x: Id, i: Id);
        ModfStruct modf_struct(x: Id);
        FMin f_min(x: Id, y: Id);
        UMin u_min(x: Id, y: Id);
        SMin s_min(x: Id, y: Id);
        FMax f_max(x: Id, y: Id);
        UMax u_max(x: Id, y: Id);
        SMax s_max(x: Id, y: Id);
        FClamp f_clamp(x: Id, min_val: Id, max_val: Id);
        UClamp u_clamp(x: Id, min_val: Id, max_val: Id);
        SClamp s_clamp(x: Id, min_val: Id, max_val: Id);
        FMix f_mix(x: Id, y: Id, a: Id);
        IMix i_mix(x: Id, y: Id, a: Id);
        Step step(edge: Id, x: Id);
        SmoothStep smooth_step(edge0: Id, edge1: Id, x: Id);
        Fma fma(a: Id, b: Id, c: Id);
        Frexp frexp(x: Id, exp: Id);
        FrexpStruct frexp_struct(x: Id);
        Ldexp ldexp(x: Id, exp: Id);
        PackSnorm4x8 pack_snorm4x8(v: Id);
        PackUnorm4x8 pack_unorm4x8(v: Id);
        PackSnorm2x16 pack_snorm2x16(v: Id);
        PackUnorm2x16 pack_unorm2x16(v: Id);
        PackHalf2x16 pack_half2x16(v: Id);
        PackDouble2x32 pack_double2x32(v: Id);
        UnpackSnorm2x16 unpack_snorm2x16(p: Id);
        UnpackUnorm2x16 unpack_unorm2x16(p: Id);
        UnpackHalf2x16 unpack_half2x16(v: Id);
        UnpackSnorm4x8 unpack_snorm4x8(p: Id);
        UnpackUnorm4x8 unpack_unorm4x8(p: Id);
        UnpackDouble2x32 unpack_double2x32(v: Id);
        Length length(x: Id);
        Distance distance(p0: Id, p1: Id);
        Cross cross(x: Id, y: Id);
        Normalize normalize(x: Id);
        FaceForward face_forward(n: Id, i: Id, nref: Id);
        Reflect reflect(i: Id, n: Id);
        Refract refract(i: Id, n: Id, eta: Id);
        FindILsb find_i_lsb(value: Id);
        FindSMsb find_s_msb(value: Id);
        FindUMsb find_u_msb(value: Id);
        InterpolateAtCentroid interpolate_at_centroid(interpolant: Id);
        InterpolateAtSample interpolate_at_sample(interpolant: Id, sample: Id);
        InterpolateAtOffset interpolate_at_offset(interpolant: Id, offset: Id);
        NMin n_min(x: Id, y: Id);
        NMax n_max(x: Id, y: Id);
        NClamp n_clamp(x: Id, min_val: Id, max_val: Id);
    }
}
/// `OpenCL.DebugInfo.100`.
pub mod opencl_debug {
    #[allow(unused_imports)]
    use crate::{Id, Operands, With, enums::*, grammar::*};

    extended_set!(OpenClDebug, opencl_debug, "OpenCL.DebugInfo.100");
    constants! { Op:
        DebugInfoNone = 0,
        DebugCompilationUnit = 1,
        DebugTypeBasic = 2,
        DebugTypePointer = 3,
        DebugTypeQualifier = 4,
        DebugTypeArray = 5,
        DebugTypeVector = 6,
        DebugTypedef = 7,
        DebugTypeFunction = 8,
        DebugTypeEnum = 9,
        DebugTypeComposite = 10,
        DebugTypeMember = 11,
        DebugTypeInheritance = 12,
        DebugTypePtrToMember = 13,
        DebugTypeTemplate = 14,
        DebugTypeTemplateParameter = 15,
        DebugTypeTemplateTemplateParameter = 16,
        DebugTypeTemplateParameterPack = 17,
        DebugGlobalVariable = 18,
        DebugFunctionDeclaration = 19,
        DebugFunction = 20,
        DebugLexicalBlock = 21,
        DebugLexicalBlockDiscriminator = 22,
        DebugScope = 23,
        DebugNoScope = 24,
        DebugInlinedAt = 25,
        DebugLocalVariable = 26,
        DebugInlinedVariable = 27,
        DebugDeclare = 28,
        DebugValue = 29,
        DebugOperation = 30,
        DebugExpression = 31,
        DebugMacroDef = 32,
        DebugMacroUndef = 33,
        DebugImportedEntity = 34,
        DebugSource = 35,
        DebugModuleINTEL = 36,
    }
    bit_enum!(DebugInfoFlags, 71);
    constants! { DebugInfoFlags:
        None = 0,
        FlagIsProtected = 1,
        FlagIsPrivate = 2,
        FlagIsPublic = 3,
        FlagIsLocal = 4,
        FlagIsDefinition = 8,
        FlagFwdDecl = 16,
        FlagArtificial = 32,
        FlagExplicit = 64,
        FlagPrototyped = 128,
        FlagObjectPointer = 256,
        FlagStaticMember = 512,
        FlagIndirectVariable = 1024,
        FlagLValueReference = 2048,
        FlagRValueReference = 4096,
        FlagIsOptimized = 8192,
        FlagIsEnumClass = 16384,
        FlagTypePassByValue = 32768,
        FlagTypePassByReference = 65536,
    }
    value_enum!(DebugBaseTypeAttributeEncoding, 72);
    constants! { DebugBaseTypeAttributeEncoding:
        Unspecified = 0,
        Address = 1,
        Boolean = 2,
        Float = 3,
        Signed = 4,
        SignedChar = 5,
        Unsigned = 6,
        UnsignedChar = 7,
    }
    value_enum!(DebugCompositeType, 73);
    constants! { DebugCompositeType:
        Class = 0,
        Structure = 1,
        Union = 2,
    }
    value_enum!(DebugTypeQualifier, 74);
    constants! { DebugTypeQualifier:
        ConstType = 0,
        VolatileType = 1,
        RestrictType = 2,
        AtomicType = 3,
    }
    value_enum!(DebugOperation, 75);
    constants! { DebugOperation:
        Deref = 0,
        Plus = 1,
        Minus = 2,
        PlusUconst = 3,
        BitPiece = 4,
        Swap = 5,
        Xderef = 6,
        StackValue = 7,
        Constu = 8,
        Fragment = 9,
        Convert = 10,
        Addr = 11,
        Const1u = 12,
        Const1s = 13,
        Const2u = 14,
        Const2s = 15,
        Const4u = 16,
        Const4s = 17,
        Const8u = 18,
        Const8s = 19,
        Consts = 20,
        Dup = 21,
        Drop = 22,
        Over = 23,
        Pick = 24,
        Rot = 25,
        Abs = 26,
        And = 27,
        Div = 28,
        Mod = 29,
        Mul = 30,
        Neg = 31,
        Not = 32,
        Or = 33,
        Shl = 34,
        Shr = 35,
        Shra = 36,
        Xor = 37,
        Bra = 38,
        Eq = 39,
        Ge = 40,
        Gt = 41,
        Le = 42,
        Lt = 43,
        Ne = 44,
        Skip = 45,
        Lit0 = 46,
        Lit1 = 47,
        Lit2 = 48,
        Lit3 = 49,
        Lit4 = 50,
        Lit5 = 51,
        Lit6 = 52,
        Lit7 = 53,
        Lit8 = 54,
        Lit9 = 55,
        Lit10 = 56,
        Lit11 = 57,
        Lit12 = 58,
        Lit13 = 59,
        Lit14 = 60,
        Lit15 = 61,
        Lit16 = 62,
        Lit17 = 63,
        Lit18 = 64,
        Lit19 = 65,
        Lit20 = 66,
        Lit21 = 67,
        Lit22 = 68,
        Lit23 = 69,
        Lit24 = 70,
        Lit25 = 71,
        Lit26 = 72,
        Lit27 = 73,
        Lit28 = 74,
        Lit29 = 75,
        Lit30 = 76,
        Lit31 = 77,
        Reg0 = 78,
        Reg1 = 79,
        Reg2 = 80,
        Reg3 = 81,
        Reg4 = 82,
        Reg5 = 83,
        Reg6 = 84,
        Reg7 = 85,
        Reg8 = 86,
        Reg9 = 87,
        Reg10 = 88,
        Reg11 = 89,
        Reg12 = 90,
        Reg13 = 91,
        Reg14 = 92,
        Reg15 = 93,
        Reg16 = 94,
        Reg17 = 95,
        Reg18 = 96,
        Reg19 = 97,
        Reg20 = 98,
        Reg21 = 99,
        Reg22 = 100,
        Reg23 = 101,
        Reg24 = 102,
        Reg25 = 103,
        Reg26 = 104,
        Reg27 = 105,
        Reg28 = 106,
        Reg29 = 107,
        Reg30 = 108,
        Reg31 = 109,
        Breg0 = 110,
        Breg1 = 111,
        Breg2 = 112,
        Breg3 = 113,
        Breg4 = 114,
        Breg5 = 115,
        Breg6 = 116,
        Breg7 = 117,
        Breg8 = 118,
        Breg9 = 119,
        Breg10 = 120,
        Breg11 = 121,
        Breg12 = 122,
        Breg13 = 123,
        Breg14 = 124,
        Breg15 = 125,
        Breg16 = 126,
        Breg17 = 127,
        Breg18 = 128,
        Breg19 = 129,
        Breg20 = 130,
        Breg21 = 131,
        Breg22 = 132,
        Breg23 = 133,
        Breg24 = 134,
        Breg25 = 135,
        Breg26 = 136,
        Breg27 = 137,
        Breg28 = 138,
        Breg29 = 139,
        Breg30 = 140,
        Breg31 = 141,
        Regx = 142,
        Fbreg = 143,
        Bregx = 144,
        Piece = 145,
        DerefSize = 146,
        XderefSize = 147,
        Nop = 148,
        PushObjectAddress = 149,
        Call2 = 150,
        Call4 = 151,
        CallRef = 152,
        FormTlsAddress = 153,
        CallFrameCfa = 154,
        ImplicitValue = 155,
        ImplicitPointer = 156,
        Addrx = 157,
        Constx = 158,
        EntryValue = 159,
        ConstType = 160,
        RegvalType = 161,
        DerefType = 162,
        XderefType = 163,
        Reinterpret = 164,
        LLVMArg = 165,
        ImplicitPointerTag = 166,
        TagOffset = 167,
    }
    value_enum!(DebugImportedEntity, 76);
    constants! { DebugImportedEntity:
        ImportedModule = 0,
        ImportedDeclaration = 1,
    }
    extended_methods! {
        DebugInfoNone debug_info_none();
        DebugCompilationUnit debug_compilation_unit(version: u32, dwarf_version: u32, source: Id, language: SourceLanguage);
        DebugTypeBasic debug_type_basic(name: Id, size: Id, encoding: DebugBaseTypeAttributeEncoding);
        DebugTypePointer debug_type_pointer(base_type: Id, storage_class: StorageClass, flags: DebugInfoFlags);
        DebugTypeQualifier debug_type_qualifier(base_type: Id, type_qualifier: DebugTypeQualifier);
        DebugTypeArray debug_type_array(base_type: Id, component_counts: &[Id]);
        DebugTypeVector debug_type_vector(base_type: Id, component_count: u32);
        DebugTypedef debug_typedef(name: Id, base_type: Id, source: Id, line: u32, column: u32, parent: Id);
        DebugTypeFunction debug_type_function(flags: DebugInfoFlags, return_type: Id, parameter_types: &[Id]);
        DebugTypeEnum debug_type_enum(name: Id, underlying_type: Id, source: Id, line: u32, column: u32, parent: Id, size: Id, flags: DebugInfoFlags, value: &[(Id, Id)]);
        DebugTypeComposite debug_type_composite(name: Id, tag: DebugCompositeType, source: Id, line: u32, column: u32, parent: Id, linkage_name: Id, size: Id, flags: DebugInfoFlags, members: &[Id]);
        DebugTypeMember debug_type_member(name: Id, type_: Id, source: Id, line: u32, column: u32, parent: Id, offset: Id, size: Id, flags: DebugInfoFlags, value: Option<Id>);
        DebugTypeInheritance debug_type_inheritance(child: Id, parent: Id, offset: Id, size: Id, flags: DebugInfoFlags);
        DebugTypePtrToMember debug_type_ptr_to_member(member_type: Id, parent: Id);
        DebugTypeTemplate debug_type_template(target: Id, parameters: &[Id]);
        DebugTypeTemplateParameter debug_type_template_parameter(name: Id, actual_type: Id, value: Id, source: Id, line: u32, column: u32);
        DebugTypeTemplateTemplateParameter debug_type_template_template_parameter(name: Id, template_name: Id, source: Id, line: u32, column: u32);
        DebugTypeTemplateParameterPack debug_type_template_parameter_pack(name: Id, source: Id, line: u32, column: u32, template_parameters: &[Id]);
        DebugGlobalVariable debug_global_variable(name: Id, type_: Id, source: Id, line: u32, column: u32, parent: Id, linkage_name: Id, variable: Id, flags: DebugInfoFlags, static_member_declaration: Option<Id>);
        DebugFunctionDeclaration debug_function_declaration(name: Id, type_: Id, source: Id, line: u32, column: u32, parent: Id, linkage_name: Id, flags: DebugInfoFlags);
        DebugFunction debug_function(name: Id, type_: Id, source: Id, line: u32, column: u32, parent: Id, linkage_name: Id, flags: DebugInfoFlags, scope_line: u32, function: Id, declaration: Option<Id>);
        DebugLexicalBlock debug_lexical_block(source: Id, line: u32, column: u32, parent: Id, name: Option<Id>);
        DebugLexicalBlockDiscriminator debug_lexical_block_discriminator(source: Id, discriminator: u32, parent: Id);
        DebugScope debug_scope(scope: Id, inlined_at: Option<Id>);
        DebugNoScope debug_no_scope();
        DebugInlinedAt debug_inlined_at(line: u32, scope: Id, inlined: Option<Id>);
        DebugLocalVariable debug_local_variable(name: Id, type_: Id, source: Id, line: u32, column: u32, parent: Id, flags: DebugInfoFlags, arg_number: Option<u32>);
        DebugInlinedVariable debug_inlined_variable(variable: Id, inlined: Id);
        DebugDeclare debug_declare(local_variable: Id, variable: Id, expression: Id);
        DebugValue debug_value(local_variable: Id, value: Id, expression: Id, indexes: &[Id]);
        DebugOperation debug_operation(op_code: impl With<DebugOperation>, operands: &[u32]);
        DebugExpression debug_expression(operands: &[Id]);
        DebugMacroDef debug_macro_def(source: Id, line: u32, name: Id, value: Option<Id>);
        DebugMacroUndef debug_macro_undef(source: Id, line: u32, macro_: Id);
        DebugImportedEntity debug_imported_entity(name: Id, tag: DebugImportedEntity, source: Id, entity: Id, line: u32, column: u32, parent: Id);
        DebugSource debug_source(file: Id, text: Option<Id>);
        DebugModuleINTEL debug_module_intel(name: Id, source: Id, parent: Id, line: u32, configuration_macros: Id, include_path: Id, api_notes_file: Id, is_declaration: u32);
    }
}
/// `NonSemantic.Shader.DebugInfo.100`.
pub mod shader_debug {
    #[allow(unused_imports)]
    use crate::{Id, Operands, With, enums::*, grammar::*};

    extended_set!(ShaderDebug, shader_debug, "NonSemantic.Shader.DebugInfo.100");
    constants! { Op:
        DebugInfoNone = 0,
        DebugCompilationUnit = 1,
        DebugTypeBasic = 2,
        DebugTypePointer = 3,
        DebugTypeQualifier = 4,
        DebugTypeArray = 5,
        DebugTypeVector = 6,
        DebugTypedef = 7,
        DebugTypeFunction = 8,
        DebugTypeEnum = 9,
        DebugTypeComposite = 10,
        DebugTypeMember = 11,
        DebugTypeInheritance = 12,
        DebugTypePtrToMember = 13,
        DebugTypeTemplate = 14,
        DebugTypeTemplateParameter = 15,
        DebugTypeTemplateTemplateParameter = 16,
        DebugTypeTemplateParameterPack = 17,
        DebugGlobalVariable = 18,
        DebugFunctionDeclaration = 19,
        DebugFunction = 20,
        DebugLexicalBlock = 21,
        DebugLexicalBlockDiscriminator = 22,
        DebugScope = 23,
        DebugNoScope = 24,
        DebugInlinedAt = 25,
        DebugLocalVariable = 26,
        DebugInlinedVariable = 27,
        DebugDeclare = 28,
        DebugValue = 29,
        DebugOperation = 30,
        DebugExpression = 31,
        DebugMacroDef = 32,
        DebugMacroUndef = 33,
        DebugImportedEntity = 34,
        DebugSource = 35,
        DebugFunctionDefinition = 101,
        DebugSourceContinued = 102,
        DebugLine = 103,
        DebugNoLine = 104,
        DebugBuildIdentifier = 105,
        DebugStoragePath = 106,
        DebugEntryPoint = 107,
        DebugTypeMatrix = 108,
    }
    bit_enum!(DebugInfoFlags, 77);
    constants! { DebugInfoFlags:
        None = 0,
        FlagIsProtected = 1,
        FlagIsPrivate = 2,
        FlagIsPublic = 3,
        FlagIsLocal = 4,
        FlagIsDefinition = 8,
        FlagFwdDecl = 16,
        FlagArtificial = 32,
        FlagExplicit = 64,
        FlagPrototyped = 128,
        FlagObjectPointer = 256,
        FlagStaticMember = 512,
        FlagIndirectVariable = 1024,
        FlagLValueReference = 2048,
        FlagRValueReference = 4096,
        FlagIsOptimized = 8192,
        FlagIsEnumClass = 16384,
        FlagTypePassByValue = 32768,
        FlagTypePassByReference = 65536,
        FlagUnknownPhysicalLayout = 131072,
    }
    bit_enum!(BuildIdentifierFlags, 78);
    constants! { BuildIdentifierFlags:
        IdentifierPossibleDuplicates = 1,
    }
    value_enum!(DebugBaseTypeAttributeEncoding, 79);
    constants! { DebugBaseTypeAttributeEncoding:
        Unspecified = 0,
        Address = 1,
        Boolean = 2,
        Float = 3,
        Signed = 4,
        SignedChar = 5,
        Unsigned = 6,
        UnsignedChar = 7,
    }
    value_enum!(DebugCompositeType, 80);
    constants! { DebugCompositeType:
        Class = 0,
        Structure = 1,
        Union = 2,
    }
    value_enum!(DebugTypeQualifier, 81);
    constants! { DebugTypeQualifier:
        ConstType = 0,
        VolatileType = 1,
        RestrictType = 2,
        AtomicType = 3,
    }
    value_enum!(DebugOperation, 82);
    constants! { DebugOperation:
        Deref = 0,
        Plus = 1,
        Minus = 2,
        PlusUconst = 3,
        BitPiece = 4,
        Swap = 5,
        Xderef = 6,
        StackValue = 7,
        Constu = 8,
        Fragment = 9,
    }
    value_enum!(DebugImportedEntity, 83);
    constants! { DebugImportedEntity:
        ImportedModule = 0,
        ImportedDeclaration = 1,
    }
    extended_methods! {
        DebugInfoNone debug_info_none();
        DebugCompilationUnit debug_compilation_unit(version: Id, dwarf_version: Id, source: Id, language: Id);
        DebugTypeBasic debug_type_basic(name: Id, size: Id, encoding: Id, flags: Id);
        DebugTypePointer debug_type_pointer(base_type: Id, storage_class: Id, flags: Id);
        DebugTypeQualifier debug_type_qualifier(base_type: Id, type_qualifier: Id);
        DebugTypeArray debug_type_array(base_type: Id, component_counts: &[Id]);
        DebugTypeVector debug_type_vector(base_type: Id, component_count: Id);
        DebugTypedef debug_typedef(name: Id, base_type: Id, source: Id, line: Id, column: Id, parent: Id);
        DebugTypeFunction debug_type_function(flags: Id, return_type: Id, parameter_types: &[Id]);
        DebugTypeEnum debug_type_enum(name: Id, underlying_type: Id, source: Id, line: Id, column: Id, parent: Id, size: Id, flags: Id, value: &[(Id, Id)]);
        DebugTypeComposite debug_type_composite(name: Id, tag: Id, source: Id, line: Id, column: Id, parent: Id, linkage_name: Id, size: Id, flags: Id, members: &[Id]);
        DebugTypeMember debug_type_member(name: Id, type_: Id, source: Id, line: Id, column: Id, offset: Id, size: Id, flags: Id, value: Option<Id>);
        DebugTypeInheritance debug_type_inheritance(parent: Id, offset: Id, size: Id, flags: Id);
        DebugTypePtrToMember debug_type_ptr_to_member(member_type: Id, parent: Id);
        DebugTypeTemplate debug_type_template(target: Id, parameters: &[Id]);
        DebugTypeTemplateParameter debug_type_template_parameter(name: Id, actual_type: Id, value: Id, source: Id, line: Id, column: Id);
        DebugTypeTemplateTemplateParameter debug_type_template_template_parameter(name: Id, template_name: Id, source: Id, line: Id, column: Id);
        DebugTypeTemplateParameterPack debug_type_template_parameter_pack(name: Id, source: Id, line: Id, column: Id, template_parameters: &[Id]);
        DebugGlobalVariable debug_global_variable(name: Id, type_: Id, source: Id, line: Id, column: Id, parent: Id, linkage_name: Id, variable: Id, flags: Id, static_member_declaration: Option<Id>);
        DebugFunctionDeclaration debug_function_declaration(name: Id, type_: Id, source: Id, line: Id, column: Id, parent: Id, linkage_name: Id, flags: Id);
        DebugFunction debug_function(name: Id, type_: Id, source: Id, line: Id, column: Id, parent: Id, linkage_name: Id, flags: Id, scope_line: Id, declaration: Option<Id>);
        DebugLexicalBlock debug_lexical_block(source: Id, line: Id, column: Id, parent: Id, name: Option<Id>);
        DebugLexicalBlockDiscriminator debug_lexical_block_discriminator(source: Id, discriminator: Id, parent: Id);
        DebugScope debug_scope(scope: Id, inlined_at: Option<Id>);
        DebugNoScope debug_no_scope();
        DebugInlinedAt debug_inlined_at(line: Id, scope: Id, inlined: Option<Id>);
        DebugLocalVariable debug_local_variable(name: Id, type_: Id, source: Id, line: Id, column: Id, parent: Id, flags: Id, arg_number: Option<Id>);
        DebugInlinedVariable debug_inlined_variable(variable: Id, inlined: Id);
        DebugDeclare debug_declare(local_variable: Id, variable: Id, expression: Id, indexes: &[Id]);
        DebugValue debug_value(local_variable: Id, value: Id, expression: Id, indexes: &[Id]);
        DebugOperation debug_operation(op_code: Id, operands: &[Id]);
        DebugExpression debug_expression(operands: &[Id]);
        DebugMacroDef debug_macro_def(source: Id, line: Id, name: Id, value: Option<Id>);
        DebugMacroUndef debug_macro_undef(source: Id, line: Id, macro_: Id);
        DebugImportedEntity debug_imported_entity(name: Id, tag: Id, source: Id, entity: Id, line: Id, column: Id, parent: Id);
        DebugSource debug_source(file: Id, text: Option<Id>);
        DebugFunctionDefinition debug_function_definition(function: Id, definition: Id);
        DebugSourceContinued debug_source_continued(text: Id);
        DebugLine debug_line(source: Id, line_start: Id, line_end: Id, column_start: Id, column_end: Id);
        DebugNoLine debug_no_line();
        DebugBuildIdentifier debug_build_identifier(identifier: Id, flags: Id);
        DebugStoragePath debug_storage_path(path: Id);
        DebugEntryPoint debug_entry_point(entry_point: Id, compilation_unit: Id, compiler_signature: Id, command_line_arguments: Id);
        DebugTypeMatrix debug_type_matrix(vector_type: Id, vector_count: Id, column_major: Id);
    }
}
/// `NonSemantic.Shader.DebugInfo.200`.
pub mod shader_debug_200 {
    #[allow(unused_imports)]
    use crate::{Id, Operands, With, enums::*, grammar::*};

    extended_set!(ShaderDebug200, shader_debug_200, "NonSemantic.Shader.DebugInfo.200");
    constants! { Op:
        DebugInfoNone = 0,
        DebugCompilationUnit = 1,
        DebugTypeBasic = 2,
        DebugTypePointer = 3,
        DebugTypeQualifier = 4,
        DebugTypeArray = 5,
        DebugTypeVector = 6,
        DebugTypedef = 7,
        DebugTypeFunction = 8,
        DebugTypeEnum = 9,
        DebugTypeComposite = 10,
        DebugTypeMember = 11,
        DebugTypeInheritance = 12,
        DebugTypePtrToMember = 13,
        DebugTypeTemplate = 14,
        DebugTypeTemplateParameter = 15,
        DebugTypeTemplateTemplateParameter = 16,
        DebugTypeTemplateParameterPack = 17,
        DebugGlobalVariable = 18,
        DebugFunctionDeclaration = 19,
        DebugFunction = 20,
        DebugLexicalBlock = 21,
        DebugLexicalBlockDiscriminator = 22,
        DebugScope = 23,
        DebugNoScope = 24,
        DebugInlinedAt = 25,
        DebugLocalVariable = 26,
        DebugInlinedVariable = 27,
        DebugDeclare = 28,
        DebugValue = 29,
        DebugOperation = 30,
        DebugExpression = 31,
        DebugMacroDef = 32,
        DebugMacroUndef = 33,
        DebugImportedEntity = 34,
        DebugSource = 35,
        DebugFunctionDefinition = 101,
        DebugSourceContinued = 102,
        DebugLine = 103,
        DebugNoLine = 104,
        DebugBuildIdentifier = 105,
        DebugStoragePath = 106,
        DebugEntryPoint = 107,
        DebugTypeMatrix = 108,
        DebugModule = 200,
        DebugTypeSubrange = 201,
        DebugTypeArrayDynamic = 202,
        DebugTypeString = 203,
    }
    bit_enum!(DebugInfoFlags, 84);
    constants! { DebugInfoFlags:
        None = 0,
        FlagIsProtected = 1,
        FlagIsPrivate = 2,
        FlagIsPublic = 3,
        FlagIsLocal = 4,
        FlagIsDefinition = 8,
        FlagFwdDecl = 16,
        FlagArtificial = 32,
        FlagExplicit = 64,
        FlagPrototyped = 128,
        FlagObjectPointer = 256,
        FlagStaticMember = 512,
        FlagIndirectVariable = 1024,
        FlagLValueReference = 2048,
        FlagRValueReference = 4096,
        FlagIsOptimized = 8192,
        FlagIsEnumClass = 16384,
        FlagTypePassByValue = 32768,
        FlagTypePassByReference = 65536,
        FlagUnknownPhysicalLayout = 131072,
    }
    bit_enum!(BuildIdentifierFlags, 85);
    constants! { BuildIdentifierFlags:
        IdentifierPossibleDuplicates = 1,
    }
    value_enum!(DebugBaseTypeAttributeEncoding, 86);
    constants! { DebugBaseTypeAttributeEncoding:
        Unspecified = 0,
        Address = 1,
        Boolean = 2,
        Float = 3,
        Signed = 4,
        SignedChar = 5,
        Unsigned = 6,
        UnsignedChar = 7,
        Complex = 8,
    }
    value_enum!(DebugCompositeType, 87);
    constants! { DebugCompositeType:
        Class = 0,
        Structure = 1,
        Union = 2,
    }
    value_enum!(DebugTypeQualifier, 88);
    constants! { DebugTypeQualifier:
        ConstType = 0,
        VolatileType = 1,
        RestrictType = 2,
        AtomicType = 3,
    }
    value_enum!(DebugOperation, 89);
    constants! { DebugOperation:
        Deref = 0,
        Plus = 1,
        Minus = 2,
        PlusUconst = 3,
        BitPiece = 4,
        Swap = 5,
        Xderef = 6,
        StackValue = 7,
        Constu = 8,
        Fragment = 9,
        Convert = 10,
        Addr = 11,
        Const1u = 12,
        Const1s = 13,
        Const2u = 14,
        Const2s = 15,
        Const4u = 16,
        Const4s = 17,
        Const8u = 18,
        Const8s = 19,
        Consts = 20,
        Dup = 21,
        Drop = 22,
        Over = 23,
        Pick = 24,
        Rot = 25,
        Abs = 26,
        And = 27,
        Div = 28,
        Mod = 29,
        Mul = 30,
        Neg = 31,
        Not = 32,
        Or = 33,
        Shl = 34,
        Shr = 35,
        Shra = 36,
        Xor = 37,
        Bra = 38,
        Eq = 39,
        Ge = 40,
        Gt = 41,
        Le = 42,
        Lt = 43,
        Ne = 44,
        Skip = 45,
        Lit0 = 46,
        Lit1 = 47,
        Lit2 = 48,
        Lit3 = 49,
        Lit4 = 50,
        Lit5 = 51,
        Lit6 = 52,
        Lit7 = 53,
        Lit8 = 54,
        Lit9 = 55,
        Lit10 = 56,
        Lit11 = 57,
        Lit12 = 58,
        Lit13 = 59,
        Lit14 = 60,
        Lit15 = 61,
        Lit16 = 62,
        Lit17 = 63,
        Lit18 = 64,
        Lit19 = 65,
        Lit20 = 66,
        Lit21 = 67,
        Lit22 = 68,
        Lit23 = 69,
        Lit24 = 70,
        Lit25 = 71,
        Lit26 = 72,
        Lit27 = 73,
        Lit28 = 74,
        Lit29 = 75,
        Lit30 = 76,
        Lit31 = 77,
        Reg0 = 78,
        Reg1 = 79,
        Reg2 = 80,
        Reg3 = 81,
        Reg4 = 82,
        Reg5 = 83,
        Reg6 = 84,
        Reg7 = 85,
        Reg8 = 86,
        Reg9 = 87,
        Reg10 = 88,
        Reg11 = 89,
        Reg12 = 90,
        Reg13 = 91,
        Reg14 = 92,
        Reg15 = 93,
        Reg16 = 94,
        Reg17 = 95,
        Reg18 = 96,
        Reg19 = 97,
        Reg20 = 98,
        Reg21 = 99,
        Reg22 = 100,
        Reg23 = 101,
        Reg24 = 102,
        Reg25 = 103,
        Reg26 = 104,
        Reg27 = 105,
        Reg28 = 106,
        Reg29 = 107,
        Reg30 = 108,
        Reg31 = 109,
        Breg0 = 110,
        Breg1 = 111,
        Breg2 = 112,
        Breg3 = 113,
        Breg4 = 114,
        Breg5 = 115,
        Breg6 = 116,
        Breg7 = 117,
        Breg8 = 118,
        Breg9 = 119,
        Breg10 = 120,
        Breg11 = 121,
        Breg12 = 122,
        Breg13 = 123,
        Breg14 = 124,
        Breg15 = 125,
        Breg16 = 126,
        Breg17 = 127,
        Breg18 = 128,
        Breg19 = 129,
        Breg20 = 130,
        Breg21 = 131,
        Breg22 = 132,
        Breg23 = 133,
        Breg24 = 134,
        Breg25 = 135,
        Breg26 = 136,
        Breg27 = 137,
        Breg28 = 138,
        Breg29 = 139,
        Breg30 = 140,
        Breg31 = 141,
        Regx = 142,
        Fbreg = 143,
        Bregx = 144,
        Piece = 145,
        DerefSize = 146,
        XderefSize = 147,
        Nop = 148,
        PushObjectAddress = 149,
        Call2 = 150,
        Call4 = 151,
        CallRef = 152,
        FormTlsAddress = 153,
        CallFrameCfa = 154,
        ImplicitValue = 155,
        ImplicitPointer = 156,
        Addrx = 157,
        Constx = 158,
        EntryValue = 159,
        ConstType = 160,
        RegvalType = 161,
        DerefType = 162,
        XderefType = 163,
        Reinterpret = 164,
        LLVMArg = 165,
        ImplicitPointerTag = 166,
        TagOffset = 167,
    }
    value_enum!(DebugImportedEntity, 90);
    constants! { DebugImportedEntity:
        ImportedModule = 0,
        ImportedDeclaration = 1,
    }
    value_enum!(DebugSourceLanguage, 91);
    constants! { DebugSourceLanguage:
        Python = 200,
        Julia = 201,
        Rust = 202,
        D = 203,
        Fortran77 = 204,
        Fortran90 = 205,
        Fortran95 = 206,
        Fortran2003 = 207,
        Fortran2008 = 208,
        Fortran2018 = 209,
        C = 210,
        C99 = 211,
        C11 = 212,
        C17 = 213,
        CPP = 214,
        CPP03 = 215,
        CPP11 = 216,
        CPP14 = 217,
        CPP17 = 218,
        CPP20 = 219,
    }
    extended_methods! {
        DebugInfoNone debug_info_none();
        DebugCompilationUnit debug_compilation_unit(version: Id, dwarf_version: Id, source: Id, language: Id, producer: Option<Id>);
        DebugTypeBasic debug_type_basic(name: Id, size: Id, encoding: Id, flags: Id);
        DebugTypePointer debug_type_pointer(base_type: Id, storage_class: Id, flags: Id);
        DebugTypeQualifier debug_type_qualifier(base_type: Id, type_qualifier: Id);
        DebugTypeArray debug_type_array(base_type: Id, component_counts: &[Id]);
        DebugTypeVector debug_type_vector(base_type: Id, component_count: Id);
        DebugTypedef debug_typedef(name: Id, base_type: Id, source: Id, line: Id, column: Id, parent: Id);
        DebugTypeFunction debug_type_function(flags: Id, return_type: Id, parameter_types: &[Id]);
        DebugTypeEnum debug_type_enum(name: Id, underlying_type: Id, source: Id, line: Id, column: Id, parent: Id, size: Id, flags: Id, value: &[(Id, Id)]);
        DebugTypeComposite debug_type_composite(name: Id, tag: Id, source: Id, line: Id, column: Id, parent: Id, linkage_name: Id, size: Id, flags: Id, members: &[Id]);
        DebugTypeMember debug_type_member(name: Id, type_: Id, source: Id, line: Id, column: Id, offset: Id, size: Id, flags: Id, value: Option<Id>);
        DebugTypeInheritance debug_type_inheritance(parent: Id, offset: Id, size: Id, flags: Id);
        DebugTypePtrToMember debug_type_ptr_to_member(member_type: Id, parent: Id);
        DebugTypeTemplate debug_type_template(target: Id, parameters: &[Id]);
        DebugTypeTemplateParameter debug_type_template_parameter(name: Id, actual_type: Id, value: Id, source: Id, line: Id, column: Id);
        DebugTypeTemplateTemplateParameter debug_type_template_template_parameter(name: Id, template_name: Id, source: Id, line: Id, column: Id);
        DebugTypeTemplateParameterPack debug_type_template_parameter_pack(name: Id, source: Id, line: Id, column: Id, template_parameters: &[Id]);
        DebugGlobalVariable debug_global_variable(name: Id, type_: Id, source: Id, line: Id, column: Id, parent: Id, linkage_name: Id, variable: Id, flags: Id, static_member_declaration: Option<Id>);
        DebugFunctionDeclaration debug_function_declaration(name: Id, type_: Id, source: Id, line: Id, column: Id, parent: Id, linkage_name: Id, flags: Id);
        DebugFunction debug_function(name: Id, type_: Id, source: Id, line: Id, column: Id, parent: Id, linkage_name: Id, flags: Id, scope_line: Id, declaration: Option<Id>, target_function_name: Option<Id>);
        DebugLexicalBlock debug_lexical_block(source: Id, line: Id, column: Id, parent: Id, name: Option<Id>);
        DebugLexicalBlockDiscriminator debug_lexical_block_discriminator(source: Id, discriminator: Id, parent: Id);
        DebugScope debug_scope(scope: Id, inlined_at: Option<Id>);
        DebugNoScope debug_no_scope();
        DebugInlinedAt debug_inlined_at(line: Id, scope: Id, inlined: Option<Id>);
        DebugLocalVariable debug_local_variable(name: Id, type_: Id, source: Id, line: Id, column: Id, parent: Id, flags: Id, arg_number: Option<Id>);
        DebugInlinedVariable debug_inlined_variable(variable: Id, inlined: Id);
        DebugDeclare debug_declare(local_variable: Id, variable: Id, expression: Id, indexes: &[Id]);
        DebugValue debug_value(local_variable: Id, value: Id, expression: Id, indexes: &[Id]);
        DebugOperation debug_operation(op_code: Id, operands: &[Id]);
        DebugExpression debug_expression(operands: &[Id]);
        DebugMacroDef debug_macro_def(source: Id, line: Id, name: Id, value: Option<Id>);
        DebugMacroUndef debug_macro_undef(source: Id, line: Id, macro_: Id);
        DebugImportedEntity debug_imported_entity(name: Id, tag: Id, source: Id, entity: Id, line: Id, column: Id, parent: Id);
        DebugSource debug_source(file: Id, text: Option<Id>);
        DebugFunctionDefinition debug_function_definition(function: Id, definition: Id);
        DebugSourceContinued debug_source_continued(text: Id);
        DebugLine debug_line(source: Id, line_start: Id, line_end: Id, column_start: Id, column_end: Id);
        DebugNoLine debug_no_line();
        DebugBuildIdentifier debug_build_identifier(identifier: Id, flags: Id);
        DebugStoragePath debug_storage_path(path: Id);
        DebugEntryPoint debug_entry_point(entry_point: Id, compilation_unit: Id, compiler_signature: Id, command_line_arguments: Id);
        DebugTypeMatrix debug_type_matrix(vector_type: Id, vector_count: Id, column_major: Id);
        DebugModule debug_module(name: Id, source: Id, line: Id, parent: Id, configuration_macros: Id, include_path: Id, api_notes_file: Id, is_declaration: Id);
        DebugTypeSubrange debug_type_subrange(lower_bound: Id, upper_bound: Id, count: Id, stride: Option<Id>);
        DebugTypeArrayDynamic debug_type_array_dynamic(base_type: Id, data_location: Id, associated: Id, allocated: Id, rank: Id, subranges: &[Id]);
        DebugTypeString debug_type_string(name: Id, base_type: Id, data_location: Id, size: Id, length_address: Id, length_size: Option<Id>);
    }
}
/// `NonSemantic.AuxData`.
pub mod aux_data {
    #[allow(unused_imports)]
    use crate::{Id, Operands, With, enums::*, grammar::*};

    extended_set!(AuxData, aux_data, "NonSemantic.AuxData");
    constants! { Op:
        FunctionMetadata = 0,
        FunctionAttribute = 1,
        GlobalVariableMetadata = 2,
        GlobalVariableAttribute = 3,
        Linkage = 4,
    }
    value_enum!(AuxLinkage, 92);
    constants! { AuxLinkage:
        AvailableExternally = 0,
    }
    extended_methods! {
        FunctionMetadata function_metadata(function: Id, name: Id, values: &[Id]);
        FunctionAttribute function_attribute(function: Id, name: Id, value: Option<Id>);
        GlobalVariableMetadata global_variable_metadata(variable: Id, name: Id, values: &[Id]);
        GlobalVariableAttribute global_variable_attribute(variable: Id, name: Id, value: Option<Id>);
        Linkage linkage(target: Id, linkage: Id);
    }
}
