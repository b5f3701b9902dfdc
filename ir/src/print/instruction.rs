//! Instructions and their operands.

use super::Writer;
use crate::views::Call;
use crate::{Access, Align, Attachment, Flags, Indices, Instruction, Op, Type, TypeKind, Value, ValueKind};

/// What starts the later lines of an instruction.
const CONTINUATION: &str = "\n          ";

impl Writer<'_> {
    pub(super) fn value(&mut self, value: Value) -> &mut Self {
        match (value.kind(), self.locals) {
            (ValueKind::Const(constant), _) => self.constant(constant),
            (ValueKind::Node(node), _) => self.node(node),
            (ValueKind::String(text), _) => self.text("!").string(text),
            (ValueKind::Wrapped(wrap), Some(locals)) => {
                let is_list = locals.body.op(wrap) == Op::Wrap { list: true };
                self.text_if(is_list, "!DIArgList(")
                    .list(locals.body.operands(wrap), Self::wrapped)
                    .text_if(is_list, ")")
            }
            (_, Some(locals)) => self.text("%").local_name(locals, value),
            (_, None) => self.text("<badref>"),
        }
    }

    fn wrapped(&mut self, &value: &Value) -> &mut Self {
        match value.as_const().filter(|&constant| self.names_removed_global(constant)) {
            Some(constant) => self.ty(constant.ty(self.ctx)).text(" undef"),
            None => self.typed(value),
        }
    }

    #[inline]
    fn type_of(&self, value: Value) -> Type {
        match self.locals {
            Some(locals) => locals.body.value_type(self.ctx, value),
            None => value.as_const().map_or(Type::LABEL, |constant| constant.ty(self.ctx)),
        }
    }

    #[inline(never)]
    pub(super) fn typed(&mut self, value: Value) -> &mut Self {
        if let (Some(inst), Some(locals)) = (value.as_inst(), self.locals) {
            return self.ty(locals.body.inst_type(inst)).text(" %").local_name(locals, inst.into());
        }
        let cell = value.as_const().and_then(|constant| self.slots.operand_text.get(constant.index()));
        self.cached(cell, |writer| writer.ty(writer.type_of(value)).text(" ").value(value))
    }

    #[inline]
    fn all_typed(&mut self, values: &[Value]) -> &mut Self {
        self.list(values.iter().copied(), Self::typed)
    }

    /// The flags that follow the name of an operation, each after a space.
    #[inline]
    pub(super) fn flags(&mut self, flags: Flags) -> &mut Self {
        let mut flags = flags - Flags::TAIL_KINDS - Flags::CLEANUP;
        if flags.is_empty() {
            return self;
        }
        if flags.contains(Flags::INBOUNDS) {
            self.text(" inbounds");
            flags -= Flags::INBOUNDS | Flags::NUSW;
        }
        if flags.contains(Flags::FAST) {
            self.text(" fast");
            flags -= Flags::FAST;
        }
        match flags {
            Flags::NSW => self.text(" nsw"),
            _ if flags.is_empty() => self,
            _ => self.flag_names(flags & Flags::FAST, " ", "").flag_names(flags - Flags::FAST, " ", ""),
        }
    }

    #[inline]
    pub(super) fn predicate(&mut self, op: Op) -> &mut Self {
        match op {
            Op::ICmp(predicate) => self.text(" ").text(predicate.name()),
            Op::FCmp(predicate) => self.text(" ").text(predicate.name()),
            Op::AtomicRmw(op, _) => self.text(" ").text(op.name()),
            _ => self,
        }
    }

    pub(super) fn indices(&mut self, indices: Indices) -> &mut Self {
        indices.as_slice(self.ctx).iter().fold(self, |writer, &index| writer.text(", ").int(index))
    }

    #[inline(always)]
    pub(super) fn align(&mut self, align: Option<Align>) -> &mut Self {
        match align {
            Some(align) => self.text(", align ").int(align.bytes()),
            None => self,
        }
    }

    #[inline]
    fn ordering(&mut self, access: Access) -> &mut Self {
        let Some(ordering) = access.ordering() else { return self };
        if let Some(scope) = access.scope() {
            self.text(" syncscope(").string(scope).text(")");
        }
        self.text(" ").text(ordering.name())
    }

    /// `!kind !0` for each, after `separator`.
    #[inline]
    pub(super) fn attachments(&mut self, attachments: &[Attachment], separator: &str) -> &mut Self {
        for attachment in attachments {
            self.text(separator).metadata_name(attachment.kind()).text(" ").node(attachment.node());
        }
        self
    }

    /// One instruction, with no indent and no end of line.
    pub(super) fn instruction(&mut self, inst: Instruction<'_>) -> &mut Self {
        let (op, flags) = (inst.op(), inst.flags());
        if op.is_debug_record() {
            let operands = inst.operands().iter().copied().chain(inst.location().map(Value::from));
            return self.text(op.name()).text("(").list(operands, Self::value).text(")");
        }
        if let Some(locals) = self.locals.filter(|_| inst.ty() != Type::VOID) {
            self.text("%").local_name(locals, inst.result()).text(" = ");
        }
        // The commonest forms are spelled out, since text of a known length takes one move.
        match (op, inst.operands()) {
            (Op::Load(access), &[pointer]) if flags.is_empty() && access.ordering().is_none() => {
                self.text("load ").ty(inst.ty()).text(", ").typed(pointer).align(access.align())
            }
            (Op::Store(access), &[value, pointer]) if flags.is_empty() && access.ordering().is_none() => {
                self.text("store ").typed(value).text(", ").typed(pointer).align(access.align())
            }
            (Op::Gep { source }, operands) => {
                self.text("getelementptr").flags(flags).text(" ").ty(source).text(", ").all_typed(operands)
            }
            (Op::Binary(_) | Op::ICmp(_) | Op::FCmp(_), &[lhs, rhs]) => {
                self.text(op.name()).flags(flags).predicate(op).text(" ").typed(lhs).text(", ").value(rhs)
            }
            _ => self.operation(inst),
        };
        if let Some(location) = inst.location() {
            self.text(", !dbg ").node(location);
        }
        self.attachments(inst.function().attachments(inst.id()), ", ")
    }

    fn operation(&mut self, inst: Instruction<'_>) -> &mut Self {
        let (op, flags) = (inst.op(), inst.flags());
        match flags & Flags::TAIL_KINDS {
            Flags::TAIL => self.text("tail "),
            tail if tail.is_empty() => &mut *self,
            tail => self.flag_names(tail, "", " "),
        };
        let is_atomic = matches!(op, Op::Load(access) | Op::Store(access) if access.ordering().is_some());
        self.text(op.name()).text_if(is_atomic, " atomic").flags(flags).predicate(op);
        match inst.as_call() {
            Some(call) => self.call(call),
            None => self.operands(inst),
        }
    }

    #[inline]
    fn operands(&mut self, inst: Instruction<'_>) -> &mut Self {
        let (ty, operands) = (inst.ty(), inst.operands());
        match (inst.op(), operands) {
            (Op::Load(access), _) => {
                self.text(" ").ty(ty).text(", ").all_typed(operands).ordering(access).align(access.align())
            }
            (Op::Store(access) | Op::AtomicRmw(_, access), _) => {
                self.text(" ").all_typed(operands).ordering(access).align(access.align())
            }
            (Op::CmpXchg(access, failure), _) => {
                self.text(" ").all_typed(operands).ordering(access).text(" ").text(failure.name()).align(access.align())
            }
            (Op::Fence(access), _) => self.ordering(access),
            (Op::Cast(_), _) => self.text(" ").all_typed(operands).text(" to ").ty(ty),
            (Op::Alloca { allocated, align }, _) => {
                self.text(" ").ty(allocated).text_if(!operands.is_empty(), ", ").all_typed(operands).align(align);
                let space = ty.address_space(self.ctx).unwrap_or(0);
                self.text_if(space != 0, ",").address_space(space, false)
            }
            (Op::Phi, _) => self.text(" ").ty(ty).text(" ").list(operands.chunks_exact(2), |writer, pair| {
                writer.text("[ ").value(pair[0]).text(", ").value(pair[1]).text(" ]")
            }),
            (Op::ExtractValue(path) | Op::InsertValue(path), _) => self.text(" ").all_typed(operands).indices(path),
            (Op::VaArg, _) => self.text(" ").all_typed(operands).text(", ").ty(ty),
            (Op::Ret, []) => self.text(" void"),
            (Op::Switch, [_, _, cases @ ..]) => {
                self.text(" ").all_typed(&operands[..2]).text(" [");
                cases.chunks(2).fold(self, |writer, case| writer.text("\n    ").all_typed(case)).text("\n  ]")
            }
            (Op::IndirectBr, [address, blocks @ ..]) => {
                self.text(" ").typed(*address).text(", [").all_typed(blocks).text("]")
            }
            (Op::LandingPad, _) => self.landing_pad(inst),
            (Op::CatchPad | Op::CleanupPad, [parent, args @ ..]) => {
                self.text(" within ").value(*parent).text(" [").all_typed(args).text("]")
            }
            (Op::CatchSwitch { to_caller }, [parent, blocks @ ..]) => {
                let (handlers, unwind) = blocks.split_at(blocks.len().saturating_sub(usize::from(!to_caller)));
                self.text(" within ").value(*parent).text(" [").all_typed(handlers).text("]").unwind(unwind)
            }
            (Op::CatchRet, &[pad, block]) => self.text(" from ").value(pad).text(" to ").typed(block),
            (Op::CleanupRet, [pad, unwind @ ..]) => self.text(" from ").value(*pad).unwind(unwind),
            _ => self.text_if(!operands.is_empty(), " ").all_typed(operands),
        }
    }

    fn unwind(&mut self, block: &[Value]) -> &mut Self {
        self.text(" unwind ").text_if(block.is_empty(), "to caller").all_typed(block)
    }

    fn landing_pad(&mut self, inst: Instruction<'_>) -> &mut Self {
        self.text(" ").ty(inst.ty());
        if inst.flags().contains(Flags::CLEANUP) {
            self.text(CONTINUATION).text("cleanup");
        }
        for &clause in inst.operands() {
            let is_filter = matches!(self.type_of(clause).kind(self.ctx), TypeKind::Array { .. });
            self.text(CONTINUATION).text(if is_filter { "filter " } else { "catch " }).typed(clause);
        }
        self
    }

    fn call(&mut self, call: Call<'_>) -> &mut Self {
        let (ctx, info) = (self.ctx, call.info());
        let (attributes, args) = (info.attributes(), call.args());
        let is_variadic = |ty: Type| ty.as_function(ctx).is_some_and(|ty| ty.is_variadic());
        let sig = call.op().call_sig();
        let before = sig.and_then(|sig| self.slots.call_prefix_text.get(sig.index()));
        let after = sig.and_then(|sig| self.slots.call_suffix_text.get(sig.index()));
        self.cached(before, |writer| writer.calling_conv(info.calling_conv()).attribute_set(attributes.result(ctx)));
        self.code_address_space(self.type_of(call.callee()).address_space(ctx).unwrap_or(0));
        self.text(" ").ty(if is_variadic(info.function_type()) { info.function_type() } else { call.ty() });
        self.text(" ").value(call.callee()).text("(");
        self.list(args.iter().enumerate(), |writer, (index, &arg)| match attributes.param(ctx, index) {
            set if set.is_empty() => writer.typed(arg),
            set => writer.ty(writer.type_of(arg)).attribute_set(set).text(" ").value(arg),
        });
        let forwards_rest =
            call.flags().contains(Flags::MUSTTAIL) && is_variadic(call.function().global().value_type());
        self.ellipsis(forwards_rest, args.len()).text(")");
        self.cached(after, |writer| writer.attribute_group(attributes.function(ctx)));
        if !info.bundles().is_empty() {
            self.text(" [ ");
            self.list(call.bundles(), |writer, (tag, values)| writer.string(tag).text("(").all_typed(values).text(")"));
            self.text(" ]");
        }
        let mut destinations = call.destinations().map(Value::from);
        let Some(normal) = destinations.next() else { return self };
        self.text(CONTINUATION).text("to ").typed(normal);
        match call.op() {
            Op::Invoke(_) => self.text(" unwind ").list(destinations, Self::typed),
            _ => self.text(" [").list(destinations, Self::typed).text("]"),
        }
    }
}
