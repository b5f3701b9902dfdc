//! Which floating-point operations the target rounds as the IR asks.
//!
//! OpenCL rounds to nearest, and lets only conversions name another mode. Its divisions and square roots of `float` and
//! `half` are approximations, while LLVM's are correctly rounded unless flags or `!fpmath` say otherwise.

use irtool_ir::{BinaryOp, Flags, FloatKind, Instruction, Intrinsic, Op, Type};

use super::Rules;
use crate::Feature;
use crate::step::Steps;

/// How the names of the constrained intrinsics start.
pub(crate) const CONSTRAINED: &str = "llvm.experimental.constrained.";

const DECORATIONS: &str = "spirv.Decorations";

/// The errors that OpenCL's full profile allows `float`.
pub(crate) const DIVISION_ULPS: f64 = 2.5;
pub(crate) const ROOT_ULPS: f64 = 3.0;

/// A rounding mode of IEEE 754.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Mode {
    TiesToEven,
    TiesAway,
    TowardZero,
    Upward,
    Downward,
}

const MODES: [(Mode, &str); 5] = [
    (Mode::TiesToEven, "tonearest"),
    (Mode::TiesAway, "tonearestaway"),
    (Mode::TowardZero, "towardzero"),
    (Mode::Upward, "upward"),
    (Mode::Downward, "downward"),
];

impl Mode {
    /// What follows `round.` in a constrained call.
    pub(crate) fn name(self) -> &'static str {
        MODES[self as usize].1
    }
}

/// An operation whose result IEEE 754 defines for each mode.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Operation {
    Add,
    Subtract,
    Multiply,
    MultiplyAdd,
    Divide,
    SquareRoot,
    Scale,
    Narrow,
    FromSigned,
    FromUnsigned,
}

/// The others are exact, or are functions such as `sin` of which LLVM promises no particular rounding.
const OPERATIONS: [(&str, Operation); 11] = [
    ("fadd", Operation::Add),
    ("fsub", Operation::Subtract),
    ("fmul", Operation::Multiply),
    ("fma", Operation::MultiplyAdd),
    ("fmuladd", Operation::MultiplyAdd),
    ("fdiv", Operation::Divide),
    ("sqrt", Operation::SquareRoot),
    ("ldexp", Operation::Scale),
    ("fptrunc", Operation::Narrow),
    ("sitofp", Operation::FromSigned),
    ("uitofp", Operation::FromUnsigned),
];

/// How an operation gets its rounding.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Method {
    /// The ordinary instruction or intrinsic has it.
    Ordinary,
    /// The target is told the mode, by a constrained call.
    Stated,
    Software(Operation),
}

/// An operation that must be rewritten to round as it should.
pub(crate) struct Rounded {
    /// The name of its instruction, or of its intrinsic after `llvm.`.
    pub(crate) name: String,
    pub(crate) mode: Mode,
    pub(crate) method: Method,
    /// The type of a function that does it for one lane.
    pub(crate) signature: Type,
}

impl Rules {
    pub(super) fn of_rounding(&self, inst: Instruction<'_>) -> Steps {
        let is_oversized = || self.facts(inst.context(), inst.ty()).oversized;
        self.to_round(inst).map_or(Steps::empty(), |_| Steps::ROUNDING | Steps::TOO_LARGE.when(is_oversized()))
    }

