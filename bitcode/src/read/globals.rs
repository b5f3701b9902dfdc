//! The records of the module itself: its settings, its comdats and the headers of its globals.

use irtool_ir::{
    BStr, CallingConv, ComdatKind, Const, Context, DataLayout, Global, GlobalId, GlobalKind, Linkage, Module,
    Sanitizers, Symbol, Type, TypeRole, Visibility,
};

use super::outline::Outline;
use super::{Budget, Tables, Typed, address_space, alignment, look_up, look_up_optional};
use crate::Member;
use crate::codes::*;
use crate::error::{Result, ensure, fault};
use crate::stream::Record;

/// A global that a [`Member`] declares or defines.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct MemberSymbol<'a> {
    name: &'a BStr,
    kind: GlobalKind,
    linkage: Linkage,
    is_definition: bool,
}

impl<'a> MemberSymbol<'a> {
    /// Its name, without `@`; empty if it is numbered.
    pub fn name(&self) -> &'a BStr {
        self.name
    }

    /// What it is.
    pub fn kind(&self) -> GlobalKind {
        self.kind
    }

    /// Its linkage.
    pub fn linkage(&self) -> Linkage {
        self.linkage
    }

    /// Whether the member has its body, its initializer or its target.
    pub fn is_definition(&self) -> bool {
        self.is_definition
    }

    /// What the record of a global starts with, if it is one.
    fn of(strings: &'a [u8], code: u32, mut record: Record<'_>) -> Result<Option<Self>> {
        let kind = match code {
            module::VARIABLE => GlobalKind::Variable,
            module::FUNCTION => GlobalKind::Function,
            module::ALIAS => GlobalKind::Alias,
            module::IFUNC => GlobalKind::IFunc,
            _ => return Ok(None),
        };
        let [offset, size, _, _, contents, linkage] = record.array()?;
        let is_definition = match kind {
            GlobalKind::Variable => contents != 0,
            GlobalKind::Function => contents == 0,
            _ => true,
        };
        let name = BStr::new(string(strings, offset, size)?);
        Ok(Some(Self { name, kind, linkage: LINKAGES.read(linkage)?, is_definition }))
    }
}

fn string(strings: &[u8], offset: u64, size: u64) -> Result<&[u8]> {
    let range = usize::try_from(offset).ok().zip(usize::try_from(size).ok());
    let text = range.and_then(|(offset, size)| strings.get(offset..)?.get(..size));
    text.ok_or_else(|| fault!("a name lies outside the string table"))
}

/// The bytes that the names of a module may take. Names can overlap in the string table.
pub(super) fn budget(member: &Member<'_>) -> Budget {
    Budget((1 << 20) + 4 * member.block.bits() + 8 * member.strings.len() as u64)
}

pub(crate) fn symbols<'a>(member: &Member<'a>) -> Result<Vec<MemberSymbol<'a>>> {
    let (outline, mut symbols, mut budget) = (Outline::of(member)?, Vec::new(), budget(member));
    outline.records.each(&outline.stream, |code, record| {
        let Some(symbol) = MemberSymbol::of(member.strings, code, record)? else { return Ok(()) };
        symbols.push(symbol);
        budget.spend(symbol.name.len() as u64, "the names")
    })?;
    Ok(symbols)
}

type Setter = fn(&mut Global, Option<Const>) -> &mut Global;

/// What the headers leave to be done.
#[derive(Default)]
pub(super) struct Headers {
    /// The functions that have bodies, in the order of those.
    pub(super) defined: Vec<GlobalId>,
    /// The constants that globals hold, by their numbers.
    constants: Vec<(GlobalId, Setter, u64)>,
}

struct HeaderReader<'a> {
    strings: &'a [u8],
    tables: &'a mut Tables,
    budget: &'a mut Budget,
    sections: Vec<Symbol>,
    collectors: Vec<Symbol>,
    comdats: Vec<Symbol>,
    headers: Headers,
}

pub(super) fn read(
    module: &mut Module,
    outline: &Outline<'_>,
    strings: &[u8],
    tables: &mut Tables,
    budget: &mut Budget,
) -> Result<Headers> {
    let (sections, collectors, comdats, headers) = Default::default();
    let mut reader = HeaderReader { strings, tables, budget, sections, collectors, comdats, headers };
    outline.records.each(&outline.stream, |code, record| match MemberSymbol::of(strings, code, record)? {
        Some(symbol) => reader.global(module, symbol, Record::new(&record.rest()[2..])),
        None => reader.setting(module, code, record),
    })?;
    reader.tables.alloca_space = module.stated_data_layout().map_or(0, DataLayout::alloca_space);
    Ok(reader.headers)
}

