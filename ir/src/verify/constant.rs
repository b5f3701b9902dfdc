//! Constants. Each is checked once, whether or not it is used, and a fault is reported at each use.

use smallvec::SmallVec;

use super::{Check, Facts, Fault, Release};
use crate::{
    CastOp, Const, ConstKind, Context, GlobalKind, Module, Op, Symbol, TargetUses, Type, TypeKind, Value, result_type,
};

/// The variables that are lists for the linker.
const LISTS: [&str; 4] = ["llvm.used", "llvm.compiler.used", "llvm.global_ctors", "llvm.global_dtors"];

/// Which constants cannot be an ordinary operand, because of themselves or of a part.
pub(super) struct Constants {
    is_faulty: Vec<bool>,
}

impl Constants {
    pub(super) fn of(module: &Module, release: &Release<'_>) -> Self {
        let ctx = module.context();
        let mut is_faulty: Vec<bool> = Vec::with_capacity(ctx.constants.values.len());
        // Their addresses are constants even if nothing uses them, so the dated rule against that waits for a use.
        let lists = LISTS.map(|name| module.find_global(name).map(|id| module[id].address()));
        // A constant is made after its parts. One that another thread is still making is not in use.
        for index in 0..ctx.constants.values.len() {
            let constant = Const::at(index);
            let has_fault = ctx.constants.values.get(index).is_some()
                && (constant.operands(ctx).iter().any(|part| is_faulty[part.index()])
                    || check(module, release, constant).is_err());
            is_faulty.push(has_fault || lists.contains(&Some(constant)));
        }
        Self { is_faulty }
    }

    #[inline]
    pub(super) fn is_faulty(&self, constant: Const) -> bool {
        self.is_faulty.get(constant.index()) == Some(&true)
    }
}

impl Facts<'_> {
    /// Checks a constant that is used other than as a callee.
    #[inline]
    pub(super) fn check_constant(&self, constant: Const) -> Check {
        if self.constants.is_faulty(constant) { self.explain(constant) } else { Ok(()) }
    }

    #[cold]
    fn explain(&self, mut constant: Const) -> Check {
        while let Some(&part) = constant.operands(self.ctx).iter().find(|&&part| self.constants.is_faulty(part)) {
            constant = part;
        }
        check(self.module, self.release, constant)?;
        let name = constant.as_global(self.ctx).and_then(|id| self.module[id].name()).unwrap_or(Symbol::EMPTY);
        ensure_since!(self.release, 17, false, "`@{}` cannot be used", name.text(self.ctx));
        Ok(())
    }
}

/// The rules for one constant, apart from those for its parts.
#[inline]
fn check(module: &Module, release: &Release<'_>, constant: Const) -> Check {
    let (ctx, globals) = (module.context(), module.globals());
    let ty = constant.ty(ctx);
    let fits = match constant.kind(ctx) {
        ConstKind::Int(value) => ty.int_or_byte_width(ctx) == Some(value.width()),
        ConstKind::Float(bits) => ty.float_kind().is_some_and(|kind| 128 - bits.leading_zeros() <= kind.bits()),
        ConstKind::Null => ty.is_pointer(ctx),
        ConstKind::None => ty == Type::TOKEN,
        ConstKind::Zero if ty.as_target(ctx).is_some_and(|ty| ty.name().text(ctx) == "spirv.Image") => {
            ensure_since!(release, 18, false, "an image cannot be `zeroinitializer`");
            true
        }
        ConstKind::Zero => can_be_zero(ctx, ty),
        ConstKind::Undef | ConstKind::Poison => ty.is_first_class(ctx) && ty != Type::LABEL && ty != Type::METADATA,
        ConstKind::Bytes(bytes) => {
            matches!(*ty.kind(ctx), TypeKind::Array { element, len } if element.int_or_byte_width(ctx) == Some(8) && len == bytes.len() as u64)
        }
        ConstKind::Splat(lane) => ty.is_vector(ctx) && ty.scalar(ctx) == lane.ty(ctx),
        ConstKind::Aggregate(members) => {
            ty.member_count(ctx) == Some(members.len() as u64)
                && (0..).zip(members).all(|(index, member)| ty.member(ctx, index) == Some(member.ty(ctx)))
        }
        &ConstKind::Global(id) => {
            ensure!(id.index() < globals.capacity(), "a global of another module is in use");
            let name = globals[id].name().map_or("".into(), |name| name.text(ctx));
            ensure!(globals.contains(id), "`@{name:.200}` has been removed, but is still in use");
            let is_intrinsic = globals[id].is_function() && name.starts_with(b"llvm.");
            ensure!(!is_intrinsic, "the intrinsic `@{name:.200}` can only be called");
            constant == globals[id].address()
        }
        &ConstKind::BlockAddress { function, label } => {
            let body = globals.contains(function).then(|| module.function(function)).flatten();
            let block = body.and_then(|body| body.addressed_block(label).filter(|&block| body.contains_block(block)));
            ensure!(block.is_some(), "`blockaddress` names a block that is not in its function");
            ensure!(block != body.and_then(|body| body.entry()), "`blockaddress` cannot name an entry block");
            ty.is_pointer(ctx)
        }
        ConstKind::DsoLocalEquivalent(target) => {
            let global = target.as_global(ctx).filter(|&id| globals.contains(id)).map(|id| &globals[id]);
            let is_code =
                global.is_some_and(|g| g.kind() != GlobalKind::Variable && g.value_type().as_function(ctx).is_some());
            ensure!(is_code, "`dso_local_equivalent` needs a function, or an alias or an ifunc of one");
            ty == target.ty(ctx)
        }
        ConstKind::NoCfi(target) => target.as_global(ctx).is_some() && ty == target.ty(ctx),
        ConstKind::PtrAuth(operands) => return check_signed_pointer(ctx, ty, operands),
        ConstKind::Expr(_) => return check_expression(ctx, release, constant),
        ConstKind::InlineAsm(_) => fail!("inline assembly can only be called"),
    };
    ensure!(fits, "a constant does not suit its type `{}`", ty.display(ctx));
    Ok(())
}

