//! The steps of legalization, in the order in which they run.

mod aggregates;
mod aliases;
mod allocas;
mod atomics;
mod bitcasts;
mod blocks;
mod booleans;
pub(super) mod bytes;
mod carriers;
mod constants;
mod fence_queries;
mod flatten;
mod freeze;
mod globals;
pub(super) mod intrinsics;
mod memory;
mod parts;
mod phis;
mod promote;
mod rounding;
mod scalarize;
mod selectors;
mod signatures;
mod split;
mod wide;

use irtool_ir::{Editor, GlobalId, Id, Inst, Module, Op, Type, Value};

use super::emit::{Emit, Old};
use super::error::Result;
use super::rules::Rules;

/// Gives what is to stand for an instruction, or `None` to leave it.
type Rewrite = fn(&Emit<'_>, &Old) -> Option<Value>;

/// What a step works on. It is given only what needs it.
#[derive(Clone, Copy)]
pub(super) enum Action {
    /// Replaces globals, which may change any function.
    Globals(fn(&mut Module, &Rules, &[GlobalId]) -> Result<()>),
    /// Moves the instructions of some functions, and may read others.
    Functions(fn(&mut Module, &Rules, &[GlobalId]) -> Result<()>),
    Function(fn(&mut Editor<'_>, &Rules) -> Result<()>),
    Instruction(Rewrite),
}

pub(super) struct Step {
    pub(super) flag: Steps,
    pub(super) name: &'static str,
    pub(super) description: &'static str,
    pub(super) action: Action,
}

macro_rules! steps {
    ($($bit:literal $flag:ident $name:literal $kind:ident($run:expr) $description:literal;)*) => {
        bitflags::bitflags! {
            /// A set of steps.
            #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
            pub(super) struct Steps: u32 {
                $(const $flag = 1 << $bit;)*
                /// No step: something would have to be taken apart that is past the limits for that.
                const TOO_LARGE = 1 << 31;
            }
        }

        /// Each step makes work only for those after it.
        pub(super) const STEPS: &[Step] = &[
            $(Step { flag: Steps::$flag, name: $name, description: $description, action: Action::$kind($run) },)*
        ];
    };
}

steps! {
    30 BYTES "lower-bytes" Globals(bytes::run) "Turn byte types into integers";
    0 ALIASES "resolve-aliases" Globals(aliases::run) "Replace aliases by what they stand for";
    30 ROUNDING "expand-rounding" Globals(rounding::run) "Round float operations as the IR asks, in software if need be";
    1 GLOBALS "legalize-globals" Globals(globals::run) "Give global variables types that SPIR-V can keep in memory";
    2 SIGNATURES "legalize-signatures" Globals(signatures::run) "Pass and return illegal types in legal ones";
    3 BLOCKS "order-blocks" Function(blocks::run) "Drop unreachable blocks, and put the rest after their dominators";
    4 CONSTANTS "lower-constants" Function(constants::run) "Turn illegal constant expressions into instructions";
    5 FREEZE "lower-freeze" Function(freeze::run) "Remove freeze, with the poison that it would stop";
    29 FENCE_QUERIES "trace-fence-queries" Function(fence_queries::run) "Answer get_fence from where its pointer came from";
    6 ATOMICS "expand-atomics" Instruction(atomics::rewrite) "Build missing atomic operations from cmpxchg";
    7 INTRINSICS "expand-intrinsics" Instruction(intrinsics::rewrite) "Write out the intrinsics that SPIR-V lacks";
    8 AGGREGATES "split-aggregates" Instruction(aggregates::rewrite) "Select, load and store aggregates by members";
    9 FLATTEN "flatten-aggregates" Function(parts::run::<flatten::Leaves>) "Keep aggregates of illegal types in their members";
    10 PHIS "split-phis" Function(phis::run) "Merge small arrays member by member";
    11 BITCASTS "expand-bitcasts" Instruction(bitcasts::rewrite) "Repack masks and odd vectors with shifts";
    12 SCALARIZE "scalarize-vectors" Function(parts::run::<scalarize::Lanes>) "Take illegal vectors lane by lane";
    13 MEMORY "legalize-memory" Instruction(memory::rewrite) "Allocate and index illegal types by their bytes";
    14 BOOLEANS "legalize-booleans" Instruction(booleans::rewrite) "Turn i1 arithmetic into logic, and store i1 as i8";
    15 SELECTORS "legalize-selectors" Instruction(selectors::rewrite) "Give indices, addresses and switches legal widths";
    16 WIDE "expand-wide-arithmetic" Instruction(wide::rewrite) "Divide wide integers, and convert them to and from floats";
    17 PROMOTE "promote-integers" Function(parts::run::<promote::Promote>) "Widen odd integers to a legal width or whole limbs";
    18 SPLIT "split-integers" Function(parts::run::<split::Limbs>) "Split wide integers into 64-bit limbs";
    19 ALLOCAS "hoist-allocas" Functions(allocas::run) "Move allocas of a fixed size to the entry block";
}

impl Steps {
    /// The steps that rely on the order of bytes.
    pub(super) const LITTLE_ENDIAN: Self =
        Self::GLOBALS.union(Self::ATOMICS).union(Self::BITCASTS).union(Self::PROMOTE).union(Self::SPLIT);

    /// These steps if `condition` holds, and none if not.
    #[inline]
    pub(super) fn when(self, condition: bool) -> Self {
        if condition { self } else { Self::empty() }
    }
}

impl Step {
    pub(super) fn run_on_function(&self, editor: &mut Editor<'_>, rules: &Rules) -> Result<()> {
        match self.action {
            Action::Globals(_) | Action::Functions(_) => Ok(()),
            Action::Function(run) => run(editor, rules),
            Action::Instruction(rewrite) => rewrite_each(editor, rules, self.flag, rewrite),
        }
    }
}

/// The instructions that need a step, in order.
fn needing(editor: &Editor<'_>, rules: &Rules, step: Steps) -> Vec<Inst> {
    editor.insts().filter(|&inst| rules.of_inst(editor.function(), inst).contains(step)).collect()
}

fn rewrite_each(editor: &mut Editor<'_>, rules: &Rules, step: Steps, rewrite: Rewrite) -> Result<()> {
    // Backwards, a block that is split many times hands over its successors' phis only once.
    for inst in needing(editor, rules, step).into_iter().rev() {
        let old = Old::of(editor, inst);
        if let Some(new) = Emit::before(editor, rules, inst, |e| rewrite(e, &old))? {
            replace(editor, inst, new);
        }
    }
    Ok(())
}

fn replace(editor: &mut Editor<'_>, inst: Inst, new: Value) {
    if editor.inst_type(inst) == Type::VOID { editor.erase(inst) } else { editor.replace(inst, new) }
}

/// Erases the instructions from index `first` on that have no use and no effect, so that a step may build
/// every lane or limb without asking which are wanted.
pub(super) fn remove_unused(editor: &mut Editor<'_>, first: usize) {
    for inst in (first..editor.inst_capacity()).rev().map(Inst::from_index) {
        if editor.block_of(inst).is_some() && !editor.is_used(inst) && editor.inst(inst).is_removable_if_unused() {
            editor.erase(inst);
        }
    }
}

/// What stands for an instruction that gives a struct of `members`. Those who take it apart get the members directly.
fn struct_result(e: &Emit<'_>, old: &Old, members: &[Value]) -> Value {
    e.with(|editor| {
        for user in editor.users(old.id).collect::<Vec<_>>() {
            if let Op::ExtractValue(path) = editor.op(user)
                && let &[index] = path.as_slice(e.ctx)
            {
                editor.replace(user, members[index as usize]);
            }
        }
    });
    e.compose(old.ty, members)
}
