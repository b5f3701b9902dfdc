//! Globals: what all kinds share, variables, aliases and ifuncs.

use rustc_hash::FxHashSet;

use super::function::Checked;
use super::{Check, Facts, Report, header};
use crate::{
    Const, ConstKind, Context, DllStorage, Global, GlobalId, GlobalKind, IdMap, Linkage, Module, Type, TypeKind,
    Visibility,
};

/// How many aliases are followed from an ifunc to its resolver.
const LONGEST_CHAIN: usize = 64;

pub(super) fn check(facts: &Facts<'_>, id: GlobalId, checked: &mut Checked) -> Check {
    let global = &facts.module[id];
    ensure!(!global.name().is_some_and(|name| name.text(facts.ctx).contains(&0)), "a name cannot hold a NUL byte");
    ensure!(global.is_function() || facts.module.function(id).is_none(), "only a function can have a body");
    check_linking(facts, global)?;
    global.constants().try_for_each(|constant| facts.check_constant(constant))?;
    super::global_attachment::check(facts, global)?;
    match global.kind() {
        GlobalKind::Function => header::check(facts, id, checked),
        GlobalKind::Variable => check_variable(facts, global),
        GlobalKind::Alias => check_alias(facts.ctx, global),
        GlobalKind::IFunc => check_ifunc(facts.module, global),
    }
}

fn check_linking(facts: &Facts<'_>, global: &Global) -> Check {
    let module = facts.module;
    let (linkage, is_declaration) = (global.linkage(), global.is_declaration());
    let is_external = matches!(linkage, Linkage::External | Linkage::ExternWeak);
    ensure!(!is_declaration || is_external, "a declaration cannot have `{linkage}` linkage");
    ensure!(is_declaration || linkage != Linkage::ExternWeak, "a definition cannot have `extern_weak` linkage");
    if matches!(linkage, Linkage::Appending | Linkage::Common) {
        ensure!(global.kind() == GlobalKind::Variable, "only a variable can have `{linkage}` linkage");
    }
    let is_visible = global.visibility() == Visibility::Default;
    ensure!(is_visible || !linkage.is_local(), "a global with `{linkage}` linkage must have default visibility");
    ensure!(global.align().is_none_or(|align| align.bytes() <= 1 << 32), "an alignment cannot be more than 2^32");
    if global.dll_storage() == Some(DllStorage::Import) {
        let is_local = global.is_dso_local() || !is_visible && linkage != Linkage::ExternWeak;
        ensure!(!is_local, "a `dllimport` global cannot be `dso_local`, hidden or protected");
        ensure!(is_declaration || linkage == Linkage::AvailableExternally, "a `dllimport` global must be external");
    }
    if let Some(storage) = global.dll_storage() {
        let is_protected = storage != DllStorage::Import && global.visibility() == Visibility::Protected;
        let fits = !linkage.is_local() && (is_visible || is_protected);
        ensure_since!(facts.release, 16, fits, "a `{storage}` global cannot have this linkage or visibility");
    }
    if let Some(name) = global.comdat() {
        let text = name.text(module.context());
        ensure!(module.comdat(name).is_some(), "the comdat `${text:.200}` is not defined");
        ensure!(!is_declaration && linkage != Linkage::AvailableExternally, "a declaration cannot be in a comdat");
    }
    if linkage == Linkage::Private && global.name().is_some_and(|name| module.comdat(name).is_some()) {
        ensure!(!is_coff(module.triple()), "the key of a COFF comdat cannot have `private` linkage");
    }
    Ok(())
}

fn is_coff(triple: &[u8]) -> bool {
    let mut parts = triple.split(|&byte| byte == b'-');
    let is_windows = |part: &[u8]| [&b"win"[..], b"mingw", b"cygwin", b"uefi"].iter().any(|os| part.starts_with(os));
    triple.ends_with(b"coff") || parts.any(is_windows) && !triple.ends_with(b"elf") && !triple.ends_with(b"macho")
}

