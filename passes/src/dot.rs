//! Control-flow graphs in Graphviz's DOT language.

use std::fmt::{self, Display};
use std::io::{self, Write};

use indexmap::IndexMap;
use irtool_ir::{Block, Cfg, Function, FunctionPrinter, IdMap, Module, Op};
use rustc_hash::FxBuildHasher;

use crate::{Analyses, LoopForest};

/// A longer line is cut, so that one instruction doesn't make its block as wide as a wall.
const MAX_COLUMNS: usize = 88;
/// A longer block shows only its start and its end.
const MAX_LINES: usize = 60;
/// An edge that more cases take names only this many.
const MAX_LABELS: usize = 4;

/// Text from the input, cut short and made safe inside a quoted DOT string.
fn escaped(text: &str) -> impl Display {
    fmt::from_fn(move |f| {
        let is_cut = text.chars().nth(MAX_COLUMNS).is_some();
        for c in text.chars().take(if is_cut { MAX_COLUMNS - 3 } else { MAX_COLUMNS }) {
            match c {
                '"' | '\\' => write!(f, "\\{c}"),
                '&' => f.write_str("&amp;"),
                _ if irtool_ir::escape::is_control(c) => f.write_str(" "),
                _ => write!(f, "{c}"),
            }?;
        }
        f.write_str(if is_cut { "..." } else { "" })
    })
}

/// Draws the control flow of every defined function, each in a frame of its own.
///
/// Edges say which way they are taken, those that close a loop are blue, and unreachable blocks are grey. Debug
/// information and metadata are left out.
pub fn write_dot(module: &Module, mut out: impl Write) -> io::Result<()> {
    writeln!(out, "digraph {{")?;
    writeln!(out, "  graph [fontname=monospace, fontsize=14, labeljust=l, color=gray60];")?;
    writeln!(out, "  node [fontname=monospace, fontsize=10, shape=box, style=filled, fillcolor=white];")?;
    writeln!(out, "  edge [fontname=monospace, fontsize=10];")?;
    for (number, function) in module.functions().enumerate() {
        write_function(function, number, &mut out)?;
    }
    writeln!(out, "}}")
}

fn write_function(function: Function<'_>, number: usize, out: &mut impl Write) -> io::Result<()> {
    let printer = FunctionPrinter::new(function);
    let mut analyses = Analyses::new();
    let (cfg, loops) = (analyses.get::<Cfg>(function), analyses.get::<LoopForest>(function));
    let mut positions = IdMap::<Block, usize>::new();
    function.blocks().enumerate().for_each(|(position, block)| positions[block] = position);
    let node = |block| format!("f{number}_{}", positions[block]);

    writeln!(out, "  subgraph cluster_{number} {{")?;
    writeln!(out, "    label=\"{}\";", escaped(&printer.value(function.global().address())))?;
    for block in function.blocks() {
        write!(out, "    {} [label=\"{}:\\l", node(block), escaped(&printer.value(block)[1..]))?;
        for line in lines(function, &printer, block) {
            write!(out, "  {}\\l", escaped(&line))?;
        }
        let style = match loops.depth(block) {
            _ if !cfg.is_reachable(block) => ", color=gray60, fontcolor=gray50",
            0 => "",
            _ => ", fillcolor=aliceblue",
        };
        writeln!(out, "\"{style}];")?;
        for (to, labels) in edges(function, &printer, block) {
            let closes_loop = loops.innermost(to).is_some_and(|found| found.header() == to && found.contains(block));
            let more = if labels.len() > MAX_LABELS { ", ..." } else { "" };
            let label = labels[..labels.len().min(MAX_LABELS)].join(", ");
            let color = if closes_loop { ", color=blue" } else { "" };
            writeln!(out, "    {} -> {} [label=\" {}{more}\"{color}];", node(block), node(to), escaped(&label))?;
        }
    }
    writeln!(out, "  }}")
}

fn lines(function: Function<'_>, printer: &FunctionPrinter<'_>, block: Block) -> Vec<String> {
    let insts: Vec<_> = function.block_insts(block).filter(|&inst| !function.inst(inst).is_debug_info()).collect();
    let line = |&inst: &_| {
        let text = printer.inst(inst);
        // The edges show a switch's cases. Each attachment is `, !kind !node`, at the end.
        let attachments = function.attachments(inst).len() + usize::from(function.location(inst).is_some());
        let end = attachments.checked_sub(1).and_then(|nth| text.rmatch_indices(", !").nth(nth)).map(|(at, _)| at);
        text[..end.unwrap_or(text.len())].lines().next().unwrap_or_default().trim_end_matches(" [").to_owned()
    };
    match insts.len().checked_sub(MAX_LINES).filter(|&hidden| hidden > 1) {
        Some(hidden) => {
            let (start, end) = (&insts[..MAX_LINES / 2], &insts[MAX_LINES / 2 + hidden..]);
            start
                .iter()
                .map(line)
                .chain([format!("; {hidden} more instructions")])
                .chain(end.iter().map(line))
                .collect()
        }
        None => insts.iter().map(line).collect(),
    }
}

/// Each successor of a block, with a word for each edge to it that is one of several.
fn edges(
    function: Function<'_>,
    printer: &FunctionPrinter<'_>,
    block: Block,
) -> IndexMap<Block, Vec<String>, FxBuildHasher> {
    let mut edges = IndexMap::<_, Vec<String>, _>::default();
    let Some(terminator) = function.terminator(block) else { return edges };
    for (index, to) in function.successors(block).enumerate() {
        edges.entry(to).or_default().extend(match (function.op(terminator), index) {
            (Op::CondBr, _) => Some((index == 0).to_string()),
            (Op::Switch, 0) => Some("default".to_owned()),
            (Op::Switch, _) => Some(printer.value(function.operands(terminator)[2 * index])),
            (Op::Invoke(_), 1) => Some("unwind".to_owned()),
            _ => None,
        });
    }
    edges
}
