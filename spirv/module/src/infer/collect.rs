//! The walk that lists what a module's instructions need.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::{InferError, InferErrorKind, Site, Target};
use crate::grammar::generated::tables::ENTRIES;
use crate::grammar::{Category, Entry, OperandKind, Table};
use crate::{
    Capability, ExtInstSet, Extension, Function, Id, Instruction, Instructions, Location, Malformed, Module, Op,
    Operand, Section, Version, parallel,
};

/// One need: any of the capabilities, and the version or any of the extensions. An empty part asks for nothing.
#[derive(Clone, Copy)]
pub(super) struct Need {
    pub(super) capabilities: &'static [Capability],
    pub(super) version: Option<Version>,
    pub(super) extensions: &'static [Extension],
    pub(super) last_version: Option<Version>,
    /// The words that name what has the need, to be joined.
    feature: [&'static str; 3],
    site: Site,
}

impl Need {
    pub(super) fn error(&self, lack: InferErrorKind) -> InferError {
        InferError { site: self.site, feature: self.feature.concat(), lack }
    }
}

#[derive(Clone)]
pub(super) struct Collector<'m> {
    pub(super) module: &'m Module,
    target: &'m Target,
    pub(super) is_kernel: bool,
    /// By id, what `rules` has noted of it. Only the sections add to this, so the functions' collectors share it.
    pub(super) traits: Arc<Vec<u8>>,
    /// The traits that some id has, and that may yet cause a need.
    pub(super) live_traits: u8,
    needs: Vec<Need>,
    seen_entries: Vec<bool>,
    /// By opcode: it has been seen and has no rule, so another with plain ids can need nothing new.
    pub(super) is_routine: [bool; 512],
    /// What follows the target in each `OpDecorate` that has been seen.
    seen_decorations: FxHashSet<&'m [u32]>,
    seen_rules: FxHashSet<(&'static str, &'static [Capability])>,
    current: Option<(Instruction<'m>, Location)>,
}

pub(super) fn collect(module: &Module, target: &Target) -> Result<Vec<Need>, InferError> {
    let mut collector = Collector {
        module,
        target,
        is_kernel: module.is_kernel(),
        traits: Arc::new(vec![0; module.bound() as usize]),
        needs: Vec::new(),
        seen_entries: vec![false; ENTRIES.len()],
        is_routine: [false; _],
        live_traits: 0,
        seen_decorations: FxHashSet::default(),
        seen_rules: FxHashSet::default(),
        current: None,
    };
    for &section in Section::ALL {
        collector.look_at_all(module.section(section), |index| Location::Section(section, index))?;
    }
    let mut needs = std::mem::take(&mut collector.needs);
    collector.seen_decorations = FxHashSet::default();
    // A need that several runs have is listed again, which changes nothing.
    let of_run = |run: Vec<&Function>| {
        let mut collector = collector.clone();
        for function in run {
            collector.look_at_all(function.instructions(), |index| Location::Function(function.id(), index))?;
        }
        Ok(collector.needs)
    };
    parallel::map(module.runs_of_functions(), of_run)
        .into_iter()
        .try_for_each(|more| more.map(|more| needs.extend(more)))?;
    Ok(needs)
}

#[cold]
fn malformed(instruction: Instruction<'_>, location: Location, reason: Malformed) -> InferError {
    let (site, feature) = (site(instruction, location), instruction.op().to_string());
    InferError { site, feature, lack: InferErrorKind::Malformed(reason) }
}

fn site(instruction: Instruction<'_>, location: Location) -> Site {
    let has_target = matches!(location, Location::Section(Section::Decorations | Section::ExecutionModes, _));
    let id = instruction.result().or_else(|| instruction.input_id(0).filter(|_| has_target));
    Site { op: instruction.op(), id, location }
}

impl<'m> Collector<'m> {
    fn look_at_all(&mut self, all: Instructions<'m>, locate: impl Fn(usize) -> Location) -> Result<(), InferError> {
        for (index, instruction) in all.enumerate() {
            let is_routine = self.is_routine.get(usize::from(instruction.op().0)) == Some(&true);
            if !is_routine || instruction.end_of_plain_ids().is_none() {
                self.current = Some((instruction, locate(index)));
                self.look_at(instruction).map_err(|reason| malformed(instruction, locate(index), reason))?;
            }
        }
        Ok(())
    }

    #[inline(never)]
    fn look_at(&mut self, instruction: Instruction<'m>) -> Result<(), Malformed> {
        let op = instruction.op();
        self.need_entry(Op::table(), op.entry().ok_or(Malformed::UnknownOpcode)?);
        // Scopes and memory semantics are ids, and ask for something only in a shader.
        if !self.is_kernel || instruction.end_of_plain_ids().is_none() {
            self.apply_grammar(instruction)?;
        }
        let is_settled = self.apply_result_rule(instruction);
        if let Some(rule) = self.rule_for(op) {
            rule(self, instruction);
        } else if let Some(is_routine) = self.is_routine.get_mut(usize::from(op.0)) {
            *is_routine = self.is_kernel && is_settled;
        }
        Ok(())
    }

