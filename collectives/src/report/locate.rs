//! Where an instruction is: by its debug information, or else in the text of the IR.

use std::cell::RefCell;
use std::collections::HashMap;

use irtool_ir::{Context, Field, Instruction, MdNode, SourcePos};

use super::location::Location;
use crate::input::Input;
use crate::program::{Program, Symbol};
use crate::term::Site;
use crate::trace::Trace;

/// An instruction with no line of its own takes that of one at most this far from it.
const MAX_NEIGHBOURS: usize = 16;
/// A call path shows this many calls.
const MAX_CALLERS: usize = 32;

type LineStarts = HashMap<(usize, Option<usize>), Vec<usize>>;

pub(crate) struct Locator<'a, 'm> {
    pub(super) program: &'a Program<'m>,
    pub(super) trace: &'a Trace,
    inputs: &'a [Input<'m>],
    /// Where each line of each file starts, by the input and the file's offset in it.
    lines: RefCell<LineStarts>,
}

impl<'a, 'm> Locator<'a, 'm> {
    pub(crate) fn new(inputs: &'a [Input<'m>], program: &'a Program<'m>, trace: &'a Trace) -> Self {
        Self { program, trace, inputs, lines: RefCell::default() }
    }

    pub(super) fn instruction(&self, site: Site) -> (Symbol, Instruction<'m>) {
        let symbol = self.trace.context(site.context).1;
        (symbol, self.program.function(symbol).expect("a context is of a defined function").inst(site.inst))
    }

    pub(super) fn site(&self, site: Site) -> Location {
        let (function, inst) = self.instruction(site);
        self.locate(function.unit, inst)
    }

    pub(super) fn locate(&self, unit: u32, inst: Instruction<'_>) -> Location {
        debug_location(inst).map_or_else(|| self.in_text(unit as usize, inst), |node| in_source(inst.context(), node))
    }

    /// The calls that lead to a site, innermost first, those that were inlined too.
    pub(super) fn callers(&self, site: Site) -> Vec<Location> {
        let sites = std::iter::successors(Some(site), |site| self.trace.context(site.context).0);
        let places = sites.flat_map(|site| {
            let inst = self.instruction(site).1;
            let inlined = std::iter::successors(debug_location(inst), move |node| node.inlined_at(inst.context()));
            std::iter::once(self.site(site)).chain(inlined.skip(1).map(move |node| in_source(inst.context(), node)))
        });
        places.skip(1).take(MAX_CALLERS).collect()
    }

    fn in_text(&self, unit: usize, inst: Instruction<'_>) -> Location {
        let input = &self.inputs[unit];
        let (function, own) = (inst.function(), inst.function().pos(inst.id()));
        let linked = own.or(function.global().pos()).and_then(|pos| input.module.source_map().locate(pos));
        let (name, text, pos) = linked.map_or((input.name, input.text, own), |(file, pos)| {
            let text = input.linked_texts.iter().find(|(name, _)| *name == file.name());
            (file.name(), text.map(|&(_, text)| text), pos)
        });
        let mut lines = self.lines.borrow_mut();
        let place = text.zip(pos).filter(|(text, pos)| pos.offset() <= text.len()).map(|(text, pos)| {
            // An index of the lines keeps a long report linear.
            let ends = || text.iter().enumerate().filter(|(_, byte)| **byte == b'\n').map(|(at, _)| at + 1);
            let starts = lines
                .entry((unit, linked.map(|(file, _)| file.start())))
                .or_insert_with(|| std::iter::once(0).chain(ends()).collect());
            let line = starts.partition_point(|&start| start <= pos.offset());
            let start = starts[line - 1];
            (line as u32, SourcePos::new(pos.offset() - start).line_and_column(&text[start..]).1 as u32)
        });
        let (file, function) = (name.to_owned(), function.function_name().to_string());
        Location {
            file,
            line: place.map(|place| place.0),
            column: place.map(|place| place.1),
            function,
            directory: None,
            input: Some(unit),
        }
    }
}

/// An instruction's location. One that the optimiser has merged from several has none, and takes a neighbour's.
fn debug_location(inst: Instruction<'_>) -> Option<MdNode> {
    let function = inst.function();
    let operands = inst.operands().iter().filter_map(|operand| operand.as_inst());
    let before = std::iter::successors(Some(inst.id()), |&id| function.prev_inst(id)).take(MAX_NEIGHBOURS);
    let after = std::iter::successors(Some(inst.id()), |&id| function.next_inst(id)).take(MAX_NEIGHBOURS);
    let candidates = std::iter::once(inst.id())
        .chain(operands)
        .chain(before)
        .chain(after)
        .filter(|&id| !function.op(id).is_debug_record());
    let located = candidates.filter_map(|id| function.location(id)).find(|node| node.line(inst.context()) != 0);
    located.or_else(|| function.global().metadata(inst.context(), "dbg").filter(|node| node.line(inst.context()) != 0))
}

fn in_source(ctx: &Context, node: MdNode) -> Location {
    let directory = node.file(ctx).map(|file| file.text(ctx, Field::Directory).to_string());
    Location {
        file: node.file_name(ctx).map(ToString::to_string).unwrap_or_default(),
        line: Some(node.line(ctx)).filter(|&line| line != 0),
        column: Some(node.column(ctx)).filter(|&column| column != 0 && node.line(ctx) != 0),
        function: node.subprogram(ctx).map(|function| function.name(ctx).to_string()).unwrap_or_default(),
        directory: directory.filter(|directory| !directory.is_empty()),
        input: None,
    }
}
