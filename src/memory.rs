//! Large blocks of memory: the table or the tree, and each thread's cache for the network.

use std::io;

/// Zeroed bytes, aligned to a cache line at least.
pub struct Memory(Block);

impl Memory {
    pub fn new(mebibytes: usize) -> io::Result<Self> {
        allocate(mebibytes.checked_mul(1 << 20).ok_or(io::ErrorKind::OutOfMemory)?).map(Self)
    }

    #[inline]
    pub fn bytes(&mut self) -> &mut [u8] {
        zerocopy::IntoBytes::as_mut_bytes(&mut self.0[..])
    }
}

/// Makes room for many small allocations. In WebAssembly each growth of the heap takes about a millisecond.
pub fn reserve(bytes: usize) {
    if cfg!(target_family = "wasm") {
        let mut room = Vec::<u8>::new();
        room.try_reserve(bytes).ok();
        std::hint::black_box(room);
    }
}

/// Stable Rust can prefetch on x86-64 alone.
pub const CAN_PREFETCH: bool = cfg!(target_arch = "x86_64");

/// Asks the CPU to bring a value into its cache, if [`CAN_PREFETCH`].
#[inline]
#[cfg_attr(not(target_arch = "x86_64"), expect(unused_variables))]
pub fn prefetch<T>(value: &T) {
    #[cfg(target_arch = "x86_64")]
    #[expect(unsafe_code)]
    // SAFETY: every x86-64 CPU has SSE, and a prefetch reads and writes nothing that a program can see.
    unsafe {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        _mm_prefetch::<_MM_HINT_T0>(std::ptr::from_ref(value).cast());
    }
}

#[cfg(not(target_family = "wasm"))]
type Block = memmap2::MmapMut;

/// The system backs mapped pages only once they are touched, so a large block costs no time up front.
#[cfg(not(target_family = "wasm"))]
fn allocate(bytes: usize) -> io::Result<Block> {
    let map = Block::map_anon(bytes)?;
    // Huge pages spare page faults and TLB misses. They are only a hint, so a refusal is no error.
    #[cfg(target_os = "linux")]
    map.advise(memmap2::Advice::HugePage).ok();
    Ok(map)
}

#[cfg(target_family = "wasm")]
#[derive(zerocopy::FromBytes, zerocopy::IntoBytes)]
#[repr(C, align(64))]
struct CacheLine([u8; 64]);

#[cfg(target_family = "wasm")]
type Block = Vec<CacheLine>;

#[cfg(target_family = "wasm")]
fn allocate(bytes: usize) -> io::Result<Block> {
    zerocopy::FromZeros::new_vec_zeroed(bytes / size_of::<CacheLine>())
        .map_err(|_| io::ErrorKind::OutOfMemory.into())
}