    /// Notes what the grammar says of an instruction's operands.
    fn apply_grammar(&mut self, instruction: Instruction<'m>) -> Result<(), Malformed> {
        if instruction.op() == Op::Capability {
            // A capability's entry lists what it implies, not what enables it: `resolve` deals with that.
            let capability = Capability(instruction.input(0).ok_or(Malformed::Missing(OperandKind::Capability))?);
            let entry = capability.entry().ok_or(Malformed::UnknownValue(OperandKind::Capability, capability.0))?;
            for entry in super::target::implied(Capability(entry.value())) {
                self.push(["Capability", " ", entry.name()], &[], entry.version(), entry.extensions(), None);
            }
            return Ok(());
        }
        match (instruction.op(), instruction.inputs()) {
            (Op::Decorate, [_, decoration @ ..]) if !self.seen_decorations.insert(decoration) => return Ok(()),
            (Op::ExtInst, &[set, number, ref operands @ ..]) if self.is_kernel => {
                if let Some(table) = Id::new(set).and_then(|id| self.module.ext_inst_set(id)).map(ExtInstSet::table)
                    && let Some(entry) = table.by_value(number)
                    && entry.has_only_ids()
                    && entry.admits_length(operands.len())
                {
                    self.need_entry(table, entry);
                    return Ok(());
                }
            }
            _ => {}
        }
        for operand in instruction.operands(self.module) {
            self.apply_to_operand(instruction, operand?);
        }
        Ok(())
    }

    #[inline]
    fn apply_to_operand(&mut self, instruction: Instruction<'_>, operand: Operand<'_>) {
        let (kind, word) = (operand.kind(), operand.words()[0]);
        match kind {
            OperandKind::IdScope | OperandKind::IdMemorySemantics if !self.is_kernel => {
                let values =
                    if kind == OperandKind::IdScope { OperandKind::Scope } else { OperandKind::MemorySemantics };
                if let Some(value) = operand.id().and_then(|id| self.module.constant_value(id)) {
                    self.need_enumerants(values, value as u32);
                    self.apply_scope_rule(values, value as u32);
                }
            }
            OperandKind::LiteralExtInstInteger => {
                if let Some(set) = instruction.input_id(0).and_then(|id: Id| self.module.ext_inst_set(id))
                    && let Some(entry) = set.table().by_value(word)
                {
                    self.need_entry(set.table(), entry);
                }
            }
            OperandKind::LiteralSpecConstantOpInteger => {
                if let Some(entry) = Op::table().by_value(word) {
                    self.need_entry(Op::table(), entry);
                }
            }
            OperandKind::Capability => {}
            _ if matches!(kind.category(), Category::ValueEnum | Category::BitEnum) => self.need_enumerants(kind, word),
            _ => {}
        }
    }

    #[inline]
    fn need_enumerants(&mut self, kind: OperandKind, word: u32) {
        kind.enumerants(word).flatten().for_each(|entry| self.need_entry(kind.table(), entry));
    }

    #[inline]
    fn need_entry(&mut self, table: &Table, entry: &'static Entry) {
        if !std::mem::replace(&mut self.seen_entries[entry.index()], true) {
            let feature = [table.name(), if table.name() == "Op" { "" } else { " " }, entry.name()];
            self.push(feature, entry.capabilities(), entry.version(), entry.extensions(), entry.last_version());
        }
    }

    /// Notes that `feature` needs any one of `capabilities`.
    pub(super) fn need(&mut self, feature: &'static str, capabilities: &'static [Capability]) {
        if self.seen_rules.insert((feature, capabilities)) {
            self.push([feature, "", ""], capabilities, None, &[], None);
        }
    }

    /// As [`Collector::need`] if the target has the capability. For what is valid without it, but defined only with it.
    pub(super) fn offer(&mut self, feature: &'static str, capability: &'static [Capability; 1]) {
        if self.target.supports(capability[0]) {
            self.need(feature, capability);
        }
    }

    /// Notes that `feature` needs `version` or any one of `extensions`.
    pub(super) fn need_version(
        &mut self,
        feature: &'static str,
        version: Option<Version>,
        extensions: &'static [Extension],
    ) {
        if self.seen_rules.insert((feature, &[])) {
            self.push([feature, "", ""], &[], version, extensions, None);
        }
    }

    /// Notes that the module declares `extension`, which must then be allowed.
    pub(super) fn need_declared(&mut self, extension: Extension) {
        static ALL: [Extension; crate::grammar::generated::tables::EXTENSION_COUNT] = {
            let (mut all, mut at) = ([Extension(0); _], 0);
            while at < all.len() {
                all[at] = Extension(at as u16);
                at += 1;
            }
            all
        };
        self.push(["the module", "", ""], &[], None, std::slice::from_ref(&ALL[usize::from(extension.0)]), None);
    }

    fn push(
        &mut self,
        feature: [&'static str; 3],
        capabilities: &'static [Capability],
        version: Option<Version>,
        extensions: &'static [Extension],
        last_version: Option<Version>,
    ) {
        if let Some((instruction, location)) = self.current {
            let site = site(instruction, location);
            self.needs.push(Need { capabilities, version, extensions, last_version, feature, site });
        }
    }
}
