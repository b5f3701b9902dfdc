//! The records of the module itself: its settings, its comdats and the headers of its globals.

use indexmap::IndexSet;
use irtool_ir::{Const, Global, GlobalKind, Symbol, forms};
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::plan::Plan;
use super::{Operands, Result, alignment};
use crate::WriteError;
use crate::codes::*;
use crate::stream::Encoder;

type Names = IndexSet<Symbol, FxBuildHasher>;

struct HeaderWriter<'w, 'm, 'f> {
    plan: &'w Plan<'m>,
    out: &'w mut Encoder<'f>,
    strings: Vec<u8>,
    offsets: FxHashMap<Symbol, u64>,
    sections: Names,
    collectors: Names,
    comdats: Names,
    operands: Operands,
}

/// Returns the string table.
pub(super) fn write(plan: &Plan<'_>, out: &mut Encoder<'_>) -> Result<Vec<u8>> {
    let (strings, offsets, sections, collectors, comdats, operands) = Default::default();
    let mut writer = HeaderWriter { plan, out, strings, offsets, sections, collectors, comdats, operands };
    writer.settings()?;
    for (_, global) in plan.module.globals().iter() {
        writer.global(global).map_err(|error| error.at(|| global.place(plan.ctx)))?;
    }
    Ok(writer.strings)
}

impl HeaderWriter<'_, '_, '_> {
    /// The offset and the size of a name in the string table.
    fn string(&mut self, name: Option<Symbol>) -> [u64; 2] {
        let Some(name) = name else { return [0, 0] };
        let text = name.text(self.plan.ctx);
        let offset = *self.offsets.entry(name).or_insert_with(|| {
            self.strings.extend_from_slice(text);
            (self.strings.len() - text.len()) as u64
        });
        [offset, text.len() as u64]
    }

    fn settings(&mut self) -> Result<()> {
        let (source, ctx) = (self.plan.module, self.plan.ctx);
        let has_targets = source.assembly_targets().iter().any(|&target| target != [Symbol::EMPTY; 2]);
        self.plan.release.require(if has_targets { 23 } else { 7 }, "the target of `module asm`")?;
        let assembly: Vec<u8> =
            source.assembly().iter().flat_map(|line| line.text(ctx).iter().chain(b"\n")).copied().collect();
        let settings: [(u32, &[u8]); 4] = [
            (module::TRIPLE, source.triple()),
            (module::DATA_LAYOUT, source.stated_data_layout().map_or(b"", |layout| layout.as_str().as_bytes())),
            (module::ASSEMBLY, &assembly),
            (module::SOURCE_FILENAME, source.source_filename().map_or(b"", |name| name)),
        ];
        for (code, text) in settings.into_iter().filter(|(_, text)| !text.is_empty()) {
            self.out.text(code, &[], text);
        }
        for (name, kind) in source.comdats() {
            let [offset, size] = self.string(Some(name));
            self.out.record(module::COMDAT, &[offset, size, COMDAT_KINDS.write(kind)?]);
            self.comdats.insert(name);
        }
        Ok(())
    }

    /// The number, from 1, of a section or a garbage collector, whose record is written if it is new.
    fn listed(&mut self, code: u32, name: Option<Symbol>) -> u64 {
        let Some(name) = name else { return 0 };
        let (index, is_new) =
            if code == module::GC { &mut self.collectors } else { &mut self.sections }.insert_full(name);
        if is_new {
            self.out.text(code, &[], name.text(self.plan.ctx));
        }
        index as u64 + 1
    }

    fn global(&mut self, global: &Global) -> Result<()> {
        let (plan, release) = (self.plan, self.plan.release);
        release.meets(forms::of_properties(global))?;
        let space = u64::from(global.address_space());
        release.require(if global.is_function() && space != 0 { 8 } else { 7 }, "the address space of a function")?;
        release.require(if global.partition().is_some() { 9 } else { 7 }, "`partition`")?;
        release
            .require(if global.sanitizers().is_empty() { 7 } else { 15 }, "what a variable asks of the sanitizers")?;

        let held =
            |constant: Option<Const>| constant.and_then(|one| plan.values.number(one)).map_or(0, |n| u64::from(n) + 1);
        let missing = || WriteError::new(format_args!("its comdat is not defined"));
        let comdat = global.comdat().map(|name| self.comdats.get_index_of(&name).ok_or_else(missing)).transpose()?;
        let comdat = comdat.map_or(0, |index| index as u64 + 1);
        let (linkage, visibility) = (LINKAGES.write(global.linkage())?, VISIBILITIES.write(global.visibility())?);
        let (dll, tls) = (DLL_STORAGES.write(global.dll_storage())?, TLS_MODELS.write(global.tls_model())?);
        let (unnamed_addr, dso_local) = (UNNAMED_ADDRS.write(global.unnamed_addr())?, global.is_dso_local().into());
        let (align, section) = (alignment(global.align(), release)?, self.listed(module::SECTION, global.section()));
        let attributes = plan.attributes.number(global.attributes());
        let [offset, size] = self.string(global.name());
        let partition = self.string(global.partition());
        let gc = self.listed(module::GC, global.gc());

        let record = &mut self.operands;
        record.clear();
        record.extend([offset, size, plan.types.number(global.value_type())]);
        // Zeros at the end are left out, down to what LLVM has always written, or reads in one piece.
        let (code, least) = match global.kind() {
            GlobalKind::Variable => {
                let name = global.code_model().and_then(|model| model.as_str(plan.ctx));
                let code_model = (0..).map_while(|code| CODE_MODELS.find(code)).position(|known| known == name);
                let code_model = code_model.ok_or_else(|| release.lacks("this code model"))? as u64;
                record.extend([space << 2 | 2 | u64::from(global.is_constant()), held(global.initializer()), linkage]);
                record.extend([
                    align,
                    section,
                    visibility,
                    tls,
                    unnamed_addr,
                    global.is_externally_initialized().into(),
                ]);
                record.extend([dll, comdat, attributes, dso_local, partition[0], partition[1]]);
                record.extend([global.sanitizers().bits().into(), code_model]);
                (module::VARIABLE, 8)
            }
            GlobalKind::Function => {
                record.extend([global.calling_conv().number().into(), global.is_declaration().into(), linkage]);
                record.extend([attributes, align, section, visibility, gc, unnamed_addr, held(global.prologue()), dll]);
                record.extend([comdat, held(global.prefix()), held(global.personality()), dso_local, space]);
                record.extend(partition);
                // With no address space, a function would be in that of the data layout.
                (module::FUNCTION, 19)
            }
            kind => {
                let target = held(global.initializer()).checked_sub(1);
                let target = target.ok_or_else(|| WriteError::new(format_args!("it has no target")))?;
                record.extend([space, target, linkage, visibility]);
                record.extend([dll, tls, unnamed_addr].into_iter().filter(|_| kind == GlobalKind::Alias));
                record.extend([dso_local, partition[0], partition[1]]);
                (if kind == GlobalKind::Alias { module::ALIAS } else { module::IFUNC }, record.len() - 2)
            }
        };
        let length = record.iter().rposition(|&operand| operand != 0).map_or(0, |last| last + 1).max(least);
        self.out.record(code, &record[..length]);
        Ok(())
    }
}
