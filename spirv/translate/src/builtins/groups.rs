//! OpenCL C's work-group and sub-group functions.

use irtool_spirv::{GroupOperation, Op, Scope, Version};

use super::{Arg, Declaration, Lowering, args_of, arguments, lowering};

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

pub(super) fn recognise(declaration: &Declaration<'_>) -> Option<Lowering> {
    let name = declaration.opencl_name()?;
    let (scope, name) = (name.strip_prefix("work_group_").map(|name| (Scope::Workgroup, name)))
        .or_else(|| Some((Scope::Subgroup, name.strip_prefix("sub_group_")?)))?;
    if name == "broadcast" && declaration.params.len() > 2 {
        return broadcast_by_coordinates(scope);
    }
    let (op, operation) = (DIRECT.iter().find(|row| row.0 == name).map(|row| (row.1, None)))
        .or_else(|| {
            BALLOT_COUNTS.iter().find(|row| row.0 == name).map(|row| (Op::GroupNonUniformBallotBitCount, Some(row.1)))
        })
        .or_else(|| collective(declaration, name).map(|(op, operation)| (op, Some(operation))))?;
    lowering(move |t, call| {
        // Before 1.5 the lane to broadcast from must be a constant. A shuffle from it is the same.
        let is_dynamic = || call.args().last().is_some_and(|lane| lane.as_const().is_none());
        let needs_shuffle =
            op == Op::GroupNonUniformBroadcast && !t.settings.allows_version(Version::V1_5) && is_dynamic();
        let op = if needs_shuffle { Op::GroupNonUniformShuffle } else { op };
        let head = [Some(scope.0), operation.map(u32::from)].into_iter().flatten().map(Arg::Word);
        t.instruction_for(call, op, head.chain(args_of(call)))
    })
}

fn collective(declaration: &Declaration<'_>, name: &str) -> Option<(Op, GroupOperation)> {
    let non_uniform = name.strip_prefix("non_uniform_");
    let name = non_uniform.unwrap_or(name);
    let (operator, operation) = COLLECTIVES.iter().find_map(|row| Some((name.strip_prefix(row.0)?, row.1)))?;
    let spellings = OPERATORS.iter().find(|row| row.0 == operator)?.1;
    let operator = spellings[if declaration.is_float(0) { 2 } else { usize::from(declaration.is_unsigned(0)) }];
    let op = if non_uniform.is_some() || operation == GroupOperation::ClusteredReduce {
        Op::from_name(&format!("GroupNonUniform{operator}"))
    } else {
        Op::from_name(&format!("Group{operator}")).or_else(|| Op::from_name(&format!("Group{operator}KHR")))
    };
    Some((op?, operation))
}

/// `work_group_broadcast` with two or three local ids, which SPIR-V takes as a vector.
fn broadcast_by_coordinates(scope: Scope) -> Option<Lowering> {
    lowering(move |t, call| {
        let ([value, first], ids) = (arguments(call)?, &call.args()[1..]);
        let lane = t.emit.ty(t.ir_type_of(first))?;
        let ty = t.out.type_vector(lane, ids.len() as u32);
        let lanes = ids.iter().map(|&id| t.value_as(id, lane)).collect::<Result<Vec<_>, _>>()?;
        let coordinates = t.assemble(ty, lanes);
        t.instruction_for(call, Op::GroupBroadcast, [Arg::Word(scope.0), Arg::Value(value), Arg::Id(coordinates)])
    })
}
