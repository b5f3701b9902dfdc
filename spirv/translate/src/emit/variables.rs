//! Global variables, and the addresses of globals.

use irtool_conventions::AddressSpace;
use irtool_conventions::builtin::WorkItem;
use irtool_ir::{Align, Const, ConstKind, Global, GlobalId, GlobalKind};
use irtool_spirv::{Decoration, Extension, Id, Op, StorageClass};
use rustc_hash::FxHashSet;

use super::Emitter;
use super::Identity;
use crate::error::{Error, Result};

/// The specification's universal limit.
const MAX_VARIABLES: u32 = 65_535;

impl Emitter<'_> {
    /// Every variable is made here.
    pub(crate) fn variable(&mut self, class: StorageClass, ty: Id, initializer: Option<Id>) -> Id {
        let pointer = self.pointer_type(class, ty);
        match self.pointee_of(pointer) {
            Some(_) => self.out.variable(pointer, class, initializer),
            None => self.out.emit(Op::UntypedVariableKHR, pointer, (class, ty, initializer)),
        }
    }

    /// A variable in constant memory that holds `contents`.
    pub(crate) fn constant_variable(&mut self, contents: Const, align: Align) -> Result<Id> {
        if let Some(variable) = self.identified(Identity::Contents(contents, align)) {
            return Ok(variable);
        }
        let initializer = self.constant(contents)?;
        let variable = self.variable(StorageClass::UniformConstant, self.type_of(initializer), Some(initializer));
        self.out.decorate(variable, Decoration::Constant);
        self.decorate_alignment(variable, Some(align));
        self.identify(variable, Identity::Contents(contents, align));
        Ok(variable)
    }

    /// Declares a variable that has a place in the module whether or not it is used.
    pub(crate) fn declare_variable(&mut self, id: GlobalId) -> Result<()> {
        let global = &self.module[id];
        if let Some(builtin) = WorkItem::variable_of(self.ctx, global) {
            return self.builtin_variable(builtin).map(drop);
        }
        let name = global.name().map_or(&[][..], |name| name.text(self.ctx));
        // These say something of other globals, and are no data of the program.
        let is_for_tools = matches!(name, b"llvm.used" | b"llvm.compiler.used" | b"llvm.global.annotations")
            || matches!(name, b"llvm.global_ctors" | b"llvm.global_dtors") && !self.settings.keeps_structor_lists()
            || global.section().is_some_and(|section| section.text(self.ctx) == "llvm.metadata");
        let is_optional = global.address_space() == AddressSpace::Private.number()
            && (global.linkage().is_discardable() || global.is_declaration());
        match global.kind() {
            GlobalKind::Variable if !is_for_tools && !is_optional => self.declare_with_dependencies(id),
            GlobalKind::IFunc => Err(Error::unsupported("`ifunc`")),
            _ => Ok(()),
        }
    }

    /// What `@global` is as an operand.
    pub(crate) fn global_address(&mut self, id: GlobalId) -> Result<Id> {
        let global = &self.module[id];
        let address = match (global.kind(), self.global_id(id)) {
            (GlobalKind::Variable, Some(address)) => address,
            (GlobalKind::Variable, None) if WorkItem::variable_of(self.ctx, global).is_some() => {
                return Err(Error::unsupported("a use of a built-in variable that is not a load"));
            }
            (GlobalKind::Variable, None) => {
                self.declare_with_dependencies(id)?;
                return self.global_address(id);
            }
            // A block literal holds its function's address, which nothing reads: enqueueing names the function.
            (GlobalKind::Function, _) if self.global_name(id).contains("_block_invoke") => {
                let ty = self.ty(global.address().ty(self.ctx))?;
                return Ok(self.out.constant_null(ty));
            }
            (GlobalKind::Function, _) => {
                let construct = format_args!("the address of the function `@{}`", self.global_name(id));
                return Err(Error::needs_extension(construct, Extension::SPV_INTEL_function_pointers));
            }
            _ => return Err(Error::unsupported(format_args!("the alias `@{}`", self.global_name(id)))),
        };
        if global.address_space() == AddressSpace::Generic.number() {
            self.cast_class(address, StorageClass::Generic)
        } else {
            Ok(address)
        }
    }

    pub(crate) fn global_name(&self, id: GlobalId) -> String {
        self.module[id].name().map(|name| name.text(self.ctx).to_string()).unwrap_or_default()
    }

    /// Declares a variable after those that its initializer names, since constants cannot refer forwards.
    fn declare_with_dependencies(&mut self, root: GlobalId) -> Result<()> {
        let (mut stack, mut entered) = (vec![(root, false)], FxHashSet::default());
        while let Some((id, is_ready)) = stack.pop() {
            let place = || self.module[id].place(self.ctx);
            if self.global_id(id).is_some() {
                continue;
            } else if is_ready {
                let declared = self.outside_code(|t| t.define_variable(id));
                declared.map_err(|error| error.at(self.module[id].place(self.ctx)))?;
            } else if entered.insert(id) {
                stack.push((id, true));
                stack.extend(self.variables_in(self.module[id].initializer()).into_iter().map(|id| (id, false)));
            } else {
                return Err(Error::unsupported("an initializer that leads back to its own variable").at(place()));
            }
        }
        Ok(())
    }

    fn variables_in(&self, initializer: Option<Const>) -> Vec<GlobalId> {
        let (mut pending, mut seen, mut found) = (Vec::from_iter(initializer), FxHashSet::default(), Vec::new());
        while let Some(constant) = pending.pop() {
            found.extend(constant.as_global(self.ctx).filter(|&id| self.module[id].kind() == GlobalKind::Variable));
            let is_number = |part: Const| matches!(part.kind(self.ctx), ConstKind::Int(_) | ConstKind::Float(_));
            pending.extend(constant.operands(self.ctx).iter().filter(|&&part| !is_number(part) && seen.insert(part)));
        }
        found
    }

    fn define_variable(&mut self, id: GlobalId) -> Result<()> {
        let global = &self.module[id];
        if let Some(handle) = self.constant_handle(global) {
            self.identify(handle, Identity::Variable(id));
            return Ok(());
        }
        let class = match self.storage_class(global.address_space())? {
            StorageClass::Function if self.settings.allows(Extension::SPV_INTEL_vector_compute) => {
                StorageClass::Private
            }
            StorageClass::Function => return Err(Error::unsupported("a global variable in the private address space")),
            StorageClass::Generic => StorageClass::CrossWorkgroup,
            class => class,
        };
        if global.tls_model().is_some() {
            return Err(Error::unsupported("a thread-local variable"));
        }
        let (ty, initializer) =
            if self.is_imported(id) { (self.ty(global.value_type())?, None) } else { self.contents(global)? };
        self.variable_count += 1;
        if self.variable_count > MAX_VARIABLES {
            return Err(Error::unsupported(format_args!("over {MAX_VARIABLES} global variables")));
        }
        self.declare_decoration_ids(global.metadata(self.ctx, "spirv.Decorations"))?;
        let variable = self.variable(class, ty, initializer);
        self.identify(variable, Identity::Variable(id));
        if global.is_constant() {
            self.out.decorate(variable, Decoration::Constant);
        }
        if !self.states(global.metadata(self.ctx, "spirv.Decorations"), Decoration::Alignment) {
            self.decorate_alignment(variable, global.align());
        }
        self.decorate_global(id, variable, true)
    }

    /// The type and the initial value of a variable.
    fn contents(&mut self, global: &Global) -> Result<(Id, Option<Id>)> {
        let initializer = global.initializer().filter(|initializer| !initializer.is_undefined(self.ctx));
        let ty = self.ty(global.value_type())?;
        let is_zero =
            |initializer: Const| initializer.ty(self.ctx).is_aggregate(self.ctx) && initializer.is_zero(self.ctx);
        Ok(match initializer {
            Some(initializer) if is_zero(initializer) => (ty, Some(self.out.constant_null(ty))),
            Some(initializer) => (ty, Some(self.constant_as(initializer, ty)?)),
            None => (ty, None),
        })
    }

    /// The sampler or the pipe storage that a variable of three integers stands for.
    fn constant_handle(&mut self, global: &Global) -> Option<Id> {
        let (ty, op) = match global.value_type().as_struct(self.ctx)?.name()?.as_str(self.ctx)? {
            "spirv.ConstantSampler" => (Op::TypeSampler, Op::ConstantSampler),
            "spirv.ConstantPipeStorage" => (Op::TypePipeStorage, Op::ConstantPipeStorage),
            _ => return None,
        };
        let field = |index| Some(global.initializer()?.member(self.ctx, index)?.as_u64(self.ctx)? as u32);
        let fields = [field(0)?, field(1)?, field(2)?];
        let ty = self.out.emit(ty, None, ());
        Some(self.out.emit(op, ty, fields))
    }
}
