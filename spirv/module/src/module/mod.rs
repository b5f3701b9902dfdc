//! The module: its sections, its functions, and what can be asked of them.

mod build;
mod fork;
mod function;
mod header;
mod number_type;
mod ordinary;
mod section;

use std::fmt;
use std::sync::Arc;

pub use build::{BuildError, BuildErrorKind};
pub use fork::Renumbering;
pub use function::Function;
use function::OpenFunction;
pub(crate) use number_type::NumberType;
use rustc_hash::FxHashMap;
pub use section::Section;
use section::{Key, Stream};

use crate::{
    AddressingModel, ExtInstSet, Id, Instruction, Instructions, MemoryModel, Op, OperandList, Operands, Version,
};

/// A SPIR-V module, which is also its own builder.
///
/// Instructions may be added in any order: each goes to the section that the specification gives it, or to the
/// function that is open. Types, constants, strings, imports, capabilities, extensions, execution modes and decorations
/// are held once, however often they are added.
///
/// Adding an instruction does not fail. The first misuse is kept, and [`Module::encode`] returns it.
#[derive(Clone)]
pub struct Module {
    pub(crate) version: Version,
    pub(crate) generator: u32,
    pub(crate) schema: u32,
    sections: [Stream; Section::ALL.len()],
    declarations: Vec<Function>,
    definitions: Vec<Function>,
    /// By id, from `first_id` to the module's bound.
    ids: Vec<IdInfo>,
    /// For a [fork](Module::fork_join), the module that it adds to, whose bound is `first_id`.
    original: Option<Arc<Module>>,
    first_id: u32,
    /// The ids that the original reserved, and that functions of this fork define.
    adopted: FxHashMap<Id, IdInfo>,
    identities: FxHashMap<u64, Id>,
    /// The imported sets that the grammar knows.
    known_sets: Vec<(Id, ExtInstSet)>,

    /// Functions begun and not yet ended, innermost last.
    open: Vec<OpenFunction>,
    /// The words of the open functions, and after them those of the instruction that is being added.
    code: OperandList,
    /// The id that the next result must have.
    chosen_id: Option<Id>,
    error: Option<BuildError>,
}

#[derive(Clone, Copy, Default)]
struct IdInfo {
    result_type: Option<Id>,
    offset: u32,
    opcode: u16,
    site: DefSite,
}

/// Where an id is defined.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum DefSite {
    #[default]
    Nowhere,
    Function,
    Section(Section),
}

impl Module {
    /// A module of version 1.0 that holds only its memory model.
    pub fn new(addressing: AddressingModel, memory: MemoryModel) -> Self {
        let mut module = Self::with_bound(1);
        module.emit_void(Op::MemoryModel, (addressing, memory));
        module
    }

    pub(crate) fn with_bound(bound: u32) -> Self {
        Self {
            version: Version::V1_0,
            generator: 0,
            schema: 0,
            sections: Default::default(),
            declarations: Vec::new(),
            definitions: Vec::new(),
            ids: vec![IdInfo::default(); bound as usize],
            original: None,
            first_id: 0,
            adopted: FxHashMap::default(),
            identities: FxHashMap::default(),
            known_sets: Vec::new(),
            open: Vec::new(),
            code: OperandList::new(),
            chosen_id: None,
            error: None,
        }
    }

    /// One more than the highest id.
    #[inline]
    pub fn bound(&self) -> u32 {
        self.first_id + self.ids.len() as u32
    }

    /// The module that holds an id: this one, or the original of a fork.
    #[inline]
    fn holder(&self, id: Id) -> &Self {
        match &self.original {
            Some(original) if id.get() < self.first_id => original,
            _ => self,
        }
    }

    #[inline]
    fn info(&self, id: Id) -> Option<&IdInfo> {
        let holder = self.holder(id);
        let info = holder.ids.get((id.get() - holder.first_id) as usize)?;
        if info.site == DefSite::Nowhere { self.adopted.get(&id).or(Some(info)) } else { Some(info) }
    }

    #[inline]
    fn info_mut(&mut self, id: Id) -> Option<&mut IdInfo> {
        match id.get().checked_sub(self.first_id) {
            Some(index) => self.ids.get_mut(index as usize),
            None => Some(self.adopted.entry(id).or_default()),
        }
    }

