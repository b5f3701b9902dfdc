//! Calls, and the helper functions that they ask for.

use irtool_ir::{
    AttrKind, AttrList, AttrSet, AttrValue, Attribute, CallInfo, CallingConv, IntPredicate, Linkage, Type, Value,
};

use super::window::align_attribute;
use crate::generator::function::{Helper, Writer};
use crate::generator::{Built, Feature, LOCAL, PRIVATE};

/// How deep calls nest, apart from recursion.
const MAX_LEVEL: u32 = 2;
/// How many times in a row a function calls itself.
const MAX_RECURSION: u64 = 2;

impl<'a> Writer<'_, 'a> {
    pub(super) fn call(&mut self) -> Built<()> {
        if self.level() >= MAX_LEVEL {
            return self.choice();
        }
        let known = self.rng.choose(self.helpers.iter().copied().filter(|helper| helper.level > self.level()));
        let helper = known.filter(|_| self.rng.one_in(2)).unwrap_or_else(|| self.new_helper(None));
        let mut callee = self.b.globals()[helper.id].address().into();
        if self.has(Feature::IndirectCalls) && !self.has(Feature::Kernel) && self.rng.one_in(5) {
            let (twin, condition) = (self.new_helper(Some(helper)), self.condition()?);
            let other = self.b.globals()[twin.id].address();
            callee = self.b.select(condition, callee, other)?;
        }
        let repeats = self.int(Type::I32, self.rng.below(MAX_RECURSION + 1));
        self.call_helper(helper, callee, repeats)
    }

    /// Makes the helper that is being written call itself, if it has repeats left.
    pub(in crate::generator) fn recurse(&mut self, helper: Helper<'a>) -> Built<()> {
        let (again, join, repeats) = (self.b.append_block("again"), self.join("merge", &[])?, self.b.arg(1));
        let has_more = self.b.icmp(IntPredicate::Ne, repeats, self.int(Type::I32, 0))?;
        self.add_edge(&join, &[self.hash])?;
        self.b.cond_br(has_more, again, join.block)?;
        self.b.position_at_end(again);
        self.scoped(|this| {
            let fewer = this.b.sub(repeats, this.int(Type::I32, 1))?;
            this.call_helper(helper, this.b.globals()[helper.id].address().into(), fewer)?;
            this.go_to(&join, &[])
        })?;
        self.resume_at(&join)
    }

    fn call_helper(&mut self, helper: Helper<'a>, callee: Value, repeats: Value) -> Built<()> {
        let (ctx, global) = (self.ctx, &self.b.globals()[helper.id]);
        let attributes = global.attributes().with_function(ctx, AttrSet::EMPTY);
        let info = CallInfo::new(global.value_type(), global.calling_conv(), attributes);
        let params = info.function_type().as_function(ctx).map_or(&[][..], |ty| ty.params());

        let mut args = vec![self.hash, repeats];
        for &ty in &params[args.len()..params.len() - usize::from(helper.by_value.is_some())] {
            args.push(self.value(ty)?);
        }
        // It stays in scope, to show a callee that writes to it and not to its own copy.
        if let Some(ty) = helper.by_value {
            let object = self.stack_object(ty)?;
            self.objects.push(object);
            args.push(object.pointer);
        }
        let result = self.b.call_with(callee, &args, info)?;
        if self.b.type_of(result) == Type::I64 {
            self.hash = result;
            return Ok(());
        }
        self.hash = self.b.extract_value(result, &[0])?;
        let other = self.b.extract_value(result, &[1])?;
        self.keep(other)
    }

    /// Declares a helper, with the signature of `like` if that is given, and hands it the next few statements.
    fn new_helper(&mut self, like: Option<Helper<'a>>) -> Helper<'a> {
        let (ctx, rng) = (self.ctx, &self.rng);
        let by_value = like.map_or_else(|| rng.one_in(5).then(|| self.type_pool.aggregate(rng)), |like| like.by_value);
        let ty = like.map_or_else(|| self.helper_type(by_value), |like| self.b.globals()[like.id].value_type());

        let hints: &[&[AttrKind]] = &[
            &[],
            &[],
            &[AttrKind::NoInline],
            &[AttrKind::NoInline, AttrKind::OptimizeNone],
            &[AttrKind::AlwaysInline],
        ];
        let mut attributes =
            AttrList::EMPTY.with_function(ctx, ctx.attr_set(rng.pick(hints).iter().map(|&kind| kind.into())));
        if let Some(object) = by_value {
            let set =
                [Attribute::Known(AttrKind::ByVal, AttrValue::Type(object)), align_attribute(self.align_of(object))];
            attributes = attributes.with_param(ctx, ty.children(ctx).len() - 2, ctx.attr_set(set));
        }
        let is_kernel = self.has(Feature::Kernel);
        let is_recursive = self.has(Feature::Recursion) && !is_kernel && rng.one_in(6);
        let (seed, count, level) = (rng.word(), rng.below(7) as usize, self.level() + 1);

        let name = format!("helper{}", self.helpers.len());
        let (id, _) = self.b.globals_mut().declare_function(ctx, name, ty);
        let convention = if is_kernel { CallingConv::SPIR_FUNC } else { CallingConv::C };
        self.b.globals_mut()[id].set_linkage(Linkage::Internal).set_calling_conv(convention).set_attributes(attributes);
        let statements;
        (statements, self.statements) = self.statements.split_at(count.min(self.statements.len()));
        let helper = Helper { id, level, is_recursive, by_value, seed, statements };
        self.helpers.push(helper);
        helper
    }

    fn helper_type(&self, by_value: Option<Type>) -> Type {
        let (ctx, any) = (self.ctx, || self.type_pool.any(self.ctx, &self.rng));
        let mut params = vec![Type::I64, Type::I32, ctx.pointer_type(PRIVATE), ctx.pointer_type(LOCAL)];
        params.extend((0..self.rng.below(4)).map(|_| any()));
        params.extend(by_value.map(|ty| ctx.pointer_to(ty, PRIVATE)));
        let result = if self.rng.one_in(3) { Type::I64 } else { ctx.struct_type(&[Type::I64, any()], false) };
        ctx.function_type(result, &params, false)
    }
}
