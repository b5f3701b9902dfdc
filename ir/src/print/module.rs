//! A whole module, written in pieces that threads can share.

use std::io;

use super::Writer;
use super::slots::Slots;
use crate::{GlobalId, GlobalKind, MdNode, Module, Type, parallel};

/// About this many instructions, or a third as many nodes, make one piece.
const PIECE_WORK: usize = 1500;

enum Piece<'a> {
    Header,
    Globals(&'a [GlobalId]),
    Groups,
    Nodes(&'a [MdNode]),
    Summary,
}

impl Module {
    /// Writes the module as LLVM text, in the pointer dialect that it has. It writes in large blocks, so `out`
    /// needs no buffer.
    pub fn write_to(&self, mut out: impl io::Write) -> io::Result<()> {
        let slots = Slots::of(self);
        let work_of = |id: GlobalId| 4 + self.function(id).map_or(0, |function| function.inst_capacity());
        let mut in_piece = 0;
        let globals = slots.order.split_inclusive(|&id| {
            in_piece = if in_piece >= PIECE_WORK { work_of(id) } else { in_piece + work_of(id) };
            in_piece >= PIECE_WORK
        });
        let mut pieces = vec![Piece::Header];
        pieces.extend(globals.map(Piece::Globals));
        pieces.push(Piece::Groups);
        pieces.extend(slots.nodes.order.chunks(PIECE_WORK / 3).map(Piece::Nodes));
        pieces.push(Piece::Summary);
        let work = slots.order.iter().map(|&id| work_of(id)).sum::<usize>() + slots.nodes.order.len();
        let write_piece = |piece: &Piece<'_>| {
            let mut writer = Writer { out: Vec::with_capacity(64 * PIECE_WORK), ..Writer::new(&slots) };
            writer.piece(self, piece);
            writer.out
        };
        parallel::for_each_in_order(&pieces, work, write_piece, |text| out.write_all(&text))
    }
}

impl Writer<'_> {
    fn piece(&mut self, module: &Module, piece: &Piece<'_>) {
        match *piece {
            Piece::Header => self.header(module),
            Piece::Globals(ids) => ids.iter().for_each(|&id| self.global(module, id)),
            Piece::Groups => self.groups(module),
            Piece::Nodes(nodes) => {
                for &node in nodes {
                    self.node_definition(node);
                }
            }
            Piece::Summary => {
                self.text_if(!module.summary_entries().is_empty(), "\n");
                for entry in module.summary_entries() {
                    self.out.extend_from_slice(entry.text(self.ctx));
                    self.text("\n");
                }
            }
        }
    }

    fn header(&mut self, module: &Module) {
        let ctx = self.ctx;
        if let Some(name) = module.source_filename() {
            self.text("source_filename = ").quoted(name).text("\n");
        }
        for (what, text) in [("datalayout", ctx.data_layout().as_str().as_bytes()), ("triple", module.triple())] {
            if !text.is_empty() {
                self.text("target ").text(what).text(" = ").quoted(text).text("\n");
            }
        }
        self.text_if(!module.assembly().is_empty(), "\n");
        for &line in module.assembly() {
            self.text("module asm ").string(line).text("\n");
        }
        let mut structs: Vec<(Type, _)> =
            ctx.identified_structs().filter_map(|ty| Some((ty, ty.as_struct(ctx)?))).collect();
        structs.sort_by_key(|(_, parts)| parts.name().is_some());
        self.text_if(!structs.is_empty(), "\n");
        for (ty, parts) in structs {
            self.ty(ty).text(" = type ").struct_body(parts).text("\n");
        }
        for (name, kind) in module.comdats() {
            self.text("\n$").name(name.text(ctx)).text(" = comdat ").text(kind.name()).text("\n");
        }
    }

    fn global(&mut self, module: &Module, id: GlobalId) {
        let (global, order) = (&module[id], &self.slots.order);
        if global.kind() == GlobalKind::Function {
            self.text("\n").function(id, global, module.function(id));
        } else {
            let is_first_of_kind = order[order.partition_point(|&other| module[other].kind() < global.kind())] == id;
            self.text_if(is_first_of_kind, "\n").data_global(id, global);
        }
    }

    /// What stands between the functions and the numbered nodes.
    fn groups(&mut self, module: &Module) {
        let slots = self.slots;
        self.use_list_orders(module.use_list_orders(), "");
        for (number, set) in slots.attribute_groups.iter().enumerate() {
            self.text_if(number == 0, "\n").text("attributes #").int(number).text(" = {");
            for attribute in set.attributes(self.ctx) {
                self.text(" ").attribute(attribute, true);
            }
            self.text(" }\n");
        }
        for (index, (name, nodes)) in module.all_named_metadata().enumerate() {
            self.text_if(index == 0, "\n").metadata_name(name).text(" = !{");
            self.list(nodes.iter().copied(), Self::node).text("}\n");
        }
        self.text_if(!slots.nodes.order.is_empty(), "\n");
    }
}
