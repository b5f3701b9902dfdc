//! What stands around a body: the function with its controls, its parameters with their attributes, and its entry point.

use irtool_ir::{Align, AttrKind, AttrSet, Function, GlobalId, Op as IrOp};
use irtool_spirv::{Decoration, FunctionControl, FunctionParameterAttribute as Attribute, Id, Op, Version};

use crate::emit::FunctionHeader;
use crate::error::Result;
use crate::function::FunctionWriter;
use crate::text::text;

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

impl FunctionWriter<'_> {
    pub(crate) fn define_function(&mut self, id: GlobalId) -> Result<()> {
        let Some((function, header)) = self.functions[id].clone() else { return Ok(()) };
        let params = self.begin_function(id, function, &header)?;
        self.decorate_global(id, function, header.entry != Some(function))?;
        if let Some(body) = self.module.function(id) {
            self.body(body, params, header.result)?;
        }
        self.out.function_end();

        if let Some(entry) = header.entry.filter(|&entry| entry != function) {
            // A host can ask what a kernel's parameters point to.
            let pointees = &self.plan.facts(id).pointees;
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
        self.shared.hooks.iter().for_each(|hooks| hooks.function_control(self, id, &mut control));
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
        self.shared.hooks.iter().try_for_each(|hooks| hooks.decorate_parameter(self, function, index, param))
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