impl Headers {
    /// Gives the globals their constants, once those are read.
    pub(super) fn resolve(&self, module: &mut Module, tables: &Tables) -> Result<()> {
        for &(id, set, number) in &self.constants {
            let Typed { value, ty, .. } = look_up(&tables.values, number, "constant")?;
            let is_sound = module[id].kind() != GlobalKind::Variable || module[id].value_type() == ty;
            ensure!(is_sound, "an initializer is not of its variable's type{}", module[id].place(module.context()));
            set(&mut module[id], value.as_const());
        }
        Ok(())
    }
}

impl HeaderReader<'_> {
    fn symbol(&mut self, ctx: &Context, offset: u64, size: u64) -> Result<Symbol> {
        self.budget.spend(size, "the names")?;
        string(self.strings, offset, size).map(|text| ctx.symbol(text))
    }

    fn setting(&mut self, module: &mut Module, code: u32, mut record: Record<'_>) -> Result<()> {
        match code {
            module::TRIPLE => module.set_triple(record.text()),
            module::SOURCE_FILENAME if !record.is_empty() => module.set_source_filename(record.text()),
            module::DATA_LAYOUT => {
                let layout = String::from_utf8_lossy(&record.text()).parse();
                module.set_data_layout(layout.map_err(|error| fault!("{error}"))?);
            }
            module::ASSEMBLY => {
                for line in record.text().split_inclusive(|&byte| byte == b'\n') {
                    module.push_assembly(line.strip_suffix(b"\n").unwrap_or(line));
                }
            }
            module::SECTION => self.sections.push(module.context().symbol(record.text())),
            module::GC => self.collectors.push(module.context().symbol(record.text())),
            module::COMDAT => {
                let [offset, size, kind] = record.array()?;
                let kind = match COMDAT_KINDS.read(kind)? {
                    // One code has two spellings.
                    ComdatKind::NoDeduplicate | ComdatKind::NoDuplicates => {
                        if self.tables.release < 13 {
                            ComdatKind::NoDuplicates
                        } else {
                            ComdatKind::NoDeduplicate
                        }
                    }
                    kind => kind,
                };
                let name = self.symbol(module.context(), offset, size)?;
                module.add_comdat(name, kind);
                self.comdats.push(name);
            }
            module::SOURCE_FILENAME | module::LIBRARY | module::NAMES_OFFSET | module::HASH => {}
            _ => return Err(fault!("{code} is not the code of a module's record")),
        }
        Ok(())
    }

    fn global(&mut self, module: &mut Module, symbol: MemberSymbol<'_>, mut record: Record<'_>) -> Result<()> {
        let ctx = module.context();
        let [ty, second, third, _] = record.array()?;
        let ty = self.tables.ty(ty)?;
        if ctx.has_typed_pointers() {
            TypeRole::Pointee.check(ctx, ty).map_err(|message| fault!("{message}"))?;
        }
        // Each constant is numbered from 1.
        let mut constants = [(Global::set_initializer as Setter, 0); 3];
        let mut global = match symbol.kind {
            GlobalKind::Variable => {
                constants[0].1 = third;
                self.variable(ctx, ty, second, record)?
            }
            GlobalKind::Function => self.function(ctx, ty, second, record, &mut constants)?,
            kind => {
                constants[0].1 = third.saturating_add(1);
                self.indirect(ctx, Global::new(kind, ty, address_space(second)?), record)?
            }
        };
        global.set_linkage(symbol.linkage);
        // LLVM leaves out a `dso_local` that goes without saying.
        let is_hidden = global.visibility() != Visibility::Default && symbol.linkage != Linkage::ExternWeak;
        global.set_dso_local(global.is_dso_local() && !symbol.linkage.is_local() && !is_hidden);

        self.budget.spend(symbol.name.len() as u64, "the names")?;
        ensure!(!symbol.name.contains(&0), "the name of a global has a zero byte");
        let id = module.add_global(symbol.name, global);
        let (ctx, global) = (module.context(), &module[id]);
        let is_unique = global.name().is_none_or(|name| name.text(ctx).len() == symbol.name.len());
        ensure!(is_unique, "two globals have the name @{}", symbol.name);
        self.tables.values.push(Typed::new(global.address(), global.address().ty(ctx)));
        let held = constants.into_iter().filter(|&(_, number)| number != 0);
        self.headers.constants.extend(held.map(|(set, number)| (id, set, number - 1)));
        if symbol.kind == GlobalKind::Function && symbol.is_definition {
            self.budget.spend(ty.children(ctx).len() as u64, "the parameters")?;
            self.headers.defined.push(id);
        }
        Ok(())
    }

    fn section(&self, id: u64) -> Result<Option<Symbol>> {
        Ok(look_up_optional(&self.sections, id, "section")?.filter(|&name| name != Symbol::EMPTY))
    }

    fn partition(&mut self, ctx: &Context, record: &mut Record<'_>) -> Result<Option<Symbol>> {
        let (offset, size) = (record.or_zero(), record.or_zero());
        (size != 0).then(|| self.symbol(ctx, offset, size)).transpose()
    }

    fn variable(&mut self, ctx: &Context, ty: Type, bits: u64, mut record: Record<'_>) -> Result<Global> {
        ensure!(bits & 2 != 0, "a variable does not name its type");
        let mut global = Global::new(GlobalKind::Variable, ty, address_space(bits >> 2)?);
        global.set_constant(bits & 1 != 0).set_align(alignment(record.next()?)?);
        global.set_section(self.section(record.next()?)?).set_visibility(VISIBILITIES.read(record.or_zero())?);
        global.set_tls_model(TLS_MODELS.read(record.or_zero())?);
        global.set_unnamed_addr(UNNAMED_ADDRS.read(record.or_zero())?);
        global.set_externally_initialized(record.or_zero() != 0).set_dll_storage(DLL_STORAGES.read(record.or_zero())?);
        global.set_comdat(look_up_optional(&self.comdats, record.or_zero(), "comdat")?);
        global.set_attributes(self.tables.attribute_list(record.or_zero())?).set_dso_local(record.or_zero() != 0);
        global.set_partition(self.partition(ctx, &mut record)?);
        global.set_sanitizers(Sanitizers::from_bits_truncate(record.or_zero() as u32));
        global.set_code_model(CODE_MODELS.read(record.or_zero())?.map(|name| ctx.symbol(name)));
        Ok(global)
    }

    fn function(
        &mut self,
        ctx: &Context,
        ty: Type,
        convention: u64,
        mut record: Record<'_>,
        constants: &mut [(Setter, u64); 3],
    ) -> Result<Global> {
        ensure!(ty.as_function(ctx).is_some(), "a function cannot have the type `{}`", ty.display(ctx));
        ensure!(convention < 1024, "{convention} is not a calling convention");
        let [attributes, align, section, visibility] = record.array()?;
        let [gc, unnamed_addr, prologue, dll, comdat, prefix, personality, dso_local] =
            std::array::from_fn(|_| record.or_zero());
        let mut global = Global::new(GlobalKind::Function, ty, address_space(record.or_zero())?);
        global.set_calling_conv(CallingConv::from_number(convention as u32));
        global.set_attributes(self.tables.attribute_list(attributes)?).set_align(alignment(align)?);
        global.set_section(self.section(section)?).set_visibility(VISIBILITIES.read(visibility)?);
        global.set_gc(look_up_optional(&self.collectors, gc, "garbage collector")?);
        global.set_unnamed_addr(UNNAMED_ADDRS.read(unnamed_addr)?).set_dll_storage(DLL_STORAGES.read(dll)?);
        global.set_comdat(look_up_optional(&self.comdats, comdat, "comdat")?).set_dso_local(dso_local != 0);
        global.set_partition(self.partition(ctx, &mut record)?).set_preferred_align(alignment(record.or_zero())?);
        *constants =
            [(Global::set_prologue, prologue), (Global::set_prefix, prefix), (Global::set_personality, personality)];
        Ok(global)
    }

    /// An alias or an ifunc.
    fn indirect(&mut self, ctx: &Context, mut global: Global, mut record: Record<'_>) -> Result<Global> {
        global.set_visibility(VISIBILITIES.read(record.or_zero())?);
        if global.kind() == GlobalKind::Alias {
            global.set_dll_storage(DLL_STORAGES.read(record.or_zero())?);
            global.set_tls_model(TLS_MODELS.read(record.or_zero())?);
            global.set_unnamed_addr(UNNAMED_ADDRS.read(record.or_zero())?);
        }
        global.set_dso_local(record.or_zero() != 0).set_partition(self.partition(ctx, &mut record)?);
        Ok(global)
    }
}
