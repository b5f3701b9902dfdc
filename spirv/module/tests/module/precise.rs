//! Spreading `NoContraction`.

use irtool_spirv::*;

const MODULE: &str = "
    OpMemoryModel Logical GLSL450
    %f = OpTypeFloat 32 %v = OpTypeVector %f 2 %pf = OpTypePointer Function %f %pv = OpTypePointer Function %v
    %t = OpTypeFunction %f %x = OpUndef %f %i = OpUndef %f
    %main = OpFunction %f None %t
    %entry = OpLabel
    %100 = OpVariable %pv Function
    %out = OpVariable %pf Function
    %1 = OpFMul %f %x %x
    %2 = OpFAdd %f %x %x
    OpBranch %loop
    %loop = OpLabel
    %phi = OpPhi %f %1 %entry %4 %loop
    %3 = OpFSub %f %phi %x
    %4 = OpFMul %f %phi %phi
    %5 = OpFDiv %f %x %x
    %part = OpAccessChain %pf %100 %i
    OpStore %part %5
    %101 = OpFunctionCall %f %callee %2 %out
    %102 = OpLoad %f %out
    OpBranch %loop
    OpFunctionEnd
    %callee = OpFunction %f None %t
    %a = OpFunctionParameter %f
    %b = OpFunctionParameter %pf
    %start = OpLabel
    %6 = OpFNegate %f %a
    %7 = OpFMul %f %x %x
    OpStore %b %7
    OpReturnValue %6
    OpFunctionEnd";

fn decorated(precise: u32) -> Vec<u32> {
    let mut m = Module::assemble(MODULE).unwrap();
    let count = m.spread_no_contraction(Id::new(precise));
    assert_eq!(m.spread_no_contraction(Id::new(precise)), 0);
    let ids = Vec::from_iter(m.section(Section::Decorations).map(|decoration| decoration.inputs()[0]));
    assert_eq!(ids.len(), count);
    ids
}

#[test]
fn it_passes_round_loops() {
    assert_eq!(decorated(3), [1, 3, 4]);
}

#[test]
fn it_reaches_stores_to_parts_of_a_variable() {
    assert_eq!(decorated(100), [5]);
}

#[test]
fn it_passes_through_results_and_arguments() {
    assert_eq!(decorated(101), [2, 6]);
    assert_eq!(decorated(102), [7]);
}
