//! Scopes: functions, blocks, namespaces and modules, and the places at which functions were inlined.

use irtool_ir::{Field, MdNode, SubprogramFlags};
use irtool_spirv::ext::opencl_debug;
use irtool_spirv::{Capability, Id};

use super::emit::{Op, Operands};
use super::walk::{Entry, Later};
use super::{Describer, flags};

/// The instructions that can be the parent of another.
pub(super) const SCOPES: [Op; 5] = [
    Op::DebugCompilationUnit,
    Op::DebugFunction,
    Op::DebugLexicalBlock,
    Op::DebugLexicalBlockDiscriminator,
    Op::DebugTypeComposite,
];

/// The instruction of `SPV_INTEL_debug_module`, which can be the parent of a global variable.
pub(super) const INTEL_MODULE: Op = Op(opencl_debug::Op::DebugModuleINTEL.0);

impl Describer<'_, '_> {
    /// The scope of a node, or else the compile unit.
    pub(super) fn parent(&mut self, node: MdNode) -> Option<Id> {
        if let Some(scope) = node.scope(self.ctx) {
            self.declare_if_under_way(scope);
        }
        self.known_parent(node)
    }

    /// As [`Self::parent`], among the instructions that exist.
    pub(super) fn known_parent(&self, node: MdNode) -> Option<Id> {
        let scope = node.scope(self.ctx);
        let stand_in = || Some(self.stand_ins.get(&scope?)?.id);
        let unit = |unit| self.info.id_if(unit, &[Op::DebugCompilationUnit]);
        let own = self.info.id_if(scope, &SCOPES).or_else(stand_in);
        own.or_else(|| unit(node.node(self.ctx, Field::Unit))).or_else(|| unit(Some(self.unit)))
    }

    pub(super) fn function(&mut self, node: MdNode) -> Option<Entry> {
        let (ctx, set) = (self.ctx, self.set());
        let ty = self.info.id_if(node.node(ctx, Field::Type), &[Op::DebugTypeFunction]);
        let ty = ty.or_else(|| Some(self.function_type(None)?.id));
        let operands = Operands::new().text(node.name(ctx)).id(ty).at(self.place(node)).id(self.parent(node));
        let operands = operands.text(node.text(ctx, Field::LinkageName));
        // The access to a method is stated where it is declared.
        let owner = node.scope(ctx).filter(|_| node.node(ctx, Field::Declaration).is_none());
        let mut operands = operands.number(flags::of_member(ctx, node, owner));
        if !node.is_definition(ctx) {
            return self.emit(Op::DebugFunctionDeclaration, operands);
        }

        let (function, is_kernel) = self.functions.get(&node).copied().unzip();
        let declaration = self.info.id_if(node.node(ctx, Field::Declaration), &[Op::DebugFunctionDeclaration]);
        let target = node.text(ctx, Field::TargetFuncName);
        operands =
            operands.number(node.number(ctx, Field::ScopeLine) as u32).when(set.is_opencl(), |it| it.id(function));
        operands = match set.is_200() && !target.is_empty() {
            true => operands.id(declaration).text(target),
            false => operands.ids(declaration),
        };
        let entry = self.emit(Op::DebugFunction, operands)?;

        let is_main = node.subprogram_flags(ctx).contains(SubprogramFlags::MAIN_SUBPROGRAM);
        if !set.is_opencl() && (is_main || is_kernel == Some(true)) {
            self.entry_point(node, entry.id);
        }
        let retained = node.list(ctx, Field::RetainedNodes).iter().filter_map(|node| node.as_node());
        self.later.extend(retained.map(Later::Node));
        self.later.extend(node.node(ctx, Field::TemplateParams).map(|_| Later::Template(node)));
        Some(entry)
    }

    fn entry_point(&mut self, subprogram: MdNode, function: Id) -> Option<Entry> {
        let ctx = self.ctx;
        let unit = subprogram.node(ctx, Field::Unit)?;
        let operands = Operands::new().id(function).id(self.info.id_if(Some(unit), &[Op::DebugCompilationUnit])?);
        self.emit(
            Op::DebugEntryPoint,
            operands.text(unit.text(ctx, Field::Producer)).text(unit.text(ctx, Field::Flags)),
        )
    }

    /// A block, or a namespace, which is a block with a name.
    pub(super) fn block(&mut self, node: MdNode) -> Option<Entry> {
        let ctx = self.ctx;
        let (is_block, (source, line, column)) = (node.kind(ctx).is_local_scope(), self.place(node));
        // The Khronos translator's reader refuses a block of the shader sets that has no line.
        let line = line.max(is_block.into());
        let mut operands = Operands::new().at((source, line, column)).id(self.parent(node));
        if !is_block {
            operands = operands.text(node.name(ctx));
            if self.set().is_200() {
                let (out, is_inline) = (&mut *self.writer.out, node.is_set(ctx, Field::ExportSymbols));
                let bool = out.type_bool();
                operands = operands.id(if is_inline { out.constant_true(bool) } else { out.constant_false(bool) });
            }
        }
        self.emit(Op::DebugLexicalBlock, operands)
    }

    /// A part of a block that has a discriminator, or is in another file.
    pub(super) fn block_in_file(&mut self, node: MdNode) -> Option<Entry> {
        let (ctx, scope) = (self.ctx, node.scope(self.ctx)?);
        if self.set().is_200() {
            let operands =
                Operands::new().id(self.source(node).id).number(node.number(ctx, Field::Discriminator) as u32);
            let operands = operands.id(self.parent(node));
            return self.emit(Op::DebugLexicalBlockDiscriminator, operands);
        }
        // `spirv-val` does not take a discriminator for a scope.
        if self.source(node).id == self.source(scope).id { self.info.nodes[scope].entry } else { self.block(node) }
    }

    /// A module of the source language, which is a namespace to what is in it: `spirv-val` takes no module for a scope.
    ///
    /// The 200 set describes the module too, and so does the OpenCL set with `SPV_INTEL_debug_module`.
    pub(super) fn source_module(&mut self, node: MdNode) -> Option<Entry> {
        let namespace = self.block(node)?;
        let is_intel = self.set().is_opencl() && self.has_intel_modules;
        if !self.set().is_200() && !is_intel {
            return Some(namespace);
        }
        self.stand_ins.insert(node, namespace);
        let ctx = self.ctx;
        let ((source, line, _), parent) = (self.place(node), self.parent(node));
        // The extension's specification and its readers have the line first. Khronos's grammar takes that word for an id,
        // which cannot be zero.
        let line = line.max(is_intel.into());
        let operands = Operands::new().text(node.name(ctx)).id(source).number(line).id(parent);
        let texts = [Field::ConfigMacros, Field::IncludePath, Field::Apinotes].map(|field| &**node.text(ctx, field));
        let operands = texts.into_iter().fold(operands, Operands::text);
        if is_intel {
            self.writer.out.capability(Capability::DebugInfoModuleINTEL);
        }
        let op = if is_intel { INTEL_MODULE } else { Op::DebugModule };
        self.emit(op, operands.number(node.is_set(ctx, Field::IsDecl).into()))
    }

    pub(super) fn inlined_at(&mut self, call: MdNode) -> Option<Entry> {
        let ctx = self.ctx;
        let outer = self.info.id_if(call.inlined_at(ctx), &[Op::DebugInlinedAt]);
        let operands =
            Operands::new().number(call.line(ctx)).when(self.set().is_200(), |it| it.number(call.column(ctx)));
        let operands = operands.id(self.parent(call)).ids(outer);
        self.emit(Op::DebugInlinedAt, operands)
    }
}
