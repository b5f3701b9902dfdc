//! The structure of a body: its blocks, its phis, and that each definition dominates its uses.

use rustc_hash::FxHashSet;

use super::{Check, Facts, Fault, Report, convergence, exception};
use crate::{
    AttrList, AttrSet, Block, CallSig, Cfg, Context, DomTree, Function, Inst, MdNode, Op, Symbol, Type, Value,
    ValueKind,
};

/// What has been found valid, and need not be checked at its next use.
#[derive(Default)]
pub(super) struct Checked {
    pub(super) headers: FxHashSet<(Type, AttrList)>,
    /// The signatures that leave nothing to check in an ordinary call.
    pub(super) plain_calls: FxHashSet<CallSig>,
    pub(super) nodes: FxHashSet<(Symbol, MdNode)>,
    pub(super) tbaa: super::tbaa::TypeNodes,
    function_attributes: FxHashSet<AttrSet>,
}

impl Checked {
    pub(super) fn check_function_attributes(&mut self, set: AttrSet, check: impl FnOnce(AttrSet) -> Check) -> Check {
        if !self.function_attributes.contains(&set) {
            check(set)?;
            self.function_attributes.insert(set);
        }
        Ok(())
    }
}

/// Memory that is kept from one function to the next.
#[derive(Default)]
pub(super) struct Tables {
    pub(super) checked: Checked,
    pub(super) cfg: Cfg,
    dominators: DomTree,
    /// The block and the type of each instruction that is written above the one that is being checked.
    above: Vec<Option<(Block, Type)>>,
    pub(super) operand_types: Vec<Type>,
    predecessors: Vec<Block>,
    incoming: Vec<(Block, Value)>,
}

/// Checks one function.
pub(super) struct Checker<'a> {
    pub(super) facts: &'a Facts<'a>,
    pub(super) ctx: &'a Context,
    pub(super) f: Function<'a>,
    pub(super) tables: &'a mut Tables,
    pub(super) notes: Notes,
}

/// What the instructions showed that calls for a further look at the whole function.
#[derive(Default)]
pub(super) struct Notes {
    pub(super) has_exceptions: bool,
    /// The `swifterror` arguments and allocas.
    pub(super) swift_errors: FxHashSet<Value>,
    pub(super) has_escaped_locals: bool,
    pub(super) has_convergence_control: bool,
}

pub(super) fn check(facts: &Facts<'_>, f: Function<'_>, tables: &mut Tables, report: &mut Report) {
    if !report.check(|| f.place(), check_edges(f)) {
        return;
    }
    tables.cfg.recompute(&f);
    tables.dominators.recompute(&tables.cfg);
    tables.above.clear();
    tables.above.resize(f.inst_capacity(), None);
    let mut checker = Checker { facts, ctx: facts.ctx, f, tables, notes: Notes::default() };
    let mut is_sound = true;
    for block in f.blocks() {
        is_sound &= checker.check_block(block, report);
    }
    // These rules take the operands of every instruction for granted.
    if is_sound {
        checker.check_swift_errors(report);
        if checker.notes.has_exceptions {
            exception::check(f, &checker.tables.cfg, report);
            checker.check_calls_in_funclets(report);
        }
        if checker.notes.has_convergence_control {
            convergence::check(f, &checker.tables.cfg, &checker.tables.dominators, report);
        }
    }
}

/// An instruction that was built has no position in a text, so the message says which it is.
#[cold]
fn report_at(f: Function<'_>, block: Block, inst: Inst, fault: Fault, report: &mut Report) {
    if report.is_full() {
        return;
    }
    let mut message = fault.into_message();
    if f.pos(inst).is_none() {
        let number = f.block_insts(block).take_while(|&other| other != inst).count() + 1;
        let block = match f.name(block) {
            Some(name) => format!("`%{name:.200}`"),
            None => (f.blocks().take_while(|&other| other != block).count() + 1).to_string(),
        };
        message += &format!(": see instruction {number} of block {block}");
    }
    report.error(f.inst(inst).place(), message);
}

