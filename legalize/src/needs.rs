//! Finding what a module needs, and running just that.

use irtool_ir::{Editor, GlobalId, Id, IdMap, Inst, Module, Place, parallel};

use super::error::Result;
use super::rules::Rules;
use super::step::{Step, Steps};
use super::steps::{Action, action, bytes, remove_unused, rules_for, run_on_function};
use super::{LegalizeError, Target};

/// A step may fold an operand to a constant or add a `freeze`, which can give an earlier step more to do.
const MAX_ROUNDS: usize = 5;

/// Makes a module legal for a target, with only the passes that it needs.
///
/// After an error the module is half legalized.
pub fn legalize(module: &mut Module, target: &Target) -> Result<()> {
    Needs::of(module, target).apply(module)
}

/// The legalizations that a module needs, found by one look at it.
#[derive(Clone, Debug)]
pub struct Needs {
    target: Target,
    by_global: IdMap<GlobalId, Steps>,
}

impl Needs {
    /// Looks at each instruction once, on several threads if the module is large and `irtool-ir` has them.
    pub fn of(module: &Module, target: &Target) -> Self {
        let mut needs = Self { target: *target, by_global: IdMap::new() };
        let ids = Vec::from_iter(module.globals().ids());
        let size = |&id: &GlobalId| module.function(id).map_or(1, |function| function.inst_capacity());
        let look =
            |rules: &mut Rules, ids: &[GlobalId]| Vec::from_iter(ids.iter().map(|&id| steps_of(module, rules, id)));
        let found = parallel::map(&ids, size, || rules_for(*target), look);
        for (&id, steps) in ids.iter().zip(found.into_iter().flatten()) {
            needs.by_global[id] = steps;
        }
        if let Some(id) = bytes::first_user(module) {
            needs.by_global[id] |= Steps::BYTES;
        }
        needs
    }

    /// Whether the module is legal as it is.
    pub fn is_empty(&self) -> bool {
        self.all().is_empty()
    }

    /// The names of the passes that have work to do. That work may make some for others.
    pub fn passes(&self) -> impl Iterator<Item = &'static str> + use<> {
        let all = self.all();
        Step::all().filter(move |step| all.contains(step.flag())).map(Step::name)
    }

    /// Legalizes the module that was looked at, or a clone of it.
    pub fn apply(&self, module: &mut Module) -> Result<()> {
        let (mut needs, rules) = (self.clone(), rules_for(self.target));
        for _ in 0..MAX_ROUNDS {
            for step in Step::all() {
                needs.run(module, &rules, step)?;
            }
            let changed = needs.needing(module, Steps::all());
            needs.look_at(module, &rules, changed.into_iter());
            if needs.is_empty() {
                return Ok(());
            }
        }
        needs.refuse(module, &rules, self.target.wanted(Steps::all()))
    }

    fn all(&self) -> Steps {
        self.by_global.iter().map(|(_, &steps)| self.target.wanted(steps)).collect()
    }

    fn needing(&self, module: &Module, steps: Steps) -> Vec<GlobalId> {
        module.globals().ids().filter(|&id| self.target.wanted(self.by_global[id]).intersects(steps)).collect()
    }

    fn look_at(&mut self, module: &Module, rules: &Rules, ids: impl Iterator<Item = GlobalId>) {
        for id in ids {
            self.by_global[id] = steps_of(module, rules, id);
        }
    }

    /// The error for the first global that needs any of `steps`.
    fn refuse(&self, module: &Module, rules: &Rules, steps: Steps) -> Result<()> {
        let Some(&id) = self.needing(module, steps).first() else { return Ok(()) };
        let own = rules.of_global(module.context(), &module[id]) & steps;
        Err(match module.function(id) {
            Some(function) if own.is_empty() => rules.refuse_function(function, self.by_global[id] & steps),
            _ => rules.refuse_global(module.context(), &module[id], own),
        })
    }

    /// Runs one step where it is needed, and notes what its work needs in turn. Returns whether it had any.
    pub(super) fn run(&mut self, module: &mut Module, rules: &Rules, step: Step) -> Result<bool> {
        let all = self.all();
        if !all.contains(step.flag()) {
            return Ok(false);
        }
        self.refuse(module, rules, Steps::TOO_LARGE)?;
        if module.context().data_layout().is_big_endian() && Steps::LITTLE_ENDIAN.contains(step.flag()) {
            let message = format_args!("`{}` needs a little-endian data layout", step.name());
            return Err(LegalizeError::new(message, Place::default(), None));
        }
        let ids = self.needing(module, step.flag());
        for &id in &ids {
            tracing::debug!(target: "legalize", "`{}` runs{}", step.name(), module[id].place(module.context()));
        }
        match action(step) {
            Action::Functions(run) => {
                run(module, rules, &ids)?;
                self.look_at(module, rules, ids.into_iter());
            }
            Action::Globals(run) => {
                run(module, rules, &ids)?;
                self.by_global.clear();
                self.look_at(module, rules, module.globals().ids());
            }
            Action::Function(_) | Action::Instruction(_) => {
                let target = self.target;
                let run = |rules: &mut Rules, batch: &mut [Editor<'_>]| {
                    Vec::from_iter(batch.iter_mut().map(|editor| edit_function(step, editor, rules)))
                };
                let found = module.edit_together(&ids, |_, mut editors| {
                    parallel::map_mut(&mut editors, |editor| editor.inst_capacity(), || rules_for(target), run)
                })?;
                for (&id, more) in ids.iter().zip(found.into_iter().flatten()) {
                    // Ordering cannot fail, so a function that needs no more than that gets no second look.
                    self.by_global[id] = (self.by_global[id] | more?) - (step.flag() & Steps::BLOCKS);
                }
            }
        }
        Ok(true)
    }
}

fn steps_of(module: &Module, rules: &Rules, id: GlobalId) -> Steps {
    let body = module.function(id).map_or(Steps::empty(), |function| rules.of_function(function));
    body | rules.of_global(module.context(), &module[id])
}

/// Runs a step on one function, and gives the steps that its work needs in turn.
fn edit_function(step: Step, editor: &mut Editor<'_>, rules: &Rules) -> Result<Steps> {
    let (insts, blocks) = (editor.inst_capacity(), editor.block_capacity());
    run_on_function(step, editor, rules)?;
    remove_unused(editor, insts);
    let added = (insts..editor.inst_capacity()).map(Inst::from_index).filter(|&inst| editor.block_of(inst).is_some());
    let needed: Steps = added.map(|inst| rules.of_inst(editor.function(), inst)).collect();
    // Splitting the entry block may leave its allocas in another.
    Ok(needed | Steps::ALLOCAS.when(editor.block_capacity() > blocks))
}
