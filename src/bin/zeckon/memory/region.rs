//! One mapping of huge pages, from which blocks of medium size are cut.
//!
//! The system's allocator would map each of them afresh, or give it small pages. The faults then take a third of the
//! time of a job on a million digits. The region is never given back, so it adds at most its size to the peak.

use std::alloc::Layout;
use std::ops::{Range, RangeInclusive};
use std::ptr;
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};

use range_alloc::RangeAllocator;
use rustix::mm::{self, Advice, MapFlags, ProtFlags};

use super::HUGE_PAGE;

const SIZE: usize = 64 << 20;

/// The list of free ranges is always shorter than any of these, so it never allocates from the region itself.
const BLOCK_SIZES: RangeInclusive<usize> = (64 << 10) + 1..=SIZE / 4;

/// Every block starts on a cache line.
const ALIGNMENT: usize = 64;

/// `None` if the system refused the mapping.
static REGION: OnceLock<Option<Region>> = OnceLock::new();

pub struct Region {
    /// The addresses, whose provenance is exposed.
    addresses: Range<usize>,
    state: Mutex<State>,
}

struct State {
    ranges: RangeAllocator<usize>,
    /// No block has reached past this address, so the bytes from here on are zero.
    untouched: usize,
}

impl Region {
    /// The region, if it takes blocks of this `layout`. The first call maps it.
    #[inline]
    pub fn suiting(layout: Layout) -> Option<&'static Self> {
        suits(layout).then(|| REGION.get_or_init(Self::map).as_ref())?
    }

    /// The region, if `block` was cut from it.
    #[inline]
    pub fn holding(block: *mut u8, layout: Layout) -> Option<&'static Self> {
        suits(layout)
            .then(|| REGION.get()?.as_ref())?
            .filter(|region| region.addresses.contains(&block.addr()))
    }

    #[cold]
    fn map() -> Option<Self> {
        let (len, access) = (SIZE + HUGE_PAGE, ProtFlags::READ | ProtFlags::WRITE);
        // SAFETY: the system chooses an address that is not in use.
        let mapping = unsafe { mm::mmap_anonymous(ptr::null_mut(), len, access, MapFlags::PRIVATE) }.ok()?;
        // SAFETY: this advice changes no bytes. A refusal only means small pages.
        let _ = unsafe { mm::madvise(mapping, len, Advice::LinuxHugepage) };
        let start = mapping.expose_provenance().next_multiple_of(HUGE_PAGE);
        let state = State { ranges: RangeAllocator::new(start..start + SIZE), untouched: start };
        Some(Self { addresses: start..start + SIZE, state: state.into() })
    }

    fn lock(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// A block of `size` bytes, if there is room for it.
    pub fn cut(&self, size: usize, zeroed: bool) -> Option<*mut u8> {
        let (block, used_before) = self.lock().cut(size)?;
        if zeroed {
            // SAFETY: these bytes are in the block, which no one else has.
            unsafe { block.write_bytes(0, used_before) };
        }
        Some(block)
    }

    pub fn free(&self, block: *mut u8, size: usize) {
        self.lock().ranges.free_range(span(block, size));
    }

    /// Moves the bytes of `block` to one of the layout `new`, if there is room for that. It may stay where it is.
    ///
    /// # Safety
    /// `block` was cut here with this `size`. If this gives a block, the old one is not used again.
    pub unsafe fn resize(&self, block: *mut u8, size: usize, new: Layout) -> Option<*mut u8> {
        let mut state = suits(new).then(|| self.lock())?;
        // The block is freed first, so that it can grow where it is. The lock keeps others from it meanwhile, and the
        // trial shows that there will be room.
        let trial = state.ranges.allocate_range(new.size().next_multiple_of(ALIGNMENT)).ok()?;
        state.ranges.free_range(trial);
        state.ranges.free_range(span(block, size));
        let (moved, _) = state.cut(new.size())?;
        if moved != block {
            // SAFETY: both blocks have so many bytes, and this copy lets them overlap.
            unsafe { ptr::copy(block, moved, size.min(new.size())) };
        }
        Some(moved)
    }
}

impl State {
    /// A block, and how many bytes at its start have been in another one.
    fn cut(&mut self, size: usize) -> Option<(*mut u8, usize)> {
        let Range { start, end } = self.ranges.allocate_range(size.next_multiple_of(ALIGNMENT)).ok()?;
        let used_before = self.untouched.saturating_sub(start).min(size);
        self.untouched = self.untouched.max(end);
        Some((ptr::with_exposed_provenance_mut(start), used_before))
    }
}

#[inline]
fn suits(layout: Layout) -> bool {
    BLOCK_SIZES.contains(&layout.size()) && layout.align() <= ALIGNMENT
}

fn span(block: *mut u8, size: usize) -> Range<usize> {
    block.addr()..block.addr() + size.next_multiple_of(ALIGNMENT)
}

#[cfg(test)]
mod tests {
    /// The tests of this program run on the hook, so vectors of these lengths come from the region until it is full.
    #[test]
    fn blocks_start_as_zeros_and_keep_their_bytes_when_they_are_resized() {
        let mut rng = fastrand::Rng::with_seed(1);
        let mut blocks: Vec<Vec<u8>> = vec![Vec::new(); 40];
        let holds =
            |block: &[u8], byte| block.iter().step_by(61).chain(block.last()).all(|&found| found == byte);
        for _ in 0..400 {
            let (index, bits) = (rng.usize(..blocks.len()), rng.u32(15..25));
            let (block, mark, len) =
                (&mut blocks[index], index as u8 + 1, rng.usize(1 << bits..3 << (bits - 1)));
            if rng.bool() {
                *block = vec![0; len];
                assert!(holds(block, 0));
                block.fill(mark);
            } else {
                block.resize(len, mark);
                block.shrink_to_fit();
                assert!(holds(block, mark));
            }
        }
        assert!((1..).zip(&blocks).all(|(mark, block)| holds(block, mark)));
    }
}
