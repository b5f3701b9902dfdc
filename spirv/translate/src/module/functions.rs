//! The signatures of functions, with their controls and the attributes of their parameters.

use std::rc::Rc;

use irtool_ir::{Align, AttrKind, AttrSet, CallingConv, Function, Global, GlobalId, Op as IrOp};
use irtool_spirv::{Decoration, FunctionControl, FunctionParameterAttribute as Attribute, Id, Op, Version};

use super::text;
use crate::error::{Error, Result};
use crate::survey::Recovered;
use crate::translator::Translator;

/// The specification's universal limit.
const MAX_PARAMS: usize = 255;

/// The attributes that a parameter keeps, and whether each is for pointers or for integers.
const ATTRIBUTES: [(AttrKind, Attribute, bool); 8] = [
    (AttrKind::ZExt, Attribute::Zext, false),
    (AttrKind::SExt, Attribute::Sext, false),
    (AttrKind::ByVal, Attribute::ByVal, true),
    (AttrKind::StructRet, Attribute::Sret, true),
    (AttrKind::NoAlias, Attribute::NoAlias, true),
    (AttrKind::NoCapture, Attribute::NoCapture, true),
    (AttrKind::ReadOnly, Attribute::NoWrite, true),
    (AttrKind::ReadNone, Attribute::NoReadWrite, true),
];

/// The types in a function's signature.
#[derive(Clone)]
pub(crate) struct FunctionHeader {
    pub(crate) ty: Id,
    pub(crate) result: Id,
    pub(crate) params: Rc<[Id]>,
    /// The function that is the entry point, for a kernel.
    pub(crate) entry: Option<Id>,
}