fn can_be_zero(ctx: &Context, ty: Type) -> bool {
    match ty.kind(ctx) {
        TypeKind::Target(target) => target.traits(ctx).uses.contains(TargetUses::ZERO),
        TypeKind::Array { .. }
        | TypeKind::Vector { .. }
        | TypeKind::Struct(_)
        | TypeKind::X86Mmx
        | TypeKind::X86Amx => true,
        _ => false,
    }
}

fn check_expression(ctx: &Context, release: &Release<'_>, constant: Const) -> Check {
    use Op::*;
    let Some(expr) = constant.as_expr(ctx) else { return Ok(()) };
    let (op, ty) = (expr.op(), constant.ty(ctx));
    let exists = matches!(op, FNeg | Binary(_) | Cast(_) | ICmp(_) | FCmp(_) | Select | Gep { .. })
        || matches!(op, ExtractElement | InsertElement | ShuffleVector | ExtractValue(_) | InsertValue(_));
    ensure!(exists, "`{}` cannot be a constant expression", op.name());
    if let Some(version) = expr.dropped_in(ctx) {
        ensure_since!(release, version.number() as u8, false, "this `{}` cannot be a constant expression", op.name());
    }
    ensure!(op.allowed_flags().contains(expr.flags()), "`{}` has a flag that it cannot take", op.name());
    ensure!(op != Cast(CastOp::BitCast) || ty != Type::X86_AMX, "a constant cannot have type `x86_amx`");
    let values: SmallVec<[Value; 8]> = expr.operands().iter().map(|&operand| operand.into()).collect();
    let result = result_type(ctx, op, ty, &values, |index| expr.operands()[index].ty(ctx)).map_err(Fault::new)?;
    ensure!(result == ty, "`{}` gives `{}`, not `{}`", op.name(), result.display(ctx), ty.display(ctx));
    Ok(())
}

fn check_signed_pointer(ctx: &Context, ty: Type, operands: &[Const]) -> Check {
    let fits = |(index, operand): (usize, &Const)| match index {
        0 => operand.ty(ctx) == ty && ty.is_pointer(ctx),
        1 => operand.ty(ctx) == Type::I32 && operand.as_int(ctx).is_some(),
        2 => operand.ty(ctx) == Type::I64 && operand.as_int(ctx).is_some(),
        _ => index < 5 && operand.ty(ctx).is_pointer(ctx),
    };
    let fits = operands.len() >= 2 && operands.iter().enumerate().all(fits);
    ensure!(fits, "`ptrauth` takes a pointer, an `i32` key, an `i64` discriminator, and then pointers");
    let is_symbol = |symbol: &Const| matches!(symbol.kind(ctx), ConstKind::Global(_) | ConstKind::Null);
    ensure!(operands.get(4).is_none_or(is_symbol), "the deactivation symbol of `ptrauth` must be a global or `null`");
    Ok(())
}
