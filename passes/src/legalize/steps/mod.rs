//! The steps of legalization, in the order in which they run.

mod aggregates;
mod aliases;
mod allocas;
mod atomics;
mod bitcasts;
mod blocks;
mod booleans;
pub(super) mod bytes;
mod callers;
mod carriers;
mod constants;
pub(super) mod constructors;
mod fence_queries;
mod flatten;
mod freeze;
mod globals;
mod initializers;
pub(super) mod intrinsics;
mod local_memory;
mod memory;
mod padding;
mod parts;
mod phis;
mod private_constants;
mod promote;
mod rounding;
mod scalarize;
mod selectors;
mod signatures;
mod split;
mod traps;
mod variables;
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
    /// Changes some functions, and may read others.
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
    ($($flag:ident $name:literal $kind:ident($run:expr) $description:literal;)*) => {
        #[allow(non_camel_case_types, clippy::upper_case_acronyms)]
        enum Position {
            $($flag,)*
            TOO_LARGE,
        }

        bitflags::bitflags! {
            /// A set of steps.
            #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
            pub(super) struct Steps: u32 {
                $(const $flag = 1 << Position::$flag as u32;)*
                /// No step: something would have to be taken apart that is past the limits for that.
                const TOO_LARGE = 1 << Position::TOO_LARGE as u32;
            }
        }

        /// Each step makes work only for those after it.
        pub(super) const STEPS: &[Step] = &[
            $(Step { flag: Steps::$flag, name: $name, description: $description, action: Action::$kind($run) },)*
        ];
    };
}

steps! {
    BYTES "lower-bytes" Globals(bytes::run) "Turn byte types into integers";
    ALIASES "resolve-aliases" Globals(aliases::run) "Replace aliases by what they stand for";
    ROUNDING "expand-rounding" Globals(rounding::run) "Round float operations as the IR asks, in software if need be";
    CONSTRUCTORS "merge-constructors" Globals(constructors::run) "Call constructors and destructors in order of priority";
    EXPOSE "expose-variables" Globals(variables::expose) "Keep consumers from assuming an external initializer";
    TRAPS "lower-traps" Globals(traps::run) "Return from every function after a trap";
    PRIVATE "lower-private-constants" Globals(private_constants::run) "Move or copy the constants of address space 0";
    LOCAL "initialize-local-memory" Globals(local_memory::run) "Store the initializers of local memory where a kernel starts";
    GLOBALS "legalize-globals" Globals(globals::run) "Give global variables types that SPIR-V can keep in memory";
    LONG "split-long-arrays" Globals(variables::split_long_arrays) "Split initializers that are too long for one instruction";
    SIGNATURES "legalize-signatures" Globals(signatures::run) "Pass and return illegal types in legal ones";
    BLOCKS "order-blocks" Function(blocks::run) "Drop unreachable blocks, and put the rest after their dominators";
    CONSTANTS "lower-constants" Function(constants::run) "Turn illegal constant expressions into instructions";
    FREEZE "lower-freeze" Functions(freeze::run) "Remove freeze, with the poison that it would stop";
    FENCE_QUERIES "trace-fence-queries" Function(fence_queries::run) "Answer get_fence from where its pointer came from";
    ATOMICS "expand-atomics" Globals(atomics::run) "Build missing atomic operations from cmpxchg";
    INTRINSICS "expand-intrinsics" Instruction(intrinsics::rewrite) "Write out the intrinsics that SPIR-V lacks";
    AGGREGATES "split-aggregates" Instruction(aggregates::rewrite) "Select, load and store aggregates by members";
    FLATTEN "flatten-aggregates" Function(parts::run::<flatten::Leaves>) "Keep aggregates of illegal types in their members";
    PHIS "split-phis" Function(phis::run) "Merge small arrays member by member";
    BITCASTS "expand-bitcasts" Instruction(bitcasts::rewrite) "Repack masks and odd vectors with shifts";
    SCALARIZE "scalarize-vectors" Function(parts::run::<scalarize::Lanes>) "Take illegal vectors lane by lane";
    MEMORY "legalize-memory" Instruction(memory::rewrite) "Allocate and index illegal types by their bytes";
    BOOLEANS "legalize-booleans" Instruction(booleans::rewrite) "Turn i1 arithmetic into logic, and store i1 as i8";
    SELECTORS "legalize-selectors" Instruction(selectors::rewrite) "Give indices, addresses and switches legal widths";
    WIDE "expand-wide-arithmetic" Instruction(wide::rewrite) "Divide wide integers, and convert them to and from floats";
    PROMOTE "promote-integers" Function(parts::run::<promote::Promote>) "Widen odd integers to a legal width or whole limbs";
    SPLIT "split-integers" Function(parts::run::<split::Limbs>) "Split wide integers into 64-bit limbs";
    ALLOCAS "hoist-allocas" Functions(allocas::run) "Move allocas of a fixed size to the entry block";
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