impl Translator<'_> {
    /// Gives a function its id and its type, unless it is a builtin.
    pub(crate) fn declare_function(&mut self, id: GlobalId) -> Result<()> {
        let (global, facts) = (&self.module[id], self.survey.facts(id));
        if !global.is_function() || facts.builtin.is_some() {
            return Ok(());
        }
        let mut header = match self.signature(id) {
            // Its calls, if it has any, meet the same error at a better place.
            Err(_) if global.is_declaration() => return Ok(()),
            header => header?,
        };
        let function = self.out.id();
        if is_kernel(global) {
            // An entry point can be neither called nor exported, so such a kernel gets another function as its entry point.
            header.entry = Some(if facts.is_called || self.linkage(id).is_some() { self.out.id() } else { function });
        }
        (self.globals[id], self.headers[id]) = (Some(function), Some(header));
        Ok(())
    }

    /// The signature by which a function is called. If other modules see it, it follows from the declaration alone, so
    /// that an import and an export agree.
    pub(crate) fn signature(&mut self, id: GlobalId) -> Result<FunctionHeader> {
        let facts = self.survey.facts(id);
        let Some(declared) = facts.declared.as_ref().filter(|_| self.linkage(id).is_some()) else {
            return self.signature_with(id, |index| facts.pointees.of_arg(index));
        };
        let ctx = self.ctx;
        let handle = |index| facts.pointees.of_arg(index).filter(|guess| guess.is_handle(ctx));
        self.signature_with(id, |index| handle(index).or(declared.of_arg(index)))
    }

    fn signature_with(
        &mut self,
        id: GlobalId,
        recovered: impl Fn(usize) -> Option<Recovered>,
    ) -> Result<FunctionHeader> {
        let refuse = |t: &Self, what| Error::unsupported(format_args!("`@{}`, a function {what}", t.global_name(id)));
        let ty = self.module[id].value_type().as_function(self.ctx).ok_or_else(|| refuse(self, "with no signature"))?;
        if ty.is_variadic() {
            return Err(refuse(self, "with variable arguments"));
        } else if ty.params().len() > MAX_PARAMS {
            return Err(refuse(self, "of over 255 parameters"));
        }
        let attributes = self.module[id].attributes();
        let translate = |(index, &param)| {
            let ty = match recovered(index) {
                Some(recovered) => self.recovered_type(recovered)?,
                None => self.ty(param)?,
            };
            self.sized_parameter(ty, attributes.param(self.ctx, index))
        };
        let params: Rc<[Id]> = ty.params().iter().enumerate().map(translate).collect::<Result<_>>()?;
        let result = self.ty(ty.result())?;
        Ok(FunctionHeader { ty: self.out.type_function(result, &params), result, params, entry: None })
    }

    /// A parameter that is passed in memory keeps its pointee even among untyped pointers, since that gives its size.
    fn sized_parameter(&mut self, ty: Id, attributes: AttrSet) -> Result<Id> {
        let held = attributes.ty(self.ctx, AttrKind::ByVal).or_else(|| attributes.ty(self.ctx, AttrKind::StructRet));
        let (Some(held), Some(class), None) = (held, self.class_of(ty), self.pointee_of(ty)) else { return Ok(ty) };
        self.ty(held).map(|held| self.out.type_pointer(class, held))
    }

    pub(crate) fn define_function(&mut self, id: GlobalId) -> Result<()> {
        let (Some(function), Some(header)) = (self.globals[id], self.headers[id].clone()) else { return Ok(()) };
        let params = self.begin_function(id, function, &header)?;
        self.decorate_global(id, function, header.entry != Some(function))?;
        if let Some(body) = self.module.function(id) {
            self.body(body, params, header.result)?;
        }
        self.out.function_end();

        if let Some(entry) = header.entry.filter(|&entry| entry != function) {
            // A host can ask what a kernel's parameters point to.
            let pointees = &self.survey.facts(id).pointees;
            let own = self.signature_with(id, |index| pointees.of_arg(index))?;
            let params = self.begin_function(id, entry, &own)?;
            self.decorate_global(id, entry, false)?;
            self.out.label();
            self.locals.emits_code = true;
            let args = params.iter().zip(&*header.params).map(|(&param, &ty)| self.coerce(param, ty));
            let args = args.collect::<Result<Vec<_>>>()?;
            self.locals.emits_code = false;
            self.out.function_call(header.result, function, &args);
            self.out.return_();
            self.out.function_end();
        }
        Ok(())
    }

    /// Opens a function, and gives its parameters.
    fn begin_function(&mut self, id: GlobalId, function: Id, header: &FunctionHeader) -> Result<Vec<Id>> {
        let global = &self.module[id];
        let mut control = FunctionControl::None;
        if global.has_attribute(self.ctx, AttrKind::NoInline) {
            control = FunctionControl::DontInline;
        } else if global.has_attribute(self.ctx, AttrKind::AlwaysInline) {
            control = FunctionControl::Inline;
        }
        self.settings.hooks.iter().for_each(|hooks| hooks.function_control(self, id, &mut control));
        self.out.with_id(function).function(header.result, control, header.ty);
        if matches!(self.opcode_of(header.result), Op::TypeInt | Op::TypeBool) {
            self.apply_attributes(function, global.attributes().result(self.ctx), false);
        }
        let declare = |(index, &ty): (usize, &Id)| {
            let param = self.out.function_parameter(ty);
            self.decorate_parameter(id, index, param).map(|()| param)
        };
        header.params.iter().enumerate().map(declare).collect()
    }

    fn apply_attributes(&mut self, target: Id, attributes: AttrSet, is_pointer: bool) {
        for (kind, attribute, is_for_pointers) in ATTRIBUTES {
            if is_for_pointers == is_pointer && attributes.has(self.ctx, kind) {
                self.out.decorate(target, (Decoration::FuncParamAttr, attribute));
            }
        }
    }

    fn decorate_parameter(&mut self, function: GlobalId, index: usize, param: Id) -> Result<()> {
        let (ctx, global) = (self.ctx, &self.module[function]);
        let metadata = |kind| Some(global.metadata(ctx, kind)?.operand(ctx, index));
        let string = |kind| Some(metadata(kind)?.as_string()?.text(ctx));
        let own_name = self.module.function(function).and_then(|body| body.body().name(body.arg(index)));
        string("kernel_arg_name").or(own_name).into_iter().for_each(|name| self.name(param, name));

        let attributes = global.attributes().param(ctx, index);
        let explicit = metadata("spirv.ParameterDecorations").and_then(|list| list.as_node());
        let ty = self.type_of(param);
        if self.class_of(ty).is_some() {
            self.apply_attributes(param, attributes, true);
            if !self.states(explicit, Decoration::Alignment) {
                self.decorate_alignment(param, attributes.int(ctx, AttrKind::Align).and_then(Align::new));
            }
            self.decorate_pointer(
                param,
                attributes,
                &string("kernel_arg_type_qual").map(|it| text(it)).unwrap_or_default(),
            );
            // `dereferenceable` is a lower bound and the decoration an upper one. Both hold of a pointer with no offsets.
            if let Some(bytes) = attributes.int(ctx, AttrKind::Dereferenceable).and_then(|it| u32::try_from(it).ok())
                && self.settings.allows_version(Version::V1_1)
                && self.module.function(function).is_some_and(|body| is_only_accessed(body, index))
            {
                self.out.decorate(param, (Decoration::MaxByteOffset, bytes));
            }
        } else if matches!(self.opcode_of(ty), Op::TypeInt | Op::TypeBool) {
            self.apply_attributes(param, attributes, false);
        }
        self.explicit_decorations(param, explicit)?;
        self.run_hooks(|hooks, t| hooks.decorate_parameter(t, function, index, param))
    }

    fn decorate_pointer(&mut self, param: Id, attributes: AttrSet, qualifiers: &str) {
        if attributes.int(self.ctx, AttrKind::Captures) == Some(0) {
            self.out.decorate(param, (Decoration::FuncParamAttr, Attribute::NoCapture));
        }
        for qualifier in qualifiers.split(' ') {
            match qualifier {
                "volatile" => self.out.decorate(param, Decoration::Volatile),
                "restrict" => self.out.decorate(param, (Decoration::FuncParamAttr, Attribute::NoAlias)),
                _ => false,
            };
        }
    }
}

fn is_kernel(function: &Global) -> bool {
    function.calling_conv() == CallingConv::SPIR_KERNEL && !function.is_declaration()
}

/// Whether a parameter is used only as the address of loads and stores that `dereferenceable` covers.
fn is_only_accessed(function: Function<'_>, index: usize) -> bool {
    let ctx = function.context();
    let bytes = function.global().attributes().param(ctx, index).int(ctx, AttrKind::Dereferenceable);
    function.uses(function.arg(index)).all(|used| {
        let user = function.inst(used.user());
        let accessed = match (user.op(), used.index()) {
            (IrOp::Load(_), 0) => user.ty(),
            (IrOp::Store(_), 1) => function.type_of(user.operands()[0]),
            _ => return false,
        };
        accessed.store_size(ctx) <= bytes
    })
}
