//! Which steps an instruction, a constant, a function or a global needs.

use irtool_ir::{
    BinaryOp, CastOp, Cfg, Const, Context, DomTree, Flags, FloatPredicate, Function, Global, GlobalKind, IdMap, Inst,
    IntPredicate, Op, RmwOp, Type, Value,
};

use super::{GENERIC, LIMB, Rules};
use crate::Feature;
use crate::step::Steps;

/// The widest product that is written out limb by limb, which takes quadratic code. A wider one is a loop.
pub(crate) const MAX_UNROLLED_PRODUCT: u32 = 512;

impl Rules {
    /// The steps that a global needs, apart from its body.
    pub(crate) fn of_global(&self, ctx: &Context, global: &Global) -> Steps {
        match global.kind() {
            GlobalKind::Alias => Steps::ALIASES,
            GlobalKind::Function => {
                let steps =
                    self.of_signature(ctx, global.value_type(), global.attributes()) | self.of_kernel(ctx, global);
                steps.when(!steps.is_empty() && !super::is_builtin(ctx, global))
            }
            GlobalKind::Variable => self.of_variable(ctx, global),
            _ => Steps::empty(),
        }
    }

    /// The steps that a function's body needs.
    pub(crate) fn of_function(&self, function: Function<'_>) -> Steps {
        let order = Steps::BLOCKS.when(!has_ordered_blocks(function));
        let mut steps: Steps = function.arg_types().iter().map(|&ty| self.of_type(function.context(), ty)).collect();
        for block in function.blocks() {
            for inst in function.block_insts(block) {
                steps |= self.of_definition(function, inst);
            }
        }
        steps | order
    }

    /// The steps that an instruction needs.
    pub(crate) fn of_inst(&self, function: Function<'_>, inst: Inst) -> Steps {
        let variables = function.operands(inst).iter().filter(|operand| operand.as_const().is_none());
        let types: Steps = variables.map(|&value| self.of_type(function.context(), function.type_of(value))).collect();
        types | self.of_definition(function, inst)
    }

    /// The same but for the types of the variables that it uses, which a look at a whole function has seen already.
    #[inline(always)]
    fn of_definition(&self, function: Function<'_>, inst: Inst) -> Steps {
        let ctx = function.context();
        let (op, ty, operands) = (function.op(inst), function.inst_type(inst), function.operands(inst));
        let mut steps = self.of_type(ctx, ty);
        for constant in operands.iter().filter_map(|operand| operand.as_const()) {
            steps |= self.of_constant(ctx, constant);
        }
        steps |= match op {
            Op::Call(sig) => self.of_call(function, inst, sig),
            Op::Binary(op) if op.is_float() => self.of_rounding(function.inst(inst)),
            Op::Alloca { .. } => {
                let is_fixed = operands.iter().all(|count| count.as_const().is_some_and(|n| n.as_int(ctx).is_some()));
                Steps::ALLOCAS.when(is_fixed && function.block_of(inst) != function.entry())
            }
            Op::Load(access) if access.ordering().is_some() => self.of_atomic(function, operands[0]),
            Op::Store(access) if access.ordering().is_some() => self.of_atomic(function, operands[1]),
            // The target's own instruction may keep either of two zeros, and LLVM's puts -0 below +0.
            Op::AtomicRmw(RmwOp::FMin | RmwOp::FMax, _) if may_be_zero(function, operands[1]) => Steps::ATOMICS,
            Op::CmpXchg(..) | Op::AtomicRmw(..) => self.of_atomic(function, operands[0]),
            Op::Freeze => {
                let is_read_once = function.definition(operands[0]).is_some_and(|source| {
                    matches!(source.op(), Op::Load(access) if access.ordering().is_none())
                        && source.flags().contains(Flags::VOLATILE)
                });
                Steps::FREEZE.when(!is_read_once && !self.target.has(Feature::Freeze))
            }
            _ => Steps::empty(),
        };
        steps | self.of_operation(ctx, op, ty, operands.len(), |index| function.type_of(operands[index]))
    }

    /// The steps that a constant's type needs, and [`Steps::CONSTANTS`] if an expression in it needs any.
    #[inline(always)]
    pub(crate) fn of_constant(&self, ctx: &Context, constant: Const) -> Steps {
        let known = self.constants.borrow()[constant];
        known.unwrap_or_else(|| self.learn_constant(ctx, constant))
    }

    #[cold]
    fn learn_constant(&self, ctx: &Context, root: Const) -> Steps {
        let combine = |constant: Const, inner: &[Steps]| {
            let (ty, operands) = (constant.ty(ctx), constant.operands(ctx));
            let (own, inner) = (self.of_type(ctx, ty), inner.iter().copied().collect::<Steps>());
            let is_illegal = match constant.as_expr(ctx) {
                Some(expr) => {
                    let operation = self.of_operation(ctx, expr.op(), ty, operands.len(), |at| operands[at].ty(ctx));
                    !(own | inner | operation).is_empty()
                }
                None => inner.contains(Steps::CONSTANTS),
            };
            let is_long = Self::is_long(ctx, constant) && !self.target.has(Feature::LongComposites);
            own | Steps::CONSTANTS.when(is_illegal) | inner & Steps::LONG | Steps::LONG.when(is_long)
        };
        let steps = match root.operands(ctx) {
            [] => combine(root, &[]),
            _ => self.nested.borrow_mut().compute(ctx, root, combine),
        };
        self.constants.borrow_mut()[root] = Some(steps);
        steps
    }