fn check_variable(facts: &Facts<'_>, global: &Global) -> Check {
    let (ctx, ty) = (facts.ctx, global.value_type());
    let can_be_held = !matches!(ty, Type::VOID | Type::LABEL | Type::METADATA | Type::TOKEN | Type::X86_AMX);
    ensure!(can_be_held && ty.is_first_class(ctx), "a variable cannot have type `{}`", ty.display(ctx));
    ensure!(!ty.is_scalable(ctx), "a variable cannot hold a scalable vector");
    facts.check_in_variable(ty)?;
    if let Some(value) = global.initializer() {
        ensure_since!(facts.release, 21, ty.is_sized(ctx), "an initializer needs a type with a size");
        let (wanted, found) = (ty.display(ctx), value.ty(ctx).display(ctx));
        ensure!(value.ty(ctx) == ty, "a variable of type `{wanted}` has an initializer of type `{found}`");
        if global.linkage() == Linkage::Common {
            ensure!(value.is_zero(ctx), "a `common` variable must start as zero");
            ensure!(!global.is_constant(), "a `common` variable cannot be constant");
            ensure!(global.comdat().is_none(), "a `common` variable cannot be in a comdat");
        }
    }
    let element = match *ty.kind(ctx) {
        TypeKind::Array { element, .. } => Some(element),
        _ => None,
    };
    let is_appending = global.linkage() == Linkage::Appending;
    ensure!(!is_appending || element.is_some(), "an `appending` variable must be an array");
    let name = global.name().map_or("".into(), |name| name.text(ctx));
    let check_list = match &**name {
        b"llvm.global_ctors" | b"llvm.global_dtors" => check_constructors,
        b"llvm.used" | b"llvm.compiler.used" => check_used,
        _ => return Ok(()),
    };
    ensure!(is_appending || global.is_declaration(), "`@{name}` must have `appending` linkage");
    element.map_or(Ok(()), |element| check_list(facts.module, element, global.initializer()))
}

fn check_constructors(module: &Module, element: Type, _: Option<Const>) -> Check {
    let ctx = module.context();
    let is_constructor = |ty: Type| {
        ty.address_space(ctx) == Some(ctx.data_layout().program_space())
            && ty.pointee(ctx).is_none_or(|code| code == ctx.function_type(Type::VOID, &[], false))
    };
    let fits = match *element.as_struct(ctx).map_or(&[][..], |ty| ty.fields()) {
        [Type::I32, code, data] => is_constructor(code) && data.is_pointer(ctx),
        _ => false,
    };
    ensure!(fits, "a list of constructors or destructors must hold structs of an `i32`, a function and a pointer");
    Ok(())
}

fn check_used(module: &Module, element: Type, list: Option<Const>) -> Check {
    let ctx = module.context();
    ensure!(element.is_pointer(ctx), "a list of used globals must hold pointers");
    let Some(list) = list else { return Ok(()) };
    let is_listed = matches!(list.kind(ctx), ConstKind::Aggregate(members) if !members.is_empty());
    let is_global =
        |member: &Const| member.strip_pointer_casts(ctx).as_global(ctx).is_some_and(|id| module[id].name().is_some());
    ensure!(is_listed && list.operands(ctx).iter().all(is_global), "a list of used globals must name globals");
    Ok(())
}

fn check_alias(ctx: &Context, alias: &Global) -> Check {
    let Some(target) = alias.initializer() else { fail!("an alias needs a target") };
    let (wanted, found) = (alias.address().ty(ctx), target.ty(ctx));
    ensure!(
        wanted == found,
        "an alias needs a target of type `{}`, found `{}`",
        wanted.display(ctx),
        found.display(ctx)
    );
    let is_address = matches!(target.kind(ctx), ConstKind::Global(_) | ConstKind::Expr(_));
    ensure!(is_address, "the target of an alias must be a global or a constant expression");
    Ok(())
}

