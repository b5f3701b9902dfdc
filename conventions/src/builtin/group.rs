//! OpenCL C's work-group and sub-group functions.

use irtool_spirv::{GroupOperation, Op, Scope};

use super::declaration::Declaration;
use super::family::{Family, name_of, value_of};
use super::operation::Operation;
use super::parameter::{ANY, Parameters, SIGNED, UNSIGNED, list};
use crate::mangling::ParamType;

const SCOPES: [(&str, Scope); 2] = [("work_group_", Scope::Workgroup), ("sub_group_", Scope::Subgroup)];

/// The functions whose arguments are their instruction's operands, after the scope.
const DIRECT: [(&str, Op); 20] = [
    ("all", Op::GroupAll),
    ("any", Op::GroupAny),
    ("broadcast", Op::GroupBroadcast),
    ("elect", Op::GroupNonUniformElect),
    ("non_uniform_all", Op::GroupNonUniformAll),
    ("non_uniform_any", Op::GroupNonUniformAny),
    ("non_uniform_all_equal", Op::GroupNonUniformAllEqual),
    ("non_uniform_broadcast", Op::GroupNonUniformBroadcast),
    ("broadcast_first", Op::GroupNonUniformBroadcastFirst),
    ("ballot", Op::GroupNonUniformBallot),
    ("inverse_ballot", Op::GroupNonUniformInverseBallot),
    ("ballot_bit_extract", Op::GroupNonUniformBallotBitExtract),
    ("ballot_find_lsb", Op::GroupNonUniformBallotFindLSB),
    ("ballot_find_msb", Op::GroupNonUniformBallotFindMSB),
    ("shuffle", Op::GroupNonUniformShuffle),
    ("shuffle_xor", Op::GroupNonUniformShuffleXor),
    ("shuffle_up", Op::GroupNonUniformShuffleUp),
    ("shuffle_down", Op::GroupNonUniformShuffleDown),
    ("rotate", Op::GroupNonUniformRotateKHR),
    ("clustered_rotate", Op::GroupNonUniformRotateKHR),
];

const BALLOT_COUNTS: [(&str, GroupOperation); 3] = [
    ("ballot_bit_count", GroupOperation::Reduce),
    ("ballot_inclusive_scan", GroupOperation::InclusiveScan),
    ("ballot_exclusive_scan", GroupOperation::ExclusiveScan),
];

const COLLECTIVES: [(&str, GroupOperation); 4] = [
    ("reduce_", GroupOperation::Reduce),
    ("scan_inclusive_", GroupOperation::InclusiveScan),
    ("scan_exclusive_", GroupOperation::ExclusiveScan),
    ("clustered_reduce_", GroupOperation::ClusteredReduce),
];

/// Each operator, and how opcodes name it for signed integers, unsigned integers and floats.
const OPERATORS: [(&str, [&str; 3]); 10] = [
    ("add", ["IAdd", "IAdd", "FAdd"]),
    ("mul", ["IMul", "IMul", "FMul"]),
    ("min", ["SMin", "UMin", "FMin"]),
    ("max", ["SMax", "UMax", "FMax"]),
    ("and", ["BitwiseAnd"; 3]),
    ("or", ["BitwiseOr"; 3]),
    ("xor", ["BitwiseXor"; 3]),
    ("logical_and", ["LogicalAnd"; 3]),
    ("logical_or", ["LogicalOr"; 3]),
    ("logical_xor", ["LogicalXor"; 3]),
];

/// A function that the work-items of a group call together. Its arguments are the instruction's remaining operands,
/// but that `work_group_broadcast` takes the lanes of a local id one by one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Group {
    /// Its instruction.
    pub op: Op,
    /// The work-group or the sub-group.
    pub scope: Scope,
    /// Which reduction or scan it is, if it is one.
    pub operation: Option<GroupOperation>,
}

/// The instruction for a spelling from [`OPERATORS`].
fn collective_op(operator: &str, is_non_uniform: bool) -> Option<Op> {
    match is_non_uniform {
        true => Op::from_name(&format!("GroupNonUniform{operator}")),
        false => Op::from_name(&format!("Group{operator}")).or_else(|| Op::from_name(&format!("Group{operator}KHR"))),
    }
}

impl Group {
    /// Its operator, which of its spellings the instruction has, and whether that is for active work-items only.
    fn operator(self) -> Option<(&'static str, &'static str, bool)> {
        let name = self.op.entry()?.name().strip_prefix("Group")?;
        let spelling = name.trim_start_matches("NonUniform").trim_end_matches("KHR");
        Some((OPERATORS.iter().find(|row| row.1.contains(&spelling))?.0, spelling, name.starts_with("NonUniform")))
    }
}

