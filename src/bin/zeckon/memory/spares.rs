//! Short blocks that a thread has freed, kept for its next requests.
//!
//! A program on long integers frees and asks for a few blocks in each step. glibc keeps only seven of a size at hand, and
//! takes about as long over one as the arithmetic does.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::ptr::null_mut;

/// The sizes are the multiples of this, which is also their alignment.
const STEP: usize = 16;
const SIZES: usize = 128;

/// A thread keeps at most this many bytes of each size.
const KEPT_BYTES: usize = 1 << 17;

/// The layout that the system is given for a short block.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Size(usize);

/// Free blocks of one size. Each starts with the address of the next.
struct Stack {
    top: Cell<*mut u8>,
    bytes: Cell<usize>,
}

struct Spares([Stack; SIZES]);

thread_local! {
    // On glibc, the first use registers the destructor with no call of this allocator.
    static SPARES: Spares = const { Spares([const { Stack { top: Cell::new(null_mut()), bytes: Cell::new(0) } }; SIZES]) };
}

impl Size {
    #[inline]
    pub fn of(layout: Layout) -> Option<Self> {
        let index = layout.size().wrapping_sub(1) / STEP;
        (index < SIZES && layout.align() <= STEP).then_some(Self(index))
    }

    #[inline]
    pub fn layout(self) -> Layout {
        // SAFETY: the size is a small multiple of the alignment, which is a power of two.
        unsafe { Layout::from_size_align_unchecked((self.0 + 1) * STEP, STEP) }
    }

    /// A spare block, if this thread has one.
    #[inline]
    pub fn take(self) -> Option<*mut u8> {
        SPARES.try_with(|spares| spares.0[self.0].pop(self)).ok()?
    }

    /// Keeps a block or frees it.
    ///
    /// # Safety
    /// The block is the system's, has this layout, and is not used again.
    #[inline]
    pub unsafe fn give_back(self, block: *mut u8) {
        let keep = |spares: &Spares| {
            let Stack { top, bytes } = &spares.0[self.0];
            (bytes.get() < KEPT_BYTES).then(|| {
                bytes.set(bytes.get() + self.layout().size());
                // SAFETY: the block is ours, and has the room and the alignment for an address.
                unsafe { block.cast::<*mut u8>().write(top.replace(block)) }
            })
        };
        if SPARES.try_with(keep).ok().flatten().is_none() {
            // SAFETY: the caller promises it.
            unsafe { System.dealloc(block, self.layout()) }
        }
    }
}

impl Stack {
    #[inline]
    fn pop(&self, size: Size) -> Option<*mut u8> {
        let block = Some(self.top.get()).filter(|block| !block.is_null())?;
        // SAFETY: `give_back` wrote an address there, and nothing has touched the block since.
        self.top.set(unsafe { block.cast::<*mut u8>().read() });
        self.bytes.set(self.bytes.get() - size.layout().size());
        Some(block)
    }
}

impl Drop for Spares {
    fn drop(&mut self) {
        for (stack, size) in self.0.iter().zip((0..).map(Size)) {
            while let Some(block) = stack.pop(size) {
                // SAFETY: each spare is the system's, and has the layout of its stack.
                unsafe { System.dealloc(block, size.layout()) }
            }
        }
    }
}