fn check_ifunc(module: &Module, ifunc: &Global) -> Check {
    let ctx = module.context();
    ensure!(ifunc.linkage() != Linkage::AvailableExternally, "an ifunc cannot have `available_externally` linkage");
    let is_address_of_code = ifunc.value_type().as_function(ctx).is_some();
    ensure!(is_address_of_code || !ctx.has_typed_pointers(), "an ifunc must have a function type");
    let named = |global: &Global| {
        let id = global.initializer()?.strip_pointer_casts(ctx).as_global(ctx)?;
        Some(&module[id])
    };
    // A cycle of aliases has its own error, and the end of a very long chain is not worth the time.
    let mut chain = std::iter::successors(named(ifunc), |&global| named(global)).take(LONGEST_CHAIN).peekable();
    ensure!(chain.peek().is_some(), "the resolver of an ifunc must be a function");
    let Some(resolver) = chain.find(|global| global.kind() != GlobalKind::Alias) else { return Ok(()) };
    ensure!(resolver.is_function(), "the resolver of an ifunc must be a function");
    let is_defined = !resolver.is_declaration() && resolver.linkage() != Linkage::AvailableExternally;
    ensure!(is_defined, "the resolver of an ifunc must be defined");
    let result = resolver.value_type().as_function(ctx).map(|ty| ty.result());
    // Up to LLVM 13 a resolver could return any type.
    ensure!(
        ctx.has_typed_pointers() || result.is_some_and(|ty| ty.is_pointer(ctx)),
        "a resolver must return a pointer"
    );
    Ok(())
}

/// The globals that a constant names.
fn named_globals(ctx: &Context, root: Const) -> Vec<GlobalId> {
    let (mut found, mut seen, mut stack) = (Vec::new(), FxHashSet::default(), vec![root]);
    while let Some(constant) = stack.pop() {
        found.extend(constant.as_global(ctx));
        stack.extend(constant.operands(ctx).iter().filter(|&&part| seen.insert(part)));
    }
    found
}

/// Checks what each alias leads to, and that none leads back to itself.
pub(super) fn check_aliases(module: &Module, report: &mut Report) {
    let ctx = module.context();
    let (mut waiting, mut users) = (IdMap::<GlobalId, u32>::new(), IdMap::<GlobalId, Vec<GlobalId>>::new());
    let aliases: Vec<_> = module.globals().ids().filter(|&id| module[id].kind() == GlobalKind::Alias).collect();
    for &id in &aliases {
        let targets = module[id].initializer().map(|target| named_globals(ctx, target)).unwrap_or_default();
        for target in targets.into_iter().filter(|&target| module.globals().contains(target)) {
            report.check(|| module[id].place(ctx), check_target(&module[id], &module[target]));
            if module[target].kind() == GlobalKind::Alias {
                waiting[id] += 1;
                users[target].push(id);
            }
        }
    }
    let mut ready: Vec<_> = aliases.iter().copied().filter(|&id| waiting[id] == 0).collect();
    while let Some(id) = ready.pop() {
        for &user in &users[id] {
            waiting[user] -= 1;
            ready.extend((waiting[user] == 0).then_some(user));
        }
    }
    if let Some(&id) = aliases.iter().find(|&&id| waiting[id] > 0) {
        report.error(module[id].place(ctx), "aliases cannot form a cycle".to_owned());
    }
}

fn check_target(alias: &Global, target: &Global) -> Check {
    let is_elsewhere = |global: &Global| global.linkage() == Linkage::AvailableExternally;
    ensure!(!target.is_declaration(), "an alias must lead to a definition");
    ensure!(
        is_elsewhere(alias) == is_elsewhere(target),
        "an alias and its target must agree on `available_externally`"
    );
    let is_interposable = target.kind() == GlobalKind::Alias && target.linkage().is_interposable();
    ensure!(!is_interposable, "an alias cannot lead to an alias that linking may replace");
    Ok(())
}
