//! The decorations that `!spirv.Decorations`, `!spirv.ParameterDecorations` and the endings of names ask for.
//!
//! The grammar gives a decoration's parameters, but not what it may stand on. One that says nothing where it stands is
//! left out, and one that means something there and is not allowed is refused.

use irtool_ir::MdNode;
use irtool_spirv::grammar::Entry;
use irtool_spirv::{Capability, Decoration as D, ExecutionMode as Mode, Extension, FPRoundingMode, Id, Op};

use super::Emitter;
use crate::error::{Error, Result};

/// What a decoration may stand on.
#[derive(Clone, Copy)]
enum Target {
    Variable,
    /// A variable, or a parameter that is a pointer.
    MemoryObject,
    SpecConstant,
    IntegerArithmetic,
    /// No value of the IR becomes a type.
    Type,
}

const TARGETS: [(Target, &str, &[D]); 5] = [
    (
        Target::Variable,
        "a variable",
        &[D::BuiltIn, D::Invariant, D::Constant, D::Location, D::Index, D::Binding, D::DescriptorSet],
    ),
    (
        Target::MemoryObject,
        "a variable or a pointer parameter",
        &[
            D::Volatile,
            D::Coherent,
            D::NonWritable,
            D::NonReadable,
            D::NoPerspective,
            D::Flat,
            D::Centroid,
            D::Component,
        ],
    ),
    (Target::SpecConstant, "a specialization constant", &[D::SpecId]),
    (Target::IntegerArithmetic, "integer arithmetic that can overflow", &[D::NoSignedWrap, D::NoUnsignedWrap]),
    (
        Target::Type,
        "a type",
        &[D::Block, D::BufferBlock, D::GLSLShared, D::GLSLPacked, D::CPacked, D::ArrayStride, D::Offset],
    ),
];

/// The decorations that say how an operation is done, and nothing of its result's other uses.
const OF_OPERATIONS: [D; 5] =
    [D::FPRoundingMode, D::SaturatedConversion, D::FPFastMathMode, D::NoSignedWrap, D::NoUnsignedWrap];

