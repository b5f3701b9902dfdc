//! Built-in variables, reached through OpenCL C's work-item functions, `__spirv_BuiltIn` calls and globals.

use irtool_ir::views::Call;
use irtool_ir::{CastOp, Context, Global, GlobalId, Op as IrOp, Type, Value};
use irtool_spirv::{BuiltIn, Decoration, Id, LinkageType, StorageClass};

use super::{Declaration, Lowering, constant_of, lowering};
use crate::error::{Error, Result};
use crate::translator::Translator;

const FUNCTIONS: [(&str, BuiltIn); 22] = [
    ("get_work_dim", BuiltIn::WorkDim),
    ("get_global_size", BuiltIn::GlobalSize),
    ("get_global_id", BuiltIn::GlobalInvocationId),
    ("get_global_offset", BuiltIn::GlobalOffset),
    ("get_local_size", BuiltIn::WorkgroupSize),
    ("get_enqueued_local_size", BuiltIn::EnqueuedWorkgroupSize),
    ("get_local_id", BuiltIn::LocalInvocationId),
    ("get_num_groups", BuiltIn::NumWorkgroups),
    ("get_group_id", BuiltIn::WorkgroupId),
    ("get_global_linear_id", BuiltIn::GlobalLinearId),
    ("get_local_linear_id", BuiltIn::LocalInvocationIndex),
    ("get_sub_group_size", BuiltIn::SubgroupSize),
    ("get_max_sub_group_size", BuiltIn::SubgroupMaxSize),
    ("get_num_sub_groups", BuiltIn::NumSubgroups),
    ("get_enqueued_num_sub_groups", BuiltIn::NumEnqueuedSubgroups),
    ("get_sub_group_id", BuiltIn::SubgroupId),
    ("get_sub_group_local_id", BuiltIn::SubgroupLocalInvocationId),
    ("get_sub_group_eq_mask", BuiltIn::SubgroupEqMask),
    ("get_sub_group_ge_mask", BuiltIn::SubgroupGeMask),
    ("get_sub_group_gt_mask", BuiltIn::SubgroupGtMask),
    ("get_sub_group_le_mask", BuiltIn::SubgroupLeMask),
    ("get_sub_group_lt_mask", BuiltIn::SubgroupLtMask),
];

/// The variables that are 1 in a dimension that does not exist. The others are 0 there.
const COUNTS: [BuiltIn; 4] =
    [BuiltIn::GlobalSize, BuiltIn::WorkgroupSize, BuiltIn::EnqueuedWorkgroupSize, BuiltIn::NumWorkgroups];

/// How many casts and offsets may stand between a variable and a load of it.
const MAX_STEPS: usize = 8;

/// The built-in variable that a global is.
pub(crate) fn builtin_variable(ctx: &Context, global: &Global) -> Option<BuiltIn> {
    let name = global.name().filter(|_| !global.is_function())?.text(ctx).strip_prefix(b"__spirv_BuiltIn")?;
    BuiltIn::from_name(std::str::from_utf8(name).ok()?.split('.').next()?)
}

pub(super) fn recognise(declaration: &Declaration<'_>) -> Option<Lowering> {
    let builtin = match declaration.name.strip_prefix("__spirv_BuiltIn") {
        Some(name) => BuiltIn::from_name(name)?,
        None => FUNCTIONS.iter().find(|row| Some(row.0) == declaration.opencl_name())?.1,
    };
    let is_scalar = declaration.result.is_int(declaration.ctx);
    match declaration.params {
        [] if declaration.result != Type::VOID => lowering(move |t, call| {
            let ty = t.ty(call.ty())?;
            let value = t.read_builtin(builtin, ty);
            t.coerce(value, ty).map(Some)
        }),
        [_] if is_scalar && declaration.is_int(0) => lowering(move |t, call| t.read_dimension(builtin, call).map(Some)),
        _ => None,
    }
}

