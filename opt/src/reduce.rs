//! Shrinks a module while it keeps a property, by delta debugging.
//!
//! Each kind of cut lists the places where it could be made. It is tried at all of them at once, then at each half,
//! and so on down to each one. A candidate counts only if it verifies and is smaller, so the search ends.

use irtool_ir::{AttrList, Block, Cfg, Flags, GlobalId, GlobalKind, Inst, Linkage, Module, Op, Symbol, Type, Value};
use irtool_passes::{Dce, GlobalDce, Pipeline, SimplifyCfg, StripDebug, remove_unreachable_blocks};

/// One way to make a module smaller. Ids are the same in a module's clones.
#[derive(Clone, Copy)]
enum Cut {
    Pass(fn() -> Pipeline<'static>),
    /// Makes a definition a declaration.
    Declare(GlobalId),
    /// Lets a global be removed once nothing uses it.
    Remove(GlobalId),
    ZeroInitializer(GlobalId),
    NamedMetadata(Symbol),
    /// Makes a block always go to one successor.
    Branch(GlobalId, Block, usize),
    /// Erases an instruction. Its uses get the operand at this position, or zero.
    Erase(GlobalId, Inst, Option<usize>),
    /// Drops the attributes of a function.
    Attributes(GlobalId),
    /// Drops the flags and the metadata of an instruction.
    Annotations(GlobalId, Inst),
}

/// The kinds of cuts, those that remove the most first.
const KINDS: &[fn(&Module) -> Vec<Cut>] = &[
    |_| vec![Cut::Pass(|| Pipeline::new().then(StripDebug::default()))],
    |module| globals(module, |id| (!module[id].is_declaration()).then_some(Cut::Declare(id))),
    |module| module.all_named_metadata().map(|(name, _)| Cut::NamedMetadata(name)).collect(),
    |module| globals(module, |id| Some(Cut::Remove(id))),
    |module| branches(module, 0),
    |module| branches(module, 1),
    |module| instructions(module, |id, inst| Cut::Erase(id, inst, None)),
    |module| instructions(module, |id, inst| Cut::Erase(id, inst, Some(0))),
    |module| instructions(module, |id, inst| Cut::Erase(id, inst, Some(1))),
    |_| vec![Cut::Pass(|| Pipeline::new().then(Dce)), Cut::Pass(|| Pipeline::new().then(SimplifyCfg::default()))],
    |module| globals(module, |id| Some(Cut::ZeroInitializer(id))),
    |module| globals(module, |id| module[id].is_function().then_some(Cut::Attributes(id))),
    |module| instructions(module, Cut::Annotations),
    |_| vec![Cut::Pass(|| Pipeline::new().then(GlobalDce::default()))],
];

fn globals(module: &Module, cut: impl Fn(GlobalId) -> Option<Cut>) -> Vec<Cut> {
    module.globals().ids().filter_map(cut).collect()
}

fn instructions(module: &Module, cut: fn(GlobalId, Inst) -> Cut) -> Vec<Cut> {
    module.functions().flat_map(|function| function.body().insts().map(move |inst| cut(function.id(), inst))).collect()
}

fn branches(module: &Module, way: usize) -> Vec<Cut> {
    let blocks = module.functions().flat_map(|function| function.body().blocks().map(move |block| (function, block)));
    let forks = blocks.filter(|(function, block)| function.successors(*block).nth(1).is_some());
    forks.map(|(function, block)| Cut::Branch(function.id(), block, way)).collect()
}

impl Cut {
    /// Makes the cut, unless an earlier one has removed its place. The module may be invalid afterwards.
    fn make(self, module: &mut Module) -> Option<()> {
        match self {
            Self::Pass(pipeline) => _ = pipeline().run(module).ok()?,
            Self::Declare(id) => {
                if module[id].is_function() {
                    module.set_body(id, None);
                }
                let global = &mut module[id];
                global.set_initializer(None).set_personality(None).set_comdat(None).set_linkage(Linkage::External);
                global.attachments_mut().clear();
            }
            Self::Remove(id) if !module.globals().contains(id) || module[id].is_declaration() => {}
            Self::Remove(id) => _ = module[id].set_linkage(Linkage::Internal).set_comdat(None).set_dso_local(true),
            Self::ZeroInitializer(id) => {
                let initializer = module[id].initializer().filter(|_| module[id].kind() == GlobalKind::Variable)?;
                let zero = module.context().const_zero(initializer.ty(module.context()));
                module[id].set_initializer(Some(zero));
            }
            Self::NamedMetadata(name) => {
                let name = name.text(module.context()).to_vec();
                module.remove_named_metadata(&name);
            }
            Self::Attributes(id) => _ = module[id].set_attributes(AttrList::EMPTY),
            Self::Branch(id, block, way) => {
                let mut editor = module.edit(id);
                let to = editor.successors(block).nth(way)?;
                editor.fold_terminator(block, to).ok()?;
            }
            Self::Erase(id, inst, operand) => erase(module, id, inst, operand)?,
            Self::Annotations(id, inst) => {
                let mut editor = module.edit(id);
                editor.set_flags(inst, Flags::empty());
                editor.set_attachments(inst, &[]);
            }
        }
        Some(())
    }
}

fn erase(module: &mut Module, id: GlobalId, inst: Inst, operand: Option<usize>) -> Option<()> {
    let mut editor = module.edit(id);
    editor.block_of(inst)?;
    let (ctx, op, ty) = (editor.context(), editor.op(inst), editor.inst_type(inst));
    if op.is_terminator() || op.is_exception_pad() {
        return None;
    }
    // The callee is no operand to speak of, and a phi's operands need not be known where it is.
    let stand_in: Option<Value> = match operand.map(|index| index + usize::from(op.call_sig().is_some())) {
        Some(_) if op == Op::Phi => return None,
        Some(index) => Some(editor.operands(inst).get(index).copied().filter(|&it| editor.type_of(it) == ty)?),
        None => (ty != Type::VOID).then(|| ctx.const_zero(ty).into()),
    };
    match stand_in.filter(|&value| value != inst.into()) {
        Some(value) => editor.replace(inst, value),
        None if ty == Type::VOID => editor.erase(inst),
        None => {}
    }
    Some(())
}

/// The module with some cuts made, if that is valid.
fn candidate(module: &Module, cuts: &[Cut]) -> Option<Module> {
    let mut module = module.clone();
    cuts.iter().for_each(|cut| _ = cut.make(&mut module));
    match cuts.first()? {
        Cut::Branch(..) => {
            for id in module.functions().map(|function| function.id()).collect::<Vec<_>>() {
                let mut editor = module.edit(id);
                let cfg = Cfg::new(&editor);
                remove_unreachable_blocks(&mut editor, &cfg);
            }
        }
        Cut::Remove(_) => _ = Pipeline::new().then(GlobalDce::default()).run(&mut module).ok()?,
        _ => {}
    }
    module.verify().is_ok_and(|warnings| warnings.is_empty()).then_some(module)
}

/// Fewer parts count for more than shorter text.
fn size(module: &Module) -> (usize, usize) {
    let instructions: usize = module.functions().map(|function| function.insts().count()).sum();
    (module.globals().ids().count() + instructions, module.to_string().len())
}

/// Shrinks a valid module for as long as `is_interesting` says yes, and gives the smallest that it said yes to.
///
/// Every module that `is_interesting` sees is valid, but may have undefined behaviour or run for ever.
///
/// # Errors
///
/// The first error of `is_interesting`.
pub fn reduce<E>(mut module: Module, mut is_interesting: impl FnMut(&Module) -> Result<bool, E>) -> Result<Module, E> {
    let mut best = size(&module);
    loop {
        let before = best;
        for kind in KINDS {
            let mut cuts = kind(&module);
            let mut length = cuts.len();
            while length > 0 {
                let mut left = Vec::new();
                for chunk in cuts.chunks(length) {
                    match candidate(&module, chunk).map(|candidate| (size(&candidate), candidate)) {
                        Some((size, candidate)) if size < best && is_interesting(&candidate)? => {
                            (best, module) = (size, candidate);
                        }
                        // Cuts that change nothing together change nothing apart.
                        Some((size, _)) if size == best => {}
                        _ => left.extend_from_slice(chunk),
                    }
                }
                (length, cuts) = (if length == 1 { 0 } else { length.div_ceil(2).min(left.len()) }, left);
            }
        }
        if best == before {
            return Ok(module);
        }
    }
}
