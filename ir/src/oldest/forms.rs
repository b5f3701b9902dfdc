//! The release that brought each form of type, constant and instruction, and the one that dropped it.
//!
//! Attributes, intrinsics, target types and debug information have their releases in their own tables.

use crate::{
    AsmFlags, AttrForm, AttrKind, AttrValue, Attribute, BinaryOp, CallingConv, CastOp, Const, ConstExpr, ConstKind,
    Context, DebugRecordKind, Flags, FloatKind, Global, GlobalKind, InRange, LlvmVersion, Op, RmwOp, Type, TypeKind,
};

/// A release, and what to call the thing that needs it.
pub type Need = (LlvmVersion, &'static str);

pub(super) const fn need(version: u8, what: &'static str) -> Need {
    (LlvmVersion::at(version), what)
}

pub(super) const NOTHING: Need = (LlvmVersion::OLDEST, "");

/// What a type needs, apart from its parts.
pub fn of_type(ctx: &Context, ty: Type) -> Need {
    match ty.kind(ctx) {
        TypeKind::Vector { scalable: true, .. } => need(9, "vscale"),
        TypeKind::Float(FloatKind::BFloat) => need(11, "bfloat"),
        TypeKind::X86Amx => need(12, "x86_amx"),
        TypeKind::Target(target) => (target.traits(ctx).since, "target(...)"),
        TypeKind::Byte(_) => need(23, "bN"),
        _ => NOTHING,
    }
}

/// What a constant needs, apart from its type and its operands.
pub fn of_constant(ctx: &Context, ty: Type, kind: &ConstKind) -> Need {
    match kind {
        ConstKind::Poison => need(12, "poison"),
        ConstKind::DsoLocalEquivalent(_) => need(12, "dso_local_equivalent"),
        ConstKind::InlineAsm(asm) if asm.flags().contains(AsmFlags::UNWIND) => need(13, "asm unwind"),
        ConstKind::NoCfi(_) => need(14, "no_cfi"),
        ConstKind::Splat(_) => need(18, "splat"),
        ConstKind::PtrAuth(operands) => need(if operands.len() > 4 { 22 } else { 19 }, "ptrauth"),
        ConstKind::Expr(expr) if matches!(expr.in_range(), Some(InRange::Bytes(..))) => need(19, "inrange(...)"),
        ConstKind::Expr(expr) => of_operation(ctx, expr.op(), expr.flags(), || ty),
        _ => NOTHING,
    }
}

/// `ty` is that of the result, or of the value that is stored.
#[inline]
pub fn of_operation(ctx: &Context, op: Op, flags: Flags, ty: impl Fn() -> Type) -> Need {
    let has = |wanted| flags.intersects(wanted);
    match op {
        Op::FNeg => need(8, "fneg"),
        Op::CallBr(_) => need(9, "callbr"),
        Op::Freeze => need(10, "freeze"),
        Op::Binary(_) if has(Flags::DISJOINT) => need(18, "or disjoint"),
        Op::Cast(CastOp::ZExt) if has(Flags::NNEG) => need(18, "zext nneg"),
        Op::Cast(CastOp::UiToFp | CastOp::SiToFp) if has(Flags::FAST) => need(23, "sitofp fast"),
        Op::Cast(CastOp::UiToFp) if has(Flags::NNEG) => need(19, "uitofp nneg"),
        Op::Cast(CastOp::Trunc) if has(Flags::NUW | Flags::NSW) => need(19, "trunc nuw nsw"),
        Op::Cast(_) if has(Flags::FAST) => need(20, "fpext fast"),
        Op::Cast(CastOp::PtrToAddr) => need(22, "ptrtoaddr"),
        Op::Gep { .. } if has(Flags::NUW | Flags::NUSW) => need(19, "getelementptr nusw nuw"),
        Op::ICmp(_) if has(Flags::SAMESIGN) => need(20, "icmp samesign"),
        Op::Call(_) | Op::Select | Op::Phi if has(Flags::FAST) && ty().as_struct(ctx).is_some() => {
            need(20, "fast {...}")
        }
        Op::Call(_) | Op::Select | Op::Phi if has(Flags::FAST) && ty().is_aggregate(ctx) => need(10, "fast [...]"),
        Op::Phi if has(Flags::FAST) => need(10, "phi fast"),
        Op::Select if has(Flags::FAST) => need(9, "select fast"),
        Op::DebugRecord(kind) => need(if kind == DebugRecordKind::DeclareValue { 22 } else { 19 }, kind.name()),
        Op::Load(access) | Op::Store(access) if access.ordering().is_some() && ty().is_vector(ctx) => {
            need(22, "atomic <N x T>")
        }
        Op::AtomicRmw(..) if has(Flags::ELEMENTWISE) => need(23, "elementwise"),
        Op::AtomicRmw(op, _) if ty().is_vector(ctx) => of_update(op).max(need(19, "atomicrmw <N x T>")),
        Op::AtomicRmw(RmwOp::Xchg, _) if ty().is_pointer(ctx) => need(15, "atomicrmw xchg ptr"),
        Op::AtomicRmw(RmwOp::Xchg, _) if ty().is_float() => need(9, "atomicrmw xchg float"),
        Op::AtomicRmw(op, _) => of_update(op),
        _ => NOTHING,
    }
}

fn of_update(op: RmwOp) -> Need {
    let version = match op {
        RmwOp::FAdd | RmwOp::FSub => 9,
        RmwOp::FMax | RmwOp::FMin => 15,
        RmwOp::UIncWrap | RmwOp::UDecWrap => 16,
        RmwOp::USubCond | RmwOp::USubSat => 20,
        RmwOp::FMaximum | RmwOp::FMinimum => 21,
        RmwOp::FMaximumNum | RmwOp::FMinimumNum => 23,
        _ => 7,
    };
    need(version, op.name())
}

/// What an attribute with this value needs.
pub fn of_attribute(kind: AttrKind, value: &AttrValue) -> Need {
    match (kind, value) {
        (AttrKind::DeadOnReturn, AttrValue::Int(_)) => need(23, "dead_on_return(N)"),
        (AttrKind::ByVal, AttrValue::Type(_)) => need(9, "byval(T)"),
        (AttrKind::StructRet, AttrValue::Type(_)) => need(12, "sret(T)"),
        (AttrKind::InAlloca, AttrValue::Type(_)) => need(13, "inalloca(T)"),
        (AttrKind::UwTable, AttrValue::Int(_)) => need(15, "uwtable(sync)"),
        (AttrKind::Memory, AttrValue::Int(bits)) => {
            let named = AttrForm::MEMORY_LOCATIONS.iter().filter(|&(_, shift)| bits >> shift & 3 != bits & 3);
            let needs = named.map(|&(name, _)| match name {
                "errnomem" => need(21, name),
                _ => need(if name.starts_with("target_mem") { 22 } else { 16 }, name),
            });
            needs.fold((kind.since(), kind.name()), Need::max)
        }
        _ => (kind.since(), kind.name()),
    }
}

/// What the properties in the header of a global need.
pub fn of_properties(global: &Global) -> Need {
    let properties = [
        (global.code_model().is_some(), need(18, "code_model")),
        (global.kind() == GlobalKind::IFunc && !global.attachments().is_empty(), need(22, "ifunc ..., !name")),
        (global.preferred_align().is_some(), need(23, "prefalign")),
    ];
    let properties = properties.into_iter().filter_map(|(has, need)| has.then_some(need));
    properties.fold(of_convention(global.calling_conv()), Need::max)
}

fn of_convention(convention: CallingConv) -> Need {
    let version = match convention.number() {
        97 => 8,
        18 | 19 => 10,
        98 => 11,
        100 => 12,
        20 => 13,
        102 | 103 => 16,
        104 | 105 => 17,
        106 | 107 => 18,
        21 | 110 | 111 => 19,
        112..=123 => 21,
        124..=127 => 22,
        _ => 7,
    };
    need(version, convention.name().unwrap_or_default())
}

impl Type {
    /// The release that brought this form of type, whatever its parts are.
    pub fn since(self, ctx: &Context) -> LlvmVersion {
        of_type(ctx, self).0
    }
}

impl Const {
    /// The release that brought this form of constant, whatever its type and its operands are.
    pub fn since(self, ctx: &Context) -> LlvmVersion {
        of_constant(ctx, self.ty(ctx), self.kind(ctx)).0
    }
}

impl Op {
    /// The release that brought the operation with these flags. `ty` is that of its result, or of what it stores.
    #[inline]
    pub fn since(self, ctx: &Context, flags: Flags, ty: Type) -> LlvmVersion {
        of_operation(ctx, self, flags, || ty).0
    }
}

impl Attribute {
    /// The release that brought it with this form of value. Every release reads a string.
    pub fn since(&self) -> LlvmVersion {
        match self {
            Self::Known(kind, value) => of_attribute(*kind, value).0,
            Self::String(..) => LlvmVersion::OLDEST,
        }
    }
}

impl CallingConv {
    /// The release that brought it.
    pub fn since(self) -> LlvmVersion {
        of_convention(self).0
    }
}

impl ConstExpr {
    /// The first release that cannot read a constant expression of this form, if there is one.
    pub fn dropped_in(&self, ctx: &Context) -> Option<LlvmVersion> {
        use {BinaryOp::*, CastOp::*};
        Some(LlvmVersion::at(match self.op() {
            Op::Binary(Add | Sub | Xor) => return None,
            Op::Binary(Mul) => 21,
            Op::Binary(Shl) | Op::ICmp(_) | Op::FCmp(_) => 19,
            Op::Binary(LShr | AShr | And | Or) => 18,
            Op::Cast(ZExt | SExt | FpTrunc | FpExt | FpToUi | FpToSi | UiToFp | SiToFp) => 18,
            Op::Select => 17,
            Op::FNeg => 16,
            Op::Binary(_) | Op::ExtractValue(_) | Op::InsertValue(_) => 15,
            Op::Gep { .. } if matches!(self.in_range(), Some(InRange::Operand(_))) => 19,
            Op::Gep { source } if source.is_scalable(ctx) => 22,
            _ => return None,
        }))
    }
}
