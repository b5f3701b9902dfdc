//! The allocator. A pass frees and grows what another thread has parsed, for which glibc's takes that thread's lock:
//! with it, passes run no faster on two threads than on one.

use rusty_alloc_api::RustyAlloc;

#[global_allocator]
static ALLOCATOR: RustyAlloc = RustyAlloc;

/// Allows huge pages in the allocator's arena, as mimalloc does. Faults on small ones are a fifth of a large job.
#[allow(unsafe_code)]
pub(crate) fn allow_huge_pages() {
    #[cfg(target_os = "linux")]
    {
        let (start, size) = rusty_alloc::arena::arena_area(0);
        // SAFETY: the advice changes no contents, and on a range that is empty or not mapped it does nothing.
        unsafe { libc::madvise(start.cast(), size, libc::MADV_HUGEPAGE) };
    }
}
