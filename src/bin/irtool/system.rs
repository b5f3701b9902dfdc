//! What the command asks of the system to run faster. None of it changes a result, and all the `unsafe` is here.

#![allow(unsafe_code)]

use std::fs::File;
use std::io;
use std::path::Path;

use memmap2::{Mmap, MmapOptions};

/// The text that repays starting one more thread.
const INPUT_FOR_A_THREAD: usize = 128 << 10;

/// Maps a file, which spares a copy that no thread could help with.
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

/// Makes this thread the first of a pool, unless it is already. The work is done without those that cannot be started.
pub(crate) fn start_threads(count: usize) {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(count).use_current_thread().spawn_handler(|worker| {
        let _ = std::thread::Builder::new().spawn(|| worker.run());
        Ok(())
    });
    std::mem::forget(pool.build());
}

/// Gets the threads and the heap ready for the first input. Threads that start now are awake when there is work.
pub(crate) fn prepare_for(input_size: usize) {
    if rayon::current_thread_index().is_none() {
        start_threads(match input_size / INPUT_FOR_A_THREAD {
            0 => 1,
            helpers => std::thread::available_parallelism().map_or(1, |cores| cores.get().min(1 + helpers)),
        });
    }
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    glibc::prefer_huge_pages(input_size);
}

#[cfg(all(target_os = "linux", target_env = "gnu"))]
mod glibc {
    use std::sync::atomic::{AtomicBool, Ordering};

    const HUGE_PAGE: usize = 2 << 20;
    /// How much of each thread's heap is advised. No larger block can be made to come from the heap.
    const ROOM: usize = 15 * HUGE_PAGE;

    /// Has what is allocated for an input of this size come in huge pages. Faults on small ones are a quarter of a run.
    pub(super) fn prefer_huge_pages(input_size: usize) {
        static IS_DONE: AtomicBool = AtomicBool::new(false);
        if input_size < HUGE_PAGE / 16 || IS_DONE.swap(true, Ordering::Relaxed) {
            return;
        }
        // SAFETY: these only say which blocks come from which heap, and that it keeps what is freed.
        unsafe {
            libc::mallopt(libc::M_MMAP_THRESHOLD, (ROOM + HUGE_PAGE) as i32);
            libc::mallopt(libc::M_TRIM_THRESHOLD, 4 * ROOM as i32);
            // The few threads of a small input share this thread's huge page.
            if input_size < HUGE_PAGE / 4 {
                libc::mallopt(libc::M_ARENA_MAX, 1);
            }
        }
        // This thread skips the small pages before the first huge one. The others may never need more than those.
        let Some((mut block, small)) = advised_block() else { return };
        block.shrink_to(small);
        std::mem::forget(block);
        if input_size >= HUGE_PAGE {
            rayon::spawn_broadcast(|_| drop(advised_block()));
        }
    }

    /// The top of this thread's heap, which stays advised once it is freed, and the offset of its first huge page.
    fn advised_block() -> Option<(Vec<u8>, usize)> {
        let mut block = Vec::<u8>::new();
        block.try_reserve_exact(ROOM).ok()?;
        let small = block.as_ptr().addr().wrapping_neg() % HUGE_PAGE;
        // SAFETY: the range is inside the block, and the advice changes no contents.
        unsafe { libc::madvise(block.as_mut_ptr().add(small).cast(), ROOM - small, libc::MADV_HUGEPAGE) };
        Some((block, small))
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
