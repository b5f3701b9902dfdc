//! A whole module, written in pieces that threads can share.

use std::io;
use std::sync::Mutex;

use super::Writer;
use super::slots::Slots;
use crate::{GlobalId, GlobalKind, LlvmVersion, Module, Symbol, Type, parallel};

/// About how long the line of an instruction or a node is.
const BYTES_IN_WORK: usize = 64;

impl Module {
    /// Writes the module as LLVM text, in the pointer dialect that it has. It writes in large blocks, so `out`
    /// needs no buffer.
    pub fn write_to(&self, mut out: impl io::Write) -> io::Result<()> {
        let slots = Slots::of(self);
        let mut pieces = Pieces { slots: &slots, out: &mut out, spare_buffers: Mutex::default() };
        pieces.write_one(|writer| writer.header(self))?;
        pieces.write_each(&slots.order, |&id| self.work_in(id), |writer, id| writer.global(self, id))?;
        pieces.write_one(|writer| writer.groups(self))?;
        pieces.write_each(&slots.nodes.order, |_| 1, |writer, node| _ = writer.node_definition(node))?;
        pieces.write_one(|writer| writer.summary(self))
    }
}

struct Pieces<'a> {
    slots: &'a Slots<'a>,
    out: &'a mut dyn io::Write,
    /// Buffers are used again, since filling a new one takes longer than printing into it.
    spare_buffers: Mutex<Vec<Vec<u8>>>,
}

impl Pieces<'_> {
    fn write_one(&mut self, write: impl Fn(&mut Writer<'_>) + Sync) -> io::Result<()> {
        self.write_each(&[()], |()| 1, |writer, ()| write(writer))
    }

    fn write_each<T: Copy + Sync>(
        &mut self,
        items: &[T],
        work_of: impl Fn(&T) -> usize + Sync,
        write: impl Fn(&mut Writer<'_>, T) + Sync,
    ) -> io::Result<()> {
        let (slots, out, spare_buffers) = (self.slots, &mut *self.out, &self.spare_buffers);
        let print = |batch: &[T], work: usize| {
            // The smallest that is large enough, or else every buffer would grow to the size of the largest function.
            let size = work * BYTES_IN_WORK;
            let buffer = spare_buffers.lock().ok().and_then(|mut spare| {
                let misfit = |&index: &usize| (spare[index].capacity() < size, spare[index].capacity().abs_diff(size));
                (0..spare.len()).min_by_key(misfit).map(|index| spare.swap_remove(index))
            });
            let mut writer = Writer { out: buffer.unwrap_or_default(), ..Writer::new(slots) };
            writer.out.reserve(size);
            batch.iter().for_each(|&item| write(&mut writer, item));
            writer.out
        };
        parallel::stream(items, work_of, print, |mut text| {
            out.write_all(&text)?;
            text.clear();
            if let Ok(mut spare) = spare_buffers.lock() {
                spare.push(text);
            }
            Ok(())
        })
    }
}

impl Writer<'_> {
    fn summary(&mut self, module: &Module) {
        self.text_if(!module.summary_entries().is_empty(), "\n");
        for entry in module.summary_entries() {
            self.out.extend_from_slice(entry.text(self.ctx));
            self.text("\n");
        }
    }

    fn header(&mut self, module: &Module) {
        let ctx = self.ctx;
        if let Some(name) = module.source_filename() {
            self.text("source_filename = ").quoted(name).text("\n");
        }
        let layout = module.stated_data_layout().map_or("", |layout| layout.as_str());
        for (what, text) in [("datalayout", layout.as_bytes()), ("triple", module.triple())] {
            if !text.is_empty() {
                self.text("target ").text(what).text(" = ").quoted(text).text("\n");
            }
        }
        self.assembly(module);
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

    /// LLVM 23 lists the lines that are for one target under one `module asm`.
    fn assembly(&mut self, module: &Module) {
        self.text_if(!module.assembly().is_empty(), "\n");
        let mut current = None;
        for (&line, &target) in module.assembly().iter().zip(module.assembly_targets()) {
            let has_target = target != [Symbol::EMPTY; 2];
            if self.ctx.spelling() < LlvmVersion::V23 && !has_target {
                current = None;
                self.text("module asm ").string(line).text("\n");
                continue;
            }
            if current.replace(target) != Some(target) {
                let properties = ["target_features: ", "target_cpu: "].into_iter().zip(target);
                self.text("module asm").text_if(has_target, "(");
                self.list(properties.filter(|&(_, value)| value != Symbol::EMPTY), |writer, (key, value)| {
                    writer.text(key).string(value)
                });
                self.text_if(has_target, ")").text("\n");
            }
            self.text("    ").string(line).text("\n");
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
