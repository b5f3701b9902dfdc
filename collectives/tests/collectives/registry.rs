//! Looking up collectives, and their argument positions against `mpi.h`.

use std::collections::{HashMap, HashSet};
use std::process::Command;

use irtool_collectives::{Binding, Collective, Completion, Kind, Paradigm, Paradigms, Spelling};

use crate::support::{mpi, mpi_includes, parse, run};

fn kind(name: &str) -> Option<Kind> {
    Collective::by_name(name, Paradigms::all()).map(Collective::kind)
}

#[test]
fn each_entry_has_its_own_kind_and_name_and_is_found_only_if_enabled() {
    let all = Collective::all();
    assert_eq!(all.iter().map(Collective::kind).collect::<HashSet<_>>().len(), all.len());
    for entry in all {
        let name = match entry.paradigm() {
            Paradigm::OpenCl => format!("_Z{}{}j", entry.name().len(), entry.name()),
            _ => entry.name().to_owned(),
        };
        assert_eq!(entry.kind().collective(), entry);
        assert_eq!(Collective::by_name(&name, entry.paradigm().into()), Some(entry));
        assert_eq!(Collective::by_name(&name, Paradigms::all() - entry.paradigm().into()), None);
    }
}

#[test]
fn mpi_has_many_spellings() {
    let binding = |name| {
        Spelling::by_name(name, Paradigms::MPI).map(|spelling| (spelling.collective().kind(), spelling.binding()))
    };
    for name in ["MPI_Bcast", "PMPI_Bcast", "MPI_Bcast_c", "PMPI_Bcast_c"] {
        assert_eq!(binding(name), Some((Kind::MpiBcast, Binding::C)), "{name}");
    }
    for name in ["mpi_bcast_", "pmpi_bcast_", "mpi_bcast__", "MPI_BCAST", "mpi_bcast_f08_"] {
        assert_eq!(binding(name), Some((Kind::MpiBcast, Binding::Fortran)), "{name}");
    }
    for name in ["MPI_Send", "MPI_bcast", "mpi_bcast", "MPI_Barrier_c", "MPI_", "barrier", ""] {
        assert_eq!(kind(name), None, "{name}");
    }
}

#[test]
fn the_three_forms_of_a_collective_differ() {
    let completion = |name| Collective::by_name(name, Paradigms::MPI).unwrap().completion();
    assert_eq!(
        ["MPI_Scan", "MPI_Iscan", "MPI_Scan_init"].map(completion),
        [Completion::Blocking, Completion::NonBlocking, Completion::Persistent]
    );
}

#[test]
fn a_communicator_is_traced_through_loads_and_copies() {
    let module = parse(&mpi("@kept = global i32 0\ndeclare i32 @MPI_Finalize()
        define void @f(i32 %comm) {
          %copy = alloca i32\nstore i32 %comm, ptr %copy\n%a = load i32, ptr %copy\ncall i32 @MPI_Barrier(i32 %a)
          %b = load i32, ptr @kept\ncall i32 @MPI_Barrier(i32 %b)
          call i32 @MPI_Finalize()\nret void\n}"));
    let function = module.find_function("f").unwrap();
    let calls = function.instructions().filter_map(|inst| inst.as_call());
    let found: Vec<_> =
        calls.map(|call| Spelling::of_call(call, Paradigms::MPI).unwrap().collective().communicator(call)).collect();
    let kept = &module.globals()[module.find_global("kept").unwrap()];
    assert_eq!(found, [Some(function.arg(0)), Some(kept.address().into()), None]);
    assert_eq!(Collective::of_function(module.context(), kept, Paradigms::all()), None);
    let finalize = &module.globals()[module.find_global("MPI_Finalize").unwrap()];
    assert_eq!(
        Collective::of_function(module.context(), finalize, Paradigms::MPI),
        Some(Kind::MpiFinalize.collective())
    );
}

#[test]
#[ignore = "needs mpicc"]
fn argument_positions_are_those_of_the_header() {
    let header = run(Command::new("mpicc").args(mpi_includes()).args(["-E", "-P", "-x", "c", "-"]), "#include <mpi.h>");
    let prototypes: HashMap<&str, Vec<&str>> = header
        .split(';')
        .filter_map(|declaration| declaration.trim().strip_prefix("int ")?.split_once(')')?.0.split_once('('))
        .map(|(name, parameters)| (name, parameters.split(',').map(str::trim).collect()))
        .collect();
    for entry in Collective::all().iter().filter(|entry| entry.paradigm() == Paradigm::Mpi) {
        let large = format!("{}_c", entry.name());
        assert_eq!(kind(&large).is_some(), prototypes.contains_key(&*large), "{large}");
        for name in [entry.name(), &format!("P{}", entry.name())].into_iter().chain(kind(&large).map(|_| &*large)) {
            let position =
                |is_it: &dyn Fn(&str) -> bool| prototypes[name].iter().position(|parameter| is_it(parameter));
            let is_handle =
                |parameter: &str| ["MPI_Comm", "MPI_Win", "MPI_File"].contains(&parameter.split(' ').next().unwrap());
            let is_root = |parameter: &str| {
                parameter == "int root" || (parameter == "int local_leader" && entry.communicator_argument().is_some())
            };
            assert_eq!(
                entry.communicator_argument(),
                position(&|parameter| is_handle(parameter) && !parameter.contains("*new")),
                "{name}"
            );
            assert_eq!(entry.root_argument(), position(&is_root), "{name}");
            assert_eq!(entry.operation_argument(), position(&|parameter| parameter.starts_with("MPI_Op ")), "{name}");
            assert_eq!(
                !entry.is_blocking(),
                position(&|parameter| parameter.starts_with("MPI_Request ")).is_some(),
                "{name}"
            );
        }
    }
}

#[test]
fn each_opencl_entry_is_a_builtin_of_the_same_work_items() {
    use irtool_collectives::Scope;
    use irtool_conventions::builtin::{Builtin, Convergence};
    use irtool_conventions::mangling::{ParamType, Primitive};

    let int = ParamType::Primitive(Primitive::Int);
    let row = |builtin: Builtin| {
        let name = builtin.signature(&[], &int)?.name().trim_start_matches('_').to_owned();
        Some((name, builtin.convergence()?))
    };
    let builtins: HashMap<_, _> = Builtin::all().filter_map(row).collect();
    for entry in Collective::all().iter().filter(|entry| entry.paradigm() == Paradigm::OpenCl) {
        let expected = match entry.scope() {
            Scope::Team => Convergence::WorkGroup,
            Scope::SubGroup => Convergence::SubGroup,
            _ => Convergence::Stated,
        };
        assert_eq!(builtins.get(entry.name().trim_start_matches('_')), Some(&expected), "{}", entry.name());
    }
}
