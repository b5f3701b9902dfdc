//! Finding the modules in a file: plain or wrapped bitcode, an object file, or an archive of either.

use irtool_ir::{BStr, LlvmVersion};
use object::read::archive::ArchiveFile;
use object::{FileKind, Object, ObjectSection};

use crate::codes::{MAGIC, WRAPPER_MAGIC, block, other};
use crate::error::{Result, ensure, fault};
use crate::stream::{Block, Stream};
use crate::{MAX_MODULE_SIZE, ReadError};

/// The sections in which compilers keep a module beside its machine code.
const SECTIONS: [&[u8]; 3] = [b".llvmbc", b".llvm.lto", b"__bitcode"];

/// One module of a file, found and not yet decoded.
#[derive(Clone)]
pub struct Member<'a> {
    name: Option<&'a BStr>,
    producer: String,
    pub(crate) stream: Stream<'a>,
    pub(crate) block: Block,
    /// The names of its globals.
    pub(crate) strings: &'a [u8],
}

impl std::fmt::Debug for Member<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Member").field("name", &self.name).field("producer", &self.producer).finish_non_exhaustive()
    }
}

impl<'a> Member<'a> {
    /// The name of the file that holds it, if that is in an archive.
    pub fn name(&self) -> Option<&'a BStr> {
        self.name
    }

    /// What its writer calls itself, such as `LLVM19.1.7`. It is empty before LLVM 3.8.
    pub fn producer(&self) -> &str {
        &self.producer
    }

    /// The release that wrote it, if it names a known one.
    pub fn version(&self) -> Option<LlvmVersion> {
        LlvmVersion::new(self.release()?)
    }

    pub(crate) fn release(&self) -> Option<u32> {
        self.producer.strip_prefix("LLVM")?.trim_start().split('.').next()?.parse().ok()
    }

    /// Adds the member's name, and the producer if that may be the cause.
    pub(crate) fn explain(&self, error: ReadError) -> ReadError {
        let mut error = self.stream.locate_in(error, self.block);
        if !self.release().is_some_and(|release| (7..=22).contains(&release)) {
            let producer = if self.producer.is_empty() { "an LLVM older than 3.8" } else { &self.producer };
            error = error.noting(format_args!("; it was written by {producer:.60}, and LLVM 7 to 22 are read"));
        }
        in_member(error, self.name)
    }
}

fn in_member(error: ReadError, name: Option<&BStr>) -> ReadError {
    match name {
        Some(name) => error.noting(format_args!(", in the member {:.200}", name.to_string())),
        None => error,
    }
}

fn is_archive(bytes: &[u8]) -> bool {
    bytes.starts_with(&object::archive::MAGIC) || bytes.starts_with(&object::archive::THIN_MAGIC)
}

fn is_stream(bytes: &[u8]) -> bool {
    bytes.starts_with(MAGIC) || bytes.starts_with(WRAPPER_MAGIC)
}

/// Whether a file starts as bitcode does, or as an object file or an archive, which may hold some.
pub fn is_bitcode(bytes: &[u8]) -> bool {
    is_stream(bytes) || is_archive(bytes) || FileKind::parse(bytes).is_ok()
}

/// The modules in a bitcode file, an object file (ELF, Mach-O or COFF) or an archive such as an `.rlib`, in order.
///
/// The members of an archive that hold no bitcode are left out.
pub fn members(bytes: &[u8]) -> Result<Vec<Member<'_>>, ReadError> {
    let mut finder = Finder { file: bytes, name: None, found: Vec::new() };
    match bytes {
        _ if is_archive(bytes) => finder.archive(),
        _ if is_bitcode(bytes) => finder.file(bytes),
        _ => Err(fault!("this is not LLVM bitcode")),
    }
    .map_err(|error| in_member(error.at_byte(0), finder.name))?;
    Ok(finder.found)
}

struct Finder<'a> {
    file: &'a [u8],
    name: Option<&'a BStr>,
    found: Vec<Member<'a>>,
}

impl<'a> Finder<'a> {
    fn offset_of(&self, part: &[u8]) -> usize {
        part.as_ptr().addr().saturating_sub(self.file.as_ptr().addr()).min(self.file.len())
    }

