//! `SPV_INTEL_task_sequence`: functions that run beside their caller. Only two of its instructions need help.

use irtool_ir::Type;
use irtool_ir::views::Call;
use irtool_spirv::{Capability, Id, Op};

use crate::builtins::{Arg, arguments};
use crate::error::{Error, Result};
use crate::function::{BuiltinHooks, Candidate, FunctionWriter};
use crate::plan::{Activation, Settings};

const MAX_LITERAL: i64 = i32::MAX as i64;

pub(super) struct TaskSequences;

impl Activation for TaskSequences {
    fn is_active(&self, settings: &Settings<'_>) -> bool {
        settings.target.supports(Capability::TaskSequenceINTEL)
    }
}

impl BuiltinHooks for TaskSequences {
    fn recognize(&self, candidate: &Candidate<'_>) -> Option<Op> {
        let gives_nothing = candidate.declaration.result() == Type::VOID && candidate.declaration.params().len() == 1;
        candidate
            .friendly_op()
            .filter(|&op| op == Op::TaskSequenceCreateINTEL || op == Op::TaskSequenceGetINTEL && gives_nothing)
    }

    fn lower(&self, t: &mut FunctionWriter<'_>, call: Call<'_>, op: Op) -> Result<Option<Id>> {
        if op == Op::TaskSequenceCreateINTEL {
            return create(t, call);
        }
        // Waiting for a task that gives nothing has a result, of the type `void`.
        let (void, sequence) = (t.out.type_void(), t.value(arguments::<1>(call)?[0])?);
        Ok(Some(t.out.emit(op, void, sequence)))
    }
}

fn create(t: &mut FunctionWriter<'_>, call: Call<'_>) -> Result<Option<Id>> {
    let [task, pipelined, cluster_mode, results, tasks] = arguments(call)?;
    let function = t.function_at(task).and_then(|function| t.global_id(function));
    let function = function.ok_or_else(|| Error::new("the task of a sequence must be a function"))?;
    // In both, -1 leaves the choice to the compiler.
    let number = |value: irtool_ir::Value| value.as_const()?.as_int(t.ctx)?.to_i64();
    let (Some(pipelined @ -1..=MAX_LITERAL), Some(cluster_mode @ -1..=1)) = (number(pipelined), number(cluster_mode))
    else {
        return Err(Error::new("a task sequence's pipelining must be -1 or more, and its cluster mode -1, 0 or 1"));
    };
    let (Some(results @ 0..=MAX_LITERAL), Some(tasks @ 0..=MAX_LITERAL)) = (number(results), number(tasks)) else {
        return Err(Error::new(format_args!("a task sequence's capacities must be constants from 0 to {MAX_LITERAL}")));
    };
    let literals = [pipelined, cluster_mode, results, tasks].map(|number| Arg::Word(number as u32));
    t.instruction_for(call, Op::TaskSequenceCreateINTEL, [Arg::Id(function)].into_iter().chain(literals))
}
