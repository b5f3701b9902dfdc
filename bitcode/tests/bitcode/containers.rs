//! Wrappers, several modules in a file, archives and objects.

use irtool_bitcode::{is_bitcode, members, read};

use crate::assemble;

fn module_named(name: &str) -> Vec<u8> {
    assemble(&format!("@{name} = global i32 0"), 22)
}

/// The name of each member, and of the one global in it.
fn contents(file: &[u8]) -> Vec<String> {
    assert!(is_bitcode(file));
    let describe = |member: &irtool_bitcode::Member<'_>| {
        let global = member.symbols().unwrap()[0].name();
        assert!(member.read().unwrap().find_global(global).is_some());
        format!("{}:{global}", member.name().unwrap_or_default())
    };
    members(file).unwrap().iter().map(describe).collect()
}

fn wrapped(bitcode: &[u8]) -> Vec<u8> {
    let header = [0x0b17_c0de, 0, 20, bitcode.len() as u32, 7].map(u32::to_le_bytes);
    [header.as_flattened(), bitcode, &[0; 8]].concat()
}

fn archive(files: &[(&str, &[u8])]) -> Vec<u8> {
    let mut bytes = b"!<arch>\n".to_vec();
    for (name, data) in files {
        bytes.extend(format!("{:<16}{:<32}{:<10}`\n", format!("{name}/"), 0, data.len()).bytes());
        bytes.extend(data.iter().chain(&b"\n"[..data.len() % 2]));
    }
    bytes
}

/// A 64-bit ELF file with one section, besides that of the sections' names.
fn object(section: &str, data: &[u8]) -> Vec<u8> {
    let names = format!("\0{section}\0").into_bytes();
    let (names_at, data_at) = (256u64, 256 + names.len() as u64);
    let header = [0x0001_0102_464c_457f, 0, 0x0001_003e_0001, 0, 0, 64, 64 << 32, 1 << 48 | 3 << 32 | 64 << 16];
    let of_names = [3 << 32, 0, 0, names_at, names.len() as u64, 0, 1, 0];
    let of_data = [1 << 32 | 1, 0, 0, data_at, data.len() as u64, 0, 1, 0];
    let tables = [header, [0; 8], of_names, of_data].into_iter().flatten().flat_map(u64::to_le_bytes);
    tables.chain(names).chain(data.iter().copied()).collect()
}

#[test]
fn modules_are_found_in_every_container() {
    let (a, b) = (module_named("a"), module_named("b"));
    assert_eq!(contents(&wrapped(&a)), [":a"]);
    assert_eq!(contents(&[&a, &b[4..]].concat()), [":a", ":b"]);
    assert_eq!(contents(&object(".llvmbc", &[&a[..], &[0; 3], &b].concat())), [":a", ":b"]);
    let files =
        [("notes", &b"odd"[..]), ("a.bc", &a), ("code.o", &object(".text", &a)), ("b.o", &object(".llvmbc", &b))];
    assert_eq!(contents(&archive(&files)), ["a.bc:a", "b.o:b"]);
}

#[test]
fn one_module_is_expected_of_a_whole_file() {
    let a = module_named("a");
    let message = |file: &[u8]| read(file).unwrap_err().message().to_owned();
    assert!(read(archive(&[("a.bc", &a)])).is_ok());
    assert_eq!(message(&[&a, &a[4..]].concat()), "the file holds 2 modules, where one is expected");
    assert_eq!(message(&object(".text", &a)), "the file holds no bitcode");
    assert_eq!(message(b"define"), "this is not LLVM bitcode");
}

#[test]
fn a_fault_in_a_member_has_its_name_and_the_offset_in_the_file() {
    let cut = &module_named("a")[..80];
    let (alone, inside) = (read(cut).unwrap_err(), read(archive(&[("cut.bc", cut)])).unwrap_err());
    assert_eq!(inside.message(), "a block is cut short, in the member cut.bc");
    assert_eq!(inside.offset(), alone.offset() + 68);
}