    fn archive(&mut self) -> Result<()> {
        let damaged = |error| fault!("the archive is damaged: {error}");
        let archive = ArchiveFile::parse(self.file).map_err(damaged)?;
        ensure!(!archive.is_thin(), "this is a thin archive, whose members are other files: give those instead");
        let mut end = 0;
        for member in archive.members() {
            let member = member.map_err(|error| damaged(error).at_byte(end))?;
            self.name = Some(BStr::new(member.name()));
            let data = member.data(self.file).map_err(|error| damaged(error).at_byte(end))?;
            // The members of an AIX archive are found by their offsets, which could all be the same.
            ensure!(data.is_empty() || self.offset_of(data) >= end, "the members of the archive overlap");
            self.file(data).map_err(|error| error.at_byte(self.offset_of(data)))?;
            (self.name, end) = (None, end.max(self.offset_of(data) + data.len()));
        }
        Ok(())
    }

    fn file(&mut self, bytes: &'a [u8]) -> Result<()> {
        if is_stream(bytes) {
            return self.streams(bytes);
        } else if FileKind::parse(bytes).is_err() {
            return Ok(());
        }
        let damaged = |error| fault!("the object file is damaged: {error}");
        let object = object::File::parse(bytes).map_err(damaged)?;
        let section = object.sections().find(|section| section.name_bytes().is_ok_and(|name| SECTIONS.contains(&name)));
        match section.map(|section| section.data()).transpose().map_err(damaged)? {
            // `-fembed-bitcode=marker` leaves a section with no module.
            Some(data) if is_stream(data) => self.streams(data),
            _ => Ok(()),
        }
    }

    /// A linker joins the sections of its inputs, so one stream may follow another, after zeros.
    fn streams(&mut self, mut bytes: &'a [u8]) -> Result<()> {
        while is_stream(bytes) {
            let offset = self.offset_of(bytes);
            let length = self.maybe_wrapped(bytes).map_err(|error| error.at_byte(offset))?;
            let padding = bytes[length..].iter().take_while(|&&byte| byte == 0).count();
            bytes = &bytes[length + padding..];
        }
        Ok(())
    }

    /// Returns how many bytes it took.
    fn maybe_wrapped(&mut self, bytes: &'a [u8]) -> Result<usize> {
        if !bytes.starts_with(WRAPPER_MAGIC) {
            return self.stream(bytes);
        }
        let word = |index: usize| Some(u32::from_le_bytes(*bytes.get(4 * index..)?.first_chunk()?) as usize);
        let range = word(2).zip(word(3)).map(|(start, size)| start..start.saturating_add(size));
        let inner = range.and_then(|range| Some((bytes.get(range.clone())?, range.end)));
        let (inner, end) = inner.ok_or_else(|| fault!("the wrapper's bitcode is cut short"))?;
        ensure!(inner.starts_with(MAGIC), "the wrapper holds no bitcode");
        self.stream(inner).map(|_| end)
    }

    fn stream(&mut self, bytes: &'a [u8]) -> Result<usize> {
        let stream = Stream::new(bytes, self.offset_of(bytes));
        let (mut position, mut producer) = (MAGIC.len(), String::new());
        let (first, mut first_without_strings) = (self.found.len(), self.found.len());
        // As in LLVM, what is too short to be a block is padding.
        while bytes.len() > position + 8 && bytes[position] != 0 && !is_stream(&bytes[position..]) {
            let found = stream.top_block(position)?;
            position = (found.end / 8) as usize;
            match found.id {
                block::IDENTIFICATION => producer = identification(&stream, found)?,
                block::MODULE => {
                    ensure!(found.bits() / 8 <= MAX_MODULE_SIZE as u64, "the module is larger than the limit of 1 GiB");
                    let (name, producer, stream) = (self.name, std::mem::take(&mut producer), stream.clone());
                    self.found.push(Member { name, producer, stream, block: found, strings: &[] });
                }
                block::STRINGS => {
                    let mut cursor = stream.enter(found);
                    cursor.records(&mut Vec::new(), |_, _, _| Ok(()))?;
                    self.found[first_without_strings..].iter_mut().for_each(|member| member.strings = cursor.blob());
                    first_without_strings = self.found.len();
                }
                _ => {}
            }
        }
        if self.found.len() == first {
            return Err(stream.locate(fault!("the bitcode ends before any module"), 8 * position as u64));
        }
        Ok(position)
    }
}

fn identification(stream: &Stream<'_>, block: Block) -> Result<String> {
    let mut producer = String::new();
    stream.records(block, |code, mut record| {
        if code == other::PRODUCER {
            producer = String::from_utf8_lossy(&record.text()).into_owned();
        }
        let is_known = code != other::EPOCH || record.or_zero() == 0;
        ensure!(is_known, "{producer:.60} writes a later epoch of bitcode, and LLVM 7 to 22 are read");
        Ok(())
    })?;
    Ok(producer)
}