impl Translator<'_> {
    /// The one variable of a built-in, which holds a `ty` unless it has been declared otherwise.
    pub(crate) fn builtin_variable(&mut self, builtin: BuiltIn, ty: Id) -> (Id, Id) {
        if let Some(&declared) = self.builtin_variables.get(&builtin) {
            return declared;
        }
        let variable = self.variable(StorageClass::Input, ty, None);
        let name = format!("__spirv_BuiltIn{builtin:?}");
        self.out.name(variable, &name);
        self.out.decorate(variable, (Decoration::BuiltIn, builtin));
        self.out.decorate(variable, Decoration::Constant);
        self.out.decorate(variable, (Decoration::LinkageAttributes, name, LinkageType::Import));
        self.builtin_variables.insert(builtin, (variable, ty));
        (variable, ty)
    }

    fn read_builtin(&mut self, builtin: BuiltIn, ty: Id) -> Id {
        let (variable, ty) = self.builtin_variable(builtin, ty);
        self.out.load(ty, variable, ())
    }

    fn read_dimension(&mut self, builtin: BuiltIn, call: Call<'_>) -> Result<Id> {
        let [dimension] = super::arguments(call)?;
        let ty = self.ty(call.ty())?;
        let beyond = u64::from(COUNTS.contains(&builtin));
        let known = constant_of(self.ctx, dimension);
        if known.is_some_and(|dimension| dimension >= 3) {
            return Ok(self.out.constant_bits(ty, beyond));
        }
        let vector = self.out.type_vector(ty, 3);
        let all = self.read_builtin(builtin, vector);
        let lane = self.vector_parts(self.type_of(all)).ok_or_else(|| super::bad_call(call))?.0;
        if let Some(dimension) = known {
            let value = self.out.composite_extract(lane, all, &[dimension as u32]);
            return self.coerce(value, ty);
        }
        let dimension = self.value(dimension)?;
        let (bool, three) = (self.out.type_bool(), self.out.constant_bits(self.type_of(dimension), 3));
        let exists = self.out.u_less_than(bool, dimension, three);
        let value = self.out.vector_extract_dynamic(lane, all, dimension);
        let (value, beyond) = (self.coerce(value, ty)?, self.out.constant_bits(ty, beyond));
        Ok(self.out.select(ty, exists, value, beyond))
    }

    /// Whether a pointer leads into a `__spirv_BuiltIn` global, which has no address in the IR's address spaces.
    #[inline]
    pub(crate) fn is_builtin_address(&self, pointer: Value) -> bool {
        self.survey.has_builtin_variables && self.builtin_under(pointer, |_, _| {}).is_some()
    }

    /// The built-in that a pointer leads into. `step` sees each index on the way, with the bytes that it counts.
    fn builtin_under(&self, mut pointer: Value, mut step: impl FnMut(Value, u64)) -> Option<(BuiltIn, GlobalId)> {
        for _ in 0..MAX_STEPS {
            if let Some(global) = pointer.as_const().and_then(|constant| constant.as_global(self.ctx)) {
                return Some((builtin_variable(self.ctx, &self.module[global])?, global));
            }
            let (op, operands) = self.operation_of(pointer)?;
            match op {
                IrOp::Cast(CastOp::BitCast | CastOp::AddrSpaceCast) => {}
                IrOp::Gep { source } => {
                    let types = std::iter::successors(Some(source), |ty| ty.member(self.ctx, 0));
                    operands[1..]
                        .iter()
                        .zip(types)
                        .for_each(|(&index, ty)| step(index, ty.alloc_size(self.ctx).unwrap_or(0)));
                }
                _ => return None,
            }
            pointer = operands[0];
        }
        None
    }

    /// A load through a pointer that [leads into a built-in](Self::is_builtin_address).
    pub(crate) fn load_builtin(&mut self, ty: Type, pointer: Value) -> Result<Id> {
        let (mut offset, mut dynamic) = (0u64, Vec::new());
        let found = self.builtin_under(pointer, |index, stride| match constant_of(self.ctx, index) {
            Some(index) => offset = offset.wrapping_add(index.wrapping_mul(stride)),
            None => dynamic.push((index, stride)),
        });
        let (builtin, global) = found.ok_or_else(|| Error::new("a pointer leads into no built-in variable"))?;
        let declared = self.module[global].value_type();
        let stride = declared.scalar(self.ctx).alloc_size(self.ctx).unwrap_or(1).max(1);
        let (wanted, lane, lanes) = (self.ty(ty)?, offset / stride, declared.lanes(self.ctx));
        let whole = self.ty(declared).map(|declared| self.read_builtin(builtin, declared))?;
        let component = self.component_of(self.type_of(whole));
        let is_one_lane = !ty.is_vector(self.ctx) && ty.alloc_size(self.ctx) <= Some(stride) && offset % stride == 0;
        let value = match (lanes, &dynamic[..]) {
            (_, []) if offset == 0 && (ty == declared || lanes.is_none() && is_one_lane) => whole,
            (Some(lanes), []) if is_one_lane && lane < lanes.into() => {
                self.out.composite_extract(component, whole, &[lane as u32])
            }
            (Some(_), &[(index, step)]) if is_one_lane && offset == 0 && step == stride => {
                let index = self.value(index)?;
                self.out.vector_extract_dynamic(component, whole, index)
            }
            // A vector of three is loaded as one of four.
            (Some(lanes), []) if offset == 0 && self.vector_parts(wanted).is_some_and(|parts| parts.0 == component) => {
                let sources =
                    (0..ty.lanes(self.ctx).unwrap_or(0)).map(|lane| if lane < lanes { lane } else { u32::MAX });
                self.out.vector_shuffle(wanted, whole, whole, &Vec::from_iter(sources))
            }
            _ => return Err(Error::unsupported("a load of a built-in variable that is not of its lanes")),
        };
        self.coerce(value, wanted)
    }
}
