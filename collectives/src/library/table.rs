//! What is known of library functions and variables, by name.

use irtool_conventions::builtin::WorkItem;
use irtool_conventions::spirv::BuiltIn;
use irtool_ir::IntPredicate;

use super::handles::open_mpi_handle;
use super::model::{Intrinsic, Model, Query};
use super::mpi::mpi_model;
use crate::registry::Returns::*;
use crate::registry::Role::*;
use crate::registry::{Paradigms, Returns, Role, Roles, Spelling, builtin_name, mpi_name};

/// What varies in these differs between processes, and between threads.
const fn effects(arguments: &'static [Role], result: Returns) -> Model {
    Model::Effects { roles: Roles::new(arguments).returning(result), by_process: true }
}

/// What varies in these differs between threads alone.
const fn thread_effects(arguments: &'static [Role], result: Returns) -> Model {
    Model::Effects { roles: Roles::new(arguments).returning(result), by_process: false }
}

const PURE: Model = effects(&[], Derived);

/// A name that ends in `*` is a prefix. One outside any namespace is given without mangling. The first match counts.
#[rustfmt::skip]
const MODELS: &[(&[&str], Model)] = &[
    // LLVM
    (&["llvm.dbg.*", "llvm.lifetime.*", "llvm.assume", "llvm.experimental.noalias.*", "llvm.va_end*", "llvm.prefetch*",
       "llvm.stackrestore*", "llvm.invariant.*", "llvm.var.annotation*"], Model::Nothing),
    (&["llvm.trap", "llvm.ubsantrap"], Model::Abort),
    (&["llvm.memcpy*", "llvm.memmove*", "memcpy", "memmove"], Model::Intrinsic(Intrinsic::Copy)),
    (&["llvm.memset*", "memset"], Model::Intrinsic(Intrinsic::Set)),
    (&["llvm.expect.*", "llvm.threadlocal.*", "llvm.launder.*", "llvm.ssa.copy*", "llvm.ptr.annotation*",
       "llvm.eh.typeid.*"], Model::Intrinsic(Intrinsic::Identity)),
    (&["llvm.smin.*"], Model::Intrinsic(Intrinsic::Extreme(IntPredicate::Slt))),
    (&["llvm.smax.*"], Model::Intrinsic(Intrinsic::Extreme(IntPredicate::Sgt))),
    (&["llvm.umin.*"], Model::Intrinsic(Intrinsic::Extreme(IntPredicate::Ult))),
    (&["llvm.umax.*"], Model::Intrinsic(Intrinsic::Extreme(IntPredicate::Ugt))),
    (&["llvm.abs.*"], Model::Intrinsic(Intrinsic::Absolute)),
    (&["llvm.va_copy*"], Model::Intrinsic(Intrinsic::VaCopy)),
    (&["llvm.va_start*"], Model::Intrinsic(Intrinsic::VaStart)),
    // C and C++
    (&["exit", "_exit", "_Exit", "quick_exit"], Model::Exit),
    (&["abort", "__assert_fail", "_ZSt9terminatev", "upcr_global_exit"], Model::Abort),
    (&["longjmp", "_longjmp", "siglongjmp", "__longjmp_chk", "llvm.eh.sjlj.longjmp"], Model::Jump),
    (&["__cxa_throw", "__cxa_rethrow"], Model::Throw),
    (&["malloc", "aligned_alloc", "memalign", "_Znwm*", "_Znam*", "_Znwj*", "_Znaj*", "__cxa_allocate_exception"],
        Model::Intrinsic(Intrinsic::Allocate)),
    (&["calloc"], Model::Intrinsic(Intrinsic::AllocateZeros)),
    (&["realloc"], Model::Intrinsic(Intrinsic::Reallocate)),
    (&["posix_memalign"], effects(&[Allocation], Derived)),
    (&["free", "_ZdlPv*", "_ZdaPv*", "__cxa_atexit"], Model::Nothing),
    (&["srand", "srandom", "srand48"], Model::Intrinsic(Intrinsic::Seed)),
    (&["rand", "random", "drand48", "lrand48", "mrand48"], Model::Intrinsic(Intrinsic::Random)),
    (&["printf", "fprintf", "vprintf", "vfprintf", "__printf_chk", "__fprintf_chk", "puts", "fputs", "fwrite", "write",
       "perror", "fflush", "fopen", "fopen64", "open", "access", "getenv", "strlen", "strcmp", "strncmp", "strcasecmp",
       "strchr", "strrchr", "strstr", "strdup", "memcmp", "bcmp", "atoi", "atol", "atoll", "atof", "_ZNSolsE*",
       "_ZStls*", "_ZSt16__ostream_insert*", "_ZNSo9_M_insert*"], PURE),
    (&["sprintf", "snprintf", "vsprintf", "vsnprintf", "strcpy", "strncpy", "fgets", "fread"],
        effects(&[Out], Derived)),
    (&["read", "pread", "strtol", "strtoul", "strtoll", "strtoull", "strtof", "strtod", "__isoc23_strto*"],
        effects(&[In, Out], Derived)),
    (&["sscanf", "fscanf", "__isoc99_sscanf", "__isoc99_fscanf", "__isoc23_sscanf", "__isoc23_fscanf"],
        effects(&[In, In, AllOut], Derived)),
    // A launcher gives its standard input to one process.
    (&["stdin", "__stdinp", "_ZSt3cin", "_ZNSt3__13cinE"], Model::StandardInput),
    (&["scanf", "__isoc99_scanf", "__isoc23_scanf"],
        effects(&[In, VaryingOut, VaryingOut, VaryingOut, VaryingOut, VaryingOut, VaryingOut, VaryingOut], Varying)),
    (&["getchar", "clock", "getpid", "gettid", "gethostid", "sched_getcpu", "arc4random", "omp_get_wtime", "clock64",
       "llvm.readcyclecounter", "llvm.x86.rdtsc", "llvm.nvvm.read.ptx.sreg.clock*", "_ZNSt13random_device9_M_getvalEv",
       "_ZNSt6chrono3_V212system_clock3nowEv", "_ZNSt6chrono3_V212steady_clock3nowEv",
       "_ZNSt3__16chrono12system_clock3nowEv", "_ZNSt3__16chrono12steady_clock3nowEv"], effects(&[], Varying)),
    (&["time", "gettimeofday", "times", "gethostname", "uname", "getrandom"], effects(&[VaryingOut], Varying)),
    (&["clock_gettime", "getrusage"], effects(&[In, VaryingOut], Derived)),
    // OpenMP
    (&["__kmpc_fork_call", "__kmpc_fork_teams"], Model::Fork),
    (&["__kmpc_omp_task*", "__kmpc_taskloop*", "__kmpc_fork_call_if"], Model::Unknown),
    (&["omp_get_thread_num", "__kmpc_global_thread_num"], Model::Query(Query::ThreadNumber)),
    (&["omp_get_num_threads"], Model::Query(Query::ThreadCount)),
    (&["omp_get_max_threads"], Model::Query(Query::MostThreads)),
    (&["__kmpc_push_num_threads"], Model::TeamSize { is_once: true }),
    (&["omp_set_num_threads"], Model::TeamSize { is_once: false }),
    (&["__kmpc_master"], Model::Query(Query::IsMaster)),
    (&["__kmpc_masked", "omp_test_lock"], thread_effects(&[], VaryingFlag)),
    (&["__kmpc_dispatch_next_4*"],
        thread_effects(&[In, In, VaryingInt, VaryingInt, VaryingInt, VaryingInt], VaryingFlag)),
    (&["__kmpc_dispatch_next_8*"],
        thread_effects(&[In, In, VaryingInt, VaryingLong, VaryingLong, VaryingLong], VaryingFlag)),
    (&["__kmpc_critical*", "omp_set_lock"], Model::Critical(true)),
    (&["__kmpc_end_critical", "omp_unset_lock"], Model::Critical(false)),
    // UPC
    (&["gasneti_mynode"], Model::Query(Query::Rank)),
    (&["gasneti_nodes"], Model::Query(Query::Size)),
    // CUDA
    (&["llvm.nvvm.read.ptx.sreg.tid.x"], Model::Query(Query::LocalId(Some(0)))),
    (&["llvm.nvvm.read.ptx.sreg.tid.y"], Model::Query(Query::LocalId(Some(1)))),
    (&["llvm.nvvm.read.ptx.sreg.tid.z"], Model::Query(Query::LocalId(Some(2)))),
    (&["llvm.nvvm.read.ptx.sreg.ntid.x"], Model::Query(Query::LocalSize(Some(0)))),
    (&["llvm.nvvm.read.ptx.sreg.ntid.y"], Model::Query(Query::LocalSize(Some(1)))),
    (&["llvm.nvvm.read.ptx.sreg.ntid.z"], Model::Query(Query::LocalSize(Some(2)))),
    (&["llvm.nvvm.read.ptx.sreg.warpid"], Model::Query(Query::SubGroupId)),
    (&["llvm.nvvm.read.ptx.sreg.laneid"], Model::Query(Query::Lane)),
    (&["llvm.nvvm.read.ptx.sreg.warpsize"], Model::Query(Query::SubGroupSize)),
    // The atomic functions of any library, and not only the builtins.
    (&["atomic_load*", "__spirv_AtomicLoad"], PURE),
    (&["atomic_*", "atom_*", "__spirv_Atomic*", "llvm.nvvm.atomic.*"], thread_effects(&[VaryingInt], Varying)),
    (&["llvm.*"], Model::Intrinsic(Intrinsic::Other)),
    (&["__kmpc_*", "omp_*", "_upcr_*", "upcr_*", "vload*"], PURE),
];