    /// What an instruction is to become, unless the target rounds it rightly as it is.
    pub(crate) fn to_round(&self, inst: Instruction<'_>) -> Option<Rounded> {
        let (ctx, function) = (inst.context(), inst.function());
        let decorated = || decorated_mode(inst);
        let (name, args, is_constrained) = match inst.op() {
            Op::Binary(op)
                if decorated().is_some() || op == BinaryOp::FDiv && must_be_exact(inst, Operation::Divide) =>
            {
                (op.name(), inst.operands(), false)
            }
            Op::Call(_) if inst.called_intrinsic() == Some(Intrinsic::Sqrt) => (
                "sqrt",
                (decorated().is_some() || must_be_exact(inst, Operation::SquareRoot)).then(|| &inst.operands()[1..])?,
                false,
            ),
            Op::Call(_) => {
                let call = inst.as_call()?;
                let name = std::str::from_utf8(call.callee_name()?).ok()?.strip_prefix(CONSTRAINED)?;
                (name.split('.').next()?, call.args(), true)
            }
            _ => return None,
        };
        let types = || args.iter().filter(|arg| arg.as_string().is_none()).map(|&arg| function.type_of(arg));
        let source = types().next()?;
        // A dynamic mode is the kernel's, which is not known here and is the default unless the kernel states another.
        let stated = args.iter().find_map(|arg| {
            let name = arg.as_string()?.text(ctx).strip_prefix(b"round.")?;
            MODES.iter().find(|row| row.1.as_bytes() == name).map(|row| row.0)
        });
        let stated = stated.or_else(decorated);
        let operation = OPERATIONS.iter().find(|row| row.0 == name).map(|row| row.1);
        let method = operation.map_or(Method::Ordinary, |it| self.method(inst, it, stated, source.scalar(ctx)));
        let is_legal = self.is_legal(ctx, source) && self.is_legal(ctx, inst.ty());
        let is_as_it_is = match is_constrained {
            true => method == Method::Stated && is_legal && stated.is_some(),
            false => method == Method::Ordinary,
        };
        if is_as_it_is || source.is_scalable(ctx) {
            return None;
        }
        let lanes = Vec::from_iter(types().map(|ty| ty.scalar(ctx)));
        let signature = ctx.function_type(inst.ty().scalar(ctx), &lanes, false);
        Some(Rounded { name: name.to_owned(), mode: stated.unwrap_or(Mode::TiesToEven), method, signature })
    }

    fn method(&self, inst: Instruction<'_>, operation: Operation, stated: Option<Mode>, source: Type) -> Method {
        use Operation::*;
        let (ctx, result) = (inst.context(), inst.ty().scalar(inst.context()));
        let is_nearest = matches!(stated, None | Some(Mode::TiesToEven));
        let is_unknown = |ty: Type| {
            use FloatKind::*;
            ty.float_kind().is_some_and(|kind| !matches!(kind, Half | BFloat | Float | Double))
        };
        let takes_mode = match operation {
            _ if is_unknown(source) || is_unknown(result) || source == Type::I1 => return Method::Ordinary,
            Narrow | FromSigned | FromUnsigned => stated.is_some() && self.is_legal(ctx, source),
            Divide | SquareRoot => self.target.has(Feature::RoundedDivision),
            _ => false,
        };
        if takes_mode && stated != Some(Mode::TiesAway) {
            Method::Stated
        } else if is_nearest && target_error(operation, result).is_none() {
            Method::Ordinary
        } else {
            Method::Software(operation)
        }
    }
}

/// The mode of an `FPRoundingMode` among the decorations that an instruction states.
fn decorated_mode(inst: Instruction<'_>) -> Option<Mode> {
    const FP_ROUNDING_MODE: u64 = 39;
    const BY_NUMBER: [Mode; 4] = [Mode::TiesToEven, Mode::TowardZero, Mode::Upward, Mode::Downward];
    let ctx = inst.context();
    let mut decorations = inst.metadata(DECORATIONS)?.operands(ctx).iter().filter_map(|operand| operand.as_node());
    let decoration = decorations.find(|node| node.operand(ctx, 0).as_u64(ctx) == Some(FP_ROUNDING_MODE))?;
    BY_NUMBER.get(usize::try_from(decoration.operand(ctx, 1).as_u64(ctx)?).ok()?).copied()
}

/// The error in ulps that OpenCL's full profile allows an operation, unless that is correctly rounded.
fn target_error(operation: Operation, ty: Type) -> Option<f64> {
    match (operation, ty) {
        (Operation::Divide, Type::FLOAT) => Some(DIVISION_ULPS),
        (Operation::SquareRoot, Type::FLOAT) => Some(ROOT_ULPS),
        (Operation::Divide, Type::HALF) => Some(1.0),
        (Operation::SquareRoot, Type::HALF) => Some(1.5),
        _ => None,
    }
}

/// Whether an operation allows less error than the target's has. One with decorations asks for the target's.
fn must_be_exact(inst: Instruction<'_>, operation: Operation) -> bool {
    let ctx = inst.context();
    let Some(ulps) = target_error(operation, inst.ty().scalar(ctx)) else { return false };
    let allowed = || inst.metadata("fpmath")?.operand(ctx, 0).as_const()?.as_f64(ctx);
    let relaxing = if matches!(inst.op(), Op::Binary(_)) { Flags::AFN | Flags::ARCP } else { Flags::AFN };
    !inst.flags().intersects(relaxing)
        && allowed().is_none_or(|allowed| allowed < ulps)
        && inst.metadata(DECORATIONS).is_none()
}
