//! Mapping the input. Reading a large file instead costs a copy and a page
//! fault for every 4 KiB, before any other thread can start on it.

#![allow(unsafe_code)]

use std::fs::File;
use std::io;

use memmap2::{Mmap, MmapOptions};

pub(crate) fn map(file: &File) -> io::Result<Mmap> {
    // SAFETY: as for any compiler, the input must not be changed during the run. Output replaces a file by renaming.
    unsafe { MmapOptions::new().populate().map(file) }
}

/// Lets a mapped file out of the process's memory. Its pages come back if they are read again.
pub(crate) fn release(_file: &Mmap) {
    // SAFETY: the mapping is of a file and is never written, so its contents stay the same.
    #[cfg(unix)]
    let _ = unsafe { _file.unchecked_advise(memmap2::UncheckedAdvice::DontNeed) };
}