    /// The steps that an operation needs besides those of its types.
    #[inline(always)]
    fn of_operation(&self, ctx: &Context, op: Op, ty: Type, count: usize, operand: impl Fn(usize) -> Type) -> Steps {
        let is_boolean = |ty: Type| ty.scalar(ctx) == Type::I1;
        let is_wider = |ty: Type, than| ty.int_width(ctx).is_some_and(|w| w > than && !self.target.allows_width(w));
        let selector = |ty: Type| Steps::SELECTORS.when(!self.is_selector(ctx, ty));
        match op {
            Op::Binary(BinaryOp::And | BinaryOp::Or | BinaryOp::Xor) => Steps::empty(),
            Op::Binary(_) if is_boolean(ty) => Steps::BOOLEANS,
            Op::Binary(BinaryOp::Mul) => Steps::WIDE.when(is_wider(ty, MAX_UNROLLED_PRODUCT)),
            Op::Binary(op) => Steps::WIDE.when(op.is_int_division() && is_wider(ty, LIMB)),
            Op::ICmp(IntPredicate::Eq | IntPredicate::Ne) => Steps::empty(),
            Op::ICmp(_) => Steps::BOOLEANS.when(is_boolean(operand(0))),
            Op::Cast(CastOp::FpToSi | CastOp::FpToUi) => {
                Steps::BOOLEANS.when(is_boolean(ty)) | Steps::WIDE.when(is_wider(ty, LIMB))
            }
            Op::Cast(CastOp::SiToFp | CastOp::UiToFp) => Steps::WIDE.when(is_wider(operand(0), LIMB)),
            Op::Cast(CastOp::PtrToInt | CastOp::PtrToAddr) => selector(ty),
            Op::Cast(CastOp::IntToPtr) => selector(operand(0)),
            Op::Cast(CastOp::BitCast) => self.of_bitcast(ctx, operand(0), ty),
            Op::Switch => Steps::SELECTORS.when(operand(0) == Type::I1 || is_wider(operand(0), LIMB)),
            Op::ExtractElement | Op::InsertElement => selector(operand(count - 1)),
            Op::Select if ty.is_aggregate(ctx) => Steps::AGGREGATES,
            Op::Phi => Steps::PHIS.when(self.is_split_in_phis(ctx, ty)),
            Op::Alloca { allocated: source, .. } | Op::Gep { source } => {
                let mut steps = self.of_memory(ctx, source, Steps::MEMORY);
                for index in usize::from(matches!(op, Op::Gep { .. }))..count {
                    steps |= selector(operand(index));
                }
                steps
            }
            Op::Load(access) | Op::Store(access) => {
                let accessed = if let Op::Load(_) = op { ty } else { operand(0) };
                match access.ordering() {
                    Some(_) => Steps::ATOMICS.when(!self.is_atomic_type(ctx, accessed)),
                    None => self.of_access(ctx, accessed),
                }
            }
            Op::CmpXchg(..) => Steps::ATOMICS.when(!self.is_atomic_type(ctx, operand(1))),
            Op::AtomicRmw(op, _) => Steps::ATOMICS.when(!self.has_atomic(ctx, op, ty)),
            _ => Steps::empty(),
        }
    }

    /// Whether a value of this type can be an index, a count or an address.
    #[inline(always)]
    pub(crate) fn is_selector(&self, ctx: &Context, ty: Type) -> bool {
        ty == Type::I32
            || ty == Type::I64
            || ty.scalar(ctx).int_width(ctx).is_none_or(|bits| bits > 1 && self.target.allows_width(bits))
    }

    fn of_bitcast(&self, ctx: &Context, from: Type, to: Type) -> Steps {
        let lanes = [from, to].map(|ty| ty.lanes(ctx));
        if lanes[0] == lanes[1] || from.is_scalable(ctx) {
            return Steps::empty();
        }
        let [a, b] = lanes.map(|lanes| lanes.unwrap_or(1));
        let is_plain = |ty: Type| self.is_legal(ctx, ty) && ty.scalar(ctx) != Type::I1;
        Steps::BITCASTS.when(!(is_plain(from) && is_plain(to) && a.max(b).is_multiple_of(a.min(b))))
    }

