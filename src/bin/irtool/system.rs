//! What the command asks of the system to run faster. None of it changes a result, and all the `unsafe` is here.

#![allow(unsafe_code)]

use std::fs::File;
use std::io;
use std::path::Path;

use memmap2::{Mmap, MmapOptions};

/// Maps a file, which spares a copy that no thread could help with.
pub(crate) fn map(file: &File) -> io::Result<Mmap> {
    // SAFETY: as for any compiler, the input must not be changed during the run. Output replaces a file by renaming.
    unsafe { MmapOptions::new().populate().map(file) }
}

/// Has the next 30 MB that this thread allocates come in huge pages. Faults on small ones are a quarter of a large run.
pub(crate) fn prefer_huge_pages() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    {
        const HUGE_PAGE: usize = 2 << 20;
        const ROOM: usize = 15 * HUGE_PAGE;
        // SAFETY: the options only keep a freed block in the heap, and the advice is about a block that is held.
        unsafe {
            libc::mallopt(libc::M_MMAP_THRESHOLD, (ROOM + HUGE_PAGE) as i32);
            libc::mallopt(libc::M_TRIM_THRESHOLD, 4 * ROOM as i32);
            let mut block = Vec::<u8>::with_capacity(ROOM);
            let start = block.as_mut_ptr();
            libc::madvise(
                start.add(start.addr().wrapping_neg() % HUGE_PAGE).cast(),
                ROOM - HUGE_PAGE,
                libc::MADV_HUGEPAGE,
            );
        }
    }
}

/// Swaps two files in one step, if that can be done. Renaming over a file would have ext4 write the new one to the disk.
#[cfg(target_os = "linux")]
pub(crate) fn swap_files(a: &Path, b: &Path) -> bool {
    use rustix::fs::{CWD, RenameFlags, renameat_with};
    renameat_with(CWD, a, CWD, b, RenameFlags::EXCHANGE).is_ok()
}

#[cfg(not(target_os = "linux"))]
pub(crate) fn swap_files(_: &Path, _: &Path) -> bool {
    false
}
