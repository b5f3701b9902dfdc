//! The allocator. A pass frees and grows what another thread has parsed, for which glibc's takes that thread's lock:
//! with it, passes run no faster on two threads than on one.

use rusty_alloc_api::RustyAlloc;

#[global_allocator]
static ALLOCATOR: RustyAlloc = RustyAlloc;

/// Allows huge pages in the allocator's arena, as mimalloc does. Faults on small ones are a fifth of a large job.
///
/// Each thread wastes a few of them, so they are allowed only in as much of the arena as the input is likely to fill.
#[allow(unsafe_code)]
#[cfg_attr(not(target_os = "linux"), expect(unused_variables))]
pub(crate) fn allow_huge_pages(input_size: u64) {
    #[cfg(target_os = "linux")]
    {
        let (start, size) = rusty_alloc::arena::arena_area(0);
        let size = input_size.saturating_mul(7).min(size as u64) as usize;
        // SAFETY: the advice changes no contents, and on a range that is empty or not mapped it does nothing.
        unsafe { libc::madvise(start.cast(), size, libc::MADV_HUGEPAGE) };
    }
}