/// What must hold before there is a control-flow graph to speak of.
fn check_edges(f: Function<'_>) -> Check {
    ensure!(f.entry().is_some(), "a defined function needs a block");
    ensure!(!f.has_name_with_nul(), "a name cannot hold a NUL byte");
    let mut targets = f.blocks().flat_map(|block| f.body().successors(block));
    ensure!(targets.all(|target| f.contains_block(target)), "a branch leads to a block that is not in the function");
    Ok(())
}

impl Checker<'_> {
    /// Returns whether it found no fault.
    fn check_block(&mut self, block: Block, report: &mut Report) -> bool {
        let (f, ctx) = (self.f, self.ctx);
        let mut is_sound = report.check(|| f.global().place_at(ctx, f.block_pos(block)), self.check_ends(block));
        let mut has_only_phis = true;
        self.tables.predecessors.clear();
        for inst in f.block_insts(block) {
            let op = f.op(inst);
            let check = match op {
                Op::Phi => self.check_phi(inst, block, has_only_phis),
                _ => self.check_operands(inst, block),
            };
            if let Err(fault) = check.and_then(|()| self.check_instruction(inst, op)) {
                is_sound = false;
                report_at(f, block, inst, fault, report);
            }
            has_only_phis &= op == Op::Phi;
            self.tables.above[inst.index()] = Some((block, f.inst_type(inst)));
        }
        is_sound
    }

    fn check_ends(&self, block: Block) -> Check {
        ensure!(self.f.terminator(block).is_some(), "a block must end with a terminator");
        let is_entered = self.f.entry() == Some(block) && !self.tables.cfg.predecessors(block).is_empty();
        ensure!(!is_entered, "nothing can branch to the entry block");
        Ok(())
    }

    /// Checks that each operand exists and is available, and notes its type.
    #[inline]
    fn check_operands(&mut self, inst: Inst, block: Block) -> Check {
        self.tables.operand_types.clear();
        for (index, &operand) in self.f.body().operands(inst).iter().enumerate() {
            let above = operand.as_inst().and_then(|definition| *self.tables.above.get(definition.index())?);
            let ty = match above {
                Some((home, ty)) if home == block => ty,
                _ => self.check_operand_from_afar(inst, index, operand, block)?,
            };
            ensure!(ty != Type::VOID, "an operand is an instruction with no result");
            self.tables.operand_types.push(ty);
        }
        Ok(())
    }

    /// Checks an operand that is not defined above its user in `block`, and gives its type.
    #[inline]
    fn check_operand_from_afar(&self, user: Inst, index: usize, operand: Value, block: Block) -> Check<Type> {
        if let Some(definition) = operand.as_inst() {
            let home = match self.tables.above.get(definition.index()) {
                Some(&Some((home, _))) => home,
                _ => self.home_of(definition)?,
            };
            let is_available = match home == block {
                true => !self.tables.cfg.is_reachable(block),
                false => self.reaches(definition, home, block),
            };
            return if is_available { Ok(self.f.inst_type(definition)) } else { self.not_dominated(operand) };
        }
        match operand.as_const() {
            Some(constant) if !self.facts.constants.is_faulty(constant) => Ok(constant.ty(self.ctx)),
            // What can be a callee, and what a bundle can name, is for the rules of calls.
            Some(constant) if self.f.op(user).call_sig().is_some() && self.is_exempt(user, index) => {
                Ok(constant.ty(self.ctx))
            }
            _ => self.check_other_operand(operand),
        }
    }

    /// The block of an instruction that is used.
    #[inline]
    fn home_of(&self, definition: Inst) -> Check<Block> {
        ensure!(definition.index() < self.f.inst_capacity(), "an operand is an instruction of another function");
        match self.f.block_of(definition) {
            Some(home) if self.f.contains_block(home) => Ok(home),
            _ => fail!("an operand is an instruction that has been erased, or is in no block of the function"),
        }
    }

    /// Whether a result that is defined in `home` is available all through another block.
    #[inline]
    fn reaches(&self, definition: Inst, home: Block, block: Block) -> bool {
        let Tables { cfg, dominators, .. } = &*self.tables;
        match self.normal_destination(definition) {
            Some(normal) if cfg.is_reachable(block) => dominators.edge_dominates(cfg, home, normal, block),
            _ => dominators.dominates(home, block),
        }
    }

    /// The only edge on which an `invoke` has a result.
    #[inline]
    fn normal_destination(&self, inst: Inst) -> Option<Block> {
        let Op::Invoke(_) = self.f.op(inst) else { return None };
        self.f.operands(inst).iter().rev().nth(1)?.as_block()
    }

    #[cold]
    fn not_dominated<T>(&self, value: Value) -> Check<T> {
        match self.f.name(value) {
            Some(name) => fail!("the definition of `%{name:.200}` does not dominate this use"),
            None => fail!("the definition of an operand does not dominate this use"),
        }
    }

    /// Checks an operand that needs no dominance, and gives its type.
    #[inline]
    fn check_other_operand(&self, operand: Value) -> Check<Type> {
        match operand.kind() {
            ValueKind::Const(constant) => self.facts.check_constant(constant)?,
            ValueKind::Arg(arg) => {
                ensure!(arg.index() < self.f.arg_types().len(), "an operand is an argument of another function")
            }
            ValueKind::Block(block) => {
                ensure!(self.f.contains_block(block), "an operand is a block that is not in the function")
            }
            ValueKind::Wrapped(wrap) => self.check_wrapped(wrap)?,
            _ => {}
        }
        Ok(self.f.type_of(operand))
    }

    fn check_wrapped(&self, wrap: Inst) -> Check {
        let exists = wrap.index() < self.f.inst_capacity();
        let fits = |list| list || self.f.operands(wrap).len() == 1;
        ensure!(exists && matches!(self.f.op(wrap), Op::Wrap { list } if fits(list)), "an operand is broken metadata");
        for &value in self.f.operands(wrap) {
            match value.kind() {
                ValueKind::Inst(definition) => drop(self.home_of(definition)?),
                ValueKind::Arg(_) | ValueKind::Block(_) => drop(self.check_other_operand(value)?),
                ValueKind::Const(_) => {}
                _ => fail!("metadata cannot hold a value of type `metadata`"),
            }
        }
        Ok(())
    }

    fn check_phi(&mut self, phi: Inst, block: Block, is_at_top: bool) -> Check {
        ensure!(is_at_top, "a `phi` must come before the other instructions of its block");
        let f = self.f;
        self.facts.check_passed(f.inst_type(phi))?;
        self.tables.operand_types.clear();
        for &operand in f.operands(phi) {
            let ty = match operand.as_inst() {
                Some(definition) => self.home_of(definition).map(|_| f.inst_type(definition))?,
                None => self.check_other_operand(operand)?,
            };
            self.tables.operand_types.push(ty);
        }
        self.check_incoming_blocks(phi, block)?;
        for (value, from) in f.incoming(phi) {
            let Some(definition) = value.as_inst() else { continue };
            let home = self.home_of(definition)?;
            let is_available = match home == from {
                true => {
                    self.normal_destination(definition).is_none_or(|normal| normal == block)
                        || !self.tables.cfg.is_reachable(from)
                }
                false => self.reaches(definition, home, from),
            };
            if !is_available {
                return self.not_dominated(value);
            }
        }
        Ok(())
    }

    fn check_incoming_blocks(&mut self, phi: Inst, block: Block) -> Check {
        let Tables { cfg, predecessors, incoming, .. } = &mut *self.tables;
        if predecessors.is_empty() {
            predecessors.extend_from_slice(cfg.predecessors(block));
            predecessors.sort_unstable();
        }
        incoming.clear();
        incoming.extend(self.f.incoming(phi).map(|(value, from)| (from, value)));
        incoming.sort_unstable();
        let (found, wanted) = (incoming.len(), predecessors.len());
        ensure!(
            found == wanted,
            "a `phi` needs an entry for each of the {wanted} edges into its block, and has {found}"
        );
        let is_listed = incoming.iter().map(|(from, _)| from).eq(predecessors.iter());
        ensure!(is_listed, "the entries of a `phi` do not match the predecessors of its block");
        let agrees = incoming.windows(2).all(|pair| pair[0].0 != pair[1].0 || pair[0].1 == pair[1].1);
        ensure!(agrees, "a `phi` has different values for one predecessor");
        Ok(())
    }
}