    #[inline(always)]
    fn of_access(&self, ctx: &Context, ty: Type) -> Steps {
        let facts = self.facts(ctx, ty);
        if facts.storable {
            return Steps::empty();
        }
        let has_packed_lanes = ty.scalar(ctx).int_width(ctx).is_some_and(|bits| !bits.is_multiple_of(8));
        Steps::BOOLEANS.when(ty == Type::I1)
            | Steps::BITCASTS.when(ty.is_vector(ctx) && has_packed_lanes)
            | Steps::AGGREGATES.when(ty.is_aggregate(ctx))
            | Steps::TOO_LARGE.when(facts.oversized)
    }

    /// Whether a function shows that a pointer leads to memory that no other work-item can see.
    pub(crate) fn is_private(function: Function<'_>, pointer: Value) -> bool {
        let ctx = function.context();
        let bases = std::iter::once(pointer).chain(function.pointer_steps(pointer).map(|step| step.base()));
        let mut spaces = bases.map(|pointer| function.type_of(pointer).address_space(ctx));
        spaces.find(|&space| space != Some(GENERIC)) == Some(Some(ctx.data_layout().alloca_space()))
    }

    /// OpenCL does not define an atomic instruction on private memory. A module with no kernel keeps one all the
    /// same, as it does with the Khronos translator.
    #[cold]
    fn of_atomic(&self, function: Function<'_>, pointer: Value) -> Steps {
        let is_kernel = |(_, global)| irtool_conventions::is_kernel(function.context(), global);
        let has_kernel = || *self.has_kernel.get_or_init(|| function.globals().iter().any(is_kernel));
        Steps::ATOMICS.when(Self::is_private(function, pointer) && has_kernel())
    }

    /// Whether the target can load, store and exchange a value of this type atomically.
    pub(crate) fn is_atomic_type(&self, ctx: &Context, ty: Type) -> bool {
        (ty.is_int(ctx) || ty.is_float())
            && ty.size_in_bits(ctx).is_some_and(|bits| bits >= 32 || bits == 16 && self.target.has(Feature::Atomics16))
    }

    /// Whether the target has an instruction for this `atomicrmw`.
    pub(crate) fn has_atomic(&self, ctx: &Context, op: RmwOp, ty: Type) -> bool {
        use RmwOp::*;
        let has = |feature| self.target.has(feature);
        match op {
            Xchg | Add | Sub | And | Or | Xor | Max | Min | UMax | UMin => self.is_atomic_type(ctx, ty),
            FAdd | FSub | FMin | FMax if ty.scalar(ctx) == Type::HALF && matches!(ty.lanes(ctx), Some(2 | 4)) => {
                has(Feature::AtomicHalfVectors)
            }
            FAdd | FSub if ty == Type::HALF => has(Feature::AtomicHalfAdd),
            FAdd | FSub => has(Feature::AtomicFloatAdd) && self.is_atomic_type(ctx, ty),
            FMin | FMax => has(Feature::AtomicFloatMinMax) && (ty == Type::HALF || self.is_atomic_type(ctx, ty)),
            _ => false,
        }
    }
}

/// Whether a lane of a float may be zero. It is not in a constant with no zero, nor in `x == 0 ? such a constant : x`.
#[cold]
fn may_be_zero(function: Function<'_>, value: Value) -> bool {
    let ctx = function.context();
    let has_no_zero = |value: Value| {
        let is_nonzero = |lane: Option<Const>| lane.and_then(|lane| lane.as_f64(ctx)).is_some_and(|it| it != 0.0);
        value.as_const().is_some_and(|constant| match constant.ty(ctx).lanes(ctx) {
            Some(lanes) => (0..lanes).all(|lane| is_nonzero(constant.member(ctx, lane.into()))),
            None => is_nonzero(Some(constant)),
        })
    };
    let operands = |value: Value, op: Op| Some(function.definition(value).filter(|inst| inst.op() == op)?.operands());
    let zero = Value::from(ctx.const_zero(function.type_of(value)));
    !match operands(value, Op::Select) {
        Some(&[test, stand_in, x]) => {
            has_no_zero(stand_in) && operands(test, Op::FCmp(FloatPredicate::Oeq)) == Some(&[x, zero])
        }
        _ => has_no_zero(value),
    }
}

/// Whether every block is reachable or has its address taken, and comes after those that dominate it.
fn has_ordered_blocks(function: Function<'_>) -> bool {
    if function.block_capacity() == 1 {
        return true;
    }
    // If every block follows one of its predecessors, a path in layout order leads to it, through all its dominators.
    let mut seen = IdMap::<_, bool>::new();
    let follows_a_predecessor = function.blocks().enumerate().all(|(position, block)| {
        let is_reached = position == 0 || seen[block];
        function.successors(block).for_each(|successor| seen[successor] = true);
        is_reached
    });
    follows_a_predecessor || {
        let cfg = Cfg::new(&function);
        let dominators = DomTree::new(&cfg);
        seen.clear();
        function.blocks().all(|block| {
            seen[block] = true;
            let can_stay = cfg.is_reachable(block) || function.is_address_taken(block);
            can_stay && dominators.parent(block).is_none_or(|parent| seen[parent])
        })
    }
}
