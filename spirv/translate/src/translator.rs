//! The state of one translation, and the order of its steps.

use std::fmt;

use irtool_ir::{Align, Const, Context, GlobalId, IdMap, Module, Place, Symbol};
use irtool_spirv::grammar::Entry;
use irtool_spirv::{BuiltIn, ExecutionMode, Extension, Id, InferError, Location, Target, Version};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::body::Locals;
use crate::debug::DebugInfo;
use crate::error::{self, Error, Result};
use crate::hooks::Hooks;
use crate::module::{FunctionHeader, Triple};
use crate::survey::Survey;
use crate::types::Types;
use crate::{DebugInfoVersion, Options, extensions};

/// The newest version that today's OpenCL runtimes take.
const DEFAULT_MAX_VERSION: Version = Version::V1_4;
/// The specification's universal limit on the bound of ids.
const MAX_BOUND: u32 = 4_194_303;

/// What is settled before translation starts.
pub(crate) struct Settings<'m> {
    pub(crate) module: &'m Module,
    pub(crate) options: &'m Options,
    pub(crate) triple: Triple,
    /// A bit for each address space whose pointers or offsets are not as wide as SPIR-V's.
    pub(crate) odd_spaces: u32,
    pub(crate) target: Target,
    /// The kinds of metadata that any instruction may have, if the module names them at all.
    pub(crate) decorations_kind: Option<Symbol>,
    pub(crate) nontemporal_kind: Option<Symbol>,
    /// The extension modules that are active, and those of them that do more than recognise builtins.
    pub(crate) builtin_hooks: Vec<&'static dyn Hooks>,
    pub(crate) hooks: Vec<&'static dyn Hooks>,
}

impl<'m> Settings<'m> {
    fn new(module: &'m Module, options: &'m Options) -> Result<Self> {
        let triple = Triple::of(module)?;
        if let Some(version) = triple.version.filter(|&version| options.max_version.is_some_and(|max| max < version)) {
            return Err(Error::lacking("the target triple", Some(version), &[]));
        }
        let max_version = triple.version.or(options.max_version).unwrap_or(DEFAULT_MAX_VERSION);
        let mut target = Target::new(max_version).with_extensions(options.extensions.iter());
        let is_non_semantic = options.preserve_auxdata || options.debug_info_version != DebugInfoVersion::OpenCl100;
        if is_non_semantic && !options.extensions.forbids_non_semantic_info {
            target.set_allowed(Extension::SPV_KHR_non_semantic_info, true);
        }
        // This extension only adds a type to the other's instruction, and cannot be declared without it.
        if target.allows(Extension::SPV_EXT_shader_atomic_float16_add) {
            target.set_allowed(Extension::SPV_EXT_shader_atomic_float_add, true);
        }
        let layout = module.context().data_layout();
        let is_odd =
            |&space: &u32| [layout.pointer_width(space), layout.index_width(space)] != [triple.pointer_width; 2];
        let mut settings = Self {
            module,
            options,
            odd_spaces: (0..u32::BITS).filter(is_odd).map(|space| 1 << space).sum(),
            triple,
            target,
            decorations_kind: module.context().find_symbol("spirv.Decorations"),
            nontemporal_kind: module.context().find_symbol("nontemporal"),
            builtin_hooks: Vec::new(),
            hooks: Vec::new(),
        };
        settings.builtin_hooks = extensions::ALL.iter().copied().filter(|hooks| hooks.is_active(&settings)).collect();
        settings.hooks = settings.builtin_hooks.iter().copied().filter(|hooks| !hooks.is_for_builtins_only()).collect();
        Ok(settings)
    }

    #[inline]
    pub(crate) fn allows(&self, extension: Extension) -> bool {
        self.target.allows(extension)
    }

    #[inline]
    pub(crate) fn allows_version(&self, version: Version) -> bool {
        version <= self.target.max_version()
    }

    /// Whether an opcode or an enumerant may be used, as far as the grammar says.
    pub(crate) fn provides(&self, entry: Option<&Entry>) -> bool {
        let Some(entry) = entry else { return false };
        let (version, extensions, capabilities) = (entry.version(), entry.extensions(), entry.capabilities());
        let is_listed = version.is_some_and(|version| self.allows_version(version))
            || extensions.iter().any(|&extension| self.allows(extension))
            || version.is_none() && extensions.is_empty();
        is_listed && (capabilities.is_empty() || capabilities.iter().any(|&each| self.target.supports(each)))
    }

    /// Refuses `construct` unless the extension is allowed.
    pub(crate) fn require(&self, extension: Extension, construct: impl fmt::Display) -> Result<()> {
        if self.allows(extension) { Ok(()) } else { Err(Error::needs_extension(construct, extension)) }
    }
}

