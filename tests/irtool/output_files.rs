use std::fs;
use std::process::{Command, Stdio};

use crate::command::{SAMPLE, irtool};

#[test]
fn a_failed_run_leaves_the_old_output_and_nothing_else() {
    let folder = tempfile::tempdir().unwrap();
    let out = folder.path().join("out.ll");
    fs::write(&out, "precious").unwrap();
    assert_eq!(irtool(&["-", "-o", out.to_str().unwrap()], "nonsense").status, 1);
    assert_eq!(fs::read_to_string(&out).unwrap(), "precious");
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
}

#[test]
fn the_output_may_be_the_input() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("in.ll");
    fs::write(&path, "@g=global   i8 1").unwrap();
    irtool(&[path.to_str().unwrap(), "-o", path.to_str().unwrap()], "").text();
    assert_eq!(fs::read_to_string(&path).unwrap(), "\n@g = global i8 1\n");
}

#[test]
#[cfg(unix)]
fn links_permissions_and_devices_stay_what_they_are() {
    use std::os::unix::fs::{FileTypeExt, PermissionsExt, symlink};

    let folder = tempfile::tempdir().unwrap();
    let (target, link) = (folder.path().join("target.ll"), folder.path().join("link.ll"));
    fs::write(&target, "").unwrap();
    fs::set_permissions(&target, fs::Permissions::from_mode(0o640)).unwrap();
    symlink(&target, &link).unwrap();
    irtool(&[SAMPLE, "-o", link.to_str().unwrap()], "").text();
    assert!(link.is_symlink());
    assert!(fs::read_to_string(&target).unwrap().contains("@histogram"));
    assert_eq!(target.metadata().unwrap().permissions().mode() & 0o777, 0o640);

    fs::remove_file(&target).unwrap();
    irtool(&[SAMPLE, "-o", link.to_str().unwrap()], "").text();
    assert!(link.is_symlink() && target.is_file());

    irtool(&[SAMPLE, "-o", "/dev/null"], "").text();
    assert!(fs::metadata("/dev/null").unwrap().file_type().is_char_device());
}

#[test]
fn a_closed_pipe_is_no_error() {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let run =
        Command::new(env!("CARGO_BIN_EXE_irtool")).arg(SAMPLE).stdout(writer).stderr(Stdio::piped()).output().unwrap();
    assert_eq!((run.status.code(), &run.stderr[..]), (Some(0), &b""[..]));
}

#[test]
fn a_missing_folder_is_named() {
    let run = irtool(&[SAMPLE, "-o", "no/such/out.ll"], "");
    assert_eq!(run.status, 1);
    assert_eq!(run.stderr, "error: cannot write no/such/out.ll: the folder no/such does not exist\n");
}

#[test]
fn a_flag_of_translation_means_spirv_unless_the_format_is_given() {
    let folder = tempfile::tempdir().unwrap();
    let is_spirv = |name: &str, flags: &[&str]| {
        let out = folder.path().join(name);
        irtool(&[&[SAMPLE, "-o", out.to_str().unwrap()], flags].concat(), "").text();
        fs::read(out).unwrap().starts_with(b"\x03\x02\x23\x07")
    };
    assert!(is_spirv("k.out", &["--spirv-max-version=1.4"]));
    assert!(is_spirv("k", &["--spirv-fp-contract=on"]));
    assert!(!is_spirv("k.out", &[]));
    assert!(!is_spirv("k.ll", &["--spirv-fp-contract=on"]));
    assert!(!is_spirv("k.out", &["--spirv-fp-contract=on", "--emit", "ll"]));
}