    /// The instructions of a section.
    pub fn section(&self, section: Section) -> Instructions<'_> {
        Instructions(&self.sections[section as usize].words)
    }

    /// The finished functions in the order in which they are emitted, declarations first.
    pub fn functions(&self) -> impl DoubleEndedIterator<Item = &Function> {
        self.declarations.iter().chain(&self.definitions)
    }

    /// The functions in order, in runs that are each enough work for a thread.
    pub(crate) fn runs_of_functions(&self) -> Vec<Vec<&Function>> {
        const LEAST_WORDS: usize = 1 << 16;
        let (mut runs, mut words) = (vec![Vec::new()], 0);
        for function in self.functions() {
            if words >= LEAST_WORDS {
                runs.push(Vec::new());
                words = 0;
            }
            runs.last_mut().into_iter().for_each(|run| run.push(function));
            words += function.words.len();
        }
        runs
    }

    /// Every instruction, in the order in which they are emitted.
    pub fn instructions(&self) -> impl Iterator<Item = Instruction<'_>> {
        self.buffers().flat_map(Instructions)
    }

    pub(crate) fn buffers(&self) -> impl Iterator<Item = &[u32]> {
        let sections = self.sections.iter().map(|stream| stream.words.as_slice());
        sections.chain(self.functions().map(|function| function.words.as_slice()))
    }

    /// The instruction outside functions that defines `id`: a type, a constant, a global variable, a string...
    #[inline]
    pub fn definition(&self, id: Id) -> Option<Instruction<'_>> {
        let info = self.info(id)?;
        let DefSite::Section(section) = info.site else { return None };
        Some(self.holder(id).sections[section as usize].at(info.offset as usize))
    }

    /// Whether an instruction has `id` as its result.
    #[inline]
    pub fn is_defined(&self, id: Id) -> bool {
        self.info(id).is_some_and(|info| info.site != DefSite::Nowhere)
    }

    /// The opcode of the instruction that defines `id`, in a function or outside.
    #[inline]
    pub fn op_of(&self, id: Id) -> Option<Op> {
        self.info(id).filter(|info| info.site != DefSite::Nowhere).map(|info| Op(info.opcode))
    }

    /// The result type of the instruction that defines `id`, in a function or outside.
    #[inline]
    pub fn type_of(&self, id: Id) -> Option<Id> {
        self.info(id)?.result_type
    }

    /// The bits of `id`, if it is a scalar `OpConstant` of at most 64 bits or an `OpConstantNull`.
    pub fn constant_value(&self, id: Id) -> Option<u64> {
        let definition = self.definition(id)?;
        match (definition.op(), definition.inputs()) {
            (Op::ConstantNull, _) => Some(0),
            (Op::Constant, &[low]) => Some(low.into()),
            (Op::Constant, &[low, high]) => Some(u64::from(high) << 32 | u64::from(low)),
            _ => None,
        }
    }

    /// The instruction with these operands among those that the module holds once, without adding it.
    pub fn find(&self, op: Op, result_type: impl Into<Option<Id>>, inputs: impl Operands) -> Option<Instruction<'_>> {
        let mut list = OperandList::new();
        list.push(inputs);
        self.find_in(Section::of(op, op.entry()?, list.words())?, Key::new(op, result_type.into(), list.words()))
    }

    /// The shared instruction that equals `key`, here or in the original of a fork.
    fn find_in(&self, section: Section, key: Key<'_>) -> Option<Instruction<'_>> {
        let mut streams = [self].into_iter().chain(self.original.as_deref()).map(|it| &it.sections[section as usize]);
        streams.find_map(|stream| Some(stream.at(stream.find(key)?)))
    }

    pub(crate) fn number_type(&self, ty: Id) -> Option<NumberType> {
        NumberType::declared_by(self.definition(ty)?)
    }

    /// Appends a whole instruction to a section, as it is. An aggregate stays apart from later equals.
    pub(crate) fn append(&mut self, section: Section, instruction: Instruction<'_>) {
        self.append_as(section, instruction, !is_aggregate(instruction.op()));
    }

    fn append_as(&mut self, section: Section, instruction: Instruction<'_>, may_share: bool) {
        let op = instruction.op();
        let is_at_home = |entry| Section::of(op, entry, instruction.inputs()) == Some(section);
        let shares = op.entry().is_some_and(|entry| is_at_home(entry) && section.shares(op, entry));
        let is_shared = shares && may_share;
        let stream = &mut self.sections[section as usize];
        let offset = stream.words.len();
        stream.words.extend_from_slice(instruction.words());
        if let Some(key) = is_shared.then(|| Key::of(instruction))
            && stream.find(key).is_none()
        {
            stream.share(key, offset);
        }
        if let Some(id) = instruction.result() {
            self.define(id, op, instruction.result_type(), DefSite::Section(section), offset);
            self.note_import(op, id);
        }
    }

    /// Takes a section's words out, to be appended again with changes.
    pub(crate) fn take_section(&mut self, section: Section) -> Vec<u32> {
        std::mem::take(&mut self.sections[section as usize]).words
    }

    #[inline]
    fn define(&mut self, id: Id, op: Op, result_type: Option<Id>, site: DefSite, offset: usize) {
        if let Some(info) = self.info_mut(id) {
            *info = IdInfo { result_type, offset: offset as u32, opcode: op.0, site };
        }
    }
}

/// Whether equal types of this opcode may be told apart, by their decorations.
fn is_aggregate(op: Op) -> bool {
    matches!(
        op,
        Op::TypeStruct | Op::TypeArray | Op::TypeRuntimeArray | Op::ConstantComposite | Op::SpecConstantComposite
    )
}

impl fmt::Debug for Module {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Module").field("version", &self.version).field("bound", &self.bound()).finish_non_exhaustive()
    }
}
