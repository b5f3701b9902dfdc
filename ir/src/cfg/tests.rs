//! Holds the trees to the definition of dominance, on random graphs.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::{Block, Body, Cfg, DomTree, Op, Type, Value};

fn body_of(successors: &[Vec<usize>]) -> (Body, Vec<Block>) {
    let mut body = Body::new(&[]);
    let blocks: Vec<Block> = successors.iter().map(|_| body.create_block()).collect();
    for (&block, targets) in blocks.iter().zip(successors) {
        let targets: Vec<Value> = targets.iter().map(|&target| blocks[target % blocks.len()].into()).collect();
        let terminator = body.create_inst(Op::IndirectBr, Type::VOID, &targets);
        body.place_block(block, None);
        body.place_inst(terminator, block, None);
    }
    (body, blocks)
}

fn reached(cfg: &Cfg, from: Block, avoid: Option<Block>) -> Vec<Block> {
    let (mut seen, mut stack) = (Vec::new(), vec![from]);
    while let Some(block) = stack.pop() {
        if Some(block) != avoid && !seen.contains(&block) {
            seen.push(block);
            stack.extend(cfg.successors(block));
        }
    }
    seen
}

fn graphs() -> impl Strategy<Value = Vec<Vec<usize>>> {
    let degree = prop_oneof![1 => Just(0), 4 => Just(1), 6 => Just(2), 1 => Just(3)];
    prop::collection::vec(degree.prop_flat_map(|degree| prop::collection::vec(0..64_usize, degree)), 1..14)
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 600, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn a_dominator_is_on_every_path_from_the_entry(graph in graphs()) {
        let (body, blocks) = body_of(&graph);
        let cfg = Cfg::new(&body);
        let tree = DomTree::new(&cfg);
        for &above in &blocks {
            let around = reached(&cfg, blocks[0], Some(above));
            for &below in &blocks {
                prop_assert_eq!(tree.dominates(above, below), !around.contains(&below));
            }
            prop_assert!(tree.children(above).all(|child| tree.parent(child) == Some(above)));
        }
    }

    #[test]
    fn a_post_dominator_is_on_every_path_to_an_end(graph in graphs()) {
        let cfg = Cfg::new(&body_of(&graph).0);
        let tree = DomTree::post_dominators(&cfg);
        let is_end = |block| reached(&cfg, block, None).iter().all(|&other| {
            cfg.position(other) <= cfg.position(block) && reached(&cfg, other, None).contains(&block)
        });
        let ends: Vec<Block> = cfg.reverse_post_order().iter().copied().filter(|&block| is_end(block)).collect();
        for &above in cfg.reverse_post_order() {
            for &below in cfg.reverse_post_order() {
                let escapes = reached(&cfg, below, Some(above)).iter().any(|block| ends.contains(block));
                prop_assert_eq!(tree.dominates(above, below), !escapes);
            }
        }
    }
}

#[test]
fn a_long_chain_needs_no_stack() {
    let chain: Vec<Vec<usize>> = (0..100_000).map(|index| vec![index + 1, index / 2]).collect();
    let (body, blocks) = body_of(&chain);
    assert_eq!(DomTree::new(&Cfg::new(&body)).depth(blocks[99_999]), 99_999);
}

#[test]
fn an_edge_dominates_only_if_it_is_the_one_way_in() {
    let (body, b) = body_of(&[vec![1, 2], vec![1, 2], vec![3, 3], vec![]]);
    let cfg = Cfg::new(&body);
    let tree = DomTree::new(&cfg);
    assert!(tree.edge_dominates(&cfg, b[0], b[1], b[1]));
    assert!(!tree.edge_dominates(&cfg, b[0], b[2], b[3]));
    assert!(!tree.edge_dominates(&cfg, b[2], b[3], b[3]));
}

#[test]
fn a_common_dominator_is_the_nearest_and_needs_reachable_blocks() {
    let (body, b) = body_of(&[vec![1], vec![2, 3], vec![4], vec![4], vec![], vec![4]]);
    let tree = DomTree::new(&Cfg::new(&body));
    for (first, second, common) in [(2, 3, Some(1)), (4, 2, Some(1)), (0, 4, Some(0)), (2, 2, Some(2)), (2, 5, None)] {
        assert_eq!(tree.common_dominator(b[first], b[second]), common.map(|index| b[index]));
        assert_eq!(tree.common_dominator(b[second], b[first]), common.map(|index| b[index]));
    }
    assert_eq!(Vec::from_iter(tree.roots()), [b[0]]);
}