impl<'m> Emitter<'m> {
    /// Each node of a list, with its decoration.
    fn stated(&self, list: Option<MdNode>) -> impl Iterator<Item = Result<(MdNode, &'static Entry)>> + use<'m> {
        let ctx = self.ctx;
        let nodes = list.into_iter().flat_map(move |list| list.operands(ctx)).filter_map(|operand| operand.as_node());
        nodes.map(move |node| {
            let number = node.operand(ctx, 0).as_u64(ctx).unwrap_or(u64::MAX);
            let entry = D(u32::try_from(number).unwrap_or(u32::MAX)).entry();
            Ok((node, entry.ok_or_else(|| Error::new(format_args!("unknown decoration {number}")))?))
        })
    }

    /// Makes the constants that a list names, which must come before a variable or a constant that it decorates.
    pub(crate) fn declare_decoration_ids(&mut self, list: Option<MdNode>) -> Result<()> {
        self.stated(list).try_for_each(|stated| {
            let (node, entry) = stated?;
            self.parameters(entry, &node.operands(self.ctx)[1..]).map(drop)
        })
    }

    /// Applies a list of decorations, each a node of its number and its parameters.
    pub(crate) fn explicit_decorations(&mut self, target: Id, list: Option<MdNode>) -> Result<()> {
        self.apply_decorations(target, list, |_| true)
    }

    /// Applies an instruction's list to its result, which `is_new` unless the instruction needed no operation.
    pub(crate) fn decorate_result(&mut self, result: Id, is_new: bool, list: MdNode) -> Result<()> {
        // All uses of a constant share it.
        let is_shared = self.out.definition(result).is_some() && !(is_new && is_spec_constant(self.opcode_of(result)));
        self.apply_decorations(result, Some(list), |it| !is_shared && (is_new || !OF_OPERATIONS.contains(&it)))
    }

    fn apply_decorations(&mut self, target: Id, list: Option<MdNode>, applies: impl Fn(D) -> bool) -> Result<()> {
        for stated in self.stated(list) {
            let (node, entry) = stated?;
            let (decoration, (parameters, has_ids)) =
                (D(entry.value()), self.parameters(entry, &node.operands(self.ctx)[1..])?);
            match (decoration, parameters.words()) {
                _ if !applies(decoration) => continue,
                (D::FPRoundingMode, &[mode]) => {
                    self.decorate_rounding(target, FPRoundingMode(mode))?;
                    continue;
                }
                (D::Alignment, &[bytes]) if !bytes.is_power_of_two() => {
                    return Err(Error::unsupported(format_args!("an alignment of {bytes} bytes")));
                }
                // They only tell an optimizer about the memory object that they stand on.
                (D::Restrict | D::Aliased, _) if !self.is_target(target, Target::MemoryObject) => continue,
                _ => {}
            }
            let demand = TARGETS.iter().find(|row| row.2.contains(&decoration));
            if let Some((_, name, _)) = demand.filter(|row| !self.is_target(target, row.0)) {
                return Err(Error::new(format_args!("the decoration {} can stand only on {name}", entry.name())));
            }
            self.enable_for_kernels(entry);
            self.out.emit_void(if has_ids { Op::DecorateId } else { Op::Decorate }, (target, decoration, parameters));
        }
        Ok(())
    }

    fn is_target(&self, id: Id, target: Target) -> bool {
        let op = self.opcode_of(id);
        let is_variable = matches!(op, Op::Variable | Op::UntypedVariableKHR);
        match target {
            Target::Variable => is_variable,
            Target::MemoryObject => is_variable || op == Op::FunctionParameter && self.as_pointer(id).is_some(),
            Target::SpecConstant => matches!(op, Op::SpecConstant | Op::SpecConstantTrue | Op::SpecConstantFalse),
            Target::IntegerArithmetic => {
                matches!(op, Op::IAdd | Op::ISub | Op::IMul | Op::ShiftLeftLogical | Op::SNegate | Op::ExtInst)
            }
            Target::Type => false,
        }
    }

    /// Gives a result a rounding mode, which OpenCL allows only on a conversion to or from floats.
    pub(crate) fn decorate_rounding(&mut self, result: Id, mode: FPRoundingMode) -> Result<()> {
        let op = self.opcode_of(result);
        let is_division_or_root = op == Op::FDiv || self.locals.square_root == Some(result);
        let is_allowed = match op {
            Op::ConvertFToU | Op::ConvertFToS | Op::ConvertSToF | Op::ConvertUToF | Op::FConvert => true,
            Op::ClampConvertFToSINTEL => true,
            _ => is_division_or_root && self.settings.allows(Extension::SPV_INTEL_rounded_divide_sqrt),
        };
        if is_allowed {
            self.out.decorate(result, (D::FPRoundingMode, mode));
            return Ok(());
        }
        let only_moves = matches!(op, Op::Function | Op::FunctionParameter | Op::Load | Op::Phi | Op::Select)
            || matches!(op, Op::Bitcast | Op::FNegate)
            || (Op::VectorExtractDynamic.0..=Op::CopyObject.0).contains(&op.0);
        let gives_floats =
            matches!(self.component_op(self.type_of(result)), Op::TypeFloat | Op::TypeCooperativeMatrixKHR);
        if mode == FPRoundingMode::RTE && self.rounds_to_nearest()
            || only_moves
            || !gives_floats && op != Op::ConvertFToBF16INTEL
        {
            return Ok(());
        }
        let construct = format_args!("the rounding mode {mode:?} on {op}");
        Err(match is_division_or_root {
            true => Error::needs_extension(construct, Extension::SPV_INTEL_rounded_divide_sqrt),
            false => Error::unsupported(construct),
        })
    }

    /// Whether arithmetic rounds to nearest, as it does unless an execution mode says otherwise.
    fn rounds_to_nearest(&self) -> bool {
        let others = [Mode::RoundingModeRTZ, Mode::RoundingModeRTPINTEL, Mode::RoundingModeRTNINTEL];
        let mode = |node: &MdNode| node.operand(self.ctx, 1).as_u64(self.ctx).map(|mode| Mode(mode as u32));
        !self.module.named_metadata("spirv.ExecutionMode").iter().filter_map(mode).any(|mode| others.contains(&mode))
    }

    /// Declares `Shader` for a decoration that nothing else allows.
    fn enable_for_kernels(&mut self, entry: &Entry) {
        let capabilities = entry.capabilities();
        let serves = |&it: &Capability| it != Capability::Shader && self.settings.target.supports(it);
        if capabilities.contains(&Capability::Shader) && !capabilities.iter().any(serves) {
            self.out.capability(Capability::Shader);
            self.shader_decoration.get_or_insert(entry.name());
        }
    }
}

fn is_spec_constant(op: Op) -> bool {
    (Op::SpecConstantTrue.0..=Op::SpecConstantComposite.0).contains(&op.0)
}