/// One translation in progress. Its methods are spread over the crate by topic.
pub(crate) struct Translator<'m> {
    pub(crate) module: &'m Module,
    pub(crate) ctx: &'m Context,
    pub(crate) settings: &'m Settings<'m>,
    pub(crate) survey: &'m Survey,
    /// The SPIR-V module so far.
    pub(crate) out: irtool_spirv::Module,
    pub(crate) types: Types,
    pub(crate) constants: IdMap<Const, Option<Id>>,
    /// The `OpVariable` or `OpFunction` of each global that has one.
    pub(crate) globals: IdMap<GlobalId, Option<Id>>,
    pub(crate) headers: IdMap<GlobalId, Option<FunctionHeader>>,
    /// The variable of each built-in that is used, and the type that it holds.
    pub(crate) builtin_variables: FxHashMap<BuiltIn, (Id, Id)>,
    pub(crate) debug_info: Option<Box<DebugInfo>>,
    /// The execution modes that metadata spells out, by entry point.
    pub(crate) stated_modes: FxHashSet<(Id, ExecutionMode)>,
    pub(crate) constant_variables: FxHashMap<(Const, Align), Id>,
    pub(crate) variable_count: u32,
    /// The first decoration for which the capability `Shader` was declared.
    pub(crate) shader_decoration: Option<&'static str>,
    /// The function that is being translated.
    pub(crate) locals: Locals<'m>,
    /// How many types and constants are being translated inside one another.
    nesting: u32,
    /// The operations so far of the constant expression that is being translated.
    pub(crate) expanded: u32,
    /// An id whose maker is looked for: translation stops with an error at the place that makes it.
    watched: u32,
}

/// Translates a legal module.
pub(crate) fn run(module: &Module, options: &Options) -> Result<irtool_spirv::Module> {
    let settings = Settings::new(module, options)?;
    let survey = Survey::of(&settings);
    let mut translator = Translator::new(&settings, &survey, MAX_BOUND);
    translator.translate_module()?;
    translator.checkpoint()?;
    if let Err(cause) = translator.out.infer(&settings.target) {
        return Err(error::from_inference(&cause).at(translator.place_of(&cause).unwrap_or_default()));
    }
    translator.out.complete_interfaces();
    Ok(translator.out)
}

impl<'m> Translator<'m> {
    fn new(settings: &'m Settings<'m>, survey: &'m Survey, watched: u32) -> Self {
        Self {
            module: settings.module,
            ctx: settings.module.context(),
            settings,
            survey,
            out: crate::module::empty_module(settings),
            types: Types::default(),
            constants: IdMap::new(),
            globals: IdMap::new(),
            headers: IdMap::new(),
            builtin_variables: FxHashMap::default(),
            debug_info: None,
            stated_modes: FxHashSet::default(),
            constant_variables: FxHashMap::default(),
            variable_count: 0,
            shader_decoration: None,
            locals: Locals::default(),
            nesting: 0,
            expanded: 0,
            watched,
        }
    }

    fn translate_module(&mut self) -> Result<()> {
        self.describe_source()?;
        self.for_each_global(Self::declare_function)?;
        self.declare_structors()?;
        self.for_each_global(Self::declare_variable)?;
        self.debug_info = self.describe_module()?.map(Box::new);
        self.for_each_global(Self::define_function)?;
        self.explicit_execution_modes()?;
        self.for_each_global(Self::declare_entry_point)?;
        self.global_annotations()?;
        self.check_shader_rules()?;
        self.run_hooks(|hooks, t| hooks.finish(t))
    }

    fn for_each_global(&mut self, mut step: impl FnMut(&mut Self, GlobalId) -> Result<()>) -> Result<()> {
        self.module.globals().iter().try_for_each(|(id, global)| {
            step(self, id).and_then(|()| self.checkpoint()).map_err(|error| error.at(global.place(self.ctx)))
        })
    }

    /// Fails if what was just emitted broke a limit of the binary form. The caller adds the place.
    #[inline]
    pub(crate) fn checkpoint(&self) -> Result<()> {
        match self.out.error() {
            Some(misuse) => Err(Error::unsupported(format_args!("this {}: {}", misuse.op(), misuse.misuse()))),
            None if self.out.bound() > self.watched => Err(Error::unsupported(format_args!("over {MAX_BOUND} ids"))),
            None => Ok(()),
        }
    }

    /// Runs `step` one level deeper, which bounds the recursion over types and constants.
    pub(crate) fn nested<T>(&mut self, step: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        const MAX_NESTING: u32 = 255;
        if self.nesting >= MAX_NESTING {
            return Err(Error::unsupported(format_args!("a type or a constant nested over {MAX_NESTING} deep")));
        }
        self.nesting += 1;
        let result = step(self);
        self.nesting -= 1;
        result
    }

    /// Where the instruction that inference refused comes from. Places are not kept, so this translates again.
    #[cold]
    fn place_of(&self, cause: &InferError) -> Option<Place> {
        let function = match cause.site().location() {
            Location::Function(id, _) => Some(id),
            _ => None,
        };
        let id = cause.site().id().or(function)?;
        if let Some((global, _)) = self.globals.iter().find(|&(_, &held)| held == Some(id)) {
            return Some(self.module[global].place(self.ctx));
        }
        let stopped = Self::new(self.settings, self.survey, id.get()).translate_module().err()?;
        Some(stopped.place().clone())
    }
}
