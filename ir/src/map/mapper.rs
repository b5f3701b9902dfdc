//! The mapper, and its work on strings, constants, attributes and the headers of globals.

use rustc_hash::FxHashMap;
use smallvec::{SmallVec, smallvec};

use super::code::Substitution;
use crate::{
    Attachment, AttrList, AttrSet, AttrValue, Attribute, CallInfo, CallSig, Const, ConstExpr, ConstKind, Context,
    Global, Indices, InlineAsm, MapRules, MdNode, SourcePos, Symbol, Type,
};

/// Maps what a module's functions share into the same module or another, and remembers what each thing became.
///
/// It costs only what it is asked about, so one can be made for each call that is inlined. Nothing recurses.
///
/// ```
/// use irtool_ir::{Mapper, Module, Type};
///
/// let (source, destination) = (Module::with_typed_pointers(), Module::new());
/// let (from, to) = (source.context(), destination.context());
/// let null = from.const_zero(from.pointer_to(Type::FLOAT, 1));
///
/// let mut mapper = Mapper::between(from, to, ());
/// assert_eq!(mapper.constant(null), to.const_zero(to.pointer_type(1)));
/// ```
#[derive(Debug)]
pub struct Mapper<'c, R = ()> {
    pub(super) from: &'c Context,
    pub(super) to: &'c Context,
    pub(super) rules: R,
    pub(super) images: Images,
}

/// What each thing has become.
#[derive(Debug, Default)]
pub(super) struct Images {
    pub(super) symbols: FxHashMap<Symbol, Symbol>,
    pub(super) types: FxHashMap<Type, Type>,
    pub(super) constants: FxHashMap<Const, Const>,
    pub(super) signatures: FxHashMap<CallSig, CallSig>,
    pub(super) indices: FxHashMap<Indices, Indices>,
    pub(super) nodes: FxHashMap<MdNode, MdNode>,
    attributes: FxHashMap<AttrSet, AttrSet>,
    pub(super) position_shift: usize,
}

impl<'c, R: MapRules> Mapper<'c, R> {
    /// A mapper within one module, where all that the rules do not touch stays as it is.
    pub fn within(ctx: &'c Context, rules: R) -> Self {
        Self::between(ctx, ctx, rules)
    }

    /// A mapper from one module into another.
    pub fn between(from: &'c Context, to: &'c Context, rules: R) -> Self {
        Self { from, to, rules, images: Images::default() }
    }

    /// The same mapper, which moves source positions to where the destination has [placed](crate::SourceMap) their file.
    #[must_use]
    pub fn with_positions_from(mut self, start: usize) -> Self {
        self.images.position_shift = start;
        self
    }

    /// Its rules.
    pub fn rules_mut(&mut self) -> &mut R {
        &mut self.rules
    }

    pub(super) fn is_within_a_module(&self) -> bool {
        std::ptr::eq(self.from, self.to)
    }

    /// What a source position becomes.
    pub fn pos(&self, old: Option<SourcePos>) -> Option<SourcePos> {
        old?.shifted(self.images.position_shift)
    }

    /// What a string becomes.
    pub fn symbol(&mut self, old: Symbol) -> Symbol {
        if self.is_within_a_module() {
            return old;
        }
        *self.images.symbols.entry(old).or_insert_with(|| self.to.symbol(old.text(self.from)))
    }

    /// What a constant becomes.
    pub fn constant(&mut self, root: Const) -> Const {
        let mut stack: SmallVec<[_; 8]> = smallvec![(root, false)];
        while let Some((old, has_operands)) = stack.pop() {
            if has_operands {
                let new = self.rebuild(old);
                self.images.constants.insert(old, self.rules.finish_constant(old, new));
            } else if !self.images.constants.contains_key(&old) {
                if let Some(new) = self.rules.constant(old) {
                    self.images.constants.insert(old, new);
                } else {
                    stack.push((old, true));
                    stack.extend(old.operands(self.from).iter().rev().map(|&operand| (operand, false)));
                }
            }
        }
        self.images.constants[&root]
    }

