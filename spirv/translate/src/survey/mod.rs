//! One look at the whole module before anything is written: builtins, pointees, and who calls whom.

mod pointees;
mod recovered;

use irtool_ir::mangling::Signature;
use irtool_ir::views::Call;
use irtool_ir::{BinaryOp, Flags, Function, GlobalId, IdMap, Inst, Instruction, Op};

pub(crate) use pointees::Pointees;
pub(crate) use recovered::Recovered;

use crate::builtins::Builtin;
use crate::translator::Settings;

/// What is known of every function, by the index of its id.
pub(crate) struct Survey {
    functions: Vec<Facts>,
    /// Whether any `__spirv_BuiltIn` variable is declared.
    pub(crate) has_builtin_variables: bool,
}

/// What is known of one function, defined or declared.
#[derive(Default)]
pub(crate) struct Facts {
    /// How its calls are translated, if they are not calls.
    pub(crate) builtin: Option<Builtin>,
    pub(crate) pointees: Pointees,
    /// For a definition that is not local, the pointees that a declaration of it would have.
    pub(crate) declared: Option<Pointees>,
    pub(crate) is_called: bool,
    /// Whether it, or anything that it calls, may rely on a product being rounded before it is added.
    pub(crate) forbids_contraction: bool,
}

/// A function whose instructions are being looked at, from the last to the first.
struct Visit<'m> {
    function: Function<'m>,
    /// The instruction whose turn it is.
    next: Option<Inst>,
    pointees: Pointees,
    has_unfused: bool,
}

impl<'m> Visit<'m> {
    fn new(function: Function<'m>) -> Self {
        let next = function.blocks().last().and_then(|block| function.last_inst(block));
        Self { function, next, pointees: Pointees::new(function), has_unfused: false }
    }

    /// The instruction that is written before this one. No block is empty, since each has a terminator.
    #[inline]
    fn before(&self, inst: Inst) -> Option<Inst> {
        let body = self.function.body();
        body.prev_inst(inst).or_else(|| body.last_inst(body.prev_block(body.block_of(inst)?)?))
    }

    /// Takes in the instructions up to the next call, whose turn it then is.
    fn advance_to_call(&mut self) -> Option<Call<'m>> {
        loop {
            let inst = self.function.inst(self.next?);
            if let Some(call) = inst.as_call() {
                return Some(call);
            }
            self.has_unfused |= is_unfused(inst);
            self.pointees.learn_from(inst);
            self.next = self.before(inst.id());
        }
    }
}

impl Survey {
    pub(crate) fn of(settings: &Settings<'_>) -> Self {
        let module = settings.module;
        let mut survey = Self { functions: Vec::new(), has_builtin_variables: false };
        survey.functions.resize_with(module.globals().capacity(), Facts::default);
        for (id, global) in module.globals().iter().filter(|(_, global)| global.is_declaration()) {
            if global.is_function() {
                let (builtin, params) = crate::builtins::recognise(settings, id);
                let facts = &mut survey.functions[id.index()];
                let name = global.name().map_or(&[][..], |name| name.text(module.context()));
                facts.forbids_contraction = builtin.is_none() || is_unfused_builtin(name);
                facts.builtin = builtin;
                facts.pointees = Pointees::of_declaration(module.context(), global, &params);
            } else {
                survey.has_builtin_variables |= crate::builtins::builtin_variable(module.context(), global).is_some();
            }
        }
        for function in module.functions().filter(|function| !function.global().linkage().is_local()) {
            let signature = Signature::demangle(function.function_name());
            let params = signature.as_ref().map_or(&[][..], Signature::params);
            let declared = Pointees::of_declaration(module.context(), function.global(), params);
            survey.functions[function.id().index()].declared = Some(declared);
        }
        let callers = survey.visit_bodies(settings);
        survey.spread_contraction(module.globals().ids(), &callers);
        survey
    }

    #[inline]
    pub(crate) fn facts(&self, function: GlobalId) -> &Facts {
        &self.functions[function.index()]
    }

    /// Visits callees before their callers, so that a pointer passed on takes the type that the callee gives it.
    fn visit_bodies<'m>(&mut self, settings: &Settings<'m>) -> IdMap<GlobalId, Vec<GlobalId>> {
        let mut callers = IdMap::<GlobalId, Vec<GlobalId>>::new();
        let mut is_started = IdMap::<GlobalId, bool>::new();
        let mut start = |function: Function<'m>| {
            let is_new = !std::mem::replace(&mut is_started[function.id()], true);
            is_new.then(|| Visit::new(function))
        };
        let mut stack = Vec::new();
        for root in settings.module.functions() {
            stack.extend(start(root));
            while let Some(visit) = stack.last_mut() {
                let id = visit.function.id();
                let call = visit.advance_to_call();
                let facts = &mut self.functions[id.index()];
                facts.forbids_contraction |= visit.has_unfused;
                let Some(call) = call else {
                    visit.pointees.apply_header(visit.function);
                    facts.pointees = std::mem::take(&mut visit.pointees);
                    stack.pop();
                    continue;
                };
                if let Some(callee) = callee(call) {
                    if let Some(first) = settings.module.function(callee).and_then(&mut start) {
                        stack.push(first);
                        continue;
                    }
                    self.functions[callee.index()].is_called = true;
                    if callers[callee].last() != Some(&id) {
                        callers[callee].push(id);
                    }
                    visit.pointees.learn_from_call(*call, &self.facts(callee).pointees);
                } else {
                    facts.forbids_contraction = true;
                }
                visit.next = visit.before(call.id());
            }
        }
        callers
    }

    fn spread_contraction(&mut self, ids: impl Iterator<Item = GlobalId>, callers: &IdMap<GlobalId, Vec<GlobalId>>) {
        let mut pending = Vec::from_iter(ids.filter(|&id| self.facts(id).forbids_contraction));
        while let Some(callee) = pending.pop() {
            for &caller in &callers[callee] {
                if !std::mem::replace(&mut self.functions[caller.index()].forbids_contraction, true) {
                    pending.push(caller);
                }
            }
        }
    }
}

/// The function that a call names, through any casts of its address.
#[inline]
pub(crate) fn callee(call: Call<'_>) -> Option<GlobalId> {
    let ctx = call.context();
    let id = call.callee().as_const()?.strip_pointer_casts(ctx).as_global(ctx)?;
    call.function().globals()[id].is_function().then_some(id)
}

/// Whether it may not be fused. Any operand of a sum could be a product, once memory and calls are optimised.
#[inline]
fn is_unfused(inst: Instruction<'_>) -> bool {
    matches!(inst.op(), Op::Binary(BinaryOp::FAdd | BinaryOp::FSub | BinaryOp::FMul))
        && !inst.flags().contains(Flags::CONTRACT)
}

/// Whether the calls of a builtin become a sum or a product that may not be fused.
fn is_unfused_builtin(name: &[u8]) -> bool {
    let names = ["fpbuiltin.fadd", "fpbuiltin.fsub", "fpbuiltin.fmul", "_FAdd", "_FSub", "_FMul", "_VectorTimesScalar"];
    std::str::from_utf8(name).is_ok_and(|name| names.iter().any(|part| name.contains(part)))
}
