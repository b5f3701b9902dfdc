//! Holds the analyses to their definitions, on random graphs.

use std::collections::BTreeSet;

use irtool_ir::{Block, Cfg, DomTree, Module};
use irtool_passes::{Analyses, CallGraph, ControlDependence, Frontiers, LoopForest, PostDomTree};
use proptest::prelude::*;

use crate::support::{parse, seeded};

type Blocks = BTreeSet<Block>;

fn graphs() -> impl Strategy<Value = Module> {
    let degree = prop_oneof![1 => Just(0), 4 => Just(1), 6 => Just(2), 1 => Just(3)];
    let successors = degree.prop_flat_map(|degree| prop::collection::vec(0..64_usize, degree));
    prop::collection::vec(successors, 1..12).prop_map(|graph| {
        let block = |(index, targets): (usize, &Vec<usize>)| {
            let labels: Vec<String> =
                targets.iter().map(|target| format!("label %b{}", target % graph.len())).collect();
            format!("b{index}: indirectbr ptr %p, [{}]\n", labels.join(", "))
        };
        let blocks: String = graph.iter().enumerate().map(block).collect();
        parse(&format!("define void @f(ptr %p) {{ br label %b0\n{blocks} }}"))
    })
}

/// What one or more steps lead to.
fn closure(start: impl IntoIterator<Item = Block>, step: impl Fn(Block) -> Vec<Block>) -> Blocks {
    let (mut found, mut work) = (Blocks::new(), Vec::from_iter(start));
    while let Some(block) = work.pop() {
        work.extend(step(block).into_iter().filter(|&next| found.insert(next)));
    }
    found
}

/// The strongly connected components of a part of a graph that have a cycle.
fn cycles(cfg: &Cfg, within: &Blocks) -> BTreeSet<Blocks> {
    let after = |start| {
        closure([start], |block| cfg.successors(block).iter().copied().filter(|b| within.contains(b)).collect())
    };
    let component =
        |&block: &Block| after(block).into_iter().filter(|&other| after(other).contains(&block)).collect::<Blocks>();
    within.iter().map(component).filter(|component| !component.is_empty()).collect()
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn a_frontier_is_where_dominance_ends(module in graphs(), chosen: u16) {
        let (function, mut analyses) = (module.find_function("f").unwrap(), Analyses::new());
        let (cfg, tree) = (analyses.get::<Cfg>(function), analyses.get::<DomTree>(function));
        let frontiers = analyses.get::<Frontiers>(function);
        for &block in cfg.reverse_post_order() {
            let reached = tree.subtree(block).iter().flat_map(|&inside| cfg.successors(inside)).copied();
            let expected: Blocks = reached.filter(|&next| !tree.strictly_dominates(block, next)).collect();
            prop_assert_eq!(Blocks::from_iter(frontiers.of(block)), expected);
        }
        let some = function.blocks().filter(|block| chosen >> block.index() & 1 == 1);
        prop_assert_eq!(Blocks::from_iter(frontiers.iterated(some.clone())), closure(some, |block| frontiers.of(block)));
    }

    #[test]
    fn a_controller_has_one_way_that_must_lead_to_the_block(module in graphs()) {
        let (function, mut analyses) = (module.find_function("f").unwrap(), Analyses::new());
        let (cfg, tree) = (analyses.get::<Cfg>(function), analyses.get::<PostDomTree>(function));
        let control = analyses.get::<ControlDependence>(function);
        for &block in cfg.reverse_post_order() {
            for &branch in cfg.reverse_post_order() {
                let expected = cfg.successors(branch).iter().any(|&way| tree.dominates(block, way))
                    && !tree.strictly_dominates(block, branch);
                prop_assert_eq!(control.controllers(block).contains(&branch), expected);
                prop_assert_eq!(control.dependents(branch).contains(&block), expected);
            }
            let transitive = closure([block], |block| control.controllers(block));
            prop_assert_eq!(Blocks::from_iter(control.transitive_controllers([block])), transitive);
        }
    }

    #[test]
    fn loops_are_the_nested_strongly_connected_components(module in graphs()) {
        let (function, mut analyses) = (module.find_function("f").unwrap(), Analyses::new());
        let (cfg, forest) = (analyses.get::<Cfg>(function), analyses.get::<LoopForest>(function));
        let inside = |header: Option<Block>| -> BTreeSet<Blocks> {
            let children = forest.loops().filter(|found| found.parent().map(|parent| parent.header()) == header);
            children.map(|found| found.blocks().iter().copied().collect()).collect()
        };
        prop_assert_eq!(inside(None), cycles(&cfg, &cfg.reverse_post_order().iter().copied().collect()));
        for found in forest.loops() {
            prop_assert_eq!(inside(Some(found.header())), cycles(&cfg, &found.blocks()[1..].iter().copied().collect()));
            prop_assert_eq!(found.is_reducible(), found.entry_edges().all(|(_, to)| to == found.header()));
            prop_assert!(function.blocks().all(|block| found.contains(block) == found.blocks().contains(&block)));
            prop_assert!(found.latches().next().is_some());
            prop_assert_eq!(forest.innermost(found.header()).map(|inner| inner.header()), Some(found.header()));
            let edges = function.blocks().flat_map(|from| cfg.successors(from).iter().map(move |&to| (from, to)));
            let exits: BTreeSet<_> = edges.filter(|&(from, to)| found.contains(from) && !found.contains(to)).collect();
            prop_assert_eq!(BTreeSet::from_iter(found.exit_edges()), exits);
        }
        for block in function.blocks() {
            prop_assert_eq!(forest.depth(block), forest.loops().filter(|found| found.contains(block)).count());
        }
    }
}

#[test]
fn the_call_graph_has_callees_first() {
    let module = parse(
        "@alias = alias void (), ptr @even
         define void @main(ptr %p) { call void @alias()  call void %p()  call void @leaf(ptr @odd)  ret void }
         define void @even() { call void @odd()  ret void }
         define void @odd() { call void @even()  call void @leaf(ptr null)  ret void }
         declare void @leaf(ptr)",
    );
    let [main, even, odd, leaf] = ["main", "even", "odd", "leaf"].map(|name| module.find_global(name).unwrap());
    let graph = CallGraph::new(&module);
    assert_eq!(graph.components().collect::<Vec<_>>(), [&[leaf][..], &[even, odd], &[main]]);
    assert_eq!(graph.calls_from(main).map(|(callee, _)| callee).collect::<Vec<_>>(), [even, leaf]);
    assert_eq!(graph.calls_to(leaf).map(|(caller, _)| caller).collect::<Vec<_>>(), [main, odd]);
    let alias = module.find_global("alias").unwrap();
    assert_eq!([leaf, odd, main, alias].map(|id| graph.component_index(id)), [Some(0), Some(1), Some(2), None]);
    assert_eq!(graph.indirect_calls(main).len(), 1);
    assert_eq!([main, even, leaf].map(|id| graph.is_recursive(id)), [false, true, false]);
    assert_eq!([main, odd, leaf].map(|id| graph.is_address_taken(id)), [false, true, false]);
}
