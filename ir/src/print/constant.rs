//! Constants.

use rustc_apfloat::Float;
use rustc_apfloat::ieee::Double;

use super::Writer;
use crate::{Const, ConstExpr, ConstKind, FloatKind, GlobalId, InRange, LlvmVersion, Op, Symbol, Type, TypeKind};

/// False if no six digits read back as a number. The margin is far above the error of the scaling.
fn may_have_six_digits(value: f64) -> bool {
    if !value.is_normal() {
        return value.is_finite();
    }
    let mut scaled = value.abs();
    while scaled < 1e5 {
        scaled *= 10.0;
    }
    while scaled >= 1e6 {
        scaled /= 10.0;
    }
    (scaled - f64::from((scaled + 0.5) as u32)).abs() < 1e-5
}

/// The six digits that LLVM writes for a number, if they read back as it. They are slow to find.
fn exact_decimal(value: f64) -> Option<String> {
    let decimal = may_have_six_digits(value).then(|| format!("{:#1$.6}", Double::from_bits(value.to_bits().into()), 0));
    decimal.filter(|decimal| decimal.parse() == Ok(value))
}

impl Writer<'_> {
    pub(super) fn typed_constant(&mut self, constant: Const) -> &mut Self {
        self.ty(constant.ty(self.ctx)).text(" ").constant(constant)
    }

    pub(super) fn constant(&mut self, constant: Const) -> &mut Self {
        let ctx = self.ctx;
        let cell = self.slots.constant_text.get(constant.index());
        match constant.kind(ctx) {
            ConstKind::Int(value) if value.width() == 1 && constant.ty(ctx) == Type::I1 => {
                self.text(if value.is_zero() { "false" } else { "true" })
            }
            ConstKind::Int(value) => match value.to_i64() {
                Some(small) => self.int(small),
                None => self.formatted(value),
            },
            &ConstKind::Float(bits) => self.cached(cell, |writer| writer.float(constant.ty(ctx), bits)),
            &ConstKind::Global(id) => self.cached(cell, |writer| writer.global_name(id)),
            ConstKind::Null => self.text("null"),
            ConstKind::None => self.text("none"),
            ConstKind::Zero => self.text("zeroinitializer"),
            ConstKind::Undef => self.text("undef"),
            ConstKind::Poison => self.text("poison"),
            ConstKind::Bytes(bytes) => self.text("c").quoted(bytes),
            ConstKind::Aggregate(members) => match constant.ty(ctx).kind(ctx) {
                TypeKind::Struct(ty) => self.braced(ty.is_packed(), members, Self::typed_constant),
                TypeKind::Vector { .. } => self.text("<").constants(members).text(">"),
                _ => self.text("[").constants(members).text("]"),
            },
            &ConstKind::Splat(value) => self.text("splat (").typed_constant(value).text(")"),
            &ConstKind::BlockAddress { function, label } => self.block_address(function, label),
            &ConstKind::DsoLocalEquivalent(global) => self.text("dso_local_equivalent ").constant(global),
            &ConstKind::NoCfi(global) => self.text("no_cfi ").constant(global),
            ConstKind::PtrAuth(operands) => self.text("ptrauth (").constants(operands).text(")"),
            ConstKind::Expr(expr) => self.expression(constant.ty(ctx), expr),
            ConstKind::InlineAsm(asm) => self
                .text("asm ")
                .flag_names(asm.flags(), "", " ")
                .string(asm.text())
                .text(", ")
                .string(asm.constraints()),
        }
    }

    fn constants(&mut self, constants: &[Const]) -> &mut Self {
        self.list(constants.iter().copied(), Self::typed_constant)
    }

    pub(super) fn global_name(&mut self, id: GlobalId) -> &mut Self {
        self.text("@");
        match self.slots.globals.and_then(|globals| globals[id].name()) {
            Some(name) => self.name(name.text(self.ctx)),
            None => self.int(self.slots.global_numbers[id].unwrap_or(id.index() as u32)),
        }
    }

    fn block_address(&mut self, function: GlobalId, label: Symbol) -> &mut Self {
        self.text("blockaddress(").global_name(function).text(", %");
        let locals = self.slots.locals_of(function);
        match locals.and_then(|locals| Some((locals, locals.body.addressed_block(label)?))) {
            Some((locals, block)) => self.local_name(locals, block.into()),
            None => self.name(label.text(self.ctx)),
        }
        .text(")")
    }

    fn float(&mut self, ty: Type, bits: u128) -> &mut Self {
        let (low, high) = (bits as u64, (bits >> 64) as u64);
        let text = match ty.float_kind().unwrap_or(FloatKind::Double) {
            kind if self.ctx.spelling() >= LlvmVersion::V23 => kind.literal(bits),
            FloatKind::Half => format!("0xH{low:04X}"),
            FloatKind::BFloat => format!("0xR{low:04X}"),
            FloatKind::X86Fp80 => format!("0xK{high:04X}{low:016X}"),
            FloatKind::Fp128 => format!("0xL{low:016X}{high:016X}"),
            FloatKind::PpcFp128 => format!("0xM{low:016X}{high:016X}"),
            kind => {
                let value = kind.bits_to_f64(bits);
                exact_decimal(value).unwrap_or_else(|| format!("0x{:X}", value.to_bits()))
            }
        };
        self.text(&text)
    }

    fn expression(&mut self, ty: Type, expr: &ConstExpr) -> &mut Self {
        self.text(expr.op().name()).flags(expr.flags()).predicate(expr.op());
        if let Some(InRange::Bytes(start, end)) = expr.in_range() {
            self.formatted(format_args!(" inrange({start}, {end})"));
        }
        self.text(" (");
        if let Op::Gep { source } = expr.op() {
            self.ty(source).text(", ");
        }
        self.list((0..).zip(expr.operands()), |writer, (index, &operand)| {
            writer.text_if(expr.in_range() == Some(&InRange::Operand(index)), "inrange ").typed_constant(operand)
        });
        match expr.op() {
            Op::Cast(_) => self.text(" to ").ty(ty),
            Op::ExtractValue(indices) | Op::InsertValue(indices) => self.indices(indices),
            _ => self,
        }
        .text(")")
    }
}

impl Writer<'_> {
    /// Whether a constant in metadata has outlived a global that it is made of.
    pub(super) fn names_removed_global(&self, constant: Const) -> bool {
        match constant.kind(self.ctx) {
            ConstKind::Global(id) | ConstKind::BlockAddress { function: id, .. } => {
                self.slots.globals.is_some_and(|globals| !globals.contains(*id))
            }
            _ => constant.operands(self.ctx).iter().any(|&operand| self.names_removed_global(operand)),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::may_have_six_digits;

    #[test]
    fn six_digits_are_recognised_at_every_magnitude() {
        for exponent in -328..=302 {
            for digits in (100_000..1_000_000).step_by(7919).chain([999_999]) {
                assert!(may_have_six_digits(format!("-{digits}e{exponent}").parse().unwrap()), "{digits}e{exponent}");
            }
        }
        assert!(![0.1f32.into(), 1234567.0, f64::INFINITY, f64::NAN].into_iter().any(may_have_six_digits));
    }
}