impl Family for Group {
    fn recognize(declaration: &Declaration<'_>) -> Option<Self> {
        let name = declaration.opencl_name()?;
        let (name, scope) = SCOPES.iter().find_map(|row| Some((name.strip_prefix(row.0)?, row.1)))?;
        if let Some(op) = value_of(&DIRECT, name) {
            return Some(Self { op, scope, operation: None });
        } else if let operation @ Some(_) = value_of(&BALLOT_COUNTS, name) {
            return Some(Self { op: Op::GroupNonUniformBallotBitCount, scope, operation });
        }
        let non_uniform = name.strip_prefix("non_uniform_");
        let name = non_uniform.unwrap_or(name);
        let (operator, operation) = COLLECTIVES.iter().find_map(|row| Some((name.strip_prefix(row.0)?, row.1)))?;
        let spellings = value_of(&OPERATORS, operator)?;
        let operator = spellings[if declaration.is_float(0) { 2 } else { usize::from(declaration.is_unsigned(0)) }];
        let op = collective_op(operator, non_uniform.is_some() || operation == GroupOperation::ClusteredReduce)?;
        Some(Self { op, scope, operation: Some(operation) })
    }

    fn rows() -> Vec<Self> {
        let mut forms = Vec::from_iter(DIRECT.map(|row| (row.1, None)));
        forms.extend(BALLOT_COUNTS.map(|row| (Op::GroupNonUniformBallotBitCount, Some(row.1))));
        for (_, operation) in COLLECTIVES {
            let is_clustered = operation == GroupOperation::ClusteredReduce;
            for is_non_uniform in [false, true].into_iter().skip(is_clustered.into()) {
                let ops = OPERATORS.iter().flat_map(|row| row.1).filter_map(|it| collective_op(it, is_non_uniform));
                forms.extend(ops.map(|op| (op, Some(operation))));
            }
        }
        forms.dedup();
        let rows = SCOPES
            .iter()
            .flat_map(|&(_, scope)| forms.iter().map(move |&(op, operation)| Self { op, scope, operation }));
        // A work-group has no functions for only some of its work-items.
        let is_uniform = |op: Op| op.entry().is_some_and(|entry| !entry.name().contains("NonUniform"));
        rows.filter(|row| row.scope == Scope::Subgroup || is_uniform(row.op)).collect()
    }

    fn name(&self, args: &[ParamType], _: &ParamType) -> Option<String> {
        let name = match (self.op, self.operation) {
            (Op::GroupNonUniformRotateKHR, _) if args.len() > 2 => "clustered_rotate".into(),
            (op, None) => name_of(&DIRECT, op)?.into(),
            (Op::GroupNonUniformBallotBitCount, Some(operation)) => name_of(&BALLOT_COUNTS, operation)?.into(),
            (_, Some(operation)) => {
                let (operator, _, is_non_uniform) = self.operator()?;
                let says_so = is_non_uniform && operation != GroupOperation::ClusteredReduce;
                [if says_so { "non_uniform_" } else { "" }, name_of(&COLLECTIVES, operation)?, operator].concat()
            }
        };
        Some(format!("{}{name}", name_of(&SCOPES, self.scope)?))
    }

    fn operation(&self) -> Operation {
        Operation::Core(self.op)
    }

    fn parameters(&self, _: usize) -> Parameters {
        let first = match (self.op, self.operator().map(|operator| operator.1)) {
            (Op::GroupNonUniformRotateKHR, _) => return list(&[ANY, SIGNED], UNSIGNED),
            (Op::GroupAll | Op::GroupAny | Op::GroupNonUniformAll | Op::GroupNonUniformAny, _) => SIGNED,
            (Op::GroupNonUniformBallot, _) => SIGNED,
            (op, _) if (Op::GroupNonUniformInverseBallot.0..=Op::GroupNonUniformBallotFindMSB.0).contains(&op.0) => {
                UNSIGNED
            }
            (_, Some("UMin" | "UMax")) => UNSIGNED,
            (_, Some("SMin" | "SMax" | "LogicalAnd" | "LogicalOr" | "LogicalXor")) => SIGNED,
            _ => ANY,
        };
        list(&[first], UNSIGNED)
    }

    fn group(&self) -> Option<Scope> {
        Some(self.scope)
    }
}