fn work_item_query(variable: BuiltIn) -> Option<Query> {
    Some(match variable {
        BuiltIn::LocalInvocationId => Query::LocalId(None),
        BuiltIn::WorkgroupSize | BuiltIn::EnqueuedWorkgroupSize => Query::LocalSize(None),
        BuiltIn::GlobalInvocationId => Query::GlobalId,
        BuiltIn::GlobalSize => Query::GlobalSize,
        BuiltIn::WorkgroupId => Query::GroupId,
        BuiltIn::NumWorkgroups => Query::GroupCount,
        BuiltIn::LocalInvocationIndex | BuiltIn::GlobalLinearId => Query::LinearId,
        BuiltIn::SubgroupId => Query::SubGroupId,
        BuiltIn::SubgroupLocalInvocationId => Query::Lane,
        BuiltIn::SubgroupSize | BuiltIn::SubgroupMaxSize => Query::SubGroupSize,
        _ => return None,
    })
}

impl Model {
    pub(crate) fn of(name: &[u8]) -> Option<Self> {
        if let Some(spelling) = Spelling::by_name(name, Paradigms::all()) {
            return Some(Self::Collective(spelling));
        } else if let Some(name) = mpi_name(name) {
            return Some(mpi_model(&name));
        } else if let Some(handle) = open_mpi_handle(name) {
            return Some(Self::Handle(handle));
        }
        let name = builtin_name(name)?;
        if let Some(query) = WorkItem::named(name).and_then(|function| work_item_query(function.variable)) {
            return Some(Self::Query(query));
        }
        let matches =
            |pattern: &str| pattern.strip_suffix('*').map_or(pattern == name, |prefix| name.starts_with(prefix));
        MODELS.iter().find(|(patterns, _)| patterns.iter().copied().any(matches)).map(|entry| entry.1)
    }
}
