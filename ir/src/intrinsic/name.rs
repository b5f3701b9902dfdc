//! The names of overloaded intrinsics, which end in their types.

use crate::{Context, FloatKind, FunctionType, Intrinsic, LlvmVersion, Signatures, Type, TypeKind};

/// How the names of the intrinsics of LLVM's targets start, after `llvm.`.
#[rustfmt::skip]
const TARGETS: [&str; 17] = [
    "aarch64.", "amdgcn.", "arm.", "bpf.", "dx.", "hexagon.", "loongarch.", "mips.", "nvvm.", "ppc.", "r600.", "riscv.",
    "s390.", "spv.", "ve.", "wasm.", "x86.",
];

impl Intrinsic {
    /// Whether a function of this name is an intrinsic of one of LLVM's targets.
    pub fn is_of_a_target(name: &[u8]) -> bool {
        name.strip_prefix(b"llvm.").is_some_and(|rest| TARGETS.iter().any(|target| rest.starts_with(target.as_bytes())))
    }

    /// The intrinsic that a function of this name is, whatever types follow: `llvm.smax.v4i32` is [`Self::Smax`].
    pub fn from_function_name(mut name: &[u8]) -> Option<Self> {
        if !name.starts_with(b"llvm.") {
            return None;
        }
        let mut dropped: &[u8] = b"";
        loop {
            if let Some(intrinsic) = Self::from_name(name) {
                return (dropped.is_empty() || starts_type_suffix(dropped)).then_some(intrinsic);
            }
            let dot = name.iter().rposition(|&byte| byte == b'.')?;
            (name, dropped) = (&name[..dot], &name[dot + 1..]);
        }
    }

    /// A name without `llvm.`, split before the types that it ends in, if the signatures of that intrinsic are known.
    #[doc(hidden)]
    pub fn split_name(name: &str) -> Option<(&str, &str)> {
        let row = Signatures::of(name.as_bytes())?;
        name.strip_prefix("llvm.")?.split_at_checked(row.family.len() + row.stem.len())
    }

    /// The release that brought the intrinsic of this name and type, or the oldest if that is not known.
    pub fn release_of(ctx: &Context, name: &[u8], ty: &FunctionType) -> LlvmVersion {
        Signatures::of(name).map_or(LlvmVersion::OLDEST, |row| row.since(ctx, ty))
    }

    /// The name of the overload for these types.
    pub fn overloaded_name(self, ctx: &Context, overloads: &[Type]) -> String {
        overloads.iter().fold(self.name().to_owned(), |name, ty| name + "." + &ty.intrinsic_suffix(ctx))
    }
}

/// Tells `i32` in `llvm.memset.i32` from `pattern` in the name of another intrinsic, which the table may lack.
pub(super) fn starts_type_suffix(part: &[u8]) -> bool {
    part.iter().any(|byte| matches!(byte, b'0'..=b'9' | b'_' | b'A'..=b'Z'))
        || matches!(part, b"x86mmx" | b"x86amx" | b"tspirv" | b"tdx")
}

impl Type {
    /// How it is spelled in the name of an overloaded intrinsic: `v4f32`, `p1`.
    pub fn intrinsic_suffix(self, ctx: &Context) -> String {
        let parts = || self.children(ctx).iter().map(|child| child.intrinsic_suffix(ctx));
        let joined = || parts().collect::<String>();
        match self.kind(ctx) {
            TypeKind::Void => "isVoid".into(),
            TypeKind::Label => "label".into(),
            TypeKind::Metadata => "Metadata".into(),
            TypeKind::Token => "token".into(),
            TypeKind::X86Mmx => "x86mmx".into(),
            TypeKind::X86Amx => "x86amx".into(),
            TypeKind::Int(bits) => format!("i{bits}"),
            TypeKind::Byte(bits) => format!("b{bits}"),
            TypeKind::Float(FloatKind::BFloat) => "bf16".into(),
            TypeKind::Float(FloatKind::PpcFp128) => "ppcf128".into(),
            TypeKind::Float(kind) => format!("f{}", kind.bits()),
            TypeKind::Pointer { space, .. } => format!("p{space}{}", joined()),
            TypeKind::Vector { len, scalable, .. } => {
                format!("{}v{len}{}", if *scalable { "nx" } else { "" }, joined())
            }
            TypeKind::Array { len, .. } => format!("a{len}{}", joined()),
            TypeKind::Struct(ty) if ty.is_identified() => {
                format!("s_{}s", ty.name().unwrap_or(crate::Symbol::EMPTY).text(ctx))
            }
            TypeKind::Struct(_) => format!("sl_{}s", joined()),
            TypeKind::Function(ty) => format!("f_{}{}f", joined(), if ty.is_variadic() { "vararg" } else { "" }),
            TypeKind::Target(ty) => {
                let params = parts().chain(ty.ints().iter().map(u32::to_string)).map(|param| format!("_{param}"));
                format!("t{}{}t", ty.name().text(ctx), params.collect::<String>())
            }
        }
    }
}
