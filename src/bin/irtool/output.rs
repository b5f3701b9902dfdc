//! Writing results, so that a failed run leaves an existing file as it was.

use std::fs::{self, File};
use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};

use crate::report::Failure;

/// Writes to the file at `path`, or to standard output for `None` and `-`.
pub(crate) fn write(
    path: Option<&Path>,
    is_binary: bool,
    contents: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> Result<(), Failure> {
    let path = path.filter(|&path| path != Path::new("-"));
    let result = match path {
        None => write_stream(io::stdout().lock(), is_binary, contents)?,
        Some(path) if is_stream(path) => match File::options().append(true).open(path) {
            Ok(stream) => write_stream(stream, is_binary, contents)?,
            Err(error) => Err(error),
        },
        Some(path) => replace(path, contents),
    };
    match result {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            let name = path.map_or("standard output".into(), Path::to_string_lossy);
            Err(Failure::input(format_args!("cannot write {name}: {}", cause(path, &error))))
        }
        _ => Ok(()),
    }
}

/// Why a file could not be written. The error's own text may name a temporary file.
fn cause(path: Option<&Path>, error: &io::Error) -> String {
    let target = path.map(|path| follow_links(path.to_owned()));
    match target.as_deref().and_then(Path::parent) {
        Some(folder) if error.kind() == io::ErrorKind::NotFound && !Path::new(".").join(folder).exists() => {
            format!("the folder {} does not exist", folder.display())
        }
        _ if error.raw_os_error().is_some() => error.to_string(),
        _ => error.kind().to_string(),
    }
}

/// Writes text to standard output.
pub(crate) fn print(text: impl AsRef<[u8]>) -> Result<(), Failure> {
    write(None, false, |out| out.write_all(text.as_ref()))
}

/// Whether a path names a device or a pipe, which is written to and never replaced.
fn is_stream(path: &Path) -> bool {
    let names_descriptor = ["/dev/stdout", "/dev/stderr", "/dev/fd"].iter().any(|prefix| path.starts_with(prefix));
    names_descriptor || fs::metadata(path).is_ok_and(|metadata| !metadata.is_file())
}

fn write_stream(
    mut stream: impl Write + IsTerminal,
    is_binary: bool,
    contents: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> Result<io::Result<()>, Failure> {
    if is_binary && stream.is_terminal() {
        return Err(Failure::usage(
            "binary output is not written to a terminal: use `-o FILE`, or emit `ll` or `spvasm`",
        ));
    }
    Ok(contents(&mut stream).and_then(|()| stream.flush()))
}

/// Writes a file beside `path`, and moves it into place once it is whole.
fn replace(path: &Path, contents: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    let path = follow_links(std::path::absolute(path)?);
    let folder = path.parent().unwrap_or(&path);
    let mut file = tempfile::Builder::new().make_in(folder, |path| File::create_new(path))?;
    if let Ok(old) = fs::metadata(&path) {
        file.as_file().set_permissions(old.permissions())?;
    }
    contents(file.as_file_mut())?;
    file.persist(path)?;
    Ok(())
}

/// A symbolic link is written through and stays a link, even if its target is yet to be made.
fn follow_links(path: PathBuf) -> PathBuf {
    const MOST_LINKS: usize = 40;
    let targets = std::iter::successors(Some(path), |link| Some(link.parent()?.join(fs::read_link(link).ok()?)));
    targets.take(MOST_LINKS).last().unwrap_or_default()
}
