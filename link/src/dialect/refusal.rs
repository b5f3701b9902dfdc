//! What is left that the release does not have, once all that can be converted has been.

use irtool_ir::{
    Align, AttrList, AttrValue, Attribute, CallingConv, Const, ConstKind, Context, Flags, Global, IdMap, Instruction,
    Module, Op, Place, Sanitizers, Symbol, Type,
};

use super::instructions::OLD_MAX_ALIGN;
use super::{Dialect, Result, edit};

/// The operand bundles that change what a call does, each with the release that brought it.
const BUNDLES: [(&str, u32); 7] = [
    ("cfguardtarget", 10),
    ("gc-live", 11),
    ("preallocated", 11),
    ("clang.arc.attachedcall", 13),
    ("ptrauth", 14),
    ("kcfi", 16),
    ("convergencectrl", 17),
];

/// The calling conventions that were taken out, each with the release that did.
const DROPPED_CONVENTIONS: [(&str, u32); 3] = [("hhvmcc", 17), ("hhvm_ccc", 17), ("webkit_jscc", 18)];

#[derive(Clone, Copy)]
enum Missing {
    Type(Type),
    Constant(Const),
    Convention(CallingConv),
    Bundle(&'static str),
    Word(&'static str),
    Other(&'static str),
}

struct Survey<'c> {
    ctx: &'c Context,
    to: Dialect,
    types: IdMap<Type, Option<Type>>,
    constants: IdMap<Const, Option<Missing>>,
}

pub(super) fn check(module: &Module, to: Dialect) -> Result<()> {
    let ctx = module.context();
    let types = edit::types_holding(ctx, |ty| ty.since(ctx) > to.version);
    let mut survey = Survey { ctx, to, types, constants: IdMap::new() };
    for constant in ctx.all_constants() {
        let own = (constant.since(ctx) > to.version).then_some(Missing::Constant(constant));
        let inner = || constant.operands(ctx).iter().find_map(|&operand| survey.constants[operand]);
        let stated = || survey.of_operation(constant.as_expr(ctx)?.op());
        if let Some(missing) = survey.of_type(constant.ty(ctx)).or(own).or_else(inner).or_else(stated) {
            survey.constants[constant] = Some(missing);
        }
    }
    let in_header =
        module.globals().iter().find_map(|(_, global)| Some((survey.of_global(global)?, global.place(ctx))));
    let in_code = || {
        let (id, insts) = edit::find(module, |inst| survey.of_instruction(inst).is_some()).into_iter().next()?;
        let inst = module.function(id)?.inst(*insts.first()?);
        Some((survey.of_instruction(inst)?, inst.place()))
    };
    let in_struct = || Some((ctx.identified_structs().find_map(|ty| survey.of_type(ty))?, Place::default()));
    let Some((missing, place)) = in_header.or_else(in_code).or_else(in_struct) else { return Ok(()) };
    let construct = match missing {
        Missing::Type(ty) => format!("type `{:.200}`", ty.display(ctx).to_string()),
        Missing::Constant(constant) if matches!(constant.kind(ctx), ConstKind::InlineAsm(_)) => "`asm unwind`".into(),
        Missing::Constant(constant) => {
            format!("constant `{:.200}`", constant.display(ctx, module.globals()).to_string())
        }
        Missing::Convention(convention) => format!("calling convention `{}`", convention.name().unwrap_or_default()),
        Missing::Bundle(tag) => format!("operand bundle \"{tag}\""),
        Missing::Word(word) => format!("`{word}`"),
        Missing::Other(what) => what.into(),
    };
    Err(to.refuse(construct, place))
}

impl Survey<'_> {
    #[inline]
    fn of_type(&self, ty: Type) -> Option<Missing> {
        self.types[ty].map(Missing::Type)
    }

    fn of_convention(&self, convention: CallingConv) -> Option<Missing> {
        let is_dropped =
            || DROPPED_CONVENTIONS.iter().any(|&(name, gone)| self.to.has(gone) && convention.name() == Some(name));
        let is_missing = convention != CallingConv::C && (convention.since() > self.to.version || is_dropped());
        // One that has no name in the release is written by its number, and means what it did.
        is_missing.then_some(Missing::Convention(convention)).filter(|_| convention.name().is_some())
    }

    fn of_attributes(&self, list: AttrList) -> Option<Missing> {
        list.params(self.ctx).iter().flat_map(|set| set.attributes(self.ctx)).find_map(|attribute| match *attribute {
            Attribute::Known(_, AttrValue::Type(ty)) => self.of_type(ty),
            _ => None,
        })
    }

    fn of_alignment(&self, align: Option<Align>) -> Option<Missing> {
        (align?.bytes() > OLD_MAX_ALIGN && self.to.lacks(14)).then_some(Missing::Other("alignment above 2^29"))
    }

    fn of_global(&self, global: &Global) -> Option<Missing> {
        let properties = [
            (global.is_function() && global.address_space() != 0, 8, Missing::Other("function in an address space")),
            (global.partition().is_some(), 9, Missing::Word("partition")),
            (global.sanitizers().contains(Sanitizers::SANITIZE_MEMTAG), 15, Missing::Word("sanitize_memtag")),
            (global.code_model().is_some(), 18, Missing::Word("code_model")),
        ];
        let property = properties.into_iter().find(|&(has, since, _)| has && self.to.lacks(since));
        (property.map(|(.., missing)| missing))
            .or_else(|| self.of_type(global.value_type()))
            .or_else(|| self.of_alignment(global.align()))
            .or_else(|| self.of_convention(global.calling_conv()))
            .or_else(|| self.of_attributes(global.attributes()))
            .or_else(|| global.constants().find_map(|constant| self.constants[constant]))
    }

    #[inline]
    fn of_operation(&self, op: Op) -> Option<Missing> {
        match op {
            Op::Alloca { allocated, align } => self.of_type(allocated).or_else(|| self.of_alignment(align)),
            Op::Gep { source } => self.of_type(source),
            _ => {
                let info = op.call_sig()?.info(self.ctx);
                let bundle = |&(tag, _): &(Symbol, u32)| {
                    BUNDLES.iter().find(|&&(own, since)| self.to.lacks(since) && tag.text(self.ctx) == own)
                };
                (info.bundles().iter().find_map(bundle).map(|&(tag, _)| Missing::Bundle(tag)))
                    .or_else(|| self.of_convention(info.calling_conv()))
                    .or_else(|| self.of_attributes(info.attributes()))
            }
        }
    }

    #[inline]
    fn of_instruction(&self, inst: Instruction<'_>) -> Option<Missing> {
        let op = inst.op();
        ((op.since(self.ctx, Flags::empty(), inst.ty()) > self.to.version).then(|| Missing::Word(op.name())))
            .or_else(|| self.of_type(inst.ty()))
            .or_else(|| self.of_operation(op))
            .or_else(|| inst.operands().iter().find_map(|operand| self.constants[operand.as_const()?]))
    }
}
