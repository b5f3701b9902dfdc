//! The module around the functions: its target, its variables and its entry.

use irtool_ir::{Align, CallingConv, Const, Global, GlobalId, GlobalKind, Linkage, Module, Type};

use super::constants::{byte_address, constant, integer};
use super::function::{Helper, Object, Role, Writer};
use super::rng::Rng;
use super::types::{TypePool, holds_pointer};
use super::{Built, CONSTANT, Feature, GENERIC, GLOBAL, GenerateOptions, LOCAL, Program, WINDOW_ALIGN, WINDOW_SIZE};

/// What all the functions of a program share.
#[derive(Debug)]
pub(super) struct Setting<'a> {
    pub(super) options: &'a GenerateOptions,
    pub(super) type_pool: TypePool,
    /// The window inside a global variable.
    pub(super) global_window: Const,
    pub(super) local_window: Const,
    pub(super) objects: Vec<Object>,
    /// The output and the input, unless they are a kernel's arguments.
    pub(super) buffers: Option<[Const; 2]>,
    /// Whether masked accesses and lifetime markers have the signatures that they had before LLVM 22.
    pub(super) has_old_intrinsics: bool,
}

impl Setting<'_> {
    /// Whether there is a window of this address space that a constant can name anywhere.
    pub(super) fn has_constant_window(&self, space: u32) -> bool {
        space == GLOBAL || space == GENERIC && self.options.has(Feature::GenericPointersEverywhere)
    }
}

pub(super) fn entry_name(options: &GenerateOptions) -> &'static str {
    if options.has(Feature::Kernel) { "test" } else { "main" }
}

/// The module and its input.
pub(super) fn generate(words: &[u64], options: &GenerateOptions) -> Built<(Module, Vec<i32>)> {
    let (&first, statements) = words.split_first().unwrap_or((&0, &[]));
    let rng = Rng::new(first);
    let mut module = if options.has(Feature::TypedPointers) { Module::with_typed_pointers() } else { Module::new() };
    module.set_data_layout(options.layout.clone());
    if options.has(Feature::Kernel) {
        let is_64_bit = options.layout.pointer_width(GLOBAL) == 64;
        module.set_triple(if is_64_bit { "spir64-unknown-unknown" } else { "spir-unknown-unknown" });
    }

    let input: Vec<i32> = (0..WINDOW_SIZE / 4).map(|_| integer(&rng, 32).to_i64().unwrap_or(0) as i32).collect();
    let setting = add_variables(&mut module, &rng, options, &input);
    let entry = add_entry(&mut module, options);

    // A function may ask for more helpers, which are written after it.
    let mut helpers: Vec<Helper<'_>> = Vec::new();
    Writer::write(&mut module, entry, Role::Entry, statements, Rng::new(rng.word()), &setting, &mut helpers)?;
    let mut written = 0;
    while let Some(&helper) = helpers.get(written) {
        let rng = Rng::new(helper.seed);
        Writer::write(&mut module, helper.id, Role::Helper(helper), helper.statements, rng, &setting, &mut helpers)?;
        written += 1;
    }
    Ok((module, input))
}

fn add_entry(module: &mut Module, options: &GenerateOptions) -> GlobalId {
    let ctx = module.context();
    if !options.has(Feature::Kernel) {
        return module.add_function(entry_name(options), ctx.function_type(Type::I32, &[], false));
    }
    let ty = ctx.function_type(Type::VOID, &[ctx.pointer_to(Type::I32, GLOBAL); 2], false);
    let kernel = module.add_function(entry_name(options), ty);
    module[kernel].set_calling_conv(CallingConv::SPIR_KERNEL);
    kernel
}

fn add_variables<'a>(module: &mut Module, rng: &Rng, options: &'a GenerateOptions, input: &[i32]) -> Setting<'a> {
    let (ctx, globals) = module.context_and_globals_mut();
    let mut add = |name: &str, kind, space, linkage, initializer: Const, ty: Type, align: Option<Align>| {
        let mut global = Global::new(kind, ty, space);
        global.set_linkage(linkage).set_initializer(Some(initializer)).set_align(align).set_constant(space == CONSTANT);
        let id = globals.add(ctx, name, global);
        globals[id].address()
    };
    let mut add_words = |name, space, linkage, initializer: Const| {
        add(name, GlobalKind::Variable, space, linkage, initializer, initializer.ty(ctx), Align::new(WINDOW_ALIGN))
    };
    let words = |bytes: u64| ctx.array_type(Type::I32, bytes / 4);

    let buffers = (!options.has(Feature::Kernel)).then(|| {
        let input: Vec<Const> = input.iter().map(|&word| ctx.const_int(Type::I32, word.into())).collect();
        let output = ctx.const_zero(words(4 * Program::OUTPUT_WORDS as u64));
        [("output", output), ("input", ctx.const_aggregate(words(WINDOW_SIZE), &input))]
            .map(|(name, words)| byte_address(ctx, add_words(name, GLOBAL, Linkage::External, words), 0))
    });
    let local_window =
        byte_address(ctx, add_words("shared", LOCAL, Linkage::Internal, ctx.undef(words(WINDOW_SIZE))), 0);
    let offset = rng.pick(&[0, WINDOW_ALIGN]);
    let contents = constant(ctx, rng, words(offset + WINDOW_SIZE), local_window);
    let mut state = add_words("state", GLOBAL, Linkage::Internal, contents);
    if rng.one_in(8) {
        state = add("state.alias", GlobalKind::Alias, GLOBAL, Linkage::Internal, state, contents.ty(ctx), None);
    }

    let mut setting = Setting {
        options,
        type_pool: TypePool::new(ctx, rng, options),
        global_window: byte_address(ctx, state, offset),
        local_window,
        objects: Vec::new(),
        buffers,
        has_old_intrinsics: rng.one_in(2) || ctx.has_typed_pointers(),
    };
    for (name, space) in [("table", CONSTANT), ("variable", GLOBAL), ("other", GLOBAL)] {
        let ty = if rng.one_in(2) { setting.type_pool.aggregate(rng) } else { setting.type_pool.any(ctx, rng) };
        if !holds_pointer(ctx, ty, &|space| !setting.has_constant_window(space)) {
            let (initializer, align) = (constant(ctx, rng, ty, setting.global_window), ty.abi_align(ctx));
            let address = add(name, GlobalKind::Variable, space, Linkage::Internal, initializer, ty, align);
            let align = align.unwrap_or(Align::ONE);
            setting.objects.push(Object { pointer: address.into(), ty, align, is_writable: space != CONSTANT });
        }
    }
    setting
}
