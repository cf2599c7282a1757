//! The allocator hook. Running out of memory ends the program with a message, short blocks are reused, and long blocks get
//! huge pages.
#![allow(unsafe_code, reason = "an allocator cannot be written without it")]

mod budget;
#[cfg(target_os = "linux")]
mod region;
#[cfg(all(target_os = "linux", target_env = "gnu"))]
mod spares;

use std::alloc::{GlobalAlloc, Layout, System};
use std::io::{self, Write};

use crate::failure::{self, Status};
use crate::output;
#[cfg(target_os = "linux")]
use region::Region;
#[cfg(all(target_os = "linux", target_env = "gnu"))]
use spares::Size;

#[cfg(target_os = "linux")]
const HUGE_PAGE: usize = 2 << 20;

struct Hook;

#[global_allocator]
static ALLOCATOR: Hook = Hook;

// SAFETY: a block comes from the region or from the system's allocator, and goes back to where it came from.
unsafe impl GlobalAlloc for Hook {
    #[inline]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        #[cfg(all(target_os = "linux", target_env = "gnu"))]
        let layout = match Size::of(layout).map(|size| size.take().ok_or(size)) {
            Some(Ok(spare)) => return spare,
            Some(Err(size)) => size.layout(),
            None => layout,
        };
        // SAFETY: the caller's promises are the ones that `System` asks for.
        grant(layout, false, || unsafe { System.alloc(layout) })
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        #[cfg(all(target_os = "linux", target_env = "gnu"))]
        if Size::of(layout).is_some() {
            // SAFETY: the caller's promises are those of `alloc`, whose block has so many bytes.
            unsafe {
                let block = self.alloc(layout);
                block.write_bytes(0, layout.size());
                return block;
            }
        }
        // SAFETY: as above.
        grant(layout, true, || unsafe { System.alloc_zeroed(layout) })
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        #[cfg(target_os = "linux")]
        {
            // SAFETY: the caller promises that the new size makes a layout with this alignment.
            let new = unsafe { Layout::from_size_align_unchecked(size, layout.align()) };
            let region = Region::holding(block, layout);
            #[cfg(target_env = "gnu")]
            let is_short = Size::of(layout).or(Size::of(new)).is_some();
            #[cfg(not(target_env = "gnu"))]
            let is_short = false;
            // SAFETY: the block is the region's.
            if let Some(moved) = region.and_then(|region| unsafe { region.resize(block, layout.size(), new) })
            {
                return moved;
            } else if is_short || region.is_some() || Region::suiting(new).is_some() {
                // SAFETY: the new layout is not empty, and both blocks have so many bytes.
                unsafe {
                    let moved = self.alloc(new);
                    moved.copy_from_nonoverlapping(block, size.min(layout.size()));
                    self.dealloc(block, layout);
                    return moved;
                }
            }
        }
        budget::give_back(layout.size());
        // SAFETY: the block is the system's, and the caller's promises are the ones that it asks for.
        from_system(size, || unsafe { System.realloc(block, layout, size) })
    }

    #[inline]
    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        #[cfg(all(target_os = "linux", target_env = "gnu"))]
        if let Some(size) = Size::of(layout) {
            // SAFETY: `alloc` had the system make each short block with the layout of its size.
            return unsafe { size.give_back(block) };
        }
        // SAFETY: the caller's promises are the same.
        unsafe { free_long(block, layout) }
    }
}

/// # Safety
/// As for [`GlobalAlloc::dealloc`], for a block that is no spare.
#[inline(never)]
unsafe fn free_long(block: *mut u8, layout: Layout) {
    #[cfg(target_os = "linux")]
    if let Some(region) = Region::holding(block, layout) {
        return region.free(block, layout.size());
    }
    budget::give_back(layout.size());
    // SAFETY: the block is the system's, and the caller's promises are the ones that it asks for.
    unsafe { System.dealloc(block, layout) }
}

#[inline(never)]
#[cfg_attr(not(target_os = "linux"), expect(unused_variables, reason = "only the region asks"))]
fn grant(layout: Layout, zeroed: bool, allocate: impl FnOnce() -> *mut u8) -> *mut u8 {
    #[cfg(target_os = "linux")]
    if let Some(block) = Region::suiting(layout).and_then(|region| region.cut(layout.size(), zeroed)) {
        return block;
    }
    from_system(layout.size(), allocate)
}

#[inline]
fn from_system(size: usize, allocate: impl FnOnce() -> *mut u8) -> *mut u8 {
    let block = if budget::take(size) { allocate() } else { std::ptr::null_mut() };
    if block.is_null() {
        out_of_memory(size);
    }
    #[cfg(target_os = "linux")]
    ask_for_huge_pages(block, size);
    block
}

/// Nothing here may allocate.
#[cold]
fn out_of_memory(size: usize) -> ! {
    output::abandon_drafts();
    let (open, close) =
        if failure::is_told_in_json() { (r#"{"error":""#, r#"","kind":"limit"}"#) } else { ("error: ", "") };
    let _ = writeln!(
        io::stderr(),
        "{open}out of memory: the work needs {size} bytes more, and is not allowed them{close}"
    );
    std::process::exit(Status::PastLimit as i32)
}

/// One fault then brings in 512 pages. It is only advice, so a refusal is ignored.
#[cfg(target_os = "linux")]
#[inline]
fn ask_for_huge_pages(block: *mut u8, size: usize) {
    if size >= 2 * HUGE_PAGE {
        // The advice covers the block's whole mapping, with the allocator's header. Advice for a part would split the
        // mapping, and `realloc` would then have to copy the block.
        // SAFETY: this only reads a setting.
        let before = block.addr() % unsafe { libc::sysconf(libc::_SC_PAGESIZE) } as usize;
        let (start, len) = (block.wrapping_sub(before), before + size + size_of::<usize>());
        // SAFETY: this advice changes no bytes, and the system refuses a range that is not mapped.
        let _ = unsafe { rustix::mm::madvise(start.cast(), len, rustix::mm::Advice::LinuxHugepage) };
    }
}

/// Sets up the system's allocator. `main` calls this first.
pub fn start() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    return_long_blocks();
}

/// Left to itself, glibc keeps freed blocks of up to 32 MiB for each thread, which adds up to half to the peak.
#[cfg(all(target_os = "linux", target_env = "gnu"))]
fn return_long_blocks() {
    // SAFETY: there is no other thread yet.
    unsafe {
        libc::mallopt(libc::M_MMAP_THRESHOLD, 1 << 20);
        libc::mallopt(libc::M_TRIM_THRESHOLD, 2 << 20);
        // Without room to start with, the heap of each other thread grows by one system call for each page.
        libc::mallopt(libc::M_TOP_PAD, 2 << 20);
    }
}