    /// A constant whose operands have been mapped.
    fn rebuild(&mut self, old: Const) -> Const {
        let (from, to, is_within) = (self.from, self.to, self.is_within_a_module());
        if let Some(address) = old.as_global(from).and_then(|id| self.rules.global(id)) {
            return address;
        }
        let ty = self.ty(old.ty(from));
        let operands: SmallVec<[Const; 8]> = old.operands(from).iter().map(|old| self.images.constants[old]).collect();
        let kind = match old.kind(from) {
            ConstKind::Global(_) if is_within => return old,
            ConstKind::Global(_) => ConstKind::Poison,
            &ConstKind::BlockAddress { function, label } => {
                let new = self.rules.global(function).map(|address| address.strip_pointer_casts(to).as_global(to));
                match new.unwrap_or(is_within.then_some(function)) {
                    Some(function) => ConstKind::BlockAddress { function, label: self.symbol(label) },
                    None => ConstKind::Poison,
                }
            }
            ConstKind::Expr(expr) => {
                let new = ConstExpr::new(self.op(expr.op()), expr.flags(), &operands);
                ConstKind::Expr(Box::new(new.with_in_range(expr.in_range().cloned())))
            }
            ConstKind::InlineAsm(asm) => {
                let new = InlineAsm::new(self.symbol(asm.text()), self.symbol(asm.constraints()), asm.flags());
                ConstKind::InlineAsm(Box::new(new))
            }
            _ if is_within && ty == old.ty(from) && *operands == *old.operands(from) => return old,
            kind => kind.with_operands(&operands),
        };
        to.constant(ty, kind)
    }

    /// What the attributes of a function or a call become.
    pub fn attributes(&mut self, old: AttrList) -> AttrList {
        let from = self.from;
        let params: SmallVec<[AttrSet; 8]> = old.params(from).iter().map(|&set| self.attribute_set(set)).collect();
        self.to.attr_list(self.attribute_set(old.function(from)), self.attribute_set(old.result(from)), &params)
    }

    fn attribute_set(&mut self, old: AttrSet) -> AttrSet {
        if let Some(&new) = self.images.attributes.get(&old) {
            return new;
        }
        let new = self.to.attr_set(old.attributes(self.from).iter().map(|attribute| match *attribute {
            Attribute::Known(kind, AttrValue::Type(ty)) => Attribute::Known(kind, AttrValue::Type(self.ty(ty))),
            Attribute::String(key, value) => Attribute::String(self.symbol(key), self.symbol(value)),
            Attribute::Known(..) => attribute.clone(),
        }));
        *self.images.attributes.entry(old).or_insert(new)
    }

    /// What the signature of a call becomes.
    pub fn signature(&mut self, old: CallSig) -> CallSig {
        if let Some(&new) = self.images.signatures.get(&old) {
            return new;
        }
        let info = old.info(self.from);
        let bundles: Vec<_> = info.bundles().iter().map(|&(tag, count)| (self.symbol(tag), count)).collect();
        let mut new =
            CallInfo::new(self.ty(info.function_type()), info.calling_conv(), self.attributes(info.attributes()));
        new.set_bundles(&bundles);
        *self.images.signatures.entry(old).or_insert(CallSig::new(self.to, new))
    }

    /// What an operation becomes, with the types and the names that it holds.
    pub fn op(&mut self, old: crate::Op) -> crate::Op {
        self.substitute_op(old)
    }

    /// A global's header with nothing that can refer to a global: no constants and no metadata. It is ready to be
    /// [added](crate::Globals::add), and once the rules know all the new globals, to be [completed](Self::complete_global).
    pub fn declare_global(&mut self, old: &Global) -> Global {
        let mut new = old.retyped(self.ty(old.value_type()), old.address_space());
        let [section, partition, comdat, code_model, gc] =
            [old.section(), old.partition(), old.comdat(), old.code_model(), old.gc()]
                .map(|name| name.map(|name| self.symbol(name)));
        new.set_section(section).set_partition(partition).set_comdat(comdat).set_code_model(code_model).set_gc(gc);
        new.set_pos(self.pos(old.pos())).set_attributes(self.attributes(old.attributes()));
        new.set_initializer(None).set_prefix(None).set_prologue(None).set_personality(None).attachments_mut().clear();
        new
    }

    /// Gives `new` what the constants and the metadata of `old` become.
    pub fn complete_global(&mut self, old: &Global, new: &mut Global) {
        let [initializer, prefix, prologue, personality] =
            [old.initializer(), old.prefix(), old.prologue(), old.personality()]
                .map(|constant| constant.map(|constant| self.constant(constant)));
        new.set_initializer(initializer).set_prefix(prefix).set_prologue(prologue).set_personality(personality);
        let attachments =
            old.attachments().iter().map(|old| Attachment::new(self.symbol(old.kind()), self.node(old.node())));
        *new.attachments_mut() = attachments.collect();
    }
}
